"""What must be so for each generated caption to be true.

These are written from the captions' English, and use nothing of the code that picks captions. A claim in the
past or present is held to the steps on screen, and one about the future to the same run taken further.
Numbers are taken as a viewer reads them, rounded as they are on screen. A claim takes the caption, c, and
the run that it speaks of, r.
"""

import numpy as np
from viewer import CLAIMS, Shown, claim, norm


def at_end(c, r):
    return c.steps == r.steps and c.end.reads(r.end)


def from_to(c, r):
    return c.first.reads(r.losses[0], r.dust) and c.loss.reads(r.losses[-1], r.dust)


def first_step(c, r):
    return c.before.reads(r.losses[0], r.dust) and c.after.reads(r.losses[min(1, r.steps)], r.dust)


def one_rule(c):
    return len({(type(r.run.optimizer), r.run.line_search) for r in c.clip.runs}) == 1


def settled(c, r):
    return r.is_minimum(c.limit) and r.gaps(c.limit)[-1] <= 2e-3 * r.gaps(c.limit)[0]


def refused(c, r):
    return r.run.stopped_early and c.next == r.steps + 1 and c.refused.reads(r.run.rejected_point)


def grows_steadily(c, r):
    ratios = r.losses[1:] / r.losses[:-1]
    return (
        from_to(c, r)
        and c.loss.number > c.first.number
        and c.ratio.number > 1
        and c.ratio.reads(ratios[:, None])
    )


def step_changes(c, r):
    """Of the steps under the caption, each beside the one before it."""
    lengths = r.lengths[c.clip.first - 1 : c.clip.last]
    slopes = norm(r.run.gradients[c.clip.first - 1 : c.clip.last])
    return np.r_[lengths[1:] / lengths[:-1], slopes[1:] / slopes[:-1]]


def falls_on(r):
    """It goes on down, unless the loss has first become too small for a float."""
    return (r.flees() or abs(r.later.losses[-1]) < 1e-25 * abs(r.losses[0])) and r.later.losses[
        -1
    ] <= r.losses[-1]


def flat(r):
    """The ground is ten times as steep somewhere lower down, or was five times as steep behind."""
    slope, lower = norm(r.run.gradients[-1]), np.array(r.run.outcome.lower_ground)
    ahead = [norm(r.f.gradient(*place)) for place in np.linspace(r.end, lower, 60)]
    return r.f.value(*lower) < r.losses[-1] and 5 * slope <= max(*ahead, *norm(r.run.gradients))


CLAIMS |= {
    "opening.gd": lambda c, r: np.allclose(r.moves[:1], -r.run.rate(0) * r.run.gradients[: len(r.moves[:1])]),
    "opening.other": lambda c, r: c.start.reads(r.start),
    "opening.runs": lambda c, r: c.count == len(c.clip.runs),
    "opening.rates": lambda c, r: len(c.clip.runs) == 3,
    "slope.negative": lambda c, r: c.slope.number < 0 and c.slope.reads(r.f.gradient(*r.start)),
    "slope.positive": lambda c, r: c.slope.number > 0 and c.slope.reads(r.f.gradient(*r.start)),
    "slope.flat": lambda c, r: not r.run.gradients[0].any() and not r.moves[:1].any(),
    "slope.gradient": lambda c, r: (
        c.clip.equal_scales and np.allclose(r.run.gradients[0], r.f.gradient(*r.start))
    ),
    "slope.batch": lambda c, r: r.run.batches.size and not r.run.noise,
    "predict.ask": lambda c, r: c.target.reads(r.points[1], 1e-14),
    "predict.each": lambda c, r: c.target.reads(r.points[1], 1e-14),
    "predict.refused": lambda c, r: not r.steps and c.target.reads(r.run.rejected_point),
    "predict.two": lambda c, r: (
        c.first.reads(c.about("first_name").points[1], 1e-14)
        and c.second.reads(c.about("second_name").points[1], 1e-14)
    ),
    "predict.many": lambda c, r: all(each.steps for each in c.clip.runs),
    "again.up": lambda c, r: (step_changes(c, r) > 1).all(),
    "again.down": lambda c, r: (step_changes(c, r) < 1).all(),
    "again.same": lambda c, r: np.allclose(step_changes(c, r), 1),
    "again.other": lambda c, r: c.clip.last > c.clip.first,
    "view.moves": lambda c, r: c.clip.view_changed,
    "view.wider": lambda c, r: c.clip.view_grew,
    "run.widening": lambda c, r: c.last == c.clip.last and c.clip.view_changed,
    "run.on": lambda c, r: c.last == c.clip.last and one_rule(c),
    "run.each": lambda c, r: c.last == c.clip.last and not one_rule(c),
    "seen.down": lambda c, r: c.steps == r.steps and from_to(c, r) and c.loss.number < c.first.number,
    "seen.up": lambda c, r: c.steps == r.steps and from_to(c, r) and c.loss.number > c.first.number,
    "seen.same": at_end,
    "verdict.undecided": lambda c, r: at_end(c, r) and from_to(c, r),
    "verdict.converged": settled,
    "verdict.already": lambda c, r: not r.extent and r.is_minimum(Shown(tuple(r.start))),
    "verdict.unmoved": lambda c, r: not r.extent and c.end.reads(r.end),
    "verdict.unmoved_level": lambda c, r: (
        not r.extent and not r.run.gradients.any() and r.falls_beside(r.end)
    ),
    "verdict.growth": grows_steadily,
    "verdict.growth_log": lambda c, r: grows_steadily(c, r) and c.clip.log_chart,
    # A schedule that has an end leaves a run no future to flee in.
    "verdict.diverging": lambda c, r: (
        from_to(c, r) and c.loss.number > c.first.number and (r.run.schedule.total or r.flees())
    ),
    "verdict.overflow": lambda c, r: r.run.stopped_early and c.next == r.steps + 1,
    "verdict.no_value": lambda c, r: refused(c, r) and np.isnan(r.f.value(*r.run.rejected_point)),
    "verdict.no_slope": lambda c, r: refused(c, r) and np.isnan(r.f.gradient(*r.run.rejected_point)).any(),
    "verdict.no_step": lambda c, r: r.run.stopped_early and c.end.reads(r.end),
    "verdict.leaving": lambda c, r: not r.run.stopped_early and r.later.stopped_early,
    "verdict.plateau": lambda c, r: c.end.reads(r.end) and flat(r) and r.lengths[-1] > 0,
    "verdict.stalled": lambda c, r: c.end.reads(r.end) and flat(r) and r.lengths[-1] == 0,
    "verdict.oscillating": lambda c, r: r.turns(r.steps // 2 - 1 if r.steps > 3 else 0) and r.never_settles(),
    "verdict.soon_oscillating": lambda c, r: r.never_settles(),
    "verdict.soon_diverging": lambda c, r: r.flees(),
    "verdict.soon_falling": lambda c, r: falls_on(r),
    "verdict.soon_converging": lambda c, r: r.is_minimum(c.limit) and r.approaches(c.limit),
    "verdict.soon_plateau": lambda c, r: r.approaches(c.limit) and r.falls_beside(c.limit.value),
    "verdict.named": lambda c, r: c.about("name") is c.clip.runs[int(c.key[-1]) - 1],
    "closing.none": lambda c, r: all(each.losses[-1] >= each.losses[0] - each.dust for each in c.clip.runs),
}


@claim("landing.up", "fit.step_up")
def _(c, r):
    return first_step(c, r) and c.after.number > c.before.number


@claim("landing.down", "fit.step_down")
def _(c, r):
    return first_step(c, r) and c.after.number < c.before.number


@claim("landing.same", "fit.step_same")
def _(c, r):
    return first_step(c, r) and c.after.number == c.before.number


@claim("seen.saddle")
def _(c, r):
    ring = r.around(c.saddle.value, 0.1)
    still = r.lengths[-1] < 0.02 * r.extent and r.gaps(c.saddle)[-1] < 0.05 * r.extent
    return still and r.is_level(c.saddle.value) and ring.min() < 0 < ring.max()


@claim("verdict.arrived")
def _(c, r):
    return settled(c, r) and r.arrives_at(c.arrival.count, np.array(r.run.outcome.limit or np.nan))


@claim("verdict.converging")
def _(c, r):
    gaps = norm(r.points - (r.run.outcome.limit or np.nan))
    nearing = gaps[-1] < gaps[-2] and gaps[-1] < gaps[0] and r.losses[-1] < r.losses[0]
    return (
        at_end(c, r)
        and nearing
        and c.end.text != c.limit.text
        and r.is_minimum(c.limit)
        and r.approaches(c.limit)
    )


@claim("verdict.jittering", "verdict.soon_jittering")
def _(c, r):
    near = norm(r.later.points[r.steps :] - c.limit.value).max() < 0.3 * r.gaps(c.limit)[0]
    return (
        near
        and r.is_minimum(c.limit)
        and r.never_settles()
        and ("soon" in c.key or r.turns(r.steps // 2 - 1))
    )


@claim("verdict.bouncing")
def _(c, r):
    size = r.lengths[-1]
    ends = c.end.reads(r.end, 1e-9 * size) and c.other.reads(r.points[-2], 1e-9 * size)
    return (
        ends and c.end.text != c.other.text and norm(r.end - r.points[-3]) < 0.01 * size and r.never_settles()
    )


@claim("verdict.falling")
def _(c, r):
    on_the_move = r.run.stopped_early or r.lengths[-1] > 0.9 * r.lengths[-2]
    return on_the_move and r.losses[-1] == r.losses.min() < r.losses[0] and r.flees()


@claim("verdict.approaching")
def _(c, r):
    left = r.later.losses[[r.steps, -1]] - c.floor.number
    return (r.flees() or r.falls_beside(r.later.points[-1])) and -1e-3 * abs(c.floor.number) <= left[
        1
    ] <= left[0]


@claim("verdict.steepening")
def _(c, r):
    return (
        from_to(c, r)
        and c.loss.number < c.first.number
        and (np.diff(norm(r.run.gradients)) > 0).mean() >= 0.75
    )


@claim("verdict.saddle", "verdict.soon_saddle", "verdict.maximum", "verdict.soon_maximum")
def _(c, r):
    ring = r.around(c.limit.value, 0.05)
    shape = ring.max() < 0 if "maximum" in c.key else ring.min() < 0
    there = r.approaches(c.limit) if "soon" in c.key else r.gaps(c.limit)[-1] <= 0.05 * r.extent
    return shape and there and r.is_level(c.limit.value)


@claim("verdict.singular")
def _(c, r):
    hessian = r.f.hessian(*r.end)
    return c.end.reads(r.end) and (not np.isfinite(hessian).all() or not np.linalg.cond(hessian) < 1e12)


@claim("minimum.local")
def _(c, r):
    found = any(each.approaches(c.limit) for each in c.clip.runs)
    return found and r.is_minimum(c.limit) and r.f.value(*c.lower.value) < r.f.value(*c.limit.value)


def typical_loss(r):
    """Of the last few steps, since a run that bounces may end on a lucky one."""
    return np.inf if r.run.stopped_early else r.losses[-2:].max()


@claim("verdict.too_small")
def _(c, r):
    good = c.clip.runs[1]
    return r.run.lr < good.run.lr and r.losses[0] >= r.losses[-1] > typical_loss(good)


@claim("verdict.good")
def _(c, r):
    return typical_loss(r) < r.losses[0] and r is min(c.clip.runs, key=typical_loss)


@claim("verdict.too_large")
def _(c, r):
    good = c.clip.runs[1]
    overshoots = r.run.stopped_early or (np.diff(r.losses) > -r.dust).any()
    return r.run.lr > good.run.lr and overshoots and typical_loss(r) > typical_loss(good)


def last_losses(c):
    return np.array([r.losses[-1] for r in c.clip.runs if r.steps == c.steps])


def arrivals(c):
    """The step from which each run that ends at the goal has stayed there."""
    found = {}
    for r in c.clip.runs:
        if c.clip.best is not None:
            outside = r.losses > c.clip.good_enough(r)
        elif r.run.verdict == "converged":
            gaps = norm(r.points - r.run.outcome.limit)
            outside = gaps > 1e-3 * gaps[0] + 1e-14
            # Settling is judged along each axis, so a run may settle at its last step a little further out.
            outside[-1] &= gaps[-1] > 2**0.5 * 1e-3 * gaps[0]
        else:
            continue
        if not outside[-1] and r.run.verdict not in ("diverging", "left_domain"):
            found[r] = len(outside) - int(outside[::-1].argmax()) if outside.any() else 0
    return found


@claim("closing.lowest")
def _(c, r):
    least, *others = sorted(last_losses(c))
    winner = c.about("name")
    apart = all(loss - least > 1e-10 * (winner.losses[0] - least) and loss > c.loss.number for loss in others)
    return not arrivals(c) and winner.losses[-1] == least and c.loss.reads(least, winner.dust) and apart


@claim("closing.level")
def _(c, r):
    fall = max(abs(each.losses[0] - last_losses(c).min()) for each in c.clip.runs)
    level = sorted(last_losses(c))[: c.count]
    return not arrivals(c) and c.count > 1 and all(c.loss.reads(loss, 1e-7 * fall) for loss in level)


@claim("closing.first", "closing.only", "closing.higher", "closing.tied")
def _(c, r):
    winner, step, found = c.about("winner"), c.arrival.count, arrivals(c)
    others = [at for each, at in found.items() if each is not winner]
    # RMSProp and Adam may rest at a minimum, and be judged by the jitter that comes later.
    resting = [
        each
        for each in c.clip.runs
        if each.run.verdict != "converged" and each.lengths[-5:].sum() < 0.01 * each.extent
    ]
    if not (found.get(winner) == step or winner in resting) or min(others, default=step) < step:
        return False
    match c.key.partition(".")[2]:
        case "first":
            return step < c.later.count and (c.later.count == min(others, default=None) or resting)
        case "tied":
            return c.tied == 1 + others.count(step) or resting
        case "higher":
            return (
                c.loss.reads(last_losses(c).min(), 1e-7 * abs(r.losses[0]))
                and c.loss.number < winner.losses[-1]
            )
    return not others
