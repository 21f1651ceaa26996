"""Porting one file of a course."""

import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

from pysml._rlang.syntax import deparse

from ...core.package_spec import list_specs
from .. import ir
from ..compiler import Block, Translation, translate_program
from ..frontend.script import SUFFIXES, Script
from ..lowering.registry import DEFAULT_PACKAGES
from ..ported_script import PortedScript
from ..porter import MAX_REPLAYED_FITS_PER_LINE, Porter, run_reference
from ..verify.check_result import CheckResult
from ..verify.python_runner import Port
from .agreement import build_shared_plan
from .discovery import join_path, to_relative_path
from .helper_code import HelperCode
from .linker import Linker
from .modules import SharedCode
from .needed_files import list_accessed_paths, list_needed_paths, list_path_warnings
from .results import FileResult, FileVerdict, InlinedCode, StatementNote

_BUNDLED_PACKAGES = {*DEFAULT_PACKAGES, "compiler", "datasets", "grid", "parallel"}
_BUNDLED_PACKAGES |= {spec.name for spec in list_specs() if spec.is_bundled}
_EXTRAS = {"r": ("interop",), "ggplot": ("plotnine", "ggplot2", "gridextra", "rcolorbrewer")}
_MAX_SOURCE_LENGTH = 400


@dataclass(frozen=True)
class FileJob:
    """The porting of the script `path`. All paths are those in the course's tree, under `root`."""

    path: Path
    working_directory: Path
    port_path: Path
    root: Path
    data_directory: Path
    shared: SharedCode
    timeout_seconds: float
    is_native_only: bool

    def __call__(self) -> FileResult:
        start_seconds, directory = time.monotonic(), self.working_directory
        script = relocate_script(Script.read(self.path), directory)
        reference = run_reference(
            script, self.timeout_seconds, max_count_per_line=MAX_REPLAYED_FITS_PER_LINE
        )
        porter = _LinkingPorter(self, script, reference)
        ported = porter.build_port()
        files = {join_path(self.path.parent, k): v for k, v in ported.translation.files.items()}
        needed_paths = list_needed_paths(ported, directory)
        helpers = self.shared.list_needed_helpers(porter.imported_helpers)
        imports = [ported.translation.header, *(self.shared.modules[k].content for k in helpers)]
        accessed_paths = list_accessed_paths(ported, directory)
        return FileResult(
            _select_verdict(ported),
            ported.format_verification(),
            ported.count_statements(),
            self.port_path,
            files | {self.port_path: ported.content.encode()},
            [path for path in needed_paths if path.is_relative_to(self.root)],
            [path for path in accessed_paths if path.suffix.lower() in SUFFIXES],
            helpers,
            porter.inlined,
            _list_statement_notes(ported),
            sorted(set(ported.translation.r_packages) - _BUNDLED_PACKAGES, key=str.lower),
            _list_extras("\n".join(imports)),
            list_path_warnings(ported, needed_paths, self.root),
            round(time.monotonic() - start_seconds, 1),
        )


def relocate_script(script: Script, working_directory: Path) -> Script:
    """Return `script` as if it were in `working_directory`, because it runs where it is."""
    return replace(script, path=working_directory / script.path.name)


class _LinkingPorter(Porter):
    """Ports a script with its helpers inlined, and then verifies the port that imports them."""

    def __init__(self, job: FileJob, script: Script, reference: CheckResult) -> None:
        super().__init__(script, job.port_path, job.timeout_seconds, reference, job.is_native_only)
        self._job, self._directory = job, job.port_path.parent
        self._plan.data_directory = to_relative_path(job.data_directory, self._directory)
        self.imported_helpers: list[Path] = []
        self.inlined: list[InlinedCode] = []

    def _build_port_file(self, code: str, translation: Translation) -> Port:
        shared = self._job.shared
        modules = map(shared.modules.__getitem__, shared.list_needed_helpers(self.imported_helpers))
        files = {to_relative_path(m.path, self._directory): m.content.encode() for m in modules}
        subdirectory = to_relative_path(self._directory, self._job.working_directory)
        return Port(self._output_path, code, (), translation.files | files, subdirectory)

    def _revise_drafts(self) -> PortedScript:
        ported = super()._revise_drafts()
        code, shared = HelperCode(self._facts, self._job.working_directory), self._job.shared
        if not code.statements:
            return ported
        linker = Linker(code, shared, self._directory, self._plan.is_notebook)
        plan = build_shared_plan(self._plan, code, shared.signatures, code.list_unused_keys())
        translation = translate_program(self._facts, plan, linker.link_blocks)
        self.imported_helpers, reasons = linker.imported_helpers, linker.reasons
        linked = self._verify_linked(ported, translation)
        if isinstance(linked, str):
            self.imported_helpers = []
            reasons = dict.fromkeys(code.definitions, linked) | reasons
        self.inlined = [InlinedCode(helper, name, text) for (helper, name), text in reasons.items()]
        self.inlined += (
            InlinedCode(item.helper, _shorten(deparse(item.node)), "it runs at each call of source")
            for item in code.list_effect_statements()
        )
        return ported if isinstance(linked, str) else linked

    def _verify_linked(self, ported: PortedScript, translation: Translation) -> PortedScript | str:
        """Return the port with the imports of `translation`, or why `ported` is better."""
        if translation.texts == ported.translation.texts:
            return ported
        if _has_difference(ported):
            return "the port fails its verification even without modules"
        if not _list_r_indices(translation) <= _list_r_indices(ported.translation):
            return "with the module's wider types, more of this script would run in R"
        linked = self._verify_draft(self._build_draft(translation), may_revise=False)
        assert linked
        return (
            "the port fails its verification with the module" if _has_difference(linked) else linked
        )


def _list_r_indices(translation: Translation) -> set[int]:
    return translation.delegated_indices | translation.untranslated_reasons.keys()


def _has_difference(ported: PortedScript) -> bool:
    return any(
        result.differing_indices or any(step.error_message for step in result.python_steps)
        for result in filter(None, (ported.result, ported.variation))
    )


def _select_verdict(ported: PortedScript) -> FileVerdict:
    if ported.passed:
        return FileVerdict.PASSED
    if ported.result.run.failed_steps:
        return FileVerdict.FAILS_IN_R
    is_wrong = ported.result.has_failure or _has_difference(ported)
    return FileVerdict.DIFFERS if is_wrong else FileVerdict.INCOMPLETE


def _list_statement_notes(ported: PortedScript) -> list[StatementNote]:
    translation, notes = ported.translation, []
    for index in sorted(_list_r_indices(translation)):
        kind, reasons = "delegated", _list_delegation_reasons(translation.blocks[index])
        if index in translation.untranslated_reasons:
            kind, reasons = "untranslated", [translation.untranslated_reasons[index]]
        elif index in ported.fallback_reasons:
            reasons = [ported.fallback_reasons[index]]
        statement = ported.result.run.program.statements[index]
        notes.append(StatementNote(statement.first_line, kind, _shorten(statement.source), reasons))
    return notes


def _list_delegation_reasons(block: Block) -> list[str]:
    expressions = ir.iterate_expressions(block)
    delegations = [e.detail for e in expressions if e.operation is ir.Operation.DELEGATION]
    if reasons := list(dict.fromkeys(filter(None, (item.reason for item in delegations)))):
        return reasons
    if any(item.method == "evaluate_copy" for item in delegations):
        return ["a delegated call needs R's own copy of the value"]
    return ["it uses an object or a setting of R's"]


def _list_extras(code: str) -> list[str]:
    imports = " ".join(re.findall(r"(?m)^(?:from \S+ import \([^)]*\)|(?:from|import) .*)", code))
    names = set(re.findall(r"\w+", imports))
    return [extra for extra, modules in _EXTRAS.items() if not names.isdisjoint(modules)]


def _shorten(source: str) -> str:
    return source if len(source) <= _MAX_SOURCE_LENGTH else f"{source[:_MAX_SOURCE_LENGTH]} ..."
