"""Newton's method, the one rule here that couples the coordinates."""

import math
from dataclasses import dataclass

import numpy as np

from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import Optimizer, States, Step, StepFunction, Working
from gd_core.optimizers.gd import GD


@dataclass(frozen=True)
class Newton(Optimizer):
    """Plain descent's step with H⁻¹g in place of g. The state is that direction.

    With η = 1 it jumps to the stationary point of the Taylor parabola.
    """

    is_memoryless = uses_hessian = True
    natural_rate = 1.0

    def stepper(self, f: Objective) -> StepFunction:
        descend = GD().stepper(f)

        def advance(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            direction = newton_direction(f, point, slopes)
            return descend(point, direction, direction, lr)

        return advance

    def rate_limit(self, curvature: float) -> float:
        return 2 if curvature < math.inf else 0

    def workings(self, step: Step) -> tuple[Working, ...]:
        f, (plain,), g = step.objective, GD().workings(step), "slope({g})"
        if f.dimension == 1:
            symbols, numbers = f"frac({g}, {f.name}'')", f"frac({g}, {{h}})"
            values: dict[str, Point] = {"h": (float(f.hessian(*step.point)[0, 0]),)}
        else:
            symbols, numbers, values = f"H^(-1) {g}", "{direction}", {"direction": step.after}
        return (
            step.working(plain.rule.replace(g, symbols), plain.numbers.replace(g, numbers), "next", **values),
        )


def newton_direction(f: Objective, point: Point, slopes: Point) -> Point:
    """H⁻¹g, or nan where H is singular or undefined. A run at rest stays at rest."""
    if not any(slopes):
        return slopes
    if len(point) > 2:
        return _solved(f.hessian(*point), slopes)
    # One and two variables have closed forms, which are several times quicker.
    hessian = f.hessian(*point).ravel().tolist()
    if len(hessian) == 1:
        return (slopes[0] / hessian[0] if hessian[0] and math.isfinite(hessian[0]) else math.nan,)
    # Scaled first, so that the determinant neither overflows nor underflows.
    size = max(map(abs, hessian)) or math.nan
    a, b, _, d = (entry / size for entry in hessian)
    determinant = a * d - b * b
    if not abs(determinant) > 1e-14 * b * b:
        return math.nan, math.nan
    u, v = slopes[0] / size, slopes[1] / size
    return (d * u - b * v) / determinant, (a * v - b * u) / determinant


def _solved(hessian: Array, slopes: Point) -> Point:
    # Each row is scaled first, so that variables in very different units do not look singular.
    sizes = np.abs(hessian).max(axis=1)
    scaled = hessian / sizes[:, None]
    if not (np.isfinite(scaled).all() and np.linalg.cond(scaled) < 1e14):
        return (math.nan,) * len(slopes)
    return tuple(np.linalg.solve(scaled, slopes / sizes).tolist())
