"""Random numbers."""

import math
import re

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import get_string
from ...analysis.types import (
    MAX_LENGTH,
    NULL,
    Element,
    Form,
    ValueType,
    make_type,
)
from ...ir import Expression
from ..context import Context
from ..conversions import (
    build_number,
)
from ..errors import Unsupported
from ..registry import RULES, SPECIAL_FORMS, CallSite, match_call, register
from ..sizes import infer_size

_CONTINUOUS = "rnorm runif rexp rt rgamma rbeta rchisq rlnorm rweibull rcauchy rlogis rf"
_SIGNED_GENERATORS = ("rnorm", "rt", "rcauchy", "rlogis")
_DISCRETE = "rbinom rpois rnbinom rgeom"


@register(RULES, "set.seed")
def lower_set_seed(site: CallSite) -> Expression:
    kinds = (
        site.arguments[name].type.constant
        for name in ("kind", "normal_kind")
        if name in site.arguments
    )
    if any(kind not in ("default", "Mersenne-Twister", "Inversion") for kind in kinds):
        raise Unsupported("pysml has only R's default generator")
    return site.call_helper(NULL)


@register(RULES, f"{_CONTINUOUS} {_DISCRETE}")
def lower_generator(site: CallSite) -> Expression:
    parameters = {name: value.type for name, value in site.arguments.items() if name != "n"}
    is_valid = all(_is_valid_parameter(name, item) for name, item in parameters.items())
    low, high = -math.inf if site.name in _SIGNED_GENERATORS else 0, math.inf
    if site.name == "runif":
        lower, upper = (
            parameters.get(n, build_number(k).type) for k, n in enumerate(("min", "max"))
        )
        low, high, is_valid = lower.low, upper.high, is_valid and lower.high <= upper.low
    element: Element = "integer" if site.name in _DISCRETE.split() else "double"
    elements = make_type(Form.ARRAY, element, not is_valid, is_finite=is_valid, low=low, high=high)
    if site.first.type.number == 1:
        return ir.build_subscript(site.call_helper(), 0).with_type(elements.to_form(Form.SCALAR))
    return site.call_helper(elements.update(length=infer_size(site.context, site.first)))


def _is_valid_parameter(name: str, parameter: ValueType) -> bool:
    """Return whether a parameter of a distribution is sure not to give NaN."""
    if parameter.is_nullable or not (parameter.is_finite and parameter.minimum_length):
        return False
    if name in ("mean", "meanlog", "location", "min", "max"):
        return True
    if name == "prob" and parameter.high > 1:
        return False
    return parameter.low > 0 or (parameter.low == 0 and name in ("sd", "size", "prob"))


@register(RULES, "sample sample.int")
def lower_sample(site: CallSite) -> Expression:
    population, size = site.first, site.arguments.get("size")
    if population.span and population.span[0].type.number == 1 and population.type.minimum_length:
        population = site.arguments["x" if site.name == "sample" else "n"] = population.span[1]
    if (result_type := _infer_population(population.type)) is None:
        return site.call_helper()
    if size:
        result_type = result_type.update(length=infer_size(site.context, size))
    if site.get_flag("replace") is not False:
        result_type = result_type.update(is_distinct=False)
    if size and size.type.number == 1 and result_type.form is Form.ARRAY and result_type.is_number:
        return ir.build_subscript(site.call_helper(), 0).with_type(result_type.to_form(Form.SCALAR))
    return site.call_helper(result_type)


def _infer_population(source: ValueType) -> ValueType | None:
    """Return the type of a permutation. R takes a single number `n` for `1:n`."""
    if source.is_count and source.low >= 1:
        elements = make_type(Form.ARRAY, "integer", False, low=1, high=min(source.high, MAX_LENGTH))
        return elements.update(
            length=source.value, bound=source.value or source.bound, is_distinct=True
        )
    is_text = source.element in ("character", "factor", "logical")
    if not (source.is_vector and (source.minimum_length > 1 or is_text)):
        return None
    form = Form.ARRAY if source.form is Form.ARRAY else Form.VECTOR
    return source.to_form(form, source.length, is_distinct=source.is_distinct)


@register(SPECIAL_FORMS, "RNGkind RNGversion")
def lower_sampler_choice(context: Context, node: Call) -> Expression:
    """Select the sampler of R before 3.6, or today's."""
    matched, _ = match_call(node, "vstr" if node.function == "RNGversion" else "sample_kind")
    if (text := get_string(next(iter(matched.values()), None))) is None:
        raise Unsupported("the sampler is not constant")
    if node.function == "RNGversion":
        version = tuple(map(int, re.findall(r"\d+", text)))
        if version < (1, 7):
            raise Unsupported("pysml has only R's default generator")
        text = "Rounding" if version < (3, 6) else "Rejection"
    elif "sample.kind" not in node.keywords:
        raise Unsupported("pysml has only R's default generator")
    return ir.build_call("base.set_seed", None, sample_kind=text).with_type(NULL)
