"""Data files as people save them, and the clean copy that is made of them."""

import io

import numpy as np
import pandas as pd
import pyreadr
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers.data_file import parse_data
from autograder.authoring.data.clean_copy import clean_copy, keeps_all_as_csv, stand_in, write_data
from autograder.authoring.data.read import read_table
from autograder.authoring.data.subsample import subsample
from autograder.errors import AutograderError

HOMES = pd.DataFrame(
    {
        "Größe m²": [50.5, 120.25, np.nan, 80],
        "sale.price": [1250.5, 16884.92, 999, 1234567.1],
        "rooms": [2, 5, 3, 1],
        "town": ["Aue", "Bad Ems", np.nan, "Aue"],
    }
)
PLAIN = "Größe m²,sale.price,rooms,town\n50.5,1250.5,2,Aue\n120.25,16884.92,5,Bad Ems\n,999,3,\n80,1234567.1,1,Aue\n"
GERMAN = (
    "Größe m²;sale.price;rooms;town\n50,5;1.250,5;2;Aue\n120,25;16.884,92;5;Bad Ems\n;999;3;\n80;1.234.567,1;1;Aue\n"
)
SAVED = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "german": "\ufeff" + GERMAN.replace("\n", "\r\n"),
    "french": GERMAN.replace("1.2", "1\u202f2").replace("6.8", "6 8").replace("4.5", "4\u202f5"),
    "thousands": PLAIN.replace("16884.92", '"16,884.92"').replace("1234567.1", '"$1,234,567.10"'),
    "title_and_notes": "Homes sold,,,\nExported on,1 May,,\n,,,\n"
    + PLAIN
    + ",,,\nTotal,1,2,\n\nSource: the register\n",
    "spaces_and_empty_rows": PLAIN.replace(",", " , ").replace("\n", "\n\n"),
    "empty_columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "question_marks": PLAIN.replace("\n,999,3,", "\n?,999,3,?"),
    "excel_errors": PLAIN.replace("\n,999,3,", "\n#DIV/0!,999,3,NA"),
    "units": PLAIN.replace("town\n", "town\nm²,€,,\n"),
    "wide_digits": PLAIN.replace("120.25", "１２０．２５"),
    "decomposed_accent": PLAIN.replace("ö", "o\u0308"),
    "header_twice": PLAIN.replace("\n,999", "\n" + PLAIN.partition("\n")[0] + "\n,999"),
}


def table_of(tmp_path, content, name="a.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name, **options)


@pytest.mark.parametrize("way", SAVED)
def test_however_a_csv_file_is_saved_students_read_the_same_table(tmp_path, way):
    table = table_of(tmp_path, SAVED[way])
    copy = clean_copy(table, "a.csv", tmp_path / "a.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(copy)), HOMES)
    assert not table.doubts


def test_a_workbook_with_a_title_and_numbers_typed_as_text(tmp_path):
    mixed = HOMES.assign(**{"sale.price": [1250.5, "16,884.92", 999, 1234567.1]})
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        mixed.to_excel(book, sheet_name="Homes", index=False, startrow=2, startcol=1)
        book.sheets["Homes"]["A1"] = "Homes sold"
        HOMES.to_excel(book, sheet_name="Draft")
    table = read_table(tmp_path / "a.xlsx")
    pd.testing.assert_frame_equal(parse_data("a.csv", clean_copy(table, "a.csv")), HOMES)
    assert "The tab `Homes` was read, and not Draft." in table.notes


def test_statas_labels_dates_and_missing_text(tmp_path):
    frame = pd.DataFrame({"y": np.float32([0.1, 2, 3]), "size": [2, 1, 2], "who": ["a", "", "b"]})
    frame["day"] = pd.to_datetime(["2020-01-31"] * 3)
    labels = {"size": {1: "small", 2: "large"}}
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels, convert_dates={"day": "td"})
    table = read_table(tmp_path / "a.dta")
    copy = parse_data("a.rds", clean_copy(table, "a.rds"))
    assert list(copy["size"].cat.categories) == ["small", "large"] and copy.y[0] == float(np.float32(0.1))
    assert list(copy.who.isna()) == [False, True, False] and copy.day[0] == "2020-01-31"
    assert list(table.doubts) == ["day"]


def test_rs_integers_with_gaps_reach_students_as_numbers(tmp_path):
    frame = pd.DataFrame({"y": pd.array([1, None, 3], "Int32"), "x": [1.0, 2, 4]}, index=["a", "b", "c"])
    pyreadr.write_rdata(tmp_path / "a.RData", {"one": frame})
    assert pyreadr.read_r(tmp_path / "a.RData")["one"].y.dtype == object  # which statsmodels takes for a factor
    copy = parse_data("a.rds", clean_copy(read_table(tmp_path / "a.RData"), "a.rds"))
    assert (copy.y.dtype, list(copy.index)) == (float, ["a", "b", "c"])
    pyreadr.write_rdata(tmp_path / "a.RData", {"one": frame, "two": frame})
    with pytest.raises(AutograderError, match=r"several tables \(one, two\)"):
        read_table(tmp_path / "a.RData")


@pytest.mark.parametrize("labels", [["None", "Some", "None"], ["01", "02", "10"]])
def test_labels_that_a_csv_file_would_change(tmp_path, labels):
    content = pd.DataFrame({"y": [1.5, 2, 3], "g": labels}).to_csv(index=False)
    table = table_of(tmp_path, content)
    assert not keeps_all_as_csv(table.frame) and list(parse_data("a.rds", clean_copy(table, "a.rds")).g) == labels
    with pytest.raises(AutograderError, match=f"pandas reads the label `{labels[0]}` as a"):
        clean_copy(table, "a.csv")
    # An assignment's own CSV file has always been read with pandas' defaults.
    assert clean_copy(table, "a.csv", tmp_path / "a.csv") == content.encode()
    assert table.notes[-1].endswith("The key does the same.")


def test_row_names_without_a_heading(tmp_path):
    frame = table_of(tmp_path, '"y"\t"x"\n"Aue"\t1.5\t2\n"Ulm"\t2.5\t4\n', "a.tsv").frame
    assert frame.iloc[1].to_dict() == {"Unnamed: 0": "Ulm", "y": 2.5, "x": 4}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("y;x\n1.250;3\n2.500;4\n", "in `y`, `1.250` in row 2 could have decimals or a thousands separator"),
        ("y\tx\n1,250\t3\n2,500\t4\n", "--decimal point"),
        ("1,2\n3,4\n5,6\n", "row 1 holds data, not column names"),
        ("y,x\n1,2\n3,4\n5,1,250\n6,7\n", "row 4: there are more cells than column names"),
        ("y,x\n10,2,5\n30,4,25\n50,1,75\n", "more cells than"),
        ("y,x\n", "0 rows"),
        ("", "0 rows"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(tmp_path, content, cause):
    with pytest.raises(AutograderError, match=cause):
        table_of(tmp_path, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_students_get_utf_8_whatever_the_file_was_saved_in(tmp_path, encoding):
    text = "y,town\n1,Köln\n2,Münster\n"
    table = table_of(tmp_path, text.encode(encoding))
    assert clean_copy(table, "a.csv", tmp_path / "a.csv") == text.encode()


def test_the_decimal_mark_can_be_stated(tmp_path):
    found = [table_of(tmp_path, "y;x\n1.250;3\n2.500;4\n", decimal=mark).frame.y[0] for mark in ".,"]
    assert found == [1.25, 1250]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([*range(11), "1O"], "`1O` in row 13 is not one"),
        ([f"{n} kg" for n in range(12)], "holds numbers with text"),
        ([f"{n}{'€$'[n % 2]}" for n in range(12)], "mixes $ and €"),
        ([f"{n}{'.,'[n % 2]}5" for n in range(12)], "in two styles"),
        ([*range(11), -999], "a code for a missing value"),
        (["EU", "NA", "AS"] * 4, "`NA` in row 3 could be a level"),
        (["male", "female", "Male"] * 4, "`Male` in row 4 and also `male`"),
        (["31.01.2020"] * 12, "holds dates"),
    ],
)
def test_a_column_that_is_not_what_it_seems_is_pointed_out(tmp_path, cells, cause):
    table = table_of(tmp_path, pd.DataFrame({"y": range(12), "x": cells}).to_csv(index=False))
    assert list(table.doubts) == ["x"] and cause in table.doubts["x"]


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=2, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'.", "_.", "_,"]),
    st.sampled_from(";\t,"),
)
def test_numbers_in_any_locale(tmp_path_factory, cents, style, separator):
    texts = [f"{n / 100:,.2f}".translate(str.maketrans(",.", style)).replace("_", "") for n in cents]
    content = pd.DataFrame({"g": "a", "y": texts}).to_csv(index=False, sep=separator)
    assert list(table_of(tmp_path_factory.getbasetemp(), content).frame.y) == [n / 100 for n in cents]


def test_a_replacement_has_to_have_what_the_assignment_uses(tmp_path):
    own = pd.DataFrame({"price": [1.0], "age": [2], "spare": [3]})
    with pytest.raises(AutograderError, match=r"a\.csv has no column `age`, which the assignment uses"):
        stand_in(table_of(tmp_path, "Price,x\n1,2\n"), own, "price ~ age")
    with pytest.raises(AutograderError, match="needs numbers in `age`"):
        stand_in(table_of(tmp_path, "price,age\n1,old\n"), own, "price ~ age")


def test_the_course_files(shared):
    costs = parse_data("a.csv", clean_copy(read_table(shared / "data/costs_bodyfat.csv"), "a.csv"))
    pd.testing.assert_frame_equal(costs, pd.read_csv(shared / "data/costs_bodyfat.csv", thousands=","))
    health = shared / "data/health_ins.rds"
    assert clean_copy(read_table(health), "a.rds", health) == health.read_bytes()


@given(st.integers(0, 10**6))
def test_a_subsample_keeps_every_level(cars, seed):
    part = subsample(cars, ["price"], np.random.default_rng(seed))
    text = cars.select_dtypes(exclude="number").columns
    assert 0.59 < len(part) / len(cars) < 0.81 and part[text].nunique().equals(cars[text].nunique())
    assert len(part.drop_duplicates().merge(cars.drop_duplicates())) == len(part.drop_duplicates())


def test_an_rds_copy_holds_every_digit_and_level(cars):
    frame = cars.assign(ratio=cars.price / 7, grade=pd.Categorical(["2", "NA"] * 87, ["NA", "2"]))
    pd.testing.assert_frame_equal(
        parse_data("a.rds", write_data(frame, "a.rds")), frame, check_exact=True, check_dtype=False
    )
