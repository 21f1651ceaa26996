"""The call of a fitting function with its variables, in a form that workarounds can rewrite."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeGuard

import pandas as pd

from pysml._rlang.parser import parse_expression
from pysml._rlang.syntax import Call, Constant, Name, Node, deparse, iterate_names

from .case_data import Variables

_TABLE_NAMES = ("train", "x", "new")


@dataclass(frozen=True)
class FitCall:
    """A call whose data are the variables `train`, or `x` and `y`, and optionally `new`.

    Attributes
    ----------
    node : Call
        The call, with full argument names.
    variables : dict
        The data, and arguments with a value for each row, such as `weights`.
    template : str
        The R code around the call, which replaces `{}`.
    """

    node: Call
    variables: Variables
    template: str = "{}"

    @classmethod
    def from_code(cls, code: str, variables: Variables) -> Self:
        """Parse `code`, which must be a function call."""
        node = parse_expression(code)
        assert isinstance(node, Call)
        return cls(node, variables)

    def to_code(self) -> str:
        """Return the R code."""
        return self.template.replace("{}", deparse(self.node, is_exact=True))

    @property
    def function(self) -> str:
        """The name of the called function."""
        return self.node.function

    @property
    def arguments(self) -> dict[str, Node]:
        """The arguments that have a keyword."""
        return self.node.named_arguments

    @property
    def formula(self) -> Call | None:
        """The formula, or None if the call takes `x` and `y`."""
        return next(filter(_is_formula, self.node.arguments), None)

    @property
    def terms(self) -> list[Node]:
        """The summands of the formula's right side. Without a formula, only the dot."""
        return list(_iterate_summands(self.formula.arguments[-1])) if self.formula else [Name(".")]

    @property
    def table(self) -> pd.DataFrame:
        """`train`, or else the predictors `x`."""
        return pd.DataFrame(self.variables.get("train", self.variables.get("x")))

    @property
    def has_response(self) -> bool:
        """Whether the call is supervised."""
        return len(self.formula.arguments) == 2 if self.formula else "y" in self.variables

    @property
    def response(self) -> pd.Series | None:
        """The response, or None if it is absent or computed in the formula."""
        if not self.formula:
            return pd.Series(self.variables["y"]) if self.has_response else None
        left_side = self.formula.arguments[0]
        is_column = self.has_response and isinstance(left_side, Name)
        return self.table.get(deparse(left_side).strip("`")) if is_column else None

    def get_constant(self, name: str) -> Any:
        """Return the value of the argument `name`, or None unless it is a literal."""
        node = self.arguments.get(name)
        return node.value if isinstance(node, Constant) else None

    def list_used_columns(self) -> list[str]:
        """Return the columns of `table` that the formula's right side refers to."""
        names = {name for term in self.terms for name in iterate_names(term)}
        return [name for name in self.table if name in names or "." in names]

    def set_function(self, function: str) -> Self:
        """Return the call with another function."""
        return replace(self, node=replace(self.node, function=function))

    def set_arguments(self, arguments: Mapping[str, Node | str]) -> Self:
        """Return the call with `arguments` added or replaced. A string is R code."""
        nodes = {
            name: parse_expression(value) if isinstance(value, str) else value
            for name, value in arguments.items()
        }
        return replace(self, node=self.node.set_arguments(nodes))

    def set_variables(self, **variables: Any) -> Self:
        """Return the call with `variables` added or replaced."""
        return replace(self, variables=self.variables | variables)

    def wrap_code(self, template: str) -> Self:
        """Return the call inside `template`, in which it replaces `{}`."""
        return replace(self, template=template.replace("{}", self.template))

    def map_formula(self, transform: Callable[[Call], Node]) -> Self:
        """Return the call with its formula transformed."""
        nodes = [transform(node) if node is self.formula else node for node in self.node.arguments]
        return replace(self, node=replace(self.node, arguments=tuple(nodes)))

    def map_tables(self, transform: Callable[[pd.DataFrame], pd.DataFrame]) -> Self:
        """Return the call with the data frames of its training and test rows transformed."""
        tables = {name: self.variables.get(name) for name in _TABLE_NAMES}
        return self.set_variables(
            **{
                n: transform(table)
                for n, table in tables.items()
                if isinstance(table, pd.DataFrame)
            }
        )


def _is_formula(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function == "~"


def _iterate_summands(node: Node) -> Iterator[Node]:
    if isinstance(node, Call) and node.function == "+":
        for argument in node.arguments:
            yield from _iterate_summands(argument)
    else:
        yield node
