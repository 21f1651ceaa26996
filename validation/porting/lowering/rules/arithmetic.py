"""Arithmetic operators."""

import math
import operator
from collections.abc import Callable
from itertools import product

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.types import (
    MATRIX_FORMS,
    MAX_INTEGER,
    NATIVE,
    Element,
    Form,
    Size,
    ValueType,
    make_type,
)
from ...ir import Expression
from ..broadcasting import align_operands, apply_shape, infer_recycled_type
from ..context import Context
from ..conversions import (
    build_integer,
    build_number,
    infer_elementwise_type,
    infer_negated_type,
    relax,
    to_array,
    to_float,
    to_int,
    to_literal,
)
from ..definitions import OPERATOR_HELPERS
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, check_native, register

_MAX_EXACT_INTEGER = 2**53
_PYTHON_OPERATORS = {"^": "**", "%%": "%", "%/%": "//"}
_INTERVAL_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "%/%": operator.floordiv,
}


def lower_operands(context: Context, node: Call) -> list[Expression]:
    """Lower the operands of an operator, which must be data."""
    operands = [context.lower(argument) for argument in node.arguments]
    check_native(operands)
    foreign_count = sum(item.type.form is Form.FOREIGN for item in operands)
    # ggplot2 and other packages overload `+`.
    if (foreign_count == 2 and node.function == "+") or (
        foreign_count and context.handle_node is node
    ):
        raise Unsupported("the operands are R objects")
    return operands


@register(SPECIAL_FORMS, "+ - * / ^ %% %/%")
def lower_arithmetic(context: Context, node: Call) -> Expression:
    operands = lower_operands(context, node)
    if len(operands) == 2:
        return build_arithmetic(context, node.function, *operands)
    if node.function == "-":
        return _build_negation(operands[0])
    return build_arithmetic(context, "*", operands[0], build_number(1, is_integer=True))


def build_arithmetic(
    context: Context, name: str, left: Expression, right: Expression
) -> Expression:
    """Build R's binary operator `name`."""
    elements = _infer_elements(name, left.type, right.type)
    if column := _build_column_arithmetic(context, name, left, right):
        return column
    may_overflow = name in "+-*" and max(-elements.low, elements.high) > MAX_INTEGER
    is_checked = may_overflow and elements.element != "double"
    is_numeric = left.type.is_number and right.type.is_number
    aligned = align_operands(left, right) if is_numeric and not is_checked else None
    if aligned and (plain := _build_plain(name, *aligned, elements)):
        return plain
    if elements.element == "integer" and name not in ("%%", "/", "^"):
        return _build_integer_operation(name, left, right, elements)
    if elements.element != "double" or name not in "/^":
        elements = elements.make_nullable() if is_checked else elements
        is_float = "float" in (left.type.storage, right.type.storage)
        elements = elements if is_float else elements.update(element="numeric", storage="number")
    result_type = infer_recycled_type(left.type, right.type, elements)
    if context.facts.has_dates and name in "+-" and not (left.type.storage and right.type.storage):
        result_type = NATIVE
    if "factor" in (left.type.element, right.type.element):  # R's result is logical NA.
        result_type = NATIVE
    return ir.build_call(f"base.{OPERATOR_HELPERS[name]}", left, right).with_type(result_type)


def _build_integer_operation(
    name: str, left: Expression, right: Expression, elements: ValueType
) -> Expression:
    """Overflow and division by zero give NA, even if Python holds an operand as a float."""
    if max(-elements.low, elements.high) > MAX_INTEGER:
        low, high = max(elements.low, -MAX_INTEGER), min(elements.high, MAX_INTEGER)
        elements = elements.make_nullable().update(low=low, high=high, value=None, bound=None)
    result_type = infer_recycled_type(left.type, right.type, elements.update(is_finite=True))
    helper = f"base.integer_{OPERATOR_HELPERS[name]}"
    return ir.build_call(helper, to_literal(left), to_literal(right)).with_type(result_type)


def _build_column_arithmetic(
    context: Context, name: str, left: Expression, right: Expression
) -> Expression | None:
    """Compute with the vector of a matrix that has one column, such as a matrix product."""
    if not (left.flattened or right.flattened):
        return None
    first, second = left.flattened or left, right.flattened or right
    is_conformable = (
        first.type.is_scalar or second.type.is_scalar or first.type.has_length(second.type.length)
    )
    if not is_conformable or not {first.type.form, second.type.form} <= {Form.SCALAR, Form.ARRAY}:
        return None
    vector = build_arithmetic(context, name, first, second)
    return _build_column(vector) if vector.type.form is Form.ARRAY else None


def _build_column(vector: Expression) -> Expression:
    column_type = vector.type.to_form(Form.MATRIX, vector.type.length, width=Size.from_constant(1))
    return ir.build_subscript(vector, ir.build_slice(), None).with_type(
        column_type, flattened=vector
    )


def _infer_elements(name: str, left: ValueType, right: ValueType) -> ValueType:
    """Return the type of one element of the result."""
    kinds = {left.element, right.element}
    element: Element = "numeric"
    if name in "/^" or "double" in kinds:
        element = "double"
    elif kinds <= {"integer", "logical"}:
        element = "integer"
    is_nonzero = right.low > 0 or right.high < 0
    is_finite = left.is_finite and right.is_finite
    is_defined = {
        "^": left.low >= 0 or right.is_whole,
        "/": is_finite and (is_nonzero or left.low > 0),
        "%%": is_finite and is_nonzero,
        "%/%": is_finite and is_nonzero,
    }.get(name, is_finite)
    if name in ("/", "%/%"):
        is_finite = is_finite and is_nonzero
    elif name == "^":
        is_finite = is_finite and (right.low >= 0 or left.low > 0)
    low, high = _infer_interval(name, left, right)
    if name in ("*", "^") and all(map(_is_bounded, (left, right))):
        is_finite = is_finite and math.isfinite(high)
    is_whole = left.is_whole and right.is_whole and name != "/" and (name != "^" or right.low >= 0)
    is_whole = is_whole or name == "%/%" or (low == high and math.isfinite(low) and low == int(low))
    result = make_type(
        Form.SCALAR, element, left.is_nullable or right.is_nullable or not is_defined
    )
    value, bound = _infer_sizes(name, left, right)
    if is_whole and low == high and abs(low) < _MAX_EXACT_INTEGER:
        value = Size.from_constant(int(low))
    return result.update(
        is_finite=is_finite, is_whole=is_whole, low=low, high=high, value=value, bound=bound
    )


def _is_bounded(operand: ValueType) -> bool:
    return math.isfinite(operand.low) and math.isfinite(operand.high)


def _infer_interval(name: str, left: ValueType, right: ValueType) -> tuple[float, float]:
    unbounded = -math.inf, math.inf
    if name == "%%":
        return (0, right.high) if right.low > 0 else unbounded
    if name == "^" and left.low < 0:
        if right.number is None or right.number % 2:
            return unbounded
        left = left.update(low=0, high=max(-left.low, left.high))
    if name in ("/", "%/%") and right.low <= 0 <= right.high:
        return (0, math.inf) if left.low >= 0 and right.low >= 0 else unbounded
    try:
        pairs = product((left.low, left.high), (right.low, right.high))
        corners = [_INTERVAL_OPERATORS[name](*pair) for pair in pairs]
    except (OverflowError, ValueError):
        corners = [math.nan]
    if any(map(math.isnan, corners)):
        return (0, math.inf) if name != "-" and min(left.low, right.low) >= 0 else unbounded
    return min(corners), max(corners)


def _infer_sizes(name: str, left: ValueType, right: ValueType) -> tuple[Size | None, Size | None]:
    """Return the symbolic value of the result, and its upper bound."""
    if name == "+" and left.number is not None:
        left, right = right, left
    limit = left.value or left.bound
    if name in "+-" and right.is_whole and (number := right.number) is not None:
        offset = int(number) * (1 if name == "+" else -1)
        return left.value and left.value.shift(offset), limit and limit.shift(offset)
    is_smaller = {"-": right.low >= 0, "*": 0 <= right.low <= right.high <= 1 and left.low >= 0}
    if is_smaller.get(name, name in ("/", "%/%") and right.low >= 1 and left.low >= 0):
        return None, limit
    is_fraction = name == "*" and 0 <= left.low <= left.high <= 1 and right.low >= 0
    return None, (right.value or right.bound) if is_fraction else None


def _build_plain(
    name: str, left: Expression, right: Expression, shape: ValueType, elements: ValueType
) -> Expression | None:
    """Return the Python operator, if it has R's result."""
    if not _has_plain_operator(name, left.type, right.type):
        return None
    if left.type.storage == "bool" and (right.type.storage == "bool" or name not in "+-*/"):
        left = to_int(left)
    if right.type.storage == "bool" and name not in "+-*/":
        right = to_int(right)
    if not shape.is_scalar or elements.element == "double":
        left, right = to_literal(left), to_literal(right)
    symbol, storages = _PYTHON_OPERATORS.get(name, name), {left.type.storage, right.type.storage}
    relaxed = None
    if "float" not in storages and name != "/":
        exact = elements.update(storage="number" if "number" in storages else "int")
        is_safe = _is_exact_as_int(name, left.type, right.type, elements)
        # `pysml.r.base` takes one of numpy's integers for R's, so only Python's can be a double.
        is_python_int = shape.is_scalar and all(map(_is_python_int, (left, right)))
        if elements.element != "double" or (is_safe and is_python_int):
            elements = exact
        else:
            if is_safe and elements.is_whole:
                relaxed = ir.build_binary(symbol, relax(left), relax(right))
                relaxed = relaxed.with_type(apply_shape(shape, exact))
            left, right = _convert_one_to_float(left, right)
    is_numpy = left.type.is_numpy or right.type.is_numpy
    result = ir.build_binary(symbol, left, right)
    if not (is_numpy and shape.is_numpy) and not _is_safe_in_python(name, left.type, right.type):
        is_numpy, result = (
            True,
            ir.build_call(f"np.{'divide' if name == '/' else 'power'}", left, right),
        )
    result_type = apply_shape(shape, elements.update(is_numpy=is_numpy)).update(
        is_numpy=is_numpy and (shape.is_scalar or shape.is_numpy)
    )
    return result.with_type(result_type, relaxed=relaxed)


def _has_plain_operator(name: str, left: ValueType, right: ValueType) -> bool:
    if name in ("%%", "%/%"):
        is_exact = right.is_whole and right.low > 0 and not right.is_nullable
        return is_exact and (name == "%%" or left.is_finite)
    if name == "^" and left.low < 0:
        # R has NaN, and C has not, for powers such as `(-Inf)^0.3` and `(-2)^Inf`.
        return right.is_finite and (right.is_whole or left.is_finite)
    return True


def _is_python_int(operand: Expression) -> bool:
    return not operand.type.is_numpy and operand.type.element != "numeric"


def _is_exact_as_int(name: str, left: ValueType, right: ValueType, result: ValueType) -> bool:
    """Return whether 64-bit integers cannot overflow, and have no negative exponent."""
    is_bounded = max(-result.low, result.high) <= _MAX_EXACT_INTEGER
    if name in "+-":
        # Adding a small number can only overflow after billions of repetitions.
        return is_bounded or any(max(-t.low, t.high) <= MAX_INTEGER for t in (left, right))
    return name in ("%%", "%/%") or (is_bounded and (name != "^" or right.low >= 0))


def _convert_one_to_float(left: Expression, right: Expression) -> tuple[Expression, Expression]:
    if right.is_literal or (right.type.is_scalar and not left.is_literal):
        return left, to_float(right)
    return to_float(left), right


def _is_safe_in_python(name: str, left: ValueType, right: ValueType) -> bool:
    """Python's own numbers raise an error or become complex where R gives Inf or NaN."""
    if not (left.is_scalar or left.form is Form.VECTOR) or not (
        right.is_scalar or right.form is Form.VECTOR
    ):
        return True
    if name == "/":
        return left.is_numpy or right.is_numpy or right.low > 0 or right.high < 0
    is_huge = _is_bounded(left) and max(-left.low, left.high) > 1e75
    is_small_power = right.is_whole and 0 <= right.low <= right.high <= 4 and not is_huge
    is_bounded_power = left.low > 0 and left.high <= 1e3 and max(-right.low, right.high) <= 100
    return name != "^" or left.is_numpy or right.is_numpy or is_small_power or is_bounded_power


def _build_negation(operand: Expression) -> Expression:
    old = operand.type
    if to_literal(operand).is_literal and old.number:
        build = build_integer if old.element == "integer" else build_number
        literal = build(-to_literal(operand).detail)
        return literal.with_type(literal.type, negated=operand)
    if old.is_number and old.element != "logical":
        return ir.build_unary("-", operand).with_type(infer_negated_type(old), negated=operand)
    elements = make_type(Form.SCALAR, "numeric", old.is_nullable)
    return ir.build_call("base.negate", operand).with_type(infer_elementwise_type(old, elements))


@register(SPECIAL_FORMS, "%*%")
def lower_matrix_product(context: Context, node: Call) -> Expression:
    left, right = lower_operands(context, node)
    first, second = left.type, right.type
    elements = _infer_elements("*", first, second).update(low=-math.inf, high=math.inf)
    elements = elements.update(element="double", storage="float", value=None, bound=None)
    is_float = first.is_number and second.is_number and "float" in (first.storage, second.storage)
    is_vector = second.form in (Form.ARRAY, Form.SERIES)
    # A matrix with one column takes a vector as a row.
    is_column = is_vector and first.width is not None and first.width.minimum > 1
    if is_float and first.form is Form.MATRIX and (second.form is Form.MATRIX or is_column):
        product = ir.build_binary("@", left, to_array(right))
        if not is_column:
            return product.with_type(
                elements.to_form(Form.MATRIX, first.length, width=second.width)
            )
        return _build_column(product.with_type(elements.to_form(Form.ARRAY, first.length)))
    has_no_names = all(t.form is Form.MATRIX or t.is_vector for t in (first, second))
    result_type = elements.to_form(
        Form.MATRIX if has_no_names else Form.NATIVE,
        first.length if has_no_names and first.form in MATRIX_FORMS else None,
    )
    return ir.build_call("base.matmul", left, right).with_type(result_type)
