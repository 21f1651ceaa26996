"""A data frame between two verbs of a pipeline, and the rules that take and return one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call, iterate_calls
from ...analysis.types import NATIVE, UNGROUPED, Form, Grouping, Size, ValueType
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, Pairs, SpecialForm, build_variadic_pairs
from .calls import get_call_key
from .spec_class import adjust_spec_class

TIBBLE = "tibble"
ANY_COLUMN = ValueType(Form.SERIES)
# The `r_class` of a tibble that Python holds as any DataFrame, because no use depends on its class.
_TIBBLE_DATA = "tibble data"
_CLASS_IGNORING_FUNCTIONS = ("$", "print", "ggplot", "kable", "nrow", "ncol", "names", "dim")
_UNKNOWN_FRAME = ValueType(Form.FRAME, grouping=None)


@dataclass(frozen=True)
class Relation:
    """A data frame whose class, grouping and row numbers Python adopts only where they matter.

    Attributes
    ----------
    frame : Expression
        A DataFrame with R's cells. Its type has R's class and grouping, and Python's index.
    has_class : bool
        Whether Python's object has R's class and grouping. Otherwise it has no grouping.
    is_class_known : bool
        Whether the type's `r_class` holds.
    has_stale_index : bool
        Whether R has renumbered the rows, and Python has not.
    """

    frame: Expression
    has_class: bool = True
    is_class_known: bool = True
    has_stale_index: bool = False

    @property
    def type(self) -> ValueType:
        return self.frame.type

    @property
    def keys(self) -> tuple[str, ...] | None:
        """The names of the grouping's columns, if they are known."""
        return self.type.grouping.names if self.type.grouping else None

    @property
    def has_plain_groups(self) -> bool:
        """Whether the groups are known, and are those of the rows that exist."""
        return self.type.grouping is not None and not self.type.grouping.keeps_empty

    @property
    def is_marked(self) -> bool:
        """Whether Python's object may be a `GroupedTibble`."""
        return self.has_class and self.keys != ()

    def update(self, frame: Expression | None = None, **changes: Any) -> "Relation":
        """Return the relation with the code `frame`, and `changes` to its type."""
        frame_type = self.type.update(identity=None, **changes)
        return replace(self, frame=(frame or self.frame).with_type(frame_type))

    def set_columns(
        self, frame: Expression, parts: Mapping[str, ValueType], is_complete: bool
    ) -> "Relation":
        """Return the relation with the code `frame`, which has the columns `parts`."""
        width = Size.from_constant(len(parts)) if is_complete else None
        return self.update(frame, parts=dict(parts), is_complete=is_complete, width=width)

    def forget_columns(self) -> "Relation":
        """Return the relation after a verb that computes or drops any columns but the keys."""
        reject_list_columns(self.type)
        return self.set_columns(self.frame, dict.fromkeys(self.keys or (), ANY_COLUMN), False)

    def set_rows(
        self, context: Context, frame: Expression, length: Size | None = None
    ) -> "Relation":
        """Return the relation with the code `frame`, which selects rows and keeps their labels."""
        create_size = context.symbols.create_size
        result = self.update(frame, length=length or create_size(), index=create_size())
        is_numbered = self.type.has_names is False or self.type.r_class == TIBBLE
        return replace(result, has_stale_index=self.has_stale_index or is_numbered)

    def filter_rows(self, context: Context, variable: Expression, test: Expression) -> "Relation":
        """Keep the rows for which `test` is true. In it, `variable` stands for the frame."""
        container = self.frame
        if variable != container:
            container = ir.build_attribute(container, "loc")
            test = ir.build_lambda([variable.detail], test)
        return self.set_rows(context, ir.build_subscript(container, test).as_view(self.frame))

    def call_method(self, name: str, /, *arguments: Any, **keywords: Any) -> Expression:
        return ir.build_method(self.frame, name, *arguments, **keywords)

    def call_function(self, function: str, pairs: Pairs) -> Expression:
        """Build `function(frame, ...)`, as a step of the method chain if there is one."""
        if self.frame.is_name or "func" in dict(pairs):
            return ir.build_general_call(function, [("", self.frame), *pairs])
        method = ir.build_attribute(self.frame, "pipe")
        return ir.build_general_call(method, [("", ir.build_name(function)), *pairs])

    def mark_groups(self) -> "Relation":
        """Give Python's object the grouping, which the functions of `pysml.r.dplyr` follow."""
        if self.has_class or not (grouping := self.type.grouping) or not grouping.names:
            return self
        pairs = [("", ir.to_expression(name)) for name in grouping.names]
        pairs += [("_drop", ir.to_expression(False))] * grouping.keeps_empty
        return Relation(
            self.update(
                self.call_function("dplyr.group_by", pairs), has_names=False, index=None
            ).frame
        )

    def call_verb(self, name: str, dots: Pairs, /, **options: Expression | None) -> "Relation":
        """Apply the function `name` of `pysml.r.dplyr`. The result has the same type."""
        marked = self.mark_groups()
        given = [(key, value) for key, value in options.items() if value is not None]
        pairs = [*build_variadic_pairs(dots, list(options)), *given]
        return marked.update(marked.call_function(f"dplyr.{name}", pairs))

    def call_row_verb(
        self, context: Context, name: str, dots: Pairs, /, **options: Expression | None
    ) -> "Relation":
        """Apply a function of `pysml.r.dplyr` that selects rows and renumbers them."""
        result = self.call_verb(name, dots, **options)
        is_stale = result.has_stale_index and result.type.has_names is not False
        return replace(result.set_rows(context, result.frame), has_stale_index=is_stale)

    def finish(self, needs_class: bool = True) -> Expression:
        """Return R's value. Its `relaxed` form may lack the class and the row numbers."""
        result = self.mark_groups()
        if result.has_stale_index:
            frame = result.call_method("reset_index", drop=True)
            result = result.update(frame, has_names=False, index=None)
        if not result.has_class and needs_class:
            result = result.update(result.call_function("base.Tibble", []))
        elif not result.has_class:
            result = result.update(r_class=_TIBBLE_DATA)
        value_type = result.type if self.is_class_known else NATIVE
        relaxed = self.frame if self.frame != result.frame else None
        return result.frame.with_type(value_type, printed=relaxed)


Verb = Callable[[Context, Call], Relation]
_VERBS: dict[str, Verb] = {}


def register_verb(names: str) -> Callable[[Verb], Verb]:
    """Return a decorator that makes a function the rule for the verbs `names`."""

    def add_verb(verb: Verb) -> Verb:
        _VERBS.update(dict.fromkeys(names.split(), verb))
        SPECIAL_FORMS.update(dict.fromkeys(names.split(), _lower_pipeline))
        return verb

    return add_verb


def register_table_rule(names: str) -> Callable[[SpecialForm], SpecialForm]:
    """Return a decorator that enters a rule whose result may or may not be a data frame."""

    def add_rule(rule: SpecialForm) -> SpecialForm:
        def lower_call(context: Context, node: Call) -> Expression:
            return adjust_spec_class(context, node, rule(context, node))

        SPECIAL_FORMS.update(dict.fromkeys(names.split(), lower_call))
        return rule

    return add_rule


def get_list_columns(frame: ValueType) -> dict[str, ValueType]:
    """Return the columns whose cells are data frames, models or other objects."""
    return {name: part for name, part in frame.parts.items() if part.form is Form.LIST}


def reject_list_columns(frame: ValueType) -> None:
    """Columns of lists exist only between the verbs of one pipeline that can handle them."""
    if names := list(get_list_columns(frame)):
        raise Unsupported(f"the column {names[0]} is a list")


def lower_relation(context: Context, node: Node | None, allows_lists: bool = False) -> Relation:
    """Lower the data argument of a verb."""
    if node is None:
        raise Unsupported("the verb has no data")
    if isinstance(node, Call) and (verb := _VERBS.get(get_call_key(context, node))):
        relation = _apply_verb(context, node, verb)
        if not allows_lists:
            reject_list_columns(relation.type)
        return relation
    return to_relation(context.lower(node))


def to_relation(value: Expression) -> Relation:
    """Return the relation of R's `value`, which must be a data frame."""
    value_type = value.type
    if value_type.may_hold_handle() or value_type.form not in (Form.FRAME, Form.NATIVE):
        raise Unsupported("the data may not be a data frame")
    if value_type.form is Form.NATIVE:
        return Relation(value.with_type(_UNKNOWN_FRAME), is_class_known=False)
    grouping = value_type.grouping
    if grouping and not value_type.parts.keys() >= set(grouping.names):
        value_type = value_type.update(grouping=None)
    if value_type.r_class == _TIBBLE_DATA:
        return Relation(value.with_type(value_type.update(r_class=TIBBLE)), has_class=False)
    return Relation(value.with_type(value_type))


def set_grouping(relation: Relation, grouping: Grouping) -> Relation:
    """Return `relation` as a tibble with `grouping`, which Python's object may not have yet."""
    if relation.is_marked:
        relation = relation.update(relation.call_function("dplyr.ungroup", []))
    is_tibble = relation.has_class and relation.is_class_known and relation.type.r_class == TIBBLE
    grouping = grouping if grouping.names else UNGROUPED
    result = Relation(
        relation.update(r_class=TIBBLE, grouping=grouping).frame,
        has_class=is_tibble and not grouping.names,
        has_stale_index=relation.has_stale_index or not (is_tibble or _has_default_index(relation)),
    )
    # Such groups outlive their rows, so they cannot be formed later.
    return result.mark_groups() if grouping.keeps_empty else result


def _has_default_index(relation: Relation) -> bool:
    return relation.type.index is not None and relation.type.index.is_equal(relation.type.length)


def _apply_verb(context: Context, node: Call, verb: Verb) -> Relation:
    if Name(DOTS) in node.arguments:
        raise Unsupported("the verb's arguments are the function's dots")
    for call in (call for argument in node.arguments[1:] for call in iterate_calls(argument)):
        if call.function == ":=" or (call.function == "!" and is_call(call.arguments[0], "!")):
            raise Unsupported("it computes code with rlang's operators")
    return verb(context, node)


def _lower_pipeline(context: Context, node: Call) -> Expression:
    root, name = context.root_node, ""
    if is_call(root, "<-") and root.arguments[1] is node and isinstance(root.arguments[0], Name):
        name = root.arguments[0].name
    value = lower_relation(context, node).finish(not name or _is_class_observed(context, name))
    return adjust_spec_class(context, node, value)


def _is_class_observed(context: Context, name: str) -> bool:
    """Return whether the variable `name` has a use in which a tibble differs from a data frame."""
    verbs = (key.rpartition(":")[2] for key in _VERBS)
    functions = context.facts.receiving_functions.get(name, set())
    return not functions <= {*verbs, *_CLASS_IGNORING_FUNCTIONS, "<-", "pull"}
