"""A curve with two minima, rows of balls that show where each start leads, and a chord that tests it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Feature, features, nearest
from gd_core.frames import Runner, graph
from gd_core.frames.shapes import (
    MARKERS,
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Line,
    Shape,
    Tangent,
    Text,
    run_colour,
)
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Point, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, STEP, Move, Reading, band, layout, upright

_BALLS = 15
_WIDE = layout.PLOT._replace(right=1790)
_LEFT, _RIGHT = _WIDE._replace(right=920), _WIDE._replace(left=1056)


@dataclass(frozen=True)
class Row:
    """Runs of plain descent that differ only in their starts."""

    runners: tuple[Runner, ...]

    @classmethod
    def like(cls, run: Trace, starts: Sequence[float]) -> Self:
        return cls(tuple(Runner(descend(run.objective, start, run.lr, run.steps)) for start in starts))

    @property
    def meets(self) -> bool:
        """Whether all the balls end in one place."""
        return bool(np.ptp([runner.run.points[-1, 0] for runner in self.runners]) < 0.01)

    def beyond(self, x: float) -> Self:
        """A few of the runs that start to the right of x."""
        return type(self)(tuple(runner for runner in self.runners if runner.place(0)[0] > x)[::-3])

    def shapes(self, step: int, valleys: "Valleys | None" = None, plain: str = "muted") -> Iterator[Shape]:
        """The starts and the balls. With `valleys`, each has the colour of the valley in which it ends."""
        balls = []
        for runner in self.runners:
            end = valleys.reached_by(runner.run) if valleys else None
            colour, marker = (plain, "circle") if end is None else (run_colour(end), MARKERS[end])
            yield Dot("start", runner.place(0), 22, marker, hollow=True, colour=colour)
            balls.append(Ball("ball", runner.place(step), 36, marker, colour=colour))
        yield from balls


@dataclass(frozen=True)
class Valleys:
    """Two minima, and the hilltop that parts them."""

    left: Feature
    hill: Feature
    right: Feature

    @classmethod
    def found_by(cls, pair: Sequence[Trace]) -> Self | None:
        """Only if the first run ends in the left valley and the second in the right."""
        first, second = pair
        places = features(first.objective, first.points[0, 0], second.points[0, 0])
        if [place.kind for place in places] != ["minimum", "maximum", "minimum"]:
            return None
        valleys = cls(*places)
        return valleys if [valleys.reached_by(run) for run in pair] == [0, 1] else None

    @property
    def minima(self) -> tuple[Feature, Feature]:
        return self.left, self.right

    @property
    def width(self) -> float:
        return self.right.x - self.left.x

    def side_of(self, x: float) -> int:
        return int(x > self.hill.x)

    def reached_by(self, run: Trace) -> int | None:
        """0 or 1 for the minimum that the run ends at, if it ends at either."""
        end = float(run.points[-1, 0])
        return self.side_of(end) if nearest(list(self.minima), end, self.width / 100) else None

    def crossed_and_left_by(self, run: Trace) -> bool:
        """Whether a run's first step clears the hill, and yet it ends on the side where it began."""
        first, second = (self.side_of(x) for x in run.points[[0, min(run.steps, 1)], 0].tolist())
        return second != first == self.reached_by(run)

    def part(self, row: Row) -> bool:
        """Whether every ball ends on the side of the hill on which it began."""
        return all(self.reached_by(runner.run) == self.side_of(runner.place(0)[0]) for runner in row.runners)


def close_up(valleys: Valleys) -> Window:
    """Both valleys, with walls higher than the hill and room for labels under them."""
    floor = min(valley.height for valley in valleys.minima)
    depth, margin = valleys.hill.height - floor, 0.35 * valleys.width
    return Window(
        valleys.left.x - margin, valleys.right.x + margin, floor - 0.42 * depth, floor + 2.1 * depth
    )


def starts_in(window: Window, run: Trace) -> list[float]:
    """Even starts along the part of the run's curve that is well inside the window."""
    xs = np.linspace(window.left, window.right, 201)
    inside = xs[run.objective.values(xs) < window.top - 0.12 * window.height]
    return [float(x) for x in np.linspace(inside[0], inside[-1], _BALLS)]


def is_convex(run: Trace, window: Window) -> bool:
    xs = np.linspace(window.left - window.width, window.right + window.width, 301)
    return bool((np.diff(run.objective.values(xs), 2) > 0).all())


def _under(name: str, label: Phrase, at: Point, colour: str = "ink") -> Text:
    return Text(name, label, at, 40, 0.5, offset=(0, 74), colour=colour)


class ValleyBoard(CurveBoard):
    """A curve across the whole page, with only a count of steps beside it."""

    def __init__(self, runs: Sequence[Trace], window: Window | None = None) -> None:
        super().__init__(runs, window=astuple(window)[:4] if window else None, box=_WIDE, readouts=False)
        self.put("count", _count)
        self.put("key", _key(), hidden=True)

    def compose(self) -> None:
        self.put_ground("plot")
        self.put_axes()
        self.put_runs()

    def name_losses(self, valleys: Valleys) -> list[Move]:
        return [
            self.reveal(
                f"plot.note_loss{side}",
                _under("loss", Phrase("two_minima.loss", loss=valley.height), valley.at, run_colour(side)),
            )
            for side, valley in enumerate(valleys.minima)
        ]

    def add_probe(self, valley: Feature) -> Move:
        """A hollow ball beside the real one, with the way in which descent would send it."""

        def probe(d: Reading) -> Iterator[Shape]:
            at, slope = self.on_plot([d.probe]), self.objective.gradient(d.probe)[0]
            yield Tangent("tangent", at, slope, 260)
            yield Arrow("step", at, (at[0] - 0.8 * (at[0] - valley.x), at[1]), colour=run_colour(1))
            yield Dot("probe", at, 30, MARKERS[1], hollow=True, colour=run_colour(1))

        self.add_dials(probe=valley.x)
        return self.reveal("plot.probe", probe, depth=STEP)

    def probe_round(self, valleys: Valleys) -> Move:
        """Nudge it up one side of the higher valley, and then up the other."""
        x, reach = valleys.right.x, 0.17 * valleys.width
        return self.to(4, probe=lambda progress: x + reach * math.sin(1.5 * math.pi * progress))

    def name_minima(self, valleys: Valleys) -> list[Move]:
        return [
            self.reveal(f"plot.term{side}", _under("term", Term("two_minima.term_local"), valley.at))
            for side, valley in enumerate(valleys.minima)
        ]

    def add_level(self, loss: float) -> Move:
        """A line at the height of the dial `level`, with the part of the curve that is lower shaded."""

        def level(d: Reading) -> Iterator[Shape]:
            xs = np.linspace(d.plot.left, d.plot.right, 301)
            lower = np.column_stack([xs, np.minimum(self.objective.values(xs), d.level)])
            yield Area("lower", np.vstack([lower, lower[:1]]), colour="curve", opacity=0.2)
            yield Line("level", ((xs[0], d.level), (xs[-1], d.level)), 3, dashed=True, colour="muted")

        self.add_dials(level=loss)
        return self.reveal("plot.level", level, depth=BACK + 1)

    def name_global(self, valleys: Valleys) -> Move:
        at, label = (valleys.hill.x, valleys.left.height), Phrase("two_minima.nothing_lower")
        self.put("plot.floor", Text("name", label, at, 36, 0.5, offset=(0, -16), colour="muted"), hidden=True)
        self.put("plot.term0", _under("term", Term("two_minima.term_global"), valleys.left.at), hidden=True)
        return self.fade_in("plot.term0", "plot.floor")

    def show_row(self, row: Row, valleys: Valleys | None = None, colour: str = "muted") -> list[Move]:
        balls = self.reveal("plot.row", lambda d: row.shapes(d.reached, valleys, colour), depth=BALL)
        return [balls, self.fade_in("count", "key")]

    def colour_row(self, row: Row, valleys: Valleys) -> list[Move]:
        """Give each start the colour of the valley that its ball found, and count the balls in each."""
        ends = [valleys.reached_by(runner.run) for runner in row.runners]
        counts = [
            Text(
                f"count{side}",
                Phrase("two_minima.balls", count=ends.count(side)),
                valley.at,
                40,
                0.5,
                offset=(0, -104),
                colour=run_colour(side),
            )
            for side, valley in enumerate(valleys.minima)
        ]
        coloured = self.reveal("plot.coloured", [*row.shapes(self.last, valleys), *counts], depth=BALL + 1)
        return [self.fade_out("plot.row"), coloured]

    def spread_basins(self, valleys: Valleys) -> Move:
        """Shade the starts of each valley, outwards from the hilltop."""
        hill = valleys.hill.x

        def basins(d: Reading) -> Iterator[Shape]:
            yield upright(d.plot, hill)
            for side, edge in enumerate((d.plot.left, d.plot.right)):
                colour, label = run_colour(side), Phrase(f"two_minima.basin{side}")
                yield band(d.plot, hill, hill + d.spread * (edge - hill), colour)
                at, offset = (hill, d.plot.top), (60 * side - 30, 56)
                yield Text(
                    f"name{side}", label, at, 38, 1 - side, offset=offset, colour=colour, opacity=d.spread
                )

        self.add_dials(spread=0.0)
        self.put("plot.basins", basins, depth=BACK + 1)
        return self.to(3, spread=1.0)

    def ring_best(self, valley: Feature) -> Move:
        shapes = (
            Dot("ring", valley.at, 66, hollow=True),
            Text("name", Phrase("two_minima.best"), valley.at, 38, 0.5, offset=(0, -54)),
        )
        return self.reveal("plot.best", shapes, depth=STEP)

    def add_chord(self, left: float, right: float) -> Move:
        self.add_dials(chord_from=left, chord_to=right)
        return self.reveal("plot.chord", self._chord, depth=STEP)

    def name_convex(self) -> Move:
        at = self.view.window.centre[0], self.view.window.top
        return self.reveal(
            "plot.convex",
            Text("term", Term("two_minima.term_convex"), at, 48, 0.5, offset=(0, 60), colour="curve"),
        )

    def make_way(self) -> Move:
        return self.to(1.2, plot_box=_RIGHT)

    def show_beside(self, row: Row, valleys: Valleys) -> list[Move]:
        """Bring back the curve with two valleys, as the plot "other"."""
        window, axes = self.view.window, Axes("axes", Maths("x"), Maths("f(x)"))
        at, label = (window.centre[0], window.top), Phrase("two_minima.not_convex")
        self.add_plot("other", _LEFT, window, axes, hidden=True)
        self.put("other.curve", graph(row.runners[0].run.objective, window))
        self.put("other.name", Text("name", label, at, 48, 0.5, offset=(0, 60), bold=True, colour="curve"))
        self.put("other.row", lambda d: row.shapes(d.reached, valleys), depth=BALL)
        return [self.fade_in("other")]

    def name_ends(self, row: Row, valleys: Valleys) -> Move:
        found, trapped = Phrase("two_minima.found"), Phrase("two_minima.trapped")
        self.put("other.found", _under("global", found, valleys.left.at), hidden=True)
        self.put("other.trapped", _under("local", trapped, valleys.right.at), hidden=True)
        self.put("plot.found", _under("global", found, row.runners[0].place(self.last)), hidden=True)
        return self.fade_in("other.found", "other.trapped", "plot.found")

    def _chord(self, d: Reading) -> Iterator[Shape]:
        """Wherever the curve rises above it, the gap is shaded."""
        xs = np.linspace(d.chord_from, d.chord_to, 121)
        heights = self.objective.values(xs)
        chord = np.column_stack([xs, np.linspace(heights[0], heights[-1], len(xs))])
        above = np.column_stack([xs, np.maximum(heights, chord[:, 1])])
        cuts = bool((heights > chord[:, 1] + 1e-9).any())
        yield Area("gap", np.vstack([above, chord[::-1]]), colour="muted", opacity=0.3)
        yield Line("chord", chord[[0, -1]], 6)
        yield from (Dot("end", (x, y), 24) for x, y in chord[[0, -1]].tolist())
        label = Phrase("two_minima.chord_below" if cuts else "two_minima.chord_above")
        yield Text("name", label, (d.plot.centre[0], d.plot.top), 42, 0.5, offset=(0, 130), halo=True)


def _key() -> Iterator[Shape]:
    x, y = _WIDE.left + 170, _WIDE.top - 20
    yield Dot("start", (x, y - 11), 22, hollow=True, colour="muted")
    yield Text("name", Phrase("two_minima.start"), (x + 24, y), 38, colour="muted")


def _count(d: Reading) -> Iterator[Shape]:
    x, y = _WIDE.centre[0] - 260, _WIDE.top - 20
    yield Text("name", Phrase("readout.step"), (x - 8, y), 38, 1, colour="muted")
    yield Text("value", Numeral(d.reached), (x + 8, y), 38)
