"""Side effects, and the order in which a function evaluates its lazy arguments."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pysml._rlang.syntax import Call, Name, Node

from ...core.package_spec import list_specs
from .scopes import (
    ASSIGNMENTS,
    get_parameters,
    get_target_name,
    is_call,
    iterate_calls,
    list_read_names,
)

_DISTRIBUTIONS = (
    "unif norm exp binom t pois gamma beta chisq nbinom geom lnorm weibull cauchy logis f "
    "multinom hyper"
)
_EFFECTFUL_FUNCTIONS = {
    *(f"r{name}" for name in _DISTRIBUTIONS.split()),
    *("sample", "sample.int", "mvrnorm", "jitter", "stripchart", "set.seed"),
    *("sample_n", "sample_frac", "slice_sample"),
    *("print", "cat", "stop", "readline", "writeLines", "<<-"),
}
_EXITS = ("return", "break", "next")
_CONDITIONALS = ("if", "&&", "||", "switch", "ifelse", "while", "for", "tryCatch", "try")


def list_returned_functions(function: Call) -> list[Call]:
    """Return the closures that the last expression of `function` defines, alone or in a list."""
    result = function.arguments[-1]
    while is_call(result, "{", "return") and result.arguments:
        result = result.arguments[-1]
    candidates = result.arguments if is_call(result, "list") else (result,)
    return [node for node in candidates if is_call(node, "function")]


class Effects:
    """Which calls draw random numbers, print, raise errors or assign outside their scope."""

    def __init__(self, statements: Iterable[Node]) -> None:
        self._functions = _EFFECTFUL_FUNCTIONS | {
            name for spec in list_specs() for name in spec.porting.random_functions
        }
        self.definitions: dict[str, list[Call]] = {}
        calls = (call for node in statements for call in iterate_calls(node))
        assignments = [call for call in calls if call.function in ASSIGNMENTS]
        for call in assignments:
            if isinstance(target := call.arguments[0], Name):
                functions = (c for c in iterate_calls(call, False) if c.function == "function")
                for function in functions:
                    self.definitions.setdefault(target.name, []).append(function)
        self._read_names: dict[int, list[str]] = {}
        self._closures = self._find_closures(assignments)
        self._outer_names = {get_target_name(c) for c in assignments if c.function == "<<-"}
        self.assignment_counts = Counter(map(get_target_name, assignments))

    def _find_closures(self, assignments: Iterable[Call]) -> dict[str, list[Call]]:
        """Return by variable the functions that it gets from another variable or from a call."""
        closures: dict[str, list[Call]] = {}
        for target, value in (call.arguments for call in assignments):
            source = value.function if isinstance(value, Call) else getattr(value, "name", "")
            functions = [*self.definitions.get(source, ()), *closures.get(source, ())]
            if isinstance(value, Call):
                functions = [item for outer in functions for item in list_returned_functions(outer)]
            if functions and isinstance(target, Name):
                closures.setdefault(target.name, []).extend(functions)
        return closures

    def list_reachable_names(self, node: Node) -> list[str]:
        """Return the names that `node` reads, directly or through the script's functions."""
        names = list_read_names(node)
        known_names = set(names)
        for name in names:  # The list grows.
            for definition in (*self.definitions.get(name, ()), *self._closures.get(name, ())):
                if id(definition) not in self._read_names:
                    self._read_names[id(definition)] = list_read_names(definition)
                added = [n for n in self._read_names[id(definition)] if n not in known_names]
                names += added
                known_names.update(added)
        return names

    def has_effects(self, node: Node) -> bool:
        """Return whether it matters when, and how often, `node` is evaluated."""
        if not isinstance(node, Call) or node.function == "function":
            return False
        names = (name.rpartition(":")[2] for name in self.list_reachable_names(node))
        return not self._functions.isdisjoint(names)

    def has_outer_assignments(self, node: Node) -> bool:
        """Return whether `node`, or a function that it reaches, assigns with `<<-`."""
        return bool(self._outer_names) and "<<-" in self.list_reachable_names(node)

    def may_change(self, writer: Node, reader: Node) -> bool:
        """Return whether `writer` may assign with `<<-` to a variable that `reader` reads."""
        if not self.has_outer_assignments(writer):
            return False
        return not self._outer_names.isdisjoint(self.list_reachable_names(reader))

    def list_strict_parameters(self, function: Call) -> list[str]:
        """Return, in order, the parameters that `function` always evaluates before any effect."""
        parameters, strict_names = get_parameters(function), []
        for name in self._iterate_forced_names(function.arguments[-1]):
            if name is None:
                break
            if name in parameters and name not in strict_names:
                strict_names.append(name)
        return strict_names

    def _iterate_forced_names(self, node: Node) -> Iterator[str | None]:
        """Yield the names that are certainly evaluated, and None where the order is uncertain."""
        if isinstance(node, Name):
            yield node.name
        if not isinstance(node, Call) or node.function in ("function", "~", "missing"):
            return
        certain, conditional = node.arguments, node.arguments[:0]
        if node.function in ("<-", "for") and isinstance(certain[0], Name):
            certain = certain[1:]
        # `a:b` is never empty, so the body of such a loop always runs.
        if node.function in _CONDITIONALS and not (
            node.function == "for" and is_call(certain[0], ":")
        ):
            certain, conditional = certain[:1], certain[1:]
        for argument in certain[:1] if node.function == "$" else certain:
            yield from self._iterate_forced_names(argument)
        has_exit = any(c.function in _EXITS for n in conditional for c in iterate_calls(n, False))
        own_call = Call.from_arguments(node.function, *conditional)
        if has_exit or node.function in _EXITS or self.has_effects(own_call):
            yield None
