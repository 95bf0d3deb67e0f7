"""Captions as SRT and WebVTT, each up for as long as it is on screen."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from manim import Scene

from gd_video.beat import Beat
from gd_video.export.cuts import Cut, one_line
from gd_video.text.prose import is_question

# What players read as a tag, a style, a line break or a cue's times.
_SRT_MARKUP = re.compile(r"<(?=[^<>]*>)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)")
_WORD_JOINER = "\u2060"


def cues_of(cuts: Sequence[Cut], scene: Scene) -> list[Cut]:
    """The beats' captions and Manim's own subcaptions, in order."""
    cues, rate = _held_for_answers(cuts, getattr(scene, "beats", ())), cuts[0].rate
    for own in scene.renderer.file_writer.subcaptions:
        frames = range(round(own.start.total_seconds() * rate), round(own.end.total_seconds() * rate))
        cues.append(replace(cuts[0], caption=one_line(own.content), frames=frames))
    return sorted(cues, key=lambda cut: cut.start)


def _held_for_answers(cuts: Sequence[Cut], beats: Sequence[Beat]) -> list[Cut]:
    """Time each caption as it is on screen, where a question stays up until the picture has answered it."""

    def shown(cut: Cut) -> int:
        delays = (beat.delay for beat in beats if abs(beat.start - cut.start) < 1 / cut.rate)
        return cut.frames.start + round(next(delays, 0) * cut.rate)

    edges = [*map(shown, cuts), cuts[-1].frames.stop]
    return [
        replace(cut, frames=range(start, answered if is_question(cut.caption) else cut.frames.stop))
        for cut, (start, answered) in zip(cuts, pairwise(edges), strict=True)
    ]


def as_srt(cuts: Sequence[Cut]) -> str:
    # SRT has no escapes, so an invisible character breaks up whatever would be taken for markup.
    return _cues(cuts, [_SRT_MARKUP.sub(rf"\g<0>{_WORD_JOINER}", cut.caption) for cut in cuts], ",")


def as_webvtt(cuts: Sequence[Cut]) -> str:
    return "WEBVTT\n\n" + _cues(cuts, [html.escape(cut.caption, quote=False) for cut in cuts], ".")


def _cues(cuts: Sequence[Cut], texts: Sequence[str], point: str) -> str:
    spoken = [(cut, text) for cut, text in zip(cuts, texts, strict=True) if text]
    return "".join(
        f"{number}\n{_clock(cut.start, point)} --> {_clock(cut.end, point)}\n{text}\n\n"
        for number, (cut, text) in enumerate(spoken, 1)
    )


def _clock(time: Fraction, point: str) -> str:
    seconds, thousandths = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{thousandths:03}"
