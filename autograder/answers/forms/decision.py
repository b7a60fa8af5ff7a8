"""The student's own formula, and a regressor that they pick from it."""

from ...errors import FormulaError, Malformed
from ...models.formulas.design import Design, build_design
from ...models.formulas.terms import read_formula
from ...models.formulas.variables import Variable
from ..scalars import read_text
from ..term_labels import labels_of
from ..values import Value
from .base import Context, Form

WIDEST_MODEL = 250
"""A student's model may have this many columns, aliased ones included, or as many as there are rows."""


class ModelForm(Form):
    response: str = ""
    min_terms: int = 1

    def read(self, value: Value, context: Context) -> Design:
        value = getattr(value, "formula", "") or value  # a fitted model stands for its formula
        text = read_text(value, f'a formula, such as "{self.response} ~ a + b"')
        try:
            design = build_design(read_formula(text, tuple(context.data.columns.tolist())), context.data)
            if len(design.columns) > max(len(design.rows), WIDEST_MODEL):
                raise FormulaError(f"It has {len(design.columns):,} coefficients for {len(design.rows):,} rows.")
            rank = len(design.kept)
        except FormulaError as error:
            raise Malformed(f"cannot be used. {error}") from error
        if rank <= design.has_intercept:
            raise Malformed("has no regressor that varies.")
        if rank >= len(design.rows):
            raise Malformed("has as many coefficients as rows, which leaves nothing to estimate the error from.")
        if any(variable.columns == design.formula.response.columns for variable in design.values):
            raise Malformed("explains the response by itself. Take it out of the right side.")
        return design

    def flaw(self, value: Design, context: Context) -> str | None:
        formula = value.formula
        if formula.response.columns != [self.response]:
            return f"explains `{formula.response.name}`. The left of `~` should be `{self.response}`."
        if (count := len(formula.terms)) < self.min_terms:
            return (
                f"has {count} regressor{'s' * (count != 1)}, and the task asks for {self.min_terms} or more. "
                "A factor counts as one, however many levels it has."
            )
        return None


class RegressorForm(Form):
    model: str = ""

    def needs(self) -> list[str]:
        return [*self.marked_on, self.model]

    def read(self, value: Value, context: Context) -> Variable:
        text = read_text(value, "the name of one regressor, in quotes")
        design = context.earlier.get(self.model)
        if design is None:
            raise Malformed(f"depends on `{self.model}`. Put that right first.")
        labels = labels_of(design)
        alone = [term[0] for term in design.formula.terms if len(term) == 1]
        named = [labels.variable(text), *(column[0].variable for column in labels.meanings(text) if len(column) == 1)]
        for variable in [*named, *(variable for variable in alone if variable.columns == [text])]:
            if variable is not None and variable in alone:
                return variable
        choices = ", ".join(f"`{variable.name}`" for variable in alone[:8]) or "it has none yet"
        raise Malformed(f"should be a regressor with a term of its own in `{self.model}`: {choices}.")
