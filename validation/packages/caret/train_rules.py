"""The translation of `train` and `trainControl`, and the methods of their results."""

from functools import partial

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r.caret._control import RESAMPLING_METHODS
from pysml.r.caret._methods import MODULE_BY_METHOD, get_method
from pysml.r.caret._preprocessing import METHODS as PREPROCESSING_STEPS

from ...porting import ir
from ...porting.analysis.scopes import DOTS
from ...porting.analysis.types import NATIVE, Element, Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.ggplot.types import PLOT, PLOT_METHODS
from ...porting.lowering.interface_calls import build_call_node, lower_interface_call
from ...porting.lowering.objects import (
    FLAG,
    OBJECT_CLASSES,
    TABLE,
    TEXT,
    Arguments,
    ObjectClass,
    ResultRule,
)
from ...porting.lowering.registry import SPECIAL_FORMS, list_arguments, list_parameters, match_call
from ...porting.lowering.rules.models import register_function

_FINAL_CLASSES = {
    **dict.fromkeys(("rpart", "rpart1SE", "rpart2"), "rpart"),
    **{name: "ksvm" for name in MODULE_BY_METHOD if name.startswith("svm")},
    **{name: name for name in ("gbm", "glm", "lm", "lda", "qda")},
    **{"rf": "randomForest", "svmLinear2": "svm"},
}
# R's predictions have the row names of the data only for these methods.
_NAMED_NUMBER_MODULES = ("additive", "forest", "linear", "trees")
_NAMED_PROBABILITY_MODULES = (*_NAMED_NUMBER_MODULES, "discriminant")
# Scripts pass these to every method. R's functions that lack them ignore them, or fail.
_IDLE_OPTIONS = ("verbose", "trace", "importance", "ntree", "linout", "allowParallel", "proximity")
_INDEX_CONTROLS = {"index", "indexOut", "indexFinal", "savePredictions"}
_LEADING_PARAMETERS = ("x", "y", "method", "preProcess")


def get_train_class(method: str) -> str:
    """Each method is a class, because the types of its predictions and final model differ."""
    return f"train {method}"


def get_constant(context: Context, node: Node) -> object:
    """Return the value of a constant string, flag or vector of strings, and otherwise None."""
    with context.collect_block():
        return context.lower(node).type.constant


def require_native_steps(context: Context, node: Node | None) -> None:
    """Reject preprocessing steps that pysml lacks, or that are not constant."""
    if node is not None and node not in (Constant(None), Name("NULL")):
        steps = get_constant(context, node)
        if not set(steps if isinstance(steps, tuple) else [steps]) <= set(PREPROCESSING_STEPS):
            raise Unsupported("pysml lacks a preprocessing step")


def _name_arguments(node: Call) -> list[tuple[str, Node]]:
    """Return the arguments of `train` under their full names, as its two methods match them."""
    pairs = [
        ("x" if key in ("form", "formula") else key, item) for key, item in list_arguments(node)
    ]
    has_data = "data" in dict(pairs)
    leading = [name for name in _LEADING_PARAMETERS if name != "y" or not has_data]
    matched, dots = match_call(build_call_node(node.function, pairs), *leading, DOTS)
    if any(not keyword for keyword, _ in dots):
        raise Unsupported("an argument for the model has no keyword")
    return [*((name, matched[name]) for name in leading if name in matched), *dots]


def _complete_option(context: Context, method: str, keyword: str, value: Node) -> str | None:
    """Return the full name of an argument for the model, or None if it has no effect."""
    name, options = to_python_name(keyword), get_method(method).list_options()
    if name in options or name in list_parameters("caret.train"):
        return keyword
    if len(matches := [option for option in options if option.startswith(name)]) == 1:
        return matches[0]
    if keyword not in _IDLE_OPTIONS or context.facts.effects.has_effects(value):
        raise Unsupported(f"pysml's method {method} has no argument {keyword}")
    context.emit_comment(f"The argument {keyword} is omitted: it changes no result.")
    return None


register_function("caret::train", "caret.train", make_object_type("train"))
_lower_call = SPECIAL_FORMS["caret::train"]


def _lower_train(context: Context, node: Call) -> Expression:
    arguments = dict(_name_arguments(node))
    method = get_constant(context, arguments["method"]) if "method" in arguments else "rf"
    if not isinstance(method, str) or method not in MODULE_BY_METHOD:
        raise Unsupported(f"pysml has no method {method or 'that is computed'} for train")
    require_native_steps(context, arguments.get("preProcess"))
    lazy_values = (value for name, value in arguments.items() if name not in ("x", "data"))
    if any(map(context.facts.effects.has_effects, lazy_values)):
        raise Unsupported("R evaluates an argument with side effects after it draws a seed")
    keyed_names = {to_python_name(key) for key in node.keywords if key}
    pairs = []
    for name, value in arguments.items():
        is_positional = name in ("x", "y") and name not in keyed_names
        if keyword := _complete_option(context, method, name, value):
            pairs.append(("" if is_positional else keyword, value))
    call = _lower_call(context, build_call_node(node.function, pairs))
    response = call.type.item
    if response is not None and response.element == "character":
        response = response.update(element="factor")
    return call.with_type(call.type.update(r_class=get_train_class(method), item=response))


def _rewrite_control(context: Context, node: Call) -> Call:
    """Ports keep R's 1-based rows, so a control that takes or gives any has `one_based`."""
    matched = match_call(node, *list_parameters("caret.trainControl"), DOTS)[0]
    method = get_constant(context, matched["method"]) if "method" in matched else "boot"
    if str(method).lower() not in map(str.lower, RESAMPLING_METHODS) or method == "loocv":
        raise Unsupported("pysml lacks the resampling method")
    if "search" in matched and get_constant(context, matched["search"]) != "grid":
        raise Unsupported("pysml has no random search")
    has_custom_rule = not isinstance(matched.get("selectionFunction", Constant("")), Constant)
    uses_rows = _INDEX_CONTROLS & matched.keys() or "rowIndex" in context.facts.mentioned_names
    if uses_rows or has_custom_rule or method == "LOOCV":
        return build_call_node(
            node.function, [*list_arguments(node), ("one_based", Constant(True))]
        )
    return node


def _get_prediction_kind(model: ValueType, arguments: Arguments) -> str | None:
    kind = arguments["type"].type.constant if "type" in arguments else "raw"
    if kind not in ("raw", "prob"):
        raise Unsupported("the form of the prediction is not constant")
    element = model.item.element if model.item else None
    return "prob" if kind == "prob" else element and ("factor" if element == "factor" else "double")


def _has_row_names(method: str, kind: str | None) -> bool:
    if kind == "prob":
        return MODULE_BY_METHOD[method] in _NAMED_PROBABILITY_MODULES or method == "svmLinear2"
    is_named = MODULE_BY_METHOD[method] in _NAMED_NUMBER_MODULES or method.startswith("svmLinear")
    return is_named and kind != "factor"


def _infer_prediction(method: str, model: ValueType, arguments: Arguments) -> ValueType:
    """The length is unknown, because R omits incomplete rows."""
    kind = _get_prediction_kind(model, arguments)
    if kind == "prob":
        return TABLE
    if kind is None:
        return NATIVE
    element: Element = "factor" if kind == "factor" else "double"
    if _has_row_names(method, kind):
        return make_type(Form.SERIES, element, has_names=True)
    return make_type(Form.ARRAY, element)


def _drop_names(
    method: str, context: Context, call: Expression, arguments: Arguments
) -> Expression:
    kind = _get_prediction_kind(call.operands[0].operands[0].type, arguments)
    if _has_row_names(method, kind):
        return call
    if kind == "prob":
        return ir.build_method(call, "reset_index", drop=True)
    if kind == "double":
        return ir.build_method(call, "to_numpy", copy=True)
    return ir.build_attribute(call, "array" if kind else "values")


def _describe_class(method: str) -> ObjectClass:
    fields = {
        **dict.fromkeys(("results", "bestTune"), TABLE),
        **dict.fromkeys(("resample", "pred"), NATIVE),
        **dict.fromkeys(("method", "metric", "modelType"), TEXT),
        "maximize": FLAG,
    }
    methods: dict[str, ResultRule] = {
        "predict": partial(_infer_prediction, method),
        "update": lambda model, arguments: make_object_type(model.r_class).update(item=model.item),
    }
    if method in _FINAL_CLASSES:
        fields["finalModel"] = make_object_type(_FINAL_CLASSES[method])
    if method in ("lm", "glm"):
        methods["summary"] = make_object_type(f"summary.{method}")
    converters = {"predict": partial(_drop_names, method)}
    return ObjectClass("caret.Train", fields, methods, lambda name: True, converters)


def _lower_ggplot(context: Context, node: Call) -> Expression:
    call = lower_interface_call(context, node, "caret.ggplot")
    pairs = [("" if name == "data" else name, value) for name, value in call.pairs]
    return ir.build_general_call("caret.ggplot", pairs).with_type(PLOT)


SPECIAL_FORMS["caret::train"] = _lower_train
PLOT_METHODS |= dict.fromkeys(map(get_train_class, MODULE_BY_METHOD), _lower_ggplot)
register_function(
    "caret::trainControl",
    "caret.trainControl",
    make_object_type("trainControl"),
    lambda name: name == "trim",
    _rewrite_control,
)
OBJECT_CLASSES |= {get_train_class(method): _describe_class(method) for method in MODULE_BY_METHOD}
