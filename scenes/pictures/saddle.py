"""A surface about a saddle point, the two parts of its loss, and a map with runs from random starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend, objective
from gd_core.frames import AIMED, LANDED, Runner, Sight, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import HIGHEST, Array, Box, Camera, ContourGrid, Viewport, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import BACK, BALL, NOTES, STEP, Move, Reading, box_result, gauge, take_steps

#: A loss that curves up along both axes, and down along a diagonal.
ASKEW = objective("x^2 + y^2 - 3x y")
_MAP, _CHART = Box(186, 182, 866, 862), Box(1060, 200, 1790, 862)
_SMALL = Box(1260, 200, 1790, 460), Box(1260, 602, 1790, 862)
_LARGE = Box(186, 240, 880, 660), Box(1096, 240, 1790, 660)
# The camera's azimuth and elevation in degrees, its scale, and the floor's height: for x, y or neither.
_VIEWS = {0: (12, 30, 1, 680), 1: (78, 38, 0.83, 682), None: (18, 30, 1, 676)}
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


def _curvatures(run: Trace) -> Array:
    return np.diag(run.objective.hessian(0, 0))


def _factors(run: Trace) -> Array:
    factors: Array = (1 - run.lr * _curvatures(run)).round(12)
    return factors


def _map(f: Objective, window: Window, levels: list[float]) -> Iterator[Shape]:
    grid = ContourGrid(f, window)
    for index, ring in enumerate(grid.bands(levels)):
        yield Area("band", ring, colour="curve", tint=shade(1 - index / len(levels)))
    for contour in grid.lines(levels):
        yield Line("contour", contour, 2, faint=True, colour="curve", opacity=0.5)
    yield Text("key", Phrase("saddle.key"), (window.left, window.top), 36, offset=(0, -20))


@dataclass(frozen=True)
class Parting:
    """Two runs that part at the saddle point of a quadratic, and one on a gentler saddle."""

    stays: Trace
    leaves: Trace
    gentle: Trace

    @classmethod
    def of(cls, stays: Trace, leaves: Trace, gentle: Trace) -> Self | None:
        runs = stays, leaves, gentle
        if any(run.objective.variables != ("x", "y") for run in runs) or leaves.lr != stays.lr:
            return None
        found, (x, y) = cls(*runs), stays.points[0]
        steady = all(np.allclose(r.points[1:], r.points[:-1] * _factors(r), atol=0) for r in runs)
        (across, up), same = found.factors, stays.objective.text == leaves.objective.text
        if not (steady and same and 0 < across < 1 < up < 2 and y == 0 and leaves.points[0, 0] == x):
            return None
        lingers = np.hypot(*leaves.points[found.nearest]) < abs(x) / 20
        escapes = 0.5 * abs(x) < abs(leaves.points[-1, 1]) < 1.15 * abs(x)
        same_valley, growth = _curvatures(gentle)[0] == _curvatures(stays)[0], found.gentle_factor(gentle.lr)
        tuned = same_valley and 0.75 < gentle.lr / found.capped.lr < 0.95
        stalls = tuned and 1 < growth**leaves.steps < 3 and growth**gentle.steps > 500
        return found if lingers and escapes and stalls else None

    @property
    def factors(self) -> Array:
        """What a step multiplies x and y by."""
        return _factors(self.stays)

    def gentle_factor(self, lr: float) -> float:
        return round(float(1 - lr * _curvatures(self.gentle)[1]), 12)

    @cached_property
    def capped(self) -> Trace:
        """A few steps on the gentler saddle, at the rate at which x oscillates."""
        gentle = self.gentle
        return descend(gentle.objective, gentle.points[0].tolist(), 2 / _curvatures(self.stays)[0], 6)

    @property
    def offset(self) -> float:
        return abs(float(self.leaves.points[0, 1]))

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle point."""
        return int(np.hypot(*self.leaves.points.T).argmin())


class SaddleBoard(SurfaceBoard):
    """One ball on the surface and on the plots "part0" and "part1", and later a crowd on the plot "map".

    The dial `hill` is the curvature along y, and `rate` is the crowd's learning rate.
    """

    # A ball that has stopped must be seen to be still.
    turns_with_steps = False
    lit = False

    def __init__(self, parting: Parting) -> None:
        self.parting, self.reach = parting, 1.2 * abs(float(parting.stays.points[0, 0]))
        self.valley, hill = _curvatures(parting.stays).tolist()
        super().__init__(parting.stays, box=_MAP, readouts=False)
        self.add_dials(probe=1.0, sliced0=0.0, sliced1=0.0, hill=hill, rate=self.run.lr, degrees=0.0)
        self._add_probe()
        for axis in (0, 1):
            self._add_part(axis)
        self._add_crowd()
        self._add_turning_slice()
        self._add_sizes()
        self.put("law", Text("law", Phrase("saddle.law"), (960, 900), 44, 0.5), hidden=True)
        self.put("count", lambda d: gauge("step", Phrase("readout.step"), Numeral(d.reached), (720, 162)))
        self.ball_layers = ["plot.trail0", "plot.ball0", "part0.ball", "part1.ball", "count"]
        self.hide(*self.ball_layers, "plot.shadow0", "plot.stride0", "plot.floor")

    def compose(self) -> None:
        self.put_surface()
        land, (azimuth, elevation, scale, floor) = self._land(self.stages[0].window), _VIEWS[None]
        self.add_dials(azimuth=azimuth, elevation=elevation, scale=scale, floor=floor)

        def sight(d: Reading) -> Sight:
            camera = Camera(math.radians(d.azimuth), math.radians(d.elevation), d.scale, (600, d.floor))
            return Sight(land, camera, Viewport(d.plot_box, d.plot))

        def frame(d: Reading) -> Iterator[Shape]:
            for shape in self._axes(d):
                if isinstance(shape, Text) and shape.name == "name":
                    yield replace(shape, content=Phrase("saddle.loss_axis"), offset=(-20, 0), colour="ink")
                else:
                    yield shape

        self.derive("sight", sight)
        self.put("plot.frame", frame, depth=BACK - 2)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot((0, 0), d), 22)], depth=5)
        self.lift_run(0)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return Window.centred((0, 0), 2 * self.reach, 2 * self.reach)

    def face(self, axis: int | None) -> Move:
        azimuth, elevation, scale, floor = _VIEWS[axis]
        return self.to(1.6, azimuth=azimuth, elevation=elevation, scale=scale, floor=floor)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_CHART)

    def _add_probe(self) -> None:
        """A point that the dial `probe` brings in to the origin, with its tangent along each axis."""

        def place(d: Reading) -> Array:
            return np.array([share * self.reach * d.probe for share in (-0.55, -0.4)])

        def probe(d: Reading) -> Iterator[Shape]:
            land = d.sight.land
            at = land.plan.to_page(place(d))
            for way in 110 * np.eye(2):
                ends = np.array([at - way, at + way])
                heights = land.ground(ends) - land.ground(ends).mean() + land.ground(at)
                yield Line("tangent", d.sight.at(ends, heights), 8, colour="slope")
            yield Dot("probe", self.spot(point(place(d)), d), 22)

        def readings(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("saddle.gradient"), (1340, 400), 48, colour="slope")
            for name, y, slope in zip("xy", (490, 570), self.objective.gradient(*place(d)), strict=True):
                words, value = Phrase("saddle.partial", variable=Phrase(name)), Numeral(slope, decimals=2)
                yield from gauge(name, words, value, (1340, y), "slope")

        self.put("plot.probe", probe, depth=STEP)
        self.put("gradient", readings)

    def name_stationary_point(self) -> Move:
        name = _label("name", Phrase("saddle.stationary_point"), self.spot((0, 0)), offset=(30, -130))
        return self.reveal("plot.note_level", name)

    def _add_part(self, axis: int) -> None:
        """The slice along one axis, on the surface and as a plot of its own."""
        plot, name, edge, curvature = f"part{axis}", "xy"[axis], self.reach, _curvatures(self.run)[axis]
        ends = curvature / 2 * edge**2 * np.array((-0.2 - 0.1 * axis, 1))
        axes = Axes("axes", Maths(name), Phrase("saddle.part", variable=Phrase(name)), grid=False)
        self.add_plot(plot, _SMALL[axis], Window(-edge, edge, ends.min(), ends.max()), axes, hidden=True)
        line = partial(Line, "slice", width=7, dashed=bool(axis), colour="level")
        alone = {
            run: descend(f"{_curvatures(run)[axis] / 2} x^2", run.points[0, axis], run.lr, run.steps)
            for run in (self.parting.stays, self.parting.leaves, self.parting.capped)
        }

        def offsets(d: Reading) -> Array:
            return np.linspace(-edge, edge * (2 * float(d[f"sliced{axis}"]) - 1), 61)

        def on_surface(d: Reading) -> Iterator[Shape]:
            if d[f"sliced{axis}"]:
                yield line(d.sight.visible(d.sight.land.plan.to_page(np.outer(offsets(d), np.eye(2)[axis]))))

        def plane(d: Reading) -> Iterator[Shape]:
            ends = d.sight.land.plan.to_page(np.outer((-edge, edge, edge, -edge, -edge), np.eye(2)[axis]))
            corners, shown = d.sight.at(ends, np.array((0, 0, 1, 1, 0)) * HIGHEST), d[f"sliced{axis}"]
            yield Area("plane", corners, colour="muted", opacity=0.13 * shown)
            yield Line("edge", corners, 2, faint=True, colour="muted", opacity=shown)

        def curve(d: Reading) -> Iterator[Shape]:
            if axis and d.hill != curvature:
                yield line(np.column_stack([offsets(d), curvature / 2 * offsets(d) ** 2]), opacity=0.25)
            yield line(np.column_stack([offsets(d), (d.hill if axis else curvature) / 2 * offsets(d) ** 2]))

        def ball(d: Reading) -> Iterator[Shape]:
            runner, corner = Runner(alone[d.runs[0]], scale=0.85), (d[plot].right, d[plot].top)
            yield from runner.slope(d.step, d.view, 0.7)
            yield from runner.trail(d.reached, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            value = Numeral(runner.place(d.reached)[0], decimals=3)
            yield Text("name", Maths(f"{name} ="), corner, 38, 1, offset=(-100, -20), colour="ball")
            yield Text("value", value, corner, 38, offset=(-86, -20), colour="ball")

        self.put(f"plot.plane{axis}", plane, depth=3)
        self.put(f"plot.slice{axis}", on_surface, depth=4)
        self.put(f"{plot}.curve", curve)
        self.put(f"{plot}.ball", ball, depth=BALL)

    def slice_along(self, axis: int) -> list[Move]:
        shown = self.fade_in(f"part{axis}", f"plot.slice{axis}", f"plot.plane{axis}")
        return [self.to(1.6, **{f"sliced{axis}": 1.0}), shown]

    def _curvature(self, axis: int) -> float:
        return float(self.dials["hill"] if axis else self.valley)

    def name_curvature(self, axis: int) -> Move:
        """Name it inside the parabola, or above a hill that is too flat to have an inside."""
        window, value = self.dials[f"part{axis}"], self._curvature(axis)
        y = 0.74 * window.bottom if value < -1 else 0.8 * window.top
        name = _label("name", Phrase("saddle.curvature", c=value), (0, y), halo=False, colour="rim")
        return self.reveal(f"part{axis}.curvature", name)

    def name_saddle(self) -> Move:
        at = self.spot((0, 0))
        tail = point(self.view.to_data(self.view.to_page(at) + np.array((20, -170))))
        name = _label("name", Term("saddle.term"), tail, size=44, offset=(30, -34))
        return self.reveal("plot.note_saddle", (Arrow("arrow", tail, at, 4, 22), name), depth=NOTES)

    def _add_turning_slice(self) -> None:
        """The map of another loss, and its slice at the angle that the dial `degrees` gives."""
        window, offsets = self.view.window, np.linspace(-self.reach, self.reach, 61)
        self.add_plot("askew", _MAP, window, Axes("axes", Maths("x"), Maths("y"), grid=False), hidden=True)
        axes = Axes("axes", Phrase("saddle.along"), Phrase("saddle.slice_axis"), grid=False)
        self.add_plot("turned", _CHART, replace(window, bottom=-4.5, top=7), axes, hidden=True)

        def way(d: Reading) -> tuple[Array, float]:
            unit = np.array((math.cos(math.radians(d.degrees)), math.sin(math.radians(d.degrees))))
            return unit, float(unit @ ASKEW.hessian(0, 0) @ unit)

        def line(d: Reading) -> Iterator[Shape]:
            unit, curvature = way(d)
            yield Line("line", np.outer(offsets, unit), 7, dashed=curvature < 0, colour="level")
            yield Dot("point", (0, 0), 22)

        def profile(d: Reading) -> Iterator[Shape]:
            curvature, at = way(d)[1], (0, 5.6)
            points = np.column_stack([offsets, curvature / 2 * offsets**2])
            yield Line("slice", points, 7, dashed=curvature < 0, colour="level")
            yield Dot("point", (0, 0), 22)
            yield Text("name", Phrase("saddle.curvature_name"), at, 46, 1, offset=(50, 0), colour="rim")
            yield Text("value", Numeral(curvature, decimals=1), at, 46, offset=(64, 0), colour="rim")

        self.put("askew.ground", _map(ASKEW, window, np.arange(-4.0, 17, 2).tolist()), depth=BACK - 1)
        self.put("askew.line", line)
        self.put("turned.slice", profile)

    def _add_sizes(self) -> None:
        """The sizes of x and y in the run that leaves, which are straight lines on a log scale."""
        sizes = np.log10(np.abs(self.parting.leaves.points))
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.size_axis"), False, log=True, counts=True)
        window = Window(-1, len(sizes), sizes.min() - 0.6, sizes.max() + 0.4)
        self.add_plot("sizes", _CHART._replace(left=_SMALL[0].left - 60), window, axes, hidden=True)

        def lines(d: Reading) -> Iterator[Shape]:
            for axis, (key, shift) in enumerate((("shrinks", (120, -20)), ("grows", (40, 70)))):
                points = np.column_stack([np.arange(len(sizes)), sizes[:, axis]])
                yield Line(f"line{axis}", points[: d.reached + 1], dashed=bool(axis), colour="ball")
                yield _label(key, Phrase(f"saddle.{key}"), point(points[5]), size=42, offset=shift)

        self.put("sizes.lines", lines)

    def restart(self, run: Trace) -> Move:
        """Fade the ball out, and in again at this run's start."""
        step, runs = self.dials["step"], self.dials["runs"]
        fades = {f"fade:{name}": lambda progress: abs(2 * progress - 1) for name in self.ball_layers}
        return self.to(
            0.8, step=lambda p: step if p < 0.5 else 0.0, runs=lambda p: runs if p < 0.5 else (run,), **fades
        )

    def rewind(self) -> Move:
        return self.to(0.4, step=lambda _: 0.0)

    def enlarge_parts(self) -> Move:
        return self.to(1, part0_box=_LARGE[0], part1_box=_LARGE[1])

    def show_steps(self, axis: int) -> Move:
        """The step from a few places on one part, to scale."""
        half, factor = _curvatures(self.run)[axis] / 2, self.parting.factors[axis]
        places = (self.reach * np.array((-0.8, -0.55, 0.55, 0.8))).tolist()
        arrows = [
            Arrow("step", (x, half * x**2), (factor * x, half * x**2), 6, colour="ball") for x in places
        ]
        words = Phrase("saddle.leads_out" if axis else "saddle.leads_in")
        name = _label("name", words, (0, half * (0.72 * self.reach) ** 2), halo=False, colour="ball")
        return self.reveal(f"part{axis}.steps", [*arrows, name], depth=STEP)

    def write_factor(self, axis: int, lr: float) -> Move:
        name, curvature = "xy"[axis], self._curvature(axis)
        values = {"lr": lr, "c": curvature, "factor": round(1 - lr * curvature, 12)}
        rule = Maths(f"{name} <- (1 - {{lr}} dot rim({{c:()}})) {name} = {{factor:4}} thin {name}", **values)
        return self.reveal(f"factor{axis}", Text("rule", rule, (_LARGE[axis].centre[0], 800), 52, 0.5))

    def _add_crowd(self) -> None:
        """Runs from random starts, in closed form, on the plots "map" and "losses"."""
        window, top = self.view.window, float(self.run.losses[0])
        starts = np.random.default_rng(3).uniform(-1, 1, (10, 2)) * (0.9 * self.reach, 0.45 * self.reach)
        levels = (top / 4 * np.arange(-5, 6)).tolist()
        self.add_plot("map", _MAP, window, Axes("axes", Maths("x"), Maths("y"), grid=False), hidden=True)
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.loss_axis"), counts=True)
        self.add_plot("losses", _CHART, Window(-1, self.last + 1, -top, 1.2 * top), axes, hidden=True)

        def ground(d: Reading) -> Iterator[Shape]:
            return _map(objective(f"{self.valley / 2} x^2 - {-d.hill / 2} y^2"), window, levels)

        def paths(d: Reading) -> Array:
            factors = 1 - d.rate * np.array((self.valley, d.hill))
            places: Array = starts[:, None] * factors ** np.arange(int(d.step) + 2)[:, None]
            return places

        def crowd(d: Reading) -> Iterator[Shape]:
            yield Line("line", ((window.left, 0), (window.right, 0)), 3)
            # Zigzags are drawn faintly, or they would hide the balls.
            width, opacity = (2, 0.4) if d.rate * self.valley > 1 else (4, 0.8)
            for path in paths(d):
                at = point(path[-2] + (path[-1] - path[-2]) * ease(d.step % 1, AIMED, LANDED))
                yield Line("path", np.vstack([path[:-1], at]), width, colour="ball", opacity=opacity)
                yield Dot("start", point(path[0]), 16, hollow=True, colour="ball")
                yield Dot("ball", at, 26, colour="ball")
                if not window.holds(np.array(at)):
                    inside = path[window.holds(path)]
                    way = (inside[-1] - inside[-2]) / math.dist(inside[-1], inside[-2])
                    yield Arrow("gone", point(inside[-1] - 0.3 * way), point(inside[-1]), 5, colour="ball")
            yield Dot("saddle", (0, 0), 18)

        def losses(d: Reading) -> Iterator[Shape]:
            left, right = d.losses.left, d.losses.right
            yield Line("level", ((left, 0), (right, 0)), 3, dashed=True)
            yield _label("name", Phrase("saddle.level"), (right, 0), align=1, offset=(-10, -40))
            for path in paths(d)[:, : d.reached + 1]:
                points = np.column_stack([np.arange(len(path)), path**2 @ (self.valley / 2, d.hill / 2)])
                yield Line("series", points, 4, colour="ball", opacity=0.8)
                yield Dot("latest", point(points[-1]), 16, colour="ball")

        self.put("map.ground", ground, depth=BACK - 1)
        self.put("map.crowd", crowd)
        self.put("losses.lines", losses)

    def soften(self) -> Move:
        return self.to(2.2, hill=float(_curvatures(self.parting.gentle)[1]))

    def lengthen_chart(self) -> Move:
        last = self.parting.gentle.steps
        window = replace(self.dials["losses"], left=-0.02 * last, right=1.15 * last)
        return self.to(1, losses=window, losses_box=_CHART._replace(bottom=660))

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(1000, 750, 1843, 890))
