"""Text that a person marks."""

from ...answers.forms import WrittenForm
from .base import Decorator, Kind, answer


def written(*, points: float = 1) -> Decorator:
    """Text for a person to mark. The function needs no body: its docstring is the rubric."""
    return answer(Written(WrittenForm()), points)


class Written(Kind):
    by_person = True
