"""The functions that show or save plots, and the default theme."""

from pysml._rlang.syntax import Call, Name, deparse

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import NULL, Form
from ...ir import Expression
from ..context import Context, Sink
from ..delegation import emit_r_setting
from ..errors import Unsupported
from ..objects import narrow_to_model
from ..registry import SPECIAL_FORMS, STATEMENT_FORMS, match_call, register
from ..rules.graphics import is_result_used
from ..statements import emit_value
from .arguments import get_function_name, lower_option, lower_value, lower_values, match_arguments
from .extensions import build_dslabs_theme
from .plots import check_plots_native
from .specification import PlotSpecification
from .themes import lower_theme
from .types import COMPONENT, PLOT, build_show, check_native_devices

# R's defaults for a file, where plotnine has others.
_FILE_OPTIONS = {"width": 7, "height": 7, "dpi": 300}


def _check_plot(context: Context, value: Expression) -> Expression:
    if narrow_to_model(context, value).type.r_class != PLOT.r_class:
        raise Unsupported("the plot is R's")
    return value


@register(SPECIAL_FORMS, "ggplot2::last_plot")
def lower_last_plot(context: Context, node: Call) -> Expression:
    """If the last plot is R's, the comparison of the layers fails, and the call runs in R."""
    check_plots_native(context)
    return ir.build_call("ggplot2.last_plot").with_type(PLOT)


@register(SPECIAL_FORMS, "ggplot2::ggsave")
def lower_save(context: Context, node: Call) -> Expression:
    try:
        return _build_save(context, node)
    except Unsupported:
        if "plot" not in match_call(node, "filename", "plot", DOTS)[0]:
            context.plan.delegated_calls.add(id(node))  # R must have drawn the last plot.
        raise


def _build_save(context: Context, node: Call) -> Expression:
    arguments = match_arguments(node, "filename", "plot", "path", "width", "height", "units", "dpi")
    if not all(node.keywords[2:]) or is_result_used(context, node):
        raise Unsupported("the call has further positional arguments, or its value is used")
    plot_node, units = arguments.pop("plot", None), arguments.pop("units", None)
    plot = context.lower(plot_node) if plot_node else lower_last_plot(context, node)
    file_name = lower_value(context, arguments.pop("filename"))
    options = _FILE_OPTIONS | lower_values(context, arguments)
    if units:
        if not {"width", "height"} <= arguments.keys():
            raise Unsupported("the default size is in inches")
        options["units"] = lower_option(context, units, "in", "cm", "mm")
    call = ir.build_method(_check_plot(context, plot), "save", file_name, **options, verbose=False)
    return call.with_type(NULL)


@register(SPECIAL_FORMS, "gridExtra::grid.arrange")
def lower_arrangement(context: Context, node: Call) -> Expression:
    check_plots_native(context)
    check_native_devices(context)
    matched, dots = match_call(node, DOTS, "grobs", "nrow", "ncol")
    if is_result_used(context, node) or any(key or item == Name(DOTS) for key, item in dots):
        raise Unsupported("the layout has further options, or is used again")
    plots = [_check_plot(context, context.lower(item)) for _, item in dots]
    options = {}
    if grobs := matched.pop("grobs", None):
        options["grobs"] = listed = context.lower(grobs)
        r_classes = set(map(context.facts.model_classes.get, listed.type.collect_origins()))
        if listed.type.may_hold_handle() or r_classes != {PLOT.r_class}:
            raise Unsupported("a plot in the list is R's")
    options |= lower_values(context, matched)
    return ir.build_call("gridextra.grid_arrange", *plots, **options).with_type(NULL)


@register(STATEMENT_FORMS, "ggplot2::theme_set ggplot2::theme_update dslabs::ds_theme_set")
def lower_default_theme(context: Context, node: Call, sink: Sink) -> None:
    """The plots that R draws need the theme too. If it is only R's, R draws all plots."""
    plot = PlotSpecification(context)
    try:
        check_plots_native(context)
        theme = _lower_new_theme(plot, node)
    except Unsupported:
        context.plan.delegated_calls.add(id(node))
        raise
    if context.plan.has_r_figures:
        if sink.kind == "assign":
            context.plan.delegated_calls.add(id(node))
        emit_r_setting(context, node)
    call = plot.build_call("theme_set", theme).with_type(
        COMPONENT if sink.kind == "assign" else NULL
    )
    emit_value(context, call, sink)


def _lower_new_theme(plot: PlotSpecification, node: Call) -> Expression:
    """Return the default theme after the call `node`."""
    if (name := get_function_name(node)) == "ds_theme_set":
        return build_dslabs_theme(plot, node)
    if name == "theme_update":
        return ir.build_binary("+", plot.build_call("theme_get"), lower_theme(plot, "theme", node))
    theme = plot.context.lower(match_arguments(node, "new")["new"])
    if theme.type.form is not Form.OBJECT:
        raise Unsupported("the theme is R's")
    return theme


_lower_base_plot = SPECIAL_FORMS["plot"]


@register(SPECIAL_FORMS, "plot")
def lower_plot_call(context: Context, node: Call) -> Expression:
    """`plot(p)` draws a stored ggplot."""
    is_variable = len(node.arguments) == 1 and isinstance(node.arguments[0], Name)
    value = context.read_variable(deparse(node.arguments[0])) if is_variable else None
    return (value and build_show(context, value)) or _lower_base_plot(context, node)
