"""Contours with the red circle of Taylor's approximation, the ramp of a close-up, and its test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, EvenContours, head_to_tail, right_angle, round_contour, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_video import ContourBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    RIGHT_PLOT,
    STEP,
    WIDE_PLOT,
    Gauge,
    Move,
    Reading,
    box_result,
    gauge,
    gauge_below,
    grow,
    layout,
    reframe,
)

BESIDE_RAMP = Box(186, 182, 776, 772)
# The ramp on the page: its middle, and where a unit of θ₁, of θ₂ and of height leads.
_MIDDLE, _OBLIQUE = (1365, 490), np.array([(280, 0), (190, -88), (0, -235)])
_TILES = 10
_WHOLE = Box(186, 182, 1790, 862)
# The gradient is drawn this many radii long, so that it is longer than the step.
_LONG = 1.25
_label = partial(Text, size=40, middle=True, halo=True)


@dataclass(frozen=True)
class Expansion:
    """L ≈ s + uΔθ₁ + vΔθ₂ about the point where a run is at `step`."""

    run: Trace
    step: int = 0

    @property
    def centre(self) -> Point:
        return point(self.run.points[self.step])

    @property
    def loss(self) -> float:
        return float(self.run.losses[self.step])

    @property
    def gradient(self) -> Point:
        return point(self.run.gradients[self.step])

    @property
    def steepness(self) -> float:
        return math.hypot(*self.gradient)

    @property
    def bottom(self) -> Point:
        return point(self.centre - np.linalg.solve(self.run.objective.hessian(*self.centre), self.gradient))

    @property
    def reaching_rate(self) -> float:
        """The rate whose circle passes through the bowl's bottom."""
        return math.dist(self.centre, self.bottom) / self.steepness

    def is_bowl(self) -> bool:
        """Whether the loss is a quadratic bowl."""
        here, *others = (self.run.objective.hessian(*at) for at in self.rim(self.run.lr)[::25])
        return bool(np.allclose(others, here) and np.linalg.eigvalsh(here).min() > 0)

    def swings_away(self) -> bool:
        """Whether the true lowest point is against the gradient on a small circle, and not on a large one."""
        close = self.degrees_off(self.run.lr / 4) < 4 and self.share_of_best(self.run.lr) > 0.9
        return close and self.degrees_off(self.reaching_rate) > 15

    def radius(self, lr: float) -> float:
        return lr * self.steepness

    def rim(self, lr: float, turns: Array | None = None) -> Array:
        """Points of the circle, so many turns from the gradient's direction. By default, a whole lap."""
        turns = np.linspace(0, 1, 73) if turns is None else turns
        angles = math.atan2(self.gradient[1], self.gradient[0]) + 2 * np.pi * turns
        points: Array = self.centre + self.radius(lr) * np.column_stack([np.cos(angles), np.sin(angles)])
        return points

    def on_rim(self, lr: float, turn: float) -> Point:
        return point(self.rim(lr, np.array([turn]))[0])

    def lowest_turn(self, lr: float) -> float:
        """Where on the circle the true loss is lowest."""
        turns = np.linspace(0, 1, 3601)
        return float(turns[self.run.objective.values(*self.rim(lr, turns).T).argmin()])

    def degrees_off(self, lr: float) -> float:
        return 360 * abs(self.lowest_turn(lr) - 0.5)

    def fall(self, lr: float, turn: float) -> float:
        return self.loss - self.value(self.on_rim(lr, turn))

    def share_of_best(self, lr: float) -> float:
        """The fall against the gradient, over the largest fall on the circle."""
        return self.fall(lr, 0.5) / self.fall(lr, self.lowest_turn(lr))

    def value(self, at: Point) -> float:
        return self.run.objective.value(*at)

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def circle(self, lr: float, lit: float = 1.0) -> Circle:
        """A circle that is no longer `lit` stays as a faint ring."""
        radius = self.radius(lr)
        return Circle("circle", self.centre, radius, 4 + 2 * lit, colour="rim", opacity=0.6 + 0.4 * lit)


class Ramp:
    """The loss over a square window, as a block on the page. Its height is scaled to fill the block."""

    def __init__(self, taylor: Expansion, window: Window) -> None:
        self._centre, self._half = np.array(window.centre), window.height / 2
        self._values, marks = taylor.run.objective.values, np.linspace(-1, 1, _TILES + 1)
        self._grid = self._centre + self._half * np.stack(np.meshgrid(marks, marks), axis=-1)
        self._losses = self._values(self._grid[..., 0], self._grid[..., 1])
        self._low, self._range = float(self._losses.min()), float(np.ptp(self._losses))

    def at(self, places: Array | Point, losses: Array | float | None = None) -> Array:
        """Where places are drawn: on the surface, or at these losses."""
        x, y = np.moveaxis(np.asarray(places), -1, 0)
        heights = 2 * ((self._values(x, y) if losses is None else losses) - self._low) / self._range - 1
        offsets = (x - self._centre[0]) / self._half, (y - self._centre[1]) / self._half
        page: Array = _MIDDLE + np.stack(np.broadcast_arrays(*offsets, heights), axis=-1) @ _OBLIQUE
        return page

    def within(self, places: Array) -> Array:
        """A line on the surface, broken where it leaves the block."""
        outside = (abs(places - self._centre) > self._half).any(axis=1)
        return np.where(outside[:, None], np.nan, self.at(places))

    def shapes(self) -> Iterator[Shape]:
        top, floor = self.at(self._grid), self.at(self._grid, self._low - 0.04 * self._range)
        for row in reversed(range(_TILES)):
            for column in range(_TILES):
                corners = top[
                    [row, row, row + 1, row + 1, row], [column, column + 1, column + 1, column, column]
                ]
                depth = (
                    1 - (self._losses[row : row + 2, column : column + 2].mean() - self._low) / self._range
                )
                yield Area("tile", corners, colour="curve", tint=shade(depth**1.5))
                yield Line("mesh", corners, 2, faint=True, colour="curve", opacity=0.4)
        for axis, (edge, offset) in enumerate(((np.s_[0], (0, -22)), (np.s_[:, -1], (44, 36)))):
            wall = np.vstack([top[edge], floor[edge][[-1, 0]], top[edge][0]])
            yield Area("wall", wall, colour="muted", tint=0.12)
            yield Line("edge", wall, 2.5, faint=True, colour="muted")
            name = Maths(f"theta_{axis + 1}")
            yield Text(f"axis{axis}", name, point(floor[edge][_TILES // 2]), 40, 0.5, offset=offset)
        yield Text("height", Phrase("taylor.height"), (900, 220), 36, 0, colour="muted")


class TaylorBoard(ContourBoard):
    """The dial `lr` sets the circle's radius, and `turn` takes a trial move round it.

    `legs` counts the parts made of a move along θ₁ and θ₂. Its second part is `rise` times the level move's.
    `focus` cuts the ramp down to that move.
    """

    def __init__(self, run: Trace) -> None:
        self.taylor = taylor = Expansion(run)
        #: The rate of the circle that is seen close up, and the move to its rim that changes nothing.
        self.tiny = run.lr / 4
        self.level = point(np.subtract(taylor.on_rim(self.tiny, -0.25), taylor.centre))
        fine, least = -taylor.gradient[0] * self.level[0], taylor.value(taylor.bottom)
        self._coarse = EvenContours(run.objective, least, (taylor.loss - least) / 4, 24)
        self._fine = EvenContours(run.objective, taylor.loss - 6 * fine, fine, 12)
        super().__init__(run, box=WIDE_PLOT, readouts=False)
        whole = np.vstack([taylor.rim(self.dials["lr"]), between(taylor.centre, taylor.bottom, 1.4)])
        self.turn(plot=window_on(whole, 1.3, WIDE_PLOT))

    def compose(self) -> None:
        taylor = self.taylor
        self.add_dials(lr=self.run.lr, turn=0.0, legs=0.0, rise=-1.0, built=0.0, quarter=0.0, traced=0.0)
        self.add_dials(focus=0.0)
        self.derive("move", lambda d: (self.level[0], self.level[1] * d.rise))
        self.derive("target", lambda d: taylor.on_rim(d.lr, d.turn))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.levels", self._levels, depth=0.5)
        self.put_axes()
        self.put_runs()
        self.put("plot.minimum", Dot("minimum", taylor.bottom, 28, "plus"), depth=BALL + 0.5)
        self.put("plot.circle", lambda d: [taylor.circle(d.lr)], depth=1)
        self.put("plot.probe", self._probe, depth=STEP)
        self.put("plot.legs", self._legs, depth=STEP)
        self.put("plot.level", self._level_move, depth=STEP, hidden=True)
        self.put("plot.parts", self._gradient_parts, depth=STEP - 1)
        self.put("plot.gradient", lambda d: self._gradient_at(d.lr, ramp(3 * d.built, 2, 3)), depth=STEP + 1)
        self.put(
            "plot.square", lambda d: right_angle(taylor.centre, self.level, d.view), depth=3, hidden=True
        )
        self.derive("relief", self._ramp)
        self.put("ramp.block", lambda d: d.relief.shapes(), depth=BACK)
        self.put("ramp.marks", self._on_ramp, depth=STEP)
        self.hide("ramp")

    def show_trial(self) -> list[Move]:
        """The directions tried so far, and the loss before and after the present one."""

        def tried(d: Reading) -> Iterator[Shape]:
            for end in self.taylor.rim(d.lr, np.arange(0.125, min(d.turn, 1), 0.125)):
                yield Arrow("tried", self.taylor.centre, point(end), 4, colour="ball", opacity=0.7)

        self.put("plot.tried", tried, depth=STEP - 1)
        before = Gauge(Phrase("taylor.before"), lambda _: Numeral(self.taylor.loss, decimals=2), "curve")
        after = Gauge(Phrase("taylor.probed"), lambda d: Numeral(self.taylor.value(d.target), decimals=2))
        return [gauge_below(self, "before", before, 460), gauge_below(self, "after", after, 1060)]

    def point_uphill(self) -> Move:
        start, tip = self.taylor.centre, self.taylor.on_rim(_LONG * self.run.lr, 0)
        name = _label("name", Phrase("taylor.uphill"), tip, align=1, offset=(-40, 0), colour="slope")
        return self.reveal(
            "plot.uphill", (Arrow("arrow", start, tip, 8, colour="slope"), name), depth=STEP + 1
        )

    def frame_circle(self, box: Box, lr: float | None = None, seconds: float = 1.2) -> Move:
        """Glide to the circle of this rate, which is by default the tiny one."""
        side = 2.3 * self.taylor.radius(lr or self.tiny)
        return reframe(self, box, Window.centred(self.taylor.centre, side, side), seconds)

    def write_slope(self, axis: int) -> Move:
        text = f"slope({'uv'[axis]}) = partial L slash partial theta_{axis + 1} = slope({{g}})"
        return self._under(f"slope{axis}", Maths(text, g=self.taylor.gradient[axis]), BESIDE_RAMP.left)

    def write_change(self, axis: int) -> Move:
        g, move = self.taylor.gradient[axis], self.read().move[axis]
        term = f"slope({'uv'[axis]}) thin ball(Delta theta_{axis + 1})"
        text = Maths(term + " = slope({g}) times ball({move:()}) = {change}", g=g, move=move, change=g * move)
        return self._under(f"change{axis}", text, 960)

    def name_plane(self, formula: str) -> Move:
        s, ball = self.taylor.loss, point(self.read().relief.at(self.taylor.centre))
        shapes = (
            Text("name", Term("taylor.name"), (layout.LEFT, 920), 44, fit=490),
            Text("plane", Maths(formula), (600, 920), 44),
            _label("now", Maths("s = {s}", s=s), ball, align=1, offset=(-20, -50)),
        )
        return self.reveal("formula", shapes, depth=NOTES)

    def show_losses(self) -> Move:
        """The predicted and the true loss at the end of the move."""
        taylor, end = self.taylor, point(np.add(self.taylor.centre, self.read().move))
        rows = ("predicted", taylor.predicted(end), "rim", 1180), ("true", taylor.value(end), "curve", 1580)
        gauges = (
            gauge(name, Phrase(f"taylor.{name}"), Numeral(loss, decimals=2), (left, 920), colour)
            for name, loss, colour, left in rows
        )
        return self.reveal("losses", [part for each in gauges for part in each])

    def note_down(self, row: float, content: Content, colour: str = "ink") -> Move:
        """A large line beside the map."""
        text = Text("line", content, (layout.PANEL.left, 240 + 80 * row), 52, colour=colour)
        return self.reveal(f"working.row{10 * row:.0f}", text)

    def name_contour(self) -> list[Move]:
        """The line of no change, on the map and on the ramp."""
        ends = self.taylor.rim(self.tiny, np.array((0.25, 0.75)))
        line, at = partial(Line, "contour", width=8, colour="level"), between(*map(point, ends), 0.22)
        name = _label("name", Phrase("taylor.contour"), at, align=0.5, offset=(-14, -62), colour="level")
        on_ramp = line(self.read().relief.within(np.linspace(ends[0], ends[1], 60)))
        return [
            self.reveal("plot.contour", (line(ends), name), depth=2),
            self.reveal("ramp.contour", on_ramp),
        ]

    def frame_contour(self) -> Move:
        return reframe(self, _WHOLE, window_on(self._lap(np.linspace(0, 1, 49)), 1.75, _WHOLE), 1.4)

    def go_round_contour(self) -> Move:
        """The two triangles, from the slopes at each point of the ball's contour."""

        def shapes(d: Reading, share: float) -> Iterator[Shape]:
            yield Line("contour", self._lap(np.linspace(0, 1, 97)), 7, colour="level")
            for lap in (*np.arange(0, 0.8 * share - 1e-6, 0.2), 0.8 * share):
                at = point(self._lap(np.array([lap]))[0])
                slopes = complex(*self.objective.gradient(*at))
                way = slopes / abs(slopes) * 140 / d.view.scale[0]
                yield from _triangle(at, way * -1j, 0, "ball")
                yield from _triangle(at, way * -1j, 1, "slope")
                yield from right_angle(at, (way.imag, -way.real), d.view)
                yield Ball("ball", at, 30, colour="ball")

        return grow(self, "plot.tour", shapes, 4.4)

    def split_move(self) -> Move:
        """The move as its shadow on the gradient's line, and a part along the contour."""
        taylor, start = self.taylor, self.taylor.centre

        def foot(d: Reading) -> Point:
            return between(start, taylor.on_rim(d.lr, 0), math.cos(math.tau * d.turn))

        def parts(d: Reading) -> Iterator[Shape]:
            yield Line("axis", (start, taylor.on_rim(_LONG * d.lr, 0.5)), 3, colour="slope")
            yield Line("along", (d.target, foot(d)), 6, dashed=True, colour="level")
            yield Line("shadow", (start, foot(d)), 26, opacity=0.45)

        def names(d: Reading) -> Iterator[Shape]:
            at = between(start, foot(d), 0.8)
            yield _label("shadow", Phrase("taylor.shadow_name"), at, align=1, offset=(-36, 20))
            at = between(d.target, foot(d), 0.5)
            yield _label("along", Phrase("taylor.no_change"), at, offset=(50, 40), colour="level")

        self.put("plot.shadow", parts, depth=STEP - 1, hidden=True)
        self.put("plot.names", names, depth=NOTES, hidden=True)
        return self.fade_in("plot.shadow", "plot.names", seconds=1.2)

    def turn_to(self, across: float, up: float) -> float:
        """The turn at which the trial move goes this way."""
        u, v = self.taylor.gradient
        return (math.atan2(up, across) - math.atan2(v, u)) / math.tau % 1

    def show_fall(self) -> Move:
        """The shadow and the predicted fall, as two bars that keep pace."""
        left, width = layout.PANEL.left, layout.PANEL.width - 40

        def bars(d: Reading) -> Iterator[Shape]:
            share, fall = -math.cos(math.tau * d.turn), self.taylor.loss - self.taylor.predicted(d.target)
            rows = (
                ("reach", Numeral(100 * share, decimals=0), "ink"),
                ("fall", Numeral(fall, decimals=2), "curve"),
            )
            for y, (name, number, colour) in zip((380, 600), rows, strict=True):
                yield from gauge(name, Phrase(f"taylor.{name}"), number, (left, y), colour)
                bar = Box(left, y + 30, left + share * width, y + 80)
                yield Area(f"{name} bar", bar.outline(), colour=colour, opacity=0.55)
                yield Line(f"{name} most", bar._replace(right=left + width).outline(), 3, colour=colour)

        return self.reveal("fall", bars)

    def settle_probe(self) -> Move:
        """On to the lowest point, which is half a turn from the gradient."""
        return self.to(1.6, turn=0.5)

    def state_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(layout.PANEL.left - 10, 430, layout.RIGHT, 570))

    def state_condition(self) -> Move:
        at, words = (layout.PANEL.centre[0], 390), Phrase("taylor.condition")
        return self.reveal("condition", Text("words", words, at, 44, 0.5, fit=layout.PANEL.width))

    def show_radius(self) -> Move:
        def shapes(d: Reading) -> Iterator[Shape]:
            left, words = layout.PANEL.left, Phrase("taylor.radius")
            yield Text("words", words, (left, 650), fit=layout.PANEL.width, colour="rim")
            yield from gauge("rate", Maths("eta ="), Numeral(d.lr, 3), (left, 720))

        return self.reveal("radius", shapes)

    def show_rim_chart(self) -> list[Move]:
        """The prediction against the angle from the gradient, and the truth as far round as `traced`."""
        taylor = self.taylor

        def predicted(d: Reading) -> Iterator[Shape]:
            points = np.column_stack([np.linspace(0, 360, 73), list(map(taylor.predicted, taylor.rim(d.lr)))])
            yield Line("wave", points, 4.5, dashed=True, colour="rim")
            yield Text(
                "name", Phrase("taylor.predicted"), (180, d.rim.top), 40, 0.5, offset=(0, 60), colour="rim"
            )

        def true(d: Reading) -> Iterator[Shape]:
            turns = np.linspace(0, d.traced, 73)
            points = np.column_stack([360 * turns, self.objective.values(*taylor.rim(d.lr, turns).T)])
            yield Line("wave", points, colour="curve")
            yield Text(
                "name", Phrase("taylor.true"), (180, d.rim.top), 40, 0.5, offset=(0, 114), colour="curve"
            )

        def tracer(d: Reading) -> Iterator[Shape]:
            if 0 < d.traced < 1:
                yield Dot("tracer", taylor.on_rim(d.lr, d.traced), 24, colour="curve")

        axes = Axes("axes", up=Phrase("taylor.on_circle"), grid=False, degrees=True)
        self.add_plot("rim", RIGHT_PLOT, self._rim_window(self.run.lr), axes, hidden=True)
        self.put("rim.true", true)
        self.put("rim.predicted", predicted)
        self.put("plot.tracer", tracer, depth=STEP)
        name = Text("angle", Phrase("taylor.angle"), (RIGHT_PLOT.centre[0], 866), 36, 0.5)
        return [self.fade_in("rim"), self.reveal("key.angle", name)]

    def mark_lowest(self) -> Move:
        """The circle's true lowest point, on the map and on the chart."""
        taylor = self.taylor

        def on_map(d: Reading) -> Iterator[Shape]:
            at = taylor.on_rim(d.lr, d.lowest)
            yield Line("line", (taylor.centre, at), 4, dashed=True, colour="level")
            yield Dot("lowest", at, 20, "diamond", colour="level")

        def on_chart(d: Reading) -> Iterator[Shape]:
            yield Dot("step", (180, taylor.value(d.target)), 28, hollow=True, colour="ball")
            at = 360 * d.lowest, taylor.value(taylor.on_rim(d.lr, d.lowest))
            yield Dot("lowest", at, 20, "diamond", colour="level")

        def key(d: Reading) -> Iterator[Shape]:
            yield Dot("step", (200, 856), 28, hollow=True, colour="ball")
            yield Dot("lowest", (200, 910), 20, "diamond", colour="level")
            for key, turn, y, colour in ("against", 0.5, 868, "ball"), ("lowest", d.lowest, 922, "level"):
                fall = Numeral(taylor.fall(d.lr, turn), decimals=2)
                yield from gauge(f"{key} fall", Phrase(f"taylor.{key}"), fall, (232, y), colour)

        self.derive("lowest", lambda d: taylor.lowest_turn(d.lr))
        layers = {"plot.lowest": on_map, "rim.lowest": on_chart, "key.lowest": key}
        for name, draw in layers.items():
            self.put(name, draw, depth=BALL + 1, hidden=True)
        return self.fade_in(*layers, seconds=0.8)

    def make_room_for(self, lr: float) -> Move:
        side = 2.2 * self.taylor.radius(lr)
        window = Window.centred(self.taylor.centre, side, side).with_equal_scales(self.dials["plot_box"])
        return self.to(1.6, plot=window, rim=self._rim_window(lr))

    def close_on_steps(self) -> list[Move]:
        """A window on the run, with more contours."""
        taylor, self.box = self.taylor, layout.PLOT
        # The room on the left is for the gradient's label.
        left = taylor.on_rim(2.6 * self.run.lr, 0.18)
        window = window_on(np.vstack([taylor.rim(1.3 * self.run.lr), taylor.bottom, left]), 1.2, self.box)
        finer, (x, y) = replace(self._coarse, step=self._coarse.step / 2, count=24), taylor.bottom
        self.keep_window(window)
        self.put("plot.numbers", lambda d: finer.labels(d.view, (x, y), (x, y + 3)), hidden=True)
        more = self.reveal("plot.finer", lambda d: finer.shapes(d.plot), depth=BACK + 1, seconds=1.2)
        return [reframe(self, self.box, window), more]

    def circle_every_step(self) -> Move:
        """From here on the circle goes with the ball, and the first few stay faintly."""
        run = self.run

        def circles(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            renewed = ease(share, LANDED, 1)
            for step in (*range(min(whole, 4)), whole):
                yield Expansion(run, step).circle(run.lr, 0 if step < whole else 1 - renewed)
                if step < min(whole, 4):
                    here, there = point(run.points[step]), point(run.points[step + 1])
                    yield Arrow("step", here, there, 7, colour="ball")
            if renewed:
                yield Expansion(run, whole + 1).circle(run.lr * renewed)

        self.put("plot.circle", circles, depth=1)
        name = Text("name", Phrase("taylor.minimum"), self.taylor.bottom, 36, 0.5, offset=(0, 66))
        self.put("plot.name", name, hidden=True)
        self.put("plot.first", lambda _: self._gradient_at(run.lr, 1), depth=STEP, hidden=True)
        self.hide("plot.ground")
        return self.fade_in("plot.name", "plot.first", "plot.numbers")

    def _closeness(self, window: Window) -> float:
        """From 0 to 1, as the close-up's contours take over from the whole bowl's."""
        return 1 - ease(window.height / self.taylor.radius(self.tiny), 3.2, 7)

    def _ground(self, d: Reading) -> Iterator[Shape]:
        close = self._closeness(d.plot)
        if close < 1:
            yield from self._coarse.shapes(d.plot)
        if close:
            yield from self._fine.shapes(d.plot, close)

    def _levels(self, d: Reading) -> Iterator[Shape]:
        window, (x, y) = d.plot, self.taylor.bottom
        if window.glide:
            return iter(())
        if self._closeness(window):
            left = window.left + 0.08 * window.width
            labels = self._fine.labels(
                d.view, (left, window.bottom), (left, window.top - 0.2 * window.height * d.built)
            )
        else:
            labels = replace(self._coarse, step=2 * self._coarse.step).labels(d.view, (x, y), (x - 9, y))
        centre, radius, gap = self.taylor.centre, self.taylor.radius(d.lr), 30 / d.view.scale[0]
        return (s for s in labels if isinstance(s, Text) and abs(math.dist(s.at, centre) - radius) > gap)

    def _probe(self, d: Reading) -> Iterator[Shape]:
        yield Arrow("reach", self.taylor.centre, d.target, 7, 13, colour="ball")
        yield Dot("probe", d.target, 28, hollow=True, colour="ball")

    def _under(self, name: str, formula: Maths, left: float) -> Move:
        return self.reveal(f"panel.{name}", Text(name, formula, (left, 920), 46))

    def _ramp(self, d: Reading) -> Ramp:
        (x, y), side = self.taylor.centre, d.plot.height * (1 - 0.38 * d.focus)
        return Ramp(self.taylor, Window.centred((x + 0.55 * d.focus * self.level[0], y), side, side))

    def _lap(self, shares: Array) -> Array:
        taylor = self.taylor
        return round_contour(self.objective.hessian(*taylor.centre), taylor.bottom, taylor.centre, shares)

    def _legs(self, d: Reading) -> Iterator[Shape]:
        start, names = self.taylor.centre, [Maths(f"Delta theta_{axis}") for axis in (1, 2)]
        for shape in head_to_tail(start, point(np.add(start, d.move)), names, "ball", d.legs / 2):
            if isinstance(shape, Arrow):
                yield replace(shape, width=7)
            elif isinstance(shape, Text) and shape.offset[0]:
                # There is no room outside the circle, so this name goes past the arrow's tip.
                at, way = point(np.add(start, d.move)), math.copysign(1, d.rise)
                yield replace(
                    shape, at=at, align=0.6, offset=(0, -40 * way), opacity=shape.opacity * d.rise**2
                )
            else:
                yield shape

    def _on_ramp(self, d: Reading) -> Iterator[Shape]:
        """The circle, and each part of the move as a level run and the change that it makes."""
        taylor, place, loss = self.taylor, np.array(self.taylor.centre), self.taylor.loss
        yield Line(
            "circle", d.relief.within(taylor.rim(d.lr, np.linspace(0, 1, 241))), 5, faint=True, colour="rim"
        )
        for axis, (slope, move) in enumerate(zip(taylor.gradient, d.move, strict=True)):
            if share := ramp(d.legs, axis, axis + 1):
                there, change = place + share * move * np.eye(2)[axis], share * move * slope
                ends = (place, loss), (there, loss), (there, loss + change)
                start, level, end = (point(d.relief.at(*each)) for each in ends)
                yield Line(f"slope{axis}", (start, end), 8, colour="slope")
                yield Line(f"rise{axis}", (level, end), 6)
                yield Arrow(f"run{axis}", start, level, 7, colour="ball")
                at, size = between(level, end, 0.5), Numeral(change, decimals=1)
                # Each change is named on the side that the other leaves free.
                below = axis == (d.rise < 0)
                name = _label(f"change{axis}", size, at, offset=(20, 0))
                if below and d.legs > 1:
                    name = replace(name, at=end, align=0.5, offset=(0, 40))
                yield replace(name, opacity=ramp(share, 0.6, 1) * (d.rise**2 if d.legs > 1 else 1))
                place, loss = there, loss + change
        yield Ball("ball", point(d.relief.at(taylor.centre)), colour="ball")

    def _level_move(self, d: Reading) -> Iterator[Shape]:
        """The move along the contour, and a copy that turns until it covers the gradient."""
        start, move, (u, v) = self.taylor.centre, complex(*self.level), self.taylor.gradient
        yield from _triangle(start, move, 0, "ball")
        if d.quarter:
            grown = 1 + (_LONG - 1) * ramp(d.quarter, 0.75, 1)
            copy = _triangle(start, grown * move, ramp(d.quarter, 0, 0.75), "ball")
            yield from (replace(s, name=f"turned {s.name}", opacity=s.opacity * 0.6) for s in copy)
        at = (start[0] + move.real / 2, start[1]), (start[0] + move.real, start[1] + 0.45 * move.imag)
        yield _label("across", Maths("v = {v}", v=v), at[0], align=0.5, offset=(0, 42), colour="ball")
        yield _label("up", Maths("-u = {u}", u=-u), at[1], offset=(46, 0), colour="ball")

    def _gradient_parts(self, d: Reading) -> Iterator[Shape]:
        """The gradient's own two sides, at the scale at which it is drawn."""
        start, tip = self.taylor.centre, self.taylor.on_rim(_LONG * self.tiny, 0)
        corner, (u, v) = (start[0], tip[1]), self.taylor.gradient
        sides = ("v", v, start, corner, 0.6, (24, 0)), ("u", u, corner, tip, 0.1, (0, -36))
        for index, (name, slope, first, last, along, offset) in enumerate(sides):
            if share := ramp(3 * d.built, index, index + 1):
                yield Line(f"side {name}", (first, between(first, last, share)), 6, colour="slope")
                words, at = Maths(name + " = {g}", g=slope), between(first, last, along)
                yield _label(name, words, at, align=index, offset=offset, colour="slope", opacity=share)

    def _gradient_at(self, lr: float, share: float) -> Iterator[Shape]:
        if share:
            start, tip = self.taylor.centre, self.taylor.on_rim(_LONG * lr, 0)
            yield Arrow("gradient", start, between(start, tip, share), 9, colour="slope")
            name = _label("name", Phrase("taylor.shrunk"), tip, size=36, align=1, offset=(-26, 10))
            yield replace(name, colour="slope", opacity=share)

    def _rim_window(self, lr: float) -> Window:
        low = self.taylor.predicted(self.taylor.on_rim(lr, 0.5))
        high = float(self.objective.values(*self.taylor.rim(lr).T).max())
        return Window(-12, 372, low - 0.1 * (high - low), high + 0.1 * (high - low))


def _triangle(at: Point, move: complex, quarters: float, colour: str) -> Iterator[Shape]:
    """A move over its parts along the axes, turned by so many quarters of a turn."""
    turned = np.array((0, move.real, move, 0)) * 1j**quarters
    corners = at + np.column_stack([turned.real, turned.imag])
    yield Area(f"{colour} triangle", corners, colour=colour, opacity=0.3)
    yield Line(f"{colour} sides", corners[:3], 4.5, colour=colour)
    yield Arrow(f"{colour} whole", at, point(corners[2]), 8, colour=colour)
