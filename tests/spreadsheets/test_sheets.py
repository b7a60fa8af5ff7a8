"""Tables as people save them."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.files import zip_bytes
from autograder.spreadsheets import sheet as spreadsheet
from autograder.spreadsheets.sheet import SpreadsheetError, parse_sheet, text


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("name,x\nÉ,1.5\n", ["É", "1.5"]),
        ("\ufeffname;x\r\nÉ;1,5\r\n", ["É", "1,5"]),
        ("last, first;x\nA, B;1\n", ["A, B", "1"]),
        ("Cars, 2024\n\nname\tx\ty\nA\t1,5\t2,5\nB\t1,5", ["B", "1,5", ""]),
        ("sep=;\nname\n1,5\n", ["1,5"]),
        ("name|x\rA|1\r", ["A", "1"]),
        ('name,x\nA,"a;b\nc;d\ne;f"\n', ["A", "a;b\nc;d\ne;f"]),
        ('name, x\nA, "1,5"\n', ["A", "1,5"]),
    ],
)
def test_the_separator_is_found(content, last):
    assert parse_sheet("t.csv", content.encode()).rows[-1] == last


def test_a_workbook_keeps_its_types_and_its_other_cells():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    tab = book.create_sheet("Marks")
    for row in [[], ["id", "when", "sum"], [1001.0, datetime(2025, 5, 18), "=1+1"]]:
        tab.append(row)
    book.save(buffer)
    sheet = parse_sheet("t.xlsx", buffer.getvalue())
    assert sheet.rows == [["", "", ""], ["id", "when", "sum"], [1001, datetime(2025, 5, 18), ""]]
    assert (sheet.tabs, text(1001.0)) == (("Marks",), "1001")
    tab = openpyxl.load_workbook(io.BytesIO(sheet.changed({(2, 0): 2.5, (2, 1): "=A1"})))["Marks"]
    assert [(cell.value, cell.data_type) for cell in tab[3]] == [(2.5, "n"), ("=A1", "s"), ("=1+1", "f")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\nÉ,1".encode("cp1252"), r"not UTF-8 text \(line 2\)"),
        ("a,b".encode("utf-16-le"), "not UTF-8"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (zip_bytes({"content.xml": b""}), "an .ods file"),
        (zip_bytes({"other": b""}), "damaged"),
        (b'a,b\n1,2\n3,"4\n5,6', "row 3: a quotation mark"),
        (b"," * 100 + b"\n" * 100, "past the limit"),
    ],
)
def test_what_cannot_be_read_names_the_cause(content, cause, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_CELLS", 1000)
    with pytest.raises(SpreadsheetError, match=cause):
        parse_sheet("t", content)


CELLS = st.text('a1,;"\n\té', max_size=4).map(str.strip)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.integers(0, 2),
    CELLS,
)
def test_changing_a_cell_changes_nothing_else(rows, separator, quoting, column, new):
    def saved():
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator, quoting=quoting).writerows([["a", "b", "c"], *rows])
        return ("\ufeff" + buffer.getvalue()).encode()

    rows[0][column] = "old"
    sheet = parse_sheet("t.csv", saved())
    assert sheet.rows[1:] == rows
    rows[0][column] = new
    assert sheet.changed({(1, column): new}) == saved()
