"""The verdict on one traced or generated fit, with further R fits if it does not match."""

from collections.abc import Iterable
from dataclasses import replace

from pysml._core.deviations import Deviation, observe_deviations
from pysml._core.errors import quote_names

from ..bridge import RSession
from ..core.case import IndependentReference, RunResult
from ..core.comparison import are_passing, compare_quantities, list_quantity_names
from ..core.evaluation import evaluate_case, evaluate_results
from ..core.fit_call import FitCall
from ..core.r_runner import RReference
from ..core.tolerances import ROUNDING
from ..core.verdict import CaseResult, Verdict, select_verdict
from .traced_fit import TracedFit
from .workarounds import (
    RewrittenCall,
    iterate_corrected_defaults,
    iterate_crash_workarounds,
    iterate_rewritten_calls,
)

_VERDICT_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)} | {
    # A reference that confirms pysml within the tolerances is the stronger evidence.
    Verdict.ILL_CONDITIONED: list(Verdict).index(Verdict.REFUSED)
}


def evaluate_fit(
    session: RSession, fit: TracedFit, versions: dict[str, str], has_crashed: bool = False
) -> CaseResult:
    """Replay `fit` in pysml and compare it with R.

    `versions` are those of R and the package. `has_crashed` says that the fit crashed R.
    """
    reference = RReference(fit.r_result, None, versions, is_live=True)
    if fit.unsupported_reason:
        return CaseResult(fit, Verdict.REFUSED, fit.unsupported_reason, reference)
    if fit.tracing_error:
        return CaseResult(fit, Verdict.ERROR, f"The fit could not be recorded: {fit.tracing_error}")
    result = _evaluate_call(session, fit, reference, has_crashed)
    if result.verdict is Verdict.REFUSED and result.python and result.python.error_message:
        return replace(result, reason=result.python.error_message)
    if fit.ignored_arguments:
        remark = f"R ignores the argument {quote_names(fit.ignored_arguments)}, so it is omitted."
        return replace(result, reason=f"{result.reason} {remark}".strip())
    return result


def _evaluate_call(
    session: RSession, fit: TracedFit, reference: RReference, has_crashed: bool
) -> CaseResult:
    """Where pysml's default avoids an R defect, the call that reproduces the defect must match."""
    deviations: list[Deviation] = []
    with observe_deviations(deviations.append):
        result = evaluate_case(fit, lambda case, variables: reference, once=True)
    pending = [item for item in deviations if not item.arguments.keys() <= {*fit.added_arguments}]
    if result.verdict is Verdict.MATCH:
        return result
    if not pending or has_crashed:  # The defect that pysml avoids may have caused the crash.
        investigated = _investigate_mismatch(session, fit, result, has_crashed)
        if not pending or investigated.verdict.is_verified:
            return investigated
    deviation = pending[0]
    reproducing_fit = fit.add_r_arguments(deviation.arguments)
    reproduced = _evaluate_call(session, reproducing_fit, reference, has_crashed)
    arguments = ", ".join(f"{name}={value!r}" for name, value in deviation.arguments.items())
    remark = f"{deviation.description} pysml does so only with {arguments}."
    reason = f"{remark} {reproduced.reason}".strip()
    if not reproduced.verdict.is_failure and result.context:
        calls = list(iterate_corrected_defaults(fit, result.context, deviations, remark, reason))
        corrected = _select_best_result(session, fit, result, calls)
        if corrected.evidence.reference_comparisons or (calls and reproduced.verdict.is_verified):
            return corrected
    return replace(reproduced, reason=reason)


def _investigate_mismatch(
    session: RSession, fit: TracedFit, result: CaseResult, has_crashed: bool
) -> CaseResult:
    """Measure R's conditioning and try each workaround, and return the best result."""
    context, reference, python = result.context, result.reference, result.python
    if result.verdict is Verdict.R_IS_OFF and not _is_reproducible(session, fit):
        # The adapter's reference is for the traced call, which is not the call that R ran.
        evidence = replace(result.evidence, reference_comparisons=[])
        reason = "The traced call does not reproduce R's result."
        verdict = select_verdict(evidence)
        return replace(result, verdict=verdict, reason=reason, evidence=evidence, independent=None)
    if not (context and reference and python and result.verdict is Verdict.DIFFERS):
        return result
    if not _is_reproducible(session, fit):
        return result
    if context.r and fit.adapter.perturbations:
        perturbed_results = _run_perturbations(session, fit, fit.to_fit_call())
        reference = replace(reference, perturbed_results=perturbed_results)
        result = evaluate_results(context, reference, python)
    calls = iterate_crash_workarounds(fit) if has_crashed else iterate_rewritten_calls(fit, context)
    return _select_best_result(session, fit, result, calls)


def measure_conditioning(session: RSession, result: CaseResult) -> CaseResult:
    """Return a verified `result` with the limits that would apply if its fit did not match."""
    fit, context, reference, python = result.case, result.context, result.reference, result.python
    if not (isinstance(fit, TracedFit) and context and reference and python):
        return result
    independent = result.independent
    if context.r and not reference.perturbed_results:
        perturbed_results = _run_perturbations(session, fit, fit.to_fit_call())
        reference = replace(reference, perturbed_results=perturbed_results)
    if independent and fit.workaround_call and not independent.perturbed_results:
        perturbed_results = _run_perturbations(session, fit, fit.workaround_call)
        independent = replace(independent, perturbed_results=perturbed_results)
    return evaluate_results(context, reference, python, independent)


def _is_reproducible(session: RSession, fit: TracedFit) -> bool:
    """Return whether the traced call gives R's result again. If not, the trace is wrong."""
    expected = fit.r_result.quantities
    if not (expected and fit.line):
        return True
    tolerances = dict.fromkeys(list_quantity_names(expected), ROUNDING)
    return are_passing(compare_quantities(tolerances, expected, fit.run_in_r(session).quantities))


def _run_perturbations(session: RSession, fit: TracedFit, call: FitCall) -> list[RunResult]:
    return [fit.run_in_r(session, perturb(call)) for perturb in fit.adapter.perturbations]


def _select_best_result(
    session: RSession, fit: TracedFit, result: CaseResult, calls: Iterable[RewrittenCall]
) -> CaseResult:
    best = result
    for call in calls:
        retried = _compare_with_rewritten_call(session, fit, result, call)
        is_better = _VERDICT_RANKS[retried.verdict] < _VERDICT_RANKS[best.verdict]
        # If R raises an error for the original call, a failed comparison says more than that error.
        if is_better or not (best.comparisons or best.evidence.reference_comparisons):
            best = retried
        if best.verdict in (Verdict.R_IS_OFF, Verdict.R_DECLINES):
            break
    return best


def _compare_with_rewritten_call(
    session: RSession, fit: TracedFit, result: CaseResult, rewritten: RewrittenCall
) -> CaseResult:
    """Evaluate pysml's unchanged result with R's fit of `rewritten` as the reference."""
    assert result.context
    assert result.reference
    assert result.python
    workaround = rewritten.to_workaround()
    case = replace(fit, workaround=workaround, workaround_call=rewritten.call)
    context = replace(result.context, case=case)
    quantities = fit.run_in_r(session, rewritten.call).quantities
    independent = IndependentReference(workaround.description, quantities)
    retried = evaluate_results(context, result.reference, result.python, independent)
    if retried.verdict is Verdict.DIFFERS and quantities and fit.adapter.perturbations:
        perturbed_results = _run_perturbations(session, fit, rewritten.call)
        independent = replace(independent, perturbed_results=perturbed_results)
        retried = evaluate_results(context, result.reference, result.python, independent)
    return retried
