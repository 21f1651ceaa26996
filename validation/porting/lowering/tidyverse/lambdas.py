"""The conversion of a formula such as `~ .x + 1` to the function that it stands for."""

from collections.abc import Mapping

from pysml._rlang.syntax import Call, Name, Node

from ...analysis.scopes import MISSING, is_call, iterate_nodes, list_read_names
from ..context import Context
from .calls import get_function_name

_LEADING_PRONOUNS = ((".x", "."), (".y",))
_PARAMETER_STEMS = (("x", "item", "element"), ("y", "other"), ("z",))
_PIPES = ("%>%", "%<>%", "%T>%")
_CASE_FUNCTIONS = ("case_when", "case_match")


def is_lambda(node: Node | None) -> bool:
    """Return whether `node` is a one-sided formula."""
    return is_call(node, "~") and len(node.arguments) == 1


def to_function_node(context: Context, node: Node, parameter_count: int = 1) -> Node:
    """Return a one-sided formula as a function of `parameter_count` values.

    Any other `node` is returned unchanged.
    """
    if not (is_call(node, "~") and is_lambda(node)):
        return node
    body = node.arguments[0]
    key = (id(node), "lambda", parameter_count)
    return context.synthesize(key, lambda: _build_function(context, body, parameter_count))


def _build_function(context: Context, body: Node, parameter_count: int) -> Call:
    used_names = {item.name for item in iterate_nodes(body) if isinstance(item, Name)}
    used_names.update(filter(None, context.facts.mentioned_names), context.facts.called_names)
    parameters, parameter_by_pronoun = [], dict[str, str]()
    for index in range(parameter_count):
        stems = _PARAMETER_STEMS[index] if index < len(_PARAMETER_STEMS) else ()
        name = next((stem for stem in stems if stem not in used_names), f".value{index + 1}")
        pronouns = _LEADING_PRONOUNS[index] if index < len(_LEADING_PRONOUNS) else ()
        parameter_by_pronoun |= dict.fromkeys((*pronouns, f"..{index + 1}"), name)
        parameters.append(name)
    body = _rename_pronouns(context, body, parameter_by_pronoun)
    function = Call("function", (*[MISSING] * parameter_count, body), (*parameters, None))
    # The analysis of the script saw a formula, and not a function that reads these variables.
    captured_names = set(list_read_names(function))
    context.needs_pass |= not captured_names <= context.facts.captured_names
    context.facts.captured_names |= captured_names
    return function


def _rename_pronouns(context: Context, node: Node, names: Mapping[str, str]) -> Node:
    if isinstance(node, Name):
        return Name(names[node.name]) if node.name in names else node
    if not isinstance(node, Call) or is_lambda(node):
        return node
    arguments = tuple(
        _rename_pronouns(context, argument, _select_visible_names(node, index, names))
        for index, argument in enumerate(node.arguments)
    )
    if all(new is old for new, old in zip(arguments, node.arguments, strict=True)):
        return node
    renamed, facts = Call(node.function, arguments, node.keywords), context.facts
    facts.nodes[id(renamed)] = renamed
    for node_ids in (facts.observed_ids, facts.stored_ids, facts.compared_ids):
        if id(node) in node_ids:
            node_ids.add(id(renamed))
    return renamed


def _select_visible_names(call: Call, index: int, names: Mapping[str, str]) -> Mapping[str, str]:
    """Return the entries of `names` that keep their meaning in the argument at `index`."""
    if call.function in ("$", "@") and index:
        return {}
    if call.function == "function":
        return {key: name for key, name in names.items() if key not in call.keywords}
    is_case = get_function_name(call) in _CASE_FUNCTIONS
    is_model_formula = is_call(call.arguments[index], "~") and not is_case
    if is_model_formula or (call.function in _PIPES and index):
        return {key: name for key, name in names.items() if key != "."}
    return names
