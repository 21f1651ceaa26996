"""Sorting, searching and taking the ends of vectors."""

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import iterate_nodes
from ...analysis.types import MAX_LENGTH, NATIVE, Form, Size, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import build_number, infer_helper_elements, shift_integers, to_int
from ..errors import Unsupported
from ..evaluation_order import order_operands
from ..expressions import lower_helper_call
from ..interface_calls import build_call_node
from ..masks import get_mask
from ..registry import RULES, SPECIAL_FORMS, CallSite, list_arguments, match_call, register
from ..sizes import is_size, is_unnamed

_DEFAULT_HEAD_LENGTH = 6


@register(RULES, "rev sort")
def lower_reordering(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    if not old.is_vector:
        return site.call_helper()
    if old.form is Form.ARRAY and site.has_only(1):
        result_type = old.update(identity=None)
        if site.name == "rev":
            return (
                ir.build_subscript(value, ir.build_slice(step=-1))
                .with_type(result_type)
                .as_view(value)
            )
        if old.is_number and not old.is_nullable:
            return ir.build_call("np.sort", value).with_type(result_type)
    keeps_length = site.name == "rev" or not old.is_nullable
    form = Form.ARRAY if old.form in (Form.ARRAY, Form.SCALAR) else Form.VECTOR
    return site.call_helper(
        infer_helper_elements(old).to_form(form, old.length if keeps_length else None)
    )


@register(SPECIAL_FORMS, "sort")
def lower_sort(context: Context, node: Call) -> Expression:
    """With `index.return`, R also returns the order of the values that are not NA."""
    pairs = list_arguments(node)
    flags = [pair for pair in pairs if pair[0] and "index.return".startswith(pair[0])]
    if not flags:
        return lower_helper_call(context, order_operands(context, node), "sort")
    plain = build_call_node(node.function, [pair for pair in pairs if pair not in flags])
    matched, _ = match_call(plain, "x", "decreasing")
    is_repeatable = not context.facts.effects.has_effects(node)
    if not is_repeatable or context.lower(flags[0][1]).type.constant is not True:
        raise Unsupported("the call has side effects, or index.return may be FALSE")

    def build_result() -> Call:
        values = Call.from_arguments("stats::na.omit", matched.pop("x"))
        indices = build_call_node("base::order", [("", values), *matched.items()])
        context.facts.observed_ids.update(map(id, iterate_nodes(plain)))
        return build_call_node("base::list", [("x", plain), ("ix", indices)])

    return context.lower(context.synthesize((id(node), "indices"), build_result))


@register(RULES, "unique")
def lower_unique(site: CallSite) -> Expression:
    old = site.first.type
    length = site.context.symbols.create_size(min(old.minimum_length, 1))
    if old.form is Form.FRAME:
        return site.call_helper(old.update(length=length, index=None, identity=None))
    if not old.is_vector:
        return site.call_helper()
    return site.call_helper(
        infer_helper_elements(old).to_form(Form.ARRAY, length, is_distinct=True)
    )


def _infer_position_type(form: Form, source: ValueType, length: Size | None) -> ValueType:
    """Return the type of 0-based positions in a vector of type `source`."""
    bound = source.length.shift(-1) if source.is_vector and source.length else None
    return make_type(
        form,
        "integer",
        False,
        low=0,
        high=MAX_LENGTH,
        bound=bound,
        is_distinct=True,
        **({} if form is Form.SCALAR else {"length": length}),
    )


@register(RULES, "order")
def lower_order(site: CallSite) -> Expression:
    source = site.first.type
    length = source.length if source.is_vector and "na_last" not in site.arguments else None
    return shift_integers(site.call_helper(_infer_position_type(Form.ARRAY, source, length)), 1)


@register(RULES, "which")
def lower_which(site: CallSite) -> Expression:
    value, context = site.first, site.context
    if "arr_ind" in site.arguments:
        return shift_integers(site.call_helper(make_type(Form.NATIVE, "integer", False, low=0)), 1)
    length = context.symbols.derive_size("count", value.type.identity)
    mask = get_mask(value)
    is_kept = context.is_name_observed if value.type.has_names is False else context.is_name_stored
    has_names = not is_unnamed(value.type) and is_kept(site.node)
    is_printed = context.visible_node is site.node and not is_unnamed(value.type)
    if mask and mask.type.form in (Form.ARRAY, Form.SERIES) and not (has_names or is_printed):
        result_type = _infer_position_type(Form.ARRAY, value.type, length)
        return shift_integers(ir.build_call("np.flatnonzero", mask).with_type(result_type), 1)
    form = Form.ARRAY if is_unnamed(value.type) else Form.VECTOR
    return shift_integers(site.call_helper(_infer_position_type(form, value.type, length)), 1)


@register(RULES, "which.max which.min")
def lower_which_max(site: CallSite) -> Expression:
    value, old, context = site.first, site.first.type, site.context
    has_names = not is_unnamed(old) and (
        context.is_name_observed(site.node) or context.visible_node is site.node
    )
    is_plain = old.form in (Form.ARRAY, Form.SERIES) and old.is_number and old.minimum_length
    if is_plain and not (has_names or old.is_nullable):
        call = ir.build_call(f"np.arg{site.name[-3:]}", value)
        return shift_integers(call.with_type(_infer_position_type(Form.SCALAR, old, None)), 1)
    return shift_integers(site.call_helper(_infer_position_type(Form.VECTOR, old, None)), 1)


@register(RULES, "match max.col grep")
def lower_match(site: CallSite) -> Expression:
    if site.name == "grep" and (is_value := site.get_flag("value")) is not False:
        if is_value is None:
            raise Unsupported("the result may be indices or strings")
        return site.call_helper()
    length = site.first.type.length if site.name == "match" and site.first.type.is_vector else None
    result_type = make_type(
        Form.ARRAY,
        "integer",
        site.name != "grep",
        length=length,
        low=-1 if "nomatch" in site.arguments else 0,
    )
    return shift_integers(site.call_helper(result_type), 1)


@register(RULES, "head tail")
def lower_head(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    count = site.arguments.get("n", build_number(_DEFAULT_HEAD_LENGTH))
    is_positive = is_size(count) and count.type.low >= 1
    length = site.context.symbols.create_size(min(old.minimum_length, 1) * is_positive)
    result_type = old.update(length=length, index=None, identity=None)
    if is_positive and old.form in (Form.FRAME, Form.SERIES):
        return (
            ir.build_method(value, site.name, to_int(count)).with_type(result_type).as_view(value)
        )
    if is_positive and old.form is Form.ARRAY and site.name == "head":
        first_items = ir.build_subscript(value, ir.build_slice(None, to_int(count)))
        return first_items.with_type(result_type).as_view(value)
    if not old.is_vector:
        return site.call_helper(
            result_type if old.form is Form.FRAME and count.type.is_scalar else NATIVE
        )
    return site.call_helper(infer_helper_elements(old).to_form(Form.VECTOR, length))


@register(SPECIAL_FORMS, "sort.list")
def lower_sort_list(context: Context, node: Call) -> Expression:
    return lower_helper_call(context, node, "order")
