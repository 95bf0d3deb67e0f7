"""What a mobject puts on the picture, recognised from frame to frame by content alone."""

from collections import deque
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import starmap
from typing import Any, Protocol

import cairo
import numpy as np
from manim import Mobject, PMobject, VMobject
from manim.camera.camera import CAP_STYLE_MAP, LINE_JOIN_MAP
from manim.mobject.types.image_mobject import AbstractImageMobject

from gd_video.render.boxes import Box
from gd_video.render.picture import Picture
from gd_video.render.view import View


class Mark(Protocol):
    box: Box | None

    def draw(self, view: View, box: Box) -> None:
        """Draw on the easel. Only what falls within `box` will be kept."""


class Outline:
    """The points of a VMobject, and the Cairo path that Manim's camera would make of them."""

    def __init__(self, data: bytes, mobject: VMobject, view: View) -> None:
        self.data = data
        self.points = np.frombuffer(data, mobject.points.dtype).reshape(mobject.points.shape)
        self.bounds = view.bounds(self.points)
        self._mobject = mobject  # Only for its rules on where subpaths end.
        self._context = view.context

    @cached_property
    def path(self) -> cairo.Path:
        context, mobject = self._context, self._mobject
        curves = self.points[: len(self.points) // 4 * 4, :2].reshape(-1, 8)
        handles_and_ends = curves[:, 2:].tolist()
        context.new_path()
        for start, stop in mobject.get_subpath_split_indices_from_points(self.points, n_dims=2).tolist():
            if stop - start >= 4:
                first = self.points[start].tolist()
                context.move_to(first[0], first[1])
                deque(starmap(context.curve_to, handles_and_ends[start // 4 : stop // 4]), maxlen=0)
                if mobject.consider_points_equals_2d(first, self.points[stop - 1].tolist()):
                    context.close_path()
        return context.copy_path()


def _inks(mobject: VMobject) -> list[tuple[float, Any]]:
    """Stroke width and colours of each pass that Manim makes, in order. Width 0 is the fill."""
    behind, width = mobject.get_stroke_width(True), mobject.get_stroke_width()
    inks = [(0.0, mobject.get_fill_rgbas())]
    if behind:
        inks.insert(0, (behind, mobject.get_stroke_rgbas(True)))
    if width:
        inks.append((width, mobject.get_stroke_rgbas()))
    return inks


def _style(mobject: VMobject) -> Hashable:
    style: list[Hashable] = [mobject.joint_type, mobject.cap_style]
    for width, colours in _inks(mobject):
        style += width, colours.tobytes()
        if len(colours) > 1:
            style.append(np.array(mobject.get_gradient_start_and_end_points()).tobytes())
    return tuple(style)


class Shape:
    """An outline with its fill and strokes."""

    def __init__(self, outline: Outline, mobject: VMobject, view: View) -> None:
        self._outline = outline
        self._join, self._cap = LINE_JOIN_MAP[mobject.joint_type], CAP_STYLE_MAP[mobject.cap_style]
        self._passes: list[tuple[float, cairo.Pattern]] = []
        for width, colours in _inks(mobject):
            if outline.bounds and any(colour[3] > 0 for colour in colours.tolist()):
                view.camera.set_cairo_context_color(view.context, colours, mobject)
                self._passes.append(
                    (width * view.camera.cairo_line_width_multiple, view.context.get_source())
                )
        self.box: Box | None = None
        if self._passes:
            widest = max(width for width, _ in self._passes) * max(abs(view.matrix.xx), abs(view.matrix.yy))
            # A mitre reaches five widths from its corner, and a square cap under one.
            self.box = view.box(outline.bounds, 1 + widest * (5 if self._join == cairo.LineJoin.MITER else 1))

    def draw(self, view: View, box: Box) -> None:
        context, path = view.context, self._outline.path
        context.new_path()
        context.append_path(path)
        for width, source in self._passes:
            context.set_source(source)
            if width:
                context.set_line_width(width)
                context.set_line_join(self._join)
                context.set_line_cap(self._cap)
                context.stroke_preserve()
            else:
                context.fill_preserve()


class Other:
    """A point cloud, or a shape coloured by an image: Manim's camera draws these itself."""

    def __init__(self, mobject: Mobject, view: View) -> None:
        self._mobject = mobject.copy()
        self.box: Box | None = view.frame

    def draw(self, view: View, box: Box) -> None:
        view.camera.capture_mobject(self._mobject, include_submobjects=False)


def _raster(mobject: Mobject, view: View) -> Mark:
    return Picture(mobject, view) if isinstance(mobject, AbstractImageMobject) else Other(mobject, view)


def _raster_content(mobject: Mobject) -> Hashable:
    look: Hashable
    if isinstance(mobject, AbstractImageMobject):
        image = mobject.get_pixel_array()
        look = image.shape, image.tobytes(), mobject.resampling_algorithm
    elif isinstance(mobject, PMobject):
        look = mobject.rgbas.tobytes(), mobject.stroke_width
    else:
        assert isinstance(mobject, VMobject)
        look = str(mobject.get_background_image()), _style(mobject)
    return mobject.points.tobytes(), look


class Marks:
    """Turns mobjects into marks. Content that was in the last frame gets the very same mark again."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._outline_of: dict[Mobject, Outline] = {}
        self._shapes: dict[Hashable, Shape] = {}
        self._rasters: dict[Hashable, Mark] = {}

    def of(self, mobjects: Iterable[Mobject]) -> list[Mark]:
        outlines = {outline.data: outline for outline in self._outline_of.values()}
        outline_of: dict[Mobject, Outline] = {}
        shapes: dict[Hashable, Shape] = {}
        rasters: dict[Hashable, Mark] = {}
        marks: list[Mark] = []
        for mobject in mobjects:
            if isinstance(mobject, VMobject) and not mobject.get_background_image():
                data = mobject.points.tobytes()
                # Comparing with the same mobject's last points is far quicker than hashing them.
                outline = self._outline_of.get(mobject)
                if outline is None or outline.data != data:
                    outline = outlines.get(data) or Outline(data, mobject, self.view)
                outline_of[mobject] = outline
                key: Hashable = outline, _style(mobject)
                shape = shapes.get(key) or self._shapes.get(key) or Shape(outline, mobject, self.view)
                shapes[key] = shape
                marks.append(shape)
            elif isinstance(mobject, VMobject | PMobject | AbstractImageMobject):
                key = _raster_content(mobject)
                raster = rasters.get(key) or self._rasters.get(key) or _raster(mobject, self.view)
                rasters[key] = raster
                marks.append(raster)
        self._outline_of, self._shapes, self._rasters = outline_of, shapes, rasters
        return [mark for mark in marks if mark.box]
