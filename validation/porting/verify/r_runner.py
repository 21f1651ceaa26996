"""Running a script in R, and recording the effects of each statement."""

import gzip
import hashlib
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pysml.io.atomic_write import replace_file

from ...bridge import RCrash, RError, RSession
from ...bridge.session import DEFAULT_TIMEOUT_SECONDS
from ...core.case import Variables
from ...core.fit_call import FitCall
from ...core.package_spec import get_spec, list_optional_packages
from ...core.versions import get_r_versions, get_target_versions
from ...report.document import UncomparedFit
from ..frontend.parsing import build_program, load_script
from ..frontend.program import Program, Statement
from ..frontend.replies import Reply, iterate_replies
from ..frontend.script import Script
from ..frontend.trace import (
    DataSet,
    ScriptTrace,
    StatementTrace,
    parse_script_trace,
    parse_statement_trace,
)
from .plot_data import PlotData
from .snapshots import COMPARED_FIELDS, PrintedOutput, Snapshot, Step, merge_plain_text
from .workspace import NO_FILES, Files, Workspace, open_workspace

FORMAT_VERSION = 3  # Of the replies of scripts.R. A recording of another version is ignored.


class ScriptSession(RSession):
    """An R process inside `workspace`, for one run of one script."""

    def __init__(self, workspace: Workspace, timeout_seconds: float) -> None:
        super().__init__(
            timeout_seconds, launcher=workspace.launcher, directory=workspace.exchange_directory
        )
        self.workspace = workspace

    @property
    def reply_path(self) -> Path:
        """The file of R's replies."""
        return self.workspace.exchange_directory / "replies"


@contextmanager
def open_script_session(
    script: Script, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS, files: Files = NO_FILES
) -> Iterator[ScriptSession]:
    """Yield a session for `run_in_r`. In its workspace, `files` replace or add files."""
    with (
        open_workspace(script.path.parent, files, script.code) as workspace,
        ScriptSession(workspace, timeout_seconds) as session,
    ):
        yield session


@dataclass(frozen=True)
class Rerun:
    """A run with fits replaced, by index, and with rounding perturbed if there is a `seed`.

    The `corrected_packages` use the corrected functions of their `PortingSpec`. If `seed_offset` is
    nonzero, the run calls `set.seed(seed_offset)` at its start, and `set.seed(seed_offset + index
    + 1)` after recording each statement whose source contains `set.seed`.
    """

    replacements: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    seed: int | None = None
    corrected_packages: frozenset[str] = frozenset()
    seed_offset: int = 0

    @staticmethod
    def build_replacement(line: int, inputs: Variables, call: FitCall) -> dict[str, Any]:
        """Return the replacement of the fit at `line`. Unchanged `inputs` come from the new run."""
        changed = {k: value for k, value in call.variables.items() if value is not inputs.get(k)}
        return {"line": line, "code": call.to_code(), "variables": changed}


@dataclass(frozen=True)
class RRun:
    """One run of a script.

    Attributes
    ----------
    trace : ScriptTrace
        It has an entry for every statement of `program`.
    steps : list of Step
        One for each statement that R reached, which is empty if the statement did not run.
    figures : list of tuple
        The pages of the default device as PNG files, each after the index of its first statement.
    """

    program: Program
    trace: ScriptTrace
    steps: list[Step]
    figures: list[tuple[int, bytes]] = field(default_factory=list)
    untraced_fits: list[UncomparedFit] = field(default_factory=list)
    is_recorded: bool = False
    has_crashed: bool = False
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def failed_steps(self) -> list[Step]:
        """The steps that raised an error, except in chunks with `error=TRUE`."""
        pairs = zip(self.steps, self.trace.statements, strict=False)
        return [step for step, trace in pairs if step.error_message and not trace.is_error_expected]


def run_in_r(
    session: ScriptSession,
    script: Script,
    rerun: Rerun | None = None,
    *,
    continues_after_error: bool = False,
    detects_fits: bool = False,
    figure_directory: Path | None = None,
) -> RRun:
    """Run `script`, or load its recording if R lacks a package.

    With `detects_fits`, package functions are instrumented to find the `untraced_fits`. With a
    `figure_directory`, the pages are recorded as `figures`, and are also written there.
    """
    if (path := get_recording_path(script)).exists() and _lacks_package(session, script):
        replies = list(iterate_replies(gzip.decompress(path.read_bytes())))
        return replace(parse_replies(script, replies), is_recorded=True)
    (page_directory := session.workspace.exchange_directory / "pages").mkdir()
    crash_message = None
    if load_script(session, script, session.reply_path):
        _start_script(session, rerun, detects_fits, page_directory if figure_directory else None)
        crash_message = _run_script(session, continues_after_error, rerun or Rerun())
    replies = list(iterate_replies(session.reply_path.read_bytes()))
    run = parse_replies(script, replies, crash_message)
    if figure_directory:
        run = replace(run, figures=_collect_figures(replies, page_directory, figure_directory))
    if run.has_crashed:
        return run
    packages = _select_named_packages(script, get_target_versions())
    return replace(run, versions=get_r_versions(session, packages))


def _start_script(
    session: ScriptSession, rerun: Rerun | None, detects_fits: bool, page_directory: Path | None
) -> None:
    session.call(
        "start_script",
        working_directory=str(session.workspace.directory),
        compared_fields={name: list(parts) for name, parts in COMPARED_FIELDS.items()},
        figure_directory=page_directory and str(page_directory),
        is_rerun=rerun is not None,
    )
    if rerun:
        replacements = {str(index + 1): item for index, item in rerun.replacements.items()}
        session.call("configure_rerun", replacements=replacements, seed=rerun.seed)
        for package in rerun.corrected_packages:
            names = get_spec(package).porting.corrected_functions
            session.call("install_corrected_functions", package=package, function_names=names)
    session.call("trace_script_fits", is_rerun=rerun is not None, detects_fits=detects_fits)


def _run_script(session: RSession, continues_after_error: bool, rerun: Rerun) -> str | None:
    """Return the cause if R crashes or exceeds the timeout."""
    deadline = time.monotonic() + session.timeout_seconds
    try:
        session.call(
            "run_script", continues_after_error=continues_after_error, seed_offset=rerun.seed_offset
        )
    except RCrash as crash:
        if time.monotonic() < deadline:
            return str(crash)
        return f"it did not finish within {session.timeout_seconds:g} seconds (--time-limit)"
    return None


def _select_replies(replies: list[Reply], kind: str) -> list[Reply]:
    return [reply for reply in replies if reply["kind"][0] == kind]


def parse_replies(script: Script, replies: list[Reply], crash_message: str | None = None) -> RRun:
    """Return the run of `script` that R's `replies` describe."""
    program = build_program(script, replies)
    statements, statement_replies = program.statements, _select_replies(replies, "statement")
    known_data_sets: dict[tuple[str, str], DataSet] = {}
    traces = [parse_statement_trace(reply["trace"], known_data_sets) for reply in statement_replies]
    steps = list(map(_parse_step, statements, traces, statement_replies))
    if crash_message:
        if not statements:
            raise RCrash(crash_message)
        # After the last statement, R can still crash while it closes the devices.
        index = min(len(steps), len(statements) - 1)
        statement = statements[index]
        steps[index:] = [Step(statement.first_line, statement.source, error_message=crash_message)]
        traces[index:] = [StatementTrace(has_run=True, error_message=crash_message)]
    traces += [StatementTrace()] * (len(statements) - len(traces))
    end = next(iter(_select_replies(replies, "end")), {})
    return RRun(
        program,
        parse_script_trace(traces, end),
        steps,
        untraced_fits=list(map(_parse_untraced_fit, (end.get("untraced_fits") or {}).values())),
        has_crashed=crash_message is not None,
    )


def _parse_step(statement: Statement, trace: StatementTrace, reply: Reply) -> Step:
    if not trace.has_run:
        return Step(statement.first_line, statement.source, error_message=trace.error_message)
    initial_checksum, final_checksum, uses_rounding, magnitude, spread = reply["numbers"].tolist()
    return Step(
        statement.first_line,
        statement.source,
        {name: Snapshot.from_r(value) for name, value in reply.get("variables", {}).items()},
        merge_plain_text(map(_parse_output, reply.get("outputs", {}).values())),
        (int(initial_checksum), int(final_checksum)),
        uses_rounding_sampler=bool(uses_rounding),
        error_message=trace.error_message,
        is_visible=trace.is_visible,
        model_classes=tuple(reply.get("model_classes", ())),
        magnitude=magnitude,
        spread=spread,
        plots=tuple(map(PlotData.from_r, reply.get("plots", {}).values())),
    )


def _parse_output(reply: Reply) -> PrintedOutput:
    text = reply["bytes"].tobytes().decode(errors="replace")
    if reply["value"]:
        return PrintedOutput(text.removesuffix("\n"), Snapshot.from_r(reply["value"]))
    return PrintedOutput(text, is_incidental=bool(reply["is_incidental"][0]))


def _parse_untraced_fit(record: Reply) -> UncomparedFit:
    line, call_line, count = (int(record[name][0]) for name in ("line", "call_line", "count"))
    reason = f"pysml does not trace {record['function_name'][0]}."
    reason += f" The call is at line {call_line}." * (call_line != line)
    reason += f" It made {count} fits." * (count > 1)
    return UncomparedFit(record["call"][0], reason, line)


def _collect_figures(
    replies: list[Reply], page_directory: Path, figure_directory: Path
) -> list[tuple[int, bytes]]:
    """A page is missing or empty if R crashed before it was finished."""
    paths = {path.name: path for path in page_directory.iterdir() if not path.is_symlink()}
    figures = [
        (index, content)
        for index, reply in enumerate(_select_replies(replies, "statement"))
        for name in reply.get("pages", ())
        if name in paths and (content := paths[name].read_bytes())
    ]
    figure_directory.mkdir(parents=True, exist_ok=True)
    for number, (_, content) in enumerate(figures, 1):
        replace_file(figure_directory / f"r-{number}.png", content)
    return figures


def list_script_optional_packages(script: Script) -> list[str]:
    """Return the optional R packages that `script` names."""
    return _select_named_packages(script, list_optional_packages())


def _select_named_packages(script: Script, packages: Iterable[str]) -> list[str]:
    return [name for name in packages if re.search(rf"\b{name}\b", script.code)]


def _lacks_package(session: RSession, script: Script) -> bool:
    packages = list_script_optional_packages(script)
    return bool(packages) and not set(packages) <= set(get_r_versions(session, packages))


def get_recording_path(script: Script) -> Path:
    """Return a path that depends on the code, so that a changed script has no recording."""
    digest = hashlib.sha256(f"{FORMAT_VERSION}\n{script.code}".encode()).hexdigest()[:16]
    return Path(__file__).parents[1] / "recordings" / f"{digest}.replies.gz"


def record_script(script: Script) -> None:
    """Store R's replies for `script`."""
    with open_script_session(script) as session:
        run = run_in_r(session, script, detects_fits=True)
        if run.is_recorded or run.failed_steps:
            raise RError(f"{script.path.name} does not run here.")
        content = session.reply_path.read_bytes()
    replace_file(get_recording_path(script), gzip.compress(content, mtime=0))
