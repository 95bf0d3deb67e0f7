"""Every equation and rule that a lesson shows is worked out, and must be true.

No baseline is read here, so a wrong formula still fails after `gd-video check --update`. What each symbol
stands for is given below from a closed form, or from the run's recorded points.
"""

import re
from collections import defaultdict

import numpy as np
import pytest
from typst_reader import RELATION, is_true

from gd_core.frames.text import Maths
from gd_scenes import COURSE
from gd_video.render.api import step_through

# A line with no numbers holds at any step. At this one no velocity is 0, and no sum has a single term.
ANY_STEP = 2


def on_a_curve(board, name, text, t):
    run = board.runs[text.startswith("run1(x)")].continued(t + 10)
    (x, after), slope = run.points[t : t + 2, 0], run.objective.gradient(run.points[t, 0])[0]
    meanings = {
        "x": x,
        "f'(x)": slope,
        "eta": run.lr,
        "Delta x": after - x,
        "t": t,
        "eta_t": (x - after) / slope,
    }
    for step in range(10):
        meanings |= {f"x_({step})": run.points[step, 0], f"eta_({step})": run.lr / (step + 1) ** 0.5}
    return meanings, {"x": after}


def tangent(board, name, text, t):
    meanings, after = on_a_curve(board, name, text, t)
    # The tangent to x² at x₀ is y = 2x₀x − x₀², here at x = 0.7.
    x0 = meanings["x"]
    own = {"x": 0.7, "y": 1.4 * x0 - x0**2, "a": 2 * x0, "b": -(x0**2), "x_0": x0, "f(x_0)": x0**2}
    return meanings | own | {"f'(ball(x_0))": 2 * x0}, after


def newton(board, name, text, t):
    x = board.run.points[t, 0]
    # On x³ − 3x Newton's method goes to (x + 1/x)/2. In the series, d is any small offset.
    landing = (x + 1 / x) / 2
    d = landing - x if name != "line" else 0.01 if "f''" in text else 1e-4
    values = {
        "f(x)": x**3 - 3 * x,
        "f'(x)": 3 * x * x - 3,
        "f''(x)": 6 * x,
        "f(x + d)": (x + d) ** 3 - 3 * (x + d),
    }
    return {"x": x, "d": d, **values}, {"x": landing}


def taylor(board, name, text, t):
    # L = θ₁² + 4θ₂² about (−2, 1). Lines that have no v stay on θ₂ = 1.
    near = 0.3 if "L''" in text else 1e-3
    one, two = -2 + near, 1 + 0.7 * near * ("v" in re.findall(r"\w+", text))
    meanings = {"a": -2, "b": 1, "s": 8, "L(a, b)": 8, "u": -4, "v": 8, "L''": 2, "dots.c": 0, "eta": 0.05}
    meanings |= {"partial L slash partial theta_1": -4, "partial L slash partial theta_2": 8}
    meanings |= {"theta_1": one, "theta_2": two, "L": one**2 + 4 * two**2, "theta": board.run.points[1]}
    return meanings | {"r": np.hypot(*(board.run.points[1] - board.run.points[0]))}, {}


def regression(board, name, text, t):
    x, y, (b, w) = board.dataset.x, board.dataset.y, board.run.points[t]

    def loss(b, w):
        return np.mean((b + w * x - y) ** 2)

    by_b, by_w = (loss(b + 1, w) - loss(b - 1, w)) / 2, (loss(b, w + 1) - loss(b, w - 1)) / 2
    meanings = {"b": b, "w": w, "x_i": x, "y_i": y, "n": len(x), "L": loss(b, w), "eta": board.run.lr}
    meanings |= {
        "(partial L) / (partial b)": by_b,
        "(partial L) / (partial w)": by_w,
        "nabla L": np.array([by_b, by_w]),
    }
    return meanings, dict(zip("bw", board.run.points[t + 1], strict=True))


def in_a_plane(board, name, text, t):
    run = board.runs[text.startswith("run1((x") or (name == "rate" and not board.showing("plot.ball0"))]
    meanings = dict(zip("xy", run.points[t], strict=True))
    meanings |= {"eta": run.lr, "nabla f": np.array(run.objective.gradient(*run.points[t]))}
    return meanings, dict(zip("xy", run.points[t + 1], strict=True))


def saddle(board, name, text, t):
    x, y = board.runs[1].points[5]
    return {"x": x, "y": y, "nabla f{at}": np.zeros(2)}, dict(zip("xy", board.runs[1].points[6], strict=True))


def momentum(board, name, text, t):
    meanings, after = in_a_plane(board, name, text, t)
    last, coming = np.diff(board.run.points, axis=0, prepend=board.run.points[:1])[t : t + 2]
    return meanings | {"beta": 0.5, "v": coming if name == "move" else last}, after | {"v": coming}


def adagrad(board, name, text, t):
    meanings, after = in_a_plane(board, name, text, t)
    w = board.run.points[:, 0]
    slopes = 2 * w[: t + 1]
    own = {"w": w[t], "g": slopes[-1], "t": t, "sum slope(g)^2": (slopes**2).sum()}
    own |= {'"rms"': np.sqrt(np.mean(slopes**2)), "eta_t": 2 / (t + 1) ** 0.5}
    return meanings | own, after | {"w": w[t + 1]}


def best_step(board, name, text, t):
    # 0.25w₁² from −4, and 4w₂² from −1. Their slopes are sampled at ±0.5 and ±1.
    case = "1" in name
    if "dots.c" in text:
        return {"eta": 3, "dots.c": sum(g * g for g in ((0.001, 0.003, 0.002), (20.9, 31.7, 12.1))[case])}, {}
    if "eta" in text:
        # Adagrad's step at a rate of 3, after the slopes 12 and −5.
        return {"eta": 3, "g": -5, "sum slope(g)^2": 169, "sum g^2": 169, "Delta w": 15 / 13}, {}
    return {"f'": -2, "f''": 0.5, "Delta w": 4, "sum slope(g)^2": 2.5 * (0.5, 8)[case] ** 2}, {}


def feature_scaling(board, name, text, t):
    return {"eta": board.run.lr}, {}


def optimizers(board, name, text, t):
    run = board.runs[int(name[4])]
    return {"eta": run.lr, "beta": 0.99 if run.optimizer.name == "rmsprop" else 0.9}, {}


MEANINGS = defaultdict(lambda: on_a_curve) | {
    own.__name__: own
    for own in (
        tangent,
        newton,
        taylor,
        regression,
        saddle,
        momentum,
        adagrad,
        best_step,
        feature_scaling,
        optimizers,
    )
}


def statements(board):
    """Each formula on the board, with its layer's name. One that starts with "" goes on from the last."""
    shown = [
        (layer, shape)
        for layer, (_, shapes) in board.frame.items()
        for shape in shapes
        if isinstance(getattr(shape, "content", None), Maths) and layer not in ("problem", "definition")
    ]
    found = []
    for layer, shape in sorted(shown, key=lambda each: (not each[0].startswith("panel"), each[1].at[1])):
        text, values = shape.content.text, dict(shape.content.values)
        if not text.startswith('""'):
            found.append((layer.removeprefix("panel."), re.sub(r"^\w : ", "", text), values))
        elif found:
            name, above, known = found.pop()
            found.append((name, above + text[2:], known | values))
    return [(name, part, values) for name, text, values in found for part in text.split(", quad ")]


def verdicts(name, scene_class):
    """Whether each of a lesson's statements is true, by its text and numbers."""
    found = {}

    def visit(moment):
        # A line is read once it has been written whole, and not while another fades.
        for board in moment.scene.boards if moment.changed else ():
            if any(0 < fade < 1 for layer, (fade, _) in board.frame.items() if layer.startswith("panel")):
                continue
            for layer, text, values in statements(board):
                key = text, repr(values)
                if RELATION.search(text) and key not in found:
                    has_numbers = values or text.endswith("approx 0")
                    t = board.read().reached if has_numbers and "step" in board.dials else ANY_STEP
                    found[key] = is_true(text, values, *MEANINGS[name](board, layer, text, t))

    step_through(scene_class, visit, fps=2.5)
    return found


@pytest.mark.parametrize("name", COURSE)
def test_all_that_a_lesson_writes_is_true(lesson, name):
    found = verdicts(name, lesson(name))
    assert found or name in ("two_minima", "sgd")
    assert [statement for statement, true in found.items() if not true] == []


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("newton", "d = - {ratio}", "d = + {ratio}"),
        ("newton", '"" + 1/2', '"" - 1/2'),
        ("regression", "2 ({ERROR}) thin x_i", "2 ({ERROR})"),
        ("momentum", '("" - eta', '("" + eta'),
        ("momentum", "{at} + ball(v)", "{at} - ball(v)"),
        ("adagrad", "/ run3(t + 1)", "/ run3(t + 2)"),
        ("taylor", "approx s + slope(u)", "approx s - slope(u)"),
        ("taylor", "(a, b)) - eta", "(a, b)) + eta"),
        ("tangent", "curve(f(x_0)) - slope(a)", "curve(f(x_0)) + slope(a)"),
        ("decay", 'sqrt(t + 1)"', 'sqrt(t)"'),
        ("best_step", "slope(abs(f')) / rim(f'')", "rim(f'') / slope(abs(f'))"),
    ],
)
def test_a_wrong_formula_is_caught(lesson, name, right, wrong):
    assert not all(verdicts(name, lesson(name, (right, wrong))).values())
