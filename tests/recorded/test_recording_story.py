"""The clip of a recorded run on a plane, beside its predictions, or as its losses alone."""

import re

import numpy as np
import pytest
from pptx import Presentation

from gd_core import InputError, recorded
from gd_core.problem import Problem
from gd_video.checks.audit import audit
from gd_video.checks.baseline import compare_with_baseline, update_baseline
from gd_video.clip import _sources
from gd_video.export.deck import make_deck
from gd_video.look import Look, using
from gd_video.sources.source import OwnSource

CURVATURES = np.geomspace(0.05, 1, 8)
X = np.random.default_rng(0).normal(size=(20, 2))


def source(runs, **options):
    (made,) = _sources(runs, options)
    return made


def bowl(theta):
    return CURVATURES[: len(theta)] @ theta**2 / 2


def path(lr, steps=20, size=8):
    return (1 - lr * CURVATURES[:size]) ** np.arange(steps + 1)[:, None]


def captions(scene):
    return {beat.key.removeprefix("recording."): beat.caption for beat in scene.beats}


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))]


def share_of(points):
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    return 100 * spreads[:2].sum() / spreads.sum()


@pytest.mark.parametrize(("seed", "noise", "key"), [(0, 0.03, "share"), (1, 0.1, "share"), (2, 1, "little")])
def test_the_captions_give_the_share_and_the_recorded_losses_and_claim_no_more(seed, noise, key):
    points = path(0.5, 40) + noise * np.random.default_rng(seed).normal(size=(41, 8))
    points[-1] *= 2
    scene = source(recorded(points, bowl)).storyboard()
    said, losses = captions(scene), points**2 @ CURVATURES / 2
    assert list(said) == ["shadow", key, "contours", "off_plane", "run", "went"]
    assert numbers(said[key]) == [round(share_of(points))]
    facts = [losses[0], losses[-1], losses.min(), losses.argmin()]
    assert numbers(said["went"]) == pytest.approx(facts, rel=1e-3)
    words = " ".join(f"{beat.caption} {beat.script_text}" for beat in scene.beats)
    assert not re.search("rate|gradient|converge|diverge|minimum|η", words)
    assert scene.boards[-1].dials["step"] == 40


def test_f_is_called_625_times_however_often_the_scene_is_played():
    calls = []
    run = recorded(path(0.5), lambda theta: calls.append(1) or bowl(theta))
    calls.clear()
    clip = source(run, seconds=10, captions={"recording.run": "On we go."})
    clip.storyboard()
    assert "On we go." in captions(clip.storyboard()).values()
    assert len(calls) == 625


@pytest.mark.parametrize(
    ("points", "key"),
    [(path(0.5, 2), "flat"), (np.linspace(np.ones(8), np.zeros(8), 6), "straight")],
)
def test_a_run_that_lies_in_its_plane_is_not_said_to_leave_it(points, key):
    assert list(captions(source(recorded(points, bowl)).storyboard())) == [key, "contours", "run", "fell"]


def test_the_distance_between_runs_does_not_pass_for_their_motion():
    walks = np.random.default_rng(0).normal(size=(2, 30, 8)) + np.array([40, -40])[:, None, None]
    said = captions(source([recorded(walk, bowl) for walk in walks]).storyboard())
    directions = np.linalg.svd(np.vstack(walks) - np.vstack(walks).mean(axis=0))[2][:2]
    own = [100 * (walk @ directions.T).var(axis=0).sum() / walk.var(axis=0).sum() for walk in walks]
    assert numbers(said["little_of_one"]) == [round(min(own)), np.argmin(own) + 1]


def test_a_stray_is_named_and_drawn_under_the_others():
    runs = [recorded(path(lr), bowl, label=f"at {lr}") for lr in (3, 0.5)]
    scene = source(runs).storyboard()
    said, layers = captions(scene), scene.boards[-1].showing("plot.trail", "chart.series")
    assert said["stray"].startswith("“at 3” strays")
    assert numbers(said["share"]) == [round(share_of(path(0.5)), 1)]
    assert layers == ["plot.trail0", "plot.trail1", "chart.series0", "chart.series1"]


@pytest.mark.parametrize(
    ("losses", "caption"),
    [
        ([[4, 2, 1]], "In 2 steps the loss fell from 4 to 1, its lowest."),
        ([[4, 5, 6]], "The loss went from 4 to 6. Its lowest was 4, at step 0."),
        ([[3, 3, 3]], "The loss stayed at 3 for 2 steps."),
        ([[1000.004, 1000.001]], "In 1 step the loss fell from 1,000.004 to 1,000.001, its lowest."),
        ([[3, np.nan]], "The recording holds only its start, where the loss is 3."),
        ([[4, 3, 2], [4, 2, 1]], "Run 2 reached the lowest loss: 1, at step 2."),
        ([[4, 1, 3], [4, 3, 2]], "Run 1 got lowest, 1 at step 1, but Run 2 ends lower."),
        ([[4, 3, 1], [4, 2, 1 + 1e-9]], "2 runs are level at the lowest loss, about 1."),
        ([[4, 5], [3, 6]], "No run ever gets below the loss that it started with."),
        ([[4, 3, 1], [4, 2]], "Run 1 got lowest, 1 at step 2, but the runs differ in length."),
    ],
)
def test_the_conclusion(losses, caption):
    scene = source([recorded(losses=series) for series in losses], seconds=5).storyboard()
    assert scene.beats[-1].caption == caption


def test_runs_of_different_lengths_are_also_compared_at_one_step():
    said = captions(source([recorded(losses=[4, 3, 1]), recorded(losses=[4, 2])]).storyboard())
    assert said["common"] == "The runs differ in length. At step 1, Run 2 is lowest: 2."
    assert numbers(said["each_fell.1"]) == [1, 4, 1, 2]


def test_even_a_short_clip_says_where_a_nan_ended_the_recording():
    points = path(0.5)
    points[7, 3] = np.nan
    said = captions(source(recorded(points, bowl), seconds=10).storyboard())
    assert list(said) == ["share", "run", "stopped", "fell"]
    assert (numbers(said["run"]), numbers(said["stopped"])) == ([6], [7])


def plots_of(clip):
    """From the widest down."""
    board = clip.storyboard().boards[-1]
    return sorted(board.windows, key=lambda plot: -board.dials[f"{plot}_box"].width)


def with_data(size):
    return {"data": (X[:, :1], X[:, 1]), "predict": lambda theta, x: theta[size - 1] * x[:, 0]}


@pytest.mark.parametrize(
    ("given", "options", "plots"),
    [
        ({"points": path(0.5), "f": bowl}, {}, ["plot", "chart"]),
        ({"points": path(0.5), "f": bowl}, {"chart": "loss"}, ["chart", "plot"]),
        ({"points": path(0.5), "losses": range(21, 0, -1)}, {}, ["chart", "plot"]),
        ({"points": np.linspace([0, 0, 0], [1, 2, 3], 3), "losses": [3, 2, 1]}, {}, ["chart"]),
        ({"points": np.eye(9), "losses": range(9, 0, -1)}, {}, ["chart"]),
        ({"losses": [3, 2, 1], "rates": [0.1, 0.05]}, {}, ["chart", "rates"]),
        ({"points": path(0.5, size=1), "f": bowl}, with_data(1), ["plot", "data", "chart"]),
        ({"points": path(0.5, size=2), "f": bowl}, with_data(2), ["plot", "data", "chart"]),
    ],
)
def test_what_is_drawn_follows_what_was_recorded(given, options, plots):
    assert plots_of(source(recorded(**given), seconds=5, **options)) == plots


def test_runs_of_different_widths_share_only_the_chart():
    runs = tuple(recorded(path(0.5, size=size), bowl) for size in (3, 4))
    assert plots_of(OwnSource("widths", Look(seconds=5), Problem(runs))) == ["chart"]


def test_a_given_window_is_kept():
    board = source(recorded(path(0.5), bowl), window=[-5, 3], seconds=5).storyboard().boards[-1]
    assert (board.windows["plot"].left, board.windows["plot"].right) == pytest.approx((-5, 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"chart": "gap"}, "no known minimum"),
        ({"chart": "gradient"}, "no gradients"),
        ({"view": "surface"}, "Leave out the view"),
        ({"window": (0, 1)}, "Leave out the window"),
    ],
)
def test_what_cannot_apply_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        source(recorded(losses=[2, 1]), **options).storyboard()


@pytest.mark.parametrize("lang", ["en", "zh-TW", "zh-CN"])
def test_a_crowded_clip_passes_the_audit(lang):
    runs = [
        recorded(path(lr, steps), bowl, rates=lr, label=f"a label that is much too long, lr={lr}")
        for lr, steps in ((0.5, 20), (1e20, 12), (1.5, 8))
    ]
    predict = lambda theta, x: 0.5 + np.tanh(x @ theta[[0, 7]]) / 2  # noqa: E731
    clip = source(runs, lang=lang, data=(X, X[:, 0] > 0), predict=predict)
    with using(clip.look):
        assert audit(clip.scene_class(), fps=0.22) == []


def test_a_baseline_holds_the_clip(tmp_path):
    same, again = (source(recorded(path(0.5), bowl), seconds=1) for _ in range(2))
    with using(same.look):
        update_baseline(same.scene_class(), tmp_path)
        assert compare_with_baseline(again.scene_class(), tmp_path) == []
    assert "plot.ground/contour" in (tmp_path / "frames.json").read_text("utf-8")


def test_a_deck_has_a_slide_for_each_beat(tmp_path):
    clip = source(recorded(path(0.5), bowl), seconds=1)
    make_deck([clip], tmp_path / "run.pptx", quality="l")
    notes = [slide.notes_slide.notes_text_frame.text for slide in Presentation(tmp_path / "run.pptx").slides]
    beats = clip.storyboard().beats
    assert len(beats) == 3
    assert all(beat.script_text in note for beat, note in zip(beats, notes[:3], strict=True))
