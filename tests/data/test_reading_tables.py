import datetime
import re

import pytest
import xlsxwriter

from gd_core import InputError
from gd_core.data import reading
from gd_core.data.reading import read_dataset

CLEAN = "name,hours,score\na,1.5,52\nb,2.25,1057.5\nc,4,-70.25\n"
HOURS, SCORES = [1.5, 2.25, 4], [52, 1057.5, -70.25]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, *columns, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        return read_dataset(path, *columns)

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(corner=(0, 0), **sheets):
        with xlsxwriter.Workbook(tmp_path / "book.XLSX", {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for index, row in enumerate(rows):
                    sheet.write_row(corner[0] + index, corner[1], row)
        return tmp_path / "book.XLSX"

    return workbook


SAVED_AS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", ", "),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1057", "1.057"),
    "thousands spaces": EUROPEAN.replace("1057", "1\N{NARROW NO-BREAK SPACE}057"),
    "thousands commas": CLEAN.replace("1057.5", '"1,057.5"'),
    "separator line": "sep=;\n" + EUROPEAN,
    "title": "Week 3, spring term\n\n" + CLEAN,
    "export details": "Exported by,the registry\nRows,3\n" + CLEAN,
    "empty rows": CLEAN.replace("\nb", "\n\n,,\n  \nb") + ",,\n",
    "upper case": CLEAN.upper(),
    "wide digits and true minus": CLEAN.replace("1.5", "１．５").replace("-", "−"),
    "index column": ",hours,score\n0,1.5,52\n1,2.25,1057.5\n2,4,-70.25",
}


@pytest.mark.parametrize("columns", [(), ("hours", "score"), (None, "Score")])
@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(read, text, columns):
    data = read(text, *columns)
    assert (data.x.tolist(), data.y.tolist(), data.rows_left_out) == (HOURS, SCORES, 0)
    assert (data.x_name.lower(), data.y_name.lower()) == ("hours", "score")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("big5", ("時數", "成績")),
        ("gbk", ("时数", "成绩")),
        ("utf-16", ("時數", "成績")),
        ("cp1252", ("Größe", "Höhe")),
        ("utf-8", ("m²", "°C")),
    ],
)
def test_column_names_survive_their_encoding(read, encoding, names):
    data = read(",".join(names) + "\n1,2\n3,5\n", encoding=encoding)
    assert (data.x_name, data.y_name, data.y.tolist()) == (*names, [2, 5])


def test_a_table_without_a_header_keeps_its_first_row(read):
    assert read("1.5,52\n2.25,60\n").x.tolist() == [1.5, 2.25]


def test_rows_with_an_empty_cell_are_left_out_and_counted(read):
    data = read(CLEAN.replace("a,1.5", "z,,9\n,1.5") + "d,7\n")
    assert (data.x.tolist(), data.rows_left_out) == (HOURS, 2)


def test_a_column_in_doubt_follows_its_neighbours_decimal_mark(read):
    assert read("x;y\n1,5;1.250\n2,5;980\n").y.tolist() == [1250, 980]
    assert read("x;y\n1.5;1.250\n2.5;980\n").y.tolist() == [1.25, 980]
    assert read("x,y\n1,1.250\n2,980\n").y.tolist() == [1.25, 980]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        (CLEAN.replace("2.25", "about 2"), (), "row 3, column hours: 'about 2' is not a number"),
        (CLEAN.replace("1.5,52", "n/a,n/a"), (), "row 2, column hours: 'n/a'"),
        (CLEAN.replace("52", "NaN"), (), "row 2, column score: 'NaN'"),
        (CLEAN.replace("52", "5²"), (), "row 2, column score: '5²'"),
        (CLEAN.replace("52", "1e999"), (), "row 2, column score: '1e999' is too large"),
        ("x;y\n1;980\n2;1.250\n", (), "row 3, column y: '1.250' could be 1.25 or 1250"),
        ('x,y\n1,980\n2,"1,250"\n', (), "could be 1250 or 1.25"),
        ("x;y\n1.5;2\n2,5;3\n", (), "row 3, column x: '2,5' has another decimal mark"),
        ("x,y\n1,2\n2,5,3\n4,5\n", (), "row 3 has 3 cells but the header has 2"),
        (CLEAN.replace("b,", '"b,'), (), "row 3 has a stray quotation mark"),
        (CLEAN + "Total,7.75,1039.25\n", (), "row 5 sums up"),
        (CLEAN + "Average,2.58,346.4\n", (), "row 5 sums up"),
        ("x,y\n1,2\n2,5\n3,5\n4,9\n5,9\n15,30\n", (), "row 7 sums up"),
        (CLEAN, ("hour", "score"), "no column is called 'hour'. Choose from: name, hours, score"),
        (CLEAN, ("hours", "HOURS"), "both name the column"),
        ("a,b,c\n1,2,3\n4,5,7\n", (), "Those found: a, b, c"),
        ("a,a,c\n1,2,3\n4,5,7\n", ("a", "c"), "2 columns are called 'a'"),
        ("x,y\n2,1\n2,3\n", (), "x is the same in every row"),
        ("x,y\n2,1\n", (), "needs two rows"),
        ("", (), "is empty"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(read, text, columns, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text, *columns)


def test_a_column_may_be_named_without_its_unit(read):
    data = read("Area (m²),Rooms,價格（萬）\n35,1,120\n48,2,151\n", "area", "價格")
    assert (data.x_name, data.x.tolist(), data.y.tolist()) == ("Area (m²)", [35, 48], [120, 151])
    assert read("t (s),t,y\n1,5,2\n2,7,3\n", "t", "y").x.tolist() == [5, 7]
    with pytest.raises(InputError, match=re.escape("could be t (s), t [min]")):
        read("t (s),t [min],y\n60,1,2\n120,2,3\n", "t", "y")


def test_the_limit_on_rows_is_exact(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 3)
    assert len(read(CLEAN)) == 3
    with pytest.raises(InputError, match="more than 3 rows"):
        read(CLEAN + "d,5,6\n")


def test_a_workbook_gives_its_first_sheet_with_the_columns(workbook):
    table = [["Marks"], [], ["hours", "score"], [1.5, 52], ["2.25", 1057.5], [3, None], [4, -70.25]]
    data = read_dataset(workbook((1, 1), Blank=[], Notes=[["Read me"]], Term=table))
    assert (data.x.tolist(), data.y.tolist(), data.rows_left_out) == (HOURS, SCORES, 1)
    assert data.origin.endswith("sheet Term")


@pytest.mark.parametrize("cell", [True, datetime.date(2024, 3, 1), "#DIV/0!"])
def test_a_workbooks_faulty_cell_is_named_by_the_row_that_the_user_sees(workbook, cell):
    with pytest.raises(InputError, match="row 6, column y"):
        read_dataset(workbook((2, 1), Sheet=[["x", "y"], [1, 2], [2, 3], [3, cell]]))


@pytest.mark.parametrize("name", ["missing.csv", "missing.xlsx", "text.xlsx"])
def test_an_unreadable_file_is_named(tmp_path, name):
    (tmp_path / "text.xlsx").write_text(CLEAN)
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        read_dataset(tmp_path / name)
