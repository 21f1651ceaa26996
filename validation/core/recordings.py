"""Recordings: R's results for a case, stored so that the case can be evaluated without R."""

import gzip
import hashlib
import json
import zlib
from pathlib import Path

from pysml._core.r_json import encode_value
from pysml.io.atomic_write import replace_file

from ..bridge import RSession
from .case import Case, Variables
from .package_spec import get_spec
from .r_runner import RReference, list_perturbed_code, run_r
from .r_sources import collect_definitions

FORMAT_VERSION = 1


class RecordingError(Exception):
    """A recording is missing, corrupt, or older than its case."""


def get_recording_path(case: Case) -> Path:
    """Return the path of the recording of `case`."""
    spec_name, _, name = case.name.partition("/")
    return get_spec(spec_name).recordings_directory / f"{name}.json.gz"


def record_case(session: RSession, case: Case, path: Path | None = None) -> None:
    """Run `case` in R and write its recording, by default to `get_recording_path(case)`."""
    variables = case.build_variables()
    header = {"format_version": FORMAT_VERSION, "fingerprint": compute_fingerprint(case, variables)}
    document = header | run_r(session, case, variables)
    text = json.dumps(document, separators=(",", ":"), allow_nan=False)
    replace_file(path or get_recording_path(case), gzip.compress(text.encode(), mtime=0))


def read_recording(case: Case, variables: Variables, path: Path | None = None) -> RReference:
    """Read the recording of `case`. Raise `RecordingError` unless it is current."""
    hint = f"With R installed, run: pysml record {case.name}"
    try:
        document = json.loads(gzip.decompress((path or get_recording_path(case)).read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        message = f"The recording cannot be read ({type(error).__name__}). {hint}"
        raise RecordingError(message) from None
    if document.get("format_version") != FORMAT_VERSION:
        raise RecordingError(f"The recording's format_version is not {FORMAT_VERSION}. {hint}")
    if document["fingerprint"] != compute_fingerprint(case, variables):
        raise RecordingError(
            f"The recording is stale: the case, its data or its R code have changed. {hint}"
        )
    return RReference.from_encoded(document, is_live=False)


def compute_fingerprint(case: Case, variables: Variables) -> str:
    """Return a hash of the inputs of R's result, including all R code that computes it."""
    adapter = case.adapter
    codes = [case.call, case.workaround.code if case.workaround else ""]
    codes += list_perturbed_code(case, variables)
    entry_points = f"dispatch_call run_case extract_{adapter.model_type}"
    inputs = [
        [adapter.package, adapter.model_type, list(adapter.get_tolerances(case, variables))],
        [codes, case.seed, case.sample_kind],
        encode_value(variables),
        collect_definitions(" ".join([entry_points, *codes])),
    ]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
