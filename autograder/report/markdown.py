"""Show a handout's Markdown as HTML that needs no other file."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .pages import typeset


def markdown_html(text: str, files: Mapping[str, bytes], *, raw_html: bool = False) -> Markup:
    """Pictures come from `files`. Only an author's own text may come here, since its LaTeX is typeset."""

    def embedded(picture: re.Match[str]) -> str:
        path = unquote(picture[2]).removeprefix("./")
        if path not in files:
            return picture[0]
        return f"{picture[1]}data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(files[path]).decode()}"

    parser = MarkdownIt("commonmark", {"html": raw_html}).enable("table")
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,  # as in "from $5 to $10"
        double_inline=True,
        renderer=lambda latex, options: typeset(latex, "block" if options["display_mode"] else "inline"),
    )
    return Markup(re.sub(r"""(<img\b[^>]*\bsrc=["'])([^"']+)""", embedded, parser.render(text)))
