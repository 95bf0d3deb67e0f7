"""A deck as one MP4. Each part flashes white as it beeps, so picture and sound can be compared."""

import re
import wave
from base64 import b64encode
from fractions import Fraction
from itertools import accumulate

import av
import numpy as np
import pytest
import srt
from manim._config.video_encoder import VideoEncoderSpec
from manim.scene.scene_file_writer import convert_audio

from gd_video.export.lecture_video import subtitle_files, write_video
from gd_video.export.lesson import Cue, Lesson
from gd_video.look import Look
from gd_video.render import h264
from gd_video.render.encoder import VideoEncoder
from gd_video.render.join import join
from gd_video.render.media import read_media, write_media
from gd_video.render.rects import Rect
from gd_video.render.remux import remux

RATE = 30
FLASH = Fraction(1, 5)  # Seconds into each part.


def beep(path, rate, seconds, layout=None, at=FLASH):
    """A tone of 50 ms in silence, encoded as Manim does it unless a layout is given."""
    time = np.arange(round(seconds * rate)) / rate - float(at)
    samples = (20000 * np.cos(2000 * np.pi * time) * (time >= 0) * (time < 0.05)).astype(np.int16)
    with wave.open(str(raw := path.with_suffix(".wav")), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    if not layout:
        convert_audio(raw, path, "aac")
        return path
    with read_media(raw) as source, write_media(path) as output:
        stream = output.add_stream("aac", rate=rate, layout=layout)
        for frame in [*source.decode(audio=0), None]:
            output.mux(stream.encode(frame))
    return path


def clip(path, frames, *, size=(160, 90), rate=RATE, options=None, sound=None, chapters=None):
    """A bar that moves, rests and moves again, on a ground whose colour depends on the length."""
    spec = VideoEncoderSpec("mp4", "libx264", "yuv420p", *size, Fraction(rate), ())
    raw = path.with_suffix(".raw.mp4")
    encoder = VideoEncoder(raw, spec, options) if options else h264.SkippingEncoder(raw, spec)
    for index in range(frames):
        pixels = np.full((size[1], size[0], 4), (3 * frames, 40, 120, 255), np.uint8)
        pixels[:, 2 * index : 2 * index + 9, :3] = 0
        if index == FLASH * rate:
            pixels[:] = 255
        encoder.write([] if 12 <= index < 16 else [(Rect.of(pixels), pixels)], 1, index in (0, 20))
    encoder.finish()
    remux(raw, path, range(frames), Fraction(rate), sound=sound, chapters=chapters)
    return path


def lessons_of(clips, cues=(), **look):
    return [Lesson(f"Part {n}", Look(**look), (), (), clip=path, cues=cues) for n, path in enumerate(clips)]


def pictures(path, form="yuv420p"):
    with read_media(path) as video:
        return [frame.to_ndarray(format=form) for frame in video.decode(video=0)]


def frame_times(path):
    with read_media(path) as video:
        return [frame.pts * frame.time_base for frame in video.decode(video=0)]


def beep_times(path):
    with read_media(path) as video:
        loud = [
            frame.time + np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.15) / frame.sample_rate
            for frame in video.decode(audio=0)
        ]
    times = np.concatenate(loud)
    return times[np.diff(times, prepend=-1) > 0.02]


def chapters(path):
    with read_media(path) as video:
        return [
            (round(one["start"] * one["time_base"] * RATE), one["metadata"]["title"])
            for one in video.chapters()
        ]


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """No sound; Manim's, but short; mono at 22 kHz; and Manim's, but longer than the picture."""
    folder = tmp_path_factory.mktemp("講義: parts")
    return [
        clip(folder / "0.mp4", 31),
        clip(folder / "1.mp4", 23, sound=beep(folder / "1.m4a", 44100, 0.4), chapters={0: "Ask", 20: "Say"}),
        clip(folder / "2.mp4", 38, sound=beep(folder / "2.m4a", 22050, 1, "mono")),
        clip(folder / "3.mp4", 17, sound=beep(folder / "3.m4a", 8000, 2)),
    ]


@pytest.fixture(scope="module")
def lecture(parts):
    write_video(
        "第 3 週 <b>", lessons_of(parts, (Cue(0.1, 0.5, "Hello"),)), path := parts[0].parent / "all.mp4"
    )
    return path


def test_the_frames_are_the_parts_own_at_a_constant_rate(parts, lecture):
    assert np.array_equal(pictures(lecture), [frame for part in parts for frame in pictures(part)])
    assert frame_times(lecture) == [Fraction(n, RATE) for n in range(31 + 23 + 38 + 17)]
    with read_media(lecture) as video:
        order = [packet.pts for packet in video.demux(video=0) if packet.size]
        assert order != sorted(order), "The parts should have B-frames."
        assert video.streams.video[0].average_rate == RATE
        assert video.duration / av.time_base == pytest.approx(109 / RATE, abs=0.025)


def test_it_has_a_title_chapters_colour_tags_and_its_index_first(lecture):
    assert chapters(lecture) == [(0, "Part 0"), (31, "Part 1"), (54, "Part 2"), (92, "Part 3")]
    assert re.findall(b"moov|mdat", lecture.read_bytes()) == [b"moov", b"mdat"]
    with read_media(lecture) as video:
        codec = video.streams.video[0].codec_context
        assert video.metadata["title"] == "第 3 週 <b>"
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)  # BT.709 in H.273.


def test_a_lone_lesson_keeps_its_beats_as_chapters(parts, tmp_path):
    write_video("", lessons_of(parts[1:2]), path := tmp_path / "one.mp4")
    assert chapters(path) == [(0, "Ask"), (20, "Say")]


def test_a_lecture_without_sound_or_cues_has_no_such_tracks(parts, tmp_path):
    write_video("", lessons_of(parts[:1] * 2), path := tmp_path / "silent.mp4")
    with read_media(path) as video:
        assert not video.streams.audio and not video.streams.subtitles


def test_sound_does_not_drift_over_500_parts(parts, tmp_path):
    order = [0, 2, *[1, 3, 3] * 165, 2, 0, 1]
    write_video("", lessons_of([parts[n] for n in order]), path := tmp_path / "long.mp4")
    starts = list(accumulate(((31, 23, 38, 17)[n] for n in order), initial=0))[:-1]
    flashes = [float(start / RATE + FLASH) for start, n in zip(starts, order, strict=True) if n]
    assert beep_times(path) == pytest.approx(flashes, abs=0.012)
    assert chapters(path) == [(start, f"Part {n}") for n, start in enumerate(starts)]


def test_manims_sound_is_not_encoded_again(parts, lecture):
    def sound(path):
        with read_media(path) as video:
            return b"".join(map(bytes, video.demux(audio=0)))

    assert sound(parts[1]) in sound(lecture)


def test_sound_on_a_parts_first_frame_is_kept(parts, tmp_path):
    prompt = clip(tmp_path / "prompt.mp4", 16, sound=beep(tmp_path / "prompt.m4a", 48000, 0.5, at=0))
    join([prompt, prompt], path := tmp_path / "twice.mp4")
    assert beep_times(path) == pytest.approx([0, 16 / RATE], abs=0.002)  # 16 frames are 25 packets.


def test_silent_pieces_take_chapters_and_a_file_of_sound(parts, tmp_path):
    sound = beep(tmp_path / "sound.m4a", 44100, 2, at=1.5)
    join(parts[:1] * 2, path := tmp_path / "clip.mp4", chapters={0: "A", 51: "B"}, sound=sound)
    assert chapters(path) == [(0, "A"), (51, "B")]
    assert beep_times(path) == pytest.approx([1.5], abs=0.002)


@pytest.mark.parametrize("frames", [1, 2, 3])
@pytest.mark.parametrize("options", [None, h264._SECOND_PASS])
def test_the_shortest_clips_join(options, frames, tmp_path):
    short, long = (clip(tmp_path / f"{n}.mp4", n, options=options) for n in (frames, 25))
    join(clips := [short, short, long, short], path := tmp_path / "joined.mp4")
    assert np.array_equal(pictures(path), [frame for part in clips for frame in pictures(part)])
    assert frame_times(path) == [Fraction(n, RATE) for n in range(25 + 3 * frames)]


@pytest.mark.parametrize(
    ("kind", "frames", "columns"),
    [
        ({"options": h264._SECOND_PASS}, 30, slice(0, 160)),
        ({"size": (180, 180)}, 30, slice(35, 125)),
        ({"rate": 20}, 45, slice(0, 160)),
        ({"rate": 60}, 15, slice(0, 160)),
    ],
)
def test_only_a_clip_of_another_format_is_encoded_again(parts, kind, frames, columns, tmp_path):
    odd = clip(tmp_path / "odd.mp4", 30, sound=beep(tmp_path / "odd.m4a", 48000, 0.5), **kind)
    write_video("", lessons_of([odd, *parts[:2]]), path := tmp_path / "joined.mp4")
    assert np.array_equal(pictures(path)[frames:], pictures(parts[0]) + pictures(parts[1]))
    assert frame_times(path) == [Fraction(n, RATE) for n in range(frames + 31 + 23)]
    assert [start for start, _ in chapters(path)] == [0, frames, frames + 31]
    assert beep_times(path) == pytest.approx([0.2, (frames + 31) / RATE + 0.2], abs=0.012)
    shown = pictures(path, "rgb24")[frames - 1]
    ground = np.median(pictures(odd, "rgb24")[-1], axis=(0, 1))
    assert np.median(shown[:, columns], axis=(0, 1)) == pytest.approx(ground, abs=2)
    assert shown[:, : max(columns.start - 4, 0)].max(initial=0) < 12


def test_subtitles_follow_the_parts_and_stay_text(parts, tmp_path):
    cues = (
        Cue(0.1, 0.4, r"<b>η</b> & {\an8}"),
        Cue(0.3, 9, "學習率"),
        Cue(5, 6, "Late"),
        Cue(-2, -1, "Early"),
    )
    write_video("", lessons := lessons_of(parts[:2], cues), path := tmp_path / "cues.mp4")
    with read_media(path) as video:
        samples = [
            (round(p.pts * p.time_base * 1000), bytes(p)[2:].decode())
            for p in video.demux(subtitles=0)
            if p.size > 2
        ]
    safe = "<b>η</b> & {\u2060\\an8}"
    texts = [safe, f"{safe}\n學習率", "學習率"]
    assert samples == list(zip([100, 300, 400, 1133, 1333, 1433], texts * 2, strict=True))
    files = subtitle_files(lessons)
    times = [(cue.start.total_seconds(), cue.end.total_seconds()) for cue in srt.parse(files[".srt"])]
    assert times == [(0.1, 0.4), (0.3, 1.033), (1.133, 1.433), (1.333, 1.8)]
    assert "00:00:01.133 --> 00:00:01.433\n&lt;b&gt;η&lt;/b&gt; &amp; " in files[".vtt"]


@pytest.mark.parametrize(("lang", "code", "captions"), [("en", "eng", True), ("zh-TW", "zho", False)])
def test_subtitles_are_on_only_without_captions(parts, lang, code, captions, tmp_path):
    lessons = lessons_of(parts[:2], (Cue(0, 0.5, "Hello"),), lang=lang, captions=captions)
    write_video("", lessons, path := tmp_path / "cues.mp4")
    with read_media(path) as video:
        on = [stream.type for stream in video.streams if stream.disposition & av.stream.Disposition.default]
        assert on == ["video", "audio"] + ["subtitle"] * (not captions)
        assert video.streams.subtitles[0].language == code
        assert video.streams.subtitles[0].codec_context.extradata[6:10] == b"\0\0\0\xbf"  # Its box, as RGBA.
        assert [text.dialogue for p in video.demux(subtitles=0) for text in p.decode() if text.dialogue] == [
            b"Hello"
        ] * 2


RED_AT = """([time, rate]) => new Promise(resolve => {
  const video = document.querySelector("video"), canvas = new OffscreenCanvas(160, 90).getContext("2d");
  // The seeked event can come before the new frame does. This callback may first report an older frame.
  video.requestVideoFrameCallback(function read(now, { mediaTime }) {
    if (Math.abs(mediaTime - time) > 1 / rate) return video.requestVideoFrameCallback(read);
    canvas.drawImage(video, 0, 0);
    resolve(canvas.getImageData(150, 45, 1, 1).data[0]);
  });
  setTimeout(resolve, 20000, "no frame");
  video.currentTime = time;
})"""


def test_chromium_seeks_across_joins_and_plays_to_the_end(lecture, browser):
    with browser.new_page() as page:
        page.set_content(
            f'<video muted src="data:video/mp4;base64,{b64encode(lecture.read_bytes()).decode()}">'
        )
        page.wait_for_function("document.querySelector('video').readyState == 4")
        reds = {92: 3 * 17, 91: 3 * 38, 30: 3 * 31, 31: 3 * 23, 54 + 6: 255, 53: 3 * 23, 54: 3 * 38}
        for frame, red in reds.items():
            assert page.evaluate(RED_AT, [(frame + 0.5) / RATE, RATE]) == pytest.approx(red, abs=6)
        page.eval_on_selector("video", "video => { video.playbackRate = 4; video.play() }")
        page.wait_for_function("document.querySelector('video').ended")
