"""The construction of tibbles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pysml._rlang.syntax import Call, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call, list_read_names
from ...analysis.types import MATRIX_FORMS, ONE, UNGROUPED, Form, Size, ValueType, make_type
from ...ir import Expression
from ..columns import drop_row_labels
from ..context import Context
from ..conversions import infer_helper_elements, is_na_literal, to_float
from ..errors import Unsupported
from ..registry import Pairs, build_variadic_pairs, list_arguments, match_call
from .computed_columns import convert_for_pandas
from .data_masks import DataMask
from .frames import ANY_COLUMN, Relation, register_verb, set_grouping, to_relation
from .labels import format_label
from .table_calls import (
    TEXT_COLUMN,
    Parts,
    get_constant_name,
    get_quoted_name,
    infer_common_column,
    lower_options,
    lower_value,
)
from .vector_calls import get_vector_length, make_tibble_type


def list_keys(names: str) -> str:
    """Return the keys of tibble's functions `names`, some of which other packages export too."""
    packages = ("tibble", "dplyr", "tidyr")
    return " ".join(f"{package}::{name}" for package in packages for name in names.split())


def build_tibble(
    context: Context, code: Expression, parts: Parts | None, length: Size | None = None
) -> Relation:
    """Return the new tibble `code`, whose columns are unknown if `parts` is None."""
    frame = make_tibble_type(context, parts or {})
    frame = frame.update(length=length, index=length) if length else frame
    frame = frame.update(is_complete=False, width=None) if parts is None else frame
    return Relation(code.with_type(frame))


@dataclass
class NewColumns:
    """The arguments of `tibble`, each of which may use the columns before it.

    Attributes
    ----------
    pairs : list
        The arguments of `tibble.tibble`.
    plain_pairs : list or None
        The same for pandas, if that recycles and converts them as R does.
    leading_count : int
        The number of arguments before the first one that uses another.
    length : Size
        The number of rows so far.
    """

    context: Context
    pairs: Pairs = field(default_factory=list)
    plain_pairs: Pairs | None = field(default_factory=list)
    parts: Parts = field(default_factory=dict)
    is_complete: bool = True
    leading_count: int = 0
    length: Size = ONE

    @classmethod
    def from_arguments(
        cls, context: Context, arguments: Sequence[tuple[str, Node]]
    ) -> "NewColumns":
        columns = cls(context)
        for name, node in arguments:
            if name.startswith("."):
                raise Unsupported(f"the argument {name} is not covered")
            columns.add_argument(name, node)
        return columns

    @property
    def has_dependencies(self) -> bool:
        return self.leading_count < len(self.pairs)

    def add_argument(self, name: str, node: Node) -> None:
        context, rows = self.context, self.length
        frame = make_tibble_type(context, self.parts).update(
            length=rows, index=rows, is_complete=self.is_complete
        )
        mask = DataMask.for_frame(context, frame)
        is_dependent = not (
            self.is_complete and self.parts.keys().isdisjoint(list_read_names(node))
        )
        value = mask.lower(node) if is_dependent else lower_value(context, node)
        if value.type.form is Form.NULL:
            return
        if value.type.form is Form.FRAME and not name:
            self.parts |= value.type.parts
            self.is_complete &= value.type.is_complete
            self.plain_pairs = None
        else:
            value = self._add_vector(name or format_label(node), value, bool(name))
            name = name or format_label(node)
        self._update_length(value.type.length if value.type.form is not Form.NATIVE else None)
        # A lambda runs after Python has evaluated the other arguments, so later effects need one.
        is_deferred = self.has_dependencies and context.facts.effects.has_effects(node)
        is_leading = not (self.has_dependencies or is_dependent)
        plain = convert_for_pandas(value, frame.update(length=self.length, index=self.length))
        # pandas recycles only a scalar, and only in the constructor.
        can_grow = is_leading and all(item.type.is_scalar for _, item in self.plain_pairs or ())
        if plain is None or name == "self" or not (can_grow or self.length.is_equal(rows)):
            self.plain_pairs = None
        elif self.plain_pairs is not None:
            self.plain_pairs.append((name, mask.build_function(_to_list(plain), is_deferred)))
        self.leading_count += is_leading
        self.pairs.append((name, mask.build_function(_to_list(value), is_deferred)))

    def _add_vector(self, name: str, value: Expression, has_keyword: bool) -> Expression:
        old = value.type
        is_column = old.form in MATRIX_FORMS and ONE.is_equal(old.width)
        if not (old.is_vector or (has_keyword and (is_column or old.form is Form.NATIVE))):
            raise Unsupported("a column may not be a vector")
        self.parts[name] = infer_helper_elements(old).to_form(Form.SERIES, bound=None)
        if old.length is None and old.is_vector:
            return value.with_type(old.update(length=self.context.symbols.create_size()))
        return value

    def _update_length(self, length: Size | None) -> None:
        if length and ONE.is_equal(self.length):
            self.length = length
        elif not (ONE.is_equal(length) or self.length.is_equal(length)):
            # Only a length of 1 can differ from the result's.
            is_fixed = self.length.minimum > 1
            self.length = self.length if is_fixed else self.context.symbols.create_size()


def _to_list(value: Expression) -> Expression:
    """Write a vector of literal strings or doubles as a list."""
    if value.type.is_nullable or not (value.items and all(i.is_literal for i in value.items)):
        return value
    if value.type.element == "character":
        return ir.build_list(value.items).with_type(value.type)
    is_double = value.type.element == "double"
    return ir.build_list(map(to_float, value.items)).with_type(value.type) if is_double else value


@register_verb(list_keys("tibble data_frame"))
def lower_tibble(context: Context, node: Call) -> Relation:
    columns = NewColumns.from_arguments(context, list_arguments(node))
    parts, length = columns.parts if columns.is_complete else None, columns.length
    if not (columns.plain_pairs and columns.leading_count):
        call = ir.build_general_call("tibble.tibble", build_variadic_pairs(columns.pairs))
        return build_tibble(context, call, parts, length if columns.pairs else None)
    leading = dict(columns.plain_pairs[: columns.leading_count])
    if all(value.type.is_scalar for value in leading.values()):
        leading = {name: ir.build_list([value]) for name, value in leading.items()}
    call = ir.build_call("base.Tibble", ir.build_dict(leading))
    if assigned := columns.plain_pairs[columns.leading_count :]:
        call = ir.build_general_call(ir.build_attribute(call, "assign"), assigned)
    return build_tibble(context, call, parts, length)


@register_verb(list_keys("tribble"))
def lower_tribble(context: Context, node: Call) -> Relation:
    _, arguments = match_call(node, DOTS)
    names = [get_quoted_name(item.arguments[0]) for _, item in arguments if is_call(item, "~")]
    cells = [lower_value(context, item) for _, item in arguments[len(names) :]]
    has_scalars = all(ONE.is_equal(get_vector_length(cell.type)) for cell in cells)
    if not (names and cells and has_scalars) or len(cells) % len(names):
        raise Unsupported("the cells do not form columns of vectors")
    columns = [cells[index :: len(names)] for index in range(len(names))]
    parts = {name: _infer_cells(context, c) for name, c in zip(names, columns, strict=True)}
    if all(map(_is_plain_column, columns)):
        converted = [c if c.type.element == "character" else to_float(c) for c in cells]
        rows = map(ir.build_list, _split_rows(converted, len(names)))
        call = ir.build_call("base.Tibble", ir.build_list(rows), columns=ir.build_list(names))
    else:
        rows = map(ir.build_list, _split_rows(cells, len(names)))
        call = ir.build_call("tibble.tribble", ir.build_list(names), *rows)
    return build_tibble(context, call, parts, Size.from_constant(len(columns[0])))


def _split_rows(cells: list[Expression], width: int) -> list[list[Expression]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _is_plain_column(cells: list[Expression]) -> bool:
    kinds = {cell.type.element for cell in cells}
    return kinds in ({"double"}, {"character"}) and all(cell.type.is_scalar for cell in cells)


def _infer_cells(context: Context, cells: list[Expression]) -> ValueType:
    types = [infer_helper_elements(cell.type) for cell in cells if not is_na_literal(cell)]
    column = infer_common_column(context, types)
    return column.make_nullable() if len(types) < len(cells) else column


@register_verb(list_keys("as_tibble as.tibble as_data_frame"))
def lower_as_tibble(context: Context, node: Call) -> Relation:
    matched, others = match_call(node, "x", DOTS, "rownames")
    if others or "x" not in matched:
        raise Unsupported("an argument is not covered")
    value, options = lower_value(context, matched["x"]), lower_options(context, matched, "rownames")
    old = value.type
    if old.form is Form.FRAME and not options:
        return set_grouping(to_relation(value), UNGROUPED)
    if options and options["rownames"].type.element != "character":
        raise Unsupported("the tibble would have row names")
    parts = dict(old.parts) if old.form is Form.FRAME and old.is_complete else None
    if old.form is Form.MATRIX and old.width and old.width.symbol is None:
        parts = {f"V{k + 1}": old.to_form(Form.SERIES) for k in range(old.width.offset)}
    elif old.form is Form.ARRAY:
        parts = {"value": old.to_form(Form.SERIES)}
    if parts is not None and options:
        parts = {get_constant_name(options["rownames"], ""): TEXT_COLUMN, **parts}
    call = ir.build_call("tibble.as_tibble", value, **options)
    return build_tibble(context, call, parts, old.length if parts else None)


@register_verb("tibble::enframe")
def lower_enframe(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "x", "name", "value")
    vector, options = (
        lower_value(context, matched["x"]),
        lower_options(context, matched, "name", "value"),
    )
    old = vector.type
    if not (old.is_vector or old.form is Form.NATIVE):
        raise Unsupported("the values would be a column of lists")
    parts = {
        get_constant_name(options.get("value"), "value"): infer_helper_elements(old).to_form(
            Form.SERIES
        )
    }
    if "name" not in options or options["name"].type.form is not Form.NULL:
        labels = make_type(Form.SERIES, "integer", False) if old.form is Form.ARRAY else ANY_COLUMN
        parts = {get_constant_name(options.get("name"), "name"): labels, **parts}
    call = ir.build_call("tibble.enframe", drop_row_labels(vector), **options)
    return build_tibble(context, call, parts, get_vector_length(old))
