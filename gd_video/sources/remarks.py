"""What a user is told about a problem: what was read, what was left out and what was chosen."""

from gd_core.data import Dataset
from gd_core.facts.fitting import SLIVER
from gd_core.problem import Problem


def remarks_on(problem: Problem) -> list[str]:
    remarks = _on_data(problem.data.dataset) if problem.data else []
    if problem.chosen:
        # Spelt as options, to be pasted and changed.
        flags = (f"--{key} {value}" for key in problem.chosen for value in _values(problem, key))
        remarks.append(f"Chose {' '.join(flags)}")
    return remarks


def _values(problem: Problem, key: str) -> list[str]:
    """One for each run, or one that serves all."""
    numbers = [
        {"start": run.points[0], "lr": [run.lr], "steps": [run.requested_steps]}[key] for run in problem.runs
    ]
    values = [",".join(f"{number:.15g}" for number in value) for value in numbers]
    return values if len(set(values)) > 1 else values[:1]


def _on_data(data: Dataset) -> list[str]:
    remarks = [f"Read {len(data):,} rows of {data.origin}: x is {data.x_name}, y is {data.y_name}."]
    if data.rows_left_out:
        remarks.append(
            f"Left out {data.rows_left_out:,} row{'s' * (data.rows_left_out > 1)} with a missing value."
        )
    if data.scaling:
        remarks.append(
            "Standardised x, whose mean was {:.6g} and standard deviation {:.6g}.".format(*data.scaling)
        )
    elif data.least_squares.elongation >= SLIVER:
        remarks.append("The contours of this data are a thin valley. --standardize makes them round.")
    return [*remarks, f"Least squares gives b = {data.least_squares.b:.7g}, w = {data.least_squares.w:.7g}."]
