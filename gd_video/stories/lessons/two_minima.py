"""Runs on a curve with two minima: which one each finds, and why."""

from collections.abc import Iterator

import numpy as np

from gd_core.facts.basins import Valleys, from_each
from gd_core.facts.runs import change, first_step_within
from gd_core.frames.shapes import MARKERS, Ball, Dot, Shape, run_colour
from gd_core.frames.step import Runner
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry.window import Window
from gd_video.picture import CurveBoard
from gd_video.picture.board import BACK, BALL, STEP
from gd_video.picture.dials import Reading
from gd_video.picture.guides import STEP_GAUGE, Gauge, band, show_gauges, upright
from gd_video.scene import LectureScene
from gd_video.stories.running import run_on
from gd_video.stories.staging import look_at
from gd_video.stories.verdict import verdict_caption

NEAR = 0.01
_BALLS = 15


def close_up(valleys: Valleys) -> Window:
    """Both valleys, with walls a little higher than the hill."""
    floor = min(valley.height for valley in valleys.minima)
    depth, margin = valleys.hill.height - floor, 0.33 * valleys.width
    return Window(valleys.left.x - margin, valleys.right.x + margin, floor - 0.3 * depth, floor + 1.8 * depth)


def settle_apart(scene: LectureScene, board: CurveBoard, valleys: Valleys) -> None:
    """Each ball finds its own valley. The caption compares their losses."""
    left, right = valleys.minima
    level = change(left.height, right.height) == "same"
    low, high = sorted((left.height, right.height))
    with scene.answer("two_minima.level" if level else "two_minima.unequal", low=low, high=high):
        scene.play(board.to(0.4, slope=1.0))
        run_on(scene, board, seconds=2.6)
        scene.play(look_at(board, close_up(valleys)))
        for index, valley in enumerate(valleys.minima):
            label = Phrase("two_minima.loss", loss=valley.height)
            scene.play(board.note(f"floor{index}", label, valley.at, colour=run_colour(index), nudge=(0, 60)))


def leap(scene: LectureScene, board: CurveBoard, valleys: Valleys) -> None:
    """A rate so large that its first step may clear the hill."""
    run = board.run
    sides = [valleys.side_of(x) for x in run.points[:, 0].tolist()]
    near = first_step_within(run, NEAR)
    over = run.steps > 0 and sides[1] != sides[0]
    with scene.answer("two_minima.over" if over else "two_minima.short", x=run.points[min(run.steps, 1), 0]):
        scene.play(board.draw_tangent())
        scene.play(board.show_stride())
        scene.play(board.aim(0.4))
        scene.play(board.hop(1.2))
    back = over and near and valleys.reached_by(run) == sides[0]
    with scene.answer(Phrase("two_minima.back", step=near) if back else verdict_caption(board)):
        run_on(scene, board, seconds=2.8)


def show_basins(scene: LectureScene, board: CurveBoard, valleys: Valleys) -> None:
    """A row of balls, all let go at once. Each start then takes the colour of its valley."""
    window = board.view.window
    xs = np.linspace(window.left, window.right, 201)
    inside = xs[board.objective.values(xs) < window.top - 0.12 * window.height]
    runs = from_each(board.run, np.linspace(inside[0], inside[-1], _BALLS).tolist())
    runners, ends = [Runner(run) for run in runs], [valleys.reached_by(run) for run in runs]

    def balls(d: Reading) -> Iterator[Shape]:
        return (Ball("ball", runner.place(d.reached), 30, colour="muted") for runner in runners)

    def basins(d: Reading) -> Iterator[Shape]:
        yield band(d.plot, d.plot.left, valleys.hill.x, run_colour(0))
        yield band(d.plot, valleys.hill.x, d.plot.right, run_colour(1))
        yield upright(d.plot, valleys.hill.x)

    with scene.beat("two_minima.row", count=_BALLS):
        scene.play(board.clear_notes("readouts", *board.layers_of(0), *board.layers_of(1)))
        board.turn(step=0.0)
        starts = [Dot("start", runner.place(0), 20, hollow=True, colour="muted") for runner in runners]
        scene.play(
            board.reveal("plot.starts", starts, depth=STEP),
            board.reveal("plot.row", balls, depth=BALL),
            show_gauges(board, "step", 0, STEP_GAUGE),
        )
        scene.wait(0.4)
        run_on(scene, board, seconds=2.8)
    parted = ends == [valleys.side_of(runner.place(0)[0]) for runner in runners]
    with scene.beat("two_minima.basins" if parted else "two_minima.mixed", hill=valleys.hill.x):
        marks = [
            Dot("start", runner.place(0), 24, MARKERS[end], hollow=True, colour=run_colour(end))
            for runner, end in zip(runners, ends, strict=True)
            if end is not None
        ]
        balls_in = [
            Ball("ball", valleys.minima[end].at, 30, MARKERS[end], colour=run_colour(end))
            for end in (0, 1)
            if end in ends
        ]
        counts = [_count(ends.count(side), valleys.minima[side].height, side) for side in (0, 1)]
        scene.play(
            board.fade_out("plot.row", "plot.starts"),
            board.reveal("plot.ends", [*marks, *balls_in], depth=BALL + 1),
            show_gauges(board, "counts", 1.5, *counts),
        )
        if parted:
            scene.play(board.reveal("plot.basins", basins, depth=BACK + 1))


def _count(balls: int, loss: float, side: int) -> Gauge:
    return Gauge(Phrase("two_minima.count", loss=loss), lambda _: Numeral(balls), run_colour(side))
