"""Running a port in a process of its own."""

import ast
import os
import pickle
import posixpath
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from pysml import InputError

from ..frontend.script import MAX_BYTES, read_text
from .local_modules import read_imported_modules
from .python_job import FIGURE_BACKEND, Job, get_source
from .workspace import NO_FILES, Files, Workspace, list_quoted_files, open_workspace

if TYPE_CHECKING:
    from .snapshots import Step

_running_processes: "set[subprocess.Popen[bytes]]" = set()


@dataclass(frozen=True)
class Port:
    """A notebook's code cells are joined, and `cell_ends` has their last lines.

    `files` are the data and modules that are not written yet, by their paths from the port.
    `subdirectory` is the path from the working directory to the port's.
    """

    path: Path
    code: str
    cell_ends: tuple[int, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    subdirectory: str = ""

    @classmethod
    def read(cls, path: Path) -> "Port":
        if path.suffix not in (".py", ".ipynb"):
            raise InputError(f"{path} is not a .py or .ipynb file.")
        port = cls(path, read_text(path)) if path.suffix == ".py" else cls._from_notebook(path)
        try:
            ast.parse(port.code)
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None
        return port

    @classmethod
    def _from_notebook(cls, path: Path) -> "Port":
        import nbformat

        text = read_text(path, 100 * MAX_BYTES)
        try:
            cells = nbformat.reads(text, as_version=4).cells
            sources = [cell.source for cell in cells if cell.cell_type == "code"]
        except (nbformat.ValidationError, ValueError, AttributeError, TypeError):
            raise InputError(f"{path} is not a Jupyter notebook.") from None
        lines, ends = list[str](), []
        for source in sources:
            lines += [
                "" if line[:1] in ("%", "!") else line for line in source.rstrip().split("\n")
            ]
            ends.append(len(lines))
        return cls(path, "\n".join(lines), tuple(ends))


def run_port(
    port: Port,
    script_directory: Path,
    timeout_seconds: float,
    continues_after_error: bool = False,
    files: Files = NO_FILES,
    seeds: Mapping[int, int] = MappingProxyType({}),
    renders_figures: bool = False,
) -> list["Step"]:
    """Return the effects of each statement of `port` that was reached.

    `files` replace the files of `script_directory`. `seeds` maps a line of the port to a seed
    that is set before the first top-level statement that starts at or after that line.
    """
    code_name = posixpath.join(port.subdirectory, f"{port.path.stem}-port.py")
    own_files = {**_read_adjacent_files(port, script_directory), **port.files}
    all_files = {posixpath.join(port.subdirectory, k): item for k, item in own_files.items()}
    all_files |= {**files, code_name: port.code.encode()}
    with open_workspace(script_directory, all_files, port.code) as workspace:
        job = Job(
            port.code,
            workspace.directory / code_name,
            frozenset(port.cell_ends),
            workspace.exchange_directory / "steps",
            workspace.project_directory,
            continues_after_error,
            dict(seeds),
            renders_figures,
            frozenset(Path(name).stem for name in own_files if name.endswith(".py")),
        )
        error_message = _run_worker(job, workspace, timeout_seconds)
        from .snapshots import PortEffects, Step  # This takes a second, so the port starts first.

        steps = _read_records(job.steps_path)
        if steps and isinstance(steps[-1], tuple):
            figures, written_files, r_code = steps.pop()
            effects = PortEffects(figures, workspace.select_own_files(written_files), r_code)
            return [*steps[:-1], *(replace(step, effects=effects) for step in steps[-1:])]
    statements = ast.parse(port.code).body
    for statement in statements[len(steps) : len(steps) + 1] or statements[-1:]:
        source, line = get_source(statement, port.code.split("\n")), statement.lineno
        steps.append(Step(line, source, error_message=error_message, error_lines=(line,)))
    return steps


def _read_adjacent_files(port: Port, script_directory: Path) -> dict[str, bytes]:
    """Return the files that `port` names in its own directory, if that is not the script's."""
    directory = port.path.parent
    if directory.resolve() == (script_directory / port.subdirectory).resolve():
        return {}
    names = [
        name
        for name in list_quoted_files(port.code, directory)
        if ".." not in name or not (script_directory / name).exists()
    ]
    files = {name: (directory / name).read_bytes() for name in names}
    return files | read_imported_modules(port.code, directory)


def _run_worker(job: Job, workspace: Workspace, timeout_seconds: float) -> str:
    """Run `job`, and return the error message that applies if its records are incomplete."""
    job_path, log_path = (workspace.exchange_directory / name for name in ("job", "log"))
    job_path.write_bytes(pickle.dumps(job))
    job.steps_path.touch()
    worker = [sys.executable, "-P", "-m", f"{__package__}.python_worker", str(job_path)]
    variables = {
        "MPLBACKEND": f"module://{FIGURE_BACKEND}",
        "TMPDIR": str(workspace.exchange_directory),
    }
    with log_path.open("wb") as log:
        process = subprocess.Popen(
            [*workspace.launcher, *worker],
            cwd=workspace.directory,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
        )
    _running_processes.add(process)
    try:
        process.wait(timeout_seconds)
    except subprocess.TimeoutExpired:
        return f"it did not finish within {timeout_seconds:g} seconds (--time-limit)"
    finally:
        _kill_process(process)
        _running_processes.discard(process)
    last_output = log_path.read_text("utf-8", "replace").strip().splitlines()[-1:]
    return " ".join(["Python ended early.", *last_output])


def _kill_process(process: "subprocess.Popen[bytes]") -> None:
    if hasattr(os, "killpg"):  # This also kills the port's child processes.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    assert process.stdin
    process.stdin.close()


@contextmanager
def start_port(*arguments: Any, **options: Any) -> Iterator["Future[list[Step]]"]:
    """Call `run_port` in a thread. An exception in the block, such as Ctrl-C, kills the port."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run_port, *arguments, **options)
        try:
            yield future
        except BaseException:
            while not wait([future], 0.05).done:
                for process in list(_running_processes):
                    _kill_process(process)
            raise


def _read_records(path: Path) -> list[Any]:
    records = []
    with path.open("rb") as stream, suppress(EOFError, pickle.UnpicklingError):
        while True:
            records.append(pickle.load(stream))
    return records
