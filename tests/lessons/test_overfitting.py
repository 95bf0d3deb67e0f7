"""What `overfitting` says, against the curves that it draws, and its moral for other data and starts."""

from functools import cache

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx
from typst_reader import value_of

from gd_core import descend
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


@pytest.mark.parametrize("beat", ["held", "both", "part", "early", "sweep"])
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
    assert 10 ** shapes("part")["chart.term/band0"].points[:, 0].min() == approx(stop)
    assert held[-1] > 1.5 * held.min()


def test_the_floor_is_the_noises_variance_and_both_cures_come_close_to_it():
    floor = dict(shapes("fresh")["bars.floor/name0"].content.values)["floor"]
    assert floor == approx(8**2, abs=1)
    held = np.mean((HELD.y - hire_trend(HELD.x[:, 0])) ** 2)
    assert beat_ends("overfitting")["noise"].values["floor"] == approx(held)
    assert held == approx(floor, abs=1)
    overfitted, *cures = np.array(numbers("fresh", "bars.fresh")) / floor
    assert 1 < min(cures) <= max(cures) < 1.2 < 2 < overfitted


def test_two_units_whose_weights_have_grown_make_the_spike():
    first, second, total = (
        shapes("spike")[f"units.outputs/{name}"].points for name in ("unit0", "unit1", "total")
    )
    assert total[:, 1] == approx((first + second)[: len(total), 1])
    x, curve = shapes("sharp")["data.fit/curve"].points.T
    band = (x >= 14) & (x <= 18.5)
    assert x[total[:, 1].argmax()] == approx(x[curve.argmax()], abs=0.3)
    assert np.ptp((curve - (first + second)[:, 1])[band]) < np.ptp(curve[band]) / 3
    assert x[np.diff(second[:, 1]).argmax()] < x[np.diff(first[:, 1]).argmin()]
    w, v = np.reshape(numbers("sharp", "units.outputs"), (2, 2)).T
    end = trial().run.points[-1]
    units = np.argsort(-end[20:40])[:2]
    assert (w, v) == (approx(end[20 + units]), approx(end[41 + units]))
    assert v[0] < 0 < v[1]
    assert w.min() > 3 * np.abs(weights_of(trial().run.points[trial().best])).max()


def test_the_bars_are_the_squared_weights_and_a_few_make_most_of_the_total():
    for beat, run in (("again", trial().penalised[2]), ("penalty", trial().run)):
        heights = np.array([shapes(beat)[f"weights.bars/bar{n}"].points[:, 1].max() for n in range(40)])
        assert np.sort(heights) == approx(np.sort(weights_of(run.points[-1]) ** 2))
        assert numbers(beat, "weights.bars") == approx([heights.sum()])
    assert heights[:5].sum() > 0.6 * heights.sum()


def test_the_weights_shrink_and_the_wiggles_go():
    free, held_back = (np.sum(weights_of(run.points[-1]) ** 2) for run in (trial().run, trial().penalised[2]))
    assert free > 10 * held_back
    into, out = np.abs(weights_of(trial().penalised[2].points[-1])).reshape(2, 20) < 0.1
    assert (into == out).all()  # whole units fade out
    assert into.sum() > 14
    slopes = (np.diff(shapes(beat)["data.fit/curve"].points[:, 1]) for beat in ("penalty", "again"))
    before, after = (np.count_nonzero(np.diff(np.sign(slope))) for slope in slopes)
    assert after == 1 < 5 < before


def test_the_wiggles_cost_more_than_they_save():
    wiggly, smooth = (
        1.5 * np.sum(weights_of(run.points[-1]) ** 2) for run in (trial().run, trial().penalised[2])
    )
    shown = numbers("price", "prices")
    assert shown == [error_of("part", TRAINING), approx(wiggly), error_of("price", TRAINING), approx(smooth)]
    assert sum(shown[:2]) > 5 * sum(shown[2:])


def test_with_the_penalty_longer_training_does_not_overfit():
    run = trial().penalised[2]
    longer = descend(run.objective, run.points[-1], 0.01, 5000, optimizer="adam")
    assert trial().loss.losses_on(FRESH, longer.points[::500]).max() < 1.1 * numbers("fresh", "bars.fresh")[2]


def test_the_sweep_overfits_at_one_end_and_underfits_at_the_other():
    training, held = trial().swept(TRAINING), trial().swept(HELD)
    assert (np.diff(training) > 0).all()
    assert min(held[0], held[-1]) > 1.4 * held.min() == approx(1.4 * numbers("sweep", "losses.")[1])
    assert np.ptp(shapes("sweep")["data.extremes/too_strong curve"].points[:, 1]) < 0.6 * np.ptp(
        hire_trend(FRESH.x)
    )


def test_the_penalty_is_the_one_that_training_uses():
    formula = shapes("penalty")["penalty/formula"].content.text
    formula = formula.replace("+ ", "+ (", 1) + ")"  # the reader adds up a sum at its closing bracket
    run, plain = trial().penalised[2], model_loss(TRAINING, hidden=(20,))
    for step in (0, 40, 1000):
        at = run.points[step]
        error = np.mean((plain.predict(at, TRAINING.x) - TRAINING.y) ** 2)
        w, v = np.split(weights_of(at), 2)
        meanings = {"L": error, "lambda": 3, "w": w, "v": v}
        assert value_of(formula, {}, meanings) == approx(run.losses[step])
        assert value_of(formula.replace(" slash 2", ""), {}, meanings) != approx(run.losses[step])
        downhill = np.subtract(plain.gradient(*at), run.objective.gradient(*at))
        assert weights_of(downhill) == approx(-3 * weights_of(at))


def test_the_last_bars_are_the_three_curves_errors():
    for name, days in (("fresh", FRESH), ("training", TRAINING)):
        assert numbers("moral", f"bars.{name}") == [
            error_of(beat, days) for beat in ("part", "early", "sweep")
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
