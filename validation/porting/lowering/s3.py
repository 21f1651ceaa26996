"""Calls of R's generic functions for which the script defines S3 methods."""

from collections.abc import Iterable

from pysml._rlang.syntax import Call

from .. import ir
from ..analysis.joins import join_all
from ..analysis.types import NATIVE, Form, ValueType
from ..ir import Expression
from .context import Context
from .errors import Unsupported
from .function_calls import apply_to_unknown_arguments, convert_keywords
from .registry import find_helper, list_arguments, lower_dots

S3_CLASS = "S3"  # The `r_class` of a dict that has a class attribute.


def list_method_definitions(context: Context, generic: str) -> list[int]:
    """Return the `id` of each method of `generic`."""
    facts = context.facts
    names = (name for name, (own, _) in facts.s3_methods.items() if own == generic)
    return [id(definition) for name in names for definition in facts.effects.definitions[name]]


def infer_dispatch_type(context: Context, generic: str, values: Iterable[Expression]) -> ValueType:
    """Prepare the methods of `generic` for `values`, and return the type of the result."""
    methods = list_method_definitions(context, generic)
    argument_type = join_all(context.symbols, (value.type.generalize() for value in values))
    if argument_type.form is Form.FOREIGN:
        context.plan.delegated_functions.update(methods)
    if not context.plan.delegated_functions.isdisjoint(methods):
        # Dispatch happens in one language, so R needs the other methods too.
        context.plan.delegated_functions.update(methods)
        raise Unsupported("the methods are defined in R")
    results = [apply_to_unknown_arguments(context, method, argument_type) for method in methods]
    return join_all(context.symbols, [NATIVE, *results])


def lower_dispatch(context: Context, node: Call, generic: str) -> Expression | None:
    """Lower a call of R's `generic`, or return None if no method of the script can apply."""
    if not (node.arguments and list_method_definitions(context, generic)):
        return None
    with context.collect_block():
        receiver_type = context.lower(node.arguments[0]).type
    if receiver_type.form is not Form.NATIVE and receiver_type.r_class != S3_CLASS:
        return None
    pairs = convert_keywords(lower_dots(context, list_arguments(node)))
    result_type = infer_dispatch_type(context, generic, (value for _, value in pairs))
    default = generic if generic == "print" else find_helper(generic)
    if receiver_type.r_class != S3_CLASS and default:
        pairs.append(("default_method", ir.build_name(default)))
    arguments = [("", generic), ("", pairs[0][1]), *pairs[1:]]
    call = ir.build_general_call("base.use_method", arguments)
    return call.with_type(result_type).as_view(*(value for _, value in pairs))
