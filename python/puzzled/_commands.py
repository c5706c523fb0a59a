"""The commands `puzzle` and `puzzled`."""

import signal
import sys
from collections.abc import Callable

from . import _native


def puzzle() -> int:
    return _run(_native.run_client)


def puzzled() -> int:
    return _run(_native.run_daemon)


def _run(command: Callable[[list[str]], int]) -> int:
    # Python's handler would only note a Ctrl-C, until the command had ended by itself.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(sys.argv)
