"""The curve x² with its tangent's prediction, and the square that shows why the prediction misses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    TRAIL,
    Move,
    Reading,
    box_result,
    extent,
    grow,
    layout,
    side_by_side,
)

WHOLE_PAGE, LEFT_HALF = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1020)
SQUARE, SHELF = Box(1240, 345, 1650, 755), layout.PLOT._replace(left=1190, right=1770)
#: Each view's box, and its window in multiples of the start's distance and of its loss.
VIEWS = {
    "whole": (WHOLE_PAGE, (-1.28, 1.28, -0.15, 1.25)),
    "touching": (WHOLE_PAGE, (-1.22, -0.613, 0.74, 1.07)),
    "close": (LEFT_HALF, (-1.09, -0.77, 0.74, 1.07)),
    "near": (LEFT_HALF, (-1.32, -0.24, 0.06, 1.16)),
    "far": (LEFT_HALF, (-1.45, 0.6, -0.8, 1.3)),
    "across": (WHOLE_PAGE, (-1.25, 0.6, -0.15, 1.55)),
    "run": (LEFT_HALF, (-1.15, 0.45, -0.15, 1.25)),
    "last": (WHOLE_PAGE._replace(top=340), (-1.15, 0.45, -0.15, 1.25)),
}
LINES = "rule", "moved", "expanded", "school"
COLUMNS = {
    "length": (1200, "ball"),
    "predicted": (1400, "slope"),
    "true": (1600, "curve"),
    "gap": (1770, "ink"),
}
# How many times the gap of x² the narrower valley has.
NARROWER = 3


class TangentBoard(CurveBoard):
    """The run comes down x² from the left. The dial `ahead` is a trial step's length."""

    def __init__(self, run: Trace) -> None:
        super().__init__(run, readouts=False)
        self.start = x, f = self.runner().place(0)
        a, self.short = float(run.gradients[0, 0]), -0.1 * x
        #: The first tangent, y = ax + b, with the sizes of its negative numbers.
        self.line = {"x": x, "f": f, "a": a, "b": f - a * x, "far": -x, "steep": -a, "depth": a * x - f}
        self.add_dials(ahead=0.0, corner=0.0, beyond=0.0)
        self.derive("shown", lambda d: round(d.ahead, 1))
        name = Text("name", Phrase("tangent.name"), self.start, align=1, offset=(-60, -40), colour="slope")
        self.put("plot.named", name, hidden=True)
        self.put("plot.line", self._whole_line, depth=TRAIL - 2, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP, hidden=True)
        self.put("plot.predicted", self._predicted, depth=STEP, hidden=True)
        self.put("plot.true", self._true, depth=STEP, hidden=True)
        self.put("plot.landings", self._landings, depth=STEP, hidden=True)
        self.put("plot.stairs", self._stairs, depth=TRAIL, hidden=True)
        self.put("square.cut", self._square)
        self.put("square.strips", self._strips, hidden=True)
        self.put("slopes.rows", self._slopes)
        self.hide("square", "slopes")
        self.settle([self.look("whole", 0)])

    def put_axes(self) -> None:
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("tangent.axis")), depth=BACK)

    def look(self, view: str, seconds: float) -> Move:
        box, (left, right, bottom, top) = VIEWS[view]
        x, f = self.start
        return self.to(seconds, plot_box=box, plot=Window(-x * left, -x * right, f * bottom, f * top))

    def forecast(self, length: float) -> dict[str, float]:
        """The loss after a step of this length from the start, as the first tangent has it and as it is."""
        x, f = self.start
        fall, true = self.line["steep"] * length, self.objective.value(x + length)
        return {"length": length, "fall": fall, "predicted": f - fall, "true": true, "gap": true - f + fall}

    def narrower(self, length: float, times: float = NARROWER) -> float:
        """The loss after this step in another valley, which has the same tangent at the start."""
        found = self.forecast(length)
        return found["predicted"] + times * found["gap"]

    def ask_ahead(self) -> Move:
        x, f = self.start
        return self.reveal("plot.note_ahead", Text("mark", Maths("?"), (0.5 * x, 0.36 * f), 90), seconds=1.2)

    def state(self, name: str, maths: str) -> Move:
        """Add a line to the tangent's equation."""
        row = LINES.index(name)
        at = 1200 + 46 * bool(row), 380 + 110 * row
        texts = [Text(name, Maths(maths, **self.line), at, 60, fit=layout.RIGHT - at[0])]
        if not row:
            texts.append(Text("name", Phrase("tangent.y"), (1200, 280), 48, colour="slope"))
        return self.reveal(f"panel.{name}", texts, seconds=0.8)

    def tabulate(self, row: int) -> Move:
        """Add the present trial step to the table."""
        found, texts = self.forecast(self.dials["ahead"]), []
        for name, (x, colour) in COLUMNS.items():
            texts.append(Text(name, Numeral(found[name]), (x, 420 + 105 * row), 56, 0.5, colour=colour))
            if not row:
                texts.append(Text(f"{name}s", Phrase(f"tangent.{name}"), (x, 310), 40, 0.5, colour=colour))
        return self.reveal(f"table.row{row}", texts, seconds=0.6)

    def expand_the_square(self) -> Move:
        text = "curve(({far} - Delta x)^2) = slope({f} - {steep} thin Delta x) + (Delta x)^2"
        line = Text("square", Maths(text, **self.line), (1480, 215), 48, 0.5, fit=720)
        self.hide(*(f"panel.{name}" for name in LINES))
        self.put("panel.square", line)
        return self.fade_in("panel", seconds=0.8)

    def narrow_the_valley(self, seconds: float) -> Move:
        x, f = self.start

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            lengths = np.linspace(0.3 * x, -1.6 * x, 90).tolist()
            points = np.array([(x + s, self.narrower(s, 1 + share * (NARROWER - 1))) for s in lengths])
            yield Line("valley", points, 5, colour="muted")
            at, words = (0.15 * x, 1.45 * f), Phrase("tangent.narrower")
            yield Text("name", words, at, offset=(36, 0), colour="muted", opacity=ease(share, 0.8))
            own = Maths("f(x) = x^2")
            yield Text("own", own, (-0.45 * x, 0.3 * f), align=1, colour="curve", opacity=share)

        return grow(self, "plot.narrower", draw, seconds, 1)

    def show_tolerance(self, tolerance: float) -> Move:
        y = (_slope_row(4) + _slope_row(5)) / 2
        words = list(side_by_side((Term("tangent.tolerance"), Numeral(tolerance)), (1700, y), 1, size=44))
        spans = (1130, extent(words[0]).left - 24), (1724, layout.RIGHT)
        lines = (Line("line", ((a, y - 14), (b, y - 14)), 3, dashed=True) for a, b in spans)
        return self.reveal("slopes.tolerance", (*lines, *words), seconds=0.8)

    def name_the_end(self) -> Move:
        words, at = Phrase("tangent.stop"), self.runner().place(self.last)
        return self.reveal("plot.note_stop", Text("stop", words, at, align=0.5, offset=(50, -70)))

    def show_shelf(self) -> Move:
        """Another loss with the same last slope. The dial `beyond` draws it on past the ball."""
        slope, level, bottom = float(self.run.gradients[-1, 0]), 70, 8

        def points(last: float) -> Array:
            xs = np.linspace(-5, last, 90)
            return np.column_stack([xs, level + slope * xs + 0.17 * xs**3 * (xs / 4 - bottom / 3)])

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("curve", points(12 * d.beyond), colour="muted")
            yield Tangent("tangent", (0, level), slope, 260)
            yield Ball("ball", (0, level), colour="ball")
            yield Text("same", Phrase("tangent.alike"), (0, level), offset=(-30, -50), colour="slope")
            lowest, shown = (bottom, points(bottom)[-1, 1]), ease(d.beyond, 0.8)
            yield Text("lower", Phrase("tangent.lower"), lowest, 40, 0.5, offset=(0, 56), opacity=shown)

        axes = Axes("axes", Maths("x"), Phrase("tangent.another"))
        self.add_plot("shelf", SHELF, Window(-5.5, 12.5, -15, 125), axes, hidden=True)
        self.put("shelf.curve", draw, depth=BALL)
        return self.fade_in("shelf", seconds=0.8)

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("tangent.result"), Box(230, 140, 1690, 255))

    def _whole_line(self, d: Reading) -> Iterator[Shape]:
        (x, f), slope = self.runner().place(d.reached), float(self.run.gradients[d.reached, 0])
        ends = tuple((end, f + slope * (end - x)) for end in (d.plot.left, d.plot.right))
        yield Line("line", ends, 4, dashed=True, colour="slope")

    def _trial(self, d: Reading) -> Iterator[Shape]:
        corner = self.start[0] + d.ahead, self.start[1]
        yield Arrow("trial", self.start, corner, colour="ball")
        shown, at = ease(d.ahead, 0.2 * self.short, 0.4 * self.short), between(self.start, corner, 0.5)
        left = max(-80, 40 - d.ahead / 2 * d.view.scale[0])
        yield from _label("length", Maths("Delta x ="), d.shown, at, (left, -26), "ball", shown)

    def _predicted(self, d: Reading) -> Iterator[Shape]:
        at = self.start[0] + d.ahead, self.forecast(d.ahead)["predicted"]
        shown, value = ease(d.ahead, 0.2 * self.short, 0.4 * self.short), self.forecast(d.shown)["predicted"]
        yield Line("drop", ((at[0], self.start[1]), at), 3, dashed=True, colour="ball")
        yield Dot("predicted", at, 18, colour="slope")
        yield from _label("predicted", Phrase("tangent.predicted"), value, at, (-26, 30), "slope", shown, 1)

    def _true(self, d: Reading) -> Iterator[Shape]:
        x, found, said = self.start[0] + d.ahead, self.forecast(d.ahead), self.forecast(d.shown)
        true, middle = (x, found["true"]), (x, found["true"] - found["gap"] / 2)
        yield Line("gap", (true, (x, found["predicted"])), 8)
        yield Dot("true", true, 18, colour="curve")
        yield Line("leader", (middle, (x + 130 / d.view.scale[0], middle[1])), 2)
        yield from _label("true", Phrase("tangent.true"), said["true"], true, (22, -40), "curve")
        yield from _label("gap", Phrase("tangent.gap"), said["gap"], middle, (140, 10), "ink")

    def _landings(self, d: Reading) -> Iterator[Shape]:
        """Where the trial step lands in each valley."""
        x, f = self.start[0] + d.ahead, self.start[1]
        for colour, times in (("curve", 1), ("muted", NARROWER)):
            at, said = (x, self.narrower(d.ahead, times)), self.narrower(d.shown, times)
            words = Phrase("tangent.higher" if said > f else "tangent.down_to")
            yield Line("drop", ((x, f), at), 3, dashed=True, colour="ball")
            yield Dot("landing", at, 32, hollow=True, colour="ball")
            yield from _label(colour, words, said, at, (34, 34) if times > 1 else (34, -20), colour)

    def _stairs(self, d: Reading) -> Iterator[Shape]:
        """The first steps, with their lengths."""
        runner = self.runner()
        for step in range(min(d.reached, 3)):
            start, end = runner.place(step), runner.stride_end(step)
            yield Arrow("stride", start, end, 4, colour="ball")
            yield Line("drop", (end, runner.place(step + 1)), 3, dashed=True, colour="ball", opacity=0.6)
            at, length = between(start, end, 0.7), Numeral(end[0] - start[0], 3)
            yield Text(f"length{step}", length, at, 36, 0.5, offset=(0, -20), colour="ball")

    def _cut(self, d: Reading) -> Point:
        """The corner of the square that is left after the trial step."""
        width = SQUARE.width * d.ahead / self.line["far"]
        return SQUARE.right - width, SQUARE.top + width

    def _square(self, d: Reading) -> Iterator[Shape]:
        (x, y), (left, top, right, bottom) = self._cut(d), SQUARE
        rest, shown = Box(left, y, x, bottom), ease(d.ahead, 0, 0.5 * self.short)
        yield Area("rest", rest.outline(), colour="curve", opacity=0.2)
        for strip in (SQUARE._replace(bottom=y), SQUARE._replace(left=x)):
            yield Area("strip", strip.outline(), colour="slope", opacity=0.22)
            yield Line("edge", strip.outline(), 3, colour="slope", opacity=shown)
        yield Area("corner", Box(x, top, right, y).outline(), opacity=0.85 * d.corner)
        yield Line("edge", rest.outline(), 3, colour="curve")
        yield Arrow("cut", (right, bottom + 24), (x, bottom + 24), colour="ball", opacity=shown)
        yield Text("cut", Maths("Delta x"), (right + 14, bottom + 38), colour="ball", opacity=shown)
        yield Line("side", ((left - 22, top), (left - 22, bottom)), 3, colour="muted")
        yield Text("side", Numeral(self.line["far"]), (left - 36, SQUARE.centre[1]), align=1, middle=True)
        area = self.forecast(d.shown)["true"]
        yield from _label("area", Phrase("readout.loss"), area, rest.centre, (0, 12), "curve", align=0.5)

    def _strips(self, d: Reading) -> Iterator[Shape]:
        said, strip = self.forecast(d.shown), Maths("{far} thin Delta x", **self.line)
        yield Text("top", strip, (SQUARE.left + 120, SQUARE.top - 18), align=0.5, colour="slope")
        yield Text("right", strip, (SQUARE.right + 16, SQUARE.bottom - 120), colour="slope")
        yield Text("corner", Maths("(Delta x)^2"), (SQUARE.right + 12, SQUARE.top - 6), opacity=d.corner)
        yield from _label("fall", Phrase("tangent.fall"), said["fall"], (1140, 855), (0, 0), "slope")
        yield from _label(
            "gap", Phrase("tangent.corner_gap"), said["gap"], (1140, 915), (0, 0), "ink", d.corner
        )

    def _slopes(self, d: Reading) -> Iterator[Shape]:
        """The slope's size after each of the first steps, and after the latest."""
        yield Text("steps", Phrase("tangent.after"), (1280, 230), 40, 0.5, colour="muted")
        yield Text("sizes", Phrase("tangent.size"), (1650, 230), 40, 0.5, colour="slope")
        rows = {step - 1: step for step in range(1, min(d.reached, 3) + 1)}
        if d.reached > 3:
            rows |= {4: min(d.reached, self.last - 1)} | ({5: self.last} if d.reached == self.last else {})
            yield Text("more", Maths("dots.v"), (1280, _slope_row(3)), 48, 0.5, colour="muted")
        for row, step in rows.items():
            size, y = Numeral(abs(self.run.gradients[step, 0]), 2), _slope_row(row)
            yield Text(f"step{row}", Numeral(step), (1280, y), 48, 0.5, colour="muted")
            yield Text(f"size{row}", size, (1650, y), 48, 0.5, colour="slope")


def _slope_row(row: int) -> float:
    return 315 + 80 * row + 90 * (row == 5)


def _label(
    name: str,
    words: Content,
    value: float,
    at: Point,
    offset: Point,
    colour: str,
    opacity: float = 1,
    align: float = 0,
) -> Iterator[Shape]:
    """Words and a live number, some pixels from a point."""
    for text in side_by_side((words, Numeral(round(value, 2))), at, align, colour=colour):
        yield replace(
            text, name=name + text.name, offset=(text.offset[0] + offset[0], offset[1]), opacity=opacity
        )
