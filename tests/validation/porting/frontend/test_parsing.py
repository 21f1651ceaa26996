"""R's parser gives the syntax tree, and `deparse` gives code that parses to the same tree."""

import math
import random
from pathlib import Path

import pytest

from pysml import InputError
from pysml._rlang.syntax import Call, Constant, IntegerConstant, Name, VerbatimName, deparse
from pysml_validation.porting.frontend.parsing import parse_program
from pysml_validation.porting.frontend.program import Role, SectionKind
from pysml_validation.porting.frontend.script import Script

A, B, X, MISSING = Name("a"), Name("b"), Name("x"), Name("")
build_call = Call.from_arguments


@pytest.fixture
def parse_text(r_session):
    return lambda code, name="script.R": parse_program(r_session, Script(Path(name), code))


def test_trees(parse_text):
    expected = {
        "x = 1": build_call("<-", X, Constant(1.0)),
        "1L -> 'x'": build_call("<-", X, IntegerConstant(1)),
        "x$'a'": build_call("$", X, A),
        "x[, a = TRUE]": Call("[", (X, MISSING, Constant(True)), (None, None, "a")),
        "\\(a, b = NULL) x": Call("function", (MISSING, Constant(None), X), ("a", "b", None)),
        "p:::f(p::x)": build_call("p:::f", Name("p::x")),
        "x$a(b = 'é')": Call("", (build_call("$", X, A), Constant("é")), (None, "b")),
        "x |> f(a)": build_call("f", X, A),
        "repeat {break}": build_call("repeat", build_call("{", build_call("break"))),
        "c(NaN, NA_real_, NA_integer_, NA_character_)": build_call(
            "c", *map(Name, ("NaN", "NA_real_", "NA_integer_", "NA_character_"))
        ),
        "2.5i": build_call("as.complex", Constant("0+2.5i")),
        "Inf": Constant(math.inf),
        "NULL": Constant(None),
    }
    *statements, missing_value = parse_text("\n".join([*expected, "NA"])).statements
    assert [statement.node for statement in statements] == list(expected.values())
    assert math.isnan(missing_value.node.value)


def test_locations_and_comments(parse_text):
    program = parse_text("# é\n'ü€';\tb # c\nf <- function(x) {\n\ta; '#'\n\tg(\n1)\n}\n")
    locations = [(s.source, s.first_line, s.last_line, s.column) for s in program.statements]
    definition = "function(x) {\n\ta; '#'\n\tg(\n1)\n}"
    assert locations == [("'ü€'", 2, 2, 1), ("b", 2, 2, 7), (f"f <- {definition}", 3, 7, 1)]
    assert program.comments == {1: "# é", 2: "# c"}
    function = program.statements[2].node.arguments[1]
    assert program.function_sources == {id(function): definition}
    ranges = [program.line_ranges[id(node)] for node in function.arguments[-1].arguments]
    assert ranges == [(4, 4), (4, 4), (5, 6)]


@pytest.mark.parametrize("name", ["empty.R", "empty.Rmd"])
@pytest.mark.parametrize("code", ["", "\n\n", "# only a comment"])
def test_script_without_statements(parse_text, name, code):
    assert parse_text(code, name).statements == []


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("s.R", "1\nx y\n", r"s.R:2: unexpected symbol"),
        ("s.R", "1\nf(\n", r"s.R:2: unexpected end of input"),
        ("s.R", "1\n2\n'\\q'\n", r"s.R:3: .*unrecognized escape"),
        ("s.R", "1\n" + "+".join("x" * 200), r"s.R:2: .*more than 150 levels"),
        ("s.Rmd", "text\n\n```{r}\n1\nx y\n```", r"s.Rmd:5: unexpected symbol"),
        ("s.Rmd", "text\n```{r a, b c}\n1\n```", r"s.Rmd:2: knitr cannot read the chunk"),
    ],
)
def test_invalid_script(parse_text, name, code, message):
    with pytest.raises(InputError, match=message):
        parse_text(code, name)


def test_document_without_running(parse_text):
    chunks = "> ```{r, eval=a}\n> b; x\n> ```\n```{sh}\nls\n```\n```{r}\n#| eval: false\nx y\n```"
    program = parse_text(f"Text `{{r}} a`.\n{chunks}", "s.qmd")
    assert [
        (s.node, s.first_line, s.column, s.role, s.chunk_index, s.condition)
        for s in program.statements
    ] == [
        (A, 1, 11, Role.INLINE, None, None),
        (B, 3, 3, Role.CODE, 0, A),
        (X, 3, 6, Role.CODE, 0, A),
    ]
    assert program.statements[1].condition is not program.statements[2].condition
    assert [section.kind for section in program.sections[2:]] == [SectionKind.VERBATIM] * 2


def test_readable_code(parse_text):
    code = (
        "f <- function(x, `a b` = -1L) {\n  if (!x@a) {\n    p::g(x[, 1])\n  } else a %o% p::b\n}"
    )
    assert deparse(parse_text(code).statements[0].node) == code
    assert deparse(build_call("*", build_call("+", A, B), X)) == "(a + b) * x"
    assert deparse(Name("BCR::ABL1")) == "`BCR::ABL1`"


LEAVES = (
    *(A, Name("a b"), Name("if"), Name("`\\\x01"), VerbatimName("p::x"), VerbatimName("NaN")),
    *(Constant(0.1), Constant(1e-300), Constant('"\n\x01\u202aé'), IntegerConstant(3)),
)
OPERATORS = "<- <<- := ~ | || & && == < + - * / %% %o% : ^ ? [ [[ while".split()  # noqa: SIM905


def generate_node(generator, depth):
    if not depth or generator.random() < 0.15:
        return generator.choice(LEAVES)
    first, second, third = (generate_node(generator, depth - 1) for _ in range(3))
    operator = generator.choice(OPERATORS)
    is_string_target = operator.endswith("<-") and isinstance(first, Constant)
    operation = build_call(operator, A if is_string_target else first, second)
    return generator.choice(
        [
            *[operation] * 8,
            *(build_call(name, first) for name in ("-", "!", "~", "repeat", "[", "*")),
            *(build_call(name, first, Name("a b")) for name in "$@"),
            build_call("if", first, second),
            build_call("if", first, second, third),
            build_call("for", X, first, second),
            build_call("{", first, second),
            Call("+", (first, second), ("e1", None)),
            Call("[", (first, MISSING, second), (None, None, "a b")),
            Call("function", (MISSING, first, second), ("...", "b", None)),
            Call("", (build_call("-", first), MISSING), (None, "a")),
        ]
    )


def remove_parentheses(node):
    if not isinstance(node, Call):
        return node
    arguments = tuple(map(remove_parentheses, node.arguments))
    return arguments[0] if node.function == "(" else Call(node.function, arguments, node.keywords)


def test_random_trees_survive_a_round_trip(parse_text):
    generator = random.Random(0)
    nodes = [generate_node(generator, 4) for _ in range(1000)]
    statements = parse_text("\n".join(deparse(node, is_exact=True) for node in nodes)).statements
    for node, statement in zip(nodes, statements, strict=True):
        assert remove_parentheses(statement.node) == node, statement.source
        assert deparse(statement.node, is_exact=True) == statement.source
