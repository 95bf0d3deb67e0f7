import numpy as np
import pytest

from gd_video.look import Look, using
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

NAMES = ["gd", "momentum", "adagrad", "rmsprop", "adam"]
RATES = np.array([float(f"{rate:.2g}") for rate in np.logspace(-3, 0.5, 36)])


def curved(x, y):
    wall = y - x**2
    return (1 - x) ** 2 + 5 * wall**2, np.array([2 * (x - 1) - 20 * x * wall, 10 * wall])


def aligned(x, y):
    return x**2 + 100 * y**2, np.array([2 * x, 200 * y])


@np.errstate(all="ignore")
def losses(f, start, name, rates, steps):
    """A row for each step and a column for each rate, by the textbook's rules."""
    place, rows = np.outer(start, np.ones_like(rates)), []
    v = s = 0
    for t in range(1, steps + 2):
        loss, g = f(*place)
        rows.append(loss)
        v = 0.9 * v + g
        kept = {"rmsprop": 0.99, "adam": 0.999}.get(name)
        s = kept * s + (1 - kept) * g**2 if kept else s + g**2
        if name == "adam":
            direction = 0.1 * v / (1 - 0.9**t) / (np.sqrt(s / (1 - kept**t)) + 1e-8)
        else:
            direction = {"gd": g, "momentum": v}.get(name, g / (np.sqrt(s) + 1e-8))
        place = place - rates * direction
    return np.nan_to_num(rows, nan=np.inf, posinf=np.inf)


@np.errstate(all="ignore")
def tuned(f, start, steps, rates=RATES):
    return {name: losses(f, start, name, rates, steps)[-10:].mean(axis=0).min() for name in NAMES}


def ranked(scores):
    return sorted(scores, key=scores.get)


@pytest.fixture(scope="module")
def scene():
    with using(Look()):
        return storyboard(load_scene(course()["optimizers"]))


@pytest.mark.parametrize(
    ("column", "race", "winners"),
    [
        (0, (curved, (-1.2, 1.8), 25), {"gd"}),
        (1, (curved, (-1.2, 1.8), 100), {"momentum", "adam"}),
        (2, (aligned, (-2.2, 1.4), 100), {"adagrad", "rmsprop"}),
    ],
)
def test_the_table_gives_each_tuned_score_and_boxes_the_winners(scene, column, race, winners):
    board = next(board for board in scene.boards if board.has("table"))
    shapes = board.shapes_of(f"table.scores{column}")
    cells = {shape.name: shape for shape in shapes}
    for name, score in tuned(*race).items():
        if score < 1e-20:
            assert dict(cells[name].content.values) == {"power": -20}
        else:
            assert cells[name].content.value == pytest.approx(score, rel=1e-4)
    boxed = {shape.points[:4, 1].mean() for shape in shapes if shape.name == "winner"}
    assert boxed == {cells[name].at[1] for name in winners}


def test_each_shared_rate_has_the_winner_that_is_named(scene):
    captions = {beat.key: beat.caption for beat in scene.beats}
    for key, lr in ("shared", 0.01), ("unfair", 0.1):
        winner = ranked(tuned(curved, (-1.2, 1.8), 100, np.array([lr])))[0]
        assert f"{winner} wins" in captions[f"optimizers.{key}"].lower()


def test_the_strip_shows_a_lead_that_changes(scene):
    board = next(board for board in scene.boards if board.has("table"))
    curves = [losses(curved, (-1.2, 1.8), run.optimizer.name, np.array([run.lr]), 100) for run in board.runs]
    leaders = [NAMES[index] for index in np.hstack(curves)[1:].argmin(axis=1)]
    colours = {"gd": "ball", "momentum": "run1", "adam": "run2"}
    assert [cell.colour for cell in board.shapes_of("chart.lead")] == [colours[name] for name in leaders]
    assert (set(leaders), leaders[24]) == (set(colours), "gd")


@pytest.mark.parametrize("start", [(-1.2, 1.8), (-1.1, 1.7), (-1.3, 1.9)])
@pytest.mark.parametrize(("short", "long"), [(18, 90), (25, 100), (22, 120)])
def test_the_winners_survive_a_finer_grid_another_start_and_another_length(start, short, long):
    fine = np.logspace(-3, 0.5, 211)
    assert ranked(tuned(curved, start, short, fine))[0] == "gd"
    order = ranked(tuned(curved, start, long, fine))
    assert (set(order[:2]), order[2]) == ({"momentum", "adam"}, "gd")
    assert set(ranked(tuned(aligned, np.add(start, (-1, -0.4)), long, fine))[:2]) == {"adagrad", "rmsprop"}


@pytest.mark.parametrize("edit", [("sprint=25", "sprint=90"), ("x^2 + 100y^2", "(x + y)^2 + 100(x - y)^2")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    beats = storyboard(lesson("optimizers", edit)).beats
    assert beats
    assert not any(beat.key.startswith("optimizers.") for beat in beats)
