"""The plane of a run of many parameters, and the loss on it."""

import gc
import re
import tracemalloc
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import rosen

from gd_core import InputError, descend, recorded
from gd_core.frames import Chart
from gd_core.geometry import Box, Viewport, Window
from gd_core.plane import Plane, principal
from gd_core.plane.sampled_loss import sample_surface
from gd_core.plane.shadows import shadows_of
from gd_video.picture.landscape import _axis_titles
from gd_video.text.words import catalogue

BOX = Box(0, 0, 900, 600)
CURVATURES = np.geomspace(0.05, 1, 8)
DOCS = (Path(__file__).parents[2] / "docs/recorded-runs.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", DOCS, re.DOTALL)


def bowl(theta):
    return CURVATURES @ theta**2 / 2


def on_bowl(lr, steps=40):
    return recorded((1 - lr * CURVATURES) ** np.arange(steps + 1)[:, None], bowl)


def falling(points):
    return recorded(points, losses=np.linspace(2, 1, len(points)))


def assert_is_that_of_the_svd(plane, points, tolerance=1e-9):
    points = np.asarray(points, float)
    _, spreads, directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    assert plane.shares == pytest.approx(spreads[:2] ** 2 / np.sum(spreads**2), abs=1e-9)
    assert np.abs(plane.directions @ directions[:2].T) == pytest.approx(np.eye(2), abs=tolerance)


def test_it_is_scikit_learns_pca():
    # From sklearn.decomposition.PCA(2, svd_solver="full") in scikit-learn 1.9.1.
    components = [
        [0.507246934591, 0.225057440658, 0.497492092896, 0.444137244642, 0.497286055687],
        [0.823660855289, -0.135199366887, -0.510676894, -0.095643848285, -0.182661684207],
    ]
    t, k = np.arange(30)[:, None], np.arange(1, 6)
    plane = Plane.through(falling(np.sin(k * t / 9) / k + t / 20))
    assert plane.shares == pytest.approx((0.74559021603, 0.133259838001), abs=1e-9)
    assert np.abs(plane.directions @ np.transpose(components)) == pytest.approx(np.eye(2), abs=1e-9)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(200, 50), (20, 700), (3, 3)])
def test_even_noise_has_the_directions_of_the_svd(shape, dtype):
    points = (1000 + np.random.default_rng(1).normal(size=shape)).astype(dtype)
    assert_is_that_of_the_svd(Plane.through(falling(points)), points)


def test_so_has_a_table_that_is_too_large_to_solve_directly(monkeypatch):
    monkeypatch.setattr(principal, "_LARGEST_MATRIX", 10)
    points = np.random.default_rng(2).normal(size=(60, 40))
    assert_is_that_of_the_svd(Plane.through(falling(points)), points, 1e-7)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_size_of_the_numbers_does_not_matter(scale):
    points = np.random.default_rng(3).normal(size=(12, 5))
    assert_is_that_of_the_svd(Plane.through(falling(points * scale)), points)


def test_several_runs_are_pooled_and_the_plane_passes_through_the_lowest_end():
    runs = [on_bowl(0.3), on_bowl(1.5, 25)]
    plane = Plane.through(runs)
    assert_is_that_of_the_svd(plane, np.vstack([run.points for run in runs]))
    assert np.array_equal(plane.lift(0, 0), runs[1].points[-1])
    own = runs[0].points
    assert plane.share_of(runs[0]) == pytest.approx(
        (own @ plane.directions.T).var(0).sum() / own.var(0).sum()
    )


def test_two_parameters_keep_their_own_plane():
    points = np.array([(1.0, 5), (2, 3), (4, 4)])
    plane = Plane.through(falling(points))
    assert np.array_equal(plane.project(points), points)
    assert plane.share == pytest.approx(1)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("size", [3, 40])
def test_a_straight_path_lies_across(size, dtype):
    points = np.linspace(np.zeros(size), np.arange(1, size + 1), 9).astype(dtype)
    shadows = shadows_of([falling(points)], BOX)
    assert shadows.plane.directions @ shadows.plane.directions.T == pytest.approx(np.eye(2))
    length = np.linalg.norm(points[-1])
    assert shadows.runs[0].points == pytest.approx(np.linspace((-length, 0), (0, 0), 9), abs=1e-4)
    assert np.divide(*Viewport(BOX, shadows.window).scale) == pytest.approx(1)


def test_a_run_at_rest_is_drawn_on_its_first_two_parameters():
    shadows = shadows_of([descend("(x - 0.1)^2 + 2y^2 + 3z^2", [0.1, 0, 0], 0.1, 5)], BOX)
    assert shadows.plane.shares == (0, 0)
    assert shadows.ground.value(0.3, 0.2) == pytest.approx(0.09 + 0.08)


@pytest.mark.parametrize("widths", [(3, 4), (1, 1)])
def test_runs_without_a_common_plane_are_refused(widths):
    with pytest.raises(InputError, match="same number of parameters, two or more"):
        Plane.through([falling(np.arange(3.0 * width).reshape(3, width)) for width in widths])


@pytest.mark.parametrize(
    "stray",
    [
        on_bowl(2.2),
        on_bowl(1e3),
        recorded(np.linspace(np.ones(8), np.full(8, 500), 9), losses=np.full(9, 1.4)),
        recorded(2.0 ** np.arange(30)[:, None] * np.ones(8), losses=-(4.0 ** np.arange(30))),
    ],
    ids=["slowly", "at once", "with a bounded loss", "downhill"],
)
def test_a_diverging_run_decides_neither_the_plane_nor_the_window(stray):
    good = [on_bowl(0.3), on_bowl(1.5)]
    alone, among = shadows_of(good, BOX), shadows_of([stray, *good], BOX)
    assert np.array_equal(among.plane.directions, alone.plane.directions)
    assert among.window == alone.window
    inside = among.window.holds(among.runs[0].points)
    assert inside[:-1].all()
    assert not inside[-1]


def test_a_run_that_is_slow_or_goes_far_to_good_purpose_does_not_stray():
    assert Plane.through([on_bowl(1e-4), on_bowl(0.5), on_bowl(1.9)]).counts == (41, 41, 41)


def test_a_lone_run_that_blows_up_is_fitted_before_it_does():
    calm = on_bowl(0.5).points
    plane = Plane.through(recorded(np.vstack([calm, 10.0 ** np.arange(1, 9)[:, None] * calm[0]]), bowl))
    assert_is_that_of_the_svd(plane, calm)


@pytest.mark.parametrize(("shape", "dtype"), [((200, 5000), "float32"), ((5000, 100), "float64")])
def test_the_points_are_not_copied(shape, dtype):
    points = np.random.default_rng(0).normal(size=shape).cumsum(axis=0).astype(dtype)
    run = replace(falling(points), points=points)
    Plane.through(on_bowl(0.5))  # SciPy's import is not counted.
    tracemalloc.start()
    Plane.through(run).project(run.points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * run.points.nbytes


def test_nothing_keeps_a_run_once_its_owner_has_let_go():
    run = on_bowl(0.5)
    shadows_of([run], BOX)
    gone, run = weakref.ref(run), None
    gc.collect()
    assert gone() is None


def test_the_contours_are_the_true_loss_on_the_plane():
    shadows = shadows_of([on_bowl(0.7)], BOX)
    window = shadows.window
    places = np.random.default_rng(0).uniform(
        (window.left, window.bottom), (window.right, window.top), (50, 2)
    )
    true = np.array([bowl(shadows.plane.lift(*place)) for place in places])
    assert shadows.ground.values(*places.T) == pytest.approx(true.clip(min=shadows.ground.heights.min()))


@pytest.mark.parametrize(
    ("loss", "tolerance"),
    [
        (lambda a, b: rosen([a, b]) + 1, 1e-6),
        (lambda a, b: np.exp(9 * a) + np.exp(-9 * a) + b * b, 0.1),
        (lambda a, b: 1 + np.logaddexp(0, 4 * (a + b)), 0.02),
    ],
    ids=["thin valley", "steep walls", "cross-entropy"],
)
def test_other_losses_are_interpolated_closely(loss, tolerance):
    places = np.random.default_rng(0).uniform(-2, 2, (300, 2))
    found = sample_surface(loss, Window(-2, 2, -2, 2)).values(*places.T)
    assert found == pytest.approx([loss(*place) for place in places], rel=tolerance)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_where_the_loss_is_not_finite_there_is_a_gap_and_the_rest_is_unharmed(bad):
    ground = sample_surface(lambda a, b: bad if a < 0 else a * a + b * b, Window(-1, 2, -1, 1))
    assert ground.has_gaps
    assert np.isnan(ground.value(-0.3, 0.2))
    slope = sample_surface(lambda a, b: bad if a < b else a + b, Window(-1, 2, -1, 1))
    assert slope.value(0.54, 0.46) == pytest.approx(1, rel=1e-3)
    assert ground.value(1.03, 0.47) == pytest.approx(1.03**2 + 0.47**2, rel=1e-3)
    assert np.isnan(sample_surface(lambda a, b: bad, Window(-1, 2, -1, 1)).value(0, 0))


def test_a_long_chart_keeps_its_spikes():
    losses = np.ones(100_000)
    losses[[31_337, 77_777]] = 9, 0.1
    points = Chart((losses,)).line(0, len(losses), "ball", large=True).points.tolist()
    assert len(points) < 1000
    assert [31_337, 9] in points
    assert [77_777, 0.1] in points


@pytest.mark.parametrize("code", [code for code in EXAMPLES if "animate(" not in code], ids=len)
def test_the_manuals_examples(code):
    assert "assert " in code
    exec(code, {})


def test_the_axes_shares_add_up_to_the_planes():
    spokes = np.diag(np.sqrt([0.633, 0.304, 0.063]))
    run = recorded(np.vstack([spokes, -spokes]), losses=np.ones(6))
    titles = map(catalogue().say, _axis_titles(Plane.through(run), run))
    assert list(titles) == ["direction 1 (63%)", "direction 2 (31%)"]  # of 94%


def test_points_that_are_all_nan_are_not_blamed_on_a_missing_copy():
    with pytest.raises(InputError, match="NaN"):
        recorded(np.full((5, 3), np.nan), f=lambda theta: theta @ theta)
