"""One run at a fractional step. A step is four moves: stride, aim, hop, and the slope at the new place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.frames.shapes import (
    BALL_SIZE,
    Arrow,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Tangent,
    between,
    ease,
)
from gd_core.frames.styles import STYLES, Style
from gd_core.geometry.window import Array, Point, Viewport, point
from gd_core.pacing import landmark_steps, path_of, trail_steps
from gd_core.trace import Trace
from gd_core.verdict import Verdict

# The share of a step by which each move is done.
STEP_DRAWN, AIMED, LANDED = 0.28, 0.42, 0.78
TANGENT_LENGTH = 380
GRADIENT_LENGTH = 135
_ARROWS_KEPT = 14


def landed(step: float) -> int:
    """The iterate that readouts show. They change as the ball lands, and never show a value between."""
    return math.floor(step + 1 - LANDED + 1e-9)


@dataclass(frozen=True)
class Runner:
    """A run, and its place `among` those compared. Insets `scale` it down."""

    run: Trace
    index: int = 0
    scale: float = 1.0
    among: tuple[Trace, ...] = ()
    style: Style = STYLES["gd"]

    @property
    def colour(self) -> str:
        return self.style.colour

    @property
    def marker(self) -> str:
        return self.style.marker

    @property
    def on_curve(self) -> bool:
        return self.run.objective.dimension == 1

    def place(self, step: int) -> Point:
        step = min(step, self.run.steps)
        first, *rest = self.run.points[step].tolist()
        return first, rest[0] if rest else float(self.run.losses[step])

    def stride_end(self, step: int) -> Point:
        """Where the step from `step` leads: on a curve, before the height is looked up."""
        run = self.run
        target = run.points[step + 1] if step < run.steps else run.rejected_point or run.points[-1]
        first, *rest = np.clip(target, -1e307, 1e307).tolist()
        return first, rest[0] if rest else self.place(step)[1]

    def split(self, step: float) -> tuple[int, float]:
        """The whole step and the share of the next. A refused step goes no further than its stride."""
        if step < self.run.steps:
            return int(step), step % 1
        return self.run.steps, min(step - self.run.steps, STEP_DRAWN) if self.run.rejected_point else 0

    def ball(self, step: float, view: Viewport) -> Iterator[Shape]:
        """The ball. It hops, since one that rolled would pass through losses that the run never had."""
        whole, share = self.split(step)
        at, flown = self.place(whole), ease(share, AIMED, LANDED)
        if flown:
            ends = view.to_page((at, self.place(whole + 1)))
            lift = self.on_curve * min(0.5 * math.dist(*ends), 70) * 4 * flown * (1 - flown)
            x, y = between(at, self.place(whole + 1), flown)
            at = x, y + lift / view.scale[1]
        # Balls that share a start are nested, so that the top one does not hide the rest.
        above = sum(bool((other.points[0] == self.run.points[0]).all()) for other in self.among[: self.index])
        extra = 0 if whole else 14 * min(above, 2) * (1 - flown)
        yield Ball("ball", at, (BALL_SIZE + extra) * self.scale, self.marker, colour=self.colour)

    def slope(self, step: float, view: Viewport, grown: float = 1.0) -> Iterator[Shape]:
        """The tangent, or on contours the gradient. The old one stays until the new one has come."""
        if self.run.gradients is None:
            return
        whole, share = self.split(step)
        renewed = ease(share, LANDED, 1)
        yield from self._slope_at(whole, view, grown, 1 - renewed**3)
        if renewed:
            yield from self._slope_at(whole + 1, view, grown, 1 - (1 - renewed) ** 3)

    def stride(self, step: float) -> Iterator[Shape]:
        whole, share = self.split(step)
        if not share:
            return
        start, end = self.place(whole), self.stride_end(whole)
        colour, left = self.colour, 1 - ease(share, LANDED, 1)
        size = BALL_SIZE * self.scale
        tip = between(start, end, ease(share, 0, STEP_DRAWN))
        yield Arrow(
            "stride", start, tip, 6 * self.scale, 20 * (whole == self.run.steps), colour=colour, opacity=left
        )
        if whole == self.run.steps:
            yield Dot(
                "refused", end, 40, "cross", colour=colour, opacity=ease(share, 0.7 * STEP_DRAWN, STEP_DRAWN)
            )
        elif self.on_curve and (aimed := ease(share, STEP_DRAWN, AIMED)):
            target = self.place(whole + 1)
            yield Line("aim", (end, between(end, target, aimed)), 4, dashed=True, colour=colour, opacity=left)
            yield Dot(
                "target", target, size - 4, self.marker, hollow=True, colour=colour, opacity=aimed * left
            )

    def trail(self, reached: int, view: Viewport) -> Iterator[Shape]:
        """Where the run has been, thinned so that its cost does not grow with the step count."""
        reached = min(reached, self.run.steps)
        if self.on_curve:
            steps = trail_steps(self.run)
        else:
            steps = landmark_steps(self.run.steps)
            steps = np.concatenate([steps, steps + 1])  # Pairs keep a zigzag's width.
        steps = np.union1d(steps[steps < reached], np.arange(max(reached - _ARROWS_KEPT, 0), reached + 1))
        places = path_of(self.run, steps)
        page = view.to_page(places)
        if self.on_curve:
            # The opening hops stay, and so do the latest. Those of a run that closes in do not cross.
            if reached <= 3 * _ARROWS_KEPT or (
                reached <= 5 * _ARROWS_KEPT and self.run.verdict == Verdict.CONVERGED
            ):
                yield from self._hops(places, view)
            else:
                yield from self._hops(places[: 2 * _ARROWS_KEPT + 1], view)
                yield from self._hops(places[-_ARROWS_KEPT - 1 :], view)
        elif reached:
            # This far off the page a segment loses its direction, and could be drawn across the plot.
            lost = np.abs(page).max(axis=1, keepdims=True) > 1e10
            yield Line("path", np.where(lost, np.nan, places), 4, colour=self.colour, opacity=0.8)
        cells = (page // 7).clip(-999, 999)
        apart = np.sort(np.unique(cells[:, 0] * 2000 + cells[:, 1], return_index=True)[1])
        size = 16 if self.on_curve else 12
        yield Dots("visited", places[apart], size, self.marker, colour=self.colour, opacity=0.75)

    def progress(self, step: float, view: Viewport) -> Iterator[Shape]:
        """The trail so far, the step under way and the ball, for a run that is drawn in one layer."""
        yield from self.trail(landed(step), view)
        yield from self.stride(step)
        yield from self.ball(step, view)

    def _hops(self, places: Array, view: Viewport) -> Iterator[Shape]:
        """Arrows for the hops that leave the curve. One that runs along it would only muddy it."""
        page, drawn = view.to_page(places), set()
        middles = places[:-1, 0] / 2 + places[1:, 0] / 2
        ground = view.to_page(np.column_stack([middles, self.run.objective.values(middles)]))
        for index, (x, y) in enumerate(ground.tolist()):
            # A cycle repeats its hops, and each copy would darken the last.
            x0, y0, x1, y1 = hop = tuple(page[index : index + 2].round().ravel().tolist())
            length = math.hypot(x1 - x0, y1 - y0)
            along = abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < 16 * length
            if length > 60 and not along and hop not in drawn:
                drawn.add(hop)
                start, end = point(places[index]), point(places[index + 1])
                yield Arrow("hop", start, end, 3.5, 14, colour=self.colour, opacity=0.45)

    def strength(self, step: int) -> float:
        """The gradient arrow's size, from 0 to 1. It shrinks more slowly than the gradient, to stay seen."""
        first, now = (float(np.abs(self.run.gradients[t]).max()) for t in (0, step))
        return math.sqrt(min(now / first, 1)) if first else float(now > 0)

    def _slope_at(self, step: int, view: Viewport, grown: float, opacity: float) -> Iterator[Shape]:
        at, gradient = self.place(step), self.run.gradients[step]
        grown *= self.scale**2 * (0.7 if len(self.among) > 1 else 1)
        if self.on_curve:
            yield Tangent("tangent", at, float(gradient[0]), TANGENT_LENGTH * grown, opacity=opacity)
        elif (strength := self.strength(step)) > 0.1:
            pixels = grown * (BALL_SIZE / 2 + strength * (GRADIENT_LENGTH - BALL_SIZE / 2))
            end = gradient_tip(at, point(gradient), view, pixels)
            yield Arrow("gradient", at, end, colour="slope", opacity=opacity)


def gradient_tip(at: Point, gradient: Point, view: Viewport, pixels: float = GRADIENT_LENGTH) -> Point:
    """The gradient's direction at a fixed length on the page: its own length is not a distance."""
    direction = np.divide(gradient, max(map(abs, gradient)))
    step = direction / np.hypot(*(direction * view.scale))
    # Shorter near the border, so that it keeps its head.
    lengths = pixels * np.linspace(1, 0.4, 13)
    inside = view.window.holds(at + lengths[:, None] * step)
    return point(at + step * lengths[inside.argmax()])
