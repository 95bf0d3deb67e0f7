"""The ways in which a slope comes near zero short of the lowest ground."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.facts.landscape import Feature, features, nearest, stretch_around
from gd_core.frames.shapes import Dot, Line, Shape, run_colour
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry.window import Box, Viewport, Window, point
from gd_core.trace import Trace
from gd_video.picture import CurveBoard
from gd_video.picture.arithmetic import step_length
from gd_video.picture.board import BACK, STEP
from gd_video.picture.guides import STEP_GAUGE, Gauge, band, ghost, name_place, show_gauges
from gd_video.picture.layout import PANEL, row
from gd_video.scene import LectureScene
from gd_video.stories.running import run_on
from gd_video.stories.staging import look_at, tag_close_up
from gd_video.stories.verdict import verdict_caption

# In lengths of the first run.
_LONGEST_WAIT = 20
_LENS = 200, 124
_NUDGES = {"plateau": (-70, 70), "saddle": (100, -50), "minimum": (-130, 50)}


def stalls_of(board: CurveBoard) -> list[Feature] | None:
    """The place at which each run has stalled, if each has one and there is lower ground in view."""
    window = board.view.window
    places = [
        place for place in features(board.objective, window.left, window.right) if place.kind != "maximum"
    ]
    plateaus = {place: _stretch(board, place) for place in places if place.kind == "plateau"}
    found = [
        nearest(places, x, window.width / 40)
        or next((place for place, (left, right) in plateaus.items() if left < x < right), None)
        for x in (float(run.points[-1, 0]) for run in board.runs)
    ]
    stalls = [
        place for place in found if place and place.height > lowest_in_view(board)[1] + window.height / 50
    ]
    return stalls if len(stalls) == len(found) else None


def lowest_in_view(board: CurveBoard) -> tuple[float, float]:
    window = board.view.window
    xs = np.linspace(window.left, window.right, 201)[4:-4]
    heights = board.objective.values(xs)
    return float(xs[np.nanargmin(heights)]), float(np.nanmin(heights))


def show_slopes(board: CurveBoard) -> None:
    def gauge(index: int, run: Trace) -> Gauge:
        return Gauge(
            Phrase("limits.slope", number=index + 1),
            lambda d: Numeral(float(run.gradients[min(d.reached, run.steps), 0]), decimals=2),
            run_colour(index),
        )

    board.settle(
        [show_gauges(board, "slopes", 0, STEP_GAUGE, *map(gauge, range(len(board.runs)), board.runs))]
    )
    board.turn(slope=1.0)


def name_stalls(scene: LectureScene, board: CurveBoard, stalls: list[Feature]) -> None:
    """Each in turn, with the test that tells it from the others."""
    for index, place in enumerate(stalls):
        colour, line = run_colour(index), len(stalls) + 1.8 + 2.4 * index
        label = Phrase(f"limits.label_{place.kind}")
        with scene.beat(f"limits.{place.kind}", x=place.x, slope=board.runs[index].gradients[-1, 0]):
            scene.play(*board.focus(index), board.to(0.4, slope=0.0))
            if place.kind == "plateau":
                strip = Window.centred(place.at, 0, board.view.window.height / 12)
                shaded = band(strip, *_stretch(board, place), colour, 0.16)
                scene.play(board.reveal(f"plot.flat{index}", shaded, depth=BACK + 1))
            scene.play(board.note(f"stall{index}", label, place.at, colour=colour, nudge=_NUDGES[place.kind]))
            scene.play(
                board.reveal(f"panel.lens{index}", _lens(board, place, line, colour)),
                board.write(f"kind{index}", label, line, indent=_LENS[0] + 24, colour=colour),
                board.write(
                    f"test{index}",
                    Phrase(f"limits.test_{place.kind}"),
                    line + 0.85,
                    indent=_LENS[0] + 24,
                    colour="muted",
                ),
            )
        if place.kind == "saddle":
            with scene.beat("limits.way_round"):
                pass
    with scene.beat("limits.lower"):
        scene.play(*board.focus(None))
        scene.play(
            *name_place(board, "lower", Phrase("limits.label_lower"), lowest_in_view(board), nudge=(-130, 30))
        )


def outwait(scene: LectureScene, board: CurveBoard, mark: float) -> None:
    """Run to the end, where the ball may seem done; then on until it passes the `mark`, if it ever does."""
    run = board.run
    stuck = run.verdict == "plateau"
    x, slope = run.points[-1, 0], run.gradients[-1, 0]
    with scene.answer(Phrase("limits.stuck", steps=run.steps, x=x) if stuck else verdict_caption(board)):
        scene.play(board.show_chart(), board.draw_tangent())
        run_on(scene, board, seconds=2.4)
    later = run.continued(min(_LONGEST_WAIT * run.steps, 100_000))
    passed = np.flatnonzero((later.points[:, 0] - mark) * (x - mark) < 0)
    if not (stuck and len(passed) and passed[-1] > run.steps):
        return
    step, whole = int(passed[passed > run.steps][0]), board.view.window
    with scene.beat("limits.not_level", slope=slope):
        scene.play(look_at(board, _close_up(board), 2.6), tag_close_up(board))
        scene.play(board.label_slope())
        scene.wait(1)
    with scene.beat("limits.tiny_step", length=run.lr * abs(slope)):
        scene.play(board.write("length", step_length(run, run.steps), board.readouts.row_below))
    minima = [
        place for place in features(board.objective, whole.left, whole.right) if place.kind == "minimum"
    ]
    goal = nearest(minima, mark, whole.width / 20)
    caption = Phrase("limits.arrives" if goal else "limits.escape", step=step, mark=mark, x=goal and goal.x)
    with scene.answer(caption):
        scene.play(
            board.clear_notes("panel.length", "stretched"), board.fade_out("chart"), look_at(board, whole)
        )
        board.continue_first(run.steps * math.ceil(step / run.steps))
        label, here = Phrase("limits.label_plateau"), board.runner().place(run.steps)
        scene.play(board.show_chart(), board.note("plateau", label, here, colour="ball", nudge=(0, 50)))
        run_on(scene, board, step, seconds=3.2)


def compare_stops(scene: LectureScene, board: CurveBoard, paused: int) -> None:
    """Mark where the ball seemed to stop, at step `paused`, and go on to ground that is as flat."""
    if board.step <= paused:
        return
    slopes = board.run.gradients[:, 0]
    run_on(
        scene, board, board.step + int(np.argmax(np.abs(slopes[board.step :]) <= abs(slopes[paused]))), 1.2
    )
    scene.play(board.reveal("plot.paused", ghost(board.runner().place(paused), slopes[paused]), depth=STEP))


def _stretch(board: CurveBoard, plateau: Feature) -> tuple[float, float]:
    return stretch_around(board.objective, plateau, board.view.window.left, board.view.window.right)


def _close_up(board: CurveBoard) -> Window:
    """So close to the run's end that the ground is nearly its tangent, which crosses the plot aslant."""
    (x, height), slope = board.runner().place(board.last), float(board.run.gradients[-1, 0])
    reaches = board.view.window.width * 0.8 ** np.arange(1, 80)
    rises = np.abs(board.objective.values(x + reaches) - board.objective.values(x - reaches))
    reach = float(reaches[np.argmax(rises < 4 * abs(slope) * reaches)])
    return Window.centred((x, height), 2 * reach, 3 * reach * abs(slope))


def _lens(board: CurveBoard, place: Feature, line: float, colour: str) -> Iterator[Shape]:
    """The ground round a place. Every lens has the same scale, so that their shapes can be compared."""
    whole = board.view.window
    window = Window.centred(place.at, whole.width / 8, whole.height / 6)
    xs = np.linspace(window.left, window.right, 81)
    ground = np.column_stack([xs, board.objective.values(xs)])
    box = Box.centred((PANEL.left + _LENS[0] / 2, row(line + 0.2)), *_LENS)
    view = Viewport(box.grown(-10), window)
    yield Line("border", box.outline(), 2.5, colour=colour)
    yield Line("curve", view.to_page(ground[window.holds(ground)]), 5, colour="curve")
    yield Dot("place", point(view.to_page(place.at)), 16, colour=colour)
