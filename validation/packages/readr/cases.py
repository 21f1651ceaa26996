"""The cases of readr's readers. A string with a line break is the content of a file."""

from ...core.case import Case
from ...core.case_data import CaseData
from .adapters import build_table_adapter

NO_DATA = CaseData("text")
_TABLES = build_table_adapter("readr: delimited text")
_CALLS = {
    "types": r'read_csv("a,b,c,d,e\nT,1.5,007,2020-01-02,x\nNA,-2,12,,\n")',
    "names": r'read_csv(",a,a, b \n1,2,3,4\n")',
    "quotes": r"""read_csv('a,b\n"x,""y"" z","1,200"\n"p\nq",3\n')""",
    "options": r'read_csv("title\n1,u\n#x\n2,?\n3,w\n", FALSE, "if", na = "?", comment = "#", skip = 1)',
    "decimal-comma": r'read_csv2("a;b\n1,5;1.000,5\n")',
    "whitespace": r'read_table("a  b\n 1 x\n\n2\tNA\n")',
}

CASES = [Case(f"readr/{name}", _TABLES, NO_DATA, call) for name, call in _CALLS.items()]
