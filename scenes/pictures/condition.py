"""A valley's contours, its two slices and their factors, as the learning rate and the curvatures change."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, landed, path_of, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ramp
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
    reframe,
    side_by_side,
    take_steps,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: How many steps are compared while the rate changes.
SHOWN = 5
#: The rate that diverges, as a multiple of the stability limit.
OVER = 1.05
KAPPA = "kappa = display(run1({largest})/curve({smallest}))"

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 960, 862), Box(1130, 200, 1790, 820)
_STACKED = {"gentle": Box(1130, 612, 1790, 862), "sharp": Box(1130, 200, 1790, 470)}
_CURVATURES = {"gentle": "along", "sharp": "across"}
_COLOURS = {"gentle": GENTLE, "sharp": STEEP}
_RESULT = Box(1090, 720, layout.RIGHT, 900)
_COLUMNS = 1170, 1360, 1530, 1730
# The same object for the same dials, so that the layers that read it are not redrawn.
_valley, _opening = lru_cache(maxsize=1)(Valley), lru_cache(maxsize=1)(descend)


@lru_cache(maxsize=8)
def tuned(valley: Valley, start: Point, lr: float | None = None) -> Trace:
    """The run at this rate, or at the best one, up to its arrival."""
    return valley.run_to_within(_near(start), start, lr or best_rate(valley.loss))


def rounded(steps: int) -> int:
    """A long run's count is given roughly, since a rate just off the tie may save a step."""
    return steps if steps < 100 else about(steps)


class NarrowBoard(Board):
    """The dials `along` and `across` are the curvatures, and `lr` is the rate, or None for the best one.

    `slant` turns the second slice from across the valley (1) to along it (0). A run at a set rate stops
    after a few steps, unless `whole` is set. `raced` is the step of a pair.
    """

    def __init__(self, run: Trace, valley: Valley) -> None:
        super().__init__()
        self.runs, self.valley, self.start = (run,), valley, point(run.points[0])
        self.add_dials(along=valley.along, across=valley.along, lr=None, step=0.0, slope=0.0, traced=0.0)
        self.add_dials(slant=1.0, whole=False, raced=0.0)
        self.narrow, self.both = Valley(1, 10 * valley.across), Valley(10, 10 * valley.across)
        self.derive("valley", lambda d: _valley(d.along, d.across))
        self.derive("bowl", lambda d: d.valley.loss)
        self.derive("shown", self._shown)
        self.derive("moment", lambda d: min(d.step, d.shown.steps))
        self.derive("reached", lambda d: landed(d.moment))

        x, y = self.start
        window = Window.centred((0.18 * x, 0), 1.35 * abs(x), 2.7 * abs(y))
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        self.add_plot("plot", _WIDE, window.with_equal_scales(_WIDE), axes)
        self.put("plot.ground", lambda d: _rings(d.valley, d.plot), depth=BACK - 1)
        self.put("plot.levels", _levels, depth=1)
        put_goal(self, lambda _: _near(self.start), Phrase("condition.arrived", percent=PERCENT))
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

    def point_downhill(self) -> Move:
        """The direction against the gradient at the start, which turns as the bowl changes."""

        def arrow(d: Reading) -> Iterator[Shape]:
            gradient = np.array(d.bowl.gradient(*self.start))
            tip = point(self.start - 0.8 * abs(self.start[1]) * gradient / np.hypot(*gradient))
            yield Arrow("way", self.start, tip, 8, colour="ball")
            words = Phrase("condition.downhill")
            yield Text("words", words, tip, 38, 0.3, offset=(0, 56), halo=True, colour="ball")

        return self.reveal("plot.note_downhill", arrow, depth=TRAIL)

    def mark_steps(self) -> Move:
        words = _steps(self.read().shown.steps)
        at = 0.42 * self.start[0], abs(self.start[1])
        label = Text("steps", words, at, 56, 0.5, offset=(0, -30), colour="ball", halo=True)
        return self.reveal("plot.note_steps", label, depth=NOTES)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=self.dials["plot_box"])

    def move_aside(self) -> Move:
        x, _ = self.start
        return reframe(self, _ASIDE, Window.centred((0.42 * x, 0), 1.4 * abs(x), 0))

    def show_slices(self, *names: str, opacity: float = 1.0) -> Move:
        return self.fade_in(*names, *(f"{name}_words" for name in names), opacity=opacity)

    def recall_first_valley(self) -> Move:
        rings = [Line("ring", level**0.5 * _ring(self.valley), 4, dashed=True) for level in (1, 2, 3)]
        at = 0.42 * self.start[0], -1.5 * abs(self.start[1])
        name = Text("name", Phrase("condition.first"), at, 38, 0.5, True, halo=True)
        return self.reveal("plot.first", (*rings, name), depth=0.5)

    def widen_rates(self, valley: Valley) -> Move:
        """Stretch the axis of rates, until this valley's stability limit is near its end."""
        return self.to(2, factors=_rates_window(valley))

    def mark_limit(self) -> Move:
        rule = Maths("eta < 2 slash {c}", c=self.valley.across)
        parts = Phrase("condition.needs"), rule
        return self.reveal("limit", side_by_side(parts, (_ASIDE.centre[0], 176), 0.5, size=48, colour="rim"))

    def head_table(self) -> Move:
        over = Text("over", Phrase("condition.curvature"), (sum(_COLUMNS[:2]) / 2, 190), align=0.5)
        rule = Line("rule", ((_RESULT.left, 262), (_RESULT.right, 262)), 2, colour="muted")
        heads = [Phrase(f"condition.{key}") for key in ("most", "least", "steps_head")]
        return self.reveal("table.heads", (*_cells(0, *heads), over, rule))

    def add_row(self, row: int, valley: Valley) -> Move:
        """A valley's curvatures and steps. Its ratio is hidden until it has a name."""
        steps, ratio = rounded(tuned(valley, self.start).steps), Numeral(valley.across / valley.along)
        count = Numeral(steps) if steps < 100 else Phrase("condition.about", steps=steps)
        self.put(f"table.ratio{row}", _cell(row, 2, ratio), hidden=True)
        return self.reveal(
            f"table.row{row}", _cells(row, Numeral(valley.across), Numeral(valley.along), count)
        )

    def light_rows(self, *numbers: int) -> Move:
        rows = [Box(_RESULT.left, 193 + 82 * row, _RESULT.right, 263 + 82 * row) for row in numbers]
        bands = [Area("band", row.outline(), colour="ball", opacity=0.1) for row in rows]
        edges = [Line("edge", row.outline(), 4, colour="ball") for row in rows]
        return self.reveal("table.alike", (*bands, *edges), depth=BACK)

    def name_ratio(self) -> Iterator[Move]:
        ratio = Maths(KAPPA, **_ends("largest", "smallest"))
        at = _RESULT.centre[0], _RESULT.top - 24
        yield self.reveal("term", Text("term", Term("condition.term"), at, 46, 0.5))
        yield self.reveal("table.kappa", _cell(0, 2, Maths("kappa")))
        yield box_result(self, "result", ratio, _RESULT)
        yield self.fade_in(*(f"table.ratio{row}" for row in range(1, 5)))

    def pair_valleys(self) -> Move:
        """Two valleys with the same limit on η, each over a bar of the way that x has come."""
        x, y = self.start
        for index, valley in enumerate((self.both, self.narrow)):
            name, box = f"pair{index}", Box(130 + 880 * index, 205, 910 + 880 * index, 640)
            window = Window.centred((x / 2, 0), 1.2 * abs(x), 2.3 * abs(y)).with_equal_scales(box)
            run, view = tuned(valley, self.start), Viewport(box, window)
            self.add_plot(name, box, window, hidden=True)
            self.put(f"{name}.ground", tuple(_rings(valley, window)), depth=BACK - 1)
            self.put(f"{name}.run", partial(_race, run), depth=BALL)
            self.put(f"{name}.minimum", Dot("minimum", (0, 0), 28, "plus"), depth=BALL + 1)
            self.put(f"bars.bar{index}", partial(_bar, run, view))
            label = partial(Text, f"label{index}", size=54, align=0.5)
            sharp, gentle = valley.across, valley.along
            head = Maths("kappa = run1({a}) slash curve({b}) = {k}", a=sharp, b=gentle, k=sharp / gentle)
            self.put(f"bars.head{index}", label(head, (box.centre[0], 185), size=52))
            share, at, ratio = run.lr * gentle, (box.centre[0], 782), sharp / gentle
            words = Phrase("condition.covered", lr=run.lr, gentle=gentle, share=100 * share)
            self.put(f"shares.share{index}", label(words, at, colour=GENTLE))
            words = Phrase("condition.below", share=100 * share, ratio=ratio, bound=200 / ratio)
            edge = float(view.to_page((x * (1 - 2 / ratio), 0))[0])
            limit = Line("limit", ((edge, 646), (edge, 722)), 5, colour="rim")
            self.put(f"bounds.bound{index}", (label(words, at, colour="rim"), limit), depth=NOTES)
            self.put(f"counts.count{index}", partial(_steps_taken, run, at))
            tops = view.to_page(np.vstack([run.points[:2], (0, 0)])).tolist()
            drops = [Line("drop", ((u, v + 20), (u, 658)), 3, dashed=True, colour="muted") for u, v in tops]
            self.put(f"drops.drops{index}", drops, depth=TRAIL)
        self.hide("bars", "drops", "shares", "bounds", "counts")
        return self.fade_in("pair0", "pair1", "bars")

    def write_under(self, name: str, *formulas: str) -> Move:
        keys = "share_name", "largest", "smallest"
        parts = [Maths(text, **_ends(*(key for key in keys if key in text))) for text in formulas]
        if len(parts) == 1:
            return self.reveal(name, Text(name, parts[0], (960, 880), 48, 0.5))
        return self.reveal(name, side_by_side(parts, (960, 880), 0.5, size=48))

    def _shown(self, d: Reading) -> Trace:
        whole = d.lr is None or d.whole
        return tuned(d.valley, self.start, d.lr) if whole else _opening(d.bowl, self.start, d.lr, SHOWN)

    def _put_slice(self, axis: int, name: str) -> None:
        """The loss on one axis, traced as the dial NAME_drawn draws that axis on the contours."""
        reach, top = 1.15 * abs(self.start[0]), 1.35 * self.valley.loss.value(*self.start)
        self.add_plot(name, _STACKED[name], Window(-reach, reach, -0.1 * top, top), hidden=True)
        self.add_dials(**{f"{name}_drawn": 0.0})

        def way(d: Reading) -> Array:
            angle = np.pi / 2 * (axis or d.slant)
            return np.array([np.cos(angle), np.sin(angle)])

        def curvature_of(d: Reading) -> float:
            return round(float(way(d) ** 2 @ (d.along, d.across)), 1)

        def drawn_to(d: Reading) -> float:
            return float(d[f"{name}_drawn"] * min(reach, np.sqrt(2 * d[name].top / curvature_of(d))))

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
            words, at = Phrase(f"condition.{_CURVATURES[name]}"), ((0.6, -0.8), (0.4, -4))[axis]
            shown = d.sharp_drawn if axis else 1 - ramp(d.slant, 0, 0.1)
            yield Text("name", words, at, 38, halo=True, colour=_COLOURS[name], opacity=shown)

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
                "curvature", words, Numeral(curvature_of(d)), (box.left + 50, box.top - 20), _COLOURS[name]
            )

        def factor(d: Reading) -> Iterator[Shape]:
            box, number = d[f"{name}_box"], Numeral(1 - d.shown.lr * d[_CURVATURES[name]], decimals=2)
            sharp = Maths("1 - run1({c}) eta =", c=self.valley.across)
            parts = Phrase("condition.factor_label"), sharp if axis else Maths("1 - eta ="), number
            return side_by_side(parts, (layout.RIGHT, box.top - 20), 1, size=38)

        self.put(f"plot.{name}", on_map, hidden=True)
        self.put(f"{name}.axes", axes, depth=BACK)
        self.put(f"{name}.curve", curve)
        self.put(f"{name}.run", run, depth=BALL, hidden=True)
        self.put(f"{name}_words.curvature", curvature)
        self.put(f"{name}_words.factor", factor, hidden=True)
        self.hide(f"{name}_words")

    def _put_factors(self) -> None:
        """The size of each factor against the rate, drawn up to the present rate until `traced` is 1."""
        axes = Axes("axes", Maths("eta"), Phrase("condition.sizes"), grid=False)
        self.add_plot("factors", _CHART, _rates_window(self.valley), axes, hidden=True)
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
    return in_heading([name, *gentle, Maths("curve(x^2) + zws"), *steep, Maths(r"run1(y^2) \)")])


def _shadows(d: Reading) -> Iterator[Shape]:
    """The ball's place on each slice."""
    (ball,) = Runner(d.shown).ball(d.moment, d.view)
    assert isinstance(ball, Dot)
    x, y = ball.at
    yield Line("drops", ((x, 0), (x, y), (0, y)), 3, dashed=True, colour="muted")
    yield from (Dot("shadow", at, 22, hollow=True, colour="ball") for at in ((x, 0), (0, y)))


def _rates_window(valley: Valley) -> Window:
    return Window(0, 2.3 / valley.across, 0, 1.38)


def _race(run: Trace, d: Reading) -> Iterable[Shape]:
    # A long run's path is drawn finely, so the first step comes from a short one.
    shown = run if d.raced > 1 else descend(run.objective, run.points[0], run.lr, SHOWN)
    return descent(shown, min(d.raced, run.steps), d)


def _steps(steps: int) -> Phrase:
    return Phrase("condition.steps" if steps < 100 else "condition.about_steps", steps=rounded(steps))


def _steps_taken(run: Trace, at: Point, d: Reading) -> Iterator[Shape]:
    if d.raced >= run.steps:
        return iter([Text("steps", _steps(run.steps), at, 54, 0.5, colour="ball")])
    parts = Phrase("condition.steps_taken"), Numeral(landed(d.raced))
    return side_by_side(parts, at, 0.5, size=54, colour="ball")


def _bar(run: Trace, view: Viewport, d: Reading) -> Iterator[Shape]:
    """The way along the valley, divided into the steps that have been taken."""
    *ends, goal = view.to_page(np.vstack([run.points[: landed(d.raced) + 1], (0, 0)]))[:, 0].tolist()
    whole = Box(ends[0], 658, goal, 708)
    yield Area("covered", whole._replace(right=ends[-1]).outline(), colour=GENTLE)
    for before, end in pairwise(ends):
        # The divisions fade as the steps become too short to tell apart.
        shown = ramp(end - before, 3, 9)
        yield Line("bite", ((end, whole.top), (end, whole.bottom)), 2.5, colour="paper", opacity=shown)
    yield Line("frame", whole.outline(), 3)


def _interval(valley: Valley) -> float:
    """The loss from one contour to the next. It grows with the walls, so that they never merge."""
    return float(
        np.interp(valley.across, (10, 100), (20, 60)) * np.interp(valley.along, (1, 10), (1, 10 / 3))
    )


def _ring(valley: Valley) -> Array:
    """The first contour."""
    angles = np.linspace(0, 2 * np.pi, 181)
    # Corners crowd at a ring's waist, which is all that the plot shows of a long one.
    angles += 0.4 * np.sin(2 * angles)
    radii = np.sqrt(2 * _interval(valley) / np.array([valley.along, valley.across]))
    ring: Array = radii * np.column_stack([np.cos(angles), np.sin(angles)])
    return ring


def _rings(valley: Valley, window: Window) -> Iterator[Shape]:
    """Evenly spaced contours, out to the window's corners."""
    ring, count = _ring(valley), float(valley.loss.values(*window.outline().T).max()) / _interval(valley)
    for level in range(int(count) + 1, 0, -1):
        tint = 0.7 * shade(1 - (level - 1) / max(count, 10))
        yield Area("band", level**0.5 * ring, colour="curve", tint=tint)
        # A very narrow valley has room for only every other contour.
        if shown := 0.5 * (level % 2 or 1 - ramp(valley.across / valley.along, 15, 30)):
            yield Line("contour", level**0.5 * ring, 2.5, faint=True, colour="curve", opacity=shown)
        # A round bowl has room for another contour between each two.
        if half := 0.5 * (1 - ramp(valley.across, 1, 3)):
            yield Line("half", (level - 0.5) ** 0.5 * ring, 2.5, faint=True, colour="curve", opacity=half)


def _levels(d: Reading) -> Iterator[Shape]:
    """The losses of the first contours, clear of the run and of the slices."""
    angle = np.radians(np.interp(d.across / d.along, (1, 10), (25, 62)))
    way = np.array((np.cos(angle), np.sin(angle)))
    for level in (0.5, 1, 1.5) if d.across < 2 else (1, 2 if d.across < 20 * d.along else 3):
        loss = level * _interval(d.valley)
        at = point(way * np.sqrt(loss / d.bowl.value(*way)))
        if d.view.box.grown(-28).holds(d.view.to_page(at)):
            yield Text(
                f"level{level}", Numeral(loss, decimals=0), at, 32, 0.5, True, halo=True, colour="level"
            )


def _ends(*keys: str) -> dict[str, Phrase]:
    return {key: Phrase(f"condition.{key}") for key in keys}


def _cell(row: int, column: int, content: Content) -> Text:
    at, colour = (_COLUMNS[column], 242 + 82 * row), (STEEP, GENTLE, "ink", "ball")[column]
    return Text(f"cell {row} {column}", content, at, 44 if row else 40, 0.5, colour=colour)


def _cells(row: int, *contents: Content) -> Iterator[Shape]:
    return (_cell(row, column, content) for column, content in zip((0, 1, 3), contents, strict=True))


def _factor_lines(d: Reading) -> Iterator[Shape]:
    cap = 2 / d.across
    yield Line("one", ((0, 1), (d.factors.right, 1)), 2.5, dashed=True, colour="muted")
    yield Line("cap", ((cap, 0), (cap, 1)), 4, dashed=True, colour="rim")
    for name, end in ("gentle", d.factors.right), ("sharp", OVER * cap):
        curvature, last = d[_CURVATURES[name]], end if d.traced == 1 else d.shown.lr
        rates = np.array([0, min(1 / curvature, last), last])
        yield Line(name, np.column_stack([rates, abs(1 - rates * curvature)]), colour=_COLOURS[name])


def _chart_words(d: Reading) -> Iterator[Shape]:
    view, rate = Viewport(_CHART, d.factors), 0.54 * d.factors.right
    along, across = Phrase("condition.for_x"), Phrase("condition.for_y")
    gentle, sharp = (point(view.to_page(at)) for at in ((rate, 1 - rate * d.along), (1.15 / d.across, 0.15)))
    yield Text("along", along, gentle, 42, 0.8, True, (0, 50), halo=True, colour=GENTLE)
    yield Text("across", across, sharp, 42, 0, True, (46, 0), halo=True, colour=STEEP)
    parts = Phrase("condition.cap_label"), Numeral(d.across, 3)
    share = 2 / d.across / d.factors.right
    yield from side_by_side(parts, (_CHART.left + share * _CHART.width, 912), share, colour="rim")


def _tie(d: Reading) -> Iterator[Shape]:
    lr = best_rate(d.bowl)
    kept, along = 1 - lr * d.along, lr / d.factors.right
    parts = (
        Phrase("condition.tie_label"),
        Numeral(kept, decimals=2),
        Phrase("condition.at_rate"),
        Numeral(lr, 3),
    )
    yield Line("leader", ((lr, kept), (lr, 1.22)), 2.5, colour="ball")
    yield from side_by_side(parts, (lr, 1.26), along, colour="ball", size=40)


def _factors_now(d: Reading) -> Iterator[Shape]:
    ends = [(d.shown.lr, abs(1 - d.shown.lr * d[_CURVATURES[name]])) for name in _STACKED]
    yield Line("rate", ((d.shown.lr, 0), *ends), 2.5, colour="ball")
    yield Dots("factors", np.array(ends), 24, colour="ball")


def _slower(d: Reading) -> Iterator[Shape]:
    tie, cap = best_rate(d.bowl), 2 / d.across
    corners = (0, 1), (tie, 1 - tie * d.along), (cap, 1)
    yield Line("slower", corners, 20, colour="ball", opacity=0.4)
    at = 0.45 * tie, 1.1
    yield Arrow("pointer", at, (at[0], 1.02 - at[0] * d.along), 4, colour="ball")
    yield Text("name", Phrase("condition.slower"), at, 38, 0.5, offset=(0, -8), colour="ball")
