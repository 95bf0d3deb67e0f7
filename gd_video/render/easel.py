"""Drawing some marks within a box: now, or later and on another thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cairo
import numpy as np

from gd_video.render.boxes import Box, Pixels
from gd_video.render.marks import Mark, Shape
from gd_video.render.view import View

# A share of the frame. A replay first clears whole rows, which costs a small box more than it saves.
_LARGE = 0.15


class Sheet:
    """Pixels that both NumPy and Cairo can reach."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.surface = cairo.ImageSurface.create_for_data(
            pixels.data, cairo.FORMAT_ARGB32, *Box.of(pixels)[2:]
        )


class Easel:
    """The pixels that it returns are those of the box, and last until it draws another."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._now, self._later = (Sheet(np.empty_like(view.camera.pixel_array)) for _ in range(2))

    def draw(self, box: Box, under: Pixels, marks: list[Mark]) -> Pixels:
        pixels, context = self._now.pixels, self._in_rows(self._now.surface, box)
        context.set_matrix(self._view.matrix)
        pixels[box.slices] = under[box.slices]
        for mark in _meeting(box, marks):
            if isinstance(mark, Shape):
                mark.trace(context)
            else:
                mark.draw(pixels, box)
        return pixels[box.slices]

    def is_worth_recording(self, boxes: list[Box], marks: list[Mark]) -> bool:
        """Only shapes can be recorded. Handing a small job to another thread costs more than it saves."""
        large = any(box.area > _LARGE * self._view.frame.area for box in boxes)
        return large and all(isinstance(mark, Shape) for mark in marks)

    def plan(self, box: Box, under: Sheet, marks: list[Mark]) -> Callable[[], Pixels]:
        """Shapes are recorded, to be drawn by one call that leaves the interpreter to other threads."""
        shapes = [mark for mark in _meeting(box, marks) if isinstance(mark, Shape)]
        if box.area <= _LARGE * self._view.frame.area:
            return self.draw(box, under.pixels, marks).copy().view
        recording = cairo.RecordingSurface(cairo.CONTENT_COLOR_ALPHA, cairo.Rectangle(*self._view.frame))
        context = cairo.Context(recording)
        context.rectangle(box.left, box.top, box.right - box.left, box.bottom - box.top)
        _copy_from(under.surface, context).fill()
        context.set_operator(cairo.OPERATOR_OVER)
        context.set_matrix(self._view.matrix)
        for shape in shapes:
            shape.trace(context)
        return partial(self._replay, recording, box, under)

    def _replay(self, recording: cairo.RecordingSurface, box: Box, _under: Sheet) -> Pixels:
        """A recording reads the pixels under it but does not keep them alive, so the job has to."""
        _copy_from(recording, self._in_rows(self._later.surface, box)).paint()
        return self._later.pixels[box.slices]

    def _in_rows(self, surface: cairo.Surface, box: Box) -> "cairo.Context[Any]":
        """Cairo would shade edges a little differently if they were also cut at the left and right."""
        context = cairo.Context(surface)
        context.rectangle(0, box.top, self._view.frame.right, box.bottom - box.top)
        context.clip()
        return context


def _meeting(box: Box, marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.box and box.meets(mark.box)]


def _copy_from(source: cairo.Surface, context: "cairo.Context[Any]") -> "cairo.Context[Any]":
    context.set_source_surface(source)
    context.set_operator(cairo.OPERATOR_SOURCE)
    return context
