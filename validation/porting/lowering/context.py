"""The state of one pass of the lowering, and access to variables."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from pysml._rlang.syntax import Call, Node

from .. import ir
from ..analysis.joins import Joiner, Symbols, erase_sizes
from ..analysis.state import Binding, State
from ..analysis.types import Form, ValueType
from ..frontend.trace import StatementTrace
from .conversions import build_string_array, unwrap_fit
from .facts import ProgramFacts
from .plan import Plan
from .scope import Activation, Scope, VariableKey, list_superassigned_names

SyntaxNode = TypeVar("SyntaxNode", bound=Node)
_IMMUTABLE_FORMS = (Form.NULL, Form.SCALAR, Form.FUNCTION, Form.FORMULA, Form.HANDLE)


@dataclass(frozen=True)
class Sink:
    """What happens to the value of a statement. `name` is the R variable that receives it."""

    kind: Literal["discard", "print", "return", "assign"]
    name: str = ""


DISCARD, PRINT, RETURN = Sink("discard"), Sink("print"), Sink("return")


class Context:
    """Everything that a rule needs.

    The two callables break the import cycle between the rules and the code that applies them.

    Attributes
    ----------
    summaries : dict
        The join of all the values that a variable ever has, for the functions that read it.
    needs_pass : bool
        Whether code was lowered with types that later turned out to be too narrow.
    discarded_node, handle_node : Node, optional
        The expression whose value is not used, and the one whose value R returns as a handle.
    root_node, visible_node : Node, optional
        The current top-level statement, and the same if R printed its value.
    lossy_nodes : dict
        By global variable, the call whose value has attributes in R that its Python form may lack.
    has_called_r : bool
        Whether any code so far is delegated.
    exercise_state : dict
        The variables after the previous statement, if that is in a chunk that does not run.
    """

    def __init__(
        self,
        facts: ProgramFacts,
        plan: Plan,
        lower_expression: Callable[["Context", Node], ir.Expression],
        lower_statement: Callable[["Context", Node, Sink], None],
    ) -> None:
        self.facts, self.plan, self.names = facts, plan, facts.names
        self._lower_expression, self._lower_statement = lower_expression, lower_statement
        program = Call.from_arguments("{", *(item.node for item in facts.program.statements))
        self.global_scope = Scope(volatile_names=list_superassigned_names(program))
        self.symbols = Symbols()
        self.scopes: dict[int, Scope] = {}
        self.summaries: dict[VariableKey, ValueType] = {}
        self.data_files: dict[str, bytes] = {}
        self.start_pass()

    def start_pass(self) -> None:
        self.activation = Activation(self.global_scope)
        self.trace = StatementTrace()
        self.needs_pass = False
        self.discarded_node: Node | None = None
        self.handle_node: Node | None = None
        self.saved_types: dict[str | None, ValueType] = {}
        self.assigned_name = ""
        self.root_node: Node | None = None
        self.visible_node: Node | None = None
        self.lossy_nodes: dict[str, Node] = {}
        self.has_called_r = False
        self.exercise_state: State = {}
        self.substitutions: dict[int, ir.Expression] = {}
        self._read_summaries: set[VariableKey] = set()
        for scope in self.scopes.values():
            scope.is_lowered = False

    @property
    def scope(self) -> Scope:
        return self.activation.scope

    @property
    def state(self) -> State:
        return self.activation.state

    def lower(self, node: Node) -> ir.Expression:
        return self.substitutions.get(id(node)) or self._lower_expression(self, node)

    def lower_statement(self, node: Node, sink: Sink = DISCARD) -> None:
        self._lower_statement(self, node, sink)

    def emit(self, *statements: ir.Statement) -> None:
        self.activation.block.extend(statements)

    def emit_comment(self, text: str) -> None:
        self.emit(*(ir.Statement(ir.Action.COMMENT, f"# {line}") for line in text.splitlines()))

    @contextmanager
    def collect_block(self) -> Iterator[list[ir.Statement]]:
        """Collect the emitted statements in a new block."""
        activation, block = self.activation, list[ir.Statement]()
        outer_block, activation.block = activation.block, block
        try:
            yield block
        finally:
            activation.block = outer_block

    @contextmanager
    def overlay_names(self, values: dict[str, ir.Expression]) -> Iterator[None]:
        overlays = self.activation.overlays
        overlays.append(values)
        try:
            yield
        finally:
            overlays.pop()

    @contextmanager
    def substitute_nodes(self, values: dict[int, ir.Expression]) -> Iterator[None]:
        """Lower the nodes with the `id`s in `values` to those expressions."""
        previous, self.substitutions = self.substitutions, self.substitutions | values
        try:
            yield
        finally:
            self.substitutions = previous

    def synthesize(self, key: Hashable, build: Callable[[], SyntaxNode]) -> SyntaxNode:
        """Return a node that the script lacks. It is the same object in every pass."""
        if (node := self.facts.synthetic_nodes.get(key)) is None:
            node = self.facts.synthetic_nodes[key] = build()
            self.facts.nodes[id(node)] = node
        return node  # type: ignore[return-value]

    def get_temporary_name(self, node: Node, stem: str) -> str:
        """Return the name of a new variable for the value of `node`."""
        key = id(node)
        if key not in self.facts.temporary_names:
            name = self.names.find_free_name(stem)
            self.facts.temporary_names[key] = name
            self.names[name]
        return self.facts.temporary_names[key]

    def is_name_observed(self, node: Node) -> bool:
        return id(node) in self.facts.observed_ids

    def is_name_stored(self, node: Node) -> bool:
        return id(node) in self.facts.stored_ids or self.is_name_observed(node)

    def get_python_name(self, name: str, owner: Scope | None = None) -> str:
        return (owner or self.scope).renamed.get(name) or self.names[name]

    def find_type(self, owner: Scope, name: str) -> ValueType | None:
        """Return the current type of the variable `name` of `owner`, if it may exist."""
        key = owner, name
        if name not in owner.volatile_names:
            if owner is self.scope:
                binding = self.state.get(name)
                return binding.type if binding else None
            if key in self.scope.entry_types:
                return self.scope.entry_types[key]
        return self.read_summary(key)

    def read_summary(self, key: VariableKey) -> ValueType | None:
        self._read_summaries.add(key)
        return self.summaries.get(key)

    def update_summary(self, key: VariableKey, value_type: ValueType) -> None:
        previous, value_type = self.summaries.get(key), erase_sizes(value_type)
        if previous:
            value_type = erase_sizes(Joiner(self.symbols, []).join_types(previous, value_type))
        self.summaries[key] = value_type
        self.needs_pass |= value_type != previous and key in self._read_summaries

    def read_outer_variable(self, name: str) -> ir.Expression | None:
        """Return the variable `name` of the scopes around the current one."""
        if self.scope.parent is None:
            return None
        owner = self.scope.parent.find_owner(name)
        value_type = self.find_type(owner, name)
        return self._build_variable(owner, name, value_type) if value_type else None

    def read_variable(self, name: str) -> ir.Expression | None:
        """Return the value of `name`, or None if the script has no such variable here."""
        for overlay in reversed(self.activation.overlays):
            if name in overlay:
                return overlay[name]
        scope, binding = self.scope, self.state.get(name)
        if scope.parent and not (binding and binding.is_certain):
            outer = self.read_outer_variable(name)
            if outer and name in scope.local_names:
                scope.inherited_names.add(name)
                self.rename_local_variable(name)
            if not binding:
                return outer
        value_type = self.find_type(scope, name)
        return self._build_variable(scope, name, value_type) if value_type else None

    def rename_local_variable(self, name: str) -> None:
        """Make the outer variable `name` accessible, although the function assigns that name."""
        if name not in self.scope.renamed:
            self.scope.renamed[name] = self.names[f"{name}_local"]
        self.scope.is_stale = self.scope.is_stale or name not in self.activation.renamed_names

    def _build_variable(self, owner: Scope, name: str, value_type: ValueType) -> ir.Expression:
        variable = ir.build_name(self.get_python_name(name, owner))
        if name in owner.lazy_names:
            variable = ir.build_call("base.force", variable)
        elif owner is self.scope and name in self.activation.zero_based_names:
            variable = ir.build_binary("+", variable, 1)
        if name in self.facts.label_list_names:
            return build_string_array(variable, value_type)
        aliases = () if value_type.form in _IMMUTABLE_FORMS else (name,)
        variable = variable.with_type(value_type, aliases=frozenset(aliases))
        return unwrap_fit(variable) if value_type.form is Form.OBJECT else variable

    def bind_variable(self, name: str, value: ir.Expression) -> ir.Expression:
        """Record that `name` now holds `value`, and return the target of the assignment."""
        previous, other_names = self.state.get(name), value.aliases - {name}
        was_shared = name in value.aliases and (previous is None or previous.is_shared)
        self.mark_shared(other_names)
        value_type = value.type
        if value_type.identity is None and value_type.form not in _IMMUTABLE_FORMS:
            value_type = value_type.update(identity=self.symbols.create_size())
        self.state[name] = Binding(value_type, True, was_shared or bool(other_names))
        if name in self.facts.captured_names or name in self.scope.volatile_names:
            self.update_summary((self.scope, name), value_type)
        return ir.build_name(self.get_python_name(name))

    def mark_shared(self, names: frozenset[str]) -> None:
        for name in names:
            if (binding := self.state.get(name)) and not binding.is_shared:
                self.state[name] = replace(binding, is_shared=True)

    def is_owned(self, name: str) -> bool:
        """Return whether the variable `name` can be changed in place."""
        binding = self.state.get(name)
        return bool(binding and not binding.is_shared) and name not in self.scope.volatile_names

    def find_package(self, function: str) -> str:
        """Return the package that provides `function`, or "" if none does."""
        package, _, name = function.replace(":::", "::").rpartition("::")
        final_packages = self.facts.trace.function_packages
        if package or self.scope.parent:
            return package or final_packages.get(name, "")
        return self.trace.function_packages.get(name) or final_packages.get(name, "")
