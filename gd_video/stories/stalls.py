"""The ways in which a slope comes near zero short of the lowest ground."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import Dot, Line, Shape, run_colour
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry.window import Box, Viewport, Window, point
from gd_core.landscape import Feature, features, nearest
from gd_core.trace import Trace
from gd_video.layout import PANEL, row
from gd_video.scene import LectureScene
from gd_video.stories.running import run_on
from gd_video.stories.verdict import verdict_caption
from gd_video.views import CurveBoard
from gd_video.views.guides import STEP_GAUGE, Gauge, name_place, show_gauges

# In lengths of the first run.
_LONGEST_WAIT = 20
_LENS = 200, 124


def stalls_of(board: CurveBoard) -> list[Feature] | None:
    """The place at which each run has stalled, if each has one and there is lower ground in view."""
    window = board.view.window
    places = [
        place for place in features(board.objective, window.left, window.right) if place.kind != "maximum"
    ]
    found = [nearest(places, float(run.points[-1, 0]), window.width / 40) for run in board.runs]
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
        with scene.beat(f"limits.{place.kind}", x=place.x, slope=place.slope):
            scene.play(*board.focus(index), board.to(0.4, slope=0.0))
            scene.play(board.note(f"stall{index}", label, place.at, colour=colour, nudge=(-20, 70)))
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
    with scene.beat("limits.lower"):
        scene.play(*board.focus(None))
        scene.play(
            *name_place(board, "lower", Phrase("limits.label_lower"), lowest_in_view(board), nudge=(-120, 10))
        )


def outwait(scene: LectureScene, board: CurveBoard, mark: float) -> None:
    """Run to the end, where the ball may seem done; then on until it passes the `mark`, if it ever does."""
    run = board.run
    stuck = run.verdict == "plateau"
    x, slope = run.points[-1, 0], run.gradients[-1, 0]
    with scene.answer(Phrase("limits.stuck", steps=run.steps, x=x) if stuck else verdict_caption(board)):
        scene.play(board.show_chart(), board.draw_tangent())
        run_on(scene, board, seconds=4)
    later = run.continued(min(_LONGEST_WAIT * run.steps, 100_000))
    passed = np.flatnonzero((later.points[:, 0] - mark) * (x - mark) < 0)
    if not (stuck and len(passed) and passed[-1] > run.steps):
        return
    step = int(passed[passed > run.steps][0])
    with scene.beat("limits.not_level", steps=run.steps, slope=slope):
        scene.play(board.label_slope())
    with scene.answer("limits.escape", step=step, mark=mark):
        scene.play(board.clear_notes(), board.fade_out("chart"))
        board.continue_first(run.steps * math.ceil(step / run.steps))
        scene.play(board.show_chart())
        run_on(scene, board, step, seconds=5.6)
        label = Phrase("limits.label_plateau")
        scene.play(
            board.note("plateau", label, board.runner().place(run.steps), colour="ball", nudge=(0, 50))
        )


def _lens(board: CurveBoard, place: Feature, line: float, colour: str) -> Iterator[Shape]:
    """The curve and its tangent, magnified until a plateau and a saddle look different."""
    xs = place.x + board.view.window.width / 45 * np.linspace(-1, 1, 41)
    heights = board.objective.values(xs)
    box = Box.centred((PANEL.left + _LENS[0] / 2, row(line + 0.2)), *_LENS)
    view = Viewport(box.grown(-14), Window(xs[0], xs[-1], heights.min(), heights.max()))
    ends = [(x, place.height + place.slope * (x - place.x)) for x in xs[[0, -1]]]
    yield Line("border", box.outline(), 2.5, colour=colour)
    yield Line("tangent", view.to_page(ends), 4, colour="slope")
    yield Line("curve", view.to_page(np.column_stack([xs, heights])), 5, colour="curve")
    yield Dot("place", point(view.to_page(place.at)), 16, colour=colour)
