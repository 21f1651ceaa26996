"""Arguments that make a port reproduce R's numbers where pysml's default avoids an R defect."""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pysml._core.deviations import Deviation

from ..verify.snapshots import Step

_REPEATING_NODES = (ast.For, ast.While, ast.FunctionDef, ast.Lambda, ast.comprehension)


class Deviations:
    """The deviations that runs of the port have shown, by the unformatted text of a statement."""

    def __init__(self) -> None:
        self._entries: dict[tuple[int, str], dict[tuple[int, tuple[str, ...]], Deviation]] = {}

    def record_run(
        self,
        steps: Iterable[Step],
        texts: Sequence[str],
        formatted_texts: Sequence[str],
        first_lines: Sequence[int],
    ) -> bool:
        """Record the deviations in `steps`, and return whether any is new."""
        has_changed = False
        for (line, column), deviation in (item for step in steps for item in step.deviations):
            index = bisect_right(first_lines, line) - 1
            ends = [
                (c.end_lineno, c.end_col_offset) for c in _list_calls(formatted_texts[index])[1]
            ]
            if (end := (line - first_lines[index] + 1, column)) in ends:
                entries = self._entries.setdefault((index, texts[index]), {})
                key = ends.index(end), tuple(deviation.arguments)
                has_changed |= key not in entries
                entries.setdefault(key, deviation)
        return has_changed

    def add_arguments(self, texts: Sequence[str]) -> list[str]:
        """Add each deviation's arguments to its call, with a comment above the statement."""
        results = list(texts)
        for (index, text), entries in self._entries.items():
            for (call_index, _), deviation in entries.items() if texts[index] == text else ():
                results[index] = _rewrite_call(results[index], call_index, deviation)
        return results


def _list_calls(code: str) -> tuple[ast.Module, list[ast.Call]]:
    """Order the calls by their closing parentheses, which formatting does not change."""
    module = ast.parse(code)
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    return module, sorted(calls, key=lambda call: (call.end_lineno, call.end_col_offset))


def _rewrite_call(code: str, call_index: int, deviation: Deviation) -> str:
    module, calls = _list_calls(code)
    call = calls[call_index]
    arguments = _select_arguments(module, call, deviation)
    call.keywords = [keyword for keyword in call.keywords if keyword.arg not in arguments]
    call.keywords += [ast.keyword(name, ast.Constant(value)) for name, value in arguments.items()]
    lines = code.split("\n")
    # Column offsets count UTF-8 bytes.
    prefix = lines[call.lineno - 1].encode()[: call.col_offset].decode()
    suffix = lines[(call.end_lineno or 1) - 1].encode()[call.end_col_offset :].decode()
    lines[call.lineno - 1 : call.end_lineno] = [prefix + ast.unparse(call) + suffix]
    statement_line = max(
        node.lineno
        for node in ast.walk(module)
        if isinstance(node, ast.stmt) and node.lineno <= call.lineno
    )
    statement = lines[statement_line - 1]
    indentation = statement[: len(statement) - len(statement.lstrip())]
    names = ", ".join(f"{name}={value!r}".replace("'", '"') for name, value in arguments.items())
    lines.insert(statement_line - 1, f"{indentation}# {names}: {deviation.description}")
    return "\n".join(lines)


def _select_arguments(
    module: ast.Module, call: ast.Call, deviation: Deviation
) -> Mapping[str, Any]:
    """The direct form applies to a call that runs once, and so sees one data set."""
    if any(isinstance(node, _REPEATING_NODES) for node in ast.walk(module)):
        return deviation.arguments
    return deviation.direct_arguments.get(getattr(call.func, "attr", ""), deviation.arguments)
