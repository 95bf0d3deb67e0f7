"""Steps that take a set time, for a picture whose runs do not all follow one count."""

from gd_core.frames.shapes import Text, ramp
from gd_core.frames.text import Phrase
from gd_video.picture import layout
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move

# Any more, and a hop is only a flicker.
_MOST_HOPS_A_SECOND = 20


def take_steps(board: Layers, last: int, seconds: float, dial: str = "step", speeding: float = 1) -> Move:
    """Turn a dial that counts steps. With `speeding` above 1 it starts slowly, so that the first hops show.

    A stretch that is too fast for hops shows whole steps only, and is labelled as a fast-forward.
    """
    first = board.dials[dial]

    def step(progress: float) -> float:
        return float(first + (last - first) * progress**speeding)

    if last - first <= _MOST_HOPS_A_SECOND * seconds:
        return board.to(seconds, **{dial: step})
    at = layout.PLOT.right, layout.PLOT.top - 20
    board.put("hurry", Text("hurry", Phrase("label.fast_forward"), at, 34, 1, colour="muted"), hidden=True)
    sign = {"fade:hurry": lambda progress: ramp(min(progress, 1 - progress), 0, 0.05)}
    return board.to(seconds, **{dial: lambda progress: float(round(step(progress)))}, **sign)
