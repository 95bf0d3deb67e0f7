import io
import zipfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from export_helpers import CAPTIONS, SCRIPT, TITLE, deck_of, frames_of, worst_tile
from PIL import Image
from pptx import Presentation

from gd_video import parallel
from gd_video.sources import resolve

SCRIPTS = [CAPTIONS[0], SCRIPT, CAPTIONS[2]]


@pytest.fixture(scope="module")
def path(sources, tmp_path_factory):
    return deck_of(sources, tmp_path_factory.mktemp("deck") / "talk.pptx")


@pytest.fixture(scope="module")
def deck(path):
    return Presentation(path)


def linked(slide, query):
    [link] = slide.element.xpath(query)
    return slide.part.related_part(link).blob


def notes_of(slide):
    return slide.notes_slide.notes_text_frame.text.splitlines()


def video_of(slide):
    return frames_of(linked(slide, ".//a:videoFile/@r:link"))


def test_each_beat_is_a_slide_and_together_they_are_the_clip(deck, sources, gd):
    assert gd(f'render "{sources[0]}" -q l --seconds 3 -o clip.mp4').status == 0
    *beats, plain = map(video_of, deck.slides)
    assert (len(beats), len(plain)) == (3, 6)
    assert np.array_equal(np.concatenate(beats), frames_of("clip.mp4"))


def test_a_poster_is_its_videos_first_frame_and_the_last_of_the_slide_before(deck):
    slides = list(deck.slides)[:3]
    videos = [video_of(slide) for slide in slides]
    for index, slide in enumerate(slides):
        poster = np.array(Image.open(io.BytesIO(linked(slide, ".//a:blip/@r:embed"))).convert("L"))
        # BT.709 and JPEG weigh the red square's colours differently, by 14 levels.
        assert worst_tile(poster, videos[index][0]) < 20 < worst_tile(poster, videos[index][-1])
    for before, after in pairwise(videos):  # Above the caption, which starts to fade at once.
        assert np.abs(before[-1, :420].astype(int) - after[0, :420]).mean() < 0.5


def test_a_video_fills_its_slide_and_starts_with_it(deck):
    assert deck.slide_width * 9 == deck.slide_height * 16
    for slide in deck.slides:
        video = slide.shapes[-1]
        assert (video.left, video.top, video.width, video.height) == (
            0,
            0,
            deck.slide_width,
            deck.slide_height,
        )
        [play] = slide.element.xpath(".//p:cTn[@nodeType='afterEffect']//p:cmd[@cmd='playFrom(0.0)']")
        assert int(play[0][0].get("dur")) == pytest.approx(1000 * len(video_of(slide)) / 15, abs=1)
        assert slide.element.xpath(".//p:spTgt/@spid") == [str(video.shape_id)] * 2
        assert slide.element.xpath(".//p:cond[@evt='onBegin']/p:tn/@val") == slide.element.xpath(
            ".//p:cTn[@nodeType='mainSeq']/@id"
        )
        assert slide.element.xpath(".//p:video//p:cTn[not(@repeatCount)]/@fill") == ["hold"]


def test_notes_alt_text_and_sections_keep_the_users_text(deck):
    for slide, caption, script in zip(deck.slides, CAPTIONS, SCRIPTS, strict=False):
        assert notes_of(slide)[0] == script
        assert caption in slide.element.xpath(".//p:pic//p:cNvPr/@descr")[0]
        assert slide.shapes.title.text.startswith(TITLE)
    assert notes_of(deck.slides[0])[2] == f"Next: {CAPTIONS[1]}"

    ids = [str(slide.slide_id) for slide in deck.slides]
    sections = [(s.get("name"), [slide.get("id") for slide in s[0]]) for s in deck.element.iter("{*}section")]
    assert sections == [(TITLE, ids[:3]), ("plain", ids[3:])]


STEPPING = """
from gd_core import descend
from gd_video import CurveBoard, LectureScene

class Stepping(LectureScene):
    def construct(self):
        self.say("No board yet")
        self.add(board := CurveBoard(RUNS))
        self.say("Start")
        for step in (2, 20):
            with self.beat("On"):
                self.play(board.step_to(step, 1))
"""
HALVING = 'descend("x^2", start=1, lr=0.25, steps={})'


@pytest.mark.parametrize(
    ("runs", "steps"),
    [
        (HALVING.format(20), [[], [0], [0, 1, 2], [2, 3, 4, 5, 20]]),
        (f"[{HALVING.format(20)}, {HALVING.format(1)}]", [[], [0, 0], [0, 2, 0, 1], [2, 20, 1]]),
    ],
)
def test_notes_have_only_the_steps_of_their_own_beat(runs, steps):
    Path("stepping.py").write_text(STEPPING.replace("RUNS", runs))
    slides = Presentation(deck_of(["stepping.py"], Path("talk.pptx"))).slides
    rows = [[line.split("  |  ") for line in notes_of(slide) if line[:1].isdigit()] for slide in slides]
    assert [[int(row[0]) for row in each] for each in rows] == steps
    assert rows[3][0] == ["2", "0.25", "0.5", "0.0625"]


def test_the_package_is_in_the_order_of_the_schema_and_links_to_nothing_outside(deck, path):
    order = "sldMasterIdLst notesMasterIdLst sldIdLst sldSz notesSz defaultTextStyle extLst"
    assert " ".join(child.tag.partition("}")[2] for child in deck.element) == order
    with zipfile.ZipFile(path) as package:
        names = package.namelist()
        assert len(set(names)) == len(names)
        assert not any(b"External" in package.read(name) for name in names if name.endswith(".rels"))


def test_whole_lessons_are_rendered_once_each_in_other_processes_at_720p(gd, sources, monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 2)
    counted = Path(sources[1]).read_text() + "        open('plays', 'a').write('x')\n"
    Path("counted.py").write_text(counted)
    outcome = gd(f'deck "{sources[0]}" counted.py --whole --lang zh-TW -o "a b/talk.PPTX"')
    assert (outcome.status, outcome.out) == (0, f"{Path('a b/talk.PPTX').absolute()}\n")
    slides = Presentation("a b/talk.PPTX").slides
    frames = round(30 * resolve(sources[:1], {"lang": "zh-TW"})[0].storyboard().time)
    assert [video_of(slide).shape for slide in slides] == [(frames, 720, 1280), (12, 720, 1280)]
    assert notes_of(slides[0])[:3] == SCRIPTS
    assert notes_of(slides[0])[-2].split("  |  ") == ["3", "−0.5", "−1", "0.25"]
    assert set(slides[0].notes_slide.element.xpath(".//a:rPr/@lang")) == {"zh-TW"}
    assert Path("plays").read_text() == "x"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("overshoot -o talk.key", ".pptx, .html or .pdf"),
        ("overshoot -o talk.pptx --worksheet", "A worksheet is a PDF"),
        ("overshoot", "--output"),
        ("overshoot -o talk.pptx/talk.pdf", "not a folder"),
        ("bad.py -o talk.pptx", "no frames"),
    ],
)
def test_a_deck_that_cannot_be_made_leaves_the_earlier_one(refusal, line, cause):
    Path("talk.pptx").write_text("last week's")
    Path("bad.py").write_text("from manim import Scene\nclass Empty(Scene): pass")
    assert cause in refusal(f"deck {line}")


def test_a_4k_deck_stays_within_the_h264_level_that_windows_decodes(gd, sources):
    assert gd(f'deck "{sources[1]}" -q k -o talk.pptx').status == 0
    with zipfile.ZipFile("talk.pptx") as deck:
        (video,) = (deck.read(name) for name in deck.namelist() if name.endswith(".mp4"))
    assert video.partition(b"avcC")[2][3] == 51
