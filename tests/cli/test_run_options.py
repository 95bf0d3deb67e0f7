import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_video.cli.arguments import _OPTIONS
from gd_video.sources import resolve
from gd_video.sources.options import Options

JSON = "trace --format json"
SCORES = "hours,score\n1,52\n2,57\n3.5,61\n4,70\n,3\n6,74\n7.5,88\n"
HOURS, MARKS = np.array([1, 2, 3.5, 4, 6, 7.5]), np.array([52, 57, 61, 70, 74, 88])


def test_every_option_that_text_can_hold_has_a_flag():
    assert {option.name for option in _OPTIONS} == set(Options.model_fields) - {
        "gradient",
        "captions",
        "scripts",
    }


def test_values_may_start_with_a_minus_sign(gd):
    (run,) = gd(f'{JSON} --f "-x^2 + y^2" --start -2,1 --lr 0.25 --steps 1').runs
    assert run["points"] == [[-2, 1], [-3, 0.5]]


@pytest.mark.parametrize("start", ["(−2, 1)", "-2，１", "[-2,1]"])
def test_a_start_may_be_pasted(gd, start):
    assert gd(f'{JSON} --f "x^2+y^2" --start "{start}" --lr 0.1 --steps 1e0').runs[0]["points"][0] == [-2, 1]


def test_lists_pair_up_and_a_single_value_serves_all(gd):
    runs = gd(f"{JSON} --f x^2 --start 1 --start 2 --lr 0.25 --lr 1 --steps 1").runs
    assert [run["points"] for run in runs] == [[[1], [0.5]], [[2], [-2]]]


def test_beta_goes_to_the_optimisers_that_have_one(gd):
    runs = gd(
        f"{JSON} --f x^2 --start 1 --lr 0.25 --steps 2 --optimizer gd --optimizer momentum --beta 0.5"
    ).runs
    # Momentum: v = 2, then 0.5·2 + 1.
    assert [run["points"][2] for run in runs] == [[0.25], [0]]


def test_each_beta_makes_a_run_that_is_labelled_with_it(gd):
    line = "--f x^2 --start 1 --lr 0.25 --steps 2 --optimizer momentum --beta 0.5 --beta 0.25"
    # v = 2, then 2β + 1, so x = 0.5 − 0.25(2β + 1).
    assert [(run["settings"], run["points"][2]) for run in gd(f"{JSON} {line}").runs] == [
        ({"beta": 0.5}, [0]),
        ({"beta": 0.25}, [0.125]),
    ]
    assert re.findall(r"β = [\d.]+", gd(f"trace {line}").out) == ["β = 0.5", "β = 0.25"]


def test_betas_go_in_order_to_the_optimisers_that_have_one(gd):
    names = "--optimizer adam --optimizer gd --optimizer momentum"
    runs = gd(f"{JSON} --f x^2 --lr 0.1 {names} --beta 0.5 --beta 0.25").runs
    assert [run["settings"].get("beta") for run in runs] == [0.5, None, 0.25]


def test_compared_betas_share_a_chosen_rate(gd):
    first, second = gd(f"{JSON} --f x^2 --optimizer momentum --beta 0 --beta 0.9").runs
    assert first["lr"] == second["lr"]


def test_each_batch_size_makes_a_run(gd):
    Path("scores.csv").write_text(SCORES)
    one, whole = gd(f"{JSON} --data scores.csv --optimizer sgd --batch 1 --batch 6 --lr 0.01 --steps 1").runs
    assert (one["settings"], whole["settings"]) == ({"batch": 1}, {})
    assert_allclose(whole["points"][1], [0.02 * MARKS.mean(), 0.02 * (MARKS * HOURS).mean()])
    assert np.isclose(one["points"][1][0], 0.02 * MARKS).any()


@pytest.mark.parametrize("option", ["f", "data", "y", "steps", "seed", "title", "window", "lang", "output"])
def test_a_second_value_is_never_dropped(refusal, option):
    assert f"--{option} is given 2 times" in refusal(f"render --{option} 1 --{option} 2")


def test_decay_divides_the_rate(gd):
    (run,) = gd(f"{JSON} --f x --start 0 --lr 1 --steps 3 --decay").runs
    assert_allclose(np.diff(np.ravel(run["points"])), -1 / np.sqrt([1, 2, 3]))


@pytest.mark.parametrize(
    "given",
    [
        "--f (x-3)^2",
        "--f x^2+4y^2 --optimizer gd --optimizer adam",
        "--f x^2+4y^2 --optimizer cg",
        "--f x^2+4y^2 --optimizer gd --optimizer bfgs --optimizer cg",
        "--f x^2+4y^2 --schedule constant --schedule cosine --noise 1",
    ],
)
def test_what_was_chosen_is_said_as_options_that_repeat_the_run(gd, given):
    first = gd(f"{JSON} {given}")
    again = gd(f"{JSON} {given} {first.err.removeprefix('Chose')}")
    assert (again.runs, again.err) == (first.runs, "")
    assert all(run["losses"][-1] < 0.01 * run["losses"][0] for run in first.runs)


@pytest.mark.parametrize(
    ("given", "rates"),
    [
        ("--optimizer gd --optimizer bfgs --lr 0.01", [0.01, 1]),
        ("--optimizer bfgs --lr 0.5 --lr 0.25", [0.5, 0.25]),
        ("--optimizer gd --optimizer bfgs --lr 0.01 --lr 0.5", [0.01, 0.5]),
        ("--optimizer gd --optimizer cg --optimizer adam --lr 0.01 --lr 0.5", [0.01, 1, 0.5]),
        ("--line-search none --line-search backtracking --lr 0.5", [0.5, 0.5]),
    ],
)
def test_rates_go_to_the_runs_that_need_one(gd, given, rates):
    assert [run["lr"] for run in gd(f"{JSON} --f x^2+4y^2 --steps 1 {given}").runs] == rates


def test_one_schedule_goes_to_the_runs_that_need_a_rate(gd):
    runs = gd(f"{JSON} --f x^2+4y^2 --optimizer gd --optimizer cg --schedule cosine").runs
    assert [run["decay"] for run in runs] == [True, False]


def test_a_search_does_not_share_the_chosen_rate_of_fixed_steps(gd):
    fixed, searched = gd(f"{JSON} --f x^2+4y^2 --line-search none --line-search backtracking").runs
    assert (fixed["lr"] < 2 / 8, searched["lr"]) == (True, 1)


def test_a_rate_that_plays_no_part_is_not_said_to_be_chosen(gd):
    assert gd("trace --f x^2+4y^2 --start 3,1 --optimizer cg").err == "Chose --steps 2\n"


def test_three_variables_from_a_given_start(gd):
    (run,) = gd(f"{JSON} --f x^2+2y^2+3z^2 --start 1,2,3 --chart gap --schedule cosine").runs
    assert_allclose(run["points"][-1], 0, atol=3e-3)


def test_compared_starts_share_a_chosen_rate(gd):
    runs = gd(f"{JSON} --f x^4 --start 1 --start 5").runs
    assert runs[0]["lr"] == runs[1]["lr"] < 2 / (4 * 5**2)


def test_auto_rates_straddle_the_limit_of_stability():
    (source,) = resolve([], {"f": "x^2", "start": -3, "lr": "auto"})
    small, good, large = (run.lr for run in source.runs())
    assert small < good < 1 <= large
    assert (source.problem.auto_rates, source.problem.chosen) == (True, ("lr", "steps"))


def test_auto_rates_are_not_labelled_where_a_large_rate_arrives_too():
    (source,) = resolve([], {"f": "x^2", "optimizer": "rmsprop", "lr": "auto"})
    small, chosen, large = source.runs()
    assert (10 * small.lr, large.lr / 10) == pytest.approx((chosen.lr, chosen.lr))
    assert not any(re.search("good|too", beat.caption) for beat in source.storyboard().beats)


def test_csv_holds_every_step_and_digit(gd):
    out = gd("trace --f x^2 --start -10 --lr 1.15 --lr 0.1 --steps 60 --format csv").out
    rows = [row for row in csv.DictReader(io.StringIO(out)) if row["run"] == "1"]
    expected = -10 * (-1.3) ** np.arange(61)
    assert_allclose([float(row["x"]) for row in rows], expected, rtol=1e-12)
    assert_allclose([float(row["gradient_x"]) for row in rows], 2 * expected, rtol=1e-12)


def test_a_run_that_overflows_is_still_strict_json(gd):
    outcome = gd(f"{JSON} --f exp(x^2) --start 2 --lr 0.1 --steps 10")
    assert outcome.runs[0]["verdict"] == "diverging"
    assert "Infinity" not in outcome.out
    assert "NaN" not in outcome.out


def test_data_descends_to_the_least_squares_line_and_says_what_it_left_out(gd):
    Path("scores.csv").write_text(SCORES)
    outcome = gd(f"{JSON} --data scores.csv --lr 0.02 --steps 5000")
    assert_allclose(outcome.runs[0]["points"][-1], np.polyfit(HOURS, MARKS, 1)[::-1])
    assert "Left out 1 row " in outcome.err
    assert "x is hours, y is score" in outcome.err


def test_standardising_named_columns(gd):
    Path("scores.csv").write_text(SCORES)
    (run,) = gd(f"{JSON} --data scores.csv --x SCORE --y hours --standardize --lr 0.5 --steps 1").runs
    assert_allclose(run["points"][1], [HOURS.mean(), np.corrcoef(HOURS, MARKS)[0, 1] * HOURS.std()])


def test_batches_are_seeded_and_their_chosen_rate_descends(gd):
    Path("scores.csv").write_text(SCORES + "40,300\n")
    first, same, other = (
        gd(f"{JSON} --data scores.csv --batch 1 --seed {seed}").runs[0] for seed in (1, 1, 2)
    )
    assert first == same
    assert first["points"] != other["points"]
    assert max(first["losses"]) == first["losses"][0] > 5 * first["losses"][-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Name a lesson"),
        ("overshot", "Did you mean overshoot?"),
        ("absent.toml", "no file absent.toml"),
        ("scores.csv", "--data"),
        ("overshoot --lr 0.4", "--lr does not apply to overshoot"),
        ("overshoot --lr 0.4", "gd-video new mine --like overshoot"),
        ("--f x^2 + 1", "'+ 1' belongs to no option"),
        ("--f x^2+y^2 --start 1 2", "--start 1,2"),
        ("--f x^2 --lr 0.1,0.5", "repeat the option"),
        ("overshoot -o talk.pptx", "gd-video deck"),
        ("--f x^2 --lrr 1", "--lr"),
        ("--f x^2 --lr -0.1", "--lr must not be negative"),
        ("--f x^2 --lr nan", "--lr must be a finite number"),
        ("--f x^2 --lr 0,1", "written like 0.5"),
        ("--f x^2" + " --lr 0.1" * 9, "limit is 8 runs"),
        ("--f x^2 --steps 1000001", "limit is 1,000,000"),
        ("--f x^2 --steps 2.5", "whole number"),
        ("--f x^2 --seconds 1801", "30 minutes"),
        ("--f x^2 --start 1,2", "needs one number"),
        ("--f x^2+y^2 --start 1 --start 2", "needs two numbers"),
        ("--f ln(x) --start -1", "outside the domain"),
        ("--f x^2 --start 1 --start 2 --lr 1 --lr 2 --lr 3", "2 of start and 3 of lr"),
        ("--f x^2 --start 1 --start 2 --lr auto", "one start"),
        ("--f x^2 --optimizer adamm", "Did you mean adam?"),
        ("--f x^2 --beta 0.5", "gd has no beta"),
        ("--f x^2 --optimizer gd --optimizer adam --beta 0.5 --beta 0.6", "2 of beta and 1 of optimizer"),
        ("--f x^2 --optimizer adam --beta 0.5 --beta 0.6 --lr 1 --lr 2 --lr 3", "3 of lr and 2 of beta"),
        ("--f x^2 --lr auto --lr 0.1", "takes no other"),
        ("--f x --line-search exact", "no minimum to go to"),
        ("--f exp(x) --optimizer cg", "no minimum to go to"),
        ("--f x^2 --optimizer bfgs --lr auto", "no rate is too small or too large"),
        ("--f x^2 --noise 1 --lr auto", "without batches or noise"),
        ("--f x^2 --optimizer gd --optimizer cg --lr 1 --lr 2 --lr 3", "3 of lr"),
        ("--f x^2+y^2+z^2 --chart loss", "Give a start"),
        ("--f x^2 --optimizer sgd", "--batch"),
        ("--f x^2 --window 3,-3", "each pair rising"),
        ("--f x^2 --view surface", "two variables"),
        ("--f x^2 --batch 2", "--batch applies to a data file"),
        ("--f x^2 --data scores.csv", "not both"),
        ("--data absent.csv", "Cannot read absent.csv"),
        ("overshoot --theme blue", "light or dark"),
        ("overshoot --lang tlh", "language"),
        ("overshoot -q z", "'-q': 'z' is not one of"),
        ("overshoot -o clip.avi", ".mp4"),
        ("overshoot taylor -o clip.mp4", "Give -o a folder"),
        ("overshoot overshoot", "both be written"),
    ],
)
def test_bad_input_is_refused_with_its_cause(refusal, line, cause):
    message = refusal(f"render {line}")
    assert cause in message
    assert message.count("\n") == 1


def test_standardising_is_suggested_only_for_a_thin_valley(gd):
    Path("far.csv").write_text("x,y\n100,1\n101,3\n102,4\n")
    Path("near.csv").write_text("x,y\n-1,1\n0,3\n1,4\n")
    assert "--standardize" in gd("trace --data far.csv --steps 1").err
    assert "--standardize" not in gd("trace --data far.csv --steps 1 --standardize").err
    assert "--standardize" not in gd("trace --data near.csv --steps 1").err


def test_a_words_file_given_as_a_lesson_is_sent_to_its_option(refusal):
    Path("mine.toml").write_text('[title]\nplateau = "Flat ground"')
    assert "--words mine.toml" in refusal("render mine.toml")


def test_english_that_was_asked_for_does_not_yield_to_a_words_file(gd, refusal):
    Path("deutsch.toml").write_text('lang = "de"')
    assert gd("trace overshoot --words deutsch.toml").status == 0
    assert 'lang = "de"' in refusal("trace overshoot --words deutsch.toml --lang en")


@pytest.mark.parametrize("given", ["--lr 0.1", "--lr 1 --lr 2", "--schedule cosine", "--decay", "--warmup 3"])
def test_a_rate_beside_an_exact_search_gets_a_remark(gd, given):
    outcome = gd(f"{JSON} --f x^2+4y^2 --start -2,1 --steps 1 --optimizer cg {given}")
    (run,) = outcome.runs
    assert run["rates"] == pytest.approx([80 / 544])  # gᵀg / gᵀHg
    assert f"{given.split()[0]} plays no part" in outcome.err


def test_sgd_is_plain_descent_with_noise(gd):
    assert gd(f"{JSON} --f x^2 --optimizer sgd --noise 1").runs == gd(f"{JSON} --f x^2 --noise 1").runs


def test_a_slow_run_does_not_hide_a_quick_one(gd):
    race = f"{JSON} --f (1-x)^2+100(y-x^2)^2 --start -1.2,1 --optimizer gd --optimizer bfgs --chart gap"
    _, quick = gd(race).runs
    assert quick["verdict"] == "converged"
    assert np.mean(np.array(quick["losses"]) > 1e-15) > 0.15
    assert gd(f"{race} --steps 500").runs[0]["steps"] == 500
