"""Conversion of IR expressions to Python's syntax tree."""

import ast
import keyword
from collections.abc import Iterable, Sequence
from typing import Any

from pysml._rlang.names import to_python_name

from ..ir import FIELD_METHOD, Delegation, Expression, Operation

_ARITHMETIC_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.Div(),
    "**": ast.Pow(),
    "%": ast.Mod(),
    "//": ast.FloorDiv(),
    "@": ast.MatMult(),
    "&": ast.BitAnd(),
    "|": ast.BitOr(),
}
_COMPARISON_OPERATORS: dict[str, ast.cmpop] = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
    "is": ast.Is(),
    "is not": ast.IsNot(),
    "in": ast.In(),
}
_UNARY_OPERATORS: dict[str, ast.unaryop] = {"-": ast.USub(), "~": ast.Invert(), "not": ast.Not()}


def format_expression(expression: Expression, session_name: str) -> str:
    """Return `expression` as source code. `session_name` is the variable of the R session."""
    return ast.unparse(_convert_expression(expression, session_name))


def _convert_expression(expression: Expression, session_name: str) -> ast.expr:
    detail = expression.detail
    operands = [_convert_expression(item, session_name) for item in expression.operands]
    match expression.operation:
        case Operation.NAME:
            return ast.Name(detail)
        case Operation.LITERAL:
            return _convert_literal(detail)
        case Operation.ATTRIBUTE:
            return ast.Attribute(operands[0], detail)
        case Operation.CALL:
            return _build_call(operands[0], zip(detail, operands[1:], strict=True))
        case Operation.DELEGATION:
            return _build_delegation(detail, operands, session_name)
        case Operation.SUBSCRIPT:
            container, *indices = operands
            return ast.Subscript(container, ast.Tuple(indices) if indices[1:] else indices[0])
        case Operation.SLICE:
            ends = (None if getattr(item, "value", 0) is None else item for item in operands)
            return ast.Slice(*ends)
        case Operation.UNARY:
            return ast.UnaryOp(_UNARY_OPERATORS[detail], operands[0])
        case Operation.BINARY:
            return _build_binary(detail, *operands)
        case Operation.CONDITIONAL:
            return ast.IfExp(*operands)
        case Operation.LIST:
            return ast.List(operands)
        case Operation.STARRED:
            return ast.Starred(operands[0])
        case Operation.TUPLE:
            return ast.Tuple(operands)
        case Operation.DICT:
            return ast.Dict([ast.Constant(key) for key in detail], operands)
        case Operation.LAMBDA:
            parameters = [ast.arg(name) for name in detail]
            return ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), operands[0])
        case Operation.COMPREHENSION:
            return _build_comprehension(detail, *operands)
        case Operation.QUOTED:
            return ast.Constant(ast.unparse(operands[0]))
        case Operation.FORMAT_STRING:
            return _build_format_string(detail, operands)


def _convert_literal(value: Any) -> ast.expr:
    if isinstance(value, (int, float)) and value < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def _build_call(function: ast.expr, pairs: Iterable[tuple[str, ast.expr]]) -> ast.expr:
    arguments: list[ast.expr] = []
    keywords: list[ast.keyword] = []
    open_dict = None
    for key, value in pairs:
        if key in ("", "*"):
            arguments.append(ast.Starred(value) if key else value)
        elif key == "**" or (to_python_name(key) == key and not keyword.iskeyword(key)):
            keywords.append(ast.keyword(None if key == "**" else key, value))
            open_dict = None
        else:
            if open_dict is None:
                keywords.append(ast.keyword(None, open_dict := ast.Dict([], [])))
            open_dict.keys.append(ast.Constant(key))
            open_dict.values.append(value)
    return ast.Call(function, arguments, keywords)


def _build_delegation(
    delegation: Delegation, values: Sequence[ast.expr], session_name: str
) -> ast.expr:
    """The session binds the keyword `test_x` to `test.x`, if the code has only that name."""
    code = delegation.code
    if delegation.method == FIELD_METHOD:
        return ast.Subscript(values[0], ast.Constant(code))
    keywords = (
        python_name if name in code and (python_name := to_python_name(name)) not in code else name
        for name in delegation.names
    )
    function = ast.Attribute(ast.Name(session_name), delegation.method)
    return _build_call(function, [("", _convert_code(code)), *zip(keywords, values, strict=True)])


def _convert_code(code: str) -> ast.expr:
    """`ast.unparse` cannot write a triple-quoted string, but it writes a name verbatim."""
    is_verbatim = '"""' not in code and all(c.isprintable() or c in "\n\t" for c in code)
    if "\n" in code and is_verbatim:
        prefix = "r" if "\\" in code else ""
        return ast.Name(f'{prefix}"""\n{code}\n"""')
    return ast.Constant(code)


def _build_binary(operator: str, left: ast.expr, right: ast.expr) -> ast.expr:
    if operator in _COMPARISON_OPERATORS:
        return ast.Compare(left, [_COMPARISON_OPERATORS[operator]], [right])
    if operator in _ARITHMETIC_OPERATORS:
        return ast.BinOp(left, _ARITHMETIC_OPERATORS[operator], right)
    connective = ast.And() if operator == "and" else ast.Or()
    is_chain = isinstance(left, ast.BoolOp) and type(left.op) is type(connective)
    return ast.BoolOp(connective, [*(getattr(left, "values", ()) if is_chain else [left]), right])


def _build_comprehension(variables: Sequence[str], iterable: ast.expr, *item: ast.expr) -> ast.expr:
    names: list[ast.expr] = [ast.Name(name) for name in variables]
    loops = [ast.comprehension(ast.Tuple(names) if names[1:] else names[0], iterable, [], 0)]
    return ast.DictComp(item[0], item[1], loops) if item[1:] else ast.ListComp(item[0], loops)


def _build_format_string(formats: Sequence[str | None], parts: Sequence[ast.expr]) -> ast.expr:
    """Python 3.11 allows few quotes and no backslash in a field, so such fields use `format`."""
    pairs = list(zip(formats, parts, strict=True))
    fields = [part for spec, part in pairs if spec is not None]
    strings = [n for field in fields for n in ast.walk(field) if isinstance(n, ast.Constant)]
    texts = [str(getattr(part, "value", "")) for spec, part in pairs if spec is None]
    field_texts = [node.value for node in strings if isinstance(node.value, str)]
    is_nested = any(isinstance(n, ast.JoinedStr) for field in fields for n in ast.walk(field))
    has_quotes = any(set("'\"\\#") & set(repr(text)[1:-1]) for text in field_texts)
    if is_nested or has_quotes or (field_texts and any(set("'\"") & set(t) for t in texts)):
        literals = (text.replace("{", "{{").replace("}", "}}") for text in texts)
        template = "".join(
            next(literals) if spec is None else f"{{:{spec}}}".replace(":}", "}")
            for spec in formats
        )
        return ast.Call(ast.Attribute(ast.Constant(template), "format"), fields, [])
    return ast.JoinedStr(
        [
            part
            if spec is None
            else ast.FormattedValue(part, -1, ast.JoinedStr([ast.Constant(spec)]) if spec else None)
            for spec, part in pairs
        ]
    )
