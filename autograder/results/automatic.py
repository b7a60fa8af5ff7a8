"""Automatic grades, stored under a digest of all that they depend on, and made again only if that changes.

They are a cache, pickled, and read only by the release that wrote them. That adds no risk: the store also holds the
key, which is Python.
"""

import pickle
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ..files import PACKAGE, digest
from ..grading.grade import Grade
from .store import Store


class Automatic(NamedTuple):
    grade: Grade
    fingerprints: dict[str, str]


class Member(Struct, frozen=True):
    """Where a submission of the class has its automatic grade."""

    basis: str
    stamp: str
    """A digest of the grade itself."""
    conditions: str
    """Those of its runs."""
    r_packages: str
    """Empty unless it is in R."""
    confined: bool
    typed_id: str


class Packed(NamedTuple):
    """A row of the store's `grades`."""

    basis: str
    base: str
    """For a grade with accepted remedies, the basis of the one without."""
    reusable: bool
    """A failure is not, since its cause may have been mended on this machine."""
    member: bytes
    brief: bytes
    whole: bytes


@cache
def release() -> str:
    """A digest of the code that marks and renders."""
    apart = {PACKAGE / name for name in ("web", "cli", "authoring", "shipped")}
    code = b"".join(
        path.read_bytes()
        for path in sorted(PACKAGE.glob("*/**/*"), key=Path.as_posix)
        if path.suffix in (".py", ".R", ".html", ".css") and apart.isdisjoint(path.parents)
    )
    return digest(code.replace(b"\r", b""))[:16]


def packed(
    automatic: Automatic, basis: str, conditions: str, r_packages: str, confined: bool, base: str = ""
) -> Packed:
    grade, whole = automatic.grade, pickle.dumps(automatic)
    member = Member(basis, digest(whole)[:16], conditions, r_packages, confined, grade.typed_id)
    brief = pickle.dumps(automatic._replace(grade=grade.in_brief()))
    return Packed(basis, base or basis, not grade.failure, msgspec.json.encode(member), brief, whole)


def save_grades(store: Store, rows: Iterable[Packed]) -> None:
    with store.writing() as database:
        database.executemany("REPLACE INTO grades VALUES (?, ?, ?, ?, ?, ?)", rows)


def stored_members(store: Store) -> dict[str, Member]:
    """By basis."""
    rows = store.rows("SELECT basis, member FROM grades WHERE basis = base")
    return {basis: msgspec.json.decode(member, type=Member) for basis, member in rows}


def reusable(store: Store) -> set[str]:
    return {basis for (basis,) in store.rows("SELECT basis FROM grades WHERE reusable")}


def load_grade(store: Store, basis: str, brief: bool = False) -> Automatic | None:
    rows = store.rows(f"SELECT {'brief' if brief else 'whole'} FROM grades WHERE basis = ?", basis)
    return pickle.loads(rows[0][0]) if rows else None
