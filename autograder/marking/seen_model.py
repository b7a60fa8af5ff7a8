"""Mark on the model that a student fitted, where their formula is missing or cannot be used with the data alone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from types import EllipsisType

import pandas as pd

from ..answers.forms import Context
from ..answers.values import Value
from ..key.graph import DATA, Change, Node
from . import wording
from .answer import mark_answer
from .findings import Finding
from .own_fits import OwnFits
from .records import Mark, Outcome, Scheme
from .search import Search


@dataclass(frozen=True, eq=False)
class SeenModel:
    stated: Value | EllipsisType
    """What the student gave as their formula."""
    fitted: str
    """The formula that they gave their library, if any."""
    data: pd.DataFrame
    """With their own columns."""
    restated: str
    """A formula of ours for the same model."""


def mark_seen_model(scheme: Scheme, fits: OwnFits, node: Node, model: SeenModel) -> Finding:
    """The formula earns its points if it can be read with the student's columns, or is the one that they fitted."""

    def read(value: Value | EllipsisType) -> Finding:
        search = Search(scheme, fits, node, value, ())
        search.context = Context(model.data)
        return mark_answer(search)

    stated = read(model.stated)
    usable = next((found for found in (stated, read(model.fitted), read(model.restated)) if found.decision), None)
    if usable is None:
        return stated
    mark = stated.mark
    if isinstance(model.stated, str) and "".join(model.stated.split()) == "".join(model.fitted.split()) != "":
        mark = replace(usable.mark, value=model.stated)
    return replace(usable, mark=mark, decision=(Change.to(DATA, model.data), *usable.decision))


def with_doubts(scheme: Scheme, findings: Collection[Finding]) -> Iterator[Mark]:
    """We may have misread a model that we restated, so a person looks at each loss on it that nothing explains."""
    restated = {
        scheme.key.answers[finding.mark.name]
        for finding in findings
        if any(change.node is DATA for change in finding.decision)
        and finding.read.formula.text != str(finding.mark.value).strip()
    }
    for mark in (finding.mark for finding in findings):
        node = scheme.key.answers[mark.name]
        unexplained = mark.outcome is Outcome.WRONG or (mark.outcome is Outcome.MALFORMED and node.is_decision)
        doubtful = unexplained and not mark.review and not restated.isdisjoint(node.lineage)
        yield mark.under_review(wording.on_seen_model(mark.name)) if doubtful else mark
