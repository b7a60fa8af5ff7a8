"""Say what an exception was, where it arose, and whether the code alone explains it."""

import traceback

from .statements import FILE_PREFIX

_SAME_EVERYWHERE = (NameError, ArithmeticError, AssertionError, EOFError, IndexError, RecursionError)


def describe(error: BaseException) -> tuple[str, str, bool]:
    """The student's own line, the cause, and whether this machine or its libraries' versions may be to blame."""
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        if isinstance(error, EOFError):
            text = "`input()` waits for typing, and nobody is there while a notebook is graded"
        name = next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
        line = _failing_line(error)
        own = line.startswith("raise ") or _is_own(error.__cause__ or error)
        return line, f"{name}: {text}".removesuffix(": "), not own
    except Exception:  # the exception may be of the student's own class
        return "", "an error that cannot be printed", False


def _failing_line(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.text:
        return str(error.text).strip()
    frames = traceback.StackSummary.extract(traceback.walk_tb(error.__traceback__), limit=200, lookup_lines=False)
    own = [frame for frame in frames if frame.filename.startswith(FILE_PREFIX)]
    return (own[-1].line or "") if own else ""


def _is_own(error: BaseException) -> bool:
    match error:
        case SyntaxError():
            return 'f"' not in (line := error.text or "") and "f'" not in line  # Python 3.12 allows more in f-strings
        case KeyError(args=[key]):
            return isinstance(key, str)  # a number was a position in pandas 2
        case AttributeError(name=str(), obj=None | str() | float() | int() | list() | tuple() | dict()):
            return True
    return isinstance(error, _SAME_EVERYWHERE) or not isinstance(error, Exception)
