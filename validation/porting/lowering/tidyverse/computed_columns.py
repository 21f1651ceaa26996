"""The lowering of the named expressions of `mutate` and `summarise`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.types import MATRIX_FORMS, Form, ValueType
from ...ir import Expression
from ..context import Context
from ..conversions import infer_helper_elements, relax, to_array, to_float
from ..errors import Unsupported
from ..registry import Pairs
from .across import Across, Assignments, expand_row_tests
from .aggregations import assume_column
from .calls import get_call_key
from .data_masks import DataMask
from .frames import Relation, reject_list_columns
from .group_transforms import lower_by_groups
from .labels import format_label
from .selection import lower_selector

_COLUMN_FORMS = (Form.SCALAR, Form.ARRAY, Form.SERIES, Form.VECTOR, Form.NATIVE, *MATRIX_FORMS)


@dataclass(frozen=True)
class Groups:
    """The groups to which a verb applies: the relation's own, or those of its argument `.by`.

    `keys` is None if they are unknown, and `by` is the argument for a function of `pysml.r.dplyr`.
    """

    keys: tuple[str, ...] | None
    by: Expression | None = None
    keeps_empty: bool = False

    @classmethod
    def from_argument(cls, context: Context, relation: Relation, by: Node | None) -> "Groups":
        if by is None:
            grouping = relation.type.grouping
            return cls(relation.keys, None, grouping is None or grouping.keeps_empty)
        selection = lower_selector(context, relation.type, by)
        is_known = selection.names is not None and relation.type.parts.keys() >= set(
            selection.names
        )
        return cls(tuple(selection.names or ()) if is_known else None, selection.to_selector())

    def build_mask(
        self, context: Context, frame: ValueType, summaries: Sequence[str] = ()
    ) -> DataMask:
        """Return the mask of one group. Data without rows are evaluated as one empty group."""
        minimum_size = 0 if self.keeps_empty else min(frame.minimum_length, 1)
        return DataMask.for_group(context, frame, minimum_size, summaries)

    def lower_in_frame(self, mask: DataMask, node: Node) -> Expression | None:
        """Lower `node` for all groups at once, if that is possible."""
        if self.keys is None or self.keeps_empty:
            return None
        return lower_by_groups(mask, node, self.keys) if self.keys else mask.lower(node)


@dataclass
class ColumnBuilder:
    """Follows the columns of a data frame through a sequence of assignments.

    `names` are the assigned columns, unless `has_unknown_names`.
    """

    context: Context
    frame: ValueType
    groups: Groups
    names: list[str] = field(default_factory=list)
    has_unknown_names: bool = False

    def set_column(self, name: str, value: ValueType | None) -> None:
        """Record that the column `name` now has the elements of `value`, or no longer exists."""
        parts = dict(self.frame.parts)
        if value is None:
            parts.pop(name, None)
        elif value.form is Form.LIST:
            parts[name] = value.update(length=None, identity=None)
        else:
            parts[name] = value.to_form(Form.SERIES, bound=None)
        self.names = [item for item in dict.fromkeys([*self.names, name]) if item in parts]
        self.frame = self.frame.update(parts=parts, width=None)

    def iterate_assignments(
        self, arguments: Assignments, expands_all: bool = False
    ) -> Iterator[tuple[str, Node | Across]]:
        """Yield each assignment, with `across` expanded for the columns at that point."""
        context, keys = self.context, self.groups.keys
        for name, node in arguments:
            if isinstance(node, Call) and get_call_key(context, node) == "dplyr::across":
                if name:
                    raise Unsupported("a column would be a data frame")
                across = Across.from_call(context, self.frame, keys, node)
                assignments = (
                    across.expand(context, math.inf) if expands_all else across.expand(context)
                )
                yield from [("", across)] if assignments is None else assignments
            else:
                yield name or format_label(node), expand_row_tests(context, self.frame, keys, node)

    def lower_keys(self, arguments: Assignments) -> Pairs:
        """Return the arguments of `dplyr.group_by` or `dplyr.count`."""
        pairs = Pairs()
        for keyword, node in arguments:
            if name := get_key_column(self.frame, keyword, node):
                self.set_column(name, assume_column(self.frame, name).parts[name])
                pairs.append(("", ir.to_expression(name)))
            else:
                pairs += self.lower_for_groups([(keyword, node)])
        return pairs

    def lower_for_groups(self, arguments: Assignments, is_summary: bool = False) -> Pairs:
        """Return the arguments of `dplyr.mutate` or `dplyr.summarise`."""
        pairs = Pairs()
        named_ids = {id(node) for name, node in arguments if name}
        unnamed_ids = {id(node) for _, node in arguments} - named_ids
        for name, item in self.iterate_assignments(arguments):
            mask = self.groups.build_mask(self.context, self.frame, self.names * is_summary)
            if isinstance(item, Across):
                call, types = item.lower(mask)
                pairs.append(("", mask.build_function(call)))
                self._set_columns(types)
                continue
            value = mask.lower(item)
            if id(item) in unnamed_ids and value.type.form is Form.FRAME:
                name = ""
                self._set_columns(dict(value.type.parts) if value.type.is_complete else None)
            elif value.type.form is Form.NULL:
                self.set_column(name, None)
            elif value.type.form in _COLUMN_FORMS:
                value = _convert_for_helper(value)
                self.set_column(name, infer_helper_elements(value.type))
            else:
                raise Unsupported("the new column is no vector")
            pairs.append(
                (name, mask.build_function(value, self.context.facts.effects.has_effects(item)))
            )
        return pairs

    def _set_columns(self, types: dict[str, ValueType] | None) -> None:
        if types is None:
            reject_list_columns(self.frame)
            parts = dict.fromkeys(self.frame.parts, ValueType(Form.SERIES))
            self.frame = self.frame.update(parts=parts, is_complete=False, width=None)
            self.has_unknown_names = True
        for name, value in (types or {}).items():
            self.set_column(name, infer_helper_elements(value))


def get_key_column(frame: ValueType, keyword: str, node: Node) -> str | None:
    """Return the column that an argument of `group_by` names, unless it computes one."""
    if keyword or not isinstance(node, Name):
        return None
    return node.name if node.name in frame.parts or not frame.is_complete else None


def _convert_for_helper(value: Expression) -> Expression:
    """The helper takes a Python int for a double."""
    is_integer = (
        value.type.is_scalar and value.type.element == "integer" and value.type.storage == "int"
    )
    if is_integer and not value.type.is_numpy:
        return ir.build_call("np.int64", value).with_type(value.type.update(is_numpy=True))
    return value


def convert_for_pandas(value: Expression, frame: ValueType) -> Expression | None:
    """Return `value` in a form that pandas assigns as R does, or None if it may not have one."""
    relaxed = relax(value)
    is_same = (relaxed.type.element, relaxed.type.storage) == (
        value.type.element,
        value.type.storage,
    )
    value = relaxed if is_same and not relaxed.type.is_scalar else value
    value_type = value.type
    if value_type.is_scalar and not (value_type.element == "logical" and value_type.is_nullable):
        is_double = value_type.element in ("double", "numeric") and value_type.storage != "float"
        return to_float(value) if is_double else relaxed if is_same else value
    if not (value_type.is_vector and value_type.has_length(frame.length)):
        return None
    is_aligned = value_type.index is not None and value_type.index.is_equal(frame.index)
    if is_aligned or value_type.form is Form.ARRAY:
        return value
    return to_array(value) if value_type.form is Form.SERIES else None
