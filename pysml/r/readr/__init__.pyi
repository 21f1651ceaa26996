from ._fields import parse_number
from ._readers import read_csv, read_csv2, read_delim, read_lines, read_table, read_tsv
from ._spec_class import copy_spec_class
from ._writers import write_csv

__all__ = [
    "copy_spec_class",
    "parse_number",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_lines",
    "read_table",
    "read_tsv",
    "write_csv",
]
