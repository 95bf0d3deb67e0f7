"""Four runs whose losses go flat, the landscape under each, and a table that tells them apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, Verdict, descend
from gd_core.facts import features
from gd_core.frames import Chart, Runner, contours, graph, landed
from gd_core.frames.shapes import FORMULA, Arrow, Axes, Ball, Dot, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, curve_window, point
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    TRAIL,
    Gauge,
    Move,
    Notation,
    Reading,
    layout,
    rate_of,
    steadily,
    take_steps,
    upright,
)

PLATEAU, SADDLE, LOCAL, GLOBAL = range(4)
_KINDS = "plateau", "saddle", "minimum", "global"
_NUDGE, _SETTLING = 0.35, 36
# A gradient this small reads as 0.00.
_LEVEL = 0.005
_CHART = layout.CHART._replace(top=440)
# How far a nudge's arrow is from the ball, and its name from the arrow: on a curve, along x, and along y.
_ARROWS = ((0, -110), (0, -42)), ((14, -40), (140, 0)), ((-40, -14), (-80, -40))
# The table: the middle of each case's column, and each row's height on the page with its entries.
_COLUMNS = 512, 898, 1284, 1670
_ROWS = {
    "gradient": (558, ("small", "zero", "zero", "zero")),
    "nudged": (658, (None, "escapes", "comes_back", "comes_back")),
    "needs": (758, ("more_steps", "a_nudge", "new_start", "nothing")),
    "next": (858, ("momentum", "noise", "no_cure", None)),
}
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


def _after(run: Trace, nudge: float | Point, steps: int = _SETTLING) -> Trace:
    return descend(run.objective, (run.points[-1] + nudge).tolist(), run.lr, steps)


def _framed(*runs: Trace) -> Window:
    """A window on these runs, with room for a name under the lowest point."""
    window = curve_window(runs)
    return replace(window, bottom=window.bottom - 0.08 * window.height)


def _comes_back(run: Trace, nudged: Trace) -> bool:
    return math.dist(run.points[-1], nudged.points[-1]) < _NUDGE / 50


@dataclass(frozen=True)
class Stalls:
    """For each case, its legs: the run, and then what follows more steps or each of two nudges."""

    legs: tuple[tuple[Trace, ...], ...]
    far_minimum: float

    @classmethod
    def of(cls, slow: Trace, balanced: Trace, high: Trace, low: Trace) -> Self | None:
        later = _after(slow, 0, 5 * slow.steps)
        start, end = slow.points[0, 0], later.points[-1, 0]
        kinds = [place.kind for place in features(slow.objective, start, 2 * end)] if start < 0 < end else []
        if slow.verdict != Verdict.PLATEAU or kinds != ["plateau", "minimum"] or later.verdict != "converged":
            return None
        crossing = slow, later.continued(int(np.argmax(np.abs(later.gradients) < _LEVEL)))
        saddle = balanced, _after(balanced, (_NUDGE, 0)), _after(balanced, (0, _NUDGE))
        wells = [(run, _after(run, _NUDGE), _after(run, -_NUDGE)) for run in (high, low)]
        level = all(np.abs(run.gradients[-1]).max() < _LEVEL for run in (balanced, saddle[2], high, low))
        escapes = _comes_back(*saddle[:2]) and saddle[2].losses[-1] < balanced.losses[-1] - _NUDGE
        stay = all(_comes_back(run, leg) for run, *legs in wells for leg in legs)
        lowest = min(place.height for place in features(low.objective, -10, 10))
        ranked = math.isclose(low.losses[-1], lowest, abs_tol=1e-4) and high.losses[-1] > lowest + _NUDGE
        found = cls((crossing, saddle, *wells), float(end))
        return found if level and escapes and stay and ranked else None

    @property
    def arrival(self) -> int:
        """The step at which the run on the plateau comes to rest at its minimum."""
        return sum(leg.steps for leg in self.legs[PLATEAU])


class LimitsBoard(Board):
    """Case i has the plots land{i} and chart{i}, and the dials leg{i}, step{i} and nudged{i}."""

    def __init__(self, stalls: Stalls) -> None:
        super().__init__()
        self.legs = stalls.legs
        self.runs = slow, balanced, high, low = tuple(legs[0] for legs in self.legs)
        self._stops = [Runner(run).place(run.steps) for run in self.runs]
        reach, wells = 1.2 * math.dist(balanced.points[0], self._stops[SADDLE]), _framed(high, low)
        x, y = self._stops[LOCAL]
        side = 1.2 * abs(high.points[0, 0] - x)
        windows = (
            _framed(slow.continued(stalls.arrival)),
            Window.centred(self._stops[SADDLE], 2 * reach, 0).with_equal_scales(layout.PLOT),
            Window(x - side, x + side, y - 0.2 * wells.height, wells.top),
            wells,
        )
        self.balls = [f"land{case}.ball" for case in range(4)]
        self.add_dials(size=1.0)
        for case, window in enumerate(windows):
            half = float(self.runs[case].steps // 2)
            self.add_dials(**{f"leg{case}": 0, f"step{case}": half, f"nudged{case}": 1.0})
            self._add_land(case, window)
            self._add_chart(case)

    def _now(self, case: int, d: Reading) -> tuple[Runner, float]:
        return Runner(self.legs[case][d[f"leg{case}"]], scale=d.size), d[f"step{case}"]

    def _add_land(self, case: int, window: Window) -> None:
        plot, run, stop = f"land{case}", self.runs[case], self._stops[case]
        names = map(Maths, ("x", "y" if case == SADDLE else "f(x)"))
        self.add_plot(plot, layout.PLOT, window, hidden=True)
        if case == SADDLE:
            self.put(f"{plot}.ground", contours(run.objective, window, float(run.losses[-1])), depth=BACK)
        else:
            self.put(f"{plot}.ground", lambda d: graph(run.objective, d[plot]))
        self.put(f"{plot}.axes", Axes("axes", next(names), next(names), grid=case != SADDLE), depth=BACK)

        def trail(d: Reading) -> Iterator[Shape]:
            runner, step = self._now(case, d)
            for earlier in self.legs[case][: d[f"leg{case}"]]:
                yield from Runner(earlier).trail(earlier.steps, d.view)
            if d[f"nudged{case}"] == 1:
                yield from runner.trail(landed(step), d.view)

        def ball(d: Reading) -> Iterator[Shape]:
            (runner, step), nudged = self._now(case, d), d[f"nudged{case}"]
            if d[f"leg{case}"]:
                yield Dot("stop", stop, 26 * d.size, hollow=True)
            if nudged < 1:
                x, y = between(stop, runner.place(0), nudged)
                at = x, run.objective.value(x) if runner.on_curve else y
                yield Ball("ball", at, 38 * d.size, colour="ball")
                return
            if runner.on_curve:
                yield from runner.slope(step, d.view, 0.7 * d.size)
            yield from runner.ball(step, d.view)

        self.put(f"{plot}.trail", trail, depth=TRAIL)
        self.put(f"{plot}.ball", ball, depth=BALL)

    def _losses(self, case: int, legs: int) -> list[Array]:
        """The points of the chart for each of the first legs."""
        starts = np.cumsum([0, *(leg.steps for leg in self.legs[case])])
        pairs = zip(starts, self.legs[case][:legs], strict=False)
        return [np.column_stack([start + np.arange(leg.steps + 1), leg.losses]) for start, leg in pairs]

    def _add_chart(self, case: int) -> None:
        plot, legs = f"chart{case}", self._losses(case, 3)
        left, top = 200 + 900 * (case % 2), 215 + 385 * (case // 2)
        axes = Axes("axes", up=Phrase("limits.chart", number=case + 1), counts=True)
        self.add_plot(plot, Box(left, top, left + 730, top + 262), Chart((legs[0][:, 1],)).window(), axes)

        def series(d: Reading) -> Iterator[Shape]:
            leg = d[f"leg{case}"]
            reached = landed(d[f"step{case}"]) + 1 if d[f"nudged{case}"] == 1 else 0
            points = np.vstack([*legs[:leg], legs[leg][:reached]])
            for index, later in enumerate(legs[1 : leg + 1] * (case != PLATEAU)):
                yield upright(d[plot], later[0, 0])
                top = later[0, 0], d[plot].top
                yield _label(f"nudge{index}", Phrase("limits.nudge"), top, size=32, offset=(0, 26))
            yield Line("series", points, 5, colour="ball")
            yield Dot("latest", point(points[-1]), 19, colour="ball")

        self.put(f"{plot}.series", series)

    def finish_charts(self, seconds: float) -> Iterator[Move]:
        """They are half drawn at first, so that the opening frame shows them flat."""
        for case, run in enumerate(self.runs):
            yield self.to(seconds, **{f"step{case}": steadily(run.steps // 2, run.steps)})

    def run_leg(self, case: int, leg: int, seconds: float, speeding: float = 2.6) -> Move:
        self.turn(**{f"leg{case}": leg, f"step{case}": 0.0})
        return take_steps(self, self.legs[case][leg].steps, seconds, f"step{case}", speeding)

    def nudge(self, case: int, leg: int) -> Move:
        """Push the ball from where it stopped to the start of a leg, beside an arrow that stays."""
        stop, (x, y) = self._stops[case], Runner(self.legs[case][leg]).place(0)
        end = x, y if case == SADDLE else stop[1]
        aside, beside = _ARROWS[leg if case == SADDLE else 0]

        def arrow(d: Reading) -> Iterator[Shape]:
            tail, tip = map(point, d.view.to_data(d.view.to_page((stop, end)) + np.multiply(aside, d.size)))
            grown = d[f"nudged{case}"] if d[f"leg{case}"] == leg else 1
            yield Arrow("nudge", between(tail, tip, 0.08 * grown), between(tail, tip, grown), 6 * d.size)
            if d.size == 1 and (case == SADDLE or leg == 1):
                yield _label("name", Phrase("limits.nudge"), tail, offset=beside)

        self.turn(**{f"leg{case}": leg, f"step{case}": 0.0, f"nudged{case}": 0.0})
        self.put(f"land{case}.nudge{leg}", arrow, depth=NOTES)
        return self.to(0.8, **{f"nudged{case}": 1.0})

    def clear_nudges(self) -> Move:
        return self.fade_out(*self.showing(*(f"land{case}.nudge" for case in range(4))))

    def back_to_stops(self) -> Move:
        """Fade each ball in where its run stopped."""
        for case, run in enumerate(self.runs):
            self.turn(**{f"leg{case}": 0, f"step{case}": float(run.steps)})
        return self.fade_in(*self.balls)

    def clear(self, keep: str = "") -> Move:
        plots = (plot for plot in self.windows if plot != keep)
        return self.fade_out(*plots, *self.showing("panel.", "definition"))

    def bring_chart(self, case: int) -> Move:
        """Glide a chart to the side if it is on show, or else put it there."""
        box = {f"chart{case}_box": _CHART}
        if f"chart{case}" not in self.windows:
            self.turn(**box)
            return self.fade_in(f"chart{case}")
        return self.to(0.8, **box)

    def fit_chart(self, case: int) -> Move:
        points = np.vstack(self._losses(case, 3))
        return self.to(0.8, **{f"chart{case}": Chart((points[:, 1],)).window()})

    def show_land(self, case: int) -> list[Move]:
        run = self.runs[case]
        self.turn(**{f"step{case}": 0.0})

        def count(d: Reading) -> Numeral:
            return Numeral(
                sum(leg.steps for leg in self.legs[case][: d[f"leg{case}"]]) + landed(d[f"step{case}"])
            )

        def slope(d: Reading) -> Numeral:
            runner, step = self._now(case, d)
            gradient = runner.run.gradients[landed(step)]
            value = float(gradient[0] if runner.on_curve else np.hypot(*gradient))
            return Numeral(value, decimals=2 * (abs(value) < 10))

        name = Phrase("limits.gradient_length" if case == SADDLE else "limits.slope_name")
        parts = (Notation.of([run], self.dials[f"land{case}"]).definition, 1560), (rate_of(run), layout.RIGHT)
        heading = [
            Text(f"part{right}", part, (right, layout.TITLE_BASELINE), FORMULA, 1, colour="muted")
            for part, right in parts
        ]
        gauges = [Gauge(Phrase("readout.step"), count, "muted"), Gauge(name, slope, "slope")]
        if case == PLATEAU:
            first = Numeral(float(run.gradients[0, 0]))
            gauges.append(Gauge(Phrase("limits.first_slope"), lambda _: first, "muted"))
        return [
            self.fade_in(f"land{case}"),
            self.reveal("definition", heading),
            self.panel.show_gauges("run", *gauges),
        ]

    def name_stop(self, case: int, on: int | None = None) -> Move:
        """Name the place where a run stopped, on its own landscape or `on` another's."""
        stop, words = self._stops[case], Phrase(f"limits.label_{_KINDS[case]}")
        name = _label("name", words, stop, offset=(0, 58), bold=True)
        if on is None:
            return self.reveal(f"land{case}.name", name, depth=NOTES)
        return self.reveal(f"land{on}.other", [Dot("stop", stop, 26, hollow=True), name], depth=NOTES)

    def name_minimum(self, case: int) -> Move:
        last = self.legs[case][-1]
        at = Runner(last).place(last.steps)
        name = _label("name", Phrase("label.minimum"), at, offset=(0, -52 if case == SADDLE else 46))
        return self.reveal(f"land{case}.minimum", [Dot("minimum", at, 16), name], depth=TRAIL)

    def close_up(self) -> Window:
        """A window so close to the stalled ball that the curve is nearly its tangent, running aslant."""
        run, (x, height) = self.runs[PLATEAU], self._stops[PLATEAU]
        slope, reaches = abs(float(run.gradients[-1, 0])), 0.8 ** np.arange(60)
        rises = np.abs(run.objective.values(x + reaches) - run.objective.values(x - reaches))
        reach = float(reaches[np.argmax(rises < 4 * slope * reaches)])
        return Window.centred((x, height), 2 * reach, 4 * reach * slope)

    def tag_close_up(self) -> Move:
        at = layout.PLOT.left + 230, layout.PLOT.top - 20
        return self.reveal("stretched", Text("note", Phrase("label.close_up"), at, 34, colour="muted"))

    def compare_levels(self) -> list[Move]:
        """Rule off the final loss of the two runs on the one curve."""
        window, losses = self.dials[f"land{GLOBAL}"], [self._stops[case][1] for case in (LOCAL, GLOBAL)]
        lines = [Line("level", ((window.left, y), (window.right, y)), 3, dashed=True) for y in losses]

        def gauge(case: int, loss: float) -> Gauge:
            return Gauge(Phrase("limits.final_loss", number=case + 1), lambda _: Numeral(loss, decimals=2))

        gauges = self.panel.show_gauges("losses", *map(gauge, (LOCAL, GLOBAL), losses))
        return [self.reveal(f"land{GLOBAL}.levels", lines, depth=1), gauges]

    def line_up(self) -> Iterator[Move]:
        """Set the four landscapes side by side, over the empty table."""
        self.turn(**{f"fade:land{case}": 1.0 for case in range(4)})
        layers, kept = self.showing("land"), (".ground", ".ball")
        self.hide(*(layer for layer in layers if not layer.endswith(kept)))
        self.hide(*(f"land{case}" for case in range(4)))
        self.turn(size=0.75)
        for case, x in enumerate(_COLUMNS):
            box = Box.centred((x, 362), 348, 238)
            self.turn(**{f"land{case}_box": box})
            name = Text("name", Phrase(f"limits.label_{_KINDS[case]}"), (x, 212), 42, 0.5, bold=True)
            yield self.reveal(f"head{case}", [name, Line("frame", box.outline(), 2, colour="grid")])
            yield self.fade_in(f"land{case}")
        for row in _ROWS:
            yield self._add_row(row)

    def fill_row(self, row: str) -> Move:
        return self.to(2, **{row: 4.0})

    def _add_row(self, row: str) -> Move:
        """A row of the table. The dial of its name writes its entries, from left to right."""
        y, entries = _ROWS[row]
        cell = partial(Text, size=38, middle=True, wrap=True, bold=row == "next")

        def cells(d: Reading) -> Iterator[Shape]:
            top = y - 50
            yield Line("rule", ((layout.LEFT, top), (layout.RIGHT, top)), 2, colour="grid")
            yield cell("name", Phrase(f"limits.row_{row}"), (layout.LEFT, y), fit=260, colour="muted")
            for case, (x, entry) in enumerate(zip(_COLUMNS, entries, strict=True)):
                words = Phrase(f"limits.{entry}" if entry else "–")
                yield cell(
                    f"cell{case}", words, (x, y), align=0.5, fit=370, opacity=ramp(d[row], case, case + 1)
                )

        self.add_dials(**{row: 0.0})
        return self.reveal(f"table.{row}", cells)

    def start_anew(self) -> Move:
        """Play the run that finds the global minimum on the landscape of the one that did not."""
        runner = Runner(self.runs[GLOBAL], scale=0.75)

        def other(d: Reading) -> Iterator[Shape]:
            yield Dot("stop", self._stops[LOCAL], 26 * d.size, hollow=True)
            yield from runner.trail(landed(d.anew), d.view)
            yield from runner.ball(d.anew, d.view)

        self.add_dials(anew=0.0)
        self.put(f"land{LOCAL}.anew", other, depth=BALL)
        return take_steps(self, runner.run.steps, 3, "anew", 2.6)
