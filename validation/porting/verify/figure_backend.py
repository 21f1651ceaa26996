"""The matplotlib backend of a port. It retains every pyplot figure, even after `close`."""

import io
import sys
import traceback
from contextlib import suppress
from typing import Any

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

_RESOLUTION = 80
managers: list[FigureManagerBase] = []


class _FigureManager(FigureManagerBase):
    def __init__(self, canvas: Any, num: Any) -> None:
        super().__init__(canvas, num)
        stack = traceback.walk_stack(sys._getframe())
        modules = (frame.f_globals.get("__name__", "") for frame, _ in stack)
        # The pages that `RSession.show` displays are counted in their session.
        if not any(module.startswith("pysml.interop._figures") for module in modules):
            managers.append(self)

    def show(self) -> None:
        """Do nothing, because there is no screen."""

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """Close the figures as a user would, so that the next plot starts a new one."""
        sys.modules["matplotlib.pyplot"].close("all")


class FigureCanvas(FigureCanvasAgg):
    """The class that matplotlib looks up in a backend."""

    manager_class = _FigureManager


def count_panels(figure: Any) -> int:
    """Count the axes of `figure` other than color bars."""
    return sum(axes.get_label() != "<colorbar>" for axes in figure.axes)


def render_figure(figure: Any) -> bytes:
    """Return `figure` as a PNG image, or no bytes if matplotlib cannot draw it."""
    buffer = io.BytesIO()
    with suppress(ValueError, RuntimeError, OverflowError):
        figure.savefig(buffer, format="png", dpi=_RESOLUTION)
    return buffer.getvalue()
