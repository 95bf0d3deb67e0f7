"""Contours with the red circle of Taylor's approximation, the loss along a move inside it, and its test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, EvenContours, broken_arrow, head_to_tail, right_angle
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point, window_on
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
    write_below,
)

_MIDDLE = Box(460, 182, 1460, 862)
_MAP, _WALK = Box(186, 182, 1000, 770), Box(1176, 182, 1810, 770)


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
        return self.degrees_off(self.run.lr / 4) < 4 and self.degrees_off(self.reaching_rate) > 15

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
    """The dial `lr` sets the circle's radius, and `turn` takes a trial move round it.

    `legs` counts the parts made of a move across and up, which goes `rise` of the way back to its contour.
    """

    def __init__(self, run: Trace) -> None:
        self.taylor = taylor = Expansion(run)
        #: The rate of the circle that is seen close up, and the move to its rim that changes nothing.
        self.tiny = run.lr / 4
        self.level = point(np.subtract(taylor.on_rim(self.tiny, -0.25), taylor.centre))
        fine, least = -taylor.gradient[0] * self.level[0], taylor.value(taylor.bottom)
        self._coarse = EvenContours(run.objective, least, (taylor.loss - least) / 2, 12)
        self._fine = EvenContours(run.objective, taylor.loss - 6 * fine, fine, 12)
        super().__init__(run, box=WIDE_PLOT, readouts=False)
        whole = np.vstack([taylor.rim(self.dials["lr"]), between(taylor.centre, taylor.bottom, 2.3)])
        self.turn(plot=window_on(whole, 1.12, WIDE_PLOT))

    def compose(self) -> None:
        taylor = self.taylor
        self.add_dials(lr=2 * self.run.lr, turn=0.0, legs=0.0, rise=0.5, traced=0.0)
        self.derive("move", lambda d: (self.level[0], self.level[1] * d.rise))
        self.derive("target", lambda d: taylor.on_rim(d.lr, d.turn))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.levels", self._levels, depth=0.5)
        self.put("spacing", lambda d: _spacing(self._fine if self._closeness(d.plot) else self._coarse, d))
        self.put_axes()
        self.put_runs()
        self.put("plot.minimum", Dot("minimum", taylor.bottom, 28, "plus"), depth=BALL + 0.5)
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

    def frame_circle(self, box: Box = _MAP, seconds: float = 1.2) -> Move:
        side = 2.6 * self.taylor.radius(self.tiny)
        return reframe(self, box, Window.centred(self.taylor.centre, side, side), seconds)

    def show_walk(self) -> Move:
        """The move on the map, and beside it the loss along the way."""
        s, fall, length = self.taylor.loss, self._fine.step, sum(self.level)
        window = Window(-0.08 * length, 1.32 * length, s - 2 * fall, s + 1.1 * fall)
        self.add_plot("walk", _WALK, window, Axes("axes", up=Phrase("taylor.walk"), grid=False), hidden=True)
        now = Text("name", Phrase("taylor.now", s=s), (0, s), offset=(20, -26))
        level = Line("level", ((0, s), (window.right, s)), 3, dashed=True, colour="muted")
        name = Text("name", Phrase("taylor.distance"), (window.right, window.bottom), 34, 1, offset=(0, -14))
        self.put("walk.name", replace(name, colour="muted"))
        self.put("walk.now", (level, now, Ball("ball", (0, s), colour="ball")), depth=BALL)
        self.put("walk.legs", self._walk)
        self.put("plot.legs", self._legs, depth=STEP)
        return self.fade_in("walk")

    def write_slope(self, axis: int) -> Move:
        text = f"slope({'uv'[axis]}) = partial L slash partial theta_{axis + 1} = slope({{g}})"
        return write_below(self, f"slope{axis}", Maths(text, g=self.taylor.gradient[axis]))

    def write_change(self, axis: int) -> Move:
        g, move = self.taylor.gradient[axis], self.read().move[axis]
        term = f"slope({'uv'[axis]}) thin ball(Delta theta_{axis + 1})"
        text = Maths(term + " = slope({g}) times ball({move}) = {change}", g=g, move=move, change=g * move)
        return write_below(self, f"change{axis}", text, _WALK.left)

    def write_sum(self) -> Move:
        s, (one, two) = self.taylor.loss, np.multiply(self.taylor.gradient, self.read().move)
        text = Maths("s - {one} + {two} = rim({sum})", one=-one, two=two, sum=s + one + two)
        return write_below(self, "sum", text, _WALK.left + 160)

    def show_losses(self) -> Move:
        """The predicted and the true loss at the end of the move."""
        taylor = self.taylor

        def losses(d: Reading) -> Iterator[Shape]:
            end = point(np.add(taylor.centre, d.move))
            for row, (name, loss, colour) in enumerate(
                (("predicted", taylor.predicted(end), "rim"), ("true", taylor.value(end), "curve"))
            ):
                at = _WALK.left + 30, _WALK.top + 56 + 58 * row
                yield from gauge(name, Phrase(f"taylor.{name}"), Numeral(loss, decimals=2), at, colour)

        return self.reveal("panel.losses", losses)

    def turn_a_quarter(self) -> Move:
        """A copy of the move's triangle turns, until its sides are in proportion to the gradient's parts."""
        start, (across, up) = self.taylor.centre, self.level

        def triangle(turn: float, colour: str) -> Iterator[Shape]:
            turned = np.array((0, across, across + up * 1j, 0)) * np.exp(2j * np.pi * turn)
            corners = start + np.column_stack([turned.real, turned.imag])
            yield Area(f"{colour} triangle", corners, colour=colour, opacity=0.25)
            yield Line(f"{colour} sides", corners[:3], 4.5, colour=colour)
            yield Arrow(f"{colour} whole", start, point(corners[2]), 8, colour=colour)

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            yield from triangle(0, "ball")
            yield from triangle(0.25 * ramp(share, 0.1, 0.8), "slope")
            places = ((-up / 2, across), 0.5, (0, -62)), ((0, 0.68 * across), 0, (24, 0))
            for name, g, (at, align, offset) in zip("uv", self.taylor.gradient, places, strict=True):
                size = Text(
                    name, Maths(name + " = {g}", g=g), point(np.add(start, at)), 40, align, True, offset
                )
                yield replace(size, halo=True, colour="slope", opacity=ramp(share, 0.8, 1))
            words = Phrase("taylor.shrunk", name=Phrase("taylor.gradient"))
            title = Text("shrunk", words, (start[0], start[1] + across), 38, 0, True, (50, -62), halo=True)
            yield replace(title, colour="slope", opacity=ramp(share, 0.8, 1))

        return grow(self, "plot.quarter", shapes, 3.2, STEP - 1)

    def mark_right_angle(self) -> Move:
        return self.reveal(
            "plot.square", lambda d: right_angle(self.taylor.centre, self.level, d.view), depth=3
        )

    def name_contour(self) -> Move:
        ends = self.taylor.rim(self.tiny, np.array((0.25, 0.75)))
        at = point(ends[1])
        name = Text("name", Phrase("taylor.contour"), at, 36, offset=(22, -16), halo=True, colour="level")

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
            words = Phrase("taylor.cut_short", name=Phrase("taylor.gradient"))
            yield Text("name", words, far, 36, offset=(50, 34), halo=True, colour="slope")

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

    def turn_to(self, across: float, up: float) -> float:
        """The turn at which the trial move goes this way."""
        u, v = self.taylor.gradient
        return (math.atan2(up, across) - math.atan2(v, u)) / math.tau % 1

    def show_prediction(self) -> Move:
        """Taylor's sum for the trial move."""
        taylor = self.taylor

        def parts(d: Reading) -> Iterator[Content]:
            yield Numeral(taylor.loss)
            for change in (np.subtract(d.target, taylor.centre) * taylor.gradient).tolist():
                yield from (Maths("+" if change > -0.005 else "-"), Numeral(abs(change), decimals=2))
            yield from (Maths("="), Numeral(taylor.predicted(d.target), decimals=2))

        return self.reveal("panel.numbers", lambda d: _working("predicted", list(parts(d)), 420, "rim"))

    def show_fall(self) -> Move:
        """The same prediction, from the shadow alone."""
        taylor = self.taylor

        def fall(d: Reading) -> Iterator[Shape]:
            shadow = -taylor.radius(d.lr) * math.cos(math.tau * d.turn)
            factors = Numeral(taylor.steepness, 3), Maths("times"), Numeral(shadow, decimals=3)
            result = Maths("="), Numeral(taylor.steepness * shadow, decimals=2)
            return _working("fall", (*factors, *result), 660, "ink")

        return self.reveal("panel.fall", fall)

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
        return self.reveal("rate", lambda d: gauge("rate", Maths("eta ="), Numeral(d.lr, 3), at))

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
            # The right edge is labelled only below the move's own labels.
            left, right = window.left + 0.06 * window.width, window.right - 0.05 * window.width
            edges = (left, window.top), (right, window.bottom + 0.4 * window.height)
            return (s for top in edges for s in self._fine.labels(d.view, (top[0], window.bottom), top))
        return self._coarse.labels(d.view, (x, y), (x + 9, y) if window.right > x + 2 else (x - 3.7, y))

    def _probe(self, d: Reading) -> Iterator[Shape]:
        yield Arrow("reach", self.taylor.centre, d.target, 7, 13, colour="ball")
        yield Dot("probe", d.target, 28, hollow=True, colour="ball")

    def _legs(self, d: Reading) -> Iterator[Shape]:
        start, sizes = self.taylor.centre, [Numeral(size, 2) for size in d.move]
        for shape in head_to_tail(start, point(np.add(start, d.move)), sizes, "ball", d.legs / 2):
            # The upright part's label must clear the circle.
            yield replace(shape, offset=(44, 8)) if isinstance(shape, Text) and shape.offset[0] else shape

    def _walk(self, d: Reading) -> Iterator[Shape]:
        """Each part of the move as a slope, over the triangle of its run and its rise."""
        start, floor = (0.0, self.taylor.loss), self.taylor.loss - self._fine.step
        for axis, (g, move) in enumerate(zip(self.taylor.gradient, d.move, strict=True)):
            share, end = ramp(d.legs, axis, axis + 1), (start[0] + move, start[1] + g * move)
            foot, top = (start[0], floor), end if axis else start
            label = partial(Text, size=38, middle=True, opacity=ramp(share, 0.6, 1))
            yield Line(f"slope{axis}", (start, between(start, end, share)), 7, colour="slope", opacity=share)
            yield Arrow(f"run{axis}", foot, (start[0] + share * move, floor), 5, colour="ball", opacity=share)
            yield Line(f"rise{axis}", (top, (top[0], floor)), 3, dashed=True, opacity=share)
            yield label(f"move{axis}", Phrase(f"taylor.move{axis + 1}"), foot, offset=(14, 40), colour="ball")
            change = Numeral(g * move, decimals=1)
            yield label(f"change{axis}", change, between((top[0], floor), top, 0.4), offset=(16, 0))
            name = Phrase(f"taylor.slope{axis + 1}", slope=g)
            yield label(f"name{axis}", name, foot, offset=(14, 92), colour="slope")
            start = end

    def _rim_window(self, lr: float) -> Window:
        low = self.taylor.predicted(self.taylor.on_rim(lr, 0.5))
        high = float(self.objective.values(*self.taylor.rim(lr).T).max())
        return Window(-12, 372, low - 0.1 * (high - low), high + 0.1 * (high - low))


def _working(key: str, parts: Sequence[Content], y: float, colour: str) -> Iterator[Shape]:
    yield Text(
        key, Phrase(f"taylor.{key}"), (layout.PANEL.left, y), 42, fit=layout.PANEL.width, colour=colour
    )
    yield from side_by_side(parts, (layout.PANEL.left, y + 76), size=52, colour=colour)


def _spacing(contours: EvenContours, d: Reading) -> Iterator[Shape]:
    at = d.plot_box.left + 60, d.plot_box.top - 18
    yield Text("spacing", Phrase("taylor.spacing", step=contours.step), at, 36, colour="level")
