"""What `overfitting` says, against the curves that it draws, and its moral for other data and starts."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

from gd_core.frames.text import Numeral
from gd_core.models.examples import bike_hires, hire_trend
from gd_scenes.pictures.overfitting import experiment

TRAINING, HELD, FRESH = bike_hires(14, seed=2), bike_hires(14, seed=102), bike_hires(1000, seed=999)


def shapes(beat):
    return beat_ends("overfitting")[beat].shapes


def error_of(beat, days):
    """The mean squared error of the curve that this beat leaves on show."""
    predicted = np.interp(days.x[:, 0], *shapes(beat)["data.fit/curve"].points.T)
    return approx(np.mean((predicted - days.y) ** 2), rel=0.01)


def numbers(beat, layer):
    contents = (
        getattr(shape, "content", None) for name, shape in shapes(beat).items() if name.startswith(layer)
    )
    return [content.value for content in contents if isinstance(content, Numeral)]


def test_the_days_are_the_trend_plus_noise_of_their_own():
    noise = FRESH.y - hire_trend(FRESH.x[:, 0])
    assert (noise.mean(), noise.std()) == approx((0, 6), abs=0.5)
    assert not set(TRAINING.y) & set(HELD.y)


@pytest.mark.parametrize("beat", ["held", "both", "part", "early", "sweep", "choose"])
def test_both_losses_are_those_of_the_drawn_curve_with_no_penalty_in_them(beat):
    assert numbers(beat, "losses.") == [error_of(beat, TRAINING), error_of(beat, HELD)]


def test_the_losses_fall_together_and_part_where_early_stopping_stops():
    training, held = (
        shapes("part")[f"chart.{name}/series"].points[:, 1] for name in ("training", "validation")
    )
    stop = beat_ends("overfitting")["early"].values["step"]
    assert held[stop] == held.min() == error_of("early", HELD)
    assert training[0] > training[stop] > 3 * training[-1]
    assert held[0] > held[-1] > 1.5 * held[stop]


def test_the_sums_are_those_of_the_bars():
    def total(beat):
        return np.sum(shapes(beat)["weights.bars/bars"].points[2::6, 1] ** 2)

    said = beat_ends("overfitting")["weights"].values
    assert said["before"] == approx(np.sum(shapes("weights")["weights.outline/outline"].points[:, 1] ** 2))
    assert [said["after"], *numbers("again", "sum")] == approx([total("weights"), total("again")])
    assert total("again") < said["before"] < said["after"]


def test_the_last_bars_are_the_three_curves_errors():
    for name, days in (("fresh", FRESH), ("training", TRAINING)):
        assert numbers("moral", f"bars.{name}") == [
            error_of(beat, days) for beat in ("part", "early", "choose")
        ]


@pytest.mark.parametrize("seed", range(3, 8))
def test_the_best_fit_to_the_training_days_predicts_worst_for_other_data_and_starts(seed):
    days = bike_hires(14, seed=seed)
    trial = experiment(days, bike_hires(14, seed=100 + seed), FRESH, (5,), 0.03, 2000, seed)
    assert trial.compared(days).argmin() == trial.compared(FRESH).argmax() == 0
    assert trial.squares(trial.run.points[-1]) > trial.squares(trial.run.points[trial.best])


def test_a_run_too_short_to_overfit_is_not_told_the_story(lesson):
    assert not tells_its_story(lesson("overfitting", ("steps=2000", "steps=120")), "overfitting")
