"""The Adagrad lesson's claims, against a few lines of NumPy."""

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core.turned_valley import Valley
from gd_video.picture.squares import Pile
from gd_video.scene import storyboard


def paths(rates, angle=0, *, plain=False, steepness=100, start=(-10, 3), steps=700):
    """Places and gradients, by step and then by rate."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn = np.array([[cos, -sin], [sin, cos]])
    hessian, rates = turn @ np.diag([2, 2 * steepness]) @ turn.T, np.reshape(rates, (-1, 1))
    places, s = [np.tile(turn @ start, (len(rates), 1))], 0
    for _ in range(steps):
        g = places[-1] @ hessian
        s = s + g**2
        places.append(places[-1] - rates * g / (1 if plain else np.sqrt(s)))
    return np.array(places), np.array(places) @ hessian


def fewest(*arguments, **options):
    far = np.linalg.norm(paths(*arguments, **options)[0], axis=2) > 0.1
    return (len(far) - far[::-1].argmax(axis=0)).min()


def test_the_numbers_that_are_said(lesson):
    said = {beat.key.removeprefix("adagrad."): beat.values for beat in storyboard(lesson("adagrad")).beats}
    assert said["crawl"]["limit"] == 2 / 200
    assert (said["square"], said["first"]["times"]) == ({"gentle": 20, "steep": 60}, 3)
    slopes = paths(2, steepness=10, steps=2)[1][:, 0, 0]
    assert (said["slows"]["first"], said["slows"]["last"]) == approx((0.1, 2 / np.linalg.norm(slopes)))
    assert said["race"] == {"near": 0.1, "own": fewest(2), "plain": fewest(0.009, plain=True)}
    assert said["turned"] == {"own": fewest(2, 45), "plain": fewest(0.009, 45, plain=True)}
    assert said["turned"] == {"own": 501, "plain": 254}
    # A far finer search finds hardly any better rate for either side.
    own, plain = np.geomspace(0.5, 50, 300), np.linspace(0.008, 0.01, 300)
    best = {"aligned": fewest(own), "turned": fewest(own, 45), "plain": fewest(plain, 45, plain=True)}
    assert said["tuned"] == approx(best, abs=2)


@pytest.mark.parametrize(("steepness", "start"), [(100, (-8, 4)), (50, (-10, 1)), (25, (-10, 2))])
def test_tuned_it_wins_along_the_axes_and_loses_on_the_diagonal_in_other_valleys(steepness, start):
    valley, own = {"steepness": steepness, "start": start}, np.geomspace(0.5, 50, 60)
    plain = fewest(np.linspace(0.8, 1, 60) / steepness, plain=True, **valley)
    assert fewest(own, **valley) < plain / 5
    assert fewest(own, 45, **valley) > plain


def test_the_path_ignores_the_steepness_and_the_first_step_is_eta_both_ways(lesson):
    shown = storyboard(lesson("adagrad")).runs[0].points[:41]
    assert shown == approx(paths(2, steps=40)[0][:, 0], abs=1e-8)
    assert shown[1] - shown[0] == approx([2, -2])


def test_a_turned_valleys_contour_has_one_loss():
    valley = Valley(100, (-10, 3), 30)
    x, y = valley.contour(9).T
    along, across = x * 3**0.5 / 2 + y / 2, y * 3**0.5 / 2 - x / 2
    assert along**2 + 100 * across**2 == approx(9)


def test_levelling_the_squares_keeps_their_area_and_ends_at_the_root_mean_square():
    pile = Pile(np.array([1.0, -7, 100]), (0, 0), 0, 1)
    assert pile.levelled(2, 0.4).root(2) == approx(50**0.5)
    assert pile.levelled(2, 1).gradients == approx([5, 5])


@pytest.mark.parametrize("edit", [("angle=45", "angle=5"), ("lr=0.009", "lr=0.02")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not any(beat.key.startswith("adagrad.") for beat in storyboard(lesson("adagrad", edit)).beats)


def meanings(board, layer, text, t):
    places, slopes = (rows[:, 0, 0] for rows in paths(2, steepness=10, steps=t + 1))
    before, after = (np.sum(slopes[:n] ** 2) for n in (t, t + 1))
    s = before if text.startswith("slope(s) <-") else after
    return {"x": places[t], "g": slopes[t], "s": s, "eta": 2, "t": t}, {"x": places[t + 1], "s": after}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adagrad"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adagrad", ('slash sqrt(t + 1))"', 'slash sqrt(t + 2))"')), meanings)
