"""Plays a lesson once, and keeps what each beat was told and what it left on show."""

from functools import cache
from typing import Any, NamedTuple

from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene


class BeatEnd(NamedTuple):
    """`shapes` are named layer/shape."""

    values: dict
    shapes: dict
    view: Any


@cache
def beat_ends(name):
    """By the beat's key, without the lesson's name."""
    ends = {}

    def visit(moment):
        [board] = (board for board in moment.scene.boards if board.runs)
        shapes = {f"{layer}/{s.name}": s for layer, (_, drawn) in board.frame.items() for s in drawn}
        beat = moment.scene.beats[-1]
        ends[beat.key.partition(".")[2]] = BeatEnd(beat.values, shapes, board.view)

    with using(Look()):
        scene = load_scene(course()[name])
        step_through(scene, visit, at=[beat.end - 0.1 for beat in storyboard(scene).beats])
    return ends


def tells_its_story(scene_class, name):
    """Whether the lesson plays its own beats, and not the generated clip."""
    return any(beat.key.startswith(f"{name}.") for beat in storyboard(scene_class).beats)
