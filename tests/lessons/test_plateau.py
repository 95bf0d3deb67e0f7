"""What the lesson on plateaus claims, against plain loops on f′(x) = 4x³ − 24x²."""

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.plateau import Crossing
from gd_scenes.plateau import Plateau
from gd_video.look import Look, using
from gd_video.render.api import step_through


def slope(x):
    return 4 * x**3 - 24 * x**2


def path(lr, steps):
    xs = [-3.0]
    for _ in range(steps):
        xs.append(xs[-1] - lr * slope(xs[-1]))
    return np.array(xs)


@pytest.fixture(scope="module")
def seen():
    """Each beat's values, and the last contents of the table."""
    cells = {}

    def visit(moment):
        for board in moment.scene.boards:
            cells.update({cell.name: cell.content for cell in board.frame.get("panel.table", (0, ()))[1]})

    with using(Look()):
        scene = step_through(Plateau, visit, fps=0.5)
    return {beat.key.removeprefix("plateau."): beat.values for beat in scene.beats}, cells


def test_the_numbers_that_are_said(seen):
    said, slow = seen[0], path(0.001, 1000)
    first, second, third = (np.argmax(slow >= -distance) for distance in (0.4, 0.2, 0.1))
    assert said["stationary"] == {"minimum": 6}
    assert said["share"] == {"first": second - first, "second": third - second}
    assert said["moral"] == approx({"steps": 1000, "x": slow[-1]})
    assert said["jump"] == approx({"flat": 0, "lr": 0.01, "x": -3 + 0.01 * 324})
    assert said["escape"]["step"] == np.argmax(abs(path(0.01, 35) - 6) < 0.06) == 24
    assert said["luck"] == {"less": 0.009, "flat": 0, "steps": 1000}
    assert said["narrow"] == approx({"least": 3 / 324, "most": 2 / 144, "lr": 0.016})


def test_the_table_quarters_the_slope_and_halves_the_share(seen):
    cells, distances = seen[1], np.array([0.4, 0.2, 0.1])
    slopes = np.array([cells[f"cell1{row}"].value for row in (1, 2, 3)])
    shares = [dict(cells[f"cell2{row}"].values)["share"] for row in (1, 2, 3)]
    assert slopes == approx(slope(-distances))
    assert slopes[:-1] / slopes[1:] == approx(4, rel=0.04)
    assert shares == approx(0.1 * (4 * distances**2 + 24 * distances))


@pytest.mark.parametrize("lr", [0.0005, 0.001, 0.005, 0.009, 0.00925])
def test_no_rate_below_the_range_gets_across(lr):
    assert path(lr, 20_000).max() < 0


@pytest.mark.parametrize("lr", [0.0093, 0.01, 0.012, 0.0138])
def test_rates_within_it_settle_at_the_minimum(lr):
    assert path(lr, 5000)[-1] == approx(6)


@pytest.mark.parametrize("lr", [0.014, 0.016, 0.018])
def test_rates_above_it_never_settle(lr):
    assert np.ptp(path(lr, 5000)[-10:]) > 0.1


@pytest.mark.parametrize(
    ("f", "small", "large"),
    [
        ("x^4 - 8x^3", 0.001, 0.009),
        ("x^4 - 8x^3", 0.001, 0.016),
        ("x^4 - 8x^3", 0.0095, 0.01),
        ("x^4 - 8x^3 - x", 0.001, 0.01),
        ("x^2", 0.001, 0.4),
    ],
)
def test_numbers_that_tell_another_story_are_refused(f, small, large):
    assert Crossing.of(*(descend(f, start=-3, lr=lr, steps=35) for lr in (small, large))) is None


def near_zero(board, layer, text, t):
    return {"x": -1e-4, "f'(x)": slope(-1e-4)}, {}


def test_the_square_law_is_true_and_a_wrong_one_is_caught(lesson):
    assert false_statements(lesson("plateau"), near_zero) == []
    assert false_statements(lesson("plateau", ("{factor}x^2", "{factor}x")), near_zero)
