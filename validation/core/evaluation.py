"""Running a case on both sides and gathering the evidence for its verdict."""

import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace

from pysml import InputError

from ..bridge import RCrash, RUnavailable
from .case import Case, ComparisonContext, IndependentReference, RunResult, Tolerances
from .case_data import Variables
from .comparison import Comparison, Quantities, are_passing, compare_quantities, list_quantity_names
from .python_runner import run_python
from .r_runner import RReference
from .recordings import RecordingError
from .tolerances import EXACT
from .verdict import CaseResult, Evidence, Verdict, select_verdict


def evaluate_case(
    case: Case, get_reference: Callable[[Case, Variables], RReference], once: bool = False
) -> CaseResult:
    """Run `case` in pysml and compare it with R. With `once`, it is not repeated for timing."""
    variables = case.build_variables()
    try:
        reference = get_reference(case, variables)
    except (RCrash, RUnavailable, RecordingError) as error:
        return CaseResult(case, Verdict.ERROR, str(error))
    try:
        python, model = run_python(case, variables, once)
    except InputError as error:
        return evaluate_rejection(case, reference, str(error))
    except Exception as error:
        return CaseResult(case, Verdict.ERROR, f"pysml raised {_format_error(error)}", reference)
    r = reference.result.quantities
    context = ComparisonContext(case, variables, r, python.quantities, model)
    return evaluate_results(context, reference, python)


def evaluate_rejection(case: Case, reference: RReference, message: str) -> CaseResult:
    """Evaluate a case for which pysml raised an `InputError` with `message`."""
    has_r_result = reference.result.error_message is None
    is_expected = case.expected_error is not None and bool(re.search(case.expected_error, message))
    is_expected &= not has_r_result or case.rejection_reason is not None
    evidence = Evidence(is_expected_rejection=is_expected)
    if is_expected:
        reason = (
            (case.rejection_reason or message) if has_r_result else "Both sides raise an error."
        )
    else:
        reason = f"pysml rejects input{' that R accepts' * has_r_result}, unexpectedly: {message}"
    python = RunResult(error_message=message)
    return CaseResult(case, select_verdict(evidence), reason, reference, python, evidence)


def evaluate_results(
    context: ComparisonContext,
    reference: RReference,
    python: RunResult,
    independent: IndependentReference | None = None,
) -> CaseResult:
    """Compare pysml's result with R's and, if they differ, with an independent reference.

    The reference is `independent`, or else the case's workaround, or else the adapter's own.
    """
    case = context.case
    try:
        evidence, independent = _gather_evidence(context, reference, independent)
    except Exception as error:  # A malformed result must fail its case, but not end the run.
        reason = f"pysml's result cannot be checked: {_format_error(error)}"
        return CaseResult(case, Verdict.ERROR, reason, reference, python)
    verdict = select_verdict(evidence)
    reason = _format_reason(verdict, evidence, independent, reference.result.error_message)
    return CaseResult(case, verdict, reason, reference, python, evidence, context, independent)


def _gather_evidence(
    context: ComparisonContext, reference: RReference, independent: IndependentReference | None
) -> tuple[Evidence, IndependentReference | None]:
    case = context.case
    comparisons = _compare_with(context, context.r, reference.perturbed_results)
    checks = case.adapter.run_checks(context)
    if case.expected_error and not case.accepts_result:
        checks = [*checks, Comparison("the expected error", EXACT, None, "pysml raised none")]
    if not (comparisons and are_passing(comparisons)) and (
        independent := independent or _find_independent_reference(context, reference)
    ):
        rows = _compare_with(context, independent.quantities, independent.perturbed_results)
        return Evidence(comparisons, rows, [*checks, *independent.checks]), independent
    if case.workaround and reference.workaround_result:
        # Equality with R must not pass a result that has the defect which the case documents.
        checks = [*checks, *_compare_with(context, reference.workaround_result.quantities, ())]
    return Evidence(comparisons, checks=checks), None


def _format_error(error: Exception) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def _find_independent_reference(
    context: ComparisonContext, reference: RReference
) -> IndependentReference | None:
    workaround = context.case.workaround
    if workaround and reference.workaround_result:
        return IndependentReference(workaround.description, reference.workaround_result.quantities)
    return context.case.adapter.compute_reference(context)


def _compare_with(
    context: ComparisonContext, expected: Quantities, perturbed_results: Sequence[RunResult]
) -> list[Comparison]:
    if not expected:
        return []
    tolerances = _select_tolerances(context, expected)
    comparisons = compare_quantities(tolerances, expected, context.python)
    for perturbed in filter(None, (result.quantities for result in perturbed_results)):
        changes = compare_quantities(tolerances, expected, perturbed)
        comparisons = [
            replace(row, sensitivity=max(row.sensitivity or 0, change.difference or 0))
            for row, change in zip(comparisons, changes, strict=True)
        ]
    return comparisons


def _select_tolerances(context: ComparisonContext, expected: Quantities) -> Tolerances:
    """List every quantity that the case requires or that either side has, so none is dropped."""
    adapter = context.case.adapter
    required = adapter.get_tolerances(context.case, context.variables)
    names = [*required, *list_quantity_names(expected), *list_quantity_names(context.python)]
    overrides = required | adapter.get_fit_tolerances(context) | {"next_runif": EXACT}
    return {name: overrides.get(name, adapter.default_tolerance) for name in names}


def _format_reason(
    verdict: Verdict,
    evidence: Evidence,
    independent: IndependentReference | None,
    r_error: str | None,
) -> str:
    if verdict is Verdict.MATCH:
        return ""
    defect = independent.description if independent else ""
    if verdict in (Verdict.R_IS_OFF, Verdict.R_DECLINES):
        return defect
    rows = evidence.comparisons
    if not (rows and all(row.is_within_limit for row in rows)) and evidence.reference_comparisons:
        rows = evidence.reference_comparisons
    if verdict is Verdict.ILL_CONDITIONED:
        changes = [f"{row.quantity} by {row.sensitivity:.1e}" for row in rows if not row.passed]
        remark = f"A perturbation that should not matter moves R's {', '.join(changes)}."
        return remark if rows is evidence.comparisons else f"{defect} {remark}"
    failed = [row.quantity for row in (*evidence.checks, *rows) if not row.is_within_limit]
    return f"Outside tolerance: {', '.join(failed)}." if failed else f"R raises an error: {r_error}"
