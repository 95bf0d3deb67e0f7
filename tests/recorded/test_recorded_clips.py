"""The clip of recorded runs of one or two parameters."""

from collections import Counter

import cloudpickle
import numpy as np
import pytest

from gd_core import InputError, descend, recorded
from gd_video.clip import _sources
from gd_video.look import Look, using
from gd_video.scene import LectureScene, storyboard
from gd_video.stories.own import require


def source(runs, **options):
    return _sources(runs, options)[0]


def bowl(theta):
    return theta @ theta


def walk(seed, size, factor, steps=6):
    generator = np.random.default_rng(seed)
    return generator.uniform(1, 3, size) * np.cumprod(
        generator.uniform(0.9, 1.1, (steps + 1, size)) * factor, 0
    )


def beat(scene, start):
    return next(beat for beat in scene.beats if beat.key.startswith(start))


@pytest.mark.parametrize(
    ("size", "factor", "view", "budget"),
    [(1, 0.7, "contour", 625), (2, 0.7, "surface", 3621), (2, -2, "contour", 2 * 3621)],
)
def test_f_is_called_within_its_budget_and_once_for_a_point(size, factor, view, budget):
    calls = Counter()
    points = walk(0, size, factor)
    clip = source(recorded(points, lambda theta: calls.update([tuple(theta)]) or bowl(theta)), view=view)
    for _ in range(2):
        clip.storyboard()
    assert max(calls.values()) == 1 and len(calls) <= budget + len(points)


@pytest.mark.parametrize(("seed", "factor", "key"), [(0, 0.7, "down"), (1, -0.6, "down"), (2, -1.3, "up")])
def test_the_captions_give_the_recorded_losses_and_claim_no_more(seed, factor, key):
    points = walk(seed, 1, factor)
    scene = source(recorded(points, bowl)).storyboard()
    losses = points[:, 0] ** 2
    first, closing = beat(scene, f"landing.path_{key}").values, beat(scene, f"closing.path_{key}").values
    stated = first["before"], first["after"], closing["first"], closing["loss"]
    assert [number.value for number in stated] == pytest.approx(losses[[0, 1, 0, -1]])
    said = " ".join(beat.caption + beat.script_text for beat in scene.beats)
    assert not any(word in said for word in ("rate", "rule", "minimum", "converge", "diverge", "slope", "η"))
    page, board = scene.boards
    assert not page.shapes_of("problem") and "eta" not in [
        shape.name for shape in board.shapes_of("readouts.labels")
    ]


def test_a_loss_that_rises_again_is_said_to():
    closing = beat(source(recorded([3, 1, 0.5, 2], "x^2")).storyboard(), "closing.path_rebound")
    assert closing.caption == "The loss was lowest at step 2, at 0.25, but ends at 4."


def test_the_ball_stays_on_f_while_the_readouts_give_a_batchs_loss():
    scene = source(recorded([3, 2, 1], bowl, losses=[12, 2, 1.5])).storyboard()
    board = scene.boards[-1]
    assert board.shapes_of("plot.ball0")[0].at == pytest.approx((1, 1))
    assert board.shapes_of("readouts.values")[-1].content.value == 1.5
    assert beat(scene, "record.differs") and scene.runs[0].losses.tolist() == [12, 2, 1.5]


def test_sampled_contours_are_those_of_f():
    board = source(recorded(walk(3, 2, 0.7), lambda p: np.sin(p[0]) + p[1] ** 2)).storyboard().boards[-1]
    window = board.view.window
    x, y = (
        np.random.default_rng(0).uniform((window.left, window.bottom), (window.right, window.top), (99, 2)).T
    )
    assert board.objective.values(x, y) == pytest.approx(np.sin(x) + y**2, abs=1e-3)
    assert not board.shapes_of("plot.minimum")


@pytest.mark.parametrize(
    ("paths", "caption"),
    [
        ([[3, 2, 1], [3, 1, 0.5]], "Run 2 ends with the lowest loss: 0.25, after 2 steps."),
        ([[3, 2, 1, 0], [3, 0, 0]], "2 runs get the loss down to 0. Run 2 is first, at step 1."),
        ([[3, 2, 1], [3, -2, -1]], "2 runs get the loss down to 1, and it is a tie for first."),
        ([[3, 0, np.nan], [3, 2]], "Of the runs that finish, Run 2 ends lowest: 4, after 1 step."),
        ([[3, 4], [3, -5]], "No run finishes with a lower loss than it started with."),
        ([[3, np.inf], [3, 1, np.nan]], "Every recording ends early, at a number that is NaN or infinite."),
        ([[3, 2, np.nan]], "At step 2 a number is NaN or infinite, so the recording ends."),
    ],
)
def test_the_conclusion(paths, caption):
    scene = source([recorded(path, "x^2") for path in paths], seconds=10).storyboard()
    assert scene.beats[-1].caption == caption
    stopped = sum(not np.isfinite(path).all() for path in paths)
    assert sum("stopped" in beat.key and "paths" not in beat.key for beat in scene.beats) == stopped


def test_a_run_that_flies_off_does_not_shrink_the_others():
    calls = []
    f = lambda theta: calls.append(theta) or bowl(theta)  # noqa: E731
    runs = [recorded(walk(0, 1, factor, 30), f) for factor in (-3, 0.8)]
    assert source(runs, seconds=10).storyboard().boards[-1].view.window.width < 30
    assert len(calls) <= 625 + 2 * 2 * 31


def test_descents_are_shown_as_they_are_or_as_recordings_among_recordings():
    descent = descend("x^2", 3, 0.25, 2)
    assert source(descent).problem.runs == (descent,)
    first, _ = source([descent, recorded([3, 1], bowl)]).problem.runs
    assert (first.is_recorded, first.label, first.losses.tolist()) == (
        True,
        "gd, η = 0.25",
        [9, 2.25, 0.5625],
    )


def test_a_source_can_be_sent_to_a_worker():
    (run,) = cloudpickle.loads(cloudpickle.dumps(source(recorded([3, 1], bowl)))).runs()
    assert run.objective.value(2) == 4


@pytest.mark.parametrize(
    ("runs", "options", "cause"),
    [
        ([recorded([3, 1], bowl), recorded([3, 1], np.cosh)], {}, "different functions"),
        ([recorded([3, 1], bowl), recorded([[3, 1], [1, 1]], bowl)], {}, "but run 2 has 2"),
        ([recorded([3, 1], bowl), recorded([3, 1], losses=[9, 1])], {}, "same f, or neither"),
        (np.zeros((3, 2)), {}, "Make one with recorded"),
        (descend("x^2", 3, 0.25, 2), {"weight_decay": 0.1}, "^weight_decay does not apply"),
        ("x^2", {"predict": max}, "predict applies to a run"),
    ],
)
def test_what_cannot_be_shown_is_refused(runs, options, cause):
    with pytest.raises(InputError, match=cause):
        source(runs, **options)


def test_a_lesson_that_falls_back_keeps_a_diverging_run_behind():
    class Lesson(LectureScene):
        def construct(self):
            require(self, False, descend("x^2", 3, 1.5, 12), descend("x^2", 3, 0.25, 12))

    with using(Look(seconds=5)):
        assert storyboard(Lesson).boards[-1].showing("plot.trail") == ["plot.trail0", "plot.trail1"]
