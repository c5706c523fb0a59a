"""Checks a source's syntax. Runs on Python 2 too."""

import sys
import traceback

try:
    with open(sys.argv[1], "rb") as source:
        compile(source.read(), sys.argv[1], "exec")
except (SyntaxError, ValueError) as error:
    sys.exit(sys.argv[1] + ": error:\n" + "".join(traceback.format_exception_only(type(error), error)))
