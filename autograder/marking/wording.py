"""What the marker tells a student about an answer."""

from collections.abc import Iterable

from ..key.graph import Change, Node

CORRECT = "Correct."
MEETS_THE_TASK = "This meets the task."
WRITTEN = "A person will mark this answer."
UNCLEAR = "This could not be marked automatically. A person will."
KEY_ERROR = "The marking of this answer failed on our side. It is not a zero: the staff will mark it."
BADLY_SCALED = "The model's columns differ so much in scale that a library's rounding may have cost points."


def follows_from(sources: Iterable[str], credit: float = 1, rounded: bool = False) -> str:
    names = " and ".join(f"`{name}`" for name in dict.fromkeys(sources))
    earns = "all its points" if credit == 1 else f"{credit:.0%} of its points"
    return f"This is right given your {names}{' rounded' * rounded}, so it earns {earns}.{' Round last.' * rounded}"


def rounded_too_far(digits: int) -> str:
    return (
        f"This is rounded too far. Keep at least {digits} significant digits, "
        "or assign the computed value without rounding it. Where `summary()` prints 0.000, it hides them."
    )


def hint(answer: Node, mistake: Change) -> str:
    if mistake.node is answer or not mistake.node.kind:
        return mistake.rule.words
    return f"The slip is in the `{mistake.node.name}` that you computed this from. {mistake.rule.words}"
