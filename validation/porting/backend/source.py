"""Conversion of IR statements to formatted source code."""

import ast
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence

from ..analysis.names import IMPORTED_NAMES, MODULE_ALIASES
from ..ir import (
    Action,
    Expression,
    ImportedName,
    Statement,
    iterate_expressions,
    iterate_statements,
)
from .python_ast import format_expression

_DIVIDER = "# pysml: statement"
_INDENT = "    "


class SourceWriter:
    """Writes statements as lines, which `format_blocks` then wraps."""

    def __init__(self, session_name: str) -> None:
        self._session_name = session_name

    def write_block(self, block: Iterable[Statement], indent: str = "") -> Iterator[str]:
        for statement in block:
            first_line, *other_lines = self._write_statement(statement, indent)
            yield f"{first_line}  {statement.comment}" if statement.comment else first_line
            yield from other_lines

    def _format(self, expression: Expression) -> str:
        return format_expression(expression, self._session_name)

    def _write_suite(self, header: str, block: Sequence[Statement], indent: str) -> Iterator[str]:
        yield f"{indent}{header}:"
        yield from self.write_block(block, indent + _INDENT)
        if all(statement.action is Action.COMMENT for statement in block):
            yield f"{indent}{_INDENT}pass"

    def _write_statement(self, statement: Statement, indent: str) -> Iterator[str]:
        detail, blocks = statement.detail, statement.blocks
        texts = [self._format(expression) for expression in statement.expressions]
        match statement.action:
            case Action.EVALUATE:
                yield indent + texts[0]
            case Action.ASSIGN | Action.LOAD:
                yield f"{indent}{texts[0]} {detail or ''}= {texts[1]}"
            case Action.RETURN:
                yield indent + " ".join(["return", *texts])
            case Action.KEYWORD | Action.COMMENT:
                yield indent + detail
            case Action.IF:
                yield from self._write_if(statement, "if", indent)
            case Action.FOR:
                yield from self._write_suite(f"for {texts[0]} in {texts[1]}", blocks[0], indent)
            case Action.WHILE:
                yield from self._write_suite(f"while {texts[0]}", blocks[0], indent)
            case Action.TRY:
                yield from self._write_suite("try", blocks[0], indent)
                if detail is not None:
                    header = f"except Exception as {detail}" if detail else "except Exception"
                    yield from self._write_suite(header, blocks[1], indent)
                if blocks[2] or detail is None:
                    yield from self._write_suite("finally", blocks[2], indent)
            case Action.DEFINE:
                parameters = ", ".join(
                    name if default is None else f"{name}={self._format(default)}"
                    for name, default in detail.parameters
                )
                yield from self._write_suite(
                    f"def {detail.name}({parameters})", detail.body, indent
                )

    def _write_if(self, statement: Statement, keyword: str, indent: str) -> Iterator[str]:
        body, alternative = statement.blocks
        header = f"{keyword} {self._format(statement.expressions[0])}"
        yield from self._write_suite(header, body, indent)
        if len(alternative) == 1 and alternative[0].action is Action.IF:
            yield from self._write_if(alternative[0], "elif", indent)
        elif alternative:
            yield from self._write_suite("else", alternative, indent)


def format_blocks(texts: Sequence[str]) -> list[str]:
    """Format each of `texts` with one run of ruff."""
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "--line-length", "100", "-"]
    divider = _DIVIDER
    while any(divider in text for text in texts):
        divider += "!"
    # A statement after each divider keeps a comment from joining the function before it.
    code = "".join(f"pass  {divider}\n{text}\n" for text in texts)
    process = subprocess.run(command, input=code, capture_output=True, encoding="utf-8", check=True)
    blocks = re.split(rf"(?m)^pass  {re.escape(divider)}\n", process.stdout)[1:]
    return [block.strip("\n") for block in blocks]


def format_imports(block: Iterable[Statement]) -> str:
    """Return the imports of the modules that `block` uses."""
    names = [item.detail for item in iterate_expressions(block) if item.is_name]
    modules = {name: IMPORTED_NAMES[name] for name in names if name in IMPORTED_NAMES}
    modules |= {name: name.module for name in names if isinstance(name, ImportedName)}
    names_by_module: dict[str, list[str]] = {}
    for name, module in sorted(modules.items()):
        names_by_module.setdefault(module, []).append(name)
    packages = [f"import {name}" for name in names_by_module.pop("", ())]
    lines = [f"from {m} import {', '.join(items)}" for m, items in sorted(names_by_module.items())]
    plot_lines = [line for line in lines if line.startswith(("from mizani", "from plotnine"))]
    lines = [line for line in lines if line not in plot_lines]
    aliases = [f"import {m} as {name}" for name, m in MODULE_ALIASES.items() if name in names]
    groups = [
        ["import sys"] * ("sys" in names) + [line for line in lines if "pysml" not in line],
        [*aliases, *packages, *plot_lines],
        [line for line in lines if "pysml" in line],
    ]
    return "\n\n".join("\n".join(group) for group in groups if group)


def map_lines_to_origins(block: Sequence[Statement], text: str) -> dict[int, int]:
    """Return, by 1-based line of `text`, the innermost R statement that `block` has there."""
    statements = (s for s in iterate_statements(block) if s.action is not Action.COMMENT)
    nodes = (n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.stmt))
    ordered = sorted((n for n in nodes if not isinstance(n, ast.Pass)), key=lambda n: n.lineno)
    origins: dict[int, int] = {}
    for statement, node in zip(statements, ordered, strict=True):
        if statement.origin is not None:
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            origins |= dict.fromkeys(lines, statement.origin)
    return origins
