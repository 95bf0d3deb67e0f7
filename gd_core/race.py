"""A race of four optimisers down a valley, each tuned over a grid of settings and from several starts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from gd_core.descent import descend
from gd_core.geometry import Array, Point
from gd_core.optimizers import GD, Adagrad, Adam, Momentum, Rule
from gd_core.trace import Trace
from gd_core.valleys import Valley, turned

_BETAS = 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9
#: What each optimiser may choose from, besides its rate. The last is the usual one.
CHOICES: dict[str, Sequence[Rule]] = {
    "gd": [GD()],
    "momentum": [Momentum(beta) for beta in _BETAS],
    "adagrad": [Adagrad()],
    "adam": [Adam(beta) for beta in _BETAS],
}
NAMES, RATES = list(CHOICES), sorted({float(f"{rate:.2g}") for rate in np.logspace(-3, 1, 301)})
#: To arrive is to get this near by the deadline, and to stay until the finish.
NEAR, DEADLINE, FINISH = 0.2, 100, 200


def _places(valley: Valley, rule: Rule, starts: Array, rates: Sequence[float]) -> Iterator[Array]:
    """The iterates at all rates at once, by rate, coordinate and start: tuning takes thousands of runs."""
    step, state, hessian = rule.array_stepper(), rule.initial_state, valley.loss.hessian()
    x, lr = np.tile(starts.T, (len(rates), 1, 1)), np.reshape(rates, (-1, 1, 1))
    for _ in range(FINISH + 1):
        yield x
        x, state = step(x, hessian @ x, state, lr)
        # A run that diverges is held far away, so that it cannot overflow.
        x = x.clip(-1e3, 1e3)


def arrivals(valley: Valley, rule: Rule, starts: Array, rates: Sequence[float]) -> Array:
    """For each rate, the steps until every start has arrived."""
    return _arrivals_of(_places(valley, rule, starts, rates), len(rates))


def _arrivals_of(places: Iterable[Array], rate_count: int) -> Array:
    steps = np.zeros(rate_count)
    for t, x in enumerate(places):
        outside = (x[:, 0] ** 2 + x[:, 1] ** 2).max(axis=1) > NEAR**2
        steps[outside] = t + 1
    return np.where(steps <= DEADLINE, steps, np.inf)


@dataclass(frozen=True, eq=False)
class Entry:
    """One optimiser at one rate, its iterates by step, start and coordinate, and its arrival."""

    rule: Rule
    lr: float
    paths: Array
    steps: float

    @property
    def diverges(self) -> bool:
        return bool(np.abs(self.paths[-1]).max() > 100)


Race = dict[str, Entry]


def enter(valley: Valley, rule: Rule, starts: Array, lr: float) -> Entry:
    places = list(_places(valley, rule, starts, [lr]))
    return Entry(rule, lr, np.array([x[0].T for x in places]), float(_arrivals_of(places, 1)[0]))


def sunflower(count: int) -> Array:
    """Points spread evenly over a disc, from its rim inwards."""
    index = np.arange(count)
    turn, reach = 2.8 + index * np.pi * (3 - np.sqrt(5)), 2 * np.sqrt(1 - index / count)
    return np.column_stack([reach * np.cos(turn), reach * np.sin(turn)])


def starts_of(valley: Valley, count: int) -> Array:
    """They turn with the valley, and are mirrored to the left, which by symmetry changes no count."""
    starts = turned(sunflower(count), valley.angle)
    return np.asarray(-np.sign(starts[:, :1]) * starts)


@cache
def sweep(valley: Valley, name: str, count: int) -> Array:
    """The arrival from `count` starts, with a row for each of its `CHOICES` and a column for each rate."""
    return np.array([arrivals(valley, rule, starts_of(valley, count), RATES) for rule in CHOICES[name]])


def tuned(valley: Valley, name: str, count: int) -> Entry:
    choice, rate = divmod(int(sweep(valley, name, count).argmin()), len(RATES))
    return enter(valley, CHOICES[name][choice], starts_of(valley, count), RATES[rate])


def ranking(race: Race) -> list[str]:
    return sorted(race, key=lambda name: race[name].steps)


@dataclass(frozen=True)
class Study:
    """Races at shared rates in the first valley, judged at two steps, and a fair race in each valley."""

    valleys: Sequence[Valley]
    starts: int
    shared_rates: Point
    early: int
    late: int

    @property
    def formula(self) -> str:
        return f"x^2 + {self.valleys[0].across / 2:g} y^2"

    @cached_property
    def plain(self) -> Trace:
        return descend(self.formula, sunflower(1)[0], self.shared_rates[0], self.late)

    @cached_property
    def unfair(self) -> list[Race]:
        return [
            {name: enter(self.valleys[0], CHOICES[name][-1], sunflower(1), lr) for name in NAMES}
            for lr in self.shared_rates
        ]

    @cached_property
    def fair(self) -> list[Race]:
        return [{name: tuned(valley, name, self.starts) for name in NAMES} for valley in self.valleys]

    def steps_by_rate(self, name: str) -> Array:
        """In the first valley, the arrival at each of `RATES`, with the best β for that rate."""
        return np.asarray(sweep(self.valleys[0], name, self.starts).min(axis=0))

    @cached_property
    def trials(self) -> list[Race]:
        """Plain descent at two rates that are too small, one too large, and its best."""
        best = self.fair[0]["gd"]
        rates = (float(f"{share * best.lr:.2g}") for share in (0.4, 0.65, 1.2, 1))
        return [{"gd": enter(self.valleys[0], best.rule, best.paths[0], lr)} for lr in rates]

    def slope_sizes(self, index: int) -> Array:
        """In one valley's fair race, Adagrad's √s from the first start, by step and coordinate."""
        slopes = self.fair[index]["adagrad"].paths[:, 0] @ self.valleys[index].loss.hessian()
        return np.asarray(np.sqrt(np.cumsum(slopes**2, axis=0)))

    @property
    def passing(self) -> int:
        """The step at which momentum, at the small shared rate, is first inside the ring."""
        return int((np.hypot(*self.unfair[0]["momentum"].paths[:, 0].T) <= NEAR).argmax())

    def losses(self, entry: Entry) -> Array:
        """In the first valley, from the first start."""
        return self.valleys[0].loss.values(*entry.paths[:, 0].T)

    def leader(self, race: Race, step: int) -> str:
        return min(race, key=lambda name: float(self.losses(race[name])[step]))

    @property
    def bears_out_the_story(self) -> bool:
        small, large = self.unfair
        leaders = self.leader(small, self.early), self.leader(small, self.late), self.leader(large, self.late)
        return (
            leaders == ("gd", "momentum", "adagrad")
            and all(large[name].diverges for name in ("gd", "momentum"))
            and 0 < self.passing < small["momentum"].steps < math.inf
            and [ranking(race)[0] for race in self.fair] == ["adagrad", "momentum"]
            and ranking(self.fair[1])[-1] == "adagrad"
            and self.fair[1]["adagrad"].lr < self.fair[1]["gd"].lr * self.slope_sizes(1)[-1].min()
            and self.fair[0]["momentum"].steps == self.fair[1]["momentum"].steps
            and all(entry.steps < math.inf for race in self.fair for entry in race.values())
        )
