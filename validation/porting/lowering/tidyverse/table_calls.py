"""Calls of the functions that combine and reshape tables, and the types of their results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from pysml._rlang.syntax import Name, Node

from ...analysis.scopes import get_string
from ...analysis.types import UNGROUPED, Form, Grouping, Size, ValueType, make_type
from ...ir import Expression, Operation
from ..context import Context
from ..conversions import to_argument
from ..errors import Unsupported
from ..registry import Pairs, check_native
from ..sizes import join_elements
from .frames import ANY_COLUMN, TIBBLE, Relation
from .selection import Selection, lower_selection

Parts = dict[str, ValueType]
TEXT_COLUMN = make_type(Form.SERIES, "character", False)


class RowNames(Enum):
    """What a function does with the row names of a data frame that is not a tibble."""

    RESET = auto()
    KEPT = auto()
    STRINGS_KEPT = auto()


def lower_value(context: Context, node: Node) -> Expression:
    """Lower an argument that must be data."""
    value = context.lower(node)
    check_native([value])
    if value.type.may_hold_handle() or value.type.form is Form.FUNCTION:
        raise Unsupported("an argument is an R object or a function")
    return value


def lower_options(
    context: Context, matched: Mapping[str, Node], *names: str
) -> dict[str, Expression]:
    """Lower those of the arguments `names` that the call has."""
    values = {name: lower_value(context, matched[name]) for name in names if name in matched}
    return {name: _simplify_option(value) for name, value in values.items()}


def _simplify_option(value: Expression) -> Expression:
    if value.operation is Operation.DICT:
        return replace(value, operands=tuple(map(_simplify_option, value.operands)))
    return to_argument(value).with_type(value.type)


def get_strings(value: Expression | None, default: str = "") -> list[str] | None:
    """Return the strings of a constant argument."""
    constant = default if value is None else value.type.constant
    strings = [constant] if isinstance(constant, str) else constant
    is_text = isinstance(strings, (list, tuple)) and all(isinstance(s, str) for s in strings)
    return list(strings) if is_text else None


def get_constant_name(value: Expression | None, default: str) -> str:
    """Return the argument that names a new column."""
    if (strings := get_strings(value, default)) is None or len(strings) != 1:
        raise Unsupported("the name of a new column is not constant")
    return strings[0]


def get_quoted_name(node: Node | None, default: str = "") -> str:
    """Return the name of a new column that the call gives as a symbol or as a string."""
    name = default if node is None else node.name if isinstance(node, Name) else get_string(node)
    if not name:
        raise Unsupported("the name of a new column is computed")
    return name


def lower_column_dots(
    context: Context, relation: Relation, arguments: Sequence[tuple[str, Node]]
) -> Selection:
    """Lower a selection that renames nothing."""
    selection = lower_selection(context, relation.type, arguments)
    is_renaming = any(new != old for new, old in (selection.columns or {}).items())
    if is_renaming or any(keyword for keyword, _ in arguments):
        raise Unsupported("the selection renames a column")
    return selection


def list_unselected_parts(frame: ValueType, selection: Selection) -> Parts:
    """Return the known columns that `selection` certainly omits."""
    if selection.names is not None:
        return omit_parts(frame.parts, selection.names)
    excluded = selection.list_excluded_names() or []
    return {name: frame.parts.get(name, ANY_COLUMN) for name in excluded}


def omit_parts(parts: Mapping[str, ValueType], names: Iterable[str]) -> Parts:
    omitted = set(names)
    return {name: part for name, part in parts.items() if name not in omitted}


def insert_parts(parts: Mapping[str, ValueType], index: int, inserted: Parts) -> Parts:
    pairs = list(parts.items())
    return dict([*pairs[:index], *inserted.items(), *pairs[index:]])


def infer_common_column(context: Context, parts: Iterable[ValueType]) -> ValueType:
    """Return the type of the column that the tidyverse combines from `parts`."""
    types = list(parts)
    kinds = {part.element for part in types}
    is_text = kinds <= {"character", "factor"}
    is_numeric = kinds <= {"logical", "integer", "double", "numeric"}
    if not types or not (is_text or is_numeric or kinds == {"Date"}):
        return ANY_COLUMN
    return join_elements(context, types).to_form(Form.SERIES)


def has_numbered_rows(frame: ValueType) -> bool:
    return frame.has_names is False or frame.r_class == TIBBLE


def has_default_index(relation: Relation) -> bool:
    """Return whether Python's index counts the rows from 0."""
    frame = relation.type
    is_default = frame.index is not None and frame.index.is_equal(frame.length)
    return not relation.has_stale_index and (is_default or frame.r_class == TIBBLE)


def build_result(
    context: Context,
    source: Relation,
    code: Expression,
    parts: Mapping[str, ValueType],
    is_complete: bool,
    row_names: RowNames = RowNames.RESET,
    length: Size | None = None,
) -> Relation:
    """Return the relation that `code` computes from `source`, with the class of `source`."""
    old, length = source.type, length or context.symbols.create_size()
    result = source.set_columns(code, parts, is_complete).update(
        length=length, grouping=_infer_grouping(old.grouping, parts, is_complete)
    )
    is_tibble = source.has_class and old.r_class == TIBBLE
    is_renumbered = row_names is RowNames.STRINGS_KEPT and old.has_names is False
    if row_names is RowNames.RESET or is_tibble or is_renumbered:
        return replace(result.update(index=length, has_names=False), has_stale_index=False)
    if row_names is RowNames.KEPT and source.is_class_known:
        return result
    return result.update(index=context.symbols.create_size(), has_names=None)


def call_table_function(
    context: Context,
    relation: Relation,
    function: str,
    pairs: Pairs,
    parts: Mapping[str, ValueType],
    is_complete: bool,
    row_names: RowNames = RowNames.RESET,
    length: Size | None = None,
) -> Relation:
    """Apply a function of `pysml.r` that keeps the class and the remaining groups."""
    source = relation.mark_groups()
    code = source.call_function(function, pairs)
    return build_result(context, source, code, parts, is_complete, row_names, length)


def mark_as_tibble(relation: Relation) -> Relation:
    """Return the result of a function that gives a tibble for any data frame."""
    return Relation(relation.update(r_class=TIBBLE).frame)


def _infer_grouping(
    grouping: Grouping | None, parts: Mapping[str, ValueType], is_complete: bool
) -> Grouping | None:
    if grouping is None:
        return None
    names = tuple(name for name in grouping.names if name in parts)
    if names != grouping.names and not is_complete:
        return None
    return replace(grouping, names=names) if names else UNGROUPED
