"""A valley's contours, its two slices and their factors, as the learning rate and the curvatures change."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, landed, path_of
from gd_core.frames.shapes import Area, Axes, Dot, Dots, Line, Shape, Text, between
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_core.valleys import Valley, best_rate
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    TRAIL,
    Move,
    Reading,
    about,
    box_result,
    descent,
    even_rise,
    gauge,
    grow,
    in_heading,
    layout,
    put_bowl,
    put_goal,
    reframe,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: How many steps are compared while the rate changes.
SHOWN = 4

_WIDE, _ASIDE = Box(150, 200, 1790, 862), Box(150, 200, 960, 862)
_STACKED = {"gentle": Box(1130, 612, 1790, 862), "steep": Box(1130, 200, 1790, 450)}
_APART = {"gentle": Box(1076, 200, 1790, 750), "steep": Box(186, 200, 900, 750)}
_CURVATURES = {"gentle": "along", "steep": "across"}
_RESULT = Box(1090, 670, layout.RIGHT, 890)
_COLUMNS = 1170, 1360, 1540, 1740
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
        self.derive("valley", lambda d: _valley(d.along, d.across))
        self.derive("bowl", lambda d: d.valley.loss)
        self.derive("shown", self._shown)
        self.derive("moment", lambda d: min(d.step, d.shown.steps))
        self.derive("reached", lambda d: landed(d.moment))

        x, y = self.start
        window = Window.centred((0.45 * x, 0), 1.35 * abs(x), 2.7 * abs(y))
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        put_bowl(self, _WIDE, window, axes, lambda d: even_rise(d.bowl, abs(x) / 7))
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

        return grow(self, "plot.note_beeline", line, 1.4, TRAIL)

    def mark_steps(self) -> Move:
        words = Phrase("condition.steps", steps=self.read().shown.steps)
        label = Text("steps", words, (0, 0), 52, 0.5, offset=(0, -70), colour="ball", halo=True)
        return self.reveal("plot.note_steps", label, depth=NOTES)

    def move_aside(self) -> Move:
        x, _ = self.start
        return reframe(self, _ASIDE, Window.centred((0.42 * x, 0), 1.4 * abs(x), 0))

    def show_slices(self, *names: str, opacity: float = 1.0) -> Move:
        return self.fade_in(*names, *(f"{name}_words" for name in names), opacity=opacity)

    def place_slices(self, *, apart: bool) -> Iterator[Move]:
        """In two moves, so that they do not pass through each other."""
        half_way = _STACKED | {"steep": _APART["steep"]._replace(bottom=_STACKED["steep"].bottom)}
        for boxes in half_way, _APART if apart else _STACKED:
            yield self.to(0.7, **{f"{name}_box": box for name, box in boxes.items()})

    def write_update(self, name: str) -> Move:
        rules = {
            "steep": Maths("y <- y - eta dot slope({c} y) = (1 - rim({c}) eta) y", c=self.valley.across),
            "gentle": Maths("x <- x - eta dot slope(x) = (1 - eta) x"),
        }
        text = Text("rule", rules[name], (_APART[name].centre[0], 880), 50, 0.5)
        return self.reveal(f"updates.{name}", text)

    def mark_limit(self) -> Move:
        lines = (Phrase("condition.needs"), 510), (Maths("eta < display(2/{c})", c=self.valley.across), 610)
        texts = (Text(f"line{y}", content, (800, y), 48, 0.5, colour="rim") for content, y in lines)
        return self.reveal("updates.limit", texts)

    def mark_tie(self, lr: float, kept: float) -> Move:
        words = Phrase("condition.tie_label", kept=round(100 * kept))
        leader = Line("leader", ((lr, kept), (lr, 1.05)), 2.5, colour="ball")
        return self.reveal("factors.tie", (leader, Text("tie", words, (lr, 1.07), align=0.95, colour="ball")))

    def write_power(self, kept: float, steps: int) -> Move:
        power = Maths("{kept:.2f}^{steps} approx {left} %", kept=kept, steps=steps, left=100 - PERCENT)
        return self.reveal("factors.power", Text("power", power, (1 / self.valley.across, 0.6), 48, 0.5))

    def start_table(self) -> Move:
        heads = [_cell(0, 0, _STEEP, "rim"), _cell(0, 1, _GENTLE, "rim")]
        heads += [_cell(0, 3, Phrase("condition.steps_head"), "ball")]
        over = [("curvature", sum(_COLUMNS[:2]) / 2, "rim"), ("best", _COLUMNS[3], "ball")]
        heads += [Text(key, Phrase(f"condition.{key}"), (x, 190), align=0.5, colour=c) for key, x, c in over]
        rule = Line("rule", ((_RESULT.left, 262), (_RESULT.right, 262)), 2, colour="muted")
        return self.reveal("table.heads", (*heads, rule))

    def add_row(self, row: int, valley: Valley) -> Move:
        steps = tuned(valley, self.start).steps
        count = Numeral(steps) if steps < 100 else Phrase("condition.about", steps=about(steps))
        cells = _cell(row, 0, Numeral(valley.across)), _cell(row, 1, Numeral(valley.along))
        self.put(f"table.ratio{row}", _cell(row, 2, Numeral(valley.across / valley.along)), hidden=True)
        return self.reveal(f"table.row{row}", (*cells, _cell(row, 3, count, "ball")))

    def shade_rows(self, *rows: int) -> Move:
        boxes = (Box.centred((_RESULT.centre[0], _cell(row, 0, _STEEP).at[1] - 14), 750, 64) for row in rows)
        bands = (Area("band", box.outline(), colour="muted", opacity=0.16) for box in boxes)
        return self.reveal("table.shaded", bands, depth=-1)

    def name_ratio(self) -> Iterator[Move]:
        largest, smallest = Phrase("condition.largest"), Phrase("condition.smallest")
        ratio = Maths("kappa = display(rim({largest})/rim({smallest}))", largest=largest, smallest=smallest)
        at = _RESULT.centre[0], _RESULT.top - 24
        yield self.reveal("term", Text("term", Term("condition.term"), at, 46, 0.5))
        yield self.reveal("table.kappa", _cell(0, 2, Maths("kappa")))
        yield box_result(self, "result", ratio, _RESULT)

    def write_bound(self, line: int) -> Move:
        """One line of the reason that x gains less than 2/κ a step."""
        formula, y = (
            ("{gain} = eta times rim({gentle})", 230),
            ("{gain} < display(2/rim({steep})) times rim({gentle}) = display(2/kappa)", 420),
        )[line]
        gentle = _GENTLE if line else Phrase("condition.gentle_curvature")
        content = Maths(formula, gain=Phrase("condition.gain"), gentle=gentle, steep=_STEEP)
        return self.reveal(f"bound.line{line}", Text("line", content, (_RESULT.left, y), 50, fit=750))

    def _shown(self, d: Reading) -> Trace:
        return tuned(d.valley, self.start) if d.lr is None else _opening(d.bowl, self.start, d.lr, SHOWN)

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
                "curve", np.column_stack([places, d[_CURVATURES[name]] * places**2 / 2]), colour="curve"
            )

        def on_map(d: Reading) -> Iterator[Shape]:
            end = np.eye(2)[axis] * drawn_to(d)
            yield Line("slice", np.array([-end, end]), colour="curve")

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
                "curvature", words, Numeral(d[_CURVATURES[name]]), (box.left + 30, box.top - 20), "rim"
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
        axes = Axes("axes", Maths("eta"), Phrase("condition.sizes"), grid=False)
        self.add_plot("factors", _ASIDE, lambda d: Window(0, 2.3 / d.across, 0, 1.3), axes, hidden=True)
        self.put("factors.lines", _factor_lines, depth=1)
        self.put("factors.now", _factors_now, depth=2)
        self.put("factors.slower", _slower, hidden=True)
        self.put("factors.gain", _gain, hidden=True)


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


def _cell(row: int, column: int, content: Content, colour: str = "ink") -> Text:
    at = _COLUMNS[column], 240 + 76 * row
    return Text(f"cell{column}", content, at, 44 if row else 40, 0.5, colour=colour)


def _factor_lines(d: Reading) -> Iterator[Shape]:
    cap, rates = 2 / d.across, np.array([0, min(1 / d.across, d.traced), d.traced])
    yield Line("one", ((0, 1), (d.factors.right, 1)), 2.5, dashed=True, colour="muted")
    yield Line("cap", ((cap, 0), (cap, 1.3)), 4, dashed=True, colour="rim")
    yield Text("law", Phrase("condition.cap_label"), (cap, 1.22), align=1, offset=(-14, 0), colour="rim")
    for name, share, colour in ("gentle", 0.62, "ink"), ("steep", 0.38, "muted"):
        yield Line(name, np.column_stack([rates, abs(1 - rates * d[_CURVATURES[name]])]), 5, colour=colour)
        at, words = (share * cap, 1 - share * cap * d[_CURVATURES[name]]), Phrase(f"condition.{name}_line")
        yield Text(f"{name} name", words, at, align=1, offset=(-16, 44), colour=colour)


def _factors_now(d: Reading) -> Iterator[Shape]:
    ends = [(d.shown.lr, abs(1 - d.shown.lr * d[_CURVATURES[name]])) for name in _STACKED]
    yield Line("rate", ((d.shown.lr, 0), *ends), 2.5, colour="ball")
    yield Dots("factors", np.array(ends), 24, colour="ball")


def _slower(d: Reading) -> Iterator[Shape]:
    tie, cap = best_rate(d.bowl), 2 / d.across
    corners = (0, 1), (tie, 1 - tie * d.along), (cap, 1)
    yield Line("slower", corners, 20, colour="ball", opacity=0.4)


def _gain(d: Reading) -> Iterator[Shape]:
    """What x gains in a step is the gap between its factor and 1, which is widest at the cap."""
    cap = 2 / d.across
    wedge = np.array([(0, 1), (cap, 1), (cap, 1 - cap * d.along), (0, 1)])
    yield Area("wedge", wedge, colour="ball", opacity=0.45)
    yield from gauge("ratio", Maths("kappa ="), Numeral(d.across / d.along, 3), (cap / 20, 1.18))
    most = Numeral(cap * d.along, decimals=2)
    yield from gauge("gain", Phrase("condition.most_gain"), most, (cap / 20, 1.05), "ball")
