"""The lesson on momentum, held to the recurrence written out afresh."""

import numpy as np
import pytest
from beat_ends import beat_ends
from displayed_maths import false_statements

from gd_core import descend
from gd_scenes.pictures.momentum import Race
from gd_video.scene import storyboard


def path(lr, beta, start=(-10, 3), across=40, steps=400):
    """The points of a run. Arrays of rates or of β give a column for each."""
    lr, beta = np.broadcast_arrays(np.asarray(lr)[..., None], np.asarray(beta)[..., None])
    points, v = [start + 0 * lr], 0
    for _ in range(steps):
        v = beta * v - lr * (2, across) * points[-1]
        points.append(points[-1] + v)
    return np.array(points)


def steps_needed(*args, **options):
    far = np.linalg.norm(path(*args, **options), axis=-1) > 0.1
    return len(far) - far[::-1].argmax(axis=0)


def race(f="x^2 + 20y^2", lr=0.047, beta=0.5):
    return Race.of(descend(f, (-10, 3), lr, 50, optimizer="momentum", beta=beta))


def test_the_counts_are_the_recurrences():
    won, lost = (beat_ends("momentum")[key].values for key in ("race", "too_much"))
    counts = won["plain"], won["steps"], lost["steps"]
    assert counts == tuple(steps_needed(0.047, [0, 0.5, 0.9])) == (47, 16, 83)


def test_the_narrower_valleys_counts_hold_even_if_plain_descent_is_tuned():
    said = beat_ends("momentum")["tenfold"].values
    slow = steps_needed(np.linspace(0.00188, 0.001999, 60), 0, across=1000, steps=1300)
    assert said["steps"] == steps_needed(0.00188, 0.9, across=1000) == 71
    assert said["plain"] == round(slow[0], -2) == round(slow.min(), -2)


def test_no_rate_is_better_for_plain_descent_or_rescues_the_large_beta():
    assert steps_needed(np.linspace(0.01, 0.0499, 400), 0).min() == 47
    assert steps_needed(np.linspace(0.005, 0.094, 400), 0.9).min() > 47


@pytest.mark.parametrize("start", [(-10, 3), (-5, 8), (-10, 0.5), (7, -7)])
def test_momentum_wins_at_nearby_settings(start):
    """Neither method depends on the axes, so another start stands for a turned valley too."""
    tuned = steps_needed(np.linspace(0.03, 0.0499, 100), 0, start).min()
    assert steps_needed([[0.04], [0.047], [0.055]], [0.4, 0.5, 0.6], start).max() < 0.7 * tuned


@pytest.mark.parametrize(("across", "shape"), [(40, "old"), (1000, "new")])
def test_the_best_beta_is_where_the_chart_marks_it(across, shape):
    betas = np.linspace(0, 0.96, 49)
    counts = steps_needed(1.88 / across, betas, across=across, steps=1300)
    marked = beat_ends("momentum")["narrower"].shapes[f"betas.{shape}/best"].at
    assert marked == pytest.approx((betas[counts.argmin()], np.log10(counts.min())))


def test_a_narrower_valley_wants_a_higher_beta_if_the_rate_is_tuned_too():
    betas, shares = np.linspace(0, 0.95, 20), np.linspace(0.5, 0.98, 13)[:, None]
    counts = (steps_needed(shares * 2 * (1 + betas) / c, betas, across=c) for c in (10, 40, 1000))
    best = [betas[each.min(axis=0).argmin()] for each in counts]
    assert best[0] < best[1] < best[2] > 0.8


def test_the_arrows_are_the_kept_velocity_and_a_plain_step():
    (before, at, after), shapes = path(0.047, 0.5)[:3], beat_ends("momentum")["cancel"].shapes
    parts = np.array([0.5 * (at - before), -0.047 * at * (2, 40), after - at])
    shown = [[shapes[f"panel.sum{axis}/size{row}"].content.value for axis in (0, 1)] for row in range(3)]
    assert shown == pytest.approx(parts)
    assert shapes["plot.note_carried/arrow"].end == pytest.approx(at + parts[0])


def test_the_velocity_settles_where_it_is_said_to():
    assert beat_ends("momentum")["levels_off"].values["limit"] == pytest.approx(sum(0.5 ** np.arange(40)))


def test_each_optimiser_is_safe_to_the_end_of_its_bar_and_no_further():
    end = beat_ends("momentum")["bolder"]
    assert end.values == pytest.approx({"lr": 0.06, "steps": steps_needed(0.06, 0.5)})
    for name, beta in ("gd", 0), ("momentum", 0.5):
        most = end.shapes[f"panel.safe/{name} most"].content.value
        under, over = np.linalg.norm(path([0.99 * most, 1.01 * most], beta)[-1], axis=-1)
        assert under < 0.1 < 100 < over


def test_the_large_beta_swings_for_longer_in_both_directions():
    tuned, eager = (abs(path(0.047, beta)[10:20]).max(axis=0) for beta in (0.5, 0.9))
    assert (eager > 3 * tuned).all()


@pytest.mark.parametrize("change", [{"lr": 0.03}, {"lr": 0.06}, {"beta": 0.97}, {"f": "x^2 + 20y^2 + x y"}])
def test_the_story_is_refused_when_it_would_be_untrue(change):
    assert race(**change) is None


def test_a_rate_that_is_unfair_to_plain_descent_gets_the_generated_clip(lesson):
    beats = storyboard(lesson("momentum", ("lr=0.047", "lr=0.01"))).beats
    assert not any(beat.key.startswith("momentum.") for beat in beats)


def meanings(board, layer, text, t):
    if layer == "names.function":
        return dict.fromkeys(text.split(" = "), 0), {}
    if layer in ("balance", "limit", "plot.note_most") or text.startswith(("beta =", "quad beta =")):
        return {"v": 2, "beta": 0.9 if layer == "plot.note_most" else 0.5, "{beta}": 0.5}, {}
    before, at, after = path(0.047, 0.5, steps=3)[1:]
    v = after - at if layer == "move" else at - before
    known = {"(x, y)": at, "v": v, "g": at * (2, 40), "eta": 0.047, "beta": 0.5}
    return known, {"(x, y)": after, "v": after - at}


def test_the_rule_is_the_one_that_runs(lesson):
    assert false_statements(lesson("momentum"), meanings) == []
    assert false_statements(lesson("momentum", ('"" - eta', '"" + eta')), meanings)
