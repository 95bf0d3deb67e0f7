import csv
import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Annotated, Literal

import numpy as np
import typer

from gd_core import InputError, Trace
from gd_core.objective import Array
from gd_video.cli.arguments import takes_sources
from gd_video.sources import Source

_FORMAT_HELP = "A table leaves out the middle of a long run; csv and json hold every step and digit."


@takes_sources
def trace(
    source: Source,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format", help=_FORMAT_HELP)] = "table",
) -> None:
    """Print each step's point, loss and gradient, and the verdict.

    \b
    gd-video trace overshoot
    gd-video trace --f "x^2" --start -10 --lr 1.15 --steps 10 --format json
    """
    with redirect_stdout(sys.stderr):  # A scene file may print.
        runs = source.runs()
    if not runs:
        raise InputError(f"{source.name} shows no run of descent, so there is nothing to trace.")
    if form == "json":
        # An array becomes lists only as it is written, since those take ten times the memory.
        stated = {"runs": [run.to_dict(convert=np.asarray) for run in runs]}
        print(json.dumps(stated, allow_nan=False, default=np.ndarray.tolist))
    elif form == "csv":
        _write_csv(runs)
    else:
        print(*runs, sep="\n\n")


def _write_csv(runs: Sequence[Trace]) -> None:
    """A variable that only some runs have is empty in the others' rows."""
    variables = list(dict.fromkeys(name for run in runs for name in run.objective.variables))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    gradient_names = (f"gradient_{name}" for name in variables)
    writer.writerow(["run", "optimizer", "lr", "step", *variables, "loss", *gradient_names, "verdict"])
    for number, run in enumerate(runs, 1):
        points, gradients = (_columns(run, values, variables) for values in (run.points, run.gradients))
        rows = zip(*points, run.losses.tolist(), *gradients, strict=True)
        label, verdict = (number, run.optimizer.name, run.lr), run.verdict.value
        writer.writerows((*label, step, *row, verdict) for step, row in enumerate(rows))


def _columns(run: Trace, values: Array, variables: Sequence[str]) -> list[list[object]]:
    own = dict(zip(run.objective.variables, values.T.tolist(), strict=True))
    return [own.get(name) or [""] * len(values) for name in variables]
