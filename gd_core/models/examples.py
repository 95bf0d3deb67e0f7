"""Made-up data for models, the same for the same seed."""

import numpy as np

from gd_core.data.examples import spread_out
from gd_core.data.samples import Samples
from gd_core.objective import Array


def two_moons(rows: int = 120, *, noise: float = 0.1, seed: int = 0) -> Samples:
    """Two half circles that reach into each other, so that no straight line separates them."""
    generator = np.random.default_rng(seed)
    y, angles = np.arange(rows, dtype=float) % 2, spread_out(generator, rows, 0, np.pi)
    arcs = np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25]) * (1 - 2 * y[:, None])
    return Samples(arcs + generator.normal(0, noise, arcs.shape), y, ("x1", "x2"), classes=("0", "1"))


def hire_trend(temperatures: Array) -> Array:
    """The bikes that a shop hires out on an average day. Few people ride when it is cold, or very hot."""
    return np.asarray(20 + 40 * np.exp(-(((temperatures - 21) / 11) ** 2)))


def bike_hires(rows: int, *, noise: float = 6.0, seed: int = 0) -> Samples:
    """Each day's temperature, from 0 to 35 °C, and its hires: `hire_trend` plus normal noise."""
    generator = np.random.default_rng(seed)
    x = spread_out(generator, rows, 0, 35)
    return Samples(x[:, None], hire_trend(x) + generator.normal(0, noise, rows), ("temperature",), "hires")
