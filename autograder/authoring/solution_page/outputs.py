"""Run a solution once more, to keep what each cell prints and draws."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...answers.values import Value
from ...sandbox.jobs import Cell, Job, Run

Output = tuple[str, str]
"""Its kind, which is "text", "table" (HTML) or "picture" (a PNG file in base 64), and its content."""

_RECORDERS = {
    "python": ("recorder.py", '{name} = __import__("_recorder").record({number})'),
    "r": ("recorder.R", '{name} <- base::source("_recorder.R", local = new.env(parent = baseenv()))$value({number})'),
}
"""Each language's file, and the code that records a cell with it."""


def recorded(
    sources: Sequence[str], language: str, job_of: Callable[[tuple[Cell, ...]], Job], run: Callable[[Job], Run]
) -> tuple[list[list[Output] | None], Run]:
    """Each cell's outputs, or None where they could not be kept. They come back as a variable, in pieces."""
    names = [f"recorded_output_{number}" for number in range(len(sources))]
    recorder, code = _RECORDERS[language]
    calls = [code.format(name=name, number=number) for number, name in enumerate(names)]
    job = job_of(tuple(Cell(f"cell {number}", call, language) for number, call in enumerate(calls, 1)))
    files = {f"_cell_{number}.txt": source.encode() for number, source in enumerate(sources)}
    files[f"_{recorder}"] = Path(__file__).with_name(f"{recorder}.txt").read_bytes()
    pictures = job.names if language == "r" else ()  # there the sandbox draws only the figures that are answers
    done = run(replace(job, pictures=pictures, names=(*job.names, *names), files={**job.files, **files}))
    return [_outputs(done.final.get(name)) for name in names], done


def _outputs(pieces: Value) -> list[Output] | None:
    text = "".join(map(str, pieces)) if isinstance(pieces, list) else pieces
    return [(kind, content) for kind, content in json.loads(text)] if isinstance(text, str) else None
