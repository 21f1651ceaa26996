"""Formulas as R writes them: expansion of dots, simplification and line breaks."""

from collections.abc import Iterable, Sequence

from ...._core.errors import InputError
from ...._rlang.parser import Formula, parse_formula
from ...._rlang.syntax import (
    SPACED_OPERATORS,
    Call,
    Name,
    Node,
    deparse,
    iterate_names,
    quote_name,
)
from ....formula import Terms
from ....formula.terms import expand_formula

_DOT = Name(".")
_MODEL_OPERATORS = {"+", "-", "*", "/", ":", "^", "%in%", "("}
_DEPARSE_WIDTH = 60
Parts = Sequence[tuple[str, Node]]


def format_formula(response: Node | None, parts: Parts) -> str:
    """Format a formula from its `response` and the signed `parts` of its right side."""
    right_side = " ".join(f"{sign} {deparse(node)}" for sign, node in parts)[2:]
    return _prepend_response(response, right_side)


def _prepend_response(response: Node | None, right_side: str) -> str:
    return f"~{right_side}" if response is None else f"{deparse(response)} ~ {right_side}"


def _join_parts(parts: Parts) -> Node:
    node = parts[0][1]
    for sign, operand in parts[1:]:
        node = Call.from_arguments(sign, node, operand)
    return node


def _replace_dot(
    node: Node, replacement: Node, is_in_calls: bool, is_operand: bool = False
) -> Node:
    """Replace `.` in `node`, and with `is_in_calls` also in the arguments of functions."""
    if node == _DOT:
        is_operation = isinstance(replacement, Call) and replacement.function in SPACED_OPERATORS
        return Call.from_arguments("(", replacement) if is_operand and is_operation else replacement
    if not isinstance(node, Call) or not (is_in_calls or node.function in _MODEL_OPERATORS):
        return node
    is_operand = node.function in _MODEL_OPERATORS - {"("}
    arguments = (
        _replace_dot(item, replacement, is_in_calls, is_operand) for item in node.arguments
    )
    return Call(node.function, tuple(arguments), node.keywords)


def format_expanded_formula(terms: Terms, columns: Iterable[str] | None = None) -> str:
    """Format the formula of `terms`, with `.` replaced by the data's `columns`.

    By default, the columns are the variables of `terms` that are bare names.
    """
    formula = parse_formula(terms.formula)
    if columns is None:
        variables = terms.original_variables or terms.variables
        columns = [node.name for node in variables if isinstance(node, Name)]
    response_names = set(iterate_names(formula.response)) if formula.response else set()
    summands = [("+", Name(name)) for name in columns if name not in response_names]
    if not summands:
        return format_formula(formula.response, formula.parts)
    parts: list[tuple[str, Node]] = []
    for index, (sign, node) in enumerate(formula.parts):
        is_before_minus = len(formula.parts) > 1 and formula.parts[1][0] == "-"
        if node == _DOT and index == 0 and not is_before_minus:
            parts += summands
        else:
            parts.append((sign, _replace_dot(node, _join_parts(summands), False, True)))
    return format_formula(formula.response, parts)


def substitute_formula(old: Formula, new: Formula) -> str:
    """Replace the dots on each side of `new` by that side of `old`, and simplify the result."""
    if any("." in iterate_names(node) for _, node in old.parts):
        raise InputError("The old formula has a '.', which needs data. Use formula(model).")
    response = old.response if new.response is None else new.response
    if new.response is not None and old.response is not None:
        response = _replace_dot(new.response, old.response, True)
    parts: list[tuple[str, Node]] = []
    for index, (sign, node) in enumerate(new.parts):
        if node == _DOT and sign == "+" and (index == 0 or all(s == "+" for s, _ in old.parts)):
            parts += old.parts  # a long sum would nest too deeply in parentheses
        else:
            parts.append((sign, _replace_dot(node, _join_parts(old.parts), True, True)))
    terms = expand_formula(format_formula(response, parts), ())
    labels = [f"({label})" if "|" in label else label for label in terms.labels]
    labels += [terms.variable_labels[index] for index in terms.offsets]
    return _prepend_response(
        response, (" + ".join(labels) or "1") + ("" if terms.intercept else " - 1")
    )


class _LineWriter:
    """The lines of R's `deparse`, which breaks after a comma or a spaced operator."""

    def __init__(self) -> None:
        self.lines = [""]
        self._depth = 0

    def _break_long_line(self, is_indented: bool) -> bool:
        """Start a new line if needed, and return whether the current call is now indented."""
        if len(self.lines[-1].encode()) <= _DEPARSE_WIDTH:
            return is_indented
        self._depth += not is_indented
        self.lines.append("    " * min(self._depth, 4) + "  " * max(self._depth - 4, 0))
        return True

    def write_operand(self, operator: str, node: Node) -> None:
        self.lines[-1] += f" {operator} "
        is_indented = self._break_long_line(False)
        self.write_node(node)
        self._depth -= is_indented

    def write_node(self, node: Node) -> None:
        if not isinstance(node, Call):
            self.lines[-1] += deparse(node)
        elif node.function == "(" or node.function[0].isalpha():
            self._write_call(node)
        elif len(node.arguments) == 1:
            self.lines[-1] += node.function
            self.write_node(node.arguments[0])
        else:
            self.write_node(node.arguments[0])
            if node.function in SPACED_OPERATORS:
                self.write_operand(node.function, node.arguments[1])
            else:
                self.lines[-1] += node.function
                self.write_node(node.arguments[1])

    def _write_call(self, call: Call) -> None:
        self.lines[-1] += call.function.removesuffix("(") + "("
        is_indented = False
        for index, (keyword, argument) in enumerate(
            zip(call.keywords, call.arguments, strict=True)
        ):
            if index:
                self.lines[-1] += ", "
                is_indented = self._break_long_line(is_indented)
            self.lines[-1] += f"{quote_name(keyword)} = " if keyword else ""
            self.write_node(argument)
        self._depth -= is_indented
        self.lines[-1] += ")"


def wrap_formula(text: str) -> list[str]:
    """Break a formula that has a response into the lines of R's `deparse`."""
    formula, writer = parse_formula(text), _LineWriter()
    writer.lines[0] = _prepend_response(formula.response, "")
    writer.write_node(formula.parts[0][1])
    for sign, node in formula.parts[1:]:
        writer.write_operand(sign, node)
    return writer.lines
