"""The statistics of one column that pandas' `groupby` computes as R does."""

from collections.abc import Sequence
from dataclasses import dataclass

from pysml._rlang.syntax import Call, Constant, Name, Node

from ... import ir
from ...analysis.types import MAX_LENGTH, Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..registry import find_helper, list_arguments
from .calls import get_call_key

ROW_COUNT = make_type(Form.SERIES, "integer", False, low=0, high=MAX_LENGTH)
_PANDAS_NAMES = {
    **{name: name for name in ("mean", "sum", "median", "var", "min", "max")},
    "sd": "std",
}
_FLAGS: dict[Node, bool] = {
    Constant(True): True,
    Name("T"): True,
    Constant(False): False,
    Name("F"): False,
}


@dataclass(frozen=True)
class Aggregation:
    """The `function` that pandas applies to `column` in each group, and its result's `type`."""

    column: str
    function: Expression
    type: ValueType


def assume_column(frame: ValueType, name: str) -> ValueType:
    """Return `frame` with the column `name`. If the data lack it, its use raises an error."""
    if name in frame.parts:
        return frame
    if frame.is_complete:
        raise Unsupported(f"the data have no column {name}")
    return frame.update(parts={**frame.parts, name: ValueType(Form.SERIES)})


def build_groupby(frame: Expression, keys: Sequence[str], **options: bool) -> Expression:
    """Build `groupby`, with the options that keep NA as a key and omit unused levels."""
    parts = [frame.type.parts[key] for key in keys]
    if any(part.is_nullable for part in parts):
        options["dropna"] = False
    if any(part.element in ("factor", None) for part in parts):
        options["observed"] = True
    return ir.build_method(
        frame, "groupby", keys[0] if len(keys) == 1 else ir.build_list(keys), **options
    )


def match_aggregation(
    context: Context, frame: ValueType, node: Node, keys: Sequence[str], result_name: str = ""
) -> Aggregation | None:
    """Return the aggregation for a call such as `mean(x, na.rm = TRUE)` or `n()`."""
    key = get_call_key(context, node)
    if not isinstance(node, Call):
        return None
    if key == "dplyr::n" and not node.arguments:
        return Aggregation(keys[0], ir.to_expression("size"), ROW_COUNT)
    options = dict(list_arguments(node)[1:])
    skips_na = _FLAGS.get(options.pop("na.rm", Constant(False)))
    column = node.arguments[0] if node.keywords[:1] == (None,) else None
    if options or skips_na is None or not (isinstance(column, Name) and column.name in frame.parts):
        return None
    values = frame.parts[column.name]
    if key == "dplyr::n_distinct" and values.element and (skips_na or not values.is_nullable):
        return Aggregation(column.name, ir.to_expression("nunique"), ROW_COUNT)
    is_counted = values.is_mask and key in ("mean", "sum")
    if key not in _PANDAS_NAMES or not (is_counted or (values.is_number and not values.is_mask)):
        return None
    is_compared = (
        id(node) in context.facts.compared_ids or result_name in context.facts.compared_names
    )
    function = _select_function(key, values, skips_na, is_compared)
    return Aggregation(column.name, function, _infer_type(key, values, skips_na))


def _select_function(name: str, values: ValueType, skips_na: bool, is_compared: bool) -> Expression:
    """pandas always skips NA, and its sums can break a tie that R's extended precision keeps."""
    is_exact = name in ("min", "max", "median") or (values.is_whole and name in ("sum", "mean"))
    # R's extremum of no numbers is infinite.
    has_same_na = not values.is_nullable or (skips_na and name not in ("min", "max"))
    if has_same_na and (is_exact or not is_compared):
        return ir.to_expression(_PANDAS_NAMES[name])
    function = ir.build_name(find_helper(name) or name)
    if not (skips_na and values.is_nullable):
        return function
    return ir.build_lambda(["x"], ir.build_call(function, ir.build_name("x"), na_rm=True))


def _infer_type(name: str, values: ValueType, skips_na: bool) -> ValueType:
    is_double = name in ("mean", "sd", "var") or values.element == "double"
    is_defined = name in ("min", "max") or (values.is_finite and name not in ("sd", "var"))
    has_na = values.is_nullable and not (skips_na and name in ("sum", "min", "max"))
    return make_type(Form.SERIES, "double" if is_double else "numeric", has_na or not is_defined)
