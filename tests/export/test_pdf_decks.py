import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from export_helpers import CAPTIONS, SCRIPT, TITLE, deck_of
from PIL import Image

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler to read a PDF")


def pages_of(path):
    text = subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")
    return text.split("\f")[:-1]


def rows_of(page):
    return [line.split() for line in page.splitlines() if re.fullmatch(r" *\d[ \d.−]*", line)]


def test_a_handout_has_each_beats_closing_still_with_its_words_as_text_and_then_the_table(sources):
    *beats, table, plain = pages_of(deck_of(sources, Path("talk.pdf")))
    words = [CAPTIONS[0], CAPTIONS[1] + SCRIPT, CAPTIONS[2]]
    assert ["".join(page.split()) for page in beats] == ["".join(text.split()) for text in words]
    assert "".join(TITLE.split()) in "".join(table.split())
    assert "3 −0.5 −1 0.25" in " ".join(table.split())
    assert not plain.strip()
    for number in (1, 2, 3):
        command = f"pdftoppm -png -r 36 -f {number} -l {number} talk.pdf".split()
        red, green, _ = np.array(Image.open(io.BytesIO(subprocess.check_output(command))))[162].T.astype(int)
        # The square ends each beat one unit further right, and the still is 128/9 units wide.
        centre = np.flatnonzero((red - green > 100)[300:]).mean() + 300
        assert centre == pytest.approx(240 + (3 + number) * 384 * 9 / 128, abs=2)


def test_whole_and_no_captions_leave_one_clean_still(sources):
    still, _ = pages_of(deck_of(sources[:1], Path("talk.pdf"), {"no_captions": True}, whole=True))
    assert not still.strip()


def test_a_whole_lessons_scripts_follow_its_still_and_a_handout_needs_no_voice(sources):
    look = {"voice": "missing.onnx", "seconds": None}
    still, scripts, _ = pages_of(deck_of(sources[:1], Path("talk.pdf"), look, whole=True))
    assert still.strip() == CAPTIONS[2]
    assert "".join(scripts.split()).endswith("".join((CAPTIONS[0] + SCRIPT + CAPTIONS[2]).split()))


def test_a_worksheet_gives_one_step_and_keeps_the_rest_for_its_last_page(sources):
    task, answers = (rows_of(page)[:5] for page in pages_of(deck_of(sources, Path("w.pdf"), worksheet=True)))
    assert task == [["0", "4", "8", "16"], ["1", "−2", "−4", "4"], ["2"], ["3"], ["4"]]
    x = 4 * (-0.5) ** np.arange(5)
    numbers = [[float(cell.replace("−", "-")) for cell in row] for row in answers]
    assert numbers == np.transpose([range(5), x, 2 * x, x * x]).tolist()


def test_a_worksheet_on_data_gives_the_slopes_since_it_does_not_give_the_rows(gd):
    Path("line.csv").write_text("a,b\n-1,1\n1,3\n")  # L = (b − 2)² + (w − 1)²
    assert gd("deck --data line.csv --start 0,0 --lr 0.25 --steps 2 --worksheet -o w.pdf").status == 0
    task, answers = (rows_of(page)[2] for page in pages_of("w.pdf"))
    assert (task, answers) == (["2", "−1", "−0.5", "0.3125"], ["2", "1.5", "0.75", "−1", "−0.5", "0.3125"])


def test_a_chinese_worksheet_is_set_in_its_regions_font(gd):
    assert gd('deck --f "x^2" --steps 3 --optimizer adam --lang zh-CN --worksheet -o w.pdf').status == 0
    assert "答案" in pages_of("w.pdf")[-1]
    assert re.search("CJKsc|SC", subprocess.check_output(["pdffonts", "w.pdf"], text=True))


def test_a_worksheet_with_nothing_to_work_out_is_refused(refusal, sources):
    assert "no step" in refusal(f'deck "{sources[1]}" --worksheet -o w.pdf')


def test_the_longest_table_fits_its_page_in_chinese(gd):
    assert gd('deck --f "x^2 + y^2" --lr 0.1 --steps 13 --lang zh-TW --whole -q l -o talk.pdf').status == 0
    _, _, table = pages_of("talk.pdf")
    assert table.splitlines()[-1].split()[0] == "13"
