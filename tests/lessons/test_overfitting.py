"""What `overfitting` says, against the curves that it draws, and its moral for other data and starts."""

from functools import cache

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx
from typst_reader import value_of

from gd_core.frames.text import Numeral
from gd_core.models import model_loss
from gd_core.models.examples import bike_hires, hire_trend
from gd_scenes.pictures.overfitting import experiment

TRAINING, HELD, FRESH = (bike_hires(n, noise=8, seed=seed) for n, seed in ((12, 8), (30, 108), (1000, 999)))


def shapes(beat):
    return beat_ends("overfitting")[beat].shapes


def error_of(beat, days):
    """The mean squared error of the curve that this beat leaves on show."""
    predicted = np.interp(days.x[:, 0], *shapes(beat)["data.fit/curve"].points.T)
    return approx(np.mean((predicted - days.y) ** 2), rel=0.01, abs=0.02)


def numbers(beat, layer):
    contents = (
        getattr(shape, "content", None) for name, shape in shapes(beat).items() if name.startswith(layer)
    )
    return [content.value for content in contents if isinstance(content, Numeral)]


@cache
def trial():
    return experiment(TRAINING, HELD, FRESH, (0.03, 0.3, 3, 30), 0.01, 2500, 0)


def weights_of(parameters):
    """Each layer has its biases and then its weights."""
    return np.concatenate([parameters[..., 20:40], parameters[..., 41:]], axis=-1)


def test_the_days_are_the_trend_plus_noise_of_their_own():
    noise = FRESH.y - hire_trend(FRESH.x[:, 0])
    assert (noise.mean(), noise.std()) == approx((0, 8), abs=0.6)
    assert not set(TRAINING.y) & set(HELD.y)


@pytest.mark.parametrize("beat", ["held", "both", "part", "early", "sweep", "choose"])
def test_both_losses_are_those_of_the_drawn_curve_with_no_penalty_in_them(beat):
    assert numbers(beat, "losses.") == [error_of(beat, TRAINING), error_of(beat, HELD)]


def test_the_curve_meets_every_dot_and_no_one_held_out_day_makes_the_validation_loss():
    curve = shapes("fit")["data.fit/curve"].points.T
    own, held = ((np.interp(days.x[:, 0], *curve) - days.y) ** 2 for days in (TRAINING, HELD))
    assert own.max() < 0.1
    assert held.max() < held.sum() / 5
    assert held.mean() == approx(numbers("fresh", "bars.fresh")[0], rel=0.1)


def test_the_losses_fall_together_and_part_where_early_stopping_stops():
    training, held = (
        shapes("part")[f"chart.{name}/series"].points[:, 1] for name in ("training", "validation")
    )
    [stop] = numbers("early", "steps")
    assert held[stop - 1] == held.min() == error_of("early", HELD)
    assert max(np.diff(training[:stop]).max(), np.diff(held[:stop]).max()) < 0.5
    assert shapes("part")["chart.term/band"].points[:, 0].min() == approx(np.log10(stop))
    assert held[-1] > 1.5 * held.min()


def test_the_floor_is_the_noises_variance_and_both_cures_come_close_to_it():
    floor = dict(shapes("fresh")["bars.floor/name"].content.values)["floor"]
    assert floor == approx(8**2, abs=1)
    overfitted, *cures = np.array(numbers("fresh", "bars.fresh")) / floor
    assert 1 < min(cures) <= max(cures) < 1.2 < 2 < overfitted


def test_the_units_add_up_to_the_curve_and_are_steep_only_with_large_weights():
    steepest = []
    for beat, run in (("sharp", trial().run), ("again", trial().penalised[2])):
        units = np.array([shapes(beat)[f"units.outputs/unit{n}"].points[:, 1] for n in range(20)])
        assert np.ptp(units.sum(axis=0) - shapes(beat)["data.fit/curve"].points[::2, 1]) < 1e-6
        assert numbers(beat, "thick") == approx([run.points[-1, 20 + trial().run.points[-1, 20:40].argmax()]])
        steepest.append(np.abs(np.diff(units)).max())
    assert steepest[0] > 4 * steepest[1]
    early = np.abs(weights_of(trial().run.points[trial().best])).max()
    assert numbers("sharp", "thick")[0] > 3 * max(early, *numbers("again", "thick"))
    assert numbers("again", "losses.") == [error_of("again", HELD)]


def test_the_weights_shrink_and_the_wiggles_go():
    free, held_back = (np.sum(weights_of(run.points[-1]) ** 2) for run in (trial().run, trial().penalised[2]))
    assert free > 10 * held_back
    into, out = np.abs(weights_of(trial().penalised[2].points[-1])).reshape(2, 20) < 0.1
    assert (into == out).all()  # whole units fade out
    assert into.sum() > 14
    slopes = (np.diff(shapes(beat)["data.fit/curve"].points[:, 1]) for beat in ("penalty", "again"))
    before, after = (np.count_nonzero(np.diff(np.sign(slope))) for slope in slopes)
    assert after == 1 < 5 < before


def test_the_sweep_overfits_at_one_end_and_underfits_at_the_other():
    training, held = trial().swept(TRAINING), trial().swept(HELD)
    assert (np.diff(training) > 0).all()
    assert min(held[0], held[-1]) > 1.4 * held.min() == approx(1.4 * numbers("choose", "losses.")[1])
    assert np.ptp(shapes("sweep")["data.fit/curve"].points[:, 1]) < 0.6 * np.ptp(hire_trend(FRESH.x))


def test_the_penalty_and_its_pull_are_those_that_training_uses():
    formula, pull = (shapes("penalty")[name].content.text for name in ("penalty/formula", "pull/part1"))
    formula = formula.replace("+ ", "+ (") + ")"  # the reader adds up a sum at its closing bracket
    run, plain = trial().penalised[2], model_loss(TRAINING, hidden=(20,))
    for step in (0, 40, 1000):
        at = run.points[step]
        error = np.mean((plain.predict(at, TRAINING.x) - TRAINING.y) ** 2)
        meanings = {"L": error, "lambda": 3, "w": weights_of(at)}
        assert value_of(formula, {}, meanings) == approx(run.losses[step])
        assert value_of(formula.replace(" slash 2", ""), {}, meanings) != approx(run.losses[step])
        downhill = np.subtract(plain.gradient(*at), run.objective.gradient(*at))
        assert value_of(pull, {}, meanings) == approx(weights_of(downhill))


def test_the_last_bars_are_the_three_curves_errors():
    for name, days in (("fresh", FRESH), ("training", TRAINING)):
        assert numbers("moral", f"bars.{name}") == [
            error_of(beat, days) for beat in ("part", "early", "choose")
        ]


def test_the_closest_fit_predicts_worst_for_most_other_days_and_starts():
    ratios = []
    for seed in range(3, 12):
        days, held = bike_hires(12, noise=8, seed=seed), bike_hires(30, noise=8, seed=100 + seed)
        other = experiment(days, held, FRESH, (3,), 0.01, 2500, seed)
        assert other.loss.losses_on(days, other.models).argmin() == 0
        closest, *cured = other.loss.losses_on(FRESH, other.models)
        ratios.append(closest / max(cured))
    closest, *cured = numbers("fresh", "bars.fresh")
    assert np.sum(np.array(ratios) > 1) >= 8
    assert np.sum(np.array(ratios) > 0.9 * closest / max(cured)) >= 3  # the lesson's days are no freak


def test_a_run_too_short_to_overfit_is_not_told_the_story(lesson):
    assert not tells_its_story(lesson("overfitting", ("steps=2500", "steps=200")), "overfitting")
