"""What must be so for each caption about a schedule, a line search or noise to be true."""

import numpy as np
from claims import first_step, from_to
from viewer import CLAIMS, claim, norm


def true_gradient(r, step=0):
    return np.array(r.f.gradient(*r.points[step]))


def loss_along(r, share):
    """The loss at so many times the first step."""
    return r.f.value(*(r.start + share * r.moves[0]))


def falls_enough(r, share):
    """Armijo's condition, with Nocedal and Wright's constant."""
    return loss_along(r, share) <= r.losses[0] + 1e-4 * share * true_gradient(r) @ r.moves[0]


def searched(c):
    """The run whose search is shown. Its rate and its losses are the caption's."""
    r = c.clip.runs[c.run]
    assert c.found.reads(r.run.rates[0]) and first_step(c, r) and c.after.number < c.before.number
    return r


def shared_rates(c, r):
    assert all(np.array_equal(each.run.rates, r.run.rates) for each in c.clip.runs)
    return r.run.rates


def has_noise(c, r):
    return (
        c.noise.reads(r.run.batches.noise)
        and 0 < norm(r.run.gradients[0] - true_gradient(r)) < 6 * c.noise.number
    )


CLAIMS |= {
    "slope.noisy": lambda c, r: (
        has_noise(c, r) and c.true.reads(true_gradient(r)) and c.slope.reads(r.run.gradients[0])
    ),
    "slope.noisy_gradient": has_noise,
    "slope.flat_moving": lambda c, r: not true_gradient(r).any() and r.moves[0].any(),
    "landing.uphill": lambda c, r: (
        first_step(c, r) and c.after.number > c.before.number and loss_along(r, 1e-6) > r.losses[0]
    ),
    "again.searched": lambda c, r: c.clip.last > c.clip.first and r.run.line_search,
    "search.step": lambda c, r: (
        c.found.reads(r.run.rates[0]) and c.target.reads(r.points[1], 1e-14) and first_step(c, r)
    ),
    "search.accepted": lambda c, r: falls_enough(searched(c), 1) and c.found.text == c.first.text,
    "rates.planned": lambda c, r: len({tuple(each.run.rates) for each in c.clip.runs}) > 1,
    "rates.used": lambda c, r: len(c.clip.runs) > 1 and any(each.run.line_search for each in c.clip.runs),
    "rates.changes": lambda c, r: c.least.reads(r.run.rates.min()) and c.most.reads(r.run.rates.max()),
    "rates.found_same": lambda c, r: c.count <= r.steps and c.most.reads(r.run.rates[: c.count, None]),
    "verdict.spent": lambda c, r: (
        c.end.reads(r.end) and from_to(c, r) and (r.later.points[-1] == r.end).all()
    ),
}


@claim("search.halved")
def _(c, r):
    r = searched(c)
    longer = 2.0 ** np.arange(1, c.count)
    halves = c.first.reads(r.run.rates[0] * longer[-1])
    return halves and falls_enough(r, 1) and not any(falls_enough(r, share) for share in longer)


@claim("search.exact")
def _(c, r):
    r = searched(c)
    return not any(loss_along(r, share) < r.losses[1] - r.dust for share in (0.99, 0.999, 1.001))


@claim("rates.found")
def _(c, r):
    rates = r.run.rates[: c.count]
    return len(rates) == c.count and c.least.reads(rates.min()) and c.most.reads(rates.max())


@claim("rates.falls")
def _(c, r):
    rates = shared_rates(c, r)
    ends = c.first.reads(rates[0]) and c.final.reads(rates[-1])
    return ends and (np.diff(rates) <= 0).all() and rates[-1] < rates[0]


@claim("rates.warms", "rates.warms_falls")
def _(c, r):
    up, down = np.split(shared_rates(c, r), [c.count])
    rises = c.first.reads(up[0]) and c.peak.reads(up[-1]) and (np.diff(up) > 0).all() and len(up) > 1
    if c.key == "rates.warms":
        return rises and (down == up[-1]).all()
    return rises and c.final.reads(down[-1]) and (np.diff([up[-1], *down]) <= 0).all() and down[-1] < up[-1]


@claim("verdict.held")
def _(c, r):
    stays = norm(r.run.run_to(r.steps + 200).points[-1] - r.end) < 0.25 * norm(r.end)
    return c.end.reads(r.end) and stays and r.falls_beside(r.end) and r.lengths[-1] < 0.01 * norm(r.end)
