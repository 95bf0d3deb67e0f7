"""The catalogue's wording of the captions, scripts, titles and labels that a scene shows."""

from collections.abc import Iterator
from typing import Any

from manim import Scene

from gd_core.frames.shapes import Shape
from gd_core.frames.text import Phrase, Template, Verbatim
from gd_video.scene import boards_in
from gd_video.text.words import SCRIPT, current_catalogue


def wording_shown(scene: Scene) -> dict[str, str]:
    """Map each key on screen to its wording, with the placeholders left in. Call it while the scene plays."""
    words = current_catalogue()
    layers = [shapes for board in boards_in(scene.mobjects) for _, shapes in board.frame.values()]
    wording = {phrase.text: words.say(Phrase(phrase.text)) for phrase in _phrases_in(layers)}
    for beat in getattr(scene, "beats", [])[-1:]:
        wording[beat.key + SCRIPT] = words.script(beat.key) or beat.key + SCRIPT
    # Literal text is its own wording, and the frames already hold it.
    return {key: text for key, text in wording.items() if text != key}


def _phrases_in(value: Any) -> Iterator[Phrase]:
    if isinstance(value, Phrase) and not isinstance(value, Verbatim):
        yield value
    if isinstance(value, Shape | Template):
        yield from _phrases_in(list(vars(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _phrases_in(item)
