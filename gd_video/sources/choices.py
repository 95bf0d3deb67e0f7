"""The rates and the number of steps that are chosen for a function or a straight line."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gd_core import InputError, descend
from gd_core.choose import NoThreeRates, choose, choose_steps, three_rates
from gd_core.data import Batches, LeastSquares
from gd_core.data.batches import steady_rate
from gd_core.facts import has_fitted
from gd_core.run_settings import RunSettings


def auto_rates(settings: Sequence[RunSettings], steps: int | None) -> tuple[list[float], int, bool]:
    """Three rates, the steps, and whether the rates are plainly too small, good and too large."""
    one, *others = settings
    if others or one.batches:
        raise InputError("Rates are found for one start and one optimiser, without batches. Give the rates.")
    try:
        *rates, steps = three_rates(one.f, one.start, steps, optimizer=one.optimizer, decay=one.schedule)
    except NoThreeRates:
        _, rate, steps = choose(one.f, one.start, None, steps, optimizer=one.optimizer, decay=one.schedule)
        return [float(f"{rate * factor:.6g}") for factor in (0.1, 1, 10)], steps, False
    return rates, int(steps), True


def chosen_rates(settings: Sequence[RunSettings], steps: int | None) -> list[float]:
    """Each optimiser gets one rate for all its runs, so that they differ only in what the user varied."""
    rates: dict[str, float] = {}
    for each in settings:
        rule = each.optimizer
        rate = choose(each.f, each.start, None, steps, optimizer=rule, decay=each.schedule).lr
        if isinstance(each.batches, Batches):
            run = partial(descend, each.f, each.start, optimizer=rule, decay=each.schedule)
            rate = steady_rate(run, rate, each.batches, steps)
        rates[rule.name] = min(rate, rates.get(rule.name, rate))
    return [rates[each.optimizer.name] for each in settings]


def chosen_steps(runs: Sequence[tuple[RunSettings, float]]) -> int:
    steps = max(choose_steps(each.run(lr, 0)) for each, lr in runs)
    if not isinstance(line := runs[0][0].f, LeastSquares):
        return steps
    # Near the minimum is not yet a good fit when y is far from 0, so go on a little if that mends it.
    counts = (count for count in (steps, 30, 50, 100, 300) if count >= steps)
    smooth = [(replace(each, batches=None), lr) for each, lr in runs]
    return next((n for n in counts if all(has_fitted(each.run(lr, n), line) for each, lr in smooth)), steps)
