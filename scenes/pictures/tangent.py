"""The curve x² with its tangent's prediction, and the square that shows why the prediction misses."""

from collections.abc import Iterator

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, STEP, TRAIL, Move, Reading, grow, layout, side_by_side

WHOLE_PAGE, LEFT_HALF = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1020)
SQUARE, RACE = Box(1200, 350, 1630, 780), Box(1190, 200, 1830, 820)
#: Where the square makes room for its two strips, laid end to end, and their middle line.
LOWERED, LAID = Box(1160, 470, 1490, 800), 335
#: A row of squares, for a step and its halves.
ROW = [Box.centred((x, 410), 430, 430) for x in (400, 980, 1560)]
PANEL_LEFT = 1130
#: The layers that show how the prediction missed.
MISS = "plot.true", "plot.gap"
#: How many steps a window reaches to the left and to the right of the ball.
WHOLE, CLOSE = (1.25, 2.75), (0.75, 1.65)
#: The bumpy valley's window is made for this share of the first step.
BUMPY = 0.6
# The narrower valley's gap at the first step, in predicted falls.
_HILL = 1.4


class TangentBoard(CurveBoard):
    """The run comes down x² from the left.

    The dial `length` is a trial step's. `hill` and `bumps` change the curve, but not its tangent.
    `zoom` counts tenfold magnifications.
    """

    def __init__(self, run: Trace) -> None:
        super().__init__(run, readouts=False)
        self.start = self.runner().place(0)
        self.size = -float(run.gradients[0, 0])
        self.stride = run.lr * self.size
        self.values = {"size": self.size, "far": -self.start[0], **self.forecast(self.stride)}
        self.values |= {"a": -self.size, "b": self.start[1] + self.size * self.start[0]}
        self.values |= {"under": -self.values["b"], "at": self.start[0], "level": self.start[1]}
        self.values |= {"to": self.start[0] + self.stride, "height": self.start[1] - self.values["fall"]}
        dials = "length reach dropped measured strips apart corner moved hill bumps zoom"
        self.add_dials(traced=self.stride, **dict.fromkeys(dials.split(), 0.0))
        self.derive("now", lambda d: self.forecast(d.length, d.hill, d.bumps))
        # Worked out from the length as it is shown, so that the numbers agree in mid-move too.
        self.derive("said", lambda d: self.forecast(float(f"{d.length:.2g}"), d.hill, d.bumps))
        for name, words in (
            ("named", Phrase("tangent.name")),
            ("slope_is", Phrase("label.slope", slope=-self.size)),
        ):
            label = Text("name", words, self.start, 46, 1, offset=(-36, 44), colour="slope")
            self.put(f"plot.{name}", label, hidden=True)
        self.put("plot.ground", self._curve)
        self.put("plot.tangent", self._tangent, depth=TRAIL - 2)
        self.put("plot.stride_is", self._stride, depth=STEP)
        self.put("plot.predicted", self._predicted, depth=STEP, hidden=True)
        self.put("plot.true", self._true, depth=BALL, hidden=True)
        self.put("plot.gap", self._gap, depth=STEP, hidden=True)
        self.put("plot.former", self._former, depth=TRAIL - 3, hidden=True)
        self.put("plot.visited", self._visited, depth=TRAIL + 1, hidden=True)
        self.put("square.cut", self._square)
        self.hide("square")
        axes = Axes("axes", up=Phrase("tangent.height"), grid=False)
        self.add_plot("race", RACE, self._race_window(self.stride), axes, hidden=True)
        self.put("race.graphs", self._race)
        self.put("race.between", self._between, depth=BACK + 2, hidden=True)
        self.put("rate", self._rate, hidden=True)
        across = Text("name", Phrase("label.step_length"), (RACE.centre[0], RACE.bottom + 92), 40, 0.5)
        self.put("across", across, hidden=True)
        self.turn(plot=self.window_for(self.stride), plot_box=WHOLE_PAGE)

    def put_axes(self) -> None:
        self.put_loss_axes()

    def gap(self, length: Array, hill: float, bumps: float) -> Array:
        """How far the curve is above the tangent, this far from the start."""
        narrowed = 1 + hill * (_HILL * self.size / self.stride - 1)
        bump = 0.3 * self.size * abs(length) * np.sin(6 * length / self.stride) ** 2
        gaps: Array = narrowed * length**2 + bumps * bump
        return gaps

    def forecast(self, length: float, hill: float = 0, bumps: float = 0) -> dict[str, float]:
        """A step's fall, as the tangent has it and as it is."""
        fall, gap = self.size * length, float(self.gap(np.array(length), hill, bumps))
        return {"length": length, "fall": fall, "true": fall - gap, "gap": gap}

    def window_for(self, length: float, reach: Point = WHOLE, tall: float = 1) -> Window:
        """The window in which this step and its predicted fall have the same size as any other's."""
        (x, f), fall = self.start, tall * self.size * length
        return Window(x - reach[0] * length, x + reach[1] * length, f - 1.3 * fall, f + 0.47 * fall)

    def magnify(self, zoom: float, length: float, seconds: float, tall: float = 1) -> Move:
        """Change the step's length and both panels' scales together. `tall` crops the valley."""
        first, was = self.dials["zoom"], self.dials["length"]

        def now(progress: float) -> float:
            return float(first + (zoom - first) * ease(progress))

        return self.to(
            seconds,
            zoom=now,
            length=lambda t: was * (length / was) ** ease(t),
            plot=lambda t: self.window_for(BUMPY * self.stride / 10 ** now(t), CLOSE, tall ** ease(t)),
            race=lambda t: self._race_window(self.stride / 10 ** now(t)),
        )

    def look_closely(self, seconds: float) -> Move:
        return self.to(seconds, plot=self.window_for(self.stride / 8))

    def name_the_curve(self) -> Move:
        at = self.on_plot([self.start[0] + self.stride / 7])
        name = Text("name", Phrase("tangent.curve"), at, 46, offset=(50, -16), colour="curve")
        return self.reveal("plot.note_curve", name)

    def make_way(self, seconds: float, reach: Point = WHOLE) -> Move:
        return self.to(seconds, plot_box=LEFT_HALF, plot=self.window_for(self.stride, reach))

    def work_out_the_step(self) -> Move:
        words = Phrase("tangent.step_sum", lr=self.run.lr, **self.values)
        text = Text("sum", words, (WHOLE_PAGE.centre[0], 770), 54, 0.5, colour="ball")
        return self.reveal("panel.step", text, seconds=1.6)

    def ask(self, seconds: float) -> Move:
        """The step might end at any height."""
        x, f = self.start[0] + self.stride, self.start[1]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for key, way in (("up", 0.3), ("down", -0.6)):
                tip = x, f + share * way * self.values["fall"]
                yield Line(key, ((x, f), tip), 4, dashed=True, colour="ball")
                yield Dot(f"{key} end", tip, 36, hollow=True, colour="ball", opacity=share)
                yield Text(
                    f"{key} is", Phrase(f"tangent.{key}_there"), tip, 52, 0, True, (40, 0), opacity=share
                )

        return grow(self, "plot.note_ask", draw, seconds)

    def mark_the_prediction(self) -> Move:
        at, words = (self.values["to"], self.values["height"]), Phrase("tangent.next", **self.values)
        place, foot = Maths("x = {to}", **self.values), (at[0], self.view.window.bottom)
        shapes = (
            Line("down", (at, foot), 3, True, colour="ball"),
            Text("place", place, foot, 46, 1, offset=(-16, -30), colour="ball"),
            Text("height", words, at, 46, offset=(20, -10), fit=370),
        )
        return self.reveal("plot.note_next", shapes, seconds=0.8)

    def mark_the_landing(self) -> Move:
        at = self.values["to"], self.start[1] - self.forecast(self.stride, hill=1)["true"]
        name = Text("name", Phrase("tangent.higher"), at, 46, offset=(40, 16), colour="ball")
        return self.reveal("plot.note_landing", name)

    def measure_the_strips(self) -> Move:
        left, right = LOWERED.left, LOWERED.right + LOWERED.width
        half = LOWERED.width * self.stride / self.values["far"] / 2
        long, y = Phrase("tangent.long", **self.values), LAID - half - 18
        area = Maths("slope({size}) times ball({length}) = slope({fall})", **self.values)
        shapes = (
            Line("long", ((left, y), (right, y)), 5, colour="slope"),
            Text("long is", long, (LOWERED.right, y - 22), 48, 0.5, colour="slope"),
            *_side(
                "wide", (left - 18, LAID - half), (left - 18, LAID + half), self.stride, (-56, 34), "ball", 1
            ),
            Text("step", Phrase("tangent.step"), (left - 74, LAID - 10), 44, 0.5, colour="ball"),
            Text("area", area, (right, LAID + half + 66), 54, 1),
        )
        return self.reveal("panel.strips", shapes, seconds=1.0)

    def introduce(self, key: str, y: float) -> Move:
        text = Text("name", Phrase(f"tangent.{key}"), (PANEL_LEFT, y), 44, colour="muted")
        return self.reveal(f"panel.{key}", text, seconds=0.7)

    def state(self, name: str, y: float, maths: str) -> Move:
        keys = {"predicted": "fall", "gap_name": "gap"}
        keys |= {key: key for key in ("step", "steepness", "true_fall")}
        words = {word: Phrase(f"tangent.{key}") for word, key in keys.items()}
        content = Maths(maths, **self.values, **words)
        text = Text(name, content, (PANEL_LEFT, y), 60, fit=layout.RIGHT - PANEL_LEFT)
        return self.reveal(f"panel.{name}", text, seconds=0.7)

    def descend_the_stairs(self, seconds: float) -> Move:
        """The tangent falls by the slope's size for each unit across."""
        (x, f), count = self.start, int(self.stride)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for stair in range(count):
                shown, top = ease(share * count, stair, stair + 1), (x + stair + 1, f - stair * self.size)
                foot = top[0], top[1] - shown * self.size
                yield Line("tread", ((x + stair, top[1]), top), 5, colour="ball", opacity=shown)
                yield Line("riser", (top, foot), 5, opacity=shown)
                at, size = between(top, foot, 0.45), Numeral(self.size)
                yield Text(f"drop{stair}", size, at, 42, 0, True, (12, 0), opacity=shown)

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

    def halve_a_copy(self, halvings: int, seconds: float) -> Move:
        """A copy of the last square slides along the row, and then its step is halved."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            box = ROW[halvings - 1].towards(ROW[halvings], ease(share, 0, 0.4))
            length = self.stride / 2 ** (halvings - 1 + ease(share, 0.45, 1))
            yield from self._pieces(d, box, length)
            yield from self._account(box, length, ease(share, 0.3, 0.45))

        return grow(self, f"square.copy{halvings}", draw, seconds)

    def read_the_slope(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            count = Phrase("tangent.count"), Numeral(d.reached)
            size = Phrase("tangent.steepness"), Numeral(-float(self.run.gradients[d.reached, 0]), 2)
            yield from side_by_side(count, (1460, 290), 0.5, size=54, prefix="count")
            yield from side_by_side(size, (1460, 370), 0.5, size=54, prefix="slope", colour="slope")

        return self.reveal("panel.slope", draw)

    def state_the_rule(self, tolerance: float) -> Move:
        rule = Text("rule", Term("tangent.stop_when", tolerance=tolerance), (1460, 450), 54, 0.5)
        return self.reveal("panel.rule", rule, seconds=0.8)

    def shade_the_short_steps(self) -> Move:
        """They end where the gap has caught up with the predicted fall, in the valley and on the chart."""
        x, window, end, top = self.start[0], self.view.window, self._level(), self.dials["race"].top
        words = Term("tangent.short_enough")
        name = Text("name", words, (end / 2, top), 46, 0.5, offset=(0, 56), fit=360, colour="ball")

        def band(covered: Window) -> Area:
            return Area("band", covered.outline(), colour="ball", opacity=0.12)

        self.put(
            "plot.short", band(Window(x, x + end, window.bottom, window.top)), depth=BACK + 1, hidden=True
        )
        self.put("race.short", (band(Window(0, end, 0, top)), name), depth=BACK + 1, hidden=True)
        return self.fade_in("plot.short", "race.short", seconds=1.2)

    def _level(self) -> float:
        """The length of the step that lands level, in the bumpy valley."""
        lengths = np.linspace(0, self.stride, 2001)
        return float(lengths[self.gap(lengths, 1, 1) <= self.size * lengths].max())

    def _race_window(self, span: float) -> Window:
        return Window(0, 1.05 * span, 0, 1.1 * _HILL * self.size * span)

    def _rate(self, d: Reading) -> Iterator[Shape]:
        parts = Maths("eta ="), Numeral(round(d.said["length"] / self.size, 3 if d.bumps else 2), 2)
        yield from side_by_side(parts, (LEFT_HALF.left + 20, 790), size=54, colour="ball")
        times, shown = (Phrase("tangent.zoom"), Numeral(round(10**d.zoom))), ease(d.zoom, 0.15, 0.3)
        yield from side_by_side(times, (LEFT_HALF.left + 330, 790), size=44, prefix="zoom", opacity=shown)

    def _race(self, d: Reading) -> Iterator[Shape]:
        """The predicted fall and the gap, against the step's length."""
        span = self.stride / 10**d.zoom
        lengths = np.linspace(d.traced, span, 160)
        falls, gaps = self.size * lengths, self.gap(lengths, d.hill, d.bumps)
        places = (0.45 * span, 0.6 * falls[-1]), (0.9 * span, float(gaps[-1]))
        for key, heights, colour, at in zip(
            ("fall", "gap"), (falls, gaps), ("slope", "ink"), places, strict=True
        ):
            yield Line(key, np.column_stack([lengths, heights]), 8, colour=colour)
            yield Dot(f"{key} now", (d.length, d.now[key]), 20, colour=colour)
            shown = ease(at[0] - d.traced, -0.2 * span, 0) * (_at_rest(d) if key == "gap" else 1)
            yield Text(
                f"{key} is", Phrase(f"tangent.{key}"), at, 44, 1, fit=260, colour=colour, opacity=shown
            )

    def _between(self, d: Reading) -> Iterator[Shape]:
        """The true fall is what lies between the two graphs."""
        span, ends = self.stride / 10**d.zoom, ((d.length, d.now["gap"]), (d.length, d.now["fall"]))
        yield Line("now", ends, 12, colour="curve")
        at = between((0.62 * span, 0.15 * self.size * span), (0.56 * span, 0.42 * self.size * span), d.zoom)
        yield Line("leader", (between(*ends, 0.5), at), 3, colour="curve", opacity=_at_rest(d))
        name = Phrase("tangent.true_fall")
        yield Text("name", name, at, 44, 0, True, (8, 0), 220, colour="curve", opacity=_at_rest(d))

    def _visited(self, d: Reading) -> Iterator[Shape]:
        """The first steps stay, to show that each falls less than the last."""
        for step in range(min(d.reached, 3)):
            at, corner = self.runner().place(step), self.runner().stride_end(step)
            yield Arrow(f"stride{step}", at, corner, colour="ball")
            yield Line(f"drop{step}", (corner, self.runner().place(step + 1)), 3, True, colour="ball")
            yield Dot(f"place{step}", at, 22, colour="ball")

    def _former(self, d: Reading) -> Iterator[Shape]:
        xs, shown = np.linspace(d.plot.left, d.plot.right, 120), ease(d.hill, 0.3, 0.8)
        yield Line(
            "curve", np.column_stack([xs, self.objective.values(xs)]), 4, True, colour="muted", opacity=shown
        )
        at = self.on_plot([self.start[0] / 10])
        yield Text("name", Maths("x^2"), at, 46, 0.5, offset=(0, -28), colour="muted", opacity=shown)

    def _curve(self, d: Reading) -> Iterator[Shape]:
        (x, f), xs = self.start, np.linspace(d.plot.left, d.plot.right, 240)
        yield Line(
            "curve",
            np.column_stack([xs, f - self.size * (xs - x) + self.gap(xs - x, d.hill, d.bumps)]),
            9,
            colour="curve",
        )

    def _tangent(self, d: Reading) -> Iterator[Shape]:
        """It is short at first, with `reach` crosses the plot, and then ends at the prediction."""
        x, f, short = *self.start, 0.3 * self.stride
        predicts = d["fade:plot.predicted"] > 0
        least = (d.plot.left - x, d.length) if predicts else (-short, short)
        ends = between(least, (d.plot.left - x, d.plot.right - x), d.reach)
        points = tuple((x + end, f - self.size * end) for end in ends)
        yield Line("line", points, 6, colour="slope")

    def _stride(self, d: Reading) -> Iterator[Shape]:
        (x, f), pixels = self.start, d.length * d.view.scale[0]
        yield Arrow("stride", (x, f), (x + d.length, f), 8, colour="ball")
        parts = Phrase("tangent.step_of"), Numeral(d.said["length"])
        shown = ease(pixels, 30, 70)
        yield from side_by_side(parts, (x, f), size=44, offset=(14, -28), colour="ball", opacity=shown)

    def _predicted(self, d: Reading) -> Iterator[Shape]:
        (x, f), fall = self.start, d.now["fall"]
        yield Dot("end", (x + d.length, f - fall), 20, colour="slope", opacity=ease(d.measured, 0.6, 0.5))
        yield Line(
            "level", ((x, f - fall), (x + d.length, f - fall)), 3, True, colour="slope", opacity=d.dropped
        )
        yield Line("fall", ((x, f), (x, f - d.dropped * fall)), 14, colour="slope")
        shown = d.dropped * ease(fall * d.view.scale[1], 40, 75)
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
        yield Line("true", (top, end), 14, colour="curve")
        yield Dot("landing", end, 26, hollow=True, colour="ball")
        parts = Phrase("tangent.true_fall"), Numeral(d.said["true"], 2)
        shown = ease(true * d.view.scale[1], 130, 220) * ease(d.measured, 0.2, 0.5)
        yield from side_by_side(parts, top, size=44, offset=(24, 64), colour="curve", opacity=shown)

    def _gap(self, d: Reading) -> Iterator[Shape]:
        x, y = self.start[0] + d.length, self.start[1] - d.now["fall"]
        share, top, middle = ease(d.measured, 0.5), (x, y + d.now["gap"]), y + d.now["gap"] / 2
        if share:
            yield Line("gap", (top, between(top, (x, y), share)), 18)
            yield Dot("landing", top, 26, hollow=True, colour="ball")
        across, up = 1 / d.view.scale[0], 1 / d.view.scale[1]
        shown = share * ease(d.length / across, 40, 75) * _at_rest(d)
        if d["fade:plot.former"]:
            # The curve sweeps through the label as it starts to narrow.
            shown *= ease(d.hill, 0.15, 0.3)
        # The label keeps clear of the curve: beyond it on x², above it close up, and under the bumps.
        lift = 50 * d.zoom - 125 * d.bumps * (1 - d.zoom)
        end = x + (120 - 65 * d.hill) * across, middle + lift * up
        yield Line("leader", ((x, middle), end), 3, opacity=shown)
        parts = Phrase("tangent.gap"), Numeral(d.said["gap"], 3 if d.said["gap"] > 100 else 2)
        yield from side_by_side(parts, end, size=46, offset=(10, 12), opacity=shown)

    def _square(self, d: Reading) -> Iterator[Shape]:
        whole = left, top, right, bottom = SQUARE.towards(LOWERED, ease(d.apart, 0, 0.3)).towards(
            ROW[0], d.moved
        )
        width, far = whole.width * d.length / self.values["far"], self.values["far"]
        x, y, alone = right - width, top + width, ease(d.moved, 0.2, 0)
        yield from self._pieces(d, whole, d.length)
        yield from self._account(whole, d.length, ease(d.moved, 0.8))
        shown = alone * ease(width, 0, 40)
        yield from _side(
            "cut", (x, bottom + 20), (right, bottom + 20), d.said["length"], (0, 38), "ball", shown
        )
        yield from _side("side", (left - 22, top), (left - 22, bottom), far, (-38, 0), "ink", alone)
        cut, seen = (Phrase("tangent.cut"), Numeral(d.said["true"], 2)), ease(width, 70, 120)
        seen *= 1 - d.strips
        at = whole.centre[0], top + width / 2 + 14
        yield from side_by_side(cut, at, 0.5, size=46, colour="curve", opacity=seen)
        twice, at = d.corner * ease(d.apart, 0.1, 0), (x + width / 2, y - width / 2)
        yield Text("twice", Phrase("tangent.twice"), at, 50, 0.5, True, colour="paper", opacity=twice)
        name, rest = Phrase("tangent.left" if d.length else "readout.loss"), Box(left, y, x, bottom)
        area = Numeral((far - d.said["length"]) ** 2, 2 if d.length else 3)
        for key, content, down in (("name", name, -26), ("area", area, 28)):
            yield Text(key, content, rest.centre, 44, 0.5, True, (0, down), colour="curve", opacity=alone)

    def _pieces(self, d: Reading, whole: Box, length: float) -> Iterator[Shape]:
        """What a step leaves of the square, and its two strips, which the dial `apart` separates."""
        (left, top, right, bottom), width = whole, whole.width * length / self.values["far"]
        x, y = right - width, top + width
        yield Line("whole", whole.outline(), 3, dashed=True, colour="curve")
        yield Area("rest", Box(left, y, x, bottom).outline(), colour="curve", opacity=0.22)
        yield Line("edge", Box(left, y, x, bottom).outline(), 4, colour="curve")
        sides, seen = Maths("{far} times {length}", **self.values), ease(d.apart, 0.9) * (1 - d.corner)
        lifted, turned = ease(d.apart, 0.3, 0.6), ease(d.apart, 0.45, 1)
        for index, strip in enumerate((Box(left, top, right, y), Box(x, top, right, bottom))):
            centre = np.array(strip.centre)
            goal = np.array((left + (index + 0.5) * whole.width, LAID))
            share = np.array((ease(d.apart, 0.3, 0.7), turned)) if index else lifted
            now, angle = centre + share * (goal - centre), index * turned * np.pi / 2
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            outline, corner = (
                (box.outline() - centre) @ turn + now for box in (strip, Box(x, top, right, y))
            )
            yield Area("strip", outline, colour="slope", opacity=0.3 * d.strips)
            yield Line("edge", outline, 4, colour="slope", opacity=d.strips)
            yield Area("corner", corner, opacity=0.45 * d.corner)
            yield Text(f"strip{index}", sides, (now[0], now[1]), 48, 0.5, True, opacity=seen)

    def _account(self, box: Box, length: float, opacity: float) -> Iterator[Shape]:
        said = self.forecast(round(length, 1))
        rows = ("step_of", "length", "ball"), ("fall", "fall", "slope"), ("gap", "gap", "ink")
        for row, (key, value, colour) in enumerate(rows):
            parts = Phrase(f"tangent.{key}"), Numeral(said[value], 2)
            at = box.centre[0], box.bottom + 80 + 76 * row
            yield from side_by_side(parts, at, 0.5, size=52, prefix=value, colour=colour, opacity=opacity)


def _at_rest(d: Reading) -> float:
    """0 in mid-zoom, when the curves sweep through their labels."""
    return 1 - ease(d.zoom, 0, 0.05) * ease(d.zoom, 1, 0.9)


def _side(
    name: str, start: Point, end: Point, length: float, offset: Point, colour: str, opacity: float
) -> Iterator[Shape]:
    yield Line(name, (start, end), 5, colour=colour, opacity=opacity)
    at = between(start, end, 0.5)
    yield Text(f"{name} is", Numeral(length), at, 46, 0.5, True, offset, colour=colour, opacity=opacity)
