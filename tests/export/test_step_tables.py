import pytest

from gd_core import descend
from gd_video.export.steps import spread_steps, step_table
from gd_video.text.words import catalogue


@pytest.mark.parametrize("most", [12, 14, 101])
def test_the_rows_fit_and_hold_the_first_steps_and_the_last(most):
    longest = descend("x^2", start=1, lr=1e-6, steps=12_345)
    for steps in (*range(250), 12_345):
        rows = spread_steps(longest.continued(steps), most)
        if steps < most:
            assert rows == list(range(steps + 1))
        else:
            assert (rows[:6], rows[-1]) == ([0, 1, 2, 3, 4, 5], steps)
            assert len(rows) <= most


def test_a_small_step_far_from_zero_still_shows():
    run = descend("(x - 1000000)^2", start=1_000_001, lr=0.125, steps=1)
    assert [row[1] for row in step_table(run, [0, 1], catalogue()).rows] == ["1,000,001", "1,000,000.75"]
    assert step_table(run, [1], catalogue()).rows[0][1] == "1,000,000.75"


def test_the_settings_name_all_that_a_step_depends_on():
    run = descend("x^2", start=1, lr=0.5, steps=1, optimizer="momentum", beta=0.8, decay=True)
    settings = step_table(run, [0], catalogue()).settings
    assert settings == "Momentum, η = 0.5/√(t+1), β = 0.8"
