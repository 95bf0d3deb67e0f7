"""The places on a curve where a slope comes near zero short of the lowest ground."""

from collections.abc import Iterator

import numpy as np

from gd_core import Trace
from gd_core.facts import Feature, features, nearest, stretch_around
from gd_core.frames.shapes import Dot, Line, Shape, run_colour
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry import Box, Viewport, Window, point
from gd_video import CurveBoard
from gd_video.picture import BACK, STEP_GAUGE, Gauge, Move, Reading, band, layout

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
        [board.panel.show_gauges("slopes", STEP_GAUGE, *map(gauge, range(len(board.runs)), board.runs))]
    )
    board.turn(slope=1.0)


def shade_plateau(board: CurveBoard, index: int, place: Feature) -> Move:
    strip = Window.centred(place.at, 0, board.view.window.height / 12)
    shaded = band(strip, *_stretch(board, place), run_colour(index), 0.16)
    return board.reveal(f"plot.flat{index}", shaded, depth=BACK + 1)


def label_stall(board: CurveBoard, index: int, place: Feature) -> Move:
    label = Phrase(f"limits.label_{place.kind}")
    return board.note(f"stall{index}", label, place.at, colour=run_colour(index), nudge=_NUDGES[place.kind])


def show_lens(board: CurveBoard, index: int, place: Feature) -> Move:
    """Show the ground round a place, with its name and its test. Every lens has the same scale."""
    whole, colour, indent = board.view.window, run_colour(index), _LENS[0] + 24
    window = Window.centred(place.at, whole.width / 8, whole.height / 6)
    xs = np.linspace(window.left, window.right, 81)
    ground = np.column_stack([xs, board.objective.values(xs)])

    def lens(d: Reading, y: float) -> Iterator[Shape]:
        box = Box.centred((layout.PANEL.left + _LENS[0] / 2, y + 12), *_LENS)
        view = Viewport(box.grown(-10), window)
        yield Line("border", box.outline(), 2.5, colour=colour)
        yield Line("curve", view.to_page(ground[window.holds(ground)]), 5, colour="curve")
        yield Dot("place", point(view.to_page(place.at)), 16, colour=colour)
        yield board.panel.line("kind", Phrase(f"limits.label_{place.kind}"), y, indent, colour)
        yield board.panel.line("test", Phrase(f"limits.test_{place.kind}"), y + 51, indent, "muted")

    return board.panel.show(f"lens{index}", lens, 1.8, paragraph=True, seconds=0.6)


def _stretch(board: CurveBoard, plateau: Feature) -> tuple[float, float]:
    return stretch_around(board.objective, plateau, board.view.window.left, board.view.window.right)


def close_up(board: CurveBoard) -> Window:
    """A window so close to the run's end that the ground is nearly its tangent, running aslant."""
    (x, height), slope = board.runner().place(board.last), float(board.run.gradients[-1, 0])
    reaches = board.view.window.width * 0.8 ** np.arange(1, 80)
    rises = np.abs(board.objective.values(x + reaches) - board.objective.values(x - reaches))
    reach = float(reaches[np.argmax(rises < 4 * abs(slope) * reaches)])
    return Window.centred((x, height), 2 * reach, 3 * reach * abs(slope))
