"""tidyr's functions for missing values, for columns of strings and for combinations."""

from itertools import takewhile

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call
from ...analysis.types import NATIVE, Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import infer_helper_elements
from ..errors import Unsupported
from ..registry import (
    Pairs,
    build_variadic_pairs,
    list_arguments,
    match_call,
)
from .calls import get_flag, get_function_name
from .data_masks import DataMask
from .frames import (
    ANY_COLUMN,
    Relation,
    lower_relation,
    register_table_rule,
    register_verb,
    to_relation,
)
from .selection import build_names
from .table_calls import (
    TEXT_COLUMN,
    Parts,
    RowNames,
    call_table_function,
    get_quoted_name,
    get_strings,
    has_numbered_rows,
    infer_common_column,
    insert_parts,
    lower_column_dots,
    lower_options,
    lower_value,
    mark_as_tibble,
    omit_parts,
)
from .tibbles import NewColumns, build_tibble
from .vector_calls import find_series, infer_vector_type, to_operand

_SEPARATE_OPTIONS = ("into", "sep", "remove", "convert", "extra", "fill")
_UNITE_OPTIONS = ("sep", "remove", "na_rm")


def _edit_columns(
    context: Context,
    relation: Relation,
    function: str,
    pairs: Pairs,
    parts: Parts,
    is_known: bool = True,
) -> Relation:
    """Apply a function that keeps the rows. `parts` may lack columns unless it `is_known`."""
    old = relation.type
    return call_table_function(
        context,
        relation,
        function,
        pairs,
        parts,
        old.is_complete and is_known,
        RowNames.KEPT,
        old.length,
    )


@register_verb("tidyr::drop_na")
def lower_drop_na(context: Context, node: Call) -> Relation:
    matched, columns = match_call(node, "data", DOTS)
    relation = lower_relation(context, matched.get("data"))
    old, selection = relation.type, lower_column_dots(context, relation, columns)
    names = selection.names if columns else []
    if columns and names == []:
        names = None  # pandas would inspect all the columns.
    inspected = () if names is None else names or old.parts
    # pandas keeps the masked dtype of a logical column.
    parts = {
        name: part.update(is_nullable=False)
        if name in inspected and part.element != "logical"
        else part
        for name, part in old.parts.items()
    }
    if names is None or relation.keys is None or not (has_numbered_rows(old) or old.has_names):
        pairs = [("", selection.to_selector())] if columns else []
        return call_table_function(
            context, relation, "tidyr.drop_na", pairs, parts, old.is_complete, RowNames.STRINGS_KEPT
        )
    call = relation.call_method("dropna", **({"subset": build_names(names)} if names else {}))
    return relation.set_rows(context, call).update(parts=parts)


def _infer_filled_elements(elements: ValueType, replacement: ValueType) -> ValueType:
    filled = make_type(Form.SERIES, elements.element)
    return filled.update(is_nullable=elements.is_nullable and replacement.is_nullable)


def _is_fillna(elements: ValueType, replacement: ValueType) -> bool:
    """Return whether pandas' `fillna` keeps the type of `elements`, as R does."""
    is_same = elements.element == replacement.element == "character"
    is_number = elements.element in ("integer", "double") and replacement.is_count
    return replacement.is_scalar and (is_same or is_number)


@register_table_rule("tidyr::replace_na")
def lower_replace_na(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "data", "replace")
    if len(matched) < 2:
        raise Unsupported("an argument is missing")
    data, replacement = (
        lower_value(context, matched["data"]),
        lower_options(context, matched, "replace")["replace"],
    )
    if data.type.form is Form.FRAME:
        return _replace_in_frame(context, to_relation(data), replacement).finish()
    call = ir.build_call("tidyr.replace_na", to_operand(data), replacement)
    if not data.type.is_vector:
        return call.with_type(NATIVE)
    elements = _infer_filled_elements(infer_helper_elements(data.type), replacement.type)
    if (series := find_series(data)) and _is_fillna(data.type, replacement.type):
        old = series.type
        series_type = elements.to_form(
            Form.SERIES, old.length, index=old.index, has_names=False, r_class=old.r_class
        )
        return ir.build_method(series, "fillna", replacement).with_type(series_type)
    return call.with_type(infer_vector_type(elements, data.type.length, [to_operand(data)]))


def _replace_in_frame(context: Context, relation: Relation, replacements: Expression) -> Relation:
    old, values = relation.type, replacements.type
    if values.form is not Form.DICT or not values.is_complete:
        raise Unsupported("the replaced columns are unknown")
    parts = {
        name: _infer_filled_elements(part, values.parts[name]) if name in values.parts else part
        for name, part in old.parts.items()
    }
    if all(
        _is_fillna(old.parts.get(name, ANY_COLUMN), item) for name, item in values.parts.items()
    ):
        return relation.update(relation.call_method("fillna", replacements), parts=parts)
    return _edit_columns(context, relation, "tidyr.replace_na", [("", replacements)], parts)


@register_verb("tidyr::fill")
def lower_fill(context: Context, node: Call) -> Relation:
    matched, columns = match_call(node, "data", DOTS, "_direction")
    relation = lower_relation(context, matched.get("data"))
    pairs = [("", lower_column_dots(context, relation, columns).to_selector())]
    pairs += lower_options(context, matched, "_direction").items()
    return _edit_columns(context, relation, "tidyr.fill", pairs, dict(relation.type.parts))


@register_verb("tidyr::separate")
def lower_separate(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "data", "col", *_SEPARATE_OPTIONS)
    if not matched.keys() >= {"col", "into"}:
        raise Unsupported("an argument is missing")
    relation = lower_relation(context, matched.get("data"))
    old, selection = relation.type, lower_column_dots(context, relation, [("", matched["col"])])
    options = lower_options(context, matched, *_SEPARATE_OPTIONS)
    pairs, parts = [("", selection.to_selector()), *options.items()], Parts()
    into, names = get_strings(options["into"]), selection.names
    if into is None or not names:
        return _edit_columns(context, relation, "tidyr.separate", pairs, parts, False)
    piece = ANY_COLUMN if get_flag(context, matched.get("convert")) else TEXT_COLUMN.make_nullable()
    kept = omit_parts(old.parts, into + names * get_flag(context, matched.get("remove"), True))
    index = _count_preceding(old, names, kept) + (names[0] in kept)
    parts = insert_parts(kept, index, dict.fromkeys(into, piece))
    return _edit_columns(context, relation, "tidyr.separate", pairs, parts)


def _count_preceding(frame: ValueType, names: list[str], kept: Parts) -> int:
    """Return the number of `kept` columns before the first of `names`."""
    return sum(name in kept for name in takewhile(lambda name: name not in names, frame.parts))


@register_verb("tidyr::unite")
def lower_unite(context: Context, node: Call) -> Relation:
    matched, columns = match_call(node, "data", "col", DOTS, *_UNITE_OPTIONS)
    relation = lower_relation(context, matched.get("data"))
    old, selection = relation.type, lower_column_dots(context, relation, columns)
    name = get_quoted_name(matched.get("col"))
    pairs = [("", ir.to_expression(name)), *([("", selection.to_selector())] if columns else [])]
    pairs += lower_options(context, matched, *_UNITE_OPTIONS).items()
    if (names := selection.names if columns else list(old.parts)) is None:
        return _edit_columns(context, relation, "tidyr.unite", pairs, {name: TEXT_COLUMN}, False)
    kept = omit_parts(old.parts, [name, *names * get_flag(context, matched.get("remove"), True)])
    parts = insert_parts(kept, _count_preceding(old, names, kept), {name: TEXT_COLUMN})
    return _edit_columns(context, relation, "tidyr.unite", pairs, parts)


@register_verb("tidyr::expand_grid tidyr::crossing")
def lower_grid(context: Context, node: Call) -> Relation:
    columns = NewColumns.from_arguments(context, list_arguments(node))
    if columns.has_dependencies:
        raise Unsupported("an argument may use an earlier one")
    function = f"tidyr.{get_function_name(node)}"
    call = ir.build_general_call(function, build_variadic_pairs(columns.pairs))
    return build_tibble(context, call, columns.parts if columns.is_complete else None)


@register_verb("tidyr::expand tidyr::complete")
def lower_expansion(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    option_names = ("fill", "explicit") if name == "complete" else ()
    matched, arguments = match_call(node, "data", DOTS, *option_names)
    relation = lower_relation(context, matched.get("data"))
    old, pairs = relation.type, Pairs()
    parts = {key: old.parts[key] for key in relation.keys or ()}
    for keyword, item in arguments:
        value, columns = _lower_factor(context, old, keyword, item)
        pairs.append((keyword, value))
        parts |= columns
    options = lower_options(context, matched, *option_names)
    is_complete = relation.keys is not None
    if name == "complete":
        parts |= {
            key: infer_common_column(context, [parts[key], part])
            if key in parts
            else part.make_nullable()
            for key, part in old.parts.items()
        }
        # `fill` adds values outside the bounds, and an unknown column may widen a new one.
        filled = options["fill"].type.parts or parts if "fill" in options else {}
        parts |= {key: make_type(Form.SERIES, parts[key].element) for key in filled if key in parts}
        parts |= (
            {} if old.is_complete else dict.fromkeys(parts.keys() - old.parts.keys(), ANY_COLUMN)
        )
        is_complete &= old.is_complete
    pairs = [*build_variadic_pairs(pairs, option_names), *options.items()]
    return mark_as_tibble(
        call_table_function(context, relation, f"tidyr.{name}", pairs, parts, is_complete)
    )


def _lower_factor(
    context: Context, frame: ValueType, keyword: str, node: Node
) -> tuple[Expression, Parts]:
    """Lower one argument of `expand`, and return the columns that it contributes."""
    if keyword:
        mask = DataMask.for_frame(context, frame.update(length=None, index=None))
        value = mask.lower(node)
        if not (value.type.is_vector or value.type.form is Form.NATIVE):
            raise Unsupported("the values are no vector")
        function = mask.build_function(value, context.facts.effects.has_effects(node))
        return function, {
            keyword: infer_helper_elements(value.type).to_form(Form.SERIES, bound=None)
        }
    is_nested = is_call(node, "nesting", "tidyr::nesting")
    items = list_arguments(node) if is_nested and isinstance(node, Call) else [("", node)]
    names = [item.name for key, item in items if isinstance(item, Name) and not key]
    if len(names) < len(items) or not all(
        n in frame.parts or not context.read_variable(n) for n in names
    ):
        raise Unsupported("an argument without a name is no column")
    value = ir.build_list(names) if is_nested else ir.to_expression(names[0])
    return value, {name: frame.parts.get(name, ANY_COLUMN) for name in names}
