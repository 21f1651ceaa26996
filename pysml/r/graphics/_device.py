"""The stack of graphics devices. A device has pages (figures), and a page has panels (axes)."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Ints

_NON_INTERACTIVE_BACKENDS = ("agg", "cairo", "pdf", "pgf", "ps", "svg", "template")


@dataclass(frozen=True)
class Layout:
    """The arrangement of panels on a page.

    Attributes
    ----------
    cells : ndarray of int
        For each grid cell, the 1-based index of its panel in drawing order, or 0 if it is empty.
    widths, heights : ndarray, optional
        The relative sizes of the columns and rows.
    """

    cells: Ints
    widths: Any = None
    heights: Any = None

    @classmethod
    def from_shape(cls, row_count: int, column_count: int, by_column: bool = False) -> "Layout":
        """Create a grid with one panel per cell."""
        indices = np.arange(1, row_count * column_count + 1)
        return cls(indices.reshape((row_count, column_count), order="F" if by_column else "C"))

    @property
    def figure_size(self) -> tuple[float, float]:
        """The default width and height of a page, in inches."""
        row_count, column_count = self.cells.shape
        width = min(max(6.4, 4.0 * column_count), 13)
        height = min(max(4.8 - 0.8 * (column_count > 1), 3.2 * row_count), 11)
        return width, height

    def create_subplot_specs(self, figure: Any) -> list[Any]:
        """Add a grid to `figure`, and return the `SubplotSpec` of each panel in drawing order."""
        grid = figure.add_gridspec(
            *self.cells.shape, width_ratios=self.widths, height_ratios=self.heights
        )
        spans = (np.nonzero(self.cells == index) for index in range(1, self.cells.max() + 1))
        return [grid[i.min() : i.max() + 1, j.min() : j.max() + 1] for i, j in spans]


@dataclass
class Device:
    """The screen or, if `path` is set, a file that is written when the device is closed."""

    path: Path | None = None
    format: str | None = None
    figure_size: tuple[float, float] | None = None
    dpi: float | None = None
    layout: Layout = field(default_factory=lambda: Layout.from_shape(1, 1))
    parameters: dict[str, Any] = field(default_factory=dict)
    pages: list[Any] = field(default_factory=list)
    unused_subplot_specs: list[Any] = field(default_factory=list)
    figure: Any = None
    ax: Any = None

    def set_layout(self, layout: Layout) -> None:
        """Use `layout` from the next panel on, which starts a new page."""
        self.layout, self.unused_subplot_specs = layout, []

    def start_page(
        self, layout: Layout, default_size: Any = None, layout_engine: Any = "constrained"
    ) -> None:
        """Create a figure with `layout`. The device's own size overrides `default_size`."""
        size = self.figure_size or default_size or layout.figure_size
        if self.path:
            from matplotlib.figure import Figure

            self.figure = Figure(size, self.dpi, layout=layout_engine)
            self.pages.append(self.figure)
        else:
            self.figure = _create_screen_figure(figsize=size, layout=layout_engine)
        if self.figure_size is None:
            from ...plots.axes_helpers import RESIZABLE_FIGURES

            RESIZABLE_FIGURES.add(self.figure)
        self.unused_subplot_specs = layout.create_subplot_specs(self.figure)

    def start_panel(self) -> Any:
        """Return new axes: in the next panel or, after `par(new=True)`, over the current one."""
        if self.parameters.pop("new", False) and self.ax is not None:
            subplot_spec = self.get_axes().get_subplotspec()
            self.ax = self.figure.add_subplot(subplot_spec, facecolor="none")
            return self.ax
        if not self.unused_subplot_specs or self._is_figure_closed():
            self.start_page(self.layout)
        self.ax = self.figure.add_subplot(self.unused_subplot_specs.pop(0))
        return self.ax

    def get_axes(self) -> Any:
        """Return the axes of the current panel, and reopen their figure if it was closed."""
        if self.ax is None:
            raise InputError("There is no current plot to add to. Call plot first.")
        if self.ax not in self.figure.axes:  # A surface plot has replaced them with 3-D axes.
            self.ax = self.figure.axes[-1]
        if self._is_figure_closed():  # A notebook closes all figures after each cell.
            reopen_figure(self.figure)
        return self.ax

    def _is_figure_closed(self) -> bool:
        # pyplot's public API identifies figures only by number, and it reuses the numbers.
        from matplotlib._pylab_helpers import Gcf

        return not self.path and self.figure.canvas.manager not in Gcf.get_all_fig_managers()

    def save_pages(self) -> None:
        """Write a multipage PDF, one file per page if `path` has a %d, or else the last page."""
        if self.format == "pdf" and self.pages and "%" not in str(self.path):
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(str(self.path)) as document:
                for page in self.pages:
                    page.savefig(document, format="pdf")
        elif self.path and "%" in self.path.name:
            for page_number, page in enumerate(self.pages, 1):
                page.savefig(self.path.with_name(self.path.name % page_number), format=self.format)
        elif self.pages:
            self.pages[-1].savefig(self.path, format=self.format)


def _create_screen_figure(**options: Any) -> Any:
    """Create a pyplot figure without the warning about too many open figures."""
    from matplotlib import pyplot, rcParams

    # rc_context would also revert the settings that a backend applies with the first figure.
    threshold, rcParams["figure.max_open_warning"] = rcParams["figure.max_open_warning"], 0
    try:
        return pyplot.figure(**options)
    finally:
        rcParams["figure.max_open_warning"] = threshold


def reopen_figure(figure: Any) -> None:
    """Give a closed `figure` a new window of pyplot."""
    canvas = _create_screen_figure(figsize=figure.get_size_inches(), dpi=figure.dpi).canvas
    canvas.figure = figure
    figure.set_canvas(canvas)


_device_stack: list[Device] = []


def push_device(device: Device) -> None:
    """Make `device` the current device until `dev_off` closes it."""
    _device_stack.append(device)


def get_device() -> Device:
    """Return the current device, and open a screen device if there is none."""
    if not _device_stack:
        push_device(Device())
    return _device_stack[-1]


def get_current_axes() -> Any:
    """Return the current 2-D axes, with autoscaling disabled so that drawing keeps the limits."""
    ax = get_device().get_axes()
    if ax.name == "3d":
        raise InputError("The current plot is a 3-D surface, to which only titles can be added.")
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    return ax


def validate_figure_size(
    width: float, height: float, inches_per_unit: float = 1
) -> tuple[float, float]:
    """Return `width` and `height`, which must be positive, in inches."""
    return (
        input_validation.validate_float("width", width, exclusive_minimum=0) * inches_per_unit,
        input_validation.validate_float("height", height, exclusive_minimum=0) * inches_per_unit,
    )


def panel() -> Any:
    """Start the next panel of the current layout.

    Returns
    -------
    matplotlib.axes.Axes
        The empty axes, to pass to a function that takes `ax`.
    """
    return get_device().start_panel()


def panels(count: int, together: bool = False) -> list[Any]:
    """Start several panels.

    Parameters
    ----------
    count : int
        The number of panels.
    together : bool, default=False
        Whether to arrange them on a page of their own, regardless of the current layout.

    Returns
    -------
    list of matplotlib.axes.Axes
        The empty axes, to pass to a function that takes a list as `ax`.
    """
    count = input_validation.validate_integer("count", count, minimum=1)
    if together:
        column_count = count if count <= 3 else math.ceil(math.sqrt(count))
        get_device().start_page(Layout.from_shape(math.ceil(count / column_count), column_count))
        del get_device().unused_subplot_specs[count:]
    return [panel() for _ in range(count)]


def dev_new(width: float | None = None, height: float | None = None) -> None:
    """Open a screen device with default graphical parameters.

    Parameters
    ----------
    width, height : float, optional
        The figure size in inches. If only one is set, the other is 7. By default the size
        depends on the layout.
    """
    has_size = width is not None or height is not None
    size = validate_figure_size(width or 7, height or 7) if has_size else None
    push_device(Device(figure_size=size))


def dev_off() -> None:
    """Close the current device, write its file if it has one, and activate the previous device."""
    if _device_stack:
        _device_stack.pop().save_pages()


def graphics_off() -> None:
    """Close all devices and write their files."""
    while _device_stack:
        dev_off()


def show() -> None:
    """Close all devices, and display the figures if the matplotlib backend is interactive.

    Call it at the end of a script. A notebook displays figures without it.
    """
    graphics_off()
    from matplotlib import pyplot

    if pyplot.get_fignums() and is_screen_available():
        pyplot.show()


def is_screen_available() -> bool:
    """Return whether matplotlib's backend displays figures, in a window or in a notebook."""
    from matplotlib import pyplot

    return pyplot.get_backend().lower() not in _NON_INTERACTIVE_BACKENDS
