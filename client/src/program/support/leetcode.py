"""Calls a solution as LeetCode does: leetcode.py SOURCE FUNCTION "MODULE...". Runs on Python 2 too."""

import json
import sys

path, name, module_names = sys.argv[1:]
board = json.loads(sys.stdin.read())
sys.setrecursionlimit(550000)
# LeetCode judges what the function returns, and ignores what it prints.
answer_output, sys.stdout = sys.stdout, sys.stderr

scope = vars(type(sys)("solution"))
modules = {}
for module_name in module_names.split():
    if sys.version_info[0] > 2 or module_name not in ("statistics", "builtins", "typing"):  # noqa: UP036
        modules[module_name] = __import__(module_name)
        exec("from " + module_name + " import *", scope)
scope.update(modules)
scope["__name__"] = "solution"
sys.modules["solution"] = type(sys)("solution")

with open(path, "rb") as source:
    exec(compile(source.read(), path, "exec"), scope)

owners = [value for value in scope.values() if name in getattr(value, "__dict__", ()) and callable(value)]
if hasattr(scope.get("Solution"), name):
    answer = getattr(scope["Solution"](), name)(board)
elif name not in scope and owners:
    answer = getattr(owners[-1](), name)(board)
elif getattr(getattr(scope[name], "__code__", None), "co_varnames", ())[:1] == ("self",):
    answer = scope[name](None, board)
else:
    answer = scope[name](board)
answer_output.write(str(answer) + "\n")
