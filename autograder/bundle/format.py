"""The bundle, `autograder.zip`: all that grading an assignment takes, and no solution."""

import json
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd

from ..answers.data_file import parse_data
from ..errors import AssignmentError
from ..key.load import load_key
from ..marking.records import Question, Scheme
from ..runtimes.reading import is_code
from ..sandbox.jobs import Call, Cell, Job
from .variants import Variants

FORMATS = (1, 2, 3)
"""The second adds variants, and the third the handout's text and other files. A bundle has the first that holds it."""
_SINCE_3 = ("prompts", "handout", "other_files", "raw_name")
CACHED_ENTRIES = 5_000_000
"""Of the data sets that stay read between submissions: some 40 MB of numbers."""
PAYLOAD = "files/_autograder"
"""Otter's own tools carry along only what is under `files/`."""
FOLDER = f"{PAYLOAD}/assignment"


@dataclass(frozen=True)
class Bundle:
    name: str
    title: str
    key_source: str
    data_name: str
    data: bytes
    questions: tuple[Question, ...]
    seed: int = 0
    digits: Mapping[str, int] = field(default_factory=dict)
    practice: bool = False
    """Whether Gradescope shows marks and hints at once."""
    variants: Variants | None = None
    """With them, `data` is the first."""
    prompts: Mapping[str, str] = field(default_factory=dict)
    """For each answer, the handout's Markdown that asks for it."""
    handout: str = ""
    """All the text that students are given, in each language."""
    other_files: Mapping[str, bytes] = field(default_factory=dict)
    """What students get besides the main data, by path: pictures, helper modules and further data."""
    raw_name: str = ""
    """The one of them that stands in for the main data, where cleaning it is the task. `data` is then secret."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for question in self.questions for name in question.answers)

    def scheme(self) -> Scheme:
        key = load_key(self.key_source, self.other_files)
        if odd := set(self.names) ^ set(key.answers):
            raise AssignmentError(f"The bundle's key and questions differ in `{min(odd)}`. Build it again.")
        scheme = Scheme(key, parse_data(self.data_name, self.data), self.questions, self.digits, self.seed)
        _ = scheme.forms  # a key that does not fit its data is refused before anything is marked
        return scheme

    def data_sets(self) -> list[bytes]:
        return [self.variants.data(n + 1) for n in range(self.variants.count)] if self.variants else [self.data]

    def scheme_of(self, number: int, scheme: Scheme) -> Scheme:
        """This bundle's scheme, on one of its variants."""
        return replace(scheme, data=self._read_variant(number))

    @cached_property
    def _read_variant(self) -> Callable[[int], pd.DataFrame]:
        def read(number: int) -> pd.DataFrame:
            assert self.variants
            return parse_data(self.data_name, self.variants.data(number))

        return lru_cache(CACHED_ENTRIES // int(read(1).size))(read)

    def is_data(self, path: str) -> bool:
        return path.rpartition("/")[2].casefold() == self._job_data_name.casefold()

    @property
    def _job_data_name(self) -> str:
        return (self.raw_name or self.data_name).rpartition("/")[2]

    def job(self, cells: tuple[Cell, ...], files: Mapping[str, bytes] | None = None, data: bytes | None = None) -> Job:
        """Any copy of our data among the student's files holds the official one instead. Their helper code stays."""
        main = self.other_files[self.raw_name] if self.raw_name else data or self.data
        files = {self._job_data_name: main, **(files or {})}
        files = {name: main if self.is_data(name) else content for name, content in files.items()}
        ours = {name: own for name, own in self.other_files.items() if not (name in files and is_code(name))}
        return replace(self._empty_job, cells=cells, files=files | ours)

    @cached_property
    def _empty_job(self) -> Job:
        answers = load_key(self.key_source).answers
        calls, bulky = [], {}
        for question in self.questions:
            for node in (answers[name] for name in question.answers):
                if signature := node.signature:
                    calls += [
                        # Watching a call slows it, so only the first is watched, as in the public check.
                        Call(
                            node.name,
                            signature.arguments(node, case),
                            signature.forbidden * (not number),
                            signature.time_share(node),
                        )
                        for number, (case, _) in enumerate(signature.cases(node).draw(self.seed))
                    ]
                if signature or (node.kind and node.kind.large):
                    bulky[node.name] = question.name
        questions = tuple(question.name for question in self.questions)
        return Job((), self.names, questions, self._job_data_name, {}, self.seed, tuple(calls), bulky)

    def files(self) -> dict[str, bytes]:
        manifest = asdict(replace(self, variants=None)) | {"other_files": list(self.other_files)}
        latest = any(manifest[name] for name in _SINCE_3)
        for name in ("key_source", "data", "variants", *(() if latest else _SINCE_3)):
            del manifest[name]
        files = {"key.py": self.key_source.encode(), self.data_name: self.data}
        if self.variants:
            files = {"key.py": files["key.py"], "variants.zip": self.variants.archive}
            manifest["telltales"] = self.variants.telltales
        files |= {f"other/{name}": content for name, content in self.other_files.items()}
        version = 3 if latest else 2 if self.variants else 1
        files["manifest.json"] = json.dumps({"format": version, **manifest}, indent=1).encode()
        return {f"{FOLDER}/{name}": content for name, content in files.items()}


def read_bundle(path: Path) -> Bundle:
    """From the zip, or from the folder that it was unpacked to."""
    try:
        if path.is_dir():
            return parse_bundle(lambda name: (path / FOLDER / name).read_bytes())
        with zipfile.ZipFile(path) as archive:
            return parse_bundle(lambda name: archive.read(f"{FOLDER}/{name}"))
    except (OSError, zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        cause = "is not an autograder.zip from `autograder build`, or is damaged" if path.exists() else "does not exist"
        raise AssignmentError(f"{path} {cause}.") from error


def parse_bundle(read: Callable[[str], bytes]) -> Bundle:
    manifest = json.loads(read("manifest.json"))
    if (version := manifest.pop("format")) not in FORMATS:
        raise AssignmentError(f"The bundle has format {version}, from a later release. Upgrade regression-autograder.")
    questions = tuple(Question(q["name"], q["title"], tuple(q["answers"])) for q in manifest.pop("questions"))
    variants = Variants(read("variants.zip"), manifest.pop("telltales")) if "telltales" in manifest else None
    manifest["other_files"] = {name: read(f"other/{name}") for name in manifest.get("other_files", ())}
    data = variants.data(1) if variants else read(manifest["data_name"])
    return Bundle(key_source=read("key.py").decode(), data=data, questions=questions, variants=variants, **manifest)
