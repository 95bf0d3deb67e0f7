"""How a run ends."""

from gd_core.verdict.judge import judge
from gd_core.verdict.outcome import Outcome, Undefined, Verdict

__all__ = ["Outcome", "Undefined", "Verdict", "judge"]
