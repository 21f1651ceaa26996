"""Conversions between the Python forms of one R value."""

import math

from .. import ir
from ..analysis.types import NULL, Form, Size, ValueType, make_count_type, make_type
from ..ir import Expression, Operation

_MAX_INT_LITERAL = 1e15
COLUMN = "column"  # The `r_class` of a Series that `pysml.r.base` recognizes as having no names.
NONE = ir.to_expression(None).with_type(NULL)


def build_number(value: float, is_integer: bool = False) -> Expression:
    """Build an R double or integer. A whole one is a Python int."""
    is_finite = math.isfinite(value)
    is_whole = is_finite and value == int(value) and abs(value) < _MAX_INT_LITERAL
    value_type = make_type(Form.SCALAR, "integer" if is_integer else "double", False).update(
        storage="int" if is_whole else "float",
        is_numpy=False,
        is_finite=is_finite,
        is_whole=is_whole,
        low=value,
        high=value,
        value=Size.from_constant(int(value)) if is_whole else None,
    )
    if not is_finite:
        infinity = ir.build_name("np.inf")
        return (infinity if value > 0 else ir.build_unary("-", infinity)).with_type(value_type)
    return ir.to_expression(int(value) if is_whole else value).with_type(value_type)


def build_integer(value: int) -> Expression:
    """Build R's integer literal. `pysml.r.base` takes a Python int for a double."""
    literal = build_number(value, is_integer=True)
    call = ir.build_call("np.int64", literal)
    return call.with_type(literal.type.update(is_numpy=True), relaxed=literal)


def to_literal(value: Expression) -> Expression:
    """Return the plain literal if `value` is R's integer literal, and otherwise `value`."""
    return value.relaxed if value.relaxed and value.relaxed.is_literal else value


def build_constant(value: str | bool) -> Expression:
    value_type = make_type(
        Form.SCALAR, "logical" if isinstance(value, bool) else "character", False
    )
    return ir.to_expression(value).with_type(value_type.update(is_numpy=False, constant=value))


def build_nan() -> Expression:
    return ir.build_name("np.nan").with_type(make_type(Form.SCALAR, "double", is_numpy=False))


def is_na_literal(value: Expression) -> bool:
    return value == ir.build_name("pd.NA")


def build_string_array(strings: Expression, value_type: ValueType) -> Expression:
    """Return the R vector of the Python list `strings`."""
    array = ir.build_call("np.array", strings, dtype=ir.build_name("object"))
    return array.with_type(value_type, listed=strings)


def unwrap_fit(value: Expression) -> Expression:
    """Return the R value of a prediction whose attributes in R are fields beside `fit` in pysml."""
    if "fit" not in value.type.parts:
        return value
    fit = ir.build_attribute(value, "fit")
    return fit.with_type(value.type.parts["fit"], attributes=value, aliases=value.aliases)


def relax(value: Expression) -> Expression:
    """Return the simplest form with the same elements."""
    return value.relaxed or value


def to_argument(value: Expression) -> Expression:
    """Return `value` for a function that accepts a Python list as a vector."""
    if value.listed:
        return value.listed.with_type(value.type)
    if value.items is not None:
        return ir.build_list(map(to_argument, value.items)).with_type(value.type)
    return build_nan() if is_na_literal(value) else relax(value)


def to_array(value: Expression) -> Expression:
    """Remove the labels of a Series or of a matrix with names."""
    value_type = value.type
    if value_type.form not in (Form.SERIES, Form.NAMED_MATRIX):
        return value
    is_extension = value_type.element == "factor" or (
        value_type.element in ("logical", None) and value_type.is_nullable
    )
    if is_extension and value_type.form is Form.SERIES:
        array = ir.build_attribute(value, "array")
    else:
        array = ir.build_method(relax(value), "to_numpy")
    form = Form.ARRAY if value_type.form is Form.SERIES else Form.MATRIX
    array_type = value_type.update(form=form, index=None, has_names=None, r_class="", parts={})
    # pandas returns a read-only view, so a replacement must copy it.
    return array.with_type(array_type, aliases=ir.SHARED).as_view(value)


def to_int(value: Expression) -> Expression:
    """Truncate numbers without NA to Python's integer type."""
    if value.relaxed and value.relaxed.type.storage == "int":
        value = value.relaxed
    if value.type.storage == "int":
        return value
    if value.is_literal:
        return build_number(int(value.detail))
    value_type = _infer_truncated_type(value.type)
    if value.type.is_scalar:
        if _is_integer_quotient(value):
            return ir.build_binary("//", *value.operands).with_type(value_type)
        return ir.build_call("int", value).with_type(value_type)
    if value.type.storage == "bool" and not value.type.is_numpy:  # It may be Python's bool.
        return ir.build_binary("*", value, 1).with_type(value_type.update(is_numpy=False))
    return ir.build_method(value, "astype", ir.build_name("int")).with_type(value_type)


def _infer_truncated_type(old: ValueType) -> ValueType:
    result = old.update(storage="int", is_whole=True, is_numpy=not old.is_scalar)
    if old.element == "logical":
        return result.update(element="integer", identity=None)
    if old.is_whole:
        return result
    low, high = (math.trunc(end) if math.isfinite(end) else end for end in (old.low, old.high))
    return result.update(low=low, high=high, is_distinct=False, identity=None)


def _is_integer_quotient(value: Expression) -> bool:
    if value.operation is not Operation.BINARY or value.detail != "/":
        return False
    numerator, denominator = (operand.type for operand in value.operands)
    is_positive = numerator.low >= 0 and denominator.low > 0
    return is_positive and numerator.storage == denominator.storage == "int"


def to_float(value: Expression) -> Expression:
    """Convert numbers to Python's floating-point type."""
    if value.type.storage == "float":
        return value
    value_type = value.type.update(element="double", storage="float")
    if value.type.element == "logical":
        value_type = value_type.update(identity=None)
    if (literal := to_literal(value)).is_literal:
        return ir.to_expression(float(literal.detail)).with_type(value_type.update(is_numpy=False))
    if value.type.is_scalar:
        return ir.build_call("float", value).with_type(value_type.update(is_numpy=False))
    if value.type.form in (Form.VECTOR, Form.NATIVE):
        return ir.build_binary("*", value, 1.0).with_type(value_type)
    return ir.build_method(value, "astype", ir.build_name("float")).with_type(value_type)


def format_integer(value: Expression) -> Expression | None:
    """Return the text of an R integer that `pysml.r.base` could write as the double 1e+05."""
    old = value.type
    is_python_int = old.is_scalar and old.storage == "int" and not old.is_numpy
    if not (is_python_int and old.element == "integer" and max(-old.low, old.high) >= 1e5):
        return None
    return ir.build_call("str", value).with_type(make_type(Form.SCALAR, "character", False))


def infer_negated_type(old: ValueType) -> ValueType:
    return old.update(low=-old.high, high=-old.low, value=None, bound=None, identity=None)


def shift_integers(value: Expression, offset: int) -> Expression:
    """Add `offset`, folded into any constant that `value` adds."""
    old = value.type
    value_type = old.update(
        low=old.low + offset,
        high=old.high + offset,
        value=old.value and old.value.shift(offset),
        bound=old.bound and old.bound.shift(offset),
        identity=None,
    )
    if value.is_literal:
        return ir.to_expression(value.detail + offset).with_type(value_type)
    rest = value
    if value.operation is Operation.BINARY and value.detail in ("+", "-"):
        left, right = value.operands
        if right.is_literal and type(right.detail) is int:
            rest, offset = left, offset + right.detail * (1 if value.detail == "+" else -1)
    if not offset:
        return ir.Expression(rest.operation, rest.detail, rest.operands, value_type, value.aliases)
    return ir.build_binary("+" if offset > 0 else "-", rest, abs(offset)).with_type(value_type)


def to_condition(value: Expression, is_strict: bool = False) -> Expression:
    """Return `value` for `if` or `while`.

    R stops at a condition that is NA, so that case has no result to reproduce, unless the script
    catches the error. `is_strict` says that it may.
    """
    if value.type.is_scalar and value.type.is_number and not value.type.is_nullable:
        return value
    if value.type.is_scalar and value.condition and not is_strict:
        return value.condition
    return ir.build_call("base.as_condition", value)


def to_size(value: Expression) -> Size | None:
    """Return the length that the scalar `value` stands for, if it is known."""
    if (number := value.type.number) is not None and number >= 0:
        return Size.from_constant(int(number))
    return value.type.value if value.type.is_scalar else None


def build_length(value: Expression, size: Size | None) -> Expression:
    return ir.build_call("len", relax(value)).with_type(make_count_type(size))


def infer_helper_elements(value_type: ValueType) -> ValueType:
    """Return the type as `pysml.r.base` sees it, which goes by the Python type of a scalar."""
    is_ambiguous = value_type.form in (Form.SCALAR, Form.VECTOR) and value_type.storage in (
        "int",
        "number",
    )
    if is_ambiguous and not (value_type.element == "double" and value_type.number is not None):
        return value_type.update(element="numeric", storage="number")
    return value_type


def infer_elementwise_type(operand: ValueType, elements: ValueType) -> ValueType:
    """Return the type of a helper's result that has the shape and names of `operand`."""
    form = {Form.SERIES: Form.VECTOR}.get(operand.form, operand.form)
    if operand.r_class == COLUMN:
        form = Form.ARRAY
    if not operand.is_vector and form not in (Form.MATRIX, Form.NAMED_MATRIX):
        return ValueType(Form.NATIVE)
    if elements.element == "factor" and form is Form.SCALAR:
        form = Form.ARRAY
    index = operand.index if form is Form.VECTOR else None
    return elements.to_form(form, operand.length, width=operand.width, index=index)
