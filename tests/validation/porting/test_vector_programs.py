"""The vector functions of the tidyverse, ported once and compared with R on four data sets."""

import re
from pathlib import Path
from random import Random

import pytest

from pysml_validation.porting.fuzzing.data_sets import generate_data_sets
from pysml_validation.porting.fuzzing.evaluator import Case, Evaluator

pytestmark = pytest.mark.needs_r
PROGRAM_PATHS = sorted(Path(__file__).with_name("vector_programs").glob("*.R"))
PLAIN_FORMS = {
    "dplyr": ["np.where(", "np.select(", ".fillna(0)", ".between(1, 3)", ".shift(2)", ".rank("],
    "purrr": ["[item * 2 for item in range(1, 4)]", "for item in range(1, 3):"],
    "stringr": [".str.contains("],
}


@pytest.mark.parametrize("path", PROGRAM_PATHS, ids=lambda path: path.stem)
def test_program_is_native_and_equals_r(path):
    # A line that is indented or starts with a brace continues a statement.
    statements = [
        'd <- read.csv("d.csv")',
        *re.split(r"\n(?=[^ }])", path.read_text("utf-8").strip()),
    ]
    with Evaluator(checks_types=True) as evaluator:
        outcome = evaluator.evaluate_case(Case(statements, generate_data_sets(Random(1))))
    port = "\n".join(outcome.port)
    assert outcome.case.statements == statements
    assert (outcome.failure, outcome.limits) == (None, ()), port
    assert [form for form in PLAIN_FORMS.get(path.stem, ()) if form not in port] == []
