"""The description of a failed case, and the files that reproduce it."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from .evaluator import Outcome
from .generator import DATA_FILE


def format_failure(outcome: Outcome) -> str:
    """Return the cause, the program, the data on which it fails and the port."""
    failure, case = outcome.failure, outcome.case
    assert failure
    location = "" if failure.statement_index is None else f"Line {failure.statement_index + 1}: "
    sections = {"R": _join_lines(case.statements), "Python": _join_lines(outcome.port)}
    if failure.data_set:
        sections[f"Data ({failure.data_set})"] = case.data_sets[failure.data_set]
    texts = (f"{title}:\n{indent(text, '    ')}" for title, text in sections.items() if text)
    return f"{location}{failure.message}\n{''.join(texts)}".rstrip()


def save_failure(outcome: Outcome, directory: Path) -> None:
    """Write the program, its port and each data set. `DATA_FILE` is the one on which it fails."""
    assert outcome.failure
    data_sets = outcome.case.data_sets
    files = {
        "program.R": _join_lines(outcome.case.statements),
        "port.py": _join_lines(outcome.port),
        "failure.txt": f"{format_failure(outcome)}\n",
        DATA_FILE: data_sets[outcome.failure.data_set or next(iter(data_sets))],
        **{f"{name}.csv": text for name, text in data_sets.items()},
    }
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (directory / name).write_text(text, "utf-8")


def _join_lines(texts: Sequence[str]) -> str:
    return "".join(f"{text}\n" for text in texts)
