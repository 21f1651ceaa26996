"""Matrices."""

import math

from pysml._rlang.syntax import Call, Constant, Name

from ... import ir
from ...analysis.types import (
    MATRIX_FORMS,
    NATIVE,
    NUMERIC_ELEMENTS,
    ONE,
    TABLE_FORMS,
    Form,
    Size,
    ValueType,
    make_type,
)
from ...ir import Expression
from ..context import Context
from ..conversions import (
    build_nan,
    infer_helper_elements,
    is_na_literal,
    to_float,
    to_int,
)
from ..expressions import lower_helper_call
from ..registry import RULES, SPECIAL_FORMS, CallSite, register
from ..sizes import infer_size, is_size, join_elements
from .vectors import build_filled_array


@register(RULES, "matrix")
def lower_matrix(site: CallSite) -> Expression:
    data = site.arguments.get("data") or site.context.lower(Constant(math.nan))
    old, counts = data.type, [site.arguments.get(name) for name in ("nrow", "ncol")]
    if not (old.is_vector or old.form in MATRIX_FORMS):
        return site.call_helper()
    length, width = _infer_matrix_shape(site.context, old, *counts)
    origins = frozenset([id(site.node)] * is_na_literal(data))
    form = Form.NAMED_MATRIX if "dimnames" in site.arguments else Form.MATRIX
    if form is Form.NAMED_MATRIX and site.arguments["dimnames"].type.form is not Form.LIST:
        return site.call_helper()
    shape = ValueType(form, length=length, width=width, origins=origins)
    sizes = [to_int(count) for count in counts if count and is_size(count)]
    is_filled = form is Form.MATRIX and old.is_scalar and len(sizes) == 2
    if is_filled and (filled := build_filled_array(site, data, ir.build_tuple(*sizes), shape)):
        return filled
    if id(site.node) in site.context.plan.filled_vectors:
        site.arguments["data"] = build_nan()
        old = build_nan().type
    elements = infer_helper_elements(old)
    if old.element == "factor":
        elements = make_type(Form.ARRAY, "character", old.is_nullable)
    elements = elements if old.minimum_length else elements.make_nullable()
    return site.call_helper(elements.to_form(form, length, width=width, origins=origins))


def _infer_matrix_shape(
    context: Context, data: ValueType, row_count: Expression | None, column_count: Expression | None
) -> list[Size]:
    total = data.length if data.is_vector else None
    sizes = [infer_size(context, count) if count else None for count in (row_count, column_count)]
    if not (row_count or column_count):
        sizes = [total, ONE]
    elif not (row_count and column_count) and total and total.symbol is None:
        given = sizes[0] or sizes[1]
        if given and given.symbol is None and given.offset:
            sizes[row_count is not None] = Size.from_constant(
                math.ceil(total.offset / given.offset)
            )
    return [size or context.symbols.create_size() for size in sizes]


@register(RULES, "t")
def lower_transpose(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    if old.form not in MATRIX_FORMS:
        return site.call_helper(old.to_form(Form.NATIVE) if old.element == "double" else NATIVE)
    result_type = old.update(length=old.width, width=old.length, index=None, identity=None)
    return ir.build_attribute(value, "T").with_type(result_type).as_view(value)


@register(RULES, "rowSums colSums rowMeans colMeans")
def lower_margin_sum(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    axis, is_sum = int(site.name.startswith("row")), site.name.endswith("Sums")
    length, summed_size = (old.length, old.width) if axis else (old.width, old.length)
    has_terms = is_sum or bool(summed_size and summed_size.minimum)
    is_defined = old.is_finite and not old.is_nullable and has_terms
    low = 0 if old.low >= 0 else -math.inf
    elements = make_type(Form.ARRAY, "double", not is_defined, is_finite=is_defined, low=low)
    if old.form is not Form.MATRIX:
        return site.call_helper(
            elements.to_form(Form.VECTOR, length if old.form in TABLE_FORMS else None)
        )
    result_type = elements.update(length=length)
    if not (old.is_number and site.has_only(1)):
        return site.call_helper(result_type)
    if is_sum:
        return ir.build_call("np.sum", to_float(value), axis=axis).with_type(result_type)
    return ir.build_call("np.mean", value, axis=axis).with_type(result_type)


@register(SPECIAL_FORMS, "as.matrix")
def lower_distance_matrix(context: Context, node: Call) -> Expression:
    """The result of `dist` is an object with a method of its own."""
    may_be_distances = not context.facts.called_names.isdisjoint(("dist", "as.dist"))
    if not (may_be_distances and len(node.arguments) == 1 and node.arguments[0] != Name("...")):
        return lower_helper_call(context, node, "as.matrix")
    with context.collect_block() as block:
        distances = context.lower(node.arguments[0])
    if distances.type.r_class != "dist" or block:
        return lower_helper_call(context, node, "as.matrix")
    size = context.symbols.create_size()
    matrix_type = make_type(Form.NAMED_MATRIX, "double", length=size, width=size)
    return ir.build_method(distances, "to_matrix").with_type(matrix_type)


@register(RULES, "as.matrix data.matrix")
def lower_as_matrix(site: CallSite) -> Expression:
    old = site.first.type
    if old.form in MATRIX_FORMS:
        return site.first
    if old.form is not Form.FRAME:
        return site.call_helper()
    is_numeric = all(part.element in NUMERIC_ELEMENTS for part in old.parts.values())
    elements = NATIVE
    if old.is_complete and is_numeric and old.minimum_length:
        elements = join_elements(site.context, old.parts.values())
    return site.call_helper(elements.to_form(Form.NAMED_MATRIX, old.length, width=old.width))


@register(RULES, "scale")
def lower_scale(site: CallSite) -> Expression:
    old = site.first.type
    if old.form not in TABLE_FORMS:
        return site.call_helper(make_type(Form.NATIVE, "double"))
    form = Form.MATRIX if old.form is Form.MATRIX else Form.NAMED_MATRIX
    if (
        form is Form.MATRIX
        and {"scaled:center", "scaled:scale"} & site.context.facts.mentioned_names
    ):
        # An array has no place for the attributes.
        site.arguments["x"], form = ir.build_call("base.Matrix", site.first), Form.NAMED_MATRIX
    return site.call_helper(make_type(form, "double", length=old.length, width=old.width))


@register(RULES, "solve qr.solve crossprod tcrossprod chol")
def lower_linear_algebra(site: CallSite) -> Expression:
    types = [value.type for value in site.arguments.values()]
    if not all(item.form in (Form.MATRIX, Form.ARRAY) for item in types):
        return site.call_helper(make_type(Form.NATIVE, "double"))
    if site.name.endswith("solve") and types[1:] and types[1].form is Form.ARRAY:
        return site.call_helper(make_type(Form.ARRAY, "double", length=types[1].length))
    return site.call_helper(make_type(Form.MATRIX, "double"))


@register(RULES, "diag")
def lower_diag(site: CallSite) -> Expression:
    if not (site.has_only(1) and is_size(site.first)):
        return site.call_helper()
    size = infer_size(site.context, site.first)
    elements = make_type(Form.ARRAY, "double", False, is_finite=True, low=0, high=1)
    identity = ir.build_call("np.eye", to_int(site.first))
    return identity.with_type(elements.to_form(Form.MATRIX, size, width=size))


@register(SPECIAL_FORMS, "%o% %x%")
def lower_outer_product(context: Context, node: Call) -> Expression:
    return lower_helper_call(context, node, "outer" if node.function == "%o%" else "kronecker")
