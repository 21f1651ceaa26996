"""Statements can be traced without `run_in_r`, as a batch fuzzer does."""

import pytest

from pysml_validation.bridge import RSession
from pysml_validation.porting.frontend.trace import parse_statement_trace

BATCH_CODE = """
local({
  install_trace_hooks()
  lapply(parse_code(code, seq_along(code))$statements, function(statement) {
    start_statement_trace()
    finish_statement_trace(statement$tree, withVisible(eval(statement$expression, globalenv())))
  })
})
"""


@pytest.mark.needs_r
def test_traces_of_a_batch():
    code = ["d <- head(cars, 3)", "list(a = Sys.Date(), b = diag(2) / 0, f = sum)"]
    with RSession() as session:
        replies = session.call("evaluate_code", code=BATCH_CODE, variables={"code": code})
    first, second = map(parse_statement_trace, replies.values())
    assert (first.variables["d"].dim, first.function_packages["head"]) == ((3, 2), "utils")
    assert first.data_sets["cars"].content.startswith(b"\x1f\x8b")
    parts = second.value.parts
    assert [(part.type, part.is_data) for part in parts.values()] == [
        *(("Date", True), ("double", True), ("builtin", False))
    ]
    assert (parts["b"].dim, parts["b"].has_missing) == ((2, 2), True)
