"""A loss that pauses, the saddle beneath it, its two parts, and a map with runs from random starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gd_core import Trace, descend
from gd_core.frames import AIMED, LANDED, Runner, Sight
from gd_core.frames.shapes import Arrow, Axes, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Camera, Point, Viewport, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEEP,
    Move,
    Reading,
    band,
    gauge,
    in_heading,
    side_by_side,
    take_steps,
)

_MAP, _SIZES = Box(186, 182, 866, 862), Box(186, 470, 1790, 862)
_CHARTS = {
    "wide": Box(186, 200, 1790, 862),
    "side": Box(1220, 200, 1790, 862),
    "upper": Box(1220, 200, 1790, 450),
    "top": Box(186, 200, 1790, 350),
}
_SMALL = Box(1260, 200, 1790, 460), Box(1260, 602, 1790, 862)
_LARGE = Box(186, 220, 880, 770), Box(1096, 220, 1790, 770)
_COLOURS = STEEP, "run4"
# A run pauses while its loss is this near the saddle point's.
_FLAT = 0.1
# How far the gentle surface reaches along y, so that it is seen to bend down. Its scale is that of x.
_LONG = 3.6
_label = partial(Text, size=40, align=0.5, middle=True, halo=True)


def _curvatures(run: Trace) -> Array:
    return np.diag(run.objective.hessian(0, 0))


def pause(run: Trace) -> NDArray[np.intp]:
    """The steps at which the loss is level with the saddle point's."""
    return np.flatnonzero(abs(run.losses - run.objective.value(0, 0)) < _FLAT)


@dataclass(frozen=True)
class Parting:
    """Two runs that part at the saddle point of a quadratic, and a run on a gentler saddle."""

    stays: Trace
    leaves: Trace
    gentle: Trace

    @classmethod
    def of(cls, leaves: Trace, gentle: Trace) -> Self | None:
        runs = leaves, gentle
        if any(run.objective.variables != ("x", "y") for run in runs):
            return None
        factors = [1 - run.lr * _curvatures(run) for run in runs]
        for run, (across, up) in zip(runs, factors, strict=True):
            steady = np.allclose(run.points[1:], run.points[:-1] * (across, up), atol=0)
            if not (
                steady and abs(across) < 1 < up and run.losses[-1] < run.objective.value(0, 0) - 3 * _FLAT
            ):
                return None
        (x, _), flat = leaves.points[0], pause(leaves)
        found = cls(descend(leaves.objective, (x, 0), leaves.lr, leaves.steps), leaves, gentle)
        alike = _curvatures(gentle)[0] == found.curvatures[0]
        alike &= gentle.objective.value(0, 0) == leaves.objective.value(0, 0)
        alike &= gentle.lr == leaves.lr and factors[0][0] > 0
        waits = found.nearest + 7 in flat and len(pause(gentle)) > 2 * len(flat)
        in_view = abs(leaves.points[-1, 1]) < 1.2 * abs(x) and leaves.losses[-1] > 0
        return found if alike and waits and in_view else None

    @property
    def curvatures(self) -> list[float]:
        """Those of the valley and the hill."""
        return [float(curvature) for curvature in _curvatures(self.leaves)]

    @property
    def softest(self) -> float:
        return float(_curvatures(self.gentle)[1])

    @property
    def factors(self) -> list[float]:
        return [round(1 - self.leaves.lr * curvature, 12) for curvature in self.curvatures]

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle point."""
        return int(np.hypot(*self.leaves.points.T).argmin())


class SaddleBoard(SurfaceBoard):
    """One ball on the chart "losses", on the surface, and on its slices "part0" and "part1".

    The dial `hill` is the curvature along y as its slice shows it, and `gentle` picks the surface.
    """

    # A ball that has stopped must be seen to be still.
    turns_with_steps = False
    lit = False

    def __init__(self, parting: Parting) -> None:
        self.parting, self.reach = parting, 1.2 * abs(float(parting.leaves.points[0, 0]))
        super().__init__(parting.leaves, box=_MAP, readouts=False)
        #: The box that the surface has before it is flattened.
        self.surface_box = self.dials["plot_box"]
        self.add_dials(sliced0=0.0, sliced1=0.0, crowd_step=0.0)
        self.add_dials(valley=parting.curvatures[0], hill=parting.curvatures[1])
        for axis in (0, 1):
            self._add_part(axis)
        self._add_charts()
        self._add_crowd()
        self._add_strides()
        self.put("function", self._function, hidden=True)
        self.put("count", lambda d: gauge("step", Phrase("readout.step"), Numeral(d.reached), (900, 98)))
        self.ball_layers = ["plot.trail0", "plot.ball0", "count"]
        self.hide(
            "plot", "plot.shadow0", "plot.stride0", "plot.floor", "plot.axes", "plot.levels", "plot.minimum"
        )

    def compose(self) -> None:
        self.put_axes()
        self.put("plot.levels", ())
        self.put("plot.minimum", ())
        self.put_surface()
        window = self.stages[0].window
        land, long = self._land(window), replace(window, bottom=-_LONG, top=_LONG)
        lands = land, type(land)([self.parting.gentle], long, (_MAP.width, _LONG / self.reach * _MAP.height))
        self._land = lru_cache(maxsize=2)(lambda shown: lands[shown.top == _LONG])
        for each in lands:
            # The mesh would compete with the slices.
            each.lines[:] = [line for line in each.lines if line.name != "wires"]
        self.add_dials(azimuth=24.0, elevation=38.0, gentle=False)

        def sight(d: Reading) -> Sight:
            # As `flat` goes to 1 the sheet comes down, and the camera rises to look straight at it.
            raised, (azimuth, elevation) = ease(d.flat, 0.2, 1), np.radians((d.azimuth, d.elevation)).tolist()
            angles = between((azimuth, elevation), (0, math.pi / 2), raised)
            centre, relief = between((600, 672), _MAP.centre, raised), 1 - ease(d.flat, 0, 0.6)
            size = 0.86 - 0.008 * (d.elevation - 30)
            if d.gentle:
                # The longer sheet must fit the same room, with its near wall low enough to see over.
                size, relief, centre = 0.88 * size, 0.65 * relief, (600, 622)
            camera = Camera(*angles, size + (1 - size) * raised, centre, relief)
            return Sight(lands[d.gentle], camera, Viewport(d.plot_box, d.plot), d.flat)

        def frame(d: Reading) -> Iterator[Shape]:
            for shape in self._axes(d):
                if isinstance(shape, Text) and shape.name == "name":
                    yield replace(shape, content=Phrase("saddle.loss_axis"), offset=(-44, 0), colour="ink")
                else:
                    yield shape

        self.derive("sight", sight)
        self.put("plot.frame", frame, depth=BACK - 2)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot((0, 0), d), 20)], depth=BALL + 1)
        self.lift_run(0)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return Window.centred((0, 0), 2 * self.reach, 2 * self.reach)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_CHARTS["wide"]._replace(top=170))

    def place_chart(self, place: str) -> Move:
        return self.to(1, losses_box=_CHARTS[place])

    def name_point(self, words: Phrase, colour: str = "ink") -> Move:
        """Name the saddle point, from clear of the surface."""

        def shapes(d: Reading) -> Iterator[Shape]:
            at = self.spot((0, 0), d)
            tail = point(d.view.to_data(d.view.to_page(at) + np.array((60, -330 if d.gentle else -200))))
            yield Arrow("arrow", tail, at, 4, 24, colour=colour)
            yield _label("name", words, tail, size=44, align=0, offset=(-30, -34), colour=colour)

        return self.reveal("plot.name", shapes, depth=NOTES)

    def name_saddle(self) -> Move:
        return self.name_point(Term("saddle.term"))

    def enlarge_parts(self) -> None:
        self.turn(part0_box=_LARGE[0], part1_box=_LARGE[1], step=0.0)
        self.settle([self.fade_in("part0.ball", "part1.ball")])

    def let_crowd_go(self) -> Move:
        return self.to(5, crowd_step=lambda progress: self.crowd_steps * progress**1.5)

    def show_gentle_saddle(self) -> Move:
        """The crowd's starts on the gentler surface, with its first losses kept on the chart."""
        level = self.objective.value(0, 0)

        def lines(d: Reading) -> Iterator[Shape]:
            yield from (_falling(run, d.step, "ball") for run in self.waiting)
            name, at = partial(Text, opacity=ramp(d.step, 0, 10)), (self.crowd_steps, d.losses.bottom)
            yield name(
                "gentle", Phrase("saddle.gentle_hill"), (30, level), 42, offset=(0, -30), colour="ball"
            )
            yield name("was", Phrase("saddle.first_hill"), at, 38, offset=(8, -40), colour="muted", fit=170)

        self.put("losses.waiting", lines)
        self.put("plot.waiting", partial(self._paths, self.waiting), depth=BALL)
        self.put("plot.one", partial(self._paths, [self.parting.gentle]), depth=BALL, hidden=True)
        self.hide("plot.crowd", "plot.line", "plot.axes", "plot.floor")
        self.turn(plot=replace(self.dials["plot"], bottom=-_LONG, top=_LONG))
        self.turn(step=0.0, gentle=True, flat=0.0, azimuth=60.0, elevation=39.0, plot_box=self.surface_box)
        return self.fade_in("plot", "losses")

    def _paths(self, runs: Sequence[Trace], d: Reading) -> Iterator[Shape]:
        """Each run on the surface, until an arrow shows that it has gone over the edge."""
        for run in runs:
            inside = run.points[abs(run.points[:, 1]) < _LONG][: d.reached + 1]
            places = d.sight.land.plan.to_page(inside)
            path = d.sight.at(places, d.sight.land.ground(places))
            yield Line("path", path, 6, colour="ball")
            yield Dot("start", point(path[0]), 22, hollow=True, colour="ball")
            if len(inside) > d.reached:
                yield Dot("ball", point(path[-1]), 32, colour="ball")
            else:
                beyond = point(path[-1] + 4 * (path[-1] - path[-2]))
                yield Arrow("gone", point(path[-6]), beyond, 6, colour="ball")

    def chart_steps(self, steps: float) -> Move:
        return self.to(1.2, losses=replace(self.dials["losses"], left=-0.02 * steps, right=steps))

    def _add_strides(self) -> None:
        """The length of each step on the gentle hill, until its pause ends. The first are off the chart."""
        gentle, last = self.parting.gentle, int(pause(self.parting.gentle)[-1])
        points = np.column_stack([np.arange(last + 1), gentle.lr * np.hypot(*gentle.gradients[: last + 1].T)])
        self.watched = 1.2 * last
        window = Window(-0.02 * self.watched, self.watched, 0, 1.45 * points[-1, 1])
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.stride_axis"), grid=False, counts=True)
        self.add_plot("strides", _CHARTS["side"]._replace(top=590), window, axes, hidden=True)
        self.put("strides.line", lambda d: [Line("line", points[: d.reached + 1], 8, colour="ball")])
        grows = _label("name", Phrase("saddle.growing"), point(points[last]), offset=(-90, -50))
        flat = _label("name", Phrase("saddle.stays_flat"), (last / 2, gentle.losses[last]), offset=(0, -44))
        self.put("strides.name", replace(grows, colour="ball"), hidden=True)
        self.put("losses.flat", replace(flat, colour="ball"), hidden=True)

    def _function(self, d: Reading) -> Iterator[Shape]:
        across, up = ([] if abs(c) == 2 else [Numeral(abs(c) / 2, 2)] for c in (d.valley, d.hill))
        start = Maths("f = {level} + zws", level=self.objective.value(0, 0))
        rate = Maths("y^2 wide eta ="), Numeral(self.run.lr, 2)
        return in_heading([start, *across, Maths("x^2 - zws"), *up, *rate])

    def _add_part(self, axis: int) -> None:
        """The slice along one axis, on the surface and as a plot of its own."""
        plot, name, dial, colour = f"part{axis}", "xy"[axis], ("valley", "hill")[axis], _COLOURS[axis]
        edge, level = self.reach, self.objective.value(0, 0)
        first = self.dials[dial]
        ends = level + first / 2 * edge**2 * np.array((-0.38, 1.1))
        axes = Axes("axes", Maths(name), Phrase("saddle.part", variable=Phrase(name)), grid=False)
        window = Window(-1.05 * edge, 1.05 * edge, ends.min(), ends.max())
        self.add_plot(plot, _SMALL[axis], window, axes, hidden=True)

        def offsets(d: Reading) -> Array:
            return np.linspace(-1, 2 * float(d[f"sliced{axis}"]) - 1, 61) * float(d[plot].right) / 1.05

        def on_surface(d: Reading) -> Iterator[Shape]:
            if d[f"sliced{axis}"]:
                places = d.sight.land.plan.to_page(np.outer(offsets(d), np.eye(2)[axis]))
                yield Line("casing", d.sight.visible(places), 16, colour="paper")
                yield Line("slice", d.sight.visible(places), 10, colour=colour)

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line(
                "slice",
                np.column_stack([offsets(d), level + d[dial] / 2 * offsets(d) ** 2]),
                7,
                colour=colour,
            )
            yield Dot("saddle", (0, level), 22, opacity=ramp(d[f"sliced{axis}"], 0.45, 0.55))

        def was(d: Reading) -> Iterator[Shape]:
            if d[dial] != first:
                places = np.linspace(-edge, edge, 61)
                points = np.column_stack([places, level + first / 2 * places**2])
                yield Line("was", points, 3, dashed=True, faint=True, colour="muted")
                at = point(points[55])
                shown = 1 - ramp(d[dial] / first, 0.3, 0.6)
                words = Phrase("saddle.first_hill")
                yield Text("name", words, at, 38, 1, offset=(-16, 30), colour="muted", opacity=shown)

        def ball(d: Reading) -> Iterator[Shape]:
            start = float(d.runs[0].points[0, axis])
            runner = Runner(_alone(level, d[dial], start, self.run.lr, self.run.steps))
            yield from runner.slope(d.step, d.view, 0.7)
            yield from runner.trail(d.reached, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            parts = Phrase("saddle.gap"), Numeral(abs(runner.place(d.reached)[0]), decimals=3)
            yield from _row(parts, (0.42 * d[plot].right, d[plot].top), -20, "ball")

        def curvature(d: Reading) -> Iterator[Shape]:
            parts = Phrase("saddle.curvature"), Numeral(d[dial], 3)
            return _row(parts, (0, d[plot].bottom + 0.9 * d[plot].height), 0, colour)

        def factor(d: Reading) -> Iterator[Shape]:
            size, value = Numeral(d[dial], 3), Numeral(1 - self.run.lr * d[dial], 3 if axis else 2)
            product = (
                (Maths(r"times \("), size, Maths(r"\) =")) if axis else (Maths("times"), size, Maths("="))
            )
            parts = Phrase("saddle.factor"), Maths("1 -"), Numeral(self.run.lr, 3), *product, value
            for part in _row(parts, (0, d[plot].bottom), 118, "ink", 46):
                yield replace(part, colour=colour) if part.content is size else part

        self.put(f"plot.slice{axis}", on_surface, depth=4)
        self.put(f"{plot}.curve", curve)
        self.put(f"{plot}.was", was)
        self.put(f"{plot}.ball", ball, depth=BALL, hidden=True)
        self.put(f"{plot}.curvature", curvature, hidden=True)
        self.put(f"{plot}.factor", factor, hidden=True)

    def _add_charts(self) -> None:
        """The loss, and the distances of x and y from 0, which are straight lines on a log scale."""
        run = self.run
        sizes = np.log10(np.abs(run.points))
        window = Window(-1, run.steps + 9, 0.6 * float(run.losses[-1]), 1.1 * float(run.losses[0]))
        self.add_plot("losses", _CHARTS["wide"], window, _chart_axes())
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.size_axis"), False, log=True, counts=True)
        logs = replace(window, bottom=sizes.min() - 0.8, top=sizes.max() + 0.9)
        self.add_plot("sizes", _SIZES, logs, axes, hidden=True)

        def lines(d: Reading) -> Iterator[Shape]:
            # Beneath this line, a parameter's part of the loss is less than the height of a pause.
            small = math.log10(2 * _FLAT / self.parting.curvatures[0]) / 2
            yield Line("small", ((logs.left, small), (logs.right, small)), 3.5, dashed=True)
            yield Text("rule", Phrase("saddle.too_small"), (logs.right, small), 38, 1, offset=(0, 52))
            if d.reached > (middle := pause(run).mean()):
                yield _label(
                    "both", Phrase("saddle.both_small"), (middle, logs.bottom), offset=(0, -50), halo=False
                )
            for axis, (key, shift) in enumerate((("shrinks", -16), ("grows", 52))):
                points, colour = np.column_stack([np.arange(len(sizes)), sizes[:, axis]]), _COLOURS[axis]
                yield Line(f"line{axis}", points[: d.reached + 1], 7, colour=colour)
                words, at = Phrase(f"saddle.{key}", factor=self.parting.factors[axis]), point(points[0])
                yield Text(key, words, at, 38, offset=(0, shift), colour=colour)

        name = Text("name", Phrase("saddle.pause"), (pause(run).mean(), window.top), 42, 0.5, offset=(0, 44))
        self.put("losses.run", lambda d: _series(d.runs[0], d.reached, "ball"), depth=1)
        self.put("losses.pause", (_band(run, window), name), depth=BACK, hidden=True)
        self.put("sizes.pause", _band(run, logs), depth=BACK)
        self.put("sizes.lines", lines)

    def _add_crowd(self) -> None:
        """Runs from random starts, each until it has left the map."""
        edge = self.reach
        gentle = self.parting.gentle
        starts = np.random.default_rng(379).uniform(-1, 1, (6, 2)) * (0.9 * edge, 0.45 * edge)
        runs = [descend(self.objective, start, self.run.lr, 2 * self.run.steps) for start in starts]
        self.crowd = [run.continued(int(np.argmax(abs(run.points[:, 1]) > 1.4 * edge))) for run in runs]
        self.crowd_steps = max(run.steps for run in self.crowd)
        #: The same starts on the gentler hill.
        self.waiting = [descend(gentle.objective, start, gentle.lr, gentle.steps) for start in starts]

        def paths(d: Reading) -> Iterator[Shape]:
            for run in self.crowd:
                step = min(int(d.crowd_step), run.steps - 1)
                here, there = run.points[step : step + 2]
                at = point(here + (there - here) * ease(d.crowd_step - step, AIMED, LANDED))
                yield Line("path", np.vstack([run.points[: step + 1], at]), 5, colour="ball")
                yield Dot("start", point(run.points[0]), 22, hollow=True, colour="ball")
                yield Dot("ball", at, 26, colour="ball")
                if step > 3:
                    yield Arrow("way", point(run.points[1]), point(run.points[3]), 6, colour="ball")

        def losses(d: Reading) -> Iterator[Shape]:
            return (_falling(run, d.crowd_step, "muted" if d.gentle else "ball") for run in self.crowd)

        lower = [_label(f"lower{side}", Phrase("saddle.lower"), (0, 0.88 * side * edge)) for side in (-1, 1)]
        name = _label("name", Maths("y = 0"), (edge, 0), align=0, offset=(16, 0))
        self.put("plot.line", (Line("line", ((-edge, 0), (edge, 0)), 4), name), depth=2, hidden=True)
        self.put("plot.lower", lower, depth=2, hidden=True)
        held = Text("name", Phrase("saddle.trapped"), (self.run.steps, self.objective.value(0, 0)), 42, 1)
        self.put("losses.trapped", replace(held, offset=(0, -32), colour="ball"), hidden=True)
        self.put("plot.crowd", paths, depth=3, hidden=True)
        self.put("losses.crowd", losses, hidden=True)


@lru_cache(maxsize=4)
def _alone(level: float, curvature: float, start: float, lr: float, steps: int) -> Trace:
    """One parameter's part of a run, as a descent of its own slice."""
    return descend(f"{level} {curvature / 2:+.12f}x^2", start, lr, steps)


def _row(parts: Sequence[Content], at: Point, drop: float, colour: str, size: float = 42) -> Iterator[Text]:
    """Words and live numbers, centred so many pixels below a point of a plot."""
    for part in side_by_side(parts, at, 0.5, colour=colour, size=size):
        yield replace(part, offset=(part.offset[0], drop))


def _band(run: Trace, window: Window) -> Shape:
    """The steps of a run's pause."""
    return band(window, float(pause(run)[0]), float(pause(run)[-1]), "muted", 0.15)


def _chart_axes() -> Axes:
    return Axes("axes", Phrase("readout.step"), Phrase("saddle.loss_axis"), grid=False, counts=True)


def _series(run: Trace, step: int, colour: str) -> Iterator[Shape]:
    points = np.column_stack([np.arange(run.steps + 1), run.losses])[: step + 1]
    yield Line("series", points, 8, colour=colour)
    yield Dot("latest", point(points[-1]), 26, colour=colour)


def _falling(run: Trace, step: float, colour: str) -> Line:
    """A run's losses, until they have left the chart."""
    last = min(int(step), int((run.losses > 0).sum()))
    return Line(
        "series", np.column_stack([np.arange(run.steps + 1), run.losses])[: last + 1], 5, colour=colour
    )
