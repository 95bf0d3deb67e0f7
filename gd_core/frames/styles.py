"""The colour and marker of each run. An optimiser keeps its own wherever it meets another."""

from collections.abc import Sequence
from typing import NamedTuple

from gd_core.frames.shapes import MARKERS, run_colour
from gd_core.trace import Trace


class Style(NamedTuple):
    colour: str
    marker: str


_IN_TURN = tuple(Style(run_colour(index), marker) for index, marker in enumerate(MARKERS))
#: By the optimiser's name. "sgd" is plain descent on batches.
STYLES = dict(
    zip(("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton", "sgd"), _IN_TURN, strict=True)
)


def styles_of(runs: Sequence[Trace]) -> tuple[Style, ...]:
    """Runs of one optimiser take the styles in turn. Among several, the first run of each has its own."""
    names = [run.optimizer.name for run in runs]
    own = {names.index(name): STYLES[name] for name in names if name in STYLES and len(set(names)) > 1}
    spare = (style for style in _IN_TURN if style not in own.values())
    return tuple(own.get(index) or next(spare) for index in range(len(runs)))
