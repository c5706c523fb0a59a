"""Exact solvers, datasets and rewards for the jelly, monkey, snakes and marbles puzzles."""

from ._calls import Calls as _Calls
from ._calls import Client
from ._dataset import generate, prompt, reward
from ._results import Choice, Error, Grade, Picture, Play, Solution

__all__ = ["Choice", "Client", "Error", "Grade", "Picture", "Play", "Solution"]
__all__ += ["draw", "generate", "play", "prompt", "reward", "solve", "solve_all", "verify", "verify_all"]

_local = _Calls()
solve = _local.solve
solve_all = _local.solve_all
verify = _local.verify
verify_all = _local.verify_all
play = _local.play
draw = _local.draw
