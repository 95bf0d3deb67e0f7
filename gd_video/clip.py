"""A clip in one call, for scripts and notebooks."""

import base64
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from gd_core import InputError, Objective
from gd_video.rendering import Rendered, output_paths, render_sources
from gd_video.sources.source import names_a_source, resolve


@dataclass(frozen=True)
class Clip(Rendered):
    """It keeps its own copy of the video, since a later call may write to the same path."""

    content: bytes

    def __repr__(self) -> str:
        return f"<Clip {str(self.path)!r}: {self.heading}, {self.seconds:.1f} s>"

    def _repr_html_(self) -> str:
        kind, label = self.path.suffix.lower().removeprefix("."), escape(self.heading)
        encoded = base64.b64encode(self.content).decode()
        if kind in ("gif", "png"):
            return f'<img style="max-width:100%" alt="{label}" src="data:image/{kind};base64,{encoded}">'
        source = f"data:video/{kind};base64,{encoded}"
        return f'<video controls style="max-width:100%" aria-label="{label}" src="{source}"></video>'


def animate(
    f: str | Path | Callable[..., Any] | Objective | None = None,
    *,
    output: str | Path | None = None,
    quality: str = "m",
    **options: Any,
) -> Clip:
    """Renders a clip, which plays inline in Jupyter.

    `f` is a formula, a Python function with its `gradient=`, a lesson's name, or a lesson or scene file;
    or leave it out and give `data=`. The options are a lesson file's keys: `start=-3, lr=[0.1, 0.9]`.
    """
    given = {key: value for key, value in options.items() if value is not None}
    if isinstance(f, Path) or (isinstance(f, str) and names_a_source(f)):
        sources = resolve([str(f)], given)
    else:
        sources = resolve([], {"f": f, **given})
    if len(sources) > 1:
        raise InputError("animate makes one clip. Call it for each lesson, or run: gd-video render all")
    for remark in sources[0].remarks():
        print(remark, file=sys.stderr)
    (rendered,) = render_sources(sources, output_paths(sources, output), quality=quality)
    return Clip(**vars(rendered), content=rendered.path.read_bytes())
