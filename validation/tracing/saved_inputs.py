"""The variables of a script's fit in a file, so that the report's code runs in a fresh session."""

import shutil
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from pysml._rlang.syntax import Constant, deparse
from pysml.io.r_conversion import read_r_values

from ..bridge import RSession
from ..core.case import Variables
from ..core.r_sources import collect_definitions, list_library_calls
from ..core.verdict import CaseResult, Verdict
from .traced_fit import TracedFit, restore_random_state

# Larger inputs take long to write, so they are saved only for a fit that does not match.
_MAX_MATCHING_VALUE_COUNT = 1_000_000


@dataclass(frozen=True)
class _SavedFit(TracedFit):
    """A fit whose code loads its variables and RNG state from `inputs_path`."""

    inputs_path: str = ""

    def format_r_code(self) -> str:
        return self._format_r_script("call", f"m <- {self.call}")

    def format_workaround_code(self) -> str | None:
        workaround = self.workaround
        return self._format_r_script("workaround", workaround.code) if workaround else None

    def format_python_code(self) -> str:
        call = self.translate_call()
        imports = [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in (call.imports | {__name__: {"load_inputs"}}).items()
            if names
        ]
        loading = f"globals().update(load_inputs({self.inputs_path!r}))"
        return "\n".join([*imports, self._format_comment(), loading, f"m = {call.source}"])

    def _format_r_script(self, part: str, code: str) -> str:
        path = deparse(Constant(self.inputs_path))
        loading = f"invisible(list2env(readRDS({path})${part}, globalenv()))"
        libraries = list_library_calls(self.adapter.package, code)
        return "\n".join(
            [*libraries, *collect_definitions(code), self._format_comment(), loading, code]
        )

    def _format_comment(self) -> str:
        return f"# The fit's variables and RNG state, as at line {self.line} of the script."


def save_inputs(
    session: RSession, result: CaseResult, directory: Path, exchange_directory: Path
) -> CaseResult:
    """Save the inputs of a traced fit in `directory`, and return `result` with code to load them.

    A fit that pysml did not run, or that continues another model, is returned unchanged. R writes
    only to `exchange_directory`, because its other writes may be discarded.
    """
    fit = result.case
    assert isinstance(fit, TracedFit)
    is_large = sum(map(np.size, fit.inputs.values())) > _MAX_MATCHING_VALUE_COUNT
    if not result.context or "object" in fit.inputs:
        return result
    if is_large and result.verdict is Verdict.MATCH:
        return result
    parts = {"call": fit.inputs}
    parts |= {"workaround": fit.workaround_call.variables} if fit.workaround_call else {}
    directory.mkdir(parents=True, exist_ok=True)
    path = str(directory.resolve() / f"line-{fit.line}-{fit.function_name}.rds")
    r_path = str(exchange_directory / "inputs.rds")
    session.call("save_fit_inputs", parts=parts, random_state=fit.random_state, path=r_path)
    shutil.move(r_path, path)
    values = {field.name: getattr(fit, field.name) for field in fields(TracedFit)}
    return replace(result, case=_SavedFit(**values, inputs_path=path))


def load_inputs(path: str | Path) -> Variables:
    """Return the variables that `pysml check` saved for a fit, and restore its RNG state.

    Parameters
    ----------
    path : str or pathlib.Path
        A file in the directory `fits` beside the report.

    Returns
    -------
    dict
        The variables of the fit's call, by name.
    """
    variables = dict(read_r_values(path, keep_names=False)["call"] or {})
    if (random_state := variables.pop(".Random.seed", None)) is not None:
        restore_random_state(random_state)
    return variables
