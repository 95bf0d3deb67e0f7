"""Plain gradient descent."""

import math
from dataclasses import dataclass

from gd_core.optimizers.equations import Rule


@dataclass(frozen=True)
class GD(Rule):
    equations = ("x ← x − ηg",)
    is_plain = is_memoryless = True

    def rate_limit(self, curvature: float) -> float:
        return 2 / curvature if curvature > 0 else math.inf
