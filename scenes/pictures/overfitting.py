"""A network's curve over a few noisy days, beside its two losses, its weights, and a sweep of the penalty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Trace, descend
from gd_core.frames import Style, sample_dots
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, joined, point
from gd_core.models import ModelLoss, Samples, hire_trend, model_loss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    Move,
    Reading,
    UprightAxis,
    extent,
    grow,
    reading,
    step_count,
    take_steps,
)

DATA, SIDE, WIDE = Box(150, 220, 1000, 840), Box(1160, 320, 1830, 840), Box(150, 220, 1830, 840)
AXIS_NAME = 930
TEMPERATURES = np.linspace(0, 35, 281)
HIDDEN = 8, 8
TRAINED, HELD = Style("curve", "circle"), Style("run3", "diamond")
FRESH, EARLY = "run4", "run1"
#: Charts against the step have a log scale, which starts here.
FIRST_STEP = 3


@dataclass(frozen=True, eq=False)
class Trial:
    """One network, trained with each of several penalties. The first is 0."""

    loss: ModelLoss
    held: Samples
    fresh: Samples
    penalties: Sequence[float]
    penalised: Sequence[Trace]

    @property
    def run(self) -> Trace:
        return self.penalised[0]

    @property
    def floor(self) -> float:
        """The true trend's loss on the fresh days, which is all noise."""
        return float(np.mean((hire_trend(self.fresh.x[:, 0]) - self.fresh.y) ** 2))

    @property
    def training(self) -> Array:
        return self.run.losses

    @cached_property
    def validation(self) -> Array:
        return self.loss.losses_on(self.held, self.run.points)

    @property
    def best(self) -> int:
        """The step that early stopping keeps."""
        return int(self.validation.argmin())

    def swept(self, days: Samples) -> Array:
        """The loss on these days, without the penalty, at the end of each penalised run."""
        return self.loss.losses_on(days, (run.points[-1] for run in self.penalised))

    @cached_property
    def chosen(self) -> int:
        return int(self.swept(self.held).argmin())

    def compared(self, days: Samples) -> Array:
        """The loss on these days with no remedy, with early stopping, and with the chosen penalty."""
        points = *self.run.points[[-1, self.best]], self.penalised[self.chosen].points[-1]
        return self.loss.losses_on(days, points)

    def squares(self, run: Trace) -> Array:
        """The sum of the weights' squares, at each step."""
        return np.asarray(run.points**2 @ self.loss.network.weight_mask())

    def curve(self, parameters: Array) -> Array:
        return self.loss.predict(parameters, TEMPERATURES[:, None])

    @property
    def overfits(self) -> bool:
        early, late = self.squares(self.run)[[self.best, -1]]
        parts = self.validation[-1] > 1.2 * self.validation[self.best]
        fits = self.training[-1] < min(self.floor / 3, self.training[self.best])
        return bool(parts and fits and self.best > FIRST_STEP and late > 1.5 * early)

    @property
    def remedies_work(self) -> bool:
        is_worst = self.compared(self.fresh).argmax() == self.compared(self.loss.training).argmin() == 0
        is_flat = np.ptp(self.curve(self.penalised[-1].points[-1])) < 0.8 * np.ptp(hire_trend(TEMPERATURES))
        is_close = self.compared(self.fresh)[1:].max() < 1.2 * self.floor
        return bool(is_worst and is_flat and is_close and 1 < self.chosen < len(self.penalties) - 1)


@cache
def experiment(
    training: Samples,
    held: Samples,
    fresh: Samples,
    penalties: Sequence[float],
    lr: float,
    steps: int,
    seed: int,
) -> Trial:
    losses = [model_loss(training, held, hidden=HIDDEN, l2=penalty) for penalty in penalties]
    runs = [descend(loss, loss.network.start(seed), lr, steps, optimizer="adam") for loss in losses]
    return Trial(losses[0], held, fresh, penalties, runs)


class OverfittingBoard(Board):
    """The dial `setting` counts through the penalties. The chart keeps `kept` steps."""

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self.trial, self.runs = trial, (trial.run,)
        self.add_dials(step=0.0, kept=0.0, drawn=0.0, measured=0.0, setting=0.0, highest=0.0, weight=1.0)
        self.derive("reached", lambda d: int(d.step))
        self.derive("parameters", self._parameters)
        self._put_data()
        self._put_key()
        self._put_chart()
        self._put_weights()
        self._put_penalty()
        self._put_sweep()

    @property
    def view(self) -> Viewport:
        return self.read("data").view

    def train(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=SIDE._replace(top=AXIS_NAME + 20))

    def draw_the_trend(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            points = np.column_stack([share * TEMPERATURES, hire_trend(share * TEMPERATURES)])
            yield Line("trend", points, 4, dashed=True)

        return grow(self, "data.trend", draw, seconds)

    def draw_the_noise(self, seconds: float) -> Move:
        days = self.trial.loss.training
        trend = hire_trend(days.x[:, 0])
        worst = int((days.y - trend).argmax())

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("noise", _sticks(days.x[:, 0], trend, days.y, share), 5, colour="muted")
            at, words = (days.x[worst, 0], days.y[worst]), Phrase("overfitting.noise_label")
            yield Text("name", words, at, 38, offset=(14, -14), colour="muted", opacity=share)

        return grow(self, "data.noise", draw, seconds)

    def shade_the_wiggles(self, seconds: float) -> Move:
        sides = hire_trend(TEMPERATURES), self.trial.curve(self.trial.run.points[-1])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            there, back = (np.column_stack([TEMPERATURES, y])[: 1 + int(280 * share)] for y in sides)
            yield Area("wiggles", np.vstack([there, back[::-1], there[:1]]), colour="ball", opacity=0.25)

        return grow(self, "data.wiggles", draw, seconds, BACK + 1)

    def compare(self, name: str, seconds: float) -> Move:
        """Grow a bar for each of the three models: its loss on fresh days, or above that on its own."""
        trial, is_fresh = self.trial, name == "fresh"
        losses = trial.compared(trial.fresh if is_fresh else trial.loss.training).tolist()
        colour, left = FRESH if is_fresh else TRAINED.colour, SIDE.left + 170
        scale = 400 / float(trial.compared(trial.fresh).max())

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for row, (key, loss) in enumerate(zip(("none", "early", "penalty"), losses, strict=True)):
                top, end = 320 + 200 * row, left + share * scale * loss
                y, say = (
                    top + (52 if is_fresh else 104),
                    partial(Text, middle=True, opacity=ease(share, 0, 0.3)),
                )
                if is_fresh:
                    curve, mark = (
                        ("muted", EARLY, "ball")[row],
                        ((SIDE.left - 90, top), (SIDE.left - 54, top)),
                    )
                    yield Line("mark", mark, 6, colour=curve, opacity=ease(share, 0, 0.3))
                    yield say(key, Phrase(f"overfitting.with_{key}"), (SIDE.left - 40, top), 40, colour=curve)
                yield Area("bar", Box(left, y - 19, end, y + 19).outline(), colour=colour)
                yield say(f"on{row}", Phrase(f"overfitting.on_{name}"), (left - 16, y), 34, 1, colour=colour)
                yield say(f"loss{row}", Numeral(loss, decimals=1), (end + 18, y), 38, colour=colour)
            if is_fresh:
                yield Text("name", Phrase("overfitting.error"), (SIDE.left - 90, 215), 34, colour="muted")
                x, words = left + scale * trial.floor, Phrase("overfitting.floor_label", floor=trial.floor)
                marks = joined(np.array([(x, y - 34), (x, y + 19)]) for y in (372, 572, 772))
                yield Line("floor", marks, 5, opacity=share)
                yield Text("floor_name", words, (x - 10, 322), 34, opacity=share)

        return grow(self, f"bars.{name}", draw, seconds)

    def _parameters(self, d: Reading) -> tuple[float, ...]:
        return tuple(self.trial.penalised[round(d.setting)].points[d.reached].tolist())

    def _put_data(self) -> None:
        trial, days, held = self.trial, self.trial.loss.training, self.trial.held

        def fit(d: Reading) -> Iterator[Shape]:
            heights = trial.curve(np.array(d.parameters))
            if share := d.setting % 1:  # it glides from one penalty's curve to the next
                old, new = (trial.curve(run.points[-1]) for run in trial.penalised[int(d.setting) :][:2])
                heights = old + ease(share) * (new - old)
            if drawn := round(len(heights) * d.drawn):
                yield Line("curve", np.column_stack([TEMPERATURES, heights])[:drawn], 7, colour="ball")

        def errors(d: Reading) -> Iterator[Shape]:
            predicted = trial.loss.predict(trial.run.points[-1], held.x)
            sticks = _sticks(held.x[:, 0], held.y, predicted, d.measured)
            yield Line("errors", sticks, 5, colour=HELD.colour, opacity=float(d.measured > 0))

        def across(d: Reading) -> Iterator[Shape]:
            yield Text("across", Phrase("overfitting.x_axis"), (d.data_box.centre[0], AXIS_NAME), 36, 0.5)

        self.add_plot("data", WIDE, Window(0, 35, 9, 79), Axes("axes", up=Phrase("overfitting.y_axis")))
        self.put("data.fresh", Dots("rows", _rows(trial.fresh), 7, colour=FRESH, opacity=0.3), hidden=True)
        for name, step, colour in (("overfit", -1, "muted"), ("early", trial.best, EARLY)):
            points = np.column_stack([TEMPERATURES, trial.curve(trial.run.points[step])])
            self.put(f"data.{name}", Line(name, points, 4, colour=colour), hidden=True)
        self.put("data.errors", errors)
        self.put("data.fit", fit, depth=STEP)
        self.put("data.rows", Dots("rows", _rows(days), 20), depth=BALL)
        self.put("data.held", sample_dots(_rows(held), HELD, hollow=True), depth=BALL, hidden=True)
        self.put("across", across)
        for name, words, y in (
            ("layers", Phrase("overfitting.layers", layers=len(HIDDEN), units=HIDDEN[0]), 90),
            ("settings", Phrase("overfitting.settings", lr=trial.run.lr), 140),
        ):
            self.put(name, Text(name, words, (SIDE.left - 60, y), 38, colour="muted"), hidden=True)

    def _put_key(self) -> None:
        x, y = DATA.left + 40, DATA.top + 30 + 46 * np.arange(4.0)
        lines = [((x - 18, level), (x + 18, level)) for level in y.tolist()]
        entries: list[tuple[str, int, list[Shape]]] = [
            ("training", 0, [Dot("mark", (x, y[0]), 20)]),
            ("fit", 1, [Line("mark", lines[1], 7, colour="ball")]),
            ("penalised", 1, [Line("mark", lines[1], 7, colour="ball")]),
            ("held", 2, [*sample_dots(np.array([(x, y[2])]), HELD, hollow=True)]),
            ("fresh", 2, [Dot("mark", (x, y[2]), 9, colour=FRESH)]),
            ("trend", 3, [Line("mark", lines[3], 4, dashed=True)]),
            ("overfit", 3, [Line("mark", lines[3], 4, colour="muted")]),
        ]

        def frame(d: Reading) -> Iterator[Shape]:
            """It sets the key's markers apart from the data."""
            rows = max(row * d[f"fade:key.{name}"] for name, row, _ in entries)
            outline = Box(x - 30, y[0] - 28, x + 290, y[0] + 28 + 46 * max(rows, 1)).outline()
            yield from (Area("paper", outline, colour="paper"), Line("frame", outline, 2, colour="muted"))

        for name, row, marks in entries:
            words, at = Phrase(f"overfitting.{name}_key"), (x + 32, y[row])
            text = Text("name", words, at, 36, middle=True, colour=marks[0].colour)
            self.put(f"key.{name}", (*marks, text), hidden=row > 0)
        self.put("key.frame", frame, depth=-1)

    def _put_chart(self) -> None:
        trial = self.trial
        top, least = 2 * float(trial.validation[-1]), float(_across(trial.best))

        def series(losses: Array, style: Style, d: Reading) -> Iterator[Shape]:
            yield Line("series", _series(losses, max(d.reached, int(d.kept))), 5, colour=style.colour)
            yield from latest(losses, style, d)

        def latest(losses: Array, style: Style, d: Reading) -> Iterator[Shape]:
            yield Dot("latest", point(_series(losses, d.reached)[-1]), 22, style.marker, colour=style.colour)

        def loss(label: Phrase, days: Samples, style: Style, y: float, d: Reading) -> Iterator[Shape]:
            number = Numeral(float(trial.loss.losses_on(days, [np.array(d.parameters)])[0]), decimals=1)
            return reading("loss", label, number, (SIDE.left - 60, y), colour=style.colour)

        window = self._add_chart("chart", top)
        self.put("chart.training", partial(series, trial.training, TRAINED))
        self.put("chart.validation", partial(series, trial.validation, HELD), hidden=True)
        self.put("chart.latest", partial(latest, trial.validation, HELD), hidden=True)
        band = Area("band", Window(least, window.right, 0, top).outline(), colour=HELD.colour, opacity=0.08)
        term = Text(
            "term",
            Term("overfitting.overfitting_label"),
            ((least + window.right) / 2, 0.88 * top),
            44,
            0.5,
            fit=280,
            wrap=True,
        )
        self.put("chart.term", (band, term), depth=BACK + 1, hidden=True)
        early, at = Term("overfitting.early_label"), (least, 0.09 * top)
        stop = Text("term", early, at, 36, 1, True, (-14, 0), fit=330, wrap=True)
        self.put("chart.stop", (Line("stop", ((least, 0), (least, top)), 4, True), stop), hidden=True)
        scale = Text(
            "scale", Phrase("overfitting.log_steps"), (SIDE.left + 220, AXIS_NAME), 36, colour="muted"
        )
        self.put(
            "steps", lambda d: (*step_count(d.reached, (SIDE.left + 40, AXIS_NAME), 0), scale), hidden=True
        )
        for name, label, days, style, y in (
            ("training", Phrase("overfitting.training_label"), trial.loss.training, TRAINED, 220),
            ("validation", Term("overfitting.validation_label"), trial.held, HELD, 280),
        ):
            self.put(f"losses.{name}", partial(loss, label, days, style, y), hidden=True)

    def _add_chart(self, name: str, top: float, up: Phrase | None = None) -> Window:
        steps = self.trial.run.steps
        window = Window(float(_across(FIRST_STEP)), float(_across(1.15 * steps)), 0, top)
        self.add_plot(name, SIDE, window, UprightAxis("axes", up=up), hidden=True)
        self.put(f"{name}.ticks", (_tick(power, 10**power) for power in range(1, len(str(steps)))))
        return window

    def _put_weights(self) -> None:
        trial = self.trial
        free, held_back = trial.squares(trial.run), trial.squares(trial.penalised[trial.chosen])

        def series(d: Reading) -> Iterator[Shape]:
            runs: list[tuple[Array, int, str, Content]] = [(free, d.reached, "ball", Maths("sum w^2 ="))]
            if d.setting:
                before = free, trial.run.steps, "muted", Phrase("overfitting.no_penalty")
                runs = [before, (held_back, d.reached, "ball", strength)]
            for row, (sums, step, colour, name) in enumerate(runs):
                points, at = _series(sums, step), (d.weights.left + 0.1, (0.86 - 0.13 * row) * d.weights.top)
                yield Line("series", points, 5, colour=colour)
                yield Dot("latest", point(points[-1]), 22, colour=colour)
                yield from reading(f"sum{row}", name, Numeral(float(sums[step]), decimals=0), at, 0, colour)

        strength = Phrase("overfitting.strength", penalty=trial.penalties[trial.chosen])
        self._add_chart("weights", 1.15 * float(free.max()), Phrase("overfitting.squares_axis"))
        self.put("weights.series", series)

    def _put_penalty(self) -> None:
        x, left = np.linspace(-2, 2, 161), SIDE.left - 60

        def unit(d: Reading) -> Iterator[Shape]:
            yield Line("gentle", np.column_stack([x, np.tanh(x)]), 3, colour="muted")
            yield Text("gentle_name", Maths("w = 1"), (0.9, 0.4), 38, colour="muted")
            yield Line("curve", np.column_stack([x, np.tanh(d.weight * x)]), 7, colour="run5")
            yield Text("formula", Maths("h = tanh(w x)"), (-1.9, 0.9), 42, colour="run5")
            yield Text("name", Maths("w ="), (-1.9, 0.5), 42, colour="run5")
            yield Text(
                "weight", Numeral(d.weight, decimals=1), (-1.9, 0.5), 42, offset=(92, 0), colour="run5"
            )

        box, axes = Box(SIDE.left, 400, SIDE.right - 40, SIDE.bottom), Axes("axes", Maths("x"), grid=False)
        self.add_plot("unit", box, Window(-2, 2, -1.2, 1.2), axes, hidden=True)
        self.put("unit.curve", unit)
        formula = Text("formula", Maths("L + ball((lambda slash 2) sum w^2)"), (left, 175), 52)
        term = Text("term", Term("overfitting.penalty_label"), (left + 110, 105), 42, colour="ball")
        self.put("penalty", (formula, term), hidden=True)
        words = Text("name", Phrase("overfitting.pull"), (left, 262), 40, colour="slope")
        slope = Text("slope", Maths("lambda w"), (extent(words).right + 16, 262), 46, colour="slope")
        self.put("pull", (words, slope), hidden=True)
        term = Text("term", Term("overfitting.regularisation_label"), (left, 335), 38, fit=740)
        self.put("regularisation", term, hidden=True)

    def _put_sweep(self) -> None:
        trial, count = self.trial, len(self.trial.penalties)
        both = (trial.swept(trial.loss.training), TRAINED), (trial.swept(trial.held), HELD)
        top = 1.35 * max(float(losses.max()) for losses, _ in both)

        def series(d: Reading) -> Iterator[Shape]:
            seen = slice(max(round(d.highest), trial.chosen) + 1)
            for losses, (colour, marker) in both:
                points = np.column_stack([np.arange(count), losses])
                yield Line("series", points[seen], 5, colour=colour)
                yield Dots("runs", points[seen], 14, marker, colour=colour)
                yield Dot("now", (round(d.setting), losses[round(d.setting)]), 28, marker, colour=colour)

        self.add_plot("sweep", SIDE, Window(-0.5, count - 0.5, 0, top), UprightAxis("axes"), hidden=True)
        ticks = (_tick(x, penalty) for x, penalty in enumerate(trial.penalties))
        name = Text("name", Phrase("overfitting.sweep_axis"), ((count - 1) / 2, 0), 36, 0.5, offset=(0, 90))
        least = float(both[1][0][trial.chosen])
        tail, words = (trial.chosen, 0.76 * top), Phrase("overfitting.lowest")
        label = Text("name", words, tail, 38, 0.5, offset=(0, -18))
        plain = Text("plain", Phrase("overfitting.plain"), (-0.4, 0.92 * top), 34, colour="muted")
        self.put("sweep.names", (*ticks, name, plain))
        self.put("sweep.series", series)
        self.put("sweep.chosen", (Arrow("lowest", tail, (trial.chosen, least), 4, 26), label), hidden=True)


def _across(steps: ArrayLike) -> Array:
    return np.log10(np.maximum(steps, 1))


def _series(values: Array, last: int) -> Array:
    return np.column_stack([_across(np.arange(last + 1)), values[: last + 1]])


def _tick(x: int, value: float) -> Text:
    return Text(f"tick{x}", Numeral(value), (x, 0), SMALL, 0.5, offset=(0, 42), colour="muted")


def _rows(days: Samples) -> Array:
    return np.column_stack([days.x, days.y])


def _sticks(x: Array, start: Array, end: Array, share: float) -> Array:
    ends = zip(x, start, start + share * (end - start), strict=True)
    return joined(np.array([(at, low), (at, high)]) for at, low, high in ends)
