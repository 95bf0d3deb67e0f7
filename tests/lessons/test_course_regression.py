"""Every lesson against its baseline, and proof that the baselines notice what matters."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from gd_core import InputError
from gd_core.frames.step import Runner
from gd_scenes import COURSE
from gd_scenes.pictures.taylor import Expansion
from gd_video.checks.baseline import compare_with_baseline
from gd_video.render.sheet import Ink
from gd_video.sources.lesson_copy import lesson_copy
from gd_video.sources.scene_file import load_scene

BASELINES = Path(__file__).parents[1] / "baselines"


@pytest.fixture(autouse=True)
def diffs_out_of_the_way(request, tmp_path, monkeypatch):
    """A real failure leaves its diff under renders/; one made on purpose does not."""
    if request.node.originalname != "test_lesson_matches_its_baseline":
        monkeypatch.chdir(tmp_path)


def faults_of(scene, name):
    return "\n".join(compare_with_baseline(scene, BASELINES / name))


@pytest.mark.parametrize("name", COURSE)
def test_lesson_matches_its_baseline(lesson, name):
    assert faults_of(lesson(name), name) == ""


def test_every_scene_file_is_in_the_course():
    files = {path.stem for path in (BASELINES.parents[1] / "scenes").glob("[a-z]*.py")}
    assert files == set(COURSE)


def test_a_slightly_larger_rate_is_named_with_both_values(lesson):
    faults = faults_of(lesson("overshoot", ("lr=1.15", "lr=1.16")), "overshoot").splitlines()
    assert any(
        fault.startswith("beat overshoot.puzzle at ") and "lr was 1.15, is now 1.16" in fault
        for fault in faults
    )


def test_a_flipped_tangent_fails(lesson, monkeypatch):
    true = Runner.slope
    monkeypatch.setattr(Runner, "slope", lambda *args: (replace(t, slope=-t.slope) for t in true(*args)))
    assert "tangent.slope was -20.0, is now 20.0" in faults_of(lesson("overshoot"), "overshoot")


def test_a_ball_that_is_computed_but_not_drawn_fails_on_pixels(lesson, monkeypatch, tmp_path):
    of = Ink.of
    monkeypatch.setattr(Ink, "of", lambda path, fade, *rest: of(path, fade * (path.kind != "ball"), *rest))
    faults = faults_of(lesson("overshoot"), "overshoot").splitlines()
    assert len(faults) >= 3
    assert all("tiles of the picture differ" in fault for fault in faults)
    diffs = list((tmp_path / "renders" / "diffs").iterdir())
    assert len(diffs) == len(faults)
    assert Image.open(diffs[0]).size == (854, 3 * 480)


def test_a_wrong_sign_in_taylors_formula_fails(lesson):
    scene = lesson("taylor", ("approx {now} + slope(u)", "approx {now} - slope(u)"))
    assert 'is now "curve(L) approx {now} - slope(u)' in faults_of(scene, "taylor")


def test_swapped_words_in_a_caption_fail(tmp_path):
    files = lesson_copy("saddle", tmp_path / "mine.py")
    swap = {"bottom": "top", "top": "bottom"}
    for path, text in files.items():
        path.parent.mkdir(exist_ok=True)
        swapped = re.sub(r"\b(bottom|top)\b(?= of)", lambda word: swap[word[0]], text)
        path.write_text(swapped if path.suffix == ".toml" else text, "utf-8")
    faults = faults_of(load_scene(tmp_path / "mine.py"), "saddle")
    assert re.search('wording of saddle.valley was ".* the bottom of.* is now ".* the top of', faults)


def test_a_wrong_radius_fails(lesson, monkeypatch):
    monkeypatch.setattr(Expansion, "radius", lambda self, lr: 1.02 * lr * self.steepness)
    stored = json.loads((BASELINES / "taylor" / "frames.json").read_bytes())
    assert any("plot.circle/circle" in name for sample in stored["samples"].values() for name in sample)
    monkeypatch.setattr("gd_video.checks.baseline._MOST_REPORTED", 10_000)
    assert "circle.radius was 0.4472135955, is now 0.4561578674" in faults_of(lesson("taylor"), "taylor")


def test_a_probe_that_stops_along_the_gradient_fails(lesson):
    scene = lesson("taylor", ("board.settle_probe()", "board.to(1.2, turn=2.0)"))
    assert "beat taylor.opposite at 37%: TaylorBoard/plot.probe/" in faults_of(scene, "taylor")


def test_a_longer_hold_changes_one_length_and_nothing_else(lesson, monkeypatch):
    from gd_video import scene

    reading = scene.reading_time
    monkeypatch.setattr(scene, "reading_time", lambda text: reading(text) + 6 * ("lower η" in text))
    [fault] = faults_of(lesson("overshoot"), "overshoot").splitlines()
    assert fault.startswith("length of beat overshoot.moral was")


@pytest.mark.parametrize(("text", "cause"), [('{"format": 3}', "newer"), ("<<<<<<< HEAD", "not a baseline")])
def test_an_unreadable_baseline_is_refused(lesson, tmp_path, text, cause):
    (tmp_path / "frames.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        compare_with_baseline(lesson("overshoot"), tmp_path)
