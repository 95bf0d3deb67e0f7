"""Examples beside the contours of their loss: each one's gradient, and runs that read one, some or all."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import (
    STYLES,
    Runner,
    Style,
    cloud,
    cloud_radius,
    data_window,
    landed,
    line_across,
    row_dots,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    NoisyMaps,
    Panel,
    Reading,
    gauge,
    grow,
    lane_box,
    layout,
    steadily,
)

_DATA, _MAP, _BAR = Box(150, 190, 760, 540), Box(920, 190, 1800, 870), Box(layout.LEFT, 650, 760, 670)
_STYLES, _MINI = {"full": STYLES["gd"], "single": STYLES["sgd"]}, Style("ink", "square")
_OWN = STYLES["sgd"].colour
_GROUND = "plot.ground", "plot.axes", "plot.minimum"
# Gradients are drawn this many times too short.
_SHRUNK = 5
# A noisy run's loss is averaged over this many of its latest steps.
_RECENT = 100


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

    def run(self, data: Dataset, size: int, reading: int) -> Trace:
        batches = Batches(data, size, self.seed)
        return descend(data.least_squares, self.start, self.lr, reading // size, batches=batches)

    @cached_property
    def single(self) -> Trace:
        return self.run(self.few, 1, self.epochs * self.rows)

    @cached_property
    def lanes(self) -> list[Trace]:
        """An epoch of the many examples, one at a time and in mini-batches."""
        return [self.run(self.many, size, len(self.many)) for size in (1, self.mini_batch)]

    @cached_property
    def calmed(self) -> Trace:
        """An epoch of single examples, at the rate that each example has within a mini-batch."""
        return replace(self, lr=self.lr / self.mini_batch).run(self.many, 1, len(self.many))

    @property
    def head_start(self) -> int:
        """How many examples SGD reads before its loss is below that of plain descent's first step."""
        return int(np.argmax(self.lanes[0].losses < self.race(self.many)[0].losses[-1]))

    def race(self, data: Dataset) -> tuple[Trace, Trace]:
        """Plain descent's first step at its best rate, and SGD for as many steps as `few` has rows."""
        steps = (descend(data.least_squares, self.start, hundredths / 100, 1) for hundredths in range(1, 61))
        return min(steps, key=lambda run: run.losses[-1]), self.run(data, 1, self.rows)

    @property
    def bears_out_the_story(self) -> bool:
        """Each run of the races gets close, SGD ends in a cloud, and mini-batches end in a smaller one."""
        best, goal = self.few.least_squares.centre, self.many.least_squares.centre
        journey, radius = math.dist(self.start, best), cloud_radius(self.single.points[self.rows :], best)
        rough, calm = self.lanes
        ends = [run.losses[-1] for run in (*self.race(self.few), self.race(self.many)[1])]
        return bool(
            max(ends) < 0.15 * self.single.losses[0]
            and max(rough.losses[-1], calm.losses[-1]) < self.race(self.many)[0].losses[-1]
            and journey / 100 < radius < journey / 5
            and max(cloud_radius(run.points[run.steps // 2 :], goal) for run in (calm, self.calmed))
            < cloud_radius(rough.points[rough.steps // 2 :], goal)
        )


class SgdBoard(NoisyMaps, Board):
    """The dials `full` and `single` are runs, and `step_full` and `step_single` are how far they have come.

    `lit` holds the examples in use, whose errors are measured from `leader`'s line. An arrow from `foot` is
    an example's gradient times `scale`, so with a negative scale it is a step.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study.few)
        self.study, self.best = study, study.few.least_squares.centre
        self.runs = study.race(study.few)[0], study.single
        self.panel = Panel(self, first_row=9.6, left=layout.LEFT)
        self.add_dials(read_so_far=0, lit=(), leader="full")
        self.add_dials(foot=study.start, scale=1 / _SHRUNK, drawn=0.0, averaged=(), merged=0.0, chained=0.0)
        # The outermost two come first, since they disagree most.
        self._order = [study.rows - 1, *range(study.rows - 1)]
        self.path_window = window_on(
            np.vstack([study.single.points, np.subtract(study.start, 0.4)]), 1.3, _MAP
        )

        self.add_plot(
            "data", _DATA, data_window(study.many, [study.start]), Axes("axes", Maths("x"), Maths("y"))
        )
        self.put("data.rows", lambda d: [row_dots(d.examples)], depth=TRAIL)
        self.put("data.lit", self._lit, depth=BALL)
        tips = study.start + self._vectors(self.read())
        # There is room on the left for the full gradient's name.
        self.put_map("plot", _MAP, window_on(np.vstack([tips, tips - (1.7, 0), self.best]), 1.2, _MAP))
        self.settle([self.note("minimum", Phrase("label.minimum"), self.best, nudge=(0, -50))])
        self.put("plot.arrows", self._arrows, depth=TRAIL)
        self.put("plot.mean", self._mean, depth=STEP)
        self.put("bar.count", lambda d: _bar(_BAR, d.read_so_far, len(d.examples)))
        self.put("table.heads", self._table, hidden=True)
        for name, run in zip(_STYLES, self.runs, strict=True):
            self._put_run(name, run)
        self.hide(*self.layers_of("single"))

    @staticmethod
    def layers_of(name: str) -> list[str]:
        return [f"plot.trail_{name}", f"plot.ball_{name}", f"data.line_{name}"]

    def read_all(self, seconds: float) -> Move:
        def count(progress: float) -> int:
            return math.ceil(progress * self.study.rows)

        return self.to(seconds, read_so_far=count, lit=lambda progress: tuple(range(count(progress))))

    def state_scale(self) -> Move:
        words = Phrase("sgd.scale", times=_SHRUNK)
        return self.reveal("scale", Text("scale", words, (_MAP.right, _MAP.top - 20), 34, 1, colour="slope"))

    def draw_arrows(self, count: int, seconds: float) -> Move:
        """Grow examples' arrows in turn, each with its example lit, until there are so many."""
        drawn = steadily(self.dials["drawn"], count)

        def begun(progress: float) -> int:
            return max(math.ceil(drawn(progress)), 1)

        def lit(progress: float) -> tuple[int, ...]:
            return (
                tuple(self._order)
                if drawn(progress) == len(self._order)
                else (self._order[begun(progress) - 1],)
            )

        return self.to(seconds, drawn=drawn, read_so_far=begun, lit=lit)

    def work_out_arrow(self, count: int) -> Move:
        """Put the numbers of the example behind this arrow into the formula."""
        (x, y), (b, w) = rows_of(self.study.few)[self._order[count - 1]].tolist(), self.study.start
        words = Phrase("sgd.own_numbers", error=w * x + b - y, x=x)
        return self.write("numbers", words, indent=42, colour="slope")

    def average(self, rows: Iterable[int], seconds: float) -> Move:
        """Swing copies of these examples' arrows into their mean."""
        chosen = tuple(rows)
        self.turn(averaged=chosen, lit=chosen, merged=0.0)
        return self.to(seconds, merged=partial(ease, start=0.15))

    def name_full_gradient(self) -> Move:
        x, y = point(self.study.start + self._vectors(self.read()).mean(axis=0))
        words = Text("name", Phrase("sgd.full_gradient"), (x, y), 36, 1, True, (-84, 0), 210, halo=True)
        return self.reveal(
            "plot.note_full", (Line("leader", ((x - 0.08, y), (x - 0.65, y)), 3), words), depth=NOTES
        )

    def pick_at_random(self, count: int, seconds: float) -> Move:
        batches = self.study.batches(1)
        self.turn(read_so_far=1)
        return self.to(
            seconds, lit=lambda progress: tuple(batches.rows(count - round(progress * (count - 1))))
        )

    def show_guesses(self, seconds: float) -> list[Move]:
        """Leave a dot at the tip of each guess, and mark the full gradient's tip at their centre."""
        tips = self.study.start + self._vectors(self.read())
        top, words = point(tips[tips[:, 1].argmax()]), Phrase("sgd.guesses", rows=len(tips))

        def guesses(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("name", words, top, 36, 1, True, (-28, 16), colour="slope", halo=True)
            yield Dots("tips", tips[: math.ceil(share * len(tips))], 18, colour="slope")
            yield Dot("centre", point(tips.mean(axis=0)), 24, opacity=share**8)

        self.turn(lit=tuple(self._order), read_so_far=len(tips))
        faint = self.fade_in("plot.arrows", opacity=0.25)
        return [faint, grow(self, "plot.note_guesses", guesses, seconds, BALL)]

    def put_arrows_away(self) -> Move:
        return self.clear_notes("plot.arrows", "plot.mean")

    def start_sgd(self) -> list[Move]:
        run = self.study.single

        def gradient(d: Reading) -> Iterator[Shape]:
            """The one behind the latest step."""
            if d.step_single:
                at, slope = (rows[math.ceil(d.step_single) - 1] for rows in (run.points, run.gradients))
                yield from _named(Arrow("g", point(at), point(at + slope / _SHRUNK), colour="slope"), "g_i")

        def count(d: Reading) -> Iterator[Shape]:
            reached = landed(d.step_single)
            yield Text("rate", Maths("eta = {lr}", lr=run.lr), (layout.LEFT, 866), colour=_OWN)
            yield from gauge("steps", Phrase("readout.step"), Numeral(reached), (330, 866), _OWN)

        self.turn(leader="single", lit=(), read_so_far=0)
        self.put("plot.gradient", gradient, depth=STEP)
        return [self.fade_in(*self.layers_of("single")), self.reveal("count", count)]

    def step_single(self, last: int, seconds: float, *, reading_all: bool = False) -> Move:
        """Step on, with the example behind each step lit, or with all that have been read."""
        step, batches = steadily(self.dials["step_single"], last), self.dials["single"].batches

        def read(progress: float) -> int:
            return max(math.ceil(step(progress)), 1)

        def lit(progress: float) -> tuple[int, ...]:
            steps = range(0 if reading_all else read(progress) - 1, read(progress))
            return tuple(int(batches.rows(t)[0]) for t in steps)

        return self.to(seconds, step_single=step, read_so_far=read, lit=lit)

    def name_sgd(self) -> Move:
        at = _MAP.centre[0], _MAP.bottom - 110
        return self.reveal("term", Text("term", Term("sgd.term"), at, 44, 0.5, halo=True, colour=_OWN))

    def name_epoch(self) -> Move:
        y, (middle, _) = _BAR.bottom + 34, _BAR.centre

        def span(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("term", Term("sgd.epoch"), (middle, y), 38, 0.5, middle=True, opacity=share)
            for side in (-1, 1):
                reach = steadily(180, _BAR.width / 2)(share)
                yield Arrow("span", (middle + side * 180, y), (middle + side * reach, y), 4)

        return grow(self, "bar.epoch", span, 1.0)

    def close_in(self) -> list[Move]:
        """Go close to the minimum, where dots take the place of the trail."""
        rows, points = self.study.rows, self.study.single.points

        def dots(d: Reading) -> Iterator[Shape]:
            return cloud(points[rows : int(d.step_single) + 1], _STYLES["single"])

        self.turn(lit=())
        return [
            self.to(
                1.4,
                plot=self._round_the_minimum(np.abs(points[rows:] - self.best).max()),
                data_box=_DATA._replace(bottom=650),
            ),
            self.fade_out("plot.trail_single", "plot.ball_single", "bar", "bar.epoch"),
            self.reveal("plot.cloud", dots, depth=TRAIL),
        ]

    def wander(self, last: int, seconds: float) -> Move:
        step = steadily(self.dials["step_single"], last)
        return self.to(seconds, step_single=lambda progress: float(round(step(progress))))

    def name_cloud(self) -> Move:
        words = Phrase("sgd.cloud")
        return self.reveal("term", Text("cloud", words, (_MAP.right, _MAP.top - 20), align=1, colour=_OWN))

    def stand_at_the_minimum(self) -> Move:
        """Make the arrows steps from there, and the run a single step on the example that kicks hardest."""
        study = self.study
        gradients = example_gradients(study.few, self.best)
        self._order = np.argsort(-np.hypot(*gradients.T)).tolist()
        kick = descend(
            study.few.least_squares,
            self.best,
            study.lr,
            1,
            batches=lambda *_: point(gradients[self._order[0]]),
        )
        self.turn(single=kick, step_single=0.0, foot=self.best, scale=-study.lr, drawn=0.0, averaged=())
        self._kick_window = self._round_the_minimum(np.abs(self._vectors(self.read())).max())
        self.put("data.best", Line("best", line_across(self.best, self.dials["data"]), 3, True), hidden=True)
        shown = "data.best", "plot.arrows", "plot.mean", "plot.ball_single", "data.line_single"
        return self.to(1.0, plot=self._kick_window, **{f"fade:{layer}": 1.0 for layer in shown})

    def chain(self, seconds: float) -> Move:
        window = window_on(self.best + self._tails(self.read()), 1.2, _MAP)
        # On the map it would look like a path, so the map goes.
        gone = {f"fade:{layer}": lambda t: 1 - ease(t, 0, 0.2) for layer in (*_GROUND, "plot.ball_single")}
        return self.to(
            seconds,
            chained=steadily(0, 1),
            plot=lambda t: self._kick_window.towards(window, ease(t, 0, 0.4)),
            **gone,
        )

    def name_chain(self) -> Move:
        write = partial(Text, at=self.dials["plot"].centre, align=0.5, fit=430)
        lines = (
            write("sum", Phrase("sgd.sum"), size=50),
            write("where", Phrase("sgd.measured"), size=36, offset=(0, 54)),
        )
        return self.reveal("plot.note_chain", lines)

    def unchain(self, seconds: float) -> Move:
        back = {f"fade:{layer}": partial(ease, start=0.6) for layer in _GROUND}
        return self.to(seconds, chained=0.0, plot=self._kick_window, **back)

    def name_mini_batch(self) -> Move:
        names = (Phrase("sgd.one"), _OWN), (Term("sgd.mini_batch", size=self.study.mini_batch), _MINI.colour)
        key: list[Shape] = []
        for y, (words, colour) in zip((780, 850), names, strict=True):
            key.append(Arrow("key", (layout.LEFT, y), (layout.LEFT + 80, y), 6, colour=colour))
            key.append(Text(words.text, words, (layout.LEFT + 104, y), middle=True, fit=640, colour=colour))
        return self.reveal("term", key)

    def average_mini_batch(self, seconds: float) -> Move:
        """Of the mini-batches that kick harder than most, average the one whose parts show best."""
        means, kicks = np.hypot(*self._mini_kicks.T), np.hypot(*self._vectors(self.read()).T)
        batches = map(
            self.study.batches(self.study.mini_batch).rows, np.flatnonzero(means > np.median(means)).tolist()
        )
        return self.average(max(batches, key=lambda rows: kicks[rows].min()).tolist(), seconds)

    def scatter_mini_batches(self, seconds: float) -> Move:
        ends = self.best + self._mini_kicks
        self.turn(lit=())
        return grow(
            self,
            "plot.note_ends",
            lambda _, share: [Dots("ends", ends[: math.ceil(share * len(ends))], 10)],
            seconds,
        )

    def line_up(self, data: Dataset) -> Move:
        full, single = self.study.race(data)
        self.hide("plot.arrows", "plot.mean", "plot.note_ends", "data.best")
        self.turn(
            examples=data, full=full, single=single, step_full=0.0, step_single=0.0, read_so_far=0, lit=()
        )
        self.turn(plot=self.path_window, data_box=_DATA)
        self.hide("table")
        self.settle([self.fade_in("table.heads", *self.layers_of("full"), *self.layers_of("single"))])
        return self.fade_in("data", "plot", "bar", "table", seconds=0.8)

    def open_lanes(self) -> Move:
        """A map for each size of batch. They all read the many examples at one speed."""
        study, total = self.study, len(self.study.many)
        single, mini = study.lanes
        window = window_on(single.points, 1.25, lane_box(0, 590))
        self._put_lane(0, window, single, 1, _STYLES["single"])
        self._put_lane(1, window, mini, study.mini_batch, _MINI)
        self._put_lane(2, window, self.dials["full"], total, _STYLES["full"])
        self.put(
            "reading.bar", lambda d: _bar(Box(layout.LEFT, 870, layout.RIGHT, 890), d.read_so_far, total)
        )
        least = Phrase("sgd.least_is", loss=study.many.least_squares.loss)
        self.put("reading.least", Text("least", least, (960, 852), align=0.5))
        self.turn(read_so_far=0)
        self.hide(*(groups := ("lane0", "lane1", "lane2", "lanes", "reading")))
        return self.fade_in(*groups)

    def read_in_lanes(self, last: int, seconds: float) -> Move:
        first = self.dials["read_so_far"]
        return self.to(seconds, read_so_far=lambda progress: first + round((last - first) * progress**2.5))

    def state_head_start(self) -> Move:
        words, at = Phrase("sgd.head_start", soon=self.study.head_start), (lane_box(2, 590).centre[0], 776)
        return self.reveal("reading.head_start", Text("words", words, at, 36, 0.5, fit=560, colour=_OWN))

    def calm_single_examples(self) -> Move:
        self.turn(run0=self.study.calmed)
        return self.fade_in("lane0.run", "lanes.words0", seconds=1.2)

    def show_slots(self, seconds: float) -> Move:
        """Under the maps, examples pass through a computer that has room for one mini-batch."""
        room, rounds = self.study.mini_batch, 4

        def slots(_: Reading, share: float) -> Iterator[Shape]:
            for lane, size in enumerate((1, room, len(self.study.many))):
                middle = lane_box(lane, 590).centre[0]
                for slot in range(room):
                    x = middle + min(76, 500 / room) * (slot - (room - 1) / 2)
                    yield Line("slot", Box.centred((x, 810), 60, 60).outline(), 3)
                    if slot < size:
                        filled = ease(rounds * share % 1 or 1, 0, 0.6)
                        yield Dot("example", (x, 810), 36 * filled, colour="slope", opacity=filled)
                key = "sgd.at_once" if size <= room else "sgd.rounds"
                words = Phrase(key, size=size, rounds=math.ceil(size / room))
                yield Text(f"name{lane}", words, (middle, 892), 38, 0.5, fit=540)

        return grow(self, "slots", slots, seconds)

    @cached_property
    def _mini_kicks(self) -> Array:
        batches, kicks = self.study.batches(self.study.mini_batch), self._vectors(self.read())
        return np.array([kicks[batches.rows(step)].mean(axis=0) for step in range(60)])

    def _round_the_minimum(self, reach: float) -> Window:
        return Window.centred(self.best, 2.3 * reach, 2.3 * reach).with_equal_scales(_MAP)

    def _put_lane(self, index: int, window: Window, run: Trace, size: int, style: Style) -> None:
        box, colour = lane_box(index, 590), style.colour
        name = Phrase("sgd.batch_of" if run.batches else "sgd.all", size=size)
        self.add_dials(**{f"run{index}": run})
        label = Phrase("sgd.recent_loss", steps=_RECENT) if run.batches else Phrase("readout.loss")
        recent, x = (_RECENT, box.right - 130) if run.batches else (1, box.centre[0] - 10)

        def words(d: Reading) -> Iterator[Shape]:
            shown, steps = d[f"run{index}"], d.read_so_far // size
            rate = Phrase("sgd.untuned" if run.batches else "sgd.tuned", lr=shown.lr)
            yield Text("name", name, (box.centre[0], box.top - 24), 42, 0.5, fit=box.width, colour=colour)
            yield Text("rate", rate, (box.left + 10, 640), 36, fit=330, colour=colour)
            yield from gauge("steps", Phrase("readout.step"), Numeral(steps), (box.left + 365, 640), colour)
            loss = Numeral(float(shown.losses[: steps + 1][-recent:].mean()), decimals=2)
            yield Text("loss", label, (x - 20, 725), 36, 1, fit=400, colour=colour)
            yield Text("loss is", loss, (x, 725), 60, colour=colour)

        def path(d: Reading) -> Iterator[Shape]:
            return cloud(d[f"run{index}"].points[: d.read_so_far // size + 1], style, opening=self.study.rows)

        self.put_map(f"lane{index}", box, window, axes=False)
        self.put(f"lane{index}.run", path, depth=TRAIL)
        self.put(f"lanes.words{index}", words)

    def _put_run(self, name: str, run: Trace) -> None:
        style, step = _STYLES[name], f"step_{name}"
        self.add_dials(**{name: run, step: 0.0})

        def ball(d: Reading) -> Iterator[Shape]:
            # In a race the two balls share a start, so they are nested.
            among = (d.single, d.full) if d["fade:table.heads"] else ()
            runner = Runner(d[name], int(name == "full"), among=among, style=style)
            yield from runner.stride(d[step])
            yield from runner.ball(d[step], d.view)

        def line(d: Reading) -> Iterator[Shape]:
            yield Line("line", line_across(_place(name, d), d.data), colour=style.colour)

        self.put(
            f"plot.trail_{name}",
            lambda d: Runner(d[name], style=style).trail(landed(d[step]), d.view),
            depth=TRAIL,
        )
        self.put(f"plot.ball_{name}", ball, depth=BALL)
        self.put(f"data.line_{name}", line, depth=STEP)

    def _table(self, d: Reading) -> Iterator[Shape]:
        yield from _cells("head", 728, "ink", Maths("eta"), Phrase("sgd.steps"), Phrase("readout.loss"))
        for y, name, words in (782, "full", "optimizer.gd"), (836, "single", "sgd.single_label"):
            run, reached, (colour, marker) = d[name], landed(d[f"step_{name}"]), _STYLES[name]
            yield Dot("key", (layout.LEFT + 14, y - 13), 24, marker, colour=colour)
            yield Text(name, Phrase(words), (layout.LEFT + 42, y), fit=250, colour=colour)
            loss = Numeral(float(run.losses[reached]), decimals=2)
            yield from _cells(name, y, colour, Numeral(run.lr), Numeral(reached), loss)
        yield Text("tuning", Phrase("sgd.tuning"), (_MAP.right, _MAP.top - 20), 36, 1)
        yield Text("least", Phrase("sgd.least"), (layout.LEFT + 42, 890))
        yield from _cells("least", 890, "ink", Numeral(d.examples.least_squares.loss, decimals=2))

    def _lit(self, d: Reading) -> Iterator[Shape]:
        if d.lit:
            rows = rows_of(d.examples)[list(d.lit)]
            yield Line("errors", sticks(rows, _place(d.leader, d)), 4, colour="curve")
            yield Dots("lit", rows, 26 if len(rows) == 1 else 20, colour="slope")

    def _vectors(self, d: Reading) -> Array:
        vectors: Array = d.scale * example_gradients(self.study.few, d.foot)
        return vectors

    def _tails(self, d: Reading) -> Array:
        """Where each arrow begins in the chain. In order of direction, they do not cross."""
        vectors = self._vectors(d)
        order = np.argsort(np.arctan2(*vectors.T))
        tails: Array = (vectors[order].cumsum(axis=0) - vectors[order])[order.argsort()]
        return tails

    def _arrows(self, d: Reading) -> Iterator[Shape]:
        colour, name = ("slope", "g_i") if d.scale > 0 else (_OWN, "-eta g_i")
        vectors, tails = self._vectors(d), d.foot + ease(d.chained, 0.2) * self._tails(d)
        for index, row in enumerate(self._order):
            tip, alone = tails[row] + ramp(d.drawn, index, index + 1) * vectors[row], d.lit == (row,)
            opacity = 1 if alone else 0.75 if row in d.lit or not d.averaged else 0.3
            width = 6 if alone or d.scale < 0 else 3.5
            arrow = Arrow(
                f"own{row}",
                point(tails[row]),
                point(tip),
                width,
                20 * (alone and d.step_single == 1),
                colour=colour,
                opacity=opacity,
            )
            # A label has room only while the others are few, or when they are faint and this one is steep.
            has_room = d.drawn <= 2 or (d.averaged and abs(vectors[row, 1]) > 1.2)
            yield from _named(arrow, name) if alone and has_room else [arrow]

    def _mean(self, d: Reading) -> Iterator[Shape]:
        if d.averaged and d.merged:
            vectors, colour = self._vectors(d)[list(d.averaged)], "slope" if d.scale > 0 else _MINI.colour
            for tip in d.foot + vectors + d.merged * (vectors.mean(axis=0) - vectors):
                yield Arrow("mean", d.foot, point(tip), 3.5 + 6 * d.merged**4, colour=colour)


def _place(name: str, d: Reading) -> Point:
    """Wherever a run's ball is, even in the middle of a hop."""
    return next(ball.at for ball in Runner(d[name]).ball(d[f"step_{name}"], d.view) if isinstance(ball, Dot))


def _named(arrow: Arrow, name: str) -> Iterator[Shape]:
    """An arrow with a label beyond its tip, on the side that it leans to."""
    side = math.copysign(1, arrow.end[0] - arrow.start[0])
    yield arrow
    yield Text("name", Maths(name), arrow.end, 44, (1 - side) / 2, True, (30 * side, 0), colour=arrow.colour)


def _cells(row: str, y: float, colour: str, *contents: Content) -> Iterator[Shape]:
    for x, content in zip((490, 620, 760)[-len(contents) :], contents, strict=True):
        yield Text(f"{row}{x}", content, (x, y), align=1, colour=colour)


def _bar(box: Box, count: int, total: int) -> Iterator[Shape]:
    yield Area("all", box.outline(), colour="grid")
    yield Area("read", box._replace(right=box.left + box.width * count / total).outline(), colour="slope")
    yield from gauge("count", Phrase("sgd.seen"), Numeral(count), (box.left, box.top - 18), "slope")
    yield Text("total", Phrase("sgd.total", total=total), (box.right, box.top - 18), align=1)
