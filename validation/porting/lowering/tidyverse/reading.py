"""readr's functions that read and write files."""

from pysml._rlang.syntax import Call, Node

from ... import ir
from ...analysis.scopes import DOTS, get_string
from ...analysis.types import NULL, Form, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import to_argument
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, list_arguments, match_call, register
from ..rules.environment import declare_column_types, find_traced_table
from .calls import get_function_name
from .frames import TIBBLE, lower_relation
from .spec_class import READERS
from .table_calls import lower_options, lower_value
from .vector_calls import get_vector_length, make_tibble_type

_OPTIONS = (
    "delim",
    "quote",
    "col_names",
    "na",
    "comment",
    "trim_ws",
    "skip",
    "n_max",
    "skip_empty_rows",
)
# These do not change the table. pysml infers the types from all rows.
_IGNORED_OPTIONS = ("show_col_types", "progress", "guess_max", "lazy", "num_threads")
_LETTERS = {
    **{"col_logical": "l", "col_integer": "i", "col_double": "d", "col_number": "n"},
    **{"col_character": "c", "col_factor": "f", "col_date": "D", "col_guess": "?", "col_skip": "_"},
}


@register(SPECIAL_FORMS, " ".join(f"readr::{name}" for name in READERS))
def lower_read_table(context: Context, node: Call) -> Expression:
    name = get_function_name(node)
    leading = ("delim", "quote") if name == "read_delim" else ("col_names", "col_types")
    names = dict.fromkeys(
        ["file", *leading, DOTS, "col_types", "locale", *_OPTIONS, *_IGNORED_OPTIONS]
    )
    matched, others = match_call(node, *names)
    if others or "file" not in matched:
        raise Unsupported("an argument is not covered")
    if not all(table.is_data for table in context.trace.tables):
        raise Unsupported("the table has a column of times")
    file = lower_value(context, matched["file"])
    options = lower_options(context, matched, *_OPTIONS) | _lower_locale(
        context, matched.get("locale")
    )
    if "col_types" in matched:
        options["col_types"] = _lower_column_types(context, matched["col_types"])
    result_type = make_tibble_type(context, {}).update(is_complete=False, width=None)
    if table := find_traced_table(context, READERS):
        result_type, options["column_types"] = declare_column_types(context, table)
        result_type = result_type.update(index=result_type.length, r_class=TIBBLE)
    return ir.build_call(f"readr.{name}", file, **options).with_type(result_type)


def _lower_locale(context: Context, node: Node | None) -> dict[str, Expression]:
    """Return the arguments of `locale()`, which are options of the function in `pysml.r.readr`."""
    if node is None:
        return {}
    if not isinstance(node, Call) or get_function_name(node) != "locale":
        raise Unsupported("the locale is computed")
    matched, others = match_call(node, DOTS, "decimal_mark", "grouping_mark", "encoding")
    options = lower_options(context, matched, "decimal_mark", "encoding")
    if "grouping_mark" in matched:
        decimal_mark = {".": ",", ",": "."}.get(get_string(matched["grouping_mark"]) or "")
        options["decimal_mark"] = ir.to_expression(decimal_mark)
    if others or options.get("decimal_mark") == ir.to_expression(None):
        raise Unsupported("the locale is not covered")
    return options


def _lower_column_types(context: Context, node: Node) -> Expression:
    """Return a string of letters, or a dict of letters and levels by column."""
    if not isinstance(node, Call) or get_function_name(node) not in ("cols", "cols_only", "list"):
        value = lower_value(context, node)
        if value.type.element != "character" and value.type.form is not Form.NULL:
            raise Unsupported("the column types are computed")
        return _check_letters(value)
    pairs = [(key, _lower_collector(context, item)) for key, item in list_arguments(node)]
    if pairs and all(not key and value.is_literal for key, value in pairs):
        return ir.to_expression("".join(value.detail for _, value in pairs))
    if not all(key for key, _ in pairs):
        raise Unsupported("only some column types have names")
    default = {".default": "_"} if get_function_name(node) == "cols_only" else {}
    return ir.build_dict({**dict(pairs), **default})


def _lower_collector(context: Context, node: Node) -> Expression:
    if text := get_string(node):
        return _check_letters(ir.to_expression(_LETTERS.get(f"col_{text}", text)))
    if not isinstance(node, Call) or (name := get_function_name(node)) not in _LETTERS:
        raise Unsupported("a column type is not covered")
    matched, _ = match_call(node, *["levels"] * (name == "col_factor"))
    levels = lower_value(context, matched["levels"]) if matched else None
    if levels is None or levels.type.form is Form.NULL:
        return ir.to_expression(_LETTERS[name])
    return ir.build_list([levels]) if levels.type.is_scalar else to_argument(levels)


def _check_letters(value: Expression) -> Expression:
    if value.is_literal and not set(value.detail or "") <= {*_LETTERS.values(), "-"}:
        raise Unsupported("a column type is not covered")
    return value


@register(SPECIAL_FORMS, "readr::read_lines")
def lower_read_lines(context: Context, node: Call) -> Expression:
    matched, others = match_call(node, "file", "skip", DOTS, "n_max", "progress")
    if others or "file" not in matched:
        raise Unsupported("an argument is not covered")
    file, options = (
        lower_value(context, matched["file"]),
        lower_options(context, matched, "skip", "n_max"),
    )
    result_type = make_type(Form.ARRAY, "character", False, length=context.symbols.create_size())
    return ir.build_call("readr.read_lines", file, **options).with_type(result_type)


@register(SPECIAL_FORMS, "readr::parse_number")
def lower_parse_number(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "x", "na", "locale")
    strings = lower_value(context, matched["x"])
    options = lower_options(context, matched, "na") | _lower_locale(context, matched.get("locale"))
    options.pop("encoding", None)
    result_type = make_type(Form.ARRAY, "double", length=get_vector_length(strings.type))
    return ir.build_call("readr.parse_number", to_argument(strings), **options).with_type(
        result_type
    )


def _match_writer(
    context: Context, node: Call, *options: str
) -> tuple[Node, Node, dict[str, Node]]:
    """Return the value, the file and the options. R's writers return the value."""
    matched, _ = match_call(node, "x", "file", *options, "path")
    file = matched.get("file") or matched.get("path")
    if file is None or "x" not in matched or context.discarded_node is not node:
        raise Unsupported("the script uses the result")
    return matched["x"], file, matched


@register(SPECIAL_FORMS, "readr::write_csv")
def lower_write_csv(context: Context, node: Call) -> Expression:
    data, file, matched = _match_writer(context, node, "na", "append", "col_names")
    relation = lower_relation(context, data)
    options = lower_options(context, matched, "na", "append", "col_names")
    pairs = [("", lower_value(context, file)), *options.items()]
    return relation.call_function("readr.write_csv", pairs).with_type(NULL)


@register(SPECIAL_FORMS, "readr::write_rds")
def lower_write_rds(context: Context, node: Call) -> Expression:
    value, file, _ = _match_writer(context, node, "compress")
    return SPECIAL_FORMS["saveRDS"](context, Call.from_arguments("saveRDS", value, file))


@register(SPECIAL_FORMS, "readr::read_rds")
def lower_read_rds(context: Context, node: Call) -> Expression:
    return SPECIAL_FORMS["readRDS"](context, node)
