"""Themes and their elements."""

import inspect
from typing import Any

from pysml._rlang.syntax import Call, Node

from ... import ir
from ...analysis.scopes import DOTS
from ...ir import Expression, Operation
from ..context import Context
from ..errors import Unsupported
from ..registry import register
from .arguments import (
    get_constant,
    get_function_name,
    get_length,
    lower_color,
    lower_option,
    lower_value,
    match_arguments,
    standardize_name,
)
from .parameters import FONT_FACES
from .specification import COMPONENT_RULES, PlotSpecification

_THEMES = ["bw", "classic", "dark", "gray", "grey", "light", "linedraw", "minimal", "void"]
_ELEMENT_PARAMETERS = {
    "element_blank": (),
    "element_text": (
        "family",
        "face",
        "colour",
        "size",
        "hjust",
        "vjust",
        "angle",
        "lineheight",
        "color",
        "margin",
    ),
    "element_line": ("colour", "linewidth", "linetype", "lineend", "color", "size"),
    "element_rect": ("fill", "colour", "linewidth", "linetype", "color", "size"),
}
_PLAIN_SETTINGS = (
    *("legend_position", "legend_position_inside", "legend_justification", "legend_direction"),
    *("legend_box", "aspect_ratio", "plot_title_position", "plot_caption_position", "panel_ontop"),
)
_LENGTH_SETTINGS = ("legend_key_size", "legend_key_width", "legend_key_height", "axis_ticks_length")
_LINE_TYPES = {
    1: "solid",
    2: "dashed",
    3: "dotted",
    "solid": "solid",
    "dashed": "dashed",
    "dotted": "dotted",
}
_BASE_FONT_SIZE = 11
_POINTS_PER_LINE_WIDTH = 2.13


@register(COMPONENT_RULES, " ".join(f"theme_{name}" for name in _THEMES))
def lower_complete_theme(plot: PlotSpecification, name: str, node: Call) -> Expression:
    arguments = match_arguments(node, "base_size", "base_family")
    keywords = {key: lower_value(plot.context, item) for key, item in arguments.items()}
    if keywords.get("base_family") in (ir.to_expression(""), ir.to_expression("sans")):
        del keywords["base_family"]
    return plot.build_call(name.replace("grey", "gray"), **keywords)


@register(COMPONENT_RULES, "theme_get")
def lower_current_theme(plot: PlotSpecification, name: str, node: Call) -> Expression:
    return plot.build_call(name)


@register(COMPONENT_RULES, "theme")
def lower_theme(plot: PlotSpecification, name: str, node: Call) -> Expression:
    import plotnine

    context, keywords = plot.context, dict[str, Any]()
    for key, item in match_arguments(node, DOTS).items():
        setting = key.replace(".", "_")
        if "margin" in setting or "spacing" in setting:
            continue  # plotnine's layout has spacing of its own.
        if setting not in inspect.signature(plotnine.theme).parameters:
            raise Unsupported(f"plotnine has no theme element {key}")
        if setting in _PLAIN_SETTINGS:
            value = lower_value(context, item)
            is_pair = value.operation is Operation.LIST
            keywords[setting] = ir.build_tuple(*value.operands) if is_pair else value
        elif setting in _LENGTH_SETTINGS:
            keywords[setting] = round(get_length(context, item), 1)
        else:
            keywords[setting] = _lower_element(plot, setting, item)
    positions = filter(None, map(keywords.get, ("legend_position", "legend_position_inside")))
    is_inside = any(position.operation is Operation.TUPLE for position in positions)
    if is_inside:  # R centers the legend on that point.
        centered = ir.build_tuple(0.5, 0.5)
        keywords["legend_justification_inside"] = keywords.pop("legend_justification", centered)
    return plot.build_call(name, **keywords)


def _lower_element(plot: PlotSpecification, setting: str, node: Node) -> Expression:
    if not isinstance(node, Call) or (name := get_function_name(node)) not in _ELEMENT_PARAMETERS:
        raise Unsupported(f"the theme element {setting} is not written out")
    context, keywords = plot.context, dict[str, Any]()
    for key, item in match_arguments(node, *_ELEMENT_PARAMETERS[name]).items():
        if (keyword := standardize_name(key)) in ("color", "fill"):
            keywords[keyword] = lower_color(context, item)
        elif keyword == "face":
            keywords |= FONT_FACES[lower_option(context, item, *FONT_FACES).detail]
        elif keyword == "linetype":
            keywords[keyword] = _LINE_TYPES[lower_option(context, item, *_LINE_TYPES).detail]
        elif keyword == "size" and name == "element_text":
            keywords[keyword] = _lower_font_size(context, setting, item)
        elif keyword in ("size", "linewidth"):
            keywords["size"] = round(get_constant(context, item) * _POINTS_PER_LINE_WIDTH, 2)
        elif keyword != "margin":
            keywords[keyword] = lower_value(context, item)
    return plot.build_call(name, **keywords)


def _lower_font_size(context: Context, setting: str, node: Node) -> Any:
    """`rel` refers to the parent element, whose size is assumed to be the default."""
    if not isinstance(node, Call) or get_function_name(node) != "rel":
        return lower_value(context, node)
    parent_share = 0.8 if setting.startswith(("axis_text_", "strip_text_")) else 1
    return round(get_constant(context, node.arguments[0]) * parent_share * _BASE_FONT_SIZE, 1)
