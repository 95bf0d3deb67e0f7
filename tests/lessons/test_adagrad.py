"""The Adagrad lesson's claims, against a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core import descend, objective
from gd_core.valleys import Valley

RATES, PLAIN_RATES = np.geomspace(0.5, 100, 200), np.linspace(0.07, 0.0999, 200)


def paths(rates, angle=0, *, plain=False, across=20, start=(-12, 3), steps=300):
    """Places and gradients, by step and then by rate."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn = np.array([[cos, -sin], [sin, cos]])
    hessian, rates = turn @ np.diag([1, across]) @ turn.T, np.reshape(rates, (-1, 1))
    places, s = [np.tile(turn @ start, (len(rates), 1))], 0
    for _ in range(steps):
        g = places[-1] @ hessian
        s = s + g**2
        places.append(places[-1] - rates * g / (1 if plain else np.sqrt(s)))
    return np.array(places), np.array(places) @ hessian


def fewest(*arguments, near=0.5, **options):
    far = np.linalg.norm(paths(*arguments, **options)[0], axis=2) > near
    return (len(far) - far[::-1].argmax(axis=0)).min()


def roots(lr, angle=0, **options):
    steps = fewest(lr, angle, **options)
    return np.linalg.norm(paths(lr, angle, **options)[1][:steps, 0], axis=0)


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("adagrad"))
    said, contest = {b.key.removeprefix("adagrad."): b.values for b in scene.beats}, scene.boards[-1].contest
    assert said["race"] == {"lr": 5, "own": fewest(5), "plain": fewest(PLAIN_RATES, plain=True)}
    assert said["turned"] == {"own": fewest(5, 45), "plain": fewest(0.095, 45, plain=True)}
    assert fewest(RATES, 45) == said["turned"]["own"]
    assert contest.roots(contest.valley, 2) == approx([193**0.5, 5200**0.5])
    assert contest.roots(contest.valley) == approx(roots(5))
    assert contest.roots(contest.turned) == approx(roots(5, 45))
    assert contest.by_size().points[:5] == approx(np.array([(-12, 3), (-7, -2), (-2, 3), (3, -2), (-2, 3)]))


def test_on_a_steady_slope_the_steps_shrink_as_the_root_of_t():
    places = descend("3x", 0, 5, 16, optimizer="adagrad").points[:, 0]
    assert -np.diff(places) == approx(5 / np.sqrt(np.arange(1, 17)))


@pytest.mark.parametrize("angle", [0, 5])
@pytest.mark.parametrize("lr", [4, 5, 12, 30, 50])
def test_near_an_axis_a_large_enough_eta_beats_plain_descent(lr, angle):
    assert fewest(lr, angle) < fewest(0.095, plain=True)


@pytest.mark.parametrize("lr", [0.5, 1, 2])
def test_an_eta_too_short_for_the_trip_crawls(lr):
    assert np.linalg.norm(paths(lr)[1][:8, 0, 0]) > 1.7 * 12
    assert fewest(lr) > fewest(0.095, plain=True)


def test_xs_gradients_and_steps_shrink_while_its_root_does_not():
    places, slopes = (rows[:9, 0, 0] for rows in paths(5))
    assert (np.diff(np.abs(slopes)) < 0).all()
    assert (np.diff(places, 2) < 0).all()
    assert np.linalg.norm(slopes) < 1.3 * abs(slopes[0])


def test_the_second_step_is_about_half_of_eta():
    assert np.diff(paths(5)[0][:, 0, 0])[1] == approx(2.5, abs=0.05)


def test_the_turn_moves_the_first_gradient_into_x():
    assert np.abs([paths(5, angle)[1][0, 0] for angle in (0, 45)]).round().tolist() == [[12, 60], [51, 34]]


@pytest.mark.parametrize("lr", [4, 5, 7])
def test_the_further_the_valley_turns_the_less_adagrad_helps(lr):
    counts = [fewest(lr, angle) for angle in (0, 10, 20, 30, 45)]
    assert counts == sorted(counts)
    assert counts[1] < fewest(0.095, plain=True) < counts[-1]


def test_half_the_curvature_gives_twice_the_rate_and_the_same_path():
    assert roots(5, across=10) == approx(roots(5) / (1, 2))
    assert paths(5, across=10)[0] == approx(paths(5)[0])


@pytest.mark.parametrize("lr", [4, 5, 7, 10])
def test_once_turned_both_rates_are_soon_stuck_below_plain_descents_whatever_eta(lr):
    final = roots(lr, 45)
    assert (lr / np.linalg.norm(paths(lr, 45)[1][:4, 0], axis=0) < 0.095).all()
    assert final[0] == approx(final[1], rel=0.1)


@pytest.mark.parametrize("start", [(-12, 3), (-10, 2), (-13, 4), (-12, -3)])
@pytest.mark.parametrize("near", [0.1, 0.5])
def test_adagrad_wins_only_along_an_axis_from_other_starts_too(start, near):
    plain = fewest(PLAIN_RATES, plain=True, start=start, near=near)
    assert max(fewest(lr, start=start, near=near) for lr in (5, 7, 10)) < plain / 2
    assert fewest(RATES, 45, start=start, near=near) > plain


def test_a_turned_valley_has_the_loss_that_its_text_says():
    f, (x, y) = Valley(2, 200, 30).loss, (1.3, -0.4)
    along, across = x * 3**0.5 / 2 + y / 2, y * 3**0.5 / 2 - x / 2
    assert (f.value(x, y), objective(f.text).value(x, y)) == approx((along**2 + 100 * across**2,) * 2)


@pytest.mark.parametrize("edit", [("angle=45", "angle=5"), ("lr=0.095", "lr=0.05"), ("lr=5", "lr=1.5")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adagrad", edit), "adagrad")


def meanings(board, layer, text, t):
    """The third step, along x. The pile of squares shows the second."""
    if layer == "pile":
        return {"s": 12**2 + 7**2}, {}
    places, slopes = (rows[:, 0, 0] for rows in paths(3, steps=3))
    before, after = (np.sum(slopes[:n] ** 2) for n in (2, 3))
    known = {"x": places[2], "g": slopes[2], "s": before if text.startswith("s <-") else after}
    known |= {"eta": 3}
    return known, {"x": places[3], "s": after}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adagrad"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adagrad", ("slope(g^2)", "slope(g)")), meanings, first_only=True)


def test_another_start_suits_adagrad_in_the_turned_valley():
    assert fewest(5, 45, start=(-12, 0)) < fewest(0.095, 45, plain=True, start=(-12, 0))
    assert fewest(RATES, 45, start=(-12, 0)) < fewest(PLAIN_RATES, 45, plain=True, start=(-12, 0))
