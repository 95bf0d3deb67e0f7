"""Parts for pictures of a quadratic bowl whose shape, or whose descent, is swept."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.data import LeastSquares
from gd_core.frames import STYLES, EvenContours, Runner, Style, landed, path_of
from gd_core.frames.shapes import Area, Axes, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_video.picture import layout
from gd_video.picture.dials import Reading
from gd_video.picture.layers import BACK, BALL, NOTES, Layers
from gd_video.picture.moves import Move
from gd_video.picture.paint_text import extent
from gd_video.picture.text_row import side_by_side

#: The colours of a bowl's steepest and gentlest directions.
STEEP, GENTLE = "run1", "curve"

_MOST_RINGS, _SHADED, _LABELLED = 48, 12, 3
# The lowest band is wide, and whole runs are drawn over it.
_PALER = 0.7
_EVEN = np.linspace(0, 2 * np.pi, 181)
# Corners crowd at a ring's waist, which is all that the plot shows of a long one.
_TURN = _EVEN + 0.47 * np.sin(2 * _EVEN)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def level_rings(bowl: LeastSquares, view: Viewport, rise: float) -> Iterator[Shape]:
    """A bowl's contours as exact ellipses, `rise` apart in loss, so that they crowd where it is steep."""
    curvatures, axes = np.linalg.eigh(bowl.hessian())
    radii, levels = np.sqrt(2 * rise / curvatures), EvenContours(bowl, 0, rise, _SHADED)
    first = (_CIRCLE * radii) @ axes.T
    highest = float(bowl.values(*view.window.outline().T).max()) - bowl.loss
    yield Area("band", view.window.outline(), colour="curve", tint=_PALER * levels.tint(math.inf))
    for count in range(min(math.ceil(highest / rise), 2 * _MOST_RINGS), 0, -1):
        ring = bowl.centre + math.sqrt(count) * first
        if count <= _SHADED:
            yield Area("band", ring, colour="curve", tint=_PALER * levels.tint(count * rise))
        # Lines that are only a few pixels apart would blot the plot.
        distinct = ramp(radii[1] * view.scale[1] / (2 * math.sqrt(count)), 1, 22)
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.6 * distinct)


def put_level_bowl(board: Layers, box: Box, window: Window, axes: Axes) -> None:
    """Add the main plot, with contours of the dial `bowl` that are the dial `rise` apart in loss.

    The layer plot.levels labels the lowest few, in the direction of the dial `bearing`, in degrees.
    """

    def labels(d: Reading) -> Iterator[Shape]:
        way = np.array([math.cos(math.radians(d.bearing)), math.sin(math.radians(d.bearing))])
        reach = math.sqrt((2 * _LABELLED + 1) * d.rise / (way @ d.bowl.hessian() @ way))
        levels = EvenContours(d.bowl, d.bowl.loss, d.rise, _LABELLED)
        return levels.labels(d.view, d.bowl.centre, point(d.bowl.centre + reach * way))

    board.add_plot("plot", box, window.with_equal_scales(box))
    board.put("plot.ground", lambda d: level_rings(d.bowl, d.view, d.rise), depth=BACK)
    board.put("plot.axes", axes, depth=BACK)
    board.put("plot.levels", labels)


def worked_ratio(bowl: LeastSquares, at: Point, size: float) -> Iterator[Shape]:
    """The condition number as one curvature over the other, in numbers that can follow a sweep."""
    gentle, steep, ratio = (Numeral(float(f"{n:.3g}"), 3) for n in (*bowl.curvatures, bowl.condition_number))
    parts = side_by_side((Maths("kappa ="), steep, Maths("slash"), gentle, Maths("="), ratio), at, size=size)
    for part, colour in zip(parts, ("ink", STEEP, "ink", GENTLE, "ink", "ink"), strict=True):
        yield replace(part, colour=colour)


def put_goal(board: Layers, near: Callable[[Reading], float], words: Phrase) -> None:
    """Ring the minimum at the distance that counts as arrival. The layer plot.arrived, hidden, says so."""

    def label(d: Reading) -> Iterator[Shape]:
        (x, y), (across, up) = d.bowl.centre, d.view.scale
        at = min(x + 200 / across, d.plot.right - 30 / across), d.plot.bottom + 30 / up
        text = Text("words", words, at, 36, 1, fit=d.plot_box.width - 60)
        plate = d.view.to_data(extent(text, d.view).grown(12).outline())
        yield Line("leader", ((x, y - near(d)), (x, plate[:, 1].max())), 2.5)
        yield from (Area("plate", plate, colour="paper"), text)

    board.put("plot.goal", lambda d: [Circle("goal", d.bowl.centre, near(d), 3.5)], depth=BALL + 1)
    board.put("plot.arrived", label, depth=NOTES, hidden=True)


def descent(run: Trace, step: float, d: Reading, style: Style = STYLES["gd"]) -> Iterator[Shape]:
    """A run on the dial `bowl` up to a fractional step, in a line that thins as the steps crowd."""
    step, runner = min(step, run.steps), Runner(run, style=style)
    places = path_of(run, np.arange(landed(step) + 1))
    width, size = (float(np.interp(run.steps, (30, 200), sizes)) for sizes in ((4, 2), (13, 5)))
    yield Line("path", places, width, colour=style.colour, opacity=0.8)
    yield Dots("visited", places, size, style.marker, colour=style.colour)
    yield from runner.stride(step)
    (ball,) = runner.ball(step, d.view)
    assert isinstance(ball, Dot)
    # It shrinks as it arrives, or it would hide the goal.
    away = math.dist(*d.view.to_page((ball.at, d.bowl.centre)))
    yield replace(ball, size=float(np.interp(away, (10, 70), (20, ball.size))))


def in_heading(parts: Sequence[Content]) -> Iterator[Shape]:
    """A formula beside the title, in parts, so that its numbers can follow a sweep."""
    right = float(layout.RIGHT)
    for index, part in reversed(list(enumerate(parts))):
        text = Text(f"part{index}", part, (right, layout.TITLE_BASELINE), 42, 1, colour="muted")
        right = extent(text).left - 8
        yield text


def about(count: float) -> int:
    """A count to two digits, and in whole tens."""
    return round(round(float(f"{count:.2g}")), -1)


def reframe(board: Layers, box: Box, window: Window, seconds: float = 1.2) -> Move:
    """Glide the main plot to another box and window. Its scales stay equal all the way."""
    old_box, old, new = board.dials["plot_box"], board.dials["plot"], window.with_equal_scales(box)

    def on_the_way(progress: float) -> Window:
        now: Window = old.towards(new, ease(progress))
        equal = now.with_equal_scales(old_box.towards(box, ease(progress)))
        return replace(equal, glide=now.glide) if now.glide else now

    return board.to(seconds, plot_box=box, plot=on_the_way)
