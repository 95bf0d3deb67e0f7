"""Newton's method, the one rule here that couples the coordinates."""

import math
from dataclasses import dataclass

from gd_core.objective import Objective, Point
from gd_core.optimizers.base import Optimizer, States, Step, Stepper, Working


@dataclass(frozen=True)
class Newton(Optimizer):
    """Move by −ηH⁻¹g, which with η = 1 is a jump to the stationary point of the Taylor parabola."""

    def stepper(self, f: Objective) -> Stepper:
        def advance(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            direction = newton_direction(f, point, slopes)
            return tuple([x - lr * d for x, d in zip(point, direction, strict=True)]), states

        return advance

    def rate_limit(self, curvature: float) -> float:
        return 2 if curvature < math.inf else 0

    def workings(self, step: Step) -> tuple[Working, ...]:
        f = step.objective
        if f.dimension == 1:
            rule = "ball({x}) <- ball({x}) - eta frac(slope({g}), " + f.name + "'')"
            curvature = (float(f.hessian(*step.point)[0, 0]),)
            return (step.working(rule, "ball({x}) - {lr} dot frac(slope({g}), {h})", h=curvature),)
        direction = newton_direction(f, step.point, step.gradient)
        rule = "ball({x}) <- ball({x}) - eta H^(-1) slope({g})"
        return (step.working(rule, "ball({x}) - {lr} dot {direction}", direction=direction),)


def newton_direction(f: Objective, point: Point, slopes: Point) -> Point:
    """H⁻¹g, or nan where H is singular or undefined. A run at rest stays at rest."""
    if not any(slopes):
        return slopes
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
