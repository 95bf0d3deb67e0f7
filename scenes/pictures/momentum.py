"""Contours on which a momentum step is drawn as two arrows, head to tail."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Arrow, Shape, between, ease, ramp
from gd_core.frames.text import Maths
from gd_core.geometry import Point, point, window_on
from gd_video.picture import STEP, Move, Reading, steadily
from gd_video.stories import ValleyBoard


class Pushes(NamedTuple):
    """A momentum step is the sum of these: β times the last step, and −η∇f."""

    carried: Point
    fresh: Point

    @classmethod
    def at(cls, run: Trace, step: int) -> Self:
        fresh = -run.rate(step) * run.gradients[step]
        return cls(point(run.points[step + 1] - run.points[step] - fresh), point(fresh))

    @property
    def agree(self) -> tuple[bool, ...]:
        """For each axis, whether the two point the same way."""
        return tuple(a * b > 0 for a, b in zip(self.carried, self.fresh, strict=True))


# The fresh part is the step that plain descent would take, so it has that run's colour.
CARRIED, FRESH = "ink", "run1"


class MomentumBoard(ValleyBoard):
    """A valley on which the dial `pushes` draws a step's two arrows as it goes from 0 to 2."""

    def frame_steps(self, last: int) -> Move:
        """A window on both runs, with room for the arrows of the steps up to `last`."""
        corners = [self._corners_of(step) for step in range(last)]
        window = window_on(np.vstack([*corners, *(run.points for run in self.runs)]), 1.3, self.box)
        return self.look_at(window, 1.0)

    def draw_carried(self, seconds: float = 0.8) -> Move:
        start, bend, end = self._corners_of(self.step)

        def arrows(d: Reading) -> Iterator[Shape]:
            yield Arrow("carried", start, between(start, bend, ramp(d.pushes, 0, 1)), 7, colour=CARRIED)
            # It grows at the ball, where the gradient is read, and then slides to the other's tip.
            tail = between(start, bend, ease(d.pushes, 1.55, 2))
            tip = point(tail + np.subtract(end, bend) * ramp(d.pushes, 1, 1.4))
            yield Arrow("fresh", tail, tip, 7, colour=FRESH)

        self.add_dials(pushes=0.0)
        self.put("plot.pushes", arrows, depth=STEP - 1)
        return self.to(seconds, pushes=1.0)

    def draw_fresh(self, seconds: float = 1.8) -> Move:
        return self.to(seconds, pushes=steadily(1, 2))

    def label_carried(self) -> Move:
        at = between(*self._corners_of(self.step)[:2], 0.6)
        return self.note("carried", Maths("beta v"), at, colour=CARRIED, avoid=[{"pushes": 2.0}])

    def label_fresh(self) -> Move:
        at = between(*self._corners_of(self.step)[1:], 0.5)
        return self.note("fresh", Maths(f"-eta {self.notation.slope}"), at, colour=FRESH, nudge=(40, 0))

    def write_sum(self) -> Move:
        """The two arrows and their sum, with a row for along the valley and a row for across it."""
        pushes = Pushes.at(self.run, self.step)
        carried, fresh, total = (
            Maths("display(vec(align: #right, {x:.2f}, {y:.2f}))", x=x, y=y)
            for x, y in (*pushes, np.add(*pushes))
        )
        text = f"{CARRIED}({{carried}}) + {FRESH}({{fresh}}) approx ball({{total}})"
        return self.write("sum", Maths(text, carried=carried, fresh=fresh, total=total), paragraph=True)

    def label_velocity(self) -> Move:
        """Label the step just taken."""
        start, _, end = self._corners_of(self.step - 1)
        return self.note("velocity", Maths("v"), between(start, end, 0.5), colour="ball", nudge=(-30, 0))

    def _corners_of(self, step: int) -> tuple[Point, Point, Point]:
        start, end = self.runner().place(step), self.runner().place(step + 1)
        return start, point(np.add(start, Pushes.at(self.run, step).carried)), end
