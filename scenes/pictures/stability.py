"""A whole run that is redrawn as its learning rate turns, beside the factor that explains it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Parabola
from gd_core.frames import landmark_steps, path_of
from gd_core.frames.shapes import SMALL, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Point, Window, point
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, NOTES, TRAIL, Gauge, Move, Reading, band, layout, steadily

_ARROWS = 16
# Pixels: the arrow of a shorter hop would only muddy the curve.
_ARROWS_APPEAR = 50, 110


class SweepBoard(CurveBoard):
    """A run at the rate of the dial `lr`, which is rounded as shown, so that every frame is a true run."""

    def __init__(self, run: Trace, parabola: Parabola) -> None:
        self.parabola = parabola
        reach = 1.35 * abs(float(run.points[0, 0]) - parabola.vertex)
        super().__init__(run, window=(parabola.vertex - reach, parabola.vertex + reach), readouts=False)
        self._decimals = max(3 - int(np.floor(np.log10(parabola.largest_rate))), 0)
        self.run_at = lru_cache(maxsize=4)(lambda lr: descend(run.objective, run.points[0], lr, run.steps))
        self.add_dials(lr=run.lr, step=float(run.steps))
        self.put("plot.path", self._path, depth=TRAIL)
        self.put("plot.end", lambda d: [Ball("ball", self._end(d), colour="ball")], depth=BALL)
        self.put("plot.note_end", self._end_label, depth=NOTES)

    def compose(self) -> None:
        self.put_ground("plot")
        self.put_axes()

    def factor_at(self, lr: float) -> float:
        return replace(self.parabola, lr=lr).factor

    def sweep(self, lr: float, seconds: float, *, follow: bool = False) -> Move:
        """Turn the rate. With `follow`, the window draws back just as far as the path needs."""
        between = steadily(self.dials["lr"], lr)

        def rate(progress: float) -> float:
            return round(between(ease(progress)), self._decimals) if progress < 1 else lr

        if not follow:
            return self.to(seconds, lr=rate)
        close, ends = self.stages[0].window, (self.dials["lr"], lr)
        wide = self.frame_runs([self.run_at(max(ends))])

        def growth(lr: float) -> float:
            return math.log(max(abs(self.factor_at(lr)), 1))

        most = growth(max(ends)) or 1
        return self.to(seconds, lr=rate, plot=lambda p: close.towards(wide, growth(between(ease(p))) / most))

    def show_rate(self) -> Move:
        gauge = Gauge(Maths("eta"), lambda d: Numeral(d.lr, decimals=self._decimals))
        return self.panel.show_gauges("rate", gauge, paragraph=True)

    def show_factor(self) -> Move:
        label = Maths("1 - {c} eta", c=self.parabola.curvature)
        gauge = Gauge(label, lambda d: Numeral(self.factor_at(d.lr), decimals=3), "run1")
        return self.panel.show_gauges("factor", gauge)

    def show_factor_chart(self, largest: float) -> Move:
        window = Window(0, 1.22 * largest, self.factor_at(1.22 * largest), 1.25)
        line = tuple((lr, self.factor_at(lr)) for lr in (window.left, window.right))
        axes = Axes("axes", Maths("eta"), Phrase("stability.chart"))
        self.add_plot("factor", layout.CHART._replace(top=layout.CHART.top - 130), window, axes, hidden=True)
        self.put("factor.line", Line("factor", line, 5, colour="run1"))

        def cursor(d: Reading) -> Iterator[Shape]:
            at = d.lr, self.factor_at(d.lr)
            yield Line("rate", ((d.lr, window.bottom), at), 3, dashed=True, colour="muted")
            yield Dot("factor", at, 26, colour="run1")

        self.put("factor.cursor", cursor, depth=BALL)
        return self.fade_in("factor")

    def name_zone(self, name: str, low: float, high: float, colour: str) -> Move:
        """Shade the rates whose factors lie from `low` to `high`, and name them clear of the line."""
        window = self.dials["factor"]
        left, right = ((1 - factor) / self.parabola.curvature for factor in (high, low))
        zone = band(window, left, min(right, window.right), colour, 0.13)
        at = (left + min(right, window.right)) / 2, -0.8 if low >= 0 else 0.5
        label = Text(name, Phrase(f"stability.zone_{name}"), at, SMALL + 2, 0.5, middle=True, halo=True)
        self.put(f"factor.name_{name}", label, depth=NOTES, hidden=True)
        self.put(f"factor.zone_{name}", zone, depth=BACK + 1, hidden=True)
        return self.fade_in(f"factor.name_{name}", f"factor.zone_{name}")

    def mark_safe_rates(self) -> Move:
        """The stretch of the η axis on which a run converges."""
        window, bound = self.dials["factor"], self.parabola.largest_rate
        ends = [(lr, window.bottom) for lr in (0, bound)]
        label = Phrase("stability.converges")
        shapes = (
            Line("safe", tuple(ends), 10),
            *(Dot("end", end, 20, hollow=True) for end in ends),
            Text("name", label, (0.38 * bound, window.bottom), SMALL + 2, 0.5, offset=(0, -20), bold=True),
        )
        return self.reveal("factor.safe", shapes, depth=BALL)

    def _path(self, d: Reading) -> Iterator[Shape]:
        run = self.run_at(d.lr)
        places = path_of(run, landmark_steps(run.steps))
        lengths = np.hypot(*np.diff(d.view.to_page(places[: _ARROWS + 1]), axis=0).T)
        for index, length in enumerate(lengths.tolist()):
            ends = point(places[index]), point(places[index + 1])
            yield Arrow("hop", *ends, 4, 10, colour="ball", opacity=0.8 * ease(length, *_ARROWS_APPEAR))
        yield Dots("visited", places, 18, colour="ball")
        yield Dot("start", point(places[0]), 30, hollow=True, colour="ball")

    def _end(self, d: Reading) -> Point:
        run = self.run_at(d.lr)
        return point(path_of(run, [run.steps])[0])

    def _end_label(self, d: Reading) -> Iterator[Shape]:
        """Say which step the ball is at, since it glides as the rate turns and may seem to be stepping."""
        at, words = self._end(d), Phrase("stability.end", steps=self.run.steps)
        side = min(max((at[0] - self.parabola.vertex) / (0.3 * d.plot.width), -1), 1)
        yield Text("end", words, at, 36, 0.5 + 0.5 * side, offset=(0, -46), colour="ball")
