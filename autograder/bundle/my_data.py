"""Puts your own data set beside the notebook. Keep this file there, and do not edit it."""

# A build hands this very file to students, so it imports nothing but the standard library.
import hashlib
import unicodedata
import zipfile
from pathlib import Path

ARCHIVE = "tests/data_sets.bin"
"""A zip file with one folder for each data set: `1/people.csv`, `2/people.csv` and so on."""

_HERE = Path(__file__).resolve().parent
_chosen: list[str] = []


def plain_id(typed: object) -> str:
    """Case and spaces make no difference. What is no id gives ""."""
    text = unicodedata.normalize("NFKC", str(typed)) if type(typed) in (str, int) else ""
    kept = "".join(letter for letter in text.casefold() if letter.isprintable() and not letter.isspace())
    return kept[:200] if any(map(str.isalnum, kept)) else ""


def number_of(student_id: str, count: int) -> int:
    """Which of the data sets 1 to `count` belongs to a plain id."""
    return int(hashlib.sha256(student_id.encode()).hexdigest(), 16) % count + 1


def choose_data(student_id: object, edition: str = "") -> None:
    """`edition` tells the data sets of one handout from those of another."""
    own = plain_id(student_id)
    with zipfile.ZipFile(_HERE / ARCHIVE) as archive:
        entries = archive.namelist()
        file = _HERE / Path(entries[0]).name
        file.unlink(missing_ok=True)  # an error below must not leave another id's data in place
        if edition not in ("", edition_of(archive)):
            raise ValueError("This notebook and its `tests` folder come from different handouts. Unpack the latest.")
        if not own:
            raise ValueError('Type your student id in quotes, as in `student_id = "ab1234"`, and run this cell again.')
        number = number_of(own, len(entries))
        file.write_bytes(archive.read(f"{number}/{file.name}"))
    _chosen.append(own)
    print(f"{file.name} now holds data set {number}, for the id {own}. Is that id right?")
    if warning := problem(student_id):
        print(warning)


def edition_of(archive: zipfile.ZipFile) -> str:
    return hashlib.sha256(repr([entry.CRC for entry in archive.infolist()]).encode()).hexdigest()[:8]


def problem(student_id: object) -> str:
    """Why the values in this session may not come from the data of this id."""
    if not _chosen or plain_id(student_id) != _chosen[-1]:
        return "Run the cell with your `student_id` first, and then all cells below it."
    if len(set(_chosen)) > 1:
        return (
            "Your id has changed, and your data with it. Restart the kernel, run all cells, "
            "and correct any number or choice that you typed in."
        )
    return ""
