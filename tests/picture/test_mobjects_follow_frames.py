"""The mobjects that Manim draws, read back into data coordinates, against the functions themselves."""

import numpy as np
import pytest
from manim import LEFT, FadeIn, Scene, Square, Succession, config
from numpy.testing import assert_allclose
from playing import step_through

from gd_core import descend
from gd_core.geometry.window import PAGE_BOX
from gd_video import CurveBoard
from gd_video.checks.recording import computed_frames
from gd_video.picture import RunBoard

PARABOLA = (lambda x: x**2, lambda x: 2 * x)
QUARTIC = (lambda x: x**4 - 8 * x**3, lambda x: 4 * x**3 - 24 * x**2)
USUAL_LAYERS = ("plot.ball0", "plot.slope0", "plot.ground")


def on_page(board, layer, name):
    paths = [mark.points for mark in board.path_mobjects if (mark.layer, mark.path.name) == (layer, name)]
    return [path[:, :2] * (1, -1) * PAGE_BOX.width / config.frame_width + PAGE_BOX.centre for path in paths]


def middle(points):
    return (points.min(axis=0) + points.max(axis=0)) / 2


def boards_of(scene_class, visit, fps=5):
    def each(moment):
        for board in moment.scene.boards:
            if moment.changed and isinstance(board, RunBoard):
                visit(board, moment.scene.beats[-1].key)

    step_through(scene_class, each, fps=fps)


@pytest.mark.parametrize(
    ("name", "function", "layers"),
    [
        ("first_steps", PARABOLA, USUAL_LAYERS),
        ("tangent", PARABOLA, USUAL_LAYERS),
        ("oscillation", PARABOLA, USUAL_LAYERS),
        ("overshoot", PARABOLA, USUAL_LAYERS),
        ("plateau", QUARTIC, ("plot.run", "plot.run", "plot.curve")),
    ],
)
def test_ball_on_the_curve_and_tangent_at_the_true_slope(lesson, name, function, layers):
    f, slope = function
    ball_layer, slope_layer, curve_layer = layers
    checked = set()

    def visit(board, _):
        view, step = board.view, board.dials["step"]
        run = board.runs[board.dials["shown"]] if name == "plateau" else board.read().runs[0]
        if board.frame.get(ball_layer, [0])[0] < 1 or run.objective.value(7) != f(7):
            return
        if board.dials.get("following"):  # The plateau is magnified.
            return
        tangents = on_page(board, slope_layer, "tangent")
        assert tangents or step < 1 or step % 1 == 0, "every step has its tangent"
        if step % 1 > 0.4 or not tangents or not np.ptp(tangents[0], axis=0).any():  # Not grown yet.
            return
        x = run.points[int(step), 0]
        expected = view.to_page((x, f(x)))
        [ball], [tangent], curves = (
            on_page(board, ball_layer, "ball"),
            tangents,
            on_page(board, curve_layer, "curve"),
        )
        assert_allclose(middle(ball), expected, atol=0.01)
        along = tangent[-1] - tangent[0]
        assert np.arctan2(-along[1], along[0]) == pytest.approx(
            np.arctan(slope(x) * view.scale[1] / view.scale[0]), abs=1e-6
        )
        assert abs(np.linalg.det([along / np.hypot(*along), expected - tangent[0]])) < 0.01
        assert curves or name == "first_steps"  # It hides the curve.
        assert all(abs(np.interp(expected[0], *curve.T) - expected[1]) < 1 for curve in curves)
        checked.add(int(step))

    boards_of(lesson(name), visit, fps=10 if name == "tangent" else 5)
    assert len(checked) >= (3 if name == "oscillation" else 10)


def test_the_red_circle_is_round_and_the_step_ends_on_its_rim(lesson):
    beats = set()

    def visit(board, beat):
        circles, probes = on_page(board, "plot.circle", "circle"), on_page(board, "plot.probe", "probe")
        if not (circles and probes) or board.dials["step"]:
            return
        centre, scale = board.view.to_page((-2, 1)), board.view.scale[0]
        radius = board.dials["lr"] * 80**0.5 * scale
        assert_allclose(np.hypot(*(circles[0] - centre).T), radius, rtol=1e-3)
        assert np.hypot(*(middle(probes[0]) - centre)) == pytest.approx(radius)
        if beat not in ("taylor.question", "taylor.zoom", "taylor.shadow", "taylor.opposite"):
            lr = board.dials["lr"]
            assert_allclose(board.view.to_data(middle(probes[0])), (-2 + 4 * lr, 1 - 8 * lr), atol=1e-9)
            beats.add(beat)

    boards_of(lesson("taylor"), visit, fps=1)
    assert {"taylor.rule", "taylor.check", "taylor.away"} <= beats


@pytest.mark.parametrize("name", ["overshoot", "plateau"])
def test_two_frame_rates_agree_at_shared_times(lesson, name):
    slow, fast = {}, {}
    for fps, frames in ((0.5, slow), (1.5, fast)):
        computed_frames(
            lesson(name), fps, lambda frame, frames=frames: frames.update({frame["time"]: frame["shapes"]})
        )
    assert len(slow) > 20
    assert all(fast[time] == shapes for time, shapes in slow.items())


def test_a_board_is_an_ordinary_mobject_in_a_plain_scene():
    board = CurveBoard(descend("x^2", start=-3, lr=0.25, steps=2))
    landing = board.view.to_page((-1.5, 2.25))

    class Plain(Scene):
        def construct(self):
            self.play(FadeIn(board), FadeIn(Square()))
            self.play(board.animate.scale(0.5).shift(LEFT))
            self.play(Succession(board.draw_tangent(), board.hop()))

    step_through(Plain, lambda _: None, fps=3)
    expected = (landing - PAGE_BOX.centre) / 2 + PAGE_BOX.centre - (PAGE_BOX.width / config.frame_width, 0)
    assert_allclose(middle(on_page(board, "plot.ball0", "ball")[0]), expected, atol=0.01)
