"""The step on each example's gradient, on the contours of the loss, and a race by examples read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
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
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Circle,
    Dot,
    Dots,
    Line,
    Shape,
    Text,
    between,
    ease,
    ramp,
)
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
    reframe,
    steadily,
)

RULE = Maths("(b, w) <- (b, w) - eta g_i")

_DATA, _MAP, _BAR = Box(150, 190, 760, 620), Box(920, 190, 1800, 870), Box(layout.LEFT, 735, 760, 755)
_OWN, _MINI = STYLES["sgd"].colour, "run3"
_COLOURS = {"full": STYLES["gd"].colour, "single": _OWN, "mini": _MINI}
#: The steps in a cloud, and the rounds of reading after which the last race pauses and ends.
CLOUD, ROUNDS, LAST = 200, 60, 1000
#: How many kicks are drawn as arrows.
KICKS = 20
#: A run is close once it is this near the minimum.
_NEAR = 0.5


@dataclass(frozen=True)
class Study:
    """The runs that the lesson compares. `few` are its examples, and `many` stand for a large data set."""

    few: Dataset
    many: Dataset
    start: Point
    lr: float
    mini_batch: int
    seed: int

    @property
    def rows(self) -> int:
        return len(self.few)

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.few, 1, self.seed)

    def run(self, data: Dataset, size: int, steps: int) -> Trace:
        return descend(data.least_squares, self.start, self.lr, steps, batches=Batches(data, size, self.seed))

    @cached_property
    def first_epoch(self) -> Trace:
        return self.run(self.few, 1, self.rows)

    @cached_property
    def racers(self) -> dict[str, tuple[Trace, int]]:
        """Each method's run on the large data set, and how many examples it reads for a step."""
        bowl = self.many.least_squares
        return {
            "full": (
                descend(bowl, self.start, best_rate(bowl), LAST * self.mini_batch // len(self.many)),
                len(self.many),
            ),
            "single": (self.run(self.many, 1, LAST), 1),
            "mini": (self.run(self.many, self.mini_batch, LAST), self.mini_batch),
        }

    @property
    def bears_out_the_story(self) -> bool:
        """SGD is soon close but ends in a cloud, which mini-batches shrink."""
        best, runs = self.many.least_squares.centre, [self.racers[name][0] for name in ("single", "mini")]
        if any(run.stopped_early for run in (self.first_epoch, *runs)):
            return False
        journey = math.dist(self.start, best)
        wide, calm = (cloud_radius(run.points[self.rows :], best) for run in runs)
        soon = all(math.dist(run.points[self.rows], best) < journey / 4 for run in (self.first_epoch, *runs))
        return soon and journey / 100 < 1.5 * calm < wide < journey / 5


class SgdBoard(NoisyMaps, Board):
    """The dial `taken` is how far SGD has come, and `lit` holds the examples in use.

    An arrow from `foot` is the step against one example's gradient.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study.few)
        self.study, self.best, self.runs = study, study.many.least_squares.centre, (study.first_epoch,)
        self._plain = Runner(descend(study.few.least_squares, study.start, study.lr, 1))
        self.add_dials(leap=0.0, taken=0.0, read_so_far=0, lit=())
        self.add_dials(foot=study.start, drawn=0.0, averaged=False, merged=0.0)
        # One from each side comes first, since they disagree. A step on the last would happen to fit it.
        first = study.rows - 4
        self._sum = self.best
        self._order = [first, *(row for row in range(study.rows) if row != first)]

        window = data_window(study.few, [study.start])
        self.add_plot(
            "data", _DATA, replace(window, top=window.top + 0.8), Axes("axes", Maths("x"), Maths("y"))
        )
        self.put("data.rows", _examples, depth=TRAIL)
        self.put("data.lit", self._lit, depth=BALL)
        tips = study.start + self._vectors(self.read())
        self.put_map(
            "plot", _MAP, window_on(np.vstack([tips, study.start, np.add(self.best, 0.45)]), 1.14, _MAP)
        )
        self.settle([self.note("minimum", Phrase("label.minimum"), self.best, nudge=(0, 50))])
        rate = Maths("eta = {lr}", lr=study.lr)
        self.put("rate", Text("rate", rate, (_MAP.right, _MAP.top - 20), align=1))
        self.put("plot.arrows", self._arrows, depth=TRAIL)
        self.put("plot.mean", self._mean, depth=STEP)
        self.put("bar.count", lambda d: _bar(_BAR, d.read_so_far, len(d.examples)))
        self.put("plot.start", lambda d: self._plain.progress(d.leap, d.view), depth=BALL)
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

        words = Text("name", Phrase("sgd.asked"), (_DATA.left + 20, _DATA.top + 34), 36, colour=_OWN)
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

    def average(self, seconds: float) -> Move:
        """Show how the examples' arrows average."""
        self.turn(averaged=True)
        return self.to(seconds, merged=partial(ease, start=0.15))

    def name_full_step(self) -> Move:
        tip = point(self.study.start + self._vectors(self.read()).mean(axis=0))
        at = tip[0] + 0.5, tip[1] - 0.4
        words = Text("name", Phrase("sgd.full_step"), at, 42, 0, True, (10, 0), 320, halo=True, colour="ball")
        leader = Line("leader", (between(tip, at, 0.2), at), 2.5, dashed=True, colour="muted")
        return self.reveal(
            "plot.note_full", (Circle("ring", tip, 0.09, 5, colour="ball"), leader, words), depth=NOTES
        )

    def recall_plain_step(self) -> Move:
        """One plain step from the start, at the dial `plain_rate`."""
        start, slope = self.study.start, self._plain.run.gradients[0]

        def draw(d: Reading) -> Iterator[Shape]:
            tip, at = point(start - d.plain_rate * slope), (start[0], start[1] + 1.5)
            middle = between(start, tip, 0.5)
            yield Arrow("step", start, tip, 8, colour="ball")
            yield Line(
                "leader",
                ((middle[0], at[1] - 0.08), (middle[0], middle[1] + 0.1)),
                2.5,
                dashed=True,
                colour="muted",
            )
            words = Phrase("sgd.one_plain", lr=d.plain_rate)
            yield Text("name", words, at, 42, fit=560, halo=True, colour="ball")

        self.add_dials(plain_rate=self.study.lr)
        return self.reveal("plot.note_plain", draw)

    def tune_plain_step(self, seconds: float) -> Move:
        rate = steadily(self.study.lr, best_rate(self.study.few.least_squares))
        return self.to(seconds, plain_rate=lambda progress: round(rate(progress), 2))

    def pick_at_random(self, count: int, seconds: float) -> Move:
        """The last pick is the first example, whose arrow has room for its name."""
        rows = [*np.random.default_rng(self.study.seed).permutation(self._order[1:])[:count], self._order[0]]
        self.turn(read_so_far=1)
        return self.to(seconds, lit=lambda progress: (int(rows[round(progress * count)]),))

    def start_sgd(self) -> list[Move]:
        runner = Runner(self.study.first_epoch, style=STYLES["sgd"])

        def path(d: Reading) -> Iterator[Shape]:
            return runner.progress(d.taken, d.view)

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
            "term", (term, Text("gloss", Phrase("sgd.random"), (at[0], at[1] + 62), 40, 0.5, halo=True))
        )

    def name_epoch(self) -> Move:
        y, (middle, _) = _BAR.bottom + 34, _BAR.centre

        def span(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("term", Term("sgd.epoch"), (middle, y), 38, 0.5, middle=True, opacity=share)
            for side in (-1, 1):
                reach = steadily(180, _BAR.width / 2)(share)
                yield Arrow("span", (middle + side * 180, y), (middle + side * reach, y), 4)

        return grow(self, "bar.epoch", span, 1.0)

    def line_up(self) -> Move:
        """The large data set, once for each method. The dial NAME_read is how many examples it has read."""
        data, names = self.study.many, ("full", "single")
        rows = rows_of(data)[self._shuffled(len(data))]
        for name, left in zip(names, (150, 1050), strict=True):
            axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
            self.add_plot(name, Box(left, 230, left + 750, 700), data_window(data, [self.study.start]), axes)
            self.add_dials(**{f"{name}_read": 0.0})
            self.put(f"{name}.fit", partial(self._racer, name, rows))
            self.put(f"race.{name}", partial(self._progress, name))
        self.turn(leap=0.0)
        self.hide("race", *names)
        return self.fade_in("race", *names)

    def read_on(self, count: int, seconds: float, *names: str) -> Move:
        """Let these methods read on, at one pace, until they have read so many examples."""
        dials = [f"{name}_read" for name in names]
        return self.to(seconds, **{dial: steadily(self.dials[dial], count) for dial in dials})

    def mark_pause(self) -> Move:
        at = self.dials["single"].right, self.dials["single"].bottom
        words = Text("name", Phrase("sgd.paused"), at, 50, 1, offset=(-24, -28), colour=_OWN)
        return self.reveal("single.paused", words)

    def resume(self) -> Move:
        """SGD's run on the large data set, where it was paused, with a dot for each step from now on."""
        rows, (run, _) = self.study.rows, self.study.racers["single"]
        self.turn(examples=self.study.many, taken=float(rows), leap=0.0, lit=())
        self.turn(data=self.dials["single"], data_box=_DATA._replace(bottom=690))
        self.put(
            "plot.path", lambda d: cloud(run.points[rows : int(d.taken) + 1], STYLES["sgd"]), depth=TRAIL
        )
        self.hide("plot.note_plain")
        return self.fade_in("data", "plot", "rate", "count", "foot.rule")

    def close_in(self) -> list[Move]:
        side = 2.15 * np.abs(
            self.study.racers["single"][0].points[self.study.rows : CLOUD + 1] - self.best
        ).max(axis=0)
        label = Text("close", Phrase("sgd.close"), (_MAP.left + 30, _MAP.top - 20), 38, colour="muted")
        return [reframe(self, _MAP, Window.centred(self.best, *side), 1.6), self.reveal("close", label)]

    def wander(self, seconds: float) -> Move:
        step = steadily(self.dials["taken"], CLOUD)
        return self.to(seconds, taken=lambda progress: float(round(step(progress))))

    def name_cloud(self) -> Move:
        at = _MAP.left + 30, _MAP.bottom - 34
        return self.reveal("term", Text("name", Phrase("sgd.cloud"), at, 44, halo=True, colour=_OWN))

    def stand_at_the_minimum(self) -> list[Move]:
        """Draw the arrows of a random few from there, the longest first."""
        self.turn(foot=self.best, drawn=0.0, averaged=False, merged=0.0)
        kicks = self._vectors(self.read())
        self._order = sorted(self._shuffled(KICKS), key=lambda row: -np.hypot(*kicks[row]))
        return [
            reframe(self, _MAP, window_on(self.best + kicks[self._order], 1.08, _MAP)),
            self.fade_in("plot.arrows", "data.line"),
            self.fade_in("plot.ground", opacity=0.6),
            self.reveal("key.one", _key(Phrase("sgd.one"), 815, _OWN)),
        ]

    def name_zero(self) -> Move:
        words = Phrase("sgd.zero", many=len(self.study.many))
        return self.reveal("zero", Text("zero", words, (layout.LEFT, 892), 42, fit=720, colour="ball"))

    def name_mini_batch(self) -> Move:
        return self.reveal("key.few", _key(Term("sgd.mini_batch", size=self.study.mini_batch), 880, _MINI))

    def chain_kicks(self, seconds: float) -> list[Move]:
        """A mini-batch's kicks slide head to tail, in an order in which they do not cross."""
        groups = np.reshape(self._shuffled(10 * self.study.mini_batch), (10, -1))
        # Of the first few, this one has no kick that is too short to see.
        lengths = np.linalg.norm(self._vectors(self.read())[groups], axis=2)
        rows = groups[np.argmax(lengths.min(axis=1))].tolist()
        kicks = self._vectors(self.read())[rows]
        turns = np.angle((kicks @ (1, 1j)) / (kicks.sum(axis=0) @ (1, 1j)))
        kicks = kicks[np.argsort(turns)]
        corners = self.best + np.cumsum([(0, 0), *kicks], axis=0)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, kick in enumerate(kicks):
                tail = between(self.best, point(corners[index]), ease(share, 0.35, 0.9))
                yield Arrow(f"kick{index}", tail, point(tail + kick), 6, colour=_OWN)

        self.turn(lit=tuple(rows))
        self._sum = point(corners[-1])
        window = window_on(np.vstack([corners, self.best + kicks]), 1.2, _MAP)
        return [grow(self, "plot.note_chain", draw, seconds), reframe(self, _MAP, window)]

    def divide_the_sum(self, seconds: float) -> Move:
        size, end = self.study.mini_batch, self._sum

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            shown, shrunk = ramp(share, 0.2, 0.3), ease(share, 0.55, 0.9)
            yield Line("sum", (self.best, between(self.best, end, ramp(share, 0, 0.25))), 4, dashed=True)
            at = between(self.best, end, 0.7)
            yield Text("name", Phrase("sgd.sum"), at, 44, 1, True, (-20, -24), halo=True, opacity=shown)
            tip, shown = between(end, self.best, shrunk * (1 - 1 / size)), ramp(share, 0.45, 0.55)
            yield Arrow("mean", self.best, tip, 8, colour=_MINI, opacity=shown)
            words, at = Phrase("sgd.divided", size=size), between(self.best, end, 0.5 / size)
            yield Text("share", words, at, 44, 1, True, (-40, -56), halo=True, colour=_MINI, opacity=shrunk)

        return grow(self, "plot.note_sum", draw, seconds, BALL)

    def set_clock(self) -> Move:
        """A map for each method. In each of the dial's `rounds`, a computer reads up to a mini-batch."""
        width = (layout.RIGHT - layout.LEFT + 40) / len(_COLOURS)
        places = self.study.racers["single"][0].points[: ROUNDS + 1]
        self.add_dials(rounds=0.0)
        for index, name in enumerate(_COLOURS):
            box = Box(layout.LEFT + index * width + 66, 250, layout.LEFT + (index + 1) * width - 70, 720)
            self.put_map(f"map_{name}", box, window_on(places, 1.2, box))
            self.put(f"map_{name}.run", partial(self._timed, name), depth=TRAIL)
            self.put(f"clock.{name}", partial(self._reader, name))
            self.put(f"places.{name}", partial(self._places, name))
        layers = "clock", "places", *(f"map_{name}" for name in _COLOURS)
        self.hide(*layers)
        return self.fade_in(*layers)

    def run_clock(self, last: int, seconds: float) -> Move:
        rounds = steadily(self.dials["rounds"], last)
        return self.to(seconds, rounds=lambda progress: float(round(rounds(progress**1.4))))

    def close_in_on_all(self) -> Move:
        side = 2.2 * np.abs(self.study.racers["single"][0].points[-CLOUD:] - self.best).max()
        window = Window.centred(self.best, side, side).with_equal_scales(self.dials["map_full_box"])
        return self.to(1.6, **{f"map_{name}": window for name in _COLOURS})

    def give_verdicts(self) -> Move:
        labels = []
        for name, colour in _COLOURS.items():
            words, at = Phrase(f"sgd.{name}_verdict"), (self.dials[f"map_{name}_box"].centre[0], 850)
            labels.append(Text(name, words, at, 50, 0.5, fit=500, bold=name == "mini", colour=colour))
            run, size = self.study.racers[name]
            steps = int(np.argmax(np.hypot(*(run.points - self.best).T) < _NEAR))
            words = Phrase("sgd.arrival", near=_NEAR, time=steps * math.ceil(size / self.study.mini_batch))
            labels.append(Text(f"{name} time", words, (at[0], 912), 40, 0.5, fit=520, colour=colour))
        return self.reveal("verdicts", labels)

    def _shuffled(self, count: int) -> list[int]:
        """The first examples that SGD reads from the large data set."""
        order = Batches(self.study.many, 1, self.study.seed)
        return [int(order.rows(step)[0]) for step in range(count)]

    def _racer(self, name: str, rows: Array, d: Reading) -> Iterator[Shape]:
        read, (run, _) = int(d[f"{name}_read"]), self.study.racers[name]
        line = between(self.study.start, point(run.points[1]), d.leap) if name == "full" else run.points[read]
        crowded = ramp(read, self.study.rows, 200)
        yield Dots("rows", rows[read:], 9, colour="muted", opacity=0.3)
        dots = Dots("read", rows[:read], 20 - 11 * crowded, colour="slope", opacity=1 - 0.6 * crowded)
        fit = Line("line", line_across(point(line), d[name]), 9, colour=_COLOURS[name])
        # A crowd of dots would hide the line, and the line would hide some of a few.
        yield from (
            (dots, replace(fit, name="edge", width=15, colour="paper"), fit) if crowded else (fit, dots)
        )
        yield Line("best", line_across(self.best, d[name]), 4, dashed=True)
        if name == "full":
            yield Text("best name", Phrase("sgd.best_line"), (d[name].left, d[name].top), 38, offset=(24, 50))

    def _progress(self, name: str, d: Reading) -> Iterator[Shape]:
        box, read, colour = d[f"{name}_box"], int(d[f"{name}_read"]), _COLOURS[name]
        run, taken = self.study.racers[name][0], int(d.leap) if name == "full" else read
        words = Phrase(f"sgd.{name}_key", lr=round(run.lr, 2))
        yield Text("name", words, (box.centre[0], 200), 44, 0.5, fit=box.width - 60, colour=colour)
        yield from _bar(Box(box.left, 822, box.right, 844), read, len(self.study.many))
        yield from gauge("steps", Phrase("sgd.taken"), Numeral(taken), (box.left, 900), colour)

    def _timed(self, name: str, d: Reading) -> Iterator[Shape]:
        run, size = self.study.racers[name]
        places = run.points[: int(d.rounds) * min(size, self.study.mini_batch) // size + 1]
        # A line through a whole cloud would be a scribble.
        joined = places if name == "full" or d.rounds <= ROUNDS else places[-1:]
        yield Line("path", joined, 4, colour=_COLOURS[name], opacity=0.8)
        yield Dots("visited", places[-CLOUD:], 16 if name == "full" else 9, colour=_COLOURS[name])
        yield Ball("ball", point(places[-1]), 40 if name == "full" else 16, colour=_COLOURS[name])

    def _reader(self, name: str, d: Reading) -> Iterator[Shape]:
        box, words = d[f"map_{name}_box"], Phrase(f"sgd.{name}_title", size=self.study.racers[name][1])
        yield Text("name", words, (box.centre[0], 195), 44, 0.5, fit=box.width + 60, colour=_COLOURS[name])

    def _places(self, name: str, d: Reading) -> Iterator[Shape]:
        """How much of the computer a method uses, and how many steps that has bought."""
        box, colour, (run, size) = d[f"map_{name}_box"], _COLOURS[name], self.study.racers[name]
        steps = int(d.rounds) * min(size, self.study.mini_batch) // size
        yield from gauge("steps", Phrase("readout.step"), Numeral(steps), (box.left, 900), colour)
        yield Text("rate", Phrase("sgd.rate", lr=round(run.lr, 2)), (box.right, 900), align=1, colour=colour)
        yield Text("at once", Phrase("sgd.at_once"), (box.left - 40, 830), fit=220, colour="slope")
        if name == "full":
            read = min(int(d.rounds) * self.study.mini_batch, len(self.study.many))
            words = Phrase("sgd.read", count=read, total=len(self.study.many))
            yield Text("read", words, (box.centre[0], box.bottom - 40), 40, 0.5, fit=430, halo=True)
        for place in range(self.study.mini_batch):
            left = box.left + 200 + 50 * place
            yield Line(f"place{place}", Box(left, 797, left + 42, 839).outline(), 3, colour="muted")
            if place < size:
                yield Dot(f"example{place}", (left + 21, 818), 26, colour="slope")

    def _place(self, d: Reading) -> Point:
        """The line on show: the minimum if the arrows are there, and otherwise the ball, even in a hop."""
        if d.foot == self.best:
            return self.best
        if d.examples is self.study.many:
            return point(self.study.racers["single"][0].points[int(d.taken)])
        runner, step = (self._plain, d.leap) if d.leap else (Runner(self.study.first_epoch), d.taken)
        return next(ball.at for ball in runner.ball(step, d.view) if isinstance(ball, Dot))

    def _line(self, d: Reading) -> Iterator[Shape]:
        colour = "ball" if d["fade:plot.start"] else _OWN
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
        vectors: Array = -self.study.lr * example_gradients(d.examples, d.foot)
        return vectors

    def _arrows(self, d: Reading) -> Iterator[Shape]:
        vectors = self._vectors(d)
        for index, row in enumerate(self._order):
            tip, alone = point(d.foot + ramp(d.drawn, index, index + 1) * vectors[row]), d.lit == (row,)
            opacity = 1 if alone else 0.75 - 0.5 * d.merged if row in d.lit or not d.averaged else 0.25
            width = 7 if alone else 5 if d.foot == self.best else 4
            arrow = Arrow(f"own{row}", d.foot, tip, width, colour=_OWN, opacity=opacity)
            # A label has room only while the others are few.
            has_room = (index + 0.9 < d.drawn <= 2 or (d.averaged and not index)) and d.foot != self.best
            yield from _named(arrow, "-eta g_i") if alone and has_room else [arrow]

    def _mean(self, d: Reading) -> Iterator[Shape]:
        """The tips gather at their centre."""
        if d.merged:
            tips, shown = d.foot + self._vectors(d), ramp(d.merged, 0.8, 1)
            mean = tips.mean(axis=0)
            gathering = tips + ramp(d.merged, 0.1, 0.8) * (mean - tips)
            yield Dots("tips", gathering, 16, colour=_OWN, opacity=1 - shown)
            yield Arrow("mean", d.foot, point(mean), 8, colour="ball", opacity=shown)


def _examples(d: Reading) -> Iterator[Shape]:
    dots = row_dots(d.examples)
    yield dots if len(d.examples) < 100 else replace(dots, size=8, opacity=0.3)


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
