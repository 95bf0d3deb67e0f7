"""Contours with the red circle of Taylor's expansion, and the three charts that explain it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, gradient_tip, landmark_steps
from gd_core.frames.shapes import Area, Arrow, Axes, Circle, Dot, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Point, Viewport, Window, point, round_step, sample_graph, window_on
from gd_video import ContourBoard
from gd_video.picture import STEP, Gauge, Move, Reading, layout

_RING = np.column_stack([wave(np.linspace(0, 2 * np.pi, 73)) for wave in (np.cos, np.sin)])


@dataclass(frozen=True)
class Expansion:
    """L ≈ s + u(θ₁ − a) + v(θ₂ − b) about (a, b), which is where a run is at `step`."""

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

    def radius(self, lr: float) -> float:
        return lr * self.steepness

    def on_rim(self, lr: float, turn: float) -> Point:
        """The point of the circle that is `turn` turns from the gradient's direction."""
        angle = math.atan2(self.gradient[1], self.gradient[0]) + 2 * math.pi * turn
        return point(self.centre + self.radius(lr) * np.array((math.cos(angle), math.sin(angle))))

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def landing(self, lr: float) -> Point:
        return point(self.centre - lr * np.array(self.gradient))

    def promised_loss(self, lr: float) -> float:
        return self.predicted(self.landing(lr))

    def true_losses(self, rates: Array) -> Array:
        return self.run.objective.values(*(self.centre - rates[:, None] * self.gradient).T)

    def true_loss(self, lr: float) -> float:
        return self.run.objective.value(*self.landing(lr))

    @cached_property
    def break_even(self) -> float | None:
        """The smallest rate at which the step no longer lowers the loss."""
        rates = self.run.lr * np.geomspace(1e-4, 1e4, 200)
        for _ in range(4):
            worse = np.flatnonzero(self.true_losses(rates) >= self.loss)
            if not len(worse) or not worse[0]:
                return None
            rates = np.linspace(rates[worse[0] - 1], rates[worse[0]], 200)
        return float(rates[-1])

    @cached_property
    def best_rate(self) -> float | None:
        if self.break_even is None:
            return None
        rates = np.linspace(0, self.break_even, 4001)
        return float(rates[np.nanargmin(self.true_losses(rates))])

    @property
    def tiny_rate(self) -> float:
        """A rate so small that the contours inside its circle look straight."""
        return round_step((self.best_rate or self.run.lr) / 20)

    def circle(self, lr: float, lit: float = 1.0) -> Iterator[Shape]:
        """A circle that is no longer `lit` stays as a faint ring."""
        if lit:
            disc = self.centre + self.radius(lr) * _RING
            yield Area("disc", disc, colour="paper", opacity=0.3 * lit)
        yield Circle(
            "circle", self.centre, self.radius(lr), 3 + 3 * lit, colour="rim", opacity=0.4 + 0.6 * lit
        )

    def probe(self, lr: float, turn: float) -> Iterator[Shape]:
        at = self.on_rim(lr, turn)
        yield Arrow("reach", self.centre, at, gap=13, colour="ball")
        yield Dot("probe", at, 28, hollow=True, colour="ball")

    def right_angle(self, lr: float, view: Viewport) -> Iterator[Shape]:
        """The contour's tangent across the circle, and the square between it and the step."""
        yield Line("contour", (self.on_rim(lr, 0.25), self.on_rim(lr, 0.75)), 5, colour="curve")
        side = 52 / view.scale[0] / self.steepness
        along, down = self.on_rim(side, 0.75), self.on_rim(side, 0.5)
        yield Line("square", (along, point(np.add(along, down) - self.centre), down), 3.5)


class TaylorBoard(ContourBoard):
    """Contours with a circle. The dial `lr` sets its radius, and `turn` is the probe's angle round it."""

    def __init__(self, run: Trace) -> None:
        self.taylor = Expansion(run)
        self._rate_in: dict[Window, float] = {}
        super().__init__(run, readouts=False)
        self.add_dials(lr=0.0, turn=0.0)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return self._holding(super().frame_runs(runs), 2 * runs[0].lr)

    def kept_clear(self, view: Viewport) -> Array:
        """Keep labels off the line of the step too, and in a close-up off the whole circle."""
        taylor, close = self.taylor, view.window.width < self.stages[0].window.width / 2
        lr = taylor.tiny_rate if close else self.run.lr
        rim = [taylor.on_rim(lr, turn) for turn in np.linspace(0, 1, 48)]
        reach = lr if close else max(lr, 1.2 * (taylor.break_even or 0))
        line = [taylor.landing(rate) for rate in np.linspace(-lr, reach, 40)]
        across = np.linspace(taylor.on_rim(lr, 0.25), taylor.on_rim(lr, 0.75), 20)
        inside = np.linspace(rim, [taylor.centre] * len(rim), 6).reshape(-1, 2)
        wide = [taylor.on_rim(self._rate_in.get(view.window, lr), turn) for turn in np.linspace(0, 1, 90)]
        return np.vstack([super().kept_clear(view), line, across, inside, wide])

    def draw_circle(self, lr: float) -> Move:
        self.put("plot.circle", lambda d: self.taylor.circle(d.lr) if d.lr else (), depth=1)
        return self.to(0.8, lr=lr)

    def zoom_in(self) -> Move:
        """Shrink the circle, and only then close in until it fills the plot."""
        lr, start, whole = self.taylor.tiny_rate, self.dials["lr"], self.view.window
        side = 2.3 * self.taylor.radius(lr)
        window = Window.centred(self.taylor.centre, side, side).with_equal_scales(self.box)
        return self.to(
            2.6,
            lr=lambda p: start * (lr / start) ** ease(p, 0, 0.25),
            plot=lambda p: whole.towards(window, ease(p, 0.25, 1)),
        )

    def set_rate(self, lr: float, seconds: float = 1.4) -> Move:
        """Resize the circle, in a window that holds it."""
        window = self._holding(self.stages[0].window, lr)
        self._rate_in.setdefault(window, lr)
        return self._resize(lr, window, seconds)

    def close_on_steps(self) -> Move:
        """Back to the run's own rate, in a window on its circles."""
        run = self.run
        rims = [
            Expansion(run, t).on_rim(run.lr, turn / 4) for t in landmark_steps(run.steps) for turn in range(4)
        ]
        window = window_on(np.array(rims), 1.08, self.box)
        self.keep_window(window)
        return self._resize(run.lr, window, 1.4)

    def name_arrows(self) -> list[Move]:
        """At the start, where there is room: the gradient, and the step that went the other way."""
        start, end = self.runner().place(0), self.runner().place(1)
        tip = gradient_tip(start, self.taylor.gradient, self.view)
        arrows = Arrow("gradient", start, tip, 8, colour="slope"), Arrow("step", start, end, 8, colour="ball")
        return [
            self.fade_out("plot.slope0"),
            self.reveal("plot.arrows", arrows, depth=STEP),
            self.note(
                "up", Phrase("taylor.gradient"), between(start, tip, 0.5), colour="slope", nudge=(50, 0)
            ),
            self.note("down", Phrase("taylor.step"), between(start, end, 0.5), colour="ball", nudge=(-50, 0)),
        ]

    def name_partial(self, axis: int, symbol: str) -> list[Move]:
        nudge = (40, 0) if axis else (-30, 0)
        label = self.note(symbol, Maths(symbol), self.partial_tip(axis), colour="slope", nudge=nudge)
        return [self.show_partial(axis), label]

    def show_probe(self) -> Move:
        return self.reveal("plot.probe", lambda d: self.taylor.probe(d.lr, d.turn), depth=STEP)

    def show_arc(self) -> Move:
        """The probe's angle from the gradient, which is the rim chart's axis."""

        def arc(d: Reading) -> Iterator[Shape]:
            turns = np.linspace(0, d.turn % 1, 40).tolist()
            yield Line("arc", np.array([self.taylor.on_rim(0.24 * d.lr, turn) for turn in turns]), 3.5)

        return self.reveal("plot.arc", arc, depth=2)

    def sweep_probe(self) -> Move:
        return self.to(3.6, turn=1.2)

    def settle_probe(self) -> Move:
        """On to the lowest point, which is half a turn from the gradient."""
        return self.to(1.2, turn=1.5)

    def mark_right_angle(self) -> Move:
        return self.reveal("plot.angle", lambda d: self.taylor.right_angle(d.lr, d.view), depth=2)

    def show_radius(self) -> Move:
        def radius(d: Reading) -> Numeral:
            return Numeral(Expansion(self.run, min(d.reached, self.last)).radius(d.lr), 3)

        rate = Gauge(Maths("eta"), lambda d: Numeral(d.lr, 3))
        return self.panel.show_gauges("radius", rate, Gauge(Maths("r = eta norm((u, v))"), radius, "rim"))

    def show_slice(self) -> Move:
        """The loss along the first axis through the point, beside its tangent."""
        (a, b), taylor = self.taylor.centre, self.taylor
        reach = 0.3 * self.view.window.width
        axes = Axes("axes", up=Phrase("taylor.slice"))
        self.add_plot("slice", layout.CHART, self._slice_window(reach), axes, hidden=True)

        def curves(d: Reading) -> Iterator[Shape]:
            yield Line(
                "slice", sample_graph(lambda x: self.objective.values(x, b), d.slice), 6, colour="curve"
            )
            ends = tuple((x, taylor.predicted((x, b))) for x in (d.slice.left, d.slice.right))
            yield Line("tangent", ends, 5, colour="slope")
            yield Dot("point", (a, taylor.loss), 24, colour="ball")

        self.put("slice.curves", curves)
        cut = Line("cut", ((a - reach, b), (a + reach, b)), 4, dashed=True, colour="level")
        self.put("plot.cut", cut, hidden=True)
        return self.fade_in("slice", "plot.cut")

    def narrow_slice(self) -> Move:
        return self.to(1.8, slice=self._slice_window(self.dials["slice"].width / 16))

    def show_rim_chart(self) -> Move:
        """The predicted loss against the probe's angle."""
        taylor, lr = self.taylor, self.dials["lr"]
        swing = 1.35 * taylor.radius(lr) * taylor.steepness
        degrees = np.linspace(0, 360, 91)
        wave = np.column_stack(
            [degrees, [taylor.predicted(taylor.on_rim(lr, angle / 360)) for angle in degrees]]
        )

        def probed(d: Reading) -> Iterator[Shape]:
            value = taylor.predicted(taylor.on_rim(lr, d.turn))
            now = 360 * (d.turn % 1), value
            yield Line(
                "wave", wave if d.turn >= 1 else np.vstack([wave[degrees < now[0]], now]), 5, colour="slope"
            )
            yield Dot("probe", now, 22, hollow=True, colour="ball")
            inwards = 26 * np.cos(np.pi * now[0] / 360), -32
            yield Text(
                "predicted", Numeral(value, 3), now, align=0.5, offset=inwards, halo=True, colour="slope"
            )

        window = Window(-10, 370, taylor.loss - swing, taylor.loss + 1.5 * swing)
        self.add_plot(
            "rim", layout.CHART, window, Axes("axes", up=Phrase("taylor.rim"), degrees=True), hidden=True
        )
        self.put("rim.wave", probed)
        return self.fade_in("rim")

    def show_promise_chart(self, largest: float) -> list[Move]:
        """The loss after one step against η: as predicted, and as it truly is."""
        taylor = self.taylor
        rates = np.linspace(0, 1.04 * largest, 80)
        true = taylor.true_losses(rates)
        low, high = taylor.promised_loss(rates[-1]), float(np.nanmax(true))
        window = Window(0, rates[-1], low, high + 0.08 * (high - low))
        self.add_plot("promise", layout.CHART, window, Axes("axes", up=Phrase("taylor.after")), hidden=True)
        start = Line("start", ((0, taylor.loss), (rates[-1], taylor.loss)), 2.5, dashed=True, colour="muted")
        predicted = Line("predicted", ((0, taylor.loss), (rates[-1], low)), 5, colour="slope")
        truth = Line("true", np.column_stack([rates, true]), 5, colour="curve")
        self.put("promise.curves", [start, predicted, truth])

        def cursor(d: Reading) -> Iterator[Shape]:
            yield Line("rate", ((d.lr, d.promise.bottom), (d.lr, d.promise.top)), 3, colour="rim")
            yield Dot("true", (d.lr, taylor.true_loss(d.lr)), 20, colour="curve")
            yield Dot("predicted", (d.lr, taylor.promised_loss(d.lr)), 20, colour="slope")

        self.put("promise.cursor", cursor)
        gauges = (
            Gauge(Phrase("taylor.true"), lambda d: Numeral(round(taylor.true_loss(d.lr), 9)), "curve"),
            Gauge(
                Phrase("taylor.predicted"), lambda d: Numeral(round(taylor.promised_loss(d.lr), 9)), "slope"
            ),
        )
        return [self.fade_in("promise"), self.panel.show_gauges("promise", *gauges)]

    def circle_every_step(self) -> None:
        """From here on the circle goes with the ball, and those behind it stay faintly."""
        run = self.run

        def circles(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            renewed = ease(share, LANDED, 1)
            for step in range(max(whole - 12, 0), whole + 1):
                yield from Expansion(run, step).circle(run.lr, 0 if step < whole else 1 - renewed)
            if renewed:
                yield from Expansion(run, whole + 1).circle(run.lr * renewed)

        self.put("plot.circle", circles, depth=1)

    def _resize(self, lr: float, window: Window, seconds: float) -> Move:
        start = self.dials["lr"]
        return self.to(seconds, plot=window, lr=lambda p: start * (lr / start) ** ease(p) if p < 1 else lr)

    def _holding(self, window: Window, lr: float) -> Window:
        reach = 1.08 * self.taylor.radius(lr)
        corners = np.vstack(
            [window.outline(), Window.centred(self.taylor.centre, 2 * reach, 2 * reach).outline()]
        )
        if window.holds(corners).all():
            return window
        return window_on(corners, 1, self.box)

    def _slice_window(self, reach: float) -> Window:
        (a, b), taylor = self.taylor.centre, self.taylor
        xs = np.linspace(a - reach, a + reach, 41)
        heights = [*self.objective.values(xs, b), *(taylor.predicted((x, b)) for x in xs[[0, -1]])]
        return Window(a - reach, a + reach, float(np.nanmin(heights)), float(np.nanmax(heights)))
