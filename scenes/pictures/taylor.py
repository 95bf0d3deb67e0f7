"""Contours with the red circle of Taylor's approximation, the plane that it describes, and its test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Trace
from gd_core.frames import LANDED, EvenContours, broken_arrow, head_to_tail, right_angle
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_video import ContourBoard
from gd_video.picture import (
    BACK,
    BALL,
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
    side_by_side,
)

_MIDDLE = Box(460, 182, 1460, 862)
# The raised circle on the page: its floor's centre, a radius along θ₁ and along θ₂, and how high it stands.
_FLOOR, _RADII = np.array((660, 765)), np.array([(330, 0), (150, -95)])
_LIFT, _TILT = 345, 150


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
        """Whether the loss is a quadratic bowl, in which each slope is a multiple of its own parameter."""
        here, *others = (self.run.objective.hessian(*at) for at in self.rim(self.run.lr)[::25])
        is_plain = np.allclose(here.diagonal() * self.centre, self.gradient)
        return bool(is_plain and np.allclose(others, here) and np.linalg.eigvalsh(here).min() > 0)

    def swings_away(self) -> bool:
        """Whether the true lowest point is against the gradient on a small circle, and not on a large one."""
        return self.degrees_off(self.run.lr / 5) < 3 and self.degrees_off(self.reaching_rate) > 15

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

    def value(self, at: Point) -> float:
        return self.run.objective.value(*at)

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def circle(self, lr: float, lit: float = 1.0) -> Circle:
        """A circle that is no longer `lit` stays as a faint ring."""
        radius = self.radius(lr)
        return Circle("circle", self.centre, radius, 3 + 3 * lit, colour="rim", opacity=0.4 + 0.6 * lit)


class TaylorBoard(ContourBoard):
    """The dial `lr` sets the circle's radius, and `turn` takes a trial move round it."""

    def __init__(self, run: Trace) -> None:
        self.taylor = taylor = Expansion(run)
        #: The rate of the first circle.
        self.opening = 2 * run.lr
        #: The rate of the circle that is seen close up, and where a move inside that circle ends.
        self.tiny = run.lr / 5
        self.example = point(taylor.centre + self.tiny * np.array((7, -5)))
        fine, least = taylor.radius(self.tiny) * taylor.steepness / 2, taylor.value(taylor.bottom)
        self._coarse = EvenContours(run.objective, least, (taylor.loss - least) / 2, 12)
        self._fine = EvenContours(run.objective, taylor.loss - 6 * fine, fine, 12)
        super().__init__(run, box=WIDE_PLOT, readouts=False)
        whole = np.vstack([taylor.rim(self.opening), between(taylor.centre, taylor.bottom, 2.3)])
        self.turn(plot=window_on(whole, 1.12, WIDE_PLOT))

    def compose(self) -> None:
        taylor = self.taylor
        self.add_dials(lr=self.opening, turn=0.0, raised=0.0, legs=0.0, traced=0.0)
        self.derive("target", lambda d: taylor.on_rim(d.lr, d.turn))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.levels", self._levels, depth=0.5)
        self.put("spacing", lambda d: _spacing(self._fine if self._closeness(d.plot) else self._coarse, d))
        self.put_axes()
        self.put_runs()
        self.put("plot.minimum", Dot("minimum", taylor.bottom, 28, "plus"), depth=BALL - 1)
        self.put("plot.circle", lambda d: [taylor.circle(d.lr)], depth=1)
        self.put("plot.probe", self._probe, depth=STEP)

    def show_trial(self) -> list[Move]:
        """The directions tried so far, and the loss before and after the present one."""

        def tried(d: Reading) -> Iterator[Shape]:
            for end in self.taylor.rim(d.lr, np.arange(0.125, min(d.turn, 1), 0.125)):
                yield Arrow("tried", self.taylor.centre, point(end), 4, colour="ball", opacity=0.5)

        self.put("plot.tried", tried, depth=STEP - 1)
        before = Gauge(Phrase("taylor.before"), lambda _: Numeral(self.taylor.loss, decimals=2), "curve")
        after = Gauge(Phrase("taylor.probed"), lambda d: Numeral(self.taylor.value(d.target), decimals=2))
        return [gauge_below(self, "before", before, 460), gauge_below(self, "after", after, 1060)]

    def point_uphill(self) -> Move:
        start, tip = self.taylor.centre, self.taylor.on_rim(self.dials["lr"], 0)
        name = Text("name", Phrase("taylor.uphill"), tip, 36, 1, offset=(-40, 6), halo=True, colour="slope")
        return self.reveal(
            "plot.uphill", (Arrow("arrow", start, tip, 8, colour="slope"), name), depth=STEP + 1
        )

    def close_in(self) -> Move:
        return self.frame_circle(_MIDDLE, 3.2)

    def frame_circle(self, box: Box, seconds: float = 1.2) -> Move:
        side = 2.6 * self.taylor.radius(self.tiny)
        return reframe(self, box, Window.centred(self.taylor.centre, side, side), seconds)

    def show_plane(self) -> Move:
        """The circle, which the dial `raised` lifts off the map. `legs` counts the moves made on it."""
        self.put("plane.floor", self._floor, hidden=True)
        self.put("plane.disc", self._disc, hidden=True)
        self.put("plane.moves", self._moves, hidden=True)
        return self.fade_in("plane.floor", "plane.disc", "plane.moves", seconds=0.2)

    def write_slope(self, axis: int) -> Move:
        name, curvature = f"theta_{axis + 1}", self.objective.hessian(*self.taylor.centre)[axis, axis]
        text = f"slope({'uv'[axis]}) = display((partial L) / (partial {name})) = {{a}} {name} = slope({{g}})"
        return self.write(
            f"slope{axis}", Maths(text, a=curvature, g=self.taylor.gradient[axis]), paragraph=True
        )

    def write_change(self, axis: int) -> Move:
        g, move = self.taylor.gradient[axis], self.example[axis] - self.taylor.centre[axis]
        term = f"slope({'uv'[axis]}) thin ball(Delta theta_{axis + 1})"
        text = term + " = slope({g}) times ball({move:()}) = {change}"
        return self.write(f"change{axis}", Maths(text, g=g, move=move, change=g * move))

    def show_losses(self) -> list[Move]:
        taylor, end = self.taylor, self.example
        one, two = np.subtract(taylor.centre, end) * taylor.gradient
        total = Maths(
            "{s} - {one} - {two} = rim({sum})", s=taylor.loss, one=one, two=two, sum=taylor.predicted(end)
        )
        return [
            self.write("predicted", Phrase("taylor.predicted"), paragraph=True, colour="rim"),
            self.write("total", total, indent=30),
            self.write("true", Phrase("taylor.true"), paragraph=True, colour="curve"),
            self.write("value", Numeral(taylor.value(end), 3), indent=30, colour="curve"),
        ]

    def draw_gradient(self) -> Move:
        """The gradient and its two parts, scaled down to the circle."""
        start, tip = self.taylor.centre, self.taylor.on_rim(self.tiny, 0)
        name = Phrase("taylor.scaled", times=round(1 / self.tiny))

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            yield from head_to_tail(start, tip, list(map(Numeral, self.taylor.gradient)), "slope", share)
            yield from self._arrow_in_box(0, "slope", share)
            yield Text("name", name, tip, 36, 0.3, offset=(0, -58), halo=True, colour="slope", opacity=share)

        return grow(self, "plot.parts", shapes, 1.8)

    def turn_a_quarter(self) -> Move:
        """A copy of the scaled gradient turns, and its parts are named at the same scale."""
        u, v = self.taylor.gradient

        def shapes(d: Reading, share: float) -> Iterator[Shape]:
            yield from self._arrow_in_box(-0.25 * ramp(share, 0, 0.7), "ball", 1)
            yield from self._parts_across(d, (v, -u), "ball", ramp(share, 0.7, 1))

        return grow(self, "plot.quarter", shapes, 3.0)

    def move_across(self) -> Move:
        start, end = self.taylor.centre, self.taylor.on_rim(self.tiny, -0.25)

        def shapes(d: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("whole", start, between(start, end, share), 8, colour="ball")
            yield from self._parts_across(d, point(np.subtract(end, start)), "ball", share)

        return grow(self, "plot.across", shapes, 1.8)

    def name_contour(self) -> Move:
        ends = self.taylor.rim(self.tiny, np.array((0.25, 0.75)))
        at = self.taylor.on_rim(1.3 * self.tiny, 0.25)
        name = Text(
            "name", Phrase("taylor.contour"), at, 36, 0.5, offset=(-10, -26), halo=True, colour="level"
        )

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            first, last = map(point, ends)
            yield Line("contour", (last, between(last, first, share)), 5, colour="curve")
            yield replace(name, opacity=share)

        return grow(self, "plot.contour", shapes, 1.2, depth=2)

    def show_gradient(self) -> Move:
        """The gradient, cut short, on its line."""
        start, far = self.taylor.centre, self.taylor.on_rim(1.4 * self.tiny, 0)

        def gradient(d: Reading) -> Iterator[Shape]:
            yield Line("axis", (start, between(start, far, -1)), 3, colour="slope", opacity=0.5)
            yield from broken_arrow(start, far, d.view)
            for line, key in enumerate(("gradient", "cut_short")):
                name = Text(f"{key} name", Phrase(f"taylor.{key}"), far, 36, 1, halo=True, colour="slope")
                yield replace(name, offset=(-30, 34 + 46 * line))

        return self.reveal("plot.gradient", gradient, depth=STEP - 2)

    def show_shadow(self) -> list[Move]:
        """The move as one part on the gradient's line and one along the contour."""
        taylor, start = self.taylor, self.taylor.centre

        def shadow(d: Reading) -> Iterator[Shape]:
            share = math.cos(2 * math.pi * d.turn)
            foot = between(start, taylor.on_rim(d.lr, 0), share)
            yield Line("along", (d.target, foot), 4, dashed=True)
            yield Line("shadow", (start, foot), 22, opacity=0.45)
            name, at = Phrase("taylor.shadow_name"), between(start, foot, 0.6)
            yield Text("name", name, at, 38, 1, offset=(-30, 24), halo=True, opacity=ease(-share, 0.1, 0.3))

        self.turn(turn=0.75)
        return [self.fade_in("plot.probe"), self.reveal("plot.shadow", shadow, depth=STEP - 1)]

    def show_change(self) -> Move:
        def change(d: Reading, top: float) -> Iterator[Shape]:
            length, left = self.taylor.steepness, layout.PANEL.left
            number = self.taylor.predicted(d.target) - self.taylor.loss
            parts = Maths("="), Numeral(-length, 3), Maths("times"), Numeral(-number / length, decimals=4)
            yield from side_by_side(parts, (left, top), size=42)
            for part in side_by_side(
                (Maths("approx"), Numeral(number, decimals=2)), (left, top + 90), size=64
            ):
                yield replace(part, name=f"result {part.name}", colour="rim")

        return self.panel.show("number", change)

    def settle_probe(self) -> Move:
        """On to the lowest point, which is half a turn from the gradient."""
        return self.to(1.6, turn=0.5)

    def state_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(layout.PANEL.left - 10, 360, layout.RIGHT, 500))

    def state_condition(self) -> Move:
        at, words = (layout.PANEL.centre[0], 320), Phrase("taylor.condition")
        return self.reveal("condition", Text("words", words, at, 44, 0.5, fit=layout.PANEL.width))

    def show_rate(self) -> Move:
        at = layout.PANEL.left, 600
        return self.reveal("rate", lambda d: gauge("rate", Maths("eta ="), Numeral(d.lr, 2), at))

    def show_radius(self) -> Move:
        at, words = (layout.PANEL.left, 670), Phrase("taylor.radius")
        return self.reveal("radius", Text("words", words, at, fit=layout.PANEL.width, colour="rim"))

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
        self.add_plot("rim", RIGHT_PLOT, self._rim_window(self.tiny), axes, hidden=True)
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
            lowest = Phrase("taylor.lowest", angle=round(360 * abs(d.lowest - 0.5)))
            yield Dot("step", (200, 856), 28, hollow=True, colour="ball")
            yield Text("step name", Phrase("taylor.against"), (232, 868), colour="ball")
            yield Dot("lowest", (200, 910), 20, "diamond", colour="level")
            yield Text("lowest name", lowest, (232, 922), colour="level")

        self.derive("lowest", lambda d: taylor.lowest_turn(d.lr))
        layers = {"plot.lowest": on_map, "rim.lowest": on_chart, "key.lowest": key}
        for name, draw in layers.items():
            self.put(name, draw, depth=BALL + 1, hidden=True)
        return self.fade_in(*layers, seconds=0.8)

    def make_room_for(self, lr: float) -> Move:
        side = 2.2 * self.taylor.radius(lr)
        window = Window.centred(self.taylor.centre, side, side).with_equal_scales(self.dials["plot_box"])
        return self.to(2.6, plot=window, rim=self._rim_window(lr))

    def close_on_steps(self) -> list[Move]:
        """A window on the run, with more contours."""
        taylor, self.box = self.taylor, layout.PLOT
        window = window_on(np.vstack([taylor.rim(self.run.lr), taylor.bottom]), 1.3, self.box)
        finer, (x, y) = replace(self._coarse, step=self._coarse.step / 4, count=16), taylor.bottom
        self.keep_window(window)
        self.put("plot.numbers", lambda d: finer.labels(d.view, (x, y), (x, y + 3)), hidden=True)
        more = self.reveal("plot.finer", lambda d: finer.shapes(d.plot), depth=BACK + 1, seconds=1.2)
        return [reframe(self, self.box, window), more, self.reveal("spacing", lambda d: _spacing(finer, d))]

    def aim_at_minimum(self) -> Move:
        start, bottom = self.taylor.centre, self.taylor.bottom

        def line(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("direct", (start, between(start, bottom, share)), 4, dashed=True, colour="level")
            for name, at, align, offset, colour in (
                ("shortest", between(start, bottom, 0.5), 0, (20, -22), "level"),
                ("steepest", point(self.run.points[7]), 1, (-10, 72), "ball"),
            ):
                words = Text(name, Phrase(f"taylor.{name}"), at, 38, align, offset=offset, halo=True)
                yield replace(words, colour=colour, opacity=share)

        return grow(self, "plot.direct", line, 1.6, depth=2)

    def circle_every_step(self) -> Move:
        """From here on the circle goes with the ball, and the first few stay faintly."""
        run = self.run

        def circles(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            renewed = ease(share, LANDED, 1)
            for step in (*range(min(whole, 4)), whole):
                yield Expansion(run, step).circle(run.lr, 0 if step < whole else 1 - renewed)
            if renewed:
                yield Expansion(run, whole + 1).circle(run.lr * renewed)

        self.put("plot.circle", circles, depth=1)
        name = Text("name", Phrase("taylor.minimum"), self.taylor.bottom, 36, 0.5, offset=(0, 66))
        self.put("plot.name", name, hidden=True)
        self.hide("plot.ground")
        return self.fade_in("plot.name", "plot.numbers")

    def _closeness(self, window: Window) -> float:
        """From 0 to 1, as the close-up's contours take over from the whole bowl's."""
        return 1 - ease(window.height / self.taylor.radius(self.tiny), 3, 7)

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
            x = window.right - 0.05 * window.width
            return self._fine.labels(d.view, (x, window.bottom), (x, window.top))
        return self._coarse.labels(d.view, (x, y), (x + 9, y) if window.right > x + 2 else (x - 3.7, y))

    def _probe(self, d: Reading) -> Iterator[Shape]:
        yield Arrow("reach", self.taylor.centre, d.target, 7, 13, colour="ball")
        yield Dot("probe", d.target, 28, hollow=True, colour="ball")

    def _arrow_in_box(self, turn: float, colour: str, opacity: float) -> Iterator[Shape]:
        """The scaled gradient as the diagonal of its two parts, turned about the ball."""
        start, (u, v) = self.taylor.centre, self.taylor.gradient
        turned = self.tiny * np.array((0, u, u + v * 1j, v * 1j, 0)) * np.exp(2j * np.pi * turn)
        corners = start + np.column_stack([turned.real, turned.imag])
        yield Area("box", corners, colour=colour, opacity=0.2 * opacity)
        yield Arrow("whole", start, point(corners[2]), 8, colour=colour, opacity=opacity)

    def _parts_across(self, d: Reading, sizes: Point, colour: str, share: float) -> Iterator[Shape]:
        """The two parts of the radius that lies at right angles to the gradient."""
        start, end = self.taylor.centre, self.taylor.on_rim(self.tiny, -0.25)
        for shape in head_to_tail(start, end, [Numeral(size, 3) for size in sizes], colour, share):
            # The upright part's label must clear the circle.
            yield (
                replace(shape, offset=(46, 0)) if isinstance(shape, Text) and shape.name == "size1" else shape
            )
        if share:
            yield from right_angle(start, point(np.subtract(end, start)), d.view)

    def _raise(self, places: ArrayLike, d: Reading, *, on_floor: bool = False) -> Array:
        """Where places of the map are on the page: on the plane, or on the floor beneath it."""
        taylor = self.taylor
        moves = np.subtract(places, taylor.centre) / taylor.radius(self.tiny)
        heights = (_LIFT + _TILT * moves @ taylor.gradient / taylor.steepness) * (not on_floor)
        raised = _FLOOR + moves @ _RADII - np.multiply.outer(heights, (0, 1))
        page: Array = (1 - d.raised) * Viewport(d.plot_box, d.plot).to_page(places) + d.raised * raised
        return page

    def _floor(self, d: Reading) -> Iterator[Shape]:
        shown, rim = ease(d.raised, 0.6, 1), self.taylor.rim(self.tiny)
        corners = self._raise(Box.around(rim).grown(self.tiny / 2).outline(), d, on_floor=True)
        yield Area("floor", corners, colour="muted", opacity=0.1 * shown)
        yield Line(
            "circle", self._raise(rim, d, on_floor=True), 3, faint=True, colour="rim", opacity=shown / 2
        )
        origin, across, _, back = map(point, corners[:4])
        for name, content, tip, offset in (
            ("across", Maths("theta_1"), across, (34, 28)),
            ("back", Maths("theta_2"), back, (-90, 8)),
            ("up", Phrase("taylor.loss"), (origin[0], 220), (0, -18)),
        ):
            yield Arrow(name, origin, tip, 3, colour="muted", opacity=shown)
            yield Text(f"{name} name", content, tip, align=0.5, offset=offset, opacity=shown)

    def _disc(self, d: Reading) -> Iterator[Shape]:
        """The circle on the plane, shaded between the plane's contours."""
        taylor, shown = self.taylor, ease(d.raised, 0.6, 1)
        for steps in (2, 1, 0, -1):
            level, turn = taylor.loss + steps * self._fine.step, math.acos(steps / 2) / math.tau
            arc = self._raise(taylor.rim(self.tiny, np.linspace(turn, 1 - turn, 49)), d)
            yield Area("band", np.vstack([arc, arc[:1]]), colour="curve", tint=self._fine.tint(level))
            if turn:
                yield Line("contour", arc[[0, -1]], 2.5, faint=True, colour="curve", opacity=0.7)
                loss = Text(f"level{steps}", Numeral(level, 3), point(arc[0]), 36, 1, True, (-26, 0))
                yield replace(loss, colour="level", opacity=shown)
        yield Line("rim", self._raise(taylor.rim(self.tiny), d), colour="rim")

    def _moves(self, d: Reading) -> Iterator[Shape]:
        """Each move on the floor, and the change that it makes on the plane above."""
        start, end, shown = self.taylor.centre, self.example, ease(d.raised, 0.6, 1)
        stops = start, (end[0], start[1]), end
        above, below = ([point(at) for at in self._raise(stops, d, on_floor=low)] for low in (False, True))
        yield Line("post", (below[0], above[0]), 2.5, dashed=True, faint=True, opacity=shown)
        for axis, change in enumerate((np.subtract(end, start) * self.taylor.gradient).tolist()):
            if share := ramp(d.legs, axis, axis + 1):
                top, foot = (between(ends[axis], ends[axis + 1], share) for ends in (above, below))
                yield Line("post", (foot, top), 2.5, dashed=True, faint=True)
                yield Arrow(f"move{axis}", below[axis], foot, 7, colour="ball")
                yield Arrow(f"fall{axis}", above[axis], top, 7, colour="slope")
                name = Text(
                    f"name{axis}", Maths(f"Delta theta_{axis + 1}"), foot, colour="ball", opacity=share
                )
                yield replace(name, offset=(76, 14) if axis else (-210, -30), halo=True)
                size = Text(f"change{axis}", Numeral(change, decimals=2), top, align=1, halo=True)
                yield replace(size, offset=(-26, -14) if axis else (-90, 36), colour="slope", opacity=share)
        yield Ball("ball", above[0], colour="ball")
        now = Phrase("taylor.now", s=self.taylor.loss)
        yield Text("now", now, above[0], align=0.4, offset=(0, -48), halo=True, opacity=shown)

    def _rim_window(self, lr: float) -> Window:
        low = self.taylor.predicted(self.taylor.on_rim(lr, 0.5))
        high = float(self.objective.values(*self.taylor.rim(lr).T).max())
        return Window(-12, 372, low - 0.1 * (high - low), high + 0.1 * (high - low))


def _spacing(contours: EvenContours, d: Reading) -> Iterator[Shape]:
    at = d.plot_box.left + 60, d.plot_box.top - 18
    yield Text("spacing", Phrase("taylor.spacing", step=contours.step), at, 36, colour="level")
