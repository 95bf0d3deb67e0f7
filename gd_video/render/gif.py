"""GIF with one palette and no dither, made from the frames as drawn."""

import zlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
import numpy.typing as npt
from manim._config.video_encoder import VideoEncoderSpec
from PIL import Image

from gd_video.render.encoder import Patch
from gd_video.render.media import write_media
from gd_video.render.rects import Pixels, Rect

Colours = npt.NDArray[np.uint32]  # Red in the lowest byte, as in an RGBA picture.

_RGB = 0xFFFFFF
_CLEAR = 255  # The palette's last entry is transparent.
_EXACT = 64  # So many of the commonest colours, which are the flat ones, are kept exactly.
_TICKS = 100  # A second has this many.
_SHORTEST = 2  # Browsers stretch a frame of fewer ticks to ten.


class GifEncoder:
    """Writes a GIF. The palette depends on every frame, so patches wait on disk until the last is drawn."""

    def __init__(self, path: Path, spec: VideoEncoderSpec) -> None:
        self._path, self._spec = path, spec
        self._waiting = path.with_suffix(".patches").open("w+b")
        self._changes: list[tuple[int, list[tuple[Rect, int]]]] = []
        self._counts = np.zeros(_RGB + 1, np.float32)
        self._frames = 0

    def write(self, patches: list[Patch], count: int, keyframe: bool) -> None:
        if patches:
            sizes = [(rect, self._waiting.write(zlib.compress(pixels.data, 1))) for rect, pixels in patches]
            self._changes.append((self._frames, sizes))
        for _, pixels in patches:
            colours, counts = np.unique(_colours(pixels), return_counts=True)
            self._counts[colours] += counts
        self._frames += count

    def finish(self) -> None:
        spec = self._spec
        palette = _palette(self._counts)
        with self._waiting, write_media(self._path, format="gif") as container:
            stream: Any = container.add_stream("gif", rate=_TICKS)
            stream.width, stream.height, stream.pix_fmt = spec.width, spec.height, "pal8"
            argb = np.zeros((256, 4), np.uint8)
            argb[:_CLEAR, 0], argb[: len(palette), 1:] = 255, palette
            for indices, start, end in self._pictures(_nearest(self._counts, palette)):
                frame = av.VideoFrame.from_ndarray((indices, argb), format="pal8")  # type: ignore[arg-type]
                frame.pts, frame.time_base = start, Fraction(1, _TICKS)
                for packet in stream.encode(frame):
                    packet.duration = end - start
                    container.mux(packet)
            container.mux(stream.encode())

    def abort(self) -> None:
        self._waiting.raw.close()  # Not flushed: the disk may be full.

    def _pictures(self, index_of: Pixels) -> Iterator[tuple[Pixels, int, int]]:
        """Each picture as indices into the palette, with the ticks at which it comes and goes."""
        indices = np.zeros((self._spec.height, self._spec.width), np.uint8)
        ends = [*(frame for frame, _ in self._changes[1:]), self._frames]
        start = 0
        self._waiting.seek(0)
        for (_, patches), next_frame in zip(self._changes, ends, strict=True):
            for rect, size in patches:
                data = np.frombuffer(zlib.decompress(self._waiting.read(size)), np.uint8)
                pixels = data.reshape(rect.bottom - rect.top, -1, 4)
                indices[rect.slices] = np.where(pixels[..., 3] < 128, _CLEAR, index_of[_colours(pixels)])
            end = round(next_frame * _TICKS / self._spec.frame_rate)
            if end - start >= _SHORTEST or next_frame == self._frames:
                yield indices, start, max(end, start + _SHORTEST)
                start = end


def _colours(pixels: Pixels) -> Colours:
    return np.asarray(pixels.view("<u4")[..., 0] & _RGB)


def _rgb(colours: npt.NDArray[np.intp]) -> Pixels:
    return colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _palette(counts: npt.NDArray[np.float32]) -> Pixels:
    used = np.flatnonzero(counts)
    by_count = _rgb(used[np.argsort(-counts[used], kind="stable")])
    if len(by_count) <= _CLEAR:
        return by_count
    rest = Image.fromarray(by_count[None, _EXACT:]).quantize(_CLEAR - _EXACT, Image.Quantize.MEDIANCUT)
    return np.vstack([by_count[:_EXACT], np.array(rest.getpalette(), np.uint8).reshape(-1, 3)])


def _nearest(counts: npt.NDArray[np.float32], palette: Pixels) -> Pixels:
    """For each colour in use, the index of the nearest in the palette."""
    index_of = np.zeros(len(counts), np.uint8)
    entries = palette.astype(np.float32)
    used = np.flatnonzero(counts)
    for colours in np.array_split(used, len(used) // 4096 + 1):
        index_of[colours] = ((entries**2).sum(axis=1) - 2 * (_rgb(colours) @ entries.T)).argmin(axis=1)
    return index_of
