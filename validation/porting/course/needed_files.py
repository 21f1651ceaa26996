"""The files of a course that a port needs."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from ..frontend.script import SUFFIXES
from ..ported_script import PortedScript
from ..verify.workspace import list_quoted_files, list_quoted_texts
from .discovery import join_path, to_relative_path

_MARKDOWN_LINK = re.compile(r"\]\(<?([^)>\n]+?)>?(?: +\"[^\"\n]*\")?\)")
_ABSOLUTE_PATH = re.compile(r"(~|[A-Za-z]:)?/[^/\s].*/")


def list_accessed_paths(ported: PortedScript, directory: Path) -> list[Path]:
    """Return the existing paths that R accessed, when it ran the script in `directory`."""
    paths = (join_path(directory, path) for path in ported.result.run.trace.accessed_paths)
    return sorted({path for path in paths if os.path.exists(path)})  # noqa: PTH110


def list_needed_paths(ported: PortedScript, directory: Path) -> list[Path]:
    """Return what R read, what other branches or the prose name, and the directories written to."""
    program = ported.result.run.program
    text = "\n".join(program.lines)
    links = "\n".join(f'"{unquote(link)}"' for link in _MARKDOWN_LINK.findall(text))
    names = list_quoted_files(f"{text}\n{links}", directory)
    # Packages look for hidden files such as .git and .Renviron, which must not be published.
    paths = [p for p in list_accessed_paths(ported, directory) if not _is_hidden(p, directory)]
    paths += (join_path(directory, name) for name in names)
    parents = (join_path(directory, name).parent for name in ported.result.written_files)
    paths += (parent for parent in parents if parent.is_dir())
    code = "\n".join(ported.translation.texts)
    inlined_paths = {join_path(directory, path) for path in program.sourced_paths.values()}
    may_source = bool(re.search(r"\bsource\(", code))

    def is_needed(path: Path) -> bool:
        if path.suffix.lower() not in SUFFIXES:
            return True
        return may_source or (path not in inlined_paths and path.name in code)

    return sorted(set(filter(is_needed, paths)))


def _is_hidden(path: Path, directory: Path) -> bool:
    parts = to_relative_path(path, directory).split("/")
    return any(part.startswith(".") and part not in (".", "..") for part in parts)


def list_path_warnings(ported: PortedScript, needed_paths: list[Path], root: Path) -> list[str]:
    """Describe the files that the port would not find in a copy of the output alone."""
    code = "\n".join(ported.translation.texts)
    copied = {path.resolve() for path in needed_paths if path.is_relative_to(root)}
    outside = (path for path in needed_paths if path.is_file() and path.resolve() not in copied)
    texts = (text for text in list_quoted_texts(code) if _ABSOLUTE_PATH.match(text))
    return [
        *(
            f"{path} is outside the course, and was not copied."
            for path in outside
            if path.name in code
        ),
        *(
            f"The port uses the absolute path {text}."
            for text in texts
            if os.path.exists(os.path.expanduser(text))  # noqa: PTH110, PTH111
        ),
    ]
