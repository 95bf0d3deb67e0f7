"""What is chosen for schedules, warm-up, noise, searches and weight decay, on seeded bowls.

GD_PROPERTY_CASES raises the number of seeded problems.
"""

import os

import numpy as np
import pytest

from gd_video.sources.options import Options
from gd_video.sources.problems import problem_from

pytestmark = pytest.mark.filterwarnings("error")

METHODS = [
    {"schedule": "cosine"},
    {"schedule": ["constant", "step", "exponential"]},
    {"schedule": "cosine", "warmup": 10, "optimizer": "adam"},
    {"schedule": "exponential", "steps": 60},
    {"warmup": [0, 40]},
    {"noise": 0.5},
    {"noise": 2, "schedule": ["constant", "cosine"]},
    {"optimizer": "adadelta"},
    {"optimizer": ["adam", "adamw"]},
    {"optimizer": ["gd", "bfgs", "cg"]},
    {"line_search": ["none", "exact", "backtracking"]},
]


def bowl(seed):
    """A formula whose least value is 0: a quadratic, perhaps with a quartic wall."""
    rng = np.random.default_rng(seed)
    (a, b), (p, q) = rng.uniform(0.5, 5, 2).round(1), rng.integers(-3, 4, 2)
    return f"{a}(x - {p})^2" + f" + {b}(y - {q})^2" * (seed % 3 > 0) + f" + 0.1(x - {p})^4" * (seed % 2)


@pytest.mark.parametrize("seed", range(int(os.environ.get("GD_PROPERTY_CASES", "22"))))
def test_every_run_descends_and_gets_there_in_a_readable_number_of_steps(seed):
    method = METHODS[seed % len(METHODS)]
    for run in problem_from(Options.checked({"f": bowl(seed), **method})).runs:
        assert run.losses.max() <= 1.1 * run.losses[0]
        assert run.losses[-1] <= (0.05 if run.noise else 0.01) * run.losses[0]
        assert 1.5 * run.schedule.warmup <= run.steps <= 500


def test_three_rates_under_a_schedule_bear_out_their_labels():
    problem = problem_from(Options.checked({"f": "x^2", "start": 3, "lr": "auto", "schedule": "cosine"}))
    small, good, large = (run.losses[-1] / 9 for run in problem.runs)
    assert problem.auto_rates
    assert good < 0.01 < 0.15 < min(small, large)
