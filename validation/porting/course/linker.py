"""Replacing the definitions of a script's helper files with imports."""

from pathlib import Path

from .. import ir
from .definitions import extract_definitions, iterate_groups, select_complete_keys
from .helper_code import DefinitionKey, HelperCode
from .modules import SharedCode, build_imports

Blocks = list[list[ir.Statement]]


class Linker:
    """Links a port in `directory` with the modules of `shared`.

    Attributes
    ----------
    imported_helpers : list of Path
        The helpers from whose modules the port imports.
    reasons : dict
        By key, why the port has its own copy of a definition.
    """

    def __init__(
        self, code: HelperCode, shared: SharedCode, directory: Path, is_notebook: bool
    ) -> None:
        self._code, self._shared = code, shared
        self._directory, self._is_notebook = directory, is_notebook
        self.imported_helpers: list[Path] = []
        self.reasons: dict[DefinitionKey, str] = {}

    def link_blocks(self, blocks: Blocks) -> tuple[list[ir.Statement], Blocks]:
        """Return the imports, and `blocks` without those names and the unused functions."""
        code, names = self._code, self._code.facts.names
        shared_keys = self._select_shared_keys(blocks)
        removed_names = {names[name] for _, name in (*shared_keys, *code.list_unused_keys())}
        blocks, indices = list(blocks), sorted({item.index for item in code.statements})
        for index in indices:
            groups = iterate_groups(blocks[index])
            blocks[index] = [
                s for name, group in groups if name not in removed_names for s in group
            ]
        expressions = (item for block in blocks for item in ir.iterate_expressions(block))
        read_names = {item.detail for item in expressions if item.is_name}
        # A constant is imported even if it is unused, because R's variable is compared.
        keys = [
            k for k in shared_keys if names[k[1]] in read_names or not code.list_function_ids(k)
        ]
        self.imported_helpers = sorted({helper for helper, _ in keys})
        return self._build_imports(keys), blocks

    def _select_shared_keys(self, blocks: Blocks) -> list[DefinitionKey]:
        definitions, reasons = extract_definitions(self._code, blocks)
        unused_keys, fingerprints = self._code.list_unused_keys(), self._shared.fingerprints
        matching = {k: d for k, d in definitions.items() if d.fingerprint == fingerprints.get(k)}
        shared_keys = select_complete_keys(matching)
        for key in definitions.keys() - shared_keys:
            if missing := sorted(definitions[key].dependencies - shared_keys):
                reasons[key] = f"it uses {missing[0][1]}, which is inlined"
            elif key in fingerprints:
                reasons[key] = "this script's calls need another translation than the module's"
            else:
                reasons[key] = "no module has a translation of it"
        keys = [key for key in self._code.definitions if key not in unused_keys]
        self.reasons = {key: reasons[key] for key in keys if key in reasons}
        return [key for key in keys if key in shared_keys]

    def _build_imports(self, keys: list[DefinitionKey]) -> list[ir.Statement]:
        names_by_module: dict[Path, list[str]] = {}
        for helper, name in keys:
            path = self._shared.modules[helper].path
            names_by_module.setdefault(path, []).append(self._code.facts.names[name])
        return build_imports(names_by_module, self._directory, self._is_notebook)
