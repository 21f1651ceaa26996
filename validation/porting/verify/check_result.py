"""The result of a check, as text for the terminal and as rows for the report."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from ...core.verdict import Verdict
from ...core.versions import describe_version_mismatch
from ...report.document import UncomparedFit
from ...tracing.script_fits import ReplayedFits
from .figure_comparison import FiguresByStatement
from .finding_text import describe_effect, describe_finding, format_locations, shorten_text
from .findings import EffectFinding, Finding
from .mismatch_diagnosis import find_rng_origins
from .r_runner import RRun
from .snapshots import PortEffects, Step
from .units import Provenance

_get_line = attrgetter("line")
_NOT_COMPARED = "not compared"
_MAX_DETAILED_FINDINGS = 20


@dataclass(frozen=True)
class CheckResult:
    """The evidence on one script and, if `port_name` is set, on its port.

    Attributes
    ----------
    untranslated_reasons : dict
        A reason for the index of each statement that the port omits.
    written_files : mapping
        The files that R wrote, with the content of those that are text.
    isolation_problem : str, optional
        Why the code ran without bubblewrap.
    is_variation : bool
        Whether the inputs were those of a `Variation`. `remark` says if it ended early.
    delegated_lines : frozenset of int
        The lines whose fits the port makes in R, so that they are not replayed.
    """

    script_name: str
    run: RRun
    replayed: ReplayedFits
    port_name: str | None = None
    python_steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    untranslated_reasons: dict[int, str] = field(default_factory=dict)
    effect_findings: list[EffectFinding] = field(default_factory=list)
    provenances: list[Provenance] = field(default_factory=list)
    port_figures: FiguresByStatement = field(default_factory=dict)
    written_files: Mapping[str, bytes | None] = field(default_factory=dict)
    isolation_problem: str | None = None
    is_variation: bool = False
    remark: str = ""
    delegated_lines: frozenset[int] = frozenset()

    @property
    def is_live(self) -> bool:
        """Whether R ran the script without a crash, so that it can run it again."""
        return not (self.run.is_recorded or self.run.has_crashed)

    @property
    def port_effects(self) -> PortEffects:
        """The port's figures, files and R code."""
        return (self.python_steps and self.python_steps[-1].effects) or PortEffects()

    @property
    def differences(self) -> list[Finding]:
        """The values that differ or are missing, in the script's order."""
        return [finding for finding in self.findings if finding.verdict is Verdict.DIFFERS]

    @property
    def differing_indices(self) -> set[int]:
        """The statements with a value, file or figure that differs or is missing."""
        indices = {effect.step_index for effect in self.effect_findings if effect.problem}
        return indices | {finding.r.step_index for finding in self.differences}

    @property
    def uncompared_fits(self) -> list[UncomparedFit]:
        """The models that R fitted, and neither pysml nor the port reproduced, by line."""
        verdicts: dict[int | None, set[Verdict]] = {}
        for finding in self.findings:
            verdicts.setdefault(finding.r.step.line, set()).update(filter(None, [finding.verdict]))
        verified_lines = {line for line, v in verdicts.items() if v and Verdict.DIFFERS not in v}
        fits = list(self.replayed.refused_fits.values())
        fits += [fit for fit in self.run.untraced_fits if fit.line not in verified_lines]
        r_code = "\n".join(self.port_effects.r_code)
        r_names = set(re.findall(r"[\w.]+", r_code))
        sources = {step.line: step.source for step in self.run.steps}

        def is_delegated(fit: UncomparedFit) -> bool:
            function_name = fit.call.partition("(")[0].rpartition(":")[2]
            return function_name in r_names or sources.get(fit.line or 0, "\0") in r_code

        return sorted((f for f in fits if not is_delegated(f)), key=lambda fit: fit.line or 0)

    @property
    def is_complete(self) -> bool:
        """Whether every fit was compared, and every statement has a translation."""
        return not (self.uncompared_fits or self.untranslated_reasons)

    @property
    def has_comparisons(self) -> bool:
        """Whether any result of the port was compared, or without a port any fit."""
        if self.port_name:
            has_effects = bool(self.effect_findings or (self.run.figures and self.port_figures))
            return has_effects or any(finding.verdict for finding in self.findings)
        return any(set(c) - {Verdict.REFUSED} for c in self.replayed.verdict_counts.values())

    @property
    def has_failure(self) -> bool:
        """Whether the check found an error or a difference."""
        if self.differing_indices or any(step.error_message for step in self.python_steps):
            return True
        has_failed_fit = any(r.verdict.is_failure for r in self.replayed.worst_results.values())
        return not self.is_variation and (has_failed_fit or bool(self.run.failed_steps))

    @property
    def passed(self) -> bool:
        """Whether the check is complete and found no error or difference."""
        is_sufficient = self.is_variation or (self.has_comparisons and self.is_complete)
        return is_sufficient and not self.has_failure

    def list_root_differences(self) -> list[int]:
        """Return the statements that differ although their variables and their RNG state match.

        A statement that only leaves another RNG state counts if a later draw differs.
        """
        differing, consequences = self.differing_indices, set(self.untranslated_reasons)
        for index, origin in find_rng_origins(self.differences, self.run.steps, self.python_steps):
            differing.add(origin)
            consequences.add(index)
        mask = sum(1 << index for index in differing | consequences)
        return [
            index
            for index in sorted(differing - consequences)
            if self.provenances[index].statement_mask & mask == 1 << index
        ]

    def list_statement_rows(self) -> list[dict[str, Any]]:
        """Return a row of the report for each statement that R reached."""
        findings: list[list[Finding]] = [[] for _ in self.run.steps]
        effects: list[list[EffectFinding]] = [[] for _ in self.run.steps]
        for finding in self.findings:
            findings[finding.r.step_index].append(finding)
        for effect in self.effect_findings:
            effects[effect.step_index].append(effect)
        return [self._build_row(k, findings[k], effects[k]) for k in range(len(self.run.steps))]

    def _build_row(
        self, index: int, findings: list[Finding], effects: list[EffectFinding]
    ) -> dict[str, Any]:
        step = self.run.steps[index]
        verdicts = [*(finding.verdict for finding in findings), *(e.verdict for e in effects)]
        state = str(max(verdicts, key=_rank_verdict) or _NOT_COMPARED) if verdicts else "no value"
        explained = [f for f in findings if f.verdict not in (Verdict.MATCH, None)]
        notes = [line for f in explained[:3] for line in self._describe_finding(f)]
        notes += [f"T{e.name[1:]} differs: {e.problem}." for e in effects if e.problem]
        notes += [e.sensitivity for e in effects if e.verdict is Verdict.ILL_CONDITIONED]
        if state == _NOT_COMPARED and (reason := findings[0].exemption):
            notes = [f"Exempt: {reason}."]
        if step.error_message:
            is_expected = self.run.trace.statements[index].is_error_expected
            state = "no value" if is_expected else "error"
            notes = [f"R raises an error: {step.error_message}"]
        elif index in self.untranslated_reasons:
            state, notes = "untranslated", [self.untranslated_reasons[index]]
        paired = (finding for finding in findings if finding.python)
        worst = max(paired, key=lambda finding: _rank_verdict(finding.verdict), default=None)
        port = worst.python.step if worst and worst.python else None
        if port is None and (figures := self.port_figures.get(index)):
            port = self.python_steps[bisect_left(self.python_steps, figures[0].line, key=_get_line)]
        python = {"python_line": port and port.line, "python": port and port.source}
        return {
            "line": step.line,
            "r": step.source,
            "state": state,
            "note": "\n".join(notes),
        } | python

    def format_text(self) -> str:
        """Return the summary for the terminal."""
        lines = self._format_fits() + self._format_findings() + self._format_errors()
        if self.port_name:
            counts = Counter(finding.verdict or _NOT_COMPARED for finding in self.findings)
            counts.update(effect.verdict for effect in self.effect_findings)
            labels = [label for label in (*Verdict, _NOT_COMPARED) if counts[label]]
            listed = ", ".join(f"{counts[label]} {label}" for label in labels)
            subject = "With another seed and perturbed data" if self.is_variation else ""
            lines.append(f"{subject or 'Values and printed results'}: {listed or 'none'}.")
        if self.is_variation:
            return "\n".join(filter(None, [*lines, self.remark]))
        return "\n".join(lines + self._format_exemptions() + self._format_gaps())

    def _format_exemptions(self) -> list[str]:
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings:
            if finding.verdict is None:
                groups.setdefault(finding.exemption or "the port stopped", []).append(finding)
        return [
            f"Not compared ({why}): {format_locations(group)}." for why, group in groups.items()
        ]

    def _format_gaps(self) -> list[str]:
        lines = []
        if self.run.is_recorded:
            lines.append(
                "R lacks a package of this script, so the values were compared with a recording "
                "of its run, and its fits were not replayed."
            )
        if self.isolation_problem:
            lines.append(
                f"The code ran in a temporary copy of its directory, because "
                f"{self.isolation_problem}. Files that it names by absolute path are not protected."
            )
        if not self.has_comparisons:
            lines.append("Nothing was compared.")
        gaps: dict[str, list[Any]] = {
            "fits were not compared": [fit.line for fit in self.uncompared_fits],
            "statements are not translated": [
                self.run.program.statements[index].first_line for index in self.untranslated_reasons
            ],
        }
        for description, numbers in gaps.items():
            if numbers:
                listed = ", ".join(map(str, dict.fromkeys(numbers)))
                lines.append(f"The check is incomplete: {description} at line {listed}.")
        return lines

    def _format_fits(self) -> list[str]:
        lines, uncompared_fits = [], self.uncompared_fits
        for name, result in self.replayed.worst_results.items():
            fit_count = self.replayed.verdict_counts[name].total()
            heading = f"{name} ({fit_count} fits)" if fit_count > 1 else name
            reason = self.replayed.format_reason(name, result.reason)
            if result.verdict is Verdict.REFUSED and name not in self.replayed.refused_fits:
                reason += " R raises an error too."
            elif name in self.replayed.refused_fits:
                is_gap = self.replayed.refused_fits[name] in uncompared_fits
                reason += "" if is_gap else " The port runs it in R."
            elif result.verdict.is_failure and result.reference:
                reason += f" {describe_version_mismatch(result.reference.versions)}"
            lines.append(f"{heading}: {result.verdict}. {reason}".rstrip())
        return lines + [
            f"line {fit.line}: {fit.call.partition('(')[0]}: {_NOT_COMPARED}. {fit.reason}"
            for fit in self.run.untraced_fits
            if fit in uncompared_fits
        ]

    def _format_errors(self) -> list[str]:
        lines = []
        for language, name, steps in (
            ("R", self.script_name, self.run.failed_steps),
            ("Python", self.port_name, self.python_steps),
        ):
            failed = [step for step in steps if step.error_message]
            for step in failed[:1]:
                lines.append(
                    f"{language} stops at line {step.line} of {name}: {step.error_message}"
                )
            if len(failed) > 1:
                lines.append(f"It fails in {len(failed) - 1} later statements too.")
        return lines

    def _format_findings(self) -> list[str]:
        explained = [f for f in self.findings if f.verdict not in (Verdict.MATCH, None)]
        ordered = sorted(explained, key=lambda finding: finding.verdict is not Verdict.DIFFERS)
        lines = []
        for finding in ordered[:_MAX_DETAILED_FINDINGS]:
            steps = [event.step for event in (finding.r, finding.python) if event]
            names = self.script_name, self.port_name
            location = " and ".join(
                f"line {s.line} of {n}" for s, n in zip(steps, names, strict=False)
            )
            heading, *details = self._describe_finding(finding)
            sources = [shorten_text(step.source) for step in steps]
            lines += [f"At {location}, {heading}", *(f"  {line}" for line in sources + details)]
        if remaining := [
            f for f in ordered[_MAX_DETAILED_FINDINGS:] if f.verdict is Verdict.DIFFERS
        ]:
            lines.append(f"Further differences: {format_locations(remaining)}.")
        lines += [
            f"At line {self.run.steps[effect.step_index].line} of {self.script_name}, "
            f"{describe_effect(effect)}"
            for effect in self.effect_findings
            if effect.verdict is not Verdict.MATCH
        ]
        if self.differences and (remark := describe_version_mismatch(self.run.versions)):
            lines.append(remark)
        return lines

    def _describe_finding(self, finding: Finding) -> list[str]:
        return describe_finding(finding, self.run.steps, self.python_steps, self.replayed)


def _rank_verdict(verdict: Verdict | None) -> int:
    return -1 if verdict is None else list(Verdict).index(verdict)
