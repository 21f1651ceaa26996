"""Expressions and statements that run in R."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from pysml._rlang.syntax import Call, Name, Node, deparse, quote_name

from ...core.package_spec import list_drawing_functions
from .. import ir
from ..analysis.scopes import (
    DOTS,
    get_string,
    is_call,
    iterate_calls,
    iterate_nodes,
    list_assigned_names,
    list_read_names,
)
from ..analysis.types import FOREIGN, HANDLE, Form
from ..ir import Expression, Operation
from .context import Context
from .errors import NotDelegable, Unsupported
from .function_calls import apply_to_unknown_arguments
from .r_code import format_node, format_source

# These find variables by name, in a string or by their own means.
_LOOKUP_FUNCTIONS = {"get", "get0", "mget", "exists"}
_REFLECTIVE_FUNCTIONS = {"eval", "ls", "objects", "save.image", "source", "environment"}
_ATTRIBUTE_READERS = {"attr", "attributes", "na.action", "str", "dput"}
# A forked or separate R process cannot call back into Python.
_PARALLEL_FUNCTIONS = re.compile(r"mclapply|mcmapply|dopar|dorng|par[LS]?[aA]pply|cluster|future")
_DRAWING_FUNCTIONS = re.compile(
    r"plot|lines|points|text|image|hist|curve|contour|legend|pairs|draw|vis|axis|chart", re.I
)
_TEXT_EVALUATORS = {"as.formula", "formula", "reformulate", "parse", "str2lang", "glue", "str_glue"}
_IDENTIFIER = re.compile(r"[A-Za-z.][\w.]*")


def delegate_expression(context: Context, node: Node, method: str = "evaluate") -> Expression:
    """Return the expression that evaluates `node` in R."""
    if any(name in context.scope.local_names for name in _list_escaping_assignments(node)):
        raise NotDelegable("it assigns a variable")
    value = _build_delegation(context, node, _format_code(context, node), method)
    if method == "evaluate" and node is context.root_node and id(node) in context.facts.sources:
        return set_delegation_method(value, "run")
    return value


def build_closed_delegation(code: str, method: str = "evaluate", reason: str = "") -> Expression:
    """Return the evaluation of `code`, which needs no variable from Python."""
    return ir.build(Operation.DELEGATION, ir.Delegation(method, code, (), reason=reason))


def emit_r_setting(context: Context, node: Call) -> None:
    """Apply in R too a setting such as `par(mfrow = c(1, 2))`, which is translated natively."""
    if not context.plan.is_native_only:
        context.emit(ir.build_evaluation(delegate_expression(context, node, "run")))


def get_handle_field(handle: Expression, name: str) -> Expression | None:
    """Return the component `name` of `handle`, if that is known to be a vector or a matrix."""
    if name not in handle.type.r_fields:
        return None
    return ir.build(Operation.DELEGATION, ir.Delegation(ir.FIELD_METHOD, name, ("",)), handle)


def delegate_assignment(context: Context, node: Call, name: str) -> Expression:
    """Return the value of `name` after R has run the replacement `node`."""
    code = f"{_format_code(context, node)}; {quote_name(name)}"
    return _build_delegation(context, node, code, "evaluate")


def delegate_function(context: Context, definition: Call, global_name: str | None) -> Expression:
    """Return the handle of a function that is defined in R, there also as `global_name`."""
    context.plan.delegated_functions.add(id(definition))
    code = context.facts.program.function_sources.get(id(definition)) or deparse(definition, True)
    if context.scope.parent or context.activation.overlays:
        handle = _build_delegation(context, definition, code, "evaluate")
    else:
        # Each call passes the global variables, so that the function sees their current values.
        code = f"{quote_name(global_name)} <<- {code}" if global_name else code
        reason = context.facts.delegation_reasons.get(id(definition), "R needs its own definition")
        handle = build_closed_delegation(code, reason=reason)
    return handle.with_type(HANDLE.update(origins=frozenset([id(definition)])))


def delegate_statement(
    context: Context, node: Node, output_names: Iterable[str], source: str | None = None
) -> None:
    """Run `node` in R, and assign the variables `output_names` from there."""
    code = source or _format_code(context, node)
    context.emit(ir.build_evaluation(_build_delegation(context, node, code, "run")))
    for name in output_names:
        value = build_closed_delegation(quote_name(name))
        functions = context.facts.effects.definitions.get(name, ())
        context.plan.delegated_functions.update(map(id, functions))
        value = value.with_type(FOREIGN.update(origins=frozenset(map(id, functions))))
        context.emit(ir.build_assignment(context.bind_variable(name, value), value))


def pair_with_r_fit(context: Context, node: Call, model: Expression) -> Expression:
    """Return `model`, which R computes as well if delegated code needs it."""
    context.facts.model_ids.add(id(node))
    context.facts.model_classes[id(node)] = model.type.r_class
    model = model.with_type(model.type.update(origins=frozenset([id(node)])))
    return pair_with_r_value(context, node, model)


def pair_with_r_value(context: Context, node: Node, value: Expression) -> Expression:
    """Return `value`, with R's own value of `node` attached to it if the plan asks for that."""
    if id(node) not in context.plan.paired_fits or context.plan.is_native_only:
        return value
    pair = ir.build_attribute(ir.build_name(context.facts.session_name), "pair")
    copy = delegate_expression(context, node, "evaluate_copy")
    return ir.build_call(pair, copy, value).with_type(value.type)


def is_traced_array(context: Context, name: str | None) -> bool:
    """Return whether the statement left a plain vector or matrix in the global variable `name`."""
    description = context.trace.variables.get(name or "")
    if context.scope.parent or description is None:
        return False
    return description.is_data and description.type != "list"


def is_data_in_loop(context: Context, name: str) -> bool:
    """Return whether a top-level loop assigns `name` once, and left an array or a frame in it."""
    root, description = context.root_node, context.trace.variables.get(name)
    if not (root and description and context.activation.loops) or context.scope.parent:
        return False
    is_frame = description.is_data and "data.frame" in description.r_class
    assignments = (call for call in iterate_calls(root) if call.function == "<-")
    assignment_count = sum(call.arguments[0] == Name(name) for call in assignments)
    return assignment_count == 1 and (is_frame or is_traced_array(context, name))


def set_delegation_method(value: Expression, method: str) -> Expression:
    """Return the delegation `value` as a statement. The method "run" prints its value."""
    if value.detail.method == ir.FIELD_METHOD:
        return ir.build_call("print", value) if method == "run" else value
    return replace(value, detail=replace(value.detail, method=method, may_draw=True))


def has_delegation(block: Iterable[ir.Statement]) -> bool:
    return any(item.operation is Operation.DELEGATION for item in ir.iterate_expressions(block))


def _list_escaping_assignments(node: Node) -> list[str]:
    """Most functions evaluate an assignment among their arguments in a scope of their own."""
    is_transparent = is_call(node, "system.time", "try", "tryCatch", "capture.output", "switch")
    return list_assigned_names(node) if is_transparent else []


def _has_jump(node: Node, is_in_loop: bool = False) -> bool:
    """Return whether `node` leaves the function or loop around it."""
    if not isinstance(node, Call) or node.function in ("function", "%do%", "%dopar%", "local"):
        return False
    is_loop_jump = node.function in ("break", "next") and not is_in_loop
    if is_loop_jump or node.function in ("return", "UseMethod"):
        return True
    is_in_loop = is_in_loop or node.function in ("for", "while", "repeat")
    return any(_has_jump(argument, is_in_loop) for argument in node.arguments)


def _format_code(context: Context, node: Node) -> str:
    """The session attaches all packages at once, so a name that is masked later is qualified."""
    final_packages = context.facts.trace.function_packages
    qualified_names = {
        name: f"{package}::{name}"
        for name, package in context.trace.function_packages.items()
        if final_packages.get(name, package) != package and name.isidentifier()
        if not context.scope.parent and name not in context.state
    }
    if qualified_names:
        node = _rename_functions(node, qualified_names)
    elif source := context.facts.sources.get(id(node)):
        return format_source(source, node)
    return format_node(node)


def _rename_functions(node: Node, names: dict[str, str]) -> Node:
    if not isinstance(node, Call):
        return node
    arguments = tuple(_rename_functions(argument, names) for argument in node.arguments)
    return Call(names.get(node.function, node.function), arguments, node.keywords)


def _list_needed_names(context: Context, node: Node) -> list[str]:
    names = list_read_names(node)
    if DOTS in names and context.scope.parent:
        raise NotDelegable("it uses the function's dots")
    strings = list(filter(None, map(get_string, iterate_nodes(node))))
    names += (text for text in strings if text in context.facts.effects.definitions)
    functions = {call.function.rpartition(":")[2] for call in iterate_calls(node)}
    if not _TEXT_EVALUATORS.isdisjoint(functions):
        names += (name for text in strings for name in _IDENTIFIER.findall(text))
    if not _LOOKUP_FUNCTIONS.isdisjoint(functions):
        names += strings
    if any(map(_may_read_any_variable, iterate_calls(node))):
        names += (name for name, binding in context.state.items() if binding.is_certain)
    return list(dict.fromkeys(names))


def _may_read_any_variable(call: Call) -> bool:
    if call.function in _LOOKUP_FUNCTIONS:
        return not (call.arguments and get_string(call.arguments[0]))
    return call.function in _REFLECTIVE_FUNCTIONS or (call.function, "list") in (
        ("save", keyword) for keyword in call.keywords
    )


def _list_masked_names(context: Context, node: Node) -> set[str]:
    """Return the names that occur only in a formula, and are columns of the call's `data`."""
    if not isinstance(node, Call) or "data" not in node.keywords:
        return set()
    data_node = node.arguments[node.keywords.index("data")]
    data = context.read_variable(data_node.name) if isinstance(data_node, Name) else None
    others = (argument for argument in node.arguments if not is_call(argument, "~"))
    other_names = {node.function, *(name for other in others for name in list_read_names(other))}
    functions = {call.function for call in iterate_calls(node)}
    return data.type.parts.keys() - other_names - functions if data else set()


def _build_delegation(context: Context, node: Node, code: str, method: str) -> Expression:
    if _has_jump(node):
        raise NotDelegable("it leaves the code around it")
    context.has_called_r |= context.trace.has_run and not context.plan.is_native_only
    masked_names, values = _list_masked_names(context, node), dict[str, Expression]()
    names = [name for name in _list_needed_names(context, node) if name not in masked_names]
    names += _delegate_methods(context, names)
    is_parallel = any(map(_PARALLEL_FUNCTIONS.search, names))
    for name in names:  # The list grows.
        if name in values or (value := context.read_variable(name)) is None:
            continue
        values[name] = _convert_for_r(value)
        if (source := context.lossy_nodes.get(name)) and _needs_attributes(context, name, node):
            context.plan.paired_fits.add(id(source))
        for origin in map(context.facts.nodes.get, sorted(value.type.collect_origins())):
            if origin is not None:
                names += _prepare_origin(context, origin, is_parallel)
    may_draw = any(_may_draw(call.function) for call in iterate_calls(node))
    reason = _record_reason(context, node)
    may_draw = may_draw and method == "evaluate"
    delegation = ir.Delegation(method, code, tuple(values), may_draw, reason)
    return ir.build(Operation.DELEGATION, delegation, *values.values()).with_type(FOREIGN)


def _record_reason(context: Context, node: Node) -> str:
    """Return why `node` runs in R. If a call in it has a reason of its own, that is the cause."""
    # A delegation is built in the handler of the exception that rejected the native translation.
    error, reasons = sys.exception(), context.facts.delegation_reasons
    if not isinstance(error, (NotDelegable, Unsupported)):
        return ""
    causes = (reasons.get(id(call)) for call in iterate_calls(node) if call is not node)
    reason = next(filter(None, causes), str(error))
    if isinstance(node, Call):
        reasons[id(node)] = reason
    return reason


def _may_draw(function: str) -> bool:
    is_declared = function.rpartition(":")[2] in list_drawing_functions()
    return is_declared or bool(_DRAWING_FUNCTIONS.search(function))


def _delegate_methods(context: Context, generics: list[str]) -> list[str]:
    """Define in R the script's S3 methods of `generics`, and return the names that they read."""
    definitions = context.facts.effects.definitions
    methods = [
        definition
        for name, generic in context.facts.foreign_methods.items()
        if generic in generics
        for definition in definitions[name]
    ]
    context.plan.delegated_functions.update(map(id, methods))
    methods += (
        definition
        for name, (generic, _) in context.facts.s3_methods.items()
        for definition in definitions[name]
        if generic in generics and id(definition) in context.plan.delegated_functions
    )
    return [name for definition in methods for name in list_read_names(definition)]


def _needs_attributes(context: Context, name: str, node: Node) -> bool:
    """Return whether `node` may use a class or an attribute of the variable `name`."""
    source = context.lossy_nodes[name]
    if id(source) in context.facts.classed_ids:
        return True
    # R's loess predicts an array for a grid, from the grid's attribute "out.attrs".
    if is_call(source, "expand.grid") and "loess" in context.facts.called_names:
        return True
    calls = (call for call in iterate_calls(node) if call.function in _ATTRIBUTE_READERS)
    return any(Name(name) in call.arguments[:1] for call in calls)


def _convert_for_r(value: Expression) -> Expression:
    if value.type.form is Form.FORMULA:
        return ir.build_call("interop.Formula", value)
    return value


def _prepare_origin(context: Context, origin: Node, is_parallel: bool) -> list[str]:
    """Make the value that `origin` creates usable in R, and return the variables that it needs."""
    plan = context.plan
    if is_call(origin, "~"):
        return list_read_names(origin)
    if not is_call(origin, "function"):
        plan.paired_fits.update([id(origin)] if id(origin) in context.facts.model_ids else [])
        return []
    if is_parallel:
        plan.delegated_functions.add(id(origin))
    if id(origin) in plan.delegated_functions:
        return list_read_names(origin)
    result_type = apply_to_unknown_arguments(context, id(origin), FOREIGN)
    plan.paired_fits.update(result_type.collect_origins() & context.facts.model_ids)
    return []
