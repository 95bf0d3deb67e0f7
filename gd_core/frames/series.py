"""Recorded numbers against the step. They may be noisy, so a long series is thinned to its extremes."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from gd_core.facts.strays import stray_runs
from gd_core.frames.chart import Chart
from gd_core.frames.shapes import Dot, Dots, Line, Shape
from gd_core.frames.styles import Style
from gd_core.geometry.ticks import round_step
from gd_core.geometry.window import LARGEST, Array, Window, point
from gd_core.trace import Trace

_BUCKETS, _MOST_DOTS = 300, 36
# Losses that span more than this factor get a log scale.
_WIDE = 100
# Far below any window, so that the line to a value of 0 leaves the chart.
_LOG_OF_ZERO = -1000.0


class Series:
    """`heights` are the values, or on a `log` scale their logarithms. Steps that have NaN are passed over."""

    def __init__(self, values: Array, *, log: bool = False) -> None:
        with np.errstate(all="ignore"):
            self.heights: Array = (
                np.log10(values).clip(min=_LOG_OF_ZERO) if log else values.clip(-LARGEST, LARGEST)
            )

    @cached_property
    def _kept(self) -> Array:
        """The ends, and the lowest and the highest of each stretch, so that no spike is lost."""
        known = np.flatnonzero(~np.isnan(self.heights))
        buckets = filter(len, np.array_split(known, _BUCKETS))
        ends = [steps[pick(self.heights[steps])] for steps in buckets for pick in (np.argmin, np.argmax)]
        return np.unique([*known[:1], *ends, *known[-1:]])

    def points(self, reached: int | None = None) -> Array:
        last = len(self.heights) - 1 if reached is None else min(reached, len(self.heights) - 1)
        steps = np.append(self._kept[self._kept < last], last).astype(int)
        return np.column_stack([steps, self.heights[steps]])

    def shapes(self, reached: int, window: Window, style: Style) -> Iterator[Shape]:
        points, (colour, marker) = self.points(reached), style
        yield Line("series", points, self.width, colour=colour)
        if window.width <= _MOST_DOTS:
            yield Dots("values", points, 14, marker, colour=colour)
        yield Dot("latest", point(points[-1]), 24, marker, colour=colour)

    @cached_property
    def width(self) -> float:
        """A jagged line is drawn thinner, so that it does not become a blot."""
        turns = np.count_nonzero(np.diff(np.sign(np.diff(self.points()[:, 1]))))
        return 3 if turns > 60 else 6


def loss_scale(runs: Sequence[Trace]) -> tuple[Window, bool]:
    """The window for the losses of the runs that do not stray, and whether it has a log scale."""
    strays = stray_runs(runs)
    shown = [
        values[np.isfinite(values)]
        for run, stray in zip(runs, strays, strict=True)
        for values in (run.losses, run.validation_losses)
        if values is not None and not stray
    ]
    losses = np.concatenate(shown)
    is_positive = losses.max() > 0 and all(run.losses.min() >= 0 for run in runs)
    log = bool(is_positive and losses.max() / _WIDE > losses[losses > 0].min())
    framed = tuple(range(len(shown))) if any(strays) else None
    return Chart(tuple(shown), log, framed).window(max(run.steps for run in runs)), log


def rate_window(rates: Sequence[Array], steps: Window) -> Window:
    """From 0 to a round number, which a small chart then has for its two ticks."""
    values = np.concatenate(rates).clip(-LARGEST, LARGEST)
    top, bottom = round_step(float(values.max())) if values.max() > 0 else 1.0, min(float(values.min()), 0)
    return Window(steps.left, steps.right, bottom - 0.06 * (top - bottom), 1.1 * top)
