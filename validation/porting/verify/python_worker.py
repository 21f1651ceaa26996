"""The process that runs a port, statement by statement, and pickles a Step for each."""

import ast
import builtins
import gc
import hashlib
import io
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

from pysml._core.deviations import Deviation, observe_deviations
from pysml._core.random.random_state import get_shared_rng

from .delegation import DelegationLog, is_handle
from .python_job import FIGURE_BACKEND, Job, get_source
from .python_plots import PlotLog
from .python_snapshots import take_snapshot
from .snapshots import PortFigure, PrintedOutput, Snapshot, Step, merge_plain_text
from .written_files import get_start_time, read_written_files

_MAX_VALUE_COUNT = 100_000  # As in outputs.R.
_MAX_WRITE_COUNT = 2_000_000
_MAX_RENDERED_COUNT = 60
_DYNAMIC_ASSIGNMENTS = ("globals", "vars", "exec")


class _OutputRecorder(io.StringIO):
    """Standard output, with the value of each call of `print` that has one argument."""

    def __init__(self) -> None:
        super().__init__()
        self._outputs: list[PrintedOutput] = []
        self._value_count = 0

    def write(self, text: str) -> int:
        if len(self._outputs) > _MAX_WRITE_COUNT:
            raise OSError(f"the statement writes more than {_MAX_WRITE_COUNT:,} times")
        self._outputs.append(PrintedOutput(text))
        return len(text)

    def print(self, *values: Any, **options: Any) -> None:
        if (options.get("file") or sys.stdout) is not self or len(values) != 1 or "end" in options:
            builtins.print(*values, **options)
            return
        self._value_count += 1
        if self._value_count > _MAX_VALUE_COUNT:
            raise OSError(f"the statement prints more than {_MAX_VALUE_COUNT:,} values")
        text = str(values[0])
        self._outputs.append(PrintedOutput(text, take_snapshot(values[0])))

    def take_outputs(self) -> list[PrintedOutput]:
        """Return the outputs since the last call."""
        outputs, self._outputs, self._value_count = self._outputs, [], 0
        return merge_plain_text(outputs)


class _VariableRecorder:
    """Takes snapshots of the global variables in `scope`, which `module` assigns."""

    def __init__(self, scope: dict[str, Any], module: ast.Module) -> None:
        self._scope, self._values = scope, dict(scope)
        self._digests: dict[str, bytes] = {}
        nodes = list(ast.walk(module))
        self._declared_names = {n for g in nodes if isinstance(g, ast.Global) for n in g.names}
        self._is_dynamic = any(getattr(n, "id", None) in _DYNAMIC_ASSIGNMENTS for n in nodes)

    def take_snapshots(self, statement: ast.stmt, is_last: bool) -> dict[str, Snapshot]:
        """Return the variables that `statement` changed.

        A function or an alias can change any variable, so after the last statement all are checked.
        """
        targets, snapshots = _list_target_names(statement), {}
        is_complete = is_last or self._is_dynamic
        for name in list(self._scope) if is_complete else sorted(targets | self._declared_names):
            if (value := self._scope.get(name, self)) is self:
                continue
            is_changed = name in targets or self._values.get(name, self) is not value
            if is_changed or (is_last and name in self._digests and not is_handle(value)):
                snapshot = take_snapshot(value)
                digest = hashlib.sha1(pickle.dumps(snapshot)).digest()
                if is_changed or digest != self._digests[name]:
                    snapshots[name], self._digests[name] = snapshot, digest
                self._values[name] = value
        return snapshots


class _DeviationLog:
    """The distinct deviations of one statement, each with the innermost call of the port."""

    def __init__(self, code_path: str) -> None:
        self._code_path = code_path
        self.entries: list[tuple[tuple[int, int], Deviation]] = []

    def record(self, deviation: Deviation) -> None:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame.f_code.co_filename == self._code_path:
                # Each instruction has two bytes.
                _, line, _, column = list(frame.f_code.co_positions())[frame.f_lasti // 2]
                if (entry := ((line or 0, column or 0), deviation)) not in self.entries:
                    self.entries.append(entry)
                return


class _FigureLog:
    """The line at which the port created each figure, in matplotlib or in R."""

    def __init__(self) -> None:
        self.delegation = DelegationLog()
        self._lines: list[int] = []
        self._figure_lines: list[int] = []

    def record_statement(self, line: int) -> None:
        self.delegation.record_statement(len(self._lines))
        self._lines.append(line)
        if backend := sys.modules.get(FIGURE_BACKEND):
            self._figure_lines += [line] * (len(backend.managers) - len(self._figure_lines))

    def list_figures(self, is_rendered: bool) -> list[PortFigure]:
        pages = self.delegation.list_pages(len(self._lines) - 1)
        figures = [PortFigure(self._lines[index], 1, image) for index, image in pages]
        backend: Any = sys.modules.get(FIGURE_BACKEND)
        seen_figures = set()
        for line, manager in zip(
            self._figure_lines, backend.managers if backend else (), strict=False
        ):
            # A closed figure is reopened with a new manager.
            if (figure := manager.canvas.figure) not in seen_figures and figure.axes:
                seen_figures.add(figure)
                has_image = is_rendered and len(seen_figures) <= _MAX_RENDERED_COUNT
                image = backend.render_figure(figure) if has_image else b""
                figures.append(PortFigure(line, backend.count_panels(figure), image))
        return sorted(figures, key=lambda figure: figure.line)


def _compute_rng_checksum() -> int:
    return int(get_shared_rng().state.sum(dtype="uint64") % 2**31)


def _execute_statement(
    statement: ast.stmt, scope: dict[str, Any], output: _OutputRecorder, ends_cell: bool
) -> None:
    if ends_cell and isinstance(statement, ast.Expr):
        value = eval(compile(ast.Expression(statement.value), scope["__file__"], "eval"), scope)
        if value is not None:
            output.print(value)
    else:
        exec(compile(ast.Module([statement], []), scope["__file__"], "exec"), scope)


def _list_target_names(statement: ast.stmt) -> set[str]:
    """Return the variables that `statement` binds, or may change in place as `x.append(1)` does."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    nodes, contexts = list(ast.walk(statement)), (ast.Store, ast.Del)
    targets = [node for node in nodes if isinstance(getattr(node, "ctx", None), contexts)]
    calls = (node.value for node in nodes if isinstance(node, ast.Expr))
    targets += [call for call in calls if isinstance(getattr(call, "func", None), ast.Attribute)]
    names = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    for node in targets:
        while isinstance(node, (ast.Subscript, ast.Attribute, ast.Call)):
            node = node.func if isinstance(node, ast.Call) else node.value
        names.add(getattr(node, "id", ""))
    return names


def _list_error_lines(error: BaseException, code_path: str) -> tuple[int, ...]:
    frames = traceback.walk_tb(error.__traceback__)
    return tuple(line for frame, line in frames if frame.f_code.co_filename == code_path)


def _flush_files(scope: dict[str, Any]) -> None:
    for value in list(scope.values()):
        if isinstance(value, io.IOBase):
            with suppress(OSError, ValueError):
                value.flush()


def run_job(job: Job) -> None:
    """Run the port, and append each `Step` and then the effects to `job.steps_path`."""
    start_ns, directory, code_path = get_start_time(), Path.cwd(), str(job.code_path)
    output, rng, figures = _OutputRecorder(), get_shared_rng(), _FigureLog()
    scope: dict[str, Any] = {"__name__": "__main__", "__file__": code_path, "print": output.print}
    sys.path.insert(0, str(job.code_path.parent))
    sys.stdout, sys.argv = output, [code_path]
    warnings.simplefilter("ignore")
    rng.set_seed(1)
    module, lines = ast.parse(job.code), job.code.split("\n")
    variables, seeds = _VariableRecorder(scope, module), deque(sorted(job.seeds.items()))
    plots = PlotLog(job.code)
    with job.steps_path.open("wb") as steps_file:
        for statement in module.body:
            while seeds and seeds[0][0] <= statement.lineno:
                rng.set_seed(seeds.popleft()[1])
            initial_checksum, log = _compute_rng_checksum(), _DeviationLog(code_path)
            error_message, error_lines = None, tuple[int, ...]()
            try:
                with observe_deviations(log.record):
                    ends_cell = statement.end_lineno in job.cell_ends
                    _execute_statement(statement, scope, output, ends_cell)
            except BaseException as error:
                error_message = f"{type(error).__name__}: {error}"
                error_lines = _list_error_lines(error, code_path)
            for name in job.module_names & sys.modules.keys() if job.module_names else ():
                vars(sys.modules[name]).setdefault("print", output.print)
            figures.record_statement(statement.lineno)
            step = Step(
                statement.lineno,
                get_source(statement, lines),
                variables.take_snapshots(statement, statement is module.body[-1]),
                output.take_outputs(),
                (initial_checksum, _compute_rng_checksum()),
                rng.rounding,
                error_message,
                deviations=tuple(log.entries),
                error_lines=error_lines,
                plots=plots.take_plots(),
            )
            pickle.dump(step, steps_file)
            steps_file.flush()
            if error_message and not job.continues_after_error:
                break
        _flush_files(scope)
        files = read_written_files(job.project_directory, directory, start_ns)
        effects = figures.list_figures(job.renders_figures), files, figures.delegation.list_code()
        pickle.dump(effects, steps_file)


def _exit_with_parent(descriptor: int) -> None:
    """The parent holds the other end of the pipe `descriptor` until it exits."""
    os.read(descriptor, 1)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    run_job(pickle.loads(Path(sys.argv[1]).read_bytes()))
    gc.freeze()  # This skips the garbage collection of all imported modules at exit.
