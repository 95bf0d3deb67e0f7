"""Verdicts of seeded random problems, against brute force."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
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
