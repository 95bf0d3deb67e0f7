"""Makes a source's slides: videos for a deck that plays, or stills for one that is printed."""

from dataclasses import replace
from pathlib import Path

from manim import Scene
from PIL.Image import Image

from gd_video.export.cuts import cuts_of, first_frame, one_line
from gd_video.export.lesson import Slide
from gd_video.export.stills import beats_of, draw_stills
from gd_video.parallel import Report
from gd_video.sources import Source


def video_slides(video: Path, whole: bool) -> list[Slide]:
    """A slide for each beat of a finished video, or one for the `whole` of it. Their files go beside it."""
    cuts = cuts_of(video)
    if whole:
        return [_video_slide([cut.caption for cut in cuts], video, float(cuts[-1].end))]
    slides = []
    for number, cut in enumerate(cuts):
        cut.save(path := video.with_stem(str(number)))
        slides.append(_video_slide([cut.caption], path, float(cut.end - cut.start)))
    return slides


def still_slides(
    source: Source, played: Scene, folder: Path, quality: str, whole: bool, report: Report | None
) -> list[Slide]:
    """A slide for each beat, or for the last alone. The stills have no captions, which a PDF sets as text."""
    beats, slides = beats_of(played)[-1 if whole else 0 :], list[Slide]()

    def take(still: Image) -> None:
        index = len(slides)
        slides.append(Slide((one_line(beats[index].caption),), _saved(still, folder / f"{index}.jpg")))
        if report:
            report(index / len(beats))

    draw_stills(replace(source, look=replace(source.look, captions=False)), beats, quality, take)
    return slides


def _video_slide(captions: list[str], video: Path, seconds: float) -> Slide:
    poster = _saved(first_frame(video), video.with_suffix(".jpg"))
    return Slide(tuple(filter(None, captions)), poster, video, seconds)


def _saved(image: Image, path: Path) -> Path:
    # A PNG takes about ten times as long to write. Colour is kept at full size, for thin lines.
    image.save(path, quality=90, subsampling=0)
    return path
