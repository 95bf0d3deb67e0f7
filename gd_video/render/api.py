"""Rendering from Python: to a file, or moment by moment."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from manim import Scene, logger, tempconfig
from manim.constants import QUALITIES

from gd_core.errors import InputError
from gd_video.files import check_writable, replacing
from gd_video.render.fast_renderer import FastRenderer
from gd_video.render.sampling_renderer import Moment, SamplingRenderer
from gd_video.render.scene import media_dir_for, private_work, typesetting_in

__all__ = ["Moment", "render_file", "step_through"]

SceneT = TypeVar("SceneT", bound=Scene)

_FORMATS = ("mp4", "gif", "webm", "png")
_GIF_RATE = 25  # A GIF counts time in hundredths of a second, which 30 and 60 do not divide.
_MAX_RATE = 240


def render_file(
    scene_class: type[SceneT],
    path: str | Path,
    *,
    quality: str = "h",
    fps: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> SceneT:
    """Write a scene to `path`, whose suffix picks the format; a PNG holds the last frame.

    `progress` is called with the seconds of video done so far.
    """
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name with .mp4, .gif, .webm or .png.")
    check_writable(path)
    if fps is None and kind == "gif":
        fps = min(_GIF_RATE, _quality(quality)["frame_rate"])
    with _configured(scene_class, quality, fps, kind):
        scene = scene_class()
        renderer = FastRenderer(scene, progress)
        with private_work(scene):
            scene.render()
        if kind != "png" and not renderer.file_writer.frames:
            raise InputError(
                f"{scene} has no frames to make a video of. Give it a play or a wait, or ask for a .png."
            )
        with replacing(path) as temporary:
            shutil.copyfile(renderer.file_writer.final_file_path, temporary)
    return scene


def step_through(
    scene_class: type[SceneT],
    visit: Callable[[Moment], object],
    *,
    fps: float = 15,
    quality: str = "h",
    at: Sequence[float] | None = None,
) -> SceneT:
    """Run a scene without drawing it, and visit each video frame, or just the sorted times in `at`.

    A moment's index counts the visits. Afterwards `scene.time` is the length of the clip.
    """
    with _configured(scene_class, quality, fps, "none"):
        scene = scene_class()
        SamplingRenderer(scene, visit, None if at is None else list(at))
        with private_work(scene):
            scene.render()
    return scene


def _quality(flag: str) -> Any:
    for quality in QUALITIES.values():
        if quality["flag"] == flag:
            return quality
    raise InputError(f"There is no quality {flag!r}. Choose l, m, h, p or k.")


@contextmanager
def _configured(scene_class: type[Scene], quality: str, fps: float | None, kind: str) -> Iterator[None]:
    """Set Manim to work quietly in a temporary folder, whatever a manim.cfg says about output."""
    size = _quality(quality)
    if fps is not None and not 0 < fps <= _MAX_RATE:
        raise InputError(f"Cannot draw {fps:g} frames a second. Choose a rate above 0, up to {_MAX_RATE}.")
    off = ("dry_run", "live_preview", "log_to_file", "preview", "save_sections", "show_in_file_browser")
    with TemporaryDirectory(prefix="gd-video-") as folder:
        settings = {
            **dict.fromkeys(off, False),
            **dict.fromkeys(("video_dir", "images_dir"), folder),
            **typesetting_in(folder),
            "media_dir": media_dir_for(scene_class),
            "pixel_width": size["pixel_width"],
            "pixel_height": size["pixel_height"],
            "frame_rate": fps or size["frame_rate"],
            "format": "auto" if kind == "mp4" else kind,  # Then a scene with no play is no crash.
            "output_file": "clip",
            "background_opacity": 1.0,
            "from_animation_number": 0,
            "upto_animation_number": -1,
            "video_codec": "auto",
            "pixel_format": "auto",
            "video_encoder_options": {},
            "progress_bar": "none",
        }
        level = logger.level  # Restoring Manim's config does not restore this.
        logger.setLevel(logging.ERROR)
        try:
            with tempconfig(settings):
                yield
        finally:
            logger.setLevel(level)
