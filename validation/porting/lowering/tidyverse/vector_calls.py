"""Calls of the tidyverse's functions on vectors, and the types of their results."""

from collections.abc import Callable, Sequence

from pysml._rlang.syntax import Call, Name

from ...analysis.scopes import DOTS
from ...analysis.types import NATIVE, ONE, Form, Size, ValueType, make_type
from ...ir import Expression
from ..columns import drop_row_labels
from ..context import Context
from ..conversions import infer_helper_elements, is_na_literal, relax
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..registry import RULES, SPECIAL_FORMS, CallSite, Rule, check_native
from ..sizes import find_common_size, is_unnamed, join_elements
from .calls import get_function_name

_CONTAINER_FORMS = (Form.FRAME, Form.LIST, Form.DICT, Form.MATRIX, Form.NAMED_MATRIX, Form.FUNCTION)


def register_vector_rule(package: str, names: str) -> Callable[[Rule], Rule]:
    """Return a decorator that enters a rule for the functions `names` of `pysml.r.<package>`."""

    def add_rule(rule: Rule) -> Rule:
        def lower_call(context: Context, node: Call) -> Expression:
            if Name(DOTS) in node.arguments:
                raise Unsupported("its rule needs all the arguments")
            name = get_function_name(node)
            call = strip_keyword_dots(context, node)
            return lower_helper_call(context, call, f"{package}::{name}", f"{package}.{name}")

        def apply_rule(site: CallSite) -> Expression:
            site.arguments = {key: to_operand(value) for key, value in site.arguments.items()}
            site.dots = [("", to_operand(value)) for value in site.values]
            return rule(site)

        for name in names.split():
            SPECIAL_FORMS[f"{package}::{name}"] = lower_call
            RULES[f"{package}::{name}"] = apply_rule
        return rule

    return add_rule


def strip_keyword_dots(context: Context, node: Call) -> Call:
    """Return `node` with `default` in place of a keyword such as `.default`."""
    keywords = tuple(keyword and keyword.removeprefix(".") for keyword in node.keywords)
    if keywords == node.keywords:
        return node
    key = (id(node), "keywords")
    return context.synthesize(key, lambda: Call(node.function, node.arguments, keywords))


def to_operand(value: Expression) -> Expression:
    """Return `value` for a function that takes only vectors, and keeps their names."""
    if value.type.form in _CONTAINER_FORMS:
        raise Unsupported("an argument is no vector")
    check_native([value])
    return drop_row_labels(value)


def find_series(value: Expression) -> Expression | None:
    """Return `value` as a Series that has no names in R, if it has such a form."""
    for form in (value, relax(value)):
        if form.type.form is Form.SERIES and form.type.has_names is False:
            return form
    return None


def has_one_na(elements: ValueType) -> bool:
    """Return whether all NA of a Series are equal. A missing string may be None or NaN."""
    return not (elements.is_nullable and elements.element in ("character", None))


def get_vector_length(value_type: ValueType) -> Size | None:
    """Return the length of a vector, if it is known."""
    return value_type.length if value_type.is_vector else None


def infer_common_length(values: Sequence[Expression]) -> Size | None:
    """Return the length to which the tidyverse recycles `values`."""
    lengths = [get_vector_length(value.type) for value in values]
    others = [length for length in lengths if not ONE.is_equal(length)]
    return find_common_size(others) if others else ONE


def infer_common_elements(context: Context, values: Sequence[Expression]) -> ValueType:
    """Return the type of the elements that are chosen among `values`."""
    types = [infer_helper_elements(value.type) for value in values if not is_na_literal(value)]
    kinds = {item.element for item in types}
    if not types:
        return make_type(Form.ARRAY, "logical")
    if None in kinds or ("Date" in kinds and len(kinds) > 1):
        return NATIVE
    elements = join_elements(context, types)
    return elements.make_nullable() if len(types) < len(values) else elements


def infer_vector_type(
    elements: ValueType, length: Size | None, name_sources: Sequence[Expression] = ()
) -> ValueType:
    """Return the type of a vector of `elements`, which may take names from `name_sources`."""
    is_array = all(is_unnamed(source.type) or is_na_constant(source) for source in name_sources)
    return elements.to_form(Form.ARRAY if is_array else Form.VECTOR, length)


def is_na_constant(value: Expression) -> bool:
    """Return whether `value` is `NA` or `NA_character_`."""
    operands = value.operands[1:] if value.type.element == "character" else (value,)
    return len(operands) == 1 and is_na_literal(operands[0])


def make_tibble_type(context: Context, parts: dict[str, ValueType]) -> ValueType:
    """Return the type of a new tibble with any number of rows and exactly the columns `parts`."""
    length = context.symbols.create_size()
    return ValueType(
        Form.FRAME,
        length=length,
        width=Size.from_constant(len(parts)),
        index=length,
        has_names=False,
        parts=parts,
        is_complete=True,
        r_class="tibble",
    )
