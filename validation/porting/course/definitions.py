"""The Python of the functions and constants that a script's helper files define."""

import ast
import symtable
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .. import ir
from ..backend.source import SourceWriter
from ..ir import Action
from ..lowering.delegation import has_delegation
from .helper_code import DefinitionKey, HelperCode

Blocks = Sequence[Sequence[ir.Statement]]
# The code without its comments and local names, and the definitions that it reads.
Fingerprint = tuple[str, frozenset[DefinitionKey]]


@dataclass(frozen=True)
class Definition:
    """One translation of a helper's statement `position`. `block` starts with its comments."""

    python_name: str
    position: int
    block: list[ir.Statement]
    fingerprint: Fingerprint

    @property
    def dependencies(self) -> frozenset[DefinitionKey]:
        return self.fingerprint[1]


def iterate_groups(block: Sequence[ir.Statement]) -> Iterator[tuple[str, list[ir.Statement]]]:
    """Yield each statement with the comments before it, after the name that it defines or ""."""
    group: list[ir.Statement] = []
    for statement in block:
        group.append(statement)
        if statement.action is not Action.COMMENT:
            yield _get_defined_name(statement), group
            group = []
    yield "", group


def extract_definitions(
    code: HelperCode, blocks: Blocks
) -> tuple[dict[DefinitionKey, Definition], dict[DefinitionKey, str]]:
    """Return the translations in `blocks` that a module can hold, and why it cannot the others."""
    reasons = dict.fromkeys(code.list_reassigned_keys(), "its name is assigned more than once")
    keys = {code.facts.names[key[1]]: key for key in code.definitions if key not in reasons}
    indices = sorted({item.index for item in code.statements})
    groups: dict[str, list[list[ir.Statement]]] = {}
    for name, group in (pair for index in indices for pair in iterate_groups(blocks[index])):
        groups.setdefault(name, []).append(group)
    definitions = {}
    for name, key in keys.items():
        # If a file is sourced twice, the script may have called either copy.
        variants = [_build_definition(code, keys, name, group) for group in groups.get(name, ())]
        problem = next((item for item in variants if isinstance(item, str)), None)
        usable = {item.fingerprint: item for item in variants if isinstance(item, Definition)}
        if problem or len(usable) != 1:
            reasons[key] = problem or "the script has no single translation of it"
        else:
            (definitions[key],) = usable.values()
    return definitions, reasons


def select_complete_keys(definitions: Mapping[DefinitionKey, Definition]) -> set[DefinitionKey]:
    """Return the keys of the `definitions` that need, at any depth, no definition besides them."""
    keys = set(definitions)
    while incomplete := {key for key in keys if not definitions[key].dependencies <= keys}:
        keys -= incomplete
    return keys


def _get_defined_name(statement: ir.Statement) -> str:
    if statement.action is Action.DEFINE:
        return statement.detail.name
    is_assignment = statement.action is Action.ASSIGN and statement.expressions[0].is_name
    return statement.expressions[0].detail if is_assignment else ""


def _build_definition(
    code: HelperCode, keys: Mapping[str, DefinitionKey], name: str, group: list[ir.Statement]
) -> Definition | str:
    """Return the definition, or why only the script itself can hold it."""
    if has_delegation(group):
        return "it calls R, in the script's own session"
    text = "\n".join(SourceWriter(code.facts.session_name).write_block(group))
    global_names = set(_iterate_global_names(text)) - code.facts.names.reserved_names
    if variables := sorted(global_names - keys.keys()):
        return f"it uses the script's variable {variables[0]}"
    dependencies = frozenset(keys[other] for other in global_names - {name})
    position = code.definitions[keys[name]][0].position
    return Definition(name, position, group, (_normalize_code(text, global_names), dependencies))


def _iterate_global_names(text: str) -> Iterator[str]:
    tables = [symtable.symtable(text, "definition", "exec")]
    for table in tables:  # The list grows.
        tables += table.get_children()
        yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())


def _normalize_code(text: str, global_names: set[str]) -> str:
    """The name of a temporary variable depends on the other names in the script."""
    module = ast.parse(text)
    nodes = list(ast.walk(module))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    fixed_names = global_names | {node.arg for node in nodes if isinstance(node, ast.arg)}
    assigned = (v.id for v in variables if isinstance(v.ctx, ast.Store) and v.id not in fixed_names)
    numbers = {name: str(number) for number, name in enumerate(dict.fromkeys(assigned))}
    for variable in variables:
        variable.id = numbers.get(variable.id, variable.id)
    return ast.dump(module)
