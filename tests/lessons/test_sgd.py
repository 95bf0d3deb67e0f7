import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line
from gd_scenes.pictures.sgd import SgdBoard, Study

FEW, MANY = (noisy_line(n, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1) for n in (20, 1000))
START, BEST = np.array([0.0, 1.0]), np.polyfit(MANY.x, MANY.y, 1)[::-1]
READ = [Batches(MANY, 1, 21).rows(step)[0] for step in range(300)]


def errors(place, data=FEW):
    return place[0] + place[1] * data.x - data.y


def loss(place):
    return np.mean(errors(place) ** 2)


def gradients(place, data=FEW):
    return 2 * np.column_stack([errors(place, data), errors(place, data) * data.x])


def path(size, lr, steps, seed=21, data=FEW):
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


def test_the_arrows_are_steps_on_the_examples_gradients_and_merge_into_that_of_the_loss():
    drawn = np.array([vector(arrow) for arrow in arrows("average")])
    assert drawn == pytest.approx(-0.1 * gradients(START)[[16, *range(16), 17, 18, 19]])
    assert (drawn @ drawn.mean(axis=0) > 0).all()
    full = [(loss(START + nudge) - loss(START - nudge)) / 2 for nudge in np.eye(2)]
    assert -10 * vector(shown("average", "plot.mean/mean")) == pytest.approx(full)


def test_the_lit_example_is_the_one_behind_the_latest_step():
    (row,) = Batches(FEW, 1, 21).rows(2)
    assert shown("single", "data.lit/lit").points.tolist() == [[FEW.x[row], FEW.y[row]]]
    assert shown("single", "plot.path/ball").at == pytest.approx(path(1, 0.1, 3)[-1])


def test_the_kicks_are_steps_from_the_minimum():
    kicks = sorted(vector(arrow).tolist() for arrow in arrows("kick"))
    assert np.array(kicks) == pytest.approx(
        np.array(sorted((-0.1 * gradients(BEST, MANY)[READ[:20]]).tolist()))
    )


def test_the_first_arrows_parts_are_the_lift_and_the_tilt():
    board = SgdBoard(Study(FEW, MANY, (0, 1), 0.1, 5, 21))
    board.settle([board.ask(1)])
    parts = {shape.name: shape for shape in board.shapes_of("plot.parts")}
    error = errors(START)[16]
    assert -10 * np.diff(parts["b"].points, axis=0)[0] == pytest.approx([2 * error, 0])
    assert -10 * np.diff(parts["w"].points, axis=0)[0] == pytest.approx([0, 2 * error * FEW.x[16]])


def test_the_guess_is_one_examples_step_beside_the_plain_step():
    assert vector(shown("guess", "plot.arrows/own16")) == pytest.approx(-0.1 * gradients(START)[16])
    assert vector(shown("guess", "plot.mean/mean")) == pytest.approx(-0.1 * gradients(START).mean(axis=0))


def test_at_its_best_rate_one_plain_step_on_the_few_gets_close_too():
    rate = round(1 / (1 + np.mean(FEW.x**2)), 2)
    assert shown("tuned", "plot.note_plain/step").end == pytest.approx(path(20, rate, 1)[-1])
    assert away(FEW, 20, rate, 1)[-1] < away(FEW, 20, rate, 1)[0] / 4


def test_the_chain_is_a_typical_mini_batch_and_its_average_is_a_fifth_of_the_sum():
    kicks = -0.1 * gradients(BEST, MANY)
    assert kicks.mean(axis=0) == pytest.approx(0)
    own = kicks[np.isin(MANY.x, shown("group", "data.lit/lit").points[:, 0])]
    chain = [shown("group", f"plot.note_chain/kick{index}") for index in range(5)]
    assert chain[-1].end == pytest.approx(BEST + own.sum(axis=0))
    assert vector(shown("group", "plot.note_sum/mean")) == pytest.approx(own.mean(axis=0))
    means = np.linalg.norm(kicks[READ].reshape(60, 5, 2).mean(axis=1), axis=1)
    assert np.quantile(means, 0.2) < np.linalg.norm(own.mean(axis=0)) < np.quantile(means, 0.8)


def test_far_from_the_minimum_averaging_keeps_the_progress_and_calms_the_noise():
    one, full = gradients(START, MANY)[READ], gradients(START, MANY).mean(axis=0)
    five = one.reshape(60, 5, 2).mean(axis=1)
    assert np.median(five @ full) == pytest.approx(full @ full, rel=0.15)
    assert (one - full).std() / (five - full).std() == pytest.approx(5**0.5, rel=0.25)


def away(data, *run):
    return np.linalg.norm(path(*run, data=data) - np.polyfit(data.x, data.y, 1)[::-1], axis=1)


def test_the_cloud_is_the_paused_run_going_on():
    assert shown("settle", "plot.path/visited").points == pytest.approx(path(1, 0.1, 200, data=MANY)[20:])


@pytest.mark.parametrize("lr", [0.06, 0.1, 0.12])
def test_mini_batches_get_close_in_about_as_many_steps_and_stay_closer(lr):
    one, five = (np.array([away(MANY, size, lr, 80, seed) for seed in range(9)]) for size in (1, 5))
    assert np.median((five < 0.5).argmax(axis=1)) == pytest.approx(
        np.median((one < 0.5).argmax(axis=1)), rel=0.3
    )
    assert 1.8 * five[:, 40:].mean() < one[:, 40:].mean()


@pytest.mark.parametrize(
    ("beat", "name", "size", "read"),
    [("large", "full", 1000, 20), ("large", "single", 1, 20), ("wait", "full", 1000, 1000)],
)
def test_each_line_is_the_fit_after_so_many_examples(beat, name, size, read):
    lr = 1 / (1 + np.mean(MANY.x**2)) if name == "full" else 0.1
    line = np.polyfit(*shown(beat, f"{name}.fit/line").points.T, 1)[::-1]
    assert line == pytest.approx(path(size, lr, read // size, data=MANY)[-1])
    assert len(shown(beat, f"{name}.fit/read").points) == read


@pytest.mark.parametrize("lr", [0.06, 0.1, 0.12])
@pytest.mark.parametrize(("size", "steps"), [(1, 20), (1, 100), (5, 20)])
def test_in_most_shuffles_a_few_examples_get_closer_than_a_plain_step_on_them_all(lr, size, steps):
    typical = np.median([away(MANY, size, lr, steps, seed)[-1] for seed in range(9)])
    assert typical < away(MANY, 1000, 1 / (1 + np.mean(MANY.x**2)), 1)[-1]


@pytest.mark.parametrize(("name", "size", "steps"), [("full", 1000, 0), ("single", 1, 60), ("mini", 5, 60)])
def test_the_last_maps_show_sixty_rounds_of_reading_up_to_five(name, size, steps):
    drawn = shown("parallel", f"map_{name}.run/visited").points
    assert drawn == pytest.approx(path(size, 0.1, steps, data=MANY))


def test_in_the_end_plain_descent_settles_and_the_others_do_not():
    assert shown("verdict", "map_full.run/ball").at == pytest.approx(BEST, abs=0.01)
    one, five = (shown("verdict", f"map_{name}.run/visited").points - BEST for name in ("single", "mini"))
    assert one.std() > 1.8 * five.std() > 0.05


def test_at_the_start_the_line_is_too_low_for_every_example():
    assert (errors(START) < 0).all()


@pytest.mark.parametrize("data", [FEW, MANY])
def test_sgd_is_close_after_twenty_examples_however_many_there_are(data):
    assert np.median([away(data, 1, 0.1, 20, seed)[-1] for seed in range(15)]) < 0.4


@pytest.mark.parametrize("lr", [0.08, 0.10, 0.12])
def test_the_story_holds_for_other_shuffles_and_rates(lr):
    assert sum(Study(FEW, MANY, (0, 1), lr, 5, seed).bears_out_the_story for seed in range(6)) >= 5


@pytest.mark.parametrize("lr", ["0.001", "0.5"])
def test_a_rate_that_spoils_the_story_gets_the_generated_clip(lesson, lr):
    assert not tells_its_story(lesson("sgd", ("lr=0.1", f"lr={lr}")), "sgd")


def meanings(board, layer, text, t):
    if layer == "foot.rule":
        before, after = path(1, 0.1, t + 1)[-2:]
        (own,) = gradients(before)[Batches(FEW, 1, 21).rows(t)]
        return {"b": before[0], "w": before[1], "eta": 0.1, "g_i": own}, {"b": after[0], "w": after[1]}
    return {"eta": 0.1}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("sgd"), meanings) == []
    assert false_statements(lesson("sgd", ("(b, w) - eta", "(b, w) + eta")), meanings, first_only=True)


@pytest.mark.parametrize("data", [FEW, MANY])
def test_the_shuffle_is_typical(data):
    ends = [away(data, 1, 0.1, 20, seed)[-1] for seed in range(30)]
    assert np.quantile(ends, 0.25) < ends[21] < np.quantile(ends, 0.75)


def test_sgd_is_closer_after_twenty_examples_than_plain_descent_after_them_all():
    assert away(MANY, 1, 0.1, 20)[-1] < away(MANY, 1000, 1 / (1 + np.mean(MANY.x**2)), 1)[-1]


@pytest.mark.parametrize(("name", "size", "rounds"), [("full", 1000, 200), ("single", 1, 1), ("mini", 5, 1)])
def test_each_time_is_the_rounds_of_reading_before_the_run_is_first_close(name, size, rounds):
    lr = 1 / (1 + np.mean(MANY.x**2)) if name == "full" else 0.1
    steps = np.flatnonzero(away(MANY, size, lr, 20) < 0.5)[0]
    assert dict(shown("verdict", f"verdicts/{name} time").content.values)["time"] == steps * rounds
