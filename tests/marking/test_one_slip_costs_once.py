"""One slip, planted anywhere in a shipped solution and run in the sandbox, is charged to one answer.

Where the key cannot follow it, as into a simulation that calls a wrong function, a person has to be asked.
"""

import ast
import random
import re
import sys

import pytest

from autograder.authoring.sources import find_shipped
from autograder.grading.pipeline import grade_submission
from autograder.sandbox.confinement import required
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from autograder.submissions.file_tree import Entry
from autograder.submissions.people import Submission
from autograder.testing import load

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

SLIPPED = """
def slipped(value, factor):
    if callable(value):
        return lambda *arguments: slipped(value(*arguments), factor)
    if isinstance(value, dict):
        return {name: slipped(item, factor) for name, item in value.items()}
    return [slipped(item, factor) for item in value] if isinstance(value, list | tuple) else value * factor
"""
CALLERS = re.compile(r"(.+) call `\w+`, which is wrong")
"""Several answers that call one wrong function share a reason."""
SHIPPED = {sources.name: sources for sources in find_shipped()}


@pytest.fixture(scope="module")
def runner():
    with Runner(1, Limits(), required()) as runner:
        yield runner


@pytest.fixture(scope="module", params=SHIPPED)
def course(request, runner):
    assignment = load(request.param)

    def graded(statements):
        code = (SLIPPED + "\n".join(statements)).encode()
        work = Submission("generated", Entry("work.py", len(code), lambda: code))
        grade = grade_submission(work, assignment.bundle, assignment.scheme, runner.run)
        assert not grade.failure
        reviewed = {reason.answer for reason in grade.open_reasons}
        for callers in filter(None, map(CALLERS.match, grade.reason_texts)):
            reviewed.update(re.findall(r"\w+", callers[1]))
        return [m for m in grade.marks if not assignment.scheme.is_written(m.name) and m.name not in reviewed]

    return assignment.scheme, ast.parse(SHIPPED[request.param].solution("python").read_text()).body, graded


def after(statements, index, code):
    lines = list(map(ast.unparse, statements))
    return [*lines[: index + 1], code, *lines[index + 1 :]]


def sets(statement, name):
    if isinstance(statement, ast.FunctionDef):
        return statement.name == name
    return any(isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store) for n in ast.walk(statement))


def test_a_wrong_number_costs_later_answers_no_more_than_the_share_for_following_through(course):
    scheme, statements, graded = course
    rng, charged = random.Random(0), {}
    for name, node in scheme.key.answers.items():
        if (
            node.kind.rounds
            and not node.kind.review
            and any(node in other.lineage for other in scheme.key.answers.values() if other is not node)
        ):
            index = max(index for index, statement in enumerate(statements) if sets(statement, name))
            marks = graded(after(statements, index, f"{name} = slipped({name}, {rng.uniform(0.6, 0.9)})"))
            charged[name] = [m.name for m in marks if m.points is None or m.points < m.possible / 2]
    assert charged and charged == {name: [name] for name in charged}


def test_rows_dropped_at_the_start_cost_one_answer(course):
    _, statements, graded = course
    reads = [i for i, one in enumerate(statements) if re.search(r"= (pd.read_csv|pyreadr.read_r)", ast.unparse(one))]
    data = statements[reads[0]].targets[0].id
    marks = graded(after(statements, reads[0], f"{data} = {data}.sample(frac=0.9, random_state=0).sort_index()"))
    lost = {mark.name: mark.mistake or mark.outcome for mark in marks if mark.points != mark.possible}
    assert list(lost.values()) == ["rows_left_out"], lost
