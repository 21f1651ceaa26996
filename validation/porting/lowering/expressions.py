"""The lowering of an expression, natively if a rule applies and by delegation otherwise."""

import math

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, IntegerConstant, Name, Node, deparse

from .. import ir
from ..analysis.scopes import DOTS, MISSING, is_call, iterate_calls, iterate_read_names
from ..analysis.types import NATIVE, R_FORMS, Form, Size, make_type
from ..ir import Expression
from .columns import drop_row_labels
from .context import Context, Sink
from .conversions import NONE, build_constant, build_integer, build_nan, build_number
from .definitions import (
    OPERATOR_HELPERS,
    lower_definition,
    lower_function_name,
    needs_statements,
    release_functions,
)
from .delegation import delegate_expression, pair_with_r_fit
from .errors import NotDelegable, Unsupported
from .evaluation_order import order_operands
from .function_calls import convert_keywords, lower_function_call
from .registry import (
    IGNORED_ARGUMENT,
    METHOD_FORMS,
    RULES,
    SPECIAL_FORMS,
    STATEMENT_FORMS,
    ZERO_BASED_FUNCTIONS,
    CallSite,
    check_native,
    find_helper,
    get_function_key,
    has_r_signature,
    list_arguments,
    list_parameters,
    lower_dots,
    match_call,
)
from .s3 import lower_dispatch

_NA = ir.build_name("pd.NA").with_type(make_type(Form.SCALAR, "logical", is_numpy=False))
_CONSTANTS = {
    "T": build_constant(True),
    "F": build_constant(False),
    "pi": ir.build_name("np.pi").with_type(build_number(math.pi).type),
    "NaN": build_nan(),
    "NA_real_": build_nan(),
    "NA_integer_": build_nan().with_type(make_type(Form.SCALAR, "integer", is_numpy=False)),
    **{
        name: ir.build_name(f"base.{name.replace('.', '_')}").with_type(
            make_type(Form.ARRAY, "character", False, length=Size.from_constant(length)),
            aliases=ir.SHARED,
        )
        for name, length in {
            "letters": 26,
            "LETTERS": 26,
            "month.name": 12,
            "month.abb": 12,
        }.items()
    },
    "NA_character_": ir.build_call("base.as_character", _NA).with_type(
        make_type(Form.VECTOR, "character", length=Size.from_constant(1))
    ),
}
# With the parameters of R's methods that the helper lacks.
_DOTS_IGNORING_FUNCTIONS = {
    "as.matrix": ("rownames.force",),
    "cut": ("start.on.monday",),
    "relevel": (),
}
# These ignore the class and the attributes of a result of `dist`.
_DISTANCE_READERS = {
    *("as.numeric", "as.vector", "c", "cor", "length", "max", "mean", "median", "min", "quantile"),
    *("range", "sd", "sum"),
}
_CALLABLE_FORMS = (Form.FUNCTION, Form.NATIVE, *R_FORMS)


def lower_expression(context: Context, node: Node) -> Expression:
    """Return the IR of `node`. Statements that must precede it are emitted."""
    if isinstance(node, Constant):
        return _lower_constant(node)
    activation = context.activation
    statement_count = len(activation.block)
    try:
        if isinstance(node, Name):
            return _lower_name(context, node.name)
        value = _lower_call(context, node)
    except Unsupported:
        actions = {statement.action for statement in activation.block[statement_count:]}
        if actions - {ir.Action.COMMENT, ir.Action.DEFINE}:
            raise NotDelegable("a part of it is a statement") from None
        for statement in activation.block[statement_count:]:
            if statement.action is ir.Action.DEFINE:
                del activation.state[statement.detail.name]
        del activation.block[statement_count:]
        return delegate_expression(context, node)
    if value.type.form is Form.OBJECT and not value.type.origins:
        return pair_with_r_fit(context, node, value)
    is_computed = value.operation is not ir.Operation.SUBSCRIPT and not value.is_name
    return drop_row_labels(value) if is_computed and context.is_name_observed(node) else value


def find_function_variable(context: Context, name: str) -> Expression | None:
    """Return the script's variable that a call of `name` refers to. R skips non-functions."""
    if "::" in name:
        return None
    has_package = bool(context.find_package(name))

    def is_callable(value: Expression | None) -> bool:
        if value is None or value.type.form not in _CALLABLE_FORMS:
            return False
        origins = map(context.facts.nodes.get, value.type.collect_origins())
        is_defined = any(isinstance(node, Call) and node.function == "function" for node in origins)
        return value.type.form is Form.FUNCTION or is_defined or not has_package

    is_local = name in context.state or any(name in item for item in context.activation.overlays)
    if (is_local or not context.scope.parent) and is_callable(value := context.read_variable(name)):
        return value
    if is_callable(value := context.read_outer_variable(name)):
        if name in context.scope.local_names:
            context.rename_local_variable(name)
        return value
    return None


def _lower_constant(node: Constant) -> Expression:
    value = node.value
    if value is None:
        return NONE
    if isinstance(value, (str, bool)):
        return build_constant(value)
    if isinstance(node, IntegerConstant):
        return build_integer(int(value))
    return _NA if math.isnan(value) else build_number(value)


def _lower_name(context: Context, name: str) -> Expression:
    if name.startswith("..") or name == MISSING.name:
        raise NotDelegable("it uses the function's dots")
    if value := context.read_variable(name) or _CONSTANTS.get(name):
        return value
    if not (context.trace.has_run or context.scope.parent or context.find_package(name)):
        return ir.build_name(context.names[name])  # An exercise may leave it to the reader.
    return lower_function_name(context, name)


def _lower_call(context: Context, node: Call) -> Expression:
    if node.function == "function":
        return lower_definition(context, node)
    if not node.function and (body := _find_piped_step(node)):
        with context.overlay_names({".": context.lower(node.arguments[1])}):
            return context.lower(body)
    if not node.function:
        callee = context.lower(node.arguments[0])
        call = context.synthesize(
            (id(node), "arguments"), lambda: Call("", node.arguments[1:], node.keywords[1:])
        )
        return lower_function_call(context, call, callee)
    if variable := find_function_variable(context, node.function):
        return lower_function_call(context, node, variable)
    if id(node) in context.plan.delegated_calls:
        raise Unsupported("it draws on a figure of R's")
    key = get_function_key(context, node.function)
    if dispatch := lower_dispatch(context, node, key):
        return dispatch
    for lower_method in METHOD_FORMS.get(key, ()):
        if method_call := lower_method(context, node):
            return method_call
    if key in OPERATOR_HELPERS or not (key in SPECIAL_FORMS or key in STATEMENT_FORMS):
        node = order_operands(context, node)
    if key in SPECIAL_FORMS:
        return SPECIAL_FORMS[key](context, node)
    if key in STATEMENT_FORMS:
        return lower_through_variable(context, node)
    return lower_helper_call(context, node, key)


def _find_piped_step(call: Call) -> Node | None:
    """Return the body of `(function(.) body)(value)`, if `value` can stand in place of the dot."""
    callee = call.arguments[0]
    function = callee.arguments[0] if is_call(callee, "(") else None
    if (
        not is_call(function, "function")
        or function.keywords != (".", None)
        or call.keywords[1:] != (None,)
    ):
        return None
    body = function.arguments[-1]
    body = body.arguments[0] if is_call(body, "{") and len(body.arguments) == 1 else body
    has_function = any(item.function in ("function", "{") for item in iterate_calls(body))
    is_used_once = isinstance(body, Call) and body.arguments.count(Name(".")) == 1
    is_used_once &= sum(name == "." for name in iterate_read_names(body)) == 1
    is_repeatable = isinstance(call.arguments[1], Name)
    return (
        body
        if (is_used_once or is_repeatable) and not (has_function or needs_statements(body))
        else None
    )


def lower_through_variable(context: Context, node: Call) -> Expression:
    """Emit `node` as statements, and return the variable that has its value."""
    if context.activation.overlays:
        raise Unsupported("a statement cannot see the names of the expression around it")
    if node.function == "<-" and isinstance(target := node.arguments[0], Name):
        context.lower_statement(node)
        return context.lower(target)
    name = context.get_temporary_name(node, "result")
    context.scope.local_names.add(name)
    context.lower_statement(node, Sink("assign", name))
    return context.read_variable(name) or NONE


def lower_helper_call(context: Context, node: Call, key: str, helper: str = "") -> Expression:
    """Lower a call of a function that `pysml.r` has with R's arguments."""
    if not (helper := helper or find_helper(key) or ""):
        raise Unsupported(f"{key} has no native translation")
    if Name(DOTS) in node.arguments and DOTS not in list_parameters(helper):
        return _lower_forwarding_call(context, node, key, helper)
    matched, dots = _match_helper_call(context, node, key, helper)
    # Arguments are lowered in the order in which they are written.
    names = {id(argument): name for name, argument in matched.items()}
    arguments = {names[id(n)]: context.lower(n) for n in node.arguments if id(n) in names}
    site = CallSite(context, node, key, helper, arguments, lower_dots(context, dots))
    if key in _DISTANCE_READERS:
        site.arguments = {name: _unwrap_distances(value) for name, value in arguments.items()}
        site.dots = [(keyword, _unwrap_distances(value)) for keyword, value in site.dots]
    operands = [*site.arguments.values(), *site.values]
    check_native(operands)
    if context.handle_node is node and any(item.type.form is Form.FOREIGN for item in operands):
        raise Unsupported("the operand is an R object")
    release_functions(context, operands)
    if key in ZERO_BASED_FUNCTIONS and Name(DOTS) in node.arguments:
        raise Unsupported("its rule needs all the arguments")
    if key not in RULES or Name(DOTS) in node.arguments:
        return site.call_helper(NATIVE)
    return RULES[key](site)


def _unwrap_distances(value: Expression) -> Expression:
    """Return the vector of a result of `dist`, and any other `value` unchanged."""
    if value.type.form is not Form.OBJECT or value.type.r_class != "dist":
        return value
    vector = ir.build_attribute(value, "values")
    return vector.with_type(make_type(Form.ARRAY, "double"), aliases=ir.SHARED)


def _match_helper_call(
    context: Context, node: Call, key: str, helper: str
) -> tuple[dict[str, Node], list[tuple[str, Node]]]:
    """Match the arguments, and omit the further ones if R's function never evaluates them."""
    if key not in _DOTS_IGNORING_FUNCTIONS:
        return match_call(node, *list_parameters(helper))
    matched, others = match_call(node, *list_parameters(helper), DOTS)
    effective_names = _DOTS_IGNORING_FUNCTIONS[key]
    for keyword, argument in others:
        if any(name.startswith(keyword) for name in effective_names):
            raise Unsupported(f"{key} has an unknown argument")
        context.emit_comment(IGNORED_ARGUMENT.format(keyword or deparse(argument)))
    return matched, []


def _lower_forwarding_call(context: Context, node: Call, key: str, helper: str) -> Expression:
    """Lower a call such as `mean(x, ...)`, whose other arguments Python matches at run time."""
    arguments = list_arguments(node)
    later_keywords = node.keywords[node.arguments.index(Name(DOTS)) + 1 :]
    if key in ZERO_BASED_FUNCTIONS or not (has_r_signature(helper) and all(later_keywords)):
        raise Unsupported("Python would match the forwarded arguments differently")
    parameters = list_parameters(helper)
    if any(to_python_name(keyword) not in parameters for keyword, _ in arguments if keyword):
        raise Unsupported(f"{key} has an unknown argument")
    pairs = convert_keywords(lower_dots(context, arguments))
    operands = [value for _, value in pairs]
    check_native(operands)
    release_functions(context, operands)
    return ir.build_general_call(helper, pairs).as_view(*operands)
