"""Python's representations of R objects that are not data."""

import contextlib
import io
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol, Self

from .._core.errors import InputError
from .._rlang.containers import build_list, split_arguments
from .._rlang.names import to_python_name


class HandleOwner(Protocol):
    """The connection to the R process that holds an object."""

    released_handles: list[str]

    def execute_action(
        self, action: str, arguments: dict[str, Any], *, is_isolated: bool = False
    ) -> Any:
        """Execute an action of server.R and return its value."""


@dataclass(frozen=True)
class Formula:
    """A string that R receives as a formula, whose environment is that of the evaluation.

    Parameters
    ----------
    text : str
        The formula, such as "y ~ x".
    """

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"text must be a string such as 'y ~ x', not {self.text!r}.")


class RObject:
    """A handle to an object that stays in R, such as a fitted model.

    `RSession.evaluate` creates handles and accepts them as variables. `str` gives R's printed
    text, and draws a ggplot2 or lattice plot. `handle[name]` is R's `handle$name`. A handle to a
    function is callable. R releases the object when the handle is garbage collected.

    Attributes
    ----------
    r_class : tuple of str
        The result of R's `class`.
    """

    _owner: HandleOwner
    _key: str
    r_class: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<RObject of class {', '.join(self.r_class)}>"

    def __str__(self) -> str:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self._owner.execute_action("print", {"value": self})
        return output.getvalue().removesuffix("\n")

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise InputError(f"An R object's subscript must be a component's name, not {name!r}.")
        return self._owner.execute_action("get_field", {"value": self, "name": name})

    __iter__ = None  # Python would otherwise iterate through `__getitem__`.

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise InputError(
            f"An R object of class {self.r_class[0]!r} is not an array. Extract its data in R, "
            'as in r.evaluate("as.numeric(x)", x=x).'
        )

    def __bool__(self) -> NoReturn:
        raise InputError(f"An R object of class {self.r_class[0]!r} has no truth value in Python.")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "An RObject cannot be pickled. Save it in R, "
            """as in r.run("saveRDS(x, 'x.rds')", x=x)."""
        )


class RFunction(RObject):
    """A handle to an R function. The keyword `na_rm` matches the parameter `na.rm`."""

    _parameters: dict[str, str]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        keywords = {self._parameters.get(name, name): value for name, value in kwargs.items()}
        arguments = build_list(*split_arguments(args, keywords))
        return self._owner.execute_action("call", {"callee": self, "arguments": arguments})


def create_handle(
    owner: HandleOwner, key: str, r_class: Sequence[str], parameters: Sequence[str] | None
) -> RObject:
    """Return a handle to the object `key`. `parameters` is None unless it is a function."""
    handle = RObject() if parameters is None else RFunction()
    handle._owner, handle._key, handle.r_class = owner, key, tuple(r_class)
    if isinstance(handle, RFunction):
        names = ["na.rm", *(parameters or ())]  # Primitives and generics do not list it.
        handle._parameters = {to_python_name(name): name for name in names}
        handle._parameters |= {name: name for name in names}
    weakref.finalize(handle, owner.released_handles.append, key)
    return handle


class PairRegistry:
    """The handles that replace native objects, by the identity of those objects."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[Any, RObject]] = {}

    def add_pair(self, handle: RObject, native: Any) -> None:
        """Record the pair for as long as `native` exists."""
        key, entries = id(native), self._entries
        try:
            reference: Any = weakref.ref(native, lambda _: entries.pop(key, None))
        except TypeError:
            reference = native  # A strong reference keeps another object from getting its id.
        entries[key] = (reference, handle)

    def get_handle(self, native: Any) -> RObject | None:
        """Return the handle that is paired with `native`, or None."""
        entry = self._entries.get(id(native))
        return None if entry is None else entry[1]
