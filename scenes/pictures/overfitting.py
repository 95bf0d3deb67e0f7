"""A network's curve over a few noisy days, beside its two losses, its weights, and a sweep of the penalty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Style, sample_dots
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, joined
from gd_core.models import ModelLoss, Samples, hire_trend, model_loss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    Move,
    Reading,
    UprightAxis,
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


@dataclass(frozen=True, eq=False)
class Trial:
    """One network, trained with no penalty and then with each of several."""

    loss: ModelLoss
    run: Trace
    held: Samples
    fresh: Samples
    penalties: Sequence[float]
    penalised: Sequence[Trace]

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

    def sizes(self, parameters: Array) -> Array:
        """Each weight without its sign, the largest first."""
        return np.sort(np.abs(parameters[self.loss.network.weight_mask() > 0]))[::-1]

    def squares(self, parameters: Array) -> float:
        return float(np.sum(self.sizes(parameters) ** 2))

    def curve(self, parameters: Array) -> Array:
        return self.loss.predict(parameters, TEMPERATURES[:, None])

    @property
    def overfits(self) -> bool:
        early, late = self.run.points[[self.best, -1]]
        parts = self.validation[-1] > 1.2 * self.validation[self.best]
        fits = self.training[-1] < min(0.05 * self.loss.training.y.var(), self.training[self.best])
        return bool(parts and fits and self.best > 0 and self.squares(late) > 1.5 * self.squares(early))

    @property
    def remedies_work(self) -> bool:
        is_worst = self.compared(self.fresh).argmax() == self.compared(self.loss.training).argmin() == 0
        is_flat = np.ptp(self.curve(self.penalised[-1].points[-1])) < 0.8 * np.ptp(hire_trend(TEMPERATURES))
        return bool(is_worst and is_flat and 0 < self.chosen < len(self.penalties) - 1)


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
    """The schedule keeps Adam from shaking the curves at either end of a run."""
    losses = [model_loss(training, held, hidden=HIDDEN, l2=penalty) for penalty in (0, *penalties)]
    train = partial(descend, lr=lr, steps=steps, optimizer="adam", schedule="cosine", warmup=100)
    run, *penalised = (train(loss, loss.network.start(seed)) for loss in losses)
    return Trial(losses[0], run, held, fresh, penalties, penalised)


class OverfittingBoard(Board):
    """The dial `setting` counts through the penalties, and is −1 for none. The chart keeps `kept` steps."""

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self.trial, self.runs = trial, (trial.run,)
        self.add_dials(step=0.0, kept=0.0, drawn=0.0, measured=0.0, setting=-1.0)
        self.add_dials(lowest=float(trial.chosen), highest=0.0)
        self.derive("reached", lambda d: int(d.step))
        self.derive("parameters", self._parameters)
        self._put_data()
        self._put_key()
        self._put_chart()
        self._put_weights()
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

    def outline_the_weights(self, step: int, key: str) -> Move:
        """Mark the sizes that they had at this step with no penalty."""
        point = self.trial.run.points[step]
        sizes, said = self.trial.sizes(point), Phrase(key, step=step, total=self.trial.squares(point))
        outline = Line("outline", np.column_stack([np.arange(len(sizes)), sizes]), 4, colour="muted")
        name = Text("name", said, (len(sizes), 0.75 * self.dials["weights"].top), 36, 1, colour="muted")
        return self.reveal("weights.outline", (outline, name), depth=STEP)

    def pull_the_weights(self, seconds: float) -> Move:
        sizes = self.trial.sizes(self.trial.run.points[-1])

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for place, size in list(enumerate(sizes.tolist()))[::6]:
                yield Arrow("pull", (place, size), (place, size * (1 - 0.6 * share)), 5)
            at, words = (len(sizes), 0.75 * d.weights.top), Phrase("overfitting.pull")
            yield Text("name", words, at, 38, 1, opacity=share)

        return grow(self, "weights.pull", draw, seconds)

    def compare(self, name: str, seconds: float) -> Move:
        """Grow a bar for each of the three models: its loss on fresh days, or above that on its own."""
        trial, is_fresh = self.trial, name == "fresh"
        losses = trial.compared(trial.fresh if is_fresh else trial.loss.training).tolist()
        colour, left = (HELD if is_fresh else TRAINED).colour, SIDE.left + 170
        scale = 400 / float(trial.compared(trial.fresh).max())

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for row, (key, loss) in enumerate(zip(("none", "early", "penalty"), losses, strict=True)):
                top, end = 320 + 200 * row, left + share * scale * loss
                y, say = (
                    top + (52 if is_fresh else 104),
                    partial(Text, middle=True, opacity=ease(share, 0, 0.3)),
                )
                if is_fresh:
                    yield say(key, Phrase(f"overfitting.with_{key}"), (SIDE.left - 60, top), 42)
                yield Area("bar", Box(left, y - 19, end, y + 19).outline(), colour=colour)
                yield say(f"on{row}", Phrase(f"overfitting.on_{name}"), (left - 16, y), 34, 1, colour=colour)
                yield say(f"loss{row}", Numeral(loss, decimals=1), (end + 14, y), 38, colour=colour)
            if is_fresh:
                yield Text("name", Phrase("overfitting.error"), (SIDE.right, 240), 34, 1, colour="muted")

        return grow(self, f"bars.{name}", draw, seconds)

    def _parameters(self, d: Reading) -> tuple[float, ...]:
        run = self.trial.run if d.setting < 0 else self.trial.penalised[round(d.setting)]
        return tuple(run.points[d.reached].tolist())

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
        overfit = np.column_stack([TEMPERATURES, trial.curve(trial.run.points[-1])])
        self.put(
            "data.fresh", Dots("rows", _rows(trial.fresh), 7, colour=HELD.colour, opacity=0.35), hidden=True
        )
        self.put("data.overfit", Line("overfit", overfit, 4, colour="muted"), hidden=True)
        self.put("data.errors", errors)
        self.put("data.fit", fit, depth=STEP)
        self.put("data.rows", Dots("rows", _rows(days), 20), depth=BALL)
        self.put("data.held", sample_dots(_rows(held), HELD, hollow=True), depth=BALL, hidden=True)
        self.put("across", across)

    def _put_key(self) -> None:
        x, y = DATA.left + 40, DATA.top + 30 + 46 * np.arange(4.0)
        lines = [((x - 18, level), (x + 18, level)) for level in y.tolist()]
        entries: list[tuple[str, int, list[Shape]]] = [
            ("training", 0, [Dot("mark", (x, y[0]), 20)]),
            ("fit", 1, [Line("mark", lines[1], 7, colour="ball")]),
            ("penalised", 1, [Line("mark", lines[1], 7, colour="ball")]),
            ("held", 2, [*sample_dots(np.array([(x, y[2])]), HELD, hollow=True)]),
            ("fresh", 2, [Dot("mark", (x, y[2]), 9, colour=HELD.colour)]),
            ("trend", 3, [Line("mark", lines[3], 4, dashed=True)]),
            ("overfit", 3, [Line("mark", lines[3], 4, colour="muted")]),
        ]
        for name, row, marks in entries:
            words, at = Phrase(f"overfitting.{name}_key"), (x + 32, y[row])
            text = Text("name", words, at, 36, middle=True, colour=marks[0].colour)
            self.put(f"key.{name}", (*marks, text), hidden=row > 0)

    def _put_chart(self) -> None:
        trial, steps = self.trial, self.trial.run.steps
        top, least = 1.7 * float(trial.validation[-1]), (trial.best, float(trial.validation[trial.best]))

        def series(losses: Array, style: Style, d: Reading) -> Iterator[Shape]:
            drawn = np.column_stack([np.arange(steps + 1), losses])[: max(d.reached, int(d.kept)) + 1]
            yield Line("series", drawn, 5, colour=style.colour)
            yield from latest(losses, style, d)

        def latest(losses: Array, style: Style, d: Reading) -> Iterator[Shape]:
            yield Dot("latest", (d.reached, losses[d.reached]), 22, style.marker, colour=style.colour)

        def loss(label: Phrase, days: Samples, style: Style, y: float, d: Reading) -> Iterator[Shape]:
            number = Numeral(float(trial.loss.losses_on(days, [np.array(d.parameters)])[0]), decimals=1)
            return reading("loss", label, number, (SIDE.left - 60, y), colour=style.colour)

        window = Window(-0.02 * steps, 1.03 * steps, 0, top)
        self.add_plot("chart", SIDE, window, Axes("axes", counts=True), hidden=True)
        self.put("chart.training", partial(series, trial.training, TRAINED))
        self.put("chart.validation", partial(series, trial.validation, HELD), hidden=True)
        self.put("chart.latest", partial(latest, trial.validation, HELD), hidden=True)
        band = Area(
            "band", Window(trial.best, window.right, 0, top).outline(), colour=HELD.colour, opacity=0.08
        )
        term = Text("term", Term("overfitting.overfitting_label"), (0.6 * steps, 0.88 * top), 44, 0.5)
        self.put("chart.term", (band, term), depth=BACK + 1, hidden=True)
        stop = Text("term", Term("overfitting.early_label"), least, 42, offset=(36, 46), fit=520)
        self.put(
            "chart.stop", (Line("stop", ((trial.best, 0), (trial.best, top)), 4, True), stop), hidden=True
        )
        self.put("steps", lambda d: step_count(d.reached, (SIDE.left + 160, AXIS_NAME)), hidden=True)
        for name, label, days, style, y in (
            ("training", Phrase("overfitting.training_label"), trial.loss.training, TRAINED, 220),
            ("validation", Term("overfitting.validation_label"), trial.held, HELD, 280),
        ):
            self.put(f"losses.{name}", partial(loss, label, days, style, y), hidden=True)

    def _put_weights(self) -> None:
        trial = self.trial
        sizes = trial.sizes(trial.run.points[-1])

        def bars(d: Reading) -> Iterator[Shape]:
            heights = enumerate(trial.sizes(np.array(d.parameters)))
            boxes = (Window(x - 0.4, x + 0.4, 0, height).outline() for x, height in heights)
            yield Area("bars", joined(boxes), colour="ball", opacity=0.55)

        def total(d: Reading) -> Iterator[Shape]:
            number = Numeral(trial.squares(np.array(d.parameters)), decimals=0)
            return reading("sum", Maths("sum w^2 ="), number, (SIDE.right, SIDE.top - 20), 1, "ball")

        axes = UprightAxis("axes", up=Phrase("overfitting.weights_axis"))
        self.add_plot("weights", SIDE, Window(-2, len(sizes) + 1, 0, 1.1 * sizes[0]), axes, hidden=True)
        self.put("weights.bars", bars)
        self.put("sum", total, hidden=True)
        strength = Maths("lambda = {penalty}", penalty=trial.penalties[trial.chosen])
        self.put("strength", Text("strength", strength, (SIDE.right, 225), 52, 1), hidden=True)
        formula = Text("formula", Maths("L + ball((lambda slash 2) sum w^2)"), (SIDE.left - 60, 225), 52)
        term = Text(
            "term", Term("overfitting.penalty_label"), (SIDE.left - 60, 150), 42, fit=740, colour="ball"
        )
        self.put("penalty", (formula, term), hidden=True)

    def _put_sweep(self) -> None:
        trial, count = self.trial, len(self.trial.penalties)
        both = (trial.swept(trial.loss.training), TRAINED), (trial.swept(trial.held), HELD)
        top = 1.12 * max(float(losses.max()) for losses, _ in both)

        def series(d: Reading) -> Iterator[Shape]:
            seen = slice(round(d.lowest), max(round(d.highest), trial.chosen) + 1)
            for losses, (colour, marker) in both:
                points = np.column_stack([np.arange(count), losses])
                yield Line("series", points[seen], 5, colour=colour)
                yield Dots("runs", points[seen], 14, marker, colour=colour)
                yield Dot("now", (round(d.setting), losses[round(d.setting)]), 28, marker, colour=colour)

        self.add_plot("sweep", SIDE, Window(-0.5, count - 0.5, 0, top), UprightAxis("axes"), hidden=True)
        ticks = (
            Text(f"tick{x}", Numeral(penalty), (x, 0), SMALL, 0.5, offset=(0, 42), colour="muted")
            for x, penalty in enumerate(trial.penalties)
        )
        name = Text("name", Phrase("overfitting.sweep_axis"), ((count - 1) / 2, 0), 36, 0.5, offset=(0, 90))
        least = float(both[1][0][trial.chosen])
        tail, words = (trial.chosen, least + 0.25 * top), Phrase("overfitting.lowest")
        label = Text("name", words, tail, 38, 0.7, offset=(0, -18))
        plain = Text("plain", Phrase("overfitting.plain"), (-0.4, 0.92 * top), 34, colour="muted")
        self.put("sweep.names", (*ticks, name, plain))
        self.put("sweep.series", series)
        self.put("sweep.chosen", (Arrow("lowest", tail, (trial.chosen, least), 4, 26), label), hidden=True)


def _rows(days: Samples) -> Array:
    return np.column_stack([days.x, days.y])


def _sticks(x: Array, start: Array, end: Array, share: float) -> Array:
    ends = zip(x, start, start + share * (end - start), strict=True)
    return joined(np.array([(at, low), (at, high)]) for at, low, high in ends)
