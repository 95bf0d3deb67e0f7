"""The values that any script may use, beside its caption's own. They describe the runs on a board."""

from collections.abc import Callable
from typing import Any

from gd_core.frames.chart import loss_chart
from gd_core.frames.text import Phrase
from gd_core.objective import FormulaObjective
from gd_core.optimizers import OPTIMIZERS
from gd_video.picture.notation import as_typed, optimizer_name
from gd_video.picture.run_board import RunBoard
from gd_video.text.script import FORMULA_END, FORMULA_START
from gd_video.text.words import SCRIPT_VALUES, catalogue

# Characters. Nobody can hold a longer formula in their ear.
_LONGEST_SPOKEN = 40


def script_values(board: RunBoard, script: str) -> dict[str, Any]:
    """Those that this script uses."""
    return {name: _VALUES[name](board) for name in SCRIPT_VALUES if "{" + name in script}


def _function(board: RunBoard) -> Phrase:
    f = board.objective
    if isinstance(f, FormulaObjective) and len(f.text) <= _LONGEST_SPOKEN:
        return Phrase("script.formula", formula=FORMULA_START + f.text + FORMULA_END)
    return Phrase("script.function")


def _rate(board: RunBoard, index: int) -> Any:
    run = board.runs[min(index, len(board.runs) - 1)]
    return Phrase("script.decaying", lr=as_typed(run.lr)) if run.decay else as_typed(run.lr)


def _differ_only_in_rate(board: RunBoard) -> bool:
    others = {(run.optimizer.name, *run.settings.items(), run.schedule, *run.points[0]) for run in board.runs}
    return len(others) == 1 < len({run.lr for run in board.runs})


def _ball(board: RunBoard) -> Phrase:
    key = "script.ball_on_map" if board.showing("plot.levels") else "script.ball"
    return Phrase(key, guess=board.notation.place(board.run.points[0]))


def _idea(board: RunBoard) -> Phrase:
    """How the first run's optimiser works, in a sentence."""
    key = f"script.method_{board.run.optimizer.name}"
    known = key in catalogue().entries and type(board.run.optimizer) in OPTIMIZERS.values()
    return Phrase(key if known else "script.other_method", optimizer=optimizer_name(board.run))


def _step_rule(board: RunBoard) -> Phrase:
    return Phrase("script.plain_rule" if all(run.optimizer.is_plain for run in board.runs) else "script.rule")


def _arrows(board: RunBoard) -> Phrase:
    scaled = _differ_only_in_rate(board) and board.run.gradients[0].any()
    return Phrase("script.longer_arrows" if scaled else "script.arrows")


def _new_chart(board: RunBoard) -> Phrase | str:
    """A sentence on the loss chart, unless that is on show already."""
    if board.showing("chart"):
        return ""
    return Phrase("script.log_chart" if loss_chart(board.runs).log else "script.chart")


_VALUES: dict[str, Callable[[RunBoard], Any]] = {
    "function": _function,
    "guess": lambda board: board.notation.place(board.run.points[0]),
    "optimizer": lambda board: optimizer_name(board.run),
    "rate": lambda board: _rate(board, 0),
    "second_rate": lambda board: _rate(board, 1),
    "third_rate": lambda board: _rate(board, 2),
    "ball": _ball,
    "idea": _idea,
    "step_rule": _step_rule,
    "arrows": _arrows,
    "chart": _new_chart,
    "moral": lambda board: Phrase("script.rate_moral" if _differ_only_in_rate(board) else "script.moral"),
}
