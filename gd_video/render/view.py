"""Where the scene falls on the pixels."""

from typing import Any

import cairo
import numpy as np
from manim import Camera

from gd_video.render.boxes import Box, Pixels

# Further out than this, in pixels, Cairo's fixed-point numbers overflow and ink may land anywhere.
_FAR = 30_000


class View:
    """How the camera maps the scene to pixels. All drawing is done on its easel, and copied from there."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.easel: Pixels = np.empty_like(camera.pixel_array)
        self.frame = Box.of(self.easel)
        self.matrix = camera.get_cairo_context(camera.pixel_array).get_matrix()
        surface = cairo.ImageSurface.create_for_data(self.easel.data, cairo.FORMAT_ARGB32, *self.frame[2:])
        self.context = cairo.Context(surface)
        self.context.set_matrix(self.matrix)

    def keep_to_rows(self, box: Box) -> None:
        """Cairo would shade edges a little differently if they were also cut at the left and right."""
        context = self.context
        context.identity_matrix()
        context.reset_clip()
        context.new_path()
        context.rectangle(0, box.top, self.frame.right, box.bottom - box.top)
        context.clip()
        context.set_matrix(self.matrix)

    def bounds(self, points: Any) -> tuple[float, float, float, float] | None:
        """Left, top, right and bottom in pixels, or None if a point is not finite."""
        columns = np.ascontiguousarray(points.T)
        low, high = columns.min(axis=1).tolist(), columns.max(axis=1).tolist()
        if not np.isfinite(sum(low) + sum(high)):
            return None
        x0, y0 = self.matrix.transform_point(low[0], high[1])
        x1, y1 = self.matrix.transform_point(high[0], low[1])
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    def box(self, bounds: tuple[float, float, float, float] | None, margin: float) -> Box | None:
        if bounds is None:
            return None
        if max(map(abs, bounds)) > _FAR:
            return self.frame
        left, top, right, bottom = bounds
        return self.frame.part(left - margin, top - margin, right + margin, bottom + margin)
