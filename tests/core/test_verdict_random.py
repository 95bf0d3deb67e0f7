"""Verdicts of seeded random problems, against brute force."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from random_problems import Problems

from gd_core import Verdict, descend


@pytest.fixture(scope="module")
def problems():
    return Problems(seed=7, count=240)


@pytest.fixture(scope="module")
def runs(problems):
    return [descend(**problems.arguments(i)) for i in range(problems.count)]


def test_brute_force_agrees(problems, runs):
    assert list(problems.faults(runs, steps=10_000)) == []


def test_few_are_undecided_and_every_kind_turns_up(runs):
    counts = Counter(run.verdict for run in runs)
    assert counts[Verdict.UNDECIDED] <= 0.03 * len(runs)
    assert set(counts) >= set(Verdict) - {Verdict.UNDECIDED, Verdict.LEFT_DOMAIN, Verdict.PLATEAU}


def test_brute_force_catches_wrong_verdicts(problems, runs):
    def calls_it_oscillating(run):
        outcome = replace(run.outcome, verdict=Verdict.OSCILLATING)
        return SimpleNamespace(
            outcome=outcome, verdict=outcome.verdict, points=run.points, stopped_early=run.stopped_early
        )

    assert len(list(problems.faults(map(calls_it_oscillating, runs), steps=2500))) > len(runs) / 2


@pytest.mark.parametrize("seed", range(40))
def test_repeated_roots_of_the_slope(seed):
    """Small steps stop at the first root of f′ downhill: a minimum if it is odd, an inflection if even."""
    rng = np.random.default_rng(seed)
    roots, repeats = rng.choice(np.arange(-3, 4), 2, replace=False), rng.integers(1, 4, 2)
    slope = rng.choice([-1, 1]) * Polynomial.fromroots(np.repeat(roots, repeats))
    start, (height, width) = rng.integers(-4, 4) + 0.4, 10.0 ** rng.integers(-6, 7, 2)
    ahead = [root for root in roots if (root - start) * slope(start) < 0]
    root = min(ahead, key=lambda root: abs(root - start), default=None)
    curve = np.abs(slope.deriv()(np.linspace(start, start if root is None else root))).max() + 1
    terms = "+".join(f"{c}/{power + 1}*(x/{width})^{power + 1}" for power, c in enumerate(slope.coef))
    lr = 10 ** rng.uniform(-3, -0.2) / curve * width**2 / height
    outcome = descend(f"{height}({terms})", start * width, lr, 30).outcome

    if root is None:
        assert (outcome.verdict, outcome.loss_falls) == ("diverging", True)
    elif repeats[list(roots).index(root)] % 2:
        assert outcome.verdict in ("converging", "converged") or outcome.limit is None
        assert (outcome.limit or outcome.lower_ground)[0] / width == pytest.approx(root, abs=1e-3)
    else:
        assert outcome.verdict == "plateau"
        assert (outcome.limit or outcome.lower_ground)[0] / width == pytest.approx(root, abs=1e-3)
