"""The conversion between wide and long format."""

from collections.abc import Mapping
from dataclasses import replace

from pysml import InputError
from pysml._rlang.syntax import Call, Constant, Node
from pysml.r.tidyr._longer import VALUE_MARKER, split_names

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..definitions import lower_callback
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, match_call, register
from ..sizes import join_elements
from .calls import get_flag
from .frames import ANY_COLUMN, TIBBLE, Relation, lower_relation, register_verb
from .lambdas import to_function_node
from .selection import Selection, build_names, lower_selector
from .table_calls import (
    TEXT_COLUMN,
    Parts,
    build_result,
    call_table_function,
    get_constant_name,
    get_quoted_name,
    get_strings,
    has_default_index,
    infer_common_column,
    list_unselected_parts,
    lower_column_dots,
    lower_options,
    lower_value,
    mark_as_tibble,
    omit_parts,
)

_NAME_OPTIONS = ("names_prefix", "names_sep", "names_pattern")
_LONGER_OPTIONS = ("names_to", "values_to", *_NAME_OPTIONS, "values_drop_na")
_WIDER_OPTIONS = ("names_prefix", "names_sep", "names_sort", "values_fill")
_WIDER_SELECTIONS = ("id_cols", "names_from", "values_from")
_GATHER_FLAGS = ("na_rm", "convert", "factor_key")
_MELT_OPTIONS = ("id_vars", "measure_vars", "variable_name", "na_rm", "value_name", "varnames")


def _list_selected_parts(frame: ValueType, names: list[str] | None) -> list[ValueType]:
    return [frame.parts.get(name, ANY_COLUMN) for name in names] if names else [ANY_COLUMN]


def _build_melt(
    relation: Relation, names: list[str] | None, key: str, value: str, **options: bool
) -> Expression | None:
    """Return pandas' `melt` of the columns `names`, if it gives R's types."""
    frame = relation.type
    kinds = {part.element for part in _list_selected_parts(frame, names)}
    has_plain_types = kinds <= {"integer", "double", "numeric"} or kinds == {"character"}
    has_new_names = key != value and frame.parts.keys().isdisjoint([key, value])
    if (
        not (names and frame.is_complete and has_plain_types and has_new_names)
        or relation.is_marked
    ):
        return None
    identifiers = list(omit_parts(frame.parts, names))
    arguments: dict[str, object] = {"id_vars": build_names(identifiers)} if identifiers else {}
    if names != list(omit_parts(frame.parts, identifiers)):
        arguments["value_vars"] = ir.build_list(names)
    arguments |= {"var_name": key} if key != "variable" else {}
    arguments |= {"value_name": value} if value != "value" else {}
    return relation.call_method("melt", **arguments, **options)


@register_verb("tidyr::pivot_longer")
def lower_pivot_longer(context: Context, node: Call) -> Relation:
    matched, others = match_call(node, "data", "cols", DOTS, *_LONGER_OPTIONS)
    if others or "cols" not in matched:
        raise Unsupported("an argument is not covered")
    relation = lower_relation(context, matched.get("data"))
    old, selection = relation.type, lower_column_dots(context, relation, [("", matched["cols"])])
    options = lower_options(context, matched, *_LONGER_OPTIONS)
    new_parts = _infer_longer_columns(context, old, selection.names, options)
    parts = list_unselected_parts(old, selection) | (new_parts or {})
    is_complete = old.is_complete and selection.names is not None and new_parts is not None
    if new_parts and len(new_parts) == 2 and options.keys() <= {"names_to", "values_to"}:
        key, value = new_parts
        # The labels of the rows restore R's order, in which each row's values are consecutive.
        renumbered = relation.update(relation.call_method("reset_index", drop=True))
        source = relation if has_default_index(relation) else renumbered
        melted = _build_melt(source, selection.names, key, value, ignore_index=False)
        if melted and relation.is_class_known:
            call = ir.build_method(melted, "sort_index", kind="stable", ignore_index=True)
            result = build_result(context, relation, call, parts, True)
            return replace(
                result.update(r_class=TIBBLE),
                has_class=relation.has_class and old.r_class == TIBBLE,
            )
    pairs = [("", selection.to_selector()), *options.items()]
    return mark_as_tibble(
        call_table_function(context, relation, "tidyr.pivot_longer", pairs, parts, is_complete)
    )


def _infer_longer_columns(
    context: Context, frame: ValueType, names: list[str] | None, options: Mapping[str, Expression]
) -> Parts | None:
    """Return the new columns of `pivot_longer`, if their names are known."""
    keys, value = (
        get_strings(options.get("names_to"), "name"),
        get_strings(options.get("values_to"), "value"),
    )
    if keys is None or value is None:
        return None
    is_split = not options.keys().isdisjoint(_NAME_OPTIONS[1:])
    labels = TEXT_COLUMN.make_nullable() if is_split else TEXT_COLUMN
    parts = {key: labels for key in keys if key != VALUE_MARKER}
    if VALUE_MARKER not in keys:
        return parts | {value[0]: infer_common_column(context, _list_selected_parts(frame, names))}
    constants = [options[key].type.constant if key in options else None for key in _NAME_OPTIONS]
    if not names or constants.count(None) != len(set(_NAME_OPTIONS) - options.keys()):
        return None
    try:
        targets = split_names(names, keys, *constants)[VALUE_MARKER].values.tolist()
    except InputError as error:
        raise Unsupported(str(error)) from None
    for target in targets:
        sources = [name for name, item in zip(names, targets, strict=True) if item == target]
        parts[target] = infer_common_column(
            context, _list_selected_parts(frame, sources)
        ).make_nullable()
    return parts


def _infer_gathered_values(context: Context, sources: list[ValueType], drops_na: bool) -> ValueType:
    if any(part.element in (None, "Date") for part in sources):
        return ANY_COLUMN
    labels = (
        TEXT_COLUMN.update(is_nullable=p.is_nullable) if p.element == "factor" else p
        for p in sources
    )
    values = join_elements(context, labels).to_form(Form.SERIES)
    return values.update(is_nullable=False) if drops_na else values


@register_verb("tidyr::gather")
def lower_gather(context: Context, node: Call) -> Relation:
    matched, columns = match_call(node, "data", "key", "value", DOTS, *_GATHER_FLAGS)
    relation = lower_relation(context, matched.get("data"))
    old, selection = relation.type, lower_column_dots(context, relation, columns)
    key, value = (get_quoted_name(matched.get(name), name) for name in ("key", "value"))
    flags = [name for name in _GATHER_FLAGS if get_flag(context, matched.get(name))]
    names = selection.names if columns else list(old.parts) if old.is_complete else None
    if names == []:
        return relation
    labels = make_type(Form.SERIES, "factor", False) if "factor_key" in flags else TEXT_COLUMN
    values = _infer_gathered_values(context, _list_selected_parts(old, names), "na_rm" in flags)
    parts = omit_parts(list_unselected_parts(old, selection) if columns else {}, [key, value])
    parts |= {key: ANY_COLUMN if "convert" in flags else labels, value: values}
    if not flags and (call := _build_melt(relation, names, key, value)):
        return build_result(context, relation, call, parts, True)
    pairs = [("", ir.to_expression(key)), ("", ir.to_expression(value))]
    pairs += [("", selection.to_selector())] if columns else []
    pairs += [(name, ir.to_expression(True)) for name in flags]
    is_complete = not columns or (old.is_complete and names is not None)
    result = call_table_function(context, relation, "tidyr.gather", pairs, parts, is_complete)
    if "na_rm" in flags and not (result.has_class and old.r_class == TIBBLE):
        result = result.update(index=context.symbols.create_size())
        return replace(result, has_stale_index=not result.has_class)
    return result


@register(SPECIAL_FORMS, "reshape2::melt")
def lower_melt(context: Context, node: Call) -> Expression:
    matched, others = match_call(node, "data", *_MELT_OPTIONS[:3], DOTS, *_MELT_OPTIONS[3:])
    if others or "data" not in matched:
        raise Unsupported("an argument is not covered")
    data, options = (
        lower_value(context, matched["data"]),
        lower_options(context, matched, *_MELT_OPTIONS),
    )
    old, create_size = data.type, context.symbols.create_size
    if old.form in (Form.LIST, Form.DICT, Form.ARRAY, Form.SCALAR):
        raise Unsupported("the data are no data frame or matrix")
    parts = _infer_melted_columns(context, old, options)
    call = ir.build_call("reshape2.melt", data, **options)
    frame = Relation(
        call.with_type(ValueType(Form.FRAME, length=create_size(), index=create_size()))
    )
    return frame.set_columns(frame.frame, parts, bool(parts)).frame


def _infer_melted_columns(
    context: Context, frame: ValueType, options: Mapping[str, Expression]
) -> Parts:
    """Return all the columns of the result of `melt`, or none if they are unknown."""
    identifiers = get_strings(options["id_vars"]) if "id_vars" in options else None
    sources = list(omit_parts(frame.parts, identifiers or ()).values())
    if not (frame.is_complete and identifiers and sources) or "measure_vars" in options:
        return {}
    key = get_constant_name(options.get("variable_name"), "variable")
    value = get_constant_name(options.get("value_name"), "value")
    identifiers = [name for name in identifiers if name not in (key, value)]
    return {
        **{name: frame.parts.get(name, ANY_COLUMN) for name in identifiers},
        key: make_type(Form.SERIES, "factor", False),
        value: _infer_gathered_values(context, sources, False),
    }


def _omit_selections(frame: ValueType, *selections: Selection) -> Parts:
    """Return the known columns that none of `selections` chooses."""
    if any(selection.names is None for selection in selections):
        return {}
    return omit_parts(frame.parts, (name for item in selections for name in item.names or ()))


@register_verb("tidyr::pivot_wider")
def lower_pivot_wider(context: Context, node: Call) -> Relation:
    matched, others = match_call(
        node, "data", DOTS, *_WIDER_SELECTIONS, *_WIDER_OPTIONS, "values_fn"
    )
    if others:
        raise Unsupported("an argument is not covered")
    relation = lower_relation(context, matched.get("data"))
    old = relation.type
    keys, values = (
        lower_selector(context, old, matched.get(parameter, Constant(default)))
        for parameter, default in (("names_from", "name"), ("values_from", "value"))
    )
    parts = _omit_selections(old, keys, values)
    options = {"names_from": keys.to_selector(), "values_from": values.to_selector()}
    if "id_cols" in matched:
        candidates = old.update(parts=parts, is_complete=old.is_complete and bool(parts))
        identifiers = lower_selector(context, candidates, matched["id_cols"])
        parts = {name: old.parts.get(name, ANY_COLUMN) for name in identifiers.names or ()}
        options = {"id_cols": identifiers.to_selector(), **options}
    options |= lower_options(context, matched, *_WIDER_OPTIONS)
    if "values_fn" in matched:
        options["values_fn"] = _lower_reduction(
            context, matched["values_fn"], _list_selected_parts(old, values.names)
        )
    pairs = list(options.items())
    return mark_as_tibble(
        call_table_function(context, relation, "tidyr.pivot_wider", pairs, parts, False)
    )


def _lower_reduction(context: Context, node: Node, sources: list[ValueType]) -> Expression:
    elements = sources[0] if len(sources) == 1 else ANY_COLUMN
    cell = elements.to_form(Form.ARRAY, context.symbols.create_size(1))
    function, result = lower_callback(context, to_function_node(context, node), [cell])
    if not (result.is_vector or result.form is Form.NATIVE):
        raise Unsupported("the new columns would hold lists")
    return function


@register_verb("tidyr::spread")
def lower_spread(context: Context, node: Call) -> Relation:
    matched, others = match_call(node, "data", "key", "value", "fill", "convert", DOTS, "sep")
    if others or not matched.keys() >= {"key", "value"}:
        raise Unsupported("an argument is not covered")
    relation = lower_relation(context, matched.get("data"))
    selections = [lower_selector(context, relation.type, matched[key]) for key in ("key", "value")]
    pairs = [("", selection.to_selector()) for selection in selections]
    pairs += lower_options(context, matched, "fill", "convert", "sep").items()
    parts = _omit_selections(relation.type, *selections)
    return call_table_function(context, relation, "tidyr.spread", pairs, parts, False)
