"""The curve x² with its tangent's prediction, and the square that shows why the prediction misses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    TRAIL,
    Move,
    Reading,
    box_result,
    layout,
    side_by_side,
)

WHOLE_PAGE, LEFT_HALF = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1020)
SQUARE = Box(1210, 370, 1620, 780)
#: Each view's box, and its window in multiples of the start's distance and of its loss.
VIEWS = {
    "whole": (WHOLE_PAGE, (-1.28, 1.28, -0.15, 1.25)),
    "touching": (WHOLE_PAGE, (-1.22, -0.613, 0.74, 1.07)),
    "both": (LEFT_HALF, (-1.22, -0.78, 0.72, 1.28)),
    "close": (LEFT_HALF, (-1.09, -0.77, 0.74, 1.07)),
    "near": (LEFT_HALF, (-1.32, -0.24, 0.06, 1.16)),
    "far": (LEFT_HALF, (-1.45, 0.6, -0.8, 1.3)),
    "across": (WHOLE_PAGE, (-1.25, 0.6, -0.15, 1.55)),
    "valley": (LEFT_HALF, (-1.28, 1.28, -0.15, 1.25)),
    "run": (LEFT_HALF, (-1.15, 0.45, -0.15, 1.25)),
    "last": (WHOLE_PAGE._replace(top=340), (-1.15, 0.15, -0.05, 1.15)),
}
PANEL_LEFT = 1170
RESULT = "{change} = -eta times slope({s})^2"
COLUMNS = {
    "length": (1200, "ball"),
    "predicted": (1400, "slope"),
    "true": (1600, "curve"),
    "gap": (1770, "ink"),
}


class TangentBoard(CurveBoard):
    """The run comes down x² from the left.

    The dial `ahead` is a trial change in x, `narrow` multiplies the other valley's gap, and `place` is
    another start.
    """

    def __init__(self, run: Trace) -> None:
        super().__init__(run, readouts=False)
        self.start = x, f = self.runner().place(0)
        a, self.short = float(run.gradients[0, 0]), -0.1 * x
        self.stride = float(run.points[1, 0]) - x
        self.line = {"x": x, "f": f, "a": a, "far": -x}
        names = {"s": "slope_word", "now": "now", "change": "change", "gap": "gap"}
        words = {name: Phrase(f"tangent.{key}") for name, key in names.items()}
        self.values = {**self.line, **words, "lr": run.lr, "stride": self.stride}
        self.add_dials(ahead=0.0, apart=0.0, corner=0.0, narrow=1.0, place=x)
        self.derive("shown", lambda d: round(d.ahead, 1))
        name = Text("name", Phrase("tangent.name"), self.start, align=1, offset=(-60, -40), colour="slope")
        self.put("plot.named", name, hidden=True)
        self.put("plot.line", self._whole_line, depth=TRAIL - 2, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP, hidden=True)
        self.put("plot.predicted", self._predicted, depth=STEP, hidden=True)
        self.put("plot.fall", self._fall, depth=STEP, hidden=True)
        self.put("plot.true", self._true, depth=STEP, hidden=True)
        self.put("plot.narrower", self._narrower, depth=1, hidden=True)
        self.put("plot.landings", self._landings, depth=STEP, hidden=True)
        self.put("plot.roaming", self._roaming, depth=BALL, hidden=True)
        self.put("plot.falls", self._falls, depth=TRAIL, hidden=True)
        self.put("square.cut", self._square)
        self.put("square.sums", self._sums, hidden=True)
        self.put("readings", self._readings, hidden=True)
        self.hide("square")
        self.settle([self.look("whole", 0)])

    def put_axes(self) -> None:
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("tangent.axis")), depth=BACK)

    def look(self, view: str, seconds: float) -> Move:
        box, (left, right, bottom, top) = VIEWS[view]
        x, f = self.start
        return self.to(seconds, plot_box=box, plot=Window(-x * left, -x * right, f * bottom, f * top))

    def forecast(self, length: float) -> dict[str, float]:
        """The loss after this change in x from the start, as the first tangent has it and as it is."""
        x, f = self.start
        fall, true = -self.line["a"] * length, self.objective.value(x + length)
        return {"length": length, "fall": fall, "predicted": f - fall, "true": true, "gap": true - f + fall}

    def narrower(self, length: float, times: float) -> float:
        """The loss after this step in another valley, which has the same tangent at the start."""
        found = self.forecast(length)
        return found["predicted"] + times * found["gap"]

    def ask_ahead(self) -> Move:
        x, f = self.start
        return self.reveal("plot.note_ahead", Text("mark", Maths("?"), (0.5 * x, 0.36 * f), 90), seconds=1.2)

    def state(self, name: str, y: float, maths: str, left: float = PANEL_LEFT) -> Move:
        """Write a formula beside the plot. One that goes on from the last is indented."""
        left += 44 * maths.startswith('""')
        text = Text(name, Maths(maths, **self.values), (left, y), 56, fit=layout.RIGHT - left)
        return self.reveal(f"panel.{name}", text, seconds=0.8)

    def say(self, key: str, y: float, **values: float) -> Move:
        words = Phrase(f"tangent.{key}", **values)
        text = Text(key, words, (PANEL_LEFT, y), 46, fit=layout.RIGHT - PANEL_LEFT)
        return self.reveal(f"panel.{key}", text, seconds=0.8)

    def tabulate(self, row: int) -> Move:
        """Add the present trial step to the table."""
        found, texts = self.forecast(self.dials["ahead"]), []
        for name, (x, colour) in COLUMNS.items():
            texts.append(Text(name, Numeral(found[name]), (x, 420 + 105 * row), 56, 0.5, colour=colour))
            if not row:
                texts.append(Text(f"{name}s", Phrase(f"tangent.{name}"), (x, 310), 40, 0.5, colour=colour))
        return self.reveal(f"table.row{row}", texts, seconds=0.6)

    def show_tolerance(self, tolerance: float) -> Move:
        rule = Text("rule", Phrase("tangent.stop_when"), (PANEL_LEFT, 760), 46, fit=layout.RIGHT - PANEL_LEFT)
        words = side_by_side((Term("tangent.tolerance"), Numeral(tolerance)), (PANEL_LEFT, 835), size=56)
        return self.reveal("panel.tolerance", (rule, *words), seconds=0.8)

    def name_the_end(self) -> Move:
        words, at = Phrase("tangent.stop", step=self.last), self.runner().place(self.last)
        return self.reveal("plot.note_stop", Text("stop", words, at, 44, 0.5, offset=(40, -130)))

    def state_the_moral(self) -> Move:
        result = Maths(RESULT, **self.values | {"change": Phrase("tangent.loss_change")})
        return box_result(self, "moral", result, Box(230, 140, 1690, 255))

    def _whole_line(self, d: Reading) -> Iterator[Shape]:
        (x, f), slope = self.runner().place(d.reached), float(self.run.gradients[d.reached, 0])
        ends = tuple((end, f + slope * (end - x)) for end in (d.plot.left, d.plot.right))
        yield Line("line", ends, 4, dashed=True, colour="slope")

    def _trial(self, d: Reading) -> Iterator[Shape]:
        corner = self.start[0] + d.ahead, self.start[1]
        yield Arrow("trial", self.start, corner, colour="ball")
        left = max(-80, 40 - d.ahead / 2 * d.view.scale[0])
        at, offset = between(self.start, corner, 0.5), (left, -26) if d.ahead > 0 else (-100, 56)
        yield from _label("length", Maths("Delta x ="), d.shown, at, offset, "ball", self._grown(d))

    def _grown(self, d: Reading) -> float:
        """The opacity of labels that have no room while the trial step is tiny."""
        return ease(abs(d.ahead), 0.3 * self.short, 0.7 * self.short)

    def _predicted(self, d: Reading) -> Iterator[Shape]:
        at = self.start[0] + d.ahead, self.forecast(d.ahead)["predicted"]
        words, value = Phrase("tangent.predicted_loss"), self.forecast(d.shown)["predicted"]
        offset, align = ((-26, 30), 1) if d.ahead > 0 else ((34, -6), 0)
        yield Line("drop", ((at[0], self.start[1]), at), 3, dashed=True, colour="ball")
        yield Dot("predicted", at, 18, colour="slope")
        yield from _label("predicted", words, value, at, offset, "slope", self._grown(d), align)

    def _fall(self, d: Reading) -> Iterator[Shape]:
        x, f = self.start[0] + d.ahead, self.start[1]
        end = x, self.forecast(d.ahead)["predicted"]
        yield Line("fall", ((x, f), end), colour="slope")
        yield Dot("end", end, 18, colour="slope")
        yield from _label(
            "fall", Phrase("tangent.fall"), self.forecast(d.shown)["fall"], (x, f), (20, 70), "slope"
        )

    def _true(self, d: Reading) -> Iterator[Shape]:
        x, found, said = self.start[0] + d.ahead, self.forecast(d.ahead), self.forecast(d.shown)
        true, middle = (x, found["true"]), (x, found["true"] - found["gap"] / 2)
        # The gap stands beside the predicted fall, so that it hides none of it.
        beside = x + 36 / d.view.scale[0]
        ends = (beside, found["true"]), (beside, found["predicted"])
        yield Line("bracket", (true, *ends, (x, found["predicted"])), 2)
        yield Line("gap", ends, 8)
        yield Dot("true", true, 18, colour="curve")
        yield Line("leader", ((beside, middle[1]), (x + 170 / d.view.scale[0], middle[1])), 2)
        yield from _label("true", Phrase("tangent.true"), said["true"], true, (22, -40), "curve")
        yield from _label("gap", Phrase("tangent.gap"), said["gap"], middle, (180, 10), "ink")

    def _narrower(self, d: Reading) -> Iterator[Shape]:
        x, f = self.start
        points = np.array([(x + s, self.narrower(s, d.narrow)) for s in np.linspace(0.3 * x, -1.6 * x, 160)])
        yield Line("valley", points, 5, colour="muted")
        at, shown = (float(points[points[:, 1] < 1.5 * f][-1, 0]), 1.42 * f), ease(d.narrow, 2.2, 2.8)
        yield Text("name", Phrase("tangent.narrower"), at, offset=(26, 0), opacity=shown)
        yield Text("own", Maths("f(x) = x^2"), (-0.45 * x, 0.3 * f), align=1, colour="curve")

    def _landings(self, d: Reading) -> Iterator[Shape]:
        """Where the trial step lands in each valley."""
        x, f = self.start[0] + d.ahead, self.start[1]
        for colour, times in (("curve", 1), ("ink", d.narrow)):
            at, said = (x, self.narrower(d.ahead, times)), self.narrower(d.shown, round(times, 1))
            words = Phrase("tangent.higher" if said > f else "tangent.down_to")
            yield Line("drop", ((x, f), at), 3, dashed=True, colour="ball")
            yield Dot("landing", at, 32, hollow=True, colour="ball")
            yield from _label(colour, words, said, at, (34, 34) if times > 1 else (34, -20), colour)

    def _descent_from(self, x: float) -> Iterator[Shape]:
        """The step that descent takes from x, and the fall that the tangent there predicts."""
        f, slope = self.objective.value(x), float(self.objective.gradient(x)[0])
        corner = x - self.run.lr * slope, f
        end = corner[0], f - self.run.lr * slope**2
        yield Line("tangent", ((x, f), end), 4, dashed=True, colour="slope")
        yield Arrow("stride", (x, f), corner, colour="ball")
        yield Line("fall", (corner, end), colour="slope")
        yield Dot("end", end, 18, colour="slope")

    def _roaming(self, d: Reading) -> Iterator[Shape]:
        at = d.place, self.objective.value(d.place)
        yield Tangent("slope", at, float(self.objective.gradient(d.place)[0]), 240)
        yield from self._descent_from(d.place)
        yield Ball("ball", at, colour="ball")

    def _falls(self, d: Reading) -> Iterator[Shape]:
        for x in self.run.points[: min(max(d.reached, 1), 3), 0].tolist():
            yield from self._descent_from(x)

    def _readings(self, d: Reading) -> Iterator[Shape]:
        x = self.run.points[d.reached, 0] if d.step else round(d.place, 1)
        slope, lr = float(self.objective.gradient(x)[0]), self.run.lr
        rows = (
            ("slope_word", slope, "slope"),
            ("length", -lr * slope, "ball"),
            ("change", -lr * slope**2, "ink"),
        )
        for row, (key, value, colour) in enumerate(rows):
            y = 430 + 95 * row
            yield Text(f"{key} is", Phrase(f"tangent.{key}"), (1510, y), 46, 1, colour=colour)
            yield Text(key, Numeral(value + 0, 2), (1545, y), 60, fit=layout.RIGHT - 1545, colour=colour)

    def _square(self, d: Reading) -> Iterator[Shape]:
        """What is left after the trial step, and its two strips, which the dial `apart` slides out whole."""
        left, top, right, bottom = SQUARE
        width, said = SQUARE.width * d.ahead / self.line["far"], self.forecast(d.shown)
        x, y, shown = right - width, top + width, ease(d.ahead, 0, 0.5 * self.short)
        rest, away = Box(left, y, x, bottom), d.apart * (width + 24)
        yield Line("whole", SQUARE.outline(), 2, dashed=True, colour="curve", opacity=d.apart)
        yield Area("rest", rest.outline(), colour="curve", opacity=0.2)
        for index, strip in enumerate(
            (Box(left, top - away, right, y - away), Box(x + away, top, right + away, bottom))
        ):
            corner = Box(strip.right - width, strip.top, strip.right, strip.top + width)
            yield Area("strip", strip.outline(), colour="slope", opacity=0.16)
            yield Area("corner", corner.outline(), opacity=0.25 * d.corner)
            yield Line("edge", strip.outline(), 3, colour="slope", opacity=shown)
            area, seen = Numeral(said["fall"] / 2), ease(d.apart, 0.6)
            yield Text(f"strip{index}", area, strip.centre, 56, 0.5, True, opacity=seen * (1 - d.corner))
            yield Text(
                f"gap{index}", Numeral(said["gap"]), corner.centre, 56, 0.5, True, opacity=seen * d.corner
            )
        yield Line("edge", rest.outline(), 3, colour="curve")
        brace = (right, bottom + 12), (right, bottom + 28), (x, bottom + 28), (x, bottom + 12)
        yield Line("cut", brace, 4, colour="ball", opacity=shown)
        yield Text("cut", Maths("Delta x"), (x - 14, bottom + 42), align=1, colour="ball", opacity=shown)
        yield Line("side", ((left - 22, top), (left - 22, bottom)), 3, colour="muted")
        yield Text("side", Numeral(self.line["far"]), (left - 36, SQUARE.centre[1]), align=1, middle=True)
        words = Phrase("readout.loss")
        yield from _label("area", words, said["true"], rest.centre, (0, 12), "curve", align=0.5)

    def _sums(self, d: Reading) -> Iterator[Shape]:
        said, at = self.forecast(d.shown), (SQUARE.left, 895)
        yield from _label("strips", Phrase("tangent.strips"), said["fall"], at, (0, 0), "slope")
        yield from _label("corner", Phrase("tangent.overlap"), said["gap"], at, (330, 0), "ink", d.corner)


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
