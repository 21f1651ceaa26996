"""The stages of a check: running the script with its fits replayed, and verifying the port."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...tracing.script_fits import ReplayedFits, replay_fits
from ..frontend.script import Script
from .alignment import align_values
from .check_result import CheckResult
from .figure_comparison import assign_figures, compare_figures
from .file_comparison import collect_written_files, compare_files
from .plot_comparison import compare_plots
from .provenance import list_provenances
from .r_runner import Rerun, ScriptSession, open_script_session, run_in_r
from .reruns import investigate_mismatches
from .snapshots import Step
from .workspace import NO_FILES, Files, diagnose_isolation
from .written_files import get_start_time

FirstLines = Sequence[int] | Mapping[int, int]


def check_fits(
    session: ScriptSession,
    script: Script,
    continues_after_error: bool,
    detects_fits: bool = True,
    **replay_options: Any,
) -> CheckResult:
    """Run `script` in R, and replay its fits in pysml, with the options of `replay_fits`."""
    result = run_script(
        session,
        script,
        continues_after_error=continues_after_error,
        detects_fits=detects_fits,
        figure_directory=session.workspace.exchange_directory / "figures",
    )
    if not result.is_live:
        return result
    return replace(result, replayed=replay_fits(session, **replay_options))


def run_script(session: ScriptSession, script: Script, **options: Any) -> CheckResult:
    """Run `script` with the `options` of `run_in_r`, and collect the files that it writes."""
    session.call("compute_rng_checksum")  # Any call starts R, after the workspace's own writes.
    start_ns = get_start_time()
    run = run_in_r(session, script, **options)
    problem = diagnose_isolation(script.path.parent.resolve())
    result = CheckResult(script.path.name, run, ReplayedFits(), isolation_problem=problem)
    if not result.is_live:
        return result
    return replace(result, written_files=collect_written_files(session, start_ns))


def compare_port(
    result: CheckResult,
    port_name: str,
    python_steps: list[Step],
    untranslated_reasons: Mapping[int, str],
    first_lines: FirstLines | None = None,
) -> CheckResult:
    """Add the comparison of a port's `python_steps` to the `result` of `check_fits`.

    This runs nothing. `first_lines` has the port's first line for each statement, if it is known.
    """
    run = result.run
    provenances = list_provenances(run.program.statements, run.steps, result.replayed.fits)
    lines = list_first_lines(first_lines, len(run.steps)) if first_lines else None
    findings = align_values(
        run.program, run.steps, python_steps, provenances, untranslated_reasons, lines
    )
    result = replace(
        result,
        port_name=port_name,
        python_steps=python_steps,
        findings=findings,
        untranslated_reasons=dict(untranslated_reasons),
        provenances=provenances,
    )
    effects = result.port_effects
    page_counts = Counter(index for index, _ in run.figures if index not in untranslated_reasons)
    figures = assign_figures(page_counts, effects.figures, lines)
    candidates = [
        *compare_files(result.written_files, effects.written_files, run.steps, provenances),
        *compare_figures(page_counts, figures),
        *compare_plots(run.steps, python_steps, provenances, lines),
    ]
    has_failed = any(step.error_message for step in python_steps)
    effect_findings = [
        finding
        for finding in candidates
        if not (has_failed or finding.step_index in untranslated_reasons)
    ]
    return replace(result, effect_findings=effect_findings, port_figures=figures)


def list_first_lines(first_lines: FirstLines, statement_count: int) -> list[int]:
    """A statement without an entry has no code, so it starts where the next one does."""
    known = first_lines if isinstance(first_lines, Mapping) else dict(enumerate(first_lines))
    lines = [sys.maxsize] * (statement_count + 1)
    for index in reversed(range(statement_count)):
        lines[index] = known.get(index) or lines[index + 1]
    return lines


def investigate_port(
    result: CheckResult,
    script: Script,
    timeout_seconds: float,
    files: Files = NO_FILES,
    seed_offset: int = 0,
) -> CheckResult:
    """Add the evidence of further runs in R to the mismatches that `compare_port` found.

    `files` and `seed_offset` must be those of the run in `result`.
    """
    run = result.run

    def rerun_script(rerun: Rerun) -> list[Step]:
        has_finished = len(run.steps) == len(run.program.statements)
        with open_script_session(script, timeout_seconds, files) as session:
            rerun = replace(rerun, seed_offset=seed_offset)
            return run_in_r(session, script, rerun, continues_after_error=has_finished).steps

    if not result.is_live:
        return result
    findings = investigate_mismatches(result.findings, run.steps, result.replayed, rerun_script)
    return replace(result, findings=findings)
