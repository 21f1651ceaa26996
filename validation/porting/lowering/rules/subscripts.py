"""The operators `[`, `[[` and `$`."""

import sys
from collections.abc import Sequence

from pysml._rlang.syntax import Call, Name

from ... import ir
from ...analysis.joins import erase_sizes
from ...analysis.scopes import get_string
from ...analysis.types import (
    MATRIX_FORMS,
    MAX_INTEGER,
    NATIVE,
    NULL,
    R_FORMS,
    TABLE_FORMS,
    Form,
    Size,
    ValueType,
)
from ...ir import Expression, Operation
from ..array_selection import select_from_matrix, select_from_vector, select_scalar
from ..column_masks import fold_column_subscript
from ..context import Context
from ..conversions import COLUMN, build_integer, build_number, infer_helper_elements, to_array
from ..delegation import get_handle_field
from ..errors import Unsupported
from ..frame_selection import (
    extract_column,
    list_selected_columns,
    resolve_column_name,
    select_any_column,
    select_columns,
    select_columns_of_rows,
    select_rows,
)
from ..indices import Index, IndexKind, lower_index
from ..objects import get_object_field
from ..registry import SPECIAL_FORMS, check_native, list_arguments, register

_MACHINE_CONSTANTS = {
    "integer.max": build_integer(MAX_INTEGER),
    **{
        f"double.{r_name}": ir.build_name(f"sys.float_info.{name}").with_type(
            build_number(getattr(sys.float_info, name)).type.update(storage="float", constant=None)
        )
        for r_name, name in {"eps": "epsilon", "xmin": "min", "xmax": "max"}.items()
    },
}


def lower_indices(
    context: Context, node: Call, container: ValueType
) -> tuple[list[Index], dict[str, Expression]]:
    """Return the subscripts of `node`, and its options such as `drop`."""
    pairs = list_arguments(node)[1:]
    options = {key: context.lower(item) for key, item in pairs if key in ("drop", "exact")}
    nodes = [item for key, item in pairs if key not in options]
    if "exact" in options:
        raise Unsupported("the option exact is not covered")
    if nodes and node.function == "[":
        nodes[-1] = fold_column_subscript(context, node.arguments[0], container, nodes[-1])
    sizes: list[Size | None] = [None] * len(nodes)
    if len(nodes) == 2 and container.form in TABLE_FORMS:
        sizes = [container.length, container.width]
    elif len(nodes) == 1 and container.form is Form.FRAME:
        sizes = [container.width]
    elif len(nodes) == 1 and (container.is_vector or container.form is Form.LIST):
        sizes = [container.length]
    labels = None
    if container.form in (Form.SERIES, Form.FRAME, Form.NAMED_MATRIX):
        labels = container.index or context.symbols.create_size()
    return [
        lower_index(context, n, size, labels) for n, size in zip(nodes, sizes, strict=True)
    ], options


def _lower_container(context: Context, node: Call) -> Expression:
    container = context.lower(node.arguments[0])
    is_foreign = container.type.form is Form.FOREIGN
    is_structural = node.function != "[" or container.operation is Operation.DELEGATION
    if container.type.form is Form.HANDLE or (
        is_foreign and (is_structural or context.handle_node is node)
    ):
        raise Unsupported("the container is an R object")
    return container


def resolve_partial_name(container: ValueType, name: str) -> str | None:
    """Return the known part that `$name` selects."""
    candidates = [part for part in container.parts if part.startswith(name)]
    if name in container.parts:
        return name
    return candidates[0] if container.is_complete and len(candidates) == 1 else None


def infer_part_type(container: ValueType) -> ValueType:
    """Return the type of an unknown component or column."""
    return container.generalize() if container.form is not Form.NULL else NULL


@register(SPECIAL_FORMS, "$")
def lower_dollar(context: Context, node: Call) -> Expression:
    owner, name = node.arguments
    assert isinstance(name, Name)
    is_machine = owner == Name(".Machine") and ".Machine" not in context.facts.modified_names
    if is_machine and name.name in _MACHINE_CONSTANTS:
        return _MACHINE_CONSTANTS[name.name]
    variable = context.read_variable(owner.name) if isinstance(owner, Name) else None
    if variable and (field := get_handle_field(variable, name.name)):
        return field
    container = _lower_container(context, node)
    if container.type.form is Form.OBJECT:
        return get_object_field(context, container, name.name)
    if part := resolve_partial_name(container.type, name.name):
        return _get_named_part(context, node, container, part)
    call = ir.build_call("base.get_field", container, name.name)
    return call.with_type(infer_part_type(container.type)).as_view(container)


def _get_named_part(context: Context, node: Call, container: Expression, name: str) -> Expression:
    if container.type.form is Form.FRAME:
        return extract_column(context, node, container, name)
    if container.operation is Operation.DICT and not context.facts.effects.has_effects(node):
        return container.operands[container.detail.index(name)]
    return (
        ir.build_subscript(container, name).with_type(container.type.parts[name]).as_view(container)
    )


@register(SPECIAL_FORMS, "[[")
def lower_element(context: Context, node: Call) -> Expression:
    container = _lower_container(context, node)
    container_type = container.type
    if container_type.form is Form.OBJECT and (name := get_string(node.arguments[-1])):
        return get_object_field(context, container, name)
    check_native([container])
    indices, _ = lower_indices(context, node, container_type)
    index, result_type = indices[0], infer_part_type(container_type)
    if len(indices) == 1:
        if name := resolve_column_name(container_type, index):
            return _get_named_part(context, node, container, name)
        if container_type.form is Form.LIST and index.value.type.is_count:
            result_type = erase_sizes(container_type.get_item_type())
            # R raises an error for a position past the end, as Python does.
            if index.kind is IndexKind.POSITION:
                component = ir.build_subscript(container, index.python)
                return component.with_type(result_type).as_view(container)
        if container_type.is_vector and container_type.element not in (None, "factor", "Date"):
            if index.kind is IndexKind.POSITION and (scalar := select_scalar(container, index)):
                return scalar
            result_type = infer_helper_elements(container_type).to_form(Form.SCALAR)
    call = ir.build_call("base.get_element", container, *(index.value for index in indices))
    return call.with_type(result_type).as_view(container)


@register(SPECIAL_FORMS, "[")
def lower_items(context: Context, node: Call) -> Expression:
    container = _lower_container(context, node)
    check_native([container])
    indices, options = lower_indices(context, node, container.type)
    return select_items(context, node, container, indices, options)


def select_items(
    context: Context,
    node: Call,
    container: Expression,
    indices: Sequence[Index],
    options: dict[str, Expression],
) -> Expression:
    """Build `container[indices]`."""
    form, plain = container.type.form, None
    drops = options["drop"].type.constant if options else True
    if container.type.r_class == "tibble" and not options:
        drops = False
    # `drop = TRUE` removes the unused levels of a factor.
    if len(indices) == 1 and container.type.is_vector and not options:
        plain = select_from_vector(context, node, container, indices[0])
    elif len(indices) == 1 and form is Form.FRAME:
        plain = select_columns(container, indices[0])
    elif len(indices) == 2 and form is Form.FRAME and isinstance(drops, bool):
        plain = _select_from_frame(context, node, container, indices, drops, bool(options))
    elif len(indices) == 2 and form in MATRIX_FORMS and drops is True:
        plain = select_from_matrix(context, node, container, *indices)
    if plain:
        return plain
    # Without its name, one element is a scalar, which is much faster in a loop.
    is_element = len(indices) == 1 and indices[0].value.type.is_count
    is_name_used = context.is_name_stored(node) or context.visible_node is node
    has_names = form is Form.SERIES and container.type.r_class != COLUMN
    if is_element and has_names and container.type.is_number and not is_name_used:
        container = to_array(container)
    call = ir.build_call("base.get_items", container, *(i.value for i in indices), **options)
    return call.with_type(_infer_selection_type(container.type, indices, drops)).as_view(container)


def _infer_selection_type(
    container: ValueType, indices: Sequence[Index], drops: bool | None
) -> ValueType:
    is_complete = all(index.is_in_bounds for index in indices)
    elements = infer_helper_elements(container if is_complete else container.make_nullable())
    if len(indices) == 1 and container.is_vector and container.element:
        index, is_unnamed = indices[0], container.form is Form.ARRAY or container.r_class == COLUMN
        is_array = index.value.type.form in (Form.ARRAY, Form.SERIES)
        if (
            is_unnamed
            and index.kind is IndexKind.POSITION
            and container.element not in ("factor", "Date")
        ):
            return elements.to_form(Form.SCALAR)
        return elements.to_form(Form.ARRAY if is_unnamed and is_array else Form.VECTOR, index.count)
    if len(indices) == 1 and container.form is Form.LIST and indices[0].is_in_bounds:
        return container.update(length=indices[0].count, identity=None)
    is_dropped = drops is True and any(index.is_single for index in indices)
    if len(indices) == 2 and container.form in MATRIX_FORMS and is_dropped:
        return elements.to_form(Form.VECTOR, indices[indices[0].is_single].count)
    if container.element and container.storage and container.element != "logical":
        return elements.to_form(Form.NATIVE)
    return container.generalize() if container.form not in R_FORMS else NATIVE


def _select_from_frame(
    context: Context,
    node: Call,
    frame: Expression,
    indices: Sequence[Index],
    drops: bool,
    is_explicit: bool,
) -> Expression | None:
    rows, columns = indices
    names = list_selected_columns(frame.type, columns)
    if drops and names and len(names) == 1:
        if rows.kind is IndexKind.ALL:
            return extract_column(context, node, frame, names[0])
        if rows.kind in (IndexKind.LABEL, IndexKind.LABELS) or rows.value.type.element in (
            "character",
            None,
        ):
            return None
        return select_items(
            context, node, extract_column(context, node, frame, names[0]), [rows], {}
        )
    if drops and columns.kind is IndexKind.POSITION and rows.kind is IndexKind.ALL:
        return select_any_column(context, frame, columns)
    has_columns = len(frame.type.parts) > 1 or not drops
    if (is_explicit and drops) or (columns.kind is IndexKind.ALL and not has_columns):
        return None
    if (selected := select_columns(frame, columns)) is None:
        return None
    if columns.kind is IndexKind.SLICE and rows.kind is IndexKind.SLICE:
        result = ir.build_subscript(ir.build_attribute(frame, "iloc"), rows.python, columns.python)
        return result.with_type(select_rows(context, selected, rows).type).as_view(frame)
    if selected is not frame and columns.kind is IndexKind.LABELS:
        return select_columns_of_rows(select_rows(context, frame, rows), columns)
    return select_rows(context, selected, rows)
