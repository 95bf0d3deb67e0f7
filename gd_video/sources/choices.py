"""The rates and the number of steps that are chosen for a function or a straight line."""

from collections.abc import Sequence

from gd_core import InputError
from gd_core.choose import NoThreeRates, choose_rate, choose_steps, three_rates_for
from gd_core.data import LeastSquares
from gd_core.facts import has_fitted
from gd_core.run_settings import RunSettings


def auto_rates(settings: Sequence[RunSettings], steps: int | None) -> tuple[list[float], int, bool]:
    """Three rates, the steps, and whether the rates are plainly too small, good and too large."""
    one, *others = settings
    if others or one.batches or one.noise:
        raise InputError(
            "Rates are found for one start and one method, without batches or noise. Give the rates."
        )
    try:
        *rates, steps = three_rates_for(one, steps)
    except NoThreeRates:
        rate = choose_rate(one, steps)
        steps = choose_steps(one.run(rate, 0)) if steps is None else steps
        return [float(f"{rate * factor:.6g}") for factor in (0.1, 1, 10)], steps, False
    return rates, int(steps), True


def chosen_rates(settings: Sequence[RunSettings], steps: int | None) -> list[float]:
    """Each optimiser gets one rate for all its runs, so that they differ only in what the user varied."""
    rates: dict[str, list[float]] = {}
    for each in settings:
        rates.setdefault(each.optimizer.name, []).append(choose_rate(each, steps))
    return [min(rates[each.optimizer.name]) for each in settings]


def chosen_steps(runs: Sequence[tuple[RunSettings, float]]) -> int:
    steps = max(choose_steps(each.run(lr, 0)) for each, lr in runs)
    if not isinstance(line := runs[0][0].f, LeastSquares):
        return steps
    # Near the minimum is not yet a good fit when y is far from 0, so go on a little if that mends it.
    counts = (count for count in (steps, 30, 50, 100, 300) if count >= steps)
    return next((n for n in counts if all(has_fitted(s.smooth.run(lr, n), line) for s, lr in runs)), steps)
