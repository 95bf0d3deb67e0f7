"""The record of one run, which everything that shows the run reads."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from gd_core.errors import InputError
from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import Optimizer, States, Step, Stepper, Working
from gd_core.table import as_html, as_text

if TYPE_CHECKING:
    from gd_core.verdict import Outcome, Verdict

MAX_STEPS = 1_000_000
# The optimiser's state is kept this often, and replayed from the gradients in between.
_CHECKPOINT = 128

Batches = Callable[..., Sequence[float]]


def checked_steps(steps: object) -> int:
    if isinstance(steps, float) and steps.is_integer():
        steps = int(steps)
    if isinstance(steps, bool) or not isinstance(steps, Integral) or int(steps) < 0:
        raise InputError(f"The number of steps must be a whole number, 0 or more, not {steps!r}.")
    if int(steps) > MAX_STEPS:
        raise InputError(f"{int(steps):,} steps are too many: the limit is {MAX_STEPS:,}.")
    return int(steps)


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Row t of `points`, `losses` and `gradients` is step t; row 0 is the start. All rows are finite.

    A run stops early at the last point whose loss and gradient are finite, and keeps the next as
    `rejected_point`. If the step itself was undefined, it stops early with no such point.
    """

    objective: Objective
    optimizer: Optimizer
    lr: float
    decay: bool
    batches: Batches | None
    requested_steps: int
    rejected_point: Point | None
    _rows: Array  # a row is the point, the loss, the gradient
    _checkpoints: tuple[States, ...] = field(default=())
    # A step that lands on the first of these points, by rounding alone, is taken to land on the second.
    _cycle: tuple[Point, Point] | None = None

    def __post_init__(self) -> None:
        self._rows.flags.writeable = False

    @property
    def points(self) -> Array:
        return self._rows[:, : self.objective.dimension]

    @property
    def losses(self) -> Array:
        return self._rows[:, self.objective.dimension]

    @property
    def gradients(self) -> Array:
        """The gradient that each step used: in stochastic descent, its batch's."""
        return self._rows[:, self.objective.dimension + 1 :]

    @property
    def steps(self) -> int:
        """How many were taken."""
        return len(self._rows) - 1

    @property
    def stopped_early(self) -> bool:
        return self.steps < self.requested_steps

    @property
    def settings(self) -> dict[str, float]:
        """The optimiser's own settings, such as beta, and the size of a batch if that is known."""
        size = getattr(self.batches, "size", None)
        return self.optimizer.settings | ({"batch": size} if size else {})

    def rate(self, t: int) -> float:
        """η for the step from t to t + 1."""
        return self.lr / math.sqrt(t + 1) if self.decay else self.lr

    def state(self, t: int) -> States:
        """Each coordinate's optimiser state after t steps. The step from t uses `state(t + 1)`."""
        if not 0 <= t <= self.steps + 1:
            raise IndexError(f"step {t} is outside this run of {self.steps} steps")
        kept = min(t // _CHECKPOINT, len(self._checkpoints) - 1)
        states, advance = self._checkpoints[kept], self.optimizer.stepper(self.objective)
        size = self.objective.dimension
        for index, row in enumerate(self._rows[kept * _CHECKPOINT : t].tolist(), kept * _CHECKPOINT):
            _, states = advance(tuple(row[:size]), tuple(row[size + 1 :]), states, self.rate(index))
        return states

    def workings(self, t: int) -> tuple[Working, ...]:
        """The optimiser's arithmetic for the step from t, which may be the last: the step not taken."""
        f, before, lr = self.objective, self.state(t), self.rate(t)
        point, gradient = tuple(self.points[t].tolist()), tuple(self.gradients[t].tolist())
        next_point, after = self.optimizer.stepper(f)(point, gradient, before, lr)
        if t < self.steps:
            next_point = tuple(self.points[t + 1].tolist())
        return self.optimizer.workings(Step(f, point, gradient, lr, before, after, next_point))

    def continued(self, steps: int) -> Trace:
        """The same run with that many steps in all, more or fewer."""
        return self.run_to(checked_steps(steps))

    def opening(self, steps: int) -> Trace:
        """The first steps of this run, with the whole run's outcome."""
        if steps >= self.steps:
            return self
        part = self.run_to(steps)
        part.__dict__["outcome"] = self.outcome
        return part

    def run_to(self, steps: int) -> Trace:
        """`continued` without the limit, for looking ahead."""
        if steps <= self.steps:
            rows, checkpoints = self._rows[: steps + 1], self._checkpoints[: steps // _CHECKPOINT + 1]
            return replace(
                self, requested_steps=steps, rejected_point=None, _rows=rows, _checkpoints=checkpoints
            )
        if self.stopped_early:
            return replace(self, requested_steps=steps)
        with np.errstate(all="ignore"):
            added, more, rejected = self._take_steps(steps)
        rows = np.concatenate([self._rows, np.frombuffer(added).reshape(-1, self._rows.shape[1])])
        checkpoints = (*self._checkpoints, *more)
        return replace(
            self, requested_steps=steps, rejected_point=rejected, _rows=rows, _checkpoints=checkpoints
        )

    def _stepper(self) -> Stepper:
        advance = self.optimizer.stepper(self.objective)
        if self._cycle is None:
            return advance
        rounded, exact = self._cycle

        def in_cycle(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            point, states = advance(point, slopes, states, lr)
            return exact if point == rounded else point, states

        return in_cycle

    def _take_steps(self, steps: int) -> tuple[array[float], list[States], Point | None]:
        advance, evaluate = self._stepper(), self.objective.evaluator()
        point, slopes = tuple(self.points[-1].tolist()), tuple(self.gradients[-1].tolist())
        states, lr, decay, batches, isfinite = (
            self.state(self.steps),
            self.lr,
            self.decay,
            self.batches,
            math.isfinite,
        )
        rows, checkpoints = array("d"), []
        pending: list[float] = []
        rejected = None
        for t in range(self.steps + 1, steps + 1):
            try:
                point, states = advance(point, slopes, states, lr / math.sqrt(t) if decay else lr)
            except (ArithmeticError, ValueError):  # a user's own rule has no next step
                break
            found = evaluate(*point)
            if batches:
                found = (found[0], *map(float, batches(t, *point)))
            row, slopes = point + found, found[1:]
            if not isfinite(sum(row)) and not all(map(isfinite, row)):
                rejected = None if any(map(math.isnan, point)) else tuple(map(float, point))
                break
            pending += row
            if not t % _CHECKPOINT:
                checkpoints.append(states)
                rows.fromlist(pending)
                pending.clear()
        rows.fromlist(pending)
        return rows, checkpoints, rejected

    @cached_property
    def outcome(self) -> Outcome:
        """The verdict, with the facts that a closing caption needs."""
        from gd_core.verdict import judge

        return judge(self)

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    def to_dict(self, convert: Callable[[Array], Any] = np.ndarray.tolist) -> dict[str, Any]:
        """The run as strict JSON: a coordinate of the rejected point that overflowed is null."""
        rejected = self.rejected_point and [x if math.isfinite(x) else None for x in self.rejected_point]
        return {
            "formula": self.objective.text,
            "variables": list(self.objective.variables),
            "optimizer": self.optimizer.name,
            "lr": self.lr,
            "settings": self.settings,
            "decay": self.decay,
            "steps": self.steps,
            "requested_steps": self.requested_steps,
            "verdict": self.verdict.value,
            "rejected_point": rejected,
            "points": convert(self.points),
            "losses": convert(self.losses),
            "gradients": convert(self.gradients),
        }

    def __repr__(self) -> str:
        return (
            f"<Trace of {self.objective.text}: {self.optimizer.name}, lr {self.lr:g}, {self.steps:,} steps>"
        )

    def __str__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self
