"""A surface about a saddle point, the two parts of its loss, and a map with runs from random starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import AIMED, LANDED, Runner, Sight, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import HIGHEST, Array, Box, Camera, ContourGrid, Viewport, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    box_result,
    gauge,
    side_by_side,
    take_steps,
    upright,
)

_MAP, _CHART, _SIDE = Box(186, 182, 866, 862), Box(1060, 200, 1790, 862), Box(1220, 200, 1790, 862)
_SMALL = Box(1260, 200, 1790, 460), Box(1260, 602, 1790, 862)
_LARGE = Box(186, 240, 880, 660), Box(1096, 240, 1790, 660)
# The camera's azimuth and elevation in degrees, its scale, and the floor's height: for x, y or neither.
_VIEWS = {0: (6, 30, 1, 674), 1: (82, 38, 0.85, 676), None: (34, 30, 0.86, 672)}
_slice = partial(Line, "slice", width=7, colour="level")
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
        if any(run.objective.variables != ("x", "y") for run in runs) or leaves.lr != stays.lr:
            return None
        (x, y), (across, up), slow = stays.points[0], _factors(stays), _factors(gentle)[1]
        steady = all(np.allclose(r.points[1:], r.points[:-1] * _factors(r), atol=0) for r in runs)
        alike = stays.objective.text == leaves.objective.text and (gentle.points[0] == leaves.points[0]).all()
        if not (steady and alike and 0 < across < 1 < slow < up < 2 and y == 0 and leaves.points[0, 0] == x):
            return None
        # The race down the two hills ends when y is as large as x was at the start.
        steps, longer = (int(np.argmax(np.abs(run.points[:, 1]) > abs(x))) for run in (leaves, gentle))
        if not (steps and longer > 3 * steps and gentle.lr == leaves.lr):
            return None
        found = cls(stays, leaves.continued(steps), gentle.continued(longer))
        return found if np.hypot(*leaves.points[found.nearest]) < abs(x) / 20 else None

    @property
    def curvatures(self) -> list[float]:
        """Those of the valley, the hill and the gentler hill."""
        return [*_curvatures(self.stays).tolist(), float(_curvatures(self.gentle)[1])]

    @property
    def factors(self) -> list[float]:
        """What a step multiplies the offset by, on each of them."""
        return [round(1 - self.stays.lr * curvature, 12) for curvature in self.curvatures]

    @property
    def edge(self) -> float:
        """The y at which the race ends."""
        return math.copysign(self.stays.points[0, 0], self.leaves.points[0, 1])

    @property
    def offset(self) -> float:
        return abs(float(self.leaves.points[0, 1]))

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle point."""
        return int(np.hypot(*self.leaves.points.T).argmin())


class SaddleBoard(SurfaceBoard):
    """One ball on the surface and on the plots "part0" and "part1", and later a crowd on the plot "map".

    The plot "part2" is a gentler hill, which the dial `softened` makes out of the first.
    """

    # A ball that has stopped must be seen to be still.
    turns_with_steps = False
    lit = False

    def __init__(self, parting: Parting) -> None:
        self.parting, self.reach = parting, 1.2 * abs(float(parting.stays.points[0, 0]))
        super().__init__(parting.stays, box=_MAP, readouts=False)
        self.add_dials(probe=1.0, sliced0=0.0, sliced1=0.0, sliced2=1.0, softened=0.0)
        self._add_probe()
        for axis in (0, 1):
            self._add_slice(axis)
        for part in range(3):
            self._add_part(part)
        self._add_crowd()
        self._add_sizes()
        self.put("law", Text("law", Phrase("saddle.law"), (960, 900), 44, 0.5), hidden=True)
        self.put("count", lambda d: gauge("step", Phrase("readout.step"), Numeral(d.reached), (720, 162)))
        self.ball_layers = ["plot.trail0", "plot.ball0", "part0.ball", "part1.ball", "count"]
        self.hide(*self.ball_layers, "part2.ball", "plot.shadow0", "plot.stride0", "plot.floor")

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
                    yield replace(shape, content=Phrase("saddle.loss_axis"), offset=(-44, 0), colour="ink")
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
        name = _label("name", Phrase("saddle.stationary_point"), self.spot((0, 0)), offset=(120, -130))
        return self.reveal("plot.note_level", name)

    def _offsets(self, part: int, d: Reading) -> Array:
        return np.linspace(-self.reach, self.reach * (2 * float(d[f"sliced{part}"]) - 1), 61)

    def _add_slice(self, axis: int) -> None:
        """The slice along one axis, and the plane that cuts it from the surface."""
        edge, way = self.reach, np.eye(2)[axis]

        def on_surface(d: Reading) -> Iterator[Shape]:
            if d[f"sliced{axis}"]:
                points = d.sight.visible(d.sight.land.plan.to_page(np.outer(self._offsets(axis, d), way)))
                yield _slice(points, dashed=bool(axis))

        def plane(d: Reading) -> Iterator[Shape]:
            ends = d.sight.land.plan.to_page(np.outer((-edge, edge, edge, -edge, -edge), way))
            corners, shown = d.sight.at(ends, np.array((0, 0, 1, 1, 0)) * HIGHEST), d[f"sliced{axis}"]
            yield Area("plane", corners, colour="muted", opacity=0.13 * shown)
            yield Line("edge", corners, 2, faint=True, colour="muted", opacity=shown)

        self.put(f"plot.plane{axis}", plane, depth=3)
        self.put(f"plot.slice{axis}", on_surface, depth=4)

    def _add_part(self, part: int) -> None:
        """A slice as a plot of its own. Both hills have the same scale."""
        plot, axis, edge, parting = f"part{part}", min(part, 1), self.reach, self.parting
        name, first, last = "xy"[axis], parting.curvatures[axis], parting.curvatures[part]
        ends = first / 2 * edge**2 * np.array((-0.2 - 0.1 * axis, 1))
        axes = Axes("axes", Maths(name), Phrase("saddle.part", variable=Phrase(name)), grid=False)
        box = (*_SMALL, _LARGE[1])[part]
        self.add_plot(plot, box, Window(-edge, edge, ends.min(), ends.max()), axes, hidden=True)
        runs = (parting.gentle,) if part == 2 else (parting.stays, parting.leaves)
        alone = [descend(f"{last / 2} x^2", run.points[0, axis], run.lr, run.steps) for run in runs]

        def curve(d: Reading) -> Iterator[Shape]:
            offsets, curvature = self._offsets(part, d), first + d.softened * (last - first)
            yield _slice(np.column_stack([offsets, curvature / 2 * offsets**2]), dashed=bool(axis))

        def ball(d: Reading) -> Iterator[Shape]:
            runner = Runner(alone[0 if d.runs[0] is parting.stays else -1], scale=0.85)
            yield from runner.slope(d.step, d.view, 0.7)
            yield from runner.trail(d.reached, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            value, corner = Numeral(runner.place(d.reached)[0], decimals=3), (d[plot].right, d[plot].top)
            yield Text("name", Maths(f"{name} ="), corner, 38, 1, offset=(-100, -20), colour="ball")
            yield Text("value", value, corner, 38, offset=(-86, -20), colour="ball")

        self.put(f"{plot}.curve", curve)
        self.put(f"{plot}.ball", ball, depth=BALL)

    def slice_along(self, axis: int) -> list[Move]:
        shown = self.fade_in(f"part{axis}", f"plot.slice{axis}", f"plot.plane{axis}")
        return [self.to(1.6, **{f"sliced{axis}": 1.0}), shown]

    def name_curvature(self, part: int) -> Move:
        window, value = self.dials[f"part{part}"], self.parting.curvatures[part]
        y = 0.77 * (window.bottom if part else window.top)
        name = _label("name", Phrase("saddle.curvature", c=value), (0, y), halo=False, colour="rim")
        return self.reveal(f"part{part}.curvature", name)

    def name_saddle(self) -> Move:
        at = self.spot((0, 0))
        tail = point(self.view.to_data(self.view.to_page(at) + np.array((20, -170))))
        name = _label("name", Term("saddle.term"), tail, size=44, offset=(80, -34))
        return self.reveal("plot.note_saddle", (Arrow("arrow", tail, at, 4, 22), name), depth=NOTES)

    def _add_sizes(self) -> None:
        """The sizes of x and y in the run that leaves, which are straight lines on a log scale."""
        sizes = np.log10(np.abs(self.parting.leaves.points))
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.size_axis"), False, log=True, counts=True)
        window = Window(-1, len(sizes), sizes.min() - 0.6, sizes.max() + 0.4)
        self.add_plot("sizes", _SIDE, window, axes, hidden=True)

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

    def point_onwards(self) -> Move:
        """An arrow off the edge of the surface, where the ball would go next."""
        end = point(self.parting.leaves.points[-1])
        before, at = (self.view.to_page(self.spot((end[0], share * end[1]))) for share in (0.9, 1))
        tip = point(self.view.to_data(at + 112 * (at - before) / math.dist(at, before)))
        name = _label("name", Phrase("saddle.onwards"), tip, align=0, offset=(80, 12), colour="ball")
        return self.reveal(
            "plot.onwards", (Arrow("way", self.spot(end), tip, 7, colour="ball"), name), depth=STEP
        )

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

    def write_factor(self, part: int) -> Move:
        """Write the step's rule under a part, as a layer that moves with it."""
        name, parting, at = "xyy"[part], self.parting, (0, self.dials[f"part{part}"].bottom)
        values = {"lr": self.run.lr, "c": parting.curvatures[part], "factor": parting.factors[part]}
        rule = Maths(
            f"{name} <- (1 - {{lr}} times rim({{c:()}})) {name} = {{factor:4}} thin {name}", **values
        )
        return self.reveal(f"part{part}.factor", Text("rule", rule, at, 52, 0.5, offset=(0, 130)))

    def move_hill(self) -> Move:
        return self.to(1, part1_box=_LARGE[0])

    def mark_finish(self) -> Iterator[Move]:
        """Draw where the race ends on each hill, and count each ball's steps until it gets there."""

        def finish(steps: int, d: Reading) -> Iterator[Shape]:
            window, count = d.view.window, Numeral(min(d.reached, steps))
            yield upright(window, self.parting.edge)
            unit = Phrase("saddle.so_far" if d.reached < steps else "saddle.steps")
            yield from side_by_side((count, unit), (0, 0.58 * window.bottom), 0.5, size=64)

        for part, run in ((1, self.parting.leaves), (2, self.parting.gentle)):
            yield self.reveal(f"part{part}.finish", partial(finish, run.steps))

    def _add_crowd(self) -> None:
        """Runs from random starts on the plot "map", and the plot "losses" for them or for the one ball."""
        window, top, f = self.view.window, float(self.run.losses[0]), self.objective
        starts = np.random.default_rng(3).uniform(-1, 1, (10, 2)) * (0.9 * self.reach, 0.45 * self.reach)
        runs = [descend(f, start, self.run.lr, self.last + 1) for start in starts]
        self._slowest = slowest = min(runs, key=lambda run: abs(run.points[0, 1]))
        #: The step by which the whole crowd has left the map.
        self.all_gone = int(np.argmax(np.abs(slowest.points[:, 1]) > self.reach)) + 1
        self.add_plot("map", _MAP, window, Axes("axes", Maths("x"), Maths("y"), grid=False), hidden=True)
        axes = Axes("axes", Phrase("readout.step"), Phrase("saddle.loss_axis"), grid=False, counts=True)
        chart = Window(-1, self.last + 2, -1.4 * top, 1.2 * top)
        self.add_plot("losses", _SIDE, chart, axes, hidden=True)

        def ground() -> Iterator[Shape]:
            grid, levels = ContourGrid(f, window), (top / 4 * np.arange(-5, 6)).tolist()
            for index, ring in enumerate(grid.bands(levels)):
                yield Area("band", ring, colour="curve", tint=shade(1 - index / len(levels)))
            for contour in grid.lines(levels):
                yield Line("contour", contour, 2, faint=True, colour="curve", opacity=0.5)
            yield Text("key", Phrase("saddle.key"), (window.left, window.top), 36, offset=(0, -20))
            yield Line("line", ((window.left, 0), (window.right, 0)), 4)
            yield Dot("saddle", (0, 0), 18)

        def crowd(d: Reading) -> Iterator[Shape]:
            for run in runs:
                path = run.points[: int(d.step) + 2]
                at = point(path[-2] + (path[-1] - path[-2]) * ease(d.step % 1, AIMED, LANDED))
                width, opacity = (8, 1) if run is slowest else (4, 0.45)
                yield Line("path", np.vstack([path[:-1], at]), width, colour="ball", opacity=opacity)
                yield Dot("start", point(path[0]), 16, hollow=True, colour="ball")
                yield Dot("ball", at, 26, colour="ball")
                if run is slowest and not window.holds(np.array(at)):
                    inside = path[window.holds(path)]
                    way = (inside[-1] - inside[-2]) / math.dist(inside[-1], inside[-2])
                    yield Arrow("gone", point(inside[-1] - 0.3 * way), point(inside[-1]), 8, colour="ball")

        def losses(shown: Sequence[Trace], d: Reading) -> Iterator[Shape]:
            for run in shown:
                points = np.column_stack([np.arange(run.steps + 1), run.losses])[: d.reached + 1]
                width, opacity = (7, 1) if run in (slowest, self.parting.leaves) else (4, 0.45)
                yield Line("series", points, width, colour="ball", opacity=opacity)
                yield Dot("latest", point(points[-1]), 20, colour="ball")

        def level(d: Reading) -> Iterator[Shape]:
            yield Line("level", ((d.losses.left, 0), (d.losses.right, 0)), 3, dashed=True)
            yield _label("name", Phrase("saddle.level"), (d.losses.right, 0), align=1, offset=(-10, -40))

        self.put("map.ground", ground(), depth=BACK - 1)
        self.put("map.crowd", crowd)
        self.put("losses.level", level, depth=-1)
        self.put("losses.run", partial(losses, [self.parting.leaves]))
        self.put("losses.crowd", partial(losses, runs), hidden=True)

    def frame_crowd(self) -> Move:
        return self.to(1, losses=replace(self.dials["losses"], right=self.all_gone + 1))

    def name_pause(self) -> Move:
        """Point at the flattest part of the slowest run's loss."""
        step = int(np.hypot(*self._slowest.points.T).argmin())
        at, tail = (step, float(self._slowest.losses[step])), (step + 2, 0.75 * self.dials["losses"].top)
        name = _label("name", Phrase("saddle.pause"), tail, align=0.2, offset=(0, -30), colour="ball")
        return self.reveal("losses.pause", (Arrow("arrow", tail, at, 4, 10, colour="ball"), name))

    def widen_chart(self, bottom: float = _CHART.bottom) -> Move:
        return self.to(1, losses_box=_CHART._replace(bottom=bottom))

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(1000, 750, 1843, 890))
