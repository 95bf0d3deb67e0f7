"""Copies an encoded clip, or a stretch of it, into its final container without encoding it again."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from fractions import Fraction
from heapq import merge
from pathlib import Path
from typing import Any

import av

from gd_video.render.media import read_media, write_media


def remux(
    source: Path,
    target: Path,
    frames: range,
    rate: Fraction,
    *,
    chapters: Mapping[int, str] | None = None,
    sound: Path | None = None,
) -> None:
    """`frames` starts on a keyframe, and ends before one or with the clip. Chapters are keyed by frame."""
    options = {} if target.suffix == ".webm" else {"movflags": "+faststart"}
    with ExitStack() as stack:
        video = stack.enter_context(read_media(source))
        output = stack.enter_context(write_media(target, container_options=options))
        tracks = [
            _stretch(video, output.add_stream_from_template(video.streams[0], opaque=True), frames, rate)
        ]
        if sound:
            audio = stack.enter_context(read_media(sound))
            tracks.append(_packets(audio, output.add_stream_from_template(audio.streams[0])))
        output.set_chapters(_chapters(chapters or {}, frames.stop, rate))
        for packet in merge(*tracks, key=lambda packet: packet.pts * packet.time_base):
            output.mux_one(packet)


def _packets(source: Any, stream: Any) -> Iterator[Any]:
    for packet in source.demux(source.streams[0]):
        if packet.size:
            packet.stream = stream
            yield packet


def _stretch(source: Any, stream: Any, frames: range, rate: Fraction) -> Iterator[Any]:
    shift = None
    source.seek(int((frames.start + Fraction(1, 2)) / rate * av.time_base))
    for packet in _packets(source, stream):
        frame = round(packet.pts * packet.time_base * rate)
        if frame >= frames.stop:
            return
        if frame >= frames.start:
            shift = packet.pts if shift is None else shift
            packet.pts -= shift
            packet.dts -= shift
            yield packet


def _chapters(titles: Mapping[int, str], length: int, rate: Fraction) -> list[Any]:
    starts = [start for start in titles if start < length]
    if starts and starts[0] > 0:
        starts.insert(0, 0)  # MP4 has no way to leave the opening outside every chapter.
    return [
        {
            "id": n,
            "start": start,
            "end": end,
            "time_base": 1 / rate,
            "metadata": {"title": titles.get(start, "")},
        }
        for n, (start, end) in enumerate(zip(starts, [*starts[1:], length], strict=False))
    ]
