"""magrittr's pipes as the plain calls that they stand for. R's parser does that for `|>`."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pysml._rlang.syntax import Call, Name, Node

_DOT = Name(".")
_PIPES = ("%>%", "%<>%", "%$%")
# These name their result after the argument's text, which is "." in a pipe.
_NAMING_FUNCTIONS = ("table", "cbind", "rbind", "tibble", "deparse")
_DOT_BINDING_FUNCTIONS = ("~", "%>%", "do", "funs", "all_vars", "any_vars")


@dataclass
class PipeExpander:
    """Expands the pipes of one syntax tree, from the innermost to the outermost."""

    _assignments: list[Call] = field(default_factory=list)

    def expand_call(self, call: Call) -> Call:
        """Return the plain form of `call` if it is a pipe, and otherwise `call`."""
        if call.function not in _PIPES or len(call.arguments) != 2:
            return call
        source, step = call.arguments
        if call.function == "%<>%":
            return self._build_assignment(source, _apply_step(_copy_node(source), step))
        # `x %<>% f %>% g` assigns the result of the whole chain.
        if isinstance(source, Call) and any(source is item for item in self._assignments):
            target, value = source.arguments
            expanded = self.expand_call(Call.from_arguments(call.function, value, step))
            return self._build_assignment(target, expanded)
        if call.function == "%$%":
            return Call.from_arguments("with", source, step)
        return call if source == _DOT else _apply_step(source, step)

    def _build_assignment(self, target: Node, value: Node) -> Call:
        self._assignments.append(Call.from_arguments("<-", target, value))
        return self._assignments[-1]


def _apply_step(source: Node, step: Node) -> Call:
    if isinstance(step, Name):
        step = Call.from_arguments(step.name)
    if not isinstance(step, Call) or step.function in ("(", "function"):
        return Call.from_arguments("", step, source)
    if step.function != "{" and _DOT not in step.arguments:
        position = 0 if step.function else 1
        arguments = (*step.arguments[:position], Name("."), *step.arguments[position:])
        step = Call(
            step.function, arguments, (*step.keywords[:position], None, *step.keywords[position:])
        )
    dot_count = sum(1 for _ in _iterate_dots(step))
    needs_variable = step.function in ("{", *_NAMING_FUNCTIONS) or _has_dot_in_block(step)
    if needs_variable or (dot_count > 1 and not isinstance(source, Name)):
        function = Call("function", (Name(""), step), (".", None))
        return Call.from_arguments("", Call.from_arguments("(", function), source)
    return _replace_dots(step, source)


def _iterate_dots(node: Node) -> Iterator[Node]:
    """In a formula, a dot stands for the other variables or for a lambda's argument."""
    if node == _DOT:
        yield node
    elif isinstance(node, Call) and not _binds_dot(node):
        for argument in node.arguments:
            yield from _iterate_dots(argument)


def _binds_dot(call: Call) -> bool:
    is_function = call.function == "function" and "." in call.keywords
    return is_function or call.function.rpartition("::")[2] in _DOT_BINDING_FUNCTIONS


def _has_dot_in_block(node: Node) -> bool:
    """A block or a function is not rebuilt, because its source lines are stored by its `id`."""
    if not isinstance(node, Call) or _binds_dot(node):
        return False
    if node.function in ("{", "function"):
        return any(_iterate_dots(node))
    return any(map(_has_dot_in_block, node.arguments))


def _replace_dots(call: Call, source: Node) -> Call:
    def replace_argument(node: Node) -> Node:
        if node == _DOT:
            return _copy_node(source) if isinstance(source, Name) else source
        has_dots = isinstance(node, Call) and not _binds_dot(call) and any(_iterate_dots(node))
        return _replace_dots(node, source) if isinstance(node, Call) and has_dots else node

    return Call(call.function, tuple(map(replace_argument, call.arguments)), call.keywords)


def _copy_node(node: Node) -> Node:
    """No node object may occur twice in a program."""
    if isinstance(node, Call):
        return Call(node.function, tuple(map(_copy_node, node.arguments)), node.keywords)
    return replace(node)
