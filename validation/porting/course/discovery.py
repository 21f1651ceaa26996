"""The scripts of a course, and the directories that their relative paths refer to."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pysml import InputError
from pysml.r.here import find_root

from ..frontend.script import SUFFIXES, Script
from ..verify.workspace import list_quoted_files, list_quoted_texts

OUTPUT_MARKER = ".pysml-port"
_LIBRARY_DIRECTORIES = ("renv", "packrat", "node_modules")
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)
_HERE_CALL = re.compile(r"(?<![\w.])here\(")


@dataclass(frozen=True)
class Course:
    """The files of `directory`. All paths are absolute.

    Attributes
    ----------
    root : Path
        The directory that the output mirrors. It is above `directory` if a script reads from there.
    working_directories : dict
        By script, the directory in which it runs.
    codes : dict
        By script, its text. An unreadable script has an empty one.
    skipped : dict
        By directory that was not searched, the reason.
    """

    directory: Path
    root: Path
    working_directories: dict[Path, Path]
    codes: dict[Path, str]
    skipped: dict[Path, str]

    def format_path(self, path: Path) -> str:
        """Return `path` as the user sees it from the course's directory."""
        return to_relative_path(path, self.directory)


def to_relative_path(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


def join_path(directory: Path, relative_path: str) -> Path:
    """Join and normalize, without resolving a symbolic link."""
    return Path(os.path.normpath(directory / relative_path))


def discover_course(directory: Path) -> Course:
    """Find the scripts in `directory`, at any depth."""
    directory, skipped = directory.resolve(), dict[Path, str]()
    codes = {path: _read_code(path) for path in _iterate_scripts(directory, skipped)}
    if not codes:
        raise InputError(f"{directory} has no .R, .Rmd or .qmd file.")
    working_directories = {
        path: _select_working_directory(path, code, directory) for path, code in codes.items()
    }
    needed_directories = (
        needed
        for path, code in codes.items()
        for needed in _iterate_outer_directories(code, working_directories[path])
    )
    root = Path(os.path.commonpath([directory, *needed_directories]))
    return Course(directory, root, working_directories, codes, skipped)


def find_here_directory(code: str, working_directory: Path) -> Path | None:
    """Return the directory of `here::here()`, if `code` calls that."""
    return find_root(working_directory) if _HERE_CALL.search(code) else None


def _iterate_scripts(directory: Path, skipped: dict[Path, str]) -> Iterator[Path]:
    try:
        entries = sorted(directory.iterdir())
    except OSError as error:
        skipped[directory] = f"it cannot be read: {error.strerror}"
        return
    for path in (entry for entry in entries if not entry.name.startswith(".")):
        if not os.path.isdir(path):  # noqa: PTH112  `Path.is_dir` may raise a PermissionError.
            yield from [path] * (path.suffix.lower() in SUFFIXES)
        elif path.is_symlink():
            skipped[path] = "it is a symbolic link"
        elif path.name in _LIBRARY_DIRECTORIES:
            skipped[path] = "it holds installed packages"
        elif not os.path.lexists(path / OUTPUT_MARKER):
            yield from _iterate_scripts(path, skipped)


def _read_code(path: Path) -> str:
    with suppress(InputError):  # The job that ports the script reports the error.
        return Script.read(path).code
    return ""


def _select_working_directory(path: Path, code: str, directory: Path) -> Path:
    """An RStudio project runs its scripts in its root, and each document in its own directory."""
    if path.suffix.lower() != ".r":
        return path.parent
    code = _COMMENT_LINE.sub("", code)
    candidates = [parent for parent in path.parents if parent.is_relative_to(directory)]
    if re.search(r"\bsetwd\(", code) or list_quoted_files(code, path.parent):
        return path.parent
    return next((parent for parent in candidates if list_quoted_files(code, parent)), path.parent)


def _iterate_outer_directories(code: str, working_directory: Path) -> Iterator[Path]:
    """Yield the directories that `code` reaches by a path such as "../data", or through `here`."""
    code = _COMMENT_LINE.sub("", code)
    if here_directory := find_here_directory(code, working_directory):
        yield here_directory
    for text in list_quoted_texts(code):
        parents = re.match(r"(\./)?(\.\.(/|$))+", text)
        if parents and os.path.lexists(working_directory / text):
            yield join_path(working_directory, parents[0])
