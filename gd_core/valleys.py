"""Descent in a quadratic valley that lies along x, with its minimum at the origin."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.data import LeastSquares
from gd_core.descent import descend
from gd_core.facts.runs import first_step_staying
from gd_core.trace import Trace

_FEWEST_STEPS, _MOST_STEPS = 64, 4096


@dataclass(frozen=True)
class Valley:
    """Its curvatures along x and across, along y."""

    along: float
    across: float

    @classmethod
    def of(cls, run: Trace) -> Self | None:
        """The valley that a run at a fixed rate descends, if its function is one."""
        f = run.objective
        if f.dimension != 2 or run.decay:
            return None
        valley = cls(*np.diag(f.hessian(0, 0)).tolist())
        x, y = np.array([(0, -31.7, -1.1, 0.37, 8.3), (0, 2.3, -17.9, 0.61, 4.1)])
        is_quadratic = np.allclose(f.values(x, y), (valley.along * x**2 + valley.across * y**2) / 2)
        return valley if is_quadratic and 0 < valley.along < valley.across else None

    @cached_property
    def loss(self) -> LeastSquares:
        halves = self.along / 2, self.across / 2
        return LeastSquares(
            0, 0, 0, 0, 0, *halves, variables=("x", "y"), text="{}x^2 + {}y^2".format(*halves)
        )

    def run_to_within(self, near: float, start: ArrayLike, lr: float, beta: float = 0) -> Trace:
        """Descent, with momentum β, up to the step from which it stays this near the minimum.

        It gives up on a run that does not settle: see `has_settled`.
        """
        run = descend(self.loss, start, lr, _FEWEST_STEPS, optimizer="momentum", beta=beta)
        while True:
            step = first_step_staying(np.hypot(*run.points.T) <= near)
            # A swinging run may be only passing by, so it has to stay for as long again.
            if step is not None and 2 * step <= run.steps:
                return run.continued(step)
            if run.stopped_early or run.steps >= _MOST_STEPS:
                return run
            run = run.continued(2 * run.steps)


def has_settled(run: Trace) -> bool:
    """Whether `Valley.run_to_within` found the step that it was looking for."""
    return not run.stopped_early and run.steps < _MOST_STEPS


def best_rate(bowl: LeastSquares) -> float:
    """The rate at which plain descent's slower direction is quickest. Both then shrink by one factor."""
    return 2 / sum(bowl.curvatures)
