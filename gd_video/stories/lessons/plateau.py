"""A run that crawls on a plateau, beside one that gets across."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.facts.runs import breakaway, flat_stretch, flattest_point, near_miss
from gd_core.frames.chart import Chart
from gd_core.frames.shapes import Ball, Dot, Shape, Text
from gd_core.frames.step import Runner
from gd_core.frames.text import Phrase
from gd_core.geometry.window import Window
from gd_core.trace import Trace
from gd_video.picture import CurveBoard
from gd_video.picture.arithmetic import step_length
from gd_video.picture.board import BACK, BALL, STEP
from gd_video.picture.chart_marks import mark_on_chart
from gd_video.picture.dials import Reading
from gd_video.picture.guides import band, upright
from gd_video.picture.inset import magnify, power_for, put_away
from gd_video.picture.moves import Move, steadily
from gd_video.scene import LectureScene
from gd_video.stories.running import open_chart, run_on
from gd_video.stories.staging import tag_close_up


@dataclass(frozen=True)
class Crossing:
    """Where the ground is flat, and the steps at which the second run breaks away and arrives."""

    stretch: tuple[float, float]
    flattest: float
    leaves: int
    arrives: int

    @classmethod
    def of(cls, slow: Trace, fast: Trace) -> "Crossing | None":
        stretch, burst = flat_stretch(slow), breakaway(fast)
        if not (stretch and burst and fast.verdict == "converged" and fast.losses[-1] < slow.losses[-1]):
            return None
        return cls(stretch, flattest_point(slow, stretch), *burst)


def survey(scene: LectureScene, board: CurveBoard, crossing: Crossing) -> None:
    """Shade the flat stretch and mark the minimum, on the first frame."""
    minimum, flat = (
        board.runner(1).place(board.last),
        (crossing.flattest, board.objective.value(crossing.flattest)),
    )
    board.put(
        "plot.flat",
        lambda d: [band(d.plot, *crossing.stretch, "curve")],
        depth=BACK + 1,
    )
    board.put("plot.minimum", Dot("minimum", minimum, 20, colour="curve"))
    board.settle(
        [
            board.note("flat", Phrase("plateau.flat"), flat, colour="curve", nudge=(0, 50)),
            board.note(
                "minimum", Phrase("plateau.minimum", at=np.round(minimum, 4)), minimum, colour="curve"
            ),
        ]
    )
    with scene.beat("plateau.ground", flat=crossing.flattest, minimum=round(minimum[0], 4)):
        pass


def crawl(scene: LectureScene, board: CurveBoard, crossing: Crossing) -> None:
    with scene.beat("plateau.crawl"):
        open_chart(scene, board)
        run_on(scene, board, crossing.leaves // 3, seconds=2)
        last = crossing.leaves - 2
        power = max(power_for(board, index, last) for index in (0, 1))  # One for both, to compare steps.
        # The insets have tangents of their own, and two bright sets would bury the plateau.
        for index in (0, 1):
            scene.play(magnify(board, index, last, power), board.fade_in(f"plot.slope{index}", opacity=0.25))
        run_on(scene, board, last, seconds=4)


def escape(scene: LectureScene, board: CurveBoard, crossing: Crossing) -> None:
    with scene.beat(
        "plateau.escape", name=board.readouts.names[1], to=board.runs[1].points[crossing.arrives, 0]
    ):
        scene.play(put_away(board), board.fade_in("plot.slope0", "plot.slope1"))
        run_on(scene, board, crossing.leaves, seconds=0.8)
        run_on(scene, board, crossing.arrives)
    slow, fast = board.runs
    with scene.answer("plateau.standing", steps=board.last, slow=slow.points[-1, 0], fast=fast.points[-1, 0]):
        run_on(scene, board, seconds=2.4)


def admit_luck(scene: LectureScene, board: CurveBoard, crossing: Crossing) -> None:
    """Close in on the flat stretch. If a slightly smaller rate would have stuck there too, say so."""
    fast, (left, right) = board.runs[1], crossing.stretch
    xs = np.array([left, right]) + np.array([-0.1, 0.1]) * (right - left)
    heights = board.objective.values(xs)
    close_up = board.widen(Window(xs[0], xs[1], heights.min(), heights.max()), 1.6)
    miss = near_miss(fast, crossing.flattest)
    with scene.beat("plateau.jump" if miss else "plateau.closer", flat=crossing.flattest):
        scene.play(close_up, tag_close_up(board))
        if miss:
            line = board.reveal(
                "plot.flattest", lambda d: [upright(d.plot, crossing.flattest)], depth=BACK + 2
            )
            scene.play(line, *_mark_landing(board, fast, "run1", 1))
    if miss:
        with scene.beat("plateau.luck", less=miss.lr, flat=crossing.flattest, steps=miss.steps):
            scene.play(*_mark_landing(board, miss, "muted", -1))
            scene.wait(1)
            scene.play(_creep(board, miss))


def _mark_landing(board: CurveBoard, run: Trace, colour: str, side: int) -> list[Move]:
    landing = Runner(run).place(1)
    ring, label = (
        Dot("landing", landing, 28, hollow=True, colour=colour),
        Phrase("plateau.lands", lr=run.lr, x=landing[0]),
    )
    return [
        board.reveal(f"plot.note_at_{colour}", ring, depth=STEP),
        board.note(colour, label, landing, colour=colour, nudge=(230 * side, -60 * side)),
    ]


def _creep(board: CurveBoard, run: Trace) -> Move:
    """A run of its own from its first landing, with its own count. Each tenfold takes the same time."""

    def ball(d: Reading) -> Iterator[Shape]:
        step = round(run.steps**d.crept)
        yield Ball("ball", Runner(run).place(step), 30, colour="muted")
        count = Phrase("optimizers.count", step=step, total=run.steps)
        yield Text("count", count, Runner(run).place(1), 36, 1, offset=(24, 122), colour="muted")

    board.dials["crept"] = 0.0
    board.put("plot.note_creep", ball, depth=BALL)
    return board.to(3, crept=steadily(0, 1))


def wait_it_out(scene: LectureScene, board: CurveBoard, steps: int) -> None:
    """Fast-forward, then draw back to show how far there is still to go."""
    whole, least = board.stages[0].window, float(board.runs[1].losses[-1])
    later = board.run.continued(steps)
    stuck = later.verdict == "plateau"
    with scene.beat("plateau.later", name=board.readouts.names[0], steps=steps):
        scene.play(board.clear_notes(), board.fade_out("chart", "readouts", *board.layers_of(1)))
        board.continue_first(steps)
        chart = board.show_chart(Chart((later.losses,)))
        mark_on_chart(board, least, Phrase("label.minimum"))
        scene.play(chart, board.fade_in("readouts"))
        run_on(scene, board, seconds=3.6)
        scene.play(board.write("length", step_length(later, later.steps), board.readouts.row_below))
    with scene.beat("plateau.moral" if stuck else "plateau.free", x=later.points[-1, 0], steps=steps):
        scene.play(board.widen(whole, 1.6), board.fade_out("stretched", "plot.flattest"))
        scene.play(board.fade_in("plot.note_minimum", "plot.note_flat"))
