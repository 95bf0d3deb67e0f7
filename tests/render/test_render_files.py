"""What is in the files: their streams, colours, timing, and what Manim's flags ask for."""

import json
import random
import wave
from fractions import Fraction

import av
import manim as m
import numpy as np
import pytest
from PIL import Image, ImageSequence
from render_helpers import TwoBeats, decoded, difference, files_in, keyframes, render

from gd_video.render import h264
from gd_video.render.api import render_file, step_through
from gd_video.render.scene import FastScene


def pictures(scene_class, fps=15):
    frames = []
    step_through(scene_class, lambda moment: frames.append(moment.picture()), quality="l", fps=fps)
    return frames


def psnr(first, second):
    return 10 * np.log10(255**2 / np.mean(difference(first, second).astype(np.float32) ** 2))


@pytest.fixture(scope="module")
def drawn():
    return pictures(TwoBeats)


@pytest.fixture(scope="module")
def mp4(tmp_path_factory):
    path = tmp_path_factory.mktemp("mp4") / "clip.mp4"
    render_file(TwoBeats, path, quality="l")
    return path


def test_mp4_is_h264_in_bt709_with_its_index_first(mp4):
    with av.open(mp4) as container:
        video = container.streams.video[0].codec_context
        assert (video.name, video.pix_fmt, video.width, video.height) == ("h264", "yuv420p", 854, 480)
        assert (video.colorspace, video.color_primaries, video.color_trc, video.color_range) == (1, 1, 1, 1)
    data = mp4.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_mp4_has_a_constant_rate_from_time_zero(mp4):
    with av.open(mp4) as container:
        assert container.duration == 3 * av.time_base
        times = [frame.pts * frame.time_base for frame in container.decode(video=0)]
    assert times == [Fraction(index, 15) for index in range(45)]


def test_each_section_starts_on_a_keyframe_even_in_a_hold(mp4):
    assert keyframes(mp4) == [0, 24]


def test_chapters_keep_their_text(mp4):
    with av.open(mp4) as container:
        chapters = [(c["metadata"]["title"], c["start"] * c["time_base"]) for c in container.chapters()]
    assert chapters == [("Bob's #1 = $5; <b> \\ 第三週", 0), ("Second", Fraction(8, 5))]


def test_a_late_first_chapter_starts_when_it_was_marked(tmp_path):
    class Late(FastScene):
        def construct(self):
            self.wait(1)
            self.chapter("Late")
            self.wait(1)
            self.chapter("Empty")

    with av.open(render(Late, tmp_path)) as container:
        assert [chapter["start"] * chapter["time_base"] for chapter in container.chapters()] == [0, 1]


def test_green_is_converted_as_bt709(tmp_path):
    class Green(FastScene):
        def construct(self):
            self.camera.background_color = m.ManimColor("#00ff00")
            self.wait(0.1)

    y, u, v = decoded(render(Green, tmp_path), "yuv444p")[0][:, 100, 100].tolist()
    luma = 0.7152
    expected = 16 + 219 * luma, 128 - 224 * luma / 1.8556, 128 - 224 * luma / 1.5748
    assert (y, u, v) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_video_shows_the_frames_as_drawn(suffix, drawn, tmp_path):
    render_file(TwoBeats, tmp_path / f"clip{suffix}", quality="l")
    assert min(map(psnr, frames := decoded(tmp_path / f"clip{suffix}"), drawn)) > 38
    assert len(frames) == len(drawn)


class Stutter(FastScene):
    """Moves and holds of all lengths, some of them past where H.264's frame numbers wrap round."""

    exact_timing = True

    def construct(self):
        rng = random.Random(1)
        ball = m.Dot(radius=1)
        self.add(ball)
        for _ in range(30):
            target = [rng.uniform(-6, 6), rng.uniform(-3, 3), 0]
            self.play(ball.animate.move_to(target), run_time=rng.randint(1, 9) / 30, rate_func=m.linear)
            self.wait(rng.choice([1, 2, 3, 7, 15, 16, 17, 33]) / 30)
            if rng.random() < 0.1:
                self.next_section()


def test_holds_decode_as_exact_repeats_and_leave_the_moves_intact(tmp_path):
    small = {"pixel_width": 192, "pixel_height": 108, "frame_rate": 30}
    frames = decoded(path := render(Stutter, tmp_path, **small))
    folder = render(Stutter, tmp_path, format="png-sequence", **small)
    drawn = [np.array(Image.open(file))[..., :3] for file in sorted(folder.iterdir())]
    assert len(frames) == len(drawn)
    assert min(map(psnr, frames, drawn)) > 33
    held = set()
    step_through(Stutter, lambda moment: moment.changed or held.add(moment.index), fps=30)
    assert len(held) > 200
    assert all(np.array_equal(frames[index - 1], frames[index]) for index in held - {*keyframes(path)})
    with av.open(path) as container:
        for index in range(len(frames) - 1, 0, -47):
            container.seek(int(index / 30 * av.time_base))
            frame = next(frame for frame in container.decode(video=0) if round(frame.time * 30) >= index)
            assert np.array_equal(frame.to_ndarray(format="rgb24"), frames[index])


class Strides(FastScene):
    """Moves and holds, in two sections."""

    exact_timing = True

    def construct(self):
        ball = m.Dot(radius=1)
        self.add(ball)
        for turn in range(4):
            self.play(ball.animate.shift(m.RIGHT), run_time=0.7)
            self.wait(0.5)
            if turn == 1:
                self.next_section()


@pytest.mark.parametrize(
    "setting",
    [
        "",
        "aud=1",
        "slices=2",
        "ref=3",
        "b-pyramid=normal",
        "bframes=0",
        "weightp=2",
        "keyint=5:open-gop=1",
        "keyint=9",
    ],
)
def test_an_x264_that_lays_frames_out_otherwise_still_gives_the_right_file(setting, tmp_path, monkeypatch):
    monkeypatch.setitem(h264.OPTIONS, "x264-params", f"{h264.OPTIONS['x264-params']}:{setting}".rstrip(":"))
    path = render(Strides, tmp_path, pixel_width=192, pixel_height=108)
    folder = render(Strides, tmp_path, pixel_width=192, pixel_height=108, format="png-sequence")
    drawn = [np.array(Image.open(file))[..., :3] for file in sorted(folder.iterdir())]
    frames = decoded(path)
    assert len(frames) == len(drawn) == 48
    assert min(map(psnr, frames, drawn)) > 33
    assert keyframes(path) == [0, 24]
    # The x264 that is installed must not need the slow second pass.
    assert (b"crf=16.0" in path.read_bytes()) == bool(setting)


@pytest.mark.parametrize(
    ("quality", "fps", "level"), [("h", 60, 42), ("p", 60, 51), ("k", 30, 51), ("k", 60, 52)]
)
def test_the_h264_level_is_the_lowest_that_allows_the_size_and_rate(quality, fps, level, tmp_path):
    """By the standard's table A-1, levels 4.2 and 5.1 allow 522,240 and 983,040 macroblocks a second."""
    still = type("Still", (FastScene,), {"construct": lambda self: self.wait(0.1)})
    render_file(still, tmp_path / "clip.mp4", quality=quality, fps=fps)
    assert (tmp_path / "clip.mp4").read_bytes().partition(b"avcC")[2][3] == level


def test_a_long_hold_has_a_keyframe_every_ten_seconds(tmp_path):
    still = type("Still", (FastScene,), {"construct": lambda self: self.wait(25)})
    assert keyframes(render(still, tmp_path)) == [0, 100, 200]


@pytest.mark.parametrize("fps", [15, 60])
def test_gif_has_one_palette_flat_colour_and_the_right_length(fps, drawn, tmp_path):
    render_file(TwoBeats, tmp_path / "clip.gif", quality="l", fps=fps)
    with Image.open(tmp_path / "clip.gif") as gif:
        frames = [(np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)]
    durations = [duration for _, duration in frames]
    assert sum(durations) == 3000 and min(durations) >= 20
    assert len({colour for frame, _ in frames for _, colour in Image.fromarray(frame).getcolors()}) <= 256
    for frame, expected in [(frames[0][0], drawn[0]), (frames[-1][0], drawn[-1])]:
        assert difference(frame, expected).any(axis=2).mean() < 0.001


def test_png_is_the_last_frame(drawn, tmp_path):
    render_file(TwoBeats, tmp_path / "clip.png", quality="l")
    assert np.array_equal(np.array(Image.open(tmp_path / "clip.png"))[..., :3], drawn[-1])


@pytest.mark.parametrize("kind", ["mp4", "webm", "gif"])
def test_save_sections(kind, tmp_path):
    path = render(TwoBeats, tmp_path, save_sections=True, format=kind)
    index = json.loads((path.parent / "sections" / "TwoBeats.json").read_text())
    assert [entry["name"] for entry in index] == ["first", "second"]
    first, second = (decoded(path.parent / "sections" / entry["video"]) for entry in index)
    assert (len(first), len(second)) == (16, 14)
    assert difference(second[-1], decoded(path)[-1]).mean() < 1


def test_a_range_of_animations(tmp_path):
    whole = decoded(render(TwoBeats, tmp_path))
    part = decoded(render(TwoBeats, tmp_path, from_animation_number=2, upto_animation_number=3))
    assert len(part) == 10
    assert all(difference(*pair).mean() < 0.5 for pair in zip(part, whole[16:], strict=False))


@pytest.mark.parametrize("kind", ["mov", "gif"])
def test_transparent(kind, tmp_path):
    frame = decoded(render(TwoBeats, tmp_path, transparent=True, format=kind), "rgba")[-1]
    assert (frame[135, 240, 3], frame[135, 105, 3]) == (0, 255)  # Where the ball was, and the square.


def test_encoder_options_reach_the_encoder(tmp_path):
    path = render(TwoBeats, tmp_path, video_encoder_options={"crf": "35"})
    assert b"crf=35.0" in path.read_bytes()
    assert (len(decoded(path)), keyframes(path)) == (30, [0, 16])


def test_subcaptions(tmp_path):
    text = render(TwoBeats, tmp_path).with_suffix(".srt").read_text()
    assert "00:00:00,000 --> 00:00:00,600\nRight" in text


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_sound_starts_when_it_was_added(kind, tmp_path):
    with wave.open(str(tmp_path / "beep.wav"), "w") as beep:
        beep.setparams((1, 2, 48000, 0, "NONE", ""))
        beep.writeframes((20000 * np.sin(np.arange(24000) / 10)).astype("<i2").tobytes())

    class Beep(FastScene):
        def construct(self):
            self.wait(1)
            self.add_sound(str(tmp_path / "beep.wav"))
            self.wait(1)

    with av.open(path := render(Beep, tmp_path, format=kind)) as container:
        loud = [frame.time for frame in container.decode(audio=0) if frame.to_ndarray().max() > 0.3]
    assert (loud[0], loud[-1]) == pytest.approx((1, 1.5), abs=0.05)
    assert len(decoded(path)) == 20


def test_a_frame_added_by_hand_is_shown_and_then_replaced(tmp_path):
    class Flash(FastScene):
        def construct(self):
            self.wait(0.1)
            self.renderer.add_frame(np.full_like(self.camera.pixel_array, 255))
            self.wait(0.1)

    assert [round(frame.mean() / 255) for frame in decoded(render(Flash, tmp_path))] == [0, 1, 0]


def test_an_image_sequence_drops_the_tail_of_an_earlier_one(tmp_path):
    render(TwoBeats, tmp_path, format="png-sequence")
    folder = render(TwoBeats, tmp_path, format="png-sequence", upto_animation_number=0)
    assert files_in(folder) == [f"{index:04}.png" for index in range(6)]


def test_a_scene_with_no_play_gives_a_picture(tmp_path):
    still = type("Still", (FastScene,), {"construct": lambda self: self.add(m.Dot(radius=1))})
    assert Image.open(render(still, tmp_path)).getpixel((240, 135)) == (255, 255, 255, 255)
