"""A network's curve over a few noisy days, beside its two losses, its weights, and a sweep of the penalty."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Style, sample_dots
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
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
    grow,
    reading,
    side_by_side,
    step_count,
    take_steps,
)

DATA, SIDE, WIDE = Box(150, 220, 1050, 840), Box(1190, 280, 1830, 840), Box(150, 220, 1830, 840)
AXIS_NAME, BASE = 930, 870
TEMPERATURES, HIRES = np.linspace(0, 35, 281), Window(0, 35, 4, 86)
UNITS = 20
TRAINED, HELD = Style("curve", "circle"), Style("run3", "diamond")
FRESH, UNIT = "run4", "run5"
#: The steps for which training goes on, once it has a penalty.
MORE_STEPS = 1500
#: The part of the way between two penalties in which the curve glides, and the losses are not shown.
GLIDE = 0.3, 0.7


@dataclass(frozen=True, eq=False)
class Trial:
    """One network, trained with no penalty, and then on from there with each of several."""

    loss: ModelLoss
    held: Samples
    fresh: Samples
    run: Trace
    penalties: Sequence[float]
    penalised: Sequence[Trace]

    @property
    def floor(self) -> float:
        """The true trend's loss on the fresh days, which is all noise."""
        return float(np.mean((hire_trend(self.fresh.x[:, 0]) - self.fresh.y) ** 2))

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

    @property
    def models(self) -> list[Array]:
        """The parameters with no cure, with early stopping, and with the chosen penalty."""
        return [*self.run.points[[-1, self.best]], self.penalised[self.chosen].points[-1]]

    def weights(self, parameters: Array) -> Array:
        """Those into the hidden units, and then those out of them."""
        return np.asarray(parameters[self.loss.network.weight_mask() > 0])

    def curve(self, parameters: Array) -> Array:
        return np.column_stack([TEMPERATURES, self.loss.predict(parameters, TEMPERATURES[:, None])])

    @property
    def overfits(self) -> bool:
        parts = self.validation[-1] > 1.4 * self.validation[self.best]
        return bool(parts and self.run.losses[-1] < self.floor / 30 and self.best > 10)

    @property
    def cures_work(self) -> bool:
        closest, *cured = self.loss.losses_on(self.fresh, self.models)
        return bool(max(cured) < 1.3 * self.floor < closest and 0 < self.chosen < len(self.penalties) - 1)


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
    plain, *others = (model_loss(training, held, hidden=(UNITS,), l2=penalty) for penalty in (0, *penalties))
    run = descend(plain, plain.network.start(seed), lr, steps, optimizer="adam")
    onward = [descend(loss, run.points[-1], lr, MORE_STEPS, optimizer="adam") for loss in others]
    return Trial(plain, held, fresh, run, penalties, onward)


class OverfittingBoard(Board):
    """`more` counts the steps with a penalty, and `setting` the penalties. The chart keeps `kept` steps."""

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self.trial, self.runs = trial, (trial.run,)
        growing = "step more kept drawn measured raised pulled highest tested"
        chosen = float(trial.chosen)
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), setting=chosen, lowest=chosen)
        self.derive("reached", lambda d: round(d.step))
        self.derive("parameters", self._parameters)
        self._put_data()
        self._put_key()
        self._put_chart()
        self._put_units()
        self._put_weights()
        self._put_sweep()
        self._put_models()

    @property
    def view(self) -> Viewport:
        return self.read("data").view

    def steps_to(self, last: int) -> Callable[[float], float]:
        """Steps that pass evenly on the chart's log scale."""
        first = self.dials["step"]
        return lambda share: float(round((first + 1) ** (1 - share) * (last + 1) ** share - 1))

    def train(self, last: int, seconds: float, speeding: float = 1.4) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=DATA._replace(right=740))

    def train_with_the_penalty(self, seconds: float) -> Move:
        return take_steps(self, MORE_STEPS, seconds, "more", 2.5, DATA._replace(right=740))

    def draw_the_network(self, seconds: float) -> Move:
        ends = (1240, 550), (1780, 550)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for y in np.linspace(270, 830, UNITS).tolist():
                for leg, (start, end) in enumerate(((ends[0], (1510, y)), ((1510, y), ends[1]))):
                    if done := ramp(2 * share - leg, 0, 1):
                        yield Line("link", (start, between(start, end, done)), 2, faint=True, colour="muted")
                yield Dot("unit", (1510, y), 24, colour=UNIT, opacity=ramp(share, 0.3, 0.5))
            for name, at in zip(("x", "hat(y)"), ends, strict=True):
                yield Dot("node", at, 84, hollow=True, opacity=ramp(share, 0, 0.2))
                yield Text(name, Maths(name), at, 46, 0.5, True, (0, -4), opacity=ramp(share, 0, 0.2))
            words = Phrase("overfitting.units", units=UNITS, size=self.trial.loss.dimension)
            yield Text("name", words, (1510, 230), 42, 0.5, colour=UNIT, opacity=ramp(share, 0.3, 0.5))

        return grow(self, "network", draw, seconds)

    def draw_the_trend(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            points = np.column_stack([share * TEMPERATURES, hire_trend(share * TEMPERATURES)])
            yield Line("trend", points, 5, dashed=True)

        return grow(self, "data.trend", draw, seconds, BACK + 2)

    def draw_the_noise(self, seconds: float) -> Move:
        days = self.trial.loss.training
        x, trend = days.x[:, 0], hire_trend(days.x[:, 0])
        worst = int((days.y - trend).argmin())

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Line("noise", _sticks(x, trend, days.y, share), 9, colour="muted")
            at, words = (
                (x[worst], 0.4 * trend[worst] + 0.6 * days.y[worst]),
                Phrase("overfitting.noise_label"),
            )
            yield Text(
                "name",
                words,
                at,
                42,
                1,
                True,
                (-18, 0),
                colour="muted",
                opacity=share * (1 - d["fade:data.fit"]),
            )

        return grow(self, "data.noise", draw, seconds)

    def shade_the_wiggles(self, seconds: float) -> Move:
        curve = self.trial.curve(self.trial.run.points[-1])
        trend = np.column_stack([TEMPERATURES, hire_trend(TEMPERATURES)])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            there, back = (side[: 1 + int(280 * share)] for side in (trend, curve))
            yield Area("wiggles", np.vstack([there, back[::-1], there[:1]]), colour="ball", opacity=0.25)

        return grow(self, "data.wiggles", draw, seconds, BACK + 1)

    def compare(self, name: str, seconds: float) -> Move:
        """Grow a bar under each of the three models: its loss on fresh days, or on its own."""
        trial, is_fresh = self.trial, name == "fresh"
        losses = trial.loss.losses_on(trial.fresh if is_fresh else trial.loss.training, trial.models).tolist()
        colour, side, key = (FRESH, 135, "on_fresh") if is_fresh else (TRAINED.colour, -135, "training_label")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, loss in enumerate(losses):
                x, shown = _panel(index).centre[0] + side, ease(share, 0, 0.4)
                yield Area(
                    "bar", Box(x - 60, self._top(share * loss) - 2, x + 60, BASE).outline(), colour=colour
                )
                parts, at = (Phrase(f"overfitting.{key}"), Numeral(loss, decimals=0)), (x, BASE + 46)
                yield from side_by_side(
                    parts, at, 0.5, size=38, prefix=f"{index} ", colour=colour, opacity=shown
                )

        return grow(self, f"bars.{name}", draw, seconds)

    def _top(self, loss: float) -> float:
        return BASE - 125 * loss / self.trial.floor

    def _parameters(self, d: Reading) -> tuple[float, ...]:
        run, step = (self.trial.penalised[round(d.setting)], d.more) if d.more else (self.trial.run, d.step)
        return tuple(run.points[round(step)].tolist())

    def _put_data(self) -> None:
        trial, days, held = self.trial, self.trial.loss.training, self.trial.held

        def fit(d: Reading) -> Iterator[Shape]:
            points = trial.curve(np.array(d.parameters))
            if share := d.setting % 1:  # it glides from one penalty's curve to the next
                old, new = (trial.curve(run.points[-1]) for run in trial.penalised[int(d.setting) :][:2])
                points = old + ease(share, *GLIDE) * (new - old)
            if drawn := round(len(points) * d.drawn):
                yield Line("curve", points[:drawn], 7, colour="ball")

        def errors(d: Reading) -> Iterator[Shape]:
            sticks = _sticks(
                held.x[:, 0], held.y, trial.loss.predict(trial.run.points[-1], held.x), d.measured
            )
            yield Line("errors", sticks, 5, colour=HELD.colour, opacity=float(d.measured > 0))

        def across(d: Reading) -> Iterator[Shape]:
            yield Text("across", Phrase("overfitting.x_axis"), (d.data_box.centre[0], AXIS_NAME), 36, 0.5)

        self.add_plot("data", DATA, HIRES, Axes("axes", up=Phrase("overfitting.y_axis"), grid=False))
        self.put("data.errors", errors)
        self.put("data.fit", fit, depth=STEP)
        self.put("data.rows", Dots("rows", _rows(days), 22, colour=TRAINED.colour), depth=BALL)
        self.put("data.held", sample_dots(_rows(held), HELD, hollow=True), depth=BALL, hidden=True)
        self.put("across", across)

    def _put_key(self) -> None:
        x, top, names = DATA.left + 40, DATA.top + 30, ("training", "fit", "held", "trend")

        def level(row: int, d: Reading) -> float:
            """The entries close up when one is hidden."""
            return float(top + 44 * sum(d[f"fade:key.{name}"] for name in names[:row]))

        def entry(row: int, d: Reading) -> Iterator[Shape]:
            y = level(row, d)
            ends = (x - 18, y), (x + 18, y)
            marks: list[list[Shape]] = [
                [Dot("mark", (x, y), 22, colour=TRAINED.colour)],
                [Line("mark", ends, 7, colour="ball")],
                [*sample_dots(np.array([(x, y)]), HELD, hollow=True)],
                [Line("mark", ends, 5, dashed=True)],
            ]
            yield from marks[row]
            words, shown = Phrase(f"overfitting.{names[row]}_key"), ramp(d[f"fade:key.{names[row]}"], 0.7, 1)
            yield Text(
                "name", words, (x + 32, y), 36, middle=True, colour=marks[row][0].colour, opacity=shown
            )

        def frame(d: Reading) -> Iterator[Shape]:
            yield Line("frame", Box(x - 30, top - 28, x + 270, level(4, d) - 16).outline(), 2, colour="muted")

        for row, name in enumerate(names):
            self.put(f"key.{name}", partial(entry, row), hidden=row > 0)
        self.put("key.frame", frame)

    def _put_chart(self) -> None:
        trial = self.trial
        top, least = 1.1 * float(trial.validation[10:].max()), float(np.log10(trial.best))
        window = Window(1, float(np.log10(1.2 * trial.run.steps)), -0.03 * top, top)

        def series(losses: Array, style: Style, d: Reading) -> Iterator[Shape]:
            points = np.column_stack([np.log10(np.arange(len(losses)).clip(1)), losses])
            yield Line("series", points[1 : max(d.reached, int(d.kept), 1) + 1], 6, colour=style.colour)
            yield Dot("latest", point(points[d.reached]), 26, style.marker, colour=style.colour)

        def loss(label: Phrase, days: Samples, style: Style, y: float, d: Reading) -> Iterator[Shape]:
            number = Numeral(float(trial.loss.losses_on(days, [np.array(d.parameters)])[0]), decimals=0)
            name, value = reading("loss", label, number, (SIDE.left, y), colour=style.colour)
            yield from (name, replace(value, opacity=float(not GLIDE[0] < d.setting % 1 < GLIDE[1])))

        self.add_plot("chart", SIDE, window, UprightAxis("axes", up=Phrase("readout.loss")), hidden=True)
        ticks = (_tick(power, 10**power, window) for power in range(1, len(str(trial.run.steps))))
        self.put("chart.ticks", (*ticks, _axis_name("log_steps", window)))
        self.put("chart.training", partial(series, trial.run.losses, TRAINED))
        self.put("chart.validation", partial(series, trial.validation, HELD))
        band = Area(
            "band", Window(least, window.right, window.bottom, top).outline(), 0.1, colour=HELD.colour
        )
        name = Text(
            "term", Term("overfitting.overfitting_label"), (window.right, top), 42, 1, offset=(0, -14)
        )
        self.put("chart.term", (band, name), depth=BACK + 1, hidden=True)
        tail, tip = (least, 0.88 * top), (least, 1.1 * float(trial.validation.min()))
        stop = Text("term", Term("overfitting.early_label"), tail, 42, 0.4, offset=(0, -18))
        self.put("chart.stop", (Arrow("stop", tail, tip, 5, 26), stop), hidden=True)
        self.put("steps", lambda d: step_count(d.reached, (DATA.right, DATA.top - 20), 1), hidden=True)
        for key, label, days, style, y in (
            ("training", Phrase("overfitting.training_label"), trial.loss.training, TRAINED, 140),
            ("validation", Term("overfitting.validation_label"), trial.held, HELD, 200),
        ):
            self.put(f"losses.{key}", partial(loss, label, days, style, y), hidden=True)

    def _put_units(self) -> None:
        trial, days, x = self.trial, self.trial.loss.training, TEMPERATURES[::2]
        sharpest = np.abs(trial.weights(trial.run.points[-1])[:UNITS]).argmax()

        def shares(parameters: Array) -> Array:
            """A column for each unit: the bikes that it adds to the prediction."""
            (biases, weights), (_, votes) = trial.loss.network.layers(parameters)
            scaled = (x[:, None] - days.x.mean()) / days.x.std()
            return np.asarray(days.y.std() * votes * np.tanh(scaled @ weights.T + biases))

        def outputs(d: Reading) -> Iterator[Shape]:
            for index, share in enumerate(shares(np.array(d.parameters)).T):
                width, shown = (10, 1.0) if index == sharpest else (4, 0.5 + 0.3 * d.more / MORE_STEPS)
                yield Line(f"unit{index}", np.column_stack([x, share]), width, colour=UNIT, opacity=shown)

        def size(d: Reading) -> Iterator[Shape]:
            weight = Numeral(float(trial.weights(np.array(d.parameters))[sharpest]), decimals=1)
            return reading("size", Phrase("overfitting.thick"), weight, (SIDE.left, 140), colour=UNIT)

        most = 1.1 * float(np.abs(shares(trial.run.points[-1])).max())
        window, axes = (
            Window(0, 35, -most, most),
            Axes("axes", up=Phrase("overfitting.outputs_axis"), grid=False),
        )
        self.add_plot("units", SIDE, window, axes, hidden=True)
        self.put("units.outputs", outputs)
        self.put("units.name", _axis_name("x_axis", window))
        self.put("units.scale", _standardised(window.right, 0.87 * most))
        self.put("thick", size, hidden=True)

    def _put_weights(self) -> None:
        free = np.sort(self.trial.weights(self.trial.run.points[-1]))
        some = free[[0, 2, 7, -8, -3, -1]].tolist()
        window = Window(-0.7, len(some) - 0.3, 1.1 * free[0], 1.1 * free[-1])

        def bars(d: Reading) -> Iterator[Shape]:
            for x, weight in enumerate(some):
                yield Area(f"bar{x}", Box(x - 0.36, 0, x + 0.06, d.raised * weight).outline(), colour=UNIT)
                tail, tip = (x + 0.28, weight), (x + 0.28, weight * (1 - 0.7 * d.pulled))
                yield Arrow("pull", tail, tip, 8, colour="slope", opacity=ramp(d.pulled, 0, 0.2))

        axes = UprightAxis("axes", up=Phrase("overfitting.weights_axis"), grid=False)
        self.add_plot("weights", SIDE, window, axes, hidden=True)
        self.put("weights.bars", bars)
        self.put("weights.scale", _standardised(window.right, 0.95 * window.bottom))
        self.put("weights.name", _axis_name("weights", window, shown=len(some), count=len(free)))
        formula = Text(
            "formula", Maths("curve(L) + (lambda slash 2) sum w^2"), (SIDE.centre[0], 186), 56, 0.5
        )
        term = Text("term", Term("overfitting.regularisation_label"), (SIDE.centre[0], 104), 46, 0.5)
        strength = Text("strength", Phrase("overfitting.strength"), (SIDE.left + 30, 320), 40)
        self.put("penalty", (formula, term, strength), hidden=True)
        parts = Phrase("overfitting.pull"), Maths("-lambda w")
        self.put("pull", side_by_side(parts, (SIDE.left + 30, 380), colour="slope", size=40), hidden=True)

    def _put_sweep(self) -> None:
        trial, places = self.trial, np.log10(self.trial.penalties)
        both = (trial.swept(trial.loss.training), TRAINED), (trial.swept(trial.held), HELD)
        top = 1.4 * max(float(losses.max()) for losses, _ in both)
        window = Window(places[0] - 0.3, places[-1] + 0.3, -0.03 * top, top)

        def series(d: Reading) -> Iterator[Shape]:
            seen = slice(round(d.lowest), max(round(d.highest), trial.chosen) + 1)
            for losses, (colour, marker) in both:
                points = np.column_stack([places, losses])
                yield Line("series", points[seen], 6, colour=colour)
                yield Dots("runs", points[seen], 16, marker, colour=colour)
                yield Dot("now", point(points[round(d.setting)]), 32, marker, colour=colour)
            for key, end, shown in (
                ("weak", 0, d.lowest < 0.5),
                ("strong", -1, d.highest > len(places) - 1.5),
            ):
                at, words = (places[end], both[1][0][end]), Phrase(f"overfitting.too_{key}")
                yield Text(key, words, at, 40, -end, offset=(-20 - 60 * end, -36), opacity=float(shown))

        self.add_plot("sweep", SIDE, window, UprightAxis("axes", up=Phrase("readout.loss")), hidden=True)
        ticks = (_tick(x, penalty, window) for x, penalty in zip(places, trial.penalties, strict=True))
        least = places[trial.chosen], float(both[1][0][trial.chosen])
        tail = least[0], 0.88 * top
        label = Text("name", Phrase("overfitting.lowest"), tail, 38, 0.55, offset=(0, -18))
        self.put("sweep.names", (*ticks, _axis_name("sweep_axis", window)))
        self.put("sweep.series", series)
        self.put("sweep.chosen", (Arrow("lowest", tail, least, 5, 26), label), hidden=True)

    def _put_models(self) -> None:
        trial = self.trial
        views = [Viewport(_panel(index), HIRES) for index in range(3)]
        fresh = _rows(trial.fresh)[(HIRES.bottom < trial.fresh.y) & (trial.fresh.y < HIRES.top)]

        def days(d: Reading) -> Iterator[Shape]:
            for view in views:
                yield Dots(
                    "days", view.to_page(fresh[: round(d.tested * len(fresh))]), 8, colour=FRESH, opacity=0.5
                )

        def curves() -> Iterator[Shape]:
            for index, (key, view) in enumerate(zip(("none", "early", "penalty"), views, strict=True)):
                box = _panel(index)
                yield Line("frame", box.outline(), 2, colour="muted")
                yield Line(key, view.to_page(trial.curve(trial.models[index])), 7, colour="ball")
                yield Dots("rows", view.to_page(_rows(trial.loss.training)), 18, colour=TRAINED.colour)
                words = Phrase(f"overfitting.with_{key}")
                yield Text(f"{key} name", words, (box.centre[0], box.top - 20), 46, 0.5, colour="ball")

        def floor() -> Iterator[Shape]:
            y, words = self._top(trial.floor), Phrase("overfitting.floor_label", floor=trial.floor)
            for index in range(3):  # over the test bars only: a training loss can go below it
                x = _panel(index).centre[0] + 135
                yield Line("floor", ((x - 120, y), (x + 120, y)), 5, dashed=True)
            yield Text("name", words, (1400, y - 20), 40, 0.5)

        self.put("models.days", days)
        self.put("models.curves", curves(), depth=STEP)
        self.hide("models")
        self.put("bars.floor", floor(), depth=BALL, hidden=True)


def _panel(index: int) -> Box:
    return Box(100 + 605 * index, 210, 610 + 605 * index, 560)


def _tick(x: float, value: float, window: Window) -> Text:
    return Text(f"tick{x}", Numeral(value), (x, window.bottom), SMALL, 0.5, offset=(0, 42), colour="muted")


def _axis_name(key: str, window: Window, **values: int) -> Text:
    at = window.centre[0], window.bottom
    return Text("name", Phrase(f"overfitting.{key}", **values), at, 36, 0.5, offset=(0, 90))


def _standardised(x: float, y: float) -> Text:
    """The plots are in degrees and bikes, but the weights are not."""
    return Text("scale", Phrase("overfitting.standardised"), (x, y), 36, 1, colour=UNIT)


def _rows(days: Samples) -> Array:
    return np.column_stack([days.x, days.y])


def _sticks(x: Array, start: Array, end: Array, share: float) -> Array:
    ends = zip(x, start, start + share * (end - start), strict=True)
    return joined(np.array([(at, low), (at, high)]) for at, low, high in ends)
