"""The return values of graphics functions, which notebooks do not display."""

from types import SimpleNamespace
from typing import Any


class _Invisible:
    """A mixin that suppresses the notebook display of a value that R returns invisibly."""

    def _ipython_display_(self) -> None:
        return None


class Result(_Invisible, SimpleNamespace):
    """The values that a drawing function computed, as attributes with R's names."""


class GraphicsParameters(_Invisible, dict[str, Any]):
    """Graphical parameters by name. Passing them to `par` restores them."""
