"""The tables of translation rules, and the call that a rule receives."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

from pysml._rlang.arguments import match_arguments
from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Name, Node

from .. import ir
from ..analysis.scopes import DOTS, MISSING
from ..analysis.types import NATIVE, TABLE_FORMS, Form, ValueType
from ..ir import Expression
from .context import Context, Sink
from .conversions import to_argument
from .errors import Unsupported

SpecialForm: TypeAlias = Callable[[Context, Call], Expression]
StatementForm: TypeAlias = Callable[[Context, Call, Sink], None]
Rule: TypeAlias = Callable[["CallSite"], Expression]
Entry = TypeVar("Entry")
Pairs: TypeAlias = list[tuple[str, Expression]]

# A key is the name of a function of R's default packages, or else "package::name".
SPECIAL_FORMS: dict[str, SpecialForm] = {}  # These receive their arguments unevaluated.
STATEMENT_FORMS: dict[str, StatementForm] = {}  # These emit statements.
RULES: dict[str, Rule] = {}  # These refine the call of the function in `pysml.r`.
# By generic function, the rules that precede all others. They return None for another class.
METHOD_FORMS: dict[str, list[Callable[[Context, Call], Expression | None]]] = {}
DEFAULT_PACKAGES = ("base", "stats", "utils", "graphics", "grDevices", "methods", "tools")
# The helpers of these take or return 0-based indices, which only their rules convert.
ZERO_BASED_FUNCTIONS = {
    *("which", "which.max", "which.min", "order", "match", "grep", "max.col", "apply", "sweep"),
    *("read.csv", "read.csv2", "read.delim", "read.table"),
}
IGNORED_ARGUMENT = "The argument {} is omitted: it changes no result."
_HELPER_MODULES = ("base", "stats")
_VECTOR_PARAMETERS = ("prob", "probs", "breaks", "labels", "levels", "times", "mu", "dim")
_VECTOR_FUNCTIONS = {"matrix", "factor", "as.factor", "order", "paste", "paste0", "cut", "nchar"}
_VARIADIC_KINDS = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
# R's leading parameters, for the functions whose Python signature has another order or other names.
_R_PARAMETERS = {
    "base.apply": ("X", "MARGIN", "FUN"),
    "base.factor": ("x", "levels", "labels", "exclude", "ordered"),
    "base.format": ("x", "trim", "digits", "nsmall", "justify", "width"),
    "base.grepl": ("pattern", "x", "ignore_case", "perl", "fixed"),
    "base.gsub": ("pattern", "replacement", "x", "ignore_case", "perl", "fixed"),
    "base.outer": ("X", "Y", "FUN"),
    "base.read_table": ("file", "header", "sep", "quote", "dec"),
    "base.sub": ("pattern", "replacement", "x", "ignore_case", "perl", "fixed"),
}
_PYTHON_NAMES = {
    "base.apply": {"X": "x", "MARGIN": "axes", "FUN": "function"},
    "base.outer": {"X": "x", "Y": "y", "FUN": "function"},
}


def register(table: dict[str, Entry], names: str) -> Callable[[Entry], Entry]:
    """Return a decorator that enters a function in `table` under each of `names`."""

    def add_entry(entry: Entry) -> Entry:
        table.update(dict.fromkeys(names.split(), entry))
        return entry

    return add_entry


def get_function_key(context: Context, function: str) -> str:
    """Return the key of `function` in the tables."""
    package, name = context.find_package(function), function.rpartition("::")[2]
    return name if package in (*DEFAULT_PACKAGES, "") else f"{package}::{name}"


@cache
def find_helper(key: str) -> str | None:
    """Return the dotted name of the function in `pysml.r` that stands for an R function."""
    name = to_python_name(key)
    for module in _HELPER_MODULES if "::" not in key else ():
        if name in import_module(f"pysml.r.{module}").__all__:
            return f"{module}.{name}" if callable(load_function(f"{module}.{name}")) else None
    return None


def load_function(path: str) -> Any:
    """Return the object with the dotted `path` in `pysml.r`."""
    module, *attributes = path.split(".")
    if len(attributes) > 1 and attributes[0].startswith("_"):  # No lazy attribute imports it.
        module = f"{module}.{attributes.pop(0)}"
    value: Any = import_module(f"pysml.r.{module}")
    for attribute in attributes:
        value = getattr(value, attribute)
    return value


@cache
def list_parameters(path: str) -> list[str]:
    """Return the parameters of a function in `pysml.r` in R's order, with `DOTS` if variadic."""
    renamed = _PYTHON_NAMES.get(path, {}).values()
    names = [name for name in _list_python_parameters(path) if name not in renamed]
    return list(dict.fromkeys([*_R_PARAMETERS.get(path, ()), *names]))


def has_r_signature(path: str) -> bool:
    """Return whether a function in `pysml.r` has R's parameters, in R's order."""
    return path not in _R_PARAMETERS


@cache
def _list_python_parameters(path: str) -> list[str]:
    parameters = inspect.signature(load_function(path)).parameters.values()
    names = [DOTS if p.kind in _VARIADIC_KINDS else p.name for p in parameters]
    return [name for name in dict.fromkeys(names) if name not in ("self", "ax")]


@cache
def _is_positional(path: str, name: str, position: int) -> bool:
    """Return whether a function in `pysml.r` accepts its parameter `name` at `position`."""
    kind = inspect.signature(load_function(path)).parameters[name].kind
    is_keyword_only = kind is inspect.Parameter.KEYWORD_ONLY
    return not is_keyword_only and _list_python_parameters(path)[position] == name


def list_arguments(call: Call) -> list[tuple[str, Node]]:
    return [(key or "", node) for key, node in zip(call.keywords, call.arguments, strict=True)]


def match_call(call: Call, *parameters: str) -> tuple[dict[str, Node], list[tuple[str, Node]]]:
    """Match the arguments of `call`, and return those by parameter and those in the dots."""
    arguments = list_arguments(call)
    others = [pair for pair in arguments if pair[1] != Name(DOTS)]
    matched, unmatched = match_arguments(parameters, others, DOTS)
    unmatched = [pair for pair in unmatched if pair[1] != MISSING]
    if len(others) < len(arguments):
        dot_ids = {id(node) for _, node in unmatched}
        unmatched = [pair for pair in arguments if pair[1] == Name(DOTS) or id(pair[1]) in dot_ids]
    if unmatched and DOTS not in parameters:
        raise Unsupported(f"{call.function} has an unknown argument")
    return {name: node for name, node in matched.items() if node != MISSING}, unmatched


def lower_dots(context: Context, dots: Sequence[tuple[str, Node]]) -> Pairs:
    """Lower arguments with their R keywords, and forward the function's own dots."""
    pairs: Pairs = []
    for keyword, node in dots:
        if node == Name(DOTS):
            pairs += [("*", ir.build_name("args")), ("**", ir.build_name("kwargs"))]
        else:
            pairs.append((keyword, context.lower(node)))
    return pairs


def build_variadic_pairs(dots: Pairs, reserved_names: Sequence[str] = ()) -> Pairs:
    """Return R's `...` as Python arguments, with `base.Named` where a keyword cannot stand."""
    keywords = [key for key, _ in dots if key not in ("*", "**")]
    trailing = keywords[next((k for k, key in enumerate(keywords) if key), len(keywords)) :]
    if all(trailing) and len({*trailing, *reserved_names}) == len(trailing) + len(reserved_names):
        return dots
    return [
        (key, value) if key in ("", "*", "**") else ("", ir.build_call("base.Named", key, value))
        for key, value in dots
    ]


def check_native(values: Sequence[Expression]) -> None:
    """Reject operands that the functions of `pysml.r.base` cannot compute with."""
    for value in values:
        if value.type.form in (Form.HANDLE, Form.OBJECT, Form.FORMULA):
            raise Unsupported(f"an operand is a {value.type.form.name.lower()}")


@dataclass
class CallSite:
    """A call of the function `helper`, with its arguments lowered and matched."""

    context: Context
    node: Call
    name: str
    helper: str
    arguments: dict[str, Expression]
    dots: Pairs = field(default_factory=list)

    @property
    def values(self) -> list[Expression]:
        """The arguments in the dots."""
        return [value for _, value in self.dots]

    @property
    def first(self) -> Expression:
        """The argument of the first parameter."""
        name = list_parameters(self.helper)[0]
        if name not in self.arguments and not (name == DOTS and self.dots):
            raise Unsupported(f"{self.name} lacks its first argument")
        return self.dots[0][1] if name == DOTS else self.arguments[name]

    def list_dot_nodes(self) -> list[Node]:
        """Return the syntax of the arguments in the dots."""
        return [node for _, node in match_call(self.node, *list_parameters(self.helper))[1]]

    def drop_dot_names(self) -> None:
        """Remove the names of the arguments in the dots, for a function that ignores them."""
        self.dots = [("", value) for value in self.values]

    def count_effects(self) -> int:
        """Return the number of arguments with side effects, whose order a rule must keep."""
        return sum(map(self.context.facts.effects.has_effects, self.node.arguments))

    def has_only(self, count: int, *optional_names: str) -> bool:
        """Return whether there are `count` arguments besides any with `optional_names`."""
        given_count = len(self.dots) + len(self.arguments.keys() - set(optional_names))
        return given_count == count and not any(key for key, _ in self.dots)

    def has_options_only(self, *names: str) -> bool:
        """Return whether every argument outside the dots has one of `names`."""
        return self.arguments.keys() <= set(names)

    def get_flag(self, name: str, default: bool = False) -> bool | None:
        """Return a logical argument, or None if it is not constant."""
        value = self.arguments[name].type.constant if name in self.arguments else default
        return value if isinstance(value, bool) else None

    def _simplify_vector(self, parameter: str, value: Expression) -> Expression:
        """Write `c(1, 2)` as a Python list where the helper cannot take that for an R list."""
        is_literal = value.items and value.type.element in ("double", "character")
        if parameter in _VECTOR_PARAMETERS or (is_literal and self.name in _VECTOR_FUNCTIONS):
            return to_argument(value)
        return value

    def _build_r_defaults(self) -> dict[str, Expression]:
        """Return the arguments that give R's behavior where the helper's default does not."""
        if self.helper == "base.matrix":
            return {"data": ir.build_name("pd.NA")}
        if "keep_list" in list_parameters(self.helper):
            is_atomic = self.first.type.is_vector or self.first.type.form in TABLE_FORMS
            return {} if is_atomic else {"keep_list": ir.to_expression(True)}
        return {}

    def call_helper(self, result_type: ValueType = NATIVE, helper: str = "") -> Expression:
        """Build the call with R's semantics."""
        parameters, pairs, is_leading = list_parameters(self.helper), Pairs(), True
        arguments = self._build_r_defaults() | self.arguments
        written_keywords = [to_python_name(key).rstrip("_") for key in self.node.keywords if key]
        for position, name in enumerate(parameters):
            if name == DOTS:
                dots = [(key, self._simplify_vector(DOTS, value)) for key, value in self.dots]
                pairs += build_variadic_pairs(dots, parameters)
                is_leading = False
            elif name not in arguments:
                is_leading = False
            else:
                is_named = position > 0 and any(map(name.startswith, written_keywords))
                is_before_dots = DOTS in parameters[position:] and not all(dict(self.dots))
                keyword = _PYTHON_NAMES.get(self.helper, {}).get(name, name)
                is_leading &= is_before_dots or not is_named
                is_leading &= _is_positional(self.helper, keyword, position)
                value = arguments[name]
                value = self._simplify_vector(name, value)
                pairs.append(("" if is_leading else keyword, value))
        operands = [*self.arguments.values(), *self.values]
        if result_type.form is Form.NATIVE and result_type.element is None:
            origins = frozenset[int]().union(*(v.type.collect_origins() for v in operands))
            has_handles = any(
                v.type.may_hold_handle() and v.type.form is not Form.FOREIGN for v in operands
            )
            result_type = ValueType(Form.FOREIGN if has_handles else Form.NATIVE, origins=origins)
        call = ir.build_general_call(helper or self.helper, pairs)
        return call.with_type(result_type).as_view(*operands)
