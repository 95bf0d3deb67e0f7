"""A surface about a saddle point, with the two cross-sections through that point beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import AIMED, LANDED, SurfaceRunner
from gd_core.frames.shapes import Arrow, Axes, Ball, Dot, Dots, Line, Shape, Tangent, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import BALL, NOTES, STEP, TRAIL, Gauge, Move, Reading

_CUTS = Box(1378, 290, 1790, 505), Box(1378, 647, 1790, 862)
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


@dataclass(frozen=True)
class Parting:
    """Two runs that part at the origin, where a quadratic curves up along x and down along y."""

    stays: Trace
    leaves: Trace

    @classmethod
    def of(cls, stays: Trace, leaves: Trace) -> Self | None:
        if stays.objective.variables != ("x", "y") or stays.steps != leaves.steps:
            return None
        found, (x, y) = cls(stays, leaves), stays.points[0]
        across, up = found.factors
        steady = all(
            np.allclose(r.points[1:], r.points[:-1] * found.factors, atol=0) for r in (stays, leaves)
        )
        if not (steady and 0 < across < 1 < up < 2 and y == 0 and leaves.points[0, 0] == x):
            return None
        lingers = np.hypot(*leaves.points[found.nearest]) < abs(x) / 20
        in_view = abs(leaves.points[-1, 1]) < 0.85 * abs(x)
        return found if lingers and found.nearest < found.gone and in_view else None

    @property
    def curvatures(self) -> Array:
        return np.diag(self.stays.objective.hessian(0, 0))

    @property
    def factors(self) -> Array:
        """What a step multiplies x and y by."""
        factors: Array = (1 - self.stays.lr * self.curvatures).round(12)
        return factors

    @property
    def offset(self) -> float:
        return abs(float(self.leaves.points[0, 1]))

    @property
    def shifted(self) -> Trace:
        """The run from a start that is moved along x."""
        return self.run_from(self.stays.points[0] * 1.2)

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle point."""
        return int(np.hypot(*self.leaves.points.T).argmin())

    @property
    def gone(self) -> int:
        """The first step at which it is more than 1 away along y; 0 if there is none."""
        return int((np.abs(self.leaves.points[:, 1]) > 1).argmax())

    @property
    def delay(self) -> int:
        """The steps in which an offset along y grows tenfold."""
        return round(math.log(10, self.factors[1]))

    def run_from(self, start: Array) -> Trace:
        return descend(self.stays.objective, start.tolist(), self.stays.lr, self.stays.steps)

    def path_from(self, start: Array, steps: int) -> Array:
        """The same places in closed form, which is quick enough for every frame."""
        path: Array = start * self.factors ** np.arange(steps + 1)[:, None]
        return path


def _in_flight(path: Array, step: float) -> Array:
    """Where a ball that hops along this path is."""
    here, there = path[int(step)], path[min(int(step) + 1, len(path) - 1)]
    place: Array = here + (there - here) * ease(step % 1, AIMED, LANDED)
    return place


class SaddleBoard(SurfaceBoard):
    """One ball, on the surface and on the plots "cut0" and "cut1", which are the cross-sections."""

    # A ball that has stopped must be seen to be still.
    turns_with_steps = False

    def __init__(self, parting: Parting) -> None:
        self.parting, self.reach = parting, 1.3 * abs(float(parting.stays.points[0, 0]))
        super().__init__(parting.stays, readouts=False, level_labels=False)
        self.add_dials(probe=1.0, sliced0=0.0, sliced1=0.0)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot((0, 0), d), 30, "plus")], depth=5)
        for axis in (0, 1):
            self._add_cut(axis)
        self._add_probe()
        self.ball_layers = ["plot.trail0", "plot.stride0", "plot.ball0", "cut0.ball", "cut1.ball"]
        self.hide(*self.ball_layers, "plot.shadow0")

    def viewpoint(self) -> tuple[float, float]:
        """From the front, so that x runs from left to right as it does on the map."""
        return math.radians(38), math.radians(34)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return Window(-self.reach, self.reach, 0, 0).with_equal_scales(self.box)

    def _add_probe(self) -> None:
        """A point that the dial `probe` brings in to the origin, with its gradient."""

        def place(d: Reading) -> Array:
            return np.array([share * self.reach * d.probe for share in (-0.6, -0.35)])

        def probe(d: Reading) -> Iterator[Shape]:
            at, spot = point(place(d)), self.spot(point(place(d)), d)
            tip = point(at + 0.25 * np.array(self.objective.gradient(*at)))
            yield Arrow(
                "gradient", spot, SurfaceRunner(self.runner(), d.sight).uphill(at, tip), 8, colour="slope"
            )
            yield Dot("probe", spot, 22)
            yield _label("name", Phrase("saddle.gradient"), spot, offset=(0, 56), colour="slope")

        def gauge(axis: int) -> Gauge:
            return Gauge(
                Maths(f"partial f slash partial {'xy'[axis]}"),
                lambda d: Numeral(self.objective.gradient(*place(d))[axis], decimals=2),
                "slope",
            )

        self.put("plot.probe", probe, depth=STEP)
        across, up = self.parting.curvatures
        formula = self.write("formula", Maths("slope(nabla f) = ({a}x, {b}y)", a=across, b=up))
        self.settle([formula, self.panel.show_gauges("gradient", gauge(0), gauge(1), paragraph=True)])

    def show_level_tangents(self) -> Move:
        sight = self.read().sight
        height = sight.land.ground(np.zeros(2))
        lines = [sight.at(np.array([-way, way]), height) for way in 150 * np.eye(2)]
        name = _label("name", Phrase("saddle.stationary_point"), self.spot((0, 0)), offset=(90, -110))
        self.put("plot.note_name", name, depth=NOTES, hidden=True)
        self.put("plot.note_level", [Line("level", ends, 7, colour="slope") for ends in lines], hidden=True)
        return self.fade_in("plot.note_name", "plot.note_level")

    def _section(self, axis: int, offsets: Array) -> Array:
        """Points of the cross-section along one axis, as (offset, loss)."""
        return np.column_stack([offsets, self.objective.values(*np.outer(np.eye(2)[axis], offsets))])

    def _add_cut(self, axis: int) -> None:
        plot, name, edge = (
            f"cut{axis}",
            "xy"[axis],
            self.view.window.right if axis == 0 else self.view.window.top,
        )
        ends = self._section(axis, np.array([edge]))[0, 1] * np.array((-0.18, 1))
        axes = Axes("axes", Maths(name), Phrase("saddle.loss_along", variable=Phrase(name)), grid=False)
        self.add_plot(plot, _CUTS[axis], Window(-edge, edge, ends.min(), ends.max()), axes, hidden=True)
        line = partial(Line, "slice", width=7, dashed=bool(axis), colour="level")

        def offsets(d: Reading) -> Array:
            return np.linspace(-edge, edge * (2 * float(d[f"sliced{axis}"]) - 1), 61)

        def on_surface(d: Reading) -> Iterator[Shape]:
            if d[f"sliced{axis}"]:
                yield line(d.sight.visible(d.sight.land.plan.to_page(np.outer(offsets(d), np.eye(2)[axis]))))

        def ball(d: Reading) -> Iterator[Shape]:
            path = d.runs[0].points[:, axis]
            visited, corner = self._section(axis, path[: d.reached + 1]), (d[plot].right, d[plot].top)
            yield Dots("visited", visited, 13, colour="ball", opacity=0.75)
            yield Tangent("tangent", point(visited[-1]), d.runs[0].gradients[d.reached, axis], 170, 6)
            yield Ball("ball", point(_in_flight(self._section(axis, path), d.step)), 32, colour="ball")
            yield Text("name", Maths(f"{name} ="), corner, 38, offset=(-170, -20), colour="ball")
            value = Numeral(float(path[d.reached]), decimals=3)
            yield Text("value", value, corner, 38, 1, offset=(40, -20), colour="ball")

        self.put(f"plot.slice{axis}", on_surface, depth=4)
        self.put(
            f"{plot}.curve", lambda d: [line(self._section(axis, offsets(d))), Dot("at", (0, 0), 30, "plus")]
        )
        self.put(f"{plot}.ball", ball, depth=BALL)

    def name_curvature(self, axis: int) -> Move:
        window = self.dials[f"cut{axis}"]
        at = 0, 0.8 * (window.bottom if axis else window.top)
        words = Phrase("saddle.curvature", curvature=self.parting.curvatures[axis])
        return self.reveal(f"cut{axis}.curvature", _label("name", words, at, colour="rim"))

    def name_saddle(self) -> Move:
        def name(d: Reading) -> Iterator[Shape]:
            at = self.spot((0, 0), d)
            tail = point(d.view.to_data(d.view.to_page(at) + np.array((-10, -160))))
            yield Arrow("arrow", tail, at, 4, 26)
            yield _label("name", Term("saddle.term"), tail, size=44, offset=(80, -32))

        return self.reveal("plot.name", name, depth=NOTES)

    def restart(self, run: Trace) -> Move:
        """Fade the ball out, and in again at this run's start."""
        step, runs = self.dials["step"], self.dials["runs"]
        fades = {f"fade:{name}": lambda progress: abs(2 * progress - 1) for name in self.ball_layers}
        return self.to(
            0.8, step=lambda p: step if p < 0.5 else 0.0, runs=lambda p: runs if p < 0.5 else (run,), **fades
        )

    def move_start(self, to: Trace) -> Move:
        start, end = self.dials["runs"][0].points[0], to.points[0]
        return self.to(1.2, runs=lambda p: (self.parting.run_from(start + (end - start) * ease(p)),))

    def mark_first_start(self) -> Move:
        at = self.spot(point(self.run.points[0]))
        name = _label("name", Phrase("saddle.first_start"), at, offset=(-50, 62), colour="muted")
        return self.reveal(
            "plot.note_start", [Dot("start", at, 26, hollow=True, colour="muted"), name], depth=STEP
        )

    def name_heights(self) -> Move:
        window = self.view.window
        labels = [
            _label(f"{key}{side}", Phrase(f"saddle.{key}"), point(side * np.array(at)), colour="level")
            for key, at in (
                ("high", (0.85 * window.right, 0.16 * window.top)),
                ("low", (0.4, 0.9 * window.top)),
            )
            for side in (-1, 1)
        ]
        return self.reveal("plot.heights", labels, depth=NOTES)

    def grow_steps(self) -> Move:
        """The step that descent would take from each point of a grid."""
        starts = np.mgrid[-3:4, -2:3].reshape(2, -1).T * self.reach * (0.25, 0.23)
        steps = starts * (self.parting.factors - 1)

        def field(d: Reading) -> Iterator[Shape]:
            for start, end in zip(starts, starts + steps * d.grown, strict=True):
                yield Arrow("step", point(start), point(end), 6 if 0 in start else 3.5, colour="ball")

        self.add_dials(grown=0.0)
        self.put("plot.field", field, depth=4)
        return self.to(2, grown=1.0)

    def enlarge_cut(self, axis: int) -> Move:
        return self.to(0.8, **{f"cut{axis}_box": _CUTS[1]._replace(top=400), f"fade:cut{axis}": 1.0})

    def open_losses(self) -> Move:
        """The loss at each step. The dial `tenths` divides the offset by ten, and leaves the last line."""
        parting, first = self.parting, float(self.run.losses[0])
        last = parting.leaves.steps + 3 * parting.delay // 2
        window = Window(-1, last, -0.6 * first, 1.1 * first)

        def losses(tenths: float, traced: float, colour: str, name: str) -> Iterator[Shape]:
            start = parting.leaves.points[0] * (1, 10 ** (1 - tenths))
            heights = self.objective.values(*parting.path_from(start, last).T)
            shown = np.argmax(heights < window.bottom) * traced
            yield Line(
                "losses", np.column_stack([np.arange(last + 1), heights])[: round(shown) + 1], colour=colour
            )
            if traced == 1 and tenths % 1 == 0:
                if tenths:
                    y = -0.2 * first
                    x = float(np.interp(-y, -heights, np.arange(last + 1)))
                    yield Arrow("delay", (x - math.log(10, parting.factors[1]), y), (x, y), 4, 6)
                    more = Phrase("saddle.more", more=parting.delay)
                    yield _label(f"{name}_more", more, (x - parting.delay / 2, y), offset=(-20, -34))
                at = float(np.interp(0.4 * first, -heights, np.arange(last + 1))), -0.4 * first
                words = Phrase("saddle.offset", offset=round(abs(start[1]), 12))
                yield _label(name, words, at, align=1, offset=(-22, 0), colour=colour)

        def chart(d: Reading) -> Iterator[Shape]:
            yield Line("level", ((window.left, 0), (window.right, 0)), 3, dashed=True, colour="muted")
            yield _label(
                "level", Phrase("saddle.level"), (last, 0), align=1, offset=(-10, -34), colour="muted"
            )
            for earlier in range(math.ceil(d.tenths)):
                yield from losses(earlier, 1, "muted", f"earlier{earlier}")
            yield from losses(d.tenths, d.traced, "ball", "now")

        self.add_dials(traced=0.0, tenths=0.0)
        axes = Axes("axes", Phrase("readout.step"), Phrase("readout.loss"), counts=True)
        self.add_plot("losses", self.box._replace(right=1790), window, axes, hidden=True)
        self.put("losses.lines", chart)
        return self.fade_in("losses")

    def scatter_starts(self) -> list[Move]:
        """Runs from random starts, and the one from the line y = 0, which the dial `crowd` steps together."""
        window = self.view.window
        starts = np.random.default_rng(3).uniform(-1, 1, (12, 2)) * (0.9 * window.right, 0.5 * window.top)
        paths = [self.parting.path_from(start, self.last) for start in (*starts, self.run.points[0])]

        def crowd(d: Reading) -> Iterator[Shape]:
            yield Line("line", ((window.left, 0), (window.right, 0)), 3)
            for path in paths:
                inside, at = path[window.holds(path)], point(_in_flight(path, d.crowd))
                colour = "ball" if path[0, 1] else "ink"
                yield Line("path", np.vstack([path[: int(d.crowd) + 1], at]), 4, colour=colour, opacity=0.8)
                yield Dot("start", point(path[0]), 16, hollow=True, colour=colour)
                yield Dot("ball", at, 30, colour=colour)
                if d.crowd >= len(inside):
                    yield Arrow("gone", point(inside[-2]), point(inside[-1]), 5, colour=colour)
            yield _label("name", Phrase("saddle.on_line"), point(paths[-1][0]), offset=(-30, -46))
            yield _label("saddle", Term("saddle.term"), (0, 0), align=0, offset=(34, 34))

        self.add_dials(crowd=0.0)
        self.turn(cut0_box=_CUTS[0], cut1_box=_CUTS[1])
        self.hide("plot.heights")
        return [self.reveal("plot.crowd", crowd, depth=TRAIL), self.fade_in("plot", "cut0", "cut1")]
