"""--run, and the files that it reads."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from gd_core.recordings import log_numbers
from gd_video.sources import resolve

LOG = "step,x,y,loss\n0,4,2,20\n1,2,1,5\n2,1,0.5,1.25\n"
POINTS, LOSSES = [[4, 2], [2, 1], [1, 0.5]], [20, 5, 1.25]


@pytest.fixture
def read(gd):
    def read(text, options=""):
        Path("log.csv").write_text(text, "utf-8")
        outcome = gd(f"trace --run log.csv --format json {options}")
        return outcome.runs[0] | {"said": outcome.err}

    return read


@pytest.mark.parametrize(
    "text",
    [
        LOG,
        LOG.replace(",", ";").replace(".", ","),
        "My run, of Tuesday\n\n" + LOG.replace(",", "\t"),
        "# " + LOG.replace(",", " "),
        LOG.replace("step", ""),
        LOG.replace("\n1,", "\nstep,x,y,loss\n1,"),
        LOG.replace(",20", ',"tensor(20., grad_fn=<SumBackward0>)"').replace(",5", ",np.float64(5.0)"),
        "Epoch,Train Loss,accuracy,x,y,note\n1,20,0.1,4,2,a\n2,5,0.2,2,1,b\n3,1.25,0.3,1,0.5,c\n",
    ],
)
def test_a_log_as_people_write_it(read, text):
    run = read(text)
    assert (run["points"], run["losses"], run["variables"], run["rates"]) == (
        POINTS,
        LOSSES,
        ["x", "y"],
        None,
    )


def test_a_log_of_losses_and_rates(read):
    run = read("epoch,loss,val_loss,lr\n10,3,4,0.2\n20,2,3.5,0.1\n30,1,3.75,0.05\n")
    assert (run["losses"], run["validation_losses"], run["rates"]) == ([3, 2, 1], [4, 3.5, 3.75], [0.2, 0.1])
    assert "epoch goes from 10 to 30" in run["said"]
    assert read("3\n2\n1\n")["losses"] == read("loss\n3\n2\n1\n")["losses"] == [3, 2, 1]


def test_a_validation_loss_on_rows_of_its_own_does_not_end_the_run(read):
    run = read("step,train_loss,val_loss\n0,3,\n1,2,\n1,,2.5\n2,1,\n")
    assert run["losses"] == [3, 2, 1] and "validation loss is left out" in run["said"]


def test_an_empty_cell_is_a_gap_unless_nothing_follows_it(read):
    run = read("step,loss\n0,\n1,3\n2,\n3,2\n4,\n5,\n")
    assert (run["losses"], run["requested_steps"]) == ([3, 2], 2)
    assert "Left out 2 rows with an empty cell" in run["said"]


def test_columns_go_to_the_variables_of_their_names(read):
    assert read("w,b\n4,2\n2,1\n", "--f 'w + 10b'")["losses"] == [24, 12]
    assert read("0,4,2\n1,2,1\n2,1,0\n", "--f 'x + 10y'")["losses"] == [24, 12, 1]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("bad", ["nan", "inf", "-Infinity", "NA"])
def test_a_log_ends_at_a_number_that_is_not_finite(read, separator, bad):
    run = read(f"step,loss\n0,1\n1,1e+200\n2,{bad}\n3,4\n".replace(",", separator))
    assert (run["losses"], run["requested_steps"], run["verdict"]) == ([1, 1e200], 2, "undecided")
    assert "At step 2 the loss is NaN or infinite" in run["said"]


@pytest.mark.parametrize(
    "options",
    ["--lr 0.1 --lr 0.2", "--lr 0.1 --schedule cosine", "--optimizer gd --optimizer bfgs --lr 0.1"],
)
def test_what_trace_writes_reads_back(gd, options):
    line = f"trace --f 'x^2 + 4y^4' --start 2,1 --steps 4 {options} --format"
    Path("log.csv").write_text(gd(f"{line} csv").out, "utf-8")
    once = gd("trace --run log.csv --format csv").out
    Path("again.csv").write_text(once, "utf-8")
    for name in ("log", "again"):
        pairs = zip(gd(f"{line} json").runs, gd(f"trace --run {name}.csv --format json").runs, strict=True)
        for made, back in pairs:
            assert all(made[key] == back[key] for key in ("points", "losses", "rates", "variables"))
            assert back["optimizer"].startswith(made["optimizer"])


def test_files_are_found_beside_a_lesson_file_named_after_themselves_and_protected(refusal):
    Path("week").mkdir()
    Path("week/slow.csv").write_text(LOG)
    np.savez("week/fast.npz", points=POINTS[::2], rates=0.3)
    Path("week/mine.toml").write_text('run = ["slow.csv", "fast.npz"]\nf = "x^2 + y^2"')
    slow, fast = resolve(["week/mine.toml"], {})[0].runs()
    assert (slow.label, fast.label, fast.losses.tolist(), *fast.rates) == ("slow", "fast", LOSSES[::2], 0.3)
    Path("sheet.png").symlink_to("week/slow.csv")
    assert "is an input" in refusal("preview week/mine.toml -o sheet.png")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LOG, "--lr 0.1", "--lr does not apply to a run"),
        (LOG, "--line-search exact", "--line-search does not apply"),
        (LOG, "--chart GRADIENT", "no gradients"),
        (LOG, "--view surface", "needs two parameters and f"),
        (LOG, "--f x^2", "parameters are x, y, but the variables of f are x"),
        (LOG, "other.csv", "Put --run before each file"),
        (LOG + "3,1,2\n", "", "ragged: row 5 has 3 cells"),
        (LOG + "3,1,oops,2\n", "", "row 5, column y: 'oops' is not a number"),
        (LOG + "0,1,2,3\n", "", "step goes back from 2 to 0 in row 5"),
        ("x,y\n1,2\n3,4\n", "", "it has no losses"),
        ("step,loss\n", "", "no rows of numbers"),
    ],
)
def test_a_faulty_log_is_refused(refusal, text, options, cause):
    Path("log.csv").write_text(text)
    assert cause in refusal(f"render --run log.csv {options}")


class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")


def test_a_pickle_is_never_loaded(refusal):
    np.savez("run.npz", points=np.array([Trap()]), losses=[1, 2])
    assert "pickle is never loaded" in refusal("trace --run run.npz")
    assert "never from a pickle" in refusal("trace --run run.pt")


def test_a_faulty_archive_is_refused(refusal):
    np.savez("unnamed.npz", POINTS)
    assert "neither points nor losses, but arr_0" in refusal("trace --run unnamed.npz")
    Path("cut.npz").write_bytes(Path("unnamed.npz").read_bytes()[:99])
    assert "cannot be read as an npz" in refusal("trace --run cut.npz")


def test_a_file_past_the_limit_is_refused_unread(refusal, monkeypatch):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**5,) * 2}
    )
    with zipfile.ZipFile("huge.npz", "w") as archive:
        archive.writestr("points.npy", header.getvalue())
    assert "limit is 100 million" in refusal("trace --run huge.npz")
    monkeypatch.setattr(log_numbers, "MAX_NUMBERS", 10)
    monkeypatch.delattr(log_numbers, "sheets_in")
    Path("log.csv").write_text(LOG)
    assert "past the limit" in refusal("trace --run log.csv")


def test_refusals_spell_options_as_they_are_typed(refusal):
    assert refusal("trace --f x^2 --weight-decay -1").startswith("--weight-decay must")
    assert refusal("trace overshoot --line-search exact").startswith("--line-search does not")
