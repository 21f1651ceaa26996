"""dplyr's joins and set operations."""

from dataclasses import dataclass

from pysml._rlang.syntax import Call, Node
from pysml.r.dplyr._joins import name_joined_columns

from ... import ir
from ...analysis.scopes import DOTS, get_string, is_call
from ...analysis.types import NATIVE, NUMERIC_ELEMENTS, Form, ValueType
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..masks import BOOLEAN
from ..registry import list_arguments, match_call
from .calls import get_flag, get_function_name
from .data_masks import DataMask
from .frames import (
    ANY_COLUMN,
    Relation,
    lower_relation,
    register_table_rule,
    register_verb,
    to_relation,
)
from .selection import build_names
from .table_calls import (
    Parts,
    RowNames,
    build_result,
    call_table_function,
    get_quoted_name,
    get_strings,
    has_numbered_rows,
    infer_common_column,
    lower_options,
    lower_value,
)
from .vector_calls import has_one_na

KeyPairs = list[tuple[str, str]]
_DEFAULT_SUFFIXES = [".x", ".y"]


@dataclass(frozen=True)
class Join:
    """The operands of a join. `keys` has the name of each key in both tables, if that is known."""

    left: Relation
    right: Expression
    by: Expression | None
    keys: KeyPairs | None

    @classmethod
    def from_arguments(cls, context: Context, matched: dict[str, Node]) -> "Join":
        left = lower_relation(context, matched.get("x"))
        right = lower_relation(context, matched.get("y")).frame
        if "by" in matched and (keys := _read_keys(matched["by"])):
            is_renamed = any(x_name != y_name for x_name, y_name in keys)
            by = ir.build_dict(dict(keys)) if is_renamed else build_names(list(dict(keys)))
            return cls(left, right, by, keys)
        value = lower_options(context, matched, "by").get("by")
        if value and value.type.form is not Form.NULL:
            names = get_strings(value) if value.type.form is not Form.SERIES else None
            return cls(left, right, value, [(name, name) for name in names] if names else None)
        common = [(name, name) for name in left.type.parts if name in right.type.parts]
        return cls(
            left, right, None, common if left.type.is_complete and right.type.is_complete else None
        )

    def list_arguments(self) -> list[tuple[str, Expression]]:
        return [("", self.right), *([("by", self.by)] if self.by else [])]

    def list_key_types(self) -> list[tuple[ValueType, ValueType]]:
        x, y = self.left.type.parts, self.right.type.parts
        return [(x.get(a, ANY_COLUMN), y.get(b, ANY_COLUMN)) for a, b in self.keys or ()]


def _read_keys(node: Node) -> KeyPairs | None:
    """Return the keys that `c("a", b = "c")` or `join_by(a, b == c)` writes out."""
    if is_call(node, "c"):
        names = [(keyword, get_string(item) or "") for keyword, item in list_arguments(node)]
        return (
            [(keyword or name, name) for keyword, name in names]
            if all(name for _, name in names)
            else None
        )
    if not is_call(node, "join_by", "dplyr::join_by"):
        return None
    sides = (item.arguments if is_call(item, "==") else (item, item) for item in node.arguments)
    return [(get_quoted_name(left), get_quoted_name(right)) for left, right in sides]


@register_verb(
    "dplyr::left_join dplyr::inner_join dplyr::right_join dplyr::full_join dplyr::cross_join"
)
def lower_join(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    matched, others = match_call(node, "x", "y", "by", DOTS, "suffix", "keep", "relationship")
    if others:
        raise Unsupported("an argument is not covered")
    join = Join.from_arguments(context, matched)
    options, keeps_keys = (
        lower_options(context, matched, "suffix", "keep"),
        get_flag(context, matched.get("keep")),
    )
    suffixes = get_strings(options["suffix"]) if "suffix" in options else _DEFAULT_SUFFIXES
    merged = [] if keeps_keys or name == "cross_join" else join.keys
    x, y, parts = join.left.type, join.right.type, Parts()
    is_complete = x.is_complete and y.is_complete
    if merged is None or suffixes is None or len(suffixes) != 2:
        is_complete = False
    else:
        x_names, y_names = name_joined_columns(list(x.parts), list(y.parts), merged, suffixes)
        parts = _infer_columns(context, join, name, merged, x_names, y_names)
        has_single_suffixes = all(
            new in (old, old + suffix)
            for names, suffix in zip((x_names, y_names), suffixes, strict=True)
            for old, new in names.items()
        )
        if name == "left_join" and is_complete and has_single_suffixes and _is_merge(join, merged):
            arguments = {"how": "left", "on": build_names(list(dict(merged)))}
            if any(old != new for old, new in (*x_names.items(), *y_names.items())):
                arguments["suffixes"] = ir.build_tuple(*suffixes)
            call = join.left.call_method("merge", join.right, **arguments)
            length = context.symbols.create_size(x.minimum_length)
            return build_result(context, join.left, call, parts, True, length=length)
    pairs = [*join.list_arguments(), *options.items()]
    return call_table_function(context, join.left, f"dplyr.{name}", pairs, parts, is_complete)


def _is_merge(join: Join, merged: KeyPairs) -> bool:
    """Return whether pandas' left `merge` equals R's. It would hold NA and bools as objects."""
    has_same_names = bool(merged) and all(x_name == y_name for x_name, y_name in merged)
    can_be_missing = all(p.element not in ("logical", None) for p in join.right.type.parts.values())
    keeps_key_types = all(
        x.element == y.element and x.element in ("integer", "double", "character")
        for x, y in join.list_key_types()
    )
    return has_same_names and can_be_missing and keeps_key_types and not join.left.is_marked


def _infer_columns(
    context: Context,
    join: Join,
    function: str,
    merged: KeyPairs,
    x_names: dict[str, str],
    y_names: dict[str, str],
) -> Parts:
    """A column's name is known only if the other table has no unknown column to collide with."""
    x, y, parts = join.left.type, join.right.type, Parts()
    for table, other, names, nullable_functions in (
        (x, y, x_names, ("right_join", "full_join")),
        (y, x, y_names, ("left_join", "full_join")),
    ):
        for old, new in names.items():
            if other.is_complete and (table.is_complete or old == new):
                part = table.parts[old]
                parts[new] = part.make_nullable() if function in nullable_functions else part
    for x_name, y_name in merged:
        sources = [x.parts.get(x_name, ANY_COLUMN), y.parts.get(y_name, ANY_COLUMN)]
        parts[x_name] = infer_common_column(context, sources)
    return parts


@register_verb("dplyr::semi_join dplyr::anti_join")
def lower_filtering_join(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    join = Join.from_arguments(context, match_call(node, "x", "y", "by")[0])
    left, old = join.left, join.left.type
    if not (has_numbered_rows(old) and left.has_plain_groups and _is_membership_test(join)):
        pairs = join.list_arguments()
        return call_table_function(
            context, left, f"dplyr.{name}", pairs, old.parts, old.is_complete, RowNames.STRINGS_KEPT
        )
    ((x_name, y_name),) = join.keys or []
    mask = DataMask.for_frame(context, old, left.frame if left.frame.is_name else None)
    column = ir.build_subscript(mask.variable, x_name)
    test = ir.build_method(column, "isin", ir.build_subscript(join.right, y_name))
    test = ir.build_unary("~", test) if name == "anti_join" else test
    return left.filter_rows(context, mask.variable, test)


def _is_membership_test(join: Join) -> bool:
    """Return whether pandas' `isin` matches the only key as R does."""
    if len(types := join.list_key_types()) != 1:
        return False
    kinds = {key.element for key in types[0]}
    is_text = kinds == {"character"} and any(map(has_one_na, types[0]))
    return is_text or kinds <= set(NUMERIC_ELEMENTS)


@register_table_rule(
    " ".join(
        f"{package}::{name}"
        for package in ("dplyr", "generics", "lubridate")
        for name in ("union", "intersect", "setdiff", "setequal", "union_all")
    ),
)
def lower_set_operation(context: Context, node: Call) -> Expression:
    name = get_function_name(node)
    matched, _ = match_call(node, "x", "y")
    if len(matched) < 2:
        raise Unsupported("an operand is missing")
    x, y = (lower_value(context, matched[key]) for key in ("x", "y"))
    module = "base" if x.type.is_vector and name != "union_all" else "dplyr"
    if name == "setequal" or x.type.form is not Form.FRAME:
        result_type = BOOLEAN if name == "setequal" else NATIVE
        return ir.build_call(f"{module}.{name}", x, y).with_type(result_type).as_view(x, y)
    left = to_relation(x)
    parts = {
        key: infer_common_column(context, [part, y.type.parts.get(key, ANY_COLUMN)])
        for key, part in x.type.parts.items()
    }
    if name.startswith("union") and not has_numbered_rows(y.type):
        left = left.update(has_names=None)
    return call_table_function(
        context, left, f"dplyr.{name}", [("", y)], parts, x.type.is_complete, RowNames.STRINGS_KEPT
    ).finish()
