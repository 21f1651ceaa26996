"""The base class of public models and results, and their conversion to states.

`_state` is imported on first use, so that importing a model class does not load every schema.
"""

from typing import Any, Self

from .._core.errors import InputError


class Storable:
    """An object that converts to a state, and is pickled as one."""

    def to_state(self) -> dict[str, Any]:
        """Return the object as nested dicts, lists, scalars and numpy arrays.

        Returns
        -------
        dict
            The keys are "type", a registered tag; "version", that of the tag's schema; and
            "fields". Arrays are shared with the object, not copied.
        """
        return to_state(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore an object from the result of `to_state`, of this or an earlier release.

        Parameters
        ----------
        state : dict
            The state of an instance of this class.

        Returns
        -------
        object
            The restored instance.

        Raises
        ------
        InputError
            If `state` is malformed, is from a newer release, or belongs to another class.
        """
        from ._state import from_state

        restored = from_state(state)
        if not isinstance(restored, cls):
            raise InputError(f"state holds a {type(restored).__name__}, not a {cls.__name__}.")
        return restored

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        from ._state import reduce_to_state

        return reduce_to_state(self)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        # Only the pickles of release c0bf735, which contain attributes and no state, call this.
        from ._state import migrate_attributes

        vars(self).update(migrate_attributes(type(self), attributes, Storable))

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        return duplicate


def to_state(model: Any) -> Any:
    """Convert a model or result to nested dicts, lists, scalars and numpy arrays.

    Parameters
    ----------
    model : object
        A pysml object, or a container of such objects.

    Returns
    -------
    dict or list
        The state, which shares its arrays with `model`. It is a list if `model` is a list.

    Examples
    --------
    >>> from pysml import io, svm
    >>> state = io.to_state(svm.SVC(C=3))
    >>> state["fields"]["C"]
    3
    >>> io.from_state(state)
    SVC(C=3)
    """
    from ._state import encode_instance, encode_state

    return encode_instance(model) if isinstance(model, Storable) else encode_state(model)
