"""`pysml port`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from pysml import InputError
from pysml.io.atomic_write import replace_file

from .check_command import run_command
from .course.options import CourseOptions
from .frontend.script import Script

if TYPE_CHECKING:
    from .ported_script import PortedScript


def run_port(
    script_path: Path,
    output_path: Path,
    force: bool,
    timeout_seconds: float,
    summary_path: Path | None = None,
    is_native_only: bool = False,
) -> int:
    """Run `pysml port`, and return its exit status. With `force`, it replaces existing files."""

    def port_and_write() -> bool:
        from .porter import port_script

        if output_path.suffix not in (".py", ".ipynb"):
            raise InputError(f"{output_path} must end in .py or .ipynb.")
        if output_path.exists() and not force:
            raise InputError(
                f"{output_path} exists. Choose another name, or pass --force to replace it."
            )
        if summary_path and summary_path.resolve() in (
            script_path.resolve(),
            output_path.resolve(),
        ):
            raise InputError(f"--summary {summary_path} would replace the script or its port.")
        ported = port_script(Script.read(script_path), output_path, timeout_seconds, is_native_only)
        _write_files(ported, force)
        if summary_path:
            replace_file(summary_path, f"{json.dumps(ported.count_statements())}\n".encode())
        print(ported.format_text())
        return ported.passed

    return run_command(port_and_write)


def run_course_port(directory: Path, options: CourseOptions) -> int:
    """Run `pysml port` on a directory, and return its exit status."""

    def port_course() -> bool:
        from .course.course_porter import CoursePorter

        return CoursePorter(directory, options).port_course()

    return run_command(port_course)


def _write_files(ported: "PortedScript", force: bool) -> None:
    files = {ported.path.parent / name: content for name, content in ported.files.items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content and not force:
            raise InputError(
                f"The port needs {path}, which exists with other content. Nothing was written."
            )
    for path, content in {**files, ported.path: ported.content.encode()}.items():
        if not path.exists() or path.read_bytes() != content:
            replace_file(path, content)
