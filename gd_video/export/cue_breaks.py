"""Breaks a sentence into subtitles of one or two lines, where a reader would pause."""

import re

from gd_core.text_width import text_width

_LINE = 42
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_JOINING = "and|but|or|so|because|which|that|while|when|where|if|until|than|as"
_LEADING = "to|from|at|by|in|on|of|for|with|is|are|has|will"
# Each kind of place, and its cost: how far from the middle a clause's end may be, and still be as good.
_PLACES = (
    (r"[,;:.?!]\s|[，、；：。？！][」』”）]*", 0.0),
    (rf"\s(?=(?:{_JOINING})\s)", 0.25),
    (rf"\s(?=(?:{_LEADING})\s)|的(?=[{_HAN}])", 0.35),
    (r"\s", 0.5),
    (rf"[{_HAN}](?=[{_HAN}])", 0.6),
)
# A point, a relation or a sum, an article and its noun, and a number and its counter.
_KEPT_WHOLE = re.compile(r"\([^()]*\).|.? [=<>×+−] .|\b(?:[Tt]he|an?|[Ss]tep) .|第 .|\d [步倍個个筆条組组]")


def cue_texts(sentence: str) -> list[str]:
    if text_width(sentence) <= _LINE:
        return [sentence]
    breaks = _breaks(sentence)
    # Two cues are better than two lines that part a word or a point.
    for cost, *lines in breaks:
        if cost <= max(1, breaks[0][0]) and max(map(text_width, lines)) <= _LINE:
            return ["\n".join(lines)]
    _, before, after = breaks[0]
    return cue_texts(before) + cue_texts(after)


def _breaks(text: str) -> list[tuple[float, str, str]]:
    """Each way to part the text in two, with its cost, the cheapest first."""
    inside = {at for match in _KEPT_WHOLE.finditer(text) for at in range(match.start() + 1, match.end())}
    costs = {len(text) // 2: 2.0}  # For want of anywhere better.
    for place, cost in reversed(_PLACES):
        costs |= {match.end(): cost + (match.end() in inside) for match in re.finditer(place, text)}
    return sorted(
        (cost + abs(at / len(text) - 0.5), text[:at].rstrip(), text[at:].lstrip())
        for at, cost in costs.items()
        if 0.1 < at / len(text) < 0.9
    )
