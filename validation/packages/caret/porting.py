"""The translation of R's caret package. `train_rules` has that of `train`."""

from functools import partial

from pysml._rlang.syntax import Call, Constant
from pysml.r.caret._feature_plot import CLASS_PLOTS, NUMBER_PLOTS
from pysml.r.caret._methods import MODULE_BY_METHOD

from ...porting import ir
from ...porting.analysis.scopes import DOTS
from ...porting.analysis.types import NATIVE, NULL, Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.conversions import shift_integers
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import build_call_node
from ...porting.lowering.objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    TABLE,
    Arguments,
    ObjectClass,
    ResultRule,
)
from ...porting.lowering.registry import METHOD_FORMS, SPECIAL_FORMS, list_arguments, match_call
from ...porting.lowering.rules.models import (
    get_receiver_type,
    lower_generic,
    lower_method_call,
    register_function,
    split_receiver,
)
from .train_rules import get_constant, require_native_steps

_NAMES = make_type(Form.ARRAY, "character", False)
_LATTICE_STYLES = ("scales", "between", "auto.key", "pch", "par.strip.text")
_ROWS = COUNTS.update(low=1)


def _get_flag(arguments: Arguments, name: str, default: bool) -> bool:
    value = arguments[name].type.constant if name in arguments else default
    if not isinstance(value, bool):
        raise Unsupported(f"the form of the result depends on {name}")
    return value


def _is_tuned(value: ValueType) -> bool:
    return value.r_class.startswith("train ")


def _request_one_based_rows(context: Context, node: Call) -> Call:
    return build_call_node(node.function, [*list_arguments(node), ("one_based", Constant(True))])


def _infer_resamples(y: ValueType, arguments: Arguments) -> ValueType:
    rows = _ROWS.update(bound=y.length if y.is_vector else None)
    if _get_flag(arguments, "list", True):
        return ValueType(Form.DICT, item=rows, is_complete=True)
    return rows.to_form(Form.NAMED_MATRIX)


def _infer_folds(y: ValueType, arguments: Arguments) -> ValueType:
    if _get_flag(arguments, "list", True):
        return _infer_resamples(y, arguments)
    return _ROWS.update(length=y.length if y.is_vector else None)


def _infer_columns(x: ValueType, arguments: Arguments) -> ValueType:
    if _get_flag(arguments, "saveMetrics", False):
        return TABLE
    return _NAMES if _get_flag(arguments, "names", False) else COUNTS.update(is_distinct=True)


def _register_index_function(name: str, result: ResultRule) -> None:
    """Translate a function that returns 0-based indices, unless it returns names or a table."""
    register_function(f"caret::{name}", f"caret.{name}", result, lambda key: key == "allowParallel")
    lower_call = SPECIAL_FORMS[f"caret::{name}"]

    def lower_shifted_call(context: Context, node: Call) -> Expression:
        call = lower_call(context, node)
        return shift_integers(call, 1) if call.type.element == "integer" else call

    SPECIAL_FORMS[f"caret::{name}"] = lower_shifted_call


def _infer_confusions(data: ValueType, arguments: Arguments) -> ValueType:
    if data.form is Form.NATIVE and data.origins:
        raise Unsupported("the first argument may be a model")
    return make_object_type("confusionMatrix.train" if _is_tuned(data) else "confusionMatrix")


def _infer_importance(model: ValueType, arguments: Arguments) -> ValueType:
    if _is_tuned(model):
        return make_object_type("varImp.train")
    if model.r_class not in ("rpart", "randomForest", "gbm", "lm", "glm"):
        raise Unsupported("pysml has no varImp for the model")
    return TABLE


def _infer_lookup(model: ValueType, arguments: Arguments) -> ValueType:
    if model.constant not in MODULE_BY_METHOD:
        raise Unsupported("pysml lacks the method")
    return TABLE


def _validate_preprocessing(context: Context, node: Call) -> Call:
    require_native_steps(context, match_call(node, "x", "method", DOTS)[0].get("method"))
    return node


def _infer_transformed(model: ValueType, arguments: Arguments) -> ValueType:
    data = arguments["newdata"].type if "newdata" in arguments else NATIVE
    return TABLE.update(r_class=data.r_class) if data.form is Form.FRAME else NATIVE


def _infer_votes(model: ValueType, arguments: Arguments) -> ValueType:
    kind = arguments["type"].type.constant if "type" in arguments else "prob"
    if not isinstance(kind, str):
        raise Unsupported("the form of the prediction is not constant")
    return (
        NAMED_NUMBER_MATRIX if "prob".startswith(kind) else make_type(Form.ARRAY, "factor", False)
    )


def _drop_row_names(context: Context, call: Expression, arguments: Arguments) -> Expression:
    if _infer_votes(NATIVE, arguments).form is Form.ARRAY:
        return ir.build_attribute(call, "array")
    return ir.build_method(call, "reset_index", drop=True)


def _register_lattice_plot(name: str) -> None:
    key = f"lattice::{name}"
    register_function(key, f"caret.{name}", NULL, lambda keyword: keyword in ("layout", "scales"))
    lower_call = SPECIAL_FORMS[key]

    def lower_plot(context: Context, node: Call) -> Expression:
        is_printed = node is context.root_node
        if not is_printed or get_receiver_type(context, node).r_class != "resamples":
            raise Unsupported("pysml draws only the resamples of caret with lattice's functions")
        return lower_call(context, node)

    SPECIAL_FORMS[key] = lower_plot


def _lower_method(
    generic: str, constructor: str, context: Context, node: Call
) -> Expression | None:
    """Lower R's `generic` if its object comes from the function `constructor`."""
    called_names = {name.rpartition(":")[2] for name in context.facts.called_names}
    if constructor not in called_names or not node.arguments:
        return None
    if get_receiver_type(context, node).r_class.partition(" ")[0] != constructor:
        return None
    receiver, arguments = split_receiver(node)
    return lower_method_call(context, node, generic, context.lower(receiver), arguments)


def _validate_feature_plot(context: Context, node: Call) -> Call:
    if node is not context.root_node:
        raise Unsupported("pysml draws a feature plot at once, and R when it is printed")
    kind = match_call(node, "x", "y", "plot", DOTS)[0].get("plot")
    if kind is not None and get_constant(context, kind) not in (*CLASS_PLOTS, *NUMBER_PLOTS):
        raise Unsupported("pysml lacks this kind of feature plot")
    return node


for _generic, _constructor in (("update", "train"), ("diff", "resamples")):
    METHOD_FORMS.setdefault(_generic, []).append(partial(_lower_method, _generic, _constructor))
register_function(
    "caret::featurePlot",
    "caret.featurePlot",
    NULL,
    lambda keyword: keyword.replace("_", ".") in _LATTICE_STYLES,
    _validate_feature_plot,
)
for _name in ("createDataPartition", "createFolds", "createMultiFolds", "createResample"):
    _result = _infer_folds if _name == "createFolds" else _infer_resamples
    register_function(f"caret::{_name}", f"caret.{_name}", _result, rewrite=_request_one_based_rows)
for _name in ("nearZeroVar", "findCorrelation"):
    _register_index_function(_name, _infer_columns)
for _name in ("best", "oneSE", "tolerance"):
    _register_index_function(_name, COUNT)
for _name in ("bwplot", "dotplot"):
    _register_lattice_plot(_name)
_RESULTS: dict[str, ResultRule] = {
    **dict.fromkeys(("postResample", "defaultSummary", "twoClassSummary"), NAMED_NUMBERS),
    **dict.fromkeys(("RMSE", "MAE", "R2", "sensitivity", "specificity"), NUMBER),
    **dict.fromkeys(("precision", "recall", "F_meas"), NUMBER),
    **dict.fromkeys(("getTrainPerf", "filterVarImp"), TABLE),
    "modelLookup": _infer_lookup,
    **{name: make_object_type(name) for name in ("knn3", "knnreg", "resamples")},
    "mnLogLoss": NAMED_NUMBERS,
    "confusionMatrix": _infer_confusions,
    "varImp": _infer_importance,
}
for _name, _result_rule in _RESULTS.items():
    register_function(f"caret::{_name}", f"caret.{_name}", _result_rule)
register_function(
    "caret::preProcess",
    "caret.preProcess",
    make_object_type("preProcess"),
    rewrite=_validate_preprocessing,
)
SPECIAL_FORMS["caret::predict.train"] = lower_generic

_COMPARISON_FIELDS = {"values": TABLE}
OBJECT_CLASSES |= {
    "confusionMatrix": ObjectClass(
        fields={"overall": NAMED_NUMBERS, **dict.fromkeys(("byClass", "table", "positive"), NATIVE)}
    ),
    "confusionMatrix.train": ObjectClass(fields={"table": NATIVE}),
    "varImp.train": ObjectClass("caret.VarImp", {"importance": TABLE}),
    "preProcess": ObjectClass(
        "caret.PreProcess",
        dict.fromkeys(("mean", "std", "ranges", "method"), NATIVE),
        {"predict": _infer_transformed},
    ),
    "resamples": ObjectClass(
        "caret.Resamples",
        _COMPARISON_FIELDS,
        {
            "summary": make_object_type("summary.resamples"),
            "diff": make_object_type("diff.resamples"),
        },
    ),
    "diff.resamples": ObjectClass(
        "caret.ResampleDifferences",
        {"difs": ValueType(Form.DICT), "confLevel": NUMBER},
        {"summary": make_object_type("summary.diff.resamples")},
    ),
    "summary.diff.resamples": ObjectClass(fields={"table": ValueType(Form.DICT)}),
    "summary.resamples": ObjectClass(
        fields=_COMPARISON_FIELDS | {"statistics": ValueType(Form.DICT)}
    ),
    "knn3": ObjectClass(
        "caret.KNN3",
        {"k": NUMBER},
        {"predict": _infer_votes},
        converters={"predict": _drop_row_names},
    ),
    "knnreg": ObjectClass(
        "caret.KNNReg",
        {"k": NUMBER},
        {"predict": NUMBERS},
        converters={
            "predict": lambda context, call, _: ir.build_method(call, "to_numpy", copy=True)
        },
    ),
}
