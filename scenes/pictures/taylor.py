"""Contours with the red circle of Taylor's approximation, and charts of it against the true loss."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, Slice, broken_arrow, right_angle
from gd_core.frames.shapes import Arrow, Axes, Ball, Circle, Dot, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Point, Viewport, Window, point, round_step, window_on
from gd_video import ContourBoard, SurfaceBoard
from gd_video.picture import (
    BALL,
    LEFT_PLOT,
    RIGHT_PLOT,
    STEP,
    WIDE_PLOT,
    Gauge,
    Move,
    Reading,
    gauge_below,
    layout,
    side_by_side,
)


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
    def hessian(self) -> Array:
        return self.run.objective.hessian(*self.centre)

    @property
    def best_rate(self) -> float:
        """The rate whose step ends lowest. In a bowl, twice this gains nothing."""
        return self.steepness**2 / float(self.gradient @ self.hessian @ self.gradient)

    def is_bowl(self) -> bool:
        """Whether every slice is a parabola that opens upwards, and both slopes are there to be seen."""
        elsewhere = (self.run.objective.hessian(*self.on_rim(self.run.lr, turn)) for turn in (0.1, 0.4, 0.7))
        is_quadratic = all(np.allclose(other, self.hessian) for other in elsewhere)
        return is_quadratic and all(self.gradient) and bool(np.linalg.eigvalsh(self.hessian).min() > 0)

    def slice(self, axis: int) -> Slice:
        return Slice(self.run.objective, self.centre, axis)

    def to_bottom(self, axis: int) -> float:
        """The move to a slice's lowest point."""
        return -self.gradient[axis] / float(self.hessian[axis, axis])

    def miss(self, axis: int, move: float) -> float:
        return self.slice(axis).at(move)[1] - self.slice(axis).on_tangent(move)[1]

    def radius(self, lr: float) -> float:
        return lr * self.steepness

    def on_rim(self, lr: float, turn: float) -> Point:
        """The point of the circle that is `turn` turns from the gradient's direction."""
        angle = math.atan2(self.gradient[1], self.gradient[0]) + 2 * math.pi * turn
        return point(self.centre + self.radius(lr) * np.array((math.cos(angle), math.sin(angle))))

    def rim(self, lr: float, turns: float = 1.0) -> Array:
        return np.array([self.on_rim(lr, turn) for turn in np.linspace(0, turns, 61).tolist()])

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def landing(self, lr: float) -> Point:
        return point(self.centre - lr * np.array(self.gradient))

    def promised_loss(self, lr: float) -> float:
        return self.predicted(self.landing(lr))

    def true_loss(self, lr: float) -> float:
        return self.run.objective.value(*self.landing(lr))

    def shortfall(self, lr: float) -> float:
        return self.true_loss(lr) - self.promised_loss(lr)

    def circle(self, lr: float, lit: float = 1.0) -> Circle:
        """A circle that is no longer `lit` stays as a faint ring."""
        return Circle(
            "circle", self.centre, self.radius(lr), 3 + 3 * lit, colour="rim", opacity=0.4 + 0.6 * lit
        )


def _probe(start: Point, end: Point) -> Iterator[Shape]:
    yield Arrow("reach", start, end, gap=13, colour="ball")
    yield Dot("probe", end, 28, hollow=True, colour="ball")


def _both_losses(across: Array, true: Array, predicted: Array) -> Iterator[Shape]:
    yield Line("true", np.column_stack([across, true]), colour="curve")
    yield Line("predicted", np.column_stack([across, predicted]), 4.5, dashed=True, colour="rim")


def _both_dots(across: float, true: float, predicted: float) -> Iterator[Shape]:
    yield Dot("true_dot", (across, true), 24, colour="curve")
    yield Dot("predicted_dot", (across, predicted), 22, "diamond", colour="rim")


class TaylorBoard(ContourBoard):
    """The dials `move0` and `move1` move along the axes. Once `lr` sets a circle, `turn` goes round it."""

    def __init__(self, run: Trace) -> None:
        self.taylor = taylor = Expansion(run)
        self._tiny_rate = round_step(taylor.best_rate / 20)
        self._bottom = point(taylor.centre - np.linalg.solve(taylor.hessian, taylor.gradient))
        #: The window for circles of about the run's own size.
        self.near = self._around(2 * run.lr)
        super().__init__(run, box=LEFT_PLOT, readouts=False)
        whole = window_on(np.vstack([taylor.rim(2 * run.lr), self._bottom]), 1.45, layout.PLOT)
        self.turn(plot=whole, plot_box=layout.PLOT)
        self.add_dials(lr=0.0, turn=0.0, move0=0.0, move1=0.0)
        self.derive("target", self._target)
        self.put("plot.moves", self._moves, depth=STEP)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return window_on(np.vstack([self.taylor.rim(2 * runs[0].lr), self._bottom]), 1.25, self.box)

    def kept_clear(self, view: Viewport) -> Array:
        """Keep labels off the largest circle that a window shows, and off the gradient's name."""
        window = view.window
        radius = max(window.height / 2.9, min(window.height / 2.2, window.height - self.near.height))
        rims = [self.taylor.rim(share * radius / self.taylor.steepness) for share in (0.2, 0.6, 1)]
        name = np.linspace((window.left + 0.25 * window.width, window.top), (window.right, window.top), 20)
        return np.vstack([*rims, name - (0, window.height / 15)])

    def spread(self) -> Move:
        """Across the whole page, to show the contours whole."""
        ends = np.add(self._bottom, np.outer((-1.7, 1.7), np.subtract(self.taylor.centre, self._bottom)))
        return self.to(1.2, plot_box=WIDE_PLOT, plot=window_on(ends, 1, WIDE_PLOT))

    def make_way(self) -> Move:
        return self.to(1.0, plot_box=self.box, plot=self.stages[0].window)

    def trace_slice(self, axis: int) -> list[Move]:
        """Cut the map along an axis, and draw the loss along that cut."""
        taylor, name = self.taylor, f"slice{axis}"
        cut, reach = taylor.slice(axis), 0.95 * abs(taylor.to_bottom(0))
        first, last = (0.3 * taylor.to_bottom(axis) + side * reach for side in (-1, 1))
        lowest = cut.on_tangent(taylor.to_bottom(axis))[1]
        drop = taylor.loss - lowest
        window = Window(
            cut.at(first)[0], cut.at(last + 0.2 * reach)[0], lowest - 0.3 * drop, taylor.loss + drop
        )
        axes = Axes("axes", Maths(f"theta_{axis + 1}"), Phrase("taylor.slice"))
        self.add_plot(name, RIGHT_PLOT, window, axes, hidden=True)
        self.add_dials(traced=0.0, grown=0.0)

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("slice", cut.points(first, first + 2.2 * reach * d.traced), colour="curve")
            yield Ball("ball", cut.at(0), colour="ball")
            side = cut.slope() > 0
            height = Maths("s = {s}", s=taylor.loss)
            yield Text("s", height, cut.at(0), align=side, offset=(-34 if side else 34, -14), halo=True)

        self.put(f"{name}.curve", curve, depth=BALL)
        self.put(f"{name}.move", lambda d: self._along_tangent(cut, d[f"move{axis}"]), depth=BALL - 1)
        line = self.reveal(f"plot.cut{axis}", lambda d: [cut.cut(d.plot)])
        return [self.fade_in(name), line, self.to(1.6, traced=1.0)]

    def draw_slope(self, axis: int) -> Move:
        cut, reach = self.taylor.slice(axis), 1.4 * abs(self.taylor.to_bottom(axis))
        name = Maths(
            f"{'uv'[axis]} = partial L slash partial theta_{axis + 1} = {{slope}}", slope=cut.slope()
        )

        def tangent(d: Reading) -> Iterator[Shape]:
            ends = cut.on_tangent(-reach * d.grown), cut.on_tangent(reach * d.grown)
            yield Line("tangent", ends, colour="slope")
            at = d.view.window.left + (0.95, 0.56)[axis] * d.view.window.width, d.view.window.top
            yield Text("name", name, at, 42, 1, offset=(0, 56), halo=True, colour="slope", opacity=d.grown)

        self.put(f"slice{axis}.tangent", tangent)
        return self.to(1.6, grown=1.0)

    def show_miss(self, plot: str) -> Move:
        """The gap between the two losses, on the first slice or on the chart against η."""
        return self.reveal(f"{plot}.miss", lambda d: self._miss(plot, d), depth=-1)

    def keep_miss(self, plot: str) -> Move:
        """Leave the present gap behind for comparison, once the next move has drawn clear of it."""
        self.put(f"{plot}.first_miss", self._miss(plot, self.read()), depth=-1, hidden=True)
        return self.to(2.4, **{f"fade:{plot}.first_miss": lambda p: ease(p, 0.5, 0.8)})

    def show_losses(self) -> list[Move]:
        """The true and predicted losses wherever the move now leads."""
        true = Gauge(
            Phrase("taylor.true"), lambda d: Numeral(self.objective.value(*d.target), decimals=2), "curve"
        )
        predicted = Gauge(
            Phrase("taylor.predicted"), lambda d: Numeral(self.taylor.predicted(d.target), decimals=2), "rim"
        )
        return [gauge_below(self, "true", true, 1076), gauge_below(self, "predicted", predicted, 1430)]

    def draw_circle(self, lr: float) -> Move:
        def radius(d: Reading) -> Iterator[Shape]:
            parts = Phrase("taylor.radius"), Numeral(self.taylor.radius(d.lr), 3)
            return side_by_side(parts, (self.box.right - 230, self.box.top - 20), colour="rim", size=36)

        self.put("plot.circle", lambda d: [self.taylor.circle(d.lr)], depth=1)
        self.put("radius", radius)
        return self.to(1.0, lr=lr)

    def show_gradient(self) -> Move:
        return self.reveal("plot.gradient", self._gradient, depth=STEP - 2)

    def show_rim_chart(self) -> list[Move]:
        """A probe on the circle, and both losses against its angle from the gradient."""

        def waves(d: Reading) -> Iterator[Shape]:
            turns = min(d.turn, 1)
            rim = self.taylor.rim(d.lr, turns)
            predicted = np.array([self.taylor.predicted(at) for at in rim])
            yield from _both_losses(
                np.linspace(0, 360 * turns, len(rim)), self.objective.values(*rim.T), predicted
            )
            angle = 360 * (d.turn - (d.turn > 1))
            yield from _both_dots(angle, self.objective.value(*d.target), self.taylor.predicted(d.target))

        axes = Axes("axes", Phrase("taylor.angle"), Phrase("taylor.on_circle"), grid=False, degrees=True)
        self.add_plot("rim", RIGHT_PLOT, self._rim_window(self.dials["lr"]), axes, hidden=True)
        self.put("rim.waves", waves)
        probe = self.reveal("plot.probe", lambda d: _probe(self.taylor.centre, d.target), depth=STEP)
        return [self.fade_in("rim"), probe]

    def zoom_in(self) -> Move:
        """Shrink the circle, and only then close in until it fills the plot again."""
        lr, start, rim = self._tiny_rate, self.dials["lr"], self.dials["rim"]
        return self.to(
            4.4,
            lr=lambda p: start * (lr / start) ** ease(p, 0, 0.4),
            plot=lambda p: self.near.towards(self._around(lr), ease(p, 0.4, 1)),
            rim=lambda p: rim.towards(self._rim_window(lr), ease(p, 0.4, 1)),
        )

    def show_shadow(self) -> Move:
        """The part of the move that lies along the gradient."""
        taylor = self.taylor

        def shadow(d: Reading) -> Iterator[Shape]:
            share = math.cos(2 * math.pi * d.turn)
            foot = between(taylor.centre, taylor.on_rim(d.lr, 0), share)
            yield Line("axis", (taylor.centre, taylor.on_rim(d.lr, 0.5)), 3, dashed=True, colour="slope")
            yield Line("drop", (d.target, foot), 3, dashed=True)
            yield Line("shadow", (taylor.centre, foot), 15)
            name, at = Phrase("taylor.shadow_name"), between(taylor.centre, foot, 0.35)
            yield Text("name", name, at, 36, offset=(26, -6), halo=True, opacity=ease(abs(share), 0.1, 0.3))

        return self.reveal("plot.shadow", shadow, depth=STEP - 1)

    def settle_probe(self) -> Move:
        """On to the lowest point, which is half a turn from the gradient."""
        return self.to(2.0, turn=1.5)

    def mark_right_angle(self) -> Move:
        taylor, lr = self.taylor, self.dials["lr"]
        contour = Line("contour", (taylor.on_rim(lr, 0.25), taylor.on_rim(lr, 0.75)), colour="curve")
        square = right_angle(taylor.centre, point(np.negative(taylor.gradient)), self.view)
        name = Text("name", Phrase("taylor.contour"), taylor.on_rim(0.55 * lr, 0.17), 36, 0.5, colour="level")
        return self.reveal("plot.angle", [contour, *square, name], depth=4)

    def show_rate(self) -> Move:
        return gauge_below(self, "rate", Gauge(Maths("eta ="), lambda d: Numeral(d.lr, decimals=3)), 715)

    def set_rate(self, lr: float, seconds: float) -> Move:
        """Resize the circle. The windows keep ahead of it."""
        start, plot, rim = self.dials["lr"], self.dials["plot"], self.dials["rim"]
        return self.to(
            seconds,
            lr=lambda p: start * (lr / start) ** ease(p) if p < 1 else lr,
            plot=lambda p: plot.towards(self.near, ease(p)),
            rim=lambda p: rim.towards(self._rim_window(lr), ease(p)),
        )

    def show_promise(self) -> Move:
        """Both losses after one step, against η as far as it has been raised."""
        taylor, lr = self.taylor, self.run.lr

        def curves(d: Reading) -> Iterator[Shape]:
            rates = np.linspace(0, d.lr, 50)
            true, predicted = np.array([(taylor.true_loss(r), taylor.promised_loss(r)) for r in rates]).T
            level = (0, taylor.loss), (d.promise.right, taylor.loss)
            yield Line("start", level, 2.5, dashed=True, colour="muted")
            at = between(*level, 0.45)
            yield Text("before", Phrase("taylor.before"), at, 34, 0.5, offset=(0, -14), colour="muted")
            yield from _both_losses(rates, true, predicted)
            yield from _both_dots(rates[-1], true[-1], predicted[-1])

        window = self._promise_window(2 * lr)
        self.add_plot(
            "promise", RIGHT_PLOT, window, Axes("axes", Maths("eta"), Phrase("taylor.after")), hidden=True
        )
        self.put("promise.curves", curves)
        return self.fade_in("promise")

    def make_room_for(self, lr: float) -> Move:
        return self.to(1.2, plot=self._around(lr, 2.2), promise=self._promise_window(lr))

    def close_on_steps(self) -> Move:
        """Back to the run's own rate, in a wide window on its steps."""
        lr = self.run.lr
        window = window_on(np.vstack([self.taylor.rim(2 * lr), self._bottom]), 1.3, WIDE_PLOT)
        self.keep_window(window)
        return self.to(1.6, lr=lr, plot=window, plot_box=WIDE_PLOT)

    def name_arrows(self) -> list[Move]:
        start, end = self.runner().place(0), self.runner().place(1)
        name = Text("name", Phrase("taylor.step"), between(start, end, 0.6), 38, 1, halo=True, colour="ball")
        step = Arrow("step", start, end, 8, colour="ball"), replace(name, offset=(-28, 16))
        lowest = self.note("minimum", Phrase("taylor.minimum"), self._bottom, nudge=(80, 0))
        return [self.fade_in("plot.gradient"), self.reveal("plot.step", step, depth=STEP), lowest]

    def circle_every_step(self) -> None:
        """From here on the circle goes with the ball, and the first few stay faintly."""
        run = self.run

        def circles(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            renewed = ease(share, LANDED, 1)
            for step in (*range(min(whole, 8)), whole):
                yield Expansion(run, step).circle(run.lr, 0 if step < whole else 1 - renewed)
            if renewed:
                yield Expansion(run, whole + 1).circle(run.lr * renewed)

        self.put("plot.circle", circles, depth=1)

    def _target(self, d: Reading) -> Point:
        return (
            self.taylor.on_rim(d.lr, d.turn)
            if d.lr
            else point(np.add(self.taylor.centre, (d.move0, d.move1)))
        )

    def _moves(self, d: Reading) -> Iterator[Shape]:
        """The move along each axis, head to tail."""
        corner = self.taylor.slice(0).place(d.move0)
        legs = (self.taylor.centre, corner), (corner, (corner[0], corner[1] + d.move1))
        for axis, (ends, offset) in enumerate(zip(legs, ((0, -26), (64, 6)), strict=True)):
            shown = ease(abs(d[f"move{axis}"] / self.taylor.to_bottom(axis)), 0.2, 0.4)
            yield Arrow("move", *ends, 8, colour="ball")
            name, at = Maths(f"Delta theta_{axis + 1}"), between(*ends, 0.55)
            yield Text(
                f"name{axis}", name, at, align=0.5, offset=offset, halo=True, colour="ball", opacity=shown
            )

    def _along_tangent(self, cut: Slice, move: float) -> Iterator[Shape]:
        """A move, and the change in loss that the tangent predicts for it."""
        if not move:
            return
        here, there = cut.at(0), cut.on_tangent(move)
        corner, delta = (here[0], there[1]), f"Delta theta_{cut.axis + 1}"
        shown = ease(abs(move / self.taylor.to_bottom(cut.axis)), 0.3, 0.45)
        yield Arrow("fall", here, corner, 5, colour="slope")
        yield Arrow("move", corner, there, 6, 12, colour="ball")
        fall, side = Maths(f"{'uv'[cut.axis]} thin {delta}"), math.copysign(16, -move)
        at = between(here, corner, 0.7)
        yield Text("fall_name", fall, at, align=move > 0, offset=(side, 8), colour="slope", opacity=shown)
        at = between(corner, there, 0.4)
        yield Text("move_name", Maths(delta), at, align=0.5, offset=(0, 48), colour="ball", opacity=shown)
        yield from _both_dots(there[0], cut.at(move)[1], there[1])

    def _miss(self, plot: str, d: Reading) -> Iterator[Shape]:
        across = d.lr if plot == "promise" else d.target[0]
        true, predicted = self.objective.value(*d.target), self.taylor.predicted(d.target)
        yield Line("miss", ((across, true), (across, predicted)), 8, colour="rim")
        size = Numeral(true - predicted, decimals=2)
        for name, content, rise in (("name", Phrase("taylor.miss_name"), 72), ("size", size, 30)):
            yield Text(name, content, (across, true), 38, 0.5, offset=(22, -rise), colour="rim")

    def _gradient(self, d: Reading) -> Iterator[Shape]:
        """It is many times as long as a step, so it goes to the plot's edge and is cut short."""
        start, v = self.taylor.centre, self.taylor.gradient[1]
        end = self.taylor.landing(0.98 * (start[1] - (d.plot.top if v > 0 else d.plot.bottom)) / v)
        yield from broken_arrow(start, end, d.view)
        name = Phrase("taylor.gradient_name")
        yield Text("name", name, between(start, end, 0.86), 36, offset=(44, 2), halo=True, colour="slope")

    def _around(self, lr: float, radii: float = 2.9) -> Window:
        side = radii * self.taylor.radius(lr)
        return Window.centred(self.taylor.centre, side, side).with_equal_scales(LEFT_PLOT)

    def _rim_window(self, lr: float) -> Window:
        swing = 1.45 * (self.taylor.loss - self.taylor.promised_loss(lr))
        return Window(-12, 372, self.taylor.loss - swing, self.taylor.loss + swing)

    def _promise_window(self, lr: float) -> Window:
        low, high = self.taylor.promised_loss(lr), max(self.taylor.true_loss(lr), self.taylor.loss)
        return Window(0, 1.1 * lr, low - 0.1 * (high - low), high + 0.14 * (high - low))


class TaylorSurface(SurfaceBoard):
    """A board's loss in relief, with a probe that the dial `turn` takes round the ball."""

    def __init__(self, board: TaylorBoard) -> None:
        super().__init__(board.runs, astuple(board.view.window)[:4], readouts=False, level_labels=False)
        taylor, lr = board.taylor, 2 * board.run.lr
        self.add_dials(turn=0.0)

        def ring(d: Reading) -> Iterator[Shape]:
            places = d.sight.land.plan.to_page(taylor.rim(lr))
            yield Line("ring", d.sight.at(places, d.sight.land.ground(places)), colour="rim")
            ball = self.spot(taylor.centre, d)
            for tried in np.arange(0, d.turn, 0.125).tolist():
                yield Arrow(
                    "tried", ball, self.spot(taylor.on_rim(lr, tried), d), 4, colour="ball", opacity=0.5
                )
            yield from _probe(ball, self.spot(taylor.on_rim(lr, d.turn), d))

        def probed(d: Reading) -> Numeral:
            return Numeral(self.objective.value(*taylor.on_rim(lr, d.turn)), decimals=2)

        self.put("plot.ring", ring, depth=STEP)
        here = Gauge(Phrase("taylor.before"), lambda _: Numeral(taylor.loss, decimals=2), "curve")
        after = Gauge(Phrase("taylor.probed"), probed, "curve")
        place = self.write("place", Maths("ball((theta_1, theta_2)) = {at}", at=taylor.centre), 4)
        self.settle([place, self.panel.show_gauges("losses", here, after, paragraph=True)])
