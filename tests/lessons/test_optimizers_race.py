import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story

from gd_core import descend
from gd_core.swarm import Method, sunflower
from gd_core.swarm_race import METHODS, RATES, tuned, turned, valley

FORMULAS = {0: "x^2 + 100y^2", 45: "(x + y)^2/2 + 50(y - x)^2"}


def by_descend(formula, start, method, lr):
    beta = {"momentum": method.beta, "adam": method.beta, "rmsprop": method.beta2}.get(method.name)
    return descend(formula, start, lr, 400, optimizer=method.name, beta=beta)


def arrival(run):
    return np.flatnonzero(np.hypot(*run.points.T) > 0.1)[-1] + 1


def counts(beat):
    shapes = beat_ends("optimizers")[beat].shapes
    return {name: getattr(shapes.get(f"scores.{name}/{name}"), "content", None) for name in METHODS}


@pytest.mark.parametrize("name", METHODS)
def test_the_swarm_takes_the_steps_that_descend_takes(name):
    race = tuned(100, 45, 30)[0]
    run = by_descend(FORMULAS[45], race.starts[3], *race.entries[name])
    assert race.paths[name][:20, 3] == pytest.approx(run.points[:20], abs=1e-5)


@pytest.mark.parametrize(("beat", "angle"), [("scaled", 0), ("upset", 45)])
def test_each_count_is_that_of_the_slowest_start(beat, angle):
    race = tuned(100, angle, 30)[0]
    for name, entry in race.entries.items():
        slowest = max(arrival(by_descend(FORMULAS[angle], start, *entry)) for start in race.starts)
        # RMSProp's bouncing magnifies rounding errors.
        assert counts(beat)[name].value == pytest.approx(slowest, abs=3 * (name == "rmsprop"))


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
    def rates(beat):
        shapes = beat_ends("optimizers")[beat].shapes
        return [dict(shapes[f"plot.axis_names/rate of {axis}"].content.values)["rate"] for axis in "xy"]

    race = tuned(100, 0, 30)[0]
    method, lr = race.entries["adagrad"]
    gradients = by_descend(FORMULAS[0], race.starts[0], method, lr).gradients[: int(race.steps["adagrad"])]
    (x, y), turned_rates = rates("scaled"), rates("upset")
    assert (x, y) == pytest.approx(lr / np.sqrt((gradients**2).sum(axis=0)))
    assert max(y, *turned_rates) < x / 10


@pytest.mark.parametrize(
    ("seed", "steepness", "slant", "betas", "measure", "end"),
    [(0, 100, 45, (0.6, 0.75, 0.85), np.max, 500), (1, 70, 30, (0.7, 0.9), np.median, 300)],
)
def test_the_morals_survive_other_starts_valleys_and_settings(seed, steepness, slant, betas, measure, end):
    starts = np.random.default_rng(seed).uniform(-1.6, 1.6, (12, 2))
    choices = METHODS | {
        "momentum": [Method("momentum", beta) for beta in betas],
        "adam": [Method("adam", beta, 0.999) for beta in betas],
    }

    def ranking(angle):
        race = valley(steepness, angle).hessian(), turned(starts, angle), 1.07 * RATES, end, 0.1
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
    path = [0.2]
    for _ in range(8):
        path.append(path[-1] - 0.18 / np.mean(x * x) * 2 * np.mean((path[-1] * x - y) * x))
    assert end.shapes["plot.ball/ball"].at == pytest.approx((path[-1], np.mean((path[-1] * x - y) ** 2)))
    assert path[-1] == pytest.approx(x @ y / (x @ x), rel=0.03)
    assert end.shapes["rule/result"].content.text == "ball(w) <- ball(w) - eta slope(g)"


@pytest.mark.parametrize("edit", [("angle=45", "angle=0"), ("(0, 1.6)", "(2, 1)")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("optimizers", edit), "optimizers")
