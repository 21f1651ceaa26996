"""`pysml compare`: an R call or a saved R model on the user's data, in R and in pysml."""

import re
import sys

from pysml import InputError

from ..bridge import RCrash, RSession, RUnavailable
from ..core.exit_codes import BAD_INPUT, FAILED, PASSED, check_writable
from ..core.verdict import Verdict
from ..report.document import build_case_entry, build_document
from ..report.write import write_report
from ..sign_off.fit_comparison import compare_call
from ..sign_off.request import Request
from ..sign_off.saved_model import compare_saved_model
from ..sign_off.section import build_section
from ..sign_off.summary import format_summary

_TIMEOUT_SECONDS = 3600
_BOOLEAN_FLAGS = {
    "header=False": "--no-header",
    "row_names=False": "--no-row-names",
    "row_names=True": "--row-names",
}
_READER_OPTIONS = "sep|decimal|thousands|header|na|na_as_label|factors|name|encoding"


def run_compare(request: Request) -> int:
    """Evaluate `request`, write the report, print the summary, and return the exit status."""
    if not check_writable(request.output_directory):
        return BAD_INPUT
    try:
        with RSession(_TIMEOUT_SECONDS) as session:
            sign_off = (compare_saved_model if request.model else compare_call)(session, request)
    except InputError as error:
        print(_convert_options_to_flags(str(error)), file=sys.stderr)
        return BAD_INPUT
    except (RUnavailable, RCrash) as error:
        print(f"Nothing was compared. {error}", file=sys.stderr)
        return FAILED
    entry, verdict = build_case_entry(sign_off.result), sign_off.result.verdict
    is_refused = verdict is Verdict.REFUSED
    section = build_section(sign_off)
    document = build_document([entry], [], is_complete=not is_refused, sign_off=section)
    page = write_report(document, request.output_directory)
    print(format_summary(sign_off, entry["reason"]), f"Report: {page}", sep="\n")
    if is_refused and sign_off.r_result.error_message:
        return BAD_INPUT
    return PASSED if verdict.is_verified else FAILED


def _convert_options_to_flags(message: str) -> str:
    """Replace the Python options in an error of the reader with the command's flags."""
    for option, flag in _BOOLEAN_FLAGS.items():
        message = message.replace(option, flag)
    return re.sub(
        rf"(?<= )({_READER_OPTIONS})=([\"A-Z])?",
        lambda match: f"--{match[1].replace('_', '-')}" + (f" {match[2]}" if match[2] else ""),
        message,
    )
