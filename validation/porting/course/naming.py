"""The file names of the ports and modules. A path is the one that it has in the course's tree."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from pysml._rlang.names import to_python_name

# No port reads such a file of the course, unless a script has its name.
_UNCOPIED_ENDINGS = (".py", ".ipynb", ".html", "requirements.txt")


class FileNames:
    """Allocates names that differ in more than their case from those of the course's data.

    `code` is the text of all scripts.
    """

    def __init__(self, code: str = "") -> None:
        self._code = code
        self._used_names: dict[Path, set[str]] = {}

    def allocate_path(self, path: Path) -> Path:
        """Return `path`, or else the first free one with a number."""
        return self._allocate(path.parent, [path.stem], path.suffix)

    def allocate_port_path(self, script: Path, suffix: str, has_module: bool) -> Path:
        """Return the path of the port of `script`, which ends in `suffix`."""
        alternative = "script" if has_module else script.suffix[1:]
        return self._allocate(script.parent, [script.stem, f"{script.stem}_{alternative}"], suffix)

    def allocate_module_path(self, helper: Path, search_path: Iterable[Path]) -> Path:
        """Return a path that an import finds, although it also searches `search_path`."""
        stem = to_python_name(helper.stem)
        stem = f"helper{stem}" if stem.startswith("_") else stem
        return self._allocate(helper.parent, [stem, f"{stem}_helper"], ".py", search_path)

    def release_path(self, path: Path) -> None:
        """Make `path` free again in its own directory."""
        self._get_used_names(path.parent).discard(_normalize_name(path.name))

    def _allocate(
        self, directory: Path, stems: list[str], suffix: str, others: Iterable[Path] = ()
    ) -> Path:
        used_sets = [self._get_used_names(item) for item in (directory, *others)]
        for stem in _iterate_stems(stems):
            key = _normalize_name(stem + suffix)
            is_shadowing = suffix == ".py" and _is_installed_module(stem)
            if not (is_shadowing or any(key in names for names in used_sets)):
                break
        for names in used_sets:
            names.add(key)
        return directory / (stem + suffix)

    def _get_used_names(self, directory: Path) -> set[str]:
        if directory not in self._used_names:
            self._used_names[directory] = set()
            with suppress(OSError):
                self._used_names[directory] = {
                    _normalize_name(path.name)
                    for path in directory.iterdir()
                    if not path.name.endswith(_UNCOPIED_ENDINGS) or path.name in self._code
                }
        return self._used_names[directory]


def allocate_module_paths(
    helpers_by_script: Mapping[Path, list[Path]], names: FileNames
) -> dict[Path, Path]:
    """Return the module's path for each helper. An import searches each of their directories."""
    search_paths: dict[Path, set[Path]] = {}
    for script, helpers in helpers_by_script.items():
        for helper in helpers:
            search_paths.setdefault(helper, set()).update(p.parent for p in (script, *helpers))
    return {
        helper: names.allocate_module_path(helper, search_paths[helper])
        for helper in sorted(search_paths)
    }


def _iterate_stems(stems: list[str]) -> Iterator[str]:
    yield from stems
    yield from (f"{stems[-1]}_{number}" for number in count(2))


def _normalize_name(name: str) -> str:
    """The file systems of macOS and Windows do not distinguish what this removes."""
    return unicodedata.normalize("NFC", name).casefold()


@cache
def _is_installed_module(name: str) -> bool:
    """A script's directory precedes the libraries in `sys.path`, so its files would hide them."""
    if name in sys.stdlib_module_names or (name.startswith("__") and name.endswith("__")):
        return True
    if name == "test" or not name.isidentifier():  # No library imports Python's own test suite.
        return False
    origin = getattr(find_spec(name), "origin", None)
    return origin is not None and Path(origin).parent != Path.cwd()
