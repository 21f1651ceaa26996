"""`pysml check`.

Most imports are deferred: they take a second, in which the port can already start.
"""

import atexit
import base64
import gc
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from pysml import InputError

from ..bridge import RCrash, RError, RUnavailable
from ..core.exit_codes import BAD_INPUT, FAILED, PASSED
from .frontend.script import Script
from .verify.python_runner import Port, start_port

if TYPE_CHECKING:
    from .verify.check_result import CheckResult

_MAX_FIGURES_PER_STATEMENT = 12


def run_command(command: Callable[[], bool]) -> int:
    """Return the exit status for the result of `command`, or print its error."""
    atexit.register(gc.freeze)  # This skips the garbage collection of all imported modules at exit.
    try:
        return PASSED if command() else FAILED
    except (InputError, RUnavailable, OSError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except (RCrash, RError) as error:
        print(f"R stopped: {error}", file=sys.stderr)
        return FAILED


def check_script(
    script: Script, port: Port | None, timeout_seconds: float, inputs_directory: Path | None = None
) -> "CheckResult":
    """Compare the fits of `script` with pysml's, and its results with those of `port`.

    With an `inputs_directory`, the result has all that the report needs: the inputs of the reported
    fits are saved there, and the port's figures are rendered.
    """
    directory, is_reported = script.path.parent, inputs_directory is not None
    runner = port and start_port(port, directory, timeout_seconds, renders_figures=is_reported)
    with runner or nullcontext() as port_run:
        from .backend.marks import find_untranslated_indices
        from .verify.r_runner import open_script_session
        from .verify.verifier import check_fits, compare_port, investigate_port

        with open_script_session(script, timeout_seconds) as session:
            result = check_fits(session, script, continues_after_error=False, detects_fits=True)
            if inputs_directory:
                exchange_directory = session.workspace.exchange_directory
                result.replayed.save_inputs(session, inputs_directory, exchange_directory)
        if not (port and port_run):
            return result
        python_steps = port_run.result()
    indices = sorted(find_untranslated_indices(port.code, result.run.program))
    reasons = dict.fromkeys(indices, "The port marks it as not translated.")
    result = compare_port(result, port.path.name, python_steps, reasons)
    return investigate_port(result, script, timeout_seconds)


def run_check(
    script_path: Path, port_path: Path | None, output_directory: Path, timeout_seconds: float
) -> int:
    """Run `pysml check`, write its report, and return the exit status."""

    def check_and_report() -> bool:
        script = Script.read(script_path)
        port = Port.read(port_path) if port_path else None
        result = check_script(script, port, timeout_seconds, output_directory / "fits")
        print(text := result.format_text())
        from ..report.document import build_document
        from ..report.write import write_report

        document = build_document(
            result.replayed.build_entries(),
            [],
            is_complete=result.is_complete,
            uncompared_fits=result.uncompared_fits,
        )
        statements = result.list_statement_rows() if port else []
        summary = {"name": script_path.name, "text": text, "statements": statements}
        document |= {"passed": result.passed, "script": summary}
        document["script_figures"] = _encode_figures(result)
        print(f"Report: {write_report(document, output_directory)}")
        return result.passed

    return run_command(check_and_report)


def _encode_figures(result: "CheckResult") -> dict[int, dict[str, list[str]]]:
    """Return each statement's images in Base64, by index and by language."""
    images = [(index, "R", image) for index, image in result.run.figures]
    for index, figures in result.port_figures.items():
        images += [(index, "Python", figure.image) for figure in figures if figure.image]
    encoded: dict[int, dict[str, list[str]]] = {}
    for index, language, image in images:
        group = encoded.setdefault(index, {"R": [], "Python": []})[language]
        if len(group) < _MAX_FIGURES_PER_STATEMENT:
            group.append(base64.b64encode(image).decode())
    return encoded
