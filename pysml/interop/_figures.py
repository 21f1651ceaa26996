"""The pages that R has drawn, and their display in matplotlib or IPython."""

import io
import sys
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Figure:
    """A page that R has drawn.

    Parameters
    ----------
    png : bytes
        The page as a PNG image.
    """

    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


def get_ipython_shell() -> Any:
    """Return the running IPython shell or None, without importing IPython."""
    module = sys.modules.get("IPython")
    return module.get_ipython() if module else None


def is_notebook() -> bool:
    """Return whether the code runs in an IPython kernel, which can display images."""
    return hasattr(get_ipython_shell(), "kernel")


def display_figures(figures: list[Figure]) -> None:
    """Display `figures` inline in a notebook, and in matplotlib windows elsewhere."""
    if is_notebook():
        for figure in figures:
            sys.modules["IPython.display"].display(figure)
        return
    if not figures:
        return
    from matplotlib import pyplot

    for figure in figures:
        image = pyplot.imread(io.BytesIO(figure.png))
        window = pyplot.figure(figsize=(image.shape[1] / 100, image.shape[0] / 100), dpi=100)
        axes = window.add_axes((0, 0, 1, 1))
        axes.imshow(image)
        axes.set_axis_off()
    pyplot.show()
