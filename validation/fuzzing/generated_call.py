"""The verdict on a generated call of a function that fits no model, and so is not traced."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..bridge import RSession
from ..core.case import Case, Variables, Workaround
from ..core.case_data import CaseData
from ..core.defect import list_defects
from ..core.evaluation import evaluate_case
from ..core.fit_call import FitCall
from ..core.package_spec import get_spec
from ..core.r_runner import RReference, run_r
from ..core.verdict import CaseResult, Verdict
from .generated_case import GeneratedCase
from .schedule import get_fuzzing_spec


@dataclass(frozen=True)
class GeneratedCall(Case):
    """A case whose variables are `inputs`, and which may raise its `expected_error` or not."""

    inputs: Variables = field(default_factory=dict, hash=False)

    @property
    def accepts_result(self) -> bool:
        return True

    def build_variables(self) -> Variables:
        return self.inputs | self.adapter.build_variables(self, self.inputs)


def to_generated_call(case: GeneratedCase) -> GeneratedCall:
    """Return `case` with the arguments that reproduce the defects of its package.

    The recorded examples of the defects test pysml's defaults.
    """
    r_arguments: dict[str, Mapping[str, Any]] = {}
    for defect in list_defects(get_spec(case.package)):
        for function, arguments in defect.r_arguments.items():
            r_arguments[function] = {**r_arguments.get(function, {}), **arguments}
    return GeneratedCall(
        case.group,
        get_fuzzing_spec(case.package).adapters[case.function],
        CaseData(),
        case.format_call(),
        case.seed,
        r_arguments=r_arguments,
        inputs=case.build_variables(),
    )


def evaluate_call(session: RSession, call: GeneratedCall) -> CaseResult:
    """Compare `call` with R. pysml may reject it only as invalid input that R rejects too."""
    patterns = get_fuzzing_spec(call.adapter.package).invalid_input_errors
    call = replace(call, expected_error="|".join(patterns) or None)
    result = _evaluate_once(session, call)
    if result.verdict is Verdict.DIFFERS and result.context:
        for workaround in _iterate_workarounds(call):
            retried = _evaluate_once(session, replace(call, workaround=workaround))
            if not retried.verdict.is_failure:
                return retried
    return result


def _evaluate_once(session: RSession, call: GeneratedCall) -> CaseResult:
    reference = RReference.from_encoded(run_r(session, call, call.build_variables()), is_live=True)
    return evaluate_case(call, lambda case, variables: reference, once=True)


def _iterate_workarounds(call: GeneratedCall) -> Iterator[Workaround]:
    """Yield the result of each rewrite of the package's defects that applies to `call`."""
    for defect in list_defects(get_spec(call.adapter.package)):
        for rewrite in defect.rewrites:
            if rewritten := rewrite.transform(FitCall.from_code(call.call, call.inputs)):
                yield Workaround(defect.description, rewritten.to_code())
