"""The public form of each kind of answer. Its comparison is in the module of the same name in `key/kinds`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from .base import Context as Context
from .base import Form as Form
from .choice import ChoiceForm as ChoiceForm
from .choice import ChoicesForm as ChoicesForm
from .decision import ModelForm as ModelForm
from .decision import RegressorForm as RegressorForm
from .function import FunctionForm as FunctionForm
from .names import NamesForm as NamesForm
from .number import NumberForm as NumberForm
from .plot import PlotForm as PlotForm
from .table import LabelledTableForm as LabelledTableForm
from .term_table import TermTableForm as TermTableForm
from .vector import VectorForm as VectorForm
from .written import WrittenForm as WrittenForm

_Computed = NumberForm | VectorForm | LabelledTableForm | TermTableForm | NamesForm | PlotForm | FunctionForm
_AnyForm = _Computed | ChoiceForm | ChoicesForm | ModelForm | RegressorForm | WrittenForm
form_to_json = msgspec.to_builtins


def form_from_json(fields: Mapping[str, Any]) -> Form:
    result = {"result": form_from_json(fields["result"])} if "result" in fields else {}
    return msgspec.convert({**fields, **result}, _AnyForm)
