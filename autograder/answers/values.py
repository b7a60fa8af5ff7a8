"""The values that come out of a run. Every language captures its answers as these, and the marker reads nothing else.

What a sandbox sends is not trusted. Decoding it as `Value` checks its shape, its size and its depth.
"""

from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

MAX_ENTRIES = 100_000
MAX_TEXT = 50_000
MAX_DEPTH = 4
MAX_PANELS = 120
TOO_LARGE = "a value too large or too deeply nested to be an answer"

Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Item = TypeVar("Item")


class Other(Struct, tag=True, omit_defaults=True):
    """Anything that cannot be an answer. The description completes "it is ..."."""

    description: Text
    formula: Text = ""
    """If it is a fitted model, the formula that it was made from."""


class Series(Struct, Generic[Item], tag=True):
    """Values with a label each, such as a pandas Series or a dict."""

    labels: list[Text]
    values: Annotated[list[Item], Meta(max_length=MAX_ENTRIES)]

    def __post_init__(self) -> None:
        if len(self.labels) != len(self.values):
            raise ValueError("a series needs one label for each value")


class Frame(Struct, Generic[Item], tag=True):
    """A table, row by row."""

    labels: list[Text]
    columns: list[Text]
    values: Annotated[list[list[Item]], Meta(max_length=MAX_ENTRIES)]

    def __post_init__(self) -> None:
        if len(self.labels) != len(self.values) or any(len(row) != len(self.columns) for row in self.values):
            raise ValueError("a frame needs one label for each row and for each column")


if TYPE_CHECKING:
    Data: TypeAlias = "bool | int | float | str | Other | list[Any] | Series[Any] | Frame[Any] | None"
else:
    Data = _Scalar = bool | Annotated[int, Meta(le=2**63 - 1)] | float | Text | Other | None
    for _ in range(MAX_DEPTH):
        Data = _Scalar | Annotated[list[Data], Meta(max_length=MAX_ENTRIES)] | Series[Data] | Frame[Data]


class DrawnPanel(Struct):
    """What one pair of axes draws, in their units.

    Points, lines and shapes are rows of x and y, as little-endian 32-bit floats. A row of NaN separates one line, or
    one shape's outline, from the next.
    """

    points: bytes
    lines: bytes
    shapes: bytes
    labelled: tuple[bool, bool]
    unknown: bool
    """True if it also draws something else, such as an image or an arrow."""


class Figure(Struct, tag=True):
    panels: Annotated[list[DrawnPanel], Meta(max_length=MAX_PANELS)]
    picture: Annotated[str, Meta(pattern=r"\A(iVBORw0KGgo[A-Za-z0-9+/=]*)?\Z")] = ""
    """A PNG file in base 64. It is rendered only when a person has to look."""


class Returned(Struct, tag=True):
    value: Data | Figure


class Raised(Struct, tag=True):
    error: Text


class UsedForbidden(Struct, tag=True):
    function: Text


class Stopped(Struct, tag=True):
    cause: Text


CallOutcome: TypeAlias = Returned | Raised | UsedForbidden | Stopped


class Calls(Struct, tag=True):
    """What a student's function did with each set of arguments."""

    outcomes: list[CallOutcome]


Value: TypeAlias = Data | Figure | Calls


class SeenFit(Struct):
    """A regression that the student's code fitted. Names that the library was not told are empty."""

    library: Text
    place: Text
    response_name: Text
    response: bytes
    """n little-endian 64-bit floats."""
    columns: list[Text]
    matrix: bytes
    """n rows of such floats, one for each column. If the fit had an intercept, its column of ones is among them."""
    formula: Text = ""

    def __post_init__(self) -> None:
        if not self.matrix or len(self.response) % 8 or len(self.matrix) != len(self.response) * len(self.columns):
            raise ValueError("a fit needs a row of its matrix for each value of its response")


class SeenValue(Struct):
    """A value that the student's code showed, drew or kept, and did not give as an answer."""

    place: Text
    code: Text
    """The expression or the variable. Empty for a figure."""
    value: Data | Figure


def describe(value: Value) -> str:
    """A few words that complete "it is ..." in a message."""
    match value:
        case Other(description):
            return description
        case Figure():
            return "a figure"
        case Calls():
            return "a function"
        case Frame(labels, columns):
            return f"a table of {len(labels)} by {len(columns)}"
        case Series(values=items) | list(items):
            return f"a collection of {len(items)} value{'s' * (len(items) != 1)}"
        case str():
            return f"the text {value[:40]!r}"
    return repr(value)
