"""Where a command's results go: to any name that the disk allows, never over an input, and to any stream."""

import errno
import os
import subprocess
import sys
import wave
from pathlib import Path

import av
import pytest
from PIL import Image

from gd_core import InputError
from gd_video import animate

SHORT = "--f x^2 --start -4 --lr 0.25 --steps 1"
READING = """
from pathlib import Path
from manim import Scene

class Reading(Scene):
    def construct(self):
        Path({!r}).read_bytes()
        self.wait(0.2)
"""
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this rule")
with_colons = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no colon in a name")
with_full_disk = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


def start(line, **streams):
    # As on Windows, where a file or a pipe gets the local code page.
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUNBUFFERED": ""}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([sys.executable, "-m", "gd_video", *line.split()], env=env, **streams)


@with_colons
@pytest.mark.parametrize("name", ["week3:intro.mp4", "file:a.webm", "week3:clips/100%d.mp4"])
def test_a_name_that_looks_like_a_url_is_a_file(gd, name):
    outcome = gd(f"render {SHORT} -q l --seconds 1 --split --poster --subtitles -o {name}")
    assert outcome.status == 0, outcome.err

    def frames(path):
        with av.open(path.absolute()) as video:
            return len(list(video.decode(video=0)))

    path = Path(name)
    assert frames(path) == sum(map(frames, path.parent.glob(f"*.beat*{path.suffix}"))) == 15


@with_colons
def test_a_sound_whose_name_looks_like_a_url_is_a_file(gd):
    # Manim hands a sound to FFmpeg unless its name ends in .wav.
    with wave.open("take:1.wave", "w") as sound:
        sound.setparams((1, 2, 48000, 0, "NONE", ""))
        sound.writeframes(bytes(9600))
    Path("s.py").write_text(READING.replace("Path({!r}).read_bytes()", "self.add_sound('take:1.wave')"))
    assert gd("preview s.py").status == gd("render s.py -q l -o s.mp4").status == 0
    with av.open("s.mp4") as video:
        assert len(video.streams.audio) == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("logo.png", "render s.py -o logo.png"),
        ("logo.png", "preview s.py -o ./logo.png"),
        ("notes.pdf", "deck overshoot s.py -o notes.pdf"),
        ("s.mp4", "render s.py overshoot -o ."),
        ("a [1].srt", "render s.py -o 'a [1].mp4' --subtitles"),
        ("a.poster.png", "render s.py -o a.mp4 --poster"),
        ("a.beat02.mp4", "render s.py -o a.mp4 --split"),
        ("s/frames.json", "check s.py --baseline . --update"),
    ],
)
def test_a_file_that_a_scene_reads_is_not_overwritten(refusal, name, options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("mine")
    Path("s.py").write_text(READING.format(name))
    assert f"{Path(name)} is an input" in refusal(options)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("in.html", "deck --data in.html -o in.html"),
        ("in.pdf", "deck mine.toml -o in.pdf"),
        ("in.png", "preview --data in.png -o in.png"),
        ("in.srt", "render --data in.srt -o in.mp4 --subtitles"),
    ],
)
def test_a_data_file_is_not_overwritten(refusal, name, line):
    Path(name).write_text("a,b\n0,1\n1,3\n2,4\n")
    Path("mine.toml").write_text(f'data = "{name}"')
    assert f"{name} is an input" in refusal(line)


def test_a_words_file_is_not_overwritten_under_another_name(refusal):
    Path("words.toml").write_text("")
    Path("talk.html").hardlink_to("words.toml")
    assert "is an input" in refusal("deck overshoot --words words.toml -o talk.html")
    Path("clip.mp4").hardlink_to("words.toml")
    with pytest.raises(InputError, match="is an input"):
        animate("overshoot", words="words.toml", output="clip.mp4")


def test_an_earlier_output_is_replaced_though_the_scene_names_it_as_a_script(gd):
    script = f"\n'{'long ' * 99}'\n'\\0'\nif __name__ == '__main__':\n    print('out.png')"
    Path("s.py").write_text(READING.format("s.py") + script)
    Path("out.png").write_text("earlier")
    assert gd("render s.py -q l -o out.png").status == 0
    with Image.open("out.png") as picture:
        assert picture.size == (854, 480)


@pytest.mark.parametrize("command", ["render overshoot -o", "preview overshoot -o", "new"])
def test_a_name_that_is_too_long_is_refused(refusal, command):
    assert "Cannot write" in refusal(f"{command} {'x' * 300}.png")


@pytest.mark.parametrize("name", ["why?.mp4", "why?/clip.mp4"])
def test_a_name_that_the_disk_forbids_is_refused_before_the_render(refusal, monkeypatch, name):
    def strict(path, target):
        assert "?" in str(target)
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(Path, "replace", strict)  # As on a memory stick.
    Path("s.py").write_text("raise AssertionError")
    assert "does not allow the name" in refusal(f"render s.py -o {name}")


@on_windows
@pytest.mark.parametrize("name", ["why?.mp4", "a|b/clip.mp4", "week3:intro.mp4", "clips/a:b.mp4"])
def test_a_name_that_windows_forbids_is_refused_before_the_render(refusal, name):
    Path("s.py").write_text("raise AssertionError")
    assert "Cannot write" in refusal(f"render s.py -o {name}")


@on_windows
def test_a_missing_drive_is_named(refusal):
    drive = next(f"{letter}:" for letter in "QRSTUVW" if not Path(f"{letter}:/").exists())
    assert f"there is no drive {drive}" in refusal(f"render overshoot -o {drive}/clip.mp4")


def test_results_and_messages_are_utf8_wherever_they_go():
    assert "η" in start(f"trace {SHORT}").communicate()[0].decode()
    assert "'η'" in start("trace η").communicate()[1].decode()


@with_full_disk
@pytest.mark.parametrize(
    "line", ["list", "--help", "trace --f x^2 --lr 0.1 --start 1 --steps 999 --format csv"]
)
def test_a_full_disk_under_the_output_is_one_line(line):
    with Path("/dev/full").open("w") as full:
        process = start(line, stdout=full)
    (message,) = process.communicate()[1].decode().splitlines()
    assert process.returncode == 2 and "Cannot write the output: the disk is full" in message


@with_full_disk
def test_a_remark_that_cannot_be_written_does_not_stop_the_result():
    with Path("/dev/full").open("w") as full:
        process = start("trace --f x^2 --format csv", stderr=full)
    assert process.communicate()[0].startswith(b"run,") and process.returncode == 0


@pytest.mark.parametrize("steps", [1, 999])
def test_a_reader_that_has_left_ends_the_command_quietly(steps):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(f"trace --f x^2 --lr 0.1 --start 1 --steps {steps} --format csv", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)
