"""Cut R code into its top-level statements, without R. A syntax error stays in a piece of its own."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+|\#[^\n]*)
      | (?P<end>[\n;])
      | (?P<header>(?:if|for|while|function)(?![\w.])|\\)
      | (?P<prefix>repeat(?![\w.]))
      | (?P<operator>(?:else|in)(?![\w.])|%[^%\n]*%)
      | (?P<operand>[rR](?P<quote>["'])(?P<dashes>-*+)(?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote)
          | "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | `(?:[^`\\]|\\.)*+` | [\w.]+)
      | (?P<unclosed>["'`])
      | (?P<open>[(\[{])
      | (?P<close>[)\]}])
      | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_NEXT_STATEMENT = re.compile(r"\n(?=[^\s#)\]}])")
_CLOSING = {"(": ")", "[": "]", "{": "}", "header": ")"}
_MAX_ERRORS = 50
"""Each may cost a pass over the rest of the code."""


def statements(code: str) -> Iterator[tuple[int, str]]:
    """Each statement with the comments below it, and the number of lines before it."""
    start = line = errors = 0
    while start < len(code):
        end = _end_of_statement(code, start) if errors < _MAX_ERRORS else len(code)
        if end is None:  # go on at the next line that is not indented
            errors += 1
            following = _NEXT_STATEMENT.search(code, start)
            end = following.end() if following else len(code)
        yield line, code[start:end].rstrip()
        start, line = end, line + code.count("\n", start, end)


def _end_of_statement(code: str, start: int) -> int | None:
    """Where the line of the next statement begins. None if brackets, quotes or operands do not fit together."""
    brackets: list[str] = []
    begun, complete, header, ended = False, False, False, None
    for token in _TOKEN.finditer(code, start):
        kind, text = token.lastgroup, token[0]
        if kind == "space":
            continue
        if kind == "end":
            if not brackets and (complete or not begun):
                begun, ended = False, token.end() if text == "\n" else ended
            complete = complete and bool(brackets) and brackets[-1] != "{"
            continue
        if ended:
            return ended
        if kind == "unclosed" or (complete and kind in ("operand", "header", "prefix")):
            return None
        if kind == "open":
            brackets.append("header" if header and text == "(" else text)
        opened = brackets.pop() if kind == "close" and brackets else ""
        if kind == "close" and _CLOSING.get(opened) != text:
            return None
        begun, header = True, kind == "header"
        complete = kind == "operand" or (kind == "close" and opened != "header")
    return None if brackets else len(code)
