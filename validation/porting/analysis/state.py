"""The variables of one scope at one point of the program."""

from collections.abc import Iterable
from dataclasses import dataclass

from .joins import Joiner, Symbols
from .types import ValueType


@dataclass(frozen=True)
class Binding:
    """A variable.

    Attributes
    ----------
    is_certain : bool
        Whether every path to this point assigns it.
    is_shared : bool
        Whether another value may refer to its memory, so that it must be copied before a change.
    is_attached : bool
        Whether R has it on the search path, and not in the global environment.
    """

    type: ValueType
    is_certain: bool = True
    is_shared: bool = True
    is_attached: bool = False


State = dict[str, Binding]


def join_states(joiner: Joiner, first: State, second: State, names: Iterable[str]) -> State:
    """Return `first` with the variables `names` joined with those of `second`."""
    result = dict(first)
    for name in names:
        left, right = first.get(name), second.get(name)
        if left and right:
            result[name] = Binding(
                joiner.join_types(left.type, right.type),
                left.is_certain and right.is_certain,
                left.is_shared or right.is_shared,
            )
        elif binding := left or right:
            result[name] = Binding(joiner.rename_sizes(binding.type), False, binding.is_shared)
    return result


def list_changed_names(first: State, second: State) -> list[str]:
    """Return the variables that differ between two states."""
    return [name for name in first | second if first.get(name) is not second.get(name)]


def merge_states(symbols: Symbols, states: Iterable[State | None]) -> State | None:
    """Return the state after alternative paths. None is a path that does not continue."""
    result = None
    for state in states:
        if result is None or state is None:
            result = state if result is None else result
        else:
            result = join_states(Joiner(symbols), result, state, list_changed_names(result, state))
    return result
