"""What a run did, step by step."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import Optimizer, States, Step, Working
from gd_core.schedules import CONSTANT, Schedule
from gd_core.simulation import BatchGradient, Simulation, StateHistory


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """Row t of `points`, `losses` and `gradients` is step t; row 0 is the start. All rows are finite.

    A run stops early at the last point whose loss and gradient are finite, and keeps the next as
    `rejected_point`. If the step itself was undefined, it stops early with no such point.
    """

    objective: Objective
    points: Array
    losses: Array
    #: The gradient that each step used: in stochastic descent, its batch's. Only a run recorded elsewhere
    #: may have None, so the type does not make every reader check.
    gradients: Array | Any = None
    #: `rates[t]` is the rate that the step from t used.
    rates: Array | None = None
    states: StateHistory | None = None
    optimizer: Optimizer = field(default_factory=Optimizer)
    lr: float = 0.0
    schedule: Schedule = CONSTANT
    batches: BatchGradient | None = None
    requested_steps: int = 0
    rejected_point: Point | None = None
    #: What takes further steps, if anything can.
    simulation: Simulation | None = None

    @classmethod
    def of(cls, simulation: Simulation, steps: int) -> Self:
        rows, size = simulation.rows(steps), simulation.objective.dimension
        rejected = simulation.stopped_before if len(rows) <= steps else None
        return cls(
            simulation.objective,
            points=rows[:, :size],
            losses=rows[:, size],
            gradients=rows[:, size + 1 : -1],
            rates=rows[1:, -1],
            states=simulation.states,
            optimizer=simulation.optimizer,
            lr=simulation.lr,
            schedule=simulation.schedule,
            batches=simulation.batches,
            requested_steps=steps,
            rejected_point=None if any(map(math.isnan, rejected or ())) else rejected,
            simulation=simulation,
        )

    @property
    def steps(self) -> int:
        """How many were taken."""
        return len(self.points) - 1

    @property
    def stopped_early(self) -> bool:
        return self.steps < self.requested_steps

    @property
    def decay(self) -> bool:
        """Whether the rate follows a schedule."""
        return self.schedule != CONSTANT

    @property
    def is_plain(self) -> bool:
        """Whether every step is −η∇f, with one η and the whole gradient."""
        return self.optimizer.is_plain and not self.decay and not self.batches

    @property
    def settings(self) -> dict[str, float]:
        """The optimiser's own settings, such as beta, and the size of a batch if that is known."""
        size = getattr(self.batches, "size", None)
        return self.optimizer.settings | ({"batch": size} if size else {})

    def rate(self, t: int) -> float:
        """η for the step from t to t + 1. Past the last step, it is what the schedule would give."""
        if self.rates is not None and t < self.steps:
            return float(self.rates[t])
        return self.schedule.rate(self.lr, t)

    def state(self, t: int) -> States:
        """Each coordinate's optimiser state after t steps."""
        return self.states[t] if self.states else ()

    def workings(self, t: int) -> tuple[Working, ...]:
        """The arithmetic of the step from t. From the last point, it is the step that comes next."""
        run = self if t < self.steps else self.run_to(t + 1)
        undefined = (math.nan,) * self.objective.dimension
        landing = tuple(run.points[t + 1].tolist()) if t < run.steps else run.rejected_point or undefined
        point = tuple(self.points[t].tolist())
        gradient = undefined if self.gradients is None else tuple(self.gradients[t].tolist())
        step = Step(self.objective, point, gradient, run.rate(t), run.state(t), run.state(t + 1), landing)
        return self.optimizer.workings(step)

    def run_to(self, steps: int) -> Self:
        """The same run with that many steps in all. One that was recorded elsewhere can only be cut short."""
        if self.simulation:
            return self.of(self.simulation, steps)
        ends = {"points": steps + 1, "losses": steps + 1, "gradients": steps + 1, "rates": steps}
        cut = {name: rows[:end] for name, end in ends.items() if (rows := getattr(self, name)) is not None}
        return replace(self, **cut)

    def __deepcopy__(self, memo: object) -> Self:
        return self
