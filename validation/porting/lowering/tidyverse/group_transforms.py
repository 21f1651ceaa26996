"""Expressions of columns that pandas' `groupby` computes for all groups at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import list_read_names
from ...analysis.types import NUMERIC_ELEMENTS, Form, ValueType
from ...ir import Expression
from .aggregations import ROW_COUNT, build_groupby, match_aggregation
from .calls import get_call_key
from .data_masks import DataMask
from .frames import get_list_columns

RANK_METHODS = {"row_number": "first", "min_rank": "min", "dense_rank": "dense"}
# Each element of the result depends only on the same element of each argument.
_ELEMENTWISE_FUNCTIONS = {
    *("(", "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "!", "&", "|"),
    *("abs", "sqrt", "exp", "log", "log2", "log10", "round", "floor", "ceiling", "sign", "is.na"),
    *("as.numeric", "as.integer", "pmin", "pmax", "dplyr::if_else"),
}
_MAPPING_FUNCTIONS = {
    f"purrr::{stem}{suffix}"
    for stem in ("map", "map2")
    for suffix in ("", "_dbl", "_int", "_lgl", "_chr")
}
_RANKS = ROW_COUNT.update(low=1)


def lower_by_groups(mask: DataMask, node: Node, keys: Sequence[str]) -> Expression | None:
    """Lower `node` for the groups of `keys` with pandas' methods, if that is possible."""
    transforms = _Transforms(mask, keys)
    if not transforms.collect(node):
        return None
    with mask.enter([node]), mask.context.substitute_nodes(transforms.values):
        return mask.check_expression(mask.context.lower(node))


@dataclass
class _Transforms:
    """`values` has by node the Series for each call that depends on the group."""

    mask: DataMask
    keys: Sequence[str]
    values: dict[int, Expression] = field(default_factory=dict)

    @property
    def frame(self) -> ValueType:
        return self.mask.variable.type

    def collect(self, node: Node) -> bool:
        """Return whether `node` is elementwise, apart from the `values` that this adds."""
        if not isinstance(node, Call):
            return not isinstance(node, Name) or self._is_elementwise_name(node.name)
        key = get_call_key(self.mask.context, node)
        if value := self._lower_statistic(node) or self._lower_window(node, key):
            frame = self.frame
            series = value.type.to_form(
                Form.SERIES, frame.length, index=frame.index, has_names=False
            )
            self.values[id(node)] = value.with_type(series)
            return True
        if key in _MAPPING_FUNCTIONS:
            return self._is_elementwise_map(node)
        if key == "%in%":
            return self._is_constant(node.arguments[1]) and self.collect(node.arguments[0])
        return key in _ELEMENTWISE_FUNCTIONS and all(map(self.collect, node.arguments))

    def _call_method(
        self, column: str, name: str, *arguments: object, **options: object
    ) -> Expression:
        groups = build_groupby(self.mask.variable, self.keys)
        return ir.build_method(ir.build_subscript(groups, column), name, *arguments, **options)

    def _lower_statistic(self, node: Call) -> Expression | None:
        if not (found := match_aggregation(self.mask.context, self.frame, node, self.keys)):
            return None
        return self._call_method(found.column, "transform", found.function).with_type(found.type)

    def _lower_window(self, node: Call, key: str) -> Expression | None:
        """Lower `row_number()`, and the previous value, next value or rank of a numeric column."""
        name = key.removeprefix("dplyr::") if key.startswith("dplyr::") else ""
        if name == "row_number" and not node.arguments:
            counts = ir.build_method(build_groupby(self.mask.variable, self.keys), "cumcount")
            return ir.build_binary("+", counts, 1).with_type(_RANKS)
        if node.keywords != (None,):
            return None
        operand, options = node.arguments[0], {}
        is_descending = get_call_key(self.mask.context, operand) == "dplyr::desc"
        if name in RANK_METHODS and isinstance(operand, Call) and is_descending:
            operand, options = operand.arguments[0], {"ascending": False}
        elements = self.frame.parts.get(operand.name) if isinstance(operand, Name) else None
        if not (isinstance(operand, Name) and elements and elements.element in NUMERIC_ELEMENTS):
            return None
        if name in ("lag", "lead"):
            shifted = self._call_method(operand.name, "shift", *[-1] * (name == "lead"))
            return shifted.with_type(elements.make_nullable())
        if name not in RANK_METHODS:
            return None
        ranks = self._call_method(operand.name, "rank", method=RANK_METHODS[name], **options)
        if elements.is_nullable:
            return ranks.with_type(_RANKS.make_nullable())
        return ir.build_method(ranks, "astype", ir.build_name("int")).with_type(_RANKS)

    def _is_elementwise_map(self, node: Call) -> bool:
        """Return whether `node` applies to the cells of columns a function that ignores groups."""
        lists = get_list_columns(self.frame)
        source_count = 2 if "map2" in node.function else 1
        sources, others = node.arguments[:source_count], node.arguments[source_count:]
        has_cells = all(isinstance(item, Name) and item.name in lists for item in sources)
        return has_cells and all(map(self._is_constant, others))

    def _is_constant(self, node: Node) -> bool:
        """Return whether `node` has the same value in every group."""
        reads_group = not {*self.frame.parts, "n", "row_number"}.isdisjoint(list_read_names(node))
        has_effects = self.mask.context.facts.effects.has_effects(node)
        return self.frame.is_complete and not (reads_group or has_effects)

    def _is_elementwise_name(self, name: str) -> bool:
        if name in self.frame.parts or name in ("T", "F", "pi"):
            return True
        variable = self.mask.context.read_variable(name)
        return variable is None or (variable.type.is_scalar and self.frame.is_complete)
