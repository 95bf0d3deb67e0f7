import pytest
from manim import RIGHT, Text

from gd_core.frames import shapes
from gd_core.frames.text import Phrase
from gd_video import Board, LectureScene
from gd_video.checks.audit import audit
from gd_video.theme import MEANINGS, THEMES, theme_named


def words(name, at, size=40):
    return shapes.Text(name, Phrase("some words"), at, size)


@pytest.mark.parametrize(
    ("drawn", "fault"),
    [
        ([words("a", (500, 500)), words("b", (500, 560)), shapes.Ball("ball", (300, 490))], None),
        ([words("a", (1800, 500))], "x/a runs off the frame"),
        ([words("a", (500, 500)), words("b", (600, 510))], "x/a overlaps x/b"),
        ([words("a", (500, 500)), shapes.Ball("ball", (560, 490))], "x/a lies across x/ball"),
        ([words("a", (500, 500), size=28)], "x/a is smaller than 32 px"),
    ],
)
def test_each_kind_of_fault(drawn, fault):
    class Faulty(LectureScene):
        def construct(self):
            board = Board()
            board.put("x", drawn)
            self.add(board)
            self.wait()

    assert audit(Faulty) == ([f"0.0 s: {fault}"] if fault else [])


def test_manims_own_text_is_audited_too():
    class Leaving(LectureScene):
        def construct(self):
            self.play(Text("goodbye").animate.shift(7 * RIGHT))

    [fault] = audit(Leaving)
    assert "goodbye" in fault
    assert "runs off the frame" in fault


@pytest.mark.parametrize("name", THEMES)
def test_text_colours_have_contrast(name):
    def luminance(rgb):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    theme = theme_named(name)
    for meaning in set(MEANINGS) - {"paper", "grid"}:
        darker, lighter = sorted(luminance(theme.rgb(part)) for part in (meaning, "paper"))
        assert lighter / darker >= 4.5, meaning
