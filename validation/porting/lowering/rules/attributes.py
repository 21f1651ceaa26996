"""Lengths, dimensions, names and classes."""

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import get_string
from ...analysis.types import (
    MATRIX_FORMS,
    NATIVE,
    TABLE_FORMS,
    Form,
    Size,
    ValueType,
    make_count_type,
    make_type,
)
from ...ir import Expression
from ..context import Context
from ..conversions import NONE, build_constant, build_length, relax, to_argument
from ..definitions import has_r_classes
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..ggplot.types import COMPONENT, is_drawable
from ..objects import get_object_field
from ..registry import RULES, SPECIAL_FORMS, CallSite, match_call, register
from ..s3 import S3_CLASS
from ..sizes import get_size
from .slots import is_s4_object, lower_slot

_SETTERS = {
    **{name: f"base.set_{name}" for name in ("names", "colnames", "rownames", "dimnames")},
    **{name: f"base.set_{name}" for name in ("dim", "length", "levels", "class", "diag")},
    "row.names": "base.set_rownames",
    "is.na": "base.set_is_na",
}
# pysml keeps these in a data frame's `attrs`.
_STRUCTURAL_ATTRIBUTES = ("names", "dim", "dimnames", "levels", "class", "row.names")
_STORED_ATTRIBUTES = ("scaled:center", "scaled:scale", "knots", "Boundary.knots")
_SIZED_FORMS = (Form.ARRAY, Form.SERIES, Form.LIST)
_R_TYPE_NAMES = {
    "class": {"double": "numeric"},
    "typeof": {},
    "mode": {"double": "numeric", "integer": "numeric"},
}


@register(RULES, "length NROW nrow ncol NCOL")
def lower_length(site: CallSite) -> Expression:
    value, context = site.first, site.context
    form = value.type.form
    if site.name in ("nrow", "NROW") and form in TABLE_FORMS:
        return build_length(value, get_size(context, value))
    if site.name in ("length", "NROW") and form in _SIZED_FORMS:
        return build_length(value, get_size(context, value))
    is_width = site.name in ("ncol", "NCOL") or (site.name, form) == ("length", Form.FRAME)
    if is_width and form in TABLE_FORMS:
        width = ir.build_subscript(ir.build_attribute(relax(value), "shape"), 1)
        return width.with_type(make_count_type(get_size(context, value, 1)))
    if site.name in ("nrow", "ncol"):  # These are NULL for a vector.
        return site.call_helper()
    size = get_size(context, value) if value.type.is_vector and site.name == "length" else None
    return site.call_helper(make_count_type(size))


@register(RULES, "dim")
def lower_dim(site: CallSite) -> Expression:
    value = site.first
    if value.type.form not in TABLE_FORMS:
        return site.call_helper()
    shape = ir.build_attribute(relax(value), "shape")
    result_type = make_count_type(None).to_form(Form.ARRAY, Size.from_constant(2))
    sizes = [get_size(site.context, value, axis) for axis in (0, 1)]
    items = tuple(
        ir.build_subscript(shape, k).with_type(make_count_type(s)) for k, s in enumerate(sizes)
    )
    result = site.call_helper(result_type)
    return result.with_type(
        result_type, items=None if site.count_effects() else items, printed=shape
    )


@register(SPECIAL_FORMS, "names colnames")
def lower_names(context: Context, node: Call) -> Expression:
    with context.collect_block():
        value = context.lower(node.arguments[0])
    if value.type.form is Form.OBJECT and context.visible_node is node:
        return ir.build_call("base.fields", value)
    is_unnamed = value.type.form is Form.SERIES and value.type.has_names is False
    if is_unnamed and not context.facts.effects.has_effects(node):
        return NONE
    result = lower_helper_call(context, node, node.function)
    if value.type.form is not Form.FRAME:
        return result
    return result.with_type(make_type(Form.ARRAY, "character", False, length=value.type.width))


@register(SPECIAL_FORMS, "class typeof mode")
def lower_class(context: Context, node: Call) -> Expression:
    """Python's types do not tell a whole double from an integer, but the static type does."""
    with context.collect_block():
        value = context.lower(node.arguments[0])
    element = value.type.element
    if (
        value.type.is_vector
        and element in ("integer", "double")
        and not context.facts.effects.has_effects(node)
    ):
        return build_constant(_R_TYPE_NAMES[node.function].get(element, element))
    is_plot = is_drawable(value.type) or value.type.r_class == COMPONENT.r_class
    if value.type.form is Form.OBJECT and node.function == "class" and not is_plot:
        return ir.build_call("base.class_", value)
    return lower_helper_call(context, node, node.function)


@register(SPECIAL_FORMS, "attr attributes")
def lower_attribute(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "x", "which")
    with context.collect_block():
        value = context.lower(matched["x"])
    if value.type.form is Form.FOREIGN:
        raise Unsupported("R may have more attributes")
    which = get_string(matched.get("which"))
    if is_s4_object(value):
        if "which" in matched:
            return lower_slot(context, matched["x"], which)
        return context.lower(matched["x"])  # `$` and `[[` select its slots.
    if which in _STORED_ATTRIBUTES and value.type.form is Form.NAMED_MATRIX:
        stored = ir.build_subscript(
            ir.build_attribute(relax(value), "attrs"), to_python_name(which)
        )
        columns = (
            ir.build_call("base.colnames", value)
            if which.startswith("scaled") and value.is_name
            else None
        )
        return ir.build_call("base.setNames", ir.build_call("np.array", stored), columns)
    is_lossy = getattr(matched["x"], "name", None) in context.lossy_nodes
    is_kept = which in _STRUCTURAL_ATTRIBUTES if "which" in matched else not is_lossy
    if value.attributes is None and not is_kept:
        raise Unsupported("the Python form of the value lacks the attribute")
    if value.attributes is None:
        return lower_helper_call(context, node, node.function)
    if which:
        return get_object_field(context, value.attributes, which)
    return value.attributes


@register(RULES, "structure")
def lower_structure(site: CallSite) -> Expression:
    if "class_" not in site.arguments:
        return site.call_helper()
    return site.call_helper(_infer_s3_type(site.context, site.first.type))


def _infer_s3_type(context: Context, old: ValueType) -> ValueType:
    if has_r_classes(context) or old.form not in (Form.DICT, Form.NATIVE):
        raise Unsupported("only a named list can have a class")
    return old.update(r_class=S3_CLASS) if old.form is Form.DICT else old


def replace_attribute(
    context: Context, target: Call, container: Expression, value: Expression
) -> Expression:
    """Return `container` after a replacement such as `names(container) <- value`."""
    name, old = target.function, container.type
    if name not in _SETTERS or len(target.arguments) > 1:
        raise Unsupported(f"{name}<- has no native translation")
    result_type, is_removal = old.generalize(), value.type.form in (Form.NULL, Form.NATIVE)
    if name == "class":
        result_type = _infer_s3_type(context, old)
    elif old.form is Form.FRAME and name in ("names", "colnames"):
        result_type = _rename_columns(old, value)
    elif old.form is Form.FRAME and name in ("rownames", "row.names"):
        result_type = old.update(
            index=context.symbols.create_size(), has_names=False if value == NONE else None
        )
    elif old.form in MATRIX_FORMS and name in ("colnames", "rownames") and not is_removal:
        result_type = old.to_form(Form.NAMED_MATRIX, old.length, width=old.width)
    elif old.is_vector and name == "names":
        form = Form.VECTOR if is_removal else Form.SERIES
        result_type = old.to_form(form, old.length, has_names=None if is_removal else True)
    elif old.element == "factor" and name == "levels":
        result_type = old.make_nullable() if value.type.is_nullable else old
        result_type = result_type.to_form(
            Form.ARRAY if old.form is Form.ARRAY else Form.VECTOR, old.length
        )
    argument = to_argument(value) if value.type.element == "character" else value
    return (
        ir.build_call(_SETTERS[name], container, argument).with_type(result_type).as_view(container)
    )


def _rename_columns(old: ValueType, value: Expression) -> ValueType:
    names = [item.type.constant for item in value.items or (value,)]
    is_known = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    if not is_known:
        return old.update(parts={}, is_complete=False, identity=None)
    has_types = old.is_complete and len(old.parts) == len(names)
    types = old.parts.values() if has_types else [ValueType(Form.SERIES)] * len(names)
    return old.update(parts=dict(zip(names, types, strict=True)), is_complete=True, identity=None)


@register(RULES, "nlevels")
def lower_level_count(site: CallSite) -> Expression:
    return site.call_helper(make_count_type(_get_level_count(site.first.type)))


def _get_level_count(factor: ValueType) -> Size | None:
    return Size.from_constant(factor.level_count) if factor.level_count else None


@register(RULES, "levels")
def lower_levels(site: CallSite) -> Expression:
    old = site.first.type
    levels = make_type(Form.ARRAY, "character", False, length=_get_level_count(old))
    return site.call_helper(levels if old.element == "factor" else NATIVE)
