"""Schedules, warm-up, noise, and steps that are taken on arrays."""

import csv
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gd_core import InputError, Objective, descend

BOWL = "x^2 + 4y^2 + xy"


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain(Objective):
    """Σ (i/n)xᵢ² + Σ sin(xᵢxᵢ₊₁)/4, for i from 1."""

    def value(self, *coords):
        x = np.array(coords)
        return float(x * x @ np.arange(1, len(x) + 1) / len(x) + np.sin(x[:-1] * x[1:]).sum() / 4)

    def gradient(self, *coords):
        x = np.array(coords)
        slopes, waves = 2 * x * np.arange(1, len(x) + 1) / len(x), np.cos(x[:-1] * x[1:]) / 4
        slopes[:-1] += waves * x[1:]
        slopes[1:] += waves * x[:-1]
        return tuple(slopes.tolist())


def down_a_chain(size, lr, steps, **method):
    f = Chain(variables=tuple(f"x{i}" for i in range(size)), text="chain")
    return descend(f, np.linspace(-1, 2, size), lr, steps, **method)


def torch_rows():
    """PyTorch 2.13 after 40 steps down a Chain, in float64, with momentum 0.9 and weight decay 0.3.

    The schedules are CosineAnnealingLR(40), StepLR(10, 0.5), ExponentialLR(0.01^(1/40)) and, for sqrt,
    LambdaLR. The warm-up is a LambdaLR that multiplies their rate.
    """
    with Path(__file__).with_name("torch_schedules.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("row", torch_rows(), ids=lambda row: "-".join(list(row.values())[:4]))
def test_torchs_figures(row):
    method = {"optimizer": row["optimizer"], "schedule": row["schedule"], "warmup": int(row["warmup"])}
    method["weight_decay"] = 0.3 if row["optimizer"] == "adamw" else None
    run = down_a_chain(int(row["size"]), float(row["lr"]), 40, **method)
    expected = [float(row[key]) for key in ("last_rate", "first", "last", "loss")]
    assert_allclose([run.rates[-1], *run.points[-1, [0, -1]], run.losses[-1]], expected, rtol=1e-9)


@pytest.mark.parametrize("schedule", ["cosine", "step", "exponential"])
def test_a_schedule_keeps_the_length_that_it_was_planned_for(schedule):
    def planned(steps):
        return descend(BOWL, (-2, 1), 0.05, steps, optimizer="momentum", schedule=schedule, warmup=3)

    run, untouched = planned(40), planned(40)
    assert run.outcome
    for other in run.continued(10).continued(40), run.continued(900).continued(40), run:
        assert_array_equal(other.points, untouched.points)
    assert_array_equal(run.opening(10).rates, untouched.rates[:10])
    assert planned(10).rates[-1] < run.opening(10).rates[-1] / 2


@pytest.mark.parametrize(
    "method",
    [
        {"optimizer": "bfgs"},
        {"optimizer": "cg"},
        {"optimizer": "momentum", "line_search": "backtracking"},
        {"optimizer": "adam", "noise": 0.5, "warmup": 9},
    ],
)
def test_a_run_is_the_same_in_one_go_or_in_pieces(method):
    whole, pieces = (descend(f"{BOWL} + abs(x - y)", (-2, 1), 0.5, steps, **method) for steps in (300, 0))
    for steps in range(0, 301, 20):
        pieces = pickle.loads(pickle.dumps(pieces)).continued(steps)
    assert_array_equal(pieces.points, whole.points)


@pytest.mark.parametrize("optimizer", ["momentum", "adam", "cg", "bfgs"])
@pytest.mark.parametrize("size", [30, 120])
def test_a_wide_run_can_show_any_of_its_steps(optimizer, size):
    run = down_a_chain(size, 0.01, 12, optimizer=optimizer)
    for t in (7, 3, 11, 0):
        stopped_there = down_a_chain(size, 0.01, t, optimizer=optimizer)
        assert run.workings(t) == stopped_there.workings(t)


@pytest.mark.parametrize(("optimizer", "size"), [("bfgs", 40), ("adam", 150)])
def test_a_runs_states_take_less_room_than_its_record(optimizer, size):
    run = down_a_chain(size, 0.01, 300, optimizer=optimizer)
    assert len(pickle.dumps(run.simulation)) < 3.5 * run.points.size * 8


def test_noise_is_normal_seeded_and_what_the_step_used():
    run, same, other = (descend("x - 2y", (0, 0), 1, 4000, noise=3, seed=seed) for seed in (1, 1, 2))
    errors = run.gradients - [1, -2]
    assert_allclose([*errors.mean(axis=0), *errors.std(axis=0)], [0, 0, 3, 3], atol=0.15)
    assert abs(np.corrcoef([*errors[1:].T, *errors[:-1].T]) - np.eye(4)).max() < 0.06
    assert_allclose(np.diff(run.points, axis=0), -run.gradients[:-1], atol=1e-9)
    assert run.points.tolist() == same.points.tolist() != other.points.tolist()


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"schedule": "linear"}, "Choose from constant, sqrt"),
        ({"schedule": "cosine", "decay": True}, "not both"),
        ({"warmup": -1}, "warm-up must be a whole number"),
        ({"noise": -1}, "noise must be"),
        ({"noise": 1, "seed": -1}, "seed must be"),
        ({"weight_decay": 0.1}, "gd has no weight decay"),
    ],
)
def test_bad_input_names_its_cause(method, cause):
    with pytest.raises(InputError, match=cause):
        descend("x^2", 1, 0.1, 5, **method)
