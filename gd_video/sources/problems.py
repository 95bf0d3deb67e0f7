"""Options to a Problem: pairs up the runs, chooses what was left out, and descends."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from gd_core import InputError, Objective, Optimizer, Trace, descend, objective
from gd_core.choose import NoThreeRates, choose, choose_start, choose_steps, three_rates
from gd_core.data import Batches, Dataset, Fit, mean_squared_error
from gd_core.data.batches import steady_rate
from gd_core.data.reading import read_dataset
from gd_core.descent import checked_start
from gd_core.facts import has_fitted
from gd_core.objective import Point
from gd_core.optimizers import make_optimizer
from gd_core.problem import Problem
from gd_video.sources.options import Options


def problem_from(options: Options) -> Problem:
    rules, dataset = _optimizers(options), _dataset(options)
    if dataset:
        f: Objective = mean_squared_error(dataset)
    elif options.f is not None:
        f = objective(options.f, options.gradient)
    else:
        raise InputError('There is nothing to descend. Add f = "x^2", or data = "scores.csv".')
    if options.view == "surface" and f.dimension == 1:
        raise InputError(f"A surface needs two variables, and {f.text} has one. Leave out the view.")

    starts = _given_starts(options.start, f) or [(0.0, 0.0) if dataset else choose_start(f, rules[0])]
    batches = [
        Batches(dataset, size, options.seed) if dataset and size < len(dataset) else None
        for size in options.batch
    ] or [None]
    steps, labelled = options.steps, False
    if options.lr == "auto":
        if len(starts) > 1 or len(rules) > 1 or batches != [None]:
            raise InputError(
                "Rates are found for one start and one optimiser, without batches. Give the rates."
            )
        try:
            *rates, steps = three_rates(f, starts[0], steps, optimizer=rules[0], decay=options.decay)
            labelled = True
        except NoThreeRates:
            _, rate, steps = choose(f, starts[0], None, steps, optimizer=rules[0], decay=options.decay)
            rates = [float(f"{rate * factor:.6g}") for factor in (0.1, 1, 10)]
    else:
        rates = options.lr
    rules_key = "optimizer" if len(options.optimizer) > 1 else "beta"
    count = _run_count(start=starts, lr=rates, batch=batches, **{rules_key: rules})
    starts, rules, batches = _for_each(starts, count), _for_each(rules, count), _for_each(batches, count)
    rates = _for_each(rates, count) if rates else _chosen_rates(f, starts, rules, options, batches)

    runners: list[Callable[..., Trace]] = [
        partial(descend, f, start, rate, optimizer=rule, decay=options.decay)
        for start, rate, rule in zip(starts, rates, rules, strict=True)
    ]
    if steps is None:
        steps = max(choose_steps(run(0, batches=each)) for run, each in zip(runners, batches, strict=True))
        if dataset:
            # Near the minimum is not yet a good fit when y is far from 0, so go on a little if that mends it.
            counts = (count for count in (steps, 30, 50, 100, 300) if count >= steps)
            steps = next(
                (n for n in counts if all(has_fitted(run(n), dataset.least_squares) for run in runners)),
                steps,
            )
    left_out = {"start": not options.start, "lr": options.lr in ([], "auto"), "steps": options.steps is None}
    return Problem(
        runs=tuple(run(int(steps), batches=each) for run, each in zip(runners, batches, strict=True)),
        title=options.title or None,
        captions=options.captions,
        scripts=options.scripts,
        window=options.window,
        view=options.view,
        data=Fit(dataset, batches[0] if len(set(options.batch)) == 1 else None) if dataset else None,
        auto_rates=labelled,
        chosen=tuple(key for key, missing in left_out.items() if missing),
    )


def _dataset(options: Options) -> Dataset | None:
    if options.data is None:
        return None
    dataset = read_dataset(options.data.expanduser(), options.x, options.y)
    return dataset.standardized() if options.standardize else dataset


def _optimizers(options: Options) -> list[Optimizer]:
    """The betas go, in order, to the optimisers that have one. If none has, they are refused."""
    names = ["gd" if options.batch and str(name).lower() == "sgd" else name for name in options.optimizer]
    names = names if len(names) > 1 else names * max(len(options.beta), 1)
    takers = [i for i, name in enumerate(names) if hasattr(make_optimizer(name), "beta")] or [0]
    if len(options.beta) not in (0, 1, len(takers)) and hasattr(make_optimizer(names[takers[0]]), "beta"):
        raise InputError(
            f"Cannot pair up {len(options.beta)} of beta and {len(takers)} of optimizer that can take one. "
            "Name the optimiser again for each beta."
        )
    betas = dict(zip(takers, cycle(options.beta)))
    return [make_optimizer(name, betas.get(index)) for index, name in enumerate(names)]


def _given_starts(starts: Sequence[Any], f: Objective) -> list[Point]:
    if f.dimension > 1 and starts and all(isinstance(start, float) for start in starts):
        starts = [starts]
    return [checked_start(f, start) for start in starts]


def _run_count(**lists: Sequence[Any]) -> int:
    lengths = {key: len(values) for key, values in lists.items() if len(values) > 1}
    if len(set(lengths.values())) > 1:
        counts = " and ".join(f"{length} of {key}" for key, length in lengths.items())
        raise InputError(f"Cannot pair up {counts}. Give as many of each, or one that serves all.")
    return max(lengths.values(), default=1)


def _for_each(values: list[Any], count: int) -> list[Any]:
    return values * (count // len(values))


def _chosen_rates(
    f: Objective, starts: list[Point], rules: list[Optimizer], options: Options, batches: list[Batches | None]
) -> list[float]:
    """Each optimiser gets one rate for all its runs, so that they differ only in what the user varied."""
    rates: dict[str, float] = {}
    for start, rule, each in zip(starts, rules, batches, strict=True):
        rate = choose(f, start, None, options.steps, optimizer=rule, decay=options.decay).lr
        run = partial(descend, f, start, optimizer=rule, decay=options.decay)
        rate = steady_rate(run, rate, each, options.steps) if each else rate
        rates[rule.name] = min(rate, rates.get(rule.name, rate))
    return [rates[rule.name] for rule in rules]
