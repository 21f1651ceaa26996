"""Expressions in which the columns of a data frame are variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import is_call, iterate_calls, iterate_nodes, list_read_names
from ...analysis.types import NATIVE, Form, ValueType, make_count_type
from ...ir import Expression, Operation
from ..columns import drop_row_names, get_column
from ..context import Context
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..registry import SPECIAL_FORMS, register
from .aggregations import ROW_COUNT, assume_column
from .calls import get_call_key
from .frames import get_list_columns

MASK_VARIABLE = "\0mask"  # The overlay name of the innermost mask's parameter.
_BUILTIN_VALUES = ("T", "F", "pi", "letters", "LETTERS", "NaN", "month.name", "month.abb")
_HIGHER_ORDER_FUNCTION = re.compile(r"apply|map|[rR]educe|do\.call|^ave$|outer|reorder|across")


@dataclass(frozen=True)
class DataMask:
    """The parameter of a lambda that gives the columns: a DataFrame, or a `dplyr.Group`."""

    context: Context
    variable: Expression

    @classmethod
    def for_frame(
        cls, context: Context, frame: ValueType, variable: Expression | None = None
    ) -> "DataMask":
        """Return the mask of all the rows of `frame`, whose columns are Series."""
        create_size = context.symbols.create_size
        frame = frame.update(
            length=frame.length or create_size(),
            index=frame.index or create_size(),
            identity=create_size(),
        )
        return cls(context, (variable or _name_parameter(context)).with_type(frame))

    @classmethod
    def for_group(
        cls, context: Context, frame: ValueType, minimum_size: int, summaries: Sequence[str] = ()
    ) -> "DataMask":
        """Return the mask of one group, with arrays as columns. `summaries` have any length."""
        size = context.symbols.create_size(minimum_size)
        parts = {
            name: part.to_form(
                Form.ARRAY, None if name in summaries else size, level_count=part.level_count
            )
            for name, part in frame.parts.items()
        } | dict.fromkeys(get_list_columns(frame), NATIVE)
        group = ValueType(Form.DICT, parts=parts, is_complete=frame.is_complete, value=size)
        return cls(context, _name_parameter(context).with_type(group))

    @property
    def is_group(self) -> bool:
        return self.variable.type.form is Form.DICT

    def lower(self, node: Node) -> Expression:
        """Lower `node` for all the rows of the mask at once."""
        with self.enter([node]):
            return self.check_expression(self.context.lower(node))

    def build_function(self, value: Expression, has_effects: bool = False) -> Expression:
        """Return the lambda that computes `value`, or `value` itself if it needs none."""
        if value == ir.build_call("dplyr.n", self.variable):
            return value.operands[0]
        if has_effects or any(item == self.variable for item in value.iterate_tree()):
            return ir.build_lambda([self.variable.detail], value)
        return value

    @contextmanager
    def enter(self, nodes: Sequence[Node]) -> Iterator[None]:
        """Make the columns that `nodes` may refer to visible."""
        context = self.context
        leaves = [leaf for node in nodes for leaf in iterate_nodes(node)]
        symbols = {leaf.name for leaf in leaves if isinstance(leaf, Name)}
        names = (name for node in nodes for name in list_read_names(node) if name in symbols)
        columns = {name: value for name in names if (value := self._find_column(name, nodes))}
        values = {id(leaf): value for leaf in leaves if (value := self._lower_context_call(leaf))}
        with (
            context.overlay_names(columns | {MASK_VARIABLE: self.variable}),
            context.substitute_nodes(values),
            context.collect_block() as block,
        ):
            yield
        if any(statement.action is not ir.Action.COMMENT for statement in block):
            raise Unsupported("an expression of columns needs statements")
        context.emit(*block)

    def check_expression(self, value: Expression) -> Expression:
        """A verb that would call R for each group runs in R as a whole."""
        if value.type.may_hold_handle() or any(
            item.operation is Operation.DELEGATION for item in value.iterate_tree()
        ):
            raise Unsupported("an expression of columns runs in R")
        return value

    def get_column(self, name: str) -> Expression:
        """Return the column `name`, which exists unless R's code is wrong."""
        container = self.variable.type
        if name in get_list_columns(container):
            cells = ir.build_method(ir.build_subscript(self.variable, name), "tolist")
            return cells.with_type(
                container.parts[name].update(length=container.length), aliases=ir.SHARED
            )
        if self.is_group and container.parts.get(name) is NATIVE:
            raise Unsupported(f"{name} is a column of lists within groups")
        if self.is_group:
            column_type = container.parts.get(name) or ValueType(Form.ARRAY, length=container.value)
            return ir.build_subscript(self.variable, name).with_type(column_type, aliases=ir.SHARED)
        known = self.variable.with_type(assume_column(container, name))
        return drop_row_names(get_column(self.context, known, name))

    def _find_column(self, name: str, nodes: Sequence[Node]) -> Expression | None:
        if name == ".data":
            return self.variable
        if name in self.variable.type.parts:
            return self.get_column(name)
        if name == "n" and _accepts_function(name, nodes) and not self.context.read_variable(name):
            function = ir.build_name("dplyr.n")
            is_absent = self.variable.type.is_complete
            return function if is_absent else ir.build_method(self.variable, "get", name, function)
        if (
            self.variable.type.is_complete
            or name in _BUILTIN_VALUES
            or name.startswith(("NA_", "\0"))
            or "::" in name
        ):
            return None
        variable = self.context.read_variable(name)
        if variable and variable.type.form is not Form.FUNCTION:
            may_be_column = variable.type.is_vector or variable.type.form is Form.NATIVE
            return (
                ir.build_method(self.variable, "get", name, variable).with_type(NATIVE)
                if may_be_column
                else None
            )
        is_function = variable or self.context.find_package(name)
        return (
            None if is_function and _is_passed_as_function(name, nodes) else self.get_column(name)
        )

    def _lower_context_call(self, node: Node) -> Expression | None:
        """Return the value of `n()` or `row_number()`."""
        if not isinstance(node, Call) or node.arguments:
            return None
        key, container = get_call_key(self.context, node), self.variable.type
        size = container.value if self.is_group else container.length
        count_type = make_count_type(size).update(is_numpy=self.is_group)
        count = ir.build_call("dplyr.n" if self.is_group else "len", self.variable).with_type(
            count_type
        )
        if key == "dplyr::row_number":
            numbers = ir.build_call("np.arange", 1, ir.build_binary("+", count, 1))
            return numbers.with_type(ROW_COUNT.to_form(Form.ARRAY, size, low=1))
        return count if key == "dplyr::n" else None


def _name_parameter(context: Context) -> Expression:
    """A pipeline inside an expression of columns must not hide the outer lambda's parameter."""
    depth = len(context.activation.overlays) or ""
    return ir.build_name(context.names.find_free_name(f"d{depth}", f"df{depth}", f"rows{depth}"))


def _accepts_function(name: str, nodes: Sequence[Node]) -> bool:
    """Return whether R's code succeeds even if `name` is no column but a package's function."""
    calls = (call for node in nodes for call in iterate_calls(node))
    return any(is_call(call, "mean", "is.na") and Name(name) in call.arguments for call in calls)


def _is_passed_as_function(name: str, nodes: Sequence[Node]) -> bool:
    calls = (call for node in nodes for call in iterate_calls(node))
    return any(
        Name(name) in call.arguments[1:]
        for call in calls
        if _HIGHER_ORDER_FUNCTION.search(call.function)
    )


@register(SPECIAL_FORMS, "dplyr::row_number")
def lower_row_number(context: Context, node: Call) -> Expression:
    """Without an argument, `DataMask` gives its value."""
    if not node.arguments:
        raise Unsupported("row_number() is outside a verb")
    return lower_helper_call(context, node, "dplyr::row_number", "dplyr.row_number")
