"""Further R runs that may explain the values of a port that do not match.

The control run shows which values R does not reproduce. The reference run replaces each fit that
R gets wrong with its independent reference, and each inaccurate function with its corrected form.
The perturbed runs measure how far R's own values move.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...core.comparison import are_passing
from ...core.fit_call import FitCall
from ...core.package_spec import get_spec
from ...core.verdict import Verdict
from ...tracing.script_fits import ReplayedFits
from ...tracing.traced_fit import TracedFit
from .array_pairs import Item, pair_arrays
from .findings import Finding
from .r_runner import Rerun
from .reproducibility import exempt_run_dependent_values, get_item
from .snapshots import Step
from .units import OperandScale, list_mask_indices
from .value_comparison import PerturbedItems, compare_pairs

RunScript = Callable[[Rerun], list[Step]]
# The effect of rounding is random, so one sample of it could be far below the typical one.
_MIN_PERTURBED_RUN_COUNT = 3


def investigate_mismatches(
    findings: Sequence[Finding], steps: Sequence[Step], replayed: ReplayedFits, run: RunScript
) -> list[Finding]:
    """Return `findings` with the evidence of further runs. `steps` are those of the first run."""
    if not any(map(_may_be_explained, findings)):
        return list(findings)
    control_steps = run(Rerun())
    findings = exempt_run_dependent_values(findings, control_steps)
    investigation = _Investigation(findings, steps, replayed, run)
    fit_indices = investigation.list_relevant_fits()
    references = {k: call for k, call in replayed.reference_calls.items() if k in fit_indices}
    fits = [replayed.fits[k] for k in fit_indices if has_reference(replayed, k)]
    reference_run = _Baseline(references, frozenset(fit.adapter.package for fit in fits))
    if fits:
        reference_steps = investigation.compare_with_reference(reference_run, fits)
    calls = {
        index: replayed.fits[index].to_fit_call()
        for index in investigation.list_relevant_fits()
        if replayed.fits[index].adapter.perturbations
    }
    investigation.measure_sensitivity(steps, _Baseline(calls), "comparisons")
    if fits:
        reference_run = reference_run._replace(calls=calls | references)
        investigation.measure_sensitivity(reference_steps, reference_run, "reference_comparisons")
    return investigation.findings


def _may_be_explained(finding: Finding) -> bool:
    is_incidental = getattr(finding.r.item, "is_incidental", False)
    return finding.verdict is Verdict.DIFFERS and bool(finding.python or is_incidental)


def has_reference(replayed: ReplayedFits, index: int) -> bool:
    """Return whether the reference run replaces the fit at `index`, or functions of its package."""
    porting = get_spec(replayed.fits[index].adapter.package).porting
    return index in replayed.reference_calls or bool(porting.corrected_functions)


class _Baseline(NamedTuple):
    """The calls that replace fits, by index, and the packages whose functions are corrected."""

    calls: Mapping[int, FitCall]
    corrected_packages: frozenset[str] = frozenset()


class _Investigation:
    def __init__(
        self,
        findings: Sequence[Finding],
        steps: Sequence[Step],
        replayed: ReplayedFits,
        run: RunScript,
    ) -> None:
        self.findings = list(findings)
        self._steps, self._fits, self._run = steps, replayed.fits, run

    def list_relevant_fits(self) -> set[int]:
        """Return the indices of the replayable fits on which a mismatch depends."""
        lines = self._list_source_lines(self._list_mismatches())
        return {
            index
            for index, fit in enumerate(self._fits)
            if fit.line in lines and not (fit.unsupported_reason or fit.tracing_error)
        }

    def compare_with_reference(self, baseline: _Baseline, fits: Sequence[TracedFit]) -> list[Step]:
        """Run `baseline`, and compare the mismatches that depend on `fits` with its values."""
        steps = self._run_baseline(baseline, None, self._steps, has_same_draws=False)
        lines = {fit.line for fit in fits}
        for index in self._list_mismatches():
            original = self.findings[index]
            expected = get_item(steps, original)
            if expected is None or not lines & self._list_source_lines([index]):
                continue
            self._compare_finding(index, expected, "reference_comparisons", None)
            # If the reference gives R's own value, perturbing it as well would add no evidence.
            is_unexplained = self.findings[index].verdict is Verdict.DIFFERS
            if is_unexplained and _is_reproduced(original, self._steps, steps):
                self.findings[index] = original
        return steps

    def measure_sensitivity(
        self, steps: Sequence[Step], baseline: _Baseline, evidence_field: str
    ) -> None:
        """Perturb the run that gave `steps`, and update `evidence_field` of the mismatches."""
        originals = {index: self.findings[index] for index in self._list_mismatches()}
        pending = [i for i in originals if _has_numeric_mismatch(originals[i], evidence_field)]
        counts = (len(self._fits[index].adapter.perturbations) for index in baseline.calls)
        runs = []
        for seed in range(1, max([_MIN_PERTURBED_RUN_COUNT, *counts]) + 1):
            if not pending:
                break
            calls = {k: _perturb_call(self._fits[k], c, seed) for k, c in baseline.calls.items()}
            runs.append(self._run_baseline(baseline._replace(calls=calls), seed, steps))
            for index in pending:
                expected = get_item(steps, self.findings[index])
                assert expected is not None
                samples = _collect_samples(runs, self.findings[index])
                self._compare_finding(index, expected, evidence_field, samples)
            pending = [
                i for i in pending if _has_numeric_mismatch(self.findings[i], evidence_field)
            ]
        explained = [i for i in originals if self.findings[i].verdict is not Verdict.DIFFERS]
        if not explained or baseline == _Baseline({}):  # That control run has been made.
            return
        # A value that also moves without any perturbation says nothing about conditioning.
        control_steps = self._run_baseline(baseline, None, steps)
        for index in explained:
            if not _is_reproduced(originals[index], steps, control_steps):
                self.findings[index] = originals[index]

    def _list_mismatches(self) -> list[int]:
        return [
            index
            for index, finding in enumerate(self.findings)
            if finding.python and finding.verdict is Verdict.DIFFERS
        ]

    def _list_source_lines(self, finding_indices: Sequence[int]) -> set[int]:
        mask = 0
        for index in finding_indices:
            mask |= self.findings[index].provenance.statement_mask
        return {self._steps[k].line for k in list_mask_indices(mask)}

    def _compare_finding(
        self, index: int, expected: Item, evidence_field: str, perturbed: PerturbedItems | None
    ) -> None:
        finding = self.findings[index]
        assert finding.python
        assert finding.evidence
        pairs = pair_arrays(expected, finding.python.item)
        comparisons = compare_pairs(pairs, finding.provenance, perturbed)
        changes: dict[str, Any] = {evidence_field: comparisons}
        self.findings[index] = replace(finding, evidence=replace(finding.evidence, **changes))

    def _run_baseline(
        self,
        baseline: _Baseline,
        seed: int | None,
        expected_steps: Sequence[Step],
        has_same_draws: bool = True,
    ) -> list[Step]:
        """Return the steps up to the first that has another error or other draws than expected."""
        replacements = {
            index: Rerun.build_replacement(self._fits[index].line, self._fits[index].inputs, call)
            for index, call in baseline.calls.items()
        }
        steps, rerun = [], Rerun(replacements, seed, baseline.corrected_packages)
        for step, expected in zip(self._run(rerun), expected_steps, strict=False):
            has_other_draws = has_same_draws and step.rng_checksums != expected.rng_checksums
            if has_other_draws or step.error_message != expected.error_message:
                break
            steps.append(step)
        return steps


def _perturb_call(fit: TracedFit, call: FitCall, seed: int) -> FitCall:
    if not (perturbations := fit.adapter.perturbations):
        return call
    call, response = perturbations[(seed - 1) % len(perturbations)](call), call.response
    if response is None:
        return call
    target = f"train[[{list(call.table).index(response.name) + 1}]]" if call.formula else "y"
    return call.wrap_code(f"{target} <- perturb_response({target}, {seed})\n{{}}")


def _collect_samples(runs: Sequence[Sequence[Step]], finding: Finding) -> PerturbedItems:
    sources = finding.provenance.statement_indices
    magnitudes = (run[index].magnitude for run in runs for index in sources if index < len(run))
    spreads = (run[finding.r.step_index].spread for run in runs if finding.r.step_index < len(run))
    operands = OperandScale(max(magnitudes, default=0), min(spreads, default=0))
    items = (get_item(run, finding) for run in runs)
    return PerturbedItems([item for item in items if item is not None], operands)


def _has_numeric_mismatch(finding: Finding, evidence_field: str) -> bool:
    """Return whether only inexact numbers differ, because no perturbation excuses anything else."""
    failures = [row for row in getattr(finding.evidence, evidence_field) if not row.is_within_limit]
    return bool(failures) and all(row.tolerance.limit and not row.problem for row in failures)


def _is_reproduced(finding: Finding, steps: Sequence[Step], control_steps: Sequence[Step]) -> bool:
    expected, actual = get_item(steps, finding), get_item(control_steps, finding)
    if expected is None or actual is None:
        return False
    return are_passing(compare_pairs(pair_arrays(expected, actual), finding.provenance))
