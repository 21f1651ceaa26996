"""The scopes of a script, and what the calls of each function have shown about it."""

from dataclasses import dataclass, field
from typing import TypeAlias

from pysml._rlang.syntax import Call

from .. import ir
from ..analysis.scopes import get_parameters, get_target_name, iterate_calls, list_assigned_names
from ..analysis.state import State
from ..analysis.types import ValueType

VariableKey: TypeAlias = tuple["Scope", str]


@dataclass(frozen=True)
class Signature:
    """What the calls in other scripts require of a function. The fields are those of `Scope`."""

    parameter_types: dict[str, ValueType]
    omitted_names: frozenset[str]
    lazy_names: frozenset[str]
    is_result_used: bool


@dataclass(eq=False)
class Scope:
    """The global scope, or that of the function `definition`.

    Attributes
    ----------
    volatile_names : set
        The variables that an inner function assigns with `<<-`.
    renamed : dict
        The Python names of local variables that would hide an outer variable which is needed.
    inherited_names : set
        The local variables that may be read first, so that they start with the outer value.
    entry_types : dict
        The join, over all calls, of the types of the parameters and of the outer variables.
    omitted_names, lazy_names : set
        The parameters that some call omits, and those for which some call passes a promise.
    """

    definition: Call | None = None
    parent: "Scope | None" = None
    local_names: set[str] = field(default_factory=set)
    volatile_names: set[str] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)
    inherited_names: set[str] = field(default_factory=set)
    entry_types: dict[VariableKey, ValueType] = field(default_factory=dict)
    symbol_pool: list[int] = field(default_factory=list)
    omitted_names: set[str] = field(default_factory=set)
    lazy_names: set[str] = field(default_factory=set)
    function: ir.Function = field(default_factory=lambda: ir.Function(""))
    result_type: ValueType | None = None
    is_result_used: bool = False
    is_lowered: bool = False
    is_active: bool = False
    is_stale: bool = False

    @classmethod
    def from_definition(cls, definition: Call, parent: "Scope") -> "Scope":
        body = definition.arguments[-1]
        local_names = {*get_parameters(definition), *list_assigned_names(body)}
        return cls(definition, parent, local_names, list_superassigned_names(definition))

    def assume_calls(self, signature: Signature) -> None:
        """Make the body suit the calls that `signature` describes, besides the script's own."""
        self.entry_types = {(self, name): item for name, item in signature.parameter_types.items()}
        self.omitted_names = set(signature.omitted_names)
        self.lazy_names = set(signature.lazy_names)
        self.is_result_used = signature.is_result_used

    def find_owner(self, name: str) -> "Scope":
        """Return the innermost scope, from this one outward, that has the variable `name`."""
        is_owner = self.parent is None or name in self.local_names
        return self if is_owner or self.parent is None else self.parent.find_owner(name)


def list_superassigned_names(node: Call) -> set[str]:
    """Return the targets of `<<-` anywhere in `node`."""
    calls = (call for call in iterate_calls(node) if call.function == "<<-")
    return set(filter(None, map(get_target_name, calls)))


@dataclass
class Loop:
    """The states at the `break` and `next` statements of a loop."""

    break_states: list[State] = field(default_factory=list)
    next_states: list[State] = field(default_factory=list)


@dataclass
class Activation:
    """The lowering of one scope's code.

    Attributes
    ----------
    overlays : list of dict
        Names that hide the variables, such as the columns in `with` or a lambda's parameter.
    zero_based_names : set
        The loop variables that hold their R value minus 1.
    renamed_names : frozenset
        The keys of `scope.renamed` at the start.
    """

    scope: Scope
    state: State = field(default_factory=dict)
    block: list[ir.Statement] = field(default_factory=list)
    is_reachable: bool = True
    overlays: list[dict[str, ir.Expression]] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    result_types: list[ValueType] = field(default_factory=list)
    zero_based_names: set[str] = field(default_factory=set)
    try_depth: int = 0
    renamed_names: frozenset[str] = frozenset()
