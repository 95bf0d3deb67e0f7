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
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Viewport, Window, linear_ticks
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    grow,
    layout,
    side_by_side,
    steadily,
    upright,
)

SMALL, RIGHT, LARGE, HUGE = range(4)
_CASES = "small", "right", "large", "huge"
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
        """Only if the four runs creep, converge, oscillate and diverge as the story says."""
        if len(runs) != len(_CASES) or any(run.steps <= steps for run in runs):
            return None
        small, right, large, huge = runs
        if (first_step_within(right, 0.01) or math.inf) > steps or not right.losses[-1] > 0:
            return None
        scores, lowest, top = cls(right, steps), right.losses[-1], right.losses[0]
        creeps = trend(small.points[: steps + 1, 0]) and small.losses[steps] > 2 * lowest
        rescued = small.losses[-1] < 1.01 * lowest
        flat = np.allclose(large.losses[steps - 1 :], large.losses[-1], rtol=0.01)
        oscillates = flat and large.outcome.period == 2 and 1.5 * lowest < large.losses[-1] < top
        overtaken = large.losses[2] > max(large.losses[1], right.losses[2])
        diverges = (
            huge.verdict == Verdict.DIVERGING and trend(huge.losses) == "up" and huge.losses[1] > 2 * top
        )
        centred = abs(right.points[-1, 0]) < 1e-6 and 0 < scores.curvature < 2 / right.lr
        return scores if creeps and rescued and oscillates and overtaken and diverges and centred else None

    @property
    def curvature(self) -> float:
        return float(self.run.objective.hessian(0.0)[0, 0])

    @property
    def limit(self) -> float:
        return 2 / self.curvature

    def losses(self, lr: float | Array, steps: int, start: float) -> Array:
        """The loss at each step. It is a bare descent, since a frame needs hundreds of rates at once."""
        f, xs, h = self.run.objective.values, [np.full(np.size(lr), float(start))], 1e-5
        for _ in range(steps):
            xs.append((xs[-1] - lr * (f(xs[-1] + h) - f(xs[-1] - h)) / (2 * h)).clip(-1e4, 1e4))
        return np.array([f(x) for x in xs]).reshape(steps + 1, *np.shape(lr))

    def ranked(self, trials: Sequence[float], steps: int, start: float) -> list[float]:
        """The best comes first."""
        return [trials[index] for index in self.losses(np.array(trials), steps, start)[-1].argsort()]

    def reaches_bottom(self, lr: float, start: float) -> bool:
        return lr < self.limit and bool(self.losses(lr, self.steps, start)[-1] < 1.01 * self.run.losses[-1])

    def picks(self, lr: float, trials: Sequence[float], start: float) -> bool:
        """Whether the trials are about 3× apart, and this rate is the best of them."""
        spaced = np.allclose(np.divide(trials[1:], trials[:-1]), 3, atol=0.5)
        return spaced and self.ranked(trials, self.steps, start)[0] == lr

    def needs_longer(self, lr: float, trials: Sequence[float], steps: int, start: float) -> bool:
        """Whether this rate is the best but misses the bottom, and reaches it in so many steps."""
        missed = self.losses(lr, self.steps, start)[-1] > 1.5 * self.run.losses[-1]
        longer = replace(self, steps=steps)
        best = self.picks(lr, trials, start) and longer.picks(lr, trials, start)
        return missed and best and longer.reaches_bottom(lr, start)


def _line(values: Array, steps: float, style: Style) -> Iterator[Shape]:
    """A chart's line, as far as so many steps."""
    points = np.column_stack([np.arange(len(values)), values])[: int(steps) + 1]
    tip = steps, np.interp(steps, range(len(values)), values)
    yield Line("line", np.vstack([points, tip]), 5, colour=style.colour)
    yield Dots("values", points, 14 - steps / 10, style.marker, colour=style.colour)


def _from(start: float) -> Phrase:
    return Phrase("learning_rates.from_start", start=start)


def _start_name(d: Reading) -> Iterator[Shape]:
    yield Text("name", _from(d.start), (d.scores.right, 0), 40, 1, offset=(-10, -24))


def _off_chart(d: Reading, colour: str, opacity: float = 1) -> Text:
    label, at = Phrase("learning_rates.off_chart"), (d.scores.right, d.scores.top)
    return Text("off", label, at, 36, 1, offset=(0, -20), colour=colour, opacity=opacity)


def _ratio(low: float, high: float, y: float) -> Iterator[Shape]:
    """An arrow from one rate to another, which says how many times as large that is."""
    yield Arrow("times", (math.log(low), y), (math.log(high), y), 5)
    parts, middle = (Maths("times"), Numeral(high / low, 2)), (math.log(low * high) / 2, y)
    yield from (
        replace(part, offset=(part.offset[0], -22)) for part in side_by_side(parts, middle, 0.5, size=48)
    )


class ChartBoard(CurveBoard):
    """Run i follows the dial `step{i}`. The dial `swept` holds the logarithm of a rate."""

    def __init__(self, runs: Sequence[Trace], scores: Scores, trials: Sequence[float]) -> None:
        reach, top = 1.2 * abs(float(runs[0].points[0, 0])), 1.3 * float(runs[0].losses[0])
        main, second, *others = styles_of(runs)
        window, styles = (-reach, reach, 0, top), (second, main, *others)
        super().__init__(runs, window=window, box=_WHOLE, readouts=False, styles=styles)
        self._scores, self._trials, self._home = scores, trials, self.view.window
        self._start = float(runs[0].points[0, 0])
        rates = Window(math.log(0.6 * trials[0]), math.log(1.7 * trials[-1]), 0, top)
        self.add_dials(carried=0.0, swept=math.log(trials[0]), tried=0.0, linked=0)
        self.add_dials(start=self._start, length=float(scores.steps))
        self.derive("allowed", lambda d: round(d.length))
        steps = Axes("axes", Phrase("readout.step"), Phrase("chart.loss"), counts=True)
        self.add_plot("chart", _LEFT, self._steps_to(scores.steps), steps, hidden=True)
        self.add_plot("scores", _RIGHT, rates, hidden=True)
        self.put("scores.axes", self._rate_axes, depth=BACK)
        self.put("scores.runs", self._four_scores, depth=BALL)
        self.put("scores.trials", self._trial_scores, depth=BALL)
        self.put("plot.ground", lambda d: graph(self.objective, d.plot))
        self.put("plot.start", Ball("start", self.runner().place(0), colour="muted"), depth=BALL - 1)
        self.put("title", ())
        for index in range(len(runs)):
            self.add_dials(**{f"step{index}": 0.0})
            self.put(f"chart.line{index}", partial(self._record, index), depth=1)
            self.put(f"chart.name{index}", partial(self._name, index), depth=NOTES, hidden=True)
            self.put(f"plot.run{index}", partial(self._ball, index), depth=BALL, hidden=True)
        later = {"scores.curve": self._all_scores, "scores.limit": self._limit, "scores.best": self._best}
        later |= {"scores.sweep": self._swept_score, "chart.sweep": self._swept_line, "link": self._link}
        for name, draw in (later | {"scores.start": _start_name, "chart.trial": self._trial_line}).items():
            self.put(name, draw, depth=2, hidden=True)

    def compose(self) -> None:
        self.put(
            "plot.axes", Axes("axes", Maths("x"), Maths("{loss} thick f(x)", loss=Phrase("readout.loss")))
        )

    def fit_parabola(self) -> Move:
        """Grow the parabola that has the curvature of the minimum, and give the limit that this sets."""
        scores, lowest = self._scores, self.objective.value(0)
        label = Phrase("learning_rates.law", c=scores.curvature, limit=scores.limit)

        def parabola(d: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(-0.22, 0.22, 41) * d.plot.width * share
            points = np.column_stack([xs, lowest + scores.curvature / 2 * xs**2])
            yield Line("parabola", points, 5, dashed=True, colour="rim")
            yield Text("name", label, (0, 0.62 * d.plot.top), 46, 0.5, colour="rim", opacity=share)

        return grow(self, "plot.law", parabola, 2)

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
        self.hide("plot.start", *(f"plot.run{other}" for other in range(len(self.runs))))
        self.turn(linked=index, **{f"step{index}": 0.0})
        return [*self.light(index, others=0.15 * (index != HUGE)), self.fade_in(f"plot.run{index}", "link")]

    def judge(self, index: int) -> Move:
        case = Phrase(f"learning_rates.label_{_CASES[index]}")
        label = Phrase("learning_rates.judged", name=self.readouts.names[index], case=case)
        at, colour = (_RIGHT.centre[0], _RIGHT.top + 60), self.styles[index].colour
        return self.reveal("title", Text("name", label, at, 46, 0.5, bold=True, colour=colour, halo=True))

    def make_room_for(self, run: Trace, steps: int) -> Move:
        """Change both scales together, so that heights on the curve and on the chart still agree."""
        reach, top = 1.2 * float(np.abs(run.points[: steps + 1]).max()), 1.3 * float(run.losses[steps])
        return self.to(1.4, plot=Window(-reach, reach, 0, top), chart=replace(self.dials["chart"], top=top))

    def restore_scale(self) -> Move:
        return self.to(1.2, plot=self._home, chart=self._steps_to(self._scores.steps))

    def sweep_to(self, lr: float, seconds: float) -> Move:
        return self.to(seconds, swept=math.log(lr))

    def allow(self, steps: int, seconds: float) -> Move:
        """Let every run take this many steps."""
        return self.to(seconds, length=float(steps), chart=self._steps_to(max(steps, self._scores.steps)))

    def leave_trace(self) -> Move:
        return self.reveal("scores.trace", self._trace, depth=1)

    def slide_along(self, low: float, high: float, seconds: float) -> Move:
        """Slide a point along the U from one rate to another."""

        def points(d: Reading, share: float) -> Iterator[Shape]:
            reached = low * (high / low) ** share
            for name, lr, shown in (("low", low, 1), ("high", reached, ease(share, 0.4, 0.6))):
                at = self._point(d, lr)
                yield from self._score(d, *at, _TRIAL)
                yield Text(name, Numeral(lr, 2), at, 44, 0.5, offset=(0, -34), opacity=shown)
            yield from _ratio(low, reached, 0.3 * d.scores.top) if share > 0.3 else ()

        return grow(self, "scores.slide", points, seconds)

    def measure_gap(self) -> Move:
        low, high = self._trials[:2]
        return self.reveal("scores.gap", _ratio(low, high, 0.4 * self._home.top))

    def try_up_to(self, count: int, seconds: float) -> Move:
        return self.to(seconds, tried=steadily(self.dials["tried"], count))

    def bring_curve_back(self) -> list[Move]:
        self.hide(*(f"plot.run{index}" for index in range(len(self.runs))))
        self.turn(plot_box=_LEFT)
        self.put("plot.start", self._moving_start, depth=BALL)
        return [self.fade_in("plot", "scores.curve")]

    def close_in(self) -> Move:
        """Magnify the bottom of the U, around the stability limit."""
        lr = self._scores.limit
        return self.to(1.4, scores=Window(math.log(lr / 7), math.log(8 * lr), 0, 0.6 * self._home.top))

    def make_room_for_start(self, start: float) -> Move:
        reach = 1.2 * abs(start)
        return self.to(1.2, plot=Window(-reach, reach, 0, 1.3 * self.objective.value(start)))

    def state_rule(self) -> Move:
        x, y = _RULE.centre
        lines = (
            Text(key, Phrase(f"learning_rates.rule_{key}"), (x, y + down), 54, 0.5, fit=_RULE.width - 50)
            for key, down in (("try", -76), ("longer", 18), ("margin", 112))
        )
        return self.reveal("rule", (Line("frame", _RULE.outline(), 4), *lines))

    def _steps_to(self, last: int) -> Window:
        return Window(-0.06 * last, 1.03 * last, 0, self._home.top)

    def _moving_start(self, d: Reading) -> Iterator[Shape]:
        yield Ball("start", (d.start, self.objective.value(d.start)), colour="ball")
        parts = Phrase("learning_rates.start"), Numeral(round(d.start))
        yield from side_by_side(parts, (0, 0.85 * d.plot.top), 0.5, colour="ball", size=52)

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
        if steps := d[f"step{index}"]:
            yield from _line(
                self.runs[index].losses, steps + d.length - self._scores.steps, self.styles[index]
            )

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        step = max(round(0.75 * d.allowed), 1) if index != SMALL else self._scores.steps // 2
        at, offset, label = (step, self.runs[index].losses[step]), (24, -20), self.readouts.names[index]
        if index == HUGE:
            at, offset = (0, d.chart.top), (30, 50)
            label = Phrase("learning_rates.judged", name=label, case=Phrase("learning_rates.off_chart"))
        yield Text("name", label, at, 40, offset=offset, colour=self.styles[index].colour)

    def _rate_axes(self, d: Reading) -> Iterator[Shape]:
        left, right, top = d.scores.left, d.scores.right, d.scores.top
        for value, _ in linear_ticks(0, top, _RIGHT.height, upright=True).labels:
            yield Line("grid", ((left, value), (right, value)), 2, faint=True, colour="grid")
            yield Text(
                f"up {value}", Numeral(value), (left, value), TICK, 1, offset=(-14, 10), colour="muted"
            )
        for lr in self._trials:
            if (at := (math.log(lr), 0))[0] < left:
                continue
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

    def _point(self, d: Reading, lr: float) -> tuple[float, float]:
        return math.log(lr), float(self._scores.losses(lr, d.allowed, d.start)[-1])

    def _score(self, d: Reading, x: float, loss: float, style: Style, opacity: float = 1) -> Iterator[Shape]:
        """A rate's point, or an arrow if it is off the top."""
        top, colour = d.scores.top, style.colour
        if loss <= top:
            yield Dot("score", (x, loss), 26, style.marker, colour=colour, opacity=opacity)
        else:
            yield Arrow("above", (x, 0.92 * top), (x, top), colour=colour, opacity=opacity)

    def _four_scores(self, d: Reading) -> Iterator[Shape]:
        """Each run's last loss is carried across to its rate."""
        for index, (run, style) in enumerate(zip(self.runs, self.styles, strict=True)):
            share, loss = ease(4 * d.carried, index, index + 1), float(run.losses[d.allowed])
            start, end = (d.scores.left, loss), (math.log(run.lr), loss)
            if share:
                at = between(start, end, share)
                yield Line("link", (start, at), 2.5, dashed=True, faint=True, colour=style.colour)
                yield from self._score(d, *at, style)
        yield _off_chart(d, style.colour, share)

    def _u(self, last: float, steps: int, start: float) -> Line:
        """The score of each rate up to the logarithm `last`."""
        logs = np.linspace(math.log(0.6 * self._trials[0]), last, 500)
        scores = self._scores.losses(np.exp(logs), steps, start)[-1]
        return Line("scores", np.column_stack([logs, scores]), 5, colour="muted")

    def _all_scores(self, d: Reading) -> Iterator[Shape]:
        yield self._u(d.swept, d.allowed, d.start)

    def _trace(self, d: Reading) -> Iterator[Shape]:
        """Where the U lay before the steps or the start were changed."""
        steps, moved = self._scores.steps, d.start != self._start
        yield replace(self._u(d.swept, steps, self._start), width=3, dashed=True, opacity=0.7)
        if moved:
            lowest, lucky = self.objective.value(0), Phrase("learning_rates.lucky")
            yield Text("name", _from(self._start), (d.scores.left, lowest), 36, offset=(50, 48))
            at, shown = (math.log(self._scores.limit), lowest), ease(d.start / self._start, 8, 16)
            yield Text("lucky", lucky, at, 36, offset=(20, 48), opacity=shown)
        else:
            label, at = Phrase("learning_rates.trace", steps=steps), (d.scores.left, self.run.losses[0])
            yield Text("name", label, at, 36, offset=(20, -6), opacity=ease(d.length, 20, 40))

    def _swept_line(self, d: Reading) -> Iterator[Shape]:
        lr = math.exp(d.swept)
        yield from _line(self._scores.losses(lr, d.allowed, d.start), d.allowed, _GREY)
        at = d.chart.centre[0], 0.93 * d.chart.top
        yield from side_by_side((Maths("eta ="), Numeral(lr, 2)), at, size=48)

    def _trial_line(self, d: Reading) -> Iterator[Shape]:
        """The chart of the good rate, from the present start."""
        style, at = self.styles[RIGHT], (0, 0.5 * d.chart.top)
        yield from _line(self._scores.losses(self.runs[RIGHT].lr, d.allowed, d.start), d.allowed, style)
        yield Text("name", self.readouts.names[RIGHT], at, 48, offset=(90, 0), colour=style.colour)

    def _swept_score(self, d: Reading) -> Iterator[Shape]:
        return self._score(d, *self._point(d, math.exp(d.swept)), _GREY)

    def _limit(self, d: Reading) -> Iterator[Shape]:
        limit = self._scores.limit
        foot, top = ((math.log(limit), y) for y in (self.objective.value(0), 0.84 * d.scores.top))
        yield Line("limit", (foot, top), 4, dashed=True, colour="rim")
        yield Text(
            "name", Phrase("learning_rates.limit", limit=limit), top, 40, 0.85, offset=(0, -16), colour="rim"
        )

    def _trial_scores(self, d: Reading) -> Iterator[Shape]:
        for lr in self._trials[: round(d.tried)]:
            if math.log(lr) > d.scores.left:
                x, loss = self._point(d, lr)
                yield from self._score(d, x, loss, _TRIAL)
                if loss > d.scores.top and lr < self._scores.limit:
                    yield Text(
                        f"loss {lr}", Numeral(round(loss)), (x, 0.92 * d.scores.top), 34, 0.5, offset=(0, 36)
                    )
        if round(d.tried) >= len(self._trials):
            yield _off_chart(d, _TRIAL.colour)

    def _best(self, d: Reading) -> Iterator[Shape]:
        """A ring round the best trial so far. Where the U is narrow, its name goes outside."""
        at = self._point(d, self._scores.ranked(self._trials[: round(d.tried)], d.allowed, d.start)[0])
        align, offset = (0.5, (0, -44)) if d.start == self._start else (1, (-20, 62))
        yield Dot("ring", at, 56, hollow=True)
        yield Text("best", Phrase("learning_rates.best"), at, 44, align, offset=offset, bold=True)
