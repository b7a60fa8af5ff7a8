"""An answer's rubric as plain text, for a marker who is not at the marking screen."""

from ..answers.as_text import points
from ..answers.language import in_language
from ..key.graph import Node


def rubric_text(node: Node, language: str) -> str:
    """The notes, and a line for each item. An answer that is not written has only its hint, if any."""
    if not (node.kind and node.rule):
        return ""
    notes = node.kind.marker_notes if node.is_written else node.rule.words
    items = (f"{points(item.points)} point{'s' * (abs(item.points) != 1)}: {item.text}" for item in node.kind.rubric)
    return in_language("\n".join(filter(None, [notes, *items])), language)
