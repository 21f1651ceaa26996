"""Assignments, and replacements such as `x[i] <- value`."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.joins import Joiner
from ...analysis.scopes import get_target_name, is_call
from ...analysis.types import MAYBE_NULL_FORMS, Form, Size, ValueType
from ...ir import Expression
from ..context import Context, Sink
from ..conversions import (
    NONE,
    build_nan,
    infer_helper_elements,
    is_na_literal,
    relax,
    to_array,
    to_float,
)
from ..definitions import emit_definition
from ..delegation import delegate_assignment, is_traced_array
from ..errors import NotDelegable, Unsupported
from ..evaluation_order import is_order_dependent, store_in_temporary
from ..expressions import find_function_variable
from ..indices import Index, IndexKind
from ..masks import get_mask
from ..registry import STATEMENT_FORMS, check_native, register
from ..replaced_types import infer_replaced_type
from ..sizes import join_elements
from ..statements import emit_assignment, emit_store, emit_value
from .attributes import replace_attribute
from .in_place import replace_in_place, take_ownership, update_in_place, update_variable
from .subscripts import lower_indices


@register(STATEMENT_FORMS, "<- <<-")
def lower_assignment(context: Context, node: Call, sink: Sink) -> None:
    target, value_node = node.arguments
    if (name := get_target_name(target)) is None:
        raise NotDelegable("its target is no variable")
    is_outer = node.function == "<<-" and context.scope.parent is not None
    result_node = target
    if isinstance(target, Name) and not is_outer:
        if is_call(value_node, "function"):
            emit_definition(context, value_node, name)
        else:
            context.lower_statement(value_node, Sink("assign", name))
    elif isinstance(target, Name):
        _emit_outer_assignment(context, name, context.lower(value_node))
    else:
        if sink.kind in ("assign", "return") and context.facts.effects.has_effects(value_node):
            raise NotDelegable("its value would be evaluated twice")
        _lower_replacement(context, node, name, is_outer)
        result_node = value_node
    is_used = sink.kind == "assign" or (sink.kind == "return" and context.scope.is_result_used)
    if context.activation.is_reachable and (is_used or sink.kind == "return"):
        emit_value(context, context.lower(result_node) if is_used else NONE, sink)


def _emit_outer_assignment(context: Context, name: str, value: Expression) -> None:
    assert context.scope.parent
    owner = context.scope.parent.find_owner(name)
    context.mark_shared(value.aliases)
    context.update_summary((owner, name), value.type)
    emit_store(context, ir.build_name(context.get_python_name(name, owner)), value)


def _lower_replacement(context: Context, node: Call, name: str, is_outer: bool) -> None:
    target, value_node = node.arguments
    start = len(context.activation.block)
    try:
        if not is_outer and update_in_place(context, target, value_node, name):
            return
        # R evaluates the value before the container and its subscripts.
        if _is_evaluated_early(context, target, value_node):
            value_node = store_in_temporary(context, value_node)
        value = context.lower(value_node)
        context.mark_shared(value.aliases - {name})
        while isinstance(target, Call):
            is_in_place = isinstance(target.arguments[0], Name) and not is_outer
            replaced = _replace_part(context, target, value, name if is_in_place else None)
            if replaced is None:
                return
            target, value = target.arguments[0], replaced
    except Unsupported:
        if is_outer or len(context.activation.block) > start:
            raise NotDelegable("the replacement has no native translation") from None
        value = delegate_assignment(context, node, name)
    if is_outer:
        _emit_outer_assignment(context, name, value)
    else:
        emit_assignment(context, name, value)


def _is_evaluated_early(context: Context, target: Node, value: Node) -> bool:
    effects = context.facts.effects
    has_effects = effects.has_effects(value) or effects.has_effects(target)
    return has_effects and is_order_dependent(context, value, target)


def _replace_part(
    context: Context, target: Call, value: Expression, name: str | None
) -> Expression | None:
    """Return the new container, or None after changing the variable `name` in place."""
    if function := find_function_variable(context, f"{target.function}<-"):
        raise Unsupported(f"{function.detail} is a replacement function of the script")
    container = context.lower(target.arguments[0])
    check_native([container])
    if container.type.form is Form.FOREIGN and not is_traced_array(context, name):
        raise Unsupported("the container may be an R object")
    is_list = container.type.form in (Form.LIST, Form.DICT, Form.NULL, Form.NATIVE)
    if not (is_list and target.function in ("$", "[[")):
        check_native([value])
    if name in context.scope.volatile_names or name not in context.state:
        name = None
    if target.function == "$":
        field = target.arguments[1]
        assert isinstance(field, Name)
        return _replace_field(context, container, field.name, value, name)
    if target.function not in ("[", "[["):
        return replace_attribute(context, target, container, value)
    return _replace_items(context, target, container, value, name)


def _replace_items(
    context: Context, target: Call, container: Expression, value: Expression, name: str | None
) -> Expression | None:
    """Lower `[<-` or `[[<-`, with the result of `_replace_part`."""
    old = container.type
    indices, options = lower_indices(context, target, old)
    if options:
        raise Unsupported("a replacement has no options")
    if _selects_field(target, old, indices, value.type):
        return _replace_field(context, container, indices[-1].list_labels()[0], value, name)
    if name and replace_in_place(context, target, container, indices, value, name):
        return None
    if len(indices) == 1 and (masked := _replace_by_mask(context, container, indices[0], value)):
        return masked
    helper = "base.set_items" if target.function == "[" else "base.set_element"
    is_owned = name and context.is_owned(name) and name not in value.aliases
    is_fast = is_owned and context.activation.loops and old.form is not Form.FRAME
    options = {"value": value, **({"copy": ir.to_expression(False)} if is_fast else {})}
    call = ir.build_call(helper, container, *(index.value for index in indices), **options)
    result = call.with_type(infer_replaced_type(context, target, old, indices, value.type))
    return result.as_view(value) if result.type.element is None else result


def _selects_field(
    target: Call, container: ValueType, indices: list[Index], value: ValueType
) -> bool:
    """Return whether the replacement is the same as one with `$`."""
    if not indices or indices[-1].kind is not IndexKind.LABEL:
        return False
    if container.form is Form.FRAME:
        return value.is_vector and all(index.kind is IndexKind.ALL for index in indices[:-1])
    return target.function == "[[" and container.form is Form.DICT


def _replace_field(
    context: Context, container: Expression, field: str, value: Expression, name: str | None
) -> Expression | None:
    old, is_frame = container.type, container.type.form is Form.FRAME
    is_empty_list = old.form is Form.NULL or (
        old.form is Form.LIST and old.has_length(Size.from_constant(0))
    )
    parts = dict(old.parts)
    stored: Expression | None = None
    if value.type.form is Form.NULL and (is_frame or (old.form is Form.DICT and len(parts) > 1)):
        parts.pop(field, None)
    elif is_frame and value.type.is_vector:
        stored = _to_column(value, old)
        elements = (stored or value).type
        parts[field] = (elements if stored else infer_helper_elements(elements)).to_form(
            Form.SERIES
        )
    elif is_frame and value.type.form in (Form.NATIVE, Form.FOREIGN):
        parts[field] = ValueType(Form.SERIES)
    elif (old.form is Form.DICT or is_empty_list) and value.type.form not in MAYBE_NULL_FORMS:
        parts[field], stored = value.type, None if is_empty_list else value
    else:
        result_type = Joiner(context.symbols).join_types(old.generalize(), value.type.generalize())
        if old.form is Form.DICT and len(parts) > 1 and value.type.form is not Form.NULL:
            result_type = old.update(parts={**parts, field: value.type.generalize()})
        call = ir.build_call("base.set_field", container, field, value)
        return call.with_type(result_type).as_view(container, value)
    result_type = ValueType(Form.DICT, is_complete=True) if is_empty_list else old
    width = old.width and old.is_complete and Size.from_constant(len(parts))
    result_type = result_type.update(parts=parts, width=width or None, identity=None)
    if name and stored:
        take_ownership(context, container, name)
        context.emit(ir.build_assignment(ir.build_subscript(container, field), stored))
        update_variable(context, name, result_type)
        return None
    if is_frame and value.type.form is Form.NULL and field in old.parts:
        return ir.build_method(container, "drop", columns=field).with_type(result_type)
    call = ir.build_call("base.set_field", container, field, value).with_type(result_type)
    return call if is_frame else call.as_view(container, value)


def _to_column(value: Expression, frame: ValueType) -> Expression | None:
    """Return `value` in a form that pandas stores as R does, if there is one."""
    value_type = value.type
    if value_type.is_scalar:
        if value_type.is_number:
            return to_float(value) if value_type.element == "double" else value
        return value if value_type.element == "character" and not value_type.is_nullable else None
    if not value_type.has_length(frame.length):
        return None
    if value_type.form is Form.ARRAY and relax(value).type.form is Form.SERIES:
        value = relax(value)
        value_type = value.type
    if value_type.form is Form.ARRAY or (
        value_type.index and value_type.index.is_equal(frame.index)
    ):
        return value
    return to_array(value) if value_type.form is Form.SERIES else None


def _replace_by_mask(
    context: Context, vector: Expression, index: Index, value: Expression
) -> Expression | None:
    """Return `series.mask(condition, value)`, which is how a column is changed."""
    old, mask = vector.type, get_mask(index.value)
    value = build_nan() if is_na_literal(value) else value
    if not (mask and old.form is mask.type.form is Form.SERIES and old.index):
        return None
    if not (
        old.index.is_equal(mask.type.index) and old.element == "double" and value.type.is_count
    ):
        return None
    facts = {name: getattr(old, name) for name in ("index", "has_names", "r_class")}
    result_type = join_elements(context, [old, value.type]).to_form(
        Form.SERIES, old.length, **facts
    )
    return ir.build_method(vector, "mask", mask, value).with_type(result_type)
