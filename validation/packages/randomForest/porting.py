"""The translation of R's randomForest package."""

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Name, deparse
from pysml.r.graphics._style import GRAPHICAL_PARAMETER_NAMES

from ...porting.analysis.types import Form, ValueType, make_object_type, make_type
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import build_call_node
from ...porting.lowering.objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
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
from ...porting.lowering.registry import SPECIAL_FORMS, list_arguments, match_call
from ...porting.lowering.rules.graphics import lower_plot_method
from ...porting.lowering.rules.models import lower_generic, register_function

_MODEL = make_object_type("randomForest")
_ROW_MATRIX = NAMED_NUMBER_MATRIX.update(length=ROWS)
_LIMITS = ("xlim", "ylim")


def _get_flag(arguments: Arguments, name: str, default: bool = False) -> bool:
    """Return a logical argument that selects the form of the result."""
    value = arguments[name].type.constant if name in arguments else default
    if value is None:
        raise Unsupported(f"the argument {name} is not constant")
    return bool(value)


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    kind = arguments["type"].type.constant if "type" in arguments else "response"
    if (
        not isinstance(kind, str)
        or _get_flag(arguments, "proximity")
        or _get_flag(arguments, "nodes")
    ):
        raise Unsupported("the form of the prediction is unknown")
    if _get_flag(arguments, "predict_all"):
        if kind.startswith(("p", "v")):
            raise Unsupported("the form of the prediction is unknown")
        return make_object_type("randomForest prediction")
    if kind.startswith(("p", "v")):
        return _ROW_MATRIX
    response = model.item.element if model.item else None
    is_numeric = response in ("logical", "integer", "double", "numeric")
    labels = make_row_type("double" if is_numeric else "factor" if response == "factor" else None)
    return labels if "newdata" in arguments else labels.make_nullable()


def _infer_tree(model: ValueType, arguments: Arguments) -> ValueType:
    return TABLE if _get_flag(arguments, "labelVar") else NAMED_NUMBER_MATRIX


def _infer_usage(model: ValueType, arguments: Arguments) -> ValueType:
    if not _get_flag(arguments, "count", default=True):
        raise Unsupported("pysml's indices start at 0")
    return NUMBER_MATRIX if _get_flag(arguments, "by_tree") else COUNTS


def _infer_tuning(x: ValueType, arguments: Arguments) -> ValueType:
    return _MODEL if _get_flag(arguments, "doBest") else NAMED_NUMBER_MATRIX


def _infer_imputed(data: ValueType, arguments: Arguments) -> ValueType:
    if data.form is not Form.FRAME:
        raise Unsupported("the argument may not be a data frame")
    return TABLE


def _move_formula_first(context: Context, node: Call) -> Call:
    pairs = list_arguments(node)
    formulas = [("", item) for keyword, item in pairs if keyword == "formula"]
    others = [pair for pair in pairs if pair[0] != "formula"]
    return build_call_node(node.function, [*formulas, *others]) if formulas else node


def _add_title(context: Context, node: Call) -> Call:
    """R's title is the expression of the model."""
    matched, others = match_call(node, "x", "main", "...")
    if "main" in matched or (others and not all(keyword for keyword, _ in others)):
        return node
    title = Constant(deparse(matched["x"]))
    return build_call_node(node.function, [*list_arguments(node), ("main", title)])


def _quote_variable(context: Context, node: Call) -> Call:
    """R takes a bare name in `x.var` as the name of the column."""
    variable = match_call(node, "x", "pred_data", "x_var", "...")[0].get("x_var")
    if not isinstance(variable, Name):
        return node
    quoted = Constant(variable.name)
    pairs = [(key, quoted if item is variable else item) for key, item in list_arguments(node)]
    return build_call_node(node.function, pairs)


def _is_cosmetic(keyword: str) -> bool:
    return to_python_name(keyword) in GRAPHICAL_PARAMETER_NAMES and keyword not in _LIMITS


def _is_swallowed(keyword: str) -> bool:
    """The function has dots that it never uses."""
    return True


for _name, _result, _options in (
    ("randomForest", _MODEL, {"is_ignored": _is_swallowed, "rewrite": _move_formula_first}),
    ("grow", _MODEL, {"is_ignored": _is_swallowed}),
    ("combine", _MODEL, {}),
    ("importance", NAMED_NUMBER_MATRIX, {"is_ignored": _is_swallowed}),
    ("varImpPlot", NAMED_NUMBER_MATRIX, {"is_ignored": _is_cosmetic, "rewrite": _add_title}),
    (
        "partialPlot",
        make_object_type("partial dependence"),
        {"is_ignored": _is_cosmetic, "rewrite": _quote_variable},
    ),
    ("getTree", _infer_tree, {}),
    ("treesize", COUNTS, {}),
    ("varUsed", _infer_usage, {}),
    ("tuneRF", _infer_tuning, {}),
    ("rfcv", make_object_type("rfcv"), {}),
    ("na.roughfix", _infer_imputed, {}),
):
    _path = f"randomforest.{to_python_name(_name)}"
    register_function(f"randomForest::{_name}", _path, _result, **_options)
SPECIAL_FORMS["randomForest::predict.randomForest"] = lower_generic
SPECIAL_FORMS["randomForest::plot.randomForest"] = lower_plot_method

_ERROR_FIELDS = {
    **dict.fromkeys(("mse", "rsq"), NUMBERS),
    **dict.fromkeys(("err.rate", "confusion", "votes", "proximity"), NAMED_NUMBER_MATRIX),
}
_LABELS = make_type(Form.SERIES, None, has_names=True)
OBJECT_CLASSES |= {
    "randomForest": ObjectClass(
        "randomforest.RandomForest",
        {
            **_ERROR_FIELDS,
            **dict.fromkeys(("importance", "localImportance", "inbag"), NAMED_NUMBER_MATRIX),
            **dict.fromkeys(("ntree", "mtry"), COUNT.update(low=1)),
            **dict.fromkeys(("predicted", "y"), _LABELS),
            "oob.times": COUNTS,
            "type": TEXT,
            "test": make_object_type("randomForest test"),
        },
        {"predict": _infer_prediction, "summary": make_object_type("summaryDefault")},
        _is_swallowed,
    ),
    "randomForest test": ObjectClass(fields={**_ERROR_FIELDS, "predicted": _LABELS}),
    "randomForest prediction": ObjectClass(
        fields={"aggregate": _LABELS, "individual": make_type(Form.NAMED_MATRIX, None)}
    ),
    "partial dependence": ObjectClass(fields={"x": make_type(Form.ARRAY, None), "y": NUMBERS}),
    "rfcv": ObjectClass(fields={"n.var": COUNTS, "error.cv": NAMED_NUMBERS}),
}
