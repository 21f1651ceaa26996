"""The statements that a script sources, and which of them a module can hold."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pysml._rlang.syntax import Call, Name, Node

from ..analysis.scopes import get_string, get_target_name, is_call, iterate_calls, iterate_nodes
from ..frontend.program import Program
from ..lowering.facts import ProgramFacts
from ..lowering.scope import list_superassigned_names
from .discovery import join_path

DefinitionKey = tuple[Path, str]  # The helper file, and the R name that it assigns.
# The value of these depends only on their arguments, so it does not matter when they run.
_PURE_FUNCTIONS = {
    *("c", "list", "(", "+", "-", "*", "/", "^", ":", "seq", "rep", "length", "matrix", "factor"),
    *("log", "exp", "sqrt", "paste", "paste0", "file.path", "rgb", "function"),
}
_SILENT_WRAPPERS = ("suppressMessages", "suppressWarnings", "suppressPackageStartupMessages")


@dataclass(frozen=True)
class HelperStatement:
    """Statement `position` of the file `helper`, which the script's statement `index` sources."""

    helper: Path
    position: int
    index: int
    node: Node

    @property
    def name(self) -> str | None:
        """The variable, if the statement assigns a function or a constant."""
        if not (is_call(self.node, "<-") and isinstance(target := self.node.arguments[0], Name)):
            return None
        calls = iterate_calls(self.node.arguments[1], enters_functions=False)
        return target.name if all(call.function in _PURE_FUNCTIONS for call in calls) else None

    @property
    def function(self) -> Call | None:
        """The function definition that the statement assigns."""
        value = self.node.arguments[1] if self.name and isinstance(self.node, Call) else None
        return value if is_call(value, "function") else None


class HelperCode:
    """The helper files of one script that runs in `directory`.

    Attributes
    ----------
    statements : list of HelperStatement
        Those of a file that is sourced twice occur twice.
    definitions : dict
        By key, the statements that assign a function or a constant.
    used_names : set
        The names that the rest of the script may read, directly or through functions.
    """

    def __init__(self, facts: ProgramFacts, directory: Path) -> None:
        self.facts, self._directory = facts, directory
        self.statements = [
            item
            for index, statement in enumerate(facts.program.statements)
            for item in self._iterate_statements(statement.node, index)
        ]
        self.definitions: dict[DefinitionKey, list[HelperStatement]] = {}
        for item in self.statements:
            if item.name:
                self.definitions.setdefault((item.helper, item.name), []).append(item)
        self.used_names = self._find_used_names()

    def list_reassigned_keys(self) -> list[DefinitionKey]:
        """Return the definitions whose variable may also get another value."""
        nodes = [statement.node for statement in self.facts.program.statements]
        calls = (call for node in nodes for call in iterate_calls(node, enters_functions=False))
        counts = Counter(get_target_name(call) for call in calls if call.function in ("<-", "for"))
        volatile_names = list_superassigned_names(Call.from_arguments("{", *nodes))
        traces = list(enumerate(self.facts.trace.statements))
        return [
            (helper, name)
            for (helper, name), items in self.definitions.items()
            if name in volatile_names
            or counts[name] != len(items)
            or len({item.position for item in items}) > 1
            or {k for k, trace in traces if name in trace.variables} - {i.index for i in items}
        ]

    def list_unused_keys(self) -> list[DefinitionKey]:
        """Return the functions that the script cannot call."""
        return [
            key
            for key, items in self.definitions.items()
            if key[1] not in self.used_names and all(item.function for item in items)
        ]

    def list_function_ids(self, key: DefinitionKey) -> list[int]:
        return [id(item.function) for item in self.definitions.get(key, ()) if item.function]

    def list_effect_statements(self) -> list[HelperStatement]:
        """Return the statements that run code, which each call of `source` must repeat."""
        return [
            item
            for item in self.statements
            if not (item.name or _is_library_call(item.node) or self._get_block(item.node))
        ]

    def _get_block(self, node: Node) -> Call | None:
        return get_sourced_block(self.facts.program, node)

    def _iterate_statements(self, node: Node, index: int) -> Iterator[HelperStatement]:
        if block := self._get_block(node):
            helper = join_path(self._directory, self.facts.program.sourced_paths[id(block)])
            for position, child in enumerate(block.arguments):
                yield HelperStatement(helper, position, index, child)
                yield from self._iterate_statements(child, index)

    def _find_used_names(self) -> set[str]:
        """A string counts too, because R can find a function by its name or in a formula's text."""
        facts = self.facts
        nodes = [statement.node for statement in facts.program.statements]
        nodes += filter(None, (statement.condition for statement in facts.program.statements))
        nodes += (item.node for item in self.statements if not item.function)
        nodes += map(Name, [*facts.s3_methods, *facts.foreign_methods])
        pending = [node for node in nodes if not self._get_block(node)]
        used_names = set[str]()
        while pending:
            node = pending.pop()
            strings = " ".join(filter(None, map(get_string, iterate_nodes(node))))
            names = {*facts.effects.list_reachable_names(node), *re.findall(r"[\w.]+", strings)}
            for name in names - used_names:
                used_names.add(name)
                pending += facts.effects.definitions.get(name, ())
        return used_names


def get_sourced_block(program: Program, node: Node) -> Call | None:
    """Return the statements of the file, if `node` stands for a call of `source`."""
    block = node.arguments[0] if is_call(node, "invisible") and node.arguments else None
    return block if isinstance(block, Call) and id(block) in program.sourced_paths else None


def _is_library_call(node: Node) -> bool:
    while is_call(node, *_SILENT_WRAPPERS) and node.arguments:
        node = node.arguments[0]
    return is_call(node, "library", "require")
