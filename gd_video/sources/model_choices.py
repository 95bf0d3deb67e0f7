"""The rates and the number of steps that are chosen for a model."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from gd_core import InputError
from gd_core.models.trials import ModelTrials, RateChoice
from gd_core.objective import Array
from gd_core.run_settings import RunSettings
from gd_core.trials import round_rates

_FINE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def chosen_rates(settings: Sequence[RunSettings], steps: int | None) -> list[float]:
    """Each optimiser gets one rate for all its runs, so that they differ only in what the user varied."""
    found: dict[str, list[RateChoice]] = defaultdict(list)
    for each in settings:
        found[each.optimizer.name].append(_trials(each, len(settings)).rate(steps))
    shared = {name: min(max(c.best for c in own), *(c.highest for c in own)) for name, own in found.items()}
    return [shared[each.optimizer.name] for each in settings]


def chosen_steps(runs: Sequence[tuple[RunSettings, float]]) -> int:
    return max(_trials(each, len(runs)).steps(lr) for each, lr in runs)


def auto_rates(settings: Sequence[RunSettings], steps: int | None) -> tuple[list[float], int, bool]:
    """Three rates, the steps, and whether the rates are plainly too small, good and too large."""
    one, *others = settings
    if others:
        raise InputError("Rates are found for one model and one method. Give the rates, or compare less.")
    trials = ModelTrials(one)
    good = trials.rate(steps).best
    # In a long run a small rate catches up, and a large one overflows.
    steps = min(trials.steps(good), 300) if steps is None else steps
    length = min(steps, 300)
    reference = trials.losses(good, length)
    lower = islice(round_rates(good / 5, (1, 3)), 8)
    higher = sorted(lr for lr in islice(round_rates(1000 * good), 13) if lr > good)
    small = next((lr for lr in lower if _is_too_small(trials.losses(lr, length), reference)), None)
    large = next((lr for lr in higher if _is_too_large(trials.losses(lr, length), reference)), None)
    if not (small and large):
        return [float(f"{good * factor:.6g}") for factor in (0.1, 1, 10)], steps, False
    # Only just too large, so that its loss does not leave the chart at once.
    finer = sorted(islice(round_rates(large, _FINE), 4))
    large = next(lr for lr in finer if lr == large or _is_too_large(trials.losses(lr, length), reference))
    # The trials may have been shorter, or on fewer rows.
    slow, sound, wild = (one.run(lr, steps).losses for lr in (small, good, large))
    return [small, good, large], steps, _is_too_small(slow, sound) and _is_too_large(wild, sound)


def _trials(settings: RunSettings, runs: int) -> ModelTrials:
    """Compared runs share the time, though not so thinly that their trials say nothing."""
    return ModelTrials(settings, 1 / min(runs, 3))


def _clearly_worse(good: Array) -> float:
    return float(good[-1] + 0.15 * (good[0] - good[-1]))


def _is_too_small(losses: Array, good: Array) -> bool:
    """It falls, but ends well short."""
    return bool(_clearly_worse(good) < losses[-1] < losses[0] and _largest_rise(losses) < 0.02 * losses[0])


def _is_too_large(losses: Array, good: Array) -> bool:
    """It climbs, and ends clearly worse."""
    return bool(losses[-2:].min() > _clearly_worse(good) and _largest_rise(losses) > 0.1 * losses[0])


def _largest_rise(losses: Array) -> float:
    return float((losses - np.minimum.accumulate(losses)).max())
