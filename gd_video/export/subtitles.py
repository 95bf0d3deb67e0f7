"""Captions as SRT and WebVTT, each up for the length of its beat."""

import html
import re
from collections.abc import Sequence
from fractions import Fraction

from gd_video.export.cuts import Cut

# What players read as a tag, a style, a line break or a cue's times.
_SRT_MARKUP = re.compile(r"<(?=[^<>]*>)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)")
_WORD_JOINER = "\u2060"


def as_srt(cuts: Sequence[Cut]) -> str:
    """SRT has no escapes, so an invisible character breaks up whatever would be taken for markup."""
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
