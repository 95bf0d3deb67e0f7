"""Several features, and a target that may be two classes."""

import re

import pytest
import xlsxwriter

from gd_core import InputError
from gd_core.data import reading
from gd_core.data.reading import read_samples

CLEAN = "id,hours,sleep,passed\n1,1.5,8,no\n2,6.25,7,yes\n3,4,5,no\n4,9,6.5,yes\n"
X, Y = [[1.5, 8], [6.25, 7], [4, 5], [9, 6.5]], [0, 1, 0, 1]
ONE = "hours,passed\n1.5,no\n6.25,yes\n4,no\n9,yes\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_ROWS_IN_A_BLOCK", 3)

    def read(text, *args, **named):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return read_samples(tmp_path / "table.csv", *args, **named)

    return read


SAVED_AS = {
    "clean": lambda text: text,
    "european": lambda text: text.replace(",", ";").replace(".", ","),
    "spaces": lambda text: text.replace(",", " "),
    "tabs": lambda text: text.replace(",", "\t"),
    "title": lambda text: "Exported by,the registry\nRows,4\n\n" + text,
    "mixed case": lambda text: text.replace("yes", " YES ", 1).replace("no", "No", 1),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    "asked",
    [{"x": ["hours", "Sleep"], "y": "passed"}, {"y": "passed"}, {"model": "logistic"}, {"model": "mlp"}],
)
def test_features_and_classes_read_the_same_however_they_were_saved(read, saved, asked):
    data = read(saved(CLEAN), **asked)
    assert (data.x.tolist(), data.y.tolist(), data.x_names) == (X, Y, ("hours", "sleep"))
    assert [name.lower() for name in data.classes] == ["no", "yes"]


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_one_feature_and_two_words_need_no_names(read, saved):
    data = read(saved(ONE))
    assert (data.x.ravel().tolist(), data.y.tolist(), data.y_name) == ([1.5, 6.25, 4, 9], Y, "passed")


def test_a_table_of_classes_without_a_header_keeps_its_first_row(read):
    assert read(ONE.partition("\n")[2]).y.tolist() == Y


def test_features_come_in_the_order_that_they_are_named(read):
    assert read(CLEAN, ["sleep", "hours"]).x.tolist() == [row[::-1] for row in X]


# But for the last two, these are the classes_ of scikit-learn's LabelEncoder.
@pytest.mark.parametrize(
    "pair",
    ["0 1", "-1 1", "1 2", "FALSE TRUE", "benign malignant", "Spam ham", "否 是", "no Yes", "false True"],
)
@pytest.mark.parametrize("model", ["logistic", "mlp"])
@pytest.mark.parametrize("order", [(0, 1, 1), (1, 0, 0)])
def test_class_1_sorts_last_unless_the_other_says_yes(read, pair, model, order):
    names = pair.split()
    rows = "".join(f"{x},{names[y]}\n" for x, y in zip((3.5, 7, 5), order, strict=True))
    data = read("a,b\n" + rows, model=model)
    assert (tuple(data.y), data.classes) == (order, tuple(name.replace("-", "−") for name in names))


def test_numbers_are_classes_only_if_the_model_takes_them_so(read):
    codes, others = "a,b\n3,0\n7,1\n5,1\n", "a,b\n3,2\n7,4\n5,4\n"
    assert read(codes).classes is read(codes, model="linear").classes is None
    assert read(others, model="mlp").classes is None
    assert read(others, y="b", model="logistic").classes == ("2", "4")


def test_of_several_columns_of_0_and_1_the_one_called_y_is_the_target(read):
    assert read("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", model="mlp").y.tolist() == [0, 1, 1, 0]


def test_a_workbooks_truth_values_are_classes(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([["a", "b", "ok"], [1, 5, True], [3, 2, False], [2, 2, True]]):
            sheet.write_row(index, 0, row)
    assert read_samples(tmp_path / "book.xlsx", y="ok").y.tolist() == [1, 0, 1]


@pytest.mark.parametrize("name", ["ID", "PassengerId", "student_id", "No.", "Unnamed: 0", "學號", ""])
def test_an_id_is_never_a_feature_by_default(read, name):
    text = CLEAN.replace("id", name).replace("\n3,", "\n30,")
    assert read(text, y="passed").x_names == ("hours", "sleep")


def test_a_name_that_only_ends_like_id_is_a_feature(read):
    assert read("acid,paid,y\n7,1,2\n3,5,4\n4,2,9\n", model="linear").x_names == ("acid", "paid")


def test_a_row_is_left_out_only_for_the_columns_in_use(read):
    text = CLEAN + "5,2,NA,yes\n6,3,3,\n"
    assert (read(text, y="passed").rows_left_out, read(text, "hours", "passed").rows_left_out) == (2, 1)


WIDE = "\n".join(",".join(f"c{i}" if not row else f"{i * row}.5" for i in range(102)) for row in range(4))


@pytest.mark.parametrize(
    ("text", "asked", "cause"),
    [
        (CLEAN.replace("no", "Yes"), {"y": "passed"}, "passed has only one class, Yes"),
        (CLEAN.replace("no", "None"), {"y": "passed"}, "None counts as missing"),
        ("a,b\n1,1\n3,1\n", {"y": "b", "model": "logistic"}, "b has only one class, 1"),
        (ONE + "3,yse\n", {}, "3 classes (no in 2 rows, yes in 2 rows, yse in 1 row)"),
        (CLEAN, {"x": "hours", "y": "id", "model": "logistic"}, "id has 4 classes"),
        (ONE + "3,a\n3,b\n3,c\n3,d\n", {}, "6 different values"),
        (
            CLEAN,
            {"y": "passed", "model": "linear"},
            "'no' is not a number. For classes, use --model logistic",
        ),
        (CLEAN, {"x": ["hours", "passed"], "y": "sleep"}, "row 2, column passed: 'no' is not a number, as a"),
        (CLEAN, {"x": ["hours", "HOURS"], "y": "passed"}, "names the column hours twice"),
        (CLEAN, {"x": "hours,sleep", "y": "passed"}, "Repeat --x for each feature"),
        ("a,b,y\n5,5,2\n3,3,4\n", {"model": "linear"}, "b repeats a in every row"),
        ("a,b,y\n5,1,2\n3,1,4\n", {"model": "linear"}, "b is the same in every row"),
        ("a,b,c\n5,1,2\n3,7,4\n", {"y": "c"}, "or give --model to use them all. Those found: a, b"),
        ("a,b,c\n5,1,2\n3,7,4\n", {"model": "linear"}, "name the target with --y. Those found: a, b, c"),
        (CLEAN.replace("id", "pupil"), {"y": "passed"}, "pupil may only number the rows"),
        (CLEAN + "5,2,3,maybe\n", {"model": "mlp"}, "name the column to predict with --y"),
        ("id,y\n7,no\n3,yes\n", {"y": "y"}, "name a column of numbers as the feature"),
        ("a,b,y\n", {"y": "y"}, "no rows below its header"),
        ("a,b,y\n1,2,\n3,5,\n", {"y": "y"}, "y has no values"),
        (WIDE, {"y": "c0", "model": "linear"}, "101 features, but the limit is 100"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_cannot_be_fitted_is_refused_by_its_cause(read, text, asked, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text, **asked)
