"""An evaluated sign-off, and the case that both kinds of sign-off share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pysml import datasets, io
from pysml.r import base

from ..bridge import RSession, RUnavailable
from ..core.case import RunResult, Variables
from ..core.case_data import LIBRARIES
from ..core.comparison import AUXILIARY, Comparison, Quantities
from ..core.tolerances import EXACT
from ..core.verdict import CaseResult, Verdict, select_verdict
from ..core.versions import format_missing_package, get_r_versions
from ..tracing.traced_fit import TracedFit
from .predictor import CODE, ROWS, Predictor
from .row_usage import RowUsage
from .user_tables import UserTable

_IMPORTS = {name: line for name, (_, line) in LIBRARIES.items()} | {
    "io": "from pysml import io",
    "base": "from pysml.r import base",
}
_STRING = re.compile(r"\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'|#.*")


@dataclass(frozen=True)
class SignOffCase(TracedFit):
    """A user's model. pysml's variables are the results of the code that the report shows.

    Attributes
    ----------
    python_inputs : dict
        pysml's variables. `inputs` has those of R.
    data_code : tuple of str
        The Python statements that build `python_inputs`.
    seed_code, prediction_code : tuple of str
        The Python statements before and after the call.
    r_code : tuple of str
        The R statements that reproduce R's side.
    """

    python_inputs: Variables = field(default_factory=dict)
    data_code: tuple[str, ...] = ()
    seed_code: tuple[str, ...] = ()
    prediction_code: tuple[str, ...] = ()
    r_code: tuple[str, ...] = ()

    def build_variables(self) -> Variables:
        return self.python_inputs

    def format_r_code(self) -> str:
        return "\n".join(self.r_code)

    def format_python_code(self) -> str:
        if not self.data_code:
            return super().format_python_code()
        call = self.translate_call()
        lines = [*self.data_code, *self.seed_code, f"m = {call.source}", *self.prediction_code]
        code = _STRING.sub("", "\n".join(lines))
        imports = [line for name, line in _IMPORTS.items() if re.search(rf"\b{name}\.", code)]
        imports += [f"from {m} import {n}" for m, names in call.imports.items() for n in names]
        return "\n".join([*_merge_imports(imports), "", *lines])


@dataclass(frozen=True)
class SignOff:
    """The result for a user's model, and what else its report shows.

    Attributes
    ----------
    title : str
        The user's call, or the description of the saved model.
    tables : sequence of UserTable
        The data.
    usages : dict
        The rows of the parts "training" and "new", if they are known.
    model_file : tuple of str, optional
        The path and the SHA-256 of a saved model.
    notes : tuple of str
        The limits of this comparison.
    """

    title: str
    result: CaseResult
    tables: Sequence[UserTable]
    predictor: Predictor | None = None
    usages: dict[str, RowUsage] = field(default_factory=dict)
    model_file: tuple[str, str] | None = None
    notes: tuple[str, ...] = ()

    @property
    def r_result(self) -> RunResult:
        """R's result for the user's own call or model."""
        assert isinstance(self.result.case, TracedFit)
        return self.result.case.r_result

    @property
    def sides(self) -> dict[str, Quantities]:
        """The quantities of R, of any independent reference and of pysml, where they exist."""
        context, independent = self.result.context, self.result.independent
        if context is None:
            return {}
        sides = {"R": context.r, "reference": independent.quantities if independent else {}}
        return {name: side for name, side in sides.items() if side} | {"pysml": context.python}

    @property
    def warnings(self) -> dict[str, tuple[str, ...]]:
        """The warnings of each side."""
        python = self.result.python
        return {"R": self.r_result.warnings, "pysml": python.warnings if python else ()}


def require_r_versions(session: RSession, package: str) -> dict[str, str]:
    """Return the versions of R and `package`, or raise RUnavailable if that is not installed."""
    versions = get_r_versions(session, [package])
    if package not in versions:
        raise RUnavailable(format_missing_package(package))
    return versions


def get_auxiliary(quantities: Quantities, name: str) -> Any:
    """Return the auxiliary value `name`, or None."""
    return (quantities.get(AUXILIARY) or {}).get(name)


def run_data_code(tables: Sequence[UserTable], lines: Sequence[str]) -> Variables:
    """Run the Python statements `lines`, which follow those that read `tables`."""
    scope = {"np": np, "pd": pd, "base": base, "datasets": datasets, "io": io}
    scope |= {table.role: table.frame for table in tables}
    exec("\n".join(lines), scope)
    return scope


def prepare_report(result: CaseResult, rows_name: str) -> CaseResult:
    """Add the statements with which pysml predicted."""
    case = result.case
    assert isinstance(case, SignOffCase)
    if result.context is None:
        return result
    python = result.context.python
    lines = tuple(line.replace(ROWS, rows_name) for line in get_auxiliary(python, CODE) or ())
    return replace(result, case=replace(case, prediction_code=lines))


def add_reading_checks(result: CaseResult, tables: Sequence[UserTable]) -> CaseResult:
    """Fail `result` if pysml and R read one of `tables` differently."""
    problems = {table.source: ", ".join(table.misreads) for table in tables if table.misreads}
    if not problems:
        return result
    checks = [
        Comparison(f"reading of {name}", EXACT, None, text) for name, text in problems.items()
    ]
    evidence = replace(
        result.evidence, checks=[*checks, *result.evidence.checks], is_expected_rejection=False
    )
    reasons = [f"R and pysml read {name} differently: {text}." for name, text in problems.items()]
    reasons += [result.reason] * (result.verdict in (Verdict.ERROR, Verdict.REFUSED))
    verdict = select_verdict(evidence)
    return replace(result, verdict=verdict, reason=" ".join(reasons), evidence=evidence)


def _merge_imports(lines: list[str]) -> list[str]:
    names_by_module: dict[str, set[str]] = {}
    for line in lines:
        if line.startswith("from"):
            _, module, _, name = line.split()
            names_by_module.setdefault(module, set()).add(name)
    return [line for line in lines if line.startswith("import")] + [
        f"from {module} import {', '.join(sorted(names))}"
        for module, names in sorted(names_by_module.items())
    ]
