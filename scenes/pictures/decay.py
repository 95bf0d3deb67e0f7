"""A run whose learning rate decays, on the ground where the same rate, held fixed, ran away."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.frames import Chart, landmark_steps
from gd_core.frames.shapes import SMALL, Area, Line, Shape, Text
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Window
from gd_video import CurveBoard
from gd_video.picture import BACK, STEP_GAUGE, TRAIL, Gauge, Move, Reading, equals


class DecayBoard(CurveBoard):
    """Both runs. It opens on the fixed one alone, in a window that holds its first `shown` steps."""

    def __init__(self, decaying: Trace, fixed: Trace, shown: int) -> None:
        super().__init__([decaying, fixed], readouts=False)
        self.settle([self.look_at(self.frame_runs([fixed.continued(shown)])), self.draw_tangent()])
        self.hide(*self.layers_of(0))

    def show_fixed_gauges(self) -> Move:
        fixed = self.runs[1]
        rate = Gauge(Maths("eta"), lambda _: Numeral(fixed.lr))
        return self.panel.show_gauges(
            "fixed", STEP_GAUGE, rate, self._position(fixed, "run1"), paragraph=True
        )

    def show_decaying_gauges(self) -> Move:
        rate = Gauge(Maths("eta_t"), lambda d: Numeral(self.run.rate(d.reached)))
        step = STEP_GAUGE._replace(label=Maths("t"))
        return self.panel.show_gauges(
            "decaying", step, rate, self._position(self.run, "ball"), paragraph=True
        )

    def retire_fixed(self) -> list[Move]:
        """Fade the fixed run out. Its hops so far stay, faintly, to compare with."""
        runner, step = self.runner(1), self.step

        def ghost(d: Reading) -> Iterator[Shape]:
            return (replace(shape, opacity=0.7 * shape.opacity) for shape in runner.trail(step, d.view))

        return [self.reveal("plot.ghost", ghost, depth=TRAIL - 2), self.fade_out(*self.layers_of(1))]

    def start_again(self) -> Move:
        self.turn(step=0.0)
        return self.fade_in(*self.layers_of(0))

    def show_rates(self) -> Move:
        rates = np.array([self.run.rate(t) for t in range(self.last + 1)])
        move = self.show_chart(Chart((rates,)), Phrase("decay.chart"))
        self.turn(chart=replace(self.dials["chart"], bottom=0, top=1.2 * self.run.lr))
        steps = landmark_steps(self.last)
        ahead = np.column_stack([steps, rates[steps]])
        self.put("chart.ahead", Line("ahead", ahead, 4, colour="ball", opacity=0.35), depth=BACK + 2)
        return move

    def show_bound(self, bound: float) -> Move:
        """Shade the rates at which a step lands further out than it began."""
        zone: Window = replace(self.dials["chart"], bottom=bound)
        corner = zone.right, bound
        shapes = (
            Area("zone", zone.outline(), colour="run1", opacity=0.13),
            Line("bound", ((zone.left, bound), corner), 3, dashed=True, colour="run1"),
            Text("zone", Phrase("decay.zone"), corner, SMALL + 2, 1, offset=(-12, -16), colour="run1"),
        )
        return self.reveal("chart.bound", shapes, depth=BACK + 1)

    def name_runs(self, shown: int) -> list[Move]:
        fixed, decaying = self.runner(1).place(shown), self.runner().place(1)
        return [
            self.note("fixed", Phrase("decay.label_fixed"), fixed, colour="run1", nudge=(-120, -20)),
            self.note("decaying", Phrase("decay.label_decaying"), decaying, colour="ball", nudge=(150, 30)),
        ]

    def rate_sum(self) -> Maths:
        t, rate = self.step, self.run.rate(self.step)
        return Maths(
            f"eta_({t}) = {{lr}} slash sqrt({t + 1}) {equals([rate])} {{rate}}", lr=self.run.lr, rate=rate
        )

    def _position(self, run: Trace, colour: str) -> Gauge:
        return Gauge(
            Maths(self.notation.position), lambda d: Numeral(float(run.points[d.reached, 0])), colour
        )
