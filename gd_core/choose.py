"""What to run when only some of start, rate and step count are given. All choices are round numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import checked_start, descend
from gd_core.errors import InputError
from gd_core.objective import Array, Objective, Point, objective
from gd_core.optimizers import Newton, Optimizer, make_optimizer
from gd_core.starts import minimum_below, starts_for
from gd_core.trace import Trace, checked_steps
from gd_core.verdict import Verdict
from gd_core.verdict.flow import follow, length
from gd_core.verdict.motion import first_stay, lengths
from gd_core.verdict.stationary import end_of

_COARSE, _FINE = (1, 2, 3, 5), (1, 1.1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_STEP_COUNTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 5000, 10_000)
# A good rate arrives in about this many steps: few enough to follow, enough to see the strides shrink.
_STORY = 25
_STAY = 8
_TRIAL, _LONGEST_TRIAL = 400, 2000


class Choice(NamedTuple):
    start: Point
    lr: float
    steps: int


class Rates(NamedTuple):
    """Three rates, and the step count at which they are too small, good and too large."""

    too_small: float
    good: float
    too_large: float
    steps: int


def choose(
    f: str | Objective,
    start: ArrayLike | None = None,
    lr: float | None = None,
    steps: int | None = None,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    decay: bool = False,
) -> Choice:
    """Keeps what is given, and fills in the rest."""
    problem = _problem(f, start, optimizer, beta, decay)
    steps = None if steps is None else checked_steps(steps)
    if lr is None:
        lr = 1.0 if isinstance(problem.optimizer, Newton) else problem.good_rate(steps)
    return Choice(problem.start, lr, choose_steps(problem.run(lr, 0)) if steps is None else steps)


def choose_start(f: str | Objective, optimizer: str | Optimizer = "gd") -> Point:
    """A round point well up the side of f's main minimum, or with no minimum any that slopes."""
    target, rule = objective(f), make_optimizer(optimizer)
    starts = starts_for(target)
    if (best := next(starts, None)) is None:
        raise InputError(f"Found no point where {target.text} is defined and slopes. Give a start.")
    if not isinstance(rule, Newton):
        return best
    # Newton is drawn to any stationary point, or thrown away, unless it starts close.
    for start in chain([best], islice(starts, 30)):
        run = descend(target, start, 1, 30, optimizer=rule)
        goes_down = not run.stopped_early and run.losses[0] == run.losses.max()
        if goes_down and np.linalg.eigvalsh(target.hessian(*run.points[-1]))[0] > 0:
            return start
    return best


def three_rates(
    f: str | Objective,
    start: ArrayLike | None = None,
    steps: int | None = None,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    decay: bool = False,
) -> Rates:
    """A rate that never overshoots but ends well short, a good one, and one that overshoots badly."""
    problem = _problem(f, start, optimizer, beta, decay)
    if not problem.floor < problem.first_loss:
        raise InputError(
            f"{problem.f.text} has no minimum below this start, so no rate is the good one. "
            "Give a rate, or another start."
        )
    good = problem.good_rate(steps)
    steps = choose_steps(problem.run(good, 0)) if steps is None else checked_steps(steps)
    left = abs(problem.left(good, steps)[-1])

    def is_too_small(lr: float) -> bool:
        losses = problem.left(lr, steps)
        short = losses[-1] >= (1 + 3 * left) / 4 and (np.diff(losses) <= 1e-9).all()
        return bool(short) and problem.run(lr, steps).verdict not in (Verdict.OSCILLATING, Verdict.DIVERGING)

    def ends_above(level: float) -> Callable[[float], bool]:
        return lambda lr: bool(
            (losses := problem.left(lr, steps))[-2:].min() > level and losses[1:].max() > 0.5
        )

    too_small = next(filter(is_too_small, _ladder(good * 1e-9, good * 0.9)[::-1]), None)
    larger = [lr for lr in _ladder(good * 1.05, good * 1e4, _FINE) if lr > good]
    overshooting = [lr for lr in larger if (np.diff(problem.left(lr, min(steps, 200))) > 1e-9).any()]
    worse = next(filter(ends_above(max(0.05, 2 * left)), overshooting), None)
    # Best is a loss that climbs. Adagrad recovers from any rate, so there a wild first step must do.
    too_large = next(
        filter(ends_above(1.5), (lr for lr in overshooting if worse and worse <= lr <= 1.5 * worse)), worse
    ) or next((lr for lr in larger if problem.left(lr, 1)[-1] > 4), None)
    if too_small is None or too_large is None or left > 0.9:
        raise InputError(f"Found no three rates that behave differently on {problem.f.text}. Give the rates.")
    return Rates(too_small, good, too_large, steps)


def choose_steps(run: Trace) -> int:
    """A round number of steps by which this run, however far it has got, has shown how it ends."""
    run = run.continued(_TRIAL)
    outcome = run.outcome
    if outcome.verdict is Verdict.PLATEAU and outcome.limit:
        return 50
    goal = outcome.limit or outcome.lower_ground
    if goal is None:
        # Stop before the early steps shrink to a dot.
        reach = lengths(run.points - run.points[0])
        far = np.flatnonzero(reach > 20 * max(reach[:2].max(), length(run.points[0]) / 4))
        if outcome.verdict is Verdict.UNDECIDED:
            return 20
        if run.stopped_early and not len(far):
            return _round_up(run.steps + 1)
        if outcome.verdict is Verdict.OSCILLATING:
            return next((n for n in (20, 50, 100, 200) if not run.continued(n // 2).outcome.foreseen), 300)
        return 20 if not len(far) or (outcome.loss_falls and far[0] > 20) else _round_up(int(far[0]))
    for fraction, most in ((1e-3, 300), (0.03, _STEP_COUNTS[-1])):
        gaps = lengths(run.continued(most + _STAY).points - goal)
        if (arrival := first_stay(gaps, fraction * gaps[0], _STAY)) is not None:
            enough = [n for n in _STEP_COUNTS if arrival <= n <= max(2 * arrival, 5)]
            converged = (n for n in enough if most == 300 and run.continued(n).verdict is Verdict.CONVERGED)
            return next(converged, _round_up(arrival))
    # It never arrives. The longest run is worth showing only if it gets much nearer.
    return _STEP_COUNTS[-1] if gaps[-1] < gaps[:1001][-1] / 2 else 1000


def _round_up(steps: int) -> int:
    return next((count for count in _STEP_COUNTS if count >= steps), _STEP_COUNTS[-1])


def _ladder(low: float, high: float, digits: Sequence[float] = _COARSE) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [
        rate for power in powers for digit in digits if low <= (rate := float(f"{digit}e{power}")) <= high
    ]


@dataclass(frozen=True)
class _Problem:
    f: Objective
    start: Point
    optimizer: Optimizer
    decay: bool

    def run(self, lr: float, steps: int) -> Trace:
        return descend(self.f, self.start, lr, steps, optimizer=self.optimizer, decay=self.decay)

    @cached_property
    def first_loss(self) -> float:
        return self.f.value(*self.start)

    @cached_property
    def _bottom(self) -> Array | None:
        """Where small steps would come to rest; if that is a shelf, the minimum beyond it."""
        start = np.array(self.start)
        with np.errstate(all="ignore"):
            found = end_of(self.f, follow(self.f, start, start), start)
            if found and found.way_down is not None:
                return minimum_below(self.f, found.way_down, found.point)
        return found.point if found else None

    @cached_property
    def floor(self) -> float:
        return math.nan if self._bottom is None else self.f.value(*self._bottom.tolist())

    def left(self, lr: float, steps: int) -> Array:
        """The part of the fall to the floor that is left at each step; huge once the run has stopped."""
        return self._left_in(self.run(lr, steps))

    def _left_in(self, run: Trace) -> Array:
        with np.errstate(all="ignore"):
            left = ((run.losses - self.floor) / (self.first_loss - self.floor)).clip(-1e300, 1e300)
        return np.pad(left, (0, run.requested_steps - run.steps), constant_values=1e300)

    def _rate_to_move(self, distance: float) -> float:
        """The rate whose first stride is about that long."""
        states, origin = (self.optimizer.initial_state,) * self.f.dimension, (0.0,) * self.f.dimension
        move, _ = self.optimizer.stepper(self.f)(origin, self.f.gradient(*self.start), states, 1.0)
        stride = math.hypot(*move)
        return min(max(distance / stride, 1e-280), 1e280) if 0 < stride < math.inf else 0.1

    def good_rate(self, steps: int | None) -> float:
        if self._bottom is None or not self.floor < self.first_loss:
            return self._strolling_rate()
        distance = length(self._bottom - self.start)
        leap, trial = self._rate_to_move(distance), min(max(steps or 0, _TRIAL), _LONGEST_TRIAL)
        least = leap * 1e-3
        # In a very thin valley, even a thousandth of the way to the minimum is too long a stride.
        while least > 1e-280 and self.left(least, 20).max() > 1:
            least /= 100
        runs = [self.run(lr, trial) for lr in _ladder(least, least * 3e4)]
        losses = {run.lr: self._left_in(run) for run in runs}
        # A run that climbs above its start is no model, however it ends.
        runs = [run for run in runs if losses[run.lr].max() <= 1] or runs
        if self.optimizer.name == "gd":
            # Nor is plain descent that is thrown about, and lands near the minimum by luck.
            runs = [run for run in runs if np.diff(losses[run.lr]).max() <= 0.05] or runs
        gaps = {
            run.lr: lengths(run.points - self._bottom) / distance for run in runs if not run.stopped_early
        }
        for level in (1e-3, 1e-2, 0.1):
            if arrivals := {
                lr: t for lr, gap in gaps.items() if (t := first_stay(gap, level, _STAY)) is not None
            }:
                if in_time := [lr for lr, arrival in arrivals.items() if arrival <= (steps or _STORY)]:
                    return in_time[0]
                # With momentum a wide range of rates is equally quick, and its middle is the most typical.
                quickest = [lr for lr, arrival in arrivals.items() if arrival <= 1.3 * min(arrivals.values())]
                return quickest[len(quickest) // 2]
        return min((run.lr for run in runs), key=lambda lr: max(losses[lr][-_STAY:].max(), 1e-6))

    def _strolling_rate(self) -> float:
        """With no minimum to aim for: strides short enough that the slope changes little in one."""
        start = np.array(self.start)
        with np.errstate(all="ignore"):
            slope, curvature = math.hypot(*self.f.gradient(*start)), np.abs(self.f.hessian(*start)).max()
            bend = slope / curvature
        if not slope:
            rate = 0.2 / curvature if 0 < curvature < math.inf else 0.1
        else:
            rate = self._rate_to_move(0.2 * float(np.fmin(bend, length(start) or 1)))
        return _ladder(rate / 3, rate * 1.01)[-1]


def _problem(
    f: str | Objective, start: ArrayLike | None, optimizer: str | Optimizer, beta: float | None, decay: bool
) -> _Problem:
    target, rule = objective(f), make_optimizer(optimizer, beta)
    point = choose_start(target, rule) if start is None else checked_start(target, start)
    return _Problem(target, point, rule, decay)
