import pytest

from gd_video.export.cue_breaks import cue_texts


@pytest.mark.parametrize(
    "cues",
    [
        ["The ball has settled."],
        ["The slope here is negative,\nso downhill is to the right."],
        [
            "Here is the rule:\nthe new position is the old one,",
            "minus the learning rate times the slope,\nso each step goes against the slope.",
        ],
        ["After that the ball is\nat (−1.25, 3.5) once again now."],
        ["這裡的斜率是負的，\n所以往右邊走才是下坡的方向。"],
    ],
)
def test_a_sentence_is_broken_where_a_reader_would_pause(cues):
    joint = "" if cues[0].endswith("。") else " "
    assert cue_texts(joint.join(cues).replace("\n", joint)) == cues


@pytest.mark.parametrize(
    ("sentence", "most"), [("word " * 80 + "end", 42), ("x" * 300, 42), ("梯度下降" * 40, 21)]
)
def test_text_with_no_good_place_still_fits_and_loses_nothing(sentence, most):
    cues = [cue.split("\n") for cue in cue_texts(sentence)]
    assert max(map(len, cues)) == 2
    lines = [line for cue in cues for line in cue]
    assert max(map(len, lines)) <= most
    assert (" " if " " in sentence else "").join(lines) == sentence
