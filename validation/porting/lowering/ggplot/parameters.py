"""The parameters of a layer that plotnine spells or measures differently."""

from collections.abc import Callable
from typing import Any

from pysml._rlang.syntax import Call, Name, Node, deparse

from ... import ir
from ...analysis.scopes import get_string, is_call
from ...analysis.types import Form, ValueType, make_type
from ...ir import Expression
from ..errors import Unsupported
from ..formulas import lower_model_input
from ..registry import DEFAULT_PACKAGES, list_arguments, register
from .arguments import (
    get_function_name,
    get_length,
    lower_color,
    lower_option,
    lower_text,
    lower_value,
    lower_values,
    match_arguments,
)
from .specification import COMPONENT_RULES, PlotSpecification
from .types import COMPONENT

Keywords = dict[str, Expression]
_POSITIONS = {
    "identity": (),
    "dodge": ("width", "preserve"),
    "dodge2": ("width", "preserve", "padding", "reverse"),
    "stack": ("vjust", "reverse"),
    "fill": ("vjust", "reverse"),
    "jitter": ("width", "height", "seed"),
    "nudge": ("x", "y"),
}
_JUSTIFICATIONS = {
    "hjust": ("ha", {0: "left", 0.5: "center", 1: "right", "middle": "center"}),
    "vjust": ("va", {0: "bottom", 0.5: "center", 1: "top", "middle": "center"}),
}
FONT_FACES: dict[Any, dict[str, str]] = {
    **{key: {} for key in (1, "plain")},
    **{key: {"weight": "bold"} for key in (2, "bold")},
    **{key: {"style": "italic"} for key in (3, "italic")},
    **{key: {"weight": "bold", "style": "italic"} for key in (4, "bold.italic")},
}
_NAMED_SHAPES = {
    **{marker: marker for marker in ".+|"},
    **{"circle": 19, "circle open": 1, "circle filled": 21, "square": 15, "square open": 0},
    **{"triangle": 17, "triangle open": 2, "diamond": 18, "plus": 3, "cross": 4, "asterisk": 8},
    "*": 8,
}
_FORMULA_PACKAGES = (*DEFAULT_PACKAGES, "splines")
_NUMBERS = make_type(Form.ARRAY, "double")
PARAMETER_RULES: dict[str, Callable[[PlotSpecification, str, Node], Keywords]] = {}


@register(PARAMETER_RULES, "label")
def _lower_label(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    is_math = is_call(node, "expression", "bquote")
    return {name: (lower_text if is_math else lower_value)(plot.context, node)}


@register(PARAMETER_RULES, "hjust vjust")
def _lower_justification(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    (keyword, names), value = _JUSTIFICATIONS[name], lower_value(plot.context, node)
    if value.detail in ("inward", "outward"):
        raise Unsupported("plotnine does not justify text by its position")
    return {
        keyword: ir.to_expression(names.get(value.detail, value)) if value.is_literal else value
    }


@register(PARAMETER_RULES, "fontface")
def _lower_font_face(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    properties = FONT_FACES[lower_option(plot.context, node, *FONT_FACES).detail]
    return {f"font{key}": ir.to_expression(value) for key, value in properties.items()}


@register(PARAMETER_RULES, "outlier.color outlier.shape")
def _lower_outlier_style(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    if lower_value(plot.context, node) == ir.build_name("np.nan"):
        return {"outlier_alpha": ir.to_expression(0)}
    if name == "outlier.shape":
        lower_option(plot.context, node, 16, 19, 20)
        return {}
    return {"outlier_color": lower_color(plot.context, node)}


@register(PARAMETER_RULES, "formula")
def _lower_formula(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    if get_string(node):
        return {name: plot.context.lower(node)}
    if not is_call(node, "~"):
        raise Unsupported("the formula is not written out")
    data_type = ValueType(Form.FRAME, parts=dict.fromkeys("xy", _NUMBERS), is_complete=True)
    data = ir.build_name("").with_type(data_type)
    formula = plot.context.synthesize((id(node), "unqualified"), lambda: _remove_packages(node))
    model_input = lower_model_input(plot.context, formula, data)
    if model_input.data != data:
        raise Unsupported("the formula has other variables than x and y")
    return {name: model_input.formula}


def _remove_packages(node: Node) -> Node:
    """Replace `splines::ns` with `ns` and so on. A curve has no names of coefficients."""
    if not isinstance(node, Call):
        return node
    package, _, name = node.function.rpartition("::")
    function = name if package in _FORMULA_PACKAGES else node.function
    return Call(function, tuple(map(_remove_packages, node.arguments)), node.keywords)


@register(PARAMETER_RULES, "fun.data")
def _lower_summary_function(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    function = get_string(node) or getattr(node, "name", "")
    if function != "mean_se" or plot.context.read_variable(function):
        raise Unsupported("pysml has only the default summary, mean_se")
    return {}


@register(PARAMETER_RULES, "shape")
def _lower_shape(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    """A letter or a digit is drawn as text. matplotlib has markers for some other characters."""
    value = lower_value(plot.context, node)
    if value.type.element != "character":
        return {name: value}
    text = get_string(node) or ""
    is_glyph = len(text) == 1 and text.isascii() and text.isalnum()
    if not (is_glyph or text in _NAMED_SHAPES):
        raise Unsupported("plotnine has no such shape")
    return {name: ir.to_expression(_NAMED_SHAPES.get(text, rf"$\mathrm{{{text}}}$"))}


@register(PARAMETER_RULES, "method.args dparams")
def _lower_model_arguments(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    if not is_call(node, "list") or not all(node.keywords):
        raise Unsupported(f"{name} is not written out")
    python_names = {"degree": "degree", "family": "family", "span": "span"}
    python_names = {"mean": "loc", "sd": "scale"} if name == "dparams" else python_names
    items = {}
    for key, item in list_arguments(node):
        if key not in python_names:
            raise Unsupported(f"{name} has the argument {key}")
        is_bare = isinstance(item, Name) or (isinstance(item, Call) and not item.arguments)
        if key == "family" and is_bare and not plot.context.read_variable(deparse(item)):
            items[key] = ir.to_expression(deparse(item).removesuffix("()"))
        else:
            items[python_names[key]] = lower_value(plot.context, item)
    return {name.replace(".", "_"): ir.build_dict(items)}


@register(PARAMETER_RULES, "arrow")
def _lower_arrow(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    if not isinstance(node, Call) or get_function_name(node) != "arrow":
        raise Unsupported("the arrow is not written out")
    arguments = match_arguments(node, "angle", "length", "ends", "type")
    length = get_length(plot.context, arguments.pop("length")) if "length" in arguments else 18
    keywords = lower_values(plot.context, arguments)
    return {name: plot.build_call(name, length=round(length / 72, 3), **keywords)}


@register(PARAMETER_RULES, "position")
def _lower_position(plot: PlotSpecification, name: str, node: Node) -> Keywords:
    value = plot.context.lower(node)
    is_object = value.type.r_class == COMPONENT.r_class
    return {name: value if is_object else lower_option(plot.context, node, *_POSITIONS)}


@register(COMPONENT_RULES, " ".join(f"position_{name}" for name in _POSITIONS))
def lower_position_call(plot: PlotSpecification, name: str, node: Call) -> Expression:
    keywords = lower_values(
        plot.context, match_arguments(node, *_POSITIONS[name.partition("_")[2]])
    )
    if "seed" in keywords:
        keywords["random_state"] = keywords.pop("seed")
        if keywords["random_state"].type.number is None:
            raise Unsupported("the seed may be NULL or NA")
    return plot.build_call(name, **keywords)
