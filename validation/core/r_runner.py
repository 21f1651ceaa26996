"""Running a case in R."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pysml._core.r_json import decode_value

from ..bridge import RError, RSession
from .case import Case, RunResult, Variables
from .fit_call import FitCall
from .package_spec import ATTACHED_PACKAGES
from .versions import get_r_versions

# R's results for one case, in the JSON form in which they are recorded.
EncodedReference = dict[str, Any]


@dataclass(frozen=True)
class RReference:
    """R's results for a case's call and for its workaround, if it has one."""

    result: RunResult
    workaround_result: RunResult | None
    versions: dict[str, str]
    is_live: bool
    perturbed_results: Sequence[RunResult] = ()

    @classmethod
    def from_encoded(cls, encoded: EncodedReference, is_live: bool) -> "RReference":
        """Decode the result of `run_r`."""
        workaround_result = encoded["workaround"] and _decode_result(encoded["workaround"])
        result = _decode_result(encoded["answer"])
        perturbed_results = [_decode_result(item) for item in encoded.get("perturbed", ())]
        return cls(result, workaround_result, encoded["versions"], is_live, perturbed_results)


def list_required_packages(case: Case) -> list[str]:
    """Return the R packages that `case` needs: its adapter's, and those that build its data."""
    packages = [case.adapter.package, *re.findall(r"(\w+)::", "\n".join(case.data.r))]
    return [package for package in dict.fromkeys(packages) if package not in ATTACHED_PACKAGES]


def list_perturbed_code(case: Case, variables: Variables) -> list[str]:
    """Return the R code of each perturbation of an ill-conditioned case."""
    perturbations = case.adapter.perturbations if case.is_ill_conditioned else ()
    return [perturb(FitCall.from_code(case.call, variables)).to_code() for perturb in perturbations]


def run_r(session: RSession, case: Case, variables: Variables) -> EncodedReference:
    """Run the call of `case`, its workaround and its perturbations."""

    def run_code(code: str) -> dict[str, Any]:
        try:
            value = session.call_encoded(
                "run_case",
                package=case.adapter.package,
                model_type=case.adapter.model_type,
                code=code,
                variables=variables,
                seed=case.seed,
                sample_kind=case.sample_kind,
            )
        except RError as error:
            return {"stopped": str(error)}
        return {"value": value}

    return {
        "versions": get_r_versions(session, list_required_packages(case)),
        "answer": run_code(case.call),
        "workaround": case.workaround and run_code(case.workaround.code),
        "perturbed": [run_code(code) for code in list_perturbed_code(case, variables)],
    }


def _decode_result(encoded: dict[str, Any]) -> RunResult:
    if "stopped" in encoded:
        return RunResult(error_message=encoded["stopped"])
    value = decode_value(encoded["value"])
    return RunResult(value["quantities"], float(value["seconds"][0]))
