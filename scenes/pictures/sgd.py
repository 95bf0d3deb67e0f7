"""Examples beside the contours of their loss: each one's gradient, and runs that read one, some or all."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset
from gd_core.frames import (
    STYLES,
    Runner,
    cloud,
    cloud_radius,
    contours,
    data_window,
    landed,
    line_across,
    row_dots,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, TRAIL, Move, Panel, Reading, layout, steadily

_RATES = [hundredths / 100 for hundredths in range(1, 61)]
_DATA, _MAP, _BAR = Box(150, 190, 760, 550), Box(920, 190, 1800, 870), Box(layout.LEFT, 672, 760, 694)
_TWINS = Box(150, 190, 890, 870), Box(1060, 190, 1800, 870)
_COLUMNS = 470, 610, 760
_STYLES = {"full": STYLES["gd"], "single": STYLES["sgd"]}


@dataclass(frozen=True)
class Study:
    """The runs that the lesson compares. `few` are its examples, and `many` stand for a large data set."""

    few: Dataset
    many: Dataset
    start: Point
    lr: float
    epochs: int
    mini_batch: int
    seed: int

    @property
    def rows(self) -> int:
        return len(self.few)

    def batches(self, size: int) -> Batches:
        return Batches(self.few, size, self.seed)

    def run(self, size: int, lr: float, steps: int, data: Dataset | None = None) -> Trace:
        data = data or self.few
        return descend(data.least_squares, self.start, lr, steps, batches=Batches(data, size, self.seed))

    def epoch(self, size: int, lr: float) -> Trace:
        return self.run(size, lr, math.ceil(self.rows / size))

    @cached_property
    def single(self) -> Trace:
        return self.run(1, self.lr, self.epochs * self.rows)

    @cached_property
    def mini(self) -> Trace:
        return self.run(self.mini_batch, self.lr, self.epochs * self.rows)

    @cached_property
    def best_rates(self) -> Point:
        """For the full batch and for single examples, the rate that ends one epoch lowest."""
        return point([min(_RATES, key=lambda lr: self.epoch(size, lr).losses[-1]) for size in (self.rows, 1)])

    @cached_property
    def on_many(self) -> tuple[Trace, Trace]:
        """The full batch before its first step, and single examples after as many steps as `few` has rows."""
        full_rate, single_rate = self.best_rates
        return self.run(len(self.many), full_rate, 0, self.many), self.run(
            1, single_rate, self.rows, self.many
        )

    def losses_after_an_epoch(self, full_rate: float, single_rate: float) -> Point:
        return point([self.epoch(self.rows, full_rate).losses[-1], self.epoch(1, single_rate).losses[-1]])

    def radius(self, run: Trace) -> float:
        return cloud_radius(run.points[run.steps // 4 :], self.few.least_squares.centre)

    def gradients_at(self, place: Point) -> Array:
        """A row for each example: the gradient of its squared error."""
        x, (b, w) = self.few.x, place
        by_b = 2 * (w * x + b - self.few.y)
        return np.column_stack([by_b, by_b * x])

    @property
    def bears_out_the_story(self) -> bool:
        """SGD leads until both are tuned, gets close on many examples, and ends in the larger cloud."""
        close = 0.15 * self.single.losses[0]
        slow, quick = self.losses_after_an_epoch(self.lr, self.lr)
        tuned, tuned_quick = self.losses_after_an_epoch(*self.best_rates)
        journey = math.dist(self.start, self.few.least_squares.centre)
        return bool(
            max(quick, tuned, self.on_many[1].losses[-1]) < close < slow / 2
            and tuned_quick < tuned
            and len(self.many) >= 10 * self.rows
            and journey / 100 < self.radius(self.single) < journey / 5
            and self.radius(self.mini) < 0.7 * self.radius(self.single)
        )


class SgdBoard(Board):
    """The dials `full` and `single` are runs, and `step_full` and `step_single` are how far they have come.

    `lit` holds the examples in use, whose errors are measured from `leader`'s line. Gradients are drawn
    from `foot`, at `scale` times their length.
    """

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.best = study, study.few.least_squares.centre
        self.runs = study.epoch(study.rows, study.lr), study.single
        self.panel = Panel(self, first_row=9.6, left=layout.LEFT)
        self.add_dials(examples=study.few, read_so_far=0, lit=(), leader="full", foot=study.start, scale=0.2)
        self.add_dials(drawn=0.0, averaged=(), merged=0.0)
        self.arrows_window = window_on(np.vstack([self._tips(self.read()), self.best]), 1.12, _MAP)
        self.path_window = window_on(
            np.vstack([study.single.points, np.subtract(study.start, 0.4)]), 1.3, _MAP
        )
        # The outermost two come first, since they disagree most.
        self._order = [study.rows - 1, *range(study.rows - 1)]

        axes = Axes("axes", Maths("x"), Maths("y"))
        self.add_plot("data", _DATA, data_window(study.many, [study.start]), axes)
        self.put("data.rows", lambda d: [row_dots(d.examples)], depth=TRAIL)
        self.put("data.lit", self._lit, depth=BALL)
        self._put_map("plot", _MAP, self.arrows_window)
        self.settle([self.note("minimum", Phrase("label.minimum"), self.best, nudge=(0, -40))])
        self.put("plot.arrows", self._arrows, depth=TRAIL)
        self.put("plot.mean", self._mean, depth=STEP)
        self.put("bar.count", self._bar)
        self.put("table.heads", self._cells(782, Maths("eta"), Phrase("sgd.steps"), Phrase("readout.loss")))
        for name, run in zip(_STYLES, self.runs, strict=True):
            self._put_run(name, run)
        self.hide("table", *self._layers_of("single"))

    def read_all(self, seconds: float) -> Move:
        """Light the examples one by one."""

        def count(progress: float) -> int:
            return math.ceil(progress * self.study.rows)

        return self.to(seconds, read_so_far=count, lit=lambda progress: tuple(range(count(progress))))

    def draw_arrows(self, count: int, seconds: float) -> Move:
        """Grow examples' gradients in turn, each with its example lit, until there are so many."""
        drawn = steadily(self.dials["drawn"], count)

        def begun(progress: float) -> int:
            return max(math.ceil(drawn(progress)), 1)

        return self.to(seconds, drawn=drawn, read_so_far=begun, lit=lambda t: (self._order[begun(t) - 1],))

    def average(self, rows: Iterable[int], seconds: float) -> Move:
        """Swing copies of these examples' arrows into their mean."""
        chosen = tuple(rows)
        self.turn(averaged=chosen, lit=chosen, merged=0.0)
        return self.to(seconds, merged=partial(ease, start=0.15))

    def average_mini_batch(self, step: int, seconds: float) -> Move:
        batches = self.study.batches(self.study.mini_batch)
        self.turn(read_so_far=batches.examples_seen(step + 1))
        return self.average(batches.rows(step).tolist(), seconds)

    def pick_at_random(self, count: int, seconds: float) -> Move:
        batches = self.study.batches(1)
        return self.to(seconds, lit=lambda progress: tuple(batches.rows(int(progress * (count - 1)))))

    def name_full_gradient(self) -> Move:
        tip = point(self._tips(self.read()).mean(axis=0))
        words = Text("name", Phrase("sgd.full_gradient"), tip, 36, 1, True, (-26, 0), 230, halo=True)
        return self.reveal("plot.full_gradient", words, depth=NOTES)

    def put_arrows_away(self) -> Move:
        return self.fade_out(*self.showing("plot.arrows", "plot.mean", "plot.full_", "plot.note_", "term"))

    def enter(self, name: str) -> Move:
        self.turn(leader=name, lit=(), read_so_far=0)
        self.hide("plot.slope_full")
        return self.fade_in("table", f"plot.slope_{name}", *self._layers_of(name))

    def dim_full(self, opacity: float) -> Move:
        return self.fade_in("plot.trail_full", "plot.ball_full", "data.line_full", opacity=opacity)

    def name_sgd(self) -> Move:
        at, colour = (_MAP.centre[0], _MAP.top + 70), _STYLES["single"].colour
        return self.reveal("term", Text("term", Term("sgd.term"), at, align=0.5, halo=True, colour=colour))

    def name_mini_batch(self) -> list[Move]:
        term = Term("sgd.mini_batch", size=self.study.mini_batch)
        label = Text("term", term, (_DATA.left + 30, _DATA.top + 36), halo=True, colour="slope")
        key = Arrow("key", (layout.LEFT, 817), (layout.LEFT + 110, 817), 9.5, colour="slope")
        words = Text("words", Phrase("sgd.mini_mean"), (layout.LEFT + 130, 830), colour="slope")
        return [self.reveal("term", label), self.reveal("term_key", (key, words))]

    def name_epoch(self) -> Move:
        y, (middle, _) = _BAR.bottom + 32, _BAR.centre
        self.add_dials(spanned=0.0)

        def span(d: Reading) -> Iterator[Shape]:
            yield Text("term", Term("sgd.epoch"), (middle, y), 38, 0.5, middle=True)
            for side in (-1, 1):
                reach = steadily(170, _BAR.width / 2)(d.spanned)
                yield Arrow("span", (middle + side * 170, y), (middle + side * reach, y), 4)

        self.put("bar.epoch", span, hidden=True)
        return self.to(1.0, spanned=1.0, **{"fade:bar.epoch": 1.0})

    def step_full(self) -> Move:
        return self.to(1.4, step_full=steadily(0, 1))

    def step_single(self, last: int, seconds: float, *, reading_all: bool = False) -> Move:
        """Step on, with the example behind each step lit, or with all that have been read."""
        step, batches = steadily(self.dials["step_single"], last), self.dials["single"].batches

        def read(progress: float) -> int:
            return max(math.ceil(step(progress)), 1)

        def lit(progress: float) -> tuple[int, ...]:
            steps = range(0 if reading_all else read(progress) - 1, read(progress))
            return tuple(int(batches.rows(t)[0]) for t in steps)

        return self.to(seconds, step_single=step, read_so_far=read, lit=lit)

    def back_to_start(self) -> None:
        self.turn(step_full=0.0, step_single=0.0, read_so_far=0, lit=())

    def tune(self, name: str, size: int, best: float, seconds: float) -> Move:
        """Sweep a run's rate, and show where one epoch leaves it."""
        rate = steadily(self.study.lr, best)
        self.turn(lit=())
        return self.to(seconds, **{name: lambda progress: self.study.epoch(size, round(rate(progress), 2))})

    def take_many_examples(self) -> None:
        full, single = self.study.on_many
        self.back_to_start()
        self.turn(examples=self.study.many, full=full, single=single)

    def return_to_the_arrows(self) -> None:
        """Go back to the few examples and their gradients at the start, with the full gradient dashed."""
        study = self.study
        self.back_to_start()
        self.turn(examples=study.few, full=self.runs[0], single=study.single, leader="full")
        self.turn(plot=self.arrows_window, merged=0.0)
        self.hide(*self._layers_of("single"))
        tip = point(self._tips(self.read()).mean(axis=0))
        self.put("plot.full_tip", Line("full", (study.start, tip), 5, dashed=True), depth=STEP + 1)
        self.settle([self.fade_in("plot.arrows", "plot.mean", "plot.full_gradient")])

    def follow_single(self) -> list[Move]:
        self.hide("table.full")
        taller = _DATA._replace(bottom=_BAR.bottom - 20)
        glide = self.to(1.2, plot=self.path_window, data_box=taller)
        return [glide, self.fade_out("data.line_full"), self.enter("single")]

    def close_in(self) -> list[Move]:
        """Go close to the minimum, where dots take the place of the trail."""
        side = 6 * self.study.radius(self.study.single)
        window = Window.centred(self.best, side, side).with_equal_scales(_MAP)
        self.turn(lit=())
        leaving = self.fade_out("plot.trail_single", "plot.ball_single", "plot.slope_single")
        return [
            self.to(1.4, plot=window),
            leaving,
            self._show_cloud("plot", self.study.single, "step_single"),
        ]

    def wander(self, dial: str, seconds: float) -> Move:
        step = steadily(self.dials[dial], self.study.single.steps)
        return self.to(seconds, **{dial: lambda progress: float(round(step(progress)))})

    def ring(self, plot: str, run: Trace) -> Move:
        """A circle of the cloud's radius, with a line out to its label."""
        radius, (b, w) = self.study.radius(run), self.best
        at = b, w - 0.43 * self.dials[plot].height
        shapes = (
            Circle("ring", self.best, radius, 4),
            Line("leader", ((b, w - radius), at), 3),
            Text("radius", Phrase("sgd.radius", radius=radius), at, 38, 0.5, middle=True, halo=True),
        )
        return self.reveal(f"{plot}.ring", shapes, depth=NOTES)

    def stand_at_the_minimum(self) -> list[Move]:
        """Trade the run for the best line, and make ready to draw the gradients there."""
        self.turn(foot=self.best, scale=0.1, drawn=0.0, averaged=(), leader=None)
        line = Line("best", line_across(self.best, self.dials["data"]), 5, dashed=True)
        return [
            self.fade_out("plot.ring", "plot.cloud", "data.line_single", "table"),
            self.reveal("data.best", line, depth=STEP),
            self.fade_in("plot.arrows", "plot.mean"),
            self.write("mean", Maths("slope(nabla L) = 1/{n} sum_i slope(g_i) = (0, 0)", n=self.study.rows)),
        ]

    def open_twin(self) -> list[Move]:
        """The cloud of single examples again, and beside it a map at the same scale for mini-batches."""
        left, right = _TWINS
        height = self.dials["plot"].height
        window = Window.centred(self.best, height * right.width / right.height, height)
        self._put_map("twin", left, window)
        self.hide("twin")
        self.add_dials(step_mini=0.0)
        names = [
            Text(key, Phrase(key, size=self.study.mini_batch), (box.centre[0], box.top - 22), align=0.5)
            for key, box in (("sgd.mini_cloud", left), ("sgd.single_cloud", right))
        ]
        return [
            self.to(0.8, plot_box=right, plot=window),
            self.fade_in("plot.cloud", "plot.ring", "twin", seconds=0.8),
            self.reveal("names", names),
            self._show_cloud("twin", self.study.mini, "step_mini"),
        ]

    def _put_map(self, plot: str, box: Box, window: Window) -> None:
        def minimum(d: Reading) -> Iterator[Shape]:
            yield Dot("minimum", d.examples.least_squares.centre, 28, "plus")

        self.add_plot(plot, box, window)
        self.put(f"{plot}.ground", lambda d: contours(d.examples.least_squares, d[plot]), depth=BACK)
        self.put(f"{plot}.axes", Axes("axes", Maths("b"), Maths("w"), grid=False), depth=BACK)
        self.put(f"{plot}.minimum", minimum, depth=STEP)

    def _show_cloud(self, plot: str, run: Trace, dial: str) -> Move:
        def dots(d: Reading) -> Iterator[Shape]:
            reached = int(d[dial])
            return cloud(run.points[min(run.steps // 4, reached) : reached + 1], _STYLES["single"])

        return self.reveal(f"{plot}.cloud", dots, depth=TRAIL)

    def _layers_of(self, name: str) -> list[str]:
        return [f"plot.trail_{name}", f"plot.ball_{name}", f"data.line_{name}", f"table.{name}"]

    def _put_run(self, name: str, run: Trace) -> None:
        style, step = _STYLES[name], f"step_{name}"
        self.add_dials(**{name: run, step: 0.0})

        def runner(d: Reading) -> Runner:
            return Runner(d[name], style=style)

        def slope(d: Reading) -> Iterator[Shape]:
            """The gradient behind the latest step."""
            return runner(d).slope(math.ceil(d[step]) - 1, d.view) if d[step] else iter(())

        def ball(d: Reading) -> Iterator[Shape]:
            yield from runner(d).stride(d[step])
            yield from runner(d).ball(d[step], d.view)

        def line(d: Reading) -> Iterator[Shape]:
            yield Line("line", line_across(self._place(name, d), d.data), colour=style.colour)

        def row(d: Reading) -> Iterator[Shape]:
            reached, y = landed(d[step]), 838 + 56 * (name == "single") * d["fade:table.full"]
            yield Dot("key", (layout.LEFT + 14, y - 13), 24, style.marker, colour=style.colour)
            yield Text("name", Phrase(f"sgd.{name}_label"), (layout.LEFT + 46, y), colour=style.colour)
            numbers = (
                Numeral(d[name].lr),
                Numeral(reached),
                Numeral(float(d[name].losses[reached]), decimals=2),
            )
            yield from self._cells(y, *numbers, colour=style.colour)

        self.put(f"plot.trail_{name}", lambda d: runner(d).trail(landed(d[step]), d.view), depth=TRAIL)
        self.put(f"plot.ball_{name}", ball, depth=BALL)
        self.put(f"plot.slope_{name}", slope, depth=STEP, hidden=True)
        self.put(f"data.line_{name}", line, depth=STEP)
        self.put(f"table.{name}", row)

    def _place(self, name: str | None, d: Reading) -> Point:
        """Wherever a run's ball is, or with no run the minimum."""
        if name is None:
            return self.best
        balls = Runner(d[name]).ball(d[f"step_{name}"], d.view)
        return next(ball.at for ball in balls if isinstance(ball, Dot))

    def _cells(self, y: float, *contents: Content, colour: str = "muted") -> Iterator[Shape]:
        for x, content in zip(_COLUMNS, contents, strict=True):
            yield Text(f"cell{x}", content, (x, y), align=1, colour=colour)

    def _bar(self, d: Reading) -> Iterator[Shape]:
        total, y = len(d.examples), _BAR.top - 18
        filled = _BAR._replace(right=_BAR.left + _BAR.width * d.read_so_far / total)
        yield Area("all", _BAR.outline(), colour="grid")
        yield Area("read", filled.outline(), colour="slope")
        yield Text("label", Phrase("sgd.seen"), (_BAR.left, y), colour="muted")
        yield Text(
            "count", Phrase("readout.count", step=d.read_so_far, total=total), (_BAR.right, y), align=1
        )

    def _lit(self, d: Reading) -> Iterator[Shape]:
        if d.lit:
            rows = rows_of(d.examples)[list(d.lit)]
            yield Line("errors", sticks(rows, self._place(d.leader, d)), 4, colour="curve")
            yield Dots("lit", rows, 26, colour="slope")

    def _tips(self, d: Reading) -> Array:
        tips: Array = d.foot + d.scale * self.study.gradients_at(d.foot)
        return tips

    def _arrows(self, d: Reading) -> Iterator[Shape]:
        for index, (row, tip) in enumerate(zip(self._order, self._tips(d)[self._order], strict=True)):
            end = point(d.foot + ramp(d.drawn, index, index + 1) * (tip - d.foot))
            alone = d.lit == (row,)
            opacity = 1 if alone else 0.65 if row in d.lit or not d.averaged else 0.25
            yield Arrow("gradient", d.foot, end, 6 if alone else 3.5, colour="slope", opacity=opacity)
            # A label has room only at a steep arrow's tip, while the others are few or faint.
            if alone and (index < 2 or d.averaged) and abs(end[1] - d.foot[1]) > 1:
                yield Text("name", Maths("g_i"), end, 44, 1, middle=True, offset=(-18, 0), colour="slope")

    def _mean(self, d: Reading) -> Iterator[Shape]:
        if d.averaged and d.merged:
            tips = self._tips(d)[list(d.averaged)]
            for tip in tips + d.merged * (tips.mean(axis=0) - tips):
                yield Arrow("mean", d.foot, point(tip), 3.5 + 6 * d.merged**4, colour="slope")
