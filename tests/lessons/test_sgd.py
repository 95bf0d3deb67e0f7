import numpy as np
import pytest
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line
from gd_core.frames.shapes import Arrow
from gd_scenes.pictures.sgd import Study
from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

FEW, MANY = (noisy_line(n, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1) for n in (20, 1000))
START, BEST = np.array([0.0, 1.0]), np.polyfit(FEW.x, FEW.y, 1)[::-1]


def errors(place, data=FEW):
    return place[0] + place[1] * data.x - data.y


def loss(place, data=FEW):
    return np.mean(errors(place, data) ** 2)


def gradients(place, data=FEW):
    return 2 * np.column_stack([errors(place, data), errors(place, data) * data.x])


def path(size, lr, steps, seed=4, data=FEW):
    places, batches = [START], Batches(data, size, seed)
    for step in range(steps):
        places.append(places[-1] - lr * gradients(places[-1], data)[batches.rows(step)].mean(axis=0))
    return np.array(places)


@pytest.fixture(scope="module")
def played():
    """For each beat, its values and what is on show at its end."""
    frames = []

    def visit(moment):
        frames.append({n: layer[1] for board in moment.scene.boards for n, layer in board.frame.items()})

    with using(Look()):
        scene = load_scene(course()["sgd"])
        beats = storyboard(scene).beats
        step_through(scene, visit, at=[beat.still for beat in beats])
    return {b.key.removeprefix("sgd."): (b.values, frame) for b, frame in zip(beats, frames, strict=True)}


def vectors(shapes):
    return np.array([np.subtract(shape.end, shape.start) for shape in shapes if isinstance(shape, Arrow)])


@pytest.mark.parametrize(("beat", "place", "scale"), [("average", START, 0.2), ("why", BEST, 0.1)])
def test_the_arrows_are_the_examples_gradients_and_merge_into_that_of_the_loss(played, beat, place, scale):
    frame = played[beat][1]
    assert vectors(frame["plot.arrows"]) == pytest.approx(scale * np.roll(gradients(place), 1, axis=0))
    full = [(loss(place + nudge) - loss(place - nudge)) / 2 for nudge in np.eye(2)]
    assert vectors(frame["plot.mean"]) == pytest.approx(np.tile(full, (20, 1)) * scale, abs=1e-9)


def test_the_lit_example_is_the_one_behind_the_latest_step(played):
    (row,) = Batches(FEW, 1, 4).rows(2)
    assert played["single"][1]["data.lit"][-1].points.tolist() == [[FEW.x[row], FEW.y[row]]]


def test_the_losses_after_an_epoch(played):
    shared, tuned = played["ahead"][0], played["tuned"][0]
    assert shared["slow"] == pytest.approx(loss(path(20, 0.06, 1)[-1]))
    assert shared["quick"] == pytest.approx(loss(path(1, 0.06, 20)[-1]))
    rates = np.arange(1, 61) / 100
    assert tuned["slow"] == pytest.approx(min(loss(path(20, lr, 1)[-1]) for lr in rates))
    assert tuned["quick"] == pytest.approx(min(loss(path(1, lr, 20)[-1]) for lr in rates))
    assert tuned["slow"] - tuned["quick"] < (shared["slow"] - shared["quick"]) / 10


def test_the_clouds_radius(played):
    distances = np.linalg.norm(path(1, 0.06, 320)[80:] - BEST, axis=1)
    assert played["cloud"][0]["rough"] == pytest.approx(np.sqrt(np.mean(distances**2)))


@pytest.mark.parametrize("lr", [0.04, 0.06, 0.08])
def test_the_story_holds_for_other_shuffles_and_rates(lr):
    assert all(Study(FEW, MANY, (0, 1), lr, 16, 5, seed).bears_out_the_story for seed in range(6))


def test_a_mini_batch_tends_to_lie_nearer_the_full_gradient():
    misses, batches = gradients(START) - gradients(START).mean(axis=0), Batches(FEW, 5, 4)
    typical = np.linalg.norm(misses, axis=1).mean()
    assert all(np.linalg.norm(misses[batches.rows(step)].mean(axis=0)) < typical for step in range(3))


@pytest.mark.parametrize("lr", ["0.001", "0.5"])
def test_a_rate_that_spoils_the_story_gets_the_generated_clip(lesson, lr):
    beats = storyboard(lesson("sgd", ("lr=0.06", f"lr={lr}"))).beats
    assert beats
    assert not any(beat.key.startswith("sgd.") for beat in beats)


def meanings(board, layer, text, t):
    place = np.array(board.dials["foot"])
    full = np.array([(loss(place + nudge) - loss(place - nudge)) / 2 for nudge in np.eye(2)])
    own = gradients(place)
    known = {"L": loss(place), "nabla L": full, "hat(y)_i": errors(place) + FEW.y, "y_i": FEW.y}
    sums = {"sum_i slope(g_i)": own.sum(axis=0), "nabla (hat(y)_i - y_i)^2": own, "g_i": own}
    return known | sums, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("sgd"), meanings) == []
    assert false_statements(lesson("sgd", ("slope(nabla L) = 1/{n}", "slope(nabla L) = 2/{n}")), meanings)
