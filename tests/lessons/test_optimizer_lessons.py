"""What the lessons on saddles and optimisers claim, against closed forms and plain loops."""

import math

import numpy as np
import pytest
from pytest import approx

from gd_core import descend
from gd_core.optimizers.adaptive import RMSProp
from gd_scenes.pictures.momentum import Pushes
from gd_scenes.pictures.optimizers import is_held_back_by_first_slopes, steady_slope_steps
from gd_video.scene import storyboard


def claims(scene_class):
    return {beat.key: beat.values for beat in storyboard(scene_class).beats}


def settles(distances):
    return max(t for t, distance in enumerate(distances) if distance > 0.1) + 1


def test_saddle(lesson):
    said = claims(lesson("saddle"))
    assert said["saddle.question"]["at"] == (0, 0)
    assert said["saddle.parts"]["step"] == 38 == math.ceil(math.log(1000) / math.log(1.2))
    assert said["saddle.lingers"]["step"] == min(
        range(41), key=lambda t: math.hypot(2 * 0.8**t, 0.001 * 1.2**t)
    )
    assert (said["saddle.inwards"]["factor"], said["saddle.outwards"]["factor"]) == (0.8, 1.2)


def test_momentum(lesson):
    said, bends = claims(lesson("momentum")), np.array([2, 40])
    path = [np.array([-10, 3])] * 2
    for _ in range(200):
        path.append(path[-1] + 0.5 * (path[-1] - path[-2]) - 0.047 * bends * path[-1])
    plain = [math.hypot(*((-10, 3) * (1 - 0.047 * bends) ** t)) for t in range(200)]
    assert said["valley.counts"]["steps"] == settles([math.hypot(*p) for p in path[1:]])
    assert said["valley.counts"]["plain"] == settles(plain)
    assert {"momentum.cancel", "momentum.moral"} <= set(said)


def test_the_velocity_on_screen_is_the_step_taken():
    run = descend("x^2 + 20y^2", (-10, 3), 0.047, 5, optimizer="momentum", beta=0.5)
    for step in range(1, 5):
        carried, fresh = Pushes.at(run, step)
        assert carried == approx(0.5 * (run.points[step] - run.points[step - 1]))
        assert fresh == approx(-0.047 * np.array([2, 40]) * run.points[step])


def test_adagrad_against_the_rule_before_it_is_simplified(lesson):
    said = claims(lesson("adagrad"))
    path, gradients, rates = [np.array([-10.0, 3])], [], []
    for t in range(200):
        gradients.append((2, 200) * path[-1])
        rates.append(2 / math.sqrt(t + 1) / np.sqrt(np.mean(np.square(gradients), axis=0)))
        path.append(path[-1] - rates[-1] * gradients[-1])
    assert said["adagrad.first"]["times"] == 30
    assert (said["adagrad.slows"]["first"], said["adagrad.slows"]["last"]) == approx((0.1, rates[40][0]))
    assert said["valley.counts"]["steps"] == settles([math.hypot(*p) for p in path])
    assert said["valley.counts"]["plain"] == math.ceil(math.log(0.01) / math.log(1 - 2 * 0.009))


def test_best_step(lesson):
    scene = storyboard(lesson("best_step"))
    said = {beat.key: beat.values for beat in scene.beats}
    assert said["best_step.contrast"]["first"] == approx(0.999, abs=5e-4)
    assert said["best_step.contrast"]["second"] == approx(0.0024, abs=5e-5)
    assert [(abs(s.slope), s.best_step) for s in scene.boards[-1].sections] == [(2, 4), (8, 1)]
    assert list(said)[:2] == ["best_step.question", "best_step.nearer"]
    assert said["best_step.bend"] == {"first": 2 * 0.25, "second": 2 * 4}
    assert said["best_step.ratio"]["ratio"] == approx(4 / 0.25)


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("gd", lambda t: 1),
        ("momentum", lambda t: 1 - 0.9**t),
        ("adagrad", lambda t: t**-0.5),
        ("rmsprop", lambda t: (1 - 0.99**t) ** -0.5),
        ("adam", lambda t: 1),
    ],
)
def test_steps_on_a_steady_slope(name, length):
    lengths = np.array([length(t) for t in (1, 2, 3, 4)])
    assert np.diff(steady_slope_steps(descend("x^2", 1, 0.1, 1, optimizer=name), 4)) == approx(
        lengths / lengths.sum()
    )


def test_rmsprop_is_not_held_back_once_it_forgets_sooner():
    slow, quick = (
        descend("(1-x)^2 + 5(y-x^2)^2", (-1.2, 1.8), 0.03, 60, optimizer=RMSProp(beta=beta))
        for beta in (0.99, 0.9)
    )
    assert is_held_back_by_first_slopes(slow) and not is_held_back_by_first_slopes(quick)
    assert quick.losses[-1] < slow.losses[-1] / 2


def test_each_optimiser_races_at_its_best_rate(lesson):
    scene = storyboard(lesson("optimizers"))
    said = {beat.key: beat for beat in scene.beats}
    names = "momentum", "gd", "nesterov", "adagrad", "rmsprop", "adam"
    losses = {
        (name, lr): descend("(1-x)^2 + 5(y-x^2)^2", (-1.2, 1.8), lr, 60, optimizer=name).losses[-1]
        for name in names
        for lr in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)
    }
    ranked = sorted(losses, key=losses.get)
    best = [next(trial for trial in ranked if trial[0] == name) for name in names]
    assert [(run.optimizer.name, run.lr) for run in scene.runs] == best
    assert all(0.001 < lr < 3 for _, lr in best), "a best rate on the grid's edge may not be the best"
    assert scene.runs[1].optimizer.name == "gd", "plain descent keeps its purple diamond"
    unfair = said["optimizers.unfair"].values
    for name, lr in ((unfair["first"], unfair["lr"]), (unfair["second"], unfair["other_lr"])):
        assert name.text == "optimizer." + next(trial[0] for trial in ranked if trial[1] == lr)
    assert unfair["first"] != unfair["second"]
    assert max(best, key=losses.get)[0] == "adagrad" and "optimizers.adagrad_trails" in said
    assert sorted(best, key=losses.get)[-2][0] == "rmsprop" and "optimizers.rmsprop_trails" in said
    assert ranked[0][0] in said["optimizers.winner"].caption.lower()


@pytest.mark.parametrize(
    ("name", "edit", "shown", "dropped"),
    [
        ("saddle", ("x^2 - y^2", "x^2 + y^2"), "opening.runs", "saddle.shape"),
        ("saddle", ("0.001", "-0.002"), "saddle.parts", "opening.runs"),
        ("momentum", ("beta=0.5", "beta=0.97"), "momentum.no_help", "momentum.moral"),
        ("momentum", ("lr=0.047", "lr=0.01"), "opening.runs", "valley.zigzag"),
        ("adagrad", ("lr=0.009", "lr=0.02"), "opening.runs", "valley.zigzag"),
        ("best_step", ("(-4, -1)", "(1, 2)"), "best_step.distances", "best_step.nearer"),
        ("best_step", ("+ 4w₂²", "+ 4w₂⁴"), "opening.other", "best_step.derive"),
        (
            "optimizers",
            ("0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3", "0.01,"),
            "optimizers.fair",
            "optimizers.unfair",
        ),
    ],
)
def test_other_numbers_give_other_words(lesson, name, edit, shown, dropped):
    said = claims(lesson(name, edit))
    assert shown in said and dropped not in said
