"""Seeded random problems, and their fates by brute force with nothing from gd_core.

A problem is height·g((θ − shift)/width) + level. g is a quartic, a sine, an exponential and a bump in each
coordinate, each present or not, and in two variables a cross term.
"""

from dataclasses import dataclass

import numpy as np

NAMES = np.array(["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton"])


@dataclass
class Problems:
    seed: int
    count: int

    def __post_init__(self):
        rng, n = np.random.default_rng(self.seed), self.count
        self.planar = rng.random(n) < 0.5
        self.used = np.array([np.ones(n), self.planar])
        present = rng.random((7, 2, n)) < np.array([0.5, 0.8, 0.3, 0.5, 0.35, 0.25, 0.25])[:, None, None]
        present[1] |= ~present.any(axis=0)
        signs = np.where(
            rng.random((7, 2, n)) < np.array([0.5, 0.8, 0.5, 0.95, 0.5, 0.9, 0.3])[:, None, None], 1, -1
        )
        self.terms = present * signs * rng.uniform(0.1, 2, (7, 2, n)).round(2) * self.used
        self.wave = rng.uniform(1, 5, (2, n)).round(1)
        self.cross = rng.uniform(-1, 1, n).round(2) * self.planar
        self.height, self.width = 10.0 ** rng.integers(-6, 7, (2, n))
        self.level = self.height * rng.choice([0, 5, -1000], n)
        self.shift = self.width * rng.choice([0, 0, 3, -100], (2, n)) * self.used
        self.start = self.shift + self.width * rng.uniform(-2.5, 2.5, (2, n)).round(2) * self.used
        self.optimizer = rng.choice(NAMES, n, p=[0.4] + [0.1] * 6)
        self.decay = rng.random(n) < 0.12
        self.steps = rng.choice([5, 20, 100, 500], n)
        natural = np.where(np.isin(self.optimizer, NAMES[:3]), self.width**2 / self.height, self.width)
        self.lr = np.where(self.optimizer == "newton", 1, natural * 10 ** rng.uniform(-3, 0.2, n))

    def arguments(self, i):
        """The keywords of `descend` for problem i."""
        size = 1 + self.planar[i]
        u = [f"(({name} - {self.shift[j, i]:g})/{self.width[i]:g})" for j, name in enumerate("xy"[:size])]
        parts = [f"{self.cross[i]}*{u[0]}*{u[-1]}"]
        for j, v in enumerate(u):
            shapes = [
                v,
                f"{v}^2",
                f"{v}^3",
                f"{v}^4",
                f"sin({self.wave[j, i]}{v})",
                f"exp{v}",
                f"1/(1+{v}^2)",
            ]
            parts += [f"{c}*{shape}" for c, shape in zip(self.terms[:, j, i], shapes, strict=True) if c]
        return {
            "f": f"{self.height[i]}*({'+'.join(parts)})+{self.level[i]}".replace(" ", ""),
            "start": self.start[:size, i].tolist(),
            "lr": float(self.lr[i]),
            "steps": int(self.steps[i]),
            "optimizer": str(self.optimizer[i]),
            "decay": bool(self.decay[i]),
        }

    def derivatives(self, u):
        """The slope and the unmixed second derivatives of g."""
        a, b, c, d, s, e, r = self.terms
        growth, bump, phase = e * np.exp(np.where(e, u, 0)), 1 / (1 + u * u), self.wave * u
        slope = a + u * (2 * b + u * (3 * c + 4 * d * u)) + s * self.wave * np.cos(phase) + growth
        slope += self.cross * u[::-1] - 2 * r * u * bump * bump
        curve = 2 * b + u * (6 * c + 12 * d * u) - s * self.wave**2 * np.sin(phase) + growth
        return slope, curve + r * (6 - 8 * bump) * bump * bump + (1 - self.used)

    def simulate(self, steps):
        """Where each run is at its own last step, and its last 2,000 of `steps`, in units of width."""
        u, tail = (self.start - self.shift) / self.width, []
        at_last, v, s = np.zeros((3, *u.shape))
        _, momentum, nesterov, adagrad, rmsprop, adam, newton = self.optimizer == NAMES[:, None]
        keep_v = np.where(momentum | nesterov | adam, 0.9, 0)
        keep_s = np.select([rmsprop, adam], [0.99, 0.999], 1)
        for t in range(1, steps + 1):
            slope, curve = self.derivatives(u)
            g = slope * (self.height / self.width)
            v = keep_v * v + np.where(adam, 0.1, 1) * g
            s = keep_s * s + np.where(adagrad, 1, 1 - keep_s) * g * g
            root = np.sqrt(np.where(adam, s / (1 - 0.999**t), s)) + np.where(adagrad, 1e-10, 1e-8)
            move = np.where(nesterov, g + 0.9 * v, v)
            move = np.where(adagrad | rmsprop | adam, move / root / np.where(adam, 1 - 0.9**t, 1), move)
            solved = (curve[::-1] * slope - self.cross * slope[::-1]) / (curve[0] * curve[1] - self.cross**2)
            u = u - np.where(self.decay, self.lr / t**0.5, self.lr) * np.where(
                newton, solved, move / self.width
            )
            if t <= 500:
                at_last = np.where(self.steps == t, u, at_last)
            if t > steps - 2000:
                tail.append(u)
        return at_last, np.array(tail)

    def faults(self, runs, steps):
        """The problems whose outcome brute force contradicts, each with the reason."""
        with np.errstate(all="ignore"):
            at_last, tail = self.simulate(steps)
            end, first = tail[-1], (self.start - self.shift) / self.width
            slope, curve = self.derivatives(end)
            strides = np.diff(tail, axis=0)
            turns = (np.sign(strides[1:]) * np.sign(strides[:-1]) * (np.abs(strides[1:]) > 1e-10) < 0).sum(
                axis=0
            )
            spread = np.ptp(tail, axis=0).max(axis=0)
            gone = ~(np.abs(end).max(axis=0) < 1e6)
            rests = ~gone & (spread < 1e-9) & (np.abs(slope).max(axis=0) < 1e-7)
            bowl = (curve[0] > 0) & (curve[0] * curve[1] > self.cross**2)
        for i, run in enumerate(runs):
            size, outcome, verdict = 1 + self.planar[i], run.outcome, str(run.verdict)
            ours = (run.points[-1] - self.shift[:size, i]) / self.width[i]
            chaotic = not run.stopped_early and not np.allclose(ours, at_last[:size, i], rtol=1e-3, atol=1e-3)
            limit = outcome.limit and (outcome.limit - self.shift[:size, i]) / self.width[i]
            miss = 0 if limit is None else np.abs(limit - end[:size, i]).max()
            if verdict == "undecided" or chaotic:
                continue
            if gone[i]:
                singular = self.optimizer[i] == "newton" and verdict == "left_domain"
                fault = verdict != "diverging" and not singular and "it overflows"
            elif rests[i] and np.abs(curve[:, i]).min() > 1e-3:
                left = np.linalg.norm(at_last[:, i] - end[:, i]) / (
                    np.linalg.norm(first[:, i] - end[:, i]) + 1e-9
                )
                fits = {"converged": left < 2e-3, "converging": left > 1e-12, "plateau": left > 0.05}
                right = fits.get(verdict) if bowl[i] else verdict == "saddle"
                fault = (
                    not right or miss > 1e-6
                ) and f"it rests at {end[:, i]}, with {left:.2g} of the way left"
            elif turns[:, i].max() > 20:
                # RMSProp and Adam reach a minimum and then jitter about it; falling rates are still settling.
                slows = self.decay[i] or self.optimizer[i] == "adagrad"
                jitters = self.optimizer[i] in ("rmsprop", "adam")
                drifts = np.abs(end[:, i] - first[:, i]).max() > 3 * spread[i]
                fits = {"oscillating": not slows, "diverging": drifts, "plateau": slows or jitters}
                near = (slows or (jitters and miss < 10 * spread[i] + 1e-6)) and verdict.startswith("converg")
                fault = not (fits.get(verdict) or near) and f"it bounces over {spread[i]:.2g} at {end[:, i]}"
            elif verdict == "diverging":
                outward = (end[:, i] - first[:, i]) @ (
                    end[:, i] - tail[0, :, i]
                ) >= 0 or not outcome.loss_falls
                confined = all(self.terms[3, :size, i] > 0) and all(self.terms[5, :size, i] >= 0)
                fault = confined and outward and "quartic walls hold it"
            else:
                nearer = (
                    limit is None or miss <= np.abs(limit - tail[0, :size, i]).max() + 1e-6 or spread[i] < 0.1
                )
                fault = (verdict == "oscillating" or not nearer) and f"it is still sliding, at {end[:, i]}"
            if fault:
                yield i, f"{verdict}, but {fault}"
