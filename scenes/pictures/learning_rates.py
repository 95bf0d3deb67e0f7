"""Loss charts, a curve under a cover, and a graph of how well each rate does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend
from gd_core.facts import parabola_of, trend
from gd_core.frames import Runner, Style, bold_hops, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, Move, Reading, grow, rate_of, steadily

_GOOD, _WILD, _PAST = Style("ball", "circle"), Style("run3", "square"), Style("muted", "circle")
_STYLES = {"small": Style("run1", "diamond"), "large": Style("run2", "triangle"), "huge": _WILD}
_LEFT, _RIGHT, _WHOLE = Box(150, 200, 900, 820), Box(1050, 200, 1800, 820), Box(150, 200, 1800, 820)
# The two slow runs and their second trials have a chart each.
_CHARTS = {"small": "a", "tripled": "a", "large": "b", "divided": "b"}
#: The multiple with which tripling is compared.
LEAP = 10
_label = partial(Text, size=44, align=0.5, middle=True)


def _at_rate(run: Trace, lr: float) -> Trace:
    return descend(run.objective, run.points[0], lr, run.steps)


def _is_good(run: Trace) -> bool:
    """Whether the loss halves, and never rises."""
    return bool(run.losses[-1] < run.losses[0] / 2 and np.diff(run.losses).max() <= 0)


@dataclass(frozen=True)
class Search:
    """Runs on a known parabola, by name, and trials about 3× apart on a loss of another shape."""

    runs: dict[str, Trace]
    trials: Sequence[Trace]

    @classmethod
    def of(cls, four: Sequence[Trace], trials: Sequence[Trace]) -> Self | None:
        if len(four) != 4 or not all(parabola_of(run) for run in four) or parabola_of(trials[0]):
            return None
        small, right, large, huge = four
        runs = {"small": small, "right": right, "large": large, "huge": huge}
        for name, lr in (("tripled", 3 * small.lr), ("rash", 3 * large.lr), ("divided", large.lr / 3)):
            runs[name] = _at_rate(right, round(lr, 2))
        rates, ends = np.array([(run.lr, run.losses[-1]) for run in trials]).T
        facts = (
            not right.objective.gradient(0.0)[0],
            trend(small.points[:, 0]) and small.losses[-1] > small.losses[0] / 5,
            large.lr > right.lr > small.lr and np.allclose(small.losses, large.losses),
            all(runs[name].losses[-1] < right.losses[0] / 20 for name in ("right", "tripled", "divided")),
            trend(huge.losses) == "up" and huge.losses[-1] < 2 * huge.losses[0],
            rates[0] == right.lr and np.allclose(rates[1:] / rates[:-1], 3, atol=0.5),
            ends[0] > 0.8 * trials[0].losses[0] and trend(ends[:-1]) == "down",
            [_is_good(run) for run in trials[-3:]] == [False, True, False],
            np.diff(trials[-1].losses).max() > ends[0] / 2 and trials[-1].losses.max() < huge.losses[-1],
        )
        return cls(runs, trials) if all(facts) else None

    @property
    def winner(self) -> Trace:
        return self.trials[-2]

    @property
    def jump(self) -> int:
        """The step at which the last trial's loss jumps."""
        return 1 + int(np.diff(self.trials[-1].losses).argmax())

    @cached_property
    def bottom(self) -> float:
        return float(descend(self.winner.objective, self.winner.points[-1], self.winner.lr, 60).points[-1, 0])

    @property
    def limit(self) -> float:
        return 2 / float(self.winner.objective.hessian(self.bottom)[0, 0])

    @cached_property
    def good_rates(self) -> list[float]:
        rates = np.geomspace(self.trials[-3].lr, self.trials[-1].lr, 120).tolist()
        return [lr for lr in rates if _is_good(_at_rate(self.winner, lr))]


class ChartBoard(CurveBoard):
    """Each run follows the dial of its name. "found" plots the trials' loss, and "score" their ends."""

    left_box, right_box, whole_box = _LEFT, _RIGHT, _WHOLE

    def __init__(self, search: Search) -> None:
        self.search, self.trials = search, [f"trial{index}" for index in range(len(search.trials))]
        self.all = search.runs | dict(zip(self.trials, search.trials, strict=True))
        huge = search.runs["huge"]
        reach, self.top = 1.15 * float(np.abs(huge.points).max()), 1.16 * float(huge.losses[-1])
        window = -reach, reach, -0.08 * self.top, self.top
        super().__init__(search.runs["right"], window=window, box=_WHOLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(covered=0.0, hidden=1.0, chosen=0.0, **dict.fromkeys(self.all, 0.0))
        self.add_dials(placed=0.0, swept=0.0, guess=self.search.trials[0].lr / LEAP)
        home, first = self.view.window, self.search.trials[0]
        axes = Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False)
        self.put("plot.axes", axes, depth=BACK)
        self.add_plot("twin", _RIGHT, home, axes, hidden=True)
        for plot in ("plot", "twin"):
            self.put(f"{plot}.curve", lambda d: _covered(self.objective, home, d.covered))
        reach = 1.2 * abs(float(first.points[0, 0]))
        self.add_plot("found", _LEFT, replace(home, left=-reach, right=0.6 * reach), axes, hidden=True)
        self.put("found.curve", lambda d: _covered(first.objective, d.found, d.hidden))

        # The lines are named to the right of their ends.
        window = replace(home, left=-0.06 * self.last, right=1.4 * self.last)
        for plot, box in (("chart", _RIGHT), ("a", _LEFT), ("b", _RIGHT)):
            self.add_plot(plot, box, window, hidden=True)
            self.put(f"{plot}.axes", self._chart_axes, depth=BACK)
        for name in self.all:
            self.put(f"{_CHARTS.get(name, 'chart')}.{name}", partial(self._record, name), depth=1)
        for name in ("right", "huge", "small", "large", *self.trials[-2:]):
            self.put(
                self._layer(name),
                partial(self._ball, name),
                depth=BALL + (name == "right"),
                hidden=name != "right",
            )

        # Across the plot "score" is log₁₀ of the rate.
        left, right = math.log10(first.lr / 1.5), math.log10(2 * self.search.trials[-1].lr)
        self.add_plot("score", _WHOLE, replace(home, left=left, right=right), hidden=True)
        rates = np.geomspace(10**left, self.search.good_rates[-1], 80).tolist()
        self._ends = np.array([(math.log10(lr), _at_rate(first, lr).losses[-1]) for lr in rates])
        self.put("score.axes", self._score_axes, depth=BACK)
        after = Phrase("learning_rates.after", steps=self.last)
        self.put("score.up", lambda d: self._loss_axis(left, right, after, ramp(d.placed, 0, 0.4)))
        half, words = float(first.losses[0]) / 2, Phrase("learning_rates.half")
        line = Line("line", ((left, half), (self._ends[-1, 0], half)), 3, dashed=True, colour="muted")
        self.put(
            "score.half",
            (line, Text("name", words, (left, half), offset=(20, 44), colour="muted")),
            hidden=True,
        )
        self.put("score.ends", self._scores, depth=1)
        self.put("score.good", self._good, depth=-1, hidden=True)
        self.put("score.combs", self._combs, depth=2, hidden=True)

    def _layer(self, name: str) -> str:
        return f"{'found' if name in self.trials else 'twin' if name == 'large' else 'plot'}.{name}"

    def _style(self, name: str, d: Reading) -> Style:
        """Of the trials, the best so far is orange."""
        if name in self.trials[:-2] and d[self.trials[self.trials.index(name) + 1]]:
            return _PAST
        return _WILD if name == self.trials[-1] else _STYLES.get(name, _GOOD)

    def run_for(self, name: str, seconds: float, until: int | None = None) -> Move:
        return self.to(seconds, **{name: steadily(self.dials[name], until or self.last)})

    def bring_out(self, name: str) -> Move:
        """Put a run on its curve, at its start."""
        self.turn(**{name: 0.0})
        return self.fade_in(self._layer(name))

    def clear_the_practice(self) -> None:
        self.hide("plot.right", "plot.huge", "chart.right", "chart.huge", "plot.right_name", "plot.huge_name")
        self.turn(covered=1.0)

    def judge(self, name: str) -> Move:
        at = (0.5, 4.5) if name == "right" else (0, 0.92 * self.top)
        rows = [Phrase(f"learning_rates.label_{name}")]
        if name in _CHARTS:
            rows.insert(0, Phrase(f"learning_rates.rate_{name}", lr=self.all[name].lr))
        write = partial(_label, size=46, bold=True, colour=_STYLES.get(name, _GOOD).colour)
        names = [write(f"name{row}", words, at, offset=(0, 56 * row)) for row, words in enumerate(rows)]
        return self.reveal(f"{self._layer(name)}_name", names)

    def shoot_up(self) -> Move:
        """The first step at three times the large rate, as far as the chart can hold it."""
        before, after = self.all["rash"].losses[:2].tolist()
        top = (self.top - before) / (after - before), self.top

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("line", (0, before), between((0, before), top, share), 7, colour=_WILD.colour)
            for row, key in enumerate(("name_rash", "off_chart")):
                words, offset = Phrase(f"learning_rates.{key}"), (30, 70 + 52 * row)
                yield Text(key, words, top, 44, offset=offset, colour=_WILD.colour, opacity=share)

        return grow(self, "b.rash", draw, 1.6)

    def fit_the_bottom(self) -> Move:
        x, curvature = self.search.bottom, 2 / self.search.limit
        loss = self.search.winner.objective.value(x)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            away = np.linspace(-10, 10, 60) * share
            points = np.column_stack([x + away, loss + curvature / 2 * away**2])
            yield Line("parabola", points, 7, dashed=True, colour="rim")
            for row, words in enumerate(
                (Phrase("learning_rates.bottom"), Phrase("learning_rates.curvature", c=curvature))
            ):
                yield _label(
                    f"name{row}", words, (x - 5, 10), offset=(0, 52 * row), colour="rim", opacity=share
                )

        return grow(self, "found.fit", draw, 1.8)

    def mark_the_limit(self) -> Move:
        limit = self.search.limit
        x, words = math.log10(limit), Phrase("learning_rates.law", c=2 / limit, limit=limit)
        line = Line("limit", ((x, -0.08 * self.top), (x, self.top)), 7, colour="rim")
        name = _label("name", words, (x, 12.8), align=1, offset=(-18, 0), colour="rim")
        shapes: list[Shape] = [line, name]
        for key, run, style in zip(
            ("kept", "rejected"), self.search.trials[-2:], (_GOOD, _WILD), strict=True
        ):
            at = math.log10(run.lr), float(run.losses[-1])
            shapes.append(
                _label(
                    key,
                    Phrase(f"learning_rates.{key}"),
                    at,
                    offset=(12 * (key != "kept"), -50),
                    colour=style.colour,
                )
            )
        return self.reveal("score.limit", shapes, depth=1)

    def list_the_trials(self) -> Move:
        """The search as a ladder, with what each rate's line told us."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            keys = ["slow", *["quicker"] * (len(self.trials) - 3), "best", "jumps"]
            for row, (name, key) in enumerate(zip(self.trials, keys, strict=True)):
                (colour, marker), shown = self._style(name, d), ramp(share * len(keys), row, row + 1)
                x, y, write = 1300, 230 + 145 * row, partial(_label, size=50, colour=colour, opacity=shown)
                yield Dot(name, (x, y), 34, marker, colour=colour, opacity=shown)
                yield write(f"rate{row}", rate_of(self.all[name]), (x - 40, y), align=1)
                yield write(
                    f"verdict{row}", Phrase(f"learning_rates.{key}"), (x + 40, y), align=0, bold=key == "best"
                )
                if row:
                    yield Arrow(f"gap{row}", (x, y - 115), (x, y - 30), 5, opacity=shown)
            yield _label(
                "by",
                Phrase("learning_rates.times"),
                (x + 40, 302),
                size=40,
                align=0,
                opacity=ramp(share, 0.2, 0.4),
            )

        return grow(self, "ladder", draw, 4.0)

    def _ball(self, name: str, d: Reading) -> Iterator[Shape]:
        runner, step = Runner(self.all[name], style=self._style(name, d)), d[name]
        if name == "huge":
            yield from bold_hops(runner, landed(step), d.view)
        # The other runs' chords would lie along the curve, so their steps go across and then to it.
        for index in range(0 if name == "huge" else landed(step)):
            start, turn, colour = runner.place(index), runner.stride_end(index), runner.colour
            yield Dot("visited", start, 20, runner.marker, colour=colour)
            if abs(turn[0] - start[0]) * d.view.scale[0] > 30:
                yield Arrow("across", start, turn, 4, colour=colour)
                yield Line("up", (turn, runner.place(index + 1)), 3, dashed=True, colour=colour)
        if step % 1 or not step:
            yield from runner.slope(step, d.view, 0.45)
        yield from runner.stride(step)
        yield from runner.ball(step, d.view)

    def _record(self, name: str, d: Reading) -> Iterator[Shape]:
        if not (steps := d[name]):
            return
        run, (colour, marker) = self.all[name], self._style(name, d)
        points = np.column_stack([np.arange(self.last + 1), run.losses])[: int(steps) + 1]
        tip = steps, float(np.interp(steps, range(self.last + 1), run.losses))
        kept = d.chosen * (run is self.search.winner)
        yield Line("line", np.vstack([points, tip]), 6 + 6 * kept, colour=colour)
        yield Dots("values", points, 20 + 8 * kept, marker, colour=colour)
        shown = ramp(steps, self.last - 0.5, self.last)
        if name == self.trials[-1]:
            shown = ramp(steps, self.search.jump - 0.3, self.search.jump) * d["fade:found"] or shown
        words = Phrase(f"learning_rates.name_{name}") if name in _CHARTS else rate_of(run)
        # The two slowest trials end at much the same height.
        down = {"trial0": 2, "trial1": 18}.get(name, 12)
        yield Text("name", words, tip, 42, offset=(26, down), colour=colour, opacity=shown)
        if name in self.trials[-2:]:
            verdict = Term("learning_rates.best" if name == self.trials[-2] else "learning_rates.jumps")
            yield Text("verdict", verdict, tip, 44, offset=(180, down), colour=colour, opacity=d.chosen)

    def _loss_axis(self, left: float, right: float, name: Phrase, shown: float = 1) -> Iterator[Shape]:
        low, note = -0.08 * self.top, partial(_label, size=34, colour="muted", opacity=shown)
        yield Line("border", ((left, self.top), (left, low), (right, low)), 2, colour="muted", opacity=shown)
        for loss in range(0, int(self.top) + 1, 5):
            yield note(f"loss {loss}", Numeral(loss), (left, loss), align=1, offset=(-14, 0))
        yield note("up", name, (left, self.top), size=36, align=0, offset=(-30, -32))

    def _chart_axes(self, d: Reading) -> Iterator[Shape]:
        """Without the steps after the last, where the names are."""
        window, note = d.view.window, partial(_label, size=34, colour="muted")
        yield from self._loss_axis(window.left, self.last, Phrase("chart.loss"))
        for step in range(self.last + 1):
            yield note(f"step {step}", Numeral(step), (step, window.bottom), offset=(0, 30))
        yield note("across", Phrase("readout.step"), (self.last / 2, window.bottom), size=38, offset=(0, 78))

    def _score_axes(self, d: Reading) -> Iterator[Shape]:
        shown, low = ramp(d.placed, 0, 0.4), d.score.bottom
        note = partial(_label, size=36, colour="muted", opacity=shown)
        yield Line("foot", ((d.score.left, low), (d.score.right, low)), 2, colour="muted", opacity=shown)
        for run in self.search.trials:
            yield note(f"rate {run.lr:g}", Numeral(run.lr), (math.log10(run.lr), low), offset=(0, 30))
        yield note("across", Phrase("learning_rates.across"), (d.score.centre[0], low), offset=(0, 78))

    def _scores(self, d: Reading) -> Iterator[Shape]:
        """The ends of the trials' lines slide to their rates. Then the rates between them are filled in."""
        end = d.score.left + d.score.width * (self.last - d.chart.left) / d.chart.width
        if d.swept:
            yield Line("curve", self._ends[: 2 + round(78 * d.swept)], 6)
        wild, shown = replace(d.score, left=float(self._ends[-1, 0])), ramp(d.swept, 0.85, 1)
        yield Area("wild", wild.outline(), colour=_WILD.colour, opacity=0.1 * shown)
        words, at = Phrase("learning_rates.rises"), (wild.centre[0], 8)
        yield _label("jumps", words, at, colour=_WILD.colour, opacity=shown)
        for name, run in zip(self.trials, self.search.trials, strict=True):
            loss, (colour, marker) = float(run.losses[-1]), self._style(name, d)
            yield Dot(
                name, between((end, loss), (math.log10(run.lr), loss), d.placed), 32, marker, colour=colour
            )

    def _good(self, d: Reading) -> Iterator[Shape]:
        least, *_, most = self.search.good_rates
        band = replace(d.score, left=math.log10(least), right=math.log10(most))
        yield Area("band", band.outline(), colour="ball", opacity=0.2)
        rows = Term("learning_rates.good"), Phrase("learning_rates.good_rates", least=least, most=most)
        for row, words in enumerate(rows):
            yield _label(f"name{row}", words, (band.centre[0], 14.2), offset=(0, 54 * row), colour="ball")

    def _combs(self, d: Reading) -> Iterator[Shape]:
        """The rates that two searches would try from the dial `guess`. Those in the good band light up."""
        least, *_, most = np.log10(self.search.good_rates)
        for times, height in ((3, 8.5), (LEAP, 3.0)):
            gap = math.log10(times)
            yield Line(f"rail{times}", ((d.score.left, height), (d.score.right, height)), 3)
            words, at = Phrase("learning_rates.tried", k=times), (d.score.left, height)
            yield Text(f"name{times}", words, at, 44, offset=(0, 76))
            for index in range(-4, 9):
                x = math.log10(d.guess) + index * gap
                if d.score.left < x < d.score.right:
                    size, colour = (60, "ball") if least <= x <= most else (36, "ink")
                    yield Dot(f"tooth{times}_{index}", (x, height), size, "diamond", colour=colour)


def _covered(f: Objective, window: Window, share: float) -> Iterator[Shape]:
    """The curve, below a cover that comes down like a blind."""
    cover = replace(window, bottom=window.top - share * window.height)
    xs = np.linspace(window.left, window.right, 400)
    if (seen := f.values(xs) < cover.bottom).any():
        yield Line("curve", np.column_stack([xs, f.values(xs)])[seen], colour="curve")
    if share:
        yield Area("cover", cover.outline(), colour="muted", tint=0.22)
        at = window.centre[0], 0.72 * window.top
        yield _label("unknown", Maths("?"), at, size=150, opacity=ramp(share, 0.7, 1))
        yield _label(
            "limit", Phrase("learning_rates.no_limit"), at, offset=(0, 130), opacity=ramp(share, 0.8, 1)
        )
