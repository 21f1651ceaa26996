"""The file system that a script or a port runs in, which keeps its writes from the user's files.

With bubblewrap, the project appears at its real path under an overlay, and the rest is read-only.
Without it, the working directory is a partial copy, and absolute paths are not protected.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from types import MappingProxyType

import pysml

from ...bridge import get_search_path
from .written_files import WrittenFiles, iterate_files

Files = Mapping[str, bytes]
NO_FILES: Files = MappingProxyType({})
_PROJECT_MARKERS = (".git", ".here", "*.Rproj", "_quarto.yml")
_MAX_PARENT_COUNT = 5
_DATA_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".json", ".xls", ".xlsx"),
    *(".rds", ".rdata", ".rda", ".r", ".rproj"),
)
_MAX_COPIED_BYTES = 2**26
_QUOTED_TEXT = re.compile(r""""([^"\n]{1,200})"|'([^'\n]{1,200})'""")
_BASE_OPTIONS = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-pid")
# A bind mount could not be renamed or deleted, so `files` are copied into the overlay.
_COPY_AND_EXECUTE = 'cp -R "$0/." "$1" && shift && exec "$@"'


@dataclass(frozen=True)
class Workspace:
    """The directories and the command prefix of one run.

    Attributes
    ----------
    directory : Path
        The working directory.
    exchange_directory : Path
        A directory that the child process and its parent can both read and write.
    launcher : tuple of str
        The prefix of the child's command. It is empty without bubblewrap.
    project_directory : Path
        The writable tree that contains `directory`.
    creation_ns : int
        The time of creation, in nanoseconds since the epoch.
    """

    directory: Path
    exchange_directory: Path
    launcher: tuple[str, ...]
    project_directory: Path
    creation_ns: int = field(default_factory=time.time_ns)

    def select_own_files(self, files: WrittenFiles) -> dict[str, bytes | None]:
        """Return the contents of `files`, without those that another program wrote meanwhile."""

        def is_original(name: str, modification_ns: int) -> bool:
            with suppress(OSError):
                original_ns = (self.directory / name).stat().st_mtime_ns
                # A file such as a log may have changed again since the run read its time.
                is_changing = self.creation_ns < original_ns <= time.time_ns()
                return original_ns == modification_ns or is_changing
            return False

        items = files.items()
        return {n: text for n, (ns, text) in items if not (self.launcher and is_original(n, ns))}


@contextmanager
def open_workspace(
    script_directory: Path, files: Files = NO_FILES, code: str = ""
) -> Iterator[Workspace]:
    """Yield a workspace for a script in `script_directory`, and delete it afterwards.

    `files` replace or add files, by absolute path or relative to `script_directory`. Without
    bubblewrap, the files whose paths are quoted in `code` are copied whatever their size or suffix.
    """
    directory = script_directory.resolve()
    contents = {(directory / name).resolve(): content for name, content in files.items()}
    with tempfile.TemporaryDirectory(prefix="pysml-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        (root / "exchange").mkdir()
        if diagnose_isolation(directory):
            yield _create_copy(root, directory, contents, code)
        else:
            yield _create_sandbox(root, directory, contents)


@cache
def diagnose_isolation(script_directory: Path) -> str | None:
    """Return why bubblewrap cannot isolate a script in `script_directory`, or None if it can."""
    if sys.platform != "linux":
        return "bubblewrap needs Linux"
    if not (program := _find_bubblewrap()):
        return "bubblewrap is not installed"
    directory = script_directory.resolve()
    if not _can_overlay(directory):
        return f"another file system is mounted inside {directory}"
    command = [program, *_BASE_OPTIONS, *_list_overlay_options(directory), "true"]
    try:
        process = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap cannot run: {error}"
    return f"bubblewrap cannot run: {process.stderr.strip()}" if process.returncode else None


def list_quoted_texts(code: str) -> list[str]:
    """Return the distinct strings in `code` that are short enough for a path."""
    return list(dict.fromkeys(double or single for double, single in _QUOTED_TEXT.findall(code)))


def list_quoted_files(code: str, directory: Path) -> list[str]:
    """Return the quoted strings in `code` that are paths of files, relative to `directory`."""
    texts = list_quoted_texts(code)
    return [t for t in texts if not Path(t).is_absolute() and _is_file(directory / t)]


def _is_file(path: Path) -> bool:
    with suppress(OSError):  # The text may be too long for a file name.
        return path.is_file()
    return False


def _find_bubblewrap() -> str | None:
    return shutil.which("bwrap", path=get_search_path())


def find_project_directory(directory: Path) -> Path:
    """Return the nearest directory with a project marker, or else the parent of `directory`."""
    candidates = [directory, *directory.parents[:-1]][: _MAX_PARENT_COUNT + 1]
    for candidate in candidates:
        if any(any(candidate.glob(marker)) for marker in _PROJECT_MARKERS):
            return candidate
    return candidates[:2][-1]


def _can_overlay(directory: Path) -> bool:
    """An overlay would hide the file systems that are mounted inside `directory`."""
    with suppress(OSError):
        for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines():
            if directory in Path(line.split()[1].replace(r"\040", " ")).parents:
                return False
    return directory.is_dir()


def _list_overlay_options(directory: Path) -> list[str]:
    return ["--overlay-src", str(directory), "--tmp-overlay", str(directory)]


def _get_user_directory(variable: str, default_name: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default_name).resolve()


@cache
def _list_persistent_caches() -> list[Path]:
    """Return the caches of machine code and fonts, which would take seconds to fill in each run."""
    sources = {path.parent for path in Path(pysml.__file__).resolve().parent.rglob("*.py")}
    user_cache = _get_user_directory("XDG_CACHE_HOME", ".cache")
    paths = [source / "__pycache__" for source in sorted(sources)]
    paths += [user_cache / "numba", user_cache / "matplotlib"]
    paths += [Path(p) for p in map(os.environ.get, ("NUMBA_CACHE_DIR", "MPLCONFIGDIR")) if p]
    return [path.resolve() for path in paths if _ensure_directory(path)]


def _ensure_directory(path: Path) -> bool:
    with suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
    return path.is_dir()


def _create_sandbox(root: Path, directory: Path, contents: Mapping[Path, bytes]) -> Workspace:
    project = find_project_directory(directory)
    # A new file needs a writable directory, whereas an existing one can be mounted over.
    project = Path(os.path.commonpath([project, *(path for path in contents if not path.exists())]))
    if diagnose_isolation(project):
        project = directory
    # matplotlib ignores its cache unless its configuration directory is writable too.
    configuration = _get_user_directory("XDG_CONFIG_HOME", ".config") / "matplotlib"
    optional = [Path("/tmp").resolve(), _get_user_directory("XDG_CACHE_HOME", ".cache")]
    optional = [p for p in (*optional, configuration) if _ensure_directory(p)]
    overlays = {project, *(path for path in optional if not diagnose_isolation(path))}
    options = list(_BASE_OPTIONS)
    for path in sorted(overlays):
        options += _list_overlay_options(path) if overlays.isdisjoint(path.parents) else []
    for path in (*_list_persistent_caches(), root):
        options += ["--bind", str(path), str(path)]
    layer, temporary_directory = root / "layer", root / "tmp"
    layer.mkdir()
    temporary_directory.mkdir()
    for index, (path, content) in enumerate(contents.items()):
        if path.is_relative_to(project):
            _write_file(layer / path.relative_to(project), content)
        else:
            _write_file(source := root / f"file-{index}", content)
            options += ["--bind", str(source), str(path)]
    options += ["--setenv", "TMPDIR", str(temporary_directory), "--chdir", str(directory), "--"]
    if contents:
        options += ["sh", "-c", _COPY_AND_EXECUTE, str(layer), str(project)]
    return Workspace(directory, root / "exchange", (str(_find_bubblewrap()), *options), project)


def _create_copy(
    root: Path, directory: Path, contents: Mapping[Path, bytes], code: str
) -> Workspace:
    """The copy has the depth of the original, so that no relative path leads out of it."""

    def map_path(path: Path) -> Path:
        return root / "copy" / path.relative_to(path.anchor)

    project = find_project_directory(directory)
    map_path(directory).mkdir(parents=True)
    paths = {Path(os.path.normpath(directory / n)) for n in list_quoted_files(code, directory)}
    remaining_bytes = _MAX_COPIED_BYTES
    for tree in dict.fromkeys([directory, project]):
        for path, status in iterate_files(tree):
            is_data = path.suffix.lower() in _DATA_SUFFIXES and path not in paths
            if is_data and status.st_size <= remaining_bytes:
                remaining_bytes -= status.st_size
                paths.add(path)
        for child in islice(tree.glob("*/"), 200):  # A script may write into an empty directory.
            map_path(child).mkdir(parents=True, exist_ok=True)
    for path in paths:
        map_path(path).parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # The script reports an unreadable file if it needs it.
            shutil.copyfile(path, map_path(path))
    if any(any(project.glob(marker)) for marker in _PROJECT_MARKERS):
        map_path(project / ".here").touch()
    for path, content in contents.items():
        _write_file(map_path(path), content)
    return Workspace(map_path(directory), root / "exchange", (), map_path(project))


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
