"""The user's modules that a port imports."""

import posixpath
import re
from pathlib import Path

_IMPORT = re.compile(r"^(?:from|import) (\w+)", re.MULTILINE)
_SEARCH_PATH = re.compile(r'^sys\.path\.insert\(.*"([^"\n]+)"', re.MULTILINE)


def read_imported_modules(code: str, directory: Path) -> dict[str, bytes]:
    """Return, by path from `directory`, the modules that `code` imports from there, recursively."""
    modules: dict[str, bytes] = {}
    sources = [(".", code)]
    for parent, text in sources:  # The list grows.
        for subdirectory in (".", *_SEARCH_PATH.findall(text)):
            for name in _IMPORT.findall(text):
                path = posixpath.normpath(posixpath.join(parent, subdirectory, f"{name}.py"))
                if path not in modules and (directory / path).is_file():
                    modules[path] = (directory / path).read_bytes()
                    sources.append(
                        (posixpath.dirname(path), modules[path].decode("utf-8", "replace"))
                    )
    return modules
