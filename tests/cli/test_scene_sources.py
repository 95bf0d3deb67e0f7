import os
import subprocess
import sys
from pathlib import Path

import pytest

import gd_scenes
from gd_video.sources.scene_file import course

SCENE = """
from gd_core import descend
from gd_video import CurveBoard, LectureScene

RATES = [0.25, 0.5]

class Mine(LectureScene):
    def construct(self):
        {}
        self.add(CurveBoard(runs[0]))
        self.wait(0.2)
"""


def test_the_course_lists_every_scene_file_in_order_with_a_summary(gd):
    parts = [part.splitlines() for part in gd("list").out.split("\n\n")]
    assert [part[0] for part in parts] == [
        "1. Downhill",
        "2. Two parameters",
        "3. Better steps",
        "4. Real models",
    ]
    lines = [line.split(maxsplit=1) for part in parts for line in part[1:]]
    assert [name for name, _ in lines] == list(gd_scenes.COURSE)
    assert set(course().values()) == set(Path(gd_scenes.__path__[0]).glob("[!_]*.py"))


def test_list_help_and_tracing_a_formula_never_import_manim():
    script = """
import sys
from gd_video.cli import main
for line in ["list", "--help", "render --help", "trace --f x^2"]:
    try:
        main(line.split())
    except SystemExit as stop:
        assert stop.code == 0, line
    assert "manim" not in sys.modules, line
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr


def test_trace_gives_the_runs_that_are_shown_and_no_others(gd):
    Path("mine.py").write_text(SCENE.format('runs = [descend("x^2", 4, lr, 1) for lr in RATES]'))
    assert [run["points"] for run in gd("trace mine.py --format json").runs] == [[[4], [2]]]


def test_what_a_scene_prints_stays_out_of_the_result(gd):
    Path("mine.py").write_text(SCENE.format('print("hello"); runs = [descend("x^2", 4, RATES[0], 1)]'))
    assert gd("trace mine.py --format json").runs[0]["points"] == [[4], [2]]


def test_a_run_that_is_replaced_later_is_not_taken_on_trust(gd):
    body = 'runs = [descend("x^2", 4, 0.5, 1)]; self.wait(0.2); runs = [descend("x^2", 4, 0.25, 1)]'
    Path("mine.py").write_text(SCENE.format(body))
    assert [run["lr"] for run in gd("trace mine.py --format json").runs] == [0.25]


def test_a_new_scene_follows_a_changed_number(gd):
    assert gd("new mine --scene").status == 0
    Path("mine.py").write_text(Path("mine.py").read_text("utf-8").replace("1.15", "0.4"), "utf-8")
    assert gd("trace mine.py --format json").runs[0]["points"][1] == [-2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class Mine(:\n", "mine.py, line 1"),
        ("from manim import Scene\n", "but has none"),
        ("from manim import Scene\nclass A(Scene): ...\nclass B(A): ...\nclass C(A): ...", "but has B, C"),
        ("from manim import Scene\nclass A(Scene): ...", "shows no run"),
    ],
)
def test_a_faulty_scene_file_is_refused(refusal, text, cause):
    Path("mine.py").write_text(text)
    assert cause in refusal("trace mine.py")


HELPED = """
{}
from gd_core import descend
from gd_video import CurveBoard, LectureScene

class Mine(LectureScene):
    def construct(self):
        from {} import RATE
        self.add(CurveBoard(descend("x^2", 4, RATE, 1)))
"""


@pytest.fixture
def rate_in(gd, monkeypatch):
    """The rate that a scene shows, once its helper has been written. All times of change are the same."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def rate_in(scene, helper, rate):
        Path(helper).parent.mkdir(parents=True, exist_ok=True)
        Path(helper).write_text(f"RATE = {rate}")
        os.utime(helper, (1e9, 1e9))
        return gd(f"trace {scene} --format json").runs[0]["lr"]

    return rate_in


@pytest.mark.parametrize(
    ("helper", "module", "opening"),
    [
        ("week/rates.py", "rates", ""),
        ("week/shared/rates.py", "shared.rates", ""),
        ("common/settings.py", "settings", "import sys; sys.path.insert(0, 'common')"),
    ],
)
def test_an_edited_helper_is_read_again_in_the_same_process(rate_in, helper, module, opening):
    Path("week").mkdir()
    Path("week/mine.py").write_text(HELPED.format(opening, module))
    assert [rate_in("week/mine.py", helper, rate) for rate in (0.1, 0.2)] == [0.1, 0.2]


def test_each_scene_gets_the_helper_in_its_own_folder(rate_in):
    for week, rate in (("one", 0.1), ("two", 0.2), ("one", 0.3)):
        Path(week).mkdir(exist_ok=True)
        Path(week, "mine.py").write_text(HELPED.format("", "rates"))
        assert rate_in(f"{week}/mine.py", f"{week}/rates.py", rate) == rate


@pytest.mark.parametrize(
    ("colour", "nearest"),
    [("'red'", "rim"), ("'green'", "slope"), ("'Bal'", "ball"), ("__import__('manim').PURE_RED", "rim")],
)
def test_an_unknown_colour_is_refused_with_the_nearest(refusal, colour, nearest):
    body = (
        "from gd_core.frames.text import Phrase; board = CurveBoard(descend('x^2', 4, 0.1, 1)); "
        f"self.add(board); self.play(board.note('a', Phrase('Here'), (1, 1), colour={colour})); return"
    )
    Path("mine.py").write_text(SCENE.format(body))
    assert f"The nearest is {nearest!r}" in refusal("preview mine.py")
