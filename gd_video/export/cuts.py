"""A finished video, read back and cut at its beats without encoding it again."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL.Image import Image

from gd_video.render.media import read_media, write_media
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

    def save(self, path: Path) -> None:
        with TemporaryDirectory(prefix="gd-video-") as folder:
            sound = self._sound(Path(folder, f"sound{self.video.suffix}"))
            remux(self.video, path, self.frames, self.rate, sound=sound)

    def _sound(self, path: Path) -> Path | None:
        with read_media(self.video) as source:
            if not source.streams.audio:
                return None
            with write_media(path) as output:
                stream = output.add_stream_from_template(track := source.streams.audio[0])
                assert track.time_base
                start, end = (round(time / track.time_base) for time in (self.start, self.end))
                source.seek(start, stream=track)
                for packet in source.demux(track):
                    if packet.pts is None or packet.pts >= end:
                        break
                    if packet.pts >= start:
                        packet.pts = packet.dts = packet.pts - start
                        packet.stream = stream
                        output.mux_one(packet)
        return path if path.exists() else None  # The sound may have ended before this beat.


def cuts_of(video: Path) -> list[Cut]:
    """By the file's chapters, which count the frames that were really written. Without any, one cut."""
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
    """A blank line would end a subtitle, and XML has no place for control characters."""
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def first_frame(video: Path) -> Image:
    with read_media(video) as container:
        image: Image = next(container.decode(video=0)).to_image()  # type: ignore[no-untyped-call]
    return image
