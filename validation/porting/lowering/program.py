"""The lowering of a whole program, in passes until the types and the plan no longer change."""

from dataclasses import dataclass, field, replace

from pysml._rlang.syntax import Call, Constant, Name, Node

from .. import ir
from ..analysis.descriptions import infer_result_type
from ..analysis.scopes import is_call, iterate_calls, list_assigned_names, list_loop_variables
from ..analysis.state import Binding
from ..analysis.types import NATIVE, Form, ValueType
from ..frontend.program import Role, Statement
from ..frontend.trace import StatementTrace
from ..ir import Action
from .context import DISCARD, PRINT, Context
from .data_sets import lower_data_set
from .delegation import delegate_statement, has_delegation, pair_with_r_value
from .errors import NotDelegable, Unsupported
from .expressions import lower_expression
from .facts import ProgramFacts
from .figures import may_draw_in_r, plan_figures
from .function_calls import apply_to_unknown_arguments
from .plan import Plan, list_function_ids
from .registry import list_arguments
from .rules import load_rules
from .scope import Scope
from .statements import attach_comments, list_comments, lower_statement

_BUILTIN_VALUES = {"pi", "T", "F", "letters", "LETTERS", "month.name", "month.abb"}
_PRINTING_FUNCTIONS = {"print", "cat", "writeLines", "readline", "str", "write.table", "write.csv"}
# These configure knitr, which a port does not use.
_DOCUMENT_SETTINGS = ("opts_chunk", "opts_knit", "knit_hooks", "opts_hooks")
_EXACT_FORMS = (Form.NULL, Form.SCALAR, Form.FUNCTION, Form.FORMULA, Form.OBJECT, Form.HANDLE)
_MAX_PASS_COUNT = 50


@dataclass(frozen=True)
class LoweredProgram:
    """For each statement, its comments and its IR, or the reason why it has none.

    `r_fit_indices` has the statements that call R and create no model of pysml. `scopes` has the
    native functions, by the `id` of their definitions.
    """

    comments: list[list[ir.Statement]]
    blocks: list[list[ir.Statement]]
    reasons: dict[int, str]
    data_files: dict[str, bytes]
    r_fit_indices: frozenset[int] = frozenset()
    scopes: dict[int, Scope] = field(default_factory=dict)


def lower_program(facts: ProgramFacts, plan: Plan) -> LoweredProgram:
    """Lower every statement. The decisions that this needs are added to `plan`."""
    load_rules()
    statements = facts.program.statements
    _plan_sinks(facts, plan)
    context = Context(facts, plan, lower_expression, lower_statement)
    for _ in range(_MAX_PASS_COUNT):
        decision_count = plan.count_decisions()
        result = _run_pass(context)
        drawing_indices = {
            index
            for index, trace in enumerate(facts.trace.statements)
            if trace.has_drawn and may_draw_in_r(_list_reachable_statements(context, index, result))
        }
        plan_figures(facts, plan, drawing_indices)
        if plan.count_decisions() != decision_count:
            context = Context(facts, plan, lower_expression, lower_statement)
        elif context.needs_pass:
            context.start_pass()
        else:
            return replace(result, r_fit_indices=_list_r_fit_indices(context, result))
    error = AssertionError("the types of the script do not converge")
    indices = range(len(statements))
    function_indices = [k for k in indices if list_function_ids(facts, statements[k].node)]
    for candidates in (function_indices, indices):
        if sum(plan.delegate_after_error(facts, index, error) for index in candidates):
            return lower_program(facts, plan)
    raise error


def _plan_sinks(facts: ProgramFacts, plan: Plan) -> None:
    """Delegate the statements that print while `sink` diverts R's output."""
    depth = 0
    for statement, trace in zip(facts.program.statements, facts.trace.statements, strict=True):
        node = statement.node
        if is_call(node, "sink") and trace.has_run and "type" not in node.keywords:
            is_opening = bool(node.arguments) and node.arguments[0] != Constant(None)
            depth = max(depth + (1 if is_opening else -1), 0)
        elif depth and not (is_call(node, "<-") and is_call(node.arguments[1], "function")):
            names = facts.effects.list_reachable_names(node)
            if trace.is_visible or not _PRINTING_FUNCTIONS.isdisjoint(names):
                plan.delegated_statements.add(id(node))
                plan.delegated_functions.update(list_function_ids(facts, node))


def _list_reachable_statements(
    context: Context, index: int, result: LoweredProgram
) -> list[ir.Statement]:
    """Return the IR of a statement, and that of the functions that it may call."""
    effects, block = context.facts.effects, list(result.blocks[index])
    for name in effects.list_reachable_names(context.facts.program.statements[index].node):
        scopes = (context.scopes.get(id(item)) for item in effects.definitions.get(name, ()))
        block += (statement for scope in scopes if scope for statement in scope.function.body)
    return block


def _list_r_fit_indices(context: Context, result: LoweredProgram) -> frozenset[int]:
    def is_fitted_in_r(index: int) -> bool:
        code = _list_reachable_statements(context, index, result)
        calls = (e for e in ir.iterate_expressions(code) if e.operation is ir.Operation.CALL)
        return has_delegation(code) and not any(call.type.form is Form.OBJECT for call in calls)

    return frozenset(filter(is_fitted_in_r, range(len(result.blocks))))


def _run_pass(context: Context) -> LoweredProgram:
    facts = context.facts
    result = LoweredProgram([], [], {}, context.data_files, scopes=context.scopes)
    first_lines = {
        k: section.first_line
        for section in facts.program.sections
        for k in section.statement_indices[:1]
    }
    next_line = 1
    for index, (statement, trace) in enumerate(
        zip(facts.program.statements, facts.trace.statements, strict=True)
    ):
        next_line = first_lines.get(index, next_line)
        result.comments.append(list_comments(context, next_line, statement.first_line))
        with context.collect_block() as block:
            try:
                _lower_top_level(context, statement, trace)
                attach_comments(
                    context, 0, max(statement.first_line, next_line), statement.last_line
                )
            except (NotDelegable, Unsupported) as error:
                block.clear()
                result.reasons[index] = str(error)
            except Exception as error:
                # The next pass starts from a new context if the plan has changed.
                context.plan.delegate_after_error(facts, index, error)
                block.clear()
                result.reasons[index] = f"pysml has an internal error, {error!r}"
        result.blocks.append(block)
        next_line = statement.last_line + 1
    _lower_uncalled_functions(context)
    return result


def _lower_uncalled_functions(context: Context) -> None:
    """A function that the script never calls is translated for any arguments."""
    while scope := next((s for s in context.scopes.values() if not s.is_lowered), None):
        if id(scope.definition) in context.plan.unused_functions:
            scope.is_lowered = True
            continue
        try:
            apply_to_unknown_arguments(context, id(scope.definition), NATIVE)
        except Exception as error:
            scope.is_lowered = True
            for index, statement in enumerate(context.facts.program.statements):
                if any(call is scope.definition for call in iterate_calls(statement.node)):
                    context.plan.delegate_after_error(context.facts, index, error)


def _lower_top_level(context: Context, statement: Statement, trace: StatementTrace) -> None:
    node, activation = statement.node, context.activation
    if trace.error_message:
        raise Unsupported(f"it fails in R: {trace.error_message}")
    if _has_no_translation(statement, trace):
        if trace.has_run:
            _lower_root_directory(context, node)
        return
    context.trace, context.root_node = trace, node
    context.visible_node = node if trace.is_visible else None
    value_node = node.arguments[1] if is_call(node, "<-") else node
    context.handle_node = value_node if trace.value and not trace.value.is_data else None
    _load_data_sets(context, statement, trace)
    is_exercise = not trace.has_run and statement.condition is None
    # An exercise does not run, so only the exercises that follow it see its variables.
    outer_state = dict(context.state) if is_exercise else None
    if is_exercise:
        context.state.update(context.exercise_state)
    is_silent = statement.role is Role.INLINE or (
        trace.has_run and not trace.is_visible and not is_call(node, "if", "{")
    )
    if (condition := statement.condition) is not None:
        node = context.synthesize(
            (id(node), "chunk"), lambda: Call.from_arguments("if", condition, statement.node)
        )
    start = len(activation.block)
    try:
        context.lower_statement(node, DISCARD if is_silent else PRINT)
        _import_variables(context, statement.node, trace, start)
        if condition is None:
            _refine_r_results(context, node, trace)
        _preserve_attributes(context, node, trace)
    finally:
        activation.is_reachable = True
        context.exercise_state = {} if outer_state is None else activation.state
        activation.state = activation.state if outer_state is None else outer_state


def _preserve_attributes(context: Context, node: Node, trace: StatementTrace) -> None:
    """Pair the data that `node` assigns with R's value, if delegated code needs its attributes."""
    for name in list_assigned_names(node):
        context.lossy_nodes.pop(name, None)
    if not is_call(node, "<-") or not trace.value:
        return
    (target, source), block = node.arguments, context.activation.block
    if not isinstance(target, Name) or target.name in context.facts.modified_names:
        return
    binding = context.state.get(target.name)
    is_assigned = bool(block) and block[-1].action is Action.ASSIGN and not block[-1].detail
    if not (is_assigned and isinstance(source, Call) and binding):
        return
    if binding.type.form in _EXACT_FORMS or binding.type.collect_origins():
        return
    variable, value = block[-1].expressions
    block[-1] = replace(
        block[-1], expressions=(variable, pair_with_r_value(context, source, value))
    )
    context.lossy_nodes[target.name] = source
    if not trace.value.is_data and binding.type.form is not Form.DICT:
        context.facts.classed_ids.add(id(source))


def _has_no_translation(statement: Statement, trace: StatementTrace) -> bool:
    """The value of inline code goes into the prose."""
    if statement.role is Role.INLINE:
        return not (trace.variables or trace.has_random_draws)
    return statement.source.removeprefix("knitr::").startswith(_DOCUMENT_SETTINGS)


def _lower_root_directory(context: Context, node: Node) -> None:
    """Of knitr's settings, only `opts_knit$set(root.dir = )` affects what the code computes."""
    if isinstance(node, Call) and (directory := dict(list_arguments(node)).get("root.dir")):
        context.emit(ir.build_evaluation(ir.build_call("chdir", context.lower(directory))))


def _load_data_sets(context: Context, statement: Statement, trace: StatementTrace) -> None:
    if is_call(statement.node, "data", "utils::data"):
        return
    skipped_names = {*_BUILTIN_VALUES, *list_loop_variables(statement.node)}
    read_names = context.facts.effects.list_reachable_names(statement.node)
    skipped_names |= set(list_assigned_names(statement.node)).difference(read_names)
    for name, data_set in trace.data_sets.items():
        if name not in context.state and name not in skipped_names:
            value = lower_data_set(context, data_set)
            target = context.bind_variable(name, value)
            context.state[name] = Binding(
                context.state[name].type, is_shared=False, is_attached=True
            )
            context.emit(ir.Statement(Action.LOAD, None, (target, value)))


def _import_variables(context: Context, node: Node, trace: StatementTrace, start: int) -> None:
    """Delegate the statement from index `start` of the block if R assigned further variables."""
    block, assigned_names = context.activation.block, list_assigned_names(node)
    statements = ir.iterate_statements(block[start:])
    targets = {item.expressions[0] for item in statements if item.action is Action.ASSIGN}

    def is_missing(name: str) -> bool:
        if name in assigned_names:
            return name not in context.state
        is_exempt = name in context.scope.volatile_names or name.startswith(".")
        return not is_exempt and ir.build_name(context.names[name]) not in targets

    if any(map(is_missing, trace.variables)):
        del block[start:]
        context.plan.delegated_statements.add(id(node))
        delegate_statement(context, node, trace.variables)


def _refine_r_results(context: Context, node: Node, trace: StatementTrace) -> None:
    """Give R's results their classes in the trace, and frames their columns."""
    descriptions = dict(trace.variables)
    if is_call(node, "<-") and isinstance(target := node.arguments[0], Name) and trace.value:
        descriptions.setdefault(target.name, trace.value)
    for name, description in descriptions.items():
        binding = context.state.get(name)
        if binding and binding.type.form is Form.FOREIGN:
            refined = infer_result_type(description, context.symbols)
            refined = refined.update(origins=binding.type.origins)
            value = ir.build_name(name).with_type(refined, aliases=frozenset([name]))
            context.bind_variable(name, value)
        elif binding and binding.type.form is Form.FRAME and not binding.type.parts:
            # Only the names are assumed. A column that other data lack raises an error.
            are_names_data = not context.facts.called_names.isdisjoint(("pivot_wider", "spread"))
            columns = description.parts if description.is_data and not are_names_data else {}
            refined = binding.type.update(parts=dict.fromkeys(columns, ValueType(Form.SERIES)))
            context.state[name] = replace(binding, type=refined)
