"""The R sessions of a port: snapshots of their handles, their code and their figures."""

import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import resources
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from .snapshots import COMPARED_FIELDS, Snapshot

# The environment excludes the global one, in which the port's R code may mask any function.
_SNAPSHOT_FUNCTION = """function(x, settings) base::local({{
{source}
take_snapshot(x)
}}, base::list2env(base::list(x = x, script = settings), parent = base::baseenv()))"""


def _get_interop() -> Any:
    """Return `pysml.interop` if the port has imported it, and otherwise None."""
    return sys.modules.get("pysml.interop")


def is_handle(value: Any) -> bool:
    """Return whether `value` is an `interop.RObject`."""
    return (interop := _get_interop()) is not None and isinstance(value, interop.RObject)


def take_handle_snapshot(handle: Any) -> Snapshot:
    """Apply snapshots.R to `handle` in its session. If that has exited, the snapshot is opaque."""
    interop = _get_interop()
    if callable(handle):
        return Snapshot(handle.r_class[0])
    fields = {r_class: np.array(names, object) for r_class, names in COMPARED_FIELDS.items()}
    settings = {"compared_fields": fields}
    try:
        return Snapshot.from_r(interop.apply_function(_build_snapshot_code(), handle, settings))
    except (interop.RCrash, interop.RError):
        return Snapshot(handle.r_class[0])


@cache
def _build_snapshot_code() -> str:
    path = resources.files("pysml_validation.r_scripts") / "porting" / "snapshots.R"
    return _SNAPSHOT_FUNCTION.format(source=path.read_text("utf-8"))


class DelegationLog:
    """Keeps the port's sessions alive, and notes the statement that began each of their pages."""

    def __init__(self) -> None:
        self._sessions: dict[int, Any] = {}
        self._page_step_indices: dict[Path, int] = {}

    def record_statement(self, step_index: int) -> None:
        """Account for the statement that has just run."""
        if (interop := _get_interop()) is None:
            return
        self._sessions |= {id(session): session for session in interop.list_sessions()}
        # `RSession.figures` would render the current page again after every statement.
        for path in Path(tempfile.gettempdir()).glob("*/figures/*.png") if self._sessions else ():
            self._page_step_indices.setdefault(path, step_index)

    def list_code(self) -> list[str]:
        """Return all code that the sessions have evaluated."""
        return [code for session in self._sessions.values() for code in session.evaluated_code]

    def list_pages(self, last_step_index: int) -> list[tuple[int, bytes]]:
        """Return the index of the statement and the PNG image of each page that R has drawn."""
        images = []
        for session in self._sessions.values():
            with suppress(_get_interop().RCrash, _get_interop().RError):
                images += [figure.png for figure in session.figures]
        step_indices = chain(self._page_step_indices.values(), repeat(last_step_index))
        return list(zip(step_indices, images, strict=False))
