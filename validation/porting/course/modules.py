"""The modules that hold the helpers' definitions, and the imports from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .. import ir
from ..backend.source import SourceWriter, format_blocks, format_imports
from ..lowering.data_sets import build_port_path
from ..lowering.scope import Signature
from .definitions import Definition, Fingerprint
from .discovery import to_relative_path
from .helper_code import DefinitionKey


@dataclass(frozen=True)
class Module:
    """The module of one helper file.

    Attributes
    ----------
    imported_helpers : frozenset of Path
        The helpers whose modules it imports.
    statement_count : int
        The number of statements in the helper file.
    is_complete : bool
        Whether it has all of those that need any code.
    """

    path: Path
    content: str
    imported_helpers: frozenset[Path]
    statement_count: int
    is_complete: bool


@dataclass(frozen=True)
class SharedCode:
    """The `modules` by helper file, with the `fingerprints` and `signatures` of their contents."""

    modules: dict[Path, Module] = field(default_factory=dict)
    fingerprints: dict[DefinitionKey, Fingerprint] = field(default_factory=dict)
    signatures: dict[DefinitionKey, Signature] = field(default_factory=dict)

    def list_needed_helpers(self, helpers: Iterable[Path]) -> list[Path]:
        """Return `helpers`, and those whose modules theirs import at any depth."""
        needed = list(helpers)
        for helper in needed:  # The list grows.
            needed += sorted(self.modules[helper].imported_helpers.difference(needed))
        return needed


def build_imports(
    names_by_module: Mapping[Path, Iterable[str]], directory: Path, is_notebook: bool = False
) -> list[ir.Statement]:
    """Return the statements with which a file in `directory` imports the names."""
    statements = []
    for other in dict.fromkeys(path.parent for path in names_by_module if path.parent != directory):
        path = build_port_path(to_relative_path(other, directory), is_notebook)
        entry = path if path.is_literal else ir.build_call("str", path)
        statements.append(ir.build_evaluation(ir.build_call("sys.path.insert", 0, entry)))
    lines = [f"from {p.stem} import {', '.join(sorted(n))}" for p, n in names_by_module.items()]
    return [*statements, *(ir.Statement(ir.Action.KEYWORD, line) for line in lines)]


def render_module(
    helper: Path, definitions: Mapping[DefinitionKey, Definition], paths: Mapping[Path, Path]
) -> str:
    """Return the module of `helper`. `paths` has the module's path for each helper."""
    own = sorted(
        (d for key, d in definitions.items() if key[0] == helper), key=lambda d: d.position
    )
    names_by_module: dict[Path, set[str]] = {}
    for key in sorted(key for item in own for key in item.dependencies if key[0] != helper):
        names_by_module.setdefault(paths[key[0]], set()).add(definitions[key].python_name)
    imports = build_imports(names_by_module, helper.parent)
    code = [statement for item in own for statement in item.block]
    texts = ("\n".join(SourceWriter("").write_block(block)) for block in (imports, code))
    parts = [f"# Ported from {helper.name!r} by pysml.", format_imports([*imports, *code]), *texts]
    return format_blocks(["\n\n".join(filter(None, parts))])[0] + "\n"
