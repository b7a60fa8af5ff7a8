"""Write a new marks sheet, with a row for all that needs a person and is in no sheet yet."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..files import digest, replacing
from ..grading.grade import TOTAL, Grade
from ..results.graded_class import Graded
from ..results.manual_marks.sheet_rows import ACCEPT, Code
from ..results.manual_marks.sheets_folder import MarksFolder
from ..results.result import Offer, Result
from .grades_csv import as_text
from .rubric_text import rubric_text

WIDTHS = {
    "student": 22,
    "answer": 25,
    "rubric": 46,
    "their numbers": 36,
    "their answer": 52,
    "out of": 7,
    "mark": 8,
    "comment": 34,
    "page": 7,
    "code": 34,
}
MAX_TEXT = 30_000
"""Excel takes 32,767 characters in a cell."""


def write_marks_sheet(graded: Graded, folder: MarksFolder) -> tuple[Path, int] | None:
    """The new sheet and its number of rows. The first is written even if it is empty, to take overrides."""
    order = {name: index for index, name in enumerate([*graded.scheme.names, TOTAL])}
    offers = [
        (result, offer)
        for result in graded.results
        for offer in (*result.offers, *_offer_for_total(result.grade))
        if _code(result, offer.answer) not in folder.offered[result.submission.key]
        or _new_doubts(result, offer, folder)
    ]
    if folder.sheets and not offers:
        return None
    offers.sort(key=lambda pair: order[pair[1].answer])
    path = folder.new_sheet()
    with replacing(path) as partial:
        _write(partial, [_row(graded, result, offer) for result, offer in offers])
    return path, len(offers)


def _code(result: Result, answer: str) -> Code:
    return Code.of(result.submission.key, answer, result.fingerprints[answer])


def _new_doubts(result: Result, offer: Offer, folder: MarksFolder) -> bool:
    """True once for doubts that arose after the total's row was filled in."""
    asked = digest(result.submission.key + offer.text)[:16]
    if offer.answer != TOTAL or not result.grade.accepted or asked in folder.index.asked:
        return False
    folder.index.asked.append(asked)
    return True


def _offer_for_total(grade: Grade) -> list[Offer]:
    """A row for the total, if marking single answers would not settle every reason."""
    return (
        [Offer(TOTAL, " ".join(grade.reason_texts))]
        if {*grade.reason_texts} - {text for name, text in grade.notes.items() if name in grade.points}
        else []
    )


def _row(graded: Graded, result: Result, offer: Offer) -> dict[str, Any]:
    if offer.answer == TOTAL:
        possible, rubric = graded.possible, "Type a total, before any late penalty."
        if result.grade.marks:
            rubric = (
                f"Type {ACCEPT} to let the marks stand, or add a row for each answer that should change. "
                "A number here replaces the marks of all answers, the written ones too."
            )
    else:
        node = graded.scheme.key.answers[offer.answer]
        possible, rubric = node.points, rubric_text(node, result.grade.language)
        if not graded.scheme.is_written(offer.answer):  # then the key's words are a hint, or there are none
            title = next(one.title for one in graded.scheme.questions if offer.answer in one.answers)
            rubric = f"Mark it by what the handout asks in “{title}”. {rubric}"
    return {
        "student": result.student,
        "answer": offer.answer,
        "rubric": f"{offer.note}\n\n{rubric}",
        "their numbers": offer.numbers,
        "their answer": offer.text[:MAX_TEXT] + " [The rest is on their page.]" * (len(offer.text) > MAX_TEXT),
        "out of": round(possible, 4),
        "page": f"../feedback/{quote(result.pages[0])}#{offer.answer}",
        "code": str(_code(result, offer.answer)),
    }


def _height(row: dict[str, Any]) -> float:
    """In points. Not every spreadsheet fits a row to its text, and none takes more than 409."""
    lines = (
        sum(len(line) // (WIDTHS[column] - 4) + 1 for line in row[column].strip().split("\n"))
        for column in ("student", "rubric", "their numbers", "their answer")
    )
    return min(409, 15 * max(lines) + 6)


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    tab = book.create_sheet("Marks")
    yellow = PatternFill("solid", fgColor="FFF6D6")
    looks: dict[str, dict[str, Any]] = {
        "plain": {"font": Font("Calibri", 11)},
        "heading": {"font": Font("Calibri", 11, bold=True)},
        "page": {"font": Font("Calibri", 11, color="1D4ED8", underline="single")},
        "code": {"font": Font("Calibri", 9, color="808080")},
        # As text, 1.5 does not become the first of May, and a comment may begin with a dash.
        **{name: {"font": Font("Calibri", 11), "fill": yellow, "number_format": "@"} for name in ("mark", "comment")},
    }
    alignment, border = Alignment("left", "top", wrap_text=True), Border(bottom=Side("thin", "B0B7C3"))
    for name, look in looks.items():
        book.add_named_style(NamedStyle(name, alignment=alignment, border=border, **look))
    for index, width in enumerate(WIDTHS.values(), 1):
        tab.column_dimensions[get_column_letter(index)].width = width
    tab.freeze_panes = "B2"

    def cell(value: Any, column: str) -> Any:
        if isinstance(value, str) and column != "page":  # XML has no place for most control characters
            value = as_text(re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", value))
        made = WriteOnlyCell(tab, "open" if column == "page" else value)
        if made.data_type == "e":  # openpyxl takes "#N/A" for an error
            made.data_type = "s"
        made.style = column if column in looks else "plain"
        if column == "page":
            made.hyperlink = value
        return made

    tab.append([cell(column, "heading") for column in WIDTHS])
    for index, row in enumerate(rows, 2):
        tab.row_dimensions[index].height = _height(row)
        tab.append([cell(row.get(column), column) for column in WIDTHS])
    book.save(path)
