"""The examples in the pages on the command line, lesson files, data and Python."""

import re
from functools import partial
from pathlib import Path

import pytest

import gd_video
from gd_video.sources import resolve

DOCS = Path(__file__).parents[2] / "docs"


def blocks(language):
    pages = ((DOCS / f"{name}.md").read_text("utf-8") for name in ("cli", "lesson-files", "data", "python"))
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


def numbered(language):
    return [pytest.param(block, id=str(number)) for number, block in enumerate(blocks(language))]


@pytest.fixture(autouse=True)
def scores(empty_folder):
    Path("scores.csv").write_text(blocks("csv")[0])


# Rendering the whole course would take minutes.
@pytest.mark.parametrize("line", [line for line in "".join(blocks("sh")).splitlines() if " all " not in line])
def test_a_command(gd, line):
    line = line.removeprefix("gd-video ")
    outcome = gd(f"{line} -q l --seconds 1" if line.startswith("render") else line)
    assert outcome.status == 0, outcome.err
    assert Path(outcome.out.strip()).is_file() if line.startswith(("render", "preview")) else outcome.out


@pytest.mark.parametrize("text", numbered("toml"))
def test_a_lesson_file(text):
    Path("example.toml").write_text(text, "utf-8")
    (source,) = resolve(["example.toml"], {})
    scene = source.storyboard()
    assert scene.heading == (source.problem.title or scene.heading)
    captions = [beat.caption for beat in scene.beats]
    assert not any("{" in caption for caption in captions)
    for own in source.problem.captions.values():
        assert any(caption.startswith(own.partition("{")[0]) for caption in captions)


@pytest.mark.parametrize("code", numbered("python"))
def test_python(code, monkeypatch, capsys):
    monkeypatch.setattr(gd_video, "animate", partial(gd_video.animate, quality="l", seconds=1))
    exec(code, {"__name__": "example"})
    assert list(Path().rglob("*.mp4")) if "animate(" in code else capsys.readouterr().out
