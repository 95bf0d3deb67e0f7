import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import signal
from sounds import hum, in_a_room, lufs, save, silence, talk, true_peak

from gd_core import InputError
from gd_video.voice import recordings
from gd_video.voice.audio import RATE
from gd_video.voice.recordings import read_takes

SCRIPT = ["The ball starts here.", "It rolls down to the lowest point of it all."]
TAKE = in_a_room(talk(1, 1, 0.7, 2, 1))


def lengths(folder, script=SCRIPT):
    """The seconds of speech in each sentence of the take "a", without the margin that is kept round it."""
    parts = read_takes(folder, {"a": script})["a"]
    return pytest.approx([max(0, len(part) / RATE - 0.22) for part in parts], abs=0.06)


def refusal(folder, scripts):
    with pytest.raises(InputError) as caught:
        read_takes(folder, scripts)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "channels", "options"),
    [
        ("a.wav", [TAKE], {}),
        ("A.WAV", [TAKE, TAKE], {"rate": 96000, "codec": "pcm_s24le"}),
        ("a.wav", [in_a_room(TAKE, 0.01)], {"rate": 8000, "codec": "pcm_u8"}),
        ("a.wav", [TAKE * 4], {"codec": "pcm_f32le"}),
        ("a.wav", [TAKE / 50], {}),
        ("a.wav", [TAKE + 0.2], {}),
        ("a.wav", [0 * TAKE, TAKE], {}),
        ("a.wav", [TAKE, -TAKE], {}),
        ("a.wav", [0 * TAKE] * 5 + [TAKE], {}),
        ("a.wav", [np.pad(TAKE, RATE)], {}),
        ("a.wav", [talk(0, 1, 0.7, 2)], {}),
        ("a.Mp3", [TAKE, 0 * TAKE], {"rate": 22050}),
        ("a.m4a", [TAKE], {"rate": 48000}),
    ],
)
def test_a_take_is_cut_and_levelled_however_it_was_saved(tmp_path, name, channels, options):
    save(tmp_path / name, *channels, **options)
    parts = read_takes(tmp_path, {"a": SCRIPT})["a"]
    assert [len(part) / RATE for part in parts] == pytest.approx([1.2, 2.2], abs=0.13)
    assert {part.dtype.name for part in parts} == {"float32"}
    assert lufs(np.concatenate(parts)) == pytest.approx(-16, abs=0.7)
    assert true_peak(np.concatenate(parts)) < -1.5


def test_a_title_in_a_windows_code_page_does_no_harm(tmp_path):
    path = save(tmp_path / "a.wav", TAKE, title="TITLE!")
    path.write_bytes(path.read_bytes().replace(b"TITLE!", "第三週".encode("big5")))
    assert lengths(tmp_path) == [1, 2]


def test_a_soft_sentence_stays_softer_than_its_neighbour(tmp_path):
    save(tmp_path / "a.wav", in_a_room(np.concatenate([talk(1, 4, 1), hum(2, 0.1), silence(1)])))
    first, second = read_takes(tmp_path, {"a": SCRIPT[::-1]})["a"]
    assert lufs(first) - lufs(second) == pytest.approx(6, abs=1)


@pytest.mark.parametrize(
    ("take", "script", "expected"),
    [
        # The same take, whose longer pause is at a comma when the first sentence is the long one.
        ((1, 1, 0.6, 3, 0.4, 1, 1), ["a" * 15, "a" * 60], [1, 4.4]),
        ((1, 1, 0.6, 3, 0.4, 1, 1), ["a" * 60, "a" * 15], [4.6, 1]),
        ((1, 1, 0.6, 3, 0.4, 1, 1), ["學" * 20, "學" * 5], [4.6, 1]),
        # Of two pauses that are about as near, the long one.
        ((1, 2, 0.3, 0.5, 0.9, 1.8, 1), ["a" * 30, "a" * 30], [2.8, 1.8]),
        # No pause, a gap inside a word, and a pause far from where the sentence ends.
        ((1, 4, 1), ["a" * 30, "a" * 30], [4, 0]),
        ((1, 2, 0.12, 2, 1), ["a" * 30, "a" * 30], [4.12, 0]),
        ((1, 0.5, 0.3, 7, 1), ["a" * 50, "a" * 50], [7.8, 0]),
        ((1, 4, 0.6, 2, 1), ["a" * 30] * 3, [4, 0, 2]),
        ((1, 2, 0.6, 4, 1), ["a" * 30] * 3, [2, 4, 0]),
        ((1, 2, 0.6, 2, 1), ["One sentence."], [4.6]),
    ],
)
def test_cuts_fall_only_in_pauses_that_fit_the_text(tmp_path, take, script, expected):
    save(tmp_path / "a.wav", in_a_room(talk(*take)))
    assert lengths(tmp_path, script) == expected


def test_a_hiss_quieter_than_the_room_is_kept(tmp_path):
    high = signal.butter(4, 4000, "high", fs=RATE, output="sos")
    hiss = 0.002 * signal.sosfilt(high, np.random.default_rng(1).standard_normal(round(0.25 * RATE)))
    take = np.concatenate([silence(1), hiss, hum(1), hiss, silence(0.6), hiss, talk(0, 2, 1)])
    save(tmp_path / "a.wav", in_a_room(take, 0.003))
    assert lengths(tmp_path) == [1.5, 2.25]


def test_a_take_with_no_quiet_moment_is_kept_whole(tmp_path):
    save(tmp_path / "a.wav", hum(2))
    assert [len(part) for part in read_takes(tmp_path, {"a": SCRIPT})["a"]] == pytest.approx(
        [2 * RATE, 0], abs=9
    )


def test_the_clicks_of_the_recorders_key_are_left_out(tmp_path):
    take = TAKE.copy()
    take[4000:4100] = take[-4100:-4000] = 0.5
    save(tmp_path / "a.wav", take)
    assert lengths(tmp_path) == [1, 2]


def test_real_speech_is_cut_between_its_sentences(tmp_path, real_voice):
    script = [
        "Multiply the slope by the learning rate, zero point one, and subtract.",
        "So, it stops.",
        "Six steps, that is all it takes.",
    ]
    spoken = [real_voice.speak(sentence) for sentence in script]
    save(tmp_path / "a.mp3", in_a_room(np.concatenate([np.pad(part, RATE // 6) for part in spoken]) / 3))
    parts = read_takes(tmp_path, {"a": script})["a"]
    assert [len(part) for part in parts] == pytest.approx([len(part) for part in spoken], abs=0.15 * RATE)


def test_all_missing_takes_are_named_at_once(tmp_path):
    save(tmp_path / "verdict.named.wav", TAKE)
    message = refusal(tmp_path, dict.fromkeys(["verdict.named", "verdict.named.2", "slope-2"], SCRIPT))
    assert "no take for verdict.named.2, slope-2." in message
    assert "gd-video script" in message


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: path.write_bytes(b""), "a.wav has no sound that can be read"),
        (lambda path: path.write_text("Notes for week 3"), "a.wav has no sound that can be read"),
        (lambda path: path.write_bytes(save(path, TAKE).read_bytes()[:78]), "a.wav has no sound"),
        (lambda path: path.mkdir(), "Cannot read .*a.wav"),
        (lambda path: save(path, silence(2)), "a.wav is silent"),
        (lambda path: save(path, silence(2) + 0.1), "a.wav is silent"),
        (lambda path: save(path, np.pad(in_a_room(silence(2)), RATE)), "a.wav is silent"),
        (lambda path: save(path, silence(181), rate=8000), "a.wav is longer than 3 minutes"),
        (lambda path: save(save(path, TAKE).with_suffix(".mp3"), TAKE), "both a.mp3 and a.wav"),
    ],
)
def test_a_bad_take_is_named_and_not_logged(tmp_path, make, words):
    make(tmp_path / "a.wav")
    with pytest.raises(InputError, match=words):
        read_takes(tmp_path, {"a": SCRIPT})
    assert not (tmp_path / "takes.json").exists()


def test_a_missing_folder_is_named(tmp_path):
    assert "nowhere" in refusal(tmp_path / "nowhere", {"a": SCRIPT})


def test_a_take_whose_script_has_changed_is_named_until_it_is_mended(tmp_path):
    for name in ("one", "two", "same", "other"):
        save(tmp_path / f"{name}.wav", TAKE)
    before = (tmp_path / "two.wav").read_bytes()
    read_takes(tmp_path, dict.fromkeys(["one", "two", "same", "other"], SCRIPT))
    changed = {"one": ["球在這裡。"], "two": ["New words."], "same": SCRIPT}
    assert "used: one, two." in refusal(tmp_path, changed)

    save(tmp_path / "one.wav", TAKE / 2)
    assert "used: two." in refusal(tmp_path, changed)

    path = tmp_path / "takes.json"
    log = json.loads(path.read_bytes())
    del log["two"]
    path.write_text(json.dumps(log), "utf-8-sig")
    assert list(read_takes(tmp_path, changed)) == ["one", "two", "same"]
    assert "球在這裡。" in path.read_text("utf-8")
    assert "used: one, other." in refusal(tmp_path, {"one": SCRIPT, "other": ["New words."]})
    assert (tmp_path / "two.wav").read_bytes() == before


@pytest.mark.parametrize("text", ['{"a": {},\n}', "[]", '{"a": 1}'])
def test_a_damaged_log_is_named_and_kept(tmp_path, text):
    save(tmp_path / "a.wav", TAKE)
    (tmp_path / "takes.json").write_text(text)
    assert "takes.json is damaged" in refusal(tmp_path, {"a": SCRIPT})
    assert (tmp_path / "takes.json").read_text() == text


def test_takes_in_a_read_only_folder_are_used(tmp_path, monkeypatch):
    def refuse(path):
        raise InputError("Cannot write")

    save(tmp_path / "a.wav", TAKE)
    monkeypatch.setattr(recordings, "replacing", refuse)
    assert lengths(tmp_path) == [1, 2]


def test_takes_need_neither_the_voice_extra_nor_manim(tmp_path):
    save(tmp_path / "a.wav", TAKE)
    code = """
import pathlib, sys
sys.modules.update(dict.fromkeys(["piper", "onnxruntime", "huggingface_hub", "manim"]))
from gd_video.voice.recordings import read_takes
read_takes(pathlib.Path(sys.argv[1]), {"a": ["One.", "Two."]})
"""
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
