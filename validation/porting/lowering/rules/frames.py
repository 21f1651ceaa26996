"""The construction of data frames and tables."""

import math
import re

from pysml._rlang.syntax import Call, deparse

from ... import ir
from ...analysis.types import (
    MATRIX_FORMS,
    ONE,
    Form,
    Size,
    ValueType,
    make_type,
)
from ...ir import Expression
from ..context import Context
from ..conversions import (
    infer_helper_elements,
    to_array,
    to_float,
)
from ..errors import Unsupported
from ..formulas import lower_model_input
from ..registry import RULES, SPECIAL_FORMS, CallSite, match_call, register
from ..sizes import find_common_size, is_unnamed

_SYNTACTIC_NAME = re.compile(r"[A-Za-z][\w.]*")
_MAX_NAMED_COLUMNS = 100
_MAX_COLUMN_NAME_LENGTH = 60  # R deparses longer code in several lines.


@register(RULES, "data.frame")
def lower_data_frame(site: CallSite) -> Expression:
    """Lower `data.frame`, or `cbind` with a data frame."""
    context, makes_factors = site.context, site.get_flag("stringsAsFactors")
    columns = _infer_columns(site)
    _label_columns(site)
    if columns is None or makes_factors is None or not site.has_options_only("stringsAsFactors"):
        length = context.symbols.create_size(
            min((v.type.minimum_length for v in site.values), default=0)
        )
        return site.call_helper(
            ValueType(Form.FRAME, length=length, index=context.symbols.create_size())
        )
    types = [value.type for value in site.values]
    common_size = find_common_size([item.length for item in columns.values() if not item.is_scalar])
    length = common_size or (
        ONE if types and all(t.is_scalar for t in types) else context.symbols.create_size()
    )
    has_default_rows = all(map(is_unnamed, types))
    has_numbered_rows = all(
        is_unnamed(t) or (t.form is Form.FRAME and t.has_names is False) for t in types
    )
    frame_type = ValueType(
        Form.FRAME,
        length=length,
        width=Size.from_constant(len(columns)),
        index=length if has_default_rows else context.symbols.create_size(),
        has_names=False if has_numbered_rows else None,
        parts={name: _infer_column(item, makes_factors) for name, item in columns.items()},
        is_complete=True,
    )
    if makes_factors or not (
        has_default_rows and common_size and all(map(_is_plain_column, types))
    ):
        return site.call_helper(frame_type)
    items = dict(zip(columns, map(_to_frame_column, site.values), strict=True))
    parts = {name: item.to_form(Form.SERIES) for name, item in columns.items()}
    return ir.build_call("pd.DataFrame", ir.build_dict(items)).with_type(
        frame_type.update(parts=parts)
    )


def _infer_columns(site: CallSite) -> dict[str, ValueType] | None:
    """Return the type of each column before recycling, if all their names are known."""
    pairs: list[tuple[str, ValueType]] = []
    for node, (keyword, value) in zip(site.list_dot_nodes(), site.dots, strict=True):
        old = value.type
        if old.is_vector:
            pairs.append((keyword or deparse(node), old))
        elif old.form is Form.FRAME and old.is_complete and not keyword:
            pairs += (
                (name, part.to_form(Form.SERIES, old.length)) for name, part in old.parts.items()
            )
        elif site.name == "data.frame" and (names := _name_matrix_columns(keyword, old)):
            pairs += ((name, old.to_form(Form.ARRAY, old.length)) for name in names)
        else:
            return None
    is_valid = all(_SYNTACTIC_NAME.fullmatch(name) for name, _ in pairs)
    return dict(pairs) if is_valid and len(dict(pairs)) == len(pairs) else None


def _label_columns(site: CallSite) -> None:
    """R names a column without a tag after the text of its argument."""
    for index, node in enumerate(site.list_dot_nodes()):
        keyword, value = site.dots[index]
        if not keyword and value.type.is_vector:
            site.dots[index] = deparse(node), value
        elif not keyword and value.type.form not in (Form.FRAME, Form.NULL, Form.NAMED_MATRIX):
            site.dots[index] = "", ir.build_call("base.Deparsed", deparse(node), value)


def _infer_column(vector: ValueType, makes_factors: bool) -> ValueType:
    if makes_factors and vector.element == "character":
        return make_type(Form.SERIES, "factor", vector.is_nullable)
    return infer_helper_elements(vector).to_form(Form.SERIES)


def _is_plain_column(vector: ValueType) -> bool:
    is_text = vector.element in ("factor", "character") and not (
        vector.is_scalar and vector.is_nullable
    )
    return vector.is_vector and (vector.is_number or is_text)


def _name_matrix_columns(keyword: str, matrix: ValueType) -> list[str]:
    """Return the names that `data.frame` gives to the columns of a matrix, if they are known."""
    width = matrix.width.offset if matrix.width and matrix.width.symbol is None else 0
    if matrix.form is not Form.MATRIX or not 1 < width <= _MAX_NAMED_COLUMNS:
        return []
    return [f"{keyword}.{k}" if keyword else f"X{k}" for k in range(1, width + 1)]


def _to_frame_column(value: Expression) -> Expression:
    old = value.type
    if old.form is Form.SERIES:
        return value if old.index and old.index.is_equal(old.length) else to_array(value)
    if value.items and (
        old.element == "character" or any(i.type.storage == "float" for i in value.items)
    ):
        return ir.build_list(value.items)
    return to_float(value) if old.element == "double" else value


@register(RULES, "table")
def lower_table(site: CallSite) -> Expression:
    """R labels the axes with the arguments that are variables."""
    if len(site.dots) > 2:
        raise Unsupported("pandas has no table with three axes")
    if "dnn" in site.arguments:
        return site.call_helper()
    pairs = zip(site.list_dot_nodes(), site.dots, strict=True)
    labels = [keyword or getattr(node, "name", "") for node, (keyword, _) in pairs]
    are_vectors = all(value.type.is_vector for value in site.values)
    if are_vectors and all(label.isidentifier() for label in labels):
        site.dots = list(zip(labels, site.values, strict=True))
    elif any(labels) and (are_vectors or len(labels) > 1):
        site.dots = [("", value) for value in site.values]
        site.arguments["dnn"] = ir.build_list(labels)
    return site.call_helper()


@register(RULES, "as.data.frame")
def lower_as_data_frame(site: CallSite) -> Expression:
    old = site.first.type
    if old.form is Form.FRAME and site.has_only(1):
        return site.call_helper(old.update(r_class="")) if old.r_class else site.first
    if old.is_vector:
        return _lower_single_column(site)
    return site.call_helper(ValueType(Form.FRAME))


def _lower_single_column(site: CallSite) -> Expression:
    """R names the column after the argument's code. A vector with names may be a table."""
    name = deparse(site.node.arguments[0])
    if (
        not (site.has_only(1) and is_unnamed(site.first.type))
        or len(name) > _MAX_COLUMN_NAME_LENGTH
    ):
        raise Unsupported("the vector may be a table, or R may shorten the column's name")
    column = ir.build_call("base.Named", name, site.first)
    frame_type = ValueType(Form.FRAME, parts={name: _infer_column(site.first.type, False)})
    return ir.build_call("base.data_frame", column, check_names=False).with_type(frame_type)


@register(RULES, "merge")
def lower_merge(site: CallSite) -> Expression:
    return site.call_helper(ValueType(Form.FRAME))


@register(RULES, "expand.grid")
def lower_expand_grid(site: CallSite) -> Expression:
    if site.arguments or not all(keyword and value.type.is_vector for keyword, value in site.dots):
        return site.call_helper(ValueType(Form.FRAME))
    parts = {name: _infer_column(value.type, makes_factors=True) for name, value in site.dots}
    length = site.context.symbols.create_size(math.prod(v.type.minimum_length for v in site.values))
    frame_type = ValueType(Form.FRAME, has_names=False, parts=parts, is_complete=True)
    return site.call_helper(
        frame_type.update(length=length, index=length, width=Size.from_constant(len(parts)))
    )


@register(RULES, "na.omit")
def lower_na_omit(site: CallSite) -> Expression:
    value, old, symbols = site.first, site.first.type, site.context.symbols
    if old.form is not Form.FRAME:
        return site.call_helper()
    parts = {
        name: part.update(is_nullable=False) if part.element != "logical" else part
        for name, part in old.parts.items()
    }
    result_type = old.update(
        parts=parts, length=symbols.create_size(), index=symbols.create_size(), identity=None
    )
    return ir.build_method(value, "dropna").with_type(result_type)


@register(RULES, "complete.cases duplicated")
def lower_row_test(site: CallSite) -> Expression:
    old = site.first.type
    has_rows = old.is_vector or old.form in (Form.FRAME, *MATRIX_FORMS)
    return site.call_helper(
        make_type(Form.ARRAY, "logical", False, length=old.length if has_rows else None)
    )


@register(SPECIAL_FORMS, "xtabs")
def lower_xtabs(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "formula", "data")
    data = context.lower(matched["data"]) if "data" in matched else None
    if data is None or data.type.form is not Form.FRAME:
        raise Unsupported("the data may not be a data frame")
    model_input = lower_model_input(context, matched["formula"], data)
    return ir.build_call("stats.xtabs", model_input.formula, model_input.data)
