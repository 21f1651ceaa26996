"""Comparison of the files that a script writes with those that its port writes."""

import pickle
import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import PurePath

from . import written_files
from .findings import EffectFinding
from .r_runner import ScriptSession
from .snapshots import Step
from .units import Provenance

FileContents = Mapping[str, bytes | None]
_WRITER = re.compile(r"(write|save|export)[\w.]*\(|\b(cat|sink|dput|dump|png|pdf|jpeg|svg)\(", re.I)
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
# R writes 15 significant digits, of which the last few are rounding errors.
_MIN_ROUNDED_DIGITS = 12
_MAX_QUOTED_WIDTH = 80


def collect_written_files(session: ScriptSession, start_ns: int) -> FileContents:
    """Return the files that R wrote after `start_ns`. Only its child processes can see them."""
    workspace = session.workspace
    output_path = workspace.exchange_directory / "written"
    program = [sys.executable, "-I", "-S", written_files.__file__]
    arguments = [workspace.project_directory, workspace.directory, start_ns, output_path]
    command = shlex.join(map(str, [*program, *arguments]))
    session.call("evaluate_code", code="base::system(command)", variables={"command": command})
    files = workspace.select_own_files(pickle.loads(output_path.read_bytes()))
    return {name: text for name, text in files.items() if PurePath(name).name != "Rplots.pdf"}


def compare_files(
    expected: FileContents,
    actual: FileContents,
    r_steps: Sequence[Step],
    provenances: Sequence[Provenance],
) -> Iterator[EffectFinding]:
    """Compare text files by their content, and other files by their existence."""
    writer_indices = [index for index, step in enumerate(r_steps) if _WRITER.search(step.source)]
    for name, content in sorted(expected.items()):
        index = _find_writer(PurePath(name).name, r_steps, writer_indices, provenances)
        problem = "" if name in actual else "the port does not write it"
        if name in actual and content is not None:
            tolerance = provenances[index].tolerance.limit
            problem = _compare_texts(content, actual[name], tolerance)
        yield EffectFinding(index, f"the file {name}", problem)


def _find_writer(
    name: str, steps: Sequence[Step], writer_indices: list[int], provenances: Sequence[Provenance]
) -> int:
    """Return the last statement that writes and has `name`, or that depends on one that has it."""
    mask = sum(1 << index for index, step in enumerate(steps) if name in step.source)
    direct = [index for index in writer_indices if mask >> index & 1]
    indirect = [index for index in writer_indices if provenances[index].statement_mask & mask]
    naming = [mask.bit_length() - 1] if mask else []
    return (direct or indirect or naming or writer_indices or [len(steps) - 1])[-1]


def _compare_texts(expected: bytes, actual: bytes | None, tolerance: float) -> str:
    if actual is None:
        return "the port's file is not text"
    sides = (text.decode(errors="backslashreplace").split("\n") for text in (expected, actual))
    for number, (r_line, line) in enumerate(zip_longest(*sides), 1):
        if r_line != line and not _are_lines_close(r_line or "", line or "", tolerance):
            r_text, text = (
                "absent" if side is None else repr(side[:_MAX_QUOTED_WIDTH])
                for side in (r_line, line)
            )
            return f"line {number} is {r_text} in R and {text} in the port"
    return ""


def _are_lines_close(expected: str, actual: str, tolerance: float) -> bool:
    r_tokens, tokens = _NUMBER.split(expected), _NUMBER.split(actual)
    if len(tokens) == 1 or r_tokens[::2] != tokens[::2]:
        return False
    for pair in zip(r_tokens[1::2], tokens[1::2], strict=True):
        digit_count = max(len(token.replace(".", "").lstrip("-0")) for token in pair)
        is_rounded = digit_count >= _MIN_ROUNDED_DIGITS and "." in "".join(pair)
        r_number, number = map(float, pair)
        if pair[0] != pair[1] and not (
            is_rounded and abs(number - r_number) <= tolerance * abs(r_number)
        ):
            return False
    return True
