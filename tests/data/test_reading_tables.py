import datetime
import re

import pytest
import xlsxwriter

from gd_core import InputError
from gd_core.data import reading
from gd_core.data.reading import read_dataset
from gd_core.text_files import open_text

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
    "a stray NUL": CLEAN.replace("a,1", "a\0,1"),
    "comments": "# marks, 2 terms, 3 rows\n" + CLEAN.replace("\nb", "\n# b,2,3\n#late\nb"),
    "numpy's header": "# hours,score\n1.5,52\n2.25,1057.5\n4,-70.25\n",
    "markdown": "```\n|hours|score|\n|---|--:|\n|1.5|52|\n|2.25|1057.5|\n|4|-70.25|\n```\n",
    "single spaces": CLEAN.replace(",", " "),
    "single spaces and decimal commas": "hours score\n1,5 52\n2,25 1057,5\n4 -70,25\n",
    "single spaces under a title": "Spring term\nhours score\n1.5 52\n2.25 1057.5\n4 -70.25\n",
    "single spaces and long names": CLEAN.replace(",", " ").replace("\nb", "\nAnn de Wit"),
    "single spaces and comments": "% 3 rows, 2 columns\n#1 2\n# hours score\n1.5 52\n2.25 1057.5\n4 -70.25",
    "names of two words": "town hours score\nNew York 1.5 52\nNew York 2.25 1057.5\nSan Juan 4 -70.25\n",
    "long names and wide gaps": "town   hours   score\nSan Luis Obispo   1.5   52\n"
    "San Luis Obispo   2.25   1057.5\nRome   4   -70.25\n",
    "names whose spaces line up": "           town  hours   score\nSan Luis Obispo    1.5      52\n"
    "           Rome   2.25  1057.5\n       New York      4  -70.25\n",
    "a number under a name": "town  hours  score\nNew York  1.5  52\n"
    "San Luis Obispo  2.25  1057.5\nSan Luis Obispo  4  -70.25\n",
    "uneven spaces": "hours   score\n1.5  52\n  2.25 1057.5 \n4\t -70.25\n",
    "padded with tabs": "hours\tscore\n1.5\t\t52\n2.25\t1057.5\n4\t\t-70.25\n",
    "aligned": "Full name   hours   score\n---------   -----   -----\n"
    "Ann de Wit   1.5     52\nRoom 101     2.25  1057.5\n王小明       4      -70.25\n",
    "printed by R": "          hours   score\nMerc 230   1.50   52.00\nFiat X1-9  2.25 1057.50\n"
    "Valiant    4.00  -70.25\n",
    "printed by pandas": "   hours    score\n0   1.50    52.00\n1   2.25  1057.50\n2   4.00   -70.25\n",
    "R's write.table": '"hours" "score"\n"1" 1.5 52\n"2" 2.25 1057.5\n"5" 4 -70.25\n',
    "R's write.table with names": '"hours" "score"\n"A b" 1.5 52\n"C" 2.25 1057.5\n"D 1" 4 -70.25\n',
    "R's write.table with commas": '"hours","score"\n"1",1.5,52\n"2",2.25,1057.5\n"3",4,-70.25\n',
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
        ("cp1252", ("Temp (°C)", "Sales")),
        ("gbk", ("广告费", "销售额")),
        ("utf-8", ("m²", "°C")),
    ],
)
@pytest.mark.parametrize("repeats", [1, 1000])
def test_column_names_survive_their_encoding(read, encoding, names, repeats):
    data = read(",".join(names) + "\n" + "1.25,2\n3.5,5\n" * repeats, encoding=encoding)
    assert (data.x_name, data.y_name, data.y.tolist()) == (*names, [2, 5] * repeats)


@pytest.mark.parametrize("words", ["θ₁² − 3", "é", "梯度", "η", "Ã©", "🙂"])
@pytest.mark.parametrize("lines_before", [0, 30_000])
def test_utf8_is_read_however_little_of_it_is_not_ascii(tmp_path, words, lines_before):
    text = "# a comment\n" * lines_before + f'title = "{words}"\nsteps = 3\n'
    (tmp_path / "lesson.toml").write_bytes(text.encode())
    with open_text(tmp_path / "lesson.toml") as file:
        assert file.read() == text


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("1.5,52\n2.25,60\n", 0),
        ("1.5 52\n2.25 60\n", 0),
        ("  1.5e+00   5.2e+01\n  2.25e+00   6.0e+01\n", 0),
        ("1,5 52,0\n2,25 60,0\n", 0),
        ("Marks of the spring term\n\n1.5 52\n2.25 60\n", 0),
        ("1.5,52,fern\n2.25,60,moss\n", 0),
        ("NA,7\n1.5,52\n2.25,60\n", 1),
        ("? 7\n1.5 52\n2.25 60\n", 1),
    ],
)
@pytest.mark.parametrize("columns", [(), ("column 1", "Column 2")])
def test_a_table_without_a_header_keeps_its_first_row(read, text, left_out, columns):
    data = read(text, *columns)
    assert (data.x.tolist(), data.y.tolist(), data.rows_left_out) == ([1.5, 2.25], [52, 60], left_out)
    assert (data.x_name, data.y_name) == ("column 1", "column 2")


@pytest.mark.parametrize("header", ["land,2019,2020", ",0,1"])
def test_numbers_that_name_columns_are_no_data(read, header):
    assert read(CLEAN.replace("name,hours,score", header)).x.tolist() == HOURS


@pytest.mark.parametrize("header", ["y,x", "Y (m),X (s)", "y,hours", "score,x", "y_train,x_train", "y,x1"])
def test_a_column_called_x_or_y_plays_that_part(read, header):
    data = read(header + "\n52,1\n60,2\n")
    assert (data.x.tolist(), data.y.tolist()) == ([1, 2], [52, 60])


def test_x_and_y_are_picked_from_other_columns_unless_the_user_chooses(read):
    text = "id,y,x\n7,52,1\n8,60,2\n"
    assert read(text).x.tolist() == [1, 2]
    assert read(text, "y", "column 1").y.tolist() == [7, 8]
    assert read("year,xenon\n1990,1\n1991,2\n").x_name == "year"


@pytest.mark.parametrize("mark", ["NA", "?", "N/A", "#N/A", "NaN", "nan", "null", "<NA>", "None", "."])
@pytest.mark.parametrize("separator", [",", " "])
def test_rows_marked_as_missing_are_left_out_and_counted(read, mark, separator):
    text = CLEAN.replace("a,1.5", f"y,{mark},{mark}\nz,{mark},9\na,1.5") + f"d,7,{mark}\n" * 5
    data = read(text.replace(",", separator))
    assert (data.x.tolist(), data.y.tolist(), data.rows_left_out) == (HOURS, SCORES, 7)


def test_a_header_among_spaces_may_hold_numbers(read):
    data = read("Sales 2020   Sales 2021\n1.5   52\n2.25   60\n")
    assert (data.x_name, data.y_name, data.y.tolist()) == ("Sales 2020", "Sales 2021", [52, 60])


def test_an_aligned_table_may_have_spaces_in_its_names_and_blank_cells(read):
    lines = [
        "Body mass (kg)  Age  Wing span",
        "           1.5    3         52",
        "          2.25              60",
    ]
    data = read(
        "\n".join([*lines, "             3    4", "             4    5         70"]), "body mass", "wing span"
    )
    assert (data.x.tolist(), data.y.tolist(), data.rows_left_out) == ([1.5, 2.25, 4], [52, 60, 70], 1)
    assert data.x_name == "Body mass (kg)"


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        ("a,b\n1,3.40%\n2,-6 %\n3,0\n", "b (%)", [3.4, -6, 0]),
        ("a b\n1 3.4 %\n2 6 %\n", "b (%)", [3.4, 6]),
        ("a,b in %\n1,3%\n2,6％\n", "b in %", [3, 6]),
        ('a,b\n1,"$120,500 "\n2,"-$1,250"\n3,$-3\n4,70\n', "b ($)", [120500, -1250, -3, 70]),
        ("a;b\n1;1.200,50 €\n2;3,25 €\n", "b (€)", [1200.5, 3.25]),
        ("a,b\n1,($5)\n2,$ (2.50)\n3,(1.5)\n", "b ($)", [-5, -2.5, -1.5]),
        ("a,arm\n1,2 m\n2,3.5m\n", "arm (m)", [2, 3.5]),
        ("a,t (h)\n1,2 h\n2,3 h\n", "t (h)", [2, 3]),
        ("a,b\n1,NT$ 30\n2,NT$45\n", "b (NT$)", [30, 45]),
        ("a,b\n1,21.5°C\n2,19°C\n", "b (°C)", [21.5, 19]),
    ],
)
def test_a_unit_that_a_column_shares_goes_to_its_label(read, text, name, values):
    data = read(text)
    assert (data.x_name, data.y_name, data.y.tolist()) == ("a", name, values)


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
        (CLEAN.replace("1.5,52", "ill,ill"), (), "row 2, column hours: 'ill'"),
        (CLEAN.replace("52", "inf"), (), "row 2, column score: 'inf'"),
        (CLEAN.replace("52", "5\0002"), (), "row 2, column score: '5\\x002' is not a number"),
        ("x,y\n1,50%\n2,0.6\n", (), "row 3, column y: '0.6' is not in %"),
        ("x,y\n1,5 m\n2,60 cm\n", (), "row 3, column y: '60 cm' is not in m"),
        ("x,y\n1,$5\n2,£6\n", (), "row 3, column y: '£6' is not in $"),
        ("x;y\n1;1,659 €\n2;1,702 €\n", (), "could be 1659 or 1.659"),
        ("x,y\n1,2,5\n2,3,5\n3,4,1\n", (), "row 2 has 3 cells but the header has 2"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n5 3 1\n", ("a", "b"), "row 3 has 2 cells but others have 3"),
        ("1.5x,52\n2,60\n3,70\n", (), "row 1, column 1: '1.5x' is not a number"),
        ("a\t\tb\nc\td\n", (), "no row with two numbers"),
        ("just some words\n", (), "no row with two numbers"),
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
