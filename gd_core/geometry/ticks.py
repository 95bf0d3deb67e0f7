"""Round tick values with labels that differ and fit, at any scale."""

import math
from dataclasses import dataclass
from functools import lru_cache

from gd_core.numbers import power_of_ten, show, show_fixed

_CHARACTER_WIDTH = 16
# An axis that lies between 0 and this may hold years, which take no comma.
_LAST_YEAR = 3000


@dataclass(frozen=True)
class Ticks:
    """Where labels would be too long they are shortened, and `unit` says how: "× 10⁻⁹ + 5"."""

    labels: tuple[tuple[float, str], ...]
    unit: str = ""


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    exponent = math.floor(math.log10(least))
    return next(step for m in (1, 2, 5, 10) if (step := float(f"{m}e{exponent}")) >= least * (1 - 1e-9))


def multiples(low: float, high: float, step: float) -> list[float]:
    return [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


@lru_cache(maxsize=256)
def linear_ticks(low: float, high: float, pixels: float, *, upright: bool, whole: bool = False) -> Ticks:
    """Ticks for an axis `pixels` long. Labels on an upright axis share a narrow margin."""
    room = max(62, pixels / 7) if upright else max(84, pixels / 7.5)
    step = round_step(max((high - low) / pixels * room, 1 if whole else 0))
    while True:
        ticks = _labelled(multiples(low, high, step), step, longest=6 if upright else 9)
        widest = max((len(label) for _, label in ticks.labels), default=0) * _CHARACTER_WIDTH
        if upright or widest + 30 <= pixels * (step / (high - low)):
            return ticks
        step = round_step(step * 1.5)


@lru_cache(maxsize=256)
def log_ticks(low: float, high: float, pixels: float) -> Ticks:
    """Ticks for an axis that holds log₁₀ of its quantity."""
    powers = [round(k) for k in multiples(low, high, round_step(max((high - low) * 50 / pixels, 1)))]
    plain = all(-3 <= k <= 4 for k in powers)
    return Ticks(tuple((k, show(10.0**k) if plain or k == 0 else power_of_ten(k)) for k in powers))


def degree_ticks(low: float, high: float) -> Ticks:
    return Ticks(tuple((angle, show_fixed(angle, 0) + "°") for angle in multiples(low, high, 90)))


def _labelled(values: list[float], step: float, longest: int) -> Ticks:
    def attempt(offset: float, exponent: int) -> Ticks:
        decimals = max(0, exponent - math.floor(math.log10(step) + 1e-9))
        labels = tuple((v, show_fixed((v - offset) / 10.0**exponent, decimals)) for v in values)
        if values[0] > 0 and values[-1] < _LAST_YEAR:
            labels = tuple((v, label.replace(",", "")) for v, label in labels)
        unit = [f"× {power_of_ten(exponent)}"] if exponent else []
        if offset:
            unit.append(f"{'+' if offset > 0 else '−'} {show(abs(offset), 13)}")
        return Ticks(labels, " ".join(unit))

    if not values:
        return Ticks(())
    roundest = min(values, key=lambda v: len(f"{v:.12e}".partition("e")[0].rstrip("0")))
    largest = math.floor(math.log10(max(abs(values[0]), abs(values[-1]), step)))
    for offset, exponent in ((0, 0), (0, largest), (roundest, 0)):
        ticks = attempt(offset, exponent)
        if all(len(label) <= longest for _, label in ticks.labels):
            return ticks
    return attempt(roundest, math.floor(math.log10(step) + 1e-9))
