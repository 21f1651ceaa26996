"""Whole plots: `ggplot`, `qplot`, the operator `+`, and patchwork's operators."""

from functools import reduce
from importlib.util import find_spec

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call, iterate_calls
from ...analysis.types import NULL, Form
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..expressions import find_function_variable
from ..facts import ProgramFacts
from ..objects import narrow_to_model
from ..registry import SPECIAL_FORMS, get_function_key, register
from ..rules import arithmetic, logic  # noqa: F401 (They register the operators for numbers.)
from . import extensions, layouts, scales, themes  # noqa: F401 (They register their components.)
from .aesthetics import lower_mapping
from .arguments import get_function_name, match_arguments
from .layers import lower_data
from .quick_plots import expand_quick_plot
from .specification import COMPONENT_RULES, PlotSpecification
from .types import COMPONENT, COMPOSITION, PLOT, PLOT_METHODS, is_drawable

_PREFIX = "ggplot2::"
_CONSTRUCTORS = ("ggplot", "qplot", "quickplot")
_PLOT_FUNCTIONS = {*_CONSTRUCTORS, *COMPONENT_RULES}
_PLOT_KEYS = [name if "::" in name else _PREFIX + name for name in _PLOT_FUNCTIONS]
_BARE_NAMES = {key.partition("::")[2] for key in _PLOT_KEYS}
# These change how R draws every later plot.
_GLOBAL_SETTINGS = ("theme_replace", "update_geom_defaults", "update_stat_defaults")
_STATEFUL_FUNCTIONS = ("theme_set", "theme_update", "ds_theme_set", "ggsave")
_NUMERIC_OPERATORS = {operator: SPECIAL_FORMS[operator] for operator in "+/|"}
_MISSING_PLOTNINE = "every plot needs plotnine. Install it with: pip install 'pysml-r[ggplot]'"
_MAX_ROW_LENGTH = 3  # patchwork's `+` starts a second row for more plots.


def _get_ggplot_name(context: Context, node: Node) -> str:
    """Return the function of ggplot2 that `node` calls, the key of an extension's, or ""."""
    if not isinstance(node, Call) or not node.function:
        return ""
    key = get_function_key(context, node.function)
    is_ggplot = key.startswith(_PREFIX) or ("::" in key and key in COMPONENT_RULES)
    if not is_ggplot or find_function_variable(context, node.function):
        return ""
    return key.removeprefix(_PREFIX)


def _has_plot_operand(context: Context, node: Node) -> bool:
    if is_call(node, "(", *_NUMERIC_OPERATORS):
        return any(_has_plot_operand(context, item) for item in reversed(node.arguments))
    if isinstance(node, Name) and (value := context.read_variable(node.name)):
        return is_drawable(value.type) or value.type.r_class == COMPONENT.r_class
    return _get_ggplot_name(context, node) in _PLOT_FUNCTIONS


def describe_missing_plotnine(facts: ProgramFacts) -> dict[int, str]:
    """If plotnine is missing, return that reason by the index of the first plot's statement."""
    for index, statement in enumerate(facts.program.statements):
        if any(get_function_name(call) in _CONSTRUCTORS for call in iterate_calls(statement.node)):
            return {} if find_spec("plotnine") else {index: _MISSING_PLOTNINE}
    return {}


def check_plots_native(context: Context) -> None:
    """Reject every plot if plotnine is missing, or if R has defaults that plotnine lacks."""
    if find_spec("plotnine") is None:
        raise Unsupported("plotnine is not installed")
    calls = map(context.facts.nodes.get, context.plan.delegated_calls)
    has_r_state = any(get_function_name(call) in _STATEFUL_FUNCTIONS for call in calls)
    if has_r_state or not context.facts.called_names.isdisjoint(_GLOBAL_SETTINGS):
        raise Unsupported("the default theme or the last plot is R's")


@register(SPECIAL_FORMS, "+ / |")
def lower_operator(context: Context, node: Call) -> Expression:
    may_plot = len(node.arguments) == 2 and not _BARE_NAMES.isdisjoint(context.facts.called_names)
    if not (may_plot and _has_plot_operand(context, node)):
        return _NUMERIC_OPERATORS[get_function_name(node)](context, node)
    if node.function != "+":
        return _compose_plots(node.function, [context.lower(item) for item in node.arguments])
    terms: list[Node] = [node]
    while is_call(first := terms[0], "+") and len(first.arguments) == 2:
        terms[:1] = first.arguments
    return _lower_terms(context, terms)


@register(SPECIAL_FORMS, " ".join(_PLOT_KEYS))
def lower_single_term(context: Context, node: Call) -> Expression:
    return _lower_terms(context, [node])


def _lower_terms(context: Context, terms: list[Node]) -> Expression:
    """Lower a sum as a whole, so that it runs in R if any of its terms must."""
    check_plots_native(context)
    first = terms[0]
    if isinstance(first, Call) and _get_ggplot_name(context, first) in _CONSTRUCTORS[1:]:
        terms = [*expand_quick_plot(context, first), *terms[1:]]
    plot = _start_plot(context, terms[0])
    for term in terms[1:]:
        plot.terms.append(_lower_component(plot, term))
    if len(plot.terms) > 1 and is_drawable(plot.terms[-1].type):
        return _compose_plots("+", plot.terms)
    if any(is_drawable(term.type) for term in plot.terms[1:]):
        raise Unsupported("a component is added to a composition")
    if plot.terms[0].type.r_class == PLOT.r_class:
        return plot.build_sum()
    if plot.terms[0].type.r_class != COMPONENT.r_class:
        raise Unsupported("the first term is no native plot")
    plot.pending_titles.clear()
    return plot.build_sum().with_type(COMPONENT)


def _start_plot(context: Context, node: Node) -> PlotSpecification:
    name = _get_ggplot_name(context, node)
    if isinstance(node, Call) and name in COMPONENT_RULES:
        plot = PlotSpecification(context)
        plot.terms.append(COMPONENT_RULES[name](plot, name, node).with_type(COMPONENT))
        return plot
    if not isinstance(node, Call) or name != "ggplot":
        return PlotSpecification.from_plot(context, narrow_to_model(context, context.lower(node)))
    arguments = match_arguments(node, "data", "mapping", DOTS)
    if method := _find_plot_method(context, arguments.get("data")):
        return PlotSpecification.from_plot(context, PLOT_METHODS[method](context, node))
    data = [lower_data(context, arguments["data"])] if "data" in arguments else []
    is_global = not (context.scope.parent or context.activation.overlays)
    plot = PlotSpecification(context, data[0].type if data else NULL, is_global)
    # R's `ggplot` ignores any other argument.
    nodes = [arguments["mapping"]] if "mapping" in arguments else []
    renamed = {"hjust": "ha", "vjust": "va", "fontface": None, "linewidth": None}
    mappings = [lower_mapping(plot, item, plot.data, renamed) for item in nodes]
    if data or not mappings:
        call = plot.build_call(name, *data, *mappings)
    else:
        call = plot.build_call(name, mapping=mappings[0])
    plot.terms.append(call.with_type(PLOT))
    return plot


def _find_plot_method(context: Context, data: Node | None) -> str | None:
    """Return the class of `data` if it is a variable with a model that has its own plot."""
    variable = context.read_variable(data.name) if isinstance(data, Name) else None
    r_class = variable and narrow_to_model(context, variable).type.r_class
    return r_class if r_class in PLOT_METHODS else None


def _lower_component(plot: PlotSpecification, node: Node) -> Expression:
    context = plot.context
    name = _get_ggplot_name(context, node)
    if isinstance(node, Call) and name in COMPONENT_RULES:
        return COMPONENT_RULES[name](plot, name, node)
    if name == "aes":
        return lower_mapping(plot, node, plot.data, {"linewidth": None})
    value = narrow_to_model(context, context.lower(node))
    r_classes = set(map(context.facts.model_classes.get, value.type.collect_origins()))
    is_native = (
        value.type.form is Form.NULL or is_drawable(value.type) or r_classes == {COMPONENT.r_class}
    )
    if value.type.may_hold_handle() or not is_native:
        raise Unsupported("a component of the plot is R's")
    return value


def _compose_plots(operator: str, plots: list[Expression]) -> Expression:
    is_row = len(plots) <= _MAX_ROW_LENGTH and all(p.type.r_class == PLOT.r_class for p in plots)
    if not (is_row if operator == "+" else all(is_drawable(plot.type) for plot in plots)):
        raise Unsupported("plotnine has no such composition")
    operator = operator.replace("+", "|")
    return reduce(lambda a, b: ir.build_binary(operator, a, b), plots).with_type(COMPOSITION)
