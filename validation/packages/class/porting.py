"""The translation of R's class package."""

from pysml._rlang.syntax import Call

from ...porting.analysis.types import Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.conversions import unwrap_fit
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import infer_rows, lower_interface_call
from ...porting.lowering.objects import (
    NUMBERS,
    OBJECT_CLASSES,
    Arguments,
    ObjectClass,
    convert_class_labels,
)
from ...porting.lowering.registry import SPECIAL_FORMS
from ...porting.lowering.rules.models import register_function
from . import FUNCTIONS


def _infer_classes(first: ValueType, arguments: Arguments) -> ValueType:
    """Only a minimum vote leaves a class missing. `prob` is an attribute in R."""
    has_proportions = arguments["prob"].type.constant if "prob" in arguments else False
    if not isinstance(has_proportions, bool):
        raise Unsupported("the form of the result is not constant")
    rows = infer_rows(arguments["test"].type if "test" in arguments else first)
    classes = make_type(Form.ARRAY, "factor", "l" in arguments, length=rows.length)
    return make_object_type("votes", parts={"fit": classes}) if has_proportions else classes


def _register_classifier(name: str) -> None:
    key, path = f"class::{name}", f"class_.{name.replace('.', '_')}"
    register_function(key, path, _infer_classes)
    lower_call = SPECIAL_FORMS[key]

    def lower_classifier(context: Context, node: Call) -> Expression:
        with context.collect_block():
            classes = lower_interface_call(context, node, path).arguments.get("cl")
        value = unwrap_fit(lower_call(context, node))
        has_text_labels = classes and classes.type.element in ("factor", "character")
        return value if has_text_labels else convert_class_labels(value, None)

    SPECIAL_FORMS[key] = lower_classifier


for _name in FUNCTIONS:
    _register_classifier(_name)
OBJECT_CLASSES["votes"] = ObjectClass(fields={"prob": NUMBERS})
