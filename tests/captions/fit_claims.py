"""What must be so for each caption about a fitted line to be true."""

import numpy as np
from viewer import CLAIMS, claim


def line_of(c):
    return c.line.b.number, c.line.w.number * (-1 if c.line.key == "fit.falling" else 1)


def draws(c, x, b, w):
    """Whether the equation on screen draws this line, to a hundredth of the data's height."""
    shown_b, shown_w = line_of(c)
    miss = np.abs(shown_b - b + (shown_w - w) * x).max()
    return miss <= 0.01 * np.ptp(c.clip.y) + 1e-3 * np.abs(b + w * x).max()


def limit_of_stability(x):
    design = np.c_[np.ones(len(x)), x]
    return 1 / np.linalg.eigvalsh(design.T @ design / len(x))[-1]


def is_least(c, shown):
    return shown.reads(c.clip.best, 1e-12 * np.mean(c.clip.y**2))


CLAIMS |= {
    "fit.question": lambda c, r: c.rows == len(c.clip.x),
    "fit.loss_is": lambda c, r: np.isclose(
        r.losses[0], np.mean((r.start[0] + r.start[1] * c.clip.x - c.clip.y) ** 2)
    ),
    "fit.one_row": lambda c, r: all(len(each.run.batches.rows(0)) == 1 for each in c.clip.runs),
    "fit.batch": lambda c, r: all(len(each.run.batches.rows(0)) == c.size for each in c.clip.runs),
    "fit.batches": lambda c, r: len({each.run.batches and each.run.batches.size for each in c.clip.runs}) > 1,
    "fit.run": lambda c, r: c.last == c.clip.last,
    "fit.best": lambda c, r: is_least(c, c.loss),
    "fit.fitted": lambda c, r: (
        c.steps == r.steps and r.losses[-1] <= c.clip.good_enough(r) and draws(c, c.clip.x, *r.end)
    ),
    "fit.all_fitted": lambda c, r: (
        c.count
        == sum(each.steps == c.steps and each.losses[-1] <= c.clip.good_enough(each) for each in c.clip.runs)
    ),
    "fit.short": lambda c, r: (
        c.loss.reads(r.losses[-1]) and is_least(c, c.least) and c.loss.number > c.least.number
    ),
    "fit.short_compared": lambda c, r: (
        c.steps == r.steps and c.loss.reads(r.losses[-1]) and c.loss.number > c.clip.best
    ),
    "fit.crawl": lambda c, r: any(
        each.losses[:60].min() > c.clip.best or each.steps < 60 for each in c.clip.runs
    ),
}


@claim("fit.bound", "fit.bound_raw")
def _(c, r):
    limit = limit_of_stability(c.clip.x)
    return 0.98 * limit < c.bound.number <= limit * (1 + 1e-9) < max(each.run.lr for each in c.clip.runs)


@claim("fit.sliver")
def _(c, r):
    x = c.clip.x
    ratio = np.linalg.cond(np.c_[np.ones(len(x)), x])
    return c.mean.reads(x.mean(), 1e-6) and c.spread.reads(x.std()) and abs(c.ratio.number / ratio - 1) < 0.06


@claim("fit.own_units", "fit.own_units_named")
def _(c, r):
    sound = [each for each in c.clip.runs if each.run.verdict not in ("diverging", "left_domain")]
    b, w = min(sound, key=lambda each: each.losses[-1]).end
    raw = c.clip.raw_x
    return draws(c, raw, b - w * raw.mean() / raw.std(), w / raw.std())
