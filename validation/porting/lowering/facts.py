"""The facts about a whole program that do not depend on types."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from pysml._rlang.syntax import Call, Name, Node

from ..analysis.effects import Effects
from ..analysis.names import Names
from ..analysis.scopes import (
    get_string,
    get_target_name,
    is_call,
    iterate_calls,
    iterate_nodes,
    iterate_read_names,
    list_read_names,
)
from ..analysis.uses import (
    find_classified_nodes,
    find_compared_names,
    find_compared_nodes,
    find_observed_nodes,
    find_receiving_functions,
    find_stored_nodes,
)
from ..frontend.program import Program, Role
from ..frontend.trace import ScriptTrace


class ProgramFacts:
    """The results of the analyses that run once.

    Attributes
    ----------
    captured_names : set
        The names that some function reads from outside its scope.
    compared_names : set
        The variables and columns whose last bit may decide a comparison or an order.
    receiving_functions : dict
        By variable, the functions whose first argument it is, and "" if it has any other use.
    free_read_counts : Counter
        How often each name is read outside the loops that bind it.
    label_list_names : set
        The constant vectors of strings that only select by name, so that a list can hold them.
    model_ids : set
        The calls that are lowered to a pysml object. `model_classes` has the R class of each.
    classed_ids : set
        The calls whose value is a plain vector or table in Python, but has a class in R.
    sources : dict
        By `id`, the text of some nodes.
    delegation_reasons : dict
        By `id`, why a call or a function has no native translation.
    foreign_methods : dict
        By name, the generic of each function that may be an S3 method for a package's class.
    s3_methods : dict
        By name, the generic and the class of each S3 method that the script defines.
    """

    def __init__(self, program: Program, trace: ScriptTrace) -> None:
        nodes = [statement.node for statement in program.statements]
        self.program, self.trace = program, trace
        leaves = [leaf for node in nodes for leaf in iterate_nodes(node)]
        self.names = Names.from_program(program, _find_used_packages(leaves, trace))
        self.session_name = self.names.reserve_name(self.names.find_free_name("r", "r_session"))
        self.effects = Effects(nodes)
        self.compared_ids = find_compared_nodes(nodes)
        self.compared_names = find_compared_names(nodes, self.compared_ids)
        self.receiving_functions = find_receiving_functions(nodes)
        self.classified_ids = find_classified_nodes(nodes)
        self.observed_ids = find_observed_nodes(nodes)
        self.stored_ids = find_stored_nodes(nodes)
        calls = [call for node in nodes for call in iterate_calls(node)]
        self.nodes: dict[int, Node] = {id(call): call for call in calls}
        self.synthetic_nodes: dict[Hashable, Node] = {}
        self.temporary_names: dict[Hashable, str] = {}
        self.model_ids: set[int] = set()
        self.model_classes: dict[int, str] = {}
        self.classed_ids: set[int] = set()
        self.delegation_reasons: dict[int, str] = {}
        self.sources = dict(_iterate_sources(program))
        targets = (call.arguments[0] for call in calls if call.function == "<-")
        self.modified_names = {get_target_name(t) for t in targets if isinstance(t, Call)}
        self.mentioned_names = {getattr(leaf, "name", None) or get_string(leaf) for leaf in leaves}
        self.label_list_names = _find_label_lists(calls, leaves)
        self.called_names = {call.function.rpartition(":")[2] for call in calls}
        self.keywords = {keyword for call in calls for keyword in call.keywords}
        definitions = (call for call in calls if call.function == "function")
        self.captured_names = {name for call in definitions for name in list_read_names(call)}
        self.free_read_counts = _count_free_reads(nodes)
        self.option_names = {key for c in calls if c.function == "options" for key in c.keywords}
        self.s3_methods = _find_s3_methods(self.effects.definitions, calls)
        self.foreign_methods = self._find_foreign_methods()
        described = (d for item in trace.statements for d in item.variables.values())
        self.has_dates = any(
            part.type == "Date" for item in described for part in (item, *item.parts.values())
        ) or not self.called_names.isdisjoint(("as.Date", "Sys.Date"))

    def _find_foreign_methods(self) -> dict[str, str]:
        """Such a function is never read by name, or its name ends in a class of the trace."""
        described = (d for item in self.trace.statements for d in item.variables.values())
        classes = {name for description in described for name in description.r_class}
        methods = {}
        for name in self.effects.definitions.keys() - self.s3_methods.keys():
            for index in (index for index, letter in enumerate(name) if letter == "."):
                generic, r_class = name[:index], name[index + 1 :]
                is_method = r_class in classes or not self.free_read_counts[name]
                if is_method and generic in self.called_names:
                    methods[name] = generic
        return dict(sorted(methods.items()))


def _find_used_packages(nodes: Iterable[Node], trace: ScriptTrace) -> set[str]:
    """Return the packages that provide a function of the script, or that qualify a name."""
    names = (n.function if isinstance(n, Call) else getattr(n, "name", "") for n in nodes)
    packages = {name.partition("::")[0] for name in names if "::" in name}
    packages.update(trace.function_packages.values())
    return packages.union(*(item.function_packages.values() for item in trace.statements))


def _iterate_sources(program: Program) -> Iterator[tuple[int, str]]:
    """Yield the text of each statement and of the value that it assigns, which has the pipes."""
    for statement in program.statements:
        node, source = statement.node, statement.source
        if statement.role is Role.CODE and not is_call(node, "invisible"):
            yield id(node), source
        if is_call(node, "<-") and isinstance(target := node.arguments[0], Name):
            match = re.match(rf"{re.escape(target.name)}\s*(<-|=)\s*", source)
            if match:
                yield id(node.arguments[1]), source[match.end() :]


def _find_label_lists(calls: list[Call], leaves: list[Node]) -> set[str]:
    counts = Counter(leaf.name for leaf in leaves if isinstance(leaf, Name))
    candidates, parameters = list[str](), set[str | None]()
    for call in calls:
        if call.function == "function":
            parameters.update(call.keywords)
        elif call.function == "<-" and isinstance(target := call.arguments[0], Name):
            value = call.arguments[1]
            if is_call(value, "c") and value.arguments[1:] and not any(value.keywords):
                candidates += [target.name] * all(map(get_string, value.arguments))
        uses = call.arguments[1 : 2 if call.function == "for" else None]
        for use in uses if call.function in ("[", "for") else ():
            items = use.arguments if is_call(use, "c") else (use,)
            counts.subtract(item.name for item in items if isinstance(item, Name))
    counts.subtract(candidates)
    return {name for name in candidates if not counts[name]} - parameters


def _count_free_reads(nodes: Iterable[Node]) -> Counter[str]:
    counts = Counter(name for node in nodes for name in iterate_read_names(node))
    pending = [(node, frozenset[str]()) for node in nodes]
    while pending:
        node, bound_names = pending.pop()
        if isinstance(node, Name) and node.name in bound_names:
            counts[node.name] -= 1
        elif is_call(node, "for") and isinstance(variable := node.arguments[0], Name):
            # A loop around it with the same variable goes on to read the inner loop's last value.
            counts[variable.name] += variable.name in bound_names
            pending += [(node.arguments[1], bound_names)]
            pending += [(node.arguments[2], bound_names | {variable.name})]
        elif isinstance(node, Call):
            arguments = node.arguments[:1] if node.function in ("$", "@") else node.arguments
            is_plain_assignment = node.function == "<-" and isinstance(arguments[0], Name)
            inner_names = frozenset[str]() if node.function == "function" else bound_names
            pending += ((item, inner_names) for item in arguments[is_plain_assignment:])
    return counts


def _find_s3_methods(names: Iterable[str], calls: list[Call]) -> dict[str, tuple[str, str]]:
    """A method's name ends in a class that the script mentions, or starts with its own generic."""
    strings = {getattr(item, "value", None) for call in calls for item in call.arguments}
    generics = {
        getattr(call.arguments[0], "value", None)
        for call in calls
        if call.function == "UseMethod" and call.arguments
    }
    sets_classes = bool(generics) or any(call.function in ("structure", "class") for call in calls)
    methods = {}
    for name in names if sets_classes else ():
        splits = [(name[:k], name[k + 1 :]) for k, letter in enumerate(name) if k and letter == "."]
        if matches := [s for s in splits if s[0] in generics or s[1] in strings]:
            methods[name] = matches[0]
    return methods
