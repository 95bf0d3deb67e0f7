from dataclasses import replace

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story

from gd_core import descend
from gd_core.optimizers.adaptive import Adam
from gd_core.swarm import Method, sunflower
from gd_core.swarm_race import METHODS, RATES, last_arrivals, tuned, valley
from gd_core.valleys import turned

FORMULAS = {0: "x^2 + 100y^2", 45: "(x + y)^2/2 + 50(y - x)^2"}
COS, SIN = np.cos(np.radians(5)), np.sin(np.radians(5))
FORMULAS[5] = f"({COS}x + {SIN}y)^2 + 100({COS}y - {SIN}x)^2"


def by_descend(formula, start, method, lr, steps=400):
    if method.name == "adam":
        return descend(formula, start, lr, steps, optimizer=Adam(method.beta, method.beta2))
    return descend(formula, start, lr, steps, optimizer=method.name, beta=method.beta or None)


def arrival(formula, starts, method, lr):
    """The first step from which every start is inside the ring for 500 more."""
    runs = [by_descend(formula, start, method, lr, steps=700) for start in starts]
    inside = np.max([np.hypot(*run.points.T) for run in runs], axis=0) <= 0.2
    return next(step for step in range(200) if inside[step : step + 501].all())


@pytest.mark.parametrize("name", METHODS)
def test_the_swarm_takes_the_steps_that_descend_takes(name):
    race = tuned(100, 45, 30)
    run = by_descend(FORMULAS[45], race.starts[3], *race.entries[name])
    assert race.paths[name][:20, 3] == pytest.approx(run.points[:20], abs=1e-5)


@pytest.mark.parametrize(("beat", "angle"), [("scaled", 0), (None, 5), ("fallback", 45)])
def test_each_count_is_that_of_the_slowest_start(beat, angle):
    race, ends = tuned(100, angle, 30), beat_ends("optimizers")
    for name, entry in race.entries.items():
        steps = arrival(FORMULAS[angle], race.starts, *entry)
        if beat:
            assert ends[beat].shapes[f"scores.{name}/{name}"].content.value == steps
        charted = dict(ends["between"].shapes[f"angles.curves/{name}"].points.tolist())
        assert 10 ** charted[angle] == pytest.approx(steps)


@pytest.mark.parametrize(
    ("beat", "lr", "step", "leader"),
    [("lead", 0.008, 10, "gd"), ("lead", 0.008, 80, "momentum"), ("unfair", 1, 10, "adagrad")],
)
def test_the_last_step_and_the_shared_rate_pick_the_leader(beat, lr, step, leader):
    runs = {
        n: by_descend(FORMULAS[0], sunflower(30, 2)[0], each[-1], lr, step) for n, each in METHODS.items()
    }
    assert min(runs, key=lambda name: runs[name].losses[-1]) == leader
    shapes = beat_ends("optimizers")[beat].shapes
    assert dict(shapes[f"losses.leader{step}/leads"].content.values)["name"].text == f"optimizer.{leader}"
    assert 10 ** shapes[f"losses.curves/{leader}"].points[step, 1] == pytest.approx(
        runs[leader].losses[-1], rel=1e-4
    )


@pytest.mark.parametrize("name", METHODS)
def test_the_kept_rate_is_the_lowest_dot(name):
    shapes = beat_ends("optimizers")["tune_all"].shapes
    dots = shapes[f"tuning.tried_{name}/rates"].points
    assert shapes[f"tuning.best_{name}/best"].at == pytest.approx(dots[dots[:, 1].argmin()])


@pytest.mark.parametrize("angle", [0, 45])
def test_no_other_beta2_does_better_for_adam(angle):
    race = tuned(100, angle, 30)
    for beta2 in (0.9, 0.99, 0.999):
        method = replace(race.entries["adam"][0], beta2=beta2)
        assert last_arrivals(race.hessian, race.starts, method, RATES[80:130]).min() >= race.steps["adam"]


@pytest.mark.parametrize("angle", [0, 45])
def test_tuned_adam_is_not_thrown_out_after_the_race(angle):
    race = tuned(100, angle, 30)
    method, lr = race.entries["adam"]
    *_, count = method.stays(race.hessian, race.starts, lr, 3000, 0.2)
    assert count == 3001 - race.steps["adam"]


def test_the_angle_does_not_matter_to_plain_descent_or_momentum():
    shapes = beat_ends("optimizers")["between"].shapes
    assert [np.ptp(shapes[f"angles.curves/{name}"].points[:, 1]) for name in ("gd", "momentum")] == [0, 0]


@pytest.mark.parametrize(("seed", "steepness", "near", "stay"), [(0, 100, 0.2, 300), (1, 70, 0.1, 400)])
def test_the_winners_survive_other_starts_valleys_and_goals(seed, steepness, near, stay):
    starts = np.random.default_rng(seed).uniform(-1.6, 1.6, (12, 2))
    choices = METHODS | {
        "momentum": [Method("momentum", beta) for beta in (0.65, 0.75, 0.85)],
        "adam": [Method("adam", beta, 0.999) for beta in (0.55, 0.65, 0.85)],
    }

    def winner(angle):
        race = valley(steepness, angle).hessian(), turned(starts, angle), 1.07 * RATES[::2], 60 + stay, near
        finishes = [
            (next((t for t, counts in enumerate(method.stays(*race)) if counts.max() > stay), np.inf), name)
            for name, methods in choices.items()
            for method in methods
        ]
        return min(finishes)[1]

    assert [winner(angle) for angle in (0, 8, 35)] == ["adagrad", "momentum", "momentum"]


@pytest.mark.parametrize("edit", [("slight=5", "slight=1"), ("(0.008, 1)", "(0.008, 0.009)")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("optimizers", edit), "optimizers")
