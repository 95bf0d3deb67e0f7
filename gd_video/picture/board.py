"""A board is a Manim mobject that draws named layers of shapes, each a pure function of its dials."""

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from manim import VectorizedPoint, VGroup, config

from gd_core.frames.shapes import FORMULA, Area, Shape, Text
from gd_core.frames.text import Content, Maths
from gd_core.geometry.lines import spaced_points
from gd_core.geometry.room import Occupancy
from gd_core.geometry.window import PAGE_BOX, Box, Point, Window, point
from gd_video.look import current_look
from gd_video.picture import (
    layout,
    paint_axes,  # noqa: F401 (it registers the painter of axes)
)
from gd_video.picture.dials import Dials, Reading
from gd_video.picture.ink import Ink, Mark, Placement
from gd_video.picture.moves import Move, steadily
from gd_video.picture.paint import paint
from gd_video.picture.paint_text import extent
from gd_video.theme import theme_named

Draw = Callable[[Reading], Iterable[Shape]]
BACK, TRAIL, STEP, BALL, NOTES = -10, 10, 20, 30, 40
_FADE = 0.4
_SPARE_MARKS = 16
# What it costs a label to cover one point of each kind of ink, against one pixel of distance.
_IN_THE_WAY = {"faint": 0.4, "solid": 60.0, "text": 200.0, "ball": 3000.0}


@dataclass(frozen=True)
class _Layer:
    draw: Draw
    depth: float
    reading: Reading | None = None
    shapes: tuple[Shape, ...] = ()
    inks: tuple[Ink, ...] = ()


class Board(VGroup):
    """A layer called "plot.ball" belongs to the group "plot", and is drawn in its data coordinates if
    that group is a plot; any other layer is drawn on the page. Groups and layers fade by name.
    """

    def __init__(self) -> None:
        super().__init__()
        self.theme = theme_named(current_look().theme)
        self.dials: dict[str, Any] = {}
        self._derived: dict[str, Callable[[Reading], Any]] = {}
        self._layers: dict[str, _Layer] = {}
        self._plots: list[str] = []
        self._written: dict[str, Text] = {}
        self._arriving: set[str] = set()
        # Three corners of the page, which carry Manim's shifts and scalings to whatever is drawn next.
        x, y = config.frame_width / 2, config.frame_width / 2 * PAGE_BOX.height / PAGE_BOX.width
        self._corners = [VectorizedPoint(np.array(c)) for c in ((-x, y, 0), (x, y, 0), (-x, -y, 0))]
        self._marks: list[Mark] = []
        self.submobjects = list(self._corners)
        self.put("paper", Area("paper", PAGE_BOX.outline(), colour="paper"), depth=BACK)

    @property
    def frame(self) -> dict[str, tuple[float, tuple[Shape, ...]]]:
        """What is on show: each visible layer's opacity and shapes."""
        return {
            name: (fade, layer.shapes) for name, layer in self._layers.items() if (fade := self._fade(name))
        }

    @property
    def windows(self) -> dict[str, Window]:
        return {plot: self.read()[plot] for plot in self._plots if self._fade(plot)}

    @property
    def page_width(self) -> float:
        """In scene units. Unlike `width`, it does not measure every mark."""
        return float(np.linalg.norm(self._corners[1].points[0] - self._corners[0].points[0]))

    @property
    def marks(self) -> list[Mark]:
        return [mark for mark in self._marks if mark.ink is not None]

    def read(self, **changes: Any) -> Reading:
        return Reading(Dials(self.dials | changes, self._derived))

    def derive(self, name: str, function: Callable[[Reading], Any]) -> None:
        self._derived[name] = function

    def add_plot(
        self, name: str, box: Box, window: Window | Callable[[Reading], Window], *, hidden: bool = False
    ) -> None:
        """The plot's window becomes the dial `name`, and its box the dial `name_box`."""
        self._plots.append(name)
        self.dials |= {f"{name}_box": box, f"fade:{name}": float(not hidden)}
        if isinstance(window, Window):
            self.dials[name] = window
        else:
            self.derive(name, window)

    def put(
        self, name: str, draw: Draw | Shape | Iterable[Shape], *, depth: float = 0, hidden: bool = False
    ) -> None:
        """Add or replace a layer: fixed shapes, or a function from the dials to shapes."""
        if not callable(draw):
            shapes = (draw,) if isinstance(draw, Shape) else tuple(draw)
            draw = lambda _: shapes  # noqa: E731
        layers = self._layers | {name: _Layer(draw, depth)}
        order = {group: index for index, group in enumerate(["paper", *self._plots])}
        self._layers = dict(
            sorted(layers.items(), key=lambda i: (order.get(_group(i[0]), len(order)), i[1].depth))
        )
        self.turn(**{f"fade:{name}": float(not hidden)})

    def turn(self, **dials: Any) -> None:
        """Set dials at once."""
        self.dials.update(dials)
        self._redraw()

    def to(self, seconds: float = 1.0, /, **dials: Any) -> Move:
        return Move(self, dials, seconds)

    def settle(self, moves: Iterable[Move]) -> None:
        """Make these moves at once, as for the first frame."""
        for move in moves:
            move.begin()
            move.finish()

    def fade_in(self, *names: str, seconds: float = _FADE, opacity: float = 1.0) -> Move:
        for name in names:
            self.dials.setdefault(f"fade:{name}", 1.0)
        self._arriving = self._arriving.union(names) if opacity else self._arriving.difference(names)
        return Move(self, {f"fade:{name}": opacity for name in names}, seconds)

    def fade_out(self, *names: str, seconds: float = _FADE) -> Move:
        return self.fade_in(*names, seconds=seconds, opacity=0.0)

    def showing(self, *prefixes: str) -> list[str]:
        """The visible layers whose names start with any of these."""
        return [name for name in self._layers if name.startswith(prefixes) and self._fade(name)]

    def reveal(
        self, name: str, draw: Draw | Shape | Iterable[Shape], *, depth: float = 0, seconds: float = _FADE
    ) -> Move:
        self.put(name, draw, depth=depth, hidden=True)
        return self.fade_in(name, seconds=seconds)

    def write(
        self,
        name: str,
        content: Content | str,
        row: float | None = None,
        *,
        source: str | None = None,
        seconds: float = 1.0,
        indent: float = 0,
        colour: str = "ink",
    ) -> Move:
        """Write a line of the panel. It grows out of what it replaces, or out of the line `source`."""
        layer = f"panel.{name}"
        on_show = bool(self._fade(layer)) and layer in self._layers
        was = self._written.get(source or name) if source or on_show else None
        at = (layout.PANEL.left + indent, layout.row(row)) if row is not None else self._written[name].at
        content = Maths(content) if isinstance(content, str) else content
        text = self._written[name] = Text(name, content, at, FORMULA, fit=layout.RIGHT - at[0], colour=colour)
        if was is None:
            return self.reveal(layer, text, seconds=min(seconds, 0.6))
        dial = f"written:{name}"
        self.dials[dial] = 0.0
        self.put(layer, lambda d: [text if d[dial] == 1 else replace(text, was=was, progress=d[dial])])
        return self.to(seconds, **{dial: steadily(0, 1)})

    def note(
        self,
        name: str,
        content: Content,
        at: Point,
        *,
        colour: str = "ink",
        size: float = 38,
        plot: str = "plot",
        nudge: Point = (0, 0),
        avoid: Iterable[dict[str, Any]] = (),
    ) -> Move:
        """Label a point of a plot, clear of what is drawn now and of what the dials in `avoid` will draw.

        `nudge`, in pixels, says which side it prefers.
        """
        layer = f"{plot}.note_{name}"
        self._layers.pop(layer, None)
        text = Text(name, content, at, size, 0.5, middle=True, colour=colour, halo=True)
        view = Reading(Dials(self.dials, self._derived), plot).view
        covers, anchor = extent(text, view).grown(13), point(view.to_page(at) + nudge)
        centre = self.room(view.box, avoid).best_centre((covers.width, covers.height), anchor)
        return self.reveal(
            layer, replace(text, offset=point(np.subtract(centre, covers.centre))), depth=NOTES
        )

    def room(self, bounds: Box, avoid: Iterable[dict[str, Any]] = ()) -> Occupancy:
        """How full each part of the page is, now and at each of the settings in `avoid`."""
        inks = {id(ink): ink for changes in ({}, *avoid) for ink in self._inks_at(changes)}
        points, weights = [np.zeros((0, 2))], [np.zeros(0)]
        for ink in inks.values():
            if ink.width:
                spots = spaced_points(ink.path.reshape(-1, 4, 2)[:, ::3], 6)
            elif ink.kind == "faint" and ink.name != "backing":
                continue
            elif ink.kind == "solid":
                spots = ink.path[::2]
            else:
                left, top, right, bottom = Box.around(ink.path).grown(4)
                spots = np.mgrid[left : right + 1 : 8, top : bottom + 1 : 8].reshape(2, -1).T
            kind = "text" if ink.name == "backing" else ink.kind
            points.append(spots)
            weights.append(np.full(len(spots), _IN_THE_WAY[kind] * ink.opacity))
        return Occupancy(bounds, np.concatenate(points), np.concatenate(weights))

    def update(self, dt: float = 0, recursive: bool = True) -> Self:
        """Marks have no updaters, so Manim need not visit them at every frame."""
        return super().update(dt, recursive=False)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Layers are immutable, and may hold a million-step run.
        memo.update({id(layer): layer for layer in self._layers.values()})
        memo[id(self.dials)], memo[id(self._derived)] = copy.copy(self.dials), copy.copy(self._derived)
        return super().__deepcopy__(memo)

    def _fade(self, name: str, dials: dict[str, Any] | None = None) -> float:
        dials, group = dials or self.dials, _group(name)
        return float(dials.get(f"fade:{name}", 1) * (dials.get(f"fade:{group}", 1) if group != name else 1))

    def _current(self, name: str, dials: Dials) -> _Layer:
        layer = self._layers[name]
        if layer.reading is not None and layer.reading.still_holds(dials):
            return layer
        reading = Reading(dials, _group(name) if _group(name) in self._plots else None)
        shapes = tuple(shape for shape in layer.draw(reading) if shape.opacity > 0)
        view = reading.view
        inks = tuple(
            ink for shape in shapes for ink in paint(shape, view) if len(ink.path) and ink.opacity > 0
        )
        return _Layer(layer.draw, layer.depth, reading, shapes, inks)

    def _inks_at(self, changes: dict[str, Any]) -> Iterator[Ink]:
        """Layers that are about to fade in count too, so that two notes made together keep apart."""
        values = self.dials | changes
        dials = Dials(values, self._derived)
        for name in self._layers:
            if self._fade(name, values) or (name in self._arriving and self._fade(_group(name), values)):
                yield from self._current(name, dials).inks

    def _redraw(self) -> None:
        dials = Dials(self.dials, self._derived)
        visible = []
        for name in self._layers:
            if fade := self._fade(name):
                layer = self._layers[name] = self._current(name, dials)
                visible += [(name, ink, fade) for ink in layer.inks]
        if len(visible) > len(self._marks):
            # Manim's renderer keeps the list that a play began with, and would draw added marks first.
            for mark in self._marks:
                mark.wipe()
            self._marks = [Mark.blank() for _ in range(len(visible) + _SPARE_MARKS)]
            for mark in self._marks:
                mark.z_index = self.z_index
            self.submobjects = [*self._corners, *self._marks]
        origin, right, bottom = (corner.points[0] for corner in self._corners)
        axes = np.array([(right - origin) / PAGE_BOX.width, (bottom - origin) / PAGE_BOX.height])
        placement = Placement(origin, axes, float(np.hypot(*axes[0, :2])))
        for mark, shown in zip(self._marks, visible, strict=False):
            mark.take(*shown, placement, self.theme)
        for mark in self._marks[len(visible) :]:
            mark.wipe()


def _group(name: str) -> str:
    return name.partition(".")[0]
