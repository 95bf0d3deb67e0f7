"""The numbers of gradient descent. Nothing here knows Manim."""

from gd_core.descent import descend
from gd_core.errors import InputError
from gd_core.line_search import Backtracking, Ray
from gd_core.objective import Objective, objective
from gd_core.optimizers import Optimizer, Working
from gd_core.recordings.recording import recorded
from gd_core.trace import Trace
from gd_core.verdict import Outcome, Undefined, Verdict

__all__ = [
    "Backtracking",
    "InputError",
    "Objective",
    "Optimizer",
    "Outcome",
    "Ray",
    "Trace",
    "Undefined",
    "Verdict",
    "Working",
    "descend",
    "objective",
    "recorded",
]
