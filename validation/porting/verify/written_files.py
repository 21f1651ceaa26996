"""Finding the files that a run wrote. R runs this module as a program, so it imports no package."""

import hashlib
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MAX_ENTRY_COUNT = 5_000
_SKIPPED_PREFIXES = (".", "__pycache__", "node_modules", "renv", "pysml-")
_MAX_TEXT_BYTES = 2**24
# These formats may be text, but they have timestamps or depend on the graphics library.
_IMAGE_SUFFIXES = (".pdf", ".ps", ".eps", ".svg", ".html")
# By path relative to the working directory, the modification time in nanoseconds and the text.
WrittenFiles = dict[str, tuple[int, bytes | None]]


def iterate_files(directory: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Yield the files in `directory` breadth first, up to a limit, without hidden directories."""
    pending, entry_count = deque([directory]), 0
    while pending and entry_count < _MAX_ENTRY_COUNT:
        with suppress(OSError), os.scandir(pending.popleft()) as entries:
            for entry in entries:
                entry_count += 1
                if entry.is_file():
                    yield Path(entry.path), entry.stat()
                elif entry.is_dir(follow_symlinks=False):
                    is_skipped = entry.name.startswith(_SKIPPED_PREFIXES)
                    pending += [] if is_skipped else [Path(entry.path)]


def get_start_time() -> int:
    """Return a time before that of any later write. A file system's clock lags by up to 10 ms."""
    return time.time_ns() - 20_000_000


def read_written_files(project_directory: Path, directory: Path, start_ns: int) -> WrittenFiles:
    """Return the files that changed after `start_ns`. A binary file has no text."""
    files: WrittenFiles = {}
    for tree in dict.fromkeys([directory, project_directory]):
        for path, status in iterate_files(tree):
            if status.st_mtime_ns > start_ns:
                with suppress(OSError):
                    files[os.path.relpath(path, directory)] = status.st_mtime_ns, _read_text(path)
    return files


def _read_text(path: Path) -> bytes | None:
    """A text that is too long to compare in detail is replaced by its digest."""
    with path.open("rb") as stream:
        content = stream.read(_MAX_TEXT_BYTES)
        if b"\0" in content or path.suffix.lower() in _IMAGE_SUFFIXES:
            return None
        if len(content) < _MAX_TEXT_BYTES:
            return content
        stream.seek(0)
        return b"SHA-256 x" + hashlib.file_digest(stream, "sha256").hexdigest().encode()


if __name__ == "__main__":
    _, project_name, directory_name, start_text, output_name = sys.argv
    written_files = read_written_files(Path(project_name), Path(directory_name), int(start_text))
    Path(output_name).write_bytes(pickle.dumps(written_files))
