"""What a scene shows at one moment, as strict JSON, from the real scene with nothing rasterised."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from manim import Scene

from gd_core.frames.shapes import Shape
from gd_core.frames.text import Numeral, Precise, Template
from gd_core.geometry import Array, Window
from gd_core.geometry.lines import lengths_of, segments_of
from gd_video.render.api import Moment, step_through
from gd_video.scene import boards_in

# Where a label found room is layout, which the pixels and the audit hold.
_UNRECORDED = ("name", "offset", "was", "glide", "opacity")
_MOST_POINTS = 12


def computed_frames(scene_class: type[Scene], fps: float, emit: Callable[[dict[str, Any]], object]) -> None:
    shown: dict[str, Any] = {}

    def visit(moment: Moment) -> None:
        nonlocal shown
        if moment.changed:
            shown = snapshot(moment.scene)
        emit({"frame": moment.index, "time": round(moment.time, 9), **shown})

    step_through(scene_class, visit, fps=fps)


def snapshot(scene: Scene) -> dict[str, Any]:
    """`shapes` maps "Board/layer/shape" to that shape's fields, less those at their defaults."""
    beat = next(reversed(getattr(scene, "beats", ())), None)
    shapes: dict[str, Any] = {}
    seen: Counter[str] = Counter()

    def note(name: str, value: Any) -> None:
        seen[name] += 1
        shapes[name if seen[name] == 1 else f"{name}#{seen[name]}"] = value

    for mobject in scene.mobjects:
        boards = list(boards_in([mobject]))
        if not boards and mobject.family_members_with_points():
            place = {"centre": mobject.get_center()[:2].tolist(), "size": (mobject.width, mobject.height)}
            note(type(mobject).__name__, _json(place))
        for board in boards:
            view = type(board).__name__
            for plot, window in board.windows.items():
                note(f"{view}/{plot}/window", _json(window))
            for layer, (fade, drawn) in board.frame.items():
                for shape in drawn:
                    note(
                        f"{view}/{layer}/{shape.name}",
                        {**_json(shape), "opacity": _json(fade * shape.opacity)},
                    )
    caption = beat and {"key": beat.key, "values": _json(dict(beat.values))}
    return {"beat": beat and beat.key, "caption": caption, "shapes": shapes}


def _json(value: Any) -> Any:
    match value:
        case Template():
            return {"text": value.text, **({"values": _json(dict(value.values))} if value.values else {})}
        case Precise() | Numeral():
            return _json(value.value)
        case Shape() | Window() if is_dataclass(value):
            given = (
                (f.name, getattr(value, f.name), f.default)
                for f in fields(value)
                if f.name not in _UNRECORDED
            )
            return {name: _json(v) for name, v, default in given if isinstance(v, np.ndarray) or v != default}
        case np.ndarray():
            return _outline(value) if len(value) > _MOST_POINTS else _json(value.tolist())
        case dict():
            return {key: _json(item) for key, item in value.items()}
        case list() | tuple():
            return [_json(item) for item in value]
        case float():
            return float(f"{value:.10g}") + 0.0 if math.isfinite(value) else None
        case bool() | int() | str() | None:
            return value
    return str(value)


def _outline(points: Array) -> dict[str, Any]:
    """A long line by its extent and its centre of length, which do not depend on how it was sampled."""
    segments = segments_of(points)
    if not len(segments):
        return {"outline": []}
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    span = np.where(high > low, high - low, 1)
    shares = (segments - low) / span
    centre = low + span * np.average(shares.mean(axis=1), axis=0, weights=lengths_of(shares) + 1e-12)
    return {
        "outline": [[float(f"{v:.5g}") + 0.0 for v in axis] for axis in zip(low, centre, high, strict=True)]
    }
