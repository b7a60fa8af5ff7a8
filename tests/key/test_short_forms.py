"""One-line choices, rubrics and a key's own tolerance."""

import pytest

from autograder.errors import AssignmentError
from support.helpers import mark, scheme_of

CHOICES = """
reason = choice("d", options="abcd", points=2, a="Not a.", no_effect="b: Not b: think.", advice="Look again.")
facts = choices("ac", options="abcd", b="Not b.", too_shy="c: But c holds.")
shape = choice("bent", options={"bent": ["curved", "a parabola"], "straight": "flat"})

@choice(options=["yes", "no"], no="Count again.", yes="Count once more.")
def many(data):
    return len(data) > 100
"""


@pytest.mark.parametrize(
    ("name", "value", "points", "mistake", "words"),
    [
        ("reason", "d", 2, None, "Correct."),
        ("reason", "a", 0, "option_a", "Not a."),
        ("reason", "b", 0, "no_effect", "Not b: think."),
        ("reason", "c", 0, None, "Look again."),
        ("facts", "ac", 1, None, "Correct."),
        ("facts", "abc", 0.5, "option_b", "Not b."),
        ("facts", "a", 0.5, "too_shy", "But c holds."),
        ("facts", "ab", 0, "option_b", "Not b.\nBut c holds."),
        ("shape", "A parabola", 1, None, "Correct."),
        ("shape", "flat", 0, None, "is not right"),
        ("many", "no", 0, "option_no", "Count again."),
    ],
)
def test_a_one_line_choice_has_a_hint_for_each_option(cars, name, value, points, mistake, words):
    found = mark(scheme_of(CHOICES, cars), **{name: value})[name]
    assert (found.points, found.mistake) == (points, mistake) and words in found.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('x = choice("e", options="abcd")', "The right answer should be one of"),
        ('x = choices("ae", options="abcd")', "The right answer holds the text 'e'"),
        ('x = choice("a", options="abcd", pints=2)', "`pints=` is no setting"),
        ('x = choice("a", options="abcd", slip="No option here.")', 'slip="a: ..."'),
        ('@number(tolerance="much")\ndef x(): return 1', "A tolerance is a distance"),
        ('@written(rubric=["The units."])\ndef x(): ...', "its points and its text"),
        ('@written(points=3, rubric=[(1, "The units.")])\ndef x(): ...', "the answer has 3"),
    ],
)
def test_a_slip_in_a_declaration_is_named_with_its_line(cars, source, words):
    with pytest.raises(AssignmentError, match="line 3") as error:
        scheme_of(source, cars)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("declaration", "docstring", "points", "items", "notes"),
    [
        (
            "rubric=[(2, 'Size.'), (1, 'Units.'), (-1, 'Cause.')]",
            "Be kind.",
            3,
            "2 Size.|1 Units.|-1 Cause.",
            "Be kind.",
        ),
        (
            "points=3",
            "Both matter.\n 1 point: the\n size.\n 2 points: units.",
            3,
            "1 the size.|2 units.",
            "Both matter.",
        ),
        ("points=1", "0.5 points: one. 0.5 points: two.", 1, "0.5 one.|0.5 two.", ""),
        (
            "points=2",
            "1 point for each.\n Bend: none.\n Band: even.",
            2,
            "1 Bend: none.|1 Band: even.",
            "1 point for each.",
        ),
        ("points=2", "Any sound reason.", 2, "2 A right and complete answer.", "Any sound reason."),
        ("points=2", "1 point: half.", 2, "2 A right and complete answer.", "1 point: half."),
    ],
)
def test_a_rubric_is_declared_or_read_from_the_docstring(cars, declaration, docstring, points, items, notes):
    node = scheme_of(f'@written({declaration})\ndef x():\n    """{docstring}"""', cars).key.answers["x"]
    assert "|".join(f"{item.points:g} {item.text}" for item in node.kind.rubric) == items
    assert (node.points, node.kind.marker_notes) == (points, notes)
