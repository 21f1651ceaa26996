"""The translation of R's rpart package."""

from collections.abc import Callable

from pysml._rlang.syntax import Call

from ...porting import ir
from ...porting.analysis.types import NATIVE, Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import lower_interface_call
from ...porting.lowering.objects import (
    COUNT,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBER_MATRIX,
    NUMBERS,
    OBJECT_CLASSES,
    ROWS,
    TABLE,
    TEXT,
    Arguments,
    ObjectClass,
    make_row_type,
)
from ...porting.lowering.registry import SPECIAL_FORMS
from ...porting.lowering.rules.graphics import lower_plot_method
from ...porting.lowering.rules.models import lower_generic, register_function

_MODEL, _NOTHING = make_object_type("rpart"), ValueType(Form.NULL)
_PREDICTION_TYPES = ("vector", "prob", "class", "matrix")
_CLASSES, _NUMBERS = ValueType(Form.SERIES, "factor"), ValueType(Form.SERIES, "double")


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    """Without `type`, the form of the prediction depends on the method."""
    prefix = arguments["type"].type.constant if "type" in arguments else ""
    if not isinstance(prefix, str):
        return NATIVE
    kind = next((name for name in _PREDICTION_TYPES if prefix and name.startswith(prefix)), None)
    if kind is None and model.item is not None:
        kind = "prob" if model.item.element == "factor" else "vector"
    if kind == "prob":
        return NAMED_NUMBER_MATRIX.update(length=ROWS)
    if kind in ("class", "vector"):
        return make_row_type("factor" if kind == "class" else "double")
    return NATIVE


def _infer_response(method: Expression | None, response: ValueType | None) -> ValueType | None:
    """Return the type of a factor for a classification tree, and None if the method is unknown."""
    if method is None:
        element = response.element if response else None
        if element in ("factor", "character"):
            return _CLASSES
        return _NUMBERS if element in ("logical", "integer", "double", "numeric") else None
    if not isinstance(prefix := method.type.constant, str):
        return None
    return _CLASSES if "class".startswith(prefix) else _NUMBERS


register_function("rpart::rpart", "rpart.rpart", _MODEL)
_lower_fit = SPECIAL_FORMS["rpart::rpart"]


def _lower_rpart(context: Context, node: Call) -> Expression:
    call = _lower_fit(context, node)
    method = dict(zip(call.detail, call.operands[1:], strict=True)).get("method")
    if method is not None and method.type.form in (Form.LIST, Form.DICT):
        raise Unsupported("pysml has no user-defined splitting methods")
    response = _infer_response(method, given := call.type.item)
    if response and given:
        response = response.update(has_text_labels=given.has_text_labels)
    return call.with_type(call.type.update(item=response))


def _build_pruning_rule(path: str, name: str) -> Callable[[Context, Call], Expression]:
    """Return the rule for a function whose result has the rows and response of argument `name`."""

    def lower_pruning(context: Context, node: Call) -> Expression:
        call = lower_interface_call(context, node, path)
        model = call.arguments[name].type if name in call.arguments else _NOTHING
        if model.form is not Form.NATIVE and model.r_class != "rpart":
            raise Unsupported("the model is not pysml's rpart")
        result = _MODEL.update(length=model.length, index=model.index, is_nullable=True)
        result = result.update(item=model.item if model.form is Form.OBJECT else None)
        return ir.build_general_call(path, call.pairs).with_type(result)

    return lower_pruning


def _print_summary(context: Context, summary: Expression, arguments: Arguments) -> Expression:
    """R's summary prints even where its value is assigned or discarded."""
    method, *values = summary.operands
    pairs = [("", method.operands[0]), *zip(summary.detail, values, strict=True)]
    return ir.build_general_call("rpart.summary_rpart", pairs)


def _infer_held_out_predictions(model: ValueType, arguments: Arguments) -> ValueType:
    return NATIVE if "return_all" in arguments else NAMED_NUMBER_MATRIX


register_function("rpart::rpart.control", "rpart.rpart_control", ValueType(Form.DICT))
register_function("rpart::xpred.rpart", "rpart.xpred_rpart", _infer_held_out_predictions)
register_function("rpart::printcp", "rpart.printcp", NAMED_NUMBER_MATRIX)
register_function("rpart::path.rpart", "rpart.path_rpart", NATIVE)
register_function("rpart::plotcp", "rpart.plotcp", _NOTHING)
register_function("rpart::rsq.rpart", "rpart.rsq_rpart", _NOTHING)
SPECIAL_FORMS |= {
    "rpart::rpart": _lower_rpart,
    **dict.fromkeys(
        ("rpart::prune", "rpart::prune.rpart"), _build_pruning_rule("rpart.prune", "tree")
    ),
    "rpart::snip.rpart": _build_pruning_rule("rpart.snip_rpart", "x"),
    **dict.fromkeys(("rpart::predict.rpart", "rpart::summary.rpart"), lower_generic),
    **dict.fromkeys(("rpart::plot.rpart", "rpart::text.rpart"), lower_plot_method),
}
_FIELDS = {
    "frame": TABLE,
    **dict.fromkeys(("cptable", "splits"), NAMED_NUMBER_MATRIX),
    "csplit": make_type(Form.MATRIX, "integer"),
    "variable.importance": NAMED_NUMBERS,
    "where": make_row_type("integer"),
    "method": TEXT,
    "control": make_object_type("rpart.control"),
    "parms": make_object_type("rpart.parms"),
    "numresp": COUNT,
    "y": NATIVE,
}
_MATRIX_COLUMNS = {"frame": ("yval2",)}
OBJECT_CLASSES |= {
    "rpart": ObjectClass(
        "rpart.RPart",
        _FIELDS,
        {
            "predict": _infer_prediction,
            "residuals": make_row_type(),
            "summary": make_object_type("summary.rpart"),
        },
        lambda name: True,
        {"summary": _print_summary},
        matrix_columns=_MATRIX_COLUMNS,
    ),
    "summary.rpart": ObjectClass(fields=_FIELDS, matrix_columns=_MATRIX_COLUMNS),
    "rpart.control": ObjectClass(
        fields={
            **dict.fromkeys(("minsplit", "minbucket", "cp", "maxdepth"), NUMBER),
            **dict.fromkeys(
                ("maxcompete", "maxsurrogate", "usesurrogate", "surrogatestyle"), NUMBER
            ),
        }
    ),
    "rpart.parms": ObjectClass(fields={"prior": NUMBERS, "loss": NUMBER_MATRIX, "split": NUMBER}),
}
