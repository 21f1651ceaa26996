"""The themes and palettes of the packages that extend ggplot2."""

from typing import Any, NamedTuple

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import DOTS
from ...ir import Expression
from ..errors import Unsupported
from ..interface_calls import build_call_node
from ..registry import register
from .arguments import lower_option, lower_value, match_arguments
from .scales import lower_scale
from .specification import COMPONENT_RULES, PlotSpecification


class _Theme(NamedTuple):
    """plotnine's nearest theme, and by setting a value or the name and arguments of an element."""

    name: str
    base_size: int
    changes: dict[str, Any]


_BLANK: tuple[str, dict[str, Any]] = ("element_blank", {})
_BOLD = ("element_text", {"weight": "bold"})
_COWPLOT = _Theme("theme_classic", 14, {"plot_title": _BOLD})
_THEMES = {
    "cowplot::theme_cowplot": _COWPLOT,
    "cowplot::theme_half_open": _COWPLOT,
    "ggthemes::theme_economist": _Theme(
        "theme_minimal",
        10,
        {
            "plot_background": ("element_rect", {"fill": "#D5E4EB", "color": "none"}),
            "panel_grid_major_y": ("element_line", {"color": "white", "size": 1.75}),
            "panel_grid_major_x": _BLANK,
            "panel_grid_minor": _BLANK,
            "plot_title": _BOLD,
            "legend_position": "top",
        },
    ),
    "ggthemes::theme_few": _Theme(
        "theme_bw", 12, {"panel_grid": _BLANK, "strip_background": _BLANK}
    ),
    "ggthemes::theme_fivethirtyeight": _Theme("theme_538", 12, {"legend_position": "bottom"}),
    "ggthemes::theme_tufte": _Theme("theme_tufte", 11, {}),
}
_TABLEAU_PALETTES = ("Tableau 10", "Color Blind")
_PALETTE_SCALES = [
    f"ggthemes::scale_{aesthetic}_{palette}"
    for aesthetic in ("color", "colour", "fill")
    for palette in ("tableau", "colorblind")
]


@register(COMPONENT_RULES, " ".join(_THEMES))
def lower_extension_theme(plot: PlotSpecification, name: str, node: Call) -> Expression:
    theme = _THEMES[name]
    sizes = match_arguments(node, "font_size" if theme is _COWPLOT else "base_size").values()
    size = next((lower_value(plot.context, item) for item in sizes), theme.base_size)
    return _build_theme(plot, theme, size)


def build_dslabs_theme(plot: PlotSpecification, node: Call) -> Expression:
    """Return the theme that the call `node` of dslabs' `ds_theme_set` makes the default."""
    if node.arguments:
        raise Unsupported("ds_theme_set has arguments")
    theme = _Theme("theme_bw", 11, {"plot_title": _BOLD})
    return _build_theme(plot, theme, theme.base_size)


def _build_theme(plot: PlotSpecification, theme: _Theme, base_size: Any) -> Expression:
    complete = plot.build_call(theme.name, base_size=base_size)
    changes = {
        setting: value if isinstance(value, str) else plot.build_call(value[0], **value[1])
        for setting, value in theme.changes.items()
    }
    if not changes:
        return complete
    return ir.build_binary("+", complete, plot.build_call("theme", **changes))


@register(COMPONENT_RULES, " ".join(_PALETTE_SCALES))
def lower_palette_scale(plot: PlotSpecification, name: str, node: Call) -> Expression:
    """Lower the scale as a manual one with the palette's colors."""
    _, aesthetic, family = name.split("_")
    is_tableau = family == "tableau"
    arguments = match_arguments(node, "palette" if is_tableau else "name", DOTS)
    palette = ir.to_expression("Tableau 10" if is_tableau else "Okabe-Ito")
    if is_tableau and "palette" in arguments:
        palette = lower_option(plot.context, arguments.pop("palette"), *_TABLEAU_PALETTES)
    manual_name = f"scale_{aesthetic}_manual"
    scale = lower_scale(plot, manual_name, build_call_node(manual_name, list(arguments.items())))
    function, *values = scale.operands
    colors = ir.build_call("ggplot2.get_palette", palette)
    return ir.build_call(function, values=colors, **dict(zip(scale.detail, values, strict=True)))
