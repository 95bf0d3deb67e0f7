"""A run and a caption as a viewer has them, for the claims to be tested on."""

import re
from functools import cached_property

import numpy as np

from gd_core.frames.text import Phrase, filled
from gd_video.text.words import catalogue

CLAIMS = {}
DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


def norm(vectors):
    return np.hypot.reduce(np.abs(vectors), axis=-1)


class Shown:
    """A number or a point as it is written on screen: its value, and half a unit of its last digit."""

    def __init__(self, value):
        self.text = filled(Phrase("{v}", v=value), str, str)
        parts = self.text.strip("()").split(", ")
        self.value, self.doubt = np.array([self._read(part) for part in parts]).T
        self.number = self.value[0]

    @staticmethod
    def _read(text):
        mantissa, power = re.fullmatch(r"(.*?)(?:(?: × )?10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+))?", text).groups("0")
        mantissa = mantissa.translate(DIGITS).replace(",", "")
        mantissa, power = mantissa + "1" * (mantissa in ("", "-")), power.translate(DIGITS)
        return float(f"{mantissa}e{power}"), float(f"0.501e{int(power) - len(mantissa.partition('.')[2])}")

    def reads(self, truth, dust=0.0):
        """A bare 0 claims to be exact, but for the dust of rounding."""
        doubt = np.minimum(self.doubt, 0.006 * np.abs(self.value)) + 1e-14 * np.abs(self.value)
        return bool((np.abs(self.value - truth) <= doubt + dust).all())


class Seen:
    """One run, as far as the clip shows it."""

    def __init__(self, run):
        self.run, self.f, self.steps = run, run.objective, run.steps
        self.points, self.losses, self.start, self.end = run.points, run.losses, *run.points[[0, -1]]
        self.moves = np.diff(run.points, axis=0)
        self.lengths, self.extent = norm(self.moves), norm(np.ptp(run.points, axis=0))
        self.dust = 1e-12 * np.abs(self.losses[[0, min(1, self.steps), -1]]).max()

    @cached_property
    def later(self):
        return self.run.run_to(self.steps + 6000)

    def gaps(self, place):
        return np.maximum(norm(self.points - place.value) - self.slack(place), 0)

    def slack(self, place):
        return norm(np.minimum(place.doubt, 0.006 * np.abs(place.value))) + 1e-7 * (1 + norm(self.start))

    def around(self, place, radius):
        """How much higher f is on a ring round a place than at it."""
        angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        ring = np.c_[np.cos(angles), np.sin(angles)] if len(place) == 2 else np.array([[1], [-1]])
        return self.f.values(*(place + radius * ring).T) - self.f.value(*place)

    def is_minimum(self, place):
        radii = 30 * self.slack(place) * np.array([0.1, 0.3, 1, 10])
        level = 1e-13 * abs(self.f.value(*place.value)) + 1e-25
        rings = [self.around(place.value, radius) for radius in radii]
        # In a valley with a level floor, the rounding of the place leaves it a little up the side.
        return any(not ring.min() < -level - 0.02 * np.nanmax(np.abs(ring)) for ring in rings)

    def is_level(self, place):
        slopes = [
            norm(self.f.gradient(*(place + 0.2 * side))) for side in (1, -1, np.array([1, -1])[: len(place)])
        ]
        return norm(self.f.gradient(*place)) <= 0.05 * max(slopes)

    def falls_beside(self, place):
        return any((self.around(place, radius) < 0).any() for radius in 1.5 ** np.arange(-8.0, 12))

    def turns(self, first, run=None):
        signs = np.sign(np.diff((run or self.run).points[first:], axis=0))
        return int((signs[1:] * signs[:-1] < 0).any(axis=1).sum())

    def never_settles(self):
        late = self.run.run_to(self.steps + 20_000)
        return not late.stopped_early and self.turns(-15_000, late) > 0

    def flees(self):
        # It may leave by the far side of its start, so the distance from where it now is counts too.
        distances = (norm(self.later.points - origin) for origin in (self.start, self.end))
        grows = any(away[-50:].max() >= away[: -len(away) // 2].max() > 0 for away in distances)
        return self.later.stopped_early or grows

    def approaches(self, place):
        gaps = norm(self.later.points[self.steps :] - place.value)
        if self.later.stopped_early:  # as Newton's method does on a level floor
            return gaps[-1] <= 3 * self.slack(place)
        # Adam may rest there for thousands of steps, and only then shake loose.
        if (gaps <= self.slack(place)).sum() >= 1000:
            return True
        far = max(gaps[: len(gaps) // 2].max(), norm(self.start - place.value))
        return gaps[-50:].min() <= far + self.slack(place)

    def arrives_at(self, step, place):
        """At that step it is within about a thousandth of the way, as it was not a step before."""
        way, slack = norm(self.start - place), 1e-7 * (1 + norm(self.start))
        gaps = norm(self.points - place)
        return gaps[step:].max() <= 2e-3 * way + slack and (not step or gaps[step - 1] > 0.5e-3 * way)


class Said:
    """A caption's values as attributes: steps as whole numbers, and other numbers as `Shown`."""

    def __init__(self, phrase, clip, seen):
        self.key, self.values, self.clip, self.seen = phrase.text, dict(phrase.values), clip, seen

    def __getattr__(self, name):
        value = self.values[name]
        if isinstance(value, Phrase):
            return Said(value, self.clip, self.seen)
        return value if isinstance(value, int) else Shown(value)

    @property
    def words(self):
        return catalogue().say(Phrase(self.key, **self.values))

    def holds(self):
        with np.errstate(all="ignore"):
            return bool(CLAIMS[re.sub(r"\.\d$", "", self.key)](self, self.seen))

    def about(self, name):
        """The run that has this name in the panel."""
        name = self.values[name]
        name = dict(name.values)["name"] if name.text in ("name.opening", "name.within") else name
        return self.clip.runs[self.clip.names.index(name)]


def claim(*keys):
    return lambda predicate: CLAIMS.update(dict.fromkeys(keys, predicate)) or predicate
