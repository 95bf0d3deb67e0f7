"""Contours with the red circle of Taylor's approximation, the plane that it describes, and its test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, EvenContours, broken_arrow, head_to_tail, right_angle
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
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
)

_MIDDLE = Box(460, 182, 1460, 862)
# The plane on the page: its highest corner, the level moves along θ₁ and θ₂, and its whole fall.
_CORNER, _LEVEL_MOVES, _FALL = np.array((1380, 235)), np.array([(270, 55), (-220, 95)]), 320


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
        here, *others = (self.run.objective.hessian(*at) for at in self.rim(self.run.lr)[::25])
        return bool(np.allclose(others, here) and np.linalg.eigvalsh(here).min() > 0)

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
        #: The rate of the circle that is seen close up, and where a move inside that circle ends.
        self.tiny = run.lr / 5
        self.example = point(taylor.centre + self.tiny * np.array((7, -5)))
        fine, least = taylor.radius(self.tiny) * taylor.steepness / 2, taylor.value(taylor.bottom)
        self._coarse = EvenContours(run.objective, least, (taylor.loss - least) / 2, 12)
        self._fine = EvenContours(run.objective, taylor.loss - 6 * fine, fine, 12)
        super().__init__(run, box=WIDE_PLOT, readouts=False)
        whole = np.vstack([taylor.rim(2 * run.lr), between(taylor.centre, taylor.bottom, 2.3)])
        self.turn(plot=window_on(whole, 1.12, WIDE_PLOT))

    def compose(self) -> None:
        taylor = self.taylor
        self.add_dials(lr=2 * self.run.lr, turn=0.0, legs=0.0, slid=0.0, traced=0.0)
        self.derive("target", lambda d: taylor.on_rim(d.lr, d.turn))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.levels", self._levels, depth=0.5)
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
        """A patch of the map, and the same patch in relief. The dial `legs` counts the moves made on it."""
        start, end = self.taylor.centre, self.example
        names = Maths("Delta theta_1"), Maths("Delta theta_2")

        def moves(d: Reading) -> Iterator[Shape]:
            patch = Window(start[0], end[0], end[1], start[1]).outline()
            yield Area("patch", patch, colour="curve", opacity=0.3)
            yield from head_to_tail(start, end, names, "ball", min(d.legs, 1) / 2)
            top, share = between(start, (end[0], start[1]), d.slid), ramp(d.legs, 1, 2)
            foot = top[0], end[1]
            yield Arrow("second", top, between(top, foot, share), 4.5, colour="ball")
            name = Text("name", names[1], between(top, foot, 0.6), 38, 1, True, (-24, 0), halo=True)
            yield replace(name, colour="ball", opacity=share)

        self.put("plot.moves", moves, depth=STEP, hidden=True)
        self.put("plane.relief", self._plane, hidden=True)
        return self.fade_in("plot.moves", "plane.relief", seconds=0.8)

    def show_losses(self) -> list[Move]:
        taylor, end = self.taylor, self.example
        predicted = Gauge(Phrase("taylor.predicted"), lambda _: Numeral(taylor.predicted(end), 3), "rim")
        true = Gauge(Phrase("taylor.true"), lambda _: Numeral(taylor.value(end), 3), "curve")
        return [gauge_below(self, "predicted", predicted, 1180), gauge_below(self, "true", true, 1570)]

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
        start, end = self.taylor.centre, self.taylor.on_rim(self.tiny, -0.25)
        sizes = [Numeral(size, 3) for size in np.subtract(end, start).tolist()]

        def shapes(d: Reading, share: float) -> Iterator[Shape]:
            yield from self._arrow_in_box(-0.25 * ramp(share, 0, 0.7), "ball", 1)
            yield from head_to_tail(start, end, sizes, "ball", ramp(share, 0.7, 1))
            if share > 0.7:
                yield from right_angle(start, point(np.subtract(end, start)), d.view)

        return grow(self, "plot.quarter", shapes, 3.0)

    def name_contour(self) -> Move:
        ends = self.taylor.rim(self.tiny, np.array((0.25, 0.75)))
        at = self.taylor.on_rim(1.3 * self.tiny, 0.25)
        name = Text(
            "name", Phrase("taylor.contour"), at, 36, 0.5, offset=(-10, -26), halo=True, colour="level"
        )
        return self.reveal("plot.contour", (Line("contour", ends, 5, colour="curve"), name), depth=2)

    def show_shadow(self) -> list[Move]:
        """The gradient's line, and the move as one part on that line and one along the contour."""
        taylor = self.taylor
        start, far = taylor.centre, taylor.on_rim(1.4 * self.tiny, 0)

        def gradient(d: Reading) -> Iterator[Shape]:
            yield Line("axis", (start, between(start, far, -1)), 3, dashed=True, colour="slope")
            yield from broken_arrow(start, far, d.view)
            for line, key in enumerate(("gradient", "cut_short")):
                name = Text(f"{key} name", Phrase(f"taylor.{key}"), far, 34, 1, halo=True, colour="slope")
                yield replace(name, offset=(-30, 34 + 46 * line))

        def shadow(d: Reading) -> Iterator[Shape]:
            share = math.cos(2 * math.pi * d.turn)
            foot = between(start, taylor.on_rim(d.lr, 0), share)
            yield Line("along", (d.target, foot), 4, dashed=True)
            yield Line("shadow", (start, foot), 22, opacity=0.45)
            name, at = Phrase("taylor.shadow_name"), between(start, foot, 0.6)
            yield Text("name", name, at, 38, 1, offset=(-30, 24), halo=True, opacity=ease(-share, 0.1, 0.3))

        self.turn(turn=0.75)
        shown = self.reveal("plot.gradient", gradient, depth=STEP - 2), self.fade_in("plot.probe")
        return [*shown, self.reveal("plot.shadow", shadow, depth=STEP - 1)]

    def show_change(self) -> Move:
        def change(d: Reading, top: float) -> Iterator[Shape]:
            number = Numeral(self.taylor.predicted(d.target) - self.taylor.loss, decimals=2)
            return gauge("change", Maths("="), number, (layout.PANEL.left, top), "rim")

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
        """Both losses against the angle from the gradient, as far round as the dial `traced`."""
        taylor = self.taylor

        def waves(d: Reading) -> Iterator[Shape]:
            turns = np.linspace(0, d.traced, 73)
            rim = taylor.rim(d.lr, turns)
            true, predicted = self.objective.values(*rim.T), list(map(taylor.predicted, rim))
            yield Line("true", np.column_stack([360 * turns, true]), colour="curve")
            yield Line("predicted", np.column_stack([360 * turns, predicted]), 4.5, dashed=True, colour="rim")
            for line, (name, colour) in enumerate((("true", "curve"), ("predicted", "rim"))):
                words, at = Phrase(f"taylor.{name}"), (180, d.rim.top)
                yield Text(f"{name} name", words, at, align=0.5, offset=(0, 60 + 54 * line), colour=colour)

        def tracer(d: Reading) -> Iterator[Shape]:
            if 0 < d.traced < 1:
                yield Dot("tracer", taylor.on_rim(d.lr, d.traced), 24, colour="curve")

        axes = Axes("axes", up=Phrase("taylor.on_circle"), grid=False, degrees=True)
        self.add_plot("rim", RIGHT_PLOT, self._rim_window(self.tiny), axes, hidden=True)
        self.put("rim.waves", waves)
        self.put("plot.tracer", tracer, depth=STEP)
        name = Text("angle", Phrase("taylor.angle"), (RIGHT_PLOT.centre[0], 866), 36, 0.5, colour="muted")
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
        return [reframe(self, self.box, window), more]

    def aim_at_minimum(self) -> Move:
        start, bottom = self.taylor.centre, self.taylor.bottom

        def line(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("direct", (start, between(start, bottom, share)), 4, dashed=True, colour="level")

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
        return self._coarse.labels(d.view, (x, y), (x + 9, y) if window.right > x + 2 else (x, y + 3))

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

    def _plane(self, d: Reading) -> Iterator[Shape]:
        """Each move is level, and then falls to the plane. The second slides along to follow the first."""
        moves = np.subtract(self.example, self.taylor.centre)
        changes = moves * self.taylor.gradient
        falls = np.outer(changes / changes.sum(), (0, _FALL))
        one, two = _LEVEL_MOVES + falls
        corners = _CORNER + np.array([(0, 0), one, one + two, two, (0, 0)])
        first, second = _LEVEL_MOVES
        floor = _CORNER + np.array([first, first + second, second]) + (0, _FALL + 50)
        for side, tint in enumerate((0.2, 0.1)):
            wall = np.array([*corners[side + 1 : side + 3], floor[side + 1], floor[side], corners[side + 1]])
            yield Area("side", wall, colour="muted", tint=tint)
        yield Area("plane", corners, colour="curve", tint=0.3)
        yield Line("edge", corners, 3, faint=True, colour="rim")
        yield Text("name", Phrase("taylor.relief"), (1400, 805), 34, 0.5, colour="muted")
        for axis, start in enumerate((_CORNER, _CORNER + d.slid * one)):
            if share := ramp(d.legs, axis, axis + 1):
                yield from self._descent(axis, start, falls[axis], share)
        yield Ball("ball", point(_CORNER), colour="ball")
        yield Text("s", Maths("s = {s}", s=self.taylor.loss), point(_CORNER), align=0.7, offset=(0, -38))

    def _descent(self, axis: int, start: Array, fall: Array, share: float) -> Iterator[Shape]:
        """One move on the plane and the change that it makes, labelled on the outer side."""
        here, there, end = map(point, np.cumsum([start, _LEVEL_MOVES[axis], fall], axis=0))
        yield Area("wall", np.array([here, there, end, here]), colour="slope", opacity=0.18 * share)
        yield Arrow("move", here, between(here, there, ramp(share, 0, 0.5)), 7, colour="ball")
        yield Arrow("fall", there, between(there, end, ramp(share, 0.5, 1)), 7, colour="slope")
        size, slope = self.example[axis] - self.taylor.centre[axis], self.taylor.gradient[axis]
        letter, move, side = "uv"[axis], f"Delta theta_{axis + 1}", 1 - 2 * axis
        label = partial(Text, size=38, align=axis, halo=True, colour="slope", opacity=share)
        moved, at = Maths(f"{move} = {{size}}", size=size), between(here, there, 0.45)
        yield label(f"move{axis}", moved, at, offset=(0, -32), colour="ball")
        yield label(f"product{axis}", Maths(f"{letter} thin {move}"), there, offset=(24 * side, 56))
        yield label(f"change{axis}", Numeral(slope * size, decimals=2), there, offset=(24 * side, 108))
        yield label(letter, Maths(f"{letter} = {{slope}}", slope=slope), (1690, 660 + 54 * axis), align=0)

    def _rim_window(self, lr: float) -> Window:
        low = self.taylor.predicted(self.taylor.on_rim(lr, 0.5))
        high = float(self.objective.values(*self.taylor.rim(lr).T).max())
        return Window(-12, 372, low - 0.1 * (high - low), high + 0.1 * (high - low))
