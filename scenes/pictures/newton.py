"""A curve with the parabola that hugs it at the ball, as Newton's method sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED
from gd_core.frames.shapes import Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Point, Window
from gd_video import CurveBoard
from gd_video.picture import STEP, STEP_GAUGE, TRAIL, Gauge, Move, Reading, RunBoard, equals, layout


@dataclass(frozen=True)
class Quadratic:
    """The second-order Taylor expansion of a curve at one iterate."""

    x: float
    height: float
    slope: float
    curvature: float

    @classmethod
    def at(cls, run: Trace, step: int) -> Self:
        x = float(run.points[step, 0])
        curvature = float(run.objective.hessian(x)[0, 0])
        return cls(x, float(run.losses[step]), float(run.gradients[step, 0]), curvature)

    @property
    def vertex(self) -> Point:
        offset = -self.slope / self.curvature
        return self.x + offset, self.height + self.slope * offset / 2

    def heights(self, xs: Array, bend: float = 1.0) -> Array:
        """The parabola's heights or, with `bend` at 0, the tangent's."""
        offsets = xs - self.x
        return self.height + offsets * (self.slope + bend * self.curvature * offsets / 2)

    def parabola(self, window: Window, bend: float = 1.0, opacity: float = 1.0) -> Line:
        xs = np.linspace(window.left, window.right, 121)
        return Line(
            "parabola", np.column_stack([xs, self.heights(xs, bend)]), 5, colour="rim", opacity=opacity
        )

    def vertex_marks(self, window: Window, opacity: float = 1.0) -> Iterator[Shape]:
        if self.curvature:
            ends = tuple((self.vertex[0], y) for y in (window.bottom, window.top))
            yield Line("axis", ends, 2, colour="rim", opacity=0.5 * opacity)
            yield Dot("vertex", self.vertex, 22, colour="rim", opacity=opacity)


def jumps_to_vertices(run: Trace) -> bool:
    """Whether the run is Newton's method with whole steps, and took at least one."""
    return run.optimizer.uses_hessian and run.lr == 1 and run.steps > 0 and bool(run.gradients[0].any())


_PITCH = 34


class NewtonBoard(CurveBoard):
    """A curve on which the dial `bend` turns the tangent into the parabola."""

    def __init__(self, run: Trace, window: Sequence[float] | None = None) -> None:
        super().__init__(run, window=window, readouts=False)
        self.add_dials(bend=0.0)
        name, x = self.objective.name, self.notation.position
        slope, curvature = f"slope({name}'({x}))", f"rim({name}''({x}))"
        ratio = f"display(frac({slope}, {curvature}))"
        self.linear_part = f"curve({name}({x} + d)) approx {name}({x}) + {slope} thin d"
        self.square_part = f'"" + 1/2 {curvature} thin d^2'
        self.rule = f"ball({x}) <- ball({x}) - {ratio}"
        self.derivation = f"{slope} + {curvature} thin d = 0", f"d = - {ratio}", self.rule

    def show_line(self) -> Move:
        def parabolas(d: Reading) -> Iterator[Shape]:
            return (fit.parabola(d.plot, d.bend, opacity) for fit, opacity in self._fits(d.step))

        return self.reveal("plot.parabola", parabolas, depth=TRAIL - 2)

    def show_vertex(self) -> Move:
        def vertices(d: Reading) -> Iterator[Shape]:
            for fit, opacity in self._fits(d.step):
                yield from fit.vertex_marks(d.plot, opacity)

        return self.reveal("plot.vertex", vertices, depth=STEP - 1)

    def show_numbers(self) -> Move:
        def gauge(label: str, field: str, colour: str) -> Gauge:
            return Gauge(
                Maths(label), lambda d: Numeral(getattr(Quadratic.at(self.run, d.reached), field)), colour
            )

        name, x = self.objective.name, self.notation.position
        slope = gauge(f"{name}'({x})", "slope", "slope")
        curvature = gauge(f"{name}''({x})", "curvature", "rim")
        return self.panel.show_gauges(
            "numbers", STEP_GAUGE, gauge(x, "x", "ball"), slope, curvature, paragraph=True
        )

    def close_up(self, step: int) -> Window:
        """The run from this step on, with as much ground beyond its end."""
        here, end = (float(x) for x in self.run.points[[min(step, self.run.steps), -1], 0])
        reach = 1.5 * abs(here - end)
        has_moved = reach > 1e-6 * self.view.window.width
        return self.frame_given(end - reach, end + reach) if has_moved else self.view.window

    def label_stride(self, index: int = 0) -> Move:
        fit = Quadratic.at(self.run, self.step)
        content = Maths("d = {d:+}", d=fit.vertex[0] - fit.x)
        middle = (fit.x + fit.vertex[0]) / 2, fit.height
        return self.note("stride", content, middle, colour="ball", nudge=(0, -20), avoid=self.coming())

    def step_sum(self) -> Maths:
        fit = Quadratic.at(self.run, self.step)
        text = "ball({x}) - display(frac(slope({g}), rim({h}))) " + equals(fit.vertex[:1]) + " ball({next})"
        return Maths(text, x=fit.x, g=fit.slope, h=fit.curvature, next=fit.vertex[0])

    def _fits(self, step: float) -> Iterator[tuple[Quadratic, float]]:
        """The parabola at the ball. As the ball lands, the old one fades into the new."""
        whole, share = self.runner().split(step)
        renewed = ease(share, LANDED, 1) if whole < self.run.steps else 0
        yield Quadratic.at(self.run, whole), 1 - renewed
        if renewed:
            yield Quadratic.at(self.run, whole + 1), renewed


def show_cost(board: RunBoard, parameters: int = 6) -> Iterator[Move]:
    """A column of slopes beside a square of curvatures, to be played in turn."""
    heading = layout.row(3)
    for name, colour, centre, columns in (
        ("slopes", "slope", layout.PANEL.left + 85, 1),
        ("curvatures", "rim", layout.PANEL.right - 175, parameters),
    ):
        cells = np.mgrid[:columns, :parameters].reshape(2, -1).T - ((columns - 1) / 2, 0)
        shapes = (
            Text(name, Phrase(f"newton.{name}"), (centre, heading), align=0.5, colour=colour),
            Dots(f"{name} cells", cells * _PITCH + (centre, heading + 46), 26, "square", colour=colour),
        )
        yield board.reveal(f"panel.{name}", shapes, seconds=0.6)
