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
from gd_core.geometry import Array, Box, Viewport
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, NOTES, Move, Reading, grow, steadily

SMALL, RIGHT, LARGE, HUGE = range(4)
_VERDICTS = "small", "right", "large", "huge"
_STYLES = (
    Style("run1", "diamond"),
    Style("ball", "circle"),
    Style("run2", "triangle"),
    Style("run3", "square"),
)
_LEFT, _RIGHT = Box(130, 220, 860, 820), Box(990, 220, 1820, 820)
_WHOLE = _LEFT._replace(left=330, right=1590)
_label = partial(Text, size=42, align=0.5, middle=True)


def _curvature(run: Trace) -> float:
    return float(run.objective.hessian(0.0)[0, 0])


def _scores(run: Trace, rates: Array) -> Array:
    """The last loss of this run on a parabola round 0, had it used each of these rates."""
    return run.objective.values(run.points[0, 0] * (1 - rates * _curvature(run)) ** run.steps)


@dataclass(frozen=True)
class Search:
    """Four runs on a known parabola, and trials about 3× apart on a loss of another shape.

    The last trial but one is the best. `rash` is a first guess that is far too large.
    """

    runs: Sequence[Trace]
    trials: Sequence[Trace]
    rash: Trace

    @classmethod
    def of(cls, runs: Sequence[Trace], trials: Sequence[Trace], rash: Trace) -> Self | None:
        if len(runs) != HUGE + 1 or not all(parabola_of(run) for run in runs) or parabola_of(rash):
            return None
        found, (small, right, large, huge) = cls(runs, trials, rash), runs
        rates, ends = np.array([(run.lr, run.losses[-1]) for run in (*trials, rash)]).T
        facts = (
            not right.objective.gradient(0.0)[0],
            trend(small.points[:, 0]) and small.losses[-1] > small.losses[0] / 5,
            large.lr > right.lr > small.lr and np.allclose(small.losses, large.losses),
            right.losses[-1] < right.losses[0] / 100,
            trend(huge.losses) == "up" and huge.losses[-1] < 2 * huge.losses[0],
            rates[0] == right.lr and np.allclose(rates[1:] / rates[:-1], 3, atol=0.5),
            ends[0] > 0.8 * trials[0].losses[0] and trend(ends[:-2]) == "down",
            ends[-1] > 2 * huge.losses[-1] and 2 * ends[-3] < ends[-2] < ends[0],
            trend(found.winner.losses) == "down" and np.diff(trials[-1].losses).max() > ends[0] / 2,
        )
        return found if all(facts) else None

    @property
    def winner(self) -> Trace:
        return min(self.trials, key=lambda run: float(run.losses[-1]))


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
        self.add_dials(covered=0.0, linked=RIGHT, logged=0.0)
        home, trials = self.view.window, self.search.trials
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False), depth=BACK)
        self.put("plot.curve", self._curve)
        self.put("plot.start", lambda d: self._hops(Runner(self.run), 0, d.view), depth=BALL)
        law = Phrase("learning_rates.law", limit=2 / _curvature(self.run))
        self.put("plot.law", _label("law", law, (0, 0.8 * self.top), size=46, colour="rim"))
        for index in range(len(self.runs)):
            self.put(f"plot.verdict{index}", ())
        self.put("link", self._link, hidden=True)

        # The lines are named to the right of their ends.
        chart = replace(home, left=-0.06 * self.last, right=1.4 * self.last)
        self.add_plot("chart", _LEFT, chart, hidden=True)
        self.put("chart.axes", self._chart_axes, depth=BACK)
        self.add_plot("known", _RIGHT, replace(home, left=-0.05, right=1.1 * self.runs[HUGE].lr), hidden=True)
        logs = replace(home, left=math.log(0.06 * trials[0].lr), right=math.log(2.6 * self.search.rash.lr))
        self.add_plot("scores", _RIGHT, logs, hidden=True)
        self.trial_layers = ["scores.gaps", *(f"scores.score{i}" for i in range(HUGE + 1, len(self.all)))]
        self.put("known.axes", self._known_axes, depth=BACK)
        self.put("scores.axes", self._log_axes, depth=BACK)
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
        reach = 1.2 * abs(float(trials[0].points[0, 0]))
        axes = Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False)
        self.add_plot("found", _RIGHT, replace(home, left=-reach, right=0.6 * reach), axes, hidden=True)
        self.put("found.curve", lambda d: graph(trials[0].objective, d.found))
        self.put("found.run", self._found, depth=BALL)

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
            yield _label("unknown", Maths("?"), (0, 0.45 * self.top), size=150, opacity=shown)
            words = Phrase("learning_rates.no_law")
            yield _label("law", words, (0, 0.8 * self.top), size=46, opacity=shown)

    def spread(self, plot: str) -> Move:
        return self.to(1.0, **{f"{plot}_box": _WHOLE})

    def move_aside(self) -> Move:
        return self.to(1.0, plot_box=_RIGHT)

    def share_page(self) -> Move:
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
        others = set(range(len(self.runs))) - set(beside)
        self.hide(*(f"plot.{part}{other}" for other in others for part in ("run", "verdict")))
        self.turn(linked=index, **{f"step{index}": 0.0})
        return [*self.light(index, *beside), self.fade_in(f"plot.run{index}", "link")]

    def retry(self, index: int, *beside: int) -> list[Move]:
        """Put one trial on the uncovered loss, at its start. The lines of those `beside` it stay."""
        others = set(range(HUGE + 1, len(self.all))) - {index, *beside}
        self.hide("found.run", *(f"chart.{part}{other}" for other in others for part in ("line", "name")))
        self.turn(linked=index, **{f"step{index}": 0.0})
        return [self.fade_in("found.run", f"chart.line{index}", f"chart.name{index}")]

    def sum_up(self, best: int) -> Move:
        """The trials' scores, beside the best one's run."""
        self.hide("scores.down")
        self.turn(linked=best, scores_box=_LEFT)
        return self.fade_in("scores", "found.run", *self.trial_layers)

    def judge(self, index: int) -> Move:
        words, colour = Phrase(f"learning_rates.label_{_VERDICTS[index]}"), _STYLES[index].colour
        at = ((-2.8, 0.6), (0, 2.4), (2.8, 0.6), (0, self.top))[index]
        marks = [_label("name", words, at, size=48, bold=True, colour=colour)]
        if index in (SMALL, LARGE):
            factor = Phrase("learning_rates.factor", factor=1 - self.runs[index].lr * _curvature(self.run))
            marks.append(_label("factor", factor, at, size=40, offset=(0, 52), colour=colour))
        return self.reveal(f"plot.verdict{index}", marks)

    def _ball(self, index: int, d: Reading) -> Iterator[Shape]:
        return self._hops(Runner(self.runs[index], style=_STYLES[index]), d[f"step{index}"], d.view)

    def _hops(self, runner: Runner, step: float, view: Viewport) -> Iterator[Shape]:
        for shape in runner.trail(landed(step), view):
            yield replace(shape, opacity=0.8)
        if step < self.last:
            yield from runner.slope(step, view, 0.45)
        yield from runner.stride(step)
        yield from runner.ball(step, view)

    def _link(self, d: Reading) -> Iterator[Shape]:
        """A level line from the ball to its latest point on the chart."""
        step = landed(d[f"step{d.linked}"])
        x, loss = self.runner(d.linked).place(step)
        start = Viewport(d.chart_box, d.chart).to_page((step, loss))
        end = Viewport(d.plot_box, d.plot).to_page((x, loss)) - (24, 0)
        # It breaks for the numbers on the plot's axis.
        stops = start, (_RIGHT.left - 70, start[1]), (np.nan, np.nan), (_RIGHT.left, start[1]), end
        yield Line("link", np.array(stops), 3, dashed=True, faint=True, colour="muted")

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
            # Two lines coincide, so the first has a broad pale line, and the second is only dashes.
            width, opacity = (22, 0.4) if index == SMALL else (6, 1)
            yield Line(
                "line", np.vstack([points, tip]), width, dashed=index == LARGE, colour=colour, opacity=opacity
            )
            if index != LARGE:
                yield Dots("values", points, 24 if index == SMALL else 18, marker, colour=colour)

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        run, shown = self.all[index], ramp(d[f"step{index}"], self.last - 0.5, self.last)
        words, colour = Phrase("name.rate", lr=run.lr), self._style(index).colour
        # Names keep clear of the line to the ball, and of a neighbour that ends at much the same height.
        aside = {SMALL: -16, LARGE: 40}.get(index, 10 - 26 * d["fade:link"])
        down = aside if index <= HUGE else {HUGE + 1: -2, HUGE + 2: 18}.get(index, 10)
        if HUGE < index < len(self.all) - 1 and run is not self.search.winner and d[f"step{index + 1}"]:
            colour = "muted"
        yield Text(
            "name", words, (self.last, run.losses[-1]), 40, offset=(30, down), colour=colour, opacity=shown
        )

    def _place(self, d: Reading, lr: Array | float) -> Array:
        """Where a rate is in the plot "known", as its axis turns from a linear into a log scale."""
        logs = 1 + np.log(np.maximum(lr, 1e-9)) / math.log(300)
        return np.asarray(lr + d.logged * (logs - lr))

    def _known_axes(self, d: Reading) -> Iterator[Shape]:
        linear, late = 1 - ramp(d.logged, 0, 0.2), ramp(d.logged, 0.6, 1)
        shown = {0: linear, 0.5: linear, 1: 1, 0.3: ramp(d.logged, 0.2, 0.4)} | dict.fromkeys(
            (0.003, 0.01, 0.03, 0.1), late
        )
        ticks = [(float(self._place(d, lr)) if lr else 0, lr, opacity) for lr, opacity in shown.items()]
        yield from self._axes(d, ticks, "log_rates" if d.logged > 0.5 else "rates")
        xs = self._place(d, np.array([0.003, 0.01, 0.03, 0.1, 0.3, 1])).tolist()
        yield from self._strides(xs, len(xs) * ramp(d.logged, 0.9, 1), "times", above=True)

    def _log_axes(self, d: Reading) -> Iterator[Shape]:
        rates = (0.03, 0.1, *(run.lr for run in self.search.trials), self.search.rash.lr)
        return self._axes(d, [(math.log(lr), lr, 1) for lr in rates], "log_rates")

    def _chart_axes(self, d: Reading) -> Iterator[Shape]:
        return self._axes(d, [(step, step, 1) for step in range(self.last + 1)], None)

    def _axes(
        self, d: Reading, ticks: list[tuple[float, float, float]], rates: str | None
    ) -> Iterator[Shape]:
        """Losses against rates or else steps. A tick is a place, a number and an opacity."""
        window = d.view.window
        top, corner = (window.left, window.top), (window.left, window.bottom)
        right, note = window.right if rates else self.last, partial(_label, size=36, colour="muted")
        yield Line("border", (top, corner, (right, window.bottom)), 2, colour="muted")
        for x, number, shown in ticks:
            at, tip = (x, window.bottom), (x, window.bottom + 0.012 * window.height)
            yield Line(f"mark {number}", (at, tip), 3, colour="muted", opacity=shown)
            yield note(f"tick {number}", Numeral(number), at, offset=(0, 30), opacity=shown)
        for loss in (0, 5, 10, 15):
            at, tip = (window.left, loss), (window.left + 0.015 * window.width, loss)
            yield Line(f"level {loss}", (at, tip), 3, colour="muted")
            yield note(f"loss {loss}", Numeral(loss), at, align=1, offset=(-14, 0))
        across = Phrase(f"learning_rates.{rates}" if rates else "readout.step")
        yield note("across", across, ((window.left + right) / 2, window.bottom), size=38, offset=(0, 80))
        up = Phrase("learning_rates.score_axis", steps=self.last) if rates else Phrase("chart.loss")
        yield note("up", up, top, align=0, offset=(-30, -34))

    def _strides(
        self, xs: Sequence[float], drawn: float, key: str, *, above: bool = False
    ) -> Iterator[Shape]:
        """The first `drawn` arrows from each place on the rate's axis to the next, under one name."""
        foot = -0.082 * self.top
        for index, (start, end) in enumerate(pairwise(xs)):
            if shown := ramp(drawn, index, index + 1):
                yield Arrow(f"gap{index}", (start, foot), (end, foot), 4, 4, opacity=shown)
        words, at = Phrase(f"learning_rates.{key}"), (xs[0], foot)
        align, offset = (0.0, (30, -36)) if above else (1, (-12, 0))
        if xs[0] > xs[-1]:
            align, offset = 0.5, (-50, -36)
        yield _label("by", words, at, size=36, align=align, offset=offset, opacity=ramp(drawn, 0, 1))

    def ask_which_way(self) -> Move:
        first = self.search.trials[0]
        x, y = math.log(first.lr), float(first.losses[-1])
        marks: list[Shape] = []
        for side, key in ((-1, "lower_it"), (1, "raise_it")):
            marks.append(Arrow(key, (x + 0.35 * side, y), (x + 1.6 * side, y), 5))
            marks.append(
                _label(f"{key} name", Phrase(f"learning_rates.{key}"), (x + 1.3 * side, y), offset=(0, 50))
            )
        return self.reveal("scores.ways", marks)

    def carry(self, index: int) -> Move:
        return self.to(0.9, **{f"carried{index}": 1.0})

    def _score(self, index: int, d: Reading) -> Iterator[Shape]:
        """A run's last loss, carried across to its rate."""
        if share := d[f"carried{index}"]:
            run, (colour, marker) = self.all[index], self._style(index)
            x = math.log(run.lr) if index > HUGE else float(self._place(d, run.lr))
            loss = float(run.losses[-1])
            # Orange is for the best trial so far.
            if HUGE < index < len(self.all) - 2 and d[f"carried{index + 1}"]:
                colour = "muted"
            start = d.view.window.left, loss
            at = between(start, (x, loss), share)
            yield Line(
                "link", (start, at), 3, dashed=True, faint=True, colour=colour, opacity=1 - ease(share, 0.8)
            )
            yield Dot("score", at, 34, marker, colour=colour)
            if index > HUGE:
                yield self._printed("value", run, colour, ramp(share, 0.8, 1))
            else:
                words, offset = (
                    Phrase("name.rate", lr=run.lr),
                    ((-120, 20), (0, -50), (110, 0), (110, 0))[index],
                )
                yield _label(
                    "name", words, at, size=38, offset=offset, colour=colour, opacity=ramp(d.logged, 0.9, 1)
                )

    def _printed(self, name: str, run: Trace, colour: str, shown: float) -> Text:
        at, score = (math.log(run.lr), float(run.losses[-1])), Numeral(run.losses[-1], decimals=1)
        offset = (70, 0) if run is self.search.winner else (0, -46)
        return _label(name, score, at, size=38, offset=offset, colour=colour, opacity=shown)

    def _off_chart(self, x: float, shown: float) -> Iterator[Shape]:
        colour = _STYLES[HUGE].colour
        yield Arrow("above", (x, 0.88 * self.top), (x, self.top), 8, colour=colour, opacity=shown)
        words = Phrase("learning_rates.off_chart")
        yield Text("off", words, (x, self.top), 36, 0.5, offset=(10, -26), colour=colour, opacity=shown)

    def _gaps(self, d: Reading) -> Iterator[Shape]:
        """An arrow from each trial's rate to the next."""
        logs = [math.log(run.lr) for run in self.search.trials]
        drawn = sum(ramp(d[f"step{index}"], 0, 2) for index in range(HUGE + 2, len(self.all)))
        yield from self._strides(logs, drawn, "times")

    def draw_scores(self, seconds: float) -> Move:
        """The score of every rate on the known loss."""

        def known(d: Reading, share: float) -> Iterator[Shape]:
            rates = np.geomspace(0.002, 0.003 + 1.1 * share, 900)
            yield Line(
                "scores",
                np.column_stack([self._place(d, rates), _scores(self.run, rates)]),
                6,
                colour="muted",
            )
            # Each name has one place on the linear scale, and another on the log scale.
            for key, linear, logged in (
                ("small", (0.17, 7.5), (0.44, 7.6)),
                ("right", (0.5, 1.6), (0.79, 3.1)),
                ("large", (0.83, 7.5), (0.9, 9)),
            ):
                words, at = Phrase(f"learning_rates.label_{key}"), logged if d.logged > 0.5 else linear
                shown = ramp(rates[-1], linear[0] - 0.1, linear[0]) * ramp(abs(d.logged - 0.5), 0.4, 0.5)
                yield _label(key, words, at, opacity=shown)

        return grow(self, "known.curve", known, seconds)

    def ring_winner(self) -> Move:
        winner = self.search.winner
        at = math.log(winner.lr), float(winner.losses[-1])
        name = _label("best", Phrase("learning_rates.best"), at, size=46, offset=(0, -66), bold=True)
        return self.reveal("scores.winner", (Dot("ring", at, 56, hollow=True), name), depth=BALL - 1)

    def _found(self, d: Reading) -> Iterator[Shape]:
        if d.linked > HUGE:
            runner = Runner(self.all[d.linked], style=self._style(d.linked))
            yield from self._hops(runner, d[f"step{d.linked}"], d.view)

    def divide_down(self) -> Move:
        """The search from a first guess that is too large. It ends at the first score that is worse."""
        runs = [self.search.rash, *self.search.trials[:-4:-1]]

        def search(_: Reading, share: float) -> Iterator[Shape]:
            xs = [math.log(run.lr) for run in runs]
            yield _label(
                "first",
                Phrase("learning_rates.first_guess"),
                (xs[0], 0.8 * self.top),
                size=38,
            )
            yield from self._strides(xs, len(xs) * share - 1, "divided")
            for index, (x, run) in enumerate(zip(xs, runs, strict=True)):
                shown, at = ramp(len(xs) * share, index, index + 0.6), (x, float(run.losses[-1]))
                if not index:
                    yield from self._off_chart(x, shown)
                    continue
                colour, marker = (_STYLES[HUGE], _STYLES[RIGHT], Style("muted", "circle"))[index - 1]
                yield Dot(f"score{index}", at, 34, marker, colour=colour, opacity=shown)
                yield self._printed(f"value{index}", run, colour, shown)
                if run is self.search.winner:
                    words, named = Phrase("learning_rates.best"), ramp(share, 0.9, 1)
                    yield _label("best", words, at, size=46, offset=(0, -66), bold=True, opacity=named)

        return grow(self, "scores.down", search, 4.8, depth=BALL)

    def name_neighbours(self) -> Move:
        below, _, above = self.search.trials[-3:]
        worse = partial(_label, content=Phrase("learning_rates.worse_name"))
        names = (
            worse(name="below", at=(math.log(below.lr), float(below.losses[-1])), offset=(90, 0)),
            worse(name="above", at=(math.log(above.lr), float(above.losses[-1])), offset=(90, 0)),
        )
        return self.reveal("scores.neighbours", names, depth=NOTES)
