"""Variables and settings that a string names."""

from pysml._rlang.syntax import Call

from ...analysis.scopes import get_string
from ...ir import Expression
from ..context import Context
from ..conversions import NONE, build_constant
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, match_call, register

_MESSAGE_LANGUAGE_VARIABLES = {"LANG", "LANGUAGE"}


@register(SPECIAL_FORMS, "exists")
def lower_exists(context: Context, node: Call) -> Expression:
    """At the top level, the answer is a constant unless a branch or a function assigns the name."""
    if not (name := get_string(match_call(node, "x")[0].get("x"))):
        raise Unsupported("the name is computed")
    binding = context.state.get(name)
    is_dynamic = context.scope.parent or context.activation.loops or context.activation.overlays
    if is_dynamic or name in context.scope.volatile_names or (binding and not binding.is_certain):
        raise Unsupported("the variable's existence is known only at run time")
    return build_constant(bool(binding or context.find_package(name)))


@register(SPECIAL_FORMS, "Sys.setenv")
def lower_environment_setting(context: Context, node: Call) -> Expression:
    """The language of R's messages changes no result."""
    if node is not context.root_node or not set(node.keywords) <= _MESSAGE_LANGUAGE_VARIABLES:
        raise Unsupported("R's packages may read the environment variable")
    return NONE
