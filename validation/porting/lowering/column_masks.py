"""Column subscripts such as `!(names(d) %in% c("a", "b"))`, evaluated at compile time."""

from pysml._rlang.syntax import Call, Constant, Name, Node

from ..analysis.scopes import get_string, is_call, iterate_calls
from ..analysis.types import Form, ValueType
from .context import Context
from .expressions import find_function_variable


def fold_column_subscript(context: Context, owner: Node, frame: ValueType, node: Node) -> Node:
    """Replace `node` with constant positions if it only tests the names of the variable `owner`."""
    if not (frame.form is Form.FRAME and frame.is_complete and frame.width):
        return node
    if not isinstance(owner, Name) or not isinstance(node, Call):
        return node
    mask = _evaluate_subscript(owner, list(frame.parts), node)
    # R selects no column for `-which(mask)` if the mask has no TRUE.
    if mask is None or all(mask) or not any(mask):
        return node
    if any(find_function_variable(context, call.function) for call in iterate_calls(node)):
        return node
    is_exclusion = 2 * sum(mask) > len(mask)
    positions = [Constant(float(k)) for k, kept in enumerate(mask, 1) if kept != is_exclusion]
    vector = positions[0] if len(positions) == 1 else Call.from_arguments("c", *positions)
    subscript = Call.from_arguments("-" if is_exclusion else "(", vector)
    return context.synthesize((id(node), "columns", tuple(mask)), lambda: subscript)


def _evaluate_subscript(owner: Name, names: list[str], node: Call) -> list[bool] | None:
    """Return whether `node` selects each of `names`, or None if that is unknown."""
    is_negative = node.function == "-" and len(node.arguments) == 1
    positions = node.arguments[0] if is_negative else node
    if not (is_call(positions, "which") and len(positions.arguments) == 1):
        return _evaluate_mask(owner, names, node)
    mask = _evaluate_mask(owner, names, positions.arguments[0])
    return mask and [is_matched != is_negative for is_matched in mask]


def _evaluate_mask(owner: Name, names: list[str], node: Node) -> list[bool] | None:
    if is_call(node, "(", "!"):
        mask = _evaluate_mask(owner, names, node.arguments[0])
        return mask and [is_matched != (node.function == "!") for is_matched in mask]
    if not is_call(node, "%in%", "==", "!=") or any(node.keywords):
        return None
    left, right = node.arguments
    if not is_call(left, "names", "colnames") or left.arguments != (owner,):
        return None
    labels = [get_string(right)]
    if node.function == "%in%" and is_call(right, "c") and not any(right.keywords):
        labels = [get_string(item) for item in right.arguments]
    if None in labels:
        return None
    return [(name in labels) != (node.function == "!=") for name in names]
