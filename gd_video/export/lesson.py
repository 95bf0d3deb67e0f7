"""A source as slides: filmed for a deck that plays, or pictured for one that is printed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PIL import Image

from gd_core import Trace
from gd_core.frames.text import Phrase
from gd_video.export.cuts import cuts_of, first_frame, one_line
from gd_video.export.steps import StepTable, step_table
from gd_video.look import Look, using
from gd_video.parallel import Report
from gd_video.rendering import render_source
from gd_video.sources import Source
from gd_video.text.words import catalogue
from gd_video.theme import theme_named


@dataclass(frozen=True)
class Slide:
    """One beat, or a whole lesson. `picture` is a video's first frame, or else the closing still."""

    captions: tuple[str, ...]
    picture: Path
    video: Path | None = None
    seconds: float = 0


@dataclass(frozen=True)
class Lesson:
    heading: str
    look: Look
    slides: tuple[Slide, ...]
    tables: tuple[StepTable, ...]

    def say(self, name: str, /, **values: Any) -> str:
        return catalogue(self.look.lang, self.look.words).say(Phrase(f"deck.{name}", **values))

    def colour(self, meaning: str) -> str:
        """As six hexadecimal digits."""
        return bytes(round(255 * part) for part in theme_named(self.look.theme).rgb(meaning)).hex().upper()

    def title_of(self, index: int) -> str:
        if len(self.slides) == 1:
            return self.heading
        return self.say("slide", lesson=self.heading, number=index + 1, count=len(self.slides))

    def description_of(self, index: int) -> str:
        caption = " ".join(self.slides[index].captions)
        return self.say("alt", slide=self.title_of(index), caption=caption).strip()


@dataclass(frozen=True)
class Order:
    """`folder` is empty, and the job's own. `steps` picks a table's rows. A `whole` lesson is one slide."""

    source: Source
    folder: Path
    quality: str
    whole: bool
    steps: Callable[[Trace], Sequence[int]]
    watched: bool


Maker = Callable[[Order, Report], Lesson]


def filmed(order: Order, report: Report, fps: float | None = None) -> Lesson:
    clip = render_source(order.source, order.folder / "clip.mp4", order.quality, fps, order.watched, report)
    cuts = cuts_of(clip.path)

    def slide(captions: list[str], video: Path, seconds: float) -> Slide:
        poster = _saved(first_frame(video), video.with_suffix(".jpg"))
        return Slide(tuple(filter(None, captions)), poster, video, seconds)

    if order.whole:
        slides = [slide([cut.caption for cut in cuts], clip.path, float(cuts[-1].end))]
    else:
        slides = []
        for number, cut in enumerate(cuts):
            cut.save(video := order.folder / f"{number}.mp4")
            slides.append(slide([cut.caption], video, float(cut.end - cut.start)))
    return _lesson_of(clip, order, slides)


def pictured(order: Order, report: Report) -> Lesson:
    """The stills have no captions, which a PDF sets as text. A scene without beats gives its last frame."""
    from gd_video.render.api import Moment, step_through

    source = order.source
    played = source.storyboard()
    holds = [(beat.caption, beat.still) for beat in getattr(played, "beats", ())]
    holds = (holds[-1:] if order.whole else holds) or [("", played.time)]
    slides = []

    def take(moment: Moment) -> None:
        still = _saved(Image.fromarray(moment.picture()), order.folder / f"{moment.index}.jpg")
        slides.append(Slide((one_line(holds[moment.index][0]),), still))
        report(moment.index / len(holds))

    with using(replace(source.look, captions=False)):
        step_through(source.scene_class(), take, quality=order.quality, at=[time for _, time in holds])
    return _lesson_of(played, order, slides)


def tabled(order: Order, report: Report) -> Lesson:
    """No pictures, since they would give a worksheet's answers away."""
    return _lesson_of(order.source.storyboard(), order, ())


def _lesson_of(played: object, order: Order, slides: Sequence[Slide]) -> Lesson:
    """A plain Manim scene has no heading or runs."""
    look, heading = order.source.look, getattr(played, "heading", "") or order.source.name
    words = catalogue(look.lang, look.words)
    tables = (step_table(run, order.steps(run), words) for run in getattr(played, "runs", ()))
    return Lesson(one_line(heading), look, tuple(slides), tuple(tables))


def _saved(image: Image.Image, path: Path) -> Path:
    # A PNG takes about ten times as long to write. Colour is kept at full size, for thin lines.
    image.save(path, quality=90, subsampling=0)
    return path
