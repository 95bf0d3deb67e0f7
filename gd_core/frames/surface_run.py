"""A run on a surface: the shapes of the flat plot, lifted onto the sheet and hidden behind its hills."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gd_core.frames.shapes import Arrow, Dot, Dots, Line, Shape, ease
from gd_core.frames.step import AIMED, LANDED, STEP_DRAWN, Runner
from gd_core.frames.surface import Landscape, Sight, divided
from gd_core.geometry.lines import clipped, lengths_of, segments_of
from gd_core.geometry.window import Array, Box, Point, Viewport, point

_ARC = 45


@dataclass(frozen=True)
class SurfaceRunner:
    """Draws what a Runner draws on the flat plot, on a surface as `sight` sees it."""

    runner: Runner
    sight: Sight

    def spot(self, at: Point) -> Point:
        """Where a point of the function's graph is drawn."""
        place = self._place(at)
        return point(self.sight.at(place, self.sight.land.ground(place)))

    def ball(self, step: float) -> Iterator[Shape]:
        """The ball. Behind a hill it is a faint ring, so that the eye does not lose it."""
        land, (whole, share) = self.sight.land, self.runner.split(step)
        ends = self._place([self.runner.place(whole), self.runner.place(whole + 1)])
        flown, (start, end) = ease(share, AIMED, LANDED), land.ground(ends)
        arc = min(0.3 * float(np.hypot(*(ends[1] - ends[0]))), _ARC) * 4 * flown * (1 - flown)
        for ball in self.runner.ball(step, land.plan):
            assert isinstance(ball, Dot)
            place = self._place([ball.at])
            if land.floor.grown(1).holds(place).all():
                height = np.maximum(start + (end - start) * flown, land.ground(place)) + arc
                ball = replace(ball, at=point(self.sight.at(place, height)[0]))
                behind = land.hidden(self.sight.camera, place, height + 4).all()
                yield replace(ball, hollow=True, opacity=0.45) if behind else ball

    def trail(self, reached: int) -> Iterator[Shape]:
        """The path so far. Steps are straight through the air, except where they go over a hill."""
        for shape, places in _trail_over(self.sight.land, self.runner, reached):
            if isinstance(shape, Line):
                points = self.sight.visible(places[:, :2], places[:, 2])
                yield replace(shape, points=points, opacity=1 - 0.2 * self.sight.flat)
            else:
                points = self.sight.visible(places)
                yield replace(shape, points=points[~np.isnan(points[:, 0])])

    def shadow(self, reached: int) -> Iterator[Shape]:
        """The path on the floor's contours."""
        for shape, _ in _trail_over(self.sight.land, self.runner, reached):
            if isinstance(shape, Line):
                points = self.sight.at(np.asarray(shape.points))
                yield replace(shape, name="shadow", points=points, width=3, opacity=0.5)

    def slope(self, step: float, grown: float) -> Iterator[Arrow]:
        """The gradient's arrow touches the sheet, and points straight up it."""
        for arrow in self.runner.slope(step, self.sight.land.plan, grown):
            if isinstance(arrow, Arrow) and self.sight.land.window.holds(np.array(arrow.start)):
                yield replace(arrow, start=self.spot(arrow.start), end=self.uphill(arrow.start, arrow.end))

    def uphill(self, start: Point, end: Point) -> Point:
        """Where the flat plot's arrow from `start` to `end` ends, once it is tilted to touch the sheet."""
        land, (foot, tip) = self.sight.land, self._place([start, end])
        way = tip - foot
        gain = float(land.sample(land.slopes, *foot) @ way)
        shrunk = np.hypot(*way) / (np.hypot.reduce([*way, gain * self.sight.camera.rise]) or 1)
        return point(self.sight.at(foot + way * shrunk, land.ground(foot) + gain * shrunk))

    def stride(self, step: float) -> Iterator[Shape]:
        """The step's arrow, which is level as on a curve, and a dashed line from its tip to the ground."""
        sight, land, (whole, share) = self.sight, self.sight.land, self.runner.split(step)
        height = land.ground(self._place(self.runner.place(whole)))
        for shape in self.runner.stride(step):
            if isinstance(shape, Arrow) and land.window.holds(np.array(shape.start)):
                start, end = map(point, sight.at(self._place([shape.start, shape.end]), height))
                yield replace(shape, start=start, end=end)
                refused = whole == self.runner.run.steps and share == STEP_DRAWN
                if land.window.holds(np.array(shape.end)) and (
                    aimed := refused + ease(share, STEP_DRAWN, AIMED)
                ):
                    aim = end, point(end + np.subtract(self.spot(shape.end), end) * aimed)
                    yield Line("aim", aim, 4, dashed=True, colour=shape.colour, opacity=shape.opacity)
            elif isinstance(shape, Dot) and land.window.holds(np.array(shape.at)):
                yield replace(shape, at=self.spot(shape.at))

    def _place(self, points: Point | list[Point] | Array) -> Array:
        return self.sight.land.plan.to_page(points)


@lru_cache(maxsize=8)
def _trail_over(land: Landscape, runner: Runner, reached: int) -> list[tuple[Line | Dots, Array]]:
    """What a turn does not change: the path on the floor with its chords in the air, and the dots' places."""
    parts: list[tuple[Line | Dots, Array]] = []
    for shape in runner.trail(reached, Viewport(Box(0, 0, land.floor.width, land.floor.height), land.window)):
        if isinstance(shape, Line):
            segments = clipped(segments_of(land.plan.to_page(shape.points)), land.floor)
            longest = max(6, lengths_of(segments).sum() / 1500)
            chords = divided(np.dstack([segments, land.ground(segments)]), longest)
            parts.append((replace(shape, points=divided(segments, np.inf)), chords))
        elif isinstance(shape, Dots):
            parts.append((shape, land.plan.to_page(shape.points)))
    return parts
