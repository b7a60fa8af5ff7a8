"""A function, which is called on an example."""

from collections.abc import Sequence
from typing import Any

from ...errors import Malformed
from ..calls import call, takes
from ..capture import capture
from ..values import CallOutcome, Calls, Raised, Returned, Stopped, UsedForbidden, Value, describe
from .base import Context, Form


class FunctionForm(Form):
    parameters: Sequence[str]
    result: Any
    """The form of what it returns."""
    example: Sequence[Any]
    """The arguments of the first case, which is public."""
    forbidden: Sequence[str] = ()
    other_example: Sequence[Any] = ()
    """Arguments on which the result has to differ from the example's, if the key has such."""

    def capture(self, value: Any) -> Value:
        if not callable(value):
            return capture(value)
        examples = [self.example, self.other_example] if self.other_example else [self.example]
        return Calls([call(value, each, self.forbidden) for each in examples if takes(value, len(each))])

    def read(self, value: Value, context: Context) -> list[CallOutcome]:
        signature = f"({', '.join(self.parameters)})"
        match value:
            case Calls([]):
                raise Malformed(f"should take the arguments `{signature}`, in that order.")
            case Calls([UsedForbidden(path), *_]):
                raise Malformed(f"calls `{path[:80]}`. Here the task is to do that work yourself, so it earns nothing.")
            case Calls(outcomes):
                return outcomes
        raise Malformed(f"should be a function of `{signature}`, but it is {describe(value)}.")

    def flaw(self, value: list[CallOutcome], context: Context) -> str | None:
        form, alone = self.result, Context(context.data)
        try:
            if problem := form.flaw(form.read(returned(value[0]), alone), alone):
                raise Malformed(problem)
        except Malformed as error:
            return f"was tried on an example. Its result {error}"
        if self.other_example and len(value) > 1 and all(outcome == value[0] for outcome in value):
            return "returns the same whatever its arguments are. Does it use them, or a variable of the notebook?"
        return None


def returned(outcome: CallOutcome) -> Value:
    """What a call returned. The message of `Malformed` completes "Its result ..."."""
    match outcome:
        case Returned(None):
            raise Malformed(
                "is {python: `None`. Does the function end with `return`? | r: `NULL`. What is its last line?}"
            )
        case Returned(result):
            return result
        case Raised(error):
            raise Malformed(f"is an error: `{error}`.")
    raise Malformed(f"never came. {outcome.cause if isinstance(outcome, Stopped) else ''}")
