"""A network's curve over a few noisy days, beside its two losses, its weights, and a sweep of the penalty."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Trace, descend
from gd_core.frames import Style, sample_dots
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point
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
AXIS_NAME = 930
#: The pixels of a bar for each unit of loss.
BAR = 3.6
TEMPERATURES, HIRES = np.linspace(0, 35, 281), Window(0, 35, 4, 86)
UNITS = 20
TRAINED, HELD = Style("curve", "circle"), Style("run3", "diamond")
FRESH, UNIT = "run4", "run5"
#: The colours of the two units that make the spike.
PAIR = "run7", "run9"
#: Those of the weakest and the strongest penalty.
ENDS = "muted", "run1"
#: The steps for which training goes on, once it has a penalty.
MORE_STEPS = 1500
#: The temperatures of the sharpest wiggle.
SPIKE = 14, 18.5


@dataclass(frozen=True, eq=False)
class Trial:
    """One network, trained with no penalty, and then on from there with each of several."""

    loss: ModelLoss
    held: Samples
    fresh: Samples
    run: Trace
    penalties: Sequence[float]
    penalised: Sequence[Trace]

    def floor(self, days: Samples) -> float:
        """The true trend's loss on these days, which is all noise."""
        return float(np.mean((hire_trend(days.x[:, 0]) - days.y) ** 2))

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

    def weights(self, parameters: ArrayLike) -> Array:
        """Those into the hidden units, and then those out of them."""
        return np.asarray(np.asarray(parameters)[self.loss.network.weight_mask() > 0])

    @property
    def pair(self) -> list[int]:
        """The two units whose weights on x end up the largest positive ones."""
        return [int(unit) for unit in np.argsort(-self.weights(self.run.points[-1])[:UNITS])[:2]]

    def curve(self, parameters: Array) -> Array:
        return np.column_stack([TEMPERATURES, self.loss.predict(parameters, TEMPERATURES[:, None])])

    @property
    def overfits(self) -> bool:
        parts = self.validation[-1] > 1.4 * self.validation[self.best]
        peak = TEMPERATURES[self.curve(self.run.points[-1])[:, 1].argmax()]
        parts = parts and SPIKE[0] < peak < SPIKE[1]
        return bool(parts and self.run.losses[-1] < self.floor(self.fresh) / 30 and self.best > 10)

    @property
    def cures_work(self) -> bool:
        closest, *cured = self.loss.losses_on(self.fresh, self.models)
        return bool(
            max(cured) < 1.3 * self.floor(self.fresh) < closest and 0 < self.chosen < len(self.penalties) - 1
        )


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
        growing = "step more kept drawn measured raised highest tested summed"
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
        days, held = self.trial.loss.training, self.trial.held
        x, trend = days.x[:, 0], hire_trend(days.x[:, 0])
        worst = int((held.y - hire_trend(held.x[:, 0])).argmax())

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            others = d["fade:data.held"]
            yield Line("noise", _sticks(x, trend, days.y, share), 9, colour="muted", opacity=1 - others)
            sticks = _sticks(held.x[:, 0], hire_trend(held.x[:, 0]), held.y, share)
            yield Line("held", sticks, 5, colour=HELD.colour, opacity=others)
            lowest = int((days.y - trend).argmin())
            yield _label("noise_label", (x[lowest], days.y[lowest]), 42, 0.5, "muted", (0, 56), 1 - others)
            at = held.x[worst, 0], held.y[worst]
            yield _label("noise_label", at, 42, 0, HELD.colour, (18, 64), share * others)

        return grow(self, "data.noise", draw, seconds)

    def shade_the_wiggles(self, seconds: float) -> Move:
        curve = self.trial.curve(self.trial.run.points[-1])
        trend = np.column_stack([TEMPERATURES, hire_trend(TEMPERATURES)])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            there, back = (side[: 1 + int(280 * share)] for side in (trend, curve))
            yield Area("wiggles", np.vstack([there, back[::-1], there[:1]]), colour="ball", opacity=0.25)

        return grow(self, "data.wiggles", draw, seconds, BACK + 1)

    def price_them(self, seconds: float) -> Move:
        """The training loss and the penalty, end to end, for the wiggly curve and the smooth one."""
        trial = self.trial

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for row, (key, colour) in enumerate((("wiggly", "muted"), ("smooth", "ball"))):
                model, y, grown = trial.models[2 * row], 380 + 290 * row, ramp(2 * share - row, 0, 0.8)
                error = float(trial.loss.losses_on(trial.loss.training, [model])[0])
                price = trial.penalties[trial.chosen] / 2 * float(np.sum(trial.weights(model) ** 2))
                yield _label(key, (SIDE.left, y - 24), 46, 0, colour, shown=ramp(grown, 0, 0.3))
                total, shown = Phrase("overfitting.total", total=error + price), ramp(grown, 0.7, 1)
                yield Text(f"{key} total", total, (SIDE.right, y - 24), 46, 1, colour=colour, opacity=shown)
                for name, start, size, paint, left in (
                    ("training_label", 0, error, TRAINED.colour, 0),
                    ("penalty_label", error, price, "ink", 350),
                ):
                    x = SIDE.left + 1.65 * grown * start
                    yield Area("bar", Box(x, y, x + 1.65 * grown * size, y + 70).outline(), colour=paint)
                    parts = Phrase(f"overfitting.{name}"), Numeral(size, decimals=0)
                    at = SIDE.left + left, y + 124
                    yield from side_by_side(
                        parts, at, size=42, prefix=f"{key} {name} ", colour=paint, opacity=shown
                    )

        return grow(self, "prices", draw, seconds)

    def compare(self, name: str, seconds: float) -> Move:
        """Grow a bar under each of the three models: its loss on fresh days, or on its own."""
        trial, is_fresh = self.trial, name == "fresh"
        losses = trial.loss.losses_on(trial.fresh if is_fresh else trial.loss.training, trial.models).tolist()
        colour, y, key = (FRESH, 820, "on_fresh") if is_fresh else (TRAINED.colour, 700, "training_label")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, loss in enumerate(losses):
                x, shown = _panel(index).left, ease(share, 0, 0.4)
                yield Area("bar", Box(x, y, x + 3 + BAR * share * loss, y + 46).outline(), colour=colour)
                parts = Phrase(f"overfitting.{key}"), Numeral(loss, decimals=0)
                yield from side_by_side(
                    parts, (x, y - 16), size=42, prefix=f"{index} ", colour=colour, opacity=shown
                )

        return grow(self, f"bars.{name}", draw, seconds)

    def _parameters(self, d: Reading) -> tuple[float, ...]:
        run, step = (self.trial.penalised[round(d.setting)], d.more) if d.more else (self.trial.run, d.step)
        return tuple(run.points[round(step)].tolist())

    def _put_data(self) -> None:
        trial, days, held = self.trial, self.trial.loss.training, self.trial.held

        def fit(d: Reading) -> Iterator[Shape]:
            points = trial.curve(np.array(d.parameters))
            if share := d.setting % 1:  # it glides from one penalty's curve to the next
                old, new = (trial.curve(run.points[-1]) for run in trial.penalised[int(d.setting) :][:2])
                points = old + ease(share, 0.3, 0.7) * (new - old)
            if drawn := round(len(points) * d.drawn):
                yield Line("curve", points[:drawn], 7, colour="ball")

        def errors(d: Reading) -> Iterator[Shape]:
            guesses = trial.loss.predict(np.array(d.parameters), held.x)
            sticks = _sticks(held.x[:, 0], held.y, guesses, d.measured)
            yield Line("errors", sticks, 5, colour=HELD.colour, opacity=float(d.measured > 0))

        self.add_plot("data", DATA, HIRES, Axes("axes", up=Phrase("overfitting.y_axis"), grid=False))
        self.put("data.errors", errors)
        wiggly = Line("curve", trial.curve(trial.models[0]), 4, colour="muted")
        self.put("data.wiggly", (wiggly, _label("wiggly", (8, 9), 40, 0.5, "muted")), hidden=True)
        self.put("data.fit", fit, depth=STEP)
        self.put("data.rows", Dots("rows", _rows(days), 22, colour=TRAINED.colour), depth=BALL)
        self.put("data.held", sample_dots(_rows(held), HELD, hollow=True), depth=BALL, hidden=True)
        self.put("across", lambda d: [_label("x_axis", (d.data_box.centre[0], AXIS_NAME), 36, 0.5)])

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
            shown = ramp(d[f"fade:key.{names[row]}"], 0.7, 1)
            yield _label(f"{names[row]}_key", (x + 32, y + 10), 36, 0, marks[row][0].colour, shown=shown)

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
            return reading("loss", label, number, (SIDE.left, y), colour=style.colour)

        self.add_plot("chart", SIDE, window, UprightAxis("axes", up=Phrase("readout.loss")), hidden=True)
        ticks = (_tick(power, 10**power, window) for power in range(1, len(str(trial.run.steps))))
        self.put("chart.ticks", (*ticks, _axis_name("log_steps", window)))
        self.put("chart.training", partial(series, trial.run.losses, TRAINED))
        self.put("chart.validation", partial(series, trial.validation, HELD))
        floor = trial.floor(trial.held)
        for key, y, value in (("worse", 140, float(trial.validation[-1])), ("floor", 200, floor)):
            note = _label(f"{key}_note", (WIDE.right, y), 44, 1, HELD.colour, value=value)
            self.put(key, note, hidden=True)
        # The band deepens from the lowest validation loss on.
        strips = enumerate(pairwise(np.linspace(least, window.right, 9).tolist()))
        band = (
            Area(f"band{n}", Window(*ends, window.bottom, top).outline(), 0.05 + 0.02 * n, colour=HELD.colour)
            for n, ends in strips
        )
        term = Term("overfitting.overfitting_label")
        name = Text("term", term, (window.right, top), 42, 1, offset=(0, -14))
        self.put("chart.term", (*band, name), depth=BACK + 1, hidden=True)
        tail, tip = (least, 0.88 * top), (least, 1.1 * float(trial.validation.min()))
        stop = Text("term", Term("overfitting.early_label"), tail, 42, 0.4, offset=(0, -18))
        self.put("chart.stop", (Arrow("stop", tail, tip, 5, 26), stop), hidden=True)
        self.put("steps", lambda d: step_count(d.reached, (d.data_box.right, DATA.top - 20), 1), hidden=True)
        for key, label, days, style, y in (
            ("training", Phrase("overfitting.training_label"), trial.loss.training, TRAINED, 140),
            ("validation", Term("overfitting.validation_label"), trial.held, HELD, 200),
        ):
            self.put(f"losses.{key}", partial(loss, label, days, style, y), hidden=True)

    def _put_units(self) -> None:
        trial, days, pair = self.trial, self.trial.loss.training, self.trial.pair
        scaled = (TEMPERATURES[:, None] - days.x.mean()) / days.x.std()

        def outputs(d: Reading) -> Iterator[Shape]:
            (biases, weights), (_, votes) = trial.loss.network.layers(np.array(d.parameters))
            shares = (days.y.std() * votes * np.tanh(scaled @ weights.T + biases))[:, pair]
            for index, (share, colour) in enumerate(zip(shares.T, PAIR, strict=True)):
                yield Line(f"unit{index}", np.column_stack([TEMPERATURES, share]), 6, colour=colour)
                for name, layer, side in (("w", weights, 0), ("v", votes, 1)):  # one at each end of its curve
                    size = Numeral(float(layer.flat[pair[index]]), decimals=1)
                    at = 0.6 + 34 * side, (39, -46)[index ^ side]
                    yield from reading(f"{name}{index}", Maths(f"{name} ="), size, at, side, colour)
            if d.summed:
                total = np.column_stack([TEMPERATURES, shares.sum(axis=1)])
                yield Line("total", total[: 1 + round(280 * d.summed)], 10, colour="ball")
                yield _label("sum", point(total[-1]), 40, 1, "ball", (0, -22), ramp(d.summed, 0.8, 1))

        window = Window(0, 35, -50, 50)
        axes = Axes("axes", up=Phrase("overfitting.outputs_axis"), grid=False)
        self.add_plot("units", SIDE, window, axes, hidden=True)
        self.put("units.outputs", outputs)
        self.put("units.name", _axis_name("x_axis", window))
        roles = _label("roles", (SIDE.centre[0], 125), 42, 0.5)
        self.put("pair", (roles, _label("scaled", (SIDE.centre[0], 180), 36, 0.5)), hidden=True)
        for plot, heights in (("units", window), ("data", HIRES)):
            band = Area("band", Window(*SPIKE, heights.bottom, heights.top).outline(), 0.14, colour="ball")
            self.put(f"{plot}.band", band, depth=BACK - 1, hidden=plot == "data")

    def _put_weights(self) -> None:
        before = self.trial.weights(self.trial.run.points[-1]) ** 2
        order, window = np.argsort(-before), Window(-1, len(before), 0, 1.1 * before.max())
        colours = dict(zip(self.trial.pair, PAIR, strict=True))

        def bars(d: Reading) -> Iterator[Shape]:
            now = self.trial.weights(np.array(d.parameters)) ** 2
            for x, index in enumerate(order.tolist()):
                risen = ramp(3 * d.raised - 2 * x / len(order), 0, 1)
                for name, squares, tint in (("was", before, 0.3), ("bar", now, 1.0)):
                    bar = Box(x - 0.42, risen * squares[index], x + 0.42, 0)
                    yield Area(f"{name}{x}", bar.outline(), tint, colour=colours.get(index, UNIT))
                if index in colours:
                    said = Maths("{w:.1f}^2", w=before[index] ** 0.5)
                    top, shown = (x + 0.6, before[index]), risen * (1 - ramp(d.more, 0, 3))
                    yield Text(
                        f"was {x}", said, top, 42, offset=(12, 2), colour=colours[index], opacity=shown
                    )
            yield _label("before", (2, 0.6 * window.top), 38, 0, "muted", shown=ramp(d.more, 100, 300))
            total, at = Numeral(float(now.sum()), decimals=0), (window.right, 0.85 * window.top)
            yield from side_by_side((Maths("sum (w^2 + v^2) ="), total), at, 1, size=48, colour=UNIT)

        axes = UprightAxis("axes", up=Phrase("overfitting.weights_axis"), grid=False)
        self.add_plot("weights", SIDE, window, axes, hidden=True)
        self.put("weights.bars", bars)
        self.put("weights.name", _axis_name("weights", window, count=len(before)))
        x = SIDE.centre[0]
        formula = Text("formula", Maths("curve(L) + (lambda slash 2) sum (w^2 + v^2)"), (x, 180), 56, 0.5)
        term = Text("term", Term("overfitting.regularisation_label"), (x, 104), 46, 0.5)
        self.put("penalty", (formula, term), hidden=True)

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
            for key, end, shown in tried(d):
                at = places[end], both[1][0][end]
                yield _label(key, at, 40, -end, ENDS[end], (-20 - 60 * end, -36), shown)

        def tried(d: Reading) -> Iterator[tuple[str, int, float]]:
            yield "too_weak", 0, float(d.lowest == 0)
            yield "too_strong", -1, float(d.highest == len(places) - 1)

        def extremes(d: Reading) -> Iterator[Shape]:
            """The weakest and the strongest penalty each leave their curve behind."""
            for (key, end, shown), at in zip(tried(d), ((5.2, 10), (16.8, 42)), strict=True):
                curve = trial.curve(trial.penalised[end].points[-1])
                yield Line(f"{key} curve", curve, 5, colour=ENDS[end], opacity=shown)
                yield _label(key, at, 40, 0, ENDS[end], shown=shown)

        self.put("data.extremes", extremes)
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
                places = view.to_page(fresh[: round(d.tested * len(fresh))])
                yield Dots("days", places, 8, colour=FRESH, opacity=0.5)

        def curves() -> Iterator[Shape]:
            for index, (key, view) in enumerate(zip(("none", "early", "penalty"), views, strict=True)):
                box = _panel(index)
                yield Line("frame", box.outline(), 2, colour="muted")
                yield Line(key, view.to_page(trial.curve(trial.models[index])), 7, colour="ball")
                yield Dots("rows", view.to_page(_rows(trial.loss.training)), 18, colour=TRAINED.colour)
                yield _label(f"with_{key}", (box.centre[0], box.top - 20), 46, 0.5, "ball")

        def floor() -> Iterator[Shape]:
            least = trial.floor(trial.fresh)
            for index in range(3):  # on the test bars only: a training loss can go below it
                x = _panel(index).left + 3 + BAR * least
                yield Line("floor", ((x, 816), (x, 890)), 6)
                yield Text(f"name{index}", Phrase("overfitting.floor_label", floor=least), (x, 926), 36, 0.5)

        self.put("models.days", days)
        self.put("models.curves", curves(), depth=STEP)
        self.hide("models")
        self.put("bars.floor", floor(), depth=BALL, hidden=True)


def _panel(index: int) -> Box:
    return Box(100 + 605 * index, 210, 610 + 605 * index, 620)


def _tick(x: float, value: float, window: Window) -> Text:
    return Text(f"tick{x}", Numeral(value), (x, window.bottom), SMALL, 0.5, offset=(0, 42), colour="muted")


def _axis_name(key: str, window: Window, **values: int) -> Text:
    at = window.centre[0], window.bottom
    return Text("name", Phrase(f"overfitting.{key}", **values), at, 36, 0.5, offset=(0, 90))


def _label(
    key: str,
    at: Point,
    size: int,
    align: float,
    colour: str = "ink",
    offset: Point = (0, 0),
    shown: float = 1,
    **values: float,
) -> Text:
    words = Phrase(f"overfitting.{key}", **values)
    return Text(key, words, at, size, align, offset=offset, colour=colour, opacity=shown)


def _rows(days: Samples) -> Array:
    return np.column_stack([days.x, days.y])


def _sticks(x: Array, start: Array, end: Array, share: float) -> Array:
    ends = zip(x, start, start + share * (end - start), strict=True)
    return joined(np.array([(at, low), (at, high)]) for at, low, high in ends)
