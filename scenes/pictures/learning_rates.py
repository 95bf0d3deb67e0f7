"""A loss chart, and beside it a curve under a cover or the ladder of the rates that were tried."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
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
_LEFT, _RIGHT, _WHOLE = Box(150, 200, 900, 820), Box(1030, 200, 1790, 820), Box(186, 200, 1790, 820)
# The ladder, in pixels: its rail, and the heights of its first and last rungs.
_RAIL, _TOP, _FOOT = 1290, 235, 815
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

    @property
    def good_rates(self) -> list[float]:
        rates = np.geomspace(self.trials[-3].lr, self.trials[-1].lr, 120).tolist()
        return [lr for lr in rates if _is_good(_at_rate(self.winner, lr))]


class ChartBoard(CurveBoard):
    """Each run follows the dial of its name. The plot "found" holds the trials' loss."""

    def __init__(self, search: Search) -> None:
        self.search, self.trials = search, [f"trial{index}" for index in range(len(search.trials))]
        self.all = search.runs | dict(zip(self.trials, search.trials, strict=True))
        huge = search.runs["huge"]
        reach, self.top = 1.15 * float(np.abs(huge.points).max()), 1.16 * float(huge.losses[-1])
        window = -reach, reach, -0.08 * self.top, self.top
        super().__init__(search.runs["right"], window=window, box=_WHOLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(covered=0.0, hidden=1.0, chosen=0.0, **dict.fromkeys(self.all, 0.0))
        home, first = self.view.window, self.search.trials[0]
        axes = Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False)
        self.put("plot.axes", axes, depth=BACK)
        self.put("plot.curve", lambda d: _covered(self.objective, d.plot, d.covered))
        reach = 1.2 * abs(float(first.points[0, 0]))
        self.add_plot("found", _RIGHT, replace(home, left=-reach, right=0.6 * reach), axes, hidden=True)
        self.put("found.curve", lambda d: _covered(first.objective, d.found, d.hidden))

        # The lines are named to the right of their ends.
        chart = replace(home, left=-0.06 * self.last, right=1.4 * self.last)
        self.add_plot("chart", _LEFT, chart, hidden=True)
        self.put("chart.axes", self._chart_axes, depth=BACK)
        for name in self.all:
            self.put(f"chart.{name}", partial(self._record, name), depth=1)
            self.put(self._layer(name), partial(self._ball, name), depth=BALL, hidden=name != "right")
        self.put("ladder.rungs", self._rungs)
        self.hide("ladder")

    def _layer(self, name: str) -> str:
        return f"{'found' if name in self.trials else 'plot'}.{name}"

    def _style(self, name: str, d: Reading) -> Style:
        """Of the trials, the best so far is orange."""
        if name in self.trials[:-2] and d[self.trials[self.trials.index(name) + 1]]:
            return _PAST
        return _WILD if name == self.trials[-1] else _STYLES.get(name, _GOOD)

    def move_aside(self) -> Move:
        return self.to(1.0, plot_box=_RIGHT)

    def run_for(self, name: str, seconds: float, until: int | None = None) -> Move:
        return self.to(seconds, **{name: steadily(self.dials[name], until or self.last)})

    def bring_out(self, name: str) -> Move:
        """Put a run on its curve, at its start."""
        self.turn(**{name: 0.0})
        return self.fade_in(self._layer(name), f"chart.{name}")

    def put_away(self, *names: str) -> Move:
        parts = "plot.", "plot.verdict_", "chart.", "chart.join_"
        return self.fade_out(
            *(layer for part in parts for name in names for layer in self.showing(part + name))
        )

    def judge(self, name: str) -> Move:
        at = {"small": (-2.8, 0.6), "right": (0, 2.6), "large": (2.8, 0.6), "huge": (0, 0.95 * self.top)}[
            name
        ]
        words, colour = Phrase(f"learning_rates.label_{name}"), _STYLES.get(name, _GOOD).colour
        return self.reveal(
            f"plot.verdict_{name}", _label("name", words, at, size=48, bold=True, colour=colour)
        )

    def join(self, old: str, new: str) -> Move:
        """An arrow from the name of one line to that of the next."""
        before, after = self.all[old], self.all[new]
        tail, tip = (1.1 * self.last, before.losses[-1] - 0.8), (1.1 * self.last, after.losses[-1] + 0.7)
        by = Maths("times 3" if after.lr > before.lr else "div 3")
        name = _label("by", by, between(tail, tip, 0.5), align=0, offset=(22, 0))
        return self.reveal(f"chart.join_{new}", (Arrow("way", tail, tip, 5), name))

    def shoot_up(self) -> list[Move]:
        """The first step at three times the large rate, as far as each plot can hold it."""
        run, colour = self.all["rash"], _WILD.colour
        (x, loss), rise = Runner(run).place(0), float(run.losses[1] - run.losses[0])

        def line(_: Reading, share: float) -> Iterator[Shape]:
            top = (self.top - loss) / rise, self.top
            yield Arrow("line", (0, loss), between((0, loss), top, share), 7, colour=colour)
            names = (
                Phrase("learning_rates.rash", old=self.all["large"].lr, lr=run.lr),
                Phrase("learning_rates.off_chart"),
            )
            for row, words in enumerate(names):
                yield Text(
                    f"name{row}", words, top, 40, offset=(30, 62 + 50 * row), colour=colour, opacity=share
                )

        def step(d: Reading, share: float) -> Iterator[Shape]:
            yield Dot("start", (x, loss), 30, _WILD.marker, colour=colour)
            yield Arrow("step", (x, loss), (x + share * (d.plot.right - x), loss), 7, colour=colour)
            label = Phrase("learning_rates.flung", x=float(run.points[1, 0]))
            yield _label("name", label, (0, loss), offset=(0, -40), colour=colour, opacity=share)

        return [grow(self, "chart.rash", line, 1.6), grow(self, "plot.verdict_rash", step, 1.6, BALL)]

    def _ball(self, name: str, d: Reading) -> Iterator[Shape]:
        runner, step = Runner(self.all[name], style=self._style(name, d)), d[name]
        if name in ("tripled", *self.trials):
            # Chords would lie along the curve, so each step goes across and then to the curve.
            for index in range(landed(step)):
                start, turn, colour = runner.place(index), runner.stride_end(index), runner.colour
                yield Dot("visited", start, 20, runner.marker, colour=colour)
                yield Arrow("across", start, turn, 4, colour=colour)
                yield Line("up", (turn, runner.place(index + 1)), 3, dashed=True, colour=colour)
        else:
            yield from bold_hops(runner, landed(step), d.view)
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
        # Two lines coincide, so the first is broad and pale, and the second is only dashes.
        width, opacity = (22, 0.4) if name == "small" else (6, 1)
        yield Line(
            "line", np.vstack([points, tip]), width, dashed=name == "large", colour=colour, opacity=opacity
        )
        yield Dots("values", points, 26 if name == "small" else 18, marker, colour=colour)
        # Names keep clear of a neighbour that ends at much the same height.
        down = {"small": -10, "large": 12 + 24 * d["fade:chart.small"], "trial0": 2, "trial1": 18}.get(
            name, 12
        )
        shown = ramp(steps, self.last - 0.5, self.last)
        if name == self.trials[-1]:
            shown = ramp(steps, self.search.jump - 0.3, self.search.jump) * d["fade:found"] or shown
        yield Text("name", rate_of(run), tip, 40, offset=(26, down), colour=colour, opacity=shown)

    def _chart_axes(self, d: Reading) -> Iterator[Shape]:
        """Without the steps after the last, where the names are."""
        left, low, note = d.chart.left, d.chart.bottom, partial(_label, size=34, colour="muted")
        yield Line("border", ((left, self.top), (left, low), (self.last, low)), 2, colour="muted")
        for step in range(self.last + 1):
            yield note(f"step {step}", Numeral(step), (step, low), offset=(0, 30))
        for loss in range(0, int(self.top) + 1, 5):
            yield Line(f"level {loss}", ((left, loss), (self.last, loss)), 2, colour="grid")
            yield note(f"loss {loss}", Numeral(loss), (left, loss), align=1, offset=(-14, 0))
        yield note("across", Phrase("readout.step"), (self.last / 2, low), size=38, offset=(0, 78))
        yield note("up", Phrase("chart.loss"), (left, self.top), size=36, align=0, offset=(-30, -32))

    def _height(self, lr: float) -> float:
        """On the ladder, equal multiples are equally far apart."""
        first, last = self.search.trials[0].lr, self.search.trials[-1].lr
        return _TOP + (_FOOT - _TOP) * math.log(lr / first) / math.log(last / first)

    def _rungs(self, d: Reading) -> Iterator[Shape]:
        for index, name in enumerate(self.trials):
            run, (colour, marker) = self.all[name], self._style(name, d)
            y, tried = self._height(run.lr), ramp(d[name], 0, 1)
            size = 34 + 18 * d.chosen * (run is self.search.winner)
            yield Dot(f"rung{index}", (_RAIL, y), size, marker, colour=colour, opacity=tried)
            at = _RAIL - 40, y
            yield _label(f"rate{index}", rate_of(run), at, size=50, align=1, colour=colour, opacity=tried)
            key = "slow" if not index else "jumps" if name == self.trials[-1] else "quicker"
            words, judged = Phrase(f"learning_rates.{key}"), ramp(d[name], self.last - 1, self.last)
            if run is self.search.winner and d.chosen:
                words, judged = Term("learning_rates.best"), d.chosen
            yield _label(
                f"verdict{index}", words, (_RAIL + 50, y), size=50, align=0, colour=colour, opacity=judged
            )
            if index:
                above = self._height(self.search.trials[index - 1].lr)
                yield Arrow(f"gap{index}", (_RAIL, above + 32), (_RAIL, y - 32), 5, opacity=tried)
            if index == 1:
                by, at = Phrase("learning_rates.times"), (_RAIL + 24, (_TOP + y) / 2)
                yield _label("by", by, at, size=40, align=0, opacity=tried)

    def shade_good_rates(self) -> Move:
        least, *_, most = self.search.good_rates
        low, high = self._height(least), self._height(most)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            band = Box(1060, low, 1830, low + share * (high - low))
            yield Area("band", band.outline(), colour="ball", opacity=0.14)
            words = Phrase("learning_rates.good_rates", least=least, most=most)
            yield _label("name", words, (1815, low + 36), size=42, align=1, colour="ball", opacity=share)

        return grow(self, "ladder.good", draw, 1.8, BACK)

    def leap(self) -> Move:
        """One stride over the best trial."""
        before, _, after = self.search.trials[-3:]
        top, foot = self._height(before.lr), self._height(after.lr)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            turns = np.linspace(0, share * math.pi, 40)
            arc = np.column_stack([1070 - 90 * np.sin(turns), top + (foot - top) * (1 - np.cos(turns)) / 2])
            yield Line("arc", arc, 7, colour=_WILD.colour)
            yield Arrow(
                "tip", (1060, foot), (1100, foot), 7, colour=_WILD.colour, opacity=ramp(share, 0.9, 1)
            )
            by = Maths("times {k}", k=round(after.lr / before.lr))
            yield _label("by", by, (995, top - 16), size=48, colour=_WILD.colour, opacity=share)

        return grow(self, "ladder.leap", draw, 2.0)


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
