"""Where a curve is flat, and how one run gets across while another crawls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core import Trace, Verdict, descend
from gd_core.facts import step_lengths
from gd_core.frames import Runner
from gd_core.frames.shapes import Ball, Dot, Shape, Text
from gd_core.frames.text import Phrase
from gd_core.geometry import Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, STEP, Move, Reading, band, steadily, upright


@dataclass(frozen=True)
class Crossing:
    """Where the ground is flat, and the steps at which the second run breaks away and arrives."""

    stretch: tuple[float, float]
    flattest: float
    leaves: int
    arrives: int

    @classmethod
    def of(cls, slow: Trace, fast: Trace) -> Self | None:
        stretch, burst = flat_stretch(slow), breakaway(fast)
        if not (stretch and burst and fast.verdict == "converged" and fast.losses[-1] < slow.losses[-1]):
            return None
        return cls(stretch, flattest_point(slow, stretch), *burst)


def mark_ground(board: CurveBoard, crossing: Crossing) -> None:
    """Shade the flat stretch, and label it and the minimum."""
    minimum = board.runner(1).place(board.last)
    flat = crossing.flattest, board.objective.value(crossing.flattest)
    board.put("plot.flat", lambda d: [band(d.plot, *crossing.stretch, "curve")], depth=BACK + 1)
    board.put("plot.minimum", Dot("minimum", minimum, 20, colour="curve"))
    board.settle([board.note("flat", Phrase("plateau.flat"), flat, colour="curve", nudge=(0, 50))])
    label = Phrase("plateau.minimum", at=np.round(minimum, 4))
    board.settle([board.note("minimum", label, minimum, colour="curve")])


def close_up(board: CurveBoard, crossing: Crossing) -> Window:
    left, right = crossing.stretch
    xs = np.array([left, right]) + np.array([-0.1, 0.1]) * (right - left)
    heights = board.objective.values(xs)
    return Window(xs[0], xs[1], heights.min(), heights.max())


def mark_flattest(board: CurveBoard, crossing: Crossing) -> Move:
    return board.reveal("plot.flattest", lambda d: [upright(d.plot, crossing.flattest)], depth=BACK + 2)


def mark_landing(board: CurveBoard, run: Trace, colour: str, side: int) -> list[Move]:
    landing = Runner(run).place(1)
    ring = Dot("landing", landing, 28, hollow=True, colour=colour)
    label = Phrase("plateau.lands", lr=run.lr, x=landing[0])
    return [
        board.reveal(f"plot.note_at_{colour}", ring, depth=STEP),
        board.note(colour, label, landing, colour=colour, nudge=(230 * side, -60 * side)),
    ]


def creep(board: CurveBoard, run: Trace) -> Move:
    """Play a run from its first landing, with its own count. Each tenfold of steps takes as long."""

    def ball(d: Reading) -> Iterator[Shape]:
        step = round(run.steps**d.crept)
        yield Ball("ball", Runner(run).place(step), 30, colour="muted")
        count = Phrase("plateau.count", step=step, total=run.steps)
        yield Text("count", count, Runner(run).place(1), 36, 1, offset=(24, 122), colour="muted")

    board.add_dials(crept=0.0)
    board.put("plot.note_creep", ball, depth=BALL)
    return board.to(3, crept=steadily(0, 1))


def flat_stretch(run: Trace) -> tuple[float, float] | None:
    """Where a run that is stuck on a plateau finds a twentieth of its first slope, or less."""
    if run.verdict != Verdict.PLATEAU or not run.outcome.lower_ground or run.objective.dimension != 1:
        return None
    xs = np.linspace(run.points[0, 0], run.outcome.lower_ground[0], 901)
    flat = np.abs([run.objective.gradient(x)[0] for x in xs.tolist()]) < abs(run.gradients[0, 0]) / 20
    edges = np.flatnonzero(np.diff(flat, prepend=False, append=False))
    if len(edges) < 2:
        return None
    low, high = sorted(xs[[edges[0], edges[1] - 1]].tolist())
    return low, high


def flattest_point(run: Trace, stretch: tuple[float, float]) -> float:
    xs = np.linspace(*stretch, 2001)
    slopes = np.abs([run.objective.gradient(x)[0] for x in xs.tolist()])
    return round(float(xs[slopes.argmin()]), 2 - math.floor(math.log10(stretch[1] - stretch[0]))) + 0.0


def breakaway(run: Trace) -> tuple[int, int] | None:
    """The first and last steps of the burst of long steps that ends a crawl."""
    lengths = step_lengths(run)[1:]
    long = np.flatnonzero(lengths > lengths.max(initial=0) / 5) + 1
    return (int(long[0]), int(long[-1]) + 1) if len(long) and long[0] > 5 else None


def near_miss(run: Trace, barrier: float, steps: int = 10_000) -> Trace | None:
    """The run with a tenth less rate, if that never passes the `barrier` that this one jumps at once."""
    side = np.sign(run.points[0, 0] - barrier)
    slower = descend(run.objective, run.points[0].tolist(), float(f"{0.9 * run.lr:.6g}"), steps)
    jumped = np.sign(run.points[1, 0] - barrier) == -side
    return slower if jumped and (np.sign(slower.points[:, 0] - barrier) == side).all() else None
