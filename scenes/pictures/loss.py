"""Bike rides and a line through them, beside a table of its errors that gives way to the loss curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core import Trace
from gd_core.frames import AIMED, LANDED, Runner, landed, sticks
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, linear_ticks, point
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, TRAIL, Move, Reading, equals, side_by_side, steadily

DATA, PLOT, WIDE = Box(150, 200, 900, 830), Box(1090, 200, 1830, 830), Box(330, 200, 1650, 830)
# The table: where its labels start, its first and last columns, and the heights of its parts.
LABELS, COLUMNS = 1000, (1330, 1790)
SQUARES, AREAS, SUMMARY = 470, 592, 704
UNDER_NAME = LABELS + 150, SUMMARY + 50
AXIS_NAME = DATA.bottom + 100


@dataclass(frozen=True)
class Rides:
    """Each ride's distance x and time y, and how well the model ŷ = wx fits them."""

    distances: tuple[float, ...]
    times: tuple[float, ...]

    def errors(self, w: float) -> Array:
        errors: Array = np.multiply(w, self.distances) - self.times
        return errors

    def loss(self, w: float) -> float:
        return float(np.mean(self.errors(w) ** 2))

    @property
    def formula(self) -> str:
        squares = (f"({x}w - {y})^2" for x, y in zip(self.distances, self.times, strict=True))
        return f"({' + '.join(squares)}) / {len(self.times)}"

    @property
    def best(self) -> float:
        return float(np.dot(self.distances, self.times) / np.dot(self.distances, self.distances))

    @property
    def balanced(self) -> float:
        """The w at which the errors add up to 0."""
        return sum(self.times) / sum(self.distances)


class LossBoard(Board):
    """The dial `knob` sets w until the run takes its first step."""

    TRIES = 10
    RUN = "plot.ball", "plot.slope", "plot.stride", "plot.trail"

    def __init__(self, rides: Rides, run: Trace, steep: float, new_distance: float) -> None:
        super().__init__()
        self.rides, self.run, self.runs, self.new_distance = rides, run, (run,), new_distance
        self.shallow, self.steep = float(run.points[0, 0]), steep
        self.rows = np.column_stack([rides.distances, rides.times]).astype(float)
        self.columns = np.linspace(*COLUMNS, len(self.rows))
        growing = "asked drawn predicted measured squared closed_up copied merged answered slope step"
        self.add_dials(knob=steep, traced=steep, **dict.fromkeys(growing.split(), 0.0))
        self.derive("w", self._w)
        self.derive("reached", lambda d: landed(d.step))
        # Numbers show only the values that the run really has.
        self.derive("shown", lambda d: float(run.points[d.reached, 0]) if d.step else round(d.knob, 2))

        far, margin = 1.08 * max(new_distance, *rides.distances), 0.1 * (steep - self.shallow)
        self.data = Viewport(DATA, Window(0, far, 0, max(steep * far, 1.1 * max(rides.times))))
        top = 1.2 * max(rides.loss(self.shallow), rides.loss(steep))
        self.curve = Viewport(PLOT, Window(self.shallow - margin, steep + margin, 0, top))
        self.add_plot("data", DATA, self.data.window, Axes("axes"))
        self.add_plot("plot", PLOT, self.curve.window, Axes("axes"), hidden=True)
        self._put_data()
        self._put_table()
        self._put_areas()
        self._put_slider()
        self._put_curve()

    def show_arithmetic(self) -> Move:
        """The mean of the squares as they now stand."""
        areas = self.rides.errors(self.dials["knob"]) ** 2
        terms = {f"a{index}": area for index, area in enumerate(areas)}
        added, mean = " + ".join(f"{{{name}}}" for name in terms), areas.mean()
        text = f"({added}) slash {len(areas)} {equals([*areas, mean])} curve({{mean}})"
        line = Text("mean", Maths(text, mean=mean, **terms), UNDER_NAME, fit=690)
        return self.reveal("table.arithmetic", line, seconds=0.8)

    def point_at_lowest(self, key: str) -> Move:
        w, least, height = self.rides.best, self.rides.loss(self.rides.best), self.curve.window.height
        above = w, least + 0.46 * height
        label = Text("name", Term(key), above, 42, 0.5, offset=(0, -22), halo=True)
        return self.reveal("plot.lowest", (Arrow("lowest", above, (w, least), 4, 30), label), depth=NOTES)

    def try_values(self, seconds: float) -> list[Move]:
        """Sweep w, and leave a dot at each of a few evenly spaced values."""
        tried = np.array([(w, self.rides.loss(w)) for w in np.linspace(self.shallow, self.steep, self.TRIES)])
        self.put("plot.tries", lambda d: [Dots("tried", tried[tried[:, 0] >= d.w], 20)], depth=TRAIL)
        return [self.to(seconds, knob=steadily(self.steep, self.shallow)), self.count_tries(1)]

    def count_tries(self, parameters: int) -> Move:
        """Add a line that says how many combinations of values so many parameters have."""
        line = sum(self.has(f"plot.tries{fewer}") for fewer in range(parameters))
        key = "loss.tries_many" if parameters > 1 else "loss.tries_one"
        words = Phrase(key, count=parameters, tries=self.TRIES**parameters)
        at = point(self.curve.to_data((PLOT.centre[0] + 20, PLOT.top + 70 + 60 * line)))
        return self.reveal(
            f"plot.tries{parameters}", Text("tries", words, at, 38, 0.5, halo=True), seconds=0.8
        )

    def fill_the_page(self) -> Move:
        return self.to(1.4, plot_box=WIDE)

    def rename(self) -> Move:
        """Name the axes as the next lessons do."""
        across = Term("loss.parameter_label"), Maths("x")
        self.put("renamed.across", side_by_side(across, (WIDE.centre[0], AXIS_NAME), 0.5, colour="ball"))
        up = Term("loss.loss_label"), Maths("f(x)")
        self.put("renamed.up", side_by_side(up, (WIDE.left - 60, WIDE.top - 24), colour="curve"))
        self.hide("renamed")
        return self.fade_in("renamed", seconds=0.8)

    def _w(self, d: Reading) -> float:
        if not d.step:
            return float(d.knob)
        whole, share = Runner(self.run).split(d.step)
        ws = self.run.points[:, 0]
        return float(np.interp(whole + ease(share, AIMED, LANDED), np.arange(len(ws)), ws))

    def _put_data(self) -> None:
        far, xs = self.data.window.right, self.rows[:, 0]

        def line(d: Reading) -> Iterator[Shape]:
            yield Line("line", ((0, 0), (d.drawn * far, d.drawn * far * d.w)), colour="ball")

        def predictions(d: Reading) -> Iterator[Shape]:
            for x, shown in zip(xs, self._in_turn(d.predicted), strict=True):
                yield Dot("prediction", (x, d.w * x), 20, hollow=True, colour="ball", opacity=shown)

        def errors(d: Reading) -> Iterator[Shape]:
            for row, grown in zip(self.rows, self._in_turn(d.measured), strict=True):
                if grown:
                    yield Line("error", sticks(row[None], (0, d.w), grown), colour="curve")

        def squares(d: Reading) -> Iterator[Shape]:
            for box in self._squares(d.w, d.squared) if d.squared else ():
                yield from _square(self.data.to_data(box.outline()))

        self.put("data.squares", squares, depth=BACK + 1)
        self.put("data.errors", errors)
        self.put("data.line", line, hidden=True)
        self.put("data.predictions", predictions, depth=STEP, hidden=True)
        self.put("data.rows", Dots("rows", self.rows, 22), depth=BALL)
        self.put("data.asked", self._asked, hidden=True)
        self.put("data.answer", self._answer, depth=STEP)
        up = Text("up", Phrase("loss.time_axis"), (DATA.left - 60, DATA.top - 24), 36, colour="muted")
        across = Text(
            "across", Phrase("loss.distance_axis"), (DATA.centre[0], AXIS_NAME), 36, 0.5, colour="muted"
        )
        self.put("names", (up, across))
        x, y = DATA.left + 30, DATA.top + 60
        name = side_by_side(
            (Term("loss.model_label"), Maths("hat(y) = w x")), (x + 70, y), colour="ball", size=44
        )
        self.put("model", (Line("key", ((x, y - 13), (x + 50, y - 13)), colour="ball"), *name), hidden=True)

    def _asked(self, d: Reading) -> Iterator[Shape]:
        tip = self.new_distance, 0.85 * self.data.window.top * d.asked
        yield Line("asked", ((self.new_distance, 0), tip), 4, dashed=True)
        yield Text("mark", Maths("?"), tip, 72, 0.5, offset=(0, -18))
        yield self._new_distance_label()

    def _new_distance_label(self) -> Text:
        label = Maths("x = {x}", x=self.new_distance)
        return Text("distance", label, (self.new_distance, 0), align=1, offset=(-14, -16))

    def _answer(self, d: Reading) -> Iterator[Shape]:
        """From the new distance up to the best line, and across to its time."""
        x, y = self.new_distance, self.rides.best * self.new_distance
        up, across = ease(d.answered, 0, 0.45), ease(d.answered, 0.45, 0.9)
        if up:
            yield Line("answer", ((x, 0), (x, up * y), ((1 - across) * x, up * y)), 4, dashed=True)
            yield self._new_distance_label()
            yield Dot("prediction", (x, up * y), 26, hollow=True, colour="ball")
            words, shown = Phrase("loss.minutes", time=y), ease(d.answered, 0.8)
            yield Text("time", words, (0, y), offset=(24, -18), colour="ball", opacity=shown)

    def _squares(self, w: float, grown: float = 1.0) -> Iterator[Box]:
        """True squares on the page, each on the side of its error that is clear of the line."""
        for (x, y), error in zip(self.data.to_page(self.rows), self.rides.errors(w), strict=True):
            side = error * self.data.scale[1]
            yield Box.around(np.array([(x, y), (x + grown * side, y - side)]))

    def _in_turn(self, progress: float) -> list[float]:
        """How far along each ride is, when they go one after another."""
        return [ease(progress * len(self.rows) - index) for index in range(len(self.rows))]

    def _put_table(self) -> None:
        errors = self.rides.errors
        xs, ys = self.rows.T

        def predictions(d: Reading) -> Iterator[Shape]:
            label = Phrase("loss.prediction"), Maths("hat(y)")
            return self._row(label, d.shown * xs, _baseline(d, 2), "ball", d.predicted)

        def misses(d: Reading) -> Iterator[Shape]:
            label = Phrase("loss.error"), Maths("hat(y) - y")
            return self._row(label, errors(d.shown), _baseline(d, 3), "curve", d.measured)

        def total(d: Reading) -> Iterator[Shape]:
            parts = Phrase("loss.sum"), Numeral(float(errors(d.shown).sum()), decimals=1)
            return side_by_side(parts, (LABELS + 200, SUMMARY), colour="curve", size=52)

        self.put("table.distances", lambda d: self._row([Phrase("loss.distance")], xs, _baseline(d, 0)))
        self.put("table.times", lambda d: self._row([Phrase("loss.time")], ys, _baseline(d, 1)))
        self.put("table.predictions", predictions, hidden=True)
        self.put("table.errors", misses, hidden=True)
        self.put("table.sum", total, hidden=True)

    def _put_areas(self) -> None:
        def areas(d: Reading) -> Iterator[Shape]:
            return self._row([Phrase("loss.area")], self.rides.errors(d.shown) ** 2, AREAS, "curve")

        def copies(d: Reading) -> Iterator[Shape]:
            for box, copy in zip(self._squares(d.w), self._lined_up(d.w), strict=True):
                yield from _square(box.towards(copy, d.copied).outline())

        def mean(d: Reading) -> Iterator[Shape]:
            side = np.sqrt(self.rides.loss(d.w)) * self.data.scale[1]
            merged, copies = Box.centred((LABELS + 60, SUMMARY), side, side), self._lined_up(d.w)
            for index, box in enumerate(copies):
                opacity = 1 - ease(d.merged, 0.7) if index else 1
                yield from _square(box.towards(merged, d.merged).outline(), opacity)

        name = Text("name", Term("loss.mean_label"), (LABELS + 150, SUMMARY - 14), colour="curve")
        self.put("table.squares", copies, hidden=True)
        self.put("table.areas", areas, hidden=True)
        self.put("table.mean", mean, hidden=True)
        self.put("table.name", name, hidden=True)
        self.put("table.loss", lambda d: self._loss_readout(d, UNDER_NAME), hidden=True)

    def _row(
        self, label: Sequence[Content], values: Array, y: float, colour: str = "ink", filled: float = 1
    ) -> Iterator[Shape]:
        """The data is in ink, as it was given. Numbers that follow w keep a steady width."""
        yield from side_by_side(label, (LABELS, y), colour=colour)
        for x, value, opacity in zip(self.columns, values.tolist(), self._in_turn(filled), strict=True):
            number = Numeral(value, decimals=None if colour == "ink" else 1)
            yield Text(f"value{x:.0f}", number, (x, y), 38, 0.5, colour=colour, opacity=opacity)

    def _lined_up(self, w: float) -> list[Box]:
        sides = np.abs(self.rides.errors(w)) * self.data.scale[1]
        return [Box.centred((x, SQUARES), side, side) for x, side in zip(self.columns, sides, strict=True)]

    def _loss_readout(self, d: Reading, at: Point) -> Iterator[Shape]:
        parts = Term("loss.loss_label"), Maths("L ="), Numeral(self.rides.loss(d.shown), decimals=1)
        return side_by_side(parts, at, colour="curve")

    def _put_slider(self) -> None:
        """It lies where the loss curve's axis will be, and turns into it."""
        window, y = self.curve.window, PLOT.bottom

        def place(w: float) -> float:
            return float(self.curve.to_page((w, 0))[0])

        def readout(d: Reading) -> Iterator[Shape]:
            parts = Term("loss.parameter_label"), Maths("w ="), Numeral(d.shown, decimals=2)
            return side_by_side(parts, (d.plot_box.centre[0], AXIS_NAME), 0.5, colour="ball")

        ticks = linear_ticks(window.left, window.right, PLOT.width, upright=False).labels
        numbers = (
            Text(text, Maths(text), (place(w), y + 46), SMALL, 0.5, colour="muted") for w, text in ticks
        )
        self.put("slider.scale", (Line("track", ((PLOT.left, y), (PLOT.right, y)), colour="muted"), *numbers))
        self.put("slider.knob", lambda d: [Dot("knob", (place(d.w), y), 26, colour="ball")])
        self.put("across", readout, hidden=True)
        self.hide("slider")

    def _put_curve(self) -> None:
        runner = Runner(self.run)

        def curve(d: Reading) -> Iterator[Shape]:
            ws = np.linspace(d.traced, self.steep, 80)
            yield Line("curve", np.column_stack([ws, self.run.objective.values(ws)]), colour="curve")

        def ball(d: Reading) -> Iterator[Shape]:
            if d.step:
                yield from runner.ball(d.step, d.view)
            else:
                yield Ball("ball", (d.w, self.rides.loss(d.w)), colour="ball")

        def height(d: Reading) -> Iterator[Shape]:
            ends = (d.w, 0), (d.w, self.rides.loss(d.w))
            yield Line("height", ends, 3, dashed=True, colour="ball", opacity=1 - d.slope)

        name = Text("slope", Phrase("loss.slope"), runner.place(0), offset=(40, 0), colour="slope")
        self.put("plot.curve", curve)
        self.put("plot.height", height)
        self.put("plot.named", name, hidden=True)
        self.put("plot.slope", lambda d: runner.slope(d.step, d.view, 0.7 * d.slope) if d.slope else ())
        self.put("plot.trail", lambda d: runner.trail(d.reached, d.view) if d.step else (), depth=TRAIL)
        self.put("plot.stride", lambda d: runner.stride(d.step), depth=STEP)
        self.put("plot.ball", ball, depth=BALL)
        self.put("up", lambda d: self._loss_readout(d, (d.plot_box.left - 60, PLOT.top - 24)), hidden=True)


def _square(outline: Array, opacity: float = 1) -> Iterator[Shape]:
    yield Area("square", outline, colour="curve", opacity=0.2 * opacity)
    yield Line("edge", outline, 2, faint=True, colour="curve", opacity=opacity)


def _baseline(d: Reading, row: int) -> float:
    """The table's rows close up to make room for the squares."""
    return float(np.interp(d.closed_up, (0, 1), (320 + 84 * row, 186 + 58 * row)))
