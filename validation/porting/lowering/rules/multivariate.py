"""Clustering, principal components and hypothesis tests."""

from pysml._rlang.syntax import Call, Constant, deparse

from ...analysis.scopes import DOTS, get_string, is_call
from ...analysis.types import NATIVE, NULL, Form, ValueType, make_object_type, make_type
from ..context import Context
from ..errors import Unsupported
from ..interface_calls import build_call_node
from ..objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    TEXT,
    Arguments,
    ObjectClass,
    ResultRule,
)
from ..registry import list_arguments, match_call
from .models import register_function

_CLUSTERS = make_type(Form.VECTOR, "integer", False, low=1)
_INTEGERS = make_type(Form.ARRAY, "integer", False)
_DATA_FORMS = (Form.OBJECT, Form.FORMULA)


def _require_class(r_class: str, result: ResultRule) -> ResultRule:
    """Return a rule for a function whose first argument must be pysml's object of `r_class`."""

    def infer_result(first: ValueType, arguments: Arguments) -> ValueType:
        if first.form is not Form.OBJECT or first.r_class != r_class:
            raise Unsupported(f"the first argument may not be a native {r_class}")
        return result(first, arguments) if callable(result) else result

    return infer_result


def _require_data(r_class: str) -> ResultRule:
    """Return a rule for a function of vectors and matrices, whose result has `r_class`."""

    def infer_result(first: ValueType, arguments: Arguments) -> ValueType:
        if any(value.type.form in _DATA_FORMS for value in arguments.values()):
            raise Unsupported("an argument is an object or a formula")
        if any(
            name in arguments and arguments[name].type.element != "logical"
            for name in ("center", "scale_")
        ):
            raise Unsupported("the centers or scales may be numbers")
        return make_object_type(r_class)

    return infer_result


def _infer_cut_type(tree: ValueType, arguments: Arguments) -> ValueType:
    cuts = (arguments[name].type for name in ("k", "h") if name in arguments)
    return _CLUSTERS if all(cut.is_scalar for cut in cuts) else NATIVE


def _describe_data(context: Context, node: Call) -> Call:
    """R prints the expressions of a test's samples, and `cor.test` has one native method."""
    matched, others = match_call(node, "x", "y", DOTS)
    method = dict(others).get("method")
    pairs = [
        pair
        for pair in list_arguments(node)
        if get_string(pair[1]) != "pearson" or pair[1] is not method
    ]
    if not is_call(matched.get("x"), "~"):
        description = " and ".join(deparse(matched[name]) for name in ("x", "y") if name in matched)
        pairs.append(("data.name", Constant(description)))
    return build_call_node(node.function, pairs)


register_function("dist", "stats.dist", _require_data("dist"))
register_function("as.dist", "stats.as_dist", _require_data("dist"))
register_function("hclust", "stats.hclust", _require_class("dist", make_object_type("hclust")))
register_function("cutree", "stats.cutree", _require_class("hclust", _infer_cut_type))
register_function("kmeans", "stats.kmeans", _require_data("kmeans"))
register_function("prcomp", "stats.prcomp", _require_data("prcomp"))
register_function("biplot", "graphics.biplot", _require_class("prcomp", NULL))
register_function("t.test", "stats.t_test", make_object_type("t test"), rewrite=_describe_data)
for _name, _class in {"cor": "correlation test", "chisq": "chi-squared test"}.items():
    register_function(
        f"{_name}.test", f"stats.{_name}_test", _require_data(_class), rewrite=_describe_data
    )
register_function(
    "influence",
    "stats.influence",
    _require_class(
        "lm",
        ValueType(
            Form.DICT,
            parts={
                "hat": NAMED_NUMBERS,
                "coefficients": NAMED_NUMBER_MATRIX,
                **dict.fromkeys(("sigma", "wt.res"), NAMED_NUMBERS),
            },
            is_complete=True,
        ),
    ),
)

_TEST_FIELDS = {"statistic": NAMED_NUMBERS, "p.value": NUMBER, "method": TEXT}
_TEST_FIELDS["parameter"] = make_type(Form.SERIES, "numeric", has_names=True)
_ESTIMATE_FIELDS = _TEST_FIELDS | dict.fromkeys(("estimate", "null.value"), NAMED_NUMBERS)
OBJECT_CLASSES |= {
    "hclust": ObjectClass(
        "stats._hclust.HClust",
        {
            "merge": make_type(Form.MATRIX, "integer", False),
            "height": NUMBERS,
            "order": _INTEGERS,
            "labels": NATIVE,
            "method": TEXT,
        },
    ),
    "kmeans": ObjectClass(
        fields={
            "cluster": _CLUSTERS,
            "centers": NAMED_NUMBER_MATRIX,
            **dict.fromkeys(("totss", "tot.withinss", "betweenss"), NUMBER),
            "withinss": NUMBERS,
            "size": COUNTS,
            "iter": COUNT,
        }
    ),
    "prcomp": ObjectClass(
        "stats._prcomp.PrComp",
        {
            "sdev": NUMBERS,
            **dict.fromkeys(("rotation", "x"), NAMED_NUMBER_MATRIX),
            **dict.fromkeys(("center", "scale"), ValueType(Form.VECTOR)),
        },
        {"predict": NAMED_NUMBER_MATRIX, "summary": make_object_type("summary.prcomp")},
    ),
    "summary.prcomp": ObjectClass(fields={"sdev": NUMBERS, "importance": NAMED_NUMBER_MATRIX}),
    "t test": ObjectClass(fields=_ESTIMATE_FIELDS | {"conf.int": NUMBERS, "stderr": NUMBER}),
    "correlation test": ObjectClass(fields=_ESTIMATE_FIELDS | {"conf.int": NATIVE}),
    "chi-squared test": ObjectClass(fields=_TEST_FIELDS),
}
