"""A loss chart, and beside it the hidden curve or the last loss of every rate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, Verdict
from gd_core.facts import first_step_within, trend
from gd_core.frames import Style, graph, landed, styles_of
from gd_core.frames.shapes import SMALL as TICK
from gd_core.frames.shapes import Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, linear_ticks, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    band,
    grow,
    layout,
    side_by_side,
    steadily,
    upright,
)

#: Places among the seven trials. The `FOUR` are looked at closely, and `SECOND` is the runner-up.
SMALL, SECOND, RIGHT, LARGE, HUGE = range(2, 7)
FOUR = {SMALL: "small", RIGHT: "right", LARGE: "large", HUGE: "huge"}
# The step at which a line of the chart is named, and how many pixels under it.
_NAMED_AT = {SMALL: (6, -20), SECOND: (4, -14), RIGHT: (3, 42), LARGE: (8, 44)}
_LEFT, _RIGHT = Box(160, 240, 850, 830), Box(1000, 240, 1800, 830)
_WHOLE = _LEFT._replace(left=300, right=1680)
_RULE = Box(layout.LEFT, 350, 870, 710)
_GREY, _TRIAL = Style("muted", "square"), Style("ink", "square")


@dataclass(frozen=True)
class Scores:
    """How each rate does on the curve of a run that converges, in a few steps."""

    run: Trace
    steps: int

    @classmethod
    def shown_by(cls, runs: Sequence[Trace], steps: int) -> Self | None:
        """Only if the trials are about 3× apart, and behave and rank as the story says."""
        if len(runs) != HUGE + 1 or any(run.steps <= steps for run in runs):
            return None
        small, right, large, huge = (runs[index] for index in FOUR)
        if (first_step_within(right, 0.01) or math.inf) > steps or not right.losses[-1] > 0:
            return None
        scores, lowest, top = cls(right, steps), right.losses[-1], right.losses[0]
        rates = np.array([run.lr for run in runs])
        facts = (
            np.allclose(rates[1:] / rates[:-1], 3, atol=0.5),
            trend(small.points[: steps + 1, 0]) and small.losses[steps] > 2 * lowest,
            np.allclose(large.losses[steps - 1 :], large.losses[-1], rtol=0.01),
            large.outcome.period == 2 and 1.5 * lowest < large.losses[-1] < top,
            huge.verdict == Verdict.DIVERGING and trend(huge.losses) == "up" and huge.losses[1] > 2 * top,
            abs(right.points[-1, 0]) < 1e-6 and 0 < scores.curvature < 2 / right.lr,
            scores.after(rates, 1).argmin() == LARGE and large.losses[2] > large.losses[1],
            scores.after(rates, steps).argsort()[:2].tolist() == [RIGHT, SECOND],
            runs[SECOND].losses[steps] < 1.05 * lowest,
        )
        return scores if all(facts) and scores.floor() < scores.limit / 3.5 else None

    @property
    def curvature(self) -> float:
        return float(self.run.objective.hessian(0.0)[0, 0])

    @property
    def limit(self) -> float:
        return 2 / self.curvature

    def after(self, rates: Array, steps: int) -> Array:
        """Each rate's last loss. It is a bare descent, since a frame needs hundreds of rates at once."""
        f, xs, h = self.run.objective.values, np.full(len(rates), self.run.points[0, 0]), 1e-5
        for _ in range(steps):
            xs = (xs - rates * (f(xs + h) - f(xs - h)) / (2 * h)).clip(-1e4, 1e4)
        return f(xs)

    def floor(self) -> float:
        """The rate from which, up to the limit, every score is within 5% of the lowest loss."""
        rates = np.geomspace(self.limit / 1000, self.limit, 600)
        missed = self.after(rates[:-1], self.steps) > 1.05 * self.run.losses[-1]
        return float(rates[1:][missed].max(initial=rates[0]))


def _off_chart(d: Reading, colour: str, opacity: float = 1) -> Text:
    label, at = Phrase("learning_rates.off_chart"), (d.scores.right, d.scores.top)
    return Text("off", label, at, 36, 1, offset=(0, -20), colour=colour, opacity=opacity)


def _ratio(name: str, low: float, high: float, y: float) -> Iterator[Shape]:
    """An arrow from one rate to another, which says how many times as large that is."""
    yield Arrow(name, (math.log(low), y), (math.log(high), y), 5)
    label = Phrase(f"learning_rates.{name}", times=high / low)
    yield Text(f"{name}_name", label, (math.log(low * high) / 2, y), 44, 0.5, offset=(0, -26))


def _score(d: Reading, at: Point, style: Style) -> Shape:
    """A rate's point, or an arrow if it is off the top."""
    (x, loss), top = at, d.scores.top
    if loss <= top:
        return Dot("score", at, 28, style.marker, colour=style.colour)
    return Arrow("above", (x, 0.92 * top), (x, top), colour=style.colour)


class ChartBoard(CurveBoard):
    """Run i follows the dials `step{i}` and `carried{i}`. The dial `swept` holds the logarithm of a rate."""

    def __init__(self, runs: Sequence[Trace], scores: Scores) -> None:
        reach, top = 1.2 * abs(float(runs[0].points[0, 0])), 1.3 * float(runs[0].losses[0])
        in_turn = dict(zip((RIGHT, SMALL, LARGE, HUGE, SECOND), styles_of(runs), strict=False))
        styles = [in_turn.get(index, _GREY) for index in range(len(runs))]
        super().__init__(runs, window=(-reach, reach, 0, top), box=_WHOLE, readouts=False, styles=styles)
        self._scores, self._home = scores, self.view.window
        self._rates = np.array([run.lr for run in runs])
        rates = Window(math.log(0.6 * runs[0].lr), math.log(2.4 * runs[-1].lr), 0, top)
        self.add_dials(swept=rates.left, linked=0, shift=1.0, length=float(scores.steps))
        self.derive("allowed", lambda d: int(d.length + 1e-6))
        steps = Axes("axes", Phrase("readout.step"), Phrase("chart.loss"), counts=True)
        self.add_plot("chart", _LEFT, self._steps_to(scores.steps), steps, hidden=True)
        self.add_plot("scores", _RIGHT, rates, hidden=True)
        self.put("scores.axes", self._rate_axes, depth=BACK)
        self.put("scores.curve", self._all_scores)
        self.put("scores.runs", self._carried_scores, depth=BALL)
        self.put("plot.ground", lambda d: graph(self.objective, d.plot))
        self.put("plot.start", Ball("start", self.runner().place(0), colour="muted"), depth=BALL - 1)
        self.put("title", ())
        for index in range(len(runs)):
            self.add_dials(**{f"step{index}": 0.0, f"carried{index}": 0.0})
            self.put(f"chart.line{index}", partial(self._record, index), depth=1)
            self.put(f"chart.name{index}", partial(self._name, index), depth=NOTES, hidden=True)
            self.put(f"plot.run{index}", partial(self._ball, index), depth=BALL, hidden=True)
        later = {"scores.limit": self._limit, "scores.best": self._best, "scores.trials": self._trials}
        for name, draw in (later | {"link": self._link}).items():
            self.put(name, draw, depth=2, hidden=True)

    def compose(self) -> None:
        self.put_loss_axes()

    def fit_parabola(self, seconds: float) -> Move:
        """Grow the parabola that has the curvature of the minimum, and give the limit that this sets."""
        scores, lowest = self._scores, self.objective.value(0)
        label = Phrase("learning_rates.law", c=scores.curvature, limit=scores.limit)

        def parabola(d: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(-0.22, 0.22, 41) * d.plot.width * share
            points = np.column_stack([xs, lowest + scores.curvature / 2 * xs**2])
            yield Line("parabola", points, 5, dashed=True, colour="rim")
            yield Text("name", label, (0, 0.72 * d.plot.top), 46, 0.5, colour="rim", opacity=share)
            near = Phrase("learning_rates.near")
            yield Text("near", near, (0, 0.42 * d.plot.top), 40, 0.5, colour="rim", opacity=share)

        return grow(self, "plot.law", parabola, seconds)

    def veil_curve(self) -> list[Move]:
        label = Phrase("learning_rates.hidden")
        veil = self.reveal("veil", lambda d: [Text("name", label, d.plot_box.centre, 52, 0.5, halo=True)])
        return [self.fade_in("plot", opacity=0.15, seconds=1), veil]

    def place(self, plot: str, *, whole: bool = False) -> Move:
        """Give a plot the whole page, or its right half."""
        return self.to(1.0, **{f"{plot}_box": _WHOLE if whole else _RIGHT})

    def run_for(self, index: int, steps: int, seconds: float) -> Move:
        return self.to(seconds, **{f"step{index}": steadily(0, steps)})

    def light(self, *lit: int, others: float = 0.15) -> list[Move]:
        """Show these runs' lines and names on the chart, and leave only a trace of the others."""
        return [
            self.fade_in(f"chart.{part}{index}", opacity=1.0 if index in lit else dim)
            for index in range(len(self.runs))
            for part, dim in (("line", others), ("name", 0.0))
        ]

    def single_out(self, index: int) -> list[Move]:
        """Put one run on the curve, at its start."""
        self.hide("title", "plot.start", *(f"plot.run{other}" for other in range(len(self.runs))))
        self.turn(linked=index, **{f"step{index}": 0.0})
        return [*self.light(index, others=0.15 * (index != HUGE)), self.fade_in(f"plot.run{index}", "link")]

    def judge(self, index: int) -> Move:
        case = Phrase(f"learning_rates.label_{FOUR[index]}")
        label = Phrase("learning_rates.judged", name=self.readouts.names[index], case=case)
        at, colour = (_RIGHT.centre[0], _RIGHT.top + 60), self.styles[index].colour
        return self.reveal("title", Text("name", label, at, 46, 0.5, bold=True, colour=colour, halo=True))

    def make_room_for(self, run: Trace, steps: int) -> Move:
        """Change both scales together, so that heights on the curve and on the chart still agree."""
        reach, top = 1.2 * float(np.abs(run.points[: steps + 1]).max()), 1.3 * float(run.losses[steps])
        return self.to(1.4, plot=Window(-reach, reach, 0, top), chart=replace(self.dials["chart"], top=top))

    def show_ends(self, *indices: int) -> Move:
        """Bring the curve back at its first scale, with only these runs on it."""
        self.turn(plot=self._home)
        self.hide(*(f"plot.run{index}" for index in range(len(self.runs))))
        return self.fade_in("plot", *(f"plot.run{index}" for index in indices))

    def sweep_to(self, lr: float, seconds: float) -> Move:
        return self.to(seconds, swept=math.log(lr))

    def allow(self, steps: int, seconds: float) -> Move:
        """Let every run take this many steps, with the chart at its first scale."""
        return self.to(seconds, length=float(steps), chart=self._steps_to(max(steps, 5)))

    def carry(self, index: int) -> Move:
        return self.to(0.8, **{f"carried{index}": 1.0})

    def measure_gap(self) -> Move:
        low, high = self._rates[RIGHT:HUGE].tolist()
        return self.reveal("scores.gap", _ratio("gap", low, high, 0.46 * self._home.top))

    def measure_floor(self, seconds: float) -> Move:
        """Shade the floor of the U, and lay the gap between two trials inside it."""
        low, high = self._scores.floor(), self._scores.limit

        def floor(d: Reading, share: float) -> Iterator[Shape]:
            left, right, top = math.log(low), math.log(high), d.scores.top
            yield band(d.scores, left, left + share * (right - left), "ink")
            first, second = (d.shift * self._rates[SECOND : RIGHT + 1]).tolist()
            arrows = *_ratio("floor", low, high, 0.68 * top), *_ratio("gap", first, second, 0.42 * top)
            yield from (replace(shape, opacity=share) for shape in arrows)

        return grow(self, "scores.floor", floor, seconds, BACK + 1)

    def state_rule(self) -> Move:
        x, y = _RULE.centre
        lines = (
            Text(key, Phrase(f"learning_rates.rule_{key}"), (x, y + down), 52, 0.5, fit=_RULE.width - 50)
            for key, down in (("try", -86), ("run", 18), ("keep", 122))
        )
        return self.reveal("rule", (Line("frame", _RULE.outline(), 4), *lines))

    def _steps_to(self, last: int) -> Window:
        return Window(-0.06 * last, 1.03 * last, 0, self._home.top)

    def _ball(self, index: int, d: Reading) -> Iterator[Shape]:
        runner, step = self.runner(index), d[f"step{index}"]
        yield from runner.slope(step, d.view, 0.7 * min(self._scores.steps - step, 1))
        yield from runner.trail(landed(step), d.view)
        yield from runner.stride(step)
        yield from runner.ball(step, d.view)

    def _link(self, d: Reading) -> Iterator[Shape]:
        """A level line from the ball to its latest point on the chart."""
        step = landed(d[f"step{d.linked}"])
        x, loss = self.runner(d.linked).place(step)
        start = Viewport(d.chart_box, d.chart).to_page((step, loss))
        end = Viewport(d.plot_box, d.plot).to_page((x, loss)) - (24, 0)
        yield Line("link", np.array([start, end]), 2.5, dashed=True, faint=True, colour="muted", opacity=0.6)

    def _record(self, index: int, d: Reading) -> Iterator[Shape]:
        if steps := min(d[f"step{index}"], d.length):
            losses, (colour, marker) = self.runs[index].losses, self.styles[index]
            points = np.column_stack([np.arange(len(losses)), losses])[: int(steps) + 1]
            tip = steps, np.interp(steps, range(len(losses)), losses)
            yield Line("line", np.vstack([points, tip]), 5, colour=colour)
            yield Dots("values", points, 13, marker, colour=colour)

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        label, colour = self.readouts.names[index], self.styles[index].colour
        if index == HUGE:
            label = Phrase("learning_rates.judged", name=label, case=Phrase("learning_rates.off_chart"))
            yield Text("name", label, (0, d.chart.top), 40, offset=(30, 50), colour=colour)
        elif index in _NAMED_AT:
            (step, down), losses = _NAMED_AT[index], self.runs[index].losses
            along = min(step, d.length)
            at = along, float(np.interp(along, range(len(losses)), losses))
            yield Text("name", label, at, 40, offset=(24, down), colour=colour)

    def _rate_axes(self, d: Reading) -> Iterator[Shape]:
        left, right, top = d.scores.left, d.scores.right, d.scores.top
        for value, _ in linear_ticks(0, top, _RIGHT.height, upright=True).labels:
            yield Line("grid", ((left, value), (right, value)), 2, faint=True, colour="grid")
            yield Text(
                f"up {value}", Numeral(value), (left, value), TICK, 1, offset=(-14, 10), colour="muted"
            )
        for lr in self._rates.tolist():
            at = math.log(lr), 0
            yield replace(upright(d.scores, at[0], "grid"), width=2, dashed=False, faint=True)
            yield Text(f"rate {lr}", Numeral(lr), at, TICK, 0.5, offset=(0, 42), colour="muted")
        yield Line("border", ((left, top), (left, 0), (right, 0)), 2, colour="muted")
        name, at = Phrase("learning_rates.rates"), (d.scores.centre[0], 0)
        yield Text("across", name, at, 36, 0.5, offset=(0, 88))
        parts = Phrase("learning_rates.last_loss"), Numeral(d.allowed)
        for part in side_by_side(parts, (left, top), size=34):
            yield replace(part, offset=(part.offset[0] - 60, -20))
        title = Phrase("learning_rates.scores")
        yield Text("title", title, (d.scores.centre[0], top), 44, 0.5, offset=(0, -56), bold=True)

    def _points(self, d: Reading) -> list[Point]:
        """Each trial's place among the scores."""
        rates = d.shift * self._rates
        return [point(at) for at in np.column_stack([np.log(rates), self._scores.after(rates, d.allowed)])]

    def _carried_scores(self, d: Reading) -> Iterator[Shape]:
        """Each run's last loss is carried across to its rate."""
        for index, (end, style) in enumerate(zip(self._points(d), self.styles, strict=True)):
            if share := d[f"carried{index}"]:
                start = d.scores.left, end[1]
                at, shown = between(start, end, share), 1 - ease(d.carried0)
                yield Line(
                    "link", (start, at), 2.5, dashed=True, faint=True, colour=style.colour, opacity=shown
                )
                yield _score(d, at, style)
        yield _off_chart(d, style.colour, share)

    def _trials(self, d: Reading) -> Iterator[Shape]:
        yield from (_score(d, at, _TRIAL) for at in self._points(d))
        yield _off_chart(d, _TRIAL.colour)

    def _all_scores(self, d: Reading) -> Iterator[Shape]:
        """The score of each rate, as far as the sweep has come."""
        if d.swept > d.scores.left:
            logs = np.linspace(d.scores.left, d.swept, 400)
            scores = self._scores.after(np.exp(logs), d.allowed)
            yield Line("scores", np.column_stack([logs, scores]), 5, colour="muted")
            at, label = (math.log(self._rates[1]), 0.2 * d.scores.top), Phrase("learning_rates.slow")
            yield Text("slow", label, at, 44, 0.5, opacity=ease(d.swept, at[0], at[0] + 1))

    def _limit(self, d: Reading) -> Iterator[Shape]:
        limit, label = self._scores.limit, Phrase("learning_rates.limit", limit=self._scores.limit)
        foot, top = ((math.log(limit), y) for y in (0, 0.84 * d.scores.top))
        yield Line("limit", (foot, top), 4, dashed=True, colour="rim")
        yield Text("name", label, top, 40, 0.85, offset=(0, -16), colour="rim")
        unsafe = Phrase("learning_rates.unsafe")
        yield Text("unsafe", unsafe, (d.scores.right, 0), 44, 1, offset=(0, -30), fit=220, colour="rim")

    def _best(self, d: Reading) -> Iterator[Shape]:
        """A ring round the lowest score."""
        at = min(self._points(d), key=lambda place: place[1])
        yield Dot("ring", at, 56, hollow=True)
        yield Text("best", Phrase("learning_rates.best"), at, 44, 0.5, offset=(-14, -42), bold=True)
