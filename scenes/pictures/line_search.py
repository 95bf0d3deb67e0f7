"""A valley with the line of one step beside the loss along it, and whole runs in lanes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core import Ray, Trace
from gd_core.frames import LANDED, STYLES, landed, right_angle, round_contour, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Notation,
    Reading,
    gauge,
    grow,
    reframe,
    side_by_side,
)

_MAP, _CHART, _WIDE = Box(150, 180, 880, 830), Box(1040, 190, 1790, 830), Box(150, 180, 1790, 830)
# The baseline of the numbers under the plots.
_BELOW = 928
# The falls are measured at this multiple of their trial's rate, clear of its marker.
_ASIDE = 1.12
# The offset and alignment of each trial's rate on the chart.
_TRIAL_LABELS = ((-40, 0), 1), ((-6, -70), 1), ((0, 50), 0.15)


class Runs(NamedTuple):
    armijo: Trace
    exact: Trace
    conjugate: Trace

    @property
    def share(self) -> float:
        """How much of the first direction conjugate gradients add to the second."""
        old, new = self.exact.gradients[:2]
        return float(new @ new / (old @ old))

    def bear_out_the_story(self) -> bool:
        """The second trial falls a little and is rejected, and later searches keep other rates."""
        run = self.armijo
        second = run.objective.value(*run.points[0] - run.lr / 2 * run.gradients[0])
        return bool(
            min(run.points[0]) > 0
            and 0.9 < second / run.losses[0] < 1
            and run.rate(0) == run.lr / 4
            and len(set(map(run.rate, range(run.steps)))) > 1
        )


class SearchBoard(Board):
    """On the main plot the ball is at `step` of the run `shown`. Each lane's run has a dial for its step.

    The dial `rate` is a place on the first line. `tried` counts its trials, and `judged` those rejected.
    """

    runs: Runs

    def __init__(self, runs: Runs, valley: Valley, share: float) -> None:
        super().__init__()
        run = runs.armijo
        self.runs, self.bowl, self.share = runs, valley.loss, share
        self.definition = Notation(run.objective).definition
        self.ray = Ray(self.bowl, run.points[0], -run.gradients[0])
        self.far, self.first = float(run.points[0, 0]), run.lr
        self.add_dials(shown="armijo", step=0.0, rate=0.0, traced=0.0, tried=0.0, judged=1.0)
        self.add_dials(share=1.0, mixed=0.0, **{f"step_{name}": 0.0 for name in Runs._fields})
        lowest = self._place(1.1 * self.first)[1]
        self.whole = Window(-0.15 * self.far, 1.12 * self.far, lowest, 0.3 * self.far)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        self.add_plot("plot", _WIDE, self.whole.with_equal_scales(_WIDE), axes)
        self.put("plot.ground", self._ground(), depth=BACK - 1)
        self.put("plot.minimum", _minimum())
        self.put("plot.run", lambda d: self._path(d.shown, d.step), depth=BALL)
        line = Line("line", (self._place(0), self._place(1.08 * self.first)), 4, dashed=True)
        self.put("plot.line", line, depth=TRAIL, hidden=True)
        self.put("plot.contour", self._contour, depth=TRAIL, hidden=True)
        self.put("plot.probe", lambda d: [_probe(self._place(d.rate))], depth=STEP, hidden=True)
        self.put("plot.trials", partial(self._trials, on_map=True), depth=NOTES)
        self.put("rate", self._readout, hidden=True)
        self._put_chart()

    def _put_chart(self) -> None:
        window = Window(-0.04 * self.first, 1.12 * self.first, 0, 1.2 * self._loss(self.first))
        axes = Axes("axes", Maths("eta"), Phrase("line_search.along"), grid=False)
        self.add_plot("chart", _CHART, window, axes, hidden=True)
        self.put("chart.curve", lambda d: [self._graph("curve", d.traced * 1.05 * self.first)])
        self.put("chart.level", self._level, hidden=True)
        self.put("chart.level_name", self._level_name, hidden=True)
        self.put("chart.probe", lambda d: [_probe(self._on_chart(d.rate))], depth=STEP)
        self.put("chart.trials", partial(self._trials, on_map=False), depth=NOTES)
        self.put("chart.ball", self._ball_on_chart, depth=BALL)
        self.put("chart.demand", self._demand, depth=2, hidden=True)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def point_downhill(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            end = self._place(0.35 * share * self.first)
            yield Arrow("downhill", self._place(0), end, 8, colour="ball")
            yield _label("name", Phrase("line_search.downhill"), end, (70, 0), 0, "ball", ease(share, 0.6))

        return grow(self, "plot.downhill", draw, 1.6)

    def make_room(self) -> Move:
        return reframe(self, _MAP, self.whole)

    def define(self, key: str) -> Move:
        """Put a term in the upper left of the chart."""

        def draw(d: Reading) -> Iterator[Shape]:
            at = 0.38 * d.chart.right, 0.92 * d.chart.top
            yield Text("term", Term(f"line_search.{key}"), at, 46, 0.5, fit=0.62 * d.chart_box.width)

        return self.reveal(f"chart.{key}", draw, depth=NOTES)

    def try_rate(self, count: int) -> Move:
        return self.to(1.4, tried=float(count))

    def close_in(self) -> list[Move]:
        """Leave the first trial behind, so that the others can be told apart."""
        chart = Window(-0.03 * self.first, 0.86 * self.first, 0.5 * self._loss(0), 1.4 * self._loss(0))
        near = Window(0.55 * self.far, 1.08 * self.far, self._place(0.6 * self.first)[1], 0.17 * self.far)
        wider = self.to(1.2, chart=chart, chart_box=_CHART._replace(left=810, bottom=860))
        return [wider, reframe(self, Box(150, 190, 660, 860), near), self.fade_out("plot.minimum")]

    def measure_the_fall(self) -> Move:
        (rate, low), level = self._on_chart(self.first / 2), self._loss(0)
        edge, words = _ASIDE * rate, Phrase("line_search.actual", fall=level - low)
        corners = (1.08 * rate, level), (edge, level), (edge, low), (1.05 * rate, low)
        name = _label("name", words, (edge, low), (16, 14), 0, "curve")
        return self.reveal("chart.actual", (Line("bracket", corners, 5, colour="curve"), name))

    def look_lower(self) -> Move:
        return self.to(1.2, chart=replace(self.dials["chart"], bottom=self._promised(0.55 * self.first)[1]))

    def draw_the_tangent(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("line", (self._promised(0), self._promised(share * self.first / 2)), colour="slope")
            at, shown = self._promised(0.3 * self.first), ramp(share, 0.5, 0.8)
            yield _label("name", Phrase("line_search.tangent"), at, (-30, 26), 1, "slope", shown)

        return grow(self, "chart.tangent", draw, 2.0, 1)

    def draw_the_prediction(self) -> Move:
        """Beside the trial, on the same upright as the actual fall."""
        (rate, low), level = self._promised(self.first / 2), self._loss(0)
        top, end = (_ASIDE * rate, level), (_ASIDE * rate, low)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("guide", ((rate, level), (rate, low), end), 2, dashed=True, colour="muted")
            yield Arrow("fall", top, between(top, end, share), 5, colour="slope")
            words = Phrase("line_search.predicted", fall=level - low)
            yield _label("name", words, end, (26, -16), 0, "slope", share)

        return grow(self, "chart.fall", draw, 1.8, -1)

    def state_the_condition(self) -> list[Move]:
        window, least = self.dials["chart"], self._promised(self.first / 2, self.share)
        start, end = self._promised(0), self._promised(window.right, self.share)
        corners = np.array([start, end, (end[0], window.bottom), (0, window.bottom), start])
        passing = Area("passing", corners, colour="slope", tint=0.13)
        term = _label("term", Term("line_search.condition"), (0.02 * self.first, window.bottom), (0, -110), 0)
        rule = _label("rule", Phrase("line_search.accept"), term.at, (0, -56), 0)
        words, edge = Phrase("line_search.demanded", fall=start[1] - least[1]), (_ASIDE * least[0], least[1])
        name = _label("name", words, edge, (16, -14), 0)
        demanded = Dot("least", least, 22), Line("guide", (least, edge), 4), name
        return [
            self.reveal("chart.passing", (passing, term, rule), depth=BACK - 1),
            self.reveal("chart.demanded", demanded, depth=4),
        ]

    def trace_the_short_steps(self) -> Move:
        """The stretch of rates that pass, which on a parabola ends at 2(1 − c) times the best."""
        last = 2 * (1 - self.share) * self.runs.exact.rate(0)
        return grow(self, "chart.short", lambda _, s: [self._graph("passing", s * last, 13)], 2.2, 4)

    def open_lane(self, name: str, top: float, bottom: float, first: int = 0, *, headed: bool = True) -> Move:
        """A run on its own map, under its name and its loss. With no heading it is plain descent's."""
        dial, box, run = f"step_{name}", Box(110, top, 1810, bottom), getattr(self.runs, name)
        if self.has(name):
            self.turn(**{name: self._lane(box), f"{name}_box": box})
        else:
            self.add_plot(name, box, self._lane(box), hidden=True)

        def heading(d: Reading) -> Iterator[Shape]:
            steps, colour = landed(d[dial]), _style(name)[0]
            yield Text("name", Phrase(f"line_search.lane_{name}"), (box.left, top - 18), 46, colour=colour)
            loss = Phrase("readout.loss"), Numeral(float(run.losses[steps]), decimals=1)
            count = Phrase("line_search.searches"), Numeral(steps)
            if name == "armijo":
                rows = ((t, row) for t, last in enumerate(self._halvings()) for row in range(last + 1))
                trials = sum(_marked(d[dial] - t, row) > 0 for t, row in rows)
                count = Phrase("line_search.trials"), Numeral(trials)
            parts = *count, Maths("quad"), *loss
            yield from side_by_side(parts, (box.right, top - 18), 1, size=46, colour=colour)

        def corners(d: Reading) -> Iterator[Shape]:
            for t in range(1, min(landed(d[dial]), 6)) if name == "exact" else ():
                yield from self._corner(t, d)

        self.turn(**{dial: float(first)})
        self.put(f"{name}.ground", self._ground(), depth=BACK)
        self.put(f"{name}.minimum", _minimum(), depth=STEP)
        self.put(f"{name}.corners", corners, depth=STEP)
        self.put(f"{name}.run", lambda d: self._path(name if headed else "exact", d[dial]), depth=BALL)
        self.put(f"headings.{name}", heading, hidden=True)
        return self.fade_in(name, f"headings.{name}") if headed else self.fade_in(name)

    def close_lane(self, name: str) -> Move:
        return self.fade_out(name, f"headings.{name}")

    def write_below(self, words: Phrase, colour: str) -> Move:
        return self.reveal("below", Text("words", words, (960, 920), 44, 0.5, fit=1700, colour=colour))

    def descend(self, name: str, seconds: float) -> Move:
        """The steps speed up."""
        first, last = self.dials[f"step_{name}"] + 6, getattr(self.runs, name).steps + 6
        return self.to(seconds, **{f"step_{name}": lambda t: round(first * (last / first) ** t - 6, 6)})

    def list_the_trials(self) -> Move:
        """A column for each step's search, with a row for each rate."""
        run, halvings = self.runs.armijo, self._halvings()

        def searches(d: Reading) -> Iterator[Shape]:
            yield Text("step", Phrase("line_search.step"), (110, 610), 40, middle=True, colour="muted")
            for row in range(max(halvings) + 1):
                rate, y = Maths("eta = {lr}", lr=self.first / 2**row), 680 + 72 * row
                yield Text(f"rate{row}", rate, (110, y), 42, middle=True, colour="ball")
                yield Line("rule", ((350, y), (1810, y)), 2, faint=True, colour="muted")
            for t, last in enumerate(halvings):
                x = 350 + 1460 * (t + 0.5) / run.steps
                yield Text(f"step{t}", Numeral(t + 1), (x, 610), 40, 0.5, True, colour="muted")
                for row in range(last + 1):
                    marker, colour = ("cross", "ink") if row < last else ("circle", "ball")
                    shown = _marked(d.step_armijo - t, row)
                    yield Dot(
                        f"trial{t}_{row}", (x, 680 + 72 * row), 36, marker, colour=colour, opacity=shown
                    )

        def numbers(d: Reading) -> Iterator[Shape]:
            # The later steps are too short to number.
            for t in range(min(landed(d.step_armijo), 6)):
                at = point(run.points[t : t + 2].mean(axis=0))
                yield _label(f"step{t}", Numeral(t + 1), at, (0, 0))

        self.put("armijo.numbers", numbers, depth=NOTES)
        return self.reveal("searches", searches)

    def look_at_the_first_line(self) -> Move:
        """Clear both hidden plots, and put the ball back at the start."""
        kept = [f"plot.{name}" for name in ("ground", "axes", "run", "line", "probe")]
        kept += [f"chart.{name}" for name in ("axes", "curve", "probe", "ball")]
        self.settle([self.fade_in("plot", "chart")])
        self.hide("plot", "chart", *self.showing("plot.", "chart."))
        near = Window.centred((0.79 * self.far, 0), 0.54 * self.far, 0.1 * self.far)
        chart = Window(-0.025 * self.first, 0.6 * self.first, 0, 1.4 * self._loss(0))
        self.turn(shown="exact", step=0.0, rate=0.0, chart=chart, chart_box=_CHART)
        self.settle([reframe(self, _MAP, near), self.fade_in(*kept)])
        self.put("plot.ground", self._ground(0.15), depth=BACK - 1)
        return self.fade_in("plot", "chart", "rate")

    def turn_the_corner(self) -> Move:
        start, end = map(point, self.runs.exact.points[1:3])

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("next", start, between(start, end, share), 8, colour="ball")
            yield _label("name", Phrase("line_search.next_line"), end, (-24, 44), 1, "ball", share)
            yield from self._corner(1, d) if share > 0.4 else ()

        return grow(self, "plot.corner", draw, 1.4)

    def write_the_losses(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            run = self.runs.exact
            for t in range(min(landed(d.step_exact), 3) + 1):
                words, at = Phrase("line_search.loss", loss=run.losses[t]), point(run.points[t])
                yield _label(f"loss{t}", words, at, (0, 52 if t % 2 else -52), colour="curve")

        return self.reveal("exact.losses", draw, depth=NOTES)

    def mark_the_first_line(self) -> Move:
        origin, turn = map(point, self.runs.exact.points[:2])
        line = Line("line", (origin, between(origin, turn, 2)), 5, colour="ball")
        return self.reveal("conjugate.touched", (Line("contour", self._ring(turn), 6, colour="curve"), line))

    def squeeze(self, seconds: float, *, undo: bool = False) -> Move:
        """Narrow the scale of x until the contours are circles."""
        lane, (gentle, steep) = self._lane(self.dials["conjugate_box"]), np.diag(self.bowl.hessian())
        height = 0.34 * self.far
        width = lane.width * height / lane.height * float(np.sqrt(steep / gentle))
        return self.to(
            seconds, conjugate=lane if undo else Window.centred((0.05 * self.far, 0), width, height)
        )

    def draw_the_radius(self) -> Move:
        """The second line, and the angle that it makes with the first on the page."""
        origin, turn, end = self.runs.conjugate.points

        def line(_: Reading, share: float) -> Iterator[Shape]:
            tip = between(point(turn), point(end), share)
            yield Line("line", (point(turn), tip), 6, dashed=True, colour=STYLES["cg"].colour)

        def square(d: Reading) -> Iterator[Shape]:
            if (share := d["grown:conjugate.aim"]) > 0.2:
                a, b = (54 * way / np.hypot(*way * d.view.scale) for way in (origin - turn, end - turn))
                yield Line("square", turn + np.array([a, a + b, b]), 5)
                yield _label("first", Phrase("line_search.first"), point((origin + turn) / 2), (30, 0), 0)
                yield _label(
                    "name", Phrase("line_search.radius"), point((turn + end) / 2), (10, 56), opacity=share
                )

        move = grow(self, "conjugate.aim", line, 1.8, TRAIL)
        self.put("conjugate.square", square, depth=STEP)
        return move

    def name_the_lines(self) -> Move:
        origin, turn, end = self.runs.conjugate.points
        first = _label("first", Phrase("line_search.first"), point((origin + turn) / 2), (30, 20), 0)
        second = Text(
            "second", Term("line_search.second"), point((turn + end) / 2), 46, 0.5, True, (0, 66), halo=True
        )
        return self.reveal("conjugate.names", (first, second), depth=NOTES)

    def show_the_mix(self) -> Move:
        """Plain descent's next direction, with the dial `mixed` times the first direction added."""
        run, colour = self.runs.exact, STYLES["cg"].colour
        (old, new), (origin, start) = run.rate(0) * run.gradients[:2], map(point, run.points[:2])
        turn = point(start - new)

        def mix(d: Reading) -> Iterator[Shape]:
            end, shown = point(turn - d.mixed * old), ramp(d.mixed, 0, 0.05)
            yield Arrow("downhill", between(start, turn, 0.08), turn, 8, colour="ball")
            yield _label("plain", Phrase("line_search.downhill"), turn, (0, -44), 0.3, "ball")
            yield Arrow("last", origin, start, 8, 20)
            yield Arrow("sum", between(start, end, 0.07), end, 12, colour=colour, opacity=shown)
            yield Arrow("kept", turn, end, 8, opacity=shown)
            at, clear = between(turn, end, 0.4), ramp(d.mixed, 0.6 * self.runs.share, 0.8 * self.runs.share)
            words = Phrase("line_search.last", share=d.mixed)
            yield _label("share", words, at, (-36, -10), 1, opacity=clear)
            yield _label("old", Phrase("line_search.old"), start, (130, -70), 0)
            yield _label("name", Phrase("line_search.sum"), start, (-150, 50), 1, colour, shown)

        return self.reveal("conjugate.mix", mix, depth=NOTES)

    def state_the_share(self) -> Move:
        term = Text("term", Term("line_search.conjugate"), (110, 910), 44, fit=700)
        words = Phrase("line_search.share", share=self.runs.share)
        return self.reveal("share", (term, Text("share", words, (1810, 910), 44, 1, fit=980)))

    def _halvings(self) -> list[int]:
        run = self.runs.armijo
        return [round(np.log2(self.first / run.rate(t))) for t in range(run.steps)]

    def _lane(self, box: Box) -> Window:
        return Window(*self.far * np.array((-0.1, 1.08, -0.122, 0.122))).with_equal_scales(box)

    def _place(self, rate: float) -> Point:
        return point(self.ray.start + rate * self.ray.direction)

    def _loss(self, rate: float) -> float:
        return self.bowl.value(*self._place(rate))

    def _on_chart(self, rate: float) -> Point:
        return rate, self._loss(rate)

    def _promised(self, rate: float, share: float = 1) -> Point:
        """A point of the line that falls by this share of what the tangent does."""
        level, slope = self.ray.at_start
        return rate, level + share * slope * rate

    def _graph(self, name: str, last: float, width: float = 6) -> Line:
        points = np.array([self._on_chart(rate) for rate in np.linspace(0, last, 200).tolist()])
        return Line(name, points, width, colour="curve")

    def _ring(self, through: Point) -> Array:
        return round_contour(self.bowl.hessian(), (0, 0), through, np.linspace(0, 1, 241))

    def _ground(self, strength: float = 0.5) -> Iterator[Shape]:
        """Contours at even distances, one of which the first line touches."""
        for count in range(26, 0, -1):
            ring = self._ring(point(self.runs.exact.points[1] * count / 6))
            yield Area("band", ring, colour="curve", tint=shade(0.75 * (1 - count / 26) ** 2.5))
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=strength)

    def _contour(self, d: Reading) -> Iterator[Shape]:
        yield Line("contour", self._ring(self._place(d.rate)), 6, colour="curve")

    def _demand(self, d: Reading) -> Iterator[Shape]:
        yield Line("line", (self._promised(0), self._promised(d.chart.right, d.share)), 6)

    def _level(self, d: Reading) -> Iterator[Shape]:
        end = self._promised(d.chart.right, 0)
        yield Line("line", (self._promised(0), end), 3, dashed=True, colour="muted")

    def _level_name(self, d: Reading) -> Iterator[Shape]:
        end = self._promised(d.chart.right, 0)
        yield _label("name", Phrase("line_search.level"), end, (-6, -32), 1, "muted")

    def _path(self, name: str, step: float) -> Iterator[Shape]:
        (colour, marker), points, t = _style(name), getattr(self.runs, name).points, int(step)
        at = between(
            point(points[t]), point(points[min(t + 1, len(points) - 1)]), ramp(step - t, 0.25, LANDED)
        )
        yield Line("path", np.vstack([points[: t + 1], at]), 5, colour=colour)
        yield Dots("visited", points[: t + 1], 14, marker, colour=colour)
        yield Ball("ball", at, 36, marker, colour=colour)

    def _ball_on_chart(self, d: Reading) -> Iterator[Shape]:
        rate = getattr(self.runs, d.shown).rate(0) * ramp(d.step, 0.25, LANDED)
        yield Ball("ball", self._on_chart(rate), colour="ball")

    def _trials(self, d: Reading, *, on_map: bool) -> Iterator[Shape]:
        """Each appears as a ring, and is crossed out once it is rejected."""
        for index, (offset, align) in enumerate(_TRIAL_LABELS[: int(np.ceil(d.tried))]):
            rate = self.first / 2**index
            at = self._place(rate) if on_map else self._on_chart(rate)
            if rate > d.chart.right:
                continue
            age, shown = min(d.tried, d.judged) - index, ramp(d.tried - index, 0, 0.25)
            crossed = ramp(age, 0.6, 0.8)
            untested = shown * (1 - crossed) * (d.step < 0.7)
            yield Dot(f"trial{index}", at, 30, hollow=True, colour="ball", opacity=untested)
            yield Dot(f"cross{index}", at, 44, "cross", opacity=crossed)
            if not on_map:
                yield _label(f"rate{index}", Maths("eta = {lr}", lr=rate), at, offset, align, "ball", shown)

    def _readout(self, d: Reading) -> Iterator[Shape]:
        loss = Phrase("readout.loss"), Numeral(self._loss(d.rate), decimals=1)
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, decimals=2), (1150, _BELOW), "ball")
        yield from gauge("loss", *loss, (1480, _BELOW), "curve")

    def _corner(self, t: int, d: Reading) -> Iterator[Shape]:
        before, at, after = self.runs.exact.points[t - 1 : t + 2]
        return right_angle(point(at), point((before if t % 2 else after) - at), d.view)


def _marked(progress: float, row: int) -> float:
    """How far a trial's mark has appeared, this far through its step."""
    return ramp(progress, 0.07 * row, 0.07 * row + 0.05)


def _style(run: str) -> tuple[str, str]:
    return STYLES["cg" if run == "conjugate" else "gd"]


def _minimum() -> tuple[Shape, Shape]:
    return Dot("minimum", (0, 0), 26, "plus"), _label("name", Phrase("label.minimum"), (0, 0), (0, 58))


def _probe(at: Point) -> Dot:
    return Dot("probe", at, 30, hollow=True, colour="ball")


def _label(
    name: str,
    words: Content,
    at: Point,
    offset: Point,
    align: float = 0.5,
    colour: str = "ink",
    opacity: float = 1,
) -> Text:
    return Text(name, words, at, 38, align, True, offset, halo=True, colour=colour, opacity=opacity)
