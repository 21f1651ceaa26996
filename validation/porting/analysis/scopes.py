"""The names that R code reads and assigns."""

from collections.abc import Iterator
from typing import TypeGuard

from pysml._rlang.syntax import Call, Constant, Name, Node

ASSIGNMENTS = ("<-", "<<-")
DOTS = "..."
MISSING = Name("")


def is_call(node: Node | None, *functions: str) -> TypeGuard[Call]:
    """Return whether `node` calls one of `functions`."""
    return isinstance(node, Call) and node.function in functions


def iterate_nodes(node: Node, enters_functions: bool = True) -> Iterator[Node]:
    """Yield `node` and its descendants in source order."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Call) and (enters_functions or node.function != "function"):
            pending += reversed(node.arguments)


def iterate_calls(node: Node, enters_functions: bool = True) -> Iterator[Call]:
    """Yield the calls among `iterate_nodes`."""
    return (item for item in iterate_nodes(node, enters_functions) if isinstance(item, Call))


def get_target_name(target: Node) -> str | None:
    """Return the variable that an assignment to `target`, such as `names(x)[2]`, changes."""
    while isinstance(target, Call) and target.arguments:
        target = target.arguments[0]
    return target.name if isinstance(target, Name) else None


def list_assigned_names(node: Node, operators: tuple[str, ...] = ("<-", "for")) -> list[str]:
    """Return the variables that `node` assigns with `operators`, outside function definitions."""
    calls = (call for call in iterate_calls(node, False) if call.function in operators)
    return list(dict.fromkeys(filter(None, map(get_target_name, calls))))


def list_modified_names(node: Node) -> set[str]:
    """Return the variables of which `node` replaces a part."""
    targets = (c.arguments[0] for c in iterate_calls(node, False) if c.function == "<-")
    return set(filter(None, (get_target_name(t) for t in targets if isinstance(t, Call))))


def list_loop_variables(node: Node) -> list[str]:
    """Return the variables of the `for` loops in `node`, outside function definitions."""
    return list_assigned_names(node, ("for",))


def get_parameters(function: Call) -> dict[str, Node]:
    """Return the default of each parameter of a function definition, or `MISSING`."""
    return dict(zip(map(str, function.keywords[:-1]), function.arguments, strict=False))


def get_string(node: Node | None) -> str | None:
    """Return the value of a string literal."""
    return node.value if isinstance(node, Constant) and isinstance(node.value, str) else None


def list_read_names(node: Node) -> list[str]:
    """Return the variables and functions that `node` may read from its scope, in source order."""
    return list(dict.fromkeys(filter(None, iterate_read_names(node))))


def iterate_read_names(node: Node) -> Iterator[str]:
    """Yield each occurrence of a name that `node` may read from its scope."""
    if isinstance(node, Name):
        yield node.name
    if not isinstance(node, Call):
        return
    if node.function == "function":
        parameters = get_parameters(node)
        names = (name for child in node.arguments for name in iterate_read_names(child))
        yield from (name for name in names if name not in parameters)
        return
    yield node.function
    arguments = node.arguments
    if node.function in ("$", "@"):
        arguments = arguments[:1]
    elif node.function in ("<-", "for") and arguments and isinstance(arguments[0], Name):
        arguments = arguments[1:]
    elif node.function in ASSIGNMENTS and arguments and isinstance(arguments[0], Call):
        yield f"{arguments[0].function}<-"
    for argument in arguments:
        yield from iterate_read_names(argument)
