"""The defects of readr."""

from ...core.defect import Defect, Example
from .adapters import build_table_adapter
from .cases import NO_DATA

_TABLES = build_table_adapter("readr: R defects")
_STRINGS = "A column of strings"


def _build_text_example(text: str) -> Example:
    """R keeps the fields of `text` if the column's type is given."""
    return Example(_TABLES, NO_DATA, f"read_csv({text})", f'read_csv({text}, col_types = "c")')


DEFECTS = [
    Defect(
        "readr/text-outside-sample",
        "A column's type is inferred from 1,000 of its rows, so text in another row of a numeric column becomes `NA`.",
        f"{_STRINGS}, with a warning. All rows are inspected",
        _build_text_example(r'paste0("a\n1\nx\n", strrep("1\n", 2500))'),
    ),
    Defect(
        "readr/letter-after-digits",
        "`12F`, `1L` and `1e` are read as the numbers 12, 1 and 1.",
        _STRINGS,
        _build_text_example(r'"a\n12F\n1L\n1e\n"'),
    ),
    Defect(
        "readr/decimal-mark-as-grouping-mark",
        '`"1,5"` in `read_csv` and `1.5` in `read_csv2` are read as 15.',
        f"{_STRINGS}. A grouping mark needs three digits after it",
        _build_text_example(r"""'a\n"1,5"\n'"""),
    ),
    Defect(
        "readr/invalid-date",
        "`2020-02-30` is inferred to be a date, and becomes `NA`.",
        _STRINGS,
        _build_text_example(r'"a\n2020-02-30\n"'),
    ),
    Defect(
        "readr/surplus-fields",
        "The last column takes all the surplus fields of a line, so `5,6` becomes 56.",
        "An error with the line number",
        Example(_TABLES, NO_DATA, r'read_csv("a,b\n1,2\n4,5,6\n")'),
        error_pattern="Line 3 has 3 fields",
    ),
    Defect(
        "readr/unclosed-quote",
        "After a quote that is never closed, the remaining lines are not read as rows.",
        "An error with the line number",
        Example(_TABLES, NO_DATA, r"""read_csv('a,b\n1,2\n3,"x\n4,5\n')"""),
        error_pattern="A quote in line 3 is not closed",
    ),
    Defect(
        "readr/space-before-quote",
        "A quoted field that follows a space is split at the delimiters in it.",
        "One field",
        Example(
            _TABLES,
            NO_DATA,
            r"""read_csv('a,b,c\n1, "x,y",2\n')""",
            r"""read_csv('a,b,c\n1,"x,y",2\n')""",
        ),
    ),
]

NOTES = """\
`pysml.r.readr` has no type for times, so `10:30` and `2020-01-02 10:30` are strings. A number with
more than 15 digits or a large exponent can differ from readr's in its last digits, because pysml
rounds it correctly. A port of a script that depends on readr's result reads that file in R.
"""
