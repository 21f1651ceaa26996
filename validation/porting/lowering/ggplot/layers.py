"""Geoms, stats and annotations."""

from typing import Any

from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r import ggplot2

from ... import ir
from ...analysis.scopes import DOTS, get_string, is_call
from ...analysis.types import Form, make_type
from ...ir import Expression
from ..context import Context
from ..definitions import lower_callback
from ..errors import Unsupported
from ..interface_calls import build_call_node
from ..registry import list_arguments, register
from .aesthetics import lower_mapping
from .arguments import (
    NULL_NODE,
    POINTS_PER_MILLIMETER,
    get_function_name,
    lower_option,
    lower_value,
    match_arguments,
    standardize_name,
)
from .parameters import PARAMETER_RULES, Keywords
from .specification import COMPONENT_RULES, PlotSpecification

_GEOMS = (
    *("abline", "area", "bar", "blank", "boxplot", "col", "contour", "count", "crossbar", "curve"),
    *("density", "errorbar", "freqpoly", "histogram", "hline", "jitter", "label", "line"),
    *("linerange", "path", "point", "pointrange", "polygon", "qq", "qq_line", "raster", "rect"),
    *("ribbon", "rug", "segment", "smooth", "step", "text", "tile", "violin", "vline"),
)
_STATS = (
    *("bin", "boxplot", "count", "density", "ecdf", "ellipse", "function", "identity", "qq"),
    *("qq_line", "smooth", "summary"),
)
_SYNONYMS = {"stat_contour": "geom_contour", "geom_function": "stat_function"}
_STYLES = ("color", "fill", "alpha", "size", "linewidth", "linetype", "shape", "stroke")
_POSITION_AESTHETICS = ("x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend")
# These have the same meaning in plotnine, with underscores for dots.
_PLAIN_PARAMETERS = (
    *_POSITION_AESTHETICS,
    *("show.legend", "inherit.aes", "na.rm", "group", "angle", "lineheight", "lineend", "just"),
    *("xintercept", "yintercept", "slope", "intercept", "width", "height", "nudge_x", "nudge_y"),
    *("bins", "binwidth", "breaks", "boundary", "center", "closed", "pad", "adjust", "trim", "n"),
    *("se", "span", "level", "fullrange", "coef", "notch", "notchwidth", "varwidth", "scale"),
    *("outlier.size", "outlier.alpha", "outlier.stroke", "sides", "direction", "xlim", "segments"),
    *("interpolate", "fatten", "label.size", "curvature"),
)
_SUMMARY_FUNCTIONS = {
    **dict.fromkeys(("fun", "fun.y"), "fun_y"),
    **dict.fromkeys(("fun.min", "fun.ymin"), "fun_ymin"),
    **dict.fromkeys(("fun.max", "fun.ymax"), "fun_ymax"),
}
_OPTIONS = {
    "bw": ("nrd0",),
    "type": ("t", "norm"),
    "stat": _STATS,
    "geom": _GEOMS,
    "method": ("auto", "lm", "glm", "loess", "gam"),
}
_TEXT_GEOMS = ("text", "label", "text_repel", "label_repel")
_SIZED_GEOMS = ("point", "jitter", "count", "qq", "pointrange", *_TEXT_GEOMS)
# The beginnings of the arguments that tune ggrepel's simulation, which pysml replaces.
_REPULSION_OPTIONS = (
    *("force", "max.", "min.segment.", "segment.", "box.padding", "point.padding", "point.size"),
    *("seed", "direction", "verbose"),
)
_NUMBERS = make_type(Form.ARRAY, "double")


def lower_data(context: Context, node: Node) -> Expression:
    """Lower the data of a plot or a layer."""
    data = context.lower(node)
    if data.type.form not in (Form.FRAME, Form.NULL, Form.NATIVE):
        raise Unsupported("the data may be an R object")
    return data


@register(COMPONENT_RULES, " ".join([*(f"geom_{name}" for name in _GEOMS), *_SYNONYMS]))
@register(COMPONENT_RULES, " ".join(f"stat_{n}" for n in _STATS if n not in ("boxplot", "density")))
def lower_layer(plot: PlotSpecification, name: str, node: Call) -> Expression:
    name, context = _SYNONYMS.get(name, name), plot.context
    arguments = match_arguments(node, "mapping", "data", DOTS)
    arguments = {
        standardize_name(key): item for key, item in arguments.items() if item != NULL_NODE
    }
    mapping, data_node = arguments.pop("mapping", None), arguments.pop("data", None)
    data = {"data": lower_data(context, data_node)} if data_node else {}
    geom_name, accepted_names = _inspect_layer(context, name, arguments)
    keywords = _lower_parameters(plot, geom_name, accepted_names, arguments)
    if mapping is None:
        return plot.build_call(name, **data, **keywords)
    if geom_name == "boxplot" and "weight" in getattr(mapping, "keywords", ()):
        raise Unsupported("pysml has no weighted quantiles")
    renamed = {"hjust": "ha", "vjust": "va", "fontface": None}
    renamed["linewidth"] = None if geom_name in _SIZED_GEOMS else "size"
    data_type = data["data"].type if data else plot.data
    return plot.build_call(
        name, lower_mapping(plot, mapping, data_type, renamed, keywords), **data, **keywords
    )


@register(COMPONENT_RULES, "ggrepel::geom_text_repel ggrepel::geom_label_repel")
def lower_repelled_layer(plot: PlotSpecification, name: str, node: Call) -> Expression:
    pairs = [pair for pair in list_arguments(node) if not pair[0].startswith(_REPULSION_OPTIONS)]
    return lower_layer(plot, get_function_name(node), build_call_node(name, pairs))


@register(COMPONENT_RULES, "annotate")
def lower_annotation(plot: PlotSpecification, name: str, node: Call) -> Expression:
    matched = match_arguments(node, "geom", *_POSITION_AESTHETICS, DOTS)
    arguments = {standardize_name(key): item for key, item in matched.items()}
    geom = lower_option(plot.context, arguments.pop("geom", NULL_NODE), *_GEOMS)
    geom_name, accepted_names = _inspect_layer(plot.context, f"geom_{geom.detail}", {})
    if f"geom_{geom.detail}" in ggplot2.__all__:  # plotnine finds only its own geoms by name.
        geom = ir.build_name(f"ggplot2.geom_{geom.detail}")
    return plot.build_call(
        name, geom, **_lower_parameters(plot, geom_name, accepted_names, arguments)
    )


def _load_layer_class(name: str) -> Any:
    """Return the geom or stat `name` of pysml, or else of plotnine."""
    import plotnine

    return getattr(ggplot2 if name in ggplot2.__all__ else plotnine, name)


def _inspect_layer(context: Context, name: str, arguments: dict[str, Node]) -> tuple[str, set[str]]:
    """Return the geom of plotnine's layer `name`, and the keywords that the layer accepts."""
    kind, other_kind = ("geom", "stat") if name.startswith("geom") else ("stat", "geom")
    first = _load_layer_class(name)
    second = first.DEFAULT_PARAMS[other_kind]
    if other_kind in arguments:
        second = lower_option(context, arguments[other_kind], *_OPTIONS[other_kind]).detail
    if isinstance(second, str):
        second = _load_layer_class(f"{other_kind}_{second}")
    geom = first if kind == "geom" else second
    names = {*geom.aesthetics(), *first.DEFAULT_PARAMS, *second.DEFAULT_PARAMS} - {kind}
    return geom.__name__.removeprefix("geom_"), names | {
        "show_legend",
        "inherit_aes",
        "interpolate",
    }


def _lower_parameters(
    plot: PlotSpecification, geom_name: str, accepted_names: set[str], arguments: dict[str, Node]
) -> Keywords:
    keywords: Keywords = {}
    for name, node in arguments.items():
        if name == "linewidth" and geom_name not in _SIZED_GEOMS:
            keywords["size"] = lower_value(plot.context, node)
        elif name in _STYLES and name not in accepted_names:
            continue  # R ignores an aesthetic that the geom lacks.
        elif name == "size" and geom_name in _TEXT_GEOMS:
            keywords["size"] = _convert_font_size(lower_value(plot.context, node))
        elif name == "fun" and "fun" in accepted_names:
            keywords["fun"] = _lower_curve(plot.context, node, arguments.get("args"))
        elif not (name == "args" and "fun" in accepted_names):
            keywords |= _lower_parameter(plot, name, node)
    if unknown_names := keywords.keys() - accepted_names:
        raise Unsupported(f"plotnine has no parameter {min(unknown_names)}")
    return keywords


def _lower_parameter(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    context = plot.context
    if name in PARAMETER_RULES:
        return PARAMETER_RULES[name](plot, name, node)
    if name in _SUMMARY_FUNCTIONS:
        return {
            _SUMMARY_FUNCTIONS[name]: lower_callback(
                context, node, [make_type(Form.SERIES, "double")]
            )[0]
        }
    if name == "method" and isinstance(node, Name) and not context.read_variable(node.name):
        node = Constant(node.name.rpartition(":")[2])
    if name in _OPTIONS and not (name == "bw" and get_string(node) is None):
        return {name: lower_option(context, node, *_OPTIONS[name])}
    if name not in (*_PLAIN_PARAMETERS, *_STYLES, "bw"):
        raise Unsupported(f"plotnine has no equivalent of {name}")
    value = lower_value(context, node)
    if value == ir.build_name("np.nan") and name in ("color", "fill", "show.legend"):
        value = ir.to_expression(None if name == "show.legend" else "none")
    return {name.replace(".", "_"): value}


def _convert_font_size(millimeters: Expression) -> Expression:
    if millimeters.type.number is not None:
        return ir.to_expression(round(millimeters.type.number * POINTS_PER_MILLIMETER, 1))
    return ir.build_call("base.multiply", millimeters, POINTS_PER_MILLIMETER)


def _lower_curve(context: Context, function: Node, arguments: Node | None) -> Expression:
    if arguments is not None and not is_call(arguments, "list"):
        raise Unsupported("the arguments of the function are not written out")
    extra_arguments = list_arguments(arguments) if isinstance(arguments, Call) else []
    curve, result_type = lower_callback(context, function, [_NUMBERS], extra_arguments)
    if result_type.may_hold_handle():
        raise Unsupported("the function runs in R")
    return curve
