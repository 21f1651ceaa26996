"""The verdict on a generated case."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Self

import numpy as np

from pysml._core.random.random_state import RRandomState

from ..bridge import RCrash, RSession
from ..core.case import RunResult
from ..core.case_data import CaseData
from ..core.comparison import Quantities
from ..core.defect import list_defects
from ..core.package_spec import get_spec
from ..core.verdict import CaseResult, Verdict
from ..tracing.evaluation import evaluate_fit
from ..tracing.fit_adapter import get_fit_adapter
from ..tracing.traced_fit import TracedFit
from ..tracing.workarounds import iterate_crash_workarounds
from .generated_call import GeneratedCall, evaluate_call, to_generated_call
from .generated_case import GeneratedCase
from .schedule import get_fuzzing_spec

DEFAULT_TIMEOUT_SECONDS = 20.0
_PYTHON_TIMEOUT_FACTOR = 6  # pysml's first fit of each method includes its compilation.
_DEFAULT_RNG_KIND = 10403  # The first element of R's .Random.seed.


class CaseEvaluator:
    """Evaluates generated cases in one R session, which restarts after a crash."""

    def __init__(self, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS) -> None:
        self.session = RSession(timeout_seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def evaluate_case(
        self, case: GeneratedCase, mutate: Callable[[Quantities], Quantities] | None = None
    ) -> CaseResult:
        """Evaluate `case`, optionally with a fault that `mutate` injects into its quantities."""
        fit = replace(
            to_comparable_case(case),
            transform_quantities=mutate,
            timeout_seconds=self.session.timeout_seconds * _PYTHON_TIMEOUT_FACTOR,
        )
        # An earlier case can corrupt R's memory, so a crash must occur twice.
        for _ in range(2):
            try:
                with warnings.catch_warnings(action="ignore"):
                    if isinstance(fit, GeneratedCall):
                        result = evaluate_call(self.session, fit)
                    else:
                        result = self._evaluate_fit(fit)
            except RCrash as crash:
                reason = str(crash)
                continue
            if get_fuzzing_spec(case.package).may_corrupt_r(case):
                self.session.close()
            return result
        return CaseResult(fit, Verdict.ERROR, reason)

    def _evaluate_fit(self, fit: TracedFit) -> CaseResult:
        try:
            return evaluate_fit(self.session, _add_r_result(fit, fit.run_in_r(self.session)), {})
        except RCrash as crash:
            if not any(iterate_crash_workarounds(fit)):
                raise
            fit = _add_r_result(fit, RunResult(error_message=str(crash)))
            return evaluate_fit(self.session, fit, {}, has_crashed=True)


def _add_r_result(fit: TracedFit, r_result: RunResult) -> TracedFit:
    """Expect the documented rejections, and those of invalid input only if R rejects it too."""
    package = fit.adapter.package
    patterns = [
        item.error_pattern for item in list_defects(get_spec(package)) if item.error_pattern
    ]
    if r_result.error_message is not None:
        patterns += get_fuzzing_spec(package).invalid_input_errors
    return replace(fit, r_result=r_result, expected_error="|".join(patterns) or None)


def to_comparable_case(case: GeneratedCase) -> TracedFit | GeneratedCall:
    """Return `case` as a plain call if its package names an adapter, and otherwise as a fit."""
    has_adapter = case.function in get_fuzzing_spec(case.package).adapters
    return to_generated_call(case) if has_adapter else to_traced_fit(case)


def to_traced_fit(case: GeneratedCase) -> TracedFit:
    """Return `case` in the form of a user's fit, without R's result."""
    rng = RRandomState(case.seed)
    rng.draw_uniform(case.skipped_draw_count)
    *words, index = rng.state.astype(np.uint32).view(np.int32)
    return TracedFit(
        case.group,
        get_fit_adapter(case.package, case.function),
        CaseData(),
        case.format_call(),
        case.seed,
        inputs=case.build_variables(),
        random_state=np.array([_DEFAULT_RNG_KIND, index, *words], float),
    )
