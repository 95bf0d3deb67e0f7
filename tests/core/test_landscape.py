import math

import pytest

from gd_core import descend, objective
from gd_core.facts import Basins, features
from gd_scenes.pictures.newton import Quadratic


@pytest.mark.parametrize(
    ("formula", "span", "expected"),
    [
        (
            "x^4 - 5x^2 + 4",
            (-3, 3),
            [("minimum", -math.sqrt(2.5)), ("maximum", 0), ("minimum", math.sqrt(2.5))],
        ),
        ("x^4 - 8x^3", (-3, 8), [("saddle", 0), ("minimum", 6)]),
        ("x^4 - 60x^3 - x + 1", (-20, 60), [("plateau", 0), ("minimum", 45 + 1 / 8100)]),
        ("sin(x) - x", (-1, 7), [("saddle", 0), ("saddle", 2 * math.pi)]),
        ("x^4", (-1, 2), [("minimum", 0)]),
        ("1/x^2", (-1, 2), []),
        ("2x", (-1, 1), []),
    ],
)
def test_features(formula, span, expected):
    found = [(place.kind, place.x) for place in features(objective(formula), *span)]
    assert found == [(kind, pytest.approx(x, abs=1e-5)) for kind, x in expected]


def test_basins_need_a_run_in_each():
    def found(lr, steps):
        return Basins.found_by([descend("x^4 - 5x^2 + 4", start, lr, steps) for start in (-3, 3)])

    assert found(0.001, 1000).hill.at == (0, 4)
    assert found(0.001, 10) is None
    assert found(0.2, 10) is None


def test_newton_lands_under_the_vertex():
    run = descend("x^3 - 3x", 3, 1, 1, optimizer="newton")
    assert Quadratic.at(run, 0).vertex == pytest.approx((5 / 3, 2))
    assert run.points[1, 0] == pytest.approx(5 / 3)
