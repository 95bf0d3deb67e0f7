"""Four runs whose losses go flat, three experiments on them, and the landscape under each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features
from gd_core.frames import Runner, graph, landed, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text
from gd_core.frames.text import Maths, Phrase
from gd_core.geometry import Array, Box, ContourGrid, Window, point
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, Move, Notation, Reading, box_result, grow, layout, take_steps

CASES = OSCILLATION, PLATEAU, SADDLE, LOCAL = range(4)
_CAUSES = "oscillation", "plateau", "saddle", "minimum"
# The loss at which all four runs stall, and the one at which a run leaves its chart.
_FLAT, _GONE = 1, -0.5
# The stretch of the second loss that holds its plateau and its minimum.
_SEARCHED = -20, 60
_COLUMNS = [Box(135 + 445 * case, 330, 495 + 445 * case, 860) for case in CASES]
_LEFT, _LAND = Box(135, 330, 740, 860), Box(930, 215, 1790, 860)
_label = partial(Text, size=42, align=0.5, middle=True, halo=True)


def _after(run: Trace, steps: int, lr: float) -> Trace:
    """More steps from where a run ended, until its loss leaves the chart."""
    more = descend(run.objective, run.points[-1].tolist(), lr, steps)
    return more.continued(int(np.argmax(more.losses < _GONE)) or steps)


@dataclass(frozen=True)
class Stalls:
    """The four runs, and for each experiment the runs that follow in each case."""

    runs: tuple[Trace, ...]
    experiments: dict[str, dict[int, list[Trace]]]

    @classmethod
    def of(cls, *runs: Trace, new_starts: tuple[float, float]) -> Self | None:
        swinging, slow, narrow, high = runs
        steps = swinging.steps
        if not all(r.steps == steps and np.allclose(r.losses[-steps // 3 :], _FLAT, atol=0.05) for r in runs):
            return None
        experiments = {
            "halved": {case: [_after(runs[case], steps // 2, runs[case].lr / 2)] for case in CASES},
            "more_steps": {case: [_after(runs[case], 3 * steps, runs[case].lr)] for case in CASES[1:]},
            "new_starts": {LOCAL: [descend(high.objective, x, high.lr, steps) for x in new_starts]},
        }
        ends = [leg.losses[-1] for tried in experiments.values() for legs in tried.values() for leg in legs]
        seen = ["falls" if end < _FLAT / 2 else "stays" if abs(end - _FLAT) < 0.1 else "" for end in ends]
        told = ["falls", "stays", "stays", "stays", "falls", "falls", "stays", "stays", "falls"]
        crosses = all((run.points[1:, -1] * run.points[:-1, -1])[:50].max() < 0 for run in (swinging, narrow))
        kinds = [place.kind for place in features(slow.objective, *_SEARCHED)]
        found = cls(runs, experiments)
        capped = narrow.lr > 0.9 * found.largest_rate
        return found if seen == told and crosses and capped and kinds == ["plateau", "minimum"] else None

    @property
    def steps(self) -> int:
        return self.runs[0].steps

    @property
    def slope(self) -> float:
        """The slope where the run on the plateau stalls."""
        return round(float(self.runs[PLATEAU].gradients[-1, 0]), 1)

    @property
    def rate_beyond_plateau(self) -> float:
        """The stability limit at the minimum that lies beyond the plateau."""
        f = self.runs[PLATEAU].objective
        return 2 / float(f.hessian(features(f, *_SEARCHED)[-1].x)[0, 0])

    @property
    def largest_rate(self) -> float:
        """The stability limit in the narrow valley."""
        return 2 / float(self.runs[SADDLE].objective.hessian(0, 0)[1, 1])


class LimitsBoard(Board):
    """Case i has the plots loss{i} and land{i}. Dial step{i} counts on through the experiment tried{i}."""

    def __init__(self, stalls: Stalls) -> None:
        super().__init__()
        self.stalls, self.runs = stalls, stalls.runs
        self.top = max(float(run.losses[0]) for run in self.runs)
        swing, flat, _, well = (1.2 * abs(float(run.points[0, 0])) for run in self.runs)
        lands = (
            self._heights(-swing, swing),
            self._heights(-flat, flat),
            Window(-0.7, 1.45, -0.07, 0.07),
            self._heights(-well, well),
        )
        for case in CASES:
            self.add_dials(**{f"tried{case}": "", f"step{case}": 0.15 * stalls.steps})
            self._add_chart(case)
            self._add_land(case, lands[case])

    def _heights(self, left: float, right: float) -> Window:
        return Window(left, right, 1.3 * _GONE, 1.24 * self.top)

    def _through(self, step: float) -> Window:
        return self._heights(-0.04 * step, 1.06 * step)

    def _legs(self, case: int, tried: str) -> list[Trace]:
        return [self.runs[case], *(self.stalls.experiments[tried][case] if tried else ())]

    def _so_far(self, case: int, d: Reading) -> Iterator[tuple[Runner, float]]:
        """Each leg that has begun, with its own count of steps."""
        step = d[f"step{case}"]
        for leg in self._legs(case, d[f"tried{case}"]):
            yield Runner(leg), min(step, leg.steps)
            if (step := step - leg.steps) <= 0:
                return

    def _over_chart(self, case: int, words: Phrase, rise: float, d: Reading) -> Iterator[Text]:
        window = d[f"loss{case}"]
        yield Text("words", words, (window.centre[0], window.top), 46, 0.5, offset=(0, -rise))

    def _add_chart(self, case: int) -> None:
        def series(d: Reading) -> Iterator[Shape]:
            parts: list[Array] = []
            for runner, step in self._so_far(case, d):
                losses, first = runner.run.losses[: landed(step) + 1], parts[-1][-1, 0] if parts else 0
                parts.append(np.column_stack([first + np.arange(len(losses)), losses]))
            points = np.vstack(parts)
            yield Line("series", points, 6, colour="ball")
            if points[-1, 1] < _GONE:
                yield Arrow("gone", point(points[-25]), point(points[-1]), 7, colour="ball")
            else:
                yield Dot("latest", point(points[-1]), 22, colour="ball")

        axes = Axes("axes", Phrase("readout.step"), Phrase("readout.loss"), grid=False, counts=True)
        self.add_plot(f"loss{case}", _COLUMNS[case], self._through(self.stalls.steps), axes)
        self.put(f"loss{case}.series", series)
        self.put(
            f"loss{case}.run", partial(self._over_chart, case, Phrase("limits.run", number=case + 1), 140)
        )

    def _add_land(self, case: int, window: Window) -> None:
        plot, run, corner = f"land{case}", self.runs[case], (window.right, window.top)
        up = Phrase("limits.stretched" if case == SADDLE else "limits.loss_axis")
        self.add_plot(plot, _LAND, window, Axes("axes", Maths("x"), up, grid=False), hidden=True)
        ground = self._contours(window) if case == SADDLE else graph(run.objective, window)
        formula = Text("formula", Notation(run.objective).definition, corner, 40, 1, offset=(0, -22))
        self.put(f"{plot}.ground", [*ground, formula], depth=BACK - 1)

        def ball(d: Reading) -> Iterator[Shape]:
            legs = list(self._so_far(case, d))
            (runner, step), stall = legs[-1], Runner(run).place(run.steps)
            rate = Phrase("name.rate", lr=runner.run.lr)
            yield _label("rate", rate, (window.centre[0], window.top), offset=(0, 50), colour="ball")
            if case == OSCILLATION:
                last = landed(step) if len(legs) == 1 else min(landed(step), 1)
                if last:
                    yield Arrow("hop", runner.place(last - 1), runner.place(last), 5, 24, colour="ball")
                yield Dot("before", runner.place(max(last - 1, 0)), 26, hollow=True, colour="ball")
            else:
                for leg, taken in legs:
                    heights = np.column_stack([leg.run.points, leg.run.losses])
                    width, opacity = (20, 0.3) if leg.on_curve else (5, 1)
                    yield Line("path", heights[: int(taken) + 1, :2], width, colour="ball", opacity=opacity)
                if len(legs) > 1:
                    yield Dot("stall", stall, 26, hollow=True, colour="ball")
            if runner.on_curve:
                yield from runner.slope(step, d.view, 0.6)
            yield from runner.ball(step, d.view)

        self.put(f"{plot}.ball", ball, depth=BALL)

    def _contours(self, window: Window) -> Iterator[Shape]:
        """Equal steps of loss, which crowd together on the walls of the valley."""
        grid, levels = ContourGrid(self.runs[SADDLE].objective, window), np.arange(0.5, 11, 0.5).tolist()
        for index, ring in enumerate(grid.bands(levels)):
            yield Area("band", ring, colour="curve", tint=shade((1 - index / len(levels)) ** 3))
        for contour in grid.lines(levels):
            yield Line("contour", contour, 2, faint=True, colour="curve", opacity=0.45)

    def run_on(
        self, cases: Sequence[int], seconds: float, step: int | None = None, speeding: float = 1
    ) -> Iterator[Move]:
        """Go on at one pace to this step, or else to the end of the experiment."""
        ends = [sum(leg.steps for leg in self._legs(case, self.dials[f"tried{case}"])) for case in cases]
        # The sign for a fast-forward goes beside the title, since the plots' own titles are long.
        above = _LAND._replace(top=layout.TITLE_BASELINE + 20)
        for case in cases:
            yield take_steps(self, step or max(ends), seconds, f"step{case}", speeding, above)

    def rewind(self, *cases: int, step: int | None = None) -> Move:
        to = float(self.stalls.steps if step is None else step)
        return self.to(0.4, **{f"step{case}": lambda _: to for case in cases})

    def draw_level(self) -> Iterator[Move]:
        def level(case: int, d: Reading, share: float) -> Iterator[Shape]:
            window, drawn = d[f"loss{case}"], min(len(CASES) * share - case, 1)
            if drawn > 0:
                ends = (window.left, _FLAT), (window.left + drawn * window.width, _FLAT)
                yield Line("level", ends, 3, dashed=True)

        for case in CASES:
            yield grow(self, f"loss{case}.level", partial(level, case), 2.8, depth=-1)

    def _write_cause(self, case: int, words: Phrase, colour: str) -> Move:
        def cause(d: Reading) -> Iterator[Shape]:
            return (replace(text, bold=True, colour=colour) for text in self._over_chart(case, words, 80, d))

        return self.reveal(f"loss{case}.cause", cause)

    def ask_causes(self) -> Iterator[Move]:
        return (self._write_cause(case, Phrase("limits.unknown"), "ink") for case in CASES)

    def name_cause(self, case: int) -> Move:
        return self._write_cause(case, Phrase(f"limits.label_{_CAUSES[case]}"), "curve")

    def begin(self, experiment: str, cases: Sequence[int]) -> Iterator[Move]:
        """Lengthen these charts for an experiment, and mark where each of its legs begins."""
        tried = self.stalls.experiments[experiment]
        last = self.stalls.steps + max(sum(leg.steps for leg in legs) for legs in tried.values())
        for case in cases:
            self.turn(**{f"tried{case}": experiment})
            starts = np.cumsum([leg.steps for leg in self._legs(case, experiment)[:-1]])
            marks = [Line("mark", ((x, 0), (x, self.top)), 3, colour="muted") for x in starts]
            at = starts.mean(), 1.12 * self.top
            name = _label("name", Phrase(f"limits.{experiment}"), at, align=at[0] / last, halo=False)
            yield self.reveal(f"loss{case}.experiment", [*marks, name], depth=-1)
            yield self.to(1, **{f"loss{case}": self._through(last)})

    def enlarge(self, case: int, *, wide: bool = False) -> Move:
        return self.to(0.8, **{f"loss{case}_box": _LEFT._replace(right=_LAND.right) if wide else _LEFT})

    def put_back(self, case: int) -> Move:
        return self.to(0.8, **{f"loss{case}_box": _COLUMNS[case]})

    def show_charts(self, dim: Sequence[int]) -> Iterator[Move]:
        return (self.fade_in(f"loss{case}", opacity=0.3 if case in dim else 1) for case in CASES)

    def uncover(self, case: int) -> Move:
        return self.fade_in(f"land{case}")

    def name_slope(self) -> Move:
        run, slope = self.runs[PLATEAU], self.stalls.slope
        at, length = Runner(run).place(run.steps), Phrase("limits.length", length=-slope * run.lr)
        lines = (
            _label("slope", Phrase("label.slope", slope=slope), at, offset=(120, -150), colour="slope"),
            _label("length", length, at, offset=(120, -92), colour="ball"),
        )
        return self.reveal("land1.slope", lines, depth=NOTES)

    def name_zigzag(self) -> Move:
        name = _label("name", Phrase("limits.zigzags"), point(self.runs[SADDLE].points[0]), align=0)
        return self.reveal("land2.zigzag", replace(name, offset=(34, 0), colour="ball"), depth=NOTES)

    def name_saddle(self) -> Move:
        tail = -0.3, -0.028
        name = _label("name", Phrase("limits.label_saddle"), tail, offset=(0, 30))
        marks = Dot("point", (0, 0), 16), Arrow("arrow", tail, (0, 0), 4, 14), name
        return self.reveal("land2.saddle", marks, depth=NOTES)

    def name_largest_rate(self) -> Move:
        window, words = self.dials["land2"], Phrase("limits.largest", most=self.stalls.largest_rate)
        at = window.centre[0], window.bottom
        return self.reveal("land2.cap", _label("cap", words, at, offset=(0, -50)), depth=NOTES)

    def name_minimum(self, kind: str, leg: int) -> Move:
        """Name the place where this leg of the last case ends."""
        run = self._legs(LOCAL, "new_starts")[leg]
        name = _label("name", Phrase(f"limits.label_{kind}"), Runner(run).place(run.steps), offset=(0, 66))
        return self.reveal(f"land3.{kind}", name, depth=NOTES)

    def mark_flats(self) -> Move:
        """Highlight the flat end of each leg of the last chart, in turn."""
        legs, steps = self._legs(LOCAL, "new_starts"), self.stalls.steps

        def flats(_: Reading, share: float) -> Iterator[Shape]:
            for index, leg in enumerate(legs):
                if (drawn := min(len(legs) * share - index, 1)) > 0:
                    ends = tuple(
                        ((index + part) * steps, leg.losses[-1]) for part in (0.4, 0.4 + 0.56 * drawn)
                    )
                    yield Line("flat", ends, 34, colour="ball", opacity=0.25)

        return grow(self, "loss3.flats", flats, 2.6, depth=-2)

    def make_room(self) -> Move:
        return self.to(0.8, **{f"loss{case}_box": _COLUMNS[case]._replace(bottom=730) for case in CASES})

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(310, 815, 1610, 930))
