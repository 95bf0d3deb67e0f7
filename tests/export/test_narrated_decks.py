"""Narration in clips, slides and the web page. Each beat's take is a tone of its own pitch."""

import io
import wave
from pathlib import Path

import av
import numpy as np
import pytest
import srt
from export_helpers import deck_of
from playwright.sync_api import expect
from pptx import Presentation

from gd_video.sources import resolve

PITCHES = {"one": 440, "two": 660, "three": 990}
SECONDS = 2
LONG = "The ball lands on the other side of the valley, and the loss rises from 100 to 169 in a single step."
SCENE = f"""
from gd_video import LectureScene

class Talk(LectureScene):
    def construct(self):
        self.say("One", script="It starts.")
        self.say("Two", script={LONG!r})
        self.say("Three")
"""
# Listens to every video that the page plays, and tells which pitches are sounding.
LISTENER = """
const play = HTMLMediaElement.prototype.play, ears = new Map();
let context;
HTMLMediaElement.prototype.play = function () {
  if (navigator.userActivation.hasBeenActive && !ears.has(this)) {
    context ??= new AudioContext({ sampleRate: 44100 });
    ears.set(this, new AnalyserNode(context, { smoothingTimeConstant: 0 }));
    context.createMediaElementSource(this).connect(ears.get(this)).connect(context.destination);
  }
  return play.call(this);
};
window.sounding = () => [...ears.values()].flatMap((ear) => {
  const levels = new Float32Array(ear.frequencyBinCount);
  ear.getFloatFrequencyData(levels);
  const peak = Math.max(...levels);
  return peak > -45 ? [Math.round((levels.indexOf(peak) * 44100) / ear.fftSize / 110) * 110] : [];
});
window.running = () => [...ears.keys()].filter((video) => !video.paused).length;
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    (folder / "talk.py").write_text(SCENE)
    # A take must stand out from its room's noise.
    hiss = np.random.default_rng(0).normal(0, 5, (SECONDS + 1) * 48000)
    for name, pitch in PITCHES.items():
        tone = 8000 * np.sin(2 * np.pi * pitch * np.arange(SECONDS * 48000) / 48000)
        with wave.open(str(folder / f"{name}.wav"), "w") as take:
            take.setparams((1, 2, 48000, 0, "NONE", ""))
            take.writeframes((np.pad(tone, 24000) + hiss).astype("<i2").tobytes())
    return folder


def narrated_deck(folder, name):
    return deck_of([str(folder / "talk.py")], folder / name, {"recordings": folder, "seconds": None})


def tone_of(video):
    """When a clip's sound starts, when it ends, and its pitch."""
    with av.open(video) as clip:
        frames = list(clip.decode(audio=0))
    samples, rate = np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].rate
    start, end = frames[0].time + np.flatnonzero(abs(samples) > 0.03)[[0, -1]] / rate
    return start, end, abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def assert_each_has_its_own_take(clips, whole, beats):
    assert len(clips) == 3
    lead = tone_of(whole)[0] - beats[0].speech[0].start  # The silence that a take keeps before its sound.
    for clip, beat, pitch in zip(clips, beats, PITCHES.values(), strict=True):
        start = beat.speech[0].start + lead - beat.start
        *times, heard = tone_of(clip)
        assert times == pytest.approx([start, start + SECONDS], abs=0.025)
        assert heard == pytest.approx(pitch, abs=2)


@pytest.fixture(scope="module")
def beats(folder):
    return resolve([str(folder / "talk.py")], {"recordings": folder})[0].storyboard().beats


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_split_clips_and_subtitles_keep_time_with_the_speech(gd, folder, beats, suffix):
    line = f'render "{folder}/talk.py" --recordings "{folder}" -q l --split --subtitles -o a.{suffix}'
    assert gd(line).status == 0
    assert_each_has_its_own_take(sorted(map(str, Path().glob("a.beat*"))), f"a.{suffix}", beats)

    first, *parts, last = srt.parse(Path("a.srt").read_text("utf-8"))
    assert (first.content, last.content) == ("It starts.", "Three")
    assert " ".join(part.content for part in parts).replace("\n", " ") == LONG
    assert len(parts) == 2
    assert parts[0].end == parts[1].start
    edges = (first.start, first.end, parts[0].start, parts[1].end, last.start, last.end)
    spoken = [time for beat in beats for time in beat.speech[0][:2]]
    assert [edge.total_seconds() for edge in edges] == pytest.approx(spoken, abs=0.001)


def test_each_slide_of_a_powerpoint_deck_has_its_own_speech_and_is_not_muted(folder, beats):
    slides = Presentation(narrated_deck(folder, "talk.pptx")).slides
    clips = [
        slide.part.related_part(slide.element.xpath(".//a:videoFile/@r:link")[0]).blob for slide in slides
    ]
    assert_each_has_its_own_take(list(map(io.BytesIO, clips)), io.BytesIO(clips[0]), beats)
    assert all(slide.element.xpath(".//p:cMediaNode[@vol > 0 and not(@mute)]") for slide in slides)


def test_a_missing_take_stops_a_deck(refusal, folder):
    Path("takes").mkdir()
    assert "three" in refusal(f'deck "{folder}/talk.py" --recordings takes -o talk.html')


def test_the_web_page_waits_for_a_key_and_then_plays_one_beats_sound_at_a_time(browser, folder):
    page = browser.new_page()
    page.add_init_script(LISTENER)
    # Asking the page anything through Playwright would count as a gesture, so it speaks first.
    page.add_init_script(
        "setInterval(() => document.querySelector('#start:not([hidden])') && console.log(0), 50)"
    )
    with page.expect_console_message():
        page.goto(narrated_deck(folder, "talk.html").as_uri())

    def hears(*pitches):
        page.wait_for_function("pitches => `${sounding()}` === `${pitches}`", arg=pitches)

    assert page.evaluate("document.querySelector('video').played.length") == 0
    page.keyboard.press("ArrowRight")
    hears(440)
    expect(page.locator("#start")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    assert page.evaluate("running()") <= 1
    hears(660)

    page.keyboard.press("b")
    assert page.evaluate("running()") == 0
    page.keyboard.press("b")
    page.wait_for_function("() => document.querySelector('video').ended")

    page.click("#mute")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.querySelector('video').currentTime > 1")
    assert page.evaluate("sounding()") == []
    page.keyboard.press("m")
    page.keyboard.press("r")
    hears(990)
    page.close()
