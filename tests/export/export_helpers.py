"""Scenes and probes that the tests of decks and extras share."""

import io

import av
import numpy as np

from gd_video.export.deck import make_deck
from gd_video.sources import resolve

TITLE = '#read("x") <b> 第三週 $title'
CAPTIONS = [
    '#read("x") $5 a // b <b> --> {x} "q" it\'s &amp; \\N',
    "</script></body> <!-- 損失函數",
    "The end",
]
SCRIPT = '</button><b> It falls by −1. #read("x") $5 &amp; 損失'  # Of the second beat only.

# x goes 4, -2, 1, -0.5, 0.25. The beats last 3 s or more before they are squeezed into 3 s in all.
OWN = f"""
from gd_core import descend
from gd_video import CurveBoard, LectureScene
from manim import DOWN, RED, RIGHT, Square

class Own(LectureScene):
    def construct(self):
        mark = Square(1, color=RED, fill_opacity=1).shift(3 * RIGHT + 2 * DOWN)
        self.add(CurveBoard(descend("x^2", start=4, lr=0.75, steps=4)), mark)
        self.title({TITLE!r})
        for caption in {CAPTIONS!r}:
            with self.beat(caption, script={SCRIPT!r} * (caption == {CAPTIONS[1]!r})):
                self.play(mark.animate.shift(RIGHT))
"""
PLAIN = """
from manim import Dot, Scene

class Plain(Scene):
    def construct(self):
        self.add(Dot())
        self.wait(0.4)
"""


def deck_of(names, path, look=None, **options):
    def source(name):
        short = {} if name.endswith("plain.py") else {"seconds": 3}  # A plain scene's length cannot be set.
        return resolve([name], short | (look or {}))[0]

    make_deck(list(map(source, names)), path, quality="l", **options)
    return path


def frames_of(video):
    with av.open(io.BytesIO(video) if isinstance(video, bytes) else video) as container:
        return np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)])


def worst_tile(first, second):
    """The largest mean difference over tiles 16 pixels square."""
    difference = np.abs(first.astype(int) - second)[:480, :848]
    return difference.reshape(30, 16, 53, 16).mean(axis=(1, 3)).max()
