"""Turns mobjects into a display list: the items to draw, from the bottom up.

An item never changes, and stands for as long as any mobject has its content. So two frames differ only where
their lists do. An item's `rect` is the part of the frame that it may touch, or None if it shows nothing.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

import cairo
import numpy as np
from manim import Mobject, PMobject, VMobject
from manim.camera.camera import CAP_STYLE_MAP, LINE_JOIN_MAP
from manim.mobject.types.image_mobject import AbstractImageMobject

from gd_video.render.image_item import ImageItem
from gd_video.render.rects import Pixels, Rect
from gd_video.render.view_transform import ViewTransform


class Outline:
    """The points of a VMobject, and the Cairo path that Manim's camera would make of them."""

    def __init__(self, data: bytes, mobject: VMobject, view: ViewTransform) -> None:
        self.data = data
        self.points = np.frombuffer(data, mobject.points.dtype).reshape(mobject.points.shape)
        self.bounds = view.bounds(self.points)
        self._same = mobject.consider_points_equals_2d
        self._context = view.scratch_context

    @cached_property
    def path(self) -> cairo.Path:
        context, same = self._context, self._same
        curve_to = context.curve_to
        curves = self.points[: len(self.points) // 4 * 4, :2].reshape(-1, 8).tolist()
        context.new_path()
        start = None
        x = y = math.nan
        for x0, y0, x1, y1, x2, y2, x3, y3 in curves:
            if (x != x0 or y != y0) and not same((x, y), (x0, y0)):
                if start and same(start, (x, y)):
                    context.close_path()
                start = x0, y0
                context.move_to(x0, y0)
            curve_to(x1, y1, x2, y2, x3, y3)
            x, y = x3, y3
        if start and same(start, self.points[-1]):
            context.close_path()
        return context.copy_path()


def _style(mobject: VMobject) -> Hashable:
    """All but the points that decides how a VMobject looks."""
    fill, stroke, behind = (
        mobject.get_fill_rgbas(),
        mobject.get_stroke_rgbas(),
        mobject.get_stroke_rgbas(True),
    )
    gradient = len(fill) > 1 or len(stroke) > 1 or len(behind) > 1
    return (
        fill.tobytes(),
        stroke.tobytes(),
        behind.tobytes(),
        mobject.stroke_width,
        mobject.background_stroke_width,
        mobject.joint_type,
        mobject.cap_style,
        gradient and np.array(mobject.get_gradient_start_and_end_points()).tobytes(),
    )


def _passes_of(mobject: VMobject) -> Iterator[tuple[float, Any]]:
    """Stroke width and colours of each pass that Manim makes, in order. Width 0 is the fill."""
    if width := mobject.get_stroke_width(True):
        yield width, mobject.get_stroke_rgbas(True)
    yield 0, mobject.get_fill_rgbas()
    if width := mobject.get_stroke_width():
        yield width, mobject.get_stroke_rgbas()


class PathItem:
    """A display item for an outline, with its fill and strokes."""

    def __init__(self, outline: Outline, style: Hashable, mobject: VMobject, view: ViewTransform) -> None:
        self.outline, self.style = outline, style
        self._join, self._cap = LINE_JOIN_MAP[mobject.joint_type], CAP_STYLE_MAP[mobject.cap_style]
        self._passes: list[tuple[float, cairo.Pattern]] = []
        for width, colours in _passes_of(mobject):
            if outline.bounds and any(colour[3] > 0 for colour in colours.tolist()):
                view.camera.set_cairo_context_color(view.scratch_context, colours, mobject)
                self._passes.append(
                    (width * view.camera.cairo_line_width_multiple, view.scratch_context.get_source())
                )
        self.rect: Rect | None = None
        if self._passes:
            widest = max(width for width, _ in self._passes) * max(abs(view.matrix.xx), abs(view.matrix.yy))
            # A mitre reaches five widths from its corner, and a square cap under one.
            self.rect = view.rect(
                outline.bounds, 1 + widest * (5 if self._join == cairo.LineJoin.MITER else 1)
            )

    def draw_on(self, context: "cairo.Context[Any]") -> None:
        context.new_path()
        context.append_path(self.outline.path)
        for width, source in self._passes:
            context.set_source(source)
            if width:
                context.set_line_width(width)
                context.set_line_join(self._join)
                context.set_line_cap(self._cap)
                context.stroke_preserve()
            else:
                context.fill_preserve()


class CameraItem:
    """A display item that Manim's camera draws itself: a point cloud, or a shape coloured by an image."""

    def __init__(self, mobject: Mobject, view: ViewTransform) -> None:
        self._mobject, self._camera = mobject.copy(), view.camera
        self.rect: Rect | None = view.frame

    def draw(self, pixels: Pixels, rect: Rect) -> None:
        kind = self._camera.type_or_raise(self._mobject)
        self._camera.display_funcs[kind]([self._mobject], pixels)


DisplayItem = PathItem | ImageItem | CameraItem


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


class DisplayListBuilder:
    """Builds each frame's display list. Content that was in the last frame gets the very same item again."""

    def __init__(self, view: ViewTransform) -> None:
        self._view = view
        self._paths: dict[Mobject, PathItem] = {}
        self._rasters: dict[Hashable, DisplayItem] = {}

    def build(self, mobjects: Iterable[Mobject]) -> list[DisplayItem]:
        alike: dict[bytes, list[PathItem]] = {}
        for old in self._paths.values():
            alike.setdefault(old.outline.data, []).append(old)
        paths: dict[Mobject, PathItem] = {}
        rasters: dict[Hashable, DisplayItem] = {}
        items: list[DisplayItem] = []
        for mobject in mobjects:
            if isinstance(mobject, VMobject) and not mobject.background_image:
                paths[mobject] = path = self._path_item(mobject, alike)
                items.append(path)
            elif isinstance(mobject, VMobject | PMobject | AbstractImageMobject):
                key = _raster_content(mobject)
                kind: Any = ImageItem if isinstance(mobject, AbstractImageMobject) else CameraItem
                rasters[key] = self._rasters.get(key) or kind(mobject, self._view)
                items.append(rasters[key])
        self._paths, self._rasters = paths, rasters
        return [item for item in items if item.rect]

    def _path_item(self, mobject: VMobject, alike: dict[bytes, list[PathItem]]) -> PathItem:
        """Reuse an item of the last frame, or its outline, if one fits. `alike` lists them by points."""
        data, style = mobject.points.tobytes(), _style(mobject)
        # Comparing with the same mobject's last points is far quicker than hashing them.
        own = self._paths.get(mobject)
        candidates = [own] if own and own.outline.data == data else alike.get(data, [])
        for path in candidates:
            if path.style == style:
                return path
        outline = candidates[0].outline if candidates else Outline(data, mobject, self._view)
        return PathItem(outline, style, mobject, self._view)
