"""The comment that marks a statement as not translated: writing it, and finding it again."""

import re

from ..frontend.program import Program, Statement

_MARK = re.compile(r"^# NOT TRANSLATED, R line (\d+)(?:, column (\d+))?: ", re.MULTILINE)


def format_untranslated(statement: Statement, reason: str) -> list[str]:
    """Return the comment lines that stand in for `statement`."""
    column = f", column {statement.column}" if statement.column > 1 else ""
    reason = " ".join(reason.split()).rstrip(".")
    heading = f"# NOT TRANSLATED, R line {statement.first_line}{column}: {reason}."
    return [heading, *(f"#     {line}" for line in statement.source.splitlines())]


def find_untranslated_indices(code: str, program: Program) -> set[int]:
    """Return the indices of the statements that the port `code` marks as not translated."""
    marks = {(int(line), int(column or 1)) for line, column in _MARK.findall(code)}
    statements = enumerate(program.statements)
    return {index for index, item in statements if (item.first_line, item.column) in marks}
