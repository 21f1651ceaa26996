"""Titles, facets and coordinate systems."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, get_string, is_call
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..registry import register
from .aesthetics import TITLED_AESTHETICS
from .arguments import (
    NULL_NODE,
    get_function_name,
    lower_text,
    lower_value,
    lower_values,
    match_arguments,
    omit_placement,
    standardize_name,
)
from .specification import COMPONENT_RULES, PlotSpecification

_PLOT_TITLES = ("title", "subtitle", "caption", "tag")
_LABELLERS = ("label_value", "label_both")


@register(COMPONENT_RULES, "xlab ylab ggtitle")
def lower_title(plot: PlotSpecification, name: str, node: Call) -> Expression:
    arguments = match_arguments(node, "label", *["subtitle"] * (name == "ggtitle"))
    texts = [lower_text(plot.context, arguments.get("label", NULL_NODE))]
    if name != "ggtitle":
        plot.add_explicit_title(name[0])
    if "subtitle" in arguments:
        subtitle = lower_text(plot.context, arguments["subtitle"])
        return plot.build_call("labs", title=texts[0], subtitle=subtitle)
    return plot.build_call(name, *texts)


@register(COMPONENT_RULES, "labs")
def lower_titles(plot: PlotSpecification, name: str, node: Call) -> Expression:
    texts = {}
    for key, item in match_arguments(node, DOTS).items():
        keyword = "size" if key == "linewidth" else standardize_name(key)
        if keyword in TITLED_AESTHETICS:
            plot.add_explicit_title(keyword)
        if keyword in (*TITLED_AESTHETICS, *_PLOT_TITLES):  # R ignores any other name.
            texts[keyword] = lower_text(plot.context, item)
    return plot.build_call(name, **texts)


@register(COMPONENT_RULES, "coord_cartesian coord_flip coord_fixed coord_equal")
def lower_coordinates(plot: PlotSpecification, name: str, node: Call) -> Expression:
    has_ratio = name in ("coord_fixed", "coord_equal")
    arguments = match_arguments(node, *["ratio"] * has_ratio, "xlim", "ylim", "expand")
    keywords = lower_values(plot.context, arguments)
    for key in keywords.keys() & {"xlim", "ylim"}:
        keywords[key] = _convert_limits(keywords[key])
    return plot.build_call(name, **keywords)


def _convert_limits(limits: Expression) -> Expression:
    """plotnine takes a sequence, in which None stands for the range of the data."""
    if limits.operation is ir.Operation.LIST:
        return ir.build_tuple(
            *(None if x == ir.build_name("np.nan") else x for x in limits.operands)
        )
    return limits if limits.is_literal else ir.build_call("list", limits)


@register(COMPONENT_RULES, "facet_wrap")
def lower_wrapped_facets(plot: PlotSpecification, name: str, node: Call) -> Expression:
    arguments = match_arguments(
        node, "facets", "nrow", "ncol", "scales", "labeller", "drop", "dir", "strip.position"
    )
    omit_placement(plot.context, arguments, "strip.position")
    variables = _lower_variables(plot.context, arguments.pop("facets", NULL_NODE))
    return plot.build_call(name, variables, **_lower_facet_options(plot.context, arguments))


@register(COMPONENT_RULES, "facet_grid")
def lower_facet_grid(plot: PlotSpecification, name: str, node: Call) -> Expression:
    arguments = match_arguments(
        node, "rows", "cols", "scales", "space", "labeller", "drop", "facets", "switch"
    )
    omit_placement(plot.context, arguments, "switch")
    if "facets" in arguments:
        arguments["rows"] = arguments.pop("facets")
    sides = {side: arguments.pop(side, NULL_NODE) for side in ("rows", "cols")}
    if is_call(formula := sides["rows"], "~"):
        sides = dict(zip(sides, (NULL_NODE, *formula.arguments)[-2:], strict=True))
    elif get_function_name(formula) != "vars" and formula != NULL_NODE:
        raise Unsupported("the facets are not written out")
    keywords = {
        side: _lower_variables(plot.context, item)
        for side, item in sides.items()
        if _list_variables(item)
    }
    return plot.build_call(name, **keywords, **_lower_facet_options(plot.context, arguments))


def _lower_facet_options(context: Context, arguments: dict[str, Node]) -> dict[str, Expression]:
    if (labeller := arguments.pop("labeller", None)) is None:
        return lower_values(context, arguments)
    if (name := get_string(labeller) or getattr(labeller, "name", "")) not in _LABELLERS:
        raise Unsupported("plotnine has no such labeller")
    return lower_values(context, arguments) | {"labeller": ir.to_expression(name)}


def _lower_variables(context: Context, node: Node) -> Expression:
    if get_string(node) or is_call(node, "c"):
        return lower_value(context, node)
    names = _list_variables(node)
    is_single = len(names) == 1 and "~" not in names[0]
    return ir.to_expression(names[0]) if is_single else ir.build_list(names)


def _list_variables(node: Node) -> list[str]:
    """The levels of `factor(x)` are those that `x` gets as a facet."""
    if node in (NULL_NODE, Name(".")):
        return []
    if isinstance(node, Name):
        return [node.name]
    function = get_function_name(node)
    if not isinstance(node, Call) or function not in ("~", "+", "vars", "factor", "as.factor", "("):
        raise Unsupported("a facet is not a column")
    if any(node.keywords) or (function == "factor" and len(node.arguments) > 1):
        raise Unsupported("a facet has its own name or levels")
    return [name for item in node.arguments for name in _list_variables(item)]
