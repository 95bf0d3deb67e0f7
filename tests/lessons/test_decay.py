from functools import cache

import numpy as np
import pytest
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line
from gd_scenes.pictures.decay import Study
from gd_video.look import Look, using
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

DATA = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
BEST = np.polyfit(DATA.x, DATA.y, 1)[::-1]


@cache
def distances(lr, power=0, seed=4):
    """How far SGD is from the best line at each step, with the rate divided by (t + 1) to this power."""
    places, batches = [(0.0, 1.0)], Batches(DATA, 1, seed)
    for t in range(800):
        (row,), (b, w) = batches.rows(t), places[-1]
        move = lr / (t + 1) ** power * 2 * (b + w * DATA.x[row] - DATA.y[row])
        places.append((b - move, w - move * DATA.x[row]))
    return np.linalg.norm(places - BEST, axis=1)


def arrival(away):
    return np.flatnonzero(away <= 0.5)[0]


def radius(away):
    return np.sqrt(np.mean(away[720:] ** 2))


@pytest.fixture(scope="module")
def scene():
    with using(Look()):
        return storyboard(load_scene(course()["decay"]))


def said(scene, key):
    return next(beat.values for beat in scene.beats if beat.key == f"decay.{key}")


def test_the_steps_to_arrive_and_the_last_rate(scene):
    assert said(scene, "small")["slow"] == arrival(distances(0.005))
    assert said(scene, "small")["quick"] == arrival(distances(0.15))
    assert said(scene, "fast")["steps"] == arrival(distances(0.15, 0.5))
    assert said(scene, "calm")["rate"] == pytest.approx(0.15 / 801**0.5)


def test_the_last_frame_gives_each_clouds_radius(scene):
    board = next(board for board in scene.boards if board.has("scores"))
    for name, run in ("large", (0.15,)), ("small", (0.005,)), ("decaying", (0.15, 0.5)):
        shown = dict(board.shapes_of(f"scores.{name}")[1].content.values)
        assert shown["radius"] == pytest.approx(radius(distances(*run)))


def test_the_rescue_takes_a_step_more_than_a_good_fixed_rate(scene):
    decaying = 10 * np.abs(np.cumprod(1 - 2 * 1.15 / np.sqrt(np.arange(1, 11))))
    assert decaying[5] < 0.01 < decaying[4]
    assert 10 * 0.2**5 < 0.01 < 10 * 0.2**4
    assert said(scene, "runaway")["bound"] == 1
    assert said(scene, "near") == {"step": 6, "distance": 0.01, "fixed": pytest.approx(-10 * 1.3**6)}
    assert said(scene, "good") == {"lr": 0.4, "steps": 5, "decayed": 6}


@pytest.mark.parametrize("seed", range(5))
def test_no_fixed_rate_is_both_as_fast_and_as_calm_as_the_schedule(seed):
    fixed = [distances(lr, seed=seed) for lr in (0.005, 0.01, 0.02, 0.04, 0.08, 0.15)]
    assert all(np.diff([radius(away) for away in fixed]) > 0)
    decaying = distances(0.15, 0.5, seed)
    assert all(arrival(a) > 2 * arrival(decaying) or radius(a) > 2 * radius(decaying) for a in fixed)


@pytest.mark.parametrize(("large", "small"), [(0.12, 0.004), (0.15, 0.005), (0.17, 0.006)])
def test_the_story_holds_for_other_shuffles_and_rates(large, small):
    assert all(
        Study(Batches(DATA, 1, seed), (0, 1), large, small, 800).bears_out_the_story for seed in range(6)
    )


def test_dividing_by_the_square_stalls_short_of_the_minimum():
    away = distances(0.15, 2)
    assert away.min() > 1
    assert np.ptp(away[400:]) < 0.01


@pytest.mark.parametrize("edit", [("small_rate=0.005", "small_rate=0.1"), ("good_rate=0.4", "good_rate=0.1")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    beats = storyboard(lesson("decay", edit)).beats
    assert beats
    assert not any(beat.key.startswith("decay.") for beat in beats)


def meanings(board, layer, text, t):
    run = board.study.decaying
    (used, _) = (run.points[t] - run.points[t + 1]) / run.gradients[t]
    return {"eta_t": used, "eta": 0.15, "t": t}, {}


def test_the_schedules_formula_is_the_one_that_the_run_uses(lesson):
    assert false_statements(lesson("decay"), meanings) == []
    assert false_statements(lesson("decay", ("sqrt(t + 1)", "sqrt(t)")), meanings)
