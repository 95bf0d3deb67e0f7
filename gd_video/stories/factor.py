"""The one number by which each step on a parabola multiplies the ball's offset from the minimum."""

import math
from typing import Any

from gd_core.facts import Parabola
from gd_core.frames.text import Maths, told_apart
from gd_core.numbers import rounded_down, show
from gd_video.picture import RunBoard
from gd_video.picture.arithmetic import width_of
from gd_video.picture.guides import offset_from
from gd_video.picture.notation import as_typed
from gd_video.scene import LectureScene

SLOPE_FORM = "ball({away}) - eta dot slope({c} {away})"
FACTOR_FORM = "(1 - {c} eta) dot ball({away})"
_RESULT = "{factor} dot ball({away})"
BECOMES = "ball({away}) <- "


def factor_values(board: RunBoard, parabola: Parabola) -> dict[str, Any]:
    """The values for a caption. `away` is x, or (x − 3) if the minimum is at 3."""
    away, vertex = board.objective.variables[0], parabola.vertex
    if vertex:
        away = f"({away} {'−' if vertex > 0 else '+'} {show(abs(vertex), board.notation.digits)})"
    factor, _ = told_apart(parabola.factor, math.copysign(1, parabola.factor))
    bound, lr = rounded_down(parabola.largest_rate), as_typed(parabola.lr)
    return {"c": parabola.curvature, "factor": factor, "bound": bound, "lr": lr, "away": away}


def factor_maths(board: RunBoard, parabola: Parabola, text: str) -> Maths:
    away = offset_from(board.notation.position, parabola.vertex)
    return Maths(text, **(factor_values(board, parabola) | {"away": away}))


def derive_factor(scene: LectureScene, board: RunBoard, parabola: Parabola, caption: str) -> None:
    """Work the factor out line under line, in the chart's place, so that each can be checked."""
    indent = 52 if parabola.vertex else width_of(factor_maths(board, parabola, "{away}")) + 4
    with scene.beat(caption, **factor_values(board, parabola)):
        if board.showing("chart"):
            scene.play(board.fade_out("chart"))
        scene.play(board.write("rule0", factor_maths(board, parabola, BECOMES + SLOPE_FORM)))
        lines = FACTOR_FORM, FACTOR_FORM.replace("eta", "dot {lr}"), _RESULT
        for index, line in enumerate(lines, 1):
            scene.wait(0.9)
            if index != 2:
                scene.cue()
            maths = factor_maths(board, parabola, f'"" = {line}')
            scene.play(board.write(f"working{index}", maths, indent=indent))
        scene.wait(0.8)


def state_factor(scene: LectureScene, board: RunBoard, parabola: Parabola) -> None:
    """Write the factor, inside a beat of the caller's. After a derivation, the chart comes back."""
    text = "1 - {c} eta = {factor}" if parabola.vertex else f"{BECOMES}{FACTOR_FORM} = {_RESULT}"
    scene.play(board.write("rule0", factor_maths(board, parabola, text)))
    if working := board.showing("panel.working"):
        scene.wait(0.6)
        scene.play(board.fade_out(*working))
        scene.play(board.fade_in("chart"))
