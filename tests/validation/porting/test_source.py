"""The conversion of the IR to source code, in which a user's text must stay text."""

import ast
from random import Random
from types import SimpleNamespace

import pytest

from pysml_validation.porting import ir
from pysml_validation.porting.backend.python_ast import format_expression
from pysml_validation.porting.backend.source import (
    SourceWriter,
    format_blocks,
    map_lines_to_origins,
)

FRAGMENTS = ["'", '"', '"""', "\\", "{", "}", "\n", "#", "é", "\t", " ", "x", "\r", "\\n"]


def generate_texts(count):
    random = Random(1)
    return ["".join(random.choices(FRAGMENTS, k=random.randint(1, 5))) for _ in range(count)]


def evaluate_expression(expression, **variables):
    code = format_expression(expression, "r")
    return eval(
        compile(ast.parse(code, mode="eval", feature_version=(3, 11)), "", "eval"), variables
    )


def test_a_format_string_keeps_any_text_and_key():
    texts = generate_texts(400)
    for text, key in zip(texts, reversed(texts), strict=True):
        field = ir.build_subscript(ir.build_name("d"), key)
        expression = ir.build_format_string([text, (field, ".1f"), text])
        assert evaluate_expression(expression, d={key: 2}) == f"{text}2.0{text}"


def test_delegated_code_and_variable_names_reach_the_session_unchanged():
    session = SimpleNamespace(evaluate=lambda code, /, **variables: (code, variables))
    for text in generate_texts(400):
        code = f"f({text})"
        delegation = ir.Delegation("evaluate", code, ("in", "x"))
        expression = ir.build(ir.Operation.DELEGATION, delegation, 1, 2)
        actual_code, variables = evaluate_expression(expression, r=session)
        assert (actual_code.strip("\n"), variables) == (code, {"in": 1, "x": 2})


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (ir.build_binary("**", -2, 2), 4),
        (ir.build_binary("-", 1, ir.build_binary("-", 2, 3)), 2),
        (ir.build_binary("==", ir.build_binary("<", 1, 2), True), True),
        (ir.build_subscript(ir.build_list([1, 2]), ir.build_slice(step=-1)), [2, 1]),
    ],
)
def test_operands_keep_their_grouping(expression, expected):
    assert evaluate_expression(expression) == expected


def test_a_formatted_line_maps_to_its_innermost_statement():
    long_call = ir.build_call("print", *["a long argument"] * 10)
    inner = ir.Statement(ir.Action.EVALUATE, None, (long_call,), origin=2)
    comment = ir.Statement(ir.Action.COMMENT, "# pysml: statement")
    block = [ir.Statement(ir.Action.IF, None, (ir.build_name("x"),), ([comment, inner], []), 1)]
    first, text = format_blocks(["y = 1", "\n".join(SourceWriter("r").write_block(block))])
    assert first == "y = 1"
    assert list(map_lines_to_origins(block, text).values()) == [1, 1, *[2] * 12]
