"""Fill a page's template. Everything is escaped, and a page loads nothing from anywhere."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..answers.as_text import is_made, points, rows, shown, unwrapped
from ..answers.check_display import as_html
from .interval_sketch import compared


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
    templates.filters.update(prose=_prose, typeset=typeset, compared=compared, shown=shown, rows=rows, points=points)
    templates.filters["unwrapped"], templates.tests["made"] = unwrapped, is_made
    return templates


def _prose(text: str) -> Markup:
    return Markup(as_html(text))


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
