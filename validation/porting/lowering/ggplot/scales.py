"""Scales, limits and guides."""

from itertools import product

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call
from ...ir import Expression, Operation
from ..context import Context
from ..errors import Unsupported
from ..registry import list_arguments, register
from .aesthetics import TITLED_AESTHETICS
from .arguments import (
    NULL_NODE,
    get_constant,
    get_function_name,
    lower_color,
    lower_named_values,
    lower_option,
    lower_text,
    lower_value,
    lower_values,
    match_arguments,
    omit_placement,
    standardize_name,
)
from .specification import COMPONENT_RULES, PlotSpecification

_COMMON = ("name", "breaks", "labels", "limits")
_CONTINUOUS = (*_COMMON, "trans", "transform", "guide")
_DISCRETE = (*_COMMON, "drop", "na.translate", "guide")
_AXIS = ("name", "breaks", "minor_breaks", "labels", "limits", "expand", "position")
# By the end of a scale's name, the same in plotnine and the parameters that are translated.
_POSITION_SCALES = {
    "continuous": ("continuous", (*_AXIS, "trans", "transform")),
    **{kind: (kind, _AXIS) for kind in ("log10", "sqrt", "reverse")},
    "discrete": ("discrete", (*_DISCRETE, "expand", "position")),
    "date": ("date", ("name", "date_breaks", "date_labels", "expand")),
}
_COLOR_SCALES = {
    **dict.fromkeys(("discrete", "hue"), ("discrete", _DISCRETE)),
    **dict.fromkeys(
        ("continuous", "gradient"), ("gradient", (*_CONTINUOUS, "low", "high", "na.value"))
    ),
    "gradient2": ("gradient2", (*_CONTINUOUS, "low", "mid", "high", "midpoint", "na.value")),
    "gradientn": ("gradientn", (*_CONTINUOUS, "colors", "colours", "values", "na.value")),
    "manual": ("manual", (*_DISCRETE, "values", "na.value")),
    "brewer": ("brewer", (*_DISCRETE, "palette", "type", "direction")),
    "distiller": ("distiller", (*_CONTINUOUS, "palette", "type", "direction")),
    "grey": ("grey", (*_DISCRETE, "start", "end")),
    "viridis_c": ("cmap", (*_CONTINUOUS, "option", "direction")),
    "viridis_d": ("cmap_d", (*_DISCRETE, "option", "direction")),
    "identity": ("identity", ()),
}
_SYMBOL_SCALES = {
    **dict.fromkeys(("", "discrete"), ("discrete", _DISCRETE)),
    "manual": ("manual", (*_DISCRETE, "values")),
    "identity": ("identity", ()),
}
_MAGNITUDE_SCALES = {
    **dict.fromkeys(("", "continuous"), ("continuous", (*_CONTINUOUS, "range"))),
    "discrete": ("discrete", (*_DISCRETE, "range")),
    "manual": ("manual", (*_DISCRETE, "values")),
    "identity": ("identity", ()),
}
_SCALES = {
    f"scale_{aesthetic}_{kind}".rstrip("_"): (standardize_name(aesthetic), *kinds[kind])
    for aesthetics, kinds in (
        ("xy", _POSITION_SCALES),
        (("color", "colour", "fill"), _COLOR_SCALES),
        (("shape", "linetype"), _SYMBOL_SCALES),
        (("size", "alpha"), _MAGNITUDE_SCALES),
    )
    for aesthetic, kind in product(aesthetics, kinds)
}
_TRANSFORMS = ("identity", "log", "log2", "log10", "log1p", "sqrt", "reverse", "logit")
_LABEL_FORMATS = ("comma", "percent", "dollar", "scientific")
_COLOR_MAPS = dict(zip("ABCDE", ("magma", "inferno", "plasma", "viridis", "cividis"), strict=True))
_BREWER_TYPES = {
    **dict.fromkeys(
        ["Accent", "Dark2", "Paired", "Pastel1", "Pastel2", "Set1", "Set2", "Set3"], "qual"
    ),
    **dict.fromkeys(
        ["BrBG", "PiYG", "PRGn", "PuOr", "RdBu", "RdGy", "RdYlBu", "RdYlGn", "Spectral"], "div"
    ),
}


@register(COMPONENT_RULES, " ".join(_SCALES))
def lower_scale(plot: PlotSpecification, name: str, node: Call) -> Expression:
    (aesthetic, kind, parameters), context = _SCALES[name], plot.context
    if not all(node.keywords[1:]):
        raise Unsupported("only the title of a scale may lack its name")
    arguments = match_arguments(node, *parameters)
    omit_placement(context, arguments, "position")
    keywords = _lower_palette(context, kind, arguments)
    for parameter, item in arguments.items():
        keyword = {"transform": "trans", "colours": "colors"}.get(parameter, parameter)
        keywords[keyword.replace(".", "_")] = _lower_scale_argument(plot, keyword, item)
    if "name" in keywords:
        plot.add_explicit_title(aesthetic)
    return plot.build_call(f"scale_{aesthetic}_{kind}", **keywords)


def _lower_palette(
    context: Context, kind: str, arguments: dict[str, Node]
) -> dict[str, Expression]:
    """Remove from `arguments` those that select a palette, and return plotnine's."""
    options: dict[str, object] = {}
    if kind.startswith("cmap"):
        option = get_constant(context, arguments.pop("option")) if "option" in arguments else "D"
        if (color_map := _COLOR_MAPS.get(option, option)) not in _COLOR_MAPS.values():
            raise Unsupported(f"matplotlib has no color map {option}")
        is_reversed = (
            "direction" in arguments and get_constant(context, arguments.pop("direction")) < 0
        )
        options["cmap_name"] = color_map + "_r" * is_reversed
    elif "palette" in arguments:
        palette = get_constant(context, arguments["palette"])
        if isinstance(palette, str):
            arguments.pop("type", None)
            options["type"] = _BREWER_TYPES.get(palette, "seq")
    if kind == "distiller":
        options["direction"] = -1
    return {name: ir.to_expression(value) for name, value in options.items()}


def _lower_scale_argument(plot: PlotSpecification, name: str, node: Node) -> Expression:
    context = plot.context
    if name == "name":
        return lower_text(context, node)
    if name == "trans":
        return lower_option(context, node, *_TRANSFORMS)
    if name == "guide":
        choice = lower_option(context, node, "none", False, "legend").detail
        return ir.to_expression(choice if choice == "legend" else None)
    if name in ("low", "mid", "high", "colors", "na.value"):
        return lower_color(context, node)
    if name == "expand" and isinstance(node, Call) and get_function_name(node) == "expansion":
        return _lower_expansion(context, node)
    if name == "labels" and (formatter := _lower_label_format(context, node)):
        return formatter
    if name in ("labels", "breaks", "minor_breaks") and node == NULL_NODE:
        return ir.to_expression(False)
    return (lower_named_values if name in ("labels", "values") else lower_value)(context, node)


def _lower_expansion(context: Context, node: Call) -> Expression:
    ends = {}
    for name, item in match_arguments(node, "mult", "add").items():
        items = item.arguments if is_call(item, "c") else (item, item)
        ends[name] = [lower_value(context, end) for end in items]
    return ir.build_tuple(*(ends.get(name, (0, 0))[k] for k in (0, -1) for name in ("mult", "add")))


def _lower_label_format(context: Context, node: Node) -> Expression | None:
    """Lower `scales::comma`, `label_comma()` and the like."""
    is_default = isinstance(node, Call) and not node.arguments
    function = node.name if isinstance(node, Name) else getattr(node, "function", "") * is_default
    style = function.rpartition(":")[2].removeprefix("label_").removesuffix("_format")
    if style not in _LABEL_FORMATS or context.find_package(function) != "scales":
        return None
    return ir.build_call(ir.build_import("mizani.labels", f"label_{style}"))


@register(COMPONENT_RULES, "xlim ylim")
def lower_limits(plot: PlotSpecification, name: str, node: Call) -> Expression:
    vector = plot.context.synthesize(
        (id(node), "limits"), lambda: Call.from_arguments("c", *node.arguments)
    )
    limits = lower_value(plot.context, node.arguments[0] if len(node.arguments) == 1 else vector)
    if limits.type.element in ("character", "factor"):
        return plot.build_call(f"scale_{name[0]}_discrete", limits=limits)
    if limits.operation is Operation.LIST:
        return plot.build_call(name, *limits.operands)
    return plot.build_call(name, ir.build(Operation.STARRED, None, limits))


@register(COMPONENT_RULES, "lims expand_limits")
def lower_named_limits(plot: PlotSpecification, name: str, node: Call) -> Expression:
    return plot.build_call(name, **lower_values(plot.context, match_arguments(node, "x", "y")))


@register(COMPONENT_RULES, "guides")
def lower_guides(plot: PlotSpecification, name: str, node: Call) -> Expression:
    keywords = {}
    for key, item in match_arguments(node, DOTS).items():
        if (aesthetic := standardize_name(key)) not in TITLED_AESTHETICS[2:]:
            raise Unsupported(f"plotnine has no guide for {key}")
        if get_function_name(item) == "guide_none":
            keywords[aesthetic] = ir.to_expression("none")
        elif isinstance(item, Call):
            keywords[aesthetic] = _lower_guide(plot, item)
        else:
            choice = lower_option(plot.context, item, "none", False, "legend").detail
            keywords[aesthetic] = ir.to_expression(choice or "none")
    return plot.build_call(name, **keywords)


def _lower_guide(plot: PlotSpecification, node: Call) -> Expression:
    name, context = standardize_name(get_function_name(node)), plot.context
    if name not in ("guide_legend", "guide_colorbar"):
        raise Unsupported(f"plotnine has no {name}")
    layout = ("nrow", "ncol", "byrow", "override.aes") if name == "guide_legend" else ()
    arguments = match_arguments(node, "title", "reverse", "order", "direction", *layout)
    keywords = (
        {"title": lower_text(context, arguments.pop("title"))} if "title" in arguments else {}
    )
    if overrides := arguments.pop("override.aes", None):
        if not is_call(overrides, "list") or not set(overrides.keywords) <= {"size", "alpha"}:
            raise Unsupported("only the size and the opacity of a key can be overridden")
        keywords["override_aes"] = ir.build_dict(
            lower_values(context, dict(list_arguments(overrides)))
        )
    return plot.build_call(name, **keywords, **lower_values(context, arguments))
