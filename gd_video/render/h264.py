"""H.264 in which a repeated frame costs next to nothing.

x264 takes milliseconds to find that a frame is like the last, and then writes a few bytes that say
"skip every macroblock". Those bytes are the same whatever the picture, but for the frame's number.
So x264 sees only the frames that differ; copies of one skipped frame fill the gaps; and all frames
are numbered afresh. With one reference frame and no B-frames nothing else refers to those numbers.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from manim._config.video_encoder import VideoEncoderSpec

from gd_video.render.boxes import Pixels
from gd_video.render.encoder import Patch, VideoEncoder, in_bt709

OPTIONS = {
    "preset": "veryfast",
    "qp": "22",
    "forced-idr": "1",
    "x264-params": "ref=1:bframes=0:weightp=0:scenecut=0:keyint=infinite:force-cfr=1:ipratio=2.5",
}

_START_CODE = b"\0\0\0\1"
# Start code, then a slice of a reference picture.
_P_FRAME = _START_CODE + b"\x41"
# Its header: first macroblock 0, type P, parameter set 0 (seven bits), then four bits of frame number.
_HEADER, _HEADER_MASK, _NUMBER_SHIFT, _NUMBERS = 0b1001101_0000_00000, 0b1111111_0000_00000, 5, 16
# Two blank frames go in ahead of the clip: the second comes out as the skipped frame to copy.
_PRIMERS = 2


def renumbered(p_frame: bytes, number: int) -> bytes:
    start = len(_P_FRAME)
    header = int.from_bytes(p_frame[start : start + 2])
    if not p_frame.startswith(_P_FRAME) or header & _HEADER_MASK != _HEADER:
        raise RuntimeError("x264 wrote a frame of an unknown layout. Render with --encoder-option crf=23.")
    header = header & ~((_NUMBERS - 1) << _NUMBER_SHIFT) | number % _NUMBERS << _NUMBER_SHIFT
    return _P_FRAME + header.to_bytes(2) + p_frame[start + 2 :]


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]  # type: ignore[call-overload]
        for plane in frame.planes
    ]


class SkippingEncoder(VideoEncoder):
    def __init__(self, path: Path, spec: VideoEncoderSpec) -> None:
        super().__init__(path, spec, OPTIONS)
        # Setting up a conversion costs more than running it on a small patch.
        self._reformatter_for = lru_cache(32)(lambda shape: VideoReformatter())
        self._frame = av.VideoFrame(spec.width, spec.height, "yuv420p")
        self._planes = _planes(self._frame)
        self._skipped = b""
        self._muxed = self._last_keyframe = 0
        for plane in self._planes:
            plane[:] = 128  # What H.264 predicts from nothing, so it is encoded without loss.

    def write(self, patches: list[Patch], count: int, keyframe: bool) -> None:
        if self._frames == 0:
            for index in range(_PRIMERS):
                self._take(self._encode(self._frame, index, index == 0))
        for box, pixels in patches:
            converted = _planes(in_bt709(pixels, "yuv420p", self._reformatter_for(pixels.shape)))
            for plane, part, scale in zip(self._planes, converted, (1, 2, 2), strict=True):
                plane[box.top // scale : box.bottom // scale, box.left // scale : box.right // scale] = part
        if patches or keyframe:
            self._take(self._encode(self._frame, _PRIMERS + self._frames, keyframe))
        self._frames += count

    def finish(self) -> None:
        self._take(self._stream.encode())
        self._skip_until(self._frames)
        self._container.close()

    def _take(self, packets: "list[av.Packet[Any]]") -> None:
        for packet in packets:
            assert packet.pts is not None
            if packet.pts < _PRIMERS:
                self._skipped = bytes(packet)
            else:
                self._skip_until(packet.pts - _PRIMERS)
                self._mux(bytes(packet), keyframe=packet.is_keyframe)

    def _skip_until(self, index: int) -> None:
        while self._muxed < index:
            self._mux(self._skipped, keyframe=False)

    def _mux(self, data: bytes, *, keyframe: bool) -> None:
        if keyframe:
            self._last_keyframe = self._muxed
        packet: Any = av.Packet(data if keyframe else renumbered(data, self._muxed - self._last_keyframe))
        packet.stream, packet.time_base = self._stream, 1 / self._spec.frame_rate
        packet.pts = packet.dts = self._muxed
        packet.duration, packet.is_keyframe = 1, keyframe
        self._container.mux_one(packet)
        self._muxed += 1
