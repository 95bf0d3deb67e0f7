"""Scenes and probes that the renderer's tests share."""

import av
import numpy as np
from manim import BLUE, RED, RIGHT, UP, WHITE, Dot, Square, tempconfig

from gd_video.render.scene import FastScene

SMALL = {"pixel_width": 480, "pixel_height": 270, "frame_rate": 10, "progress_bar": "none"}


class TwoBeats(FastScene):
    """3 s: a move and a hold, then from 1.6 s a hold, a move and a hold."""

    exact_timing = True

    def construct(self):
        self.camera.background_color = WHITE
        ball = Dot(radius=0.5, color=RED)
        self.add(Square(3, color=BLUE, fill_opacity=1).shift(-4 * RIGHT), ball)
        self.next_section("first")
        self.chapter("Bob's #1 = $5; <b> \\ 第三週")
        self.play(ball.animate.shift(3 * RIGHT), run_time=0.6, subcaption="Right")
        self.wait(1)
        self.next_section("second")
        self.chapter("Second")
        self.wait(0.4)
        self.play(ball.animate.shift(2 * UP), run_time=0.6)
        self.wait(0.4)


def render(scene_class, folder, **settings):
    """As `manim render` does it. Returns the path of what was made."""
    with tempconfig({**SMALL, "media_dir": str(folder), "verbosity": "ERROR", **settings}):
        scene = scene_class()
        scene.render()
    return scene.renderer.file_writer.final_file_path


def decoded(path, pixel_format="rgb24"):
    with av.open(path) as container:
        # Stop at the least flaw in the stream, where a player would hide it.
        container.streams.video[0].codec_context.options = {"err_detect": "bitstream+buffer+explode"}
        return [frame.to_ndarray(format=pixel_format) for frame in container.decode(video=0)]


def keyframes(path):
    with av.open(path) as container:
        return [index for index, frame in enumerate(container.decode(video=0)) if frame.key_frame]


def difference(first, second):
    return np.abs(first.astype(np.int16) - second)


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())
