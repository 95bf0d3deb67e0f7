"""A loss chart, and beside it the curve that training would hide, at the same scale of loss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gd_core import Trace, Verdict, descend
from gd_core.facts import first_step_within, trend
from gd_core.frames import Runner, Style, plan_pace
from gd_core.frames.shapes import Axes, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, NOTES, Move, Reading, layout, steadily, upright

SMALL, RIGHT, LARGE, HUGE = range(4)
NEAR, CUT = 0.01, 4
_CASES = ("small", "raise"), ("right", "keep"), ("large", "lower"), ("huge", "lower")
_PLOT = layout.PLOT._replace(right=1130)
_BESIDE = _PLOT._replace(left=1310, right=layout.RIGHT - 12)
_GREY = Style("muted", "circle")


def minimum_shown_by(runs: Sequence[Trace]) -> Trace | None:
    """The run that reaches the minimum, if the four crawl, converge, bounce and diverge as the story says."""
    if len(runs) != len(_CASES) or any(run.steps < 8 for run in runs):
        return None
    small, right, large, huge = runs
    visited = np.linspace(huge.points.min(), huge.points.max(), 41)
    bottom, wall, *everywhere = (
        _curvature(right, x) for x in (right.points[-1, 0], large.points[-1, 0], *visited)
    )
    crawls = (
        trend(small.points[:, 0]) and trend(small.losses) == "down" and not first_step_within(small, NEAR)
    )
    converges = first_step_within(right, NEAR) and right.lr * bottom < 2
    flat = np.isclose(large.losses[-2], large.losses[-1], rtol=1e-3)
    bounces = flat and large.outcome.period == 2 and max(wall, bottom / CUT) < 2 / large.lr < bottom
    diverges = huge.verdict == Verdict.DIVERGING and huge.lr * min(everywhere) > 2
    return right if crawls and converges and bounces and diverges else None


def best_of(trials: Sequence[Trace], limit: float) -> Trace | None:
    """Of rates about 3× apart, the one that ends lowest, if it falls steadily and is the last safe one."""
    best = min(trials, key=lambda trial: trial.losses[-1])
    under = [trial for trial in trials if trial.lr < limit]
    spaced = np.allclose(np.diff(np.log([trial.lr for trial in trials])), np.log(3), atol=0.2)
    return best if spaced and best in under[-1:] and (np.diff(best.losses) <= 0).all() else None


def _curvature(run: Trace, x: float) -> float:
    return float(run.objective.hessian(float(x))[0, 0])


def _line(losses: Array, steps: float, style: Style, first: int = 0) -> Iterator[Shape]:
    """A chart's line, as far as so many steps after step `first`."""
    points = np.column_stack([first + np.arange(len(losses)), losses])
    tip = first + steps, np.interp(steps, range(len(losses)), losses)
    yield Line("line", np.vstack([points[: int(steps) + 1], tip]), 5, colour=style.colour)
    yield Dots("losses", points[: int(steps) + 1], 13, style.marker, colour=style.colour)


class ChartBoard(CurveBoard):
    """One run at a time, the dial `shown`, is on the curve. The chart may also hold lines of its own."""

    AFTER_CUT = 12

    def __init__(self, runs: Sequence[Trace], converged: Trace, example: Trace) -> None:
        reach, self._top = 1.2 * abs(float(converged.points[0, 0])), 1.3 * float(converged.losses[0])
        super().__init__(runs, window=(-reach, reach, 0, self._top), box=_PLOT, readouts=False)
        minimum = float(converged.points[-1, 0])
        self.limit = 2 / _curvature(converged, minimum)
        self.add_dials(shown=Runner(example, style=_GREY), probe=minimum, fitted=0.0)
        axes = Axes("axes", Phrase("readout.step"), Phrase("chart.loss"), counts=True)
        self.add_plot("chart", _BESIDE, self._steps_to(example.steps), axes)
        self.put("plot.run", _ball, depth=BALL)
        self.put("chart.shown", _record, depth=BALL)
        self.put("chart.link", _link)

    def compose(self) -> None:
        self.put_ground("plot")
        self.put_axes()

    @property
    def shown(self) -> Runner:
        runner: Runner = self.dials["shown"]
        return runner

    def take_steps(self, last: int, seconds: float) -> Move:
        """Step the ball on show: slowly at first, and then faster."""
        pace = plan_pace([self.shown.run], self.step, last, self.view.window, seconds)
        return self.to(seconds, step=lambda progress: pace.step_at(progress * pace.times[-1]))

    def veil_curve(self) -> list[Move]:
        label = Text("name", Phrase("learning_rates.hidden"), _PLOT.centre, 52, 0.5, halo=True)
        return [self.fade_in("plot", opacity=0.2), self.reveal("veil", label)]

    def enlarge_chart(self, steps: int, margin: float = 0) -> Move:
        """Give it the page, less a margin for the names of its lines."""
        box = _PLOT._replace(right=_BESIDE.right - margin)
        return self.to(1.2, chart_box=box, chart=self._steps_to(steps))

    def shrink_chart(self) -> Move:
        return self.to(1.0, chart_box=_BESIDE)

    def draw_line(self, index: int, seconds: float) -> Move:
        run = self.runs[index]
        return self._draw(f"line{index}", run.losses[: self._leaves(run) + 1], self.styles[index], seconds)

    def name_line(self, index: int, *, advice: bool = False) -> Move:
        label = self.readouts.names[index]
        if advice:
            case, action = (
                Phrase(f"learning_rates.{key}") for key in (f"label_{_CASES[index][0]}", _CASES[index][1])
            )
            label = Phrase("learning_rates.advice", name=label, case=case, action=action)
        name = self._name(self.runs[index], label, self.styles[index].colour)
        return self.reveal(f"chart.name{index}", name, depth=NOTES)

    def single_out(self, index: int) -> list[Move]:
        """Put a run on the curve, at its start."""
        self.turn(shown=self.runner(index), step=0.0)
        name = self._title(self.readouts.names[index], 0)
        return [
            self.fade_in("plot", "plot.run", "chart.shown", "chart.link"),
            self.reveal("title.rate", name),
        ]

    def judge(self) -> Move:
        label = Phrase(f"learning_rates.label_{_CASES[self.shown.index][0]}")
        return self.reveal("title.case", self._title(label, 1))

    def fit_parabola(self) -> Move:
        """Grow the parabola that has the curve's slope and curvature at the dial `probe`."""

        def parabola(d: Reading) -> Iterator[Shape]:
            f, x = self.objective, d.probe
            away = np.linspace(-0.22, 0.22, 41) * d.plot.width * d.fitted
            heights = f.value(x) + f.gradient(x)[0] * away + _curvature(self.run, x) / 2 * away**2
            yield Line("parabola", np.column_stack([x + away, heights]), 6, dashed=True, colour="rim")
            yield Dot("probe", (x, f.value(x)), 20, colour="rim")

        self.put("plot.parabola", parabola, depth=BALL + 1)
        self.put("plot.curvature", lambda d: self._gauge(d, 0, "curvature", _curvature(self.run, d.probe)))
        return self.to(2.6, fitted=1.0)

    def show_limit(self) -> Move:
        return self.reveal(
            "plot.limit", lambda d: self._gauge(d, 1, "limit", 2 / _curvature(self.run, d.probe))
        )

    def make_room_for(self, steps: int) -> Move:
        """Change both scales together, so that heights on the curve and on the chart still agree."""
        run = self.shown.run
        reach, top = 1.2 * float(np.abs(run.points[: steps + 1]).max()), 1.45 * float(run.losses[steps])
        window = Window(-reach, reach, -0.04 * top, top)
        chart = replace(self._steps_to(steps), bottom=window.bottom, top=top)
        return self.to(1.8, plot=window, chart=chart, probe=reach / 2)

    def name_flat_lines(self) -> Move:
        names = [
            Text(
                f"name{i}",
                self.readouts.names[i],
                (self.last / 2, self.runs[i].losses[-1]),
                42,
                0.5,
                offset=(0, -28),
                colour=self.styles[i].colour,
            )
            for i in (RIGHT, LARGE)
        ]
        return self.reveal("chart.cut_names", names)

    def mark_cut(self) -> Move:
        label = Phrase("learning_rates.divided", cut=CUT)
        name = Text("name", label, (self.last, self._top), 42, offset=(16, 60))
        return self.reveal(
            "chart.cut", (upright(self.dials["chart"], self.last, "ink"), name), depth=BACK + 1
        )

    def run_after_cut(self, index: int) -> Move:
        run, style = self.runs[index], self.styles[index]
        after = descend(run.objective, run.points[-1], run.lr / CUT, self.AFTER_CUT)
        label = Phrase("learning_rates.was_bouncing" if index == LARGE else "learning_rates.no_change")
        at = self.last + self.AFTER_CUT, run.losses[-1]
        name = Text("name", label, at, 40, 1, offset=(0, -28), colour=style.colour)
        return self._draw(f"cut{index}", after.losses, style, 2.2, name, first=self.last)

    def make_way_for_recipe(self, steps: int) -> Move:
        return self.to(1.2, chart_box=_PLOT._replace(right=1010), chart=self._steps_to(steps))

    def add_to_recipe(self, line: str) -> Move:
        return self.write(
            line, Phrase(f"learning_rates.recipe_{line}"), 1.5 + 2 * len(self.showing("panel."))
        )

    def try_rate(self, trial: Trace) -> Move:
        name = self._name(trial, Phrase("name.rate", lr=trial.lr), _GREY.colour)
        return self._draw(f"trial{trial.lr}", trial.losses[: self._leaves(trial) + 1], _GREY, 0.9, name)

    def pick(self, best: Trace) -> list[Move]:
        style = self.styles[RIGHT]
        name = replace(self._name(best, Phrase("name.rate", lr=best.lr), style.colour), bold=True)
        drawn = self._draw("best", best.losses, style, 2.8, name)
        return [self.fade_out(f"chart.trial{best.lr}"), drawn]

    def recall_limit(self) -> Move:
        label = Phrase("learning_rates.recall", limit=self.limit)
        return self.reveal("chart.limit", Text("name", label, (0, 0), 36, offset=(0, -18), colour="rim"))

    def _steps_to(self, last: int) -> Window:
        return Window(-0.03 * last, 1.03 * last, 0, self._top)

    def _leaves(self, run: Trace) -> int:
        """The step at which a run goes off the top of the chart, or else its last."""
        return int(np.argmax(run.losses > self._top)) or run.steps

    def _draw(
        self,
        name: str,
        losses: Array,
        style: Style,
        seconds: float,
        label: Text | None = None,
        first: int = 0,
    ) -> Move:
        """Trace a line on the chart. Its label comes as it ends."""

        def line(d: Reading) -> Iterator[Shape]:
            yield from _line(losses, d[name] * (len(losses) - 1), style, first)
            if label:
                yield replace(label, opacity=ease(d[name], 0.7, 1))

        self.add_dials(**{name: 0.0})
        self.put(f"chart.{name}", line)
        return self.to(seconds, **{name: steadily(0, 1)})

    def _name(self, run: Trace, label: Phrase | Maths, colour: str) -> Text:
        """A label at the end of a run's line, or where the line leaves the chart."""
        step = self._leaves(run)
        if run.losses[step] <= self._top:
            return Text(
                "name", label, (step, run.losses[step]), 38, middle=True, offset=(44, 0), colour=colour
            )
        label = Phrase("learning_rates.leaves", name=label)
        return Text("name", label, (step - 1, self._top), 38, offset=(44, 44), colour=colour)

    def _title(self, label: Phrase | Maths, row: int) -> Text:
        at = _BESIDE.centre[0], _BESIDE.top + 50 + 56 * row
        return Text("name", label, at, 44, 0.5, bold=bool(row), colour=self.shown.colour, halo=True)

    def _gauge(self, d: Reading, row: int, name: str, value: float) -> Iterator[Shape]:
        at, y = (0, d.plot.top), 50 + 56 * row
        label = Phrase(f"learning_rates.{name}")
        yield Text("name", label, at, 40, 1, offset=(130, y), colour="rim", halo=True)
        yield Text("value", Numeral(value, decimals=2), at, 40, offset=(150, y), colour="rim", halo=True)


def _ball(d: Reading) -> Iterator[Shape]:
    runner = d.shown
    x, loss = runner.place(d.reached)
    yield Line("link", ((x, loss), (d.plot.right, loss)), 2.5, dashed=True, colour="muted")
    yield from runner.slope(d.step, d.view)
    yield from runner.trail(d.reached, d.view)
    yield from runner.stride(d.step)
    yield from runner.ball(d.step, d.view)


def _record(d: Reading) -> Iterator[Shape]:
    run, style = d.shown.run, d.shown.style
    yield from _line(run.losses, d.reached, style)
    yield Dot("latest", (d.reached, run.losses[d.reached]), 24, style.marker, colour=style.colour)


def _link(d: Reading) -> Iterator[Shape]:
    loss = d.shown.run.losses[d.reached]
    yield Line("link", ((d.chart.left, loss), (d.reached, loss)), 2.5, dashed=True, colour="muted")
