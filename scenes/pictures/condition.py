"""A valley's contours, its two slices and their factors, as the learning rate and the curvatures change."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, landed, path_of
from gd_core.frames.shapes import Axes, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_core.valleys import Valley, best_rate
from gd_video import Board
from gd_video.picture import (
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
    extreme_slices,
    gauge,
    grow,
    in_heading,
    layout,
    put_goal,
    put_level_bowl,
    reframe,
    side_by_side,
    worked_ratio,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: How many steps are compared while the rate changes.
SHOWN = 4
#: Degrees. Half-way between the axes, the slices along x and y are alike.
TURN = -45

_WIDE, _ASIDE = Box(150, 200, 1790, 862), Box(150, 200, 960, 862)
_RIGHT, _CHART = Box(1130, 200, 1790, 820), _ASIDE._replace(bottom=820)
_STACKED = {"gentle": Box(1130, 612, 1790, 862), "steep": Box(1130, 200, 1790, 450)}
_APART = {"gentle": Box(1076, 200, 1790, 750), "steep": Box(186, 200, 900, 750)}
_CURVATURES = {"gentle": "along", "steep": "across"}
_COLOURS = {"gentle": GENTLE, "steep": STEEP}
_RISE = 10
_RESULT = Box(1090, 670, layout.RIGHT, 890)
_COLUMNS = 1140, 1270, 1395, 1545, 1750
_BOUND = (
    "{share} = eta times curve({gentle})",
    "eta < display(2/run1({steep}))",
    "{share} < 2 times display(curve({gentle})/run1({steep}))",
)
_STEEP, _GENTLE = Phrase("condition.steep"), Phrase("condition.gentle")
# The same object for the same dials, so that the layers that read it are not redrawn.
_valley, _opening = lru_cache(maxsize=1)(Valley), lru_cache(maxsize=1)(descend)


@lru_cache(maxsize=8)
def tuned(valley: Valley, start: Point) -> Trace:
    """The run at the best rate, up to its arrival."""
    return valley.run_to_within(_near(start), start, best_rate(valley.loss))


class NarrowBoard(Board):
    """The dials `along` and `across` are the curvatures, and `lr` is the rate, or None for the best one."""

    def __init__(self, run: Trace, valley: Valley) -> None:
        super().__init__()
        self.runs, self.valley, self.start = (run,), valley, point(run.points[0])
        self.add_dials(along=valley.along, across=valley.along, lr=None, step=0.0, slope=0.0, traced=0.0)
        self.add_dials(angle=0.0, gap=0.0, rise=_RISE, bearing=17.0)
        self.derive("valley", lambda d: _valley(d.along, d.across, d.angle))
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

    def mark_steps(self) -> Move:
        words = Phrase("condition.steps", steps=self.read().shown.steps)
        label = Text("steps", words, (0, 0), 52, 0.5, offset=(0, -70), colour="ball", halo=True)
        return self.reveal("plot.note_steps", label, depth=NOTES)

    def move_aside(self, *, right: bool = False) -> Move:
        x, _ = self.start
        return reframe(self, _RIGHT if right else _ASIDE, Window.centred((0.42 * x, 0), 1.4 * abs(x), 0))

    def turn_valley(self, angle: float) -> Iterator[Move]:
        """The start turns with it, and the window makes room for the whole run."""
        x, _ = self.start
        width, centre = (1.8, (0.13 * x, -0.3 * x)) if angle else (1.4, (0.42 * x, 0))
        yield reframe(self, _ASIDE, Window.centred(centre, width * abs(x), 0), 2.2)
        yield self.to(2.2, angle=float(angle))

    def slice_on_axes(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for axis, (name, offset) in enumerate((("x", (10, 60)), ("y", (90, -30)))):
                end, curvature = 3.4 * share * np.eye(2)[axis], round(d.bowl.hessian()[axis, axis], 6)
                words = Phrase("condition.slice", curvature=curvature)
                yield Line("slice", np.array([-end, end]), 7)
                yield Text(name, words, point(end), 44, 0.5, offset=offset, halo=True, opacity=share)

        return grow(self, "plot.note_axes", draw, 1.4)

    def slice_at_extremes(self) -> Iterator[Move]:
        yield grow(self, "plot.note_slices", partial(extreme_slices, "condition.slice", 3.2, 1), 2.4)
        yield self.reveal("worked.ratio", _ratio)

    def show_slices(self, *names: str, opacity: float = 1.0) -> Move:
        return self.fade_in(*names, *(f"{name}_words" for name in names), opacity=opacity)

    def place_slices(self, *, apart: bool) -> Iterator[Move]:
        """In two moves, so that they do not pass through each other."""
        half_way = _STACKED | {"steep": _APART["steep"]._replace(bottom=_STACKED["steep"].bottom)}
        for boxes in half_way, _APART if apart else _STACKED:
            yield self.to(0.7, **{f"{name}_box": box for name, box in boxes.items()})

    def write_update(self, name: str) -> Move:
        rules = {
            "steep": Maths("y <- y - eta dot slope({c} y) = (1 - run1({c}) eta) y", c=self.valley.across),
            "gentle": Maths("x <- x - eta dot slope(x) = (1 - eta) x"),
        }
        text = Text("rule", rules[name], (_APART[name].centre[0], 880), 50, 0.5)
        return self.reveal(f"updates.{name}", text)

    def mark_limit(self) -> Move:
        rule = Maths("eta < display(2/{c})", c=self.valley.across)
        return self.reveal("limit", Text("rule", rule, (1730, 350), 54, 0.5, colour="rim"))

    def mark_tie(self, lr: float, kept: float) -> Move:
        words = Phrase("condition.tie_label", kept=round(100 * kept))
        leader = Line("leader", ((lr, kept), (lr, 1.15)), 2.5, colour="ball")
        return self.reveal("factors.tie", (leader, Text("tie", words, (lr, 1.18), align=0.85, colour="ball")))

    def write_power(self, kept: float, steps: int) -> Move:
        power = Maths("{kept:.2f}^{steps} approx {left} %", kept=kept, steps=steps, left=100 - PERCENT)
        return self.reveal("factors.power", Text("power", power, (1 / self.valley.across, 0.6), 48, 0.5))

    def start_table(self) -> Move:
        names = _STEEP, _GENTLE, Maths("kappa"), Phrase("condition.best"), Phrase("condition.steps_head")
        over = Text("over", Phrase("condition.curvature"), (sum(_COLUMNS[:2]) / 2, 200), align=0.5)
        rule = Line("rule", ((_RESULT.left, 276), (_RESULT.right, 276)), 2, colour="muted")
        return self.reveal("table.heads", (*_cells(0, *names), over, rule))

    def add_row(self, row: int, valley: Valley) -> Move:
        run, ratio = tuned(valley, self.start), Numeral(valley.across / valley.along)
        count = Numeral(run.steps) if run.steps < 100 else Phrase("condition.about", steps=about(run.steps))
        cells = _cells(row, Numeral(valley.across), Numeral(valley.along), ratio, Numeral(run.lr, 3), count)
        return self.reveal(f"table.row{row}", cells)

    def name_ratio(self) -> Iterator[Move]:
        words = {name: Phrase(f"condition.{name}") for name in ("largest", "smallest")}
        ratio = Maths("kappa = display(run1({largest})/curve({smallest}))", **words)
        at = _RESULT.centre[0], _RESULT.top - 24
        yield self.reveal("term", Text("term", Term("condition.term"), at, 46, 0.5))
        yield box_result(self, "result", ratio, _RESULT)
        yield self.reveal("worked.bound", _bound(f"{_BOUND[2]} = display(2/kappa)", 290))
        yield self.reveal("worked.ratio", _ratio)

    def write_bound(self, line: int) -> Move:
        """One line of the reason that x covers less than 2/κ of its distance in a step."""
        return self.reveal(f"bound.line{line}", _bound(_BOUND[line], 290 + 210 * line))

    def mark_gap(self, key: str) -> Move:
        """Bracket the gap between x's factor and 1, at the share `gap` of the stability limit."""

        def draw(d: Reading) -> Iterator[Shape]:
            lr, (across, _) = d.gap * 2 / d.across, d.view.scale
            # A percentage, so that it is not mistaken for the rate.
            low, share = 1 - lr * d.along, Numeral(100 * lr * d.along, decimals=0)
            parts = Phrase(f"condition.{key}"), share, Phrase("condition.of_distance")
            yield Line("leader", ((lr, 1), (lr, 1.14)), 2.5, colour="ball")
            yield Line("gap", ((lr, 1), (lr, low)), 11, colour="ball")
            for y in 1, low:
                yield Line("end", ((lr - 18 / across, y), (lr + 18 / across, y)), 5, colour="ball")
            yield from side_by_side(parts, (lr, 1.18), lr / d.factors.right, colour="ball", size=44)

        return self.reveal("factors.gap", draw, depth=3)

    def _shown(self, d: Reading) -> Trace:
        start = point(d.valley.turned(self.start))
        return tuned(d.valley, start) if d.lr is None else _opening(d.bowl, start, d.lr, SHOWN)

    def _put_slice(self, axis: int, name: str) -> None:
        """The loss on one axis, traced as the dial NAME_drawn draws that axis on the contours."""
        reach, top = 1.15 * abs(self.start[0]), 1.15 * self.valley.loss.value(*self.start)
        axes = Axes("axes", Maths("xy"[axis]), Phrase("readout.loss"), grid=False)
        self.add_plot(name, _STACKED[name], Window(-reach, reach, -0.1 * top, top), axes, hidden=True)
        self.add_dials(**{f"{name}_drawn": 0.0})

        def drawn_to(d: Reading) -> float:
            return float(d[f"{name}_drawn"] * min(reach, np.sqrt(2 * top / d[_CURVATURES[name]])))

        def curve(d: Reading) -> Iterator[Shape]:
            places = np.linspace(-1, 1, 121) * drawn_to(d)
            yield Line(
                "curve",
                np.column_stack([places, d[_CURVATURES[name]] * places**2 / 2]),
                colour=_COLOURS[name],
            )

        def on_map(d: Reading) -> Iterator[Shape]:
            end = np.eye(2)[axis] * drawn_to(d)
            yield Line("slice", np.array([-end, end]), colour=_COLOURS[name])

        def run(d: Reading) -> Iterator[Shape]:
            runner = Runner(_part(d.shown, axis), scale=0.85)
            places = path_of(runner.run, np.arange(d.reached + 1))
            yield from runner.slope(d.moment, d.view, d.slope) if d.slope else ()
            yield Line("path", places, 3, colour="ball", opacity=0.7)
            yield Dots("visited", places, 15, colour="ball")
            yield from (*runner.stride(d.moment), *runner.ball(d.moment, d.view))

        def curvature(d: Reading) -> Iterator[Shape]:
            box, words = d[f"{name}_box"], Phrase(f"condition.{name}_label")
            return gauge(
                "curvature",
                words,
                Numeral(d[_CURVATURES[name]]),
                (box.left + 30, box.top - 20),
                _COLOURS[name],
            )

        def factor(d: Reading) -> Iterator[Shape]:
            box, number = d[f"{name}_box"], Numeral(1 - d.shown.lr * d[_CURVATURES[name]], decimals=2)
            return gauge("factor", Phrase("condition.factor_label"), number, (box.right - 180, box.top - 20))

        self.put(f"plot.{name}", on_map, hidden=True)
        self.put(f"{name}.curve", curve)
        self.put(f"{name}.run", run, depth=BALL, hidden=True)
        self.put(f"{name}_words.curvature", curvature)
        self.put(f"{name}_words.factor", factor, hidden=True)
        self.hide(f"{name}_words")

    def _put_factors(self) -> None:
        """The size of each factor against the rate, drawn as far as the rate in the dial `traced`."""
        window, axes = Window(0, 2.3 / self.valley.across, 0, 1.3), Axes("axes", Maths("eta"), grid=False)
        self.add_plot("factors", _CHART, window, axes, hidden=True)
        self.put("factors.lines", self._factor_lines, depth=1)
        self.put("factors.now", _factors_now, depth=2)
        self.put("factors.slower", _slower, hidden=True)
        self.put("cap", _chart_words, hidden=True)

    def _factor_lines(self, d: Reading) -> Iterator[Shape]:
        cap, first = 2 / d.across, 2 / self.valley.across
        yield Line("one", ((0, 1), (d.factors.right, 1)), 2.5, dashed=True, colour="muted")
        yield Line("cap", ((cap, 0), (cap, 1)), 4, dashed=True, colour="rim")
        # The steep line's name goes as that line moves away.
        names = (
            ("gentle", 0.62, d.traced, 1),
            ("steep", 0.38, d.traced * cap / first, ramp(cap / first, 0.9, 1)),
        )
        for name, share, last, shown in names:
            rates, colour = np.array([0, min(cap / 2, last), last]), _COLOURS[name]
            yield Line(name, np.column_stack([rates, abs(1 - rates * d[_CURVATURES[name]])]), colour=colour)
            at, words = (
                (share * first, 1 - share * first * d[_CURVATURES[name]]),
                Phrase(f"condition.{name}_line"),
            )
            yield Text(f"{name} name", words, at, 44, 1, offset=(-16, 60), colour=colour, opacity=shown)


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
    words = Phrase("condition.rise" if d.rise == _RISE else "condition.rescaled", rise=d.rise)
    yield Text("rise", words, (d.plot_box.left, d.plot_box.top - 20), 36)


def _cells(row: int, *contents: Content) -> Iterator[Shape]:
    for x, content, colour in zip(_COLUMNS, contents, (STEEP, GENTLE, "ink", "ink", "ball"), strict=True):
        yield Text(f"cell{x}", content, (x, 254 + 88 * row), 44 if row else 40, 0.5, colour=colour)


def _bound(formula: str, y: float) -> Text:
    words = {"share": Phrase("condition.share"), "gentle": _GENTLE, "steep": _STEEP}
    return Text("line", Maths(formula, **words), (_RESULT.left, y), 58, fit=750)


def _ratio(d: Reading) -> Iterator[Shape]:
    return worked_ratio(d.bowl, (_RESULT.left, 500), 62)


def _chart_words(d: Reading) -> Iterator[Shape]:
    x = float(Viewport(_CHART, d.factors).to_page((2 / d.across, 0))[0])
    yield Text("sizes", Phrase("condition.sizes"), (90, 180), fit=900)
    yield Text(
        "cap", Phrase("condition.cap_label"), (x, 912), align=2 / d.across / d.factors.right, colour="rim"
    )


def _factors_now(d: Reading) -> Iterator[Shape]:
    ends = [(d.shown.lr, abs(1 - d.shown.lr * d[_CURVATURES[name]])) for name in _STACKED]
    yield Line("rate", ((d.shown.lr, 0), *ends), 2.5, colour="ball")
    yield Dots("factors", np.array(ends), 24, colour="ball")


def _slower(d: Reading) -> Iterator[Shape]:
    tie, cap = best_rate(d.bowl), 2 / d.across
    corners = (0, 1), (tie, 1 - tie * d.along), (cap, 1)
    yield Line("slower", corners, 20, colour="ball", opacity=0.4)
