from pathlib import Path

import pytest

from gd_video.look import Look
from gd_video.sources import resolve

LESSON = 'format = 1\ntitle = "{}"\nf = "x^2"\nstart = -4\nlr = 0.25\nsteps = 2\n'


def loaded(text, encoding="utf-8", **given):
    Path("mine.toml").write_bytes(text.encode(encoding))
    return resolve(["mine.toml"], given)[0]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("utf-8", "θ₁² − √θ₂ ≈ ∇f"),
        ("utf-8-sig", "梯度下降"),
        ("utf-16", "梯度下降"),
        ("big5", "學習率太大"),
        ("gbk", "学习率太大"),
        ("cp1252", "Größe der Schritte"),
    ],
)
def test_a_file_as_notepad_saves_it(encoding, title):
    problem = loaded(LESSON.format(title).replace("\n", "\r\n"), encoding).problem
    assert (problem.title, problem.runs[0].points.tolist()) == (title, [[-4], [-2], [-1]])


@pytest.mark.parametrize(
    ("f", "start", "starts"),
    [
        ("x^2", "[1, 2]", [[1], [2]]),
        ("x^2 + y^2", "[1, 2]", [[1, 2]]),
        ("x^2 + y^2", '"1,2"', [[1, 2]]),
        ("x^2 + y^2", "[[1, 2], [3, 4]]", [[1, 2], [3, 4]]),
    ],
)
def test_a_list_of_starts_is_read_by_the_number_of_variables(f, start, starts):
    runs = loaded(f'f = "{f}"\nstart = {start}\nlr = 0.1\nsteps = 1').runs()
    assert [run.points[0].tolist() for run in runs] == starts


def test_options_override_the_file_which_overrides_the_environment(monkeypatch):
    monkeypatch.setenv("GD_THEME", "dark")
    assert loaded(LESSON).look == Look(theme="dark")
    source = loaded(LESSON + 'theme = "light"\nseconds = 9\nno_captions = true', lr="0.5", seconds="20")
    assert (source.look, source.runs()[0].lr) == (Look(seconds=20, captions=False), 0.5)


def test_data_is_found_beside_the_file():
    Path("第三週 講義").mkdir()
    Path("第三週 講義/line.csv").write_text("a,b\n0,1\n1,3\n")
    Path("第三週 講義/fit.TOML").write_text('data = "line.csv"')
    (source,) = resolve(["第三週 講義/fit.TOML"], {})
    assert source.problem.data.dataset.y.tolist() == [1, 3]


def test_a_dotted_caption_key_needs_no_quotation_marks():
    assert loaded(LESSON + '[captions]\nslope.right = "Go"').problem.captions == {"slope.right": "Go"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('f = "x^2"\nstpes = 3', "Did you mean 'steps'?"),
        ('f = "x^2"\noptimiser = "adam"', "Did you mean 'optimizer'?"),
        ('f = "x^2"\nlearning_rate = 0.1', "Did you mean 'lr'?"),
        ('format = 2\nf = "x^2"\nfuture = 1', "Upgrade"),
        ('f = "x^2"\nlr = true', "mine.toml: lr must be a finite number"),
        ('f = "x^2"\nlr = nan', "finite"),
        ("f = 3", "formula in quotation marks"),
        ('f = "x^2"\ntitle = 3', "title must be text"),
        ("f = x^2", "straight quotation marks"),
        ("f = “x^2”", "line 1"),
        ('f\N{NO-BREAK SPACE}= "x^2"', "no-break space"),
        ('f = "\\theta^2"', "lost a backslash"),
        ('f = "\\sin x"', "single quotation marks"),
        ('f = "x^2"\n[captions]\nlr = "0.1"', "Move it above"),
        ("", "nothing to descend"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(refusal, text, cause):
    Path("mine.toml").write_text(text, "utf-8")
    message = refusal("render mine.toml")
    assert message.startswith("mine.toml: ")
    assert cause in message


def test_new_writes_a_lesson_that_runs_and_never_replaces_one(gd, refusal):
    assert gd("new week3").status == 0
    assert [run["verdict"] for run in gd("trace week3.toml --format json").runs] == ["plateau", "converged"]
    assert "exists already" in refusal("new week3.toml")
    assert "would hide" in refusal("new random --scene")
