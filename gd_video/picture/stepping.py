"""Steps that take a set time, for a picture whose runs do not all follow one count."""

from gd_core.frames.shapes import Dot, Shape, Text, ramp
from gd_core.frames.text import Phrase
from gd_core.geometry import Box
from gd_video.picture import layout
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move
from gd_video.picture.paint_text import extent

# Any more, and a hop is only a flicker.
_MOST_HOPS_A_SECOND = 20


def take_steps(
    board: Layers, last: int, seconds: float, dial: str = "step", speeding: float = 1, box: Box = layout.PLOT
) -> Move:
    """Turn a dial that counts steps. With `speeding` above 1 it starts slowly, so that the first hops show.

    A stretch that is too fast for hops shows whole steps only, and is labelled as a fast-forward over `box`.
    """
    first = board.dials[dial]

    def step(progress: float) -> float:
        return float(first + (last - first) * progress**speeding)

    if last - first <= _MOST_HOPS_A_SECOND * seconds:
        return board.to(seconds, **{dial: step})
    board.put("hurry", pace_sign("label.fast_forward", box), hidden=True)
    sign = {"fade:hurry": lambda progress: ramp(min(progress, 1 - progress), 0, 0.05)}
    return board.to(seconds, **{dial: lambda progress: float(round(step(progress)))}, **sign)


def rewind(board: Layers, last: int, seconds: float = 0.6) -> Move:
    """Take back the steps up to `last`, quickly."""
    return board.to(seconds, step=lambda progress: float(round(last * (1 - progress))))


def pace_sign(key: str, box: Box) -> list[Shape]:
    """Words over a plot, which say that these steps are not being taken at their usual pace."""
    words = Text("hurry", Phrase(key), (box.right, box.top - 20), 34, 1, colour="muted")
    x, y = extent(words).left, words.at[1] - 10
    return [words, *(Dot("sign", (x - back, y), 20, "play", colour="muted") for back in (24, 43))]
