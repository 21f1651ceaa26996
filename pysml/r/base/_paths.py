"""File paths and directories."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.factor import collate_values
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import is_scalar, to_flag, to_string, to_strings
from ._regex import grepl
from ._text_vectors import pack_strings, to_labels, zip_recycled


def basename(path: Any) -> Any:
    """Return the last component of each path.

    Parameters
    ----------
    path : str or array-like of str
        The paths. Trailing slashes are ignored.

    Returns
    -------
    str or ndarray of str
        The file names.
    """
    return _map_paths(path, lambda text: text.rstrip("/").rpartition("/")[2])


def dirname(path: Any) -> Any:
    """Return each path without its last component.

    Parameters
    ----------
    path : str or array-like of str
        The paths. Trailing slashes are ignored.

    Returns
    -------
    str or ndarray of str
        The directories, with "." for a path that has no slash.
    """

    def get_directory(text: str) -> str:
        directory = text.rstrip("/").rpartition("/")[0].rstrip("/")
        return directory or ("/" if text.startswith("/") else "." if text else "")

    return _map_paths(path, get_directory)


def file_path(*components: Any, fsep: str = "/") -> Any:
    """Join the components of paths elementwise.

    Parameters
    ----------
    *components : scalar or array-like
        The components, recycled to the longest. If any is empty, so is the result.
    fsep : str, default="/"
        The separator.

    Returns
    -------
    str or ndarray of str
        The paths.
    """
    rows = zip_recycled(list(map(to_labels, components)))
    return pack_strings(map(to_string("fsep", fsep).join, rows), components)


def normalizePath(path: Any, *, mustWork: bool = False) -> Any:
    """Convert paths to absolute ones without symbolic links.

    Parameters
    ----------
    path : str or array-like of str
        The paths. One that does not exist is returned unchanged.
    mustWork : bool, default=False
        Whether a path that does not exist is an error.

    Returns
    -------
    str or ndarray of str
        The paths.
    """

    def resolve_path(text: str) -> str:
        if text and Path(text).exists():
            return str(Path(text).resolve())
        if to_atomic(mustWork).coerce("logical").values[0] == 1:
            raise InputError(f"The path {text!r} does not exist.")
        return text

    return _map_paths(path, resolve_path)


def getwd() -> str:
    """Return the working directory.

    Returns
    -------
    str
        Its absolute path, with forward slashes.
    """
    return Path.cwd().as_posix()


def file_exists(*paths: Any) -> Any:
    """Test whether files or directories exist.

    Parameters
    ----------
    *paths : str or array-like of str
        The paths.

    Returns
    -------
    bool or ndarray of bool
        One element per path.
    """
    return _test_paths(paths, os.path.exists)


def dir_exists(paths: Any) -> Any:
    """Test whether directories exist.

    Parameters
    ----------
    paths : str or array-like of str
        The paths.

    Returns
    -------
    bool or ndarray of bool
        One element per path.
    """
    return _test_paths((paths,), os.path.isdir)


def dir_create(path: Any, showWarnings: bool = True, recursive: bool = False) -> np.bool_:
    """Create a directory.

    Parameters
    ----------
    path : str
        The directory.
    showWarnings : bool, default=True
        It has no effect, because only the result reports a failure.
    recursive : bool, default=False
        Whether to create missing parent directories too.

    Returns
    -------
    bool
        Whether it was created, which is False if it existed.
    """
    try:
        Path(_expand_home(to_string("path", path))).mkdir(parents=to_flag("recursive", recursive))
    except OSError:
        return np.False_
    return np.True_


def list_files(
    path: Any = ".",
    pattern: Any = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Any:
    """List the entries of directories, in R's collation order.

    Parameters
    ----------
    path : str or array-like of str, default="."
        The directories. One that does not exist is skipped.
    pattern : str, optional
        A regular expression that the file names must match.
    all_files : bool, default=False
        Whether to include names that start with a dot.
    full_names : bool, default=False
        Whether to prefix each name with its directory in `path`.
    recursive : bool, default=False
        Whether to list the files in subdirectories instead of the subdirectories themselves.
    ignore_case : bool, default=False
        Whether `pattern` is case-insensitive.

    Returns
    -------
    ndarray of str
        The names.
    """
    all_files, recursive = to_flag("all_files", all_files), to_flag("recursive", recursive)

    def iterate_entries(directory: Path, prefix: str) -> Iterator[str]:
        names = [entry.name for entry in directory.iterdir()] + ([] if recursive else [".", ".."])
        for name in names:
            if name.startswith(".") and not all_files:
                continue
            if recursive and (directory / name).is_dir():
                yield from iterate_entries(directory / name, f"{prefix}{name}/")
            elif pattern is None or grepl(pattern, name, ignore_case)[0]:
                yield prefix + name

    entries: list[str] = []
    for text in map(_expand_home, filter(None, to_strings(path))):
        if Path(text).is_dir():
            prefix = (
                (text if text == "/" else text + "/") if to_flag("full_names", full_names) else ""
            )
            entries += iterate_entries(Path(text), prefix)
    return np.array(collate_values(entries), object)


def _expand_home(text: str) -> str:
    # `Path.expanduser` would also remove trailing slashes and "./".
    return os.path.expanduser(text)  # noqa: PTH111


def _map_paths(path: Any, function: Callable[[str], str]) -> Any:
    strings = (None if text is None else function(_expand_home(text)) for text in to_strings(path))
    return pack_strings(strings, [path])


def _test_paths(paths: tuple[Any, ...], test: Callable[[str], bool]) -> Any:
    results = [
        text is not None and test(_expand_home(text)) for path in paths for text in to_strings(path)
    ]
    return Atomic("logical", np.array(results, float)).to_python(all(map(is_scalar, paths)))
