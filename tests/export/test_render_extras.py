import html
import re
import wave
from pathlib import Path

import av
import numpy as np
import pytest
import srt
from export_helpers import CAPTIONS, frames_of, worst_tile
from PIL import Image

from gd_video.export.subtitles import Cue, as_srt
from gd_video.render.api import step_through
from gd_video.sources import resolve
from gd_video.sources.scene_file import load_scene

SOUNDING = """
from gd_video import LectureScene

class Sounding(LectureScene):
    def construct(self):
        self.wait(0.4)
        with self.beat("Quiet"):
            pass
        with self.beat("Loud"):
            self.add_sound("tone.wav", time_offset=1)
        with self.beat("After\\n\\nit"):
            pass
"""


def cues_of(path):
    """As FFmpeg reads them: the start, the end, and the text as ASS, in which styles stand in braces."""
    with av.open(path) as file:
        return [
            (
                float(cue.pts * cue.time_base),
                float((cue.pts + cue.duration) * cue.time_base),
                bytes(cue).decode(),
                cue.decode()[0].ass.decode(),
            )
            for cue in file.demux()
            if cue.size
        ]


def test_subtitles_and_chapters_follow_the_beats_and_keep_their_text(gd, sources):
    outcome = gd(f'render "{sources[0]}" -q l --seconds 3 --subtitles -o week.3.mp4')
    assert [Path(line).name for line in outcome.out.splitlines()] == [
        "week.3.mp4",
        "week.3.srt",
        "week.3.vtt",
    ]
    beats = resolve(sources[:1], {"seconds": 3})[0].storyboard().beats
    for name, read in (
        ("week.3.srt", lambda text: text.replace("\u2060", "")),
        ("week.3.vtt", html.unescape),
    ):
        starts, ends, texts, styled = zip(*cues_of(name), strict=True)
        assert starts == pytest.approx([beat.start for beat in beats], abs=1 / 15)
        assert ends == (*starts[1:], 3)
        assert list(map(read, texts)) == CAPTIONS
        assert not any(re.search(r"\{\\b|\\N", text) for text in styled)
        assert "<b>" in styled[0].replace("\u2060", "")
    with av.open("week.3.mp4") as video:
        assert [chapter["metadata"]["title"] for chapter in video.chapters()] == CAPTIONS


def test_srt_leaves_ordinary_text_alone_and_counts_past_a_minute():
    [cue] = srt.parse(as_srt([Cue(61.5, 190 / 3, "It needs η < 1, {x} and a\\b.")]))
    assert (cue.start.total_seconds(), cue.end.total_seconds()) == (61.5, 63.333)
    assert cue.content == "It needs η < 1, {x} and a\\b."


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_split_clips_are_the_videos_own_frames_and_replace_those_of_a_longer_one(gd, sources, suffix):
    for stale in (f"a.beat04.{suffix}", "a.beat04.poster.png", "a.beat04.notes.txt"):
        Path(stale).write_text("earlier")
    assert gd(f'render "{sources[0]}" -q l --seconds 2 --split --poster -o a.{suffix}').status == 0
    whole, *beats = (frames_of(f"a{part}.{suffix}") for part in ("", ".beat01", ".beat02", ".beat03"))
    assert np.array_equal(np.concatenate(beats), whole)
    assert [path.name for path in Path().glob("a.beat04*")] == ["a.beat04.notes.txt"]
    for name, clip in (("a", whole), ("a.beat03", beats[2])):
        poster = np.array(Image.open(f"{name}.poster.png").convert("L"))
        assert worst_tile(poster, clip[0]) < 20 < worst_tile(poster, clip[-1])


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_a_beat_keeps_its_sound_and_an_opening_has_a_clip_but_no_subtitle(gd, suffix):
    with wave.open("tone.wav", "w") as tone:
        tone.setparams((1, 2, 48000, 0, "NONE", ""))
        tone.writeframes((20000 * np.sin(np.arange(24000) / 10)).astype("<i2").tobytes())
    Path("s.py").write_text(SOUNDING)
    assert gd(f"render s.py -q l --split --subtitles -o s.{suffix}").status == 0

    def loud_times(number):
        with av.open(f"s.beat0{number}.{suffix}") as clip:
            frames = clip.decode(audio=0) if clip.streams.audio else ()
            return [frame.time for frame in frames if frame.to_ndarray().max() > 0.2]

    assert [bool(loud_times(number)) for number in (1, 2, 3, 4)] == [False, False, True, False]
    assert loud_times(3)[0] == pytest.approx(1.4, abs=0.08)  # The caption takes 0.4 s to change.
    assert [cue[2] for cue in cues_of("s.srt")] == ["Quiet", "Loud", "After it"]


def test_no_captions_clears_the_picture_and_keeps_the_subtitles(gd, sources):
    for name, flags in (("with", ""), ("without", "--no-captions --subtitles")):
        assert gd(f'render "{sources[0]}" -q l --seconds 1 {flags} -o {name}.mp4').status == 0
    worded, clean = (frames_of(f"{name}.mp4") for name in ("with", "without"))
    assert len(worded) == len(clean)
    assert np.ptp(clean[:, 430:]) < 10 < 100 < np.ptp(worded[:, 430:])
    assert len(cues_of("without.srt")) == 3


def test_extras_of_a_picture_are_refused(refusal):
    assert ".mp4 or .webm" in refusal("render overshoot --split -o a.gif")


@pytest.mark.parametrize(("first", "until"), [("Which?", 5), ("哪一個？", 5), ("It is here.", 3)])
def test_only_a_question_stays_up_while_the_picture_answers(gd, first, until):
    Path("quiz.py").write_text(
        "from gd_video import LectureScene\n"
        "class Quiz(LectureScene):\n"
        "    def construct(self):\n"
        f"        with self.beat({first!r}): pass\n"
        "        with self.answer('This.'): self.wait(2)\n",
        "utf-8",
    )
    assert gd("render quiz.py -q l --subtitles -o quiz.mp4").status == 0
    question, answer = srt.parse(Path("quiz.srt").read_text("utf-8"))
    assert question.end.total_seconds() == until
    assert answer.start.total_seconds() == pytest.approx(5, abs=0.21)
    shown = []
    step_through(load_scene(Path("quiz.py")), lambda now: shown.extend(now.scene.boards[0].frame), at=[4])
    assert ("caption" in shown) == (until > 4)


def test_a_plain_scenes_subcaptions_are_its_subtitles(gd):
    Path("plain.py").write_text(
        "from manim import *\n"
        "class Plain(Scene):\n"
        "    def construct(self):\n"
        "        self.wait(1)\n"
        "        self.play(FadeIn(Dot()), subcaption='A dot')\n"
    )
    assert gd("render plain.py -q l --subtitles -o plain.mp4").status == 0
    [cue] = srt.parse(Path("plain.srt").read_text("utf-8"))
    assert (cue.content, cue.start.total_seconds(), cue.end.total_seconds()) == ("A dot", 1, 2)
