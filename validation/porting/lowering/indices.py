"""The classification of one R subscript by what is known about it."""

from dataclasses import dataclass
from enum import Enum, auto

from pysml._rlang.syntax import Node

from .. import ir
from ..analysis.scopes import MISSING
from ..analysis.types import ONE, Form, Size, ValueType
from ..ir import Expression
from .context import Context
from .conversions import infer_negated_type, relax, shift_integers, to_argument, to_array, to_int
from .registry import check_native


class IndexKind(Enum):
    ALL = auto()
    POSITION = auto()
    SLICE = auto()
    POSITIONS = auto()
    MASK = auto()
    EXCLUSION = auto()
    LABEL = auto()
    LABELS = auto()
    GENERAL = auto()  # Only R's rules apply.


@dataclass(frozen=True)
class Index:
    """A subscript along one axis.

    Attributes
    ----------
    value : Expression
        The R subscript, as the functions of `pysml.r.base` take it.
    python : Expression, optional
        The Python index, or the 0-based positions that an exclusion drops.
    count : Size, optional
        The number of selected elements.
    is_in_bounds : bool
        Whether every selected element exists on any data.
    """

    kind: IndexKind
    value: Expression
    python: Expression | None = None
    count: Size | None = None
    is_in_bounds: bool = False

    @property
    def is_single(self) -> bool:
        return self.kind in (IndexKind.POSITION, IndexKind.LABEL)

    @property
    def is_positional(self) -> bool:
        """Whether `python` is an index for an array or for `iloc`."""
        excluded = (IndexKind.EXCLUSION, IndexKind.LABEL, IndexKind.LABELS, IndexKind.GENERAL)
        return self.kind not in excluded

    @property
    def is_fancy(self) -> bool:
        return self.kind in (IndexKind.POSITIONS, IndexKind.MASK)

    @property
    def may_repeat(self) -> bool:
        """Whether its positions may select an element twice."""
        value_type = self.value.type
        is_distinct = value_type.is_distinct and value_type.is_whole
        return self.kind is IndexKind.POSITIONS and not is_distinct

    @property
    def only_drops(self) -> bool:
        """Whether it is negative, so that it neither repeats an element nor adds NA."""
        value_type = self.value.type
        return value_type.is_number and value_type.high <= 0 and not value_type.is_nullable

    def list_labels(self) -> list[str]:
        constant = self.value.type.constant
        return [constant] if isinstance(constant, str) else list(constant)


def lower_index(
    context: Context, node: Node, length: Size | None, index: Size | None = None
) -> Index:
    """Lower the subscript of an axis with `length` elements and the pandas `index`."""
    if node == MISSING:
        return Index(IndexKind.ALL, ir.to_expression(...), ir.build_slice(), length, True)
    value = context.lower(node)
    check_native([value])
    return classify_index(context, value, length, index)


def classify_index(
    context: Context, value: Expression, length: Size | None, index: Size | None = None
) -> Index:
    value_type, symbols = value.type, context.symbols
    if value_type.is_mask and value_type.form in (Form.ARRAY, Form.SERIES):
        count = symbols.derive_size("count", value_type.identity)
        if value_type.has_length(length):
            mask = relax(value)
            is_aligned = (
                mask.type.form is Form.ARRAY or not index or index.is_equal(mask.type.index)
            )
            return Index(
                IndexKind.MASK, value, mask if is_aligned else to_array(value), count, True
            )
    if isinstance(value_type.constant, str):
        return Index(IndexKind.LABEL, value, value, ONE)
    if isinstance(labels := value_type.constant, tuple):
        return Index(IndexKind.LABELS, value, to_argument(value), Size.from_constant(len(labels)))
    count = symbols.derive_size("subset", length, value_type.identity)
    if _is_position(value_type) and value_type.low >= 1:
        return _classify_positions(value, length)
    # An empty subscript selects nothing, even if it is negated.
    if _is_position(value_type) and value_type.high <= -1 and value_type.minimum_length:
        positive = value.negated or ir.build_unary("-", value).with_type(
            infer_negated_type(value_type)
        )
        identity = positive.type.identity or positive.type.value
        is_single = positive.type.is_scalar and positive.type.is_within(length) and value.negated
        count = (
            length.shift(-1)
            if length and is_single
            else symbols.derive_size("rest", length, identity)
        )
        return Index(IndexKind.EXCLUSION, value, _to_zero_based(positive), count, True)
    if value.negated:
        count = symbols.derive_size("rest", length, value.negated.type.identity)
    return Index(IndexKind.GENERAL, value, None, count)


def _is_position(value_type: ValueType) -> bool:
    is_plain = (
        value_type.form in (Form.SCALAR, Form.ARRAY, Form.SERIES) and not value_type.is_nullable
    )
    return is_plain and value_type.is_number and value_type.element != "logical"


def _to_zero_based(value: Expression) -> Expression:
    if value.items:
        return ir.build_list(shift_integers(to_int(item), -1) for item in value.items)
    return shift_integers(to_int(to_array(relax(value))), -1)


def _classify_positions(value: Expression, length: Size | None) -> Index:
    is_in_bounds = value.type.is_within(length)
    if value.type.is_scalar:
        return Index(IndexKind.POSITION, value, _to_zero_based(value), ONE, is_in_bounds)
    if value.span and is_in_bounds:
        start, stop = _to_zero_based(value.span[0]), value.span[1]
        python = ir.build_slice(None if start == ir.to_expression(0) else start, stop)
        return Index(IndexKind.SLICE, value, python, value.type.length, True)
    return Index(IndexKind.POSITIONS, value, _to_zero_based(value), value.type.length, is_in_bounds)
