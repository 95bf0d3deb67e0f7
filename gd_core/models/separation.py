"""Whether a plane separates two classes, so that logistic regression has no minimum."""

import numpy as np

from gd_core.objective import Array

_TOLERANCE = 1e-9


def is_separable(signed: Array) -> bool:
    """Whether some θ gives no row a negative margin θ @ signed, and at least one row a positive margin.

    The linear programme maximises the mean margin. It starts with a few rows as its constraints, and adds
    those that its answer puts on the wrong side, so it stays small however many rows there are.
    The features must be uncorrelated and of size 1: a separating θ then has a mean margin of 1/√rows or more.
    """
    from scipy.optimize import linprog

    size, count = signed.shape
    gain, at_a_time = signed.mean(axis=1), 3 * size + 30
    rows = np.arange(0, count, count // at_a_time + 1)
    while True:
        best = linprog(
            -gain,
            A_ub=-signed[:, rows].T,
            b_ub=np.zeros(len(rows)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": _TOLERANCE},
        )
        if not best.success or -best.fun < 0.5 / np.sqrt(count):
            return False
        margins = best.x @ signed
        margins[rows] = 0
        wrong = np.flatnonzero(margins < -_TOLERANCE)
        if not len(wrong):
            return True
        rows = np.append(rows, wrong[np.argsort(margins[wrong])[:at_a_time]])
