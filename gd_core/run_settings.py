"""All that decides a run, but for its rate and its number of steps, which may yet have to be chosen."""

from dataclasses import dataclass

from gd_core.descent import descend
from gd_core.objective import Objective, Point
from gd_core.optimizers import Optimizer
from gd_core.schedules import CONSTANT, Schedule
from gd_core.simulation import BatchGradient
from gd_core.trace import Trace


@dataclass(frozen=True)
class RunSettings:
    f: Objective
    start: Point
    optimizer: Optimizer
    schedule: Schedule = CONSTANT
    line_search: str | None = None
    noise: float = 0.0
    batches: BatchGradient | None = None
    seed: int = 0

    def run(self, lr: float, steps: int) -> Trace:
        return descend(lr=lr, steps=steps, **vars(self))
