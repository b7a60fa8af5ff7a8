"""Fill a page's template. Everything is escaped, and a page loads nothing from anywhere."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..answers.as_text import is_made, points, rows, shown, unwrapped
from ..answers.check_display import as_html


def render(template: str, **fields: Any) -> bytes:
    return environment().get_template(template).render(fields).encode(errors="replace")


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("autograder.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(prose=_prose, typeset=typeset, shown=shown, rows=rows, points=points)
    templates.filters.update(
        score=score, with_math=_with_math, in_points=_in_points, sentence=_sentence, grouped="{:,}".format
    )
    templates.filters["unwrapped"], templates.tests["made"] = unwrapped, is_made
    return templates


def score(value: float | None) -> str:
    """Points as a person reads them. The sheets keep four decimals."""
    return points(value and round(value, 2))


def _in_points(value: float) -> str:
    return f"{score(value)} point{'s' * (score(value) != '1')}"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _prose(text: str) -> Markup:
    return Markup(as_html(text))


def _with_math(text: str) -> Markup:
    """A line of the handout. No student's text may come here."""
    parts = re.split(r"\$([^$]+)\$", text)
    return Markup().join(typeset(part, "inline") if index % 2 else _prose(part) for index, part in enumerate(parts))


@cache
def typeset(latex: str, display: str = "block") -> Markup:
    """Browsers set MathML themselves. Only a key's own LaTeX may come here."""
    from latex2mathml.converter import convert

    try:
        mathml = convert(latex, display=display).replace("<mi>&#x000B1;</mi>", "<mo>±</mo>")  # for its spacing
    except Exception:  # its errors have no common root
        return Markup("<pre>{}</pre>" if display == "block" else "<code>{}</code>").format(latex)
    # Without a font for mathematics, a root's sign covers only a fraction's numerator. So the page draws its own.
    return Markup(mathml.replace("<msqrt>", '<mrow class="root">').replace("</msqrt>", "</mrow>"))
