import json
from pathlib import Path

import pytest

SCENE = """
from gd_video import LectureScene

class Talk(LectureScene):
    def construct(self):
        print("noise")
        self.title("Week 3")
        self.say("Look <here>", script="First this. Then 那個.")
        self.say("Look <here>")
"""


@pytest.fixture
def talk():
    Path("talk.py").write_text(SCENE, "utf-8")


def test_json_has_each_beat_under_its_own_name_and_needs_no_voice(gd, talk):
    assert json.loads(gd("script talk.py --format json --voice missing.onnx").out) == {
        "beats": [
            {"key": "look_here", "caption": "Look <here>", "script": "First this. Then 那個."},
            {"key": "look_here-2", "caption": "Look <here>", "script": "Look <here>"},
        ]
    }


def test_text_names_each_take_and_has_a_sentence_to_a_line(gd, talk):
    text = gd("script talk.py").out
    assert text.startswith("Week 3\n")
    assert (
        "1. look_here.wav\nCaption: Look <here>\n\n    First this.\n    Then 那個.\n\n2. look_here-2.wav"
        in text
    )


@pytest.mark.parametrize(("lang", "words"), [("en", "tangent"), ("zh-TW", "切線"), ("zh-CN", "切线")])
def test_a_generated_clips_script_has_its_values_in_its_language(gd, lang, words):
    outcome = gd(f'script --f "x^2" --start -3 --lr 0.25 --lang {lang} --format json')
    scripts = {beat["key"]: beat["script"] for beat in json.loads(outcome.out)["beats"]}
    assert words in scripts["slope.negative"]
    assert "−6" in scripts["slope.negative"]
    assert not set("{}[@") & set("".join(scripts.values()))


def test_a_scene_without_beats_is_told_so(refusal):
    Path("plain.py").write_text("from manim import Scene\nclass Plain(Scene): pass")
    assert "no beats" in refusal("script plain.py")
