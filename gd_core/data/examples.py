"""Made-up data for the lessons, the same for the same seed."""

import numpy as np

from gd_core.data.dataset import Dataset


def noisy_line(
    rows: int = 20,
    *,
    b: float = 1.0,
    w: float = 2.0,
    noise: float = 0.5,
    span: tuple[float, float] = (-1.0, 2.0),
    seed: int = 0,
) -> Dataset:
    """y = b + wx plus normal noise. Each x falls in its own slice of the span, so dots rarely overlap."""
    generator = np.random.default_rng(seed)
    low, high = span
    x = low + (high - low) * (np.arange(rows) + generator.uniform(0.15, 0.85, rows)) / rows
    return Dataset(x, b + w * x + generator.normal(0, noise, rows))
