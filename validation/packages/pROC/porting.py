"""The translation of R's pROC package."""

from collections.abc import Callable

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r.graphics._style import GRAPHICAL_PARAMETER_NAMES
from pysml.r.proc._plot import EXTRA_NAMES

from ...porting.analysis.scopes import get_string, is_call, iterate_nodes
from ...porting.analysis.types import NATIVE, Form, Size, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.ggplot.types import PLOT
from ...porting.lowering.interface_calls import build_call_node
from ...porting.lowering.objects import (
    FLAG,
    NAMED_NUMBERS,
    NUMBER,
    OBJECT_CLASSES,
    TABLE,
    TEXT,
    Arguments,
    ObjectClass,
)
from ...porting.lowering.registry import SPECIAL_FORMS, list_arguments, list_parameters
from ...porting.lowering.rules.models import get_receiver_type, register_function

_CURVE = make_object_type("roc")
# It has a class in R, so it is not known to be a plain double.
_AREA = make_type(Form.SCALAR, "numeric", is_numpy=False)
_INTERVAL = make_type(Form.VECTOR, "numeric", storage="float", length=Size.from_constant(3))
_RATES = make_type(Form.ARRAY, "double", False)
_IGNORED_KEYWORDS = ("algorithm", "progress", "parallel")
_GGPLOT_KEYWORDS = {
    "data",
    "aes",
    "legacy.axes",
    "alpha",
    "col",
    "color",
    "colour",
    "linewidth",
    "size",
}
_OPTIONS = {
    *(n for path in ("roc", "auc", "ci_auc", "Roc.plot") for n in list_parameters(f"proc.{path}")),
    *GRAPHICAL_PARAMETER_NAMES,
    *EXTRA_NAMES,
}


def _get_type(context: Context, node: Node) -> ValueType:
    with context.collect_block():
        return context.lower(node).type


def _rewrite_curve_call(context: Context, node: Call) -> Call:
    """Write each of R's ways to name the data as vectors, or as a formula with `data`."""
    pairs = [("" if k in ("formula", "roc", "x") else k, item) for k, item in list_arguments(node)]
    pairs = [
        pair for pair in pairs if pair not in (("of", Constant("auc")), ("na.rm", Constant(True)))
    ]
    keywords = {to_python_name(key) for key, _ in pairs if key and key not in _IGNORED_KEYWORDS}
    if not pairs or not keywords <= _OPTIONS:
        raise Unsupported("pysml lacks an option")
    if "plot" in keywords and context.plan.has_r_figures:
        raise Unsupported("it may draw on a figure of R's")
    (first_keyword, first), *others = pairs
    if first_keyword == "data" or not (first_keyword or is_call(first, "~")):
        if _get_type(context, first).form is Form.FRAME:
            return _rewrite_column_call(node.function, first, others)
        return build_call_node(node.function, pairs)
    if is_call(first, "~"):
        if any(is_call(n, "+") or n == Name(".") for n in iterate_nodes(first.arguments[-1])):
            raise Unsupported("the formula may give several curves")
        if others and not others[0][0]:
            others[0] = "data", others[0][1]
    return build_call_node(node.function, [(first_keyword, first), *others])


def _rewrite_column_call(function: str, data: Node, pairs: list[tuple[str, Node]]) -> Call:
    """Convert `roc(data, response, predictor)`, whose columns are names or strings."""
    columns = [n.name if isinstance(n, Name) else get_string(n) for _, n in pairs[:2]]
    keywords = [
        key or name for (key, _), name in zip(pairs, ("response", "predictor"), strict=False)
    ]
    if keywords != ["response", "predictor"] or None in columns:
        raise Unsupported("the columns are not written out")
    formula = Call.from_arguments("~", *(Name(str(column)) for column in columns))
    return build_call_node(function, [("", formula), ("data", data), *pairs[2:]])


def _build_curve_rule(name: str) -> Callable[[Context, Call], Call]:
    """Return the rewrite for a function that takes a curve, or the arguments of `roc`."""

    def rewrite_call(context: Context, node: Call) -> Call:
        node = _rewrite_curve_call(context, node)
        if name == "roc" or not is_call(node.arguments[0], "~"):
            return node
        # Only `roc` takes a formula's data, so the curve becomes an argument.
        pairs, names = list_arguments(node), ("", *list_parameters("proc.roc"))
        inner = [pair for pair in pairs if not pair[0] or to_python_name(pair[0]) in names]
        curve = context.synthesize(
            (id(node.arguments[0]), "roc"), lambda: build_call_node("pROC::roc", inner)
        )
        return build_call_node(node.function, [("", curve), *(p for p in pairs if p not in inner)])

    return rewrite_call


def _infer_coordinates(curve: ValueType, arguments: Arguments) -> ValueType:
    is_transposed = arguments["transpose"].type.constant if "transpose" in arguments else False
    return TABLE if is_transposed is False else NATIVE


def _check_test(context: Context, node: Call) -> Call:
    method = get_string(dict(list_arguments(node)).get("method")) or "delong"
    if not ("delong".startswith(method) or "bootstrap".startswith(method)):
        raise Unsupported("pysml lacks the method")
    if get_receiver_type(context, build_call_node("", [("", node.arguments[0])])).is_vector:
        raise Unsupported("the arguments are not curves")
    return node


def _check_ggplot(context: Context, node: Call) -> Call:
    if not _GGPLOT_KEYWORDS.issuperset(filter(None, node.keywords)):
        raise Unsupported("plotnine spells an aesthetic in another way")
    return node


def _lower_variance(context: Context, node: Call) -> Expression:
    """pROC's `var` and `cov` mask those of stats."""
    if node.function.endswith("var") and get_receiver_type(context, node).r_class == "roc":
        return SPECIAL_FORMS["pROC::var.roc"](context, node)
    name = node.function.rpartition(":")[2]
    return context.lower(
        context.synthesize(
            (id(node), "stats"), lambda: build_call_node(f"stats::{name}", list_arguments(node))
        )
    )


for _name, _result in {
    **dict.fromkeys(("roc", "plot.roc", "lines.roc"), _CURVE),
    **dict.fromkeys(("ci", "ci.auc"), _INTERVAL),
    "auc": _AREA,
}.items():
    register_function(
        f"pROC::{_name}",
        f"proc.{to_python_name(_name)}",
        _result,
        _IGNORED_KEYWORDS.__contains__,
        _build_curve_rule(_name),
    )
register_function("pROC::coords", "proc.coords", _infer_coordinates)
register_function("pROC::ggroc", "proc.ggroc", PLOT, rewrite=_check_ggplot)
register_function("pROC::var.roc", "proc.var", NUMBER)
register_function(
    "pROC::roc.test",
    "proc.roc_test",
    make_object_type("roc.test"),
    _IGNORED_KEYWORDS.__contains__,
    _check_test,
)
SPECIAL_FORMS |= dict.fromkeys(("pROC::var", "pROC::cov"), _lower_variance)
OBJECT_CLASSES |= {
    "roc": ObjectClass(
        "proc.Roc",
        {
            **dict.fromkeys(("sensitivities", "specificities", "thresholds"), _RATES),
            **dict.fromkeys(("cases", "controls", "predictor"), _RATES),
            **dict.fromkeys(("auc", "ci"), NATIVE),  # Either may be NULL.
            "direction": TEXT,
            "percent": FLAG,
        },
    ),
    "roc.test": ObjectClass(
        fields={
            **dict.fromkeys(("estimate", "statistic"), NAMED_NUMBERS),
            **dict.fromkeys(("parameter", "conf.int"), NATIVE),
            **dict.fromkeys(("method", "alternative"), TEXT),
            "p.value": NUMBER,
        }
    ),
}
