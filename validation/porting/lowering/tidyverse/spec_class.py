"""The class "spec_tbl_df" of readr's tables, which only some verbs keep."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.types import Form
from ...ir import Expression
from ..context import Context
from .calls import get_call_key

READERS = ("read_csv", "read_csv2", "read_tsv", "read_delim", "read_table")
# These give their result the class of their first argument. Every other verb gives a plain tibble.
_CLASS_KEEPING_VERBS = {
    *("filter", "arrange", "count", "add_count", "ungroup", "rename", "rename_with", "top_n"),
    *("slice", "slice_head", "slice_tail", "slice_min", "slice_max", "slice_sample", "sample_n"),
    *("sample_frac", "left_join", "inner_join", "right_join", "full_join", "semi_join"),
    *("anti_join", "cross_join", "bind_rows", "bind_cols", "union", "union_all", "intersect"),
    *("setdiff", "add_row", "add_column", "rownames_to_column", "rowid_to_column", "replace_na"),
}


def adjust_spec_class(context: Context, node: Call, value: Expression) -> Expression:
    """Give the `value` of the pipeline `node` R's class, if the script may observe it.

    In Python, every operation on a `base.SpecTibble` returns a plain tibble.
    """
    facts = context.facts
    is_observed = id(node) in facts.classified_ids and not facts.called_names.isdisjoint(READERS)
    if not is_observed or value.type.form not in (Form.FRAME, Form.NATIVE):
        return value
    source: Node = node
    while isinstance(source, Call) and _get_name(context, source) in _CLASS_KEEPING_VERBS:
        source = source.arguments[0]
    if isinstance(source, Name):
        call = ir.build_call("readr.copy_spec_class", value, context.lower(source))
    elif _get_name(context, source) in READERS:
        call = ir.build_call("base.SpecTibble", value)
    elif _may_have_spec_class(value):  # A verb such as `as_tibble` left no step.
        call = ir.build_method(value, "copy")
    else:
        return value
    return call.with_type(value.type, printed=value.printed or value).as_view(value)


def _get_name(context: Context, node: Node) -> str:
    """Return the name of the package function that `node` calls, or else ""."""
    return get_call_key(context, node).partition("::")[2]


def _may_have_spec_class(value: Expression) -> bool:
    callees = (ir.build_name(f"readr.{name}") for name in (*READERS, "copy_spec_class"))
    return value.is_name or value.operands[0] in (*callees, ir.build_name("base.SpecTibble"))
