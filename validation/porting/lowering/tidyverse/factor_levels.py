"""The functions of forcats."""

from pysml._rlang.syntax import Call, Name

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import infer_helper_elements, to_argument
from ..definitions import lower_callback
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, CallSite, list_arguments, match_call, register
from .calls import get_function_name
from .lambdas import to_function_node
from .vector_calls import (
    get_vector_length,
    infer_vector_type,
    make_tibble_type,
    register_vector_rule,
    strip_keyword_dots,
    to_operand,
)


def _infer_factor_type(vector: Expression, is_nullable: bool) -> ValueType:
    elements = make_type(Form.ARRAY, "factor", is_nullable)
    return infer_vector_type(elements, get_vector_length(vector.type), [vector])


@register_vector_rule("forcats", "as_factor fct_inorder fct_infreq fct_rev fct_relevel fct_drop")
@register_vector_rule("forcats", "fct_lump fct_lump_n fct_lump_min fct_lump_prop fct_lump_lowfreq")
@register_vector_rule("forcats", "fct_other fct_na_value_to_level")
def lower_factor_function(site: CallSite) -> Expression:
    vector, is_nullable = site.first, site.first.type.is_nullable
    if site.name == "forcats::fct_na_value_to_level":
        if "level" not in site.arguments or site.arguments["level"].type.is_nullable:
            raise Unsupported("NA may be a level")
        is_nullable = False
    if "ties_method" in site.arguments and site.arguments["ties_method"].type.constant == "random":
        raise Unsupported("ties are broken at random")
    site.dots = [("", to_argument(value)) for value in site.values]
    for name in site.arguments.keys() & {"keep", "drop", "only"}:
        site.arguments[name] = to_argument(site.arguments[name])
    return site.call_helper(_infer_factor_type(vector, is_nullable))


@register_vector_rule("forcats", "fct_count")
def lower_fct_count(site: CallSite) -> Expression:
    if (has_proportions := site.get_flag("prop")) is None:
        raise Unsupported("the columns are not constant")
    parts = {
        "f": make_type(Form.SERIES, "factor", site.first.type.is_nullable),
        "n": make_type(Form.SERIES, "integer", False, low=0),
        **({"p": make_type(Form.SERIES, "double")} if has_proportions else {}),
    }
    return site.call_helper(make_tibble_type(site.context, parts))


@register(SPECIAL_FORMS, "forcats::fct_recode forcats::fct_collapse")
def lower_level_groups(context: Context, node: Call) -> Expression:
    name, arguments = get_function_name(node), list_arguments(node)
    if not arguments or arguments[0][0] not in ("", ".f") or not all(node.keywords[1:]):
        raise Unsupported("a new level has no name")
    (_, vector), *pairs = ((key, to_operand(context.lower(item))) for key, item in arguments)
    groups, options = dict[str, list[Expression]](), {}
    for key, value in pairs:
        if name == "fct_collapse" and key == "other_level":
            options[key] = value
        elif key == "group_other" or (key in groups and not value.type.is_scalar):
            raise Unsupported("an argument is not covered")
        else:
            groups.setdefault(key, []).append(to_argument(value))
    levels = {key: ir.build_list(items) if items[1:] else items[0] for key, items in groups.items()}
    call = ir.build_call(f"forcats.{name}", vector, ir.build_dict(levels), **options)
    return call.with_type(_infer_factor_type(vector, vector.type.is_nullable or "NULL" in groups))


@register(SPECIAL_FORMS, "forcats::fct_reorder")
def lower_fct_reorder(context: Context, node: Call) -> Expression:
    parameters = ("f", "x", "fun", DOTS, "na_rm", "default", "desc")
    # `na.rm` is an argument of the function, and only `.na_rm` is one of `fct_reorder`.
    extras = [pair for pair in list_arguments(node) if pair[0] == "na.rm"]
    matched, dots = match_call(strip_keyword_dots(context, node), *parameters)
    if extras and ".na_rm" not in node.keywords:
        del matched["na_rm"]
    elif extras or Name(DOTS) in node.arguments or not {"f", "x"} <= matched.keys():
        raise Unsupported("an argument is not covered")
    function = matched.pop("fun", None)
    arguments = {key: to_operand(context.lower(item)) for key, item in matched.items()}
    leading = [arguments.pop("f"), arguments.pop("x")]
    if function is not None or extras or dots:
        function = function or context.synthesize((id(node), "median"), lambda: Name("median"))
        group_type = infer_vector_type(infer_helper_elements(leading[1].type), None, leading[1:])
        callback, _ = lower_callback(
            context, to_function_node(context, function), [group_type], [*dots, *extras]
        )
        leading.append(callback)
    call = ir.build_call("forcats.fct_reorder", *leading, **arguments)
    return call.with_type(_infer_factor_type(leading[0], leading[0].type.is_nullable))
