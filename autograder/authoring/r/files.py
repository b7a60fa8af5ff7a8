"""The text files that R students' folders are made from."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Path(__file__).parent / "templates"
_ENVIRONMENT = Environment(loader=FileSystemLoader(TEMPLATES), undefined=StrictUndefined, keep_trailing_newline=True)


def r_template(file: str, **fields: object) -> str:
    return _ENVIRONMENT.get_template(file).render(fields)
