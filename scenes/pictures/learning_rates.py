"""A loss chart, and beside it the covered curve or the last loss of every rate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from gd_core import Trace
from gd_core.facts import parabola_of, trend
from gd_core.frames import Runner, Style, graph, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, point
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, NOTES, Move, Reading, band, box_result, grow, steadily, upright

SMALL, RIGHT, LARGE, HUGE = range(4)
#: The share of the possible fall in the loss that a good rate achieves in one trial.
GOOD = 0.9
_VERDICTS = "small", "right", "large", "huge"
_STYLES = (
    Style("run1", "diamond"),
    Style("ball", "circle"),
    Style("run2", "triangle"),
    Style("run3", "square"),
)
_LEFT, _RIGHT = Box(150, 220, 900, 810), Box(1030, 220, 1800, 810)
_WHOLE = _LEFT._replace(left=330, right=1590)
_label = partial(Text, size=42, align=0.5, middle=True)


def _curvature(run: Trace) -> float:
    return float(run.objective.hessian(0.0)[0, 0])


def _scores(run: Trace, rates: Array) -> Array:
    """The last loss of this run on a parabola round 0, had it used each of these rates."""
    return run.objective.values(run.points[0, 0] * (1 - rates * _curvature(run)) ** run.steps)


@dataclass(frozen=True)
class Search:
    """Four runs on a known parabola, and trials about 3× apart on a much gentler one."""

    runs: Sequence[Trace]
    trials: Sequence[Trace]

    @classmethod
    def of(cls, runs: Sequence[Trace], trials: Sequence[Trace]) -> Self | None:
        if len(runs) != HUGE + 1 or not all(parabola_of(run) for run in (*runs, *trials)):
            return None
        found, (small, right, large, huge) = cls(runs, trials), runs
        rates, ends = np.array([(run.lr, run.losses[-1]) for run in trials]).T
        facts = (
            not any(run.objective.gradient(0.0)[0] for run in (right, found.winner)),
            trend(small.points[:, 0]) and small.losses[-1] > small.losses[0] / 5,
            large.lr > right.lr > small.lr and np.allclose(small.losses, large.losses),
            right.losses[-1] < right.losses[0] / 100,
            trend(huge.losses) == "up" and huge.losses[-1] < 2 * huge.losses[0],
            rates[0] == right.lr and np.allclose(rates[1:] / rates[:-1], 3, atol=0.5),
            ends[0] > 0.8 * trials[0].losses[0] and trend(ends[:-1]) == "down",
            ends[-1] > 2 * huge.losses[-1] and found.good[1] > 4 * found.good[0],
        )
        return found if all(facts) else None

    @property
    def winner(self) -> Trace:
        return min(self.trials, key=lambda run: float(run.losses[-1]))

    @property
    def limit(self) -> float:
        return 2 / _curvature(self.winner)

    @property
    def good(self) -> Point:
        """The smallest and the largest good rate."""
        factor = (1 - GOOD) ** (0.5 / self.winner.steps)
        return (1 - factor) * self.limit / 2, (1 + factor) * self.limit / 2


class ChartBoard(CurveBoard):
    """Run i, counting on through the trials, follows the dials `step{i}` and `carried{i}`.

    The plot "known" holds the four runs' scores, and "scores" those of the trials, over the rate's logarithm.
    """

    def __init__(self, search: Search) -> None:
        self.search, self.all = search, [*search.runs, *search.trials]
        huge = search.runs[HUGE]
        reach, self.top = 1.15 * float(np.abs(huge.points).max()), 1.16 * float(huge.losses[-1])
        window = -reach, reach, -0.14 * self.top, self.top
        super().__init__(search.runs, window=window, box=_WHOLE, readouts=False, styles=list(_STYLES))

    def compose(self) -> None:
        self.add_dials(covered=0.0, linked=RIGHT, shift=1.0, replayed=0.0)
        home, trials = self.view.window, self.search.trials
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False), depth=BACK)
        self.put("plot.curve", self._curve)
        self.put("plot.start", lambda d: self._hops(Runner(self.run), 0, d.view), depth=BALL)
        law = Phrase("learning_rates.law", limit=2 / _curvature(self.run))
        self.put("plot.law", _label("law", law, (0, 0.8 * self.top), size=46, colour="rim"))
        self.put("plot.verdict", ())
        self.put("link", self._link, hidden=True)

        # The lines are named to the right of their ends.
        chart = replace(home, left=-0.06 * self.last, right=1.4 * self.last)
        axes = Axes("axes", Phrase("readout.step"), Phrase("chart.loss"), grid=False, counts=True)
        self.add_plot("chart", _WHOLE, chart, axes, hidden=True)
        self.add_plot("known", _RIGHT, replace(home, left=-0.05, right=1.1 * self.runs[HUGE].lr), hidden=True)
        logs = replace(home, left=math.log(0.55 * trials[0].lr), right=math.log(3.2 * trials[-1].lr))
        self.add_plot("scores", _RIGHT, logs, hidden=True)
        self.put("known.axes", partial(self._rate_axes, {lr: lr for lr in (0, 0.5, 1)}), depth=BACK)
        self.put("scores.axes", partial(self._rate_axes, {math.log(t.lr): t.lr for t in trials}), depth=BACK)
        self.put("scores.gaps", self._gaps)
        for index in range(len(self.all)):
            self.add_dials(**{f"step{index}": 0.0, f"carried{index}": 0.0})
            self.put(f"chart.line{index}", partial(self._record, index), depth=1)
            self.put(f"chart.name{index}", partial(self._name, index), depth=NOTES)
            self.put(
                f"{'known' if index <= HUGE else 'scores'}.score{index}",
                partial(self._score, index),
                depth=BALL,
            )
        for index in range(len(self.runs)):
            self.put(f"plot.run{index}", partial(self._ball, index), depth=BALL, hidden=True)
        reach = 1.15 * abs(float(trials[0].points[0, 0]))
        axes = Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False)
        self.add_plot("found", _LEFT, replace(home, left=-reach, right=reach), axes, hidden=True)
        self.put("found.run", self._found)

    def _style(self, index: int) -> Style:
        return _STYLES[index if index <= HUGE else HUGE if index == len(self.all) - 1 else RIGHT]

    def _curve(self, d: Reading) -> Iterator[Shape]:
        """The curve, below a cover that comes down like a blind."""
        hidden = replace(d.plot, bottom=d.plot.top - d.covered * d.plot.height)
        xs = np.linspace(d.plot.left, d.plot.right, 400)
        if (seen := self.objective.values(xs) < hidden.bottom).any():
            yield Line("curve", np.column_stack([xs, self.objective.values(xs)])[seen], colour="curve")
        if d.covered:
            yield Area("cover", hidden.outline(), colour="muted", tint=0.22)
            shown = ramp(d.covered, 0.7, 1)
            yield _label("unknown", Maths("?"), (0, 0.35 * self.top), size=150, opacity=shown)
            words = Phrase("learning_rates.no_law")
            yield _label("law", words, (0, 0.8 * self.top), size=46, opacity=shown)

    def spread_scores(self) -> Move:
        return self.to(1.0, scores_box=_WHOLE)

    def share_page(self) -> Move:
        self.turn(plot_box=_RIGHT)
        return self.to(1.0, chart_box=_LEFT)

    def run_for(self, index: int, seconds: float) -> Move:
        return self.to(seconds, **{f"step{index}": steadily(0, self.last)})

    def light(self, *lit: int, others: float = 0.25) -> list[Move]:
        """Show these of the four lines with their names, and leave only a trace of the others."""
        return [
            self.fade_in(f"chart.{part}{index}", opacity=1.0 if index in lit else dim)
            for index in range(len(self.runs))
            for part, dim in (("line", others), ("name", 0.0))
        ]

    def single_out(self, index: int, *beside: int) -> list[Move]:
        """Put one run on the curve, at its start. Those `beside` it stay as they ended."""
        others = (f"plot.run{other}" for other in range(len(self.runs)) if other not in beside)
        self.hide("plot.verdict", *others)
        self.turn(linked=index, **{f"step{index}": 0.0})
        return [*self.light(index, *beside), self.fade_in(f"plot.run{index}", "link")]

    def judge(self, index: int) -> Move:
        words, colour = Phrase(f"learning_rates.label_{_VERDICTS[index]}"), _STYLES[index].colour
        name = _label("name", words, (0, self.top), size=52, offset=(0, -14), bold=True, colour=colour)
        return self.reveal("plot.verdict", name)

    def _ball(self, index: int, d: Reading) -> Iterator[Shape]:
        return self._hops(Runner(self.runs[index], style=_STYLES[index]), d[f"step{index}"], d.view)

    @staticmethod
    def _hops(runner: Runner, step: float, view: Viewport) -> Iterator[Shape]:
        for shape in runner.trail(landed(step), view):
            yield replace(shape, opacity=0.8)
        yield from runner.slope(step, view, 0.45)
        yield from runner.stride(step)
        yield from runner.ball(step, view)

    def _link(self, d: Reading) -> Iterator[Shape]:
        """A level line from the ball to its latest point on the chart."""
        step = landed(d[f"step{d.linked}"])
        x, loss = self.runner(d.linked).place(step)
        start = Viewport(d.chart_box, d.chart).to_page((step, loss))
        end = Viewport(d.plot_box, d.plot).to_page((x, loss)) - (24, 0)
        yield Line("link", np.array([start, end]), 3, dashed=True, faint=True, colour="muted")

    def _record(self, index: int, d: Reading) -> Iterator[Shape]:
        if steps := d[f"step{index}"]:
            losses, (colour, marker) = self.all[index].losses, self._style(index)
            if (
                HUGE < index < len(self.all) - 1
                and d[f"step{index + 1}"]
                and self.all[index] is not self.search.winner
            ):
                colour = "muted"
            points = np.column_stack([np.arange(len(losses)), losses])[: int(steps) + 1]
            tip = steps, np.interp(steps, range(len(losses)), losses)
            # Two lines coincide, so the first has hollow marks, and the second is dashed.
            yield Line("line", np.vstack([points, tip]), 6, dashed=index == LARGE, colour=colour)
            if index == SMALL:
                yield from (
                    Dot("value", point(at), 42, marker, hollow=True, colour=colour) for at in points[1:]
                )
            else:
                yield Dots("values", points, 18, marker, colour=colour)

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        run, shown = self.all[index], ramp(d[f"step{index}"], self.last - 0.5, self.last)
        words, colour = Phrase("name.rate", lr=run.lr), self._style(index).colour
        if run.losses[-1] > self.top:
            yield Text("name", words, (0, self.top), 40, offset=(44, 36), colour=colour, opacity=shown)
            return
        # Names keep clear of the line to the ball, and of a neighbour that ends at much the same height.
        aside = {SMALL: -16, LARGE: 40}.get(index, 10 - 26 * d["fade:link"])
        down = aside if index <= HUGE else 24 if run is self.search.winner else 4
        if index > HUGE and run is not self.search.winner and d[f"step{index + 1}"]:
            colour = "muted"
        yield Text(
            "name", words, (self.last, run.losses[-1]), 40, offset=(30, down), colour=colour, opacity=shown
        )

    def _rate_axes(self, ticks: dict[float, float], d: Reading) -> Iterator[Shape]:
        window = d.view.window
        top, corner = (window.left, window.top), (window.left, window.bottom)
        yield Line("border", (top, corner, (window.right, window.bottom)), 2, colour="muted")
        for x, lr in ticks.items():
            yield Text(f"rate {lr}", Numeral(lr), (x, window.bottom), 36, 0.5, offset=(0, 42), colour="muted")
        name = Phrase("learning_rates.rates" if 0 in ticks.values() else "learning_rates.log_rates")
        yield Text("across", name, (window.centre[0], window.bottom), 38, 0.5, offset=(0, 92), colour="muted")
        yield Text("up", Phrase("learning_rates.score_axis"), top, 36, offset=(-30, -22), colour="muted")

    def carry(self, index: int) -> Move:
        return self.to(0.9, **{f"carried{index}": 1.0})

    def _score(self, index: int, d: Reading) -> Iterator[Shape]:
        """A run's last loss, carried across to its rate. An arrow stands for one that is off the top."""
        if share := d[f"carried{index}"]:
            run, (colour, marker) = self.all[index], self._style(index)
            lr = run.lr * (d.shift if index > HUGE else 1)
            x, loss = math.log(lr) if index > HUGE else lr, float(_scores(run, np.array([lr]))[0])
            if loss > self.top:
                yield Arrow("above", (x, 0.88 * self.top), (x, self.top), 8, colour=colour, opacity=share)
                words, shown = Phrase("learning_rates.off_chart"), ease(share, 0.5)
                yield Text(
                    "off", words, (x, self.top), 36, 0.5, offset=(10, -18), colour=colour, opacity=shown
                )
                return
            start = d.view.window.left, loss
            at = between(start, (x, loss), share)
            yield Line(
                "link", (start, at), 3, dashed=True, faint=True, colour=colour, opacity=1 - ease(share, 0.8)
            )
            yield Dot("score", at, 34, marker, colour=colour)

    def _gaps(self, d: Reading) -> Iterator[Shape]:
        """An arrow from each trial's rate to the next."""
        logs, foot = (
            [math.log(d.shift * run.lr) for run in self.search.trials],
            d.scores.bottom + 0.03 * d.scores.height,
        )
        for index, (low, high) in enumerate(pairwise(logs), HUGE + 2):
            if shown := ramp(d[f"step{index}"], 0, 2):
                yield Arrow("gap", (low, foot), (high, foot), 4, 4, opacity=shown)
        shown = ramp(d[f"step{HUGE + 2}"], 0, 2)
        yield Text(
            "times", Phrase("learning_rates.times"), (logs[0], foot), 38, offset=(0, -24), opacity=shown
        )

    def draw_scores(self, plot: str, seconds: float = 3.6) -> Move:
        """The score of every rate."""
        known, window = plot == "known", self.dials[plot]
        run, first = (self.run, 0) if known else (self.search.winner, window.left)
        last = window.right if known else math.log(1.1 * self.search.limit)

        def curve(_: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(first, first + share * (last - first), 200)
            yield Line(
                "scores", np.column_stack([xs, _scores(run, xs if known else np.exp(xs))]), 6, colour="muted"
            )
            if known:
                for key, x, y in (("small", 0.23, 5), ("right", 0.5, 1.4), ("large", 0.78, 5)):
                    words, shown = Phrase(f"learning_rates.label_{key}"), ramp(xs[-1], x - 0.1, x)
                    yield _label(key, words, (x, y), opacity=shown)

        return grow(self, f"{plot}.curve", curve, seconds)

    def ring_winner(self) -> Move:
        winner = self.search.winner
        at = math.log(winner.lr), float(winner.losses[-1])
        name = _label("best", Phrase("learning_rates.best"), at, size=46, offset=(0, -66), bold=True)
        return self.reveal("scores.winner", (Dot("ring", at, 62, hollow=True), name), depth=BALL - 1)

    def _found(self, d: Reading) -> Iterator[Shape]:
        """The hidden curve and the winning run, with the first curve at the same scale."""
        winner = self.search.winner
        yield from (replace(shape, name="first", colour="muted") for shape in graph(self.objective, d.found))
        yield from graph(winner.objective, d.found)
        at = 0.16 * d.found.right, 0.9 * self.top
        yield _label("name", Phrase("learning_rates.first_curve"), at, size=38, align=0, colour="muted")
        yield from self._hops(Runner(winner), d.replayed, d.view)

    def show_limit(self) -> Move:
        limit, window = self.search.limit, replace(self.dials["scores"], top=0.78 * self.top)
        at, words = (math.log(limit), window.top), Phrase("learning_rates.limit", limit=limit)
        name = Text("name", words, at, 40, 1, offset=(-14, 24), colour="rim")
        return self.reveal("scores.limit", (replace(upright(window, at[0], "rim"), width=5), name))

    def show_good_rates(self) -> Move:
        window, (low, high) = self.dials["scores"], map(math.log, self.search.good)
        at = (low + high) / 2, 0.72 * self.top
        name = _label("name", Phrase("learning_rates.good"), at, size=46)
        wide = _label(
            "wide",
            Phrase("learning_rates.span", low=round(math.exp(low)), high=round(math.exp(high))),
            at,
            offset=(0, 56),
        )
        return self.reveal("scores.good", (band(window, low, high, "ball", 0.16), name, wide), depth=-1)

    def make_room(self) -> Move:
        return self.to(1.4, scores_box=_WHOLE._replace(bottom=690))

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(260, 818, 1660, 925))
