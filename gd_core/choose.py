"""What to run when only some of start, rate and step count are given. All choices are round numbers."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from gd_core.descent import checked_start, descend
from gd_core.errors import InputError
from gd_core.objective import Array, Objective, Point, check_drawable, objective
from gd_core.optimizers import Optimizer, make_optimizer
from gd_core.schedules import Schedule
from gd_core.starts import starts_for
from gd_core.trace import Trace, checked_steps
from gd_core.trials import STAY, TRIAL, Trials, round_rates
from gd_core.verdict import Verdict
from gd_core.verdict.flow import length
from gd_core.verdict.motion import first_stay, lengths

_FINE = (1, 1.1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_SHORT = 30
_STEP_COUNTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 5000, 10_000)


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


class NoThreeRates(InputError):
    """There is a good rate, but none that is plainly too small, or none that is plainly too large."""


def choose(
    f: str | Objective,
    start: ArrayLike | None = None,
    lr: float | None = None,
    steps: int | None = None,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    decay: bool | Schedule = False,
) -> Choice:
    """Keeps what is given, and fills in the rest."""
    trials = _trials(f, start, optimizer, beta, decay)
    steps = None if steps is None else checked_steps(steps)
    if lr is None:
        lr = trials.optimizer.natural_rate or trials.good_rate(steps)
    return Choice(trials.start, lr, choose_steps(trials.run(lr, 0)) if steps is None else steps)


def choose_start(f: str | Objective, optimizer: str | Optimizer = "gd") -> Point:
    """A round point well up the side of f's main minimum, or with no minimum any that slopes."""
    target, rule = objective(f), make_optimizer(optimizer)
    check_drawable(target)  # a start is sought on a grid
    starts = starts_for(target)
    if (best := next(starts, None)) is None:
        raise InputError(f"Found no point where {target.text} is defined and slopes. Give a start.")
    if not rule.uses_hessian:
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
    decay: bool | Schedule = False,
) -> Rates:
    """A rate that falls steadily but ends well short, a good one, and one that overshoots and ends worse."""
    trials = _trials(f, start, optimizer, beta, decay)
    if trials.bottom is None:
        raise InputError(
            f"{trials.f.text} has no minimum below this start, so no rate is the good one. "
            "Give a rate, or another start."
        )
    steps = None if steps is None else checked_steps(steps)
    for run in _runs_at_a_good_rate(trials, steps):
        if (
            _is_good(trials, run)
            and (too_large := _too_large(trials, run))
            and (too_small := _too_small(trials, run))
        ):
            return Rates(too_small, run.lr, too_large, run.steps)
    mend = "Give the rates." if steps is None else "Give the rates, or leave out the steps."
    raise NoThreeRates(
        f"Found no three rates that are too small, good and too large on {trials.f.text}. {mend}"
    )


def _runs_at_a_good_rate(trials: Trials, steps: int | None) -> Iterator[Trace]:
    """With no step count: the whole run, and then a short one, in which Adam cannot recover from any rate."""
    if steps is None:
        run = trials.run(trials.good_rate(None), 0)
        run, steps = run.continued(choose_steps(run)), _SHORT
        # A crawl along a thin valley adds nothing to see, and the large rate's loss would overflow.
        yield run.continued(steps) if run.steps > steps and np.ptp(trials.left(run)[steps:]) < 1e-6 else run
    yield trials.run(trials.good_rate(steps), steps)


def _is_good(trials: Trials, run: Trace) -> bool:
    """It has all but arrived. On raw data it is enough to get most of the way, to the valley's floor."""
    left = trials.left(run.run_to(run.steps + TRIAL))[run.steps :]
    on_floor = trials.f.known_minimum and left[0] <= 0.5 and np.ptp(left) < 0.05
    return bool(not run.stopped_early and (left[0] <= 0.1 or on_floor))


def _too_small(trials: Trials, good: Trace) -> float | None:
    """The largest rate whose loss falls at every step, and that makes at most 3/4 of the good run's fall."""
    short = (1 + 3 * max(trials.left(good)[-1], 0)) / 4
    for lr in islice(round_rates(0.9 * good.lr), 40):
        left = trials.left(run := trials.run(lr, good.steps))
        falls = not run.stopped_early and (np.diff(left) < 0).all()
        if falls and short <= left[-1] < 0.98 and run.verdict is not Verdict.OSCILLATING:
            return lr
    return None


def _too_large(trials: Trials, good: Trace) -> float | None:
    """The smallest rate that overshoots and ends clearly worse, or one just above it whose loss climbs."""
    worse = max(trials.left(good)[-2:].max(), 0) + 0.15

    def ends_above(level: float, lr: float) -> bool:
        run = trials.run(lr, 0)
        # RMSProp can rest at the minimum for long and then shake loose, so it would end badly only by luck.
        for steps in (min(good.steps, TRIAL), good.steps):
            left = trials.left(run := run.continued(steps))
            if first_stay(left, 0.01, STAY) is not None:
                return False
        if run.stopped_early:
            return bool(left[-1] > worse)
        return bool(np.diff(left).max() > 0.1 and left[-2:].min() > level and left[1:].max() > 0.5)

    # The more steps there are, the smaller the good rate is.
    highest = max(300, 2 * good.steps) * good.lr
    rates = sorted(takewhile(lambda lr: lr > good.lr, round_rates(highest, _FINE)))
    if (least := next((lr for lr in rates if ends_above(worse, lr)), None)) is None:
        return None
    return next((lr for lr in rates if least <= lr <= 1.5 * least and ends_above(1.5, lr)), least)


def choose_steps(run: Trace) -> int:
    """A round number of steps by which this run, however far it has got, has shown how it ends."""
    if run.batches:
        # Their noise never settles, so the end is judged without it. But it may also slow the descent.
        smooth = Trials(run.objective, tuple(run.points[0].tolist()), run.optimizer, run.schedule).run(
            run.lr, 0
        )
        return max(choose_steps(smooth), _steps_to_level_off(run))
    run = run.continued(TRIAL)
    outcome = run.outcome
    if outcome.verdict is Verdict.PLATEAU and outcome.limit:
        return 50
    goal = outcome.limit or outcome.lower_ground
    if goal is None and outcome.verdict is not Verdict.OSCILLATING and run.losses[-1] < run.losses[0]:
        goal = run.objective.known_minimum
    if goal is None:
        if outcome.verdict in (Verdict.OSCILLATING, Verdict.UNDECIDED):
            return _steps_to_level_off(run)
        # Stop before the early steps shrink to a dot.
        reach = lengths(run.points - run.points[0])
        far = np.flatnonzero(reach > 20 * max(reach[:2].max(), length(run.points[0]) / 4))
        if run.stopped_early and not len(far):
            return _round_up(run.steps + 1)
        return 20 if not len(far) or (outcome.loss_falls and far[0] > 20) else _round_up(int(far[0]))
    for fraction, most in ((1e-3, 300), (0.03, _STEP_COUNTS[-1])):
        gaps = lengths(run.continued(most + STAY).points - goal)
        if (arrival := first_stay(gaps, fraction * gaps[0], STAY)) is not None:
            enough = [n for n in _STEP_COUNTS if arrival <= n <= max(2 * arrival, 5)]
            converged = (n for n in enough if most == 300 and run.continued(n).verdict is Verdict.CONVERGED)
            return next(converged, _round_up(arrival))
    # It never arrives. The longest run is worth showing only if it gets much nearer.
    return _STEP_COUNTS[-1] if gaps[-1] < gaps[:1001][-1] / 2 else 1000


def _steps_to_level_off(run: Trace) -> int:
    """Until the run has been, for a few steps, as low and as near its final ground as it later usually is."""
    run = run.continued(500)

    def has_levelled(values: Array) -> NDArray[np.bool_]:
        recent: Array = sliding_window_view(np.pad(values, (STAY, 0), "edge"), STAY + 1).max(axis=1)
        usual = float(np.median(recent[-100:]))
        return recent <= usual + 0.02 * abs(float(values[0]) - usual)

    with np.errstate(all="ignore"):
        gaps = lengths(run.points - run.points[-100:].mean(axis=0))
        there = has_levelled(run.losses) & has_levelled(gaps)
    return next((n for n in _STEP_COUNTS if 20 <= n <= run.steps and there[n]), _round_up(run.steps))


def _round_up(steps: int) -> int:
    return next((count for count in _STEP_COUNTS if count >= steps), _STEP_COUNTS[-1])


def _trials(
    f: str | Objective,
    start: ArrayLike | None,
    optimizer: str | Optimizer,
    beta: float | None,
    decay: bool | Schedule,
) -> Trials:
    target, rule = objective(f), make_optimizer(optimizer, beta)
    point = choose_start(target, rule) if start is None else checked_start(target, start)
    return Trials(target, point, rule, decay)
