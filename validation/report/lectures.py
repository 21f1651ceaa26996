"""The entries of the report's first page, which shows each lecture's method in R and in Python."""

import base64
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pysml.r import base, graphics

from ..bridge import RCrash, RUnavailable
from ..core.case import Case, Variables
from ..core.lecture import FIGURE_SIZE, Lecture
from ..core.r_runner import RReference
from ..core.recordings import RecordingError
from ..core.verdict import CaseResult
from .document import Document

_PYTHON_IMPORTS = ("import numpy as np", "from pysml.r import graphics")


def build_lecture_entry(
    lecture: Lecture, result: CaseResult, get_reference: Callable[[Case, Variables], RReference]
) -> Document:
    """Return the entry of `lecture`, whose case has `result`. Each side draws its own figure."""
    case = result.case
    lines = case.format_python_code().splitlines()
    imports = [line for line in _PYTHON_IMPORTS if line not in lines]
    python_code = "\n".join([*imports, *lines, lecture.python_drawing])
    r_code = f"{case.format_r_code()}\n{lecture.r_drawing}"
    is_verified = result.verdict.is_verified
    return {
        "script": lecture.script,
        "title": lecture.title,
        "case": case.name,
        "verdict": result.verdict.value,
        "r": {"code": r_code} | _draw_in_r(lecture, case, get_reference),
        "python": {"code": f"{python_code}\ngraphics.show()"}
        | (_draw_in_python(lecture, python_code) if is_verified else _omit_figure(result.reason)),
    }


def _draw_in_r(
    lecture: Lecture, case: Case, get_reference: Callable[[Case, Variables], RReference]
) -> Document:
    figure_case = lecture.build_figure_case(case)
    try:
        result = get_reference(figure_case, figure_case.build_variables()).result
    except (RCrash, RUnavailable, RecordingError) as error:
        return _omit_figure(str(error))
    if result.error_message:
        return _omit_figure(result.error_message)
    png = result.quantities["png"].astype(np.uint8).tobytes()
    return _describe_figure(lecture, png, result.quantities["summary"])


def _draw_in_python(lecture: Lecture, code: str) -> Document:
    scope: dict[str, Any] = {}
    width, height, resolution = FIGURE_SIZE
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "figure.png")
        graphics.png(path, width, height, res=resolution)
        try:
            exec(code, scope)
        finally:
            graphics.dev_off()
            base.set_seed(None)
        return _describe_figure(lecture, path.read_bytes(), eval(lecture.python_summary, scope))


def _describe_figure(lecture: Lecture, png: bytes, summary: Any) -> Document:
    sentence = lecture.sentence.format(*np.asarray(summary, float))
    return {"png_base64": base64.b64encode(png).decode(), "sentence": sentence}


def _omit_figure(reason: str) -> Document:
    return {"png_base64": "", "sentence": f"There is no figure: {reason}"}
