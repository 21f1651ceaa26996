"""R's here package: paths that start at the root of a project."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from . import base

__all__ = ["here"]

# By glob, the pattern that the file's text must contain.
_ROOT_MARKERS = {
    **dict.fromkeys((".here", ".git", ".svn", ".projectile", ".vscode/settings.json"), ""),
    **dict.fromkeys(("_quarto.yml", "remake.yml"), ""),
    "*.Rproj": r"\AVersion: ",
    "DESCRIPTION": r"(?m)^Package: ",
    "renv.lock": r'"Packages":\s*\{',
}


def here(*parts: Any) -> Any:
    """Return a path in the project.

    The project is the nearest directory, from the working directory of the first call upward, with
    a marker such as `.here`, `.git` or an `.Rproj` file. Without one, it is that working directory.

    Parameters
    ----------
    *parts : str or array-like
        The components of the path, which are recycled. An absolute first one replaces the project.

    Returns
    -------
    str or ndarray
        The absolute path, or one for each element of the longest component.
    """
    first_parts = np.ravel(parts[0]).tolist() if parts else []
    is_absolute = len(first_parts) > 0 and all(Path(str(p)).is_absolute() for p in first_parts)
    return base.file_path(*([] if is_absolute else [_get_root()]), *parts)


def find_root(directory: Path) -> Path:
    """Return the project that contains `directory`, or else `directory`."""
    return next(filter(_is_root, (directory, *directory.parents)), directory)


@cache
def _get_root() -> str:
    return find_root(Path.cwd()).as_posix()


def _is_root(directory: Path) -> bool:
    for name, pattern in _ROOT_MARKERS.items():
        with suppress(OSError):
            for path in directory.glob(name):
                if not pattern or re.search(pattern, path.read_text("utf-8", "replace")):
                    return True
    return False
