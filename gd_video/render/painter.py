"""Keeps a picture of the scene up to date by repainting only what changed."""

from collections import deque
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from manim import Camera, Mobject, MovingCamera, Scene

from gd_video.render.boxes import Box, Pixels, differing, merged
from gd_video.render.easel import Easel, Sheet
from gd_video.render.marks import Mark, Marks
from gd_video.render.view import View

# Marks at the bottom of the pile that stay for this many changes are flattened into one layer.
_SETTLING = 4


class Job(NamedTuple):
    """`run` paints, and returns boxes that cover all that changed since the last job.

    A `recorded` job may be run on another thread while the scene moves on.
    """

    run: Callable[[], list[Box]]
    recorded: bool = False


class Canvas:
    """The picture for one background and one position of the camera."""

    def __init__(self, background: Pixels, view: View) -> None:
        self.background, self.view = background, view
        self._marks, self._easel = Marks(view), Easel(view)
        self._still = Sheet(background.copy())
        # Whether a job on another thread may yet read the still layer, which must then not be changed.
        self._lent = False
        self._shown: list[Mark] | None = None
        self._settled: list[Mark] = []
        self._unchanged = deque([0], maxlen=_SETTLING)

    def job_for(self, mobjects: list[Mobject]) -> Job:
        marks, shown = self._marks.of(mobjects), self._shown
        if marks == shown:
            return Job(list)
        self._shown = marks
        if shown is not None:
            self._settle(shown, marks)
        boxes = [self.view.frame] if shown is None else _damage(shown, marks)
        easel, still, moving = self._easel, self._still, marks[len(self._settled) :]
        recorded = easel.is_worth_recording(boxes, moving)
        self._lent |= recorded
        patches = [
            easel.plan(box, still, moving) if recorded else partial(easel.draw, box, still.pixels, moving)
            for box in boxes
        ]

        def paint() -> list[Box]:
            for box, patch in zip(boxes, patches, strict=True):
                self.view.camera.pixel_array[box.slices] = patch()
            return boxes

        return Job(paint, recorded)

    def _settle(self, shown: list[Mark], marks: list[Mark]) -> None:
        pairs = enumerate(zip(shown, marks, strict=False))
        shorter = min(len(marks), len(shown))
        self._unchanged.append(next((index for index, (old, new) in pairs if old is not new), shorter))
        settled = marks[: min(self._unchanged)]
        if settled != self._settled:
            if self._lent:
                self._still, self._lent = Sheet(self._still.pixels.copy()), False
            for box in _damage(self._settled, settled):
                self._still.pixels[box.slices] = self._easel.draw(box, self.background, settled)
            self._settled = settled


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

    def job_for(self, scene: Scene) -> Job:
        """Every job must be run, in turn."""
        camera, canvas = self.camera, self._canvas
        if type(camera) not in (Camera, MovingCamera):
            # Other cameras project, shade or nest pictures in ways of their own.
            return Job(partial(_capture, scene, camera))
        matrix = camera.get_cairo_context(camera.pixel_array).get_matrix()
        if not (canvas and canvas.background is camera.background and canvas.view.matrix == matrix):
            canvas = self._canvas = Canvas(np.asarray(camera.background), View(camera))
        return canvas.job_for(_in_drawing_order(scene, camera))


def _capture(scene: Scene, camera: Camera) -> list[Box]:
    camera.reset().capture_mobjects([*scene.mobjects, *scene.foreground_mobjects])
    return [Box.of(camera.pixel_array)]
