"""The translation of R's tree package."""

from collections.abc import Callable

from pysml._rlang.syntax import Call

from ...porting import ir
from ...porting.analysis.types import NATIVE, Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.conversions import shift_integers
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import lower_interface_call
from ...porting.lowering.objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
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

_TREE, _SEQUENCE = make_object_type("tree"), make_object_type("tree.sequence")
_PREDICTION_TYPES = ("vector", "tree", "class", "where")
_FRAME_COLUMNS = {
    "var": make_type(Form.SERIES, "factor", False),
    **dict.fromkeys(("n", "dev"), make_type(Form.SERIES, "double")),
    "yval": make_type(Form.SERIES, None),
}


def _get_prediction_type(arguments: Arguments) -> str:
    prefix = arguments["type"].type.constant if "type" in arguments else "vector"
    if not isinstance(prefix, str) or not prefix:
        raise Unsupported("the form of the prediction is not constant")
    return next((name for name in _PREDICTION_TYPES if name.startswith(prefix)), "")


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    kind = _get_prediction_type(arguments)
    if kind == "tree":
        return _TREE.update(item=model.item)
    if kind != "vector":
        labels = make_row_type("factor").update(has_names=False)
        return labels if kind == "class" else make_row_type("integer")
    response = model.item.element if model.item else None
    if response == "factor":
        return NAMED_NUMBER_MATRIX.update(length=ROWS)
    return make_row_type() if response in ("logical", "integer", "double", "numeric") else NATIVE


def _shift_node_positions(context: Context, call: Expression, arguments: Arguments) -> Expression:
    if _get_prediction_type(arguments) != "where":
        return call
    return shift_integers(call.with_type(make_row_type("integer").update(low=0)), 1)


def _build_pruning_rule(path: str) -> Callable[[Context, Call], Expression]:
    """Return the rule for a function whose subtree has the rows and response of its argument."""

    def lower_pruning(context: Context, node: Call) -> Expression:
        call = lower_interface_call(context, node, path)
        model = call.arguments["tree"].type if "tree" in call.arguments else None
        if model is None or model.form not in (Form.OBJECT, Form.NATIVE):
            raise Unsupported("the model is not pysml's")
        given = {name: v.type for name, v in call.arguments.items() if v.type.form is not Form.NULL}
        result = _create_sequence_type(context)
        if {"best", "nodes"} & given.keys() or ("k" in given and given["k"].is_scalar):
            result = _TREE.update(
                length=model.length, index=model.index, is_nullable=True, item=model.item
            )
        elif "k" in given and given["k"].minimum_length < 2:
            raise Unsupported("k may select one tree or a sequence")
        return ir.build_general_call(path, call.pairs).with_type(result)

    return lower_pruning


def _infer_errors(model: ValueType, arguments: Arguments) -> ValueType:
    detail = arguments["detail"].type.constant if "detail" in arguments else False
    if detail is None:
        raise Unsupported("detail is not constant")
    return NAMED_NUMBERS if detail else NUMBER


def _create_sequence_type(context: Context) -> ValueType:
    """Return the type of a sequence, whose fields have one element for each subtree."""
    return _SEQUENCE.update(length=context.symbols.create_size(1), is_nullable=False)


def _lower_cross_validation(context: Context, node: Call) -> Expression:
    return _lower_cv_call(context, node).with_type(_create_sequence_type(context))


register_function("tree::tree", "tree.tree", _TREE)
register_function("tree::tree.control", "tree.tree_control", make_object_type("control"))
register_function("tree::cv.tree", "tree.cv_tree", _SEQUENCE)
_lower_cv_call = SPECIAL_FORMS["tree::cv.tree"]
SPECIAL_FORMS["tree::cv.tree"] = _lower_cross_validation
register_function("tree::misclass.tree", "tree.misclass_tree", _infer_errors)
register_function("tree::partition.tree", "tree.partition_tree", ValueType(Form.NULL))
for _name in ("prune.tree", "prune.misclass", "snip.tree"):
    SPECIAL_FORMS[f"tree::{_name}"] = _build_pruning_rule(f"tree.{_name.replace('.', '_')}")
SPECIAL_FORMS |= dict.fromkeys(("tree::predict.tree", "tree::summary.tree"), lower_generic)
SPECIAL_FORMS |= dict.fromkeys(("tree::plot.tree", "tree::text.tree"), lower_plot_method)
OBJECT_CLASSES |= {
    "tree": ObjectClass(
        "tree.Tree",
        {
            "frame": TABLE.update(parts=_FRAME_COLUMNS, has_names=True),
            "where": make_row_type("integer"),
            "y": make_row_type(None),
            "weights": NUMBERS,
        },
        {
            "predict": _infer_prediction,
            "residuals": make_row_type(),
            "summary": make_object_type("summary.tree"),
        },
        lambda name: True,
        {"predict": _shift_node_positions},
        {"frame": ("splits", "yprob")},
    ),
    "summary.tree": ObjectClass(
        fields={
            **dict.fromkeys(("dev", "df"), NUMBER),
            "size": COUNT,
            "misclass": NUMBERS,
            "residuals": make_row_type(),
        }
    ),
    "tree.sequence": ObjectClass(
        "tree.TreeSequence",
        {
            "size": COUNTS.update(length=ROWS),
            **dict.fromkeys(("dev", "k"), make_type(Form.ARRAY, "double", False, length=ROWS)),
            "method": TEXT,
        },
    ),
}
