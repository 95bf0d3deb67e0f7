"""Seeded problems of the kinds that lecturers bring, as the options of a clip."""

import re

import numpy as np

OPTIMIZERS = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton"]
# a is between 0.5 and 3, and c between -2 and 2.
CURVES = """
    x^2 | a(x - c)^2 | a(x - c)^2 + 100 | (x - c)^2 - 5 | x^4 | x^4 - 8x^3 | x^4 - 3x^2 + c x | x^3 | x^3 - 3x
    abs(x - c) | max(0, 1 - x) | max(-x, a x) | sqrt(abs(x)) | sqrt(1 + x^2) | ln(1 + x^2) | ln(1 + exp(-a x))
    exp(x) | exp(x) - a x | cosh(x) | -exp(-x^2) | exp(-x^2) | x exp(-x^2) | tanh(x) | sin(a x) | cos(x)
    sin(3x) + 0.2x^2 | x cos(0.15 pi x) | x sin(x) | c x + 1 | -a x^2 | x ln(x) | x + 1/x | sqrt(x) | -ln(x)
    min(x^2, 1) | (sigmoid(x) - 0.8)^2 | 1e-6 a x^2 | 1e5 (x - c)^2 | x^2 + abs(x) | 1/(1 + x^2)
"""
SURFACES = """
    x^2 + y^2 | x^2 + 5a y^2 | (x - c)^2 + a(y + 1)^2 + 3 | x^2 + x y + y^2 | x^2 - y^2 | x y | x^2 + y
    (1 - x)^2 + 10a(y - x^2)^2 | (x^2 + y - 11)^2 + (x + y^2 - 7)^2 | abs(x) + a abs(y) | x^2 + abs(y)
    sin(x) + cos(y) | sin(x) cos(y) + 0.1(x^2 + y^2) | x^4 - 2x^2 + 0.3c x + y^2 | x^3 + y^2 | (x + y)^2
    (x^2 + y^2 - 1)^2 | -exp(-x^2 - y^2) | ln(1 + exp(-x - y)) | exp(x) + y^2 | ln(x) + y^2 | (x y - 1)^2
"""
CURVES, SURFACES = (
    [f.strip() for line in text.strip().splitlines() for f in line.split("|")] for text in (CURVES, SURFACES)
)
RATES = [0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.1, 0.2, 0.25, 0.3, 0.5, 0.5, 0.9, 1, 1, 1.0001, 1.1, 1.5, 2]
STEPS = [0, 1, 2, 3, 5, 10, 10, 20, 20, 30, 50, 100, 300, 2000]


def problem(seed, folder):
    """One in seven fits a table, which is written to the folder. One in three compares runs."""
    rng = np.random.default_rng(seed)

    def pick(choices, count=None):
        picks = rng.choice(len(choices), count or 1, replace=False)
        return [choices[i] for i in picks] if count else choices[picks[0]]

    def start(size):
        return (rng.uniform(-3, 3, size).round(rng.integers(0, 3)) + 0.0).tolist()

    options = {
        "optimizer": pick(["gd", "gd", *OPTIMIZERS]),
        "lr": pick(RATES),
        "steps": pick(STEPS),
        "decay": bool(rng.random() < 0.12),
    }
    if seed % 7 == 0:
        x = rng.normal(pick([0, 0, 5, 2000]), pick([0.5, 1, 10]), pick([3, 12, 80]))
        y = rng.normal(0, 5) + rng.normal(0, 3) * x + rng.normal(0, pick([0, 0.1, 3]), len(x))
        np.savetxt(path := folder / f"{seed}.csv", np.c_[x, y], delimiter=",", header="u,v", comments="")
        options |= {"data": path, "standardize": bool(rng.random() < 0.6), "batch": pick([[], [], 1, 2])}
        size = 2
    else:
        size = pick([1, 1, 2])
        a, c = rng.uniform((0.5, -2), (3, 2)).round(1)
        formula = pick(CURVES if size == 1 else SURFACES)
        options |= {"f": _with_constants(formula, a, c), "start": [start(size)]}
    count = pick([2, 2, 3, 4])
    compared = [
        {"lr": pick(RATES, count)},
        {"optimizer": pick(OPTIMIZERS, count)},
        {"optimizer": pick(OPTIMIZERS, count), "lr": pick(RATES, count)},
        {"start": [start(size) for _ in range(count)]},
        {"optimizer": pick(["momentum", "rmsprop", "adam"]), "beta": pick([0, 0.5, 0.8, 0.9, 0.99], count)},
        {"lr": "auto", "steps": None},
    ]
    options |= pick(compared) if seed % 3 == 0 else {}
    left_out = [key for key in ("lr", "steps") if rng.random() < 0.15]
    return {key: value for key, value in options.items() if key not in left_out and value is not None}


def method_problem(seed):
    """A formula, with a newer optimiser, a schedule, a line search or noise. One in three compares some."""
    rng = np.random.default_rng([seed, 1])

    def pick(choices):
        return choices[rng.integers(len(choices))]

    def several(choices):
        return [
            choices[i] for i in rng.choice(len(choices), rng.integers(2, len(choices) + 1), replace=False)
        ]

    size = pick([1, 2])
    a, c = rng.uniform((0.5, -2), (3, 2)).round(1)
    options = {
        "f": _with_constants(pick(CURVES if size == 1 else SURFACES), a, c),
        "start": [(rng.uniform(-3, 3, size).round(rng.integers(0, 3)) + 0.0).tolist()],
        "lr": pick(RATES[1:]),
        "steps": pick(STEPS[:-1]),
    }
    schedules, searches = ["sqrt", "step", "exponential", "cosine"], ["exact", "backtracking"]
    alone = [
        {"optimizer": "adamw", "weight_decay": pick([0.01, 0.1, 1])},
        {"optimizer": pick(["adadelta", "bfgs", "cg"])},
        {"optimizer": pick(["gd", "gd", "newton", "momentum"]), "line_search": pick(searches)},
        {"optimizer": pick(["gd", "gd", "adam"]), "schedule": pick(schedules), "warmup": pick([0, 0, 4])},
        {"warmup": pick([3, 10])},
        {"optimizer": pick(["gd", "momentum"]), "noise": pick([0.01, 0.5, 5]), "seed": seed},
    ]
    compared = [
        {"optimizer": several(["gd", "adamw", "adadelta", "bfgs", "cg"])},
        {"schedule": several(["constant", *schedules])},
        {"line_search": several(["none", *searches])},
        {"noise": several([0, 0.1, 1])},
        {"warmup": several([0, 3, 10])},
    ]
    options |= pick(alone if seed % 3 else compared)
    if options.get("optimizer") == "cg" or options.get("line_search") == "exact":
        del options["lr"]
    return options


def _with_constants(formula, a, c):
    return re.sub(r"(?<![a-z])[ac](?![a-z])", lambda name: f"({a if name[0] == 'a' else c})", formula)
