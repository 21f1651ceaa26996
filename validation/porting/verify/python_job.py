"""The request that python_runner.py sends to python_worker.py."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

FIGURE_BACKEND = f"{__package__}.figure_backend"


@dataclass(frozen=True)
class Job:
    """One run of a port. The fields are those of `Port` and `Workspace`, and of `run_port`."""

    code: str
    code_path: Path
    cell_ends: frozenset[int]
    steps_path: Path
    project_directory: Path
    continues_after_error: bool
    seeds: Mapping[int, int]
    renders_figures: bool
    module_names: frozenset[str] = frozenset()  # The port's own, whose output is recorded too.


def get_source(statement: ast.stmt, lines: Sequence[str]) -> str:
    """Return the text of `statement`. `ast.get_source_segment` would split all lines each time."""
    encoded = [line.encode() for line in lines[statement.lineno - 1 : statement.end_lineno]]
    encoded[-1] = encoded[-1][: statement.end_col_offset]
    return b"\n".join(encoded)[statement.col_offset :].decode()
