"""Four runs whose losses go flat, the landscape under each, and a table that tells them apart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features
from gd_core.frames import Chart, Runner, contours, graph, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Notation,
    Reading,
    box_result,
    grow,
    layout,
    take_steps,
    upright,
)

CASES = OSCILLATION, PLATEAU, SADDLE, LOCAL = range(4)
_KINDS = "oscillation", "plateau", "saddle", "minimum"
_NUDGE = 0.3
_LEFT, _RIGHT = Box(186, 215, 880, 850), Box(1076, 215, 1790, 850)
# The legs that each chart of the loss goes through, with the word that marks each after the first.
_CHARTED = (
    {"run": "", "cure": "halved"},
    {"run": "", "cure": "more_steps"},
    {"run": "", "nudge": "nudge"},
    {"run": "", "back": "nudge", "nudge": "nudge", "cure": "new_start"},
)
# The table: the middle of each case's column, and each row's height on the page with its entries.
_COLUMNS = 488, 878, 1268, 1658
_ROWS = {
    "gradient": (520, ("flipping", "one_way", "fading", "fading")),
    "nudge": (620, ("same_loss", "can_fall", "can_fall", "same_loss")),
    "cure": (720, ("lower_rate", "steps_or_nudge", "a_nudge", "new_start")),
}
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


def _after(run: Trace, nudge: float | Point = 0, steps: int = 20, lr: float | None = None) -> Trace:
    return descend(run.objective, (run.points[-1] + nudge).tolist(), lr or run.lr, steps)


def _until_below(loss: float, run: Trace) -> Trace:
    return run.continued(int(np.argmax(run.losses < loss)))


def _sizes(run: Trace) -> Array:
    sizes: Array = np.linalg.norm(run.gradients, axis=1)
    return sizes


@dataclass(frozen=True)
class Stalls:
    """For each case its legs by name: the "run", what follows a "nudge", and what follows its "cure"."""

    legs: tuple[dict[str, Trace], ...]

    @classmethod
    def of(cls, swinging: Trace, slow: Trace, balanced: Trace, high: Trace) -> Self | None:
        runs = swinging, slow, balanced, high
        flat = all(np.allclose(run.losses[2 * run.steps // 3 :], 1, atol=0.05) for run in runs)
        last, earlier = np.array([_sizes(run)[[-1, 3 * run.steps // 4]] for run in runs]).T
        if not (flat and (last > 0.8 * earlier)[:2].all() and (last < 0.3 * earlier)[2:].all()):
            return None
        onward = _until_below(-2, _after(slow, steps=2 * slow.steps))
        escape, crossing = _after(balanced, (_NUDGE, _NUDGE)), _after(slow, _NUDGE, slow.steps)
        restart = descend(high.objective, -high.points[0, 0], high.lr, high.steps)
        legs = (
            {
                "run": swinging,
                "nudge": _after(swinging, _NUDGE),
                "cure": _after(swinging, 0, 10, swinging.lr / 2),
            },
            {
                "run": slow,
                "nudge": _until_below(-2, crossing),
                "cure": onward,
                "rest": _after(onward, 0, 300),
            },
            {"run": balanced, "nudge": escape, "cure": escape},
            {"run": high, "back": _after(high, -_NUDGE), "nudge": _after(high, _NUDGE), "cure": restart},
        )
        turns = [np.sign(run.gradients[1:, 0] * run.gradients[:-1, 0]) for run in runs[:2]]
        kinds = [place.kind for place in features(slow.objective, -20, 60)]
        returns = legs[OSCILLATION]["nudge"], legs[LOCAL]["back"], legs[LOCAL]["nudge"]
        clues = (turns[0] < 0).all() and (turns[1] > 0).all() and kinds == ["plateau", "minimum"]
        cured = all(case["cure"].losses[-1] < 0.1 for case in legs)
        return cls(legs) if clues and cured and all(abs(r.losses[-1] - 1) < 0.05 for r in returns) else None

    @property
    def largest_rate(self) -> float:
        """The limit on the rate in the valley beyond the plateau."""
        rest = self.legs[PLATEAU]["rest"]
        return 2 / float(rest.objective.hessian(rest.points[-1, 0])[0, 0])


class LimitsBoard(Board):
    """Case i has plots loss{i}, size{i}, slope{i} and land{i}, and dials leg{i}, step{i} and nudged{i}."""

    def __init__(self, stalls: Stalls) -> None:
        super().__init__()
        self.stalls, self.legs = stalls, stalls.legs
        self.runs = tuple(legs["run"] for legs in self.legs)
        self._stops = [Runner(run).place(run.steps) for run in self.runs]
        top = 1.15 * max(float(run.losses[0]) for run in self.runs)
        swing, flat, ridge, well = (1.2 * abs(float(run.points[0, 0])) for run in self.runs)
        self._wells = Window(-well, well, -0.25 * top, top)
        self._plateau = Window(-flat, flat, -0.7 * top, top)
        lands = (
            Window(-swing, swing, -0.25 * top, top),
            self._plateau,
            Window(-ridge, ridge, 0, 0).with_equal_scales(_LEFT),
            replace(self._wells, right=-0.1 * well),
        )
        self.add_dials(size=1.0)
        for case, run in enumerate(self.runs):
            self.add_dials(**{f"leg{case}": "run", f"step{case}": run.steps / 2, f"nudged{case}": 1.0})
            self._add_land(case, lands[case])
            self._add_charts(case, top)

    def _now(self, case: int, d: Reading) -> tuple[Runner, float]:
        return Runner(self.legs[case][d[f"leg{case}"]], scale=d.size), d[f"step{case}"]

    def _add_land(self, case: int, window: Window) -> None:
        plot, run, stop = f"land{case}", self.runs[case], self._stops[case]
        f = run.objective
        up = Maths("y") if case == SADDLE else Phrase("readout.loss")
        self.add_plot(plot, _RIGHT, window, Axes("axes", Maths("x"), up, grid=False), hidden=True)
        if case == SADDLE:
            self.put(f"{plot}.ground", contours(f, window, float(run.losses[-1])), depth=BACK - 1)
        else:
            self.put(f"{plot}.ground", lambda d: graph(f, d[plot]))

        def settings(d: Reading) -> Iterator[Shape]:
            words, at = Phrase("name.rate", lr=self._now(case, d)[0].run.lr), (d[plot].centre[0], d[plot].top)
            yield _label("rate", words, at, offset=(0, 40), colour="ball")
            yield Text(
                "formula", Notation(f).definition, (d[plot].right, d[plot].top), 38, 1, offset=(0, -22)
            )

        def ball(d: Reading) -> Iterator[Shape]:
            (runner, step), nudged = self._now(case, d), d[f"nudged{case}"]
            if runner.run is not run:
                yield Dot("stop", stop, 26 * d.size, hollow=True)
            if nudged < 1:
                x, y = between(stop, runner.place(0), nudged)
                yield Ball("ball", (x, f.value(x) if runner.on_curve else y), 38 * d.size, colour="ball")
                return
            if d.size == 1:
                if case == SADDLE:
                    yield from Runner(run).trail(run.steps, d.view)
                yield from runner.trail(landed(step), d.view)
            if runner.on_curve:
                yield from runner.slope(step, d.view, 0.6)
            yield from runner.ball(step, d.view)

        self.put(f"{plot}.settings", settings)
        self.put(f"{plot}.ball", ball, depth=BALL)

    def _charted(self, case: int, last: str) -> dict[str, Array]:
        """The points of the chart of the loss for each leg, as far as the leg `last`."""
        points, start = {}, 0
        for leg in _CHARTED[case]:
            losses = self.legs[case][leg].losses
            points[leg] = np.column_stack([start + np.arange(len(losses)), losses])
            start += len(losses) - 1
            if leg == last:
                break
        return points

    def _add_charts(self, case: int, top: float) -> None:
        run, left, high = self.runs[case], 200 + 900 * (case % 2), 205 + 395 * (case // 2)
        box, slopes = Box(left, high, left + 720, high + 280), run.gradients[:, 0]
        steps = Window(-0.03 * run.steps, 1.05 * run.steps, -0.3 * top, top)

        def add(kind: str, box: Box, window: Window) -> None:
            title = Phrase(f"limits.{kind}_axis", number=case + 1)
            axes = Axes("axes", Phrase("readout.step"), title, log=kind == "size", counts=True)
            self.add_plot(f"{kind}{case}", box, window, axes, hidden=kind != "loss")

        def losses(d: Reading) -> Iterator[Shape]:
            legs, window = self._charted(case, d[f"leg{case}"]), d[f"loss{case}"]
            *earlier, now = legs.values()
            points = np.vstack([*earlier, now[: (landed(d[f"step{case}"]) + 1) * (d[f"nudged{case}"] == 1)]])
            for leg, later in list(legs.items())[1:]:
                words, at = Phrase(f"limits.{_CHARTED[case][leg]}"), (later[0, 0], window.top)
                yield upright(window, at[0])
                yield _label(leg, words, at, size=34, offset=(0, 30 + 50 * (case == LOCAL and leg == "cure")))
            yield Line("series", points, 5, colour="ball")
            yield Dot("latest", point(points[-1]), 19, colour="ball")

        def series(kind: str, chart: Chart, d: Reading) -> Iterator[Shape]:
            reached, window = landed(d[f"step{case}"]), d[f"{kind}{case}"]
            yield from chart.shapes(0, reached, window, Runner(run).style._replace(colour="slope"))
            if not chart.log:
                yield Line("zero", ((window.left, 0), (window.right, 0)), 3)
                at = window.right, window.top
                yield Text("name", Phrase("limits.slope_now"), at, 40, 1, offset=(-150, 50), colour="slope")
                value = Numeral(slopes[reached], decimals=2)
                yield Text("value", value, at, 40, offset=(-136, 50), colour="slope")

        steepest = 1.1 * float(np.abs(slopes).max())
        add("loss", box, steps)
        add("size", box, replace(steps, bottom=-3.95, top=2.1))
        add("slope", _LEFT, replace(steps, bottom=-steepest, top=steepest * (0.3 if slopes.max() < 0 else 1)))
        self.put(f"loss{case}.series", losses)
        self.put(f"size{case}.series", partial(series, "size", Chart((_sizes(run),), log=True)))
        self.put(f"slope{case}.series", partial(series, "slope", Chart((slopes,))))

    def _set_leg(self, case: int, leg: str, step: float = 0.0) -> None:
        self.turn(**{f"leg{case}": leg, f"step{case}": step})

    def finish_charts(self, seconds: float) -> Iterator[Move]:
        for case, run in enumerate(self.runs):
            yield self.to(seconds, **{f"step{case}": float(run.steps)})

    def run_leg(self, case: int, leg: str, seconds: float, speeding: float = 2) -> Move:
        self._set_leg(case, leg)
        # The sign for a fast-forward goes beside the title, since the plots' own titles are long.
        steps, above = self.legs[case][leg].steps, _RIGHT._replace(top=layout.TITLE_BASELINE + 20)
        return take_steps(self, steps, seconds, f"step{case}", speeding, above)

    def clear(self) -> Move:
        return self.fade_out(*self.windows, *self.showing("valley"))

    def open_sizes(self) -> Iterator[Move]:
        for case in CASES:
            self._set_leg(case, "run")
            yield self.fade_in(f"size{case}")

    def describe(self, key: str, *cases: int) -> Iterator[Move]:
        for case in cases:
            at = 0.72 * self.runs[case].steps, -1.2 if case < SADDLE else 0.8
            yield self.reveal(f"size{case}.trend", _label("trend", Phrase(f"limits.{key}"), at, size=42))

    def open_slope(self, case: int) -> list[Move]:
        self._set_leg(case, "run")
        card = (
            Area("card", _RIGHT.outline(), colour="curve", opacity=0.1),
            Text("mark", Phrase("?"), _RIGHT.centre, 200, 0.5, middle=True, colour="curve"),
            Text("words", Phrase("limits.hidden"), (_RIGHT.centre[0], 740), 40, 0.5, colour="curve"),
        )
        return [self.fade_in(f"slope{case}"), self.reveal("card", card)]

    def open_case(self, case: int) -> list[Move]:
        self._set_leg(case, "run")
        self.turn(**{f"loss{case}_box": _LEFT})
        return [self.fade_in(f"loss{case}", f"land{case}")]

    def pair_up(self, kind: str) -> Iterator[Move]:
        """Set the last two cases side by side, as they were when their runs stopped."""
        for case, box in ((SADDLE, _LEFT), (LOCAL, _RIGHT)):
            self._set_leg(case, "run", self.runs[case].steps)
            self.turn(**{f"{kind}{case}_box": box})
            self.hide(*(name for name in [f"land{case}.nudge"] if self.has(name)))
            yield self.fade_in(f"{kind}{case}")

    def fit_chart(self, case: int, last: str) -> Move:
        """Make room for the legs up to `last`, and enlarge the flat part if a nudge must be seen on it."""
        end, loss = self._charted(case, last)[last][-1]
        window = replace(self.dials[f"loss{case}"], left=-0.03 * end, right=1.05 * end)
        heights = (min(-0.6, 1.5 * loss), self._wells.top) if last == "cure" else (-0.25, 2.2)
        return self.to(0.8, **{f"loss{case}": replace(window, bottom=heights[0], top=heights[1])})

    def nudge(self, case: int, leg: str) -> Move:
        """Push the ball from where it stopped to the start of a leg, beside an arrow that stays."""
        stop, (x, y) = self._stops[case], Runner(self.legs[case][leg]).place(0)
        end, aside = ((x, y), (-24, -24)) if case == SADDLE else ((x, stop[1]), (0, -84))

        def arrow(d: Reading) -> Iterator[Shape]:
            tail, tip = map(point, d.view.to_data(d.view.to_page((stop, end)) + np.multiply(aside, d.size)))
            yield Arrow("nudge", tail, between(tail, tip, d[f"nudged{case}"]), 6 * d.size)
            if d.size == 1:
                shift = (-64, -34) if case == SADDLE else (20, -44)
                yield _label("name", Phrase("limits.nudge"), tail, offset=shift)

        self._set_leg(case, leg)
        self.turn(**{f"nudged{case}": 0.0})
        self.put(f"land{case}.nudge", arrow, depth=NOTES)
        return self.to(0.6, **{f"nudged{case}": 1.0})

    def name_stop(self, case: int) -> Move:
        at = (0, 0) if case == OSCILLATION else self._stops[case]
        name = _label("name", Phrase(f"limits.label_{_KINDS[case]}"), at, offset=(0, 62), bold=True)
        return self.reveal(f"land{case}.name", name, depth=NOTES)

    def show_valley(self) -> Move:
        rest = self.legs[PLATEAU]["rest"]
        x, y = Runner(rest).place(rest.steps)
        whole = Window(-0.55 * x, 1.45 * x, 1.3 * y, -0.6 * y)
        return self.to(2, land1=whole, land1_box=_LEFT._replace(right=1090))

    def name_valley(self) -> Move:
        rest, most = self.legs[PLATEAU]["rest"], self.stalls.largest_rate
        plateau = _label("plateau", Phrase("limits.label_plateau"), (0, 0), offset=(0, 56), bold=True)
        valley = _label("valley", Phrase("limits.sharp"), Runner(rest).place(rest.steps), offset=(0, 52))
        curvature = Phrase("limits.curvature", c=round(2 / most, -2))
        lines = (
            Text("scale", Phrase("limits.new_scale"), (1190, 380), 38, colour="muted"),
            Text("curvature", curvature, (1190, 520), 46, colour="rim"),
        )
        self.put("land1.places", (plateau, valley), depth=NOTES, hidden=True)
        self.put("valley.facts", lines, hidden=True)
        return self.fade_in("land1.places", "valley.facts")

    def write_cap(self) -> Move:
        words = Phrase("limits.cap", most=self.stalls.largest_rate)
        return self.reveal("valley.cap", Text("cap", words, (1190, 610), 46))

    def make_room_to_restart(self) -> list[Move]:
        self._set_leg(LOCAL, "cure")
        self.turn(loss3_box=_LEFT)
        return [self.fade_in("loss3"), self.fit_chart(LOCAL, "cure"), self.to(1.4, land3=self._wells)]

    def name_global(self) -> Move:
        cure = self.legs[LOCAL]["cure"]
        at, words = Runner(cure).place(cure.steps), Phrase("limits.label_global")
        return self.reveal("land3.global", _label("name", words, at, offset=(0, 62), bold=True), depth=NOTES)

    def line_up(self) -> Iterator[Move]:
        """Set the four landscapes side by side, with each ball where its run stopped."""
        self.turn(**{f"fade:land{case}": 1.0 for case in CASES})
        self.hide(*(layer for layer in self.showing("land") if not layer.endswith((".ground", ".ball"))))
        self.hide(*(f"land{case}" for case in CASES))
        self.turn(size=0.75, land1=self._plateau)
        for case, x in enumerate(_COLUMNS):
            box = Box.centred((x, 336), 256 if case == SADDLE else 350, 234)
            self._set_leg(case, "run", self.runs[case].steps)
            self.turn(**{f"land{case}_box": box})
            name = Text("name", Phrase(f"limits.label_{_KINDS[case]}"), (x, 192), 42, 0.5, bold=True)
            yield self.reveal(f"head{case}", [name, Line("frame", box.outline(), 2, colour="grid")])
            yield self.fade_in(f"land{case}")

    def explain_rings(self) -> Move:
        words = Text(
            "words", Phrase("limits.stalled"), (layout.LEFT + 34, 336), 34, middle=True, colour="muted"
        )
        return self.reveal("legend", (Dot("ring", (layout.LEFT + 10, 336), 20, hollow=True), words))

    def fill_row(self, row: str) -> Move:
        y, entries = _ROWS[row]
        cell = partial(Text, size=38, middle=True, wrap=True, bold=row == "cure")

        def cells(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("rule", ((layout.LEFT, y - 50), (layout.RIGHT, y - 50)), 2, colour="grid")
            yield cell("name", Phrase(f"limits.row_{row}"), (layout.LEFT, y), fit=230, colour="muted")
            for case, (x, entry) in enumerate(zip(_COLUMNS, entries, strict=True)):
                words, shown = Phrase(f"limits.{entry}"), ramp(4 * share, case, case + 1)
                yield cell(f"cell{case}", words, (x, y), align=0.5, fit=384, opacity=shown)

        return grow(self, f"table.{row}", cells, 2)

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(313, 795, layout.RIGHT, 915))
