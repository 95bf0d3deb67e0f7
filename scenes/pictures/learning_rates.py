"""A loss chart, and beside it the hidden curve, the slopes, or the last loss of every rate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, Verdict
from gd_core.facts import first_step_within, trend
from gd_core.frames import Style, landed, styles_of
from gd_core.frames.shapes import SMALL as TICK
from gd_core.frames.shapes import Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Viewport, Window, linear_ticks, point, sample_graph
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

SMALL, RIGHT, LARGE, HUGE = range(4)
#: A rate is good if it ends within this share of the lowest loss.
WITHIN = 0.02
_CASES = "small", "right", "large", "huge"
_LEFT, _RIGHT = Box(160, 190, 850, 820), Box(1000, 190, 1800, 820)
_WHOLE = _LEFT._replace(left=300, right=1680)
_RULE = Box(layout.LEFT, 230, 870, 470)
_ADVICE = "end", "climbs", "flips"
_GREY = Style("muted", "circle")


@dataclass(frozen=True)
class Scores:
    """How each rate does on the curve of a run that converges, from that run's start, in a few steps."""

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
        rescued = small.losses[-1] < (1 + WITHIN) * lowest
        flat = np.allclose(large.losses[steps - 1 :], large.losses[-1], rtol=0.01)
        oscillates = flat and large.outcome.period == 2 and 1.5 * lowest < large.losses[-1] < top
        diverges = (
            huge.verdict == Verdict.DIVERGING and trend(huge.losses) == "up" and huge.losses[1] > 2 * top
        )
        centred = abs(right.points[-1, 0]) < 1e-6 and 0 < scores.curvature < 2 / right.lr
        return scores if creeps and rescued and oscillates and diverges and centred else None

    @property
    def curvature(self) -> float:
        return float(self.run.objective.hessian(0.0)[0, 0])

    @property
    def limit(self) -> float:
        return 2 / self.curvature

    @cached_property
    def rates(self) -> Array:
        return self.limit * np.geomspace(0.003, 8, 400)

    @cached_property
    def table(self) -> Array:
        """For each of `rates`, the loss at each step of a run as long as ours."""
        return np.array([self.losses(lr, self.run.steps) for lr in self.rates.tolist()])

    @cached_property
    def band(self) -> tuple[float, float]:
        """The least and the greatest of the good rates."""
        good = self.rates[self.table[:, self.steps] <= (1 + WITHIN) * self.run.losses[-1]]
        return float(good[0]), float(good[-1])

    def losses(self, lr: float, steps: int) -> Array:
        """A bare descent, since hundreds are needed and none of them needs a verdict."""
        xs = [float(self.run.points[0, 0])]
        for _ in range(steps):
            xs.append(min(max(xs[-1] - lr * self.run.objective.gradient(xs[-1])[0], -1e3), 1e3))
        return self.run.objective.values(np.array(xs))

    def best_of(self, trials: Sequence[float], steps: int, squeeze: float = 1) -> float:
        """Squeezing the curve to k times its curvature does what multiplying each rate by k does."""
        return min(trials, key=lambda lr: self.losses(squeeze * lr, steps)[-1])

    def cannot_slip_between(self, trials: Sequence[float], squeeze: float) -> bool:
        """Whether the trials are about 3× apart, and the band holds one however far it slides."""
        (low, high), gaps = self.band, np.exp(np.diff(np.log(trials)))
        covered = trials[0] < low / squeeze and high < trials[-1]
        return covered and high < self.limit and bool(((gaps > 2.5) & (gaps < min(high / low, 3.5))).all())


def _line(values: Array, steps: float, style: Style) -> Iterator[Shape]:
    """A chart's line, as far as so many steps."""
    points = np.column_stack([np.arange(len(values)), values])[: int(steps) + 1]
    tip = steps, np.interp(steps, range(len(values)), values)
    yield Line("line", np.vstack([points, tip]), 5, colour=style.colour)
    yield Dots("values", points, 14 - steps / 10, style.marker, colour=style.colour)


def _ratio(key: str, low: float, high: float, y: float, colour: str) -> Iterator[Shape]:
    """An arrow between two rates, which says how many times the one is the other."""
    middle, label = (math.log(low * high) / 2, y), Phrase(f"learning_rates.{key}", span=round(high / low, 1))
    yield from (Arrow("span", middle, (math.log(lr), y), 4, colour=colour) for lr in (low, high))
    yield Text("name", label, middle, 40, 0.5, offset=(0, -20), colour=colour)


class ChartBoard(CurveBoard):
    """Run i follows the dial `step{i}`. The dials `swept` and `squeeze` hold logarithms."""

    def __init__(self, runs: Sequence[Trace], scores: Scores, trials: Sequence[float]) -> None:
        reach, top = 1.2 * abs(float(runs[0].points[0, 0])), 1.3 * float(runs[0].losses[0])
        main, second, *others = styles_of(runs)
        window, styles = (-reach, reach, 0, top), (second, main, *others)
        super().__init__(runs, window=window, box=_WHOLE, readouts=False, styles=styles)
        self._scores, self._trials, self._home = scores, trials, self.view.window
        rates = Window(math.log(0.6 * trials[0]), math.log(1.7 * trials[-1]), 0, top)
        self.add_dials(carried=0.0, swept=math.log(trials[0]), shaded=0.0, tried=0.0, squeeze=0.0, linked=0)
        self.derive("allowed", lambda d: round(d.chart.right / 1.03))
        steps = Axes("axes", Phrase("readout.step"), Phrase("chart.loss"), counts=True)
        self.add_plot("chart", _LEFT, self._steps_to(scores.steps), steps, hidden=True)
        steepest = 1.25 * abs(float(runs[0].gradients[0, 0]))
        slopes = replace(self._steps_to(scores.steps), bottom=-steepest, top=steepest)
        self.add_plot(
            "slopes", _RIGHT, slopes, replace(steps, up=Phrase("learning_rates.slopes")), hidden=True
        )
        self.put("slopes.zero", Line("zero", ((slopes.left, 0), (slopes.right, 0)), 2, colour="muted"))
        self.add_plot("scores", _RIGHT, rates, hidden=True)
        self.put("scores.axes", self._rate_axes, depth=BACK)
        self.put("scores.band", self._band, depth=BACK + 1)
        self.put("scores.runs", self._four_scores, depth=BALL)
        self.put("scores.trials", self._trial_scores, depth=BALL)
        self.put("plot.ground", self._curve)
        self.put("plot.start", Ball("start", self.runner().place(0), colour="muted"), depth=BALL - 1)
        self.put("title", ())
        for index in range(len(runs)):
            self.add_dials(**{f"step{index}": 0.0})
            self.put(f"chart.line{index}", partial(self._record, index), depth=1)
            self.put(f"chart.name{index}", partial(self._name, index), depth=NOTES, hidden=True)
            self.put(f"plot.run{index}", partial(self._ball, index), depth=BALL, hidden=True)
        later = {"scores.curve": self._all_scores, "scores.limit": self._limit, "scores.span": self._span}
        later |= {"scores.sweep": self._swept_score, "chart.sweep": self._swept_line, "link": self._link}
        for name, draw in later.items():
            self.put(name, draw, depth=2, hidden=True)

    def compose(self) -> None:
        self.put(
            "plot.axes", Axes("axes", Maths("x"), Maths("{loss} thick f(x)", loss=Phrase("readout.loss")))
        )

    def fit_parabola(self) -> Move:
        """Grow the parabola that has the curvature of the minimum, and give the limit that this sets."""
        scores, lowest = self._scores, self.objective.value(0)
        label = Phrase("learning_rates.law", limit=scores.limit)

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

    def trace_slope(self, index: int) -> Move:
        slopes, style, last = self.runs[index].gradients[:, 0], self.styles[index], self._scores.steps
        at = (last - 1, max(slopes[last - 1 : last + 1])) if index == LARGE else (1.5, slopes[0])
        name = Text("name", self.readouts.names[index], at, 40, 0.5, offset=(0, -22), colour=style.colour)

        def line(_: Reading, share: float) -> Iterator[Shape]:
            yield from _line(slopes, share * last, style)
            yield replace(name, opacity=share)

        return grow(self, f"slopes.line{index}", line, 2.2, depth=-index)

    def sweep_to(self, lr: float, seconds: float) -> Move:
        return self.to(seconds, swept=math.log(lr))

    def allow(self, steps: int, seconds: float) -> Move:
        """Let every run take this many steps."""
        return self.to(seconds, chart=self._steps_to(steps))

    def define_band(self) -> Move:
        label, at = Phrase("learning_rates.within", within=100 * WITHIN), (_WHOLE.right, _WHOLE.top - 20)
        return self.reveal("within", Text("name", label, at, 38, 1, colour="ball"))

    def measure_gap(self) -> Move:
        low, high = self._trials[:2]
        return self.reveal("scores.gap", _ratio("gap", low, high, 0.33 * self._home.top, "muted"))

    def try_up_to(self, count: int, seconds: float) -> Move:
        return self.to(seconds, tried=steadily(self.dials["tried"], count))

    def bring_curve_back(self) -> list[Move]:
        self.hide(*(f"plot.run{index}" for index in range(len(self.runs))))
        self.turn(plot_box=_LEFT)
        self.put("plot.start", self._squeezed_start, depth=BALL)
        return [self.fade_in("plot", "scores.limit")]

    def state_rule(self) -> Move:
        x, y = _RULE.centre
        lines = (
            Text(key, Phrase(f"learning_rates.rule_{key}"), (x, y + down), 56, 0.5, fit=_RULE.width - 50)
            for key, down in (("try", -26), ("keep", 60))
        )
        return self.reveal("rule", (Line("frame", _RULE.outline(), 4), *lines))

    def advise(self, case: str) -> Move:
        at = _RULE.left + 20, _RULE.bottom + 110 + 90 * _ADVICE.index(case)
        return self.reveal(
            case, Text(case, Phrase(f"learning_rates.if_{case}"), at, 44, fit=_RULE.width - 20)
        )

    def _steps_to(self, last: int) -> Window:
        return Window(-0.03 * last, 1.03 * last, 0, self._home.top)

    def _curve(self, d: Reading) -> Iterator[Shape]:
        narrowing = math.exp(d.squeeze / 2)
        yield Line(
            "curve", sample_graph(lambda xs: self.objective.values(narrowing * xs), d.plot), colour="curve"
        )

    def _squeezed_start(self, d: Reading) -> Iterator[Shape]:
        x, loss = self.runner().place(0)
        yield Ball("start", (x / math.exp(d.squeeze / 2), loss), colour="muted")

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
                self.runs[index].losses, steps + d.allowed - self._scores.steps, self.styles[index]
            )

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        step = 0.85 * d.allowed if index != SMALL else 0.5 * self._scores.steps
        at, offset = (step, self.runs[index].losses[round(step)]), (0, -30)
        if index == HUGE:
            at, offset = (0, d.chart.top), (30, 50)
        yield Text(
            "name", self.readouts.names[index], at, 40, offset=offset, colour=self.styles[index].colour
        )

    def _rate_axes(self, d: Reading) -> Iterator[Shape]:
        left, right, top = d.scores.left, d.scores.right, d.scores.top
        for value, _ in linear_ticks(0, top, _RIGHT.height, upright=True).labels:
            yield Line("grid", ((left, value), (right, value)), 2, faint=True, colour="grid")
            yield Text(
                f"up {value}", Numeral(value), (left, value), TICK, 1, offset=(-14, 10), colour="muted"
            )
        for lr in self._trials:
            at = math.log(lr), 0
            yield replace(upright(d.scores, at[0], "grid"), width=2, dashed=False, faint=True)
            yield Text(f"rate {lr}", Numeral(lr), at, TICK, 0.5, offset=(0, 42), colour="muted")
        yield Line("border", ((left, top), (left, 0), (right, 0)), 2, colour="muted")
        name, at = Phrase("learning_rates.rates"), (d.scores.centre[0], 0)
        yield Text("across", name, at, 34, 0.5, offset=(0, 88), colour="muted")
        parts = Phrase("learning_rates.last_loss"), Numeral(d.allowed)
        for part in side_by_side(parts, (left, top), colour="muted", size=34):
            yield replace(part, offset=(part.offset[0] - 60, -20))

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
        label, at = Phrase("learning_rates.off_chart"), (d.scores.right, d.scores.top)
        yield Text("off", label, at, 34, 1, offset=(0, -20), colour=style.colour, opacity=share)

    def _all_scores(self, d: Reading) -> Iterator[Shape]:
        """The U, over a trace of where it lay with the steps of a trial."""
        for name, steps, opacity in (("trace", self._scores.steps, 0.25), ("scores", d.allowed, 1)):
            points = np.column_stack([np.log(self._scores.rates) - d.squeeze, self._scores.table[:, steps]])
            yield Line(name, points[points[:, 0] <= d.swept], 5, colour="muted", opacity=opacity)
        label, shown = Phrase("learning_rates.trace", steps=self._scores.steps), ease(d.allowed, 20, 40)
        yield Text(
            "name",
            label,
            (d.scores.left, self.run.losses[0]),
            34,
            offset=(30, -10),
            colour="muted",
            opacity=shown,
        )

    def _swept_line(self, d: Reading) -> Iterator[Shape]:
        lr = math.exp(d.swept)
        yield from _line(self._scores.losses(lr, d.allowed), d.allowed, _GREY)
        at = d.chart.centre[0], 0.93 * d.chart.top
        yield from side_by_side((Maths("eta ="), Numeral(lr, 2)), at, colour="muted", size=44)

    def _swept_score(self, d: Reading) -> Iterator[Shape]:
        return self._score(d, d.swept, self._scores.losses(math.exp(d.swept), d.allowed)[-1], _GREY)

    def _limit(self, d: Reading) -> Iterator[Shape]:
        limit = self._scores.limit / math.exp(d.squeeze)
        foot, top = ((math.log(limit), y) for y in (self.objective.value(0), 0.74 * d.scores.top))
        yield Line("limit", (foot, top), 4, dashed=True, colour="rim")
        for part in side_by_side((Phrase("learning_rates.limit"), Numeral(limit, 2)), top, 0.8, colour="rim"):
            yield replace(part, offset=(part.offset[0], -16))

    def _band(self, d: Reading) -> Iterator[Shape]:
        low, high = np.log(self._scores.band) - d.squeeze
        yield band(d.scores, low, low + d.shaded * (high - low), "ball", 0.14 * d.shaded)
        label, at = Phrase("learning_rates.good"), ((low + high) / 2, d.scores.top)
        yield Text("name", label, at, 36, 0.5, offset=(0, 40), colour="ball", opacity=d.shaded)

    def _span(self, d: Reading) -> Iterator[Shape]:
        low, high = np.divide(self._scores.band, math.exp(d.squeeze)).tolist()
        return _ratio("times", low, high, 0.5 * d.scores.top, "ball")

    def _trial_scores(self, d: Reading) -> Iterator[Shape]:
        """The trials so far, with the best of them named."""
        scores, squeeze = self._scores, math.exp(d.squeeze)
        tried = self._trials[: round(d.tried)]
        best = scores.best_of(tried, d.allowed, squeeze) if tried else None
        for lr in tried:
            at = point((math.log(lr), scores.losses(squeeze * lr, d.allowed)[-1]))
            yield from self._score(d, *at, self.styles[RIGHT] if lr == best else _GREY)
            if lr == best:
                yield Text("best", Phrase("learning_rates.best"), at, 38, 0.5, offset=(0, 48), colour="ball")
