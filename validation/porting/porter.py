"""Porting one script: run it in R, translate it, and verify the result."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..bridge import RError
from .backend.document import render_notebook, render_script
from .backend.r_arguments import Deviations
from .backend.source import format_blocks
from .compiler import Translation, translate_program
from .fallback import Fallback
from .frontend.script import Script
from .lowering.facts import ProgramFacts
from .lowering.plan import Plan
from .ported_script import PortedScript
from .verify.check_result import CheckResult
from .verify.python_runner import Port, run_port
from .verify.r_runner import open_script_session
from .verify.snapshots import Step
from .verify.variation import Variation
from .verify.verifier import check_fits, compare_port, investigate_port
from .verify.workspace import list_quoted_files

_MAX_ROUND_COUNT = 12
# The port's own values are compared anyway, so further fits are replayed only to explain one.
MAX_REPLAYED_FITS_PER_LINE = 3


@dataclass(frozen=True)
class _Draft:
    """A port as a script. `texts` and `first_lines` have an entry for each statement."""

    translation: Translation
    header: str
    texts: list[str]
    first_lines: list[int]
    port: Port


def port_script(
    script: Script, output_path: Path, timeout_seconds: float, is_native_only: bool = False
) -> PortedScript:
    """Translate `script` and verify the port. Nothing is written."""
    reference = run_reference(
        script, timeout_seconds, max_count_per_line=MAX_REPLAYED_FITS_PER_LINE
    )
    return Porter(script, output_path, timeout_seconds, reference, is_native_only).build_port()


def run_reference(script: Script, timeout_seconds: float, **replay_options: Any) -> CheckResult:
    """Run `script` in R, and replay its fits with the options of `replay_fits`."""
    with open_script_session(script, timeout_seconds) as session:
        reference = check_fits(
            session, script, continues_after_error=True, detects_fits=False, **replay_options
        )
    if reference.run.has_crashed:
        step = reference.run.steps[-1]
        raise RError(
            f"line {step.line} of {script.path.name}: {step.error_message}. Nothing was written."
        )
    return reference


class Porter:
    """Revises the translation of `script` until it reproduces the R run `reference`."""

    def __init__(
        self,
        script: Script,
        output_path: Path,
        timeout_seconds: float,
        reference: CheckResult,
        is_native_only: bool = False,
    ) -> None:
        self._script, self._output_path = script, output_path
        self._timeout_seconds, self._reference = timeout_seconds, reference
        self._facts = ProgramFacts(reference.run.program, reference.run.trace)
        self._plan = Plan(is_native_only, output_path.suffix == ".ipynb", internal_errors={})
        self._fallback, self._deviations = Fallback(self._facts, self._plan), Deviations()
        self._variation = Variation(script, reference, timeout_seconds)

    def build_port(self) -> PortedScript:
        """Return the first draft that needs no revision, or else the last one."""
        with self._variation:
            return self._revise_drafts()

    def _revise_drafts(self) -> PortedScript:
        for _ in range(_MAX_ROUND_COUNT - 1):
            if ported := self._verify_draft(self._build_draft(), may_revise=True):
                return ported
        ported = self._verify_draft(self._build_draft(), may_revise=False)
        assert ported
        return ported

    def _build_port_file(self, code: str, translation: Translation) -> Port:
        return Port(self._output_path, code, files=translation.files)

    def _build_draft(self, translation: Translation | None = None) -> _Draft:
        script, facts = self._script, self._facts
        translation = translation or translate_program(facts, self._plan)
        header, *texts = format_blocks(
            [translation.header, *self._deviations.add_arguments(translation.texts)]
        )
        title = f"# Ported from {script.path.name!r} by pysml.\n\n{header}".rstrip()
        code, first_lines = render_script(
            script, facts.program, facts.trace, title, texts, translation.footer
        )
        port = self._build_port_file(code, translation)
        return _Draft(translation, header, texts, first_lines, port)

    def _verify_draft(self, draft: _Draft, may_revise: bool) -> PortedScript | None:
        """Return None if the verification has changed the plan or the calls' arguments."""
        script, timeout_seconds, fallback = self._script, self._timeout_seconds, self._fallback
        if may_revise and fallback.delegate_refused_fits(self._select_native_fits(draft)):
            return None
        steps = run_port(
            draft.port, script.path.parent, timeout_seconds, continues_after_error=True
        )
        result = self._compare_steps(draft, steps)
        if may_revise and self._revise_after_run(draft, result):
            return None
        if result.differences and result.replayed.unreplayed_lines:
            skipped_lines = result.delegated_lines
            complete = run_reference(script, timeout_seconds, skipped_lines=skipped_lines)
            self._reference = replace(self._reference, replayed=complete.replayed)
            result = self._compare_steps(draft, steps)
        result = investigate_port(result, script, timeout_seconds)
        if may_revise and fallback.delegate_differences(result, draft.translation):
            return None
        if may_revise and fallback.delegate_failed_fits(result):
            return None
        variation = None
        if not (result.differing_indices or any(step.error_message for step in steps)):
            variation = self._variation.verify_port(result, draft.port, draft.first_lines)
        if may_revise and variation and self._revise_after_variation(draft, variation):
            return None
        return self._build_result(draft, result, variation)

    def _compare_steps(self, draft: _Draft, steps: list[Step]) -> CheckResult:
        reference, reasons = self._select_native_fits(draft), draft.translation.untranslated_reasons
        return compare_port(reference, self._output_path.name, steps, reasons, draft.first_lines)

    def _select_native_fits(self, draft: _Draft) -> CheckResult:
        """Return the reference without the replay of the fits that `draft` makes in R."""
        lines = self._list_delegated_lines(draft.translation)
        replayed = self._reference.replayed.omit_lines(lines)
        return replace(self._reference, replayed=replayed, delegated_lines=lines)

    def _list_delegated_lines(self, translation: Translation) -> frozenset[int]:
        """Return the lines on which the port makes every fit in R."""
        lines, native_lines = set[int](), set[int]()
        for index, step in enumerate(self._reference.run.steps):
            if index in translation.r_fit_indices:
                lines.add(step.line)
            elif step.model_classes:
                native_lines.add(step.line)
        return frozenset(lines - native_lines)

    def _revise_after_run(self, draft: _Draft, result: CheckResult) -> bool:
        """Return whether the run shows a new deviation or an error that delegation may avoid."""
        translation, texts, first_lines = draft.translation, draft.texts, draft.first_lines
        if self._deviations.record_run(result.python_steps, translation.texts, texts, first_lines):
            return True
        return self._fallback.delegate_errors(result, translation, texts, first_lines)

    def _revise_after_variation(self, draft: _Draft, variation: CheckResult) -> bool:
        has_changed = self._revise_after_run(draft, variation)
        return has_changed or self._fallback.delegate_differences(variation, draft.translation)

    def _build_result(
        self, draft: _Draft, result: CheckResult, variation: CheckResult | None
    ) -> PortedScript:
        script, path, facts = self._script, self._output_path, self._facts
        content = draft.port.code
        if self._plan.is_notebook:
            content = render_notebook(script, facts.program, facts.trace, draft.header, draft.texts)
        files = _read_input_files(script, path.parent, draft.port.code) | draft.translation.files
        reasons = self._fallback.list_reasons()
        return PortedScript(path, content, files, draft.translation, reasons, result, variation)


def _read_input_files(script: Script, output_directory: Path, code: str) -> dict[str, bytes]:
    """Return the files that `code` reads and that `output_directory` lacks."""
    return {
        name: (script.path.parent / name).read_bytes()
        for name in list_quoted_files(code, script.path.parent)
        if ".." not in name and name != script.path.name and not (output_directory / name).exists()
    }
