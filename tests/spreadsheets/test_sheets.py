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
from autograder.spreadsheets.columns import lines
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


def test_a_workbook_keeps_its_types_and_its_text_stays_text():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    tab = book.create_sheet("Marks")
    for row in [[], ["id", "when", "sum"], [1001.0, datetime(2025, 5, 18), "=1+1"]]:
        tab.append(row)
    book.save(buffer)
    sheet = parse_sheet("t.xlsx", buffer.getvalue())
    assert sheet.rows == [["", "", ""], ["id", "when", "sum"], [1001, datetime(2025, 5, 18), ""]]
    assert (sheet.tabs, text(1001.0)) == (("Marks",), "1001")
    tab = openpyxl.load_workbook(io.BytesIO(sheet.extract([1, 2], [0, 1, 2], {(2, 0): 2.5, (2, 2): "=A1"}))).active
    assert [(cell.value, cell.data_type) for cell in tab[2]] == [(2.5, "n"), (datetime(2025, 5, 18), "d"), ("=A1", "s")]


def test_every_tab_with_the_headings_is_read_and_the_others_are_passed_over():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes for markers"])
    for title, rows in {
        "A": [["student", "mark"], ["a", 1]],
        "Sums": [[3]],
        "B": [["mark", "student"], [2, "b"]],
    }.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(buffer)
    read = lines(parse_sheet("m.xlsx", buffer.getvalue()), ["student", "mark"], [])
    assert [(line.place, line["student"], line["mark"]) for line in read] == [
        ("m.xlsx, tab A, row 2", "a", "1"),
        ("m.xlsx, tab B, row 2", "b", "2"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\0\0\x81", "not a text file"),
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


CELLS = st.text('a1,;"\n\té€ß', max_size=4).map(str.strip)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(
        [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")]
    ),
    st.sampled_from([[0, 1, 2], [0, 2], [1, 2]]),
    CELLS,
)
def test_a_file_is_read_and_written_back_as_it_came(rows, separator, quoting, encoding, columns, new):
    def saved(columns):
        buffer = io.StringIO()
        table = [[row[column] for column in columns] for row in [["Größe", "b", "c"], *rows]]
        csv.writer(buffer, delimiter=separator, quoting=quoting).writerows(table)
        return (encoding[1] + buffer.getvalue()).encode(encoding[0])

    rows[0][2] = "old"
    sheet = parse_sheet("t.csv", saved([0, 1, 2]))
    assert sheet.rows[1:] == rows
    rows[0][2] = new
    assert sheet.extract(range(len(sheet.rows)), columns, {(1, 2): new}) == saved(columns)
