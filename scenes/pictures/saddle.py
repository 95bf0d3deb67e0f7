"""A surface about a saddle point, the two parts of its loss, and a map with runs from random starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, descend, objective
from gd_core.frames import AIMED, LANDED, Runner, Sight, SurfaceRunner, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Camera, ContourGrid, Viewport, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import BACK, BALL, NOTES, STEP, Move, Reading, box_result, gauge, take_steps

DIRECTIONS = 8
_MAP, _CHART = Box(186, 182, 866, 862), Box(1060, 200, 1790, 862)
_SMALL = Box(1260, 200, 1790, 460), Box(1260, 602, 1790, 862)
_LARGE = Box(186, 240, 880, 660), Box(1096, 240, 1790, 660)
# The camera's azimuth and elevation in degrees, and the floor's height on the page: facing x, y or neither.
_VIEWS = {0: (0, 32, 740), 1: (90, 44, 790), None: (18, 30, 676)}
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


def _curvatures(run: Trace) -> Array:
    return np.diag(run.objective.hessian(0, 0))


def _factors(run: Trace) -> Array:
    factors: Array = (1 - run.lr * _curvatures(run)).round(12)
    return factors


@dataclass(frozen=True)
class Parting:
    """Two runs that part at the saddle point of a quadratic, and one on a gentler saddle."""

    stays: Trace
    leaves: Trace
    gentle: Trace

    @classmethod
    def of(cls, stays: Trace, leaves: Trace, gentle: Trace) -> Self | None:
        runs = stays, leaves, gentle
        if any(run.objective.variables != ("x", "y") or run.lr != stays.lr for run in runs):
            return None
        found, (x, y) = cls(*runs), stays.points[0]
        steady = all(np.allclose(r.points[1:], r.points[:-1] * _factors(r), atol=0) for r in runs)
        (across, up), same = found.factors, stays.objective.text == leaves.objective.text
        if not (steady and same and 0 < across < 1 < up < 2 and y == 0 and leaves.points[0, 0] == x):
            return None
        lingers = np.hypot(*leaves.points[found.nearest]) < abs(x) / 20
        escapes = 0.5 * abs(x) < abs(leaves.points[-1, 1]) < 1.15 * abs(x)
        stalls = _factors(gentle)[0] == across and 1 < found.gentle_factor**leaves.steps < 2
        return found if lingers and escapes and stalls and found.gentle_factor**gentle.steps > 40 else None

    @property
    def factors(self) -> Array:
        """What a step multiplies x and y by."""
        return _factors(self.stays)

    @property
    def gentle_factor(self) -> float:
        return float(_factors(self.gentle)[1])

    @property
    def offset(self) -> float:
        return abs(float(self.leaves.points[0, 1]))

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle point."""
        return int(np.hypot(*self.leaves.points.T).argmin())


class SaddleBoard(SurfaceBoard):
    """One ball on the surface and on the plots "part0" and "part1", and later a crowd on the plot "map".

    The dial `hill` is the curvature along y.
    """

    # A ball that has stopped must be seen to be still.
    turns_with_steps = False

    def __init__(self, parting: Parting) -> None:
        self.parting, self.reach = parting, 1.2 * abs(float(parting.stays.points[0, 0]))
        self.valley, hill = _curvatures(parting.stays).tolist()
        super().__init__(parting.stays, box=_MAP, readouts=False)
        self.add_dials(probe=1.0, sliced0=0.0, sliced1=0.0, hill=hill, listed=0.0)
        self._add_probe()
        for axis in (0, 1):
            self._add_part(axis)
        self._add_crowd()
        self.put("points", self._stationary_points)
        self.put("count", lambda d: gauge("step", Phrase("readout.step"), Numeral(d.reached), (700, 160)))
        self.ball_layers = ["plot.trail0", "plot.ball0", "part0.ball", "part1.ball", "count"]
        self.hide(*self.ball_layers, "plot.shadow0", "plot.stride0", "plot.floor")

    def compose(self) -> None:
        self.put_surface()
        land, (azimuth, elevation, floor) = self._land(self.stages[0].window), _VIEWS[None]
        self.add_dials(azimuth=azimuth, elevation=elevation, floor=floor)

        def sight(d: Reading) -> Sight:
            camera = Camera(math.radians(d.azimuth), math.radians(d.elevation), 1, (600, d.floor))
            return Sight(land, camera, Viewport(d.plot_box, d.plot))

        def frame(d: Reading) -> Iterator[Shape]:
            for shape in self._axes(d):
                if isinstance(shape, Text) and shape.name == "name":
                    yield replace(shape, content=Phrase("saddle.loss_axis"), offset=(-20, 0))
                else:
                    yield shape

        self.derive("sight", sight)
        self.put("plot.frame", frame, depth=BACK - 2)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot((0, 0), d), 22)], depth=5)
        self.lift_run(0)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return Window.centred((0, 0), 2 * self.reach, 2 * self.reach)

    def face(self, axis: int | None) -> Move:
        azimuth, elevation, floor = _VIEWS[axis]
        return self.to(1.6, azimuth=azimuth, elevation=elevation, floor=floor)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_CHART)

    def _add_probe(self) -> None:
        """A point that the dial `probe` brings in to the origin, with its gradient."""

        def place(d: Reading) -> Array:
            return np.array([share * self.reach * d.probe for share in (-0.7, -0.3)])

        def probe(d: Reading) -> Iterator[Shape]:
            at, spot = point(place(d)), self.spot(point(place(d)), d)
            tip = point(at + 0.3 * np.array(self.objective.gradient(*at)))
            lifted = SurfaceRunner(self.runner(), d.sight)
            yield Arrow("gradient", spot, lifted.uphill(at, tip), 8, colour="slope")
            yield Dot("probe", spot, 22)
            yield _label("name", Phrase("saddle.gradient"), spot, offset=(0, 56), colour="slope")

        def readings(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("saddle.gradient"), (1340, 400), 48, colour="slope")
            for name, y, slope in zip("xy", (490, 570), self.objective.gradient(*place(d)), strict=True):
                words, value = Phrase("saddle.partial", variable=Phrase(name)), Numeral(slope, decimals=2)
                yield from gauge(name, words, value, (1340, y), "slope")

        self.put("plot.probe", probe, depth=STEP)
        self.put("gradient", readings)

    def show_level_tangents(self) -> Move:
        sight = self.read().sight
        ends = (sight.at(np.array([-way, way]), sight.land.ground(np.zeros(2))) for way in 130 * np.eye(2))
        name = _label("name", Phrase("saddle.stationary_point"), self.spot((0, 0)), offset=(30, -130))
        return self.reveal("plot.note_level", [*(Line("level", e, 7, colour="slope") for e in ends), name])

    def _add_part(self, axis: int) -> None:
        """The slice along one axis, on the surface and as a plot of its own."""
        plot, name, edge, curvature = f"part{axis}", "xy"[axis], self.reach, _curvatures(self.run)[axis]
        ends = curvature / 2 * edge**2 * np.array((-0.2, 1))
        axes = Axes("axes", Maths(name), Phrase("saddle.part", variable=Phrase(name)), grid=False)
        self.add_plot(plot, _SMALL[axis], Window(-edge, edge, ends.min(), ends.max()), axes, hidden=True)
        line = partial(Line, "slice", width=7, dashed=bool(axis), colour="level")
        alone = {
            run: descend(f"{curvature / 2} x^2", run.points[0, axis], run.lr, run.steps)
            for run in (self.parting.stays, self.parting.leaves)
        }

        def offsets(d: Reading) -> Array:
            return np.linspace(-edge, edge * (2 * float(d[f"sliced{axis}"]) - 1), 61)

        def on_surface(d: Reading) -> Iterator[Shape]:
            if d[f"sliced{axis}"]:
                yield line(d.sight.visible(d.sight.land.plan.to_page(np.outer(offsets(d), np.eye(2)[axis]))))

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

        self.put(f"plot.slice{axis}", on_surface, depth=4)
        self.put(f"{plot}.curve", curve)
        self.put(f"{plot}.ball", ball, depth=BALL)

    def slice_along(self, axis: int) -> list[Move]:
        end = self.spot(point(self.reach * np.eye(2)[axis]))
        name = Text("name", Maths("xy"[axis]), end, 48, middle=True, offset=(24, 0), colour="level")
        drawn = self.to(1.6, **{f"sliced{axis}": 1.0})
        return [drawn, self.fade_in(f"part{axis}"), self.reveal("plot.note_axis", name)]

    def name_curvature(self, axis: int) -> Move:
        window, steepest = self.dials[f"part{axis}"], _curvatures(self.run)[1]

        def name(d: Reading) -> Iterator[Shape]:
            # It follows the hill up as that flattens.
            at = 0, (0.3 + 0.5 * d.hill / steepest) * window.bottom if axis else 0.8 * window.top
            yield Text("name", Phrase("saddle.curvature_name"), at, 38, 1, offset=(50, 10), colour="rim")
            value = Numeral(d.hill if axis else self.valley, 2)
            yield Text("value", value, at, 38, offset=(62, 10), colour="rim")

        return self.reveal(f"part{axis}.curvature", name)

    def name_saddle(self) -> Move:
        at = self.spot((0, 0))
        tail = point(self.view.to_data(self.view.to_page(at) + np.array((20, -170))))
        name = _label("name", Term("saddle.term"), tail, size=44, offset=(30, -34))
        return self.reveal("plot.note_saddle", (Arrow("arrow", tail, at, 4, 22), name), depth=NOTES)

    def _stationary_points(self, d: Reading) -> Iterator[Shape]:
        """A row for each of four imagined stationary points, with its slice in each direction."""
        across = np.linspace(-1, 1, 21)
        for row, downs in enumerate(((), (5,), (0, 3, 4, 7), (1, 2, 6))):
            y, done = 330 + 165 * row, ramp(d.listed, row, row + 1)
            for column in range(math.ceil(done * DIRECTIONS)):
                x, down = 170 + 165 * column, column in downs
                points = np.column_stack([x + 58 * across, y + (70 * across**2 - 35) * (1 if down else -1)])
                if down:
                    yield Area("mark", Box.centred((x, y), 148, 124).outline(), colour="rim", opacity=0.13)
                yield Line("slice", points, 6, dashed=down, colour="level")
                yield Dot("point", point(points[10]), 18)
                if not row:
                    yield _label(f"way{column}", Numeral(column + 1), (x, 245), colour="muted")
            kind = Phrase("saddle.is_saddle" if downs else "saddle.is_minimum")
            yield Text(f"kind{row}", kind, (1470, y), 46, middle=True, opacity=ramp(done, 0.8, 1))
        yield Text("ways", Phrase("saddle.ways"), (110, 190), 38, colour="muted", opacity=min(d.listed, 1))

    def list_points(self, rows: int, seconds: float) -> Move:
        return self.to(seconds, listed=float(rows))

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

    def write_factor(self, axis: int, *, gentle: bool = False) -> Move:
        run, name = self.parting.gentle if gentle else self.run, "xy"[axis]
        values = {"lr": run.lr, "c": _curvatures(run)[axis], "factor": _factors(run)[axis]}
        rule = Maths(f"{name} <- (1 - {{lr}} dot rim({{c:()}})) {name} = {{factor}} thin {name}", **values)
        self.put(f"factor{axis}", Text("rule", rule, (_LARGE[axis].centre[0], 800), 52, 0.5), hidden=True)
        if not axis:
            self.put("law", Text("law", Phrase("saddle.law"), (960, 900), 44, 0.5), hidden=True)
        return self.fade_in(f"factor{axis}", *["law"] * (not axis))

    def _add_crowd(self) -> None:
        """Runs from random starts, in closed form, on the plots "map" and "losses"."""
        window, top = self.view.window, float(self.run.losses[0])
        starts = np.random.default_rng(3).uniform(-1, 1, (10, 2)) * (0.9 * self.reach, 0.45 * self.reach)
        levels = (top / 4 * np.arange(-5, 6)).tolist()
        self.add_plot("map", _MAP, window, Axes("axes", Maths("x"), Maths("y"), grid=False), hidden=True)
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.loss_axis"), counts=True)
        self.add_plot("losses", _CHART, Window(-1, self.last + 1, -top, 1.2 * top), axes, hidden=True)

        def ground(d: Reading) -> Iterator[Shape]:
            grid = ContourGrid(objective(f"{self.valley / 2} x^2 - {-d.hill / 2} y^2"), window)
            for index, ring in enumerate(grid.bands(levels)):
                yield Area("band", ring, colour="curve", tint=shade(1 - index / len(levels)))
            for contour in grid.lines(levels):
                yield Line("contour", contour, 2, faint=True, colour="curve", opacity=0.5)

        def paths(d: Reading) -> Array:
            factors = 1 - self.run.lr * np.array((self.valley, d.hill))
            places: Array = starts[:, None] * factors ** np.arange(int(d.step) + 2)[:, None]
            return places

        def crowd(d: Reading) -> Iterator[Shape]:
            yield Line("line", ((window.left, 0), (window.right, 0)), 3)
            for path in paths(d):
                at = point(path[-2] + (path[-1] - path[-2]) * ease(d.step % 1, AIMED, LANDED))
                yield Line("path", np.vstack([path[:-1], at]), 4, colour="ball", opacity=0.8)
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
        return self.to(2.6, hill=float(_curvatures(self.parting.gentle)[1]))

    def lengthen_chart(self) -> Move:
        last = self.parting.gentle.steps
        window = replace(self.dials["losses"], left=-0.02 * last, right=1.15 * last)
        return self.to(1, losses=window, losses_box=_CHART._replace(bottom=660))

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(1000, 750, 1843, 890))
