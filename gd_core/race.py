"""A race of four optimisers down a valley, each tuned over a grid of settings and from several starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gd_core.descent import descend
from gd_core.geometry import Array, Point
from gd_core.trace import Trace
from gd_core.valleys import Valley, turned

_BETAS = 0.3, 0.5, 0.7, 0.9
#: The pairs of β and β₂ that each optimiser may choose from. The last is the usual one.
CHOICES: dict[str, Sequence[Point]] = {
    "gd": [(0, 0)],
    "momentum": [(beta, 0) for beta in _BETAS],
    "adagrad": [(0, 0)],
    "adam": list(product(_BETAS, (0.5, 0.7, 0.9, 0.999))),
}
NAMES, RATES = list(CHOICES), [float(f"{rate:.2g}") for rate in np.logspace(-4, 1, 101)]
#: To arrive is to get this near by the deadline, and to stay for so many steps.
#: Over a much longer stay, whether Adam is thrown out again comes down to rounding.
NEAR, DEADLINE, STAY = 0.2, 200, 30


class Problem(NamedTuple):
    """x² + steepness · y², turned by `angle` degrees and raised to a power."""

    steepness: float
    angle: float = 0
    power: float = 1

    @property
    def hessian(self) -> Array:
        """That of the valley, before the power."""
        return Valley(2, 2 * self.steepness, self.angle).loss.hessian()

    def losses(self, points: Array) -> Array:
        return np.asarray(((points @ self.hessian * points).sum(axis=-1) / 2) ** self.power)

    def gradients(self, points: Array) -> Array:
        inner = self._replace(power=1).losses(points)[..., None]
        return np.asarray(self.power * inner ** (self.power - 1) * (points @ self.hessian))

    def places(self, name: str, starts: Array, settings: Array) -> Iterator[Array]:
        """The iterates for all rows of η, β and β₂ at once, by row, coordinate and start.

        Tuning takes thousands of runs, which `descend` would be slow over.
        """
        (lr, beta, beta2), hessian = settings.T[:, :, None, None], self.hessian
        x = np.tile(starts.T, (len(settings), 1, 1))
        m = s = np.zeros_like(x)
        for t in range(1, DEADLINE + STAY + 2):
            yield x
            g = hessian @ x
            if self.power != 1:
                g *= self.power * ((g[:, :1] * x[:, :1] + g[:, 1:] * x[:, 1:]) / 2) ** (self.power - 1)
            if name == "adam":
                m, s = beta * m + (1 - beta) * g, beta2 * s + (1 - beta2) * g * g
                way = m / (1 - beta**t) / (np.sqrt(s / (1 - beta2**t)) + 1e-8)
            elif name == "adagrad":
                way = g / (np.sqrt(s := s + g * g) + 1e-10)
            else:
                way = m = beta * m + g
            # A run that diverges is held far away, so that it cannot overflow.
            x = (x - lr * way).clip(-1e3, 1e3)

    def arrivals(self, name: str, starts: Array, settings: Array) -> Array:
        """For each row of settings, the steps until every start has arrived."""
        steps = np.zeros(len(settings))
        for t, x in enumerate(self.places(name, starts, settings)):
            outside = (x[:, 0] ** 2 + x[:, 1] ** 2).max(axis=1) > NEAR**2
            steps[outside & (t <= steps + STAY)] = t + 1
        return np.where(steps <= DEADLINE, steps, np.inf)


@dataclass(frozen=True, eq=False)
class Entry:
    """One optimiser's η, β and β₂, its iterates by step, start and coordinate, and its arrival."""

    settings: tuple[float, ...]
    paths: Array
    steps: float

    @property
    def diverges(self) -> bool:
        return bool(np.abs(self.paths[-1]).max() > 100)

    def home(self, step: int) -> NDArray[np.bool_]:
        """Which starts are inside the ring at this step, and stay until the race is over."""
        last = int(min(self.steps, DEADLINE)) + STAY
        stay = self.paths[min(step, last) : last + 1]
        return np.asarray((np.linalg.norm(stay, axis=-1) <= NEAR).all(axis=0))


Race = dict[str, Entry]


def enter(problem: Problem, name: str, starts: Array, *settings: float) -> Entry:
    paths = np.array([x[0].T for x in problem.places(name, starts, np.array([settings]))])
    return Entry(settings, paths, float(problem.arrivals(name, starts, np.array([settings]))[0]))


def sunflower(count: int) -> Array:
    """Points spread evenly over a disc, from its rim inwards."""
    index = np.arange(count)
    turn, reach = 2.8 + index * np.pi * (3 - np.sqrt(5)), 2 * np.sqrt(1 - index / count)
    return np.column_stack([reach * np.cos(turn), reach * np.sin(turn)])


def starts_of(problem: Problem, count: int) -> Array:
    """They turn with the valley, and are mirrored to the left, which by symmetry changes no count."""
    starts = turned(sunflower(count), problem.angle)
    return np.asarray(-np.sign(starts[:, :1]) * starts)


def _best(problem: Problem, name: str, count: int, choices: Sequence[Point]) -> Entry:
    starts = starts_of(problem, count)
    settings = np.array([(lr, *betas) for betas in choices for lr in RATES])
    scores = problem.arrivals(name, starts, settings)
    if scores.min() == math.inf:
        *_, ends = problem.places(name, starts, settings)
        scores = (ends**2).sum(axis=1).max(axis=1)
    return enter(problem, name, starts, *settings[scores.argmin()].tolist())


@cache
def tuned(problem: Problem, count: int) -> Race:
    """Each optimiser at the settings that arrive first or, if none arrives, that end nearest."""
    return {name: _best(problem, name, count, CHOICES[name]) for name in NAMES}


def own_rates(problem: Problem, name: str, entry: Entry) -> Array:
    """The rate η/√s that Adagrad or Adam gives each coordinate from the first start, by step."""
    (lr, _, beta2), s, rates = entry.settings, np.zeros(2), []
    for t, g in enumerate(problem.gradients(entry.paths[:, 0]), 1):
        s = beta2 * s + (1 - beta2) * g * g if name == "adam" else s + g * g
        rates.append(lr / (np.sqrt(s / (1 - beta2**t)) + 1e-10))
    return np.array(rates)


def ranking(race: Race) -> list[str]:
    return sorted(race, key=lambda name: race[name].steps)


@dataclass(frozen=True)
class Study:
    """Races at shared rates on the first problem, judged at two steps, and a fair race on each problem."""

    problems: Sequence[Problem]
    starts: int
    shared_rates: Point
    early: int
    late: int

    @property
    def formula(self) -> str:
        return f"x^2 + {self.problems[0].steepness} y^2"

    @cached_property
    def plain(self) -> Trace:
        return descend(self.formula, starts_of(self.problems[0], 1)[0], self.shared_rates[0], self.late)

    @cached_property
    def unfair(self) -> list[Race]:
        return [
            {
                name: enter(self.problems[0], name, starts_of(self.problems[0], 1), lr, *CHOICES[name][-1])
                for name in NAMES
            }
            for lr in self.shared_rates
        ]

    @cached_property
    def fair(self) -> list[Race]:
        return [tuned(problem, self.starts) for problem in self.problems]

    @cached_property
    def usual_adam(self) -> list[Entry]:
        """On each problem, Adam with its usual βs and only its rate tuned."""
        return [_best(problem, "adam", self.starts, CHOICES["adam"][-1:]) for problem in self.problems]

    def steps_by_rate(self, name: str) -> Array:
        """On the first problem, the arrival at each of `RATES`, with the βs that tuning chose."""
        entry = self.fair[0][name]
        settings = np.array([(lr, *entry.settings[1:]) for lr in RATES])
        return self.problems[0].arrivals(name, entry.paths[0], settings)

    @cached_property
    def trials(self) -> list[Race]:
        """Plain descent at two rates that are too small, one too large, and its best."""
        best, starts = RATES.index(self.fair[0]["gd"].settings[0]), starts_of(self.problems[0], self.starts)
        return [{"gd": enter(self.problems[0], "gd", starts, RATES[best - by], 0, 0)} for by in (8, 4, -2, 0)]

    @property
    def passing(self) -> int:
        """The step at which momentum, at the small shared rate, is first inside the ring."""
        return int((np.hypot(*self.unfair[0]["momentum"].paths[:, 0].T) <= NEAR).argmax())

    def leader(self, race: Race, step: int) -> str:
        return min(race, key=lambda name: float(self.problems[0].losses(race[name].paths[step, 0])))

    @property
    def bears_out_the_story(self) -> bool:
        small, large = self.unfair
        leaders = self.leader(small, self.early), self.leader(small, self.late), self.leader(large, self.late)
        return (
            leaders == ("gd", "momentum", "adagrad")
            and all(large[name].diverges for name in ("gd", "momentum"))
            and 0 < self.passing < small["momentum"].steps < math.inf
            and [ranking(race)[0] for race in self.fair] == ["adagrad", "momentum", "adam"]
            and ranking(self.fair[1])[-1] == "adagrad"
            and self.fair[2]["adam"].steps < 100
            and all(entry.steps < math.inf for race in self.fair[:2] for entry in race.values())
        )
