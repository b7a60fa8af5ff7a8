"""The bundle, `autograder.zip`: all that grading an assignment takes, and no solution."""

import json
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from .datafile import read_data
from .errors import AssignmentError
from .key.load import load_key
from .marking.records import Question, Scheme
from .run.records import Call, Cell, Job

FORMAT = 1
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

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for question in self.questions for name in question.answers)

    def scheme(self) -> Scheme:
        key = load_key(self.key_source)
        if unknown := [name for name in self.names if name not in key.answers]:
            raise AssignmentError(f"The handout asks for {_listed(unknown)}, which the key does not declare.")
        if unasked := [name for name in key.answers if name not in self.names]:
            raise AssignmentError(f"The key declares {_listed(unasked)}, but the handout has no `{unasked[0]} = ...`.")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.data_name)
            path.write_bytes(self.data)
            return Scheme(key, read_data(path), self.questions, self.digits, self.seed)

    def job(self, cells: tuple[Cell, ...], files: Mapping[str, bytes] | None = None) -> Job:
        files = {self.data_name: self.data} | {n: c for n, c in (files or {}).items() if n != self.data_name}
        return replace(self._empty_job, cells=cells, files=files)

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
                if signature or (node.kind and node.kind.bulky):
                    bulky[node.name] = question.name
        questions = tuple(question.name for question in self.questions)
        return Job((), self.names, questions, self.data_name, {}, self.seed, tuple(calls), bulky)

    def files(self) -> dict[str, bytes]:
        manifest = {name: value for name, value in asdict(self).items() if name not in ("key_source", "data")}
        return {
            f"{FOLDER}/manifest.json": json.dumps({"format": FORMAT, **manifest}, indent=1).encode(),
            f"{FOLDER}/key.py": self.key_source.encode(),
            f"{FOLDER}/{self.data_name}": self.data,
        }


def read_bundle(path: Path) -> Bundle:
    """From the zip, or from the folder that it was unpacked to."""
    try:
        if path.is_dir():
            return _parse(lambda name: (path / FOLDER / name).read_bytes())
        with zipfile.ZipFile(path) as archive:
            return _parse(lambda name: archive.read(f"{FOLDER}/{name}"))
    except (OSError, zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        cause = "is not an autograder.zip from `autograder build`, or is damaged" if path.exists() else "does not exist"
        raise AssignmentError(f"{path} {cause}.") from error


def _parse(read: Callable[[str], bytes]) -> Bundle:
    manifest = json.loads(read("manifest.json"))
    if (version := manifest.pop("format")) != FORMAT:
        raise AssignmentError(f"The bundle has format {version}, from a later release. Upgrade regression-autograder.")
    questions = tuple(Question(q["name"], q["title"], tuple(q["answers"])) for q in manifest.pop("questions"))
    return Bundle(key_source=read("key.py").decode(), data=read(manifest["data_name"]), questions=questions, **manifest)


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
