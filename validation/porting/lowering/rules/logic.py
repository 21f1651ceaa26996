"""Comparisons and logical operators. Only a value that cannot be NA is a numpy boolean."""

from pysml._core.factor import format_level
from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.joins import Joiner
from ...analysis.types import Element, Form, Size, ValueType, make_type
from ...ir import Expression, Operation
from ..broadcasting import align_operands, apply_shape, infer_recycled_type
from ..context import Context
from ..conversions import (
    NONE,
    build_constant,
    build_nan,
    infer_elementwise_type,
    is_na_literal,
    relax,
    to_argument,
    to_float,
    to_literal,
)
from ..definitions import OPERATOR_HELPERS, needs_statements
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..masks import BOOLEAN, get_mask
from ..registry import RULES, SPECIAL_FORMS, CallSite, match_call, register
from .arithmetic import lower_operands

_PYTHON_BOOLEAN = BOOLEAN.update(is_numpy=False)
_NEGATED_OPERATORS = {"is": "is not", "is not": "is"}
_PLAIN_FORMS = (Form.SCALAR, Form.ARRAY, Form.SERIES, Form.MATRIX, Form.VECTOR)
_MAX_FIXED_INTEGER = 1e5  # R writes 100000 as "1e+05".


def _derive_identity(context: Context, name: str, *operands: Expression) -> Size:
    """Equal comparisons of the same values select equally many elements."""
    constants = tuple(item.detail for item in operands if item.is_literal)
    identities = (item.type.identity or item.type.value for item in operands if not item.is_literal)
    positions = tuple(item.is_literal for item in operands)
    return context.symbols.derive_size((name, constants, positions), *identities)


def _convert_comparands(name: str, left: Expression, right: Expression) -> list[Expression] | None:
    """Return the operands in forms that Python compares as R does."""
    if left.type.form not in _PLAIN_FORMS or right.type.form not in _PLAIN_FORMS:
        return None
    if left.type.is_number and right.type.is_number:
        return [left, right]
    if name not in ("==", "!=") or (left.type.is_nullable and right.type.is_nullable):
        return None
    operands = [left, right]
    for index, (value, other) in enumerate([(left, right), (right, left)]):
        is_label = value.type.is_whole and abs(value.type.number or 0) < _MAX_FIXED_INTEGER
        if other.type.element == "factor" and value.is_literal and is_label:
            operands[index] = build_constant(format_level(value.detail))
    return operands if {item.type.element for item in operands} <= {"character", "factor"} else None


@register(SPECIAL_FORMS, "== != < <= > >=")
def lower_comparison(context: Context, node: Call) -> Expression:
    name, (left, right) = node.function, lower_operands(context, node)
    identity = _derive_identity(context, name, left, right)
    comparands, plain = _convert_comparands(name, to_literal(left), to_literal(right)), None
    if comparands:
        plain = _build_boolean_operation(name, comparands[0], comparands[1], identity)
    is_nullable = left.type.is_nullable or right.type.is_nullable
    if plain and not is_nullable:
        return _select_form(context, node, plain)
    plain = plain and relax(plain)
    is_unordered = name not in ("==", "!=") and "factor" in (left.type.element, right.type.element)
    elements = make_type(Form.SCALAR, "logical", is_nullable or is_unordered)
    result_type = infer_recycled_type(left.type, right.type, elements).update(identity=identity)
    call = ir.build_call(f"base.{OPERATOR_HELPERS[name]}", left, right)
    return call.with_type(result_type, mask=plain if name != "!=" else None, condition=plain)


@register(SPECIAL_FORMS, "& |")
def lower_elementwise_logic(context: Context, node: Call) -> Expression:
    name, (left, right) = node.function, lower_operands(context, node)
    identity = _derive_identity(context, name, left, right)

    def combine(first: Expression | None, second: Expression | None) -> Expression | None:
        return _build_boolean_operation(name, first, second, identity) if first and second else None

    if left.type.is_mask and right.type.is_mask and (plain := combine(left, right)):
        return _select_form(context, node, plain)
    elements = make_type(Form.SCALAR, "logical", left.type.is_nullable or right.type.is_nullable)
    result_type = infer_recycled_type(left.type, right.type, elements).update(identity=identity)
    return ir.build_call(f"base.{OPERATOR_HELPERS[name]}", left, right).with_type(
        result_type,
        mask=combine(get_mask(left), get_mask(right)),
        condition=combine(_get_condition(left), _get_condition(right)),
    )


def _build_boolean_operation(
    name: str, left: Expression, right: Expression, identity: Size
) -> Expression | None:
    """Build a Python operator. Its `relaxed` form may have row labels that R's value lacks."""

    def build(first: Expression, second: Expression) -> Expression | None:
        if not (aligned := align_operands(first, second)):
            return None
        is_numpy = aligned[2].form not in (Form.SCALAR, Form.VECTOR)
        result_type = apply_shape(aligned[2], BOOLEAN).update(identity=identity, is_numpy=is_numpy)
        return ir.build_binary(name, *aligned[:2]).with_type(result_type)

    result = build(left, right)
    if result is None or not (left.relaxed or right.relaxed):
        return result
    relaxed = build(relax(left), relax(right))
    is_same_form = relaxed and relaxed.type.form is result.type.form
    return relaxed if is_same_form else result.with_type(result.type, relaxed=relaxed)


def _select_form(context: Context, node: Call, plain: Expression) -> Expression:
    return plain if context.is_name_observed(node) else relax(plain)


def _get_condition(value: Expression) -> Expression | None:
    return value if value.type.is_mask else value.condition


def _negate(value: Expression) -> Expression | None:
    result_type = value.type.update(identity=None, constant=None)
    if not value.type.is_scalar:
        if not value.type.is_numpy:
            return None
        relaxed = value.relaxed and _negate(value.relaxed)
        callee = value.operands[0] if value.operation is Operation.CALL else value
        is_na_test = callee.operation is Operation.ATTRIBUTE and callee.detail == "isna"
        negation = ir.build_unary("~", value)
        if is_na_test:
            negation = ir.build_method(callee.operands[0], "notna", *value.operands[1:])
        return negation.with_type(result_type, relaxed=relaxed)
    if value.operation is Operation.BINARY and value.detail in _NEGATED_OPERATORS:
        negation = ir.build_binary(_NEGATED_OPERATORS[value.detail], *value.operands)
        return negation.with_type(_PYTHON_BOOLEAN)
    return ir.build_unary("not", value).with_type(_PYTHON_BOOLEAN)


@register(SPECIAL_FORMS, "!")
def lower_not(context: Context, node: Call) -> Expression:
    (operand,) = lower_operands(context, node)
    identity = _derive_identity(context, "!", operand)
    if operand.type.is_mask and (plain := _negate(operand)):
        return plain.with_type(plain.type.update(identity=identity))
    elements = make_type(Form.SCALAR, "logical", operand.type.is_nullable)
    result_type = infer_elementwise_type(operand.type, elements).update(identity=identity)
    condition = operand.condition and _negate(operand.condition)
    return ir.build_call("base.logical_not", operand).with_type(result_type, condition=condition)


@register(SPECIAL_FORMS, "&& ||")
def lower_scalar_logic(context: Context, node: Call) -> Expression:
    if needs_statements(node.arguments[1]):
        raise Unsupported("the second operand needs statements")
    left, right = lower_operands(context, node)
    symbol = "and" if node.function == "&&" else "or"
    if all(item.type.is_mask and item.type.is_scalar for item in (left, right)):
        return ir.build_binary(symbol, left, right).with_type(_PYTHON_BOOLEAN)
    conditions = [_get_condition(item) if item.type.is_scalar else None for item in (left, right)]
    # Where R's result is not NA, it is the same for either value of an operand that is NA.
    condition = (
        None
        if None in conditions or context.facts.effects.has_effects(node.arguments[1])
        else ir.build_binary(symbol, *conditions).with_type(_PYTHON_BOOLEAN)
    )
    call = ir.build_call(f"base.scalar_{symbol}", left, ir.build_lambda((), right))
    result_type = make_type(Form.SCALAR, "logical", left.type.is_nullable or right.type.is_nullable)
    return call.with_type(result_type.update(is_numpy=False), condition=condition)


@register(SPECIAL_FORMS, "%in%")
def lower_membership(context: Context, node: Call) -> Expression:
    value, table = lower_operands(context, node)
    value_type, table_type = value.type, table.type
    is_numeric = value_type.is_number and table_type.is_number
    is_text = {value_type.element, table_type.element} <= {"character", "factor"}
    identity = _derive_identity(context, "%in%", value, table)
    if (is_numeric or is_text) and not table_type.is_nullable and table_type.is_vector:
        if value_type.is_scalar and table.items and (is_numeric or not value_type.is_nullable):
            return ir.build_binary("in", value, to_argument(table)).with_type(_PYTHON_BOOLEAN)
        is_column = value_type.form is Form.SERIES and value_type.has_names is False
        if (
            is_column
            and table_type.form in (Form.ARRAY, Form.SERIES)
            and value_type.element != "logical" != table_type.element
        ):
            result_type = apply_shape(value_type, BOOLEAN).update(identity=identity)
            return ir.build_method(value, "isin", to_argument(table)).with_type(result_type)
    length = value_type.length if value_type.is_vector else None
    result_type = BOOLEAN.to_form(Form.ARRAY, length, identity=identity)
    return ir.build_call("base.is_in", value, to_argument(table)).with_type(result_type)


@register(SPECIAL_FORMS, "is.null")
def lower_is_null(context: Context, node: Call) -> Expression:
    value = context.lower(node.arguments[0])
    if value.is_literal:
        return build_constant(value.detail is None)
    return ir.build_binary("is", value, NONE).with_type(_PYTHON_BOOLEAN)


@register(RULES, "is.na is.nan is.finite is.infinite")
def lower_is_na(site: CallSite) -> Expression:
    value = site.first
    identity = _derive_identity(site.context, site.name, value)
    if site.name == "is.na" and value.type.form in _PLAIN_FORMS:
        plain = _build_na_test(value, identity)
        is_column = relax(value).type.form is not value.type.form
        return plain.with_type(
            plain.type, relaxed=_build_na_test(relax(value), identity) if is_column else None
        )
    return site.call_helper(infer_elementwise_type(value.type, BOOLEAN))


def _build_na_test(value: Expression, identity: Size) -> Expression:
    form = value.type.form
    call = (
        ir.build_method(value, "isna") if form is Form.SERIES else ir.build_call("pd.isna", value)
    )
    is_numpy = form not in (Form.SCALAR, Form.VECTOR)
    return call.with_type(
        apply_shape(value.type, BOOLEAN).update(identity=identity, is_numpy=is_numpy)
    )


@register(RULES, "isTRUE isFALSE identical anyNA inherits setequal is.numeric is.integer is.list")
@register(RULES, "is.double is.character is.logical is.factor is.ordered is.vector is.atomic")
@register(RULES, "is.matrix is.array is.data.frame is.function")
def lower_predicate(site: CallSite) -> Expression:
    """A Python int may be R's double, and a float with NA its integer, so the type decides."""
    value_type = site.first.type
    is_known = site.first.is_name and value_type.element in ("integer", "double")
    if is_known and site.name in ("is.integer", "is.double"):
        return build_constant(site.name == f"is.{value_type.element}")
    if site.name == "identical":
        kinds = {item.type.element for item in site.arguments.values()}
        if kinds == {"integer", "double"}:
            return build_constant(False)
        for name, item in site.arguments.items():
            if len(kinds) == 1 and item.type.element in ("integer", "double"):
                site.arguments[name] = to_float(item)
    return site.call_helper(_PYTHON_BOOLEAN)


@register(SPECIAL_FORMS, "ifelse")
def lower_ifelse(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "test", "yes", "no")
    if len(matched) < 3:
        return lower_helper_call(context, node, "ifelse")
    test, yes, no = lower_operands(
        context, Call.from_arguments("", *(matched[n] for n in ("test", "yes", "no")))
    )
    is_lazy = [context.facts.effects.has_effects(matched[name]) for name in ("yes", "no")]
    if is_na_literal(yes) and no.type.is_count:
        yes = build_nan()
    if is_na_literal(no) and yes.type.element in ("double", "integer", "numeric"):
        no = build_nan()
    choices = [i.type if i.type.is_scalar else i.type.to_form(Form.SCALAR) for i in (yes, no)]
    elements = Joiner(context.symbols).join_types(choices[0], choices[1])
    if not any(is_lazy) and (plain := build_plain_choice(test, yes, no, elements)):
        return plain
    values = [
        ir.build_call("base.delay", ir.build_lambda((), item)) if is_delayed else item
        for item, is_delayed in zip((yes, no), is_lazy, strict=True)
    ]
    # The result is logical if the test is empty or all NA, whatever the choices are.
    is_certain = test.type.is_mask and test.type.minimum_length > 0
    is_filled = all(item.type.minimum_length > 0 for item in (yes, no))
    element: Element | None = None
    if elements.element == "logical" or (is_certain and elements.element == "character"):
        element = elements.element
    elif is_certain and elements.storage:
        element = "numeric"
    is_nullable = not (is_certain and is_filled) or elements.is_nullable
    result = make_type(Form.SCALAR, element, is_nullable)
    return ir.build_call("base.ifelse", test, *values).with_type(
        infer_elementwise_type(test.type, result)
    )


def build_plain_choice(
    test: Expression, yes: Expression, no: Expression, elements: ValueType
) -> Expression | None:
    shape = test.type
    if not shape.is_mask or elements.element not in ("double", "integer", "numeric", "character"):
        return None
    if all(item.type.is_scalar for item in (test, yes, no)):
        choice = ir.build(Operation.CONDITIONAL, None, test, yes, no)
        return choice.with_type(elements)
    is_unnamed = shape.form is Form.ARRAY or (
        shape.form is Form.SERIES and shape.has_names is False
    )
    if not is_unnamed or not all(
        item.type.is_scalar or (item.type.is_vector and item.type.has_length(shape.length))
        for item in (yes, no)
    ):
        return None
    if elements.element == "character":
        if elements.is_nullable:
            return None
        return ir.build_call("np.where", relax(test), yes, no).with_type(
            elements.to_form(Form.ARRAY, shape.length)
        )
    if elements.element != "integer" and "float" not in (yes.type.storage, no.type.storage):
        yes, no = (to_float(item) if item.is_literal or item is yes else item for item in (yes, no))
    storage = "float" if elements.element != "integer" else elements.storage
    result_type = elements.to_form(Form.ARRAY, shape.length, storage=storage)
    choices = map(to_literal, (yes, no))
    return ir.build_call("np.where", relax(test), *choices).with_type(result_type)
