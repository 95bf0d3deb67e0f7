"""The lessons on data, held to sums taken row by row."""

import numpy as np
import pytest
from typst_reader import value_of

from gd_core.frames import rows_of
from gd_core.geometry.window import Viewport, Window
from gd_scenes.pictures.feature_scaling import independent_features, rings
from gd_scenes.pictures.regression import squares
from gd_video.picture.layout import PLOT
from gd_video.render.api import step_through
from gd_video.scene import storyboard


@pytest.fixture
def played(lesson):
    def play(name, *edits):
        scene = storyboard(lesson(name, *edits))
        return scene, {beat.key.partition(".")[2]: beat.values for beat in scene.beats}

    return play


def board_with(scene, attribute):
    return next(board for board in scene.boards if hasattr(board, attribute))


def mean_square(data, line):
    return np.mean((line[0] + line[1] * data.x - data.y) ** 2)


def stepped(data, line, lr, rows=slice(None)):
    errors = line[0] + line[1] * data.x[rows] - data.y[rows]
    return line - lr * 2 * np.array([errors.mean(), (errors * data.x[rows]).mean()])


def derivation(scene_class):
    """The panel's lines once both slopes have been derived."""
    (beat,), lines = (beat for beat in storyboard(scene_class).beats if beat.key == "regression.by_w"), {}

    def read(now):
        board = board_with(now.scene, "dataset")
        lines.update(
            {
                shape.name: shape.content.text
                for name in board.showing("panel.")
                for shape in board.shapes_of(name)
            }
        )

    step_through(scene_class, read, at=[beat.still])
    return lines


def test_regression_takes_the_step_that_it_derives_and_ends_on_the_best_line(played, lesson):
    scene, beats = played("regression")
    board = board_with(scene, "dataset")
    data, run = board.dataset, board.run
    assert beats["mean"]["loss"] == pytest.approx(mean_square(data, run.points[0]))
    # The step is worked out from the two slopes as they are written on screen.
    (b, w), written = run.points[0], derivation(lesson("regression"))
    symbols = {"b": b, "w": w, "x_i": data.x, "y_i": data.y, "n": len(data)}
    slopes = np.array([value_of(written[name].split(" = ")[1], {}, symbols) for name in ("loss", "by_w")])
    assert run.points[1] == pytest.approx(run.points[0] - run.lr * slopes)
    assert beats["down"]["after"] == pytest.approx(mean_square(data, run.points[1]))
    assert "closing" in beats
    assert board.read().line0 == pytest.approx(np.polyfit(data.x, data.y, 1)[::-1], abs=0.02)


def test_squares_are_square_on_the_page_and_their_mean_area_is_the_loss(played):
    board = board_with(played("regression")[0], "dataset")
    view, line = Viewport(board.dials["data_box"], board.dials["data"]), (1.0, 0.5)
    drawn = [s for s in squares(rows_of(board.dataset), line, view) if s.name == "square"]
    sides = np.array([np.ptp(view.to_page(square.points), axis=0) for square in drawn])
    assert sides[:, 0] == pytest.approx(sides[:, 1])
    assert sides.prod(axis=1).mean() / view.scale[1] ** 2 == pytest.approx(mean_square(board.dataset, line))


def test_sgd_compares_one_batch_step_with_twenty_single_steps(played):
    scene, beats = played("sgd")
    batch, single, mini = scene.runs
    data, line = single.batches.dataset, single.points[0]
    order = [single.batches.rows(step) for step in range(20)]
    assert sorted(np.concatenate(order)) == list(range(20))
    assert beats["ahead"]["slow"] == pytest.approx(mean_square(data, stepped(data, line, batch.lr)))
    for rows in order:
        line = stepped(data, line, single.lr, rows)
    assert beats["ahead"]["quick"] == pytest.approx(mean_square(data, line))
    best = np.polyfit(data.x, data.y, 1)[::-1]
    for name, run in (("rough", single), ("calm", mini)):
        distances = np.linalg.norm(run.points[run.steps // 2 :] - best, axis=1)
        assert beats["noise"][name] == pytest.approx(np.sqrt(np.mean(distances**2)))


def test_sgd_lights_the_example_behind_the_latest_step(played):
    scene, _ = played("sgd")
    lane = next(board for board in scene.boards if getattr(board, "run", None) is scene.runs[1])
    for seen in (1, 20, 21):
        ((x, y),) = lane.lit_rows(lane.read(seen=seen))
        (b, w), after = lane.run.points[seen - 1 : seen + 1]
        assert after == pytest.approx((b, w) - 2 * lane.run.lr * (b + w * x - y) * np.array([1, x]))


def test_sgd_never_unreads_an_example(lesson):
    counts = []
    step_through(
        lesson("sgd"), lambda now: counts.append([b.dials.get("seen", 0) for b in now.scene.boards]), fps=5
    )
    assert np.diff(counts, axis=0).min() == 0 and np.max(counts) == 20 * 16


def test_feature_scaling_counts_the_steps_of_the_closed_form(played):
    scene, beats = played("feature_scaling")
    raw = board_with(scene, "features").features
    assert beats["question"]["ratio"] == 100
    standardised = (raw.x - raw.x.mean(axis=0)) / raw.x.std(axis=0)
    for name, x, run in zip(("slow", "quick"), (raw.x, standardised), scene.runs, strict=True):
        b, *best = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), raw.y, rcond=None)[0]
        factor, steps = np.eye(2) - 2 * run.lr * x.T @ x / len(x), beats["closing"][name]
        ends = [best + np.linalg.matrix_power(factor, t) @ (run.points[0] - best) for t in (steps - 1, steps)]
        before, at, least = (np.mean((b + x @ w - raw.y) ** 2) for w in (*ends, best))
        assert at <= 1.01 * least < before
    assert "round" in beats


def test_feature_scaling_starts_both_runs_from_the_same_predictions(played):
    scene, beats = played("feature_scaling")
    raw = board_with(scene, "features").features
    assert raw.x.min() > 0  # Litres and minutes.
    predictions = []
    for x, run in zip((raw.x, (raw.x - raw.x.mean(axis=0)) / raw.x.std(axis=0)), scene.runs, strict=True):
        b = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), raw.y, rcond=None)[0][0]
        predictions.append(b + x @ run.points[0])
    assert predictions[0] == pytest.approx(predictions[1])
    assert beats["same"]["loss"] == pytest.approx(np.mean((predictions[0] - raw.y) ** 2))


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_rings_are_level(share):
    features = independent_features(30, means=(1, 50), deviations=(1, 100), weights=(2, 0.02))
    bowl = features.standardized(share, share).loss
    lines = [
        shape.points for shape in rings(bowl, Viewport(PLOT, Window(-5, 5, -3, 4))) if shape.name == "band"
    ][1:]
    assert len(lines) > 5
    for points in lines:
        heights = bowl.values(*points.T)
        assert heights == pytest.approx(heights[0])


@pytest.mark.parametrize(
    ("name", "change", "said", "unsaid"),
    [
        ("regression", ("lr=0.12", "lr=0.9"), "up", "closing"),
        ("regression", ("steps=20", "steps=2"), "short", "closing"),
        ("sgd", ("0.06, 16", "0.001, 16"), "distances", "noise"),
        ("sgd", ("0.06, 16", "0.5, 2"), "behind", "ahead"),
        ("feature_scaling", ("(-4), 0.3", "(-4), 1.5"), "no_gain", "crawl"),
    ],
)
def test_other_numbers_give_other_captions(played, name, change, said, unsaid):
    _, beats = played(name, change)
    assert said in beats
    assert unsaid not in beats
