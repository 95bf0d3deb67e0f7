"""The curve x² with its tangent's prediction, and the square that shows why the prediction misses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Dot, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import BALL, STEP, TRAIL, Move, Reading, grow, layout, side_by_side

WHOLE_PAGE, LEFT_HALF = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1020)
SQUARE, SHRUNK, MOVED = Box(1240, 310, 1720, 790), Box(1170, 490, 1500, 820), Box(240, 200, 840, 800)
PANEL_LEFT = 1130
#: The layers that show how the prediction missed.
MISS = "plot.true", "plot.gap"
# The other curve's gap at the first step is larger by this many predicted falls.
_HILL = 1.05


class TangentBoard(CurveBoard):
    """The run comes down x² from the left.

    The dial `length` is a trial step's, and `hill` turns x² into another curve with the same tangent.
    """

    def __init__(self, run: Trace) -> None:
        super().__init__(run, readouts=False)
        self.start = x, loss = self.runner().place(0)
        self.size = -float(run.gradients[0, 0])
        self.stride = run.lr * self.size
        self.valley = Window(1.25 * x, -0.25 * x, -0.12 * loss, 1.25 * loss)
        first = self.forecast(self.stride)
        self.values = {"size": self.size, "far": -x, "loss": loss, "a": -self.size, **first}
        self.values |= {"less": -loss - self.size * x, "to": x + self.stride, "height": loss - first["fall"]}
        dials = "length reach dropped measured strips apart corner moved hill"
        self.add_dials(**dict.fromkeys(dials.split(), 0.0))
        self.derive("now", lambda d: self.forecast(d.length, d.hill))
        # Worked out from the length as it is shown, so that the numbers agree in mid-move too.
        self.derive("said", lambda d: self.forecast(float(f"{d.length:.2g}"), round(d.hill, 2)))
        for name, words in (
            ("named", Phrase("tangent.name")),
            ("slope_is", Phrase("label.slope", slope=-self.size)),
        ):
            label = Text("name", words, self.start, 46, 1, offset=(-36, 44), colour="slope")
            self.put(f"plot.{name}", label, hidden=True)
        self.put("plot.ground", self._curve)
        self.put("plot.tangent", self._tangent, depth=TRAIL - 2)
        self.put("plot.stride_is", self._stride, depth=STEP)
        self.put("plot.height", self._height, depth=STEP, hidden=True)
        self.put("plot.predicted", self._predicted, depth=STEP, hidden=True)
        self.put("plot.true", self._true, depth=BALL, hidden=True)
        self.put("plot.gap", self._gap, depth=STEP, hidden=True)
        self.put("plot.higher", self._higher, hidden=True)
        self.put("plot.former", self._former, depth=TRAIL - 3, hidden=True)
        self.put("plot.zoom", self._zoom, hidden=True)
        self.put("square.cut", self._square)
        self.hide("square")
        self.turn(plot=self.window_for(self.stride), plot_box=WHOLE_PAGE)

    def put_axes(self) -> None:
        self.put_loss_axes()

    def gap(self, length: Array, hill: float) -> Array:
        """How far the curve is above the tangent, this far from the start."""
        share = length / self.stride
        bump = _HILL * self.size * self.stride * (np.expm1(share) - share) / (np.e - 2)
        gaps: Array = length**2 + hill * bump
        return gaps

    def forecast(self, length: float, hill: float = 0) -> dict[str, float]:
        """A step's fall, as the tangent has it and as it is."""
        fall, gap = self.size * length, float(self.gap(np.array(length), hill))
        return {"length": length, "fall": fall, "true": fall - gap, "gap": gap}

    def window_for(self, length: float) -> Window:
        """The window in which this step and its predicted fall have the same size as any other's."""
        (x, f), fall = self.start, self.size * length
        return Window(x - 1.25 * length, x + 2.6 * length, f - 1.3 * fall, f + 0.5 * fall)

    def shorten(self, length: float, seconds: float) -> Move:
        first = self.dials["length"]

        def now(progress: float) -> float:
            return float(first * (length / first) ** ease(progress))

        return self.to(seconds, length=now, plot=lambda progress: self.window_for(now(progress)))

    def look_closely(self, seconds: float) -> Move:
        return self.to(seconds, plot=self.window_for(self.stride / 8))

    def name_the_curve(self) -> Move:
        at = self.on_plot([self.start[0] + self.stride / 7])
        name = Text("name", Phrase("tangent.curve"), at, 46, offset=(30, -10), colour="curve")
        return self.reveal("plot.note_curve", name)

    def make_way(self, seconds: float) -> Move:
        return self.to(seconds, plot_box=LEFT_HALF, plot=self.window_for(self.stride))

    def fill_page(self, seconds: float) -> Move:
        return self.to(seconds, plot_box=WHOLE_PAGE)

    def frame_the_valley(self, seconds: float) -> Move:
        x, window = self.start[0], self.window_for(self.stride)
        plot = replace(window, left=x - 0.5 * self.stride, right=x + 1.9 * self.stride)
        return self.to(seconds, plot=plot, plot_box=WHOLE_PAGE)

    def work_out_the_step(self) -> Move:
        words = Phrase("tangent.step_sum", lr=self.run.lr, **self.values)
        text = Text("sum", words, (WHOLE_PAGE.centre[0], 770), 54, 0.5, colour="ball")
        return self.reveal("panel.step", text, seconds=1.6)

    def ask(self, seconds: float) -> Move:
        """The step might end at any height."""
        x, f = self.values["to"], self.start[1]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for key, way in (("up", 0.3), ("down", -0.6)):
                tip = x, f + share * way * self.values["fall"]
                yield Line(key, ((x, f), tip), 4, dashed=True, colour="ball")
                yield Dot(f"{key} end", tip, 36, hollow=True, colour="ball", opacity=share)
                yield Text(
                    f"{key} is", Phrase(f"tangent.{key}_there"), tip, 52, 0, True, (40, 0), opacity=share
                )

        return grow(self, "plot.note_ask", draw, seconds)

    def state(self, name: str, y: float, maths: str, size: float = 60) -> Move:
        keys = {"predicted": "fall", "gap_name": "gap"} | {k: k for k in ("step", "steepness", "true_fall")}
        words = {word: Phrase(f"tangent.{key}") for word, key in keys.items()}
        content = Maths(maths, **(self.values | self.read().now), **words)
        text = Text(name, content, (PANEL_LEFT, y), size, fit=layout.RIGHT - PANEL_LEFT)
        return self.reveal(f"panel.{name}", text, seconds=0.7)

    def explain(self, key: str, y: float, colour: str, *maths: Maths) -> Move:
        parts: list[Content] = [*maths, Phrase(f"tangent.{key}")]
        return self.reveal(
            f"panel.{key}", tuple(side_by_side(parts, (PANEL_LEFT, y), size=46, colour=colour))
        )

    def descend_the_stairs(self, seconds: float) -> Move:
        """The tangent falls by the slope's size for each unit across."""
        (x, f), count = self.start, int(self.stride)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for stair in range(count):
                shown, top = ease(share * count, stair, stair + 1), (x + stair + 1, f - stair * self.size)
                foot = top[0], top[1] - shown * self.size
                yield Line("tread", ((x + stair, top[1]), top), 5, colour="ball", opacity=shown)
                yield Line("riser", (top, foot), 8, colour="slope", opacity=shown)
                at, size = between(top, foot, 0.45), Numeral(self.size)
                yield Text(f"drop{stair}", size, at, 42, 0, True, (12, 0), colour="slope", opacity=shown)

        return grow(self, "plot.note_stairs", draw, seconds)

    def measure_the_side(self) -> Move:
        (x, f), words = self.start, Phrase("tangent.distance", distance=self.values["far"])
        y = f + 0.3 * self.values["fall"]
        shapes = (
            Line("side", ((x, y), (0, y)), 5),
            Line("from", ((x, y), (x, f)), 3, dashed=True),
            Line("to", ((0, y), (0, 0)), 3, dashed=True),
            Text("name", words, (x / 2, y), 44, 0.5, offset=(0, -18)),
        )
        return self.reveal("plot.note_side", shapes, seconds=1.0)

    def sum_the_strips(self) -> Move:
        content = Maths("slope({size}) times ball({length}) = slope({fall})", **self.values)
        shapes = (
            Text("sum", content, (SHRUNK.right, 450), 54, 0.5),
            Text(
                "name",
                Phrase("tangent.long", **self.values),
                (SHRUNK.right, 215),
                46,
                0.5,
                fit=680,
                colour="slope",
            ),
        )
        return self.reveal("panel.strips", shapes, seconds=0.8)

    def name_the_corner(self) -> Move:
        content = Maths("{name} = {length}^2 = {gap}", name=Phrase("tangent.gap"), **self.values)
        half = self.values["fall"] / 2
        total = Maths("slope({half}) + slope({half}) - {gap} = curve({true})", half=half, **self.values)
        texts = (Text(f"sum{y}", line, (1480, y), 54, 0.5) for line, y in ((total, 205), (content, 280)))
        return self.reveal("panel.corner", texts, seconds=0.8)

    def compare(self, row: int) -> Move:
        """Add the trial step to the table of gaps. On the other curve it is named by its rate."""
        now = self.read().now
        percent = 100 * float(f"{now['gap']:.2g}") / now["fall"]
        share = Phrase("tangent.percent", share=round(percent, 0 if percent > 10 else 1))
        first, scale = ("rate", self.size) if self.dials["hill"] else ("step", 1)
        cells: tuple[tuple[str, float, str, Content], ...] = (
            (first, 1140, "ball", Numeral(now["length"] / scale)),
            ("fall", 1345, "slope", Numeral(now["fall"])),
            ("gap", 1555, "ink", Numeral(now["gap"], 3 if now["gap"] > 10 else 2)),
            ("share", 1740, "ink", share),
        )
        shapes: list[Shape] = []
        for key, x, colour, content in cells:
            shapes.append(Text(key, content, (x, 450 + 130 * row), 54, 0.5, colour=colour))
            if not row:
                shapes.append(Text(f"{key}s", Phrase(f"tangent.{key}"), (x, 320), 42, 0.5, colour=colour))
        if not row:
            shapes.append(Line("rule", ((1090, 345), (layout.RIGHT, 345)), 2, colour="muted"))
        return self.reveal(f"table.row{row}", shapes, seconds=0.6)

    def read_the_slope(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            count = Phrase("tangent.count"), Numeral(d.reached)
            slope = Phrase("tangent.slope_word"), Numeral(float(self.run.gradients[d.reached, 0]), 2)
            yield from side_by_side(count, (1300, 280), 0.5, size=54, prefix="count")
            yield from side_by_side(slope, (1300, 360), 0.5, size=54, prefix="slope", colour="slope")
            percent = round(100 * self.values["gap"] / self.values["fall"])
            share = Phrase("tangent.share"), Phrase("tangent.percent", share=percent)
            yield from side_by_side(share, (1300, 440), 0.5, size=54, prefix="share")

        return self.reveal("panel.slope", draw)

    def state_the_rule(self, tolerance: float) -> Move:
        rule = Text("rule", Term("tangent.stop_when", tolerance=tolerance), (1300, 560), 54, 0.5)
        return self.reveal("panel.rule", rule, seconds=0.8)

    def judge_the_step(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            rate = Maths("eta ="), Numeral(d.said["length"] / self.size)
            yield from side_by_side(rate, (1560, 570), 0.5, size=64, colour="ball")
            key, sign = ("lower", "<") if d.said["true"] > 0 else ("higher", ">")
            words = Phrase("tangent.versus", sign=sign)
            yield Text("versus", words, (1560, 670), 54, 0.5)
            yield Text("lands", Term(f"tangent.{key}"), (1560, 750), 54, 0.5, colour="ball")

        return self.reveal("panel.verdict", draw)

    def shade_the_short_steps(self) -> Move:
        """They end where the gap has caught up with the predicted fall."""
        lengths, x, window = np.linspace(0, self.stride, 2001), self.start[0], self.view.window
        end = x + float(lengths[self.gap(lengths, 1) <= self.size * lengths].max())
        band, at = Window(x, end, window.bottom, window.top), ((x + end) / 2, window.bottom)
        shapes = (
            Area("band", band.outline(), colour="muted", opacity=0.12),
            Text("name", Term("tangent.short_enough"), at, 50, 0.5, offset=(0, -40), colour="ball"),
        )
        return self.reveal("plot.short", shapes, depth=TRAIL - 3, seconds=1.0)

    def _former(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(d.plot.left, d.plot.right, 120)
        yield Line("curve", np.column_stack([xs, self.objective.values(xs)]), 4, True, colour="muted")
        at = self.on_plot([self.start[0] / 10])
        yield Text("name", Maths("x^2"), at, 46, 0.5, offset=(0, -28), colour="muted", opacity=d.hill)

    def _zoom(self, d: Reading) -> Iterator[Shape]:
        times = round(self.stride / d.said["length"])
        parts, at = (Phrase("tangent.zoom"), Numeral(times)), (d.plot.right, d.plot.top)
        return side_by_side(parts, at, 1, size=42, offset=(-10, 44), opacity=float(times > 1))

    def _curve(self, d: Reading) -> Iterator[Shape]:
        (x, f), xs = self.start, np.linspace(d.plot.left, d.plot.right, 240)
        yield Line(
            "curve",
            np.column_stack([xs, f - self.size * (xs - x) + self.gap(xs - x, d.hill)]),
            9,
            colour="curve",
        )

    def _tangent(self, d: Reading) -> Iterator[Shape]:
        """It is short at first, with `reach` crosses the plot, and then ends at the prediction."""
        x, f, short = *self.start, 0.3 * self.stride
        predicts = d["fade:plot.predicted"] > 0
        least = (d.plot.left - x, d.length) if predicts else (-short, short)
        ends = between(least, (d.plot.left - x, d.plot.right - x), d.reach)
        yield Line("line", tuple((x + end, f - self.size * end) for end in ends), 5, colour="slope")

    def _stride(self, d: Reading) -> Iterator[Shape]:
        (x, f), pixels = self.start, d.length * d.view.scale[0]
        yield Arrow("stride", (x, f), (x + d.length, f), 8, colour="ball")
        parts = Phrase("tangent.step_of"), Numeral(d.said["length"])
        shown = ease(pixels, 60, 130)
        yield from side_by_side(parts, (x, f), size=44, offset=(14, -28), colour="ball", opacity=shown)

    def _height(self, d: Reading) -> Iterator[Shape]:
        at = self.values["to"], self.values["height"]
        yield Line("down", ((at[0], self.start[1]), at), 4, dashed=True, colour="ball")
        parts = Maths("x = {to}", **self.values), Maths("y = {height}", **self.values)
        for index, part in enumerate(parts):
            yield Text(f"name{index}", part, at, 44, 1 - index, offset=(44 * index - 54, 62))

    def _predicted(self, d: Reading) -> Iterator[Shape]:
        (x, f), fall = self.start, d.now["fall"]
        yield Dot("end", (x + d.length, f - fall), 20, colour="slope")
        yield Line(
            "level", ((x, f - fall), (x + d.length, f - fall)), 3, True, colour="slope", opacity=d.dropped
        )
        yield Line("fall", ((x, f), (x, f - d.dropped * fall)), 14, colour="slope")
        shown = d.dropped * ease(fall * d.view.scale[1], 100, 200)
        for name, content, down in (
            ("name", Phrase("tangent.fall"), 0),
            ("size", Numeral(d.said["fall"]), 56),
        ):
            at, size = (x, f - fall / 2), 52 if down else 42
            yield Text(
                name,
                content,
                at,
                size,
                1,
                offset=(-22, down),
                fit=0.27 * d.plot_box.width,
                colour="slope",
                opacity=shown,
            )

    def _true(self, d: Reading) -> Iterator[Shape]:
        (x, f), true = self.start, d.now["true"]
        top, end = (x + d.length, f), (x + d.length, f - true * ease(d.measured, 0, 0.5))
        if true > 0:
            yield Line("true", (top, end), 14, colour="curve")
        yield Dot("landing", end, 26, hollow=True, colour="ball")
        parts = Phrase("tangent.true_fall"), Numeral(d.said["true"], 2)
        shown = ease(true * d.view.scale[1], 130, 220) * ease(d.measured, 0.2, 0.5)
        yield from side_by_side(parts, top, size=44, offset=(24, 64), colour="curve", opacity=shown)

    def _gap(self, d: Reading) -> Iterator[Shape]:
        x, y = self.start[0] + d.length, self.start[1] - d.now["fall"]
        share, top = ease(d.measured, 0.5), (x, y + d.now["gap"])
        if share:
            yield Line("gap", (top, between(top, (x, y), share)), 14)
        parts = Phrase("tangent.gap"), Numeral(d.said["gap"], 3 if d.said["gap"] > 10 else 2)
        # The label stands under its bar, but the curve would cross it under a short one.
        pixels = d.now["gap"] * d.view.scale[1]
        align, offset = (0.55, (0, 54)) if pixels > 48 else (0, (44, -4))
        shown = share * ease(abs(pixels - 48), 0, 8)
        yield from side_by_side(parts, (x, y), align, size=44, offset=offset, opacity=shown)

    def _higher(self, d: Reading) -> Iterator[Shape]:
        at = self.start[0] + d.length, self.start[1] - d.now["true"]
        yield Text("name", Phrase("tangent.higher"), at, 46, offset=(40, 16), colour="ball")

    def _square(self, d: Reading) -> Iterator[Shape]:
        """What is left after the trial step, and its two strips, which the dial `apart` lays end to end."""
        lifted, turned = ease(d.apart, 0, 0.5), ease(d.apart, 0.35, 1)
        whole = left, top, right, bottom = SQUARE.towards(MOVED, d.moved).towards(SHRUNK, lifted)
        width = whole.width * d.length / self.values["far"]
        x, y, shown = right - width, top + width, ease(width, 0, 40)
        rest = Box(left, y, x, bottom)
        yield Line("whole", whole.outline(), 3, dashed=True, colour="curve")
        yield Area("rest", rest.outline(), colour="curve", opacity=0.22)
        across, upright = Box(left, top, right, y), Box(x, top, right, bottom)
        laid = SHRUNK.top - 250 + width / 2
        moves = (
            (across, between(across.centre, (across.centre[0], laid), lifted), 0.0),
            (upright, between(upright.centre, (right + whole.width / 2, laid), turned), turned * np.pi / 2),
        )
        for index, (strip, centre, angle) in enumerate(moves):
            turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
            outline, corner = (
                (box.outline() - strip.centre) @ turn + centre for box in (strip, Box(x, top, right, y))
            )
            yield Area("strip", outline, colour="slope", opacity=0.3 * d.strips)
            yield Line("edge", outline, 4, colour="slope", opacity=d.strips)
            yield Area("corner", corner, opacity=0.3 * d.corner)
            sides, seen = Maths("{far} times {length}", **self.values), ease(d.apart, 0.8) * (1 - d.corner)
            yield Text(f"strip{index}", sides, centre, 50, 0.5, True, opacity=seen)
        yield Line("edge", rest.outline(), 4, colour="curve")
        yield from _side(
            "cut", (x, bottom + 20), (right, bottom + 20), d.said["length"], (0, 38), "ball", shown
        )
        yield from _side(
            "side", (left - 22, top), (left - 22, bottom), self.values["far"], (-38, 0), "ink", 1
        )
        cut, seen = (Phrase("tangent.cut"), Numeral(d.said["true"], 2)), ease(width, 70, 120) * (1 - d.strips)
        at = whole.centre[0], top + width / 2 + 14
        yield from side_by_side(cut, at, 0.5, size=46, colour="curve", opacity=seen)
        named, at = ease(d.length / self.stride, 0.9, 0.7) * d.corner, (right + 18, top + width / 2)
        yield Text("gap", Phrase("tangent.gap"), at, 46, middle=True, opacity=named)
        twice, at = d.corner * ease(d.apart, 0.1, 0) * ease(d.moved, 0.2, 0), (x + width / 2, y - width / 2)
        yield Text("twice", Phrase("tangent.twice"), at, 50, 0.5, True, colour="paper", opacity=twice)
        name = Phrase("tangent.left" if d.length else "readout.loss")
        area = Numeral((self.values["far"] - d.said["length"]) ** 2, 2 if d.length else 3)
        for key, content, down in (("name", name, -26), ("area", area, 28)):
            yield Text(key, content, rest.centre, 44, 0.5, True, (0, down), 0.95 * rest.width, colour="curve")


def _side(
    name: str, start: Point, end: Point, length: float, offset: Point, colour: str, opacity: float
) -> Iterator[Shape]:
    yield Line(name, (start, end), 5, colour=colour, opacity=opacity)
    at = between(start, end, 0.5)
    yield Text(f"{name} is", Numeral(length), at, 46, 0.5, True, offset, colour=colour, opacity=opacity)
