"""The comparison of a script and its port with another seed and perturbed data files."""

from bisect import bisect_right
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from ...tracing.script_fits import ReplayedFits, replay_fits
from ..frontend.script import Script
from .check_result import CheckResult
from .data_perturbation import perturb_data_files
from .python_runner import Port, run_port
from .r_runner import Rerun, ScriptSession, open_script_session
from .snapshots import Step
from .verifier import FirstLines, compare_port, investigate_port, list_first_lines, run_script

_SEED_OFFSET = 7_000_000


class Variation:
    """A second run of `script` in R, which starts in a thread and serves every draft of a port.

    `reference` is the run on the original inputs. There is no second run if the script has neither
    data files nor random draws, or if R cannot run it here.
    """

    def __init__(self, script: Script, reference: CheckResult, timeout_seconds: float) -> None:
        self._script, self._reference, self._timeout_seconds = script, reference, timeout_seconds
        self._files = perturb_data_files(script.code, script.path.parent)
        self._resources = ExitStack()
        self._r_run: tuple[ScriptSession, Future[CheckResult]] | None = None
        self._replayed: ReplayedFits | None = None

    def __enter__(self) -> Self:
        run = self._reference.run
        if self._reference.is_live and (self._files or any(map(_draws_numbers, run.steps))):
            session = self._resources.enter_context(
                open_script_session(self._script, self._timeout_seconds, self._files)
            )
            future = self._resources.enter_context(ThreadPoolExecutor(1)).submit(
                run_script,
                session,
                self._script,
                rerun=Rerun(seed_offset=_SEED_OFFSET),
                continues_after_error=bool(run.failed_steps),
            )
            self._r_run = session, future
        return self

    def __exit__(self, *_: object) -> None:
        with self._resources:
            # The thread starts R again if it is between two calls.
            while self._r_run and not wait([self._r_run[1]], 0.05).done:
                self._r_run[0].close()

    def verify_port(
        self, result: CheckResult, port: Port, first_lines: FirstLines
    ) -> CheckResult | None:
        """Run `port` on the varied inputs, and compare it with R. Return None without a second run.

        `result` is the comparison on the original inputs, and `first_lines` has the port's first
        line for each statement.
        """
        if self._r_run is None:
            return None
        (session, future), script = self._r_run, self._script
        lines = list_first_lines(first_lines, len(result.run.steps))
        seeds = {lines[index]: _SEED_OFFSET + index for index in _list_seeded_indices(result)}
        python_steps = run_port(
            port, script.path.parent, self._timeout_seconds, files=self._files, seeds=seeds
        )
        varied, python_steps = _truncate_runs(future.result(), result, python_steps, lines)
        # Only the investigation needs this run's fits, and replaying them is slow.
        varied = replace(varied, replayed=ReplayedFits(result.replayed.fits), is_variation=True)
        reasons = result.untranslated_reasons
        varied = compare_port(varied, port.path.name, python_steps, reasons, lines)
        if self._replayed is None and varied.differences and varied.is_live:
            self._replayed = replay_fits(session, result.delegated_lines)
        replayed = (self._replayed or ReplayedFits()).omit_lines(result.delegated_lines)
        replayed = ReplayedFits(replayed.fits, reference_calls=replayed.reference_calls)
        varied = replace(varied, replayed=replayed)
        return investigate_port(varied, script, self._timeout_seconds, self._files, _SEED_OFFSET)


def _draws_numbers(step: Step) -> bool:
    return step.has_random_draws and not step.source.startswith("set.seed(")


def _list_seeded_indices(result: CheckResult) -> list[int]:
    """Return the statements before which `Rerun.seed_offset` sets a seed."""
    pairs = enumerate(zip(result.run.steps, result.run.trace.statements, strict=False), 1)
    return [0, *(k for k, (step, trace) in pairs if "set.seed" in step.source and trace.has_run)]


def _truncate_runs(
    varied: CheckResult, original: CheckResult, python_steps: list[Step], first_lines: list[int]
) -> tuple[CheckResult, list[Step]]:
    """Omit the statements from the first that fails in R or that pysml refuses."""
    steps, limits = varied.run.steps, {}
    for step in python_steps:
        if (step.error_message or "").startswith("InputError: "):
            index = max(bisect_right(first_lines, step.line) - 1, 0)
            limits[index] = f"pysml refuses it: {str(step.error_message).partition(': ')[2]}"
    for index, (step, first_step) in enumerate(zip(steps, original.run.steps, strict=False)):
        if step.error_message and not first_step.error_message:
            limits[index] = f"R raises an error: {step.error_message}"
    if not limits:
        return varied, python_steps
    end = min(limits)
    line = original.run.steps[end].line
    remark = f"The variation is compared only before line {line}, where {limits[end]}"
    varied = replace(varied, run=replace(varied.run, steps=steps[:end]), written_files={})
    return replace(varied, remark=remark), [s for s in python_steps if s.line < first_lines[end]]
