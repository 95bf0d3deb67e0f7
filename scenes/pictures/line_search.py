"""A valley with the line of one step beside the loss along it, and whole runs in lanes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core import Ray, Trace
from gd_core.frames import STYLES, landed, right_angle, round_contour, shade
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Text,
    between,
    ease,
    ramp,
)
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
_LADDER = Box(400, 625, 1810, 865)


class Runs(NamedTuple):
    """`lax` backtracks until the loss falls at all."""

    lax: Trace
    armijo: Trace
    exact: Trace
    conjugate: Trace

    @property
    def share(self) -> float:
        """How much of the first direction conjugate gradients add to the second."""
        old, new = self.exact.gradients[:2]
        return float(new @ new / (old @ old))

    def bear_out_the_story(self, late: int, share: float) -> bool:
        """Any fall keeps one rate and bounces, and Armijo's condition rejects that at step `late`."""
        run = self.lax
        predicted = run.rate(late) * run.gradients[late] @ run.gradients[late]
        return bool(
            min(run.points[0]) > 0
            and set(map(run.rate, range(run.steps))) == {run.lr / 4}
            and run.losses[late] - run.losses[late + 1] < share * predicted
            and self.armijo.losses[-1] < self.exact.losses[-1] < run.losses[-1]
        )


class SearchBoard(Board):
    """On the main plot the ball is `step` of the way to the rate `taken`. Each lane has its own step.

    The dial `rate` is a place on the line in view. `tried` counts its trials, and `judged` those rejected.
    """

    runs: Runs

    def __init__(self, runs: Runs, valley: Valley, share: float) -> None:
        super().__init__()
        run = runs.armijo
        self.runs, self.bowl, self.share = runs, valley.loss, share
        self.definition = Notation(run.objective).definition
        self.far, self.first = float(run.points[0, 0]), run.lr
        self.add_dials(taken=run.lr / 4, step=0.0, rate=0.0, traced=0.0, tried=0.0, judged=2.0)
        self.add_dials(share=1.0, mixed=0.0, **{f"step_{name}": 0.0 for name in Runs._fields})
        self._aim(0)
        lowest = self._place(1.1 * self.first)[1]
        self.whole = Window(-0.15 * self.far, 1.12 * self.far, lowest, 0.3 * self.far)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        self.add_plot("plot", _WIDE, self.whole.with_equal_scales(_WIDE), axes)
        self.put("plot.ground", self._ground(), depth=BACK - 1)
        self.put("plot.minimum", _minimum())
        self.put("plot.contour", self._contour, depth=TRAIL, hidden=True)
        self.put("plot.probe", lambda d: [_probe(self._place(d.rate))], depth=STEP, hidden=True)
        self.put("plot.trials", partial(self._trials, on_map=True), depth=NOTES)
        self.put("rate", self._readout, hidden=True)
        self._put_chart()

    def _put_chart(self) -> None:
        window = Window(-0.04 * self.first, 1.12 * self.first, 0, 1.2 * self._loss(self.first))
        axes = Axes("axes", Maths("eta"), Phrase("line_search.along"), grid=False)
        self.add_plot("chart", _CHART, window, axes, hidden=True)
        self.put("chart.level", self._level, hidden=True)
        self.put("chart.level_name", self._level_name, hidden=True)
        self.put("chart.probe", lambda d: [_probe(self._on_chart(d.rate))], depth=STEP)
        self.put("chart.trials", partial(self._trials, on_map=False), depth=NOTES)
        self.put("chart.demand", self._demand, depth=2, hidden=True)
        self._put_line()

    def _aim(self, step: int) -> None:
        self.ray = Ray(self.bowl, self.runs.lax.points[step], -self.runs.lax.gradients[step])

    def _put_line(self) -> None:
        """Draw again all that follows the line."""
        line = Line("line", (self._place(0), self._place(1.08 * self.first)), 4, dashed=True)
        self.put("plot.line", line, depth=TRAIL, hidden=True)
        self.put("plot.run", self._ball_on_map, depth=BALL)
        self.put("chart.curve", lambda d: [self._graph("curve", d.traced * 1.05 * self.first)])
        self.put(
            "chart.ball", lambda d: [Ball("ball", self._on_chart(_hopped(d)), colour="ball")], depth=BALL
        )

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

    def look_at_a_bounce(self, step: int) -> Move:
        """One step of the run that accepts any fall, without its first two trials."""
        self._return_to(
            step, "plot.minimum", "plot.trials", "chart.trials", "chart.level", "chart.level_name"
        )
        x, y = np.abs(self._place(0)).tolist()
        chart = Window(-0.015 * self.first, 0.48 * self.first, 0, 1.6 * self._loss(0))
        self.turn(
            tried=2.0, taken=self.first / 8, chart=chart, chart_box=_CHART._replace(left=810, bottom=860)
        )
        self.settle([reframe(self, Box(150, 190, 660, 860), Window(-0.4 * x, 1.25 * x, -1.5 * y, 1.5 * y))])
        self.put("plot.ground", self._ground(spacing=0.25), depth=BACK - 1)
        return self.fade_in("plot", "chart")

    def _return_to(self, step: int, *also: str) -> None:
        """Clear both hidden plots, and put the ball at the start of a step."""
        self.settle([self.fade_in("plot", "chart")])
        self.hide("plot", "chart", *self.showing("plot.", "chart."))
        self._aim(step)
        self._put_line()
        self.turn(step=0.0, rate=0.0)
        kept = "plot.ground", "plot.axes", "plot.run", "plot.line", "chart.axes", "chart.curve", "chart.ball"
        self.settle([self.fade_in(*kept, *also)])

    def measure_the_fall(self) -> Move:
        (rate, low), level = self._on_chart(self.first / 4), self._loss(0)
        edge, words = _ASIDE * rate, Phrase("line_search.actual", fall=level - low)
        bracket = Line("bracket", ((1.08 * rate, level), (edge, level), (edge, low), (1.05 * rate, low)), 5)
        return self.reveal("chart.actual", (bracket, _label("name", words, (edge, low), (16, 14), 0)))

    def look_lower(self) -> Move:
        return self.to(1.2, chart=replace(self.dials["chart"], bottom=self._promised(0.3 * self.first)[1]))

    def draw_the_tangent(self) -> list[Move]:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("line", (self._promised(0), self._promised(share * self.first / 4)), colour="slope")

        name = _label(
            "name", Phrase("line_search.tangent"), self._promised(0.13 * self.first), (-30, 26), 1, "slope"
        )
        return [grow(self, "chart.tangent", draw, 2.0, 1), self.reveal("chart.tangent_name", name)]

    def draw_the_prediction(self) -> Move:
        (rate, low), level = self._promised(self.first / 4), self._loss(0)
        top, end = (0.46 * self.first, level), (0.46 * self.first, low)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("guide", ((rate, level), (rate, low), end), 2, dashed=True, colour="muted")
            yield Arrow("fall", top, between(top, end, share), 6, colour="slope")
            words = Phrase("line_search.predicted", fall=level - low)
            yield _label("name", words, end, (0, 44), 1, "slope", share)

        return grow(self, "chart.fall", draw, 1.8, -1)

    def state_the_condition(self) -> Move:
        window = self.dials["chart"]
        edge = self._promised(0), self._promised(window.right, self.share)
        corners = np.array([*edge, (window.right, window.bottom), (0, window.bottom)])
        passing, corner = Area("passing", corners, colour="slope", opacity=0.12), (0, window.bottom)
        term = Text("term", Term("line_search.condition"), corner, 44, offset=(24, -90))
        rule = Text("rule", Phrase("line_search.accept"), corner, 38, offset=(24, -36))
        words = Phrase("line_search.demanded", percent=round(100 * self.share))
        demanded = Text("name", words, edge[1], 38, 1, offset=(-10, 50))
        return self.reveal("chart.passing", (passing, term, rule, demanded), depth=BACK - 1)

    def trace_the_short_steps(self) -> Move:
        """The stretch of rates that pass, which on a parabola ends at 2(1 − c) times the best."""
        way = self.ray.direction
        last = 2 * (1 - self.share) * float(way @ way / (way @ self.bowl.hessian() @ way))
        return grow(self, "chart.short", lambda _, s: [self._graph("passing", s * last, 13)], 1.8, 4)

    def open_lane(self, name: str, top: float, bottom: float, first: int = 0, *, headed: bool = True) -> Move:
        """A whole run on a map of its own, under its name and its loss."""
        dial, box, run = f"step_{name}", Box(110, top, 1810, bottom), getattr(self.runs, name)
        if self.has(name):
            self.turn(**{name: self._lane(box), f"{name}_box": box})
        else:
            self.add_plot(name, box, self._lane(box), hidden=True)

        def heading(d: Reading) -> Iterator[Shape]:
            steps, colour = landed(d[dial]), _style(name)[0]
            yield Text("name", Phrase(f"line_search.lane_{name}"), (box.left, top - 18), 46, colour=colour)
            loss = Phrase("readout.loss"), Numeral(float(run.losses[steps]), decimals=2)
            count = Phrase("line_search.searches"), Numeral(steps)
            parts = *count, Maths("quad"), *loss
            yield from side_by_side(parts, (box.right, top - 18), 1, size=46, colour=colour)

        def corners(d: Reading) -> Iterator[Shape]:
            for t in range(1, min(landed(d[dial]), 6)) if name == "exact" else ():
                yield from self._corner(t, d)

        self.turn(**{dial: float(first)})
        self.put(f"{name}.ground", self._ground(), depth=BACK)
        self.put(f"{name}.minimum", _minimum(), depth=STEP)
        self.put(f"{name}.corners", corners, depth=STEP)
        self.put(
            f"{name}.run",
            lambda d: self._path(name, d[dial], _style(name if headed else "exact")),
            depth=BALL,
        )
        self.put(f"headings.{name}", heading, hidden=True)
        return self.fade_in(name, f"headings.{name}") if headed else self.fade_in(name)

    def close_lanes(self, *names: str) -> list[Move]:
        return [self.fade_out(name, f"headings.{name}") for name in names]

    def descend(self, name: str, seconds: float) -> Move:
        """The steps speed up."""
        first, last = self.dials[f"step_{name}"] + 6, getattr(self.runs, name).steps + 6
        return self.to(seconds, **{f"step_{name}": lambda t: round(first * (last / first) ** t - 6, 6)})

    def list_the_trials(self, name: str) -> Move:
        """A column for each search: a cross at each rate that it rejects, and a dot at the last."""
        run, (left, top, right, bottom) = getattr(self.runs, name), _LADDER
        rows, columns = (
            np.linspace(top, bottom - 50, 4).tolist(),
            np.linspace(left, right - 40, run.steps).tolist(),
        )

        def draw(d: Reading) -> Iterator[Shape]:
            yield Text("step", Phrase("line_search.step"), (110, bottom + 30), 38, colour="muted")
            for row, y in enumerate(rows):
                yield Text(
                    f"rate{row}", Maths("eta = {lr}", lr=self.first / 2**row), (110, y), 38, middle=True
                )
                yield Line("row", ((left - 40, y), (right, y)), 2, faint=True, colour="muted", opacity=0.4)
            for t, x in enumerate(columns):
                yield Text(f"step{t}", Numeral(t + 1), (x, bottom + 30), 38, 0.5, colour="muted")
                halvings = round(np.log2(self.first / run.rate(t)))
                for row in range(halvings + 1):
                    if d[f"step_{name}"] > t + 0.1 * row:
                        taken = Dot(f"taken{t}", (x, rows[row]), 34, colour="ball")
                        yield taken if row == halvings else Dot("rejected", taken.at, 30, "cross")

        return self.reveal("ladder", draw)

    def look_at_the_first_line(self) -> Move:
        self._return_to(0, "plot.probe", "chart.probe")
        near = Window.centred((0.79 * self.far, 0), 0.54 * self.far, 0.1 * self.far)
        chart = Window(-0.025 * self.first, 0.54 * self.first, 0, 1.4 * self._loss(0))
        self.turn(taken=self.runs.exact.rate(0), chart=chart, chart_box=_CHART)
        self.settle([reframe(self, _MAP, near)])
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

    def compare_with_backtracking(self) -> Move:
        (before, after), rough = self.runs.exact.losses[:2], self.runs.armijo
        removed = Phrase("line_search.removes", percent=round(100 * (1 - after / before)))
        rival = Phrase("line_search.rival", loss=rough.losses[-1])
        notes = (
            Text("removes", removed, (110, 905), 44, colour="curve"),
            Text("rival", rival, (1810, 905), 44, 1),
        )
        return self.reveal("compared", notes)

    def state_the_bound(self) -> Move:
        words, colour = Phrase("line_search.bound"), STYLES["cg"].colour
        return self.reveal("bound", Text("bound", words, (110, 925), 42, colour=colour))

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
            yield Arrow("sum", start, end, 12, colour=colour, opacity=shown)
            yield Arrow("kept", turn, end, 8, opacity=shown)
            at, clear = between(turn, end, 0.5), ramp(d.mixed, 0.3 * self.runs.share, 0.45 * self.runs.share)
            yield _label("share", Phrase("line_search.last", share=d.mixed), at, (-36, -10), 1, opacity=clear)
            yield _label("old", Phrase("line_search.old"), start, (130, -70), 0)
            yield _label("name", Phrase("line_search.sum"), start, (-150, 50), 1, colour, shown)

        return self.reveal("conjugate.mix", mix, depth=NOTES)

    def state_the_share(self) -> Move:
        term = Text("term", Term("line_search.conjugate"), (110, 910), 44, fit=580)
        old, new = (self.runs.exact.gradients[:2] ** 2).sum(axis=1).tolist()
        share = Text("share", Phrase("line_search.share", new=new, old=old), (1810, 910), 44, 1, fit=1120)
        return self.reveal("share", (term, share))

    def _lane(self, box: Box) -> Window:
        return Window(*self.far * np.array((-0.1, 1.08, -0.12, 0.12))).with_equal_scales(box)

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

    def _ground(self, strength: float = 0.5, spacing: float = 1) -> Iterator[Shape]:
        """Contours at even distances, one of which the first line touches."""
        for count in range(26, 0, -1):
            ring = self._ring(point(self.runs.exact.points[1] * spacing * count / 6))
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

    def _path(self, name: str, step: float, style: tuple[str, str]) -> Iterator[Shape]:
        (colour, marker), points, t = style, getattr(self.runs, name).points, int(step)
        at = between(point(points[t]), point(points[min(t + 1, len(points) - 1)]), ease(step - t, 0.2, 0.78))
        yield Line("path", np.vstack([points[: t + 1], at]), 5, colour=colour)
        yield Dots("visited", points[: t + 1], 14, colour=colour)
        yield Ball("ball", at, 36, marker, colour=colour)

    def _ball_on_map(self, d: Reading) -> Iterator[Shape]:
        yield Line("path", (self._place(0), self._place(_hopped(d))), 5, colour="ball")
        yield Dot("start", self._place(0), 14, colour="ball")
        yield Ball("ball", self._place(_hopped(d)), colour="ball")

    def _trials(self, d: Reading, *, on_map: bool) -> Iterator[Shape]:
        """Each appears as a ring, and is crossed out once it is rejected."""
        for index in range(int(np.ceil(d.tried))):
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
                # The rate that is taken is named below the curve, and the others above the starting loss.
                above = (rate, max(at[1], self._loss(0))), (-30, -36) if index else (-44, 10), 1
                place, offset, align = (at, (-10, 48), 0) if rate == d.taken else above
                yield _label(
                    f"rate{index}", Maths("eta = {lr}", lr=rate), place, offset, align, "ball", shown
                )

    def _readout(self, d: Reading) -> Iterator[Shape]:
        loss = Phrase("readout.loss"), Numeral(self._loss(d.rate), decimals=1)
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, decimals=2), (1150, _BELOW), "ball")
        yield from gauge("loss", *loss, (1480, _BELOW), "curve")

    def _corner(self, t: int, d: Reading) -> Iterator[Shape]:
        before, at, after = self.runs.exact.points[t - 1 : t + 2]
        return right_angle(point(at), point((before if t % 2 else after) - at), d.view)


def _hopped(d: Reading) -> float:
    return float(d.taken * ease(d.step, 0.2, 0.78))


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
