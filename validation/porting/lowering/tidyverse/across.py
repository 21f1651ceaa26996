"""`across` and its relatives, which apply functions to a selection of columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r.dplyr._across import format_across_name, list_across_results

from ... import ir
from ...analysis.joins import join_all
from ...analysis.scopes import DOTS, get_parameters, get_string, is_call, list_read_names
from ...analysis.types import Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, list_arguments, match_call, register
from .calls import get_call_key
from .column_functions import build_unary_function
from .data_masks import MASK_VARIABLE, DataMask
from .selection import Selection, lower_selector

Assignments = list[tuple[str, Node]]
_MAX_EXPANDED_COUNT = 4  # More columns read better as one call of `dplyr.across`.
# The arguments of an `across` that stands for a scoped verb such as `mutate_at`.
INCLUDES_KEYS, IS_SCOPED = "includes_keys", "is_scoped"
_COLUMN = "\0column"


@dataclass(frozen=True)
class Across:
    """A call of `across`. `functions` are by label, and `template` gives the results' names."""

    node: Call
    selection: Selection
    functions: dict[str, Node]
    extra_arguments: Sequence[tuple[str, Node]]
    template: str
    is_scoped: bool = False

    @classmethod
    def from_call(
        cls, context: Context, frame: ValueType, keys: Sequence[str] | None, node: Call
    ) -> "Across":
        """`keys` are those of the grouping, which `across` does not select."""
        options = "_names", INCLUDES_KEYS, IS_SCOPED
        matched, extra_arguments = match_call(node, "_cols", "_fns", DOTS, *options)
        keys = () if INCLUDES_KEYS in matched and keys else keys
        parts = {name: part for name, part in frame.parts.items() if name not in (keys or ())}
        candidates = frame.update(parts=parts, is_complete=frame.is_complete and keys is not None)
        selection = lower_selector(
            context, candidates, matched.get("_cols", Call.from_arguments("everything"))
        )
        function, template = matched.get("_fns", Name("(")), "{.col}"
        functions = {"1": function}
        if is_call(function, "list", "c"):
            functions = {
                key or str(k): item for k, (key, item) in enumerate(list_arguments(function), 1)
            }
            template = "{.col}_{.fn}"
        if "_names" in matched:
            template = get_string(matched["_names"]) or "{"
        if "{" in format_across_name(template, "", "") or ".unpack" in node.keywords:
            raise Unsupported("the names of the results are computed")
        is_scoped = IS_SCOPED in matched and template != "{.col}"
        return cls(node, selection, functions, extra_arguments, template, is_scoped)

    def list_results(self) -> Sequence[tuple[str, str, str]] | None:
        """Return the name, the column and the function's label of each result, if known."""
        if (columns := self.selection.names) is None:
            return None
        labels = tuple(self.functions)
        return list_across_results(self.template, tuple(columns), labels, self.is_scoped)

    def build_application(self, context: Context, label: str, column: str) -> Node:
        """Return the code that applies the function with `label` to `column`."""
        key = id(self.node), "across", label, column
        return context.synthesize(
            key, lambda: apply_function(self.functions[label], Name(column), self.extra_arguments)
        )

    def expand(
        self, context: Context, max_count: float = _MAX_EXPANDED_COUNT
    ) -> Assignments | None:
        """Return one assignment for each result, if they are few and can be made in sequence."""
        results = self.list_results()
        if results is None or len(results) > max_count:
            return None
        assignments = [
            (name, self.build_application(context, label, column))
            for name, column, label in results
        ]
        for index, (name, _) in enumerate(assignments):
            if any(name in list_read_names(node) for _, node in assignments[index + 1 :]):
                return None
        return assignments

    def lower(self, mask: DataMask) -> tuple[Expression, dict[str, ValueType] | None]:
        """Return the call of `dplyr.across` on a group, and the results' types if known."""
        context, group = mask.context, mask.variable.type
        types = [mask.get_column(name).type for name in self.selection.names or ()]
        column_type = join_all(context.symbols, types) if types else ValueType(Form.ARRAY)
        parameter = context.names.find_free_name("x", "column")
        column = ir.build_name(parameter).with_type(
            column_type.update(length=group.value), aliases=ir.SHARED
        )
        bodies = {}
        for label in self.functions:
            with context.overlay_names({_COLUMN: column}):
                bodies[label] = mask.lower(self.build_application(context, label, _COLUMN))
        functions = {label: build_unary_function(parameter, body) for label, body in bodies.items()}
        is_single = self.template == "{.col}" and len(functions) == 1
        has_default_names = is_single or self.template == "{.col}_{.fn}"
        options: dict[str, object] = {} if has_default_names else {"names": self.template}
        options |= {"is_scoped": True} if self.is_scoped else {}
        callbacks = next(iter(functions.values())) if is_single else ir.build_dict(functions)
        call = ir.build_call(
            "dplyr.across", mask.variable, self.selection.to_selector(), callbacks, **options
        )
        results = self.list_results()
        types_by_name = {name: bodies[label].type for name, _, label in results or ()}
        return call, None if results is None else types_by_name


def apply_function(
    function: Node, column: Name, extra_arguments: Sequence[tuple[str, Node]] = ()
) -> Node:
    """Return new code that applies `function`, which may be a formula or a definition."""
    if function == Name("("):
        return replace(column)
    if is_call(function, "~") and not extra_arguments:
        return _substitute_names(function.arguments[-1], dict.fromkeys((".", ".x", "..1"), column))
    if is_call(function, "function") and not extra_arguments and len(function.arguments) == 2:
        return _substitute_names(
            function.arguments[-1], dict.fromkeys(get_parameters(function), column)
        )
    if not (name := function.name if isinstance(function, Name) else get_string(function)):
        raise Unsupported("the applied function is computed")
    arguments = (column, *(_substitute_names(node, {}) for _, node in extra_arguments))
    return Call(name, arguments, (None, *(key or None for key, _ in extra_arguments)))


def _substitute_names(node: Node, values: Mapping[str, Name]) -> Node:
    if not isinstance(node, Call):
        return replace(values.get(node.name, node) if isinstance(node, Name) else node)
    if node.function in ("function", "<-", "return") or (
        node.function == "~" and len(node.arguments) == 1
    ):
        raise Unsupported("the applied function has scopes or statements of its own")
    if node.function == "{" and len(node.arguments) == 1:
        return _substitute_names(node.arguments[0], values)
    arguments = [_substitute_names(item, values) for item in node.arguments]
    if node.function in ("$", "@"):
        arguments[1] = replace(node.arguments[1])
    return Call(node.function, tuple(arguments), node.keywords)


def expand_row_tests(
    context: Context, frame: ValueType, keys: Sequence[str] | None, node: Node
) -> Node:
    """Replace each `if_any` and `if_all` in `node` with the tests of its columns, if known."""
    names = (name.rpartition(":")[2] for name in list_read_names(node))
    if not isinstance(node, Call) or {"if_any", "if_all"}.isdisjoint(names):
        return node
    key = get_call_key(context, node)
    if key not in ("dplyr::if_any", "dplyr::if_all"):
        arguments = tuple(expand_row_tests(context, frame, keys, item) for item in node.arguments)
        return context.synthesize(
            (id(node), "tests", *map(id, arguments)),
            lambda: Call(node.function, arguments, node.keywords),
        )
    across = Across.from_call(context, frame, keys, node)
    if (results := across.list_results()) is None:
        return node
    tests = [across.build_application(context, label, column) for _, column, label in results]
    operator = "|" if key == "dplyr::if_any" else "&"
    return context.synthesize(
        (id(node), "tests", *map(id, tests)), lambda: _join_tests(operator, iter(tests))
    )


@register(SPECIAL_FORMS, "dplyr::if_any dplyr::if_all")
def lower_row_test(context: Context, node: Call) -> Expression:
    """Lower a test of columns that are only known at run time."""
    if (variable := context.read_variable(MASK_VARIABLE)) is None:
        raise Unsupported(f"{node.function} is outside a verb")
    across = Across.from_call(context, variable.type, None, node)
    if across.template != "{.col}":
        raise Unsupported("it has several functions")
    mask, name = DataMask(context, variable), get_call_key(context, node).replace("::", ".")
    length = variable.type.value if mask.is_group else variable.type.length
    call = ir.build_call(name, *across.lower(mask)[0].operands[1:])
    return call.with_type(make_type(Form.ARRAY, "logical", length=length))


@register(SPECIAL_FORMS, "dplyr::c_across")
def lower_c_across(context: Context, node: Call) -> Expression:
    variable = context.read_variable(MASK_VARIABLE)
    if variable is None or not DataMask(context, variable).is_group:
        raise Unsupported("c_across is outside a verb on rows or groups")
    candidates, matched = variable.type.update(is_complete=False), match_call(node, "cols")[0]
    selectors = [
        lower_selector(context, candidates, item).to_selector() for item in matched.values()
    ]
    return ir.build_call("dplyr.c_across", variable, *selectors)


def _join_tests(operator: str, tests: Iterator[Node]) -> Node:
    result = next(tests, Constant(operator == "&"))
    for test in tests:
        result = Call.from_arguments(operator, result, test)
    return result
