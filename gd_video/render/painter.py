"""Keeps a picture of the scene up to date by repainting only what changed."""

from collections import deque
from operator import attrgetter

import numpy as np
from manim import Camera, Mobject, MovingCamera, Scene

from gd_video.render.boxes import Box, Pixels, differing, merged
from gd_video.render.marks import Mark, Marks
from gd_video.render.view import View

# Marks at the bottom of the pile that stay for this many changes are flattened into one layer.
_SETTLING = 4


class Layer:
    """Pixels that show some marks over other pixels."""

    def __init__(self, pixels: Pixels, under: Pixels, view: View) -> None:
        pixels[:] = under
        self.pixels = pixels
        self._under, self._view = under, view

    def repaint(self, boxes: list[Box], marks: list[Mark]) -> None:
        view = self._view
        for box in boxes:
            view.easel[box.slices] = self._under[box.slices]
            view.keep_to_rows(box)
            for mark in marks:
                if mark.box and box.meets(mark.box):
                    mark.draw(view, box)
            self.pixels[box.slices] = view.easel[box.slices]


class Canvas:
    """The picture for one background and one position of the camera."""

    def __init__(self, background: Pixels, view: View) -> None:
        self.background, self.view = background, view
        self._marks = Marks(view)
        self._still = Layer(np.empty_like(background), background, view)
        self._top = Layer(view.camera.pixel_array, self._still.pixels, view)
        self._shown: list[Mark] = []
        self._settled: list[Mark] = []
        self._unchanged = deque([0], maxlen=_SETTLING)

    def show(self, mobjects: list[Mobject]) -> list[Box]:
        marks = self._marks.of(mobjects)
        if marks == self._shown:
            return []
        pairs = enumerate(zip(self._shown, marks, strict=False))
        shorter = min(len(marks), len(self._shown))
        self._unchanged.append(next((index for index, (old, new) in pairs if old is not new), shorter))
        settled = marks[: min(self._unchanged)]
        if settled != self._settled:
            self._still.repaint(_damage(self._settled, settled), settled)
        boxes = _damage(self._shown, marks)
        self._top.repaint(boxes, marks[len(settled) :])
        self._shown, self._settled = marks, settled
        return boxes


def _damage(old: list[Mark], new: list[Mark]) -> list[Box]:
    return merged(mark.box for mark in differing(old, new) if mark.box)


def _in_drawing_order(scene: Scene, camera: Camera) -> list[Mobject]:
    """As `Camera.get_mobjects_to_display`, in one pass: a mobject met twice keeps its last place."""
    backwards: dict[Mobject, None] = {}

    def gather(mobjects: list[Mobject]) -> None:
        for mobject in reversed(mobjects):
            if mobject.submobjects:
                gather(mobject.submobjects)
            if len(mobject.points):
                backwards[mobject] = None

    gather([*scene.mobjects, *scene.foreground_mobjects])
    ordered = list(reversed(backwards))
    return sorted(ordered, key=attrgetter("z_index")) if camera.use_z_index else ordered


class Painter:
    """Leaves in the camera's `pixel_array` the picture that the camera itself would draw of the scene."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._canvas: Canvas | None = None

    def start_afresh(self) -> None:
        """For when something else has drawn on the camera's pixels, or sent a frame of its own."""
        self._canvas = None

    def paint(self, scene: Scene) -> list[Box]:
        """Returns boxes that cover all that changed since the last call."""
        camera, canvas = self.camera, self._canvas
        if type(camera) not in (Camera, MovingCamera):
            # Other cameras project, shade or nest pictures in ways of their own.
            camera.reset().capture_mobjects([*scene.mobjects, *scene.foreground_mobjects])
            return [Box.of(camera.pixel_array)]
        mobjects = _in_drawing_order(scene, camera)
        matrix = camera.get_cairo_context(camera.pixel_array).get_matrix()
        if canvas and canvas.background is camera.background and canvas.view.matrix == matrix:
            return canvas.show(mobjects)
        self._canvas = Canvas(np.asarray(camera.background), View(camera))
        self._canvas.show(mobjects)
        return [Box.of(camera.pixel_array)]
