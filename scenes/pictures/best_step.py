"""Two cases, one above the other: two parabolas, or two histories of gradients."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import (
    FORMULA,
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Tangent,
    Text,
    ease,
    ramp,
)
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Point, Window, point, sample_graph
from gd_video import Board
from gd_video.picture import BALL, STEP, Move, Notation, Panel, Reading, below_curve, layout, steadily


@dataclass(frozen=True)
class Section:
    """The parabola that a bowl makes along one axis, with a ball at `start`. Heights are above its vertex."""

    start: float
    slope: float
    curvature: float

    @property
    def best_step(self) -> float:
        return abs(self.slope) / self.curvature

    @property
    def vertex(self) -> float:
        return self.start - self.slope / self.curvature

    def height(self, offsets: Array | float) -> Array:
        return self.curvature / 2 * np.square(offsets)

    def slopes(self, offsets: Array) -> Array:
        return self.curvature * offsets


def sections_of(run: Trace) -> tuple[Section, Section] | None:
    """The bowl's two sections, if it is a quadratic along its axes and slopes along both at the start."""
    f, start, slopes = run.objective, run.points[0].tolist(), run.gradients[0].tolist()
    bends, elsewhere = f.hessian(*start), f.hessian(*(0.37 * x + 1.3 for x in start))
    curvatures = np.diag(bends)
    steady = np.allclose(bends, np.diag(curvatures)) and np.allclose(bends, elsewhere)
    if not (f.dimension == 2 and steady and all(slopes) and (curvatures > 0).all()):
        return None
    one, other = map(Section, start, slopes, curvatures.tolist())
    return one, other


def root_sum_square(gradients: tuple[float, ...] | Array) -> float:
    return float(np.hypot.reduce(np.abs(gradients)))


def adagrad_share(gradients: tuple[float, ...]) -> float:
    """The length of the step that the last of these gradients gives, as a share of η."""
    return abs(gradients[-1]) / root_sum_square(gradients)


_BOXES = layout.PLOT._replace(bottom=450), layout.PLOT._replace(top=594)
# Each case's arithmetic stands beside its plot.
_CASE_ROWS = 2.9, 8.5
BOWLS = "bowl0", "bowl1", "curvature0", "curvature1", "definition"


class CasesBoard(Board):
    """Two cases at one scale, to compare by eye. Case i has the plots bowl{i} and bars{i}, and a panel."""

    def __init__(self, sections: Sequence[Section], run: Trace) -> None:
        super().__init__()
        self.sections, self.runs, objective = sections, (run,), run.objective
        self.cases = [Panel(self, first_row) for first_row in _CASE_ROWS]
        reach = max(section.best_step for section in sections)
        tallest = max(float(section.height(section.best_step)) for section in sections)
        self.add_dials(slope=0.0, hop=0.0)
        for case, (section, symbol) in enumerate(zip(sections, objective.symbols, strict=True)):
            name, side = f"bowl{case}", 1.35 * reach
            window = Window(section.vertex - side, section.vertex + side, -0.17 * tallest, 1.6 * tallest)
            along = Phrase("best_step.along", variable=objective.variables[case])
            self.add_plot(name, _BOXES[case], window, Axes("axes", Maths(symbol), along))
            self.put(f"{name}.curve", partial(_curve, section))
            self.put(f"{name}.tangent", partial(_tangent, section))
            self.put(f"{name}.ball", partial(_ball, section), depth=BALL)
        at, definition = (layout.RIGHT, layout.TITLE_BASELINE), Notation(objective).definition
        self.put("definition", Text("definition", definition, at, FORMULA, 1, colour="muted"))

    def write_case(self, case: int, line: Maths, source: str | None = None) -> Move:
        return self.cases[case].write(f"case{case}", line, source=source)

    def label_slopes(self) -> Iterator[Move]:
        for case, section in enumerate(self.sections):
            label, nudge = Phrase("label.slope", slope=section.slope), below_curve(section.slope)
            yield self.note("slope", label, _start(section), colour="slope", plot=f"bowl{case}", nudge=nudge)

    def show_next_slopes(self) -> Iterator[Move]:
        """The tangent one unit further on, whose slope differs by the curvature."""
        for case, section in enumerate(self.sections):
            offset = np.array(section.start - section.vertex - np.sign(section.slope))
            at = point((section.vertex + offset, section.height(offset)))
            slope = float(section.slopes(offset))
            label = Phrase("label.slope", slope=slope)
            side = -np.sign(section.slope)
            beside = side * (44 if slope else 90), -14
            text = Text("slope", label, at, 38, float(side < 0), offset=beside, halo=True, colour="slope")
            shapes = Tangent("tangent", at, slope, 90), Dot("place", at, 20, colour="slope"), text
            yield self.reveal(f"bowl{case}.next", shapes, depth=STEP + 1)

    def label_curvatures(self) -> Iterator[Move]:
        for case, section in enumerate(self.sections):
            label, box = Phrase("best_step.curvature", curvature=section.curvature), _BOXES[case]
            at = box.right, box.top - 24
            yield self.reveal(f"curvature{case}", Text("curvature", label, at, align=1, colour="rim"))

    def show_distances(self) -> Iterator[Move]:
        for case, section in enumerate(self.sections):
            start = _start(section)
            end = section.vertex, start[1]
            label = Numeral(section.best_step)
            at = 0.4 * start[0] + 0.6 * end[0], end[1]
            shapes = (
                Arrow("distance", start, end, colour="ball"),
                Line("aim", (end, (section.vertex, 0)), 4, dashed=True, colour="ball"),
                Text("length", label, at, align=0.5, offset=(0, -22), colour="ball"),
            )
            yield self.reveal(f"bowl{case}.distance", shapes, depth=STEP)

    def hop(self) -> Move:
        return self.to(1.4, hop=steadily(0, 1))

    def clear_bowls(self) -> Move:
        parts = "tangent", "distance", "note_slope", "ball"
        return self.fade_out(
            *(f"bowl{case}.{part}" for case in (0, 1) for part in parts), *self.showing("panel.case")
        )

    def close_in(self, offsets: Array) -> Move:
        """Narrow both windows alike, to a little more than these offsets from each minimum."""
        side, windows = 1.4 * float(np.abs(offsets).max()), {}
        for case, section in enumerate(self.sections):
            was = self.dials[f"bowl{case}"]
            windows[f"bowl{case}"] = Window(section.vertex - side, section.vertex + side, was.bottom, was.top)
        return self.to(1.2, **windows)

    def show_samples(self, offsets: Array) -> Iterator[Move]:
        """Short tangents at the same offsets from each minimum."""
        for case, section in enumerate(self.sections):
            places = np.column_stack([section.vertex + offsets, section.height(offsets)])
            slopes = section.slopes(offsets).tolist()
            shapes: list[Shape] = [Dots("samples", places, 20, colour="slope")]
            for index, ((x, y), g) in enumerate(zip(places.tolist(), slopes, strict=True)):
                inside = -math.copysign(24, g), -34
                shapes += [
                    Tangent("slope", (x, y), g, 110, 9),
                    Text(f"g{index}", Numeral(g), (x, y), align=0.5, offset=inside, colour="slope"),
                ]
            yield self.reveal(f"bowl{case}.samples", shapes, depth=STEP)

    def show_ratio(self, ratio: float) -> Move:
        """From the first case's arithmetic down to the second's."""
        x = layout.PANEL.left + 250
        top, bottom = layout.row(_CASE_ROWS[0] + 1.2), layout.row(_CASE_ROWS[1] - 0.9)
        label = Maths("times {ratio}", ratio=ratio)
        middle = x + 26, (top + bottom) / 2
        first, second = (section.curvature for section in self.sections)
        bends = Maths("{second} slash {first} = {ratio}", first=first, second=second, ratio=second / first)
        shapes = (
            Arrow("ratio", (x, top), (x, bottom)),
            Text("times", label, middle, 46, offset=(0, -14)),
            Text("curvatures", bends, middle, offset=(0, 46), colour="rim"),
        )
        return self.reveal("panel.ratio", shapes)

    def show_history(self, case: int, gradients: Sequence[float]) -> Move:
        """Draw the earlier gradients as bars. The dial latest{i} grows the last."""
        name, sizes = f"bars{case}", np.abs(gradients).tolist()
        window = Window(-0.6, len(sizes) - 0.4, 0, 1.6 * max(sizes))

        def bar(index: int, grown: float, opacity: float) -> Iterator[Shape]:
            top = sizes[index] * grown
            # The very smallest would be no bar at all.
            outline = Window(index - 0.3, index + 0.3, 0, max(top, window.height / 90)).outline()
            shown = ramp(grown, 0, 0.3)
            yield Area("bar", outline, colour="slope", opacity=opacity * shown)
            label = Numeral(gradients[index])
            yield Text(
                f"g{index}", label, (index, top), align=0.5, offset=(0, -16), colour="slope", opacity=shown
            )
            if index == len(sizes) - 1:
                now = Phrase("best_step.now")
                yield Text("now", now, (index, top), align=0.5, offset=(0, -62), opacity=shown)

        self.add_dials(**{f"latest{case}": 0.0})
        title = Phrase(("best_step.history", "best_step.other_history")[case])
        self.add_plot(
            name, _BOXES[case], window, Axes("axes", up=title, counts=True, grid=False), hidden=True
        )
        self.put(f"{name}.past", [shape for index in range(len(sizes) - 1) for shape in bar(index, 1, 0.4)])
        self.put(f"{name}.latest", lambda d: bar(len(sizes) - 1, d[f"latest{case}"], 1))
        return self.fade_in(name)

    def grow_latest(self) -> Move:
        return self.to(1.0, latest0=1.0, latest1=1.0)

    def set_side_by_side(self, best: str, adagrad: str) -> Move:
        """The two rules across the whole page, with an arrow from one denominator to the other."""
        shapes: list[Shape] = [
            Line("link", ((1480, 670), (1480, 750), (700, 750)), colour="rim"),
            Arrow("link", (700, 750), (700, 640), colour="rim"),
            Text("link", Phrase("best_step.stands_in"), (1090, 812), 46, 0.5, colour="rim"),
        ]
        for name, formula, x in (("best_step.best", best, 560), ("optimizer.adagrad", adagrad, 1280)):
            shapes.append(Text(name, Phrase(name), (x, 330), 54, 0.5, colour="muted"))
            shapes.append(Text(f"{name} rule", Maths(formula), (x, 540), 84, 0.5))
        return self.reveal("rules", shapes, seconds=0.8)


def terms_of(section: Section) -> dict[str, float]:
    """The values for a formula's {g}, {c} and {step}."""
    return {"g": abs(section.slope), "c": section.curvature, "step": section.best_step}


def _curve(section: Section, d: Reading) -> Iterator[Shape]:
    yield Line("curve", sample_graph(partial(_height_at, section), d.view.window), colour="curve")


def _height_at(section: Section, places: Array) -> Array:
    return section.height(places - section.vertex)


def _start(section: Section) -> Point:
    return section.start, float(section.height(section.best_step))


def _tangent(section: Section, d: Reading) -> Iterator[Shape]:
    if d.slope:
        yield Tangent("tangent", _start(section), section.slope, 220 * d.slope)


def _ball(section: Section, d: Reading) -> Iterator[Shape]:
    (x, y), flown = _start(section), ease(d.hop)
    yield Ball("ball", (x + (section.vertex - x) * flown, y * (1 - flown**3)), colour="ball")
