"""A finished video, read back and cut at its beats without encoding it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from PIL.Image import Image

from gd_video.beat import Beat
from gd_video.render.media import read_media
from gd_video.render.remux import remux


@dataclass(frozen=True)
class Cut:
    """The frames of one beat. Whatever comes before the first beat is a cut with no caption."""

    video: Path
    caption: str
    frames: range
    rate: Fraction

    @property
    def start(self) -> Fraction:
        return self.frames.start / self.rate

    @property
    def end(self) -> Fraction:
        return self.frames.stop / self.rate

    def beat_among(self, beats: Sequence[Beat]) -> Beat | None:
        """The last beat to have begun by the middle frame, since a cut's edges are rounded."""
        middle = self.frames[len(self.frames) // 2] / self.rate
        return next((beat for beat in reversed(beats) if beat.start <= middle + 1e-6), None)

    def save(self, path: Path) -> None:
        remux(self.video, path, self.frames, self.rate)


def cuts_of(video: Path) -> list[Cut]:
    """A cut for each of the file's chapters, which count the frames really written. Without any, one cut."""
    with read_media(video) as container:
        stream = container.streams.video[0]
        rate = stream.guessed_rate
        assert rate
        titles = {
            round(chapter["start"] * (chapter["time_base"] or 0) * rate): chapter["metadata"].get("title", "")
            for chapter in container.chapters()
        } or {0: ""}
        length = stream.frames or sum(packet.size > 0 for packet in container.demux(stream))
    ends = [*list(titles)[1:], length]
    return [
        Cut(video, one_line(title), range(start, end), rate)
        for (start, title), end in zip(titles.items(), ends, strict=True)
    ]


def one_line(text: str) -> str:
    """The text without line breaks, which end a subtitle, or control characters, which XML forbids."""
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def has_sound(video: Path) -> bool:
    with read_media(video) as container:
        return bool(container.streams.audio)


def first_frame(video: Path) -> Image:
    with read_media(video) as container:
        image: Image = next(container.decode(video=0)).to_image()  # type: ignore[no-untyped-call]
    return image
