import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line
from gd_scenes.pictures.sgd import SgdBoard, Study

FEW, MANY = (noisy_line(n, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1) for n in (20, 1000))
START, BEST = np.array([0.0, 1.0]), np.polyfit(FEW.x, FEW.y, 1)[::-1]


def errors(place, data=FEW):
    return place[0] + place[1] * data.x - data.y


def loss(place, data=FEW):
    return np.mean(errors(place, data) ** 2)


def gradients(place, data=FEW):
    return 2 * np.column_stack([errors(place, data), errors(place, data) * data.x])


def path(size, lr, steps, seed=4, data=FEW):
    places, batches = [START], Batches(data, size, seed)
    for step in range(steps):
        places.append(places[-1] - lr * gradients(places[-1], data)[batches.rows(step)].mean(axis=0))
    return np.array(places)


def shown(beat, layer):
    return next(shape for name, shape in beat_ends("sgd")[beat].shapes.items() if name.startswith(layer))


def vector(arrow):
    return np.subtract(arrow.end, arrow.start)


def arrows(beat):
    shapes = beat_ends("sgd")[beat].shapes
    return [shape for name, shape in shapes.items() if name.startswith("plot.arrows/own")]


def test_the_arrows_are_the_examples_gradients_and_merge_into_that_of_the_loss():
    drawn = np.array([vector(arrow) for arrow in arrows("average")])
    assert drawn == pytest.approx(np.roll(gradients(START), 1, axis=0) / 5)
    assert (drawn @ drawn.mean(axis=0) > 0).all()
    full = [(loss(START + nudge) - loss(START - nudge)) / 2 for nudge in np.eye(2)]
    assert 5 * vector(shown("average", "plot.mean")) == pytest.approx(full)


def test_the_lit_example_is_the_one_behind_the_latest_step():
    (row,) = Batches(FEW, 1, 4).rows(2)
    assert shown("single", "data.lit/lit").points.tolist() == [[FEW.x[row], FEW.y[row]]]
    assert shown("single", "plot.ball_single").at == pytest.approx(path(1, 0.06, 3)[-1])


def test_the_kicks_are_steps_from_the_minimum_and_their_chain_closes():
    kicks = sorted(vector(arrow).tolist() for arrow in arrows("kick"))
    assert np.array(kicks) == pytest.approx(np.array(sorted((-0.06 * gradients(BEST)).tolist())))
    tails, tips = (np.array(sorted(getattr(a, end) for a in arrows("chain"))) for end in ("start", "end"))
    assert tails == pytest.approx(tips)
    assert len(np.unique(tails.round(6), axis=0)) == 20


def test_mini_batches_kick_less_than_half_as_far():
    ends = shown("mini", "plot.note_ends").points - BEST
    assert np.mean(ends**2) < np.mean((0.06 * gradients(BEST)) ** 2) / 4


def test_the_losses_after_an_epoch():
    values = beat_ends("sgd")["ahead"].values
    assert values["slow"] == pytest.approx(min(loss(path(20, lr / 100, 1)[-1]) for lr in range(1, 100)))
    assert values["quick"] == pytest.approx(loss(path(1, 0.06, 20)[-1]))
    assert shown("ahead", "table.heads/least760").content.value == pytest.approx(loss(BEST))
    low, high = np.quantile([loss(path(1, 0.06, 20, seed)[-1]) for seed in range(40)], [0.25, 0.75])
    assert low < values["quick"] < high


@pytest.mark.parametrize(("lane", "size"), [(0, 1), (1, 5), (2, 1000)])
def test_the_last_three_runs_have_read_the_same_examples(lane, size):
    expected = path(size, 0.42 if size == 1000 else 0.06, 1000 // size, data=MANY)
    assert shown("closing", f"lane{lane}.run/visited").points == pytest.approx(expected)
    printed = shown("closing", f"lanes.words{lane}/loss is").content.value
    recent = expected[-1:] if size == 1000 else expected[-100:]
    assert printed == pytest.approx(np.mean([loss(place, MANY) for place in recent]))


def test_single_examples_at_a_smaller_rate_match_the_mini_batches():
    assert shown("parallel", "lane0.run/visited").points == pytest.approx(path(1, 0.012, 1000, data=MANY))
    single, mini = (shown("parallel", f"lanes.words{lane}/loss is").content.value for lane in (0, 1))
    assert single == pytest.approx(mini, abs=0.02)


def test_sgd_passes_plain_descents_first_step_within_a_few_examples():
    bar = loss(path(1000, 0.42, 1, data=MANY)[-1], MANY)
    soon = [np.argmax([loss(p, MANY) < bar for p in path(1, 0.06, 40, s, MANY)]) for s in range(9)]
    assert beat_ends("sgd")["closing"].values["soon"] == soon[4] == pytest.approx(np.median(soon), abs=3)


def test_the_numbers_of_an_arrow_multiply_out_to_it():
    board = SgdBoard(Study(FEW, MANY, (0, 1), 0.06, 16, 5, 4))
    for count, row in (1, 19), (2, 0):
        board.settle([board.work_out_arrow(count)])
        values = dict(board.shapes_of("panel.numbers")[0].content.values)
        assert 2 * values["error"] * np.array([1, values["x"]]) == pytest.approx(gradients(START)[row])


@pytest.mark.parametrize("lr", [0.05, 0.06, 0.08])
def test_the_story_holds_for_other_shuffles_and_rates(lr):
    assert sum(Study(FEW, MANY, (0, 1), lr, 16, 5, seed).bears_out_the_story for seed in range(6)) >= 5


@pytest.mark.parametrize("lr", ["0.001", "0.5"])
def test_a_rate_that_spoils_the_story_gets_the_generated_clip(lesson, lr):
    assert not tells_its_story(lesson("sgd", ("lr=0.06", f"lr={lr}")), "sgd")


def meanings(board, layer, text, t):
    if layer == "rule":
        before, after = path(1, 0.06, t + 1)[-2:]
        (own,) = gradients(before)[Batches(FEW, 1, 4).rows(t)]
        return {"b": before[0], "w": before[1], "eta": 0.06, "g_i": own}, {"b": after[0], "w": after[1]}
    return {"eta": 0.06}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("sgd"), meanings) == []
    assert false_statements(lesson("sgd", ("(b, w) - eta", "(b, w) + eta")), meanings)
