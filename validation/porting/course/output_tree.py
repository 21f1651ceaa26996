"""The output directory, which mirrors the course's tree."""

import filecmp
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from pysml import InputError
from pysml.io.atomic_write import replace_file, replace_on_success

from .discovery import OUTPUT_MARKER

Content = bytes | Path  # A path stands for the content of that file.


def check_output_directory(output_directory: Path, course_directory: Path) -> None:
    """Reject an output directory in which a port could replace a file of the course."""
    output, course = output_directory.resolve(), course_directory.resolve()
    if output.exists() and not output.is_dir():
        raise InputError(f"{output_directory} is a file. A directory is ported to a directory.")
    if output.suffix in (".py", ".ipynb") and not output.exists():
        raise InputError(f"{output_directory} names a file. A directory is ported to a directory.")
    if course.is_relative_to(output):
        raise InputError(f"{output_directory} contains the course. Choose another directory.")
    is_foreign = output.is_dir() and any(output.iterdir()) and not (output / OUTPUT_MARKER).exists()
    if is_foreign and output.is_relative_to(course):
        raise InputError(f"{output_directory} holds files of the course. Choose a new directory.")


class OutputTree:
    """Writes to `directory` the files that are given by their paths under `root`."""

    def __init__(self, directory: Path, root: Path, force: bool) -> None:
        self.directory, self._root, self._force = directory, root, force
        self._file_ids: set[tuple[int, int]] = set()

    def map_path(self, path: Path) -> Path:
        return self.directory / path.relative_to(self._root)

    def check_absent(self, paths: Iterable[Path]) -> None:
        """Raise an InputError if one of `paths` exists in the output and may not be replaced."""
        for target in map(self.map_path, paths if not self._force else ()):
            if os.path.lexists(target):
                raise InputError(
                    f"{target} exists. Choose another directory, or pass --force to replace it."
                )

    def create_directory(self) -> None:
        """The marker keeps a later run from taking the output for a part of the course."""
        replace_file(self.directory / OUTPUT_MARKER, b"")

    def write_files(self, files: Mapping[Path, Content]) -> None:
        """Write all of `files`, or none if one conflicts with an existing file."""
        targets = {self.map_path(path): content for path, content in files.items()}
        pending = {path: item for path, item in targets.items() if self._needs_writing(path, item)}
        for target, content in pending.items():
            if isinstance(content, bytes):
                replace_file(target, content)
            elif content.is_dir():
                target.mkdir(parents=True, exist_ok=True)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                with replace_on_success(target) as temporary_path:
                    shutil.copyfile(content, temporary_path)
        self._file_ids.update(map(_get_file_id, targets))

    def _needs_writing(self, target: Path, content: Content) -> bool:
        if _has_content(target, content):
            return False
        if not target.parent.resolve().is_relative_to(self.directory.resolve()):
            raise InputError(
                f"{target} is behind a symbolic link that leaves the output directory."
            )
        if not os.path.lexists(target):
            return True
        # The file's identity also finds a name that differs only in case, where that is ignored.
        if _get_file_id(target) in self._file_ids:
            raise InputError(
                f"The port needs {target}, which another port needs with other content."
            )
        if not self._force:
            raise InputError(f"The port needs {target}, which exists with other content.")
        return True


def _get_file_id(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_dev, status.st_ino


def _has_content(target: Path, content: Content) -> bool:
    if isinstance(content, Path) and content.is_dir():
        return target.is_dir()
    if not target.is_file():
        return False
    if isinstance(content, bytes):
        return target.read_bytes() == content
    return filecmp.cmp(content, target, shallow=False)
