"""Show a public check's result in a notebook in plain words.

Otter's own display makes a problem look like a crash, and a well-formed answer like a right one.
"""

import re
from html import escape
from typing import Any


def as_html(text: str) -> str:
    """Escape everything, then set what stands between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def install(result_type: type) -> None:
    from IPython import get_ipython

    shell: Any = get_ipython()
    if shell:
        shell.display_formatter.formatters["text/html"].for_type(result_type, _result)


def _result(result: Any) -> str:
    if len(result.test_case_results) != 1 or not result.test_case_results[0].test_case.success_message:
        return result._repr_html_()  # an instructor's own Otter test
    (case,) = result.test_case_results
    name = escape(result.name)
    if case.passed:
        return f"<p><strong>{name} is ready.</strong> {as_html(case.test_case.success_message)}</p>"
    problems = case.message.partition("NotReady:")[2].split("\n  - ")[1:] or [case.message]
    items = "".join(f"<li>{as_html(problem)}</li>" for problem in problems)
    return f'<p><strong style="color: #d9480f">{name} is not ready yet.</strong></p><ul>{items}</ul>'
