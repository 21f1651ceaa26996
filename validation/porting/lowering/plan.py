"""The decisions about what runs in R. Each pass over the program may add to them."""

from dataclasses import dataclass, field

from pysml._rlang.syntax import Node

from ..analysis.scopes import is_call, iterate_calls
from .facts import ProgramFacts
from .scope import Signature


@dataclass
class Plan:
    """Each set has the `id` of syntax nodes.

    Attributes
    ----------
    delegated_statements : set
        The statements that run in R as a whole, because their native translation failed.
    delegated_calls : set
        The graphics calls that draw on a figure of R's.
    delegated_functions : set
        The functions that are defined in R.
    paired_fits : set
        The calls whose native model, or whose data with all its attributes, R needs too.
    filled_vectors : set
        The vectors of NA that are filled with numbers later.
    r_drawing_indices : set
        The indices of the top-level statements that draw in R.
    native_settings : frozenset
        The top-level statements whose calls of `par` and `layout` no figure of R's depends on.
    internal_errors : dict, optional
        By statement index, the exception that its translation raised. Such a statement runs in R.
        If this is None, the exception propagates.
    signatures : dict
        For the functions that other scripts share, the calls that those make.
    unused_functions : set
        The functions of sourced files that the port omits.
    data_directory : str
        The directory of the packages' data sets relative to the port, if it is not the port's.
    """

    is_native_only: bool = False
    is_notebook: bool = False
    delegated_statements: set[int] = field(default_factory=set)
    delegated_calls: set[int] = field(default_factory=set)
    delegated_functions: set[int] = field(default_factory=set)
    paired_fits: set[int] = field(default_factory=set)
    filled_vectors: set[int] = field(default_factory=set)
    has_r_figures: bool = False
    r_drawing_indices: set[int] = field(default_factory=set)
    native_settings: frozenset[int] = frozenset()
    internal_errors: dict[int, str] | None = None
    signatures: dict[int, Signature] = field(default_factory=dict)
    unused_functions: set[int] = field(default_factory=set)
    data_directory: str = ""

    def count_decisions(self) -> int:
        """Return a number that grows with each decision."""
        sets = (value for value in vars(self).values() if isinstance(value, set))
        return sum(map(len, sets)) + self.has_r_figures

    def delegate_after_error(self, facts: ProgramFacts, index: int, error: Exception) -> bool:
        """Delegate statement `index` and its functions, and return whether the plan changed."""
        if self.internal_errors is None:
            raise error
        self.internal_errors.setdefault(index, f"{type(error).__name__}: {error}")
        node, decision_count = facts.program.statements[index].node, self.count_decisions()
        self.delegated_functions.update(list_function_ids(facts, node))
        if not (is_call(node, "<-") and is_call(node.arguments[1], "function")):
            self.delegated_statements.add(id(node))
        return self.count_decisions() != decision_count


def list_function_ids(facts: ProgramFacts, node: Node) -> set[int]:
    """Return the `id` of each function that `node` defines or may call."""
    names, definitions = facts.effects.list_reachable_names(node), facts.effects.definitions
    called = (item for name in names for item in definitions.get(name, ()))
    defined = (call for call in iterate_calls(node) if call.function == "function")
    return {*map(id, called), *map(id, defined)}
