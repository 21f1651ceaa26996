"""The figures that R draws. All of a page is drawn in one language."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from pysml._rlang.syntax import Call, Node

from ...core.package_spec import list_drawing_functions
from .. import ir
from ..analysis.scopes import is_call, iterate_calls
from ..frontend.trace import StatementTrace
from .facts import ProgramFacts
from .figure_settings import find_native_settings
from .plan import Plan
from .rules.graphics import DEVICE_FUNCTIONS, DRAWING_FUNCTIONS, is_parameter_query

_DEVICE_FUNCTIONS = set(DEVICE_FUNCTIONS.split())
_OPENING_FUNCTIONS = {"pdf", "png", "jpeg", "svg", "postscript", "tiff", "bmp", "cairo_pdf"}


def list_pages(traces: Sequence[StatementTrace]) -> list[list[int]]:
    """Group the indices of the statements that draw, so that no page is in two groups."""
    pages: list[list[int]] = []
    for index, trace in enumerate(traces):
        if trace.has_drawn and (trace.starts_page or not pages):
            pages.append([])
        if trace.has_drawn:
            pages[-1].append(index)
    return pages


def plan_figures(facts: ProgramFacts, plan: Plan, drawing_indices: set[int]) -> None:
    """Delegate all the drawing on each page and device on which `drawing_indices` draw in R."""
    if not drawing_indices:
        return
    plan.has_r_figures = True
    plan.r_drawing_indices |= drawing_indices
    plan.native_settings = find_native_settings(facts, plan.r_drawing_indices)
    groups = _list_drawing_groups(facts)
    r_groups = [group for group in groups if not drawing_indices.isdisjoint(group)]
    is_all_in_r = len(r_groups) == len(groups)
    statements = facts.program.statements
    indices = range(len(statements)) if is_all_in_r else chain.from_iterable(r_groups)
    graphics_functions = {*DRAWING_FUNCTIONS.split(), *_DEVICE_FUNCTIONS, *list_drawing_functions()}
    for call in _iterate_reachable_calls(facts, (statements[index].node for index in indices)):
        name = call.function.rpartition(":")[2]
        is_setting = name in ("par", "layout") and (is_all_in_r or is_parameter_query(call))
        if is_setting or name in graphics_functions:
            plan.delegated_calls.add(id(call))


def _list_drawing_groups(facts: ProgramFacts) -> list[range]:
    """Divide the statements into ranges that share no page and no file device."""
    statements, traces = facts.program.statements, facts.trace.statements
    page_starts = {page[0] for page in list_pages(traces)}
    starts, open_count, has_page = [0], 0, False
    for index, statement in enumerate(statements):
        calls = _iterate_reachable_calls(facts, [statement.node]) if traces[index].has_run else ()
        is_definition = is_call(statement.node, "<-") and not traces[index].has_drawn
        names = [] if is_definition else [call.function.rpartition(":")[2] for call in calls]
        opened_count = sum(name in _OPENING_FUNCTIONS for name in names)
        if has_page and not open_count and (opened_count or index in page_starts):
            starts.append(index)
            has_page = False
        has_page = has_page or traces[index].has_drawn
        open_count = max(open_count + opened_count - names.count("dev.off"), 0)
        open_count *= "graphics.off" not in names
    return [range(*ends) for ends in pairwise([*starts, len(statements)])]


def may_draw_in_r(block: Sequence[ir.Statement]) -> bool:
    """Return whether R may make the drawing of `block`, which is known to draw."""
    expressions = list(ir.iterate_expressions(block))
    delegations = [item.detail for item in expressions if item.operation is ir.Operation.DELEGATION]
    if delegations and not any(map(_draws_natively, expressions)):
        return True
    return any(item.may_draw for item in delegations) or any(map(_prints_handle, expressions))


def _draws_natively(expression: ir.Expression) -> bool:
    if expression.operation is ir.Operation.ATTRIBUTE:
        return expression.detail in ("show", "show_plot", "grid_arrange")
    return expression == ir.build_name("graphics")


def _prints_handle(expression: ir.Expression) -> bool:
    if expression.operation is not ir.Operation.CALL:
        return False
    function, *arguments = expression.operands
    return function == ir.build_name("print") and any(a.type.may_hold_handle() for a in arguments)


def _iterate_reachable_calls(facts: ProgramFacts, nodes: Iterable[Node]) -> Iterator[Call]:
    for node in nodes:
        names = facts.effects.list_reachable_names(node)
        definitions = (item for name in names for item in facts.effects.definitions.get(name, ()))
        for root in (node, *definitions):
            yield from iterate_calls(root)
