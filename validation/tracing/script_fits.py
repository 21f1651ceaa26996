"""The replay of a script's fits, with one report entry for each line that fitted a model."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pysml._core.progress import collect_with_progress

from ..bridge import RSession
from ..core.fit_call import FitCall
from ..core.package_spec import ATTACHED_PACKAGES
from ..core.verdict import CaseResult, Verdict
from ..core.versions import get_r_versions
from ..report.document import Document, UncomparedFit, build_case_entry
from .evaluation import evaluate_fit
from .fit_adapter import build_fit_tables
from .saved_inputs import save_inputs
from .traced_fit import TracedFit, fetch_fits

# A picture takes longer than most fits, so later lines get one only if they do not match.
_MAX_PLOTTED_MATCHES = 4


@dataclass(frozen=True)
class ReplayedFits:
    """The results of a script's fits. Only one is retained per line, so models do not accumulate.

    Attributes
    ----------
    fits : list of TracedFit
        Every fit, in the order of completion.
    worst_results, verdict_counts : dict
        By the name of a line's fits, their worst result and the number with each verdict.
    refused_fits : dict
        By that name, the first fit that R completed and pysml refused.
    reference_calls : dict
        By index in `fits`, the R call that returns the independent reference that confirmed pysml.
    unreplayed_lines : set of int
        The lines with more fits than the limit of `replay_fits`.
    """

    fits: list[TracedFit] = field(default_factory=list)
    worst_results: dict[str, CaseResult] = field(default_factory=dict)
    verdict_counts: dict[str, Counter[Verdict]] = field(default_factory=dict)
    refused_fits: dict[str, UncomparedFit] = field(default_factory=dict)
    reference_calls: dict[int, FitCall] = field(default_factory=dict)
    unreplayed_lines: set[int] = field(default_factory=set)

    def omit_lines(self, lines: Collection[int]) -> "ReplayedFits":
        """Return the results without those of the fits on `lines`."""
        names = {fit.name for fit in self.fits if fit.line not in lines}
        return ReplayedFits(
            self.fits,
            {name: result for name, result in self.worst_results.items() if name in names},
            {name: counts for name, counts in self.verdict_counts.items() if name in names},
            {name: fit for name, fit in self.refused_fits.items() if name in names},
            {k: call for k, call in self.reference_calls.items() if self.fits[k].name in names},
            self.unreplayed_lines.difference(lines),
        )

    def list_failed_lines(self) -> list[int]:
        """Return the lines with a fit that pysml does not reproduce."""
        names = {name for name, result in self.worst_results.items() if result.verdict.is_failure}
        return sorted({fit.line for fit in self.fits if fit.name in names})

    def add_result(self, index: int, result: CaseResult) -> None:
        """Account for the result of `fits[index]`."""
        fit = self.fits[index]
        self.verdict_counts.setdefault(fit.name, Counter())[result.verdict] += 1
        worst_result = self.worst_results.get(fit.name, result)
        self.worst_results[fit.name] = max(worst_result, result, key=_rank_result)
        if result.verdict is Verdict.REFUSED and fit.r_result.error_message is None:
            self.refused_fits.setdefault(fit.name, UncomparedFit(fit.call, result.reason, fit.line))
        if result.verdict.is_verified and (call := _get_reference_call(result)):
            self.reference_calls[index] = call

    def format_reason(self, name: str, reason: str) -> str:
        """Return `reason`, followed by the verdict counts if the line made several fits."""
        verdict_counts = self.verdict_counts[name]
        if verdict_counts.total() == 1:
            return reason
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts.items())
        fit_count = sum(fit.name == name for fit in self.fits)
        if fit_count > verdict_counts.total():
            counts = f"of the first {verdict_counts.total()}, {counts}"
        return f"{reason} This line made {fit_count} fits: {counts}.".strip()

    def save_inputs(self, session: RSession, directory: Path, exchange_directory: Path) -> None:
        """Save the inputs of each line's reported fit, so that its code runs on its own."""
        for name, result in self.worst_results.items():
            self.worst_results[name] = save_inputs(session, result, directory, exchange_directory)

    def build_entries(self) -> list[Document]:
        """Return the report entry of the worst fit on each line."""
        entries = []
        for index, (name, result) in enumerate(self.worst_results.items()):
            fit = result.case
            assert isinstance(fit, TracedFit)
            if result.verdict is Verdict.MATCH and index >= _MAX_PLOTTED_MATCHES:
                fit = replace(fit, adapter=replace(fit.adapter, build_report=build_fit_tables))
            entry = build_case_entry(replace(result, case=fit))
            entry["reason"] = self.format_reason(name, entry["reason"])
            entries.append(entry | {"line": fit.line, "fits": self.verdict_counts[name].total()})
        return entries


def replay_fits(
    session: RSession, skipped_lines: Collection[int] = (), max_count_per_line: float = math.inf
) -> ReplayedFits:
    """Stop tracing, and replay in pysml the first fits of each line except `skipped_lines`."""
    replayed = ReplayedFits(fetch_fits(session))
    fits = replayed.fits
    continued_models: dict[int | None, Any] = dict.fromkeys(fit.continued_fit_index for fit in fits)
    packages = sorted({"base", *(fit.adapter.package for fit in fits)})
    versions = get_r_versions(session, packages) if fits else {}
    versions = {name: value for name, value in versions.items() if name not in ATTACHED_PACKAGES}

    def replay_fit(index: int) -> None:
        fit = fits[index]
        if fit.continued_fit_index is not None:
            model = continued_models[fit.continued_fit_index]
            reason = "The model that it continues was not replayed." if model is None else None
            inputs = fit.inputs | {"object": model}
            fit = replace(fit, inputs=inputs, unsupported_reason=fit.unsupported_reason or reason)
        result = evaluate_fit(session, fit, versions)
        if index in continued_models and result.context:
            continued_models[index] = result.context.model
        replayed.add_result(index, result)

    def select_indices() -> Iterator[int]:
        counts = Counter[str]()
        for index, fit in enumerate(fits):
            counts[fit.name] += 1
            if fit.line in skipped_lines:
                continue
            if counts[fit.name] <= max_count_per_line or index in continued_models:
                yield index
            else:
                replayed.unreplayed_lines.add(fit.line)

    indices = list(select_indices())
    collect_with_progress("Replaying", map(replay_fit, indices), len(indices))
    return replayed


def _rank_result(result: CaseResult) -> tuple[int, bool, bool]:
    """Rank by severity. Among equal verdicts, prefer a fit that R completed, and then a reason."""
    has_r_model = bool(result.reference and result.reference.result.error_message is None)
    return list(Verdict).index(result.verdict), has_r_model, bool(result.reason)


def _get_reference_call(result: CaseResult) -> FitCall | None:
    fit, reference = result.case, result.independent
    assert isinstance(fit, TracedFit)
    if reference is None:
        return None
    if not reference.model_components:
        return fit.workaround_call
    call = fit.to_fit_call().wrap_code("modifyList({}, model_components)")
    return call.set_variables(model_components=reference.model_components)
