"""The function that a call names, and its constant options."""

from pysml._rlang.syntax import Call, Node

from ..context import Context
from ..errors import Unsupported
from ..expressions import find_function_variable
from ..registry import get_function_key


def get_call_key(context: Context, node: Node) -> str:
    """Return the key of the package function that `node` calls, or else ""."""
    if not isinstance(node, Call) or find_function_variable(context, node.function):
        return ""
    return get_function_key(context, node.function)


def get_function_name(node: Node) -> str:
    """Return the name of the function that `node` calls without its package, or else ""."""
    return node.function.rpartition("::")[2] if isinstance(node, Call) else ""


def get_flag(context: Context, node: Node | None, default: bool = False) -> bool:
    """Return a logical argument, which must be constant."""
    value = default if node is None else context.lower(node).type.constant
    if not isinstance(value, bool):
        raise Unsupported("an option is not constant")
    return value
