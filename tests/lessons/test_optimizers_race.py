from dataclasses import replace

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story

from gd_core import descend
from gd_core.optimizers.adaptive import Adam
from gd_core.swarm import Method, sunflower
from gd_core.swarm_race import METHODS, RATES, last_arrivals, tuned, valley
from gd_core.valleys import turned

FORMULAS = {0: "x^2 + 100y^2", 45: "(x + y)^2/2 + 50(y - x)^2"}


def by_descend(formula, start, method, lr, steps=400):
    if method.name == "adam":
        return descend(formula, start, lr, steps, optimizer=Adam(method.beta, method.beta2))
    return descend(formula, start, lr, steps, optimizer=method.name, beta=method.beta or None)


def arrival(run):
    return np.flatnonzero(np.hypot(*run.points.T) > 0.1)[-1] + 1


def counts(beat):
    shapes = beat_ends("optimizers")[beat].shapes
    return {name: getattr(shapes.get(f"scores.{name}/{name}"), "content", None) for name in METHODS}


@pytest.mark.parametrize("name", METHODS)
def test_the_swarm_takes_the_steps_that_descend_takes(name):
    race = tuned(100, 45, 30)
    run = by_descend(FORMULAS[45], race.starts[3], *race.entries[name])
    assert race.paths[name][:20, 3] == pytest.approx(run.points[:20], abs=1e-5)


@pytest.mark.parametrize(("beat", "angle"), [("scaled", 0), ("fallback", 45)])
def test_each_count_is_that_of_the_slowest_start(beat, angle):
    race = tuned(100, angle, 30)
    for name, entry in race.entries.items():
        slowest = max(arrival(by_descend(FORMULAS[angle], start, *entry)) for start in race.starts)
        assert counts(beat)[name].value == slowest


@pytest.mark.parametrize(
    ("start", "lr", "winner"),
    [(sunflower(30, 2)[0], 1, "adagrad"), (sunflower(30, 2)[0], 0.008, "momentum"), ((0, 1.6), 0.008, "gd")],
)
def test_the_unfair_races_have_three_winners(start, lr, winner):
    runs = {name: by_descend(FORMULAS[0], start, methods[-1], lr) for name, methods in METHODS.items()}
    finished = {name: arrival(run) for name, run in runs.items() if not run.stopped_early}
    assert min(finished, key=finished.get) == winner


def test_the_unfair_winners_are_named():
    values = beat_ends("optimizers")["unfair"].values
    assert (values["first"].text, values["second"].text) == ("optimizer.adagrad", "optimizer.momentum")


def test_adagrads_rates_differ_only_along_the_axes():
    race = tuned(100, 0, 30)
    method, lr = race.entries["adagrad"]
    gradients = by_descend(FORMULAS[0], race.starts[0], method, lr).gradients[: int(race.steps["adagrad"])]
    x, y = race.adagrads_rates()
    assert (x, y) == pytest.approx(lr / np.sqrt((gradients**2).sum(axis=0)))
    shapes = beat_ends("optimizers")["upset"].shapes
    slanted = [dict(shapes[f"plot.axis_names/rate of {axis}"].content.values)["rate"] for axis in "xy"]
    assert max(y, *slanted) < x / 10


@pytest.mark.parametrize("angle", [0, 45])
def test_no_other_beta2_does_better_for_adam(angle):
    race = tuned(100, angle, 30)
    for beta2 in (0.9, 0.99, 0.999):
        method = replace(race.entries["adam"][0], beta2=beta2)
        assert last_arrivals(race.hessian, race.starts, method, RATES[80:130]).min() >= race.steps["adam"]


def test_the_lead_passes_from_adagrad_to_momentum():
    race, losses = tuned(100, 45, 30), {}
    for name, entry in race.entries.items():
        losses[name] = np.mean([by_descend(FORMULAS[45], s, *entry, 30).losses for s in race.starts], axis=0)
        drawn = beat_ends("optimizers")["lead"].shapes[f"losses.curves/{name}"].points[:, 1]
        assert 10**drawn == pytest.approx(losses[name], rel=1e-4)
    leaders = [min(losses, key=lambda name: losses[name][step]) for step in (6, 8, 10, 22, 26, 30)]
    assert leaders == 3 * ["adagrad"] + 3 * ["momentum"]


def test_adam_at_a_fixed_rate_is_thrown_out_later():
    race = tuned(100, 45, 30)
    assert arrival(by_descend(FORMULAS[45], race.starts[0], *race.entries["adam"], steps=1500)) > 400


def test_a_smaller_ring_puts_momentum_ahead_of_adam():
    race = tuned(100, 0, 30)
    momentum, adam = (
        min(m.arrivals(race.hessian, race.starts, rates, 400, 0.01).max(axis=1).min() for m in METHODS[name])
        for name, rates in (("momentum", RATES[20:55]), ("adam", RATES[60::2]))
    )
    assert race.steps["adam"] < race.steps["momentum"] < momentum < adam


@pytest.mark.parametrize(("name", "lr"), [("momentum", 0.002), ("momentum", 0.018), ("adam", 0.98)])
def test_the_tuning_chart_has_the_best_beta_at_each_rate(name, lr):
    race, index = tuned(100, 0, 30), np.abs(RATES - lr).argmin()
    usual = last_arrivals(race.hessian, race.starts, METHODS[name][-1], RATES[[index]])
    assert race.steps_by_rate[name][index] <= usual[0] < 100
    assert race.steps_by_rate[name].min() == race.steps[name]


@pytest.mark.parametrize(
    ("seed", "steepness", "slant", "betas", "measure", "end"),
    [(0, 100, 45, (0.6, 0.75, 0.85), np.max, 500), (1, 70, 30, (0.7, 0.9), np.median, 300)],
)
def test_the_morals_survive_other_starts_valleys_and_settings(seed, steepness, slant, betas, measure, end):
    starts = np.random.default_rng(seed).uniform(-1.6, 1.6, (12, 2))
    choices = METHODS | {
        "momentum": [Method("momentum", beta) for beta in betas],
        "adam": [Method("adam", beta, beta2) for beta in betas for beta2 in (0.9, 0.999)],
    }

    def ranking(angle):
        race = valley(steepness, angle).hessian(), turned(starts, angle), 1.07 * RATES[::3], end, 0.1
        steps = {
            n: min(measure(m.arrivals(*race), axis=1).min() for m in each) for n, each in choices.items()
        }
        return sorted(steps, key=steps.get)

    before, after = ranking(0), ranking(slant)
    assert (before[0], set(before[1:3]), before[-1]) == ("adagrad", {"momentum", "adam"}, "gd")
    assert after[:2] == ["momentum", "adam"]


def test_the_closing_line_ends_on_the_best_fit_by_the_rule_on_show():
    end = beat_ends("optimizers")["closing"]
    x, y = end.shapes["data.line/rows"].points.T
    path = [1]
    for _ in range(10):
        path.append(path[-1] - 0.008 * 2 * np.mean((path[-1] * x - y) * x))
    assert end.shapes["plot.ball/ball"].at == pytest.approx((path[-1], np.mean((path[-1] * x - y) ** 2)))
    assert round(end.values["time"], 1) == round(7 * x @ y / (x @ x), 1) == 21.7
    assert end.shapes["rule/result"].content.text == "ball(w) <- ball(w) - eta slope(g)"


@pytest.mark.parametrize("edit", [("angle=45", "angle=0"), ("(0, 1.6)", "(2, 1)")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("optimizers", edit), "optimizers")
