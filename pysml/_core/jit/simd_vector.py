"""A SIMD vector of 16 doubles, for loops that LLVM does not vectorize automatically.

These are argmax searches, sums that should stay in registers, and long dependency chains that
must overlap. Arithmetic and comparisons are elementwise, round as they do for scalars, and
broadcast a scalar operand. LLVM splits the vector over the registers of the target processor.
There are no bounds checks, so array lengths must be rounded up with `pad_length`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .decorators import jit_helper

LANE_COUNT = 16
SimdVector = Any


class _VectorType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"SimdVector({element})")


_DOUBLE_VECTOR, _MASK_VECTOR = _VectorType(types.float64), _VectorType(types.boolean)
_IR_DOUBLE_VECTOR, _IR_INDEX = ir.VectorType(ir.DoubleType(), LANE_COUNT), ir.IntType(32)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANE_COUNT))


def _emit_shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_IR_INDEX, LANE_COUNT)(order))


def _emit_broadcast(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    empty = ir.VectorType(value.type, LANE_COUNT)(ir.Undefined)
    vector = builder.insert_element(empty, value, _IR_INDEX(0))
    return _emit_shuffle(builder, vector, [0] * LANE_COUNT)


def _emit_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit a vector pointer to `array[index]`, where `arguments` starts with `array` and `index`.

    The array must be contiguous.
    """
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    vector_type = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANE_COUNT)
    return builder.bitcast(builder.gep(data, [arguments[1]]), vector_type.as_pointer())


def _define_operator(function: Any, result_type: _VectorType, emit: Callable[..., Any]) -> None:
    """Implement the binary operator `function` for vectors, with the instruction builder `emit`."""

    def infer_type(left: Any, right: Any) -> Any:
        has_vector = isinstance(left, _VectorType) or isinstance(right, _VectorType)
        return result_type if has_vector else None

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *(_emit_broadcast(builder, value) for value in arguments))

    type_callable(function)(lambda context: infer_type)
    for operands in (
        (_VectorType, _VectorType),
        (_VectorType, types.float64),
        (types.float64, _VectorType),
    ):
        lower_builtin(function, *operands)(generate_code)


_define_operator(operator.add, _DOUBLE_VECTOR, ir.IRBuilder.fadd)
_define_operator(operator.sub, _DOUBLE_VECTOR, ir.IRBuilder.fsub)
_define_operator(operator.mul, _DOUBLE_VECTOR, ir.IRBuilder.fmul)
_define_operator(operator.truediv, _DOUBLE_VECTOR, ir.IRBuilder.fdiv)
_define_operator(operator.and_, _MASK_VECTOR, ir.IRBuilder.and_)
_define_operator(operator.gt, _MASK_VECTOR, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define_operator(operator.lt, _MASK_VECTOR, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_define_operator(operator.ge, _MASK_VECTOR, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))


@intrinsic
def broadcast_scalar(typing_context: Any, value: Any) -> Any:
    """Return a vector with `value` in every lane."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_broadcast(builder, arguments[0])

    return _DOUBLE_VECTOR(types.float64), generate_code


@intrinsic
def get_lane_indices(typing_context: Any) -> Any:
    """Return the vector 0, 1, ..., `LANE_COUNT` - 1."""
    indices = [float(lane) for lane in range(LANE_COUNT)]
    return _DOUBLE_VECTOR(), lambda *_: _IR_DOUBLE_VECTOR(indices)


@intrinsic
def load_vector(typing_context: Any, array: Any, index: Any) -> Any:
    """Load `array[index : index + LANE_COUNT]`, of single or double precision, as doubles."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_emit_pointer(context, builder, signature, arguments), align=4)
        return builder.fpext(values, _IR_DOUBLE_VECTOR)

    return _DOUBLE_VECTOR(array, types.intp), generate_code


@intrinsic
def store_vector(typing_context: Any, array: Any, index: Any, values: Any) -> Any:
    """Store `values` in `array[index : index + LANE_COUNT]`."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _emit_pointer(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _DOUBLE_VECTOR), generate_code


@intrinsic
def mask_with_nan(typing_context: Any, values: Any, array: Any, index: Any) -> Any:
    """Return `values` with NaN where the int8 `array[index : index + LANE_COUNT]` is -1, not 0.

    Setting all bits takes fewer instructions than building a mask and selecting by it.
    """
    integer_type = ir.VectorType(ir.IntType(64), LANE_COUNT)

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[1])(context, builder, arguments[1]).data
        pointer_type = ir.VectorType(ir.IntType(8), LANE_COUNT).as_pointer()
        pointer = builder.bitcast(builder.gep(data, [arguments[2]]), pointer_type)
        bits = builder.sext(builder.load(pointer, align=1), integer_type)
        masked = builder.or_(builder.bitcast(arguments[0], integer_type), bits)
        return builder.bitcast(masked, _IR_DOUBLE_VECTOR)

    return _DOUBLE_VECTOR(_DOUBLE_VECTOR, array, types.intp), generate_code


@intrinsic
def select_by_mask(typing_context: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    """Select `if_true` or `if_false` in each lane. A scalar `mask` gives a scalar result."""
    is_scalar = mask != _MASK_VECTOR

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(*(v if is_scalar else _emit_broadcast(builder, v) for v in arguments))

    return (types.float64 if is_scalar else _DOUBLE_VECTOR)(mask, if_true, if_false), generate_code


@intrinsic
def multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    """Compute `a * b + c` for vectors or scalars, as a fused operation if the processor has one."""
    is_scalar = _DOUBLE_VECTOR not in (a, b, c)

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x, y, z = (value if is_scalar else _emit_broadcast(builder, value) for value in arguments)
        return builder.fadd(builder.fmul(x, y, flags=["contract"]), z, flags=["contract"])

    return (types.float64 if is_scalar else _DOUBLE_VECTOR)(a, b, c), generate_code


@intrinsic
def to_power_of_two(typing_context: Any, values: Any) -> Any:
    """Return the power of two whose biased exponent is in the low bits of a vector or scalar."""
    integer_type = (
        ir.VectorType(ir.IntType(64), LANE_COUNT) if values == _DOUBLE_VECTOR else ir.IntType(64)
    )

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.shl(builder.bitcast(arguments[0], integer_type), integer_type(52))
        return builder.bitcast(bits, arguments[0].type)

    return values(values), generate_code


@intrinsic
def reduce_max(typing_context: Any, values: Any) -> Any:
    """Return the maximum over the lanes of `values`, which must not contain NaN."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        maximum, half = arguments[0], LANE_COUNT
        while half := half // 2:
            other = _emit_shuffle(builder, maximum, [lane ^ half for lane in range(LANE_COUNT)])
            maximum = builder.select(builder.fcmp_ordered(">", other, maximum), other, maximum)
        return builder.extract_element(maximum, _IR_INDEX(0))

    return types.float64(_DOUBLE_VECTOR), generate_code


@jit_helper
def select_max(values: SimdVector, others: SimdVector) -> SimdVector:
    """Return the elementwise maximum. Where `values` is NaN, the result is from `others`."""
    return select_by_mask(values > others, values, others)
