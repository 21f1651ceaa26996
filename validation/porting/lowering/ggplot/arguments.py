"""The arguments that ggplot2's functions have in common: vectors, text, colors and lengths."""

from collections.abc import Mapping
from typing import Any

from pysml import InputError
from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Node

from ... import ir
from ...analysis.scopes import DOTS, get_string, is_call, iterate_nodes
from ...analysis.types import Form
from ...ir import Expression, Operation
from ..context import Context
from ..conversions import to_argument
from ..errors import Unsupported
from ..plotmath import lower_label
from ..registry import check_native, list_arguments, match_call

NULL_NODE = Constant(None)
POINTS_PER_MILLIMETER = 2.845
_AESTHETIC_ALIASES = {
    **dict.fromkeys(("colour", "col", "fg"), "color"),
    **{"pch": "shape", "cex": "size", "lty": "linetype", "lwd": "linewidth", "bg": "fill"},
    **{"srt": "angle", "adj": "hjust", "min": "ymin", "max": "ymax"},
}
_POINTS_BY_UNIT = {
    **dict.fromkeys(("pt", "points"), 1),
    **dict.fromkeys(("in", "inch", "inches"), 72),
    **dict.fromkeys(("line", "lines"), 14.4),
    **{"cm": 28.35, "mm": 2.835},
}


def get_function_name(node: Node | None) -> str:
    """Return the function that `node` calls, without its package, or "" if it is no call."""
    return node.function.rpartition(":")[2] if isinstance(node, Call) else ""


def standardize_name(name: str) -> str:
    """Return the spelling of an aesthetic that plotnine has, such as "color" for "col"."""
    return _AESTHETIC_ALIASES.get(name, name.replace("colour", "color"))


def match_arguments(call: Call, *parameters: str) -> dict[str, Node]:
    """Return all arguments by name. With `DOTS` among `parameters`, any keyword is accepted."""
    if any(getattr(node, "name", "") == DOTS for node in iterate_nodes(call, False)):
        raise Unsupported("the function's dots may hold any argument")
    r_names = {name if name == DOTS else to_python_name(name): name for name in parameters}
    matched, others = match_call(call, *r_names)
    if not all(keyword for keyword, _ in others):
        raise Unsupported(f"{call.function} has an argument without a name")
    arguments = {r_names[name]: node for name, node in matched.items()} | dict(others)
    return {name: node for name, node in arguments.items() if get_function_name(node) != "waiver"}


def omit_placement(context: Context, arguments: dict[str, Node], name: str) -> None:
    """Remove the argument `name`, which moves a strip or an axis to another side of the panel."""
    if arguments.pop(name, None):
        context.emit_comment(f"The argument {name} is omitted: plotnine has no such placement.")


def lower_value(context: Context, node: Node) -> Expression:
    """Lower a scalar or a vector, as a Python list if its items are written out."""
    value = context.lower(node)
    check_native([value])
    if value.type.form in (Form.FUNCTION, Form.FOREIGN):
        raise Unsupported("the argument may not be a vector")
    return to_argument(value)


def lower_values(context: Context, nodes: Mapping[str, Node]) -> dict[str, Expression]:
    """Lower arguments whose names in Python have underscores for dots."""
    return {name.replace(".", "_"): lower_value(context, node) for name, node in nodes.items()}


def lower_named_values(context: Context, node: Node) -> Expression:
    """Lower a vector, as a dict if it is written out with names."""
    if is_call(node, "c") and node.arguments and all(node.keywords):
        return ir.build_dict(
            {key: lower_value(context, item) for key, item in list_arguments(node)}
        )
    return lower_value(context, node)


def get_constant(context: Context, node: Node) -> Any:
    """Return the number, string or logical value of `node`, which must be known."""
    value_type = context.lower(node).type
    constant = value_type.constant if value_type.number is None else value_type.number
    if constant is None or isinstance(constant, tuple):
        raise Unsupported("the argument is not constant")
    return int(constant) if isinstance(constant, float) and constant.is_integer() else constant


def lower_option(context: Context, node: Node, *choices: Any) -> Expression:
    """Lower a constant that must be one of `choices`."""
    if (choice := get_constant(context, node)) not in choices:
        raise Unsupported(f"plotnine has no option {choice!r}")
    return ir.to_expression(choice)


def lower_text(context: Context, node: Node) -> Expression:
    """Lower a title. NULL removes it, and a mathematical expression becomes plain text."""
    if node == NULL_NODE or get_function_name(node) == "element_blank":
        return ir.to_expression("")
    if is_call(node, "expression", "bquote", "quote") and len(node.arguments) == 1:
        return lower_label(context, node.arguments[0], {})
    value = lower_value(context, node)
    is_string = value.type.is_scalar and value.type.element == "character"
    return value if is_string else ir.build_call("base.toString", value)


def lower_color(context: Context, node: Node) -> Expression:
    """Lower colors for a theme or a gradient, which take only matplotlib's names."""
    return _convert_color(lower_value(context, node))


def _convert_color(value: Expression) -> Expression:
    from matplotlib.colors import CSS4_COLORS

    from pysml.r.ggplot2 import to_color

    if value.operation is Operation.LIST:
        return ir.build_list(map(_convert_color, value.operands))
    if value == ir.build_name("np.nan"):
        return ir.to_expression("none")
    if not value.is_literal:
        return ir.build_call("ggplot2.to_color", value)
    try:
        code = to_color(value.detail)
    except InputError as error:
        raise Unsupported(str(error)) from None
    return value if CSS4_COLORS.get(value.detail) == code else ir.to_expression(code)


def get_length(context: Context, node: Node) -> float:
    """Return the length of a constant `unit(x, units)` in points."""
    if not isinstance(node, Call) or get_function_name(node) != "unit":
        raise Unsupported("the length is not written as a unit")
    arguments = match_arguments(node, "x", "units")
    if (unit := get_string(arguments.get("units"))) not in _POINTS_BY_UNIT:
        raise Unsupported("the unit is not absolute")
    return get_constant(context, arguments["x"]) * _POINTS_BY_UNIT[str(unit)]
