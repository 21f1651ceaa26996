"""The plain numpy forms of `apply` on a matrix."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import get_string
from ...analysis.types import MATRIX_FORMS, MAX_LENGTH, Form, Size, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import shift_integers, to_array
from ..expressions import find_function_variable

_STATISTICS = {"sum": "sum", "mean": "mean", "median": "median", "sd": "std", "var": "var"}
_EXTREMA = {"min": "min", "max": "max", "which.min": "argmin", "which.max": "argmax"}


def get_margin_sizes(matrix: ValueType, axis: int) -> tuple[Size | None, Size | None]:
    """Return the number of slices along the 0-based `axis`, and the length of one slice."""
    return (matrix.width, matrix.length) if axis else (matrix.length, matrix.width)


def build_margin_reduction(
    context: Context, node: Call, matrix: Expression, axis: int, function: Node
) -> Expression | None:
    """Return `apply(matrix, axis + 1, function)` as one numpy call, if that has R's result."""
    name = function.name if isinstance(function, Name) else get_string(function) or ""
    old = matrix.type
    if name not in _STATISTICS | _EXTREMA or find_function_variable(context, name):
        return None
    if old.form not in MATRIX_FORMS or old.storage != "float" or old.element != "double":
        return None
    count, length = get_margin_sizes(old, axis)
    # R's result for no slices is not numeric, and that of a short slice is not numpy's.
    if not (count and count.minimum and length and length.minimum > 1):
        return None
    if old.form is Form.NAMED_MATRIX and (
        context.is_name_stored(node) or context.visible_node is node
    ):
        return None
    if name in _STATISTICS:
        if id(node) in context.facts.compared_ids:
            return None
        options = {"ddof": 1} if name in ("sd", "var") else {}
        call = ir.build_call(f"np.{_STATISTICS[name]}", to_array(matrix), axis=1 - axis, **options)
        is_nullable = old.is_nullable or not old.is_finite
        return call.with_type(make_type(Form.ARRAY, "double", is_nullable, length=count))
    call = ir.build_call(f"np.{_EXTREMA[name]}", to_array(matrix), axis=1 - axis)
    if name in ("min", "max"):
        return call.with_type(old.to_form(Form.ARRAY, count))
    if old.is_nullable:  # R skips NA.
        return None
    bounds = {"low": 0, "high": MAX_LENGTH, "bound": length.shift(-1)}
    indices = call.with_type(make_type(Form.ARRAY, "integer", False, length=count, **bounds))
    return shift_integers(indices, 1)
