"""Puts your own data set beside the notebook. Keep this file there, and do not edit it."""

# A build hands this very file to students, so it imports nothing but the standard library.
import hashlib
import unicodedata
import zipfile
from pathlib import Path

ARCHIVE = "tests/data_sets.bin"
"""A zip file with one folder for each data set: `1/people.csv`, `2/people.csv` and so on."""

_HERE = Path(__file__).resolve().parent
_EARLIER_IDS = _HERE / "tests/ids_used.txt"
_chosen: list[str] = []


class NoData(ValueError):
    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback."""
        return [str(self)]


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
    if not (_HERE / ARCHIVE).is_file():
        raise NoData("The `tests` folder has to stay beside the notebook. Unpack the handout again.")
    with zipfile.ZipFile(_HERE / ARCHIVE) as archive:
        entries = archive.namelist()
        file = _HERE / Path(entries[0]).name
        file.unlink(missing_ok=True)  # an error below must not leave another id's data in place
        if edition not in ("", edition_of(archive)):
            raise NoData("This notebook and its `tests` folder come from different handouts. Unpack the latest.")
        if not own:
            raise NoData('Type your student id in quotes, as in `student_id = "ab1234"`, and run this cell again.')
        number = number_of(own, len(entries))
        file.write_bytes(archive.read(f"{number}/{file.name}"))
    _chosen.append(own)
    _EARLIER_IDS.write_text("\n".join(dict.fromkeys([*_ids_used(), own])), encoding="utf-8")
    print(f"{file.name} now holds data set {number}, for the id {own}. Is that id right?")
    if warning := problem(student_id) or reminder():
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


def reminder() -> str:
    """A restart clears the values that another id's data gave, but not those that were typed in."""
    others = [earlier for earlier in _ids_used() if _chosen and earlier != _chosen[-1]]
    if not others:
        return ""
    return f"You used the id {others[-1]} before. Correct any number or choice that you typed in from its data."


def _ids_used() -> list[str]:
    return _EARLIER_IDS.read_text(encoding="utf-8").split() if _EARLIER_IDS.exists() else []
