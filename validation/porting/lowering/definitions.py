"""Function definitions, and functions as the arguments of other functions."""

from collections.abc import Sequence

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Name, Node

from .. import ir
from ..analysis.joins import erase_sizes
from ..analysis.scopes import DOTS, MISSING, get_parameters, get_string, is_call, iterate_calls
from ..analysis.types import NATIVE, Form, ValueType
from ..ir import Action, Expression
from .context import Context
from .delegation import delegate_function
from .errors import Unsupported
from .function_calls import apply_to_unknown_arguments
from .registry import (
    STATEMENT_FORMS,
    ZERO_BASED_FUNCTIONS,
    find_helper,
    get_function_key,
    list_parameters,
)
from .scope import Scope

# These inspect the calls or the environments of R's interpreter.
_REFLECTIVE_FUNCTIONS = {
    *("substitute", "match.call", "sys.call", "sys.function", "parent.frame", "environment"),
    *("on.exit", "assign", "Recall", "nargs", "eval", "eval.parent", "enquo", "enquos", "ensym"),
    *("callNextMethod", "standardGeneric", "attach", "load", "data", "source", "...length"),
}
# These are expressions too, unless an argument needs statements.
_EXPRESSION_FORMS = ("if", "invisible", "suppressWarnings", "suppressMessages", "stop", "with")
_PALETTE_GENERATORS = ("gray.colors", "heat.colors", "rainbow", "terrain.colors", "topo.colors")
_GROUP_GENERICS = ("Ops", "Math", "Summary")
OPERATOR_HELPERS = {
    **{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power"},
    **{"%%": "modulo", "%/%": "floor_divide", "==": "equal", "!=": "not_equal", "<": "less"},
    **{"<=": "less_equal", ">": "greater", ">=": "greater_equal"},
    **{"&": "logical_and", "|": "logical_or", "%*%": "matmul", "c": "combine"},
    **{"list": "make_list", "[": "get_items", "[[": "get_element"},
}


def has_computed_data(call: Call) -> bool:
    """Return whether `call` is a `with` whose data frame needs a variable of its own."""
    is_data_first = call.function == "with" and call.keywords[:1] in ((None,), ("",), ("data",))
    return is_data_first and isinstance(call.arguments[0], Call)


def needs_statements(node: Node) -> bool:
    """Return whether the translation of `node` is more than an expression."""
    return any(
        call.function in STATEMENT_FORMS
        and (call.function not in _EXPRESSION_FORMS or has_computed_data(call))
        and not (call.function == "{" and len(call.arguments) == 1)
        and not (call.function == "switch" and not isinstance(call.arguments[0], Call))
        for call in iterate_calls(node, False)
    )


def has_r_classes(context: Context) -> bool:
    """Return whether the script overloads operators, so that its S3 objects must stay in R."""
    generics = (generic for generic, _ in context.facts.s3_methods.values())
    return any(name in _GROUP_GENERICS or not name[0].isalpha() for name in generics)


def emit_definition(context: Context, definition: Call, name: str) -> None:
    """Emit the statement that assigns the function `definition` to the variable `name`."""
    method = context.facts.s3_methods.get(name)
    if _is_delegated(context, definition) or (method and has_r_classes(context)):
        handle = delegate_function(context, definition, name if "." in name else None)
        context.emit(ir.build_assignment(context.bind_variable(name, handle), handle))
        return
    if id(definition) not in context.scopes:
        context.scopes[id(definition)] = Scope.from_definition(definition, context.scope)
        if signature := context.plan.signatures.get(id(definition)):
            context.scopes[id(definition)].assume_calls(signature)
    function_type = ValueType(Form.FUNCTION, origins=frozenset([id(definition)]))
    target = context.bind_variable(name, ir.build_name(name).with_type(function_type))
    function = context.scopes[id(definition)].function
    function.name = target.detail
    context.emit(ir.Statement(Action.DEFINE, function))
    if method:
        context.emit(ir.build_evaluation(ir.build_call("base.register_method", *method, target)))


def lower_definition(context: Context, definition: Call) -> Expression:
    """Return the value of an anonymous function."""
    if _is_delegated(context, definition):
        return delegate_function(context, definition, None)
    if context.activation.overlays:
        raise Unsupported("a `def` cannot see the names of the expression around it")
    name = _name_function(context, definition)
    context.scope.local_names.add(name)
    emit_definition(context, definition, name)
    return context.lower(Name(name))


def lower_function_name(context: Context, name: str) -> Expression:
    """Return a function of R's packages as a value."""
    key = get_function_key(context, name)
    if key in _PALETTE_GENERATORS:
        palette = ir.build_name(f"graphics.{to_python_name(key)}")
        return palette.with_type(ValueType(Form.FUNCTION, r_class="builtin"))
    helper = f"base.{OPERATOR_HELPERS[key]}" if key in OPERATOR_HELPERS else find_helper(key)
    if helper is None or key in ZERO_BASED_FUNCTIONS or "keep_list" in list_parameters(helper):
        raise Unsupported(f"{name} has no equivalent function")
    return ir.build_name(helper).with_type(ValueType(Form.FUNCTION, r_class="builtin"))


def lower_application(
    context: Context,
    function: Node,
    argument_types: Sequence[ValueType],
    extra_arguments: Sequence[tuple[str, Node]] = (),
    keywords: Sequence[str] = (),
) -> tuple[list[str], Expression]:
    """Lower a call of `function` on new variables, for a comprehension or a lambda.

    Returns the Python names of the variables, and the result for any of their values.
    """
    if any(context.facts.effects.has_effects(node) for _, node in extra_arguments):
        raise Unsupported("an argument with side effects would be evaluated repeatedly")
    while is_call(function, "(", "match.fun"):
        function = function.arguments[0]
    first_symbol = context.symbols.create_symbol()
    inlined = None if extra_arguments or any(keywords) else _get_inlined_body(function)
    if inlined and len(inlined[0]) == len(argument_types):
        names, body = inlined
    else:
        stems = ["value"] if len(argument_types) == 1 else ["first", "second", "third"]
        stems += [f"value{k}" for k in range(len(stems), len(argument_types))]
        depth = "_" * len(context.activation.overlays)
        names = [f"\0{stem}{depth}" for stem in stems[: len(argument_types)]]
        callee = function
        if is_call(function, "function"):
            name = _name_function(context, function)
            if lower_definition(context, function).type.form is not Form.FUNCTION:
                raise Unsupported("the function is defined in R")
            callee, parameters = Name(name), list(get_parameters(function))
            if len(parameters) == len(names) and not (extra_arguments or DOTS in parameters):
                names = parameters
        padded_keywords = [*keywords, *[""] * len(names)]
        pairs = [*zip(padded_keywords, map(Name, names), strict=False), *extra_arguments]
        body = context.synthesize(
            (id(function), "call", *names), lambda: _build_call(callee, pairs)
        )
        context.facts.observed_ids.add(id(body))
    python_names = [
        context.names.find_free_name(name[1:]) if name[0] == "\0" else context.names[name]
        for name in names
    ]
    variables = {
        name: ir.build_name(python_name).with_type(value_type)
        for name, python_name, value_type in zip(names, python_names, argument_types, strict=True)
    }
    with context.overlay_names(variables), context.collect_block() as block:
        result = context.lower(body)
    if any(statement.action is not Action.COMMENT for statement in block):
        raise Unsupported("the function's call needs statements")
    context.emit(*block)
    if result.operation is ir.Operation.DELEGATION:
        raise Unsupported("the whole function runs in R")
    return python_names, result.with_type(erase_sizes(result.type, first_symbol))


def lower_callback(
    context: Context,
    function: Node,
    argument_types: Sequence[ValueType],
    extra_arguments: Sequence[tuple[str, Node]] = (),
) -> tuple[Expression, ValueType]:
    """Return a Python callable for `function`, and the type of its result."""
    names, result = lower_application(context, function, argument_types, extra_arguments)
    is_forwarding = result.operation is ir.Operation.CALL and not any(result.detail)
    if is_forwarding and result.operands[1:] == tuple(map(ir.build_name, names)):
        callee = result.operands[0]
        if not any(item.is_name and item.detail in names for item in callee.iterate_tree()):
            return callee.as_view(result), result.type
    return ir.build_lambda(names, result).as_view(result), result.type


def release_functions(context: Context, values: Sequence[Expression]) -> None:
    """Prepare the functions among `values` for any call that a helper may make."""
    for value in values:
        for origin in value.type.origins if value.type.form is Form.FUNCTION else ():
            if apply_to_unknown_arguments(context, origin, NATIVE).may_hold_handle():
                raise Unsupported("the function returns R objects")


def _name_function(context: Context, definition: Call) -> str:
    """Name an anonymous function after the variable that receives its results."""
    return context.get_temporary_name(definition, f"compute_{context.assigned_name or 'value'}")


def _is_delegated(context: Context, definition: Call) -> bool:
    functions = (call.function for call in iterate_calls(definition))
    reflective = sorted(_REFLECTIVE_FUNCTIONS.intersection(functions))
    reflective += ["{{"] * any(map(_is_embraced, iterate_calls(definition)))
    if reflective:
        reason = f"the function calls {reflective[0]}, which needs R's interpreter"
        context.facts.delegation_reasons[id(definition)] = reason
    return bool(reflective) or id(definition) in context.plan.delegated_functions


def _is_embraced(call: Call) -> bool:
    """rlang's `{{ x }}` captures the code of the argument `x`."""
    inner = call.arguments[0] if call.function == "{" and len(call.arguments) == 1 else None
    return is_call(inner, "{") and [type(item) for item in inner.arguments] == [Name]


def _get_inlined_body(function: Node) -> tuple[list[str], Node] | None:
    if not is_call(function, "function"):
        return None
    parameters, body = get_parameters(function), function.arguments[-1]
    while is_call(body, "{", "return") and len(body.arguments) == 1:
        body = body.arguments[0]
    is_plain = DOTS not in parameters and all(node == MISSING for node in parameters.values())
    inner_functions = (call for call in iterate_calls(body) if call.function == "function")
    is_simple = not is_call(body, "function") and all(map(_get_inlined_body, inner_functions))
    return (
        (list(parameters), body) if is_plain and is_simple and not needs_statements(body) else None
    )


def _build_call(function: Node, pairs: Sequence[tuple[str, Node]]) -> Call:
    arguments, keywords = tuple(n for _, n in pairs), tuple(key or None for key, _ in pairs)
    name = function.name if isinstance(function, Name) else get_string(function)
    if name:
        return Call(name, arguments, keywords)
    return Call("", (function, *arguments), (None, *keywords))
