"""What to run when only some of start, rate and step count are given. All choices are round numbers."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from textwrap import shorten
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import checked_start, descend, make_schedule, name_search
from gd_core.errors import InputError
from gd_core.objective import Objective, Point, objective
from gd_core.optimizers import Optimizer, make_optimizer, weight_decay_of
from gd_core.run_settings import RunSettings
from gd_core.schedules import Schedule
from gd_core.starts import starts_for
from gd_core.step_counts import choose_steps as choose_steps
from gd_core.trace import Trace, checked_steps
from gd_core.trials import STAY, TRIAL, Trials, round_rates
from gd_core.verdict import Verdict
from gd_core.verdict.motion import first_stay

#: The rate that a line search starts from.
FIRST_TRY = 1.0
_FINE = (1, 1.1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_SHORT = 30
# The largest share of the point that weight decay may take in one step.
_MOST_SHRINKING = 0.2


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
    settings = _settings(f, start, optimizer, beta, decay)
    steps = None if steps is None else checked_steps(steps)
    lr = choose_rate(settings, steps) if lr is None else lr
    return Choice(settings.start, lr, choose_steps(settings.run(lr, 0)) if steps is None else steps)


def choose_rate(settings: RunSettings, steps: int | None) -> float:
    """A rate that suits the whole method, and the number of steps if that is settled."""
    if settings.search:
        return FIRST_TRY
    # Weight decay holds every rate short of the minimum, so the nearest would be one that passes by luck.
    trials = Trials(**settings.without_weight_decay.keywords)
    # A method that was meant to search has no natural rate without its search.
    natural = None if settings.optimizer.line_search else settings.optimizer.natural_rate
    rate = natural or trials.smooth.good_rate(steps)
    if (shrinking := weight_decay_of(settings.optimizer)) * rate > _MOST_SHRINKING:
        rate = next(round_rates(_MOST_SHRINKING / shrinking))
    return trials.quiet_rate(rate, steps) if settings.noise or settings.batches else rate


def choose_start(
    f: str | Objective, optimizer: str | Optimizer = "gd", line_search: str | None = None
) -> Point:
    """A round point well up the side of f's main minimum, or with no minimum any that slopes."""
    target, rule = objective(f), make_optimizer(optimizer)
    if target.dimension > 2:  # a start is sought on a grid
        names = shorten(", ".join(target.variables), 40)
        raise InputError(
            f"{target.text} has {target.dimension} variables ({names}), and a start is found only for one "
            "or two. Give a start, or put numbers for the others, and give each variable one letter."
        )
    starts = starts_for(target)
    if (best := next(starts, None)) is None:
        raise InputError(f"Found no point where {target.text} is defined and slopes. Give a start.")
    if not rule.uses_hessian:
        tries = (Trials(target, start, rule, line_search=line_search) for start in chain([best], starts))
        if not ((first := next(tries)).search and first.bottom):
            return best
        # A search's first try may leap a hill or a pole, to where the loss falls for ever.
        sound = (t for t in chain([first], islice(tries, 8)) if t.run(FIRST_TRY, 0).outcome.limit)
        return next(sound, first).start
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
    return three_rates_for(_settings(f, start, optimizer, beta, decay), steps)


def three_rates_for(settings: RunSettings, steps: int | None) -> Rates:
    check_rates_are_fixed(settings)
    trials = Trials(**settings.keywords)
    if trials.bottom is None:
        raise InputError(
            f"{trials.f.text} has no minimum below this start, so no rate is the good one. "
            "Give a rate, or another start."
        )
    steps = None if steps is None else checked_steps(steps)
    for run in _runs_at_a_good_rate(trials, steps):
        planned = trials.lasting(run.steps)
        if (
            _is_good(planned, run)
            and (too_large := _too_large(planned, run))
            and (too_small := _too_small(planned, run))
        ):
            return Rates(too_small, run.lr, too_large, run.steps)
    mend = "Give the rates." if steps is None else "Give the rates, or leave out the steps."
    raise NoThreeRates(
        f"Found no three rates that are too small, good and too large on {trials.f.text}. {mend}"
    )


def check_rates_are_fixed(settings: RunSettings) -> None:
    if search := settings.search:
        raise InputError(
            f"{name_search(settings.optimizer, search)} finds each step's rate itself, so no rate is too "
            "small or too large. Leave out the three rates, or the search."
        )


def _runs_at_a_good_rate(trials: Trials, steps: int | None) -> Iterator[Trace]:
    """With no step count: the whole run, and then a short one, in which Adam cannot recover from any rate."""
    good_rate = trials.without_weight_decay.good_rate
    if steps is None:
        lr = good_rate(None)
        run, steps = trials.run(lr, choose_steps(trials.run(lr, 0))), _SHORT
        # A crawl along a thin valley adds nothing to see, and the large rate's loss would overflow.
        yield trials.run(lr, steps) if run.steps > steps and np.ptp(trials.left(run)[steps:]) < 1e-6 else run
    yield trials.run(good_rate(steps), steps)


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


def _settings(
    f: str | Objective,
    start: ArrayLike | None,
    optimizer: str | Optimizer,
    beta: float | None,
    decay: bool | Schedule,
) -> RunSettings:
    target, rule = objective(f), make_optimizer(optimizer, beta)
    point = choose_start(target, rule) if start is None else checked_start(target, start)
    return RunSettings(target, point, rule, make_schedule(None, decay=decay))
