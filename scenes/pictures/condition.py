"""A valley's contours, its two slices and their factors, as the learning rate and the curvatures change."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, landed, path_of
from gd_core.frames.shapes import Arrow, Axes, Dot, Dots, Line, Shape, Text, between
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.valleys import Valley, best_rate
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    GENTLE,
    NOTES,
    STEEP,
    TRAIL,
    Move,
    Reading,
    about,
    box_result,
    descent,
    gauge,
    grow,
    in_heading,
    layout,
    put_goal,
    put_level_bowl,
    reframe,
    side_by_side,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: How many steps are compared while the rate changes.
SHOWN = 4

_WIDE, _ASIDE = Box(150, 200, 1790, 862), Box(150, 200, 960, 862)
_RIGHT, _CHART = Box(1130, 200, 1790, 820), Box(150, 280, 960, 820)
_STACKED = {"gentle": Box(1130, 612, 1790, 862), "sharp": Box(1130, 200, 1790, 450)}
_APART = {"gentle": Box(1076, 200, 1790, 750), "sharp": Box(186, 200, 900, 750)}
_CURVATURES = {"gentle": "along", "sharp": "across"}
_COLOURS = {"gentle": GENTLE, "sharp": STEEP}
_RISE = 10
_RESULT = Box(1090, 690, layout.RIGHT, 890)
_COLUMNS = 1170, 1360, 1530, 1730
# The same object for the same dials, so that the layers that read it are not redrawn.
_valley, _opening = lru_cache(maxsize=1)(Valley), lru_cache(maxsize=1)(descend)


@lru_cache(maxsize=8)
def tuned(valley: Valley, start: Point) -> Trace:
    """The run at the best rate, up to its arrival."""
    return valley.run_to_within(_near(start), start, best_rate(valley.loss))


def rounded(steps: int) -> int:
    """A long run's count is given roughly, since a rate just off the tie may save a step."""
    return steps if steps < 100 else about(steps)


class NarrowBoard(Board):
    """The dials `along` and `across` are the curvatures, and `lr` is the rate, or None for the best one.

    `slant` turns the second slice from across the valley (1) to along it (0).
    """

    def __init__(self, run: Trace, valley: Valley) -> None:
        super().__init__()
        self.runs, self.valley, self.start = (run,), valley, point(run.points[0])
        self.add_dials(along=valley.along, across=valley.along, lr=None, step=0.0, slope=0.0, traced=0.0)
        self.add_dials(slant=1.0, rise=_RISE, bearing=17.0)
        self.derive("valley", lambda d: _valley(d.along, d.across))
        self.derive("bowl", lambda d: d.valley.loss)
        self.derive("shown", self._shown)
        self.derive("moment", lambda d: min(d.step, d.shown.steps))
        self.derive("reached", lambda d: landed(d.moment))

        x, y = self.start
        window = Window.centred((0.18 * x, 0), 1.35 * abs(x), 2.7 * abs(y))
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        put_level_bowl(self, _WIDE, window, axes)
        self.put("rise", _rise)
        put_goal(self, lambda _: _near(self.start), Phrase("condition.arrived", percent=100 - PERCENT))
        self.put("plot.run", lambda d: descent(d.shown, d.step, d), depth=BALL)
        self.put("plot.shadows", _shadows, depth=TRAIL, hidden=True)
        self.put("function", _function)
        self.put("eta", lambda d: gauge("rate", Maths("eta ="), Numeral(d.shown.lr, 3), (660, 98)))
        self.put("count", lambda d: gauge("n", Phrase("readout.step"), Numeral(d.reached), (950, 98)))
        for axis, name in enumerate(_STACKED):
            self._put_slice(axis, name)
        self._put_factors()

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def draw_beeline(self) -> Move:
        def line(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("beeline", (self.start, between(self.start, (0, 0), share)), 3, dashed=True)
            at, words = between(self.start, (0, 0), 0.4), Phrase("condition.direct")
            yield Text("words", words, at, 38, offset=(10, -26), halo=True, opacity=share)
            at, words = (-0.45 * self.start[0], -self.start[1]), Phrase("condition.parameters")
            yield Text("names", words, at, 44, 0.5, halo=True, opacity=share)

        return grow(self, "plot.note_beeline", line, 1.4, TRAIL)

    def point_downhill(self) -> Move:
        """The direction against the gradient at the start, which turns as the bowl changes."""

        def arrow(d: Reading) -> Iterator[Shape]:
            gradient = np.array(d.bowl.gradient(*self.start))
            tip = point(self.start - 0.8 * abs(self.start[1]) * gradient / np.hypot(*gradient))
            yield Arrow("way", self.start, tip, 8, colour="ball")
            words = Phrase("condition.downhill")
            yield Text("words", words, tip, 38, 0.3, offset=(0, 56), halo=True, colour="ball")

        return self.reveal("plot.note_downhill", arrow, depth=TRAIL)

    def mark_steps(self, at: Point = (0, 0), rise: float = 70) -> Move:
        steps = self.read().shown.steps
        words = Phrase("condition.steps" if steps < 100 else "condition.about_steps", steps=rounded(steps))
        label = Text("steps", words, at, 52, 0.5, offset=(0, -rise), colour="ball", halo=True)
        return self.reveal("plot.note_steps", label, depth=NOTES)

    def move_aside(self, *, right: bool = False) -> Move:
        x, _ = self.start
        return reframe(self, _RIGHT if right else _ASIDE, Window.centred((0.42 * x, 0), 1.4 * abs(x), 0))

    def show_slices(self, *names: str, opacity: float = 1.0) -> Move:
        return self.fade_in(*names, *(f"{name}_words" for name in names), opacity=opacity)

    def place_slices(self, *, apart: bool) -> Iterator[Move]:
        """In two moves, so that they do not pass through each other."""
        half_way = _STACKED | {"sharp": _APART["sharp"]._replace(bottom=_STACKED["sharp"].bottom)}
        for boxes in half_way, _APART if apart else _STACKED:
            yield self.to(0.7, **{f"{name}_box": box for name, box in boxes.items()})

    def write_update(self, name: str) -> Move:
        rules = {
            "sharp": Maths("y <- y - eta dot slope({c} y) = (1 - run1({c}) eta) y", c=self.valley.across),
            "gentle": Maths("x <- x - eta dot slope(x) = (1 - eta) x"),
        }
        text = Text("rule", rules[name], (_APART[name].centre[0], 880), 50, 0.5)
        return self.reveal(f"updates.{name}", text)

    def mark_limit(self) -> Move:
        rule = Maths("eta < display(2/{c})", c=self.valley.across)
        needs = Text("needs", Phrase("condition.needs"), (1730, 270), 42, 0.5, colour="rim")
        return self.reveal("limit", (needs, Text("rule", rule, (1730, 376), 54, 0.5, colour="rim")))

    def count_steps(self) -> Iterator[Move]:
        """Say how many steps the run took, on the map and as a power of its factor."""
        d = self.read()
        kept, steps = 1 - d.shown.lr * d.along, rounded(d.shown.steps)
        power = Maths("{kept:.2f}^{steps} approx {left} %", kept=kept, steps=steps, left=100 - PERCENT)
        yield self.reveal("factors.power", Text("power", power, (1 / d.across, 0.53), 48, 0.5))
        yield self.mark_steps((0.42 * self.start[0], abs(self.start[1])), 60)

    def keep_lowest_contour(self) -> Move:
        """In bold, and at the same loss whatever the curvatures become."""
        angles = np.linspace(0, 2 * np.pi, 121)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])

        def ring(d: Reading) -> Iterator[Shape]:
            yield Line("ring", circle * np.sqrt(2 * _RISE / np.array([d.along, d.across])), 5, colour="level")

        return self.reveal("plot.lowest", ring)

    def rates_for(self, across: float) -> Window:
        return Window(0, 2.3 / across, 0, 1.25)

    def tabulate(self, valleys: Sequence[Valley]) -> Iterator[Move]:
        """Each valley's curvatures and steps. The layer table.ratios, hidden, fills the gap between."""
        over = Text("over", Phrase("condition.curvature"), (sum(_COLUMNS[:2]) / 2, 190), align=0.5)
        rule = Line("rule", ((_RESULT.left, 262), (_RESULT.right, 262)), 2, colour="muted")
        heads = [Phrase(f"condition.{key}") for key in ("most", "least", "steps_head")]
        ratios: list[Maths | Numeral] = [
            Maths("kappa"),
            *(Numeral(each.across / each.along) for each in valleys),
        ]
        self.put("table.ratios", (_cell(row, 2, each) for row, each in enumerate(ratios)), hidden=True)
        yield self.reveal("table.heads", (*_cells(0, *heads), over, rule))
        for row, valley in enumerate(valleys, 1):
            steps = rounded(tuned(valley, self.start).steps)
            count = Numeral(steps) if steps < 100 else Phrase("condition.about", steps=steps)
            yield self.reveal(
                f"table.row{row}", _cells(row, Numeral(valley.across), Numeral(valley.along), count)
            )

    def name_ratio(self) -> Iterator[Move]:
        words = {name: Phrase(f"condition.{name}") for name in ("largest", "smallest")}
        ratio = Maths("kappa = display(run1({largest})/curve({smallest}))", **words)
        at = _RESULT.centre[0], _RESULT.top - 24
        yield self.reveal("term", Text("term", Term("condition.term"), at, 46, 0.5))
        yield from (box_result(self, "result", ratio, _RESULT), self.fade_in("table.ratios"))

    def name_roles(self) -> Move:
        """What each direction does to the run."""
        (x, y), d = map(abs, self.start), self.read()
        caps, crawls = (
            Phrase("condition.caps", curvature=d.across),
            Phrase("condition.crawls", curvature=d.along),
        )
        marks = (
            Arrow("across", (0.1 * x, -y), (0.1 * x, y), colour=STEEP),
            Text("caps", caps, (0.2 * x, y), 44, 1, offset=(0, -50), colour=STEEP, halo=True),
            Arrow("along", (-x, -1.15 * y), (0, -1.15 * y), colour=GENTLE),
            Text("crawls", crawls, (-x / 2, -1.15 * y), 44, 0.5, offset=(0, 70), colour=GENTLE, halo=True),
        )
        return self.reveal("plot.note_roles", marks, depth=NOTES)

    def _shown(self, d: Reading) -> Trace:
        return tuned(d.valley, self.start) if d.lr is None else _opening(d.bowl, self.start, d.lr, SHOWN)

    def _put_slice(self, axis: int, name: str) -> None:
        """The loss on one axis, traced as the dial NAME_drawn draws that axis on the contours."""
        reach, top = 1.15 * abs(self.start[0]), 1.15 * self.valley.loss.value(*self.start)
        self.add_plot(name, _STACKED[name], Window(-reach, reach, -0.1 * top, top), hidden=True)
        self.add_dials(**{f"{name}_drawn": 0.0})

        def way(d: Reading) -> Array:
            angle = np.pi / 2 * (axis or d.slant)
            return np.array([np.cos(angle), np.sin(angle)])

        def curvature_of(d: Reading) -> float:
            return round(float(way(d) ** 2 @ (d.along, d.across)), 1)

        def drawn_to(d: Reading) -> float:
            return float(d[f"{name}_drawn"] * min(reach, np.sqrt(2 * top / curvature_of(d))))

        def axes(d: Reading) -> Iterator[Shape]:
            named = Axes("axes", Maths("xy"[axis]), Phrase(f"condition.{'xy'[axis]}_part"), grid=False)
            yield named if axis or not d.slant else Axes("axes", grid=False)

        def curve(d: Reading) -> Iterator[Shape]:
            places = np.linspace(-1, 1, 121) * drawn_to(d)
            yield Line(
                "curve", np.column_stack([places, curvature_of(d) * places**2 / 2]), colour=_COLOURS[name]
            )

        def on_map(d: Reading) -> Iterator[Shape]:
            yield Line("slice", np.outer((-1, 1), way(d) * drawn_to(d)), colour=_COLOURS[name])

        def run(d: Reading) -> Iterator[Shape]:
            runner = Runner(_part(d.shown, axis), scale=0.85)
            places = path_of(runner.run, np.arange(d.reached + 1))
            yield from runner.slope(d.moment, d.view, d.slope) if d.slope else ()
            yield Line("path", places, 3, colour="ball", opacity=0.7)
            yield Dots("visited", places, 15, colour="ball")
            yield from (*runner.stride(d.moment), *runner.ball(d.moment, d.view))

        def curvature(d: Reading) -> Iterator[Shape]:
            box, words = d[f"{name}_box"], Phrase("condition.curvature")
            return gauge(
                "curvature", words, Numeral(curvature_of(d)), (box.left + 130, box.top - 20), _COLOURS[name]
            )

        def factor(d: Reading) -> Iterator[Shape]:
            box, number = d[f"{name}_box"], Numeral(1 - d.shown.lr * d[_CURVATURES[name]], decimals=2)
            return gauge("factor", Phrase("condition.factor_label"), number, (box.right - 180, box.top - 20))

        self.put(f"plot.{name}", on_map, hidden=True)
        self.put(f"{name}.axes", axes, depth=BACK)
        self.put(f"{name}.curve", curve)
        self.put(f"{name}.run", run, depth=BALL, hidden=True)
        self.put(f"{name}_words.curvature", curvature)
        self.put(f"{name}_words.factor", factor, hidden=True)
        self.hide(f"{name}_words")

    def _put_factors(self) -> None:
        """The size of each factor against the rate, drawn as far as the share in the dial `traced`."""
        axes = Axes("axes", Maths("eta"), grid=False)
        self.add_plot("factors", _CHART, self.rates_for(self.valley.across), axes, hidden=True)
        self.put("factors.lines", _factor_lines, depth=1)
        self.put("factors.now", _factors_now, depth=2)
        self.put("factors.slower", _slower, hidden=True)
        self.put("factors.tie", _tie, hidden=True)
        self.put("key", _chart_words, hidden=True)


def _near(start: Point) -> float:
    return (1 - PERCENT / 100) * float(np.hypot(*start))


@lru_cache(maxsize=4)
def _part(run: Trace, axis: int) -> Trace:
    """One parameter's part of a run, as a descent of its own parabola."""
    curvature = float(run.objective.hessian(0, 0)[axis, axis])
    return descend(f"{curvature / 2}x^2", run.points[0, axis], run.lr, run.steps)


def _function(d: Reading) -> Iterator[Shape]:
    gentle = [] if d.along == 1 else [Numeral(d.along, 3)]
    steep = [] if d.across == 1 else [Numeral(d.across, 3)]
    name = Maths(r"{loss} med f(x, y) = 1/2 \(", loss=Phrase("readout.loss"))
    return in_heading([name, *gentle, Maths("x^2 + zws"), *steep, Maths(r"y^2 \)")])


def _shadows(d: Reading) -> Iterator[Shape]:
    """The ball's place on each slice."""
    (ball,) = Runner(d.shown).ball(d.moment, d.view)
    assert isinstance(ball, Dot)
    x, y = ball.at
    yield Line("drops", ((x, 0), (x, y), (0, y)), 3, dashed=True, colour="muted")
    yield from (Dot("shadow", at, 22, hollow=True, colour="ball") for at in ((x, 0), (0, y)))


def _rise(d: Reading) -> Iterator[Shape]:
    words = Phrase("condition.rise" if d.rise == _RISE else "condition.rescaled", rise=d.rise, bold=_RISE)
    yield Text("rise", words, (d.plot_box.left, d.plot_box.top - 20), 36)


def _cell(row: int, column: int, content: Content) -> Text:
    at, colour = (_COLUMNS[column], 242 + 82 * row), (STEEP, GENTLE, "ink", "ball")[column]
    return Text(f"cell {row} {column}", content, at, 44 if row else 40, 0.5, colour=colour)


def _cells(row: int, *contents: Content) -> Iterator[Shape]:
    return (_cell(row, column, content) for column, content in zip((0, 1, 3), contents, strict=True))


def _factor_lines(d: Reading) -> Iterator[Shape]:
    cap = 2 / d.across
    yield Line("one", ((0, 1), (d.factors.right, 1)), 2.5, dashed=True, colour="muted")
    yield Line("cap", ((cap, 0), (cap, 1)), 4, dashed=True, colour="rim")
    for name, last in ("gentle", d.traced * d.factors.right), ("sharp", d.traced * 1.05 * cap):
        rates = np.array([0, min(cap / 2, last), last])
        yield Line(
            name, np.column_stack([rates, abs(1 - rates * d[_CURVATURES[name]])]), colour=_COLOURS[name]
        )


def _chart_words(d: Reading) -> Iterator[Shape]:
    yield Text("sizes", Phrase("condition.sizes"), (90, 180), fit=900)
    for name, left in ("gentle", 150), ("sharp", 560):
        words, number = Phrase(f"condition.{name}_line"), Numeral(d[_CURVATURES[name]], 3)
        yield from gauge(name, words, number, (left, 244), _COLOURS[name])
    share, parts = 2 / d.across / d.factors.right, (Phrase("condition.cap_label"), Numeral(d.across, 3))
    yield from side_by_side(parts, (_CHART.left + share * _CHART.width, 912), share, colour="rim")


def _tie(d: Reading) -> Iterator[Shape]:
    lr = best_rate(d.bowl)
    kept = 1 - lr * d.along
    parts = Phrase("condition.tie_label"), Numeral(kept, decimals=2)
    yield Line("leader", ((lr, kept), (lr, 1.13)), 2.5, colour="ball")
    yield from side_by_side(parts, (lr, 1.16), lr / d.factors.right, colour="ball", size=44)


def _factors_now(d: Reading) -> Iterator[Shape]:
    ends = [(d.shown.lr, abs(1 - d.shown.lr * d[_CURVATURES[name]])) for name in _STACKED]
    yield Line("rate", ((d.shown.lr, 0), *ends), 2.5, colour="ball")
    yield Dots("factors", np.array(ends), 24, colour="ball")


def _slower(d: Reading) -> Iterator[Shape]:
    tie, cap = best_rate(d.bowl), 2 / d.across
    corners = (0, 1), (tie, 1 - tie * d.along), (cap, 1)
    yield Line("slower", corners, 20, colour="ball", opacity=0.4)
    at = 0.42 * cap, 1 - 0.42 * cap * d.along
    yield Text("name", Phrase("condition.slower"), at, 38, 0.5, offset=(0, 66), colour="ball")
