"""A syntax error costs its statement, wherever it stands."""

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.runtimes.python.statements import statements_of

SOUND = [
    "{} = 1",
    "{} = [\n1,\n]",
    '{} = """\nsome = text\n"""',
    "def {}():\n    x = 1\n\n    return x",
    "if True:\n    {} = 1\nelse:\n    pass",
    "import math as {}",
]
BROKEN = ["x = = 1", "print('unclosed)", "x = (1 +", "x = [1, 2))", "It never varies", "for i in range(3)\n    pass"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SOUND), min_size=1, max_size=6), st.sampled_from(BROKEN), st.integers(0, 6))
def test_the_other_statements_of_a_cell_survive(templates, broken, position):
    sound = [template.format(f"name{number}") for number, template in enumerate(templates)]
    statements = list(statements_of("\n".join([*sound[:position], broken, *sound[position:]]), str))
    assert [one.source for one in statements if isinstance(one.parsed, Exception)] == [broken]
    assert [one.sets for one in statements if one.source != broken] == [{f"name{n}"} for n in range(len(sound))]
