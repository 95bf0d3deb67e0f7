"""The step on each example's gradient, on the contours of the loss, and a race by examples read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, LeastSquares, example_gradients
from gd_core.frames import (
    STYLES,
    Runner,
    cloud,
    cloud_radius,
    data_window,
    landed,
    line_across,
    row_dots,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Circle, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_core.valleys import best_rate
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    NoisyMaps,
    Reading,
    gauge,
    grow,
    layout,
    side_by_side,
    steadily,
)

RULE = Maths("(b, w) <- (b, w) - eta g_i")

_DATA, _MAP, _BAR = Box(150, 190, 760, 620), Box(920, 190, 1800, 870), Box(layout.LEFT, 735, 760, 755)
_OWN, _MINI = STYLES["sgd"].colour, "run3"
_COLOURS = {"full": STYLES["gd"].colour, "single": _OWN, "mini": _MINI}
# The closing chart shows this many examples at first, and then this many epochs.
_OPENING, _CHARTED = 120, 2.2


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

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.few, 1, self.seed)

    def run(self, data: Dataset, size: int, epochs: float) -> Trace:
        batches = Batches(data, size, self.seed)
        return descend(
            data.least_squares, self.start, self.lr, int(epochs * len(data) / size), batches=batches
        )

    @cached_property
    def single(self) -> Trace:
        return self.run(self.few, 1, self.epochs)

    @cached_property
    def groups(self) -> list[list[int]]:
        """Each is drawn afresh. Dealt from one shuffle of so few, their kicks would cancel unusually well."""
        rng = np.random.default_rng(self.seed)
        return [
            rng.choice(self.rows, self.mini_batch, replace=False).tolist() for _ in self.single.points[1:]
        ]

    @cached_property
    def mini(self) -> Array:
        """The places that steps on `groups` visit."""
        places = [np.array(self.start, float)]
        for rows in self.groups:
            places.append(
                places[-1] - self.lr * example_gradients(self.few, point(places[-1]))[rows].mean(axis=0)
            )
        return np.array(places)

    def plain(self, data: Dataset, steps: int = 1) -> Trace:
        """Plain descent at its best rate."""
        return descend(data.least_squares, self.start, best_rate(data.least_squares), steps)

    def racer(self, name: str, data: Dataset, epochs: float = 1) -> tuple[Trace, int]:
        """A method's run, and how many examples it reads for a step."""
        if name == "full":
            return self.plain(data, int(epochs)), len(data)
        size = 1 if name == "single" else self.mini_batch
        return self.run(data, size, epochs), size

    @property
    def bears_out_the_story(self) -> bool:
        """SGD is soon close but ends in a cloud, which mini-batches shrink."""
        best = self.few.least_squares.centre
        journey, radius = math.dist(self.start, best), cloud_radius(self.single.points[self.rows :], best)
        if self.single.stopped_early or not journey / 100 < radius < journey / 5:
            return False
        early = [self.single, self.run(self.many, 1, 1), self.run(self.many, self.mini_batch, 1)]
        places = [self.plain(self.few).points[1], *(run.points[self.rows] for run in early)]
        calmer = cloud_radius(self.mini[self.rows :], best) < radius / 1.5
        return calmer and all(math.dist(place, best) < journey / 4 for place in places)


class SgdBoard(NoisyMaps, Board):
    """The dial `taken` is how far SGD has come, and `lit` holds the examples in use.

    An arrow from `foot` is the step against one example's gradient.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study.few)
        self.study, self.best = study, study.few.least_squares.centre
        self.runs, self._plain = (
            (study.single,),
            Runner(descend(study.few.least_squares, study.start, study.lr, 1)),
        )
        self.add_dials(leap=0.0, taken=0.0, batched=0, read_so_far=0, lit=())
        self.add_dials(foot=study.start, drawn=0.0, averaged=(), merged=0.0)
        # One from each side comes first, since they disagree. A step on the last would happen to fit it.
        first = study.rows - 4
        self._order = [first, *(row for row in range(study.rows) if row != first)]

        window = data_window(study.few, [study.start])
        self.add_plot(
            "data", _DATA, replace(window, top=window.top + 0.8), Axes("axes", Maths("x"), Maths("y"))
        )
        self.put("data.rows", lambda d: [row_dots(d.examples)], depth=TRAIL)
        self.put("data.lit", self._lit, depth=BALL)
        tips = study.start + self._vectors(self.read())
        self.put_map("plot", _MAP, window_on(np.vstack([tips, study.single.points]), 1.12, _MAP))
        self.settle([self.note("minimum", Phrase("label.minimum"), self.best, nudge=(0, 50))])
        rate = Maths("eta = {lr}", lr=study.lr)
        self.put("rate", Text("rate", rate, (_MAP.right, _MAP.top - 20), align=1))
        self.put("plot.arrows", self._arrows, depth=TRAIL)
        self.put("plot.mean", self._mean, depth=STEP)
        self.put("bar.count", lambda d: _bar(_BAR, d.read_so_far, len(d.examples)))
        self.put("plot.start", self._plain_step, depth=BALL)
        self.put("data.wish", self._wish, depth=STEP)
        self.put("data.line", self._line, depth=STEP)

    def read_all(self, seconds: float) -> Move:
        def count(progress: float) -> int:
            return math.ceil(progress * self.study.rows)

        return self.to(seconds, read_so_far=count, lit=lambda progress: tuple(range(count(progress))))

    def footnote(self, name: str, content: Phrase | Maths) -> Move:
        return self.reveal(f"foot.{name}", Text(name, content, (layout.LEFT, 885), 42, fit=720))

    def read_first(self) -> None:
        self.turn(leap=0.0, lit=(self._order[0],), read_so_far=1)

    def name_error(self) -> Move:
        (b, w), x = self.study.start, float(self.study.few.x[self._order[0]])
        at = x, b + w * x + 1.2
        return self.reveal(
            "data.error",
            Text("error", Phrase("sgd.error"), at, 38, 0, True, (14, 0), colour="curve"),
            depth=NOTES,
        )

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

    def ask(self, seconds: float) -> Move:
        """The first example raises the line and then tilts it, as b and then w grow on the map."""
        start = self.study.start
        tip = point(start + self._vectors(self.read())[self._order[0]])
        corner = tip[0], start[1]

        def parts(d: Reading) -> Iterator[Shape]:
            legs = ("b", (start, corner), 0.3, (0, 62)), ("w", (corner, tip), 0, (20, 0))
            for index, (name, ends, align, offset) in enumerate(legs):
                drawn, words = ease(2 * d.asked, index, index + 1), Phrase(f"sgd.asks_{name}")
                yield Line(name, (ends[0], between(*ends, drawn)), 5, dashed=True)
                at = between(*ends, 0.5)
                yield Text(
                    f"for {name}", words, at, 42, align, True, offset, halo=True, opacity=ramp(drawn, 0, 0.4)
                )

        def line(d: Reading) -> Iterator[Shape]:
            asked = (
                between(start, corner, ease(2 * d.asked))[0],
                between(corner, tip, ease(2 * d.asked, 1, 2))[1],
            )
            yield Line(
                "asked",
                line_across(asked, d.data),
                6,
                dashed=True,
                colour=_OWN,
                opacity=ramp(d.asked, 0, 0.1),
            )

        words = Text("name", Phrase("sgd.asked"), (_DATA.left + 20, _DATA.top + 20), 36, colour=_OWN)
        self.put("dashes", lambda d: [replace(words, opacity=ramp(d.asked, 0, 0.1))])
        self.add_dials(asked=0.0)
        self.put("plot.parts", parts, depth=STEP)
        self.put("data.asked", line, depth=STEP)
        return self.to(seconds, asked=steadily(0, 1))

    def name_sides(self) -> Move:
        """What the examples at the two ends ask of the line."""
        tips = self.study.start + self._vectors(self.read())[[-1, 0]]
        labels = [
            Text(key, Phrase(f"sgd.{key}"), point(tip), 42, 0, True, (72, 0), halo=True, colour=_OWN)
            for key, tip in zip(("steeper", "flatter"), tips, strict=True)
        ]
        return self.reveal("plot.sides", labels, depth=NOTES)

    def average(self, rows: Iterable[int], seconds: float) -> Move:
        """Show how these examples' arrows average."""
        chosen = tuple(rows)
        self.turn(averaged=chosen, lit=chosen, merged=0.0)
        return self.to(seconds, merged=partial(ease, start=0.15))

    def name_full_step(self) -> Move:
        tip = point(self.study.start + self._vectors(self.read()).mean(axis=0))
        words = Text(
            "name", Phrase("sgd.full_step"), tip, 42, 0, True, (104, 20), 290, halo=True, colour="ball"
        )
        ring = Circle("ring", tip, 0.07, 5, colour="ball")
        return self.reveal("plot.note_full", (ring, words), depth=NOTES)

    def recall_plain_step(self) -> Move:
        start = self.study.start
        tip = point(start + self._vectors(self.read()).mean(axis=0))
        words = Text("name", Phrase("sgd.one_plain"), (start[0], 2.3), 40, fit=700, halo=True, colour="ball")
        leader = Line("leader", ((0.3, 2.2), (0.3, 1.25)), 2, colour="muted")
        return self.reveal(
            "plot.note_plain", (Arrow("step", start, tip, 8, colour="ball"), leader, words), depth=NOTES
        )

    def pick_at_random(self, count: int, seconds: float) -> Move:
        batches = self.study.batches
        self.turn(read_so_far=1)
        return self.to(
            seconds, lit=lambda progress: tuple(batches.rows(count - round(progress * (count - 1))))
        )

    def start_sgd(self) -> list[Move]:
        runner = Runner(self.study.single, style=STYLES["sgd"])

        def path(d: Reading) -> Iterator[Shape]:
            yield from runner.trail(landed(d.taken), d.view)
            yield from runner.stride(d.taken)
            yield from runner.ball(d.taken, d.view)

        def count(d: Reading) -> Iterator[Shape]:
            yield from gauge("steps", Phrase("readout.step"), Numeral(landed(d.taken)), (590, 885), _OWN)

        self.turn(lit=(), read_so_far=0)
        return [self.reveal("plot.path", path, depth=BALL), self.reveal("count", count)]

    def step_single(self, last: int, seconds: float) -> Move:
        """Step on, with the example behind each step lit."""
        step, batches = steadily(self.dials["taken"], last), self.study.batches

        def read(progress: float) -> int:
            return max(math.ceil(step(progress)), 1)

        return self.to(seconds, taken=step, read_so_far=read, lit=lambda t: tuple(batches.rows(read(t) - 1)))

    def name_sgd(self) -> Move:
        at = _MAP.centre[0], _MAP.top + 64
        term = Text("term", Term("sgd.term"), at, 44, 0.5, halo=True, colour=_OWN)
        return self.reveal(
            "term", (term, Text("gloss", Phrase("sgd.random"), at, 40, 0.5, offset=(0, 66), halo=True))
        )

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
            return cloud(points[rows : int(d.taken) + 1], STYLES["sgd"])

        self.turn(lit=())
        label = Text("close", Phrase("sgd.close"), (_MAP.left + 30, _MAP.top - 20), 38, colour="muted")
        return [
            self.reveal("close", label),
            self.to(
                1.4,
                plot=self._round_the_cloud,
                data_box=_DATA._replace(bottom=690),
            ),
            self.fade_out("plot.path", "plot.note_plain", "bar", "bar.epoch"),
            self.reveal("plot.cloud", dots, depth=TRAIL),
        ]

    @cached_property
    def _round_the_cloud(self) -> Window:
        side = 2.6 * np.abs(self.study.single.points[self.study.rows :] - self.best).max()
        return Window.centred(self.best, side, side).with_equal_scales(_MAP)

    def wander(self, seconds: float) -> Move:
        step = steadily(self.dials["taken"], self.study.single.steps)
        return self.to(seconds, taken=lambda progress: float(round(step(progress))))

    def stand_at_the_minimum(self) -> Move:
        """Draw the arrows from there, the longest first."""
        self.turn(foot=self.best, drawn=0.0, averaged=())
        kicks = self._vectors(self.read())
        self._order = np.argsort(-np.hypot(*kicks.T)).tolist()
        shown = {f"fade:{layer}": 1.0 for layer in ("plot.arrows", "plot.mean", "data.line")}
        side = 3.2 * np.abs(kicks).max()
        return self.to(1.0, plot=Window.centred(self.best, side, side).with_equal_scales(_MAP), **shown)

    def name_kicks(self) -> Move:
        return self.reveal("kick", _key(Phrase("sgd.one"), 815, _OWN))

    def remark(self, key: str) -> Move:
        """A line at the top of the map."""
        words, at = Phrase(f"sgd.{key}", size=self.study.mini_batch), (_MAP.centre[0], _MAP.top + 56)
        return self.reveal(f"remark.{key}", Text(key, words, at, 42, 0.5, fit=820, halo=True))

    def name_mini_batch(self) -> Move:
        return self.reveal("term", _key(Term("sgd.mini_batch", size=self.study.mini_batch), 880, _MINI))

    def average_mini_batch(self, seconds: float) -> Move:
        """Of the mini-batches that kick harder than most, average the one whose parts show best."""
        kicks, groups = self._vectors(self.read()), self.study.groups[:60]
        means, sizes = np.hypot(*kicks[groups].mean(axis=1).T), np.hypot(*kicks.T)
        harder = (rows for rows, mean in zip(groups, means, strict=True) if mean > np.median(means))
        rows = max(harder, key=lambda rows: sizes[rows].min())
        # In order of bearing, the chain cannot cross itself.
        headings = kicks[rows] @ (1, 1j)
        order = np.argsort(np.angle(headings / headings.sum()))
        return self.average(np.take(rows, order).tolist(), seconds)

    def recall_the_cloud(self) -> list[Move]:
        """The single examples' cloud, and over it as many steps on mini-batches."""
        run, first = self.study.mini, self.study.rows
        places = self.study.single.points[self.study.rows :]
        key = [("sgd.steps_on_one", _OWN, 0.45), ("sgd.steps_on_few", _MINI, 1)]
        marks: list[Shape] = []
        for y, (words, colour, opacity) in zip((815, 880), key, strict=True):
            name = Phrase(words, size=self.study.mini_batch)
            marks.append(Dot("key", (layout.LEFT + 14, y), 20, colour=colour, opacity=opacity))
            marks.append(Text(words, name, (layout.LEFT + 50, y), middle=True, fit=690, colour=colour))
        self.turn(batched=first, lit=())
        return [
            self.reveal("plot.earlier", Dots("cloud", places, 10, colour=_OWN, opacity=0.45), depth=TRAIL),
            self.reveal(
                "plot.mini",
                lambda d: [Dots("cloud", run[first : d.batched + 1], 10, colour=_MINI)],
                depth=TRAIL,
            ),
            self.reveal("key", marks),
            self.to(1.0, plot=self._round_the_cloud),
        ]

    def step_on_mini_batches(self, seconds: float) -> Move:
        first, last = self.dials["batched"] + 1, self.study.single.steps

        def step(progress: float) -> int:
            return int(first + (last - first) * progress**2)

        return self.to(seconds, batched=step, lit=lambda t: tuple(self.study.groups[step(t) - 1]))

    def line_up(self, data: Dataset, *names: str) -> Move:
        """A plot of the data for each method. The dial NAME_read is how many examples it has read."""
        racers = {name: self.study.racer(name, data) for name in names}
        window = data_window(self.study.many, [self.study.start])
        width, order = (layout.RIGHT - layout.LEFT + 60) / len(names), Batches(data, 1, self.study.seed)
        rows = rows_of(data)[[order.rows(step)[0] for step in range(len(data))]]
        for index, name in enumerate(names):
            left, bottom = layout.LEFT + index * width, 740
            box = Box(left, 230, left + width - 60, bottom)
            if self.has(name):
                self.turn(**{f"{name}_box": box})
            else:
                self.add_plot(name, box, window)
            self.add_dials(**{f"{name}_read": 0.0})
            self.put(f"{name}.fit", partial(self._racer, name, *racers[name], rows, data.least_squares))
            self.put(f"race.{name}", partial(self._progress, name, *racers[name], len(data)))
        self.hide("race", *names)
        return self.fade_in("race", *names)

    def read_on(self, count: int, seconds: float, *names: str) -> Move:
        """Let these methods read on, at one pace, until they have read so many examples."""
        dials = [f"{name}_read" for name in names]
        return self.to(seconds, **{dial: steadily(self.dials[dial], count) for dial in dials})

    def open_chart(self) -> Move:
        """The loss on the large data set, against the examples read."""
        bowl = self.study.many.least_squares
        low, high = np.log10([bowl.loss, self.study.plain(self.study.many).losses[0]]).tolist()
        axes = Axes("axes", None, Phrase("sgd.loss_axis"), grid=False, log=True, counts=True)
        window = Window(-0.015 * _OPENING, _OPENING, low - 0.2, high + 0.1)
        self.add_plot("chart", Box(170, 200, 1800, 830), window, axes, hidden=True)

        def best(d: Reading) -> Iterator[Shape]:
            yield Line("best", ((0, low), (d.chart.right, low)), 3, dashed=True)
            yield Text("name", Phrase("sgd.lowest"), (0, low), 38, offset=(10, 48))

        self.put("chart.best", best)
        words = Phrase("sgd.read_axis", many=len(self.study.many))
        self.put("across", Text("name", words, (985, 918), 38, 0.5, colour="muted"), hidden=True)
        return self.fade_in("chart", "across")

    def chart_loss(self, name: str, seconds: float) -> Move:
        run, size = self.study.racer(name, self.study.many, _CHARTED)
        reads, colour = np.arange(int(_CHARTED * len(self.study.many)) + 1), _COLOURS[name]
        curve = np.column_stack([reads, np.log10(run.losses[reads // size])])
        y, words = 290 + 72 * list(_COLOURS).index(name), Phrase(f"sgd.{name}_curve", size=size, lr=run.lr)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            width = float(np.interp(d.chart.right, (_OPENING, 1000), (6, 2.5))) if size == 1 else 7
            yield Line(
                "loss",
                curve[: 2 + int(share * d.chart.right)],
                width,
                colour=colour,
                opacity=0.7 if size == 1 else 1,
            )

        key = Line("key", ((1000, y), (1060, y)), 7, colour=colour)
        self.put(f"across.{name}", (key, Text("name", words, (1080, y), 42, 0, True, fit=750, colour=colour)))
        return grow(self, f"chart.{name}", draw, seconds, BALL if name == "full" else TRAIL)

    def widen_chart(self, seconds: float) -> Move:
        def window(progress: float) -> Window:
            right = _OPENING * (_CHARTED * len(self.study.many) / _OPENING) ** ease(progress)
            return replace(first, left=-0.015 * right, right=right)

        first: Window = self.dials["chart"]
        return self.to(seconds, chart=window)

    def mark_pause(self) -> Move:
        at = self.dials["single"].right, self.dials["single"].bottom
        return self.reveal(
            "single.paused", Text("name", Phrase("sgd.paused"), at, 50, 1, offset=(-24, -28), colour=_OWN)
        )

    def _racer(
        self, name: str, run: Trace, size: int, rows: Array, bowl: LeastSquares, d: Reading
    ) -> Iterator[Shape]:
        read, many = int(d[f"{name}_read"]), len(rows) > self.study.rows
        line = (
            between(self.study.start, point(run.points[1]), d.leap)
            if name == "full"
            else point(run.points[read // size])
        )
        yield Line("frame", d[name].outline(), 4, colour="grid")
        yield Dots("rows", rows[read:], 9 if many else 18, colour="muted", opacity=0.3 if many else 0.6)
        dots = Dots(
            "read",
            rows[:read],
            20 - 11 * ramp(read, self.study.rows, 200),
            colour="slope",
            opacity=1 - 0.6 * ramp(read, self.study.rows, 200),
        )
        fit = Line("line", line_across(line, d[name]), 9, colour=_COLOURS[name])
        # A crowd of dots would hide the line, and the line would hide some of a few.
        crowded = read > self.study.rows
        yield from (
            (dots, replace(fit, name="edge", width=15, colour="paper"), fit) if crowded else (fit, dots)
        )
        yield Line("best", line_across(bowl.centre, d[name]), 4, dashed=True)
        words, at = Phrase("sgd.best_line", loss=bowl.loss), (d[name].left, d[name].top)
        yield Text("best name", words, at, 38, offset=(20, 50))

    def _progress(self, name: str, run: Trace, size: int, total: int, d: Reading) -> Iterator[Shape]:
        box, read, colour = d[f"{name}_box"], int(d[f"{name}_read"]), _COLOURS[name]
        words = Phrase(f"sgd.{name}_key", lr=round(run.lr, 2))
        yield Text("name", words, (box.centre[0], 200), 44, 0.5, fit=box.width, colour=colour)
        yield from _bar(Box(box.left, box.bottom + 72, box.right, box.bottom + 96), read, total)
        taken = read // size if name != "full" else int(d.leap)
        loss = (
            Phrase("sgd.loss_from", first=float(run.losses[0])),
            Numeral(float(run.losses[taken]), decimals=2),
        )
        yield from side_by_side(loss, (box.right, box.bottom + 156), 1, size=46, prefix="loss", colour=colour)
        steps = Phrase("sgd.taken"), Numeral(taken)
        yield from side_by_side(steps, (box.left, box.bottom + 156), size=46, colour=colour)

    def _plain_step(self, d: Reading) -> Iterator[Shape]:
        yield from self._plain.trail(landed(d.leap), d.view)
        yield from self._plain.stride(d.leap)
        yield from self._plain.ball(d.leap, d.view)

    def _place(self, d: Reading) -> Point:
        """The line on show: the minimum if the arrows are there, and otherwise the ball, even in a hop."""
        if d.batched:
            return point(self.study.mini[d.batched])
        if d.foot == self.best:
            return self.best
        runner, step = (self._plain, d.leap) if d.leap else (Runner(self.study.single), d.taken)
        return next(ball.at for ball in runner.ball(step, d.view) if isinstance(ball, Dot))

    def _line(self, d: Reading) -> Iterator[Shape]:
        colour = "ball" if d["fade:plot.start"] else _MINI if d.batched else _OWN
        yield Line("line", line_across(self._place(d), d.data), colour=colour)

    def _wish(self, d: Reading) -> Iterator[Shape]:
        """The line at the tip of a lone lit example's arrow."""
        if len(d.lit) == 1 and d.drawn > 1 and d.foot != self.best and d["fade:plot.arrows"] == 1:
            index = self._order.index(d.lit[0])
            tip = point(d.foot + ramp(d.drawn, index, index + 1) * self._vectors(d)[d.lit[0]])
            yield Line("wish", line_across(tip, d.data), 6, dashed=True, colour=_OWN)

    def _lit(self, d: Reading) -> Iterator[Shape]:
        if d.lit:
            rows = rows_of(d.examples)[list(d.lit)]
            yield Line("errors", sticks(rows, self._place(d)), 4, colour="curve")
            yield Dots("lit", rows, 26 if len(rows) == 1 else 20, colour="slope")

    def _vectors(self, d: Reading) -> Array:
        vectors: Array = -self.study.lr * example_gradients(self.study.few, d.foot)
        return vectors

    def _arrows(self, d: Reading) -> Iterator[Shape]:
        vectors = self._vectors(d)
        for index, row in enumerate(self._order):
            tip, alone = point(d.foot + ramp(d.drawn, index, index + 1) * vectors[row]), d.lit == (row,)
            opacity = 1 if alone else 0.75 if row in d.lit or not d.averaged else 0.2
            if d.averaged and d.foot == self.best:
                opacity *= 1 - ramp(d.merged, 0, 0.1)
            width = 7 if alone else 5 if d.foot == self.best else 4
            arrow = Arrow(f"own{row}", d.foot, tip, width, colour=_OWN, opacity=opacity)
            # A label has room only while the others are few, or when they are faint and this one is steep.
            has_room = index + 0.9 < d.drawn <= 2 or (d.averaged and abs(vectors[row, 1]) > 0.6)
            yield from _named(arrow, "-eta g_i") if alone and has_room else [arrow]

    def _mean(self, d: Reading) -> Iterator[Shape]:
        """All the tips gather at their centre. A mini-batch's few kicks are laid head to tail instead."""
        if not (d.averaged and d.merged):
            return
        vectors, shown = self._vectors(d)[list(d.averaged)], ramp(d.merged, 0.8, 1)
        mean = point(d.foot + vectors.mean(axis=0))
        if d.foot != self.best:
            tips = d.foot + vectors
            yield Dots(
                "tips", tips + ramp(d.merged, 0.1, 0.8) * (mean - tips), 16, colour=_OWN, opacity=1 - shown
            )
            yield Arrow("mean", d.foot, mean, 8, colour="ball", opacity=shown)
            return
        tails = d.foot + ramp(d.merged, 0.1, 0.6) * (vectors.cumsum(axis=0) - vectors)
        for tail, vector in zip(tails, vectors, strict=True):
            yield Arrow("kick", point(tail), point(tail + vector), 5, colour=_OWN)
        total, summed = point(d.foot + vectors.sum(axis=0)), ramp(d.merged, 0.6, 0.7)
        yield Line("sum", (d.foot, total), 4, dashed=True, colour=_MINI, opacity=summed)
        yield Arrow("mean", d.foot, between(total, mean, shown), 7, colour=_MINI, opacity=summed)


def _named(arrow: Arrow, name: str) -> Iterator[Shape]:
    """An arrow with a label beyond its tip, on the side that it leans to."""
    side = math.copysign(1, arrow.end[0] - arrow.start[0])
    yield arrow
    align, offset = (1 - side) / 2, (30 * side, 0)
    yield Text("name", Maths(name), arrow.end, 44, align, True, offset, halo=True, colour=arrow.colour)


def _key(words: Phrase, y: float, colour: str) -> Iterator[Shape]:
    yield Arrow("key", (layout.LEFT, y), (layout.LEFT + 80, y), 6, colour=colour)
    yield Text("name", words, (layout.LEFT + 104, y), middle=True, fit=640, colour=colour)


def _bar(box: Box, count: int, total: int) -> Iterator[Shape]:
    yield Area("all", box.outline(), colour="grid")
    yield Area("read", box._replace(right=box.left + box.width * count / total).outline(), colour="slope")
    yield from gauge("count", Phrase("sgd.seen"), Numeral(count), (box.left, box.top - 18), "slope")
    yield Text("total", Phrase("sgd.total", total=total), (box.right, box.top - 18), 34, 1, colour="muted")
