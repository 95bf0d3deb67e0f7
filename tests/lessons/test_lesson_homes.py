"""A lesson lives under scenes/, is built from the documented names, and can be copied whole."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playing import played

from gd_core import InputError
from gd_scenes import COURSE
from gd_video.cli import main
from gd_video.text.words import catalogue

ROOT = Path(__file__).parents[2]
LESSON_FILES = sorted((ROOT / "scenes").rglob("*.py"))


def library_imports():
    found = {}
    for file in LESSON_FILES:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(("gd_core", "gd_video")):
                found.setdefault(node.module, set()).update(alias.name for alias in node.names)
    return found


def test_lessons_import_a_few_modules_and_only_names_that_the_reference_has():
    sections = re.split(r"(?m)^## `(.+)`$", (ROOT / "docs/reference.md").read_text("utf-8"))
    documented = dict(zip(sections[1::2], sections[2::2], strict=True))
    imports = library_imports()
    assert imports.keys() == documented.keys()
    assert len(imports) <= 15
    missing = [
        (module, name)
        for module, names in imports.items()
        for name in names
        if not re.search(f"`{name}[`(]", documented[module])
    ]
    assert missing == []


def test_a_storyboard_imports_no_picture_but_its_own():
    for file in LESSON_FILES:
        assert set(re.findall(r"gd_scenes\.pictures\.(\w+)", file.read_text("utf-8"))) <= {file.stem}


def test_the_library_holds_no_words_of_a_lesson():
    files = [
        file
        for package in ("gd_core", "gd_video")
        for file in (ROOT / package).rglob("*")
        if file.suffix in (".py", ".toml") and file.name != "released.toml"
    ]
    own_key = re.compile(rf'"({"|".join(COURSE)})\.[a-z{{]|^\[({"|".join(COURSE)})\]', re.MULTILINE)
    assert [file.name for file in files if own_key.search(file.read_text("utf-8"))] == []


def test_no_storyboard_places_a_line_of_the_panel():
    for file in LESSON_FILES:
        calls = (node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, ast.Call))
        writes = [call for call in calls if getattr(call.func, "attr", "") == "write"]
        assert all(len(call.args) == 2 and "row" not in (key.arg for key in call.keywords) for call in writes)


def new(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["new", *arguments])
    return stop.value.code


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_copys_story_picture_and_words_can_all_be_edited():
    assert new("mine", "--like", "taylor") == 0
    edit("mine.py", "lr=0.05", "lr=0.04")
    edit("mine_picture.py", "return lr * self.steepness", "return 2 * lr * self.steepness")
    edit("words/mine.toml", "That is gradient descent", "Here is the rule")
    said = {beat.key: beat for beat in played("mine.py").beats}
    # The doubled circle goes past the minimum, which lies 37° off the step.
    assert said["taylor.away"].values["angle"] > 40
    assert said["taylor.rule"].caption.startswith("Here is the rule")
    # The Chinese was left alone, and so is the course.
    assert "這就是梯度下降" in next(
        beat.caption for beat in played("mine.py", lang="zh-TW").beats if beat.key == "taylor.rule"
    )
    assert "Here is the rule" not in " ".join(beat.caption for beat in played("taylor").beats)


def test_manim_renders_a_copy_with_its_own_words_from_another_folder():
    assert new("week 3/2nd-try", "--like", "stability") == 0
    edit("week 3/words/2nd-try.toml", "How large can η be?", "a title that is far too long " * 9)
    command = [sys.executable, "-m", "manim", "render", "-ql", "-s", "week 3/2nd-try.py"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GD_")}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert "The title is too long" in done.stderr


def test_a_copy_replaces_none_of_its_files():
    Path("mine_picture.py").write_text("mine")
    assert new("mine", "--like", "taylor") == 2
    assert [path.name for path in Path().iterdir()] == ["mine_picture.py"]


@pytest.mark.parametrize(
    ("line", "cause"), [('extra = "Hello"', "with its language"), ('extra.zh-TW = "你好"', "has no English")]
)
def test_a_fault_in_a_scenes_words_is_named(line, cause):
    assert new("mine", "--scene") == 0
    with Path("words/mine.toml").open("a", encoding="utf-8") as file:
        file.write(line)
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        played("mine.py")


def test_a_stored_words_file_still_rewords_a_line_that_two_lessons_shared():
    Path("old.toml").write_text('newton.chart = "Abstand"', "utf-8")
    assert catalogue("en", Path("old.toml")).entries["momentum.chart"] == "Abstand"
