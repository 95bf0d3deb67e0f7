"""Copies an encoded clip, or a stretch of it, into its final container without encoding it again."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from fractions import Fraction
from heapq import merge
from itertools import chain, takewhile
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
    """Copy `frames` of the source, and their sound if it has any, or else all of the file `sound`.

    `frames` starts on a keyframe, and ends before one or with the clip. Chapters are keyed by frame.
    """
    options = {} if target.suffix == ".webm" else {"movflags": "+faststart"}
    with ExitStack() as stack:
        video = stack.enter_context(read_media(source))
        output = stack.enter_context(write_media(target, container_options=options))
        tracks = [_copied(output, _pictures(video, frames, rate), opaque=True)]
        if sound:
            tracks.append(_copied(output, _packets(stack.enter_context(read_media(sound)), audio=0)))
        elif video.streams.audio:
            tracks.append(_copied(output, _sound(stack.enter_context(read_media(source)), frames, rate)))
        output.set_chapters(_chapters(chapters or {}, frames.stop, rate))
        for packet in merge(*tracks, key=lambda packet: packet.pts * packet.time_base):
            output.mux_one(packet)


def _copied(output: Any, packets: Iterator[Any], **options: bool) -> Iterator[Any]:
    """Add a stream for the packets, and return them bound to it. The sound of a stretch may have none."""
    if (first := next(packets, None)) is None:
        return packets
    stream = output.add_stream_from_template(first.stream, **options)

    def bound(packet: Any) -> Any:
        packet.stream = stream
        return packet

    return map(bound, chain([first], packets))


def _packets(source: Any, **track: int) -> Iterator[Any]:
    return (packet for packet in source.demux(**track) if packet.size)


def _pictures(source: Any, frames: range, rate: Fraction) -> Iterator[Any]:
    shift = None
    source.seek(int((frames.start + Fraction(1, 2)) / rate * av.time_base))
    for packet in _packets(source, video=0):
        frame = round(packet.pts * packet.time_base * rate)
        if frame >= frames.stop:
            return
        if frame >= frames.start:
            shift = packet.pts if shift is None else shift
            packet.pts -= shift
            packet.dts -= shift
            yield packet


def _sound(source: Any, frames: range, rate: Fraction) -> Iterator[Any]:
    track = source.streams.audio[0]
    start, end = (round(frame / rate / track.time_base) for frame in (frames.start, frames.stop))
    source.seek(start, stream=track)
    for packet in takewhile(lambda packet: packet.pts < end, _packets(source, audio=0)):
        if packet.pts >= start:
            packet.pts = packet.dts = packet.pts - start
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
