"""Bike rides and a line through them, beside its errors, their squares, and then the loss curve."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core import Trace
from gd_core.frames import AIMED, LANDED, Runner, landed
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, linear_ticks, point
from gd_video import Board
from gd_video.picture import BACK, BALL, STEP, TRAIL, Move, Reading, equals, grow, side_by_side

DATA, PLOT, WIDE = Box(150, 200, 950, 830), Box(1090, 200, 1830, 830), Box(150, 200, 1770, 830)
MIDDLE, WORKING, AXIS_NAME = PLOT.centre[0], 1230, DATA.bottom + 100
#: Pixels to a minute, in the errors and squares that stand beside the plot.
ENLARGED = 32
SYMBOLS = "hat(y) = w x"
#: The colour of the flat line, which is another model.
FLAT = "run1"


@dataclass(frozen=True)
class Rides:
    """Each ride's distance and time, and how well the model time = w × distance fits them."""

    distances: tuple[float, ...]
    times: tuple[float, ...]

    def predictions(self, w: float, distances: Array, tipped: float = 0) -> Array:
        """A line that is `tipped` all the way is flat, at the mean time."""
        return (1 - tipped) * w * distances + tipped * self.mean_time

    def errors(self, w: float, tipped: float = 0) -> Array:
        errors: Array = self.predictions(w, np.array(self.distances), tipped) - np.array(self.times)
        return errors

    def loss(self, w: float, tipped: float = 0) -> float:
        return float(np.mean(self.errors(w, tipped) ** 2))

    @property
    def mean_time(self) -> float:
        return float(np.mean(self.times))

    @property
    def formula(self) -> str:
        terms = (f"({x} w - {y})^2" for x, y in zip(self.distances, self.times, strict=True))
        return f"({' + '.join(terms)}) / {len(self.times)}"

    @property
    def best(self) -> float:
        return float(np.dot(self.distances, self.times) / np.dot(self.distances, self.distances))

    @property
    def balanced(self) -> float:
        """The w at which the errors add up to 0, however far the line is tipped."""
        return sum(self.times) / sum(self.distances)


class LossBoard(Board):
    """The dial `knob` sets w until the run takes its first step."""

    def __init__(self, rides: Rides, run: Trace, steep: float, new_distance: float) -> None:
        super().__init__()
        self.rides, self.run, self.runs, self.new_distance = rides, run, (run,), new_distance
        self.rows = np.column_stack([rides.distances, rides.times]).astype(float)
        self.columns = np.linspace(PLOT.left, PLOT.right - 140, len(self.rows)).tolist()
        growing = "drawn answered named measured tipped squared stood riding step trained"
        self.add_dials(**dict.fromkeys(growing.split(), 0.0))
        # The loss curve is drawn between these, and on to wherever the knob is.
        self.add_dials(knob=steep, lowest=rides.balanced, highest=rides.balanced)
        self.derive("w", self._w)
        self.derive("reached", lambda d: landed(d.step))
        # The readout keeps up with the ball and the line, in mid-step too.
        self.derive("shown", lambda d: round(d.w, 2))

        shallow, far = float(run.points[0, 0]), 1.1 * max(new_distance, *rides.distances)
        margin, top = 0.1 * (steep - shallow), 1.03 * rides.loss(steep, tipped=1)
        self.data = Viewport(DATA, Window(0, far, 0, 1.4 * max(rides.times)))
        self.curve = Viewport(PLOT, Window(shallow - margin, steep + margin, 0, top))
        self.add_plot("data", WIDE, self.data.window, Axes("axes", up=Phrase("loss.time_axis")))
        self.add_plot("plot", PLOT, self.curve.window, Axes("axes"), hidden=True)
        self._put_data()
        self._put_model()
        self._put_slider()
        self._put_curve()

    @property
    def view(self) -> Viewport:
        return self.read("data").view

    def ask(self, seconds: float) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            tip = self.new_distance, 0.85 * d.data.top * share
            yield Line("asked", ((self.new_distance, 0), tip), 4, dashed=True)
            yield Text("mark", Maths("?"), tip, 72, 0.5, offset=(0, -18))
            yield self._new_distance_label(d)

        return grow(self, "data.asked", draw, seconds)

    def make_way(self) -> Move:
        return self.to(1.2, data_box=DATA)

    def work_out_an_example(self) -> Move:
        w, x = self.dials["knob"], self.new_distance
        words = Phrase("loss.example", w=w, distance=x, time=w * x)
        return self.reveal("example", Text("product", words, (PLOT.left - 30, 460), 54))

    def read_off_last_ride(self) -> Move:
        """Its true time and its predicted time, each led across to the axis."""
        x, true = self.rows[-1].tolist()
        times, shapes = {"true": true, "predicted": self.rides.balanced * x}, list[Shape]()
        for key, colour in (("true", "ink"), ("predicted", "ball")):
            at, words = (0, times[key]), Phrase(f"loss.{key}", time=times[key])
            offset = 24, -14 if times[key] == max(times.values()) else 42
            shapes.append(Line(key, (at, (x, times[key])), 3, dashed=True, colour=colour))
            shapes.append(Text(f"{key} is", words, at, offset=offset, colour=colour))
        return self.reveal("data.times", shapes)

    def line_up_errors(self, seconds: float) -> Move:
        """Copy each error, enlarged, to one baseline, from which it points up or down."""
        level, errors = 520, self.rides.errors(self.rides.balanced).tolist()

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            shown, scale = ease(share, 0.7), self.data.scale[1] * (1 - share) + ENLARGED * share
            yield Text("name", Phrase("loss.error"), (MIDDLE - 40, 250), 48, 0.5, opacity=shown)
            yield Line("zero", ((PLOT.left - 60, level), (PLOT.right, level)), 2, opacity=shown)
            rides = zip(self.columns, self.rides.distances, self.data.to_page(self.rows), errors, strict=True)
            for column, distance, ride, error in rides:
                x, y = between(point(ride), (column, level), share)
                tip = x, y - error * scale
                yield Arrow("error", (x, y), tip, 8, colour="curve")
                yield Dot("ride", (x, y), 18)
                name, under = Phrase("loss.kilometres", distance=distance), (x, y + 38 * np.sign(error))
                yield Text(f"ride{column}", name, under, 38, 0.5, middle=True, colour="muted", opacity=shown)
                at, said = (x, tip[1] - 38 * np.sign(error)), Numeral(round(error, 1))
                yield Text(f"value{column}", said, at, 48, 0.5, middle=True, colour="curve", opacity=shown)

        return grow(self, "errors.bars", draw, seconds)

    def add_up(self, name: str, tipped: float) -> Move:
        """Write the sum of our line's errors, or above it the flat line's."""
        errors = self.rides.errors(self.rides.balanced, tipped).round(9).tolist()
        terms = {f"e{index}": error for index, error in enumerate(errors)}
        added = " + ".join(f"{{{term}:()}}" for term in terms)
        x, y, colour = MIDDLE - 40, 800 - 400 * tipped, FLAT if tipped else "ball"
        total = Maths(f"{added} {equals(errors)} 0", **terms)
        label = Text("name", Phrase(f"loss.{name}_sum"), (x, y), 44, 0.5, colour=colour)
        line = Text("sum", total, (x, y + 80), 60, 0.5, fit=800, colour="curve")
        return self.reveal(f"sums.{name}", (label, line), seconds=1.0)

    def number_the_errors(self) -> Move:
        """Label the flat line's errors, each at its arrow's tip."""
        level, errors = self.rides.mean_time, self.rides.errors(self.rides.balanced, tipped=1).tolist()
        numbers = (
            Text(f"at{x}", Numeral(e), (x, level), 44, 0.5, True, (0, -36 * np.sign(e)), colour="curve")
            for x, e in zip(self.rides.distances, errors, strict=True)
        )
        return self.reveal("data.numbers", numbers)

    def line_up_squares(self, seconds: float) -> Move:
        """Copy the squares, enlarged."""
        errors = self.rides.errors(self.rides.balanced).tolist()

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            shown = ease(share, 0.7)
            yield Text("name", Phrase("loss.areas"), (MIDDLE - 40, 235), 44, 0.5, opacity=shown)
            for box, copy, error in zip(self._squares(d), self._lined_up(), errors, strict=True):
                yield from _square(box.towards(copy, share).outline())
                area = Maths(f"{{e:()}}^2 {equals([error, error**2])} {{area}}", e=error, area=error**2)
                at = copy.centre[0], 510
                yield Text(f"area{at[0]}", area, at, 38, 0.5, colour="curve", opacity=shown)

        return grow(self, "areas.squares", draw, seconds)

    def tile_a_square(self, seconds: float) -> Move:
        """Four copies of the first square fill the last, whose error is twice as large."""
        small, *_, large = self._lined_up()

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for tile in range(4):
                centre = np.array(large.centre) + small.width * (np.array(divmod(tile, 2)) - 0.5)
                goal, flown = (
                    Box.centred(point(centre), small.width, small.width),
                    ease(4 * share, tile, tile + 1),
                )
                if flown:
                    yield Line(f"tile{tile}", small.towards(goal, flown).outline(), 4, colour="curve")
            for row, key in enumerate(("twice", "fourfold")):
                at = MIDDLE - 40, 670 + 70 * row
                yield Text(key, Phrase(f"loss.{key}"), at, 54, 0.5, opacity=ease(share, 0.6))

        return grow(self, "tiles", draw, seconds)

    def average(self, seconds: float) -> Move:
        """Merge the squares into one of their mean area, which the dial `stood` turns into a bar."""
        loss = self.rides.loss(self.rides.balanced)
        mean = Box.centred((PLOT.left + 20, 700), ENLARGED * loss**0.5, ENLARGED * loss**0.5)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            goal = mean.towards(self._bar(0), d.stood)
            for index, box in enumerate(self._lined_up()):
                yield from _square(box.towards(goal, share).outline(), 1 - ease(share, 0.7) if index else 1)

        def area(d: Reading) -> Iterator[Shape]:
            shown = ease(d["grown:mean.shape"], 0.8)
            yield Text("area", Numeral(round(loss, 1)), mean.centre, 44, 0.5, True, opacity=shown)

        self.put("mean.area", area)
        return grow(self, "mean.shape", draw, seconds)

    def work_out_the_mean(self) -> Move:
        name = Text("name", Term("loss.mean_label"), (WORKING, 680), 48, fit=600, colour="curve")
        worked = Text("mean", self._mean(self.rides.balanced), (WORKING, 748), 48, fit=600)
        return self.reveal("mean.sum", (name, worked), seconds=0.8)

    def score(self, name: str, tipped: float) -> Move:
        """Name a model's bar, and work out its height. The flat line's bar grows first."""
        bar, colour = self._bar(tipped), FLAT if tipped else "ball"
        x, y, align = (bar.right + 30, bar.top + 40, 0) if tipped else (bar.centre[0] + 60, bar.top - 30, 0.5)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            if tipped:
                yield from _square(bar._replace(top=bar.bottom - share * bar.height).outline(), colour=FLAT)
            words, shown = Phrase("loss.other" if tipped else "loss.ours"), ease(share, 0.6 * tipped)
            yield Text("name", words, (bar.centre[0], bar.bottom + 56), 46, 0.5, colour=colour, opacity=shown)
            worked = self._mean(self.rides.balanced, tipped)
            yield Text("mean", worked, (x, y), 46, align, fit=590, opacity=shown)

        return grow(self, f"score.{name}", draw, 1.0 + 0.8 * tipped)

    def _bar(self, tipped: float) -> Box:
        """Ours stands where its point on the loss curve will be."""
        w = self.rides.balanced
        x, y = point(self.curve.to_page((w, self.rides.loss(w, tipped))))
        x = PLOT.left + 75 if tipped else x
        return Box(x - 22, y, x + 22, PLOT.bottom)

    def _mean(self, w: float, tipped: float = 0) -> Maths:
        areas = self.rides.errors(w, tipped) ** 2
        terms = {f"a{index}": area for index, area in enumerate(areas)}
        added, mean = " + ".join(f"{{{term}}}" for term in terms), float(areas.mean())
        text = f"({added}) slash {len(areas)} {equals([*areas, mean])} curve({{mean}})"
        return Maths(text, mean=mean, **terms)

    def fit_the_valley(self) -> Move:
        """The flat model's loss no longer needs room."""
        top = 1.25 * float(self.run.losses[0])
        return self.to(1.0, plot=replace(self.curve.window, top=top))

    def point_at_lowest(self, seconds: float) -> Move:
        lowest = w, least = self.rides.best, self.rides.loss(self.rides.best)
        above = w, least + 0.5 * self.dials["plot"].height

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            words = Term("loss.training_label")
            yield Text("name", words, above, 46, 0.5, offset=(0, -22), halo=True, opacity=ease(share, 0, 0.3))
            yield Arrow("lowest", above, between(above, lowest, share), 4, 100 * share)

        return grow(self, "plot.lowest", draw, seconds)

    def pair_a_point_with_its_line(self, index: int, w: float) -> Move:
        colour, marker = ("run2", "ball", "run3")[index], ("square", "circle", "triangle")[index]
        name, at, far = Phrase("loss.w_is", w=w), (w, self.rides.loss(w)), self.data.window.right
        offset = ((20, -30), (0, -44), (-24, -30))[index]
        line = Line("line", ((0, 0), (far, w * far)), 7, colour=colour)
        # The label sits where the rides leave room beside each line.
        x, shift = (0.75 * far, (-20, -14)) if index == 2 else (0.93 * far, (-58, 74))
        beside = Text("name", name, (x, w * x), 46, index == 2, offset=shift, colour=colour)
        self.put(f"data.pair{index}", (line, beside))
        label = Text("name", name, at, 46, index / 2, offset=offset, colour=colour)
        self.put(f"plot.pair{index}", (Dot("point", at, 38, marker, colour=colour), label), depth=BALL)
        self.hide(f"data.pair{index}", f"plot.pair{index}")
        return self.fade_in(f"data.pair{index}", f"plot.pair{index}", seconds=1.3)

    def name_the_descent(self) -> Move:
        start, window = Runner(self.run).place(0), self.dials["plot"]
        guess, at = Phrase("loss.start", w=start[0]), (window.right, 0.55 * window.top)
        shapes = (
            Text("guess", guess, start, 44, offset=(-30, -40), colour="ball"),
            Text("name", Term("loss.hops"), at, 52, 1, offset=(-30, 0), colour="ball"),
        )
        return self.reveal("plot.descent", shapes)

    def recall_the_guess(self) -> Move:
        """The line and the loss that training began with, beside those that it ends with."""
        start, end = (Runner(self.run).place(step) for step in (0, self.run.steps))
        far, at = self.data.window.right, (self.new_distance, start[0] * self.new_distance)
        time, before = Phrase("loss.guess_time", time=at[1]), Phrase("loss.guess_loss", loss=start[1])
        after = Phrase("loss.trained_loss", loss=round(end[1], 1))
        line = (
            Line("line", ((0, 0), (far, start[0] * far)), 5, colour="muted"),
            Dot("prediction", at, 26, hollow=True, colour="muted"),
            Text("time", time, at, 44, 1, offset=(-14, 128), colour="muted"),
        )
        losses = (
            Dot("start", start, 30, colour="muted"),
            Text("before", before, start, 46, offset=(26, -14), colour="muted"),
            Text("after", after, end, 48, 0.5, offset=(0, 62), colour="ball"),
        )
        self.put("data.guess", line, hidden=True)
        self.put("plot.guess", losses, depth=BALL, hidden=True)
        return self.fade_in("data.guess", "plot.guess", seconds=1.2)

    def _w(self, d: Reading) -> float:
        if not d.step:
            return float(d.knob)
        whole, share = Runner(self.run).split(d.step)
        ws = self.run.points[:, 0]
        return float(np.interp(whole + ease(share, AIMED, LANDED), np.arange(len(ws)), ws))

    def _put_data(self) -> None:
        def line(d: Reading) -> Iterator[Shape]:
            if d.drawn:
                xs = np.array([0, d.drawn * d.data.right])
                points, flat = np.column_stack([xs, self.rides.predictions(d.w, xs, d.tipped)]), _flat(d)
                yield Line("line", points, colour="ball", opacity=1 - flat)
                yield Line("flat", points, colour=FLAT, opacity=flat)

        def errors(d: Reading) -> Iterator[Shape]:
            for (x, y), error in zip(self.rows, self.rides.errors(d.w, d.tipped), strict=True):
                if d.measured and d.squared < 1:
                    tip = x, y + d.measured * error
                    yield Arrow("error", (x, y), tip, 8, colour="curve", opacity=1 - d.squared)

        def squares(d: Reading) -> Iterator[Shape]:
            for box in self._squares(d) if d.squared else ():
                yield from _square(d.view.to_data(box.outline()))

        def areas(d: Reading) -> Iterator[Shape]:
            if d.squared and (shown := 1 if d.tipped == 1 else (not d.tipped) * d.riding * _whole(d)):
                errors = self.rides.errors(round(d.w), d.tipped).tolist()
                for index, (box, error) in enumerate(zip(self._squares(d), errors, strict=True)):
                    at, area = point(d.view.to_data(box.centre)), Numeral(round(error**2, 1))
                    # A small square's number stands beside it, away from the line.
                    side = 0 if box.width > 56 else 1 if error > 0 else -1
                    offset = side * max(box.width / 2 + 12, 30), side * 28
                    yield Text(f"area{index}", area, at, 42, (1 - side) / 2, True, offset, opacity=shown)

        def across(d: Reading) -> Iterator[Shape]:
            words = Phrase("loss.x_axis" if d.named else "loss.distance_axis")
            yield Text("across", words, (d.data_box.centre[0], AXIS_NAME), 36, 0.5)

        names = (
            Text(f"ride{x}", Phrase("loss.ride", distance=x, time=y), (x, y), 42, 0.5, offset=(0, -30))
            for x, y in self.rows.tolist()
        )
        self.put("data.squares", squares, depth=BACK + 1)
        self.put("data.areas", areas)
        self.put("data.errors", errors)
        self.put("data.line", line)
        self.put("data.rows", Dots("rows", self.rows, 20), depth=BALL)
        self.put("data.names", names)
        self.put("data.answer", self._answer, depth=STEP)
        self.put("distance", across)

    def _put_model(self) -> None:
        """It is written in words beside the plot, and later in symbols as the line's legend."""

        def legend(d: Reading) -> Iterator[Shape]:
            at = DATA.left + 24, d.data_box.top + 46
            if d.tipped > 0.9:
                words = Phrase("loss.flat", time=self.rides.mean_time)
                yield Text("flat", words, at, 44, colour=FLAT, opacity=ease(d.tipped, 0.9))
            model = Maths(SYMBOLS) if d.riding else Maths("hat(y) = {w} x", w=self.rides.balanced)
            parts = Term("loss.model_label"), model
            yield from side_by_side(parts, at, colour="ball", size=44, opacity=1 - 2 * _flat(d))

        name = Text("name", Term("loss.model_label"), (PLOT.left - 30, 275), 54, colour="ball")
        formula = Text("formula", Phrase("loss.formula"), (PLOT.left - 30, 350), 54, colour="ball")
        symbols = Text("symbols", Maths(SYMBOLS), (1410, 630), 96, 0.5, colour="ball")
        self.put("words.model", (name, formula))
        self.put("words.symbols", symbols, hidden=True)
        self.hide("words")
        self.put("model", legend, hidden=True)

    def _new_distance_label(self, d: Reading) -> Text:
        label = Phrase("loss.x_is" if d.named else "loss.kilometres", distance=self.new_distance)
        return Text("distance", label, (self.new_distance, 0), 38, 1, offset=(-14, -16))

    def _answer(self, d: Reading) -> Iterator[Shape]:
        """From the new distance up to the line, and across to its time."""
        x, y = self.new_distance, d.w * self.new_distance
        up, across = ease(d.answered, 0, 0.45), ease(d.answered, 0.45, 0.9)
        if up:
            yield Line("answer", ((x, 0), (x, up * y), ((1 - across) * x, up * y)), 3, dashed=True)
            yield self._new_distance_label(d)
            yield Dot("prediction", (x, up * y), 26, hollow=True, colour="ball")
        if across == 1 and d.trained:
            words = Term("loss.trained_time", time=round(y, 1))
            yield Text("answer is", words, (0.2, y), 54, offset=(0, -22), fit=590, colour="ball")
        elif across == 1:
            name = [Maths("hat(y) =")] if d.named else []
            parts: list[Content] = [*name, Numeral(round(d.shown * x, 1)), Phrase("loss.minutes")]
            yield from side_by_side(parts, (0.3, y + 16 / d.view.scale[1]))

    def _squares(self, d: Reading) -> Iterator[Box]:
        """True squares on the page, each on the side of its error that is clear of the line."""
        view = Viewport(d.data_box, d.data)
        first = view.to_page(self.rows)[0, 0]
        for (x, y), error in zip(view.to_page(self.rows), self.rides.errors(d.w, d.tipped), strict=True):
            side = error * view.scale[1]
            # On the flat line the first square turns left, where it covers no other ride.
            across = side * (1 - 2 * ease(d.tipped, 0.3, 0.4) * (x == first))
            yield Box.around(np.array([(x, y), (x + d.squared * across, y - side)]))

    def _lined_up(self) -> list[Box]:
        sides = ENLARGED * np.abs(self.rides.errors(self.rides.balanced))
        return [Box.centred((x, 370), side, side) for x, side in zip(self.columns, sides, strict=True)]

    def _put_slider(self) -> None:
        """It lies where the loss curve's axis will be, and turns into it."""
        window, y = self.curve.window, PLOT.bottom

        def place(w: float) -> float:
            return float(self.curve.to_page((w, 0))[0])

        def readout(d: Reading) -> Iterator[Shape]:
            parts = Term("loss.parameter_label"), Maths("w ="), Numeral(d.shown)
            return side_by_side(parts, (MIDDLE, AXIS_NAME), 0.5, colour="ball")

        ticks = linear_ticks(window.left, window.right, PLOT.width, upright=False).labels
        numbers = (
            Text(text, Maths(text), (place(w), y + 42), SMALL, 0.5, colour="muted") for w, text in ticks
        )
        self.put("slider.scale", (Line("track", ((PLOT.left, y), (PLOT.right, y)), colour="muted"), *numbers))
        self.put("slider.knob", lambda d: [Dot("knob", (place(d.w), y), 26, colour="ball")])
        self.put("across", readout, hidden=True)
        name = side_by_side((Term("loss.parameter_label"), Maths("w")), (MIDDLE, AXIS_NAME), 0.5)
        self.put("axis", name, hidden=True)
        self.hide("slider.scale", "slider.knob")

    def _put_curve(self) -> None:
        runner = Runner(self.run)

        def curve(d: Reading) -> Iterator[Shape]:
            ws = np.linspace(min(d.lowest, d.knob), d.highest, 80)
            yield Line("curve", np.column_stack([ws, self.run.objective.values(ws)]), 8, colour="curve")

        def ball(d: Reading) -> Iterator[Shape]:
            if d.step:
                yield from runner.ball(d.step, d.view)
            else:
                yield Ball("ball", (d.w, self.rides.loss(d.w)), colour="ball")

        def height(d: Reading) -> Iterator[Shape]:
            ends = (d.w, 0), (d.w, self.rides.loss(d.w))
            yield Line("height", ends, 3, dashed=True, colour="ball")

        def hops(d: Reading) -> Iterator[Shape]:
            for step in range(min(d.reached, 2)):
                start, end = runner.place(step), runner.stride_end(step)
                yield Arrow(f"stride{step}", start, end, colour="ball")
                yield Line(f"drop{step}", (end, runner.place(step + 1)), 3, dashed=True, colour="ball")
            if d.reached:
                yield Dots(
                    "visited", np.array([runner.place(t) for t in range(d.reached)]), 22, colour="ball"
                )

        def working(d: Reading) -> Iterator[Shape]:
            yield Text("mean", self._mean(round(d.w)), (MIDDLE, 256), 50, 0.5, fit=680, opacity=_whole(d))

        def value(d: Reading) -> Iterator[Shape]:
            parts = Phrase("readout.loss"), Numeral(round(self.rides.loss(d.shown), 1))
            # It keeps to the inside of the valley.
            side = float(np.clip((d.w - self.rides.best) / 0.4, -1, 1))
            at, offset = (d.w, self.rides.loss(d.w)), (-30 * side, 48 * side**4 - 48)
            return side_by_side(parts, at, (1 + side) / 2, size=46, offset=offset, colour="curve")

        def level(loss: float) -> float:
            return float(self.curve.to_page((0, loss))[1])

        self.put("plot.hops", hops)
        self.put("plot.curve", curve)
        self.put("plot.height", height)
        self.put("plot.trail", lambda d: runner.trail(d.reached, d.view) if d.step else (), depth=TRAIL)
        self.put("plot.stride", lambda d: runner.stride(d.step), depth=STEP)
        self.put("plot.ball", ball, depth=BALL)
        self.put("plot.value", value, hidden=True)
        self.put("working", working, hidden=True)
        name = side_by_side(
            (Term("loss.loss_label"), Maths("L")), (PLOT.left - 60, 176), size=46, colour="curve"
        )
        corner = Line("corner", (PLOT[:2], (PLOT.left, PLOT.bottom), PLOT[2:]), 2, colour="muted")
        ticks = (
            Text(text, Maths(text), (PLOT.left - 14, level(loss)), SMALL, 1, True, colour="muted")
            for loss, text in linear_ticks(0, self.curve.window.top, PLOT.height, upright=True).labels
        )
        self.put("score.ticks", ticks, hidden=True)
        self.put("scale", (*name, corner), hidden=True)


def _whole(d: Reading) -> float:
    """The areas are written only at a whole w, where they are round numbers, and not in passing."""
    passing = d.lowest - 0.5 < d.knob < d.highest - 0.5
    return 0 if passing else ease(abs(d.w - round(d.w)), 0.008, 0.001)


def _flat(d: Reading) -> float:
    """How far the line has become the other model, which it is as soon as it leaves the origin."""
    return ease(d.tipped, 0, 0.2)


def _square(outline: Array, opacity: float = 1, colour: str = "curve") -> Iterator[Shape]:
    yield Area("square", outline, colour=colour, opacity=0.25 * opacity)
    yield Line("edge", outline, 3, faint=True, colour=colour, opacity=opacity)
