"""What the marker tells a student about an answer."""

from collections.abc import Iterable, Sequence

from ..key.graph import Change, Node
from ..models.formulas.design import INTERCEPT

CORRECT = "Correct."
MEETS_THE_TASK = "This meets the task."
WRITTEN = "A person will mark this answer."
UNCLEAR = "This could not be marked automatically. A person will."
KEY_ERROR = "The marking of this answer failed on our side. It is not a zero: the staff will mark it."
BADLY_SCALED = "The model's columns differ so much in scale that a library's rounding may have cost points."


def follows_from(sources: Iterable[str], credit: float) -> str:
    names = " and ".join(f"`{name}`" for name in dict.fromkeys(sources))
    earns = "all its points" if credit == 1 else f"{credit:.0%} of its points"
    return f"This is right given your {names}, so it earns {earns}."


def from_copied(sources: Iterable[Node]) -> str:
    names = " and ".join(dict.fromkeys(f"`{node.name}`" if node.kind else "fit's numbers" for node in sources))
    return f"This is right given your {names} rounded, so it earns all its points. Round last."


def rounded_too_far(digits: int) -> str:
    return (
        f"This is rounded too far. Keep at least {digits} significant digits, "
        "or assign the computed value without rounding it. "
        "{python: Where `summary()` prints 0.000, it hides them. | r: }"
    )


def rounded_again(charged: str) -> str:
    return f"This is rounded too far as well. That was charged in `{charged}`, so it earns all its points here."


def hint(answer: Node, mistake: Change) -> str:
    if mistake.node is answer or not mistake.node.kind:
        return mistake.rule.words
    return f"The slip is in the `{mistake.node.name}` that you computed this from. {mistake.rule.words}"


OTHER_DATA = "This comes from a fit to numbers that are not those of the assignment's data. Were some values changed?"


def doubtful_fit(hint: str) -> str:
    return f"The answers from one fit have no points. Do they deserve some? The student is told: {hint}"


def common_cause(answers: Sequence[str]) -> str:
    return f"Nothing explains {_listed(answers)}, which come from one model. Is it one slip, charged several times?"


def on_seen_model(answer: str) -> str:
    return f"`{answer}` got no points on the model that the code fitted, which the formula alone did not give."


def rows_left_out(used: int, available: int) -> str:
    return (
        f"Your fit used {used:,} of the {available:,} rows. Use all of them: where do you drop rows or split the data?"
    )


def rescaled(names: Sequence[str]) -> str:
    return f"Your fit has {_listed(names)} rescaled or transformed. Keep the values and units that the data has."


def other_terms(lacking: Sequence[str], further: Sequence[str], own_formula: bool) -> str:
    model = "your formula" if own_formula else "the model that was asked for"
    faults = [f"lacks {_listed(lacking)}"] * bool(lacking) + [f"also has {_listed(further)}"] * bool(further)
    return f"This comes from a fit that is not {model}: it {' and '.join(faults)}."


def another_response(response: str, swapped: bool) -> str:
    question = " Are x and y swapped? The response goes on the left of `~`." * swapped
    return f"This comes from a fit that explains something other than `{response}`.{question}"


def transformed_response(response: str) -> str:
    return f"This comes from another response than `{response}`: a transform of it, such as its logarithm."


def response_among_regressors(response: str) -> str:
    return (
        f"This comes from a fit with `{response}`, or a column made from it, among the regressors. It explains itself."
    )


def untraced_columns(names: Sequence[str]) -> str:
    return f"This comes from a fit with {_listed(names)}, which could not be traced to the assignment's data."


def _listed(names: Sequence[str]) -> str:
    shown = ["an intercept" if name == INTERCEPT else f"`{name[:60]}`" for name in names[:4]]
    return ", ".join(shown) + f" and {len(names) - 4} more" * (len(names) > 4)
