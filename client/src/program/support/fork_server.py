"""Runs a script in a new fork for each request: fork_server.py "MODULE..." SCRIPT ARGUMENT..."""

# The protocol is described in warm.rs. The script itself never runs in this process, so no run can
# leave anything behind for the next.

import atexit
import gc
import os
import sys
from types import CodeType


def write_trailers(code: int, cpu_seconds: float, memory: int) -> None:
    trailer = f"\0end of run {code} {int(cpu_seconds * 1e6)} {memory}\n".encode()
    os.write(1, trailer)
    os.write(2, trailer)


def run(script: CodeType) -> int:
    """Runs the script as `python SCRIPT` would, less the slow teardown of every module."""
    module = type(sys)("__main__")
    module.__file__ = script.co_filename
    sys.modules["__main__"] = module
    code = 0
    try:
        exec(script, module.__dict__)
    except SystemExit as request:
        if isinstance(request.code, int):
            code = request.code & 0xFF
        elif request.code is not None:
            print(request.code, file=sys.stderr)
            code = 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        code = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_outputs()
    # Files that the script left open are flushed when they are collected.
    module.__dict__.clear()
    gc.collect()
    flush_outputs()
    return code


def flush_outputs() -> None:
    for output in (sys.stdout, sys.stderr, sys.__stdout__):
        if output is not None and not getattr(output, "closed", True):
            output.flush()


def serve() -> None:
    for name in sys.argv[1].split():
        __import__(name)
    del sys.argv[:2]
    with open(sys.argv[0], "rb") as source:
        script = compile(source.read(), sys.argv[0], "exec")
    input_path = os.environ.pop("PUZZLE_INPUT")
    memory_unit = 1 if sys.platform == "darwin" else 1024
    # A collection in a fork would otherwise touch, and so copy, every page.
    if hasattr(gc, "freeze"):
        gc.freeze()
    write_trailers(0, 0, 0)
    while True:
        # The fork comes before the request, while the caller is busy with the last result.
        child = os.fork()
        if child == 0:
            code = 1
            try:
                os.environ["PUZZLE_SWITCH"] = str(int(os.read(0, 64)))
                os.dup2(os.open(input_path, os.O_RDONLY), 0)
                code = run(script)
            finally:
                os._exit(code)
        _, status, usage = os.wait4(child, 0)
        code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
        # Once the caller has gone, this write fails and ends the server.
        write_trailers(code, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * memory_unit)


serve()
