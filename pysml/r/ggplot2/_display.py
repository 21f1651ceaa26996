"""The display of plots on R's graphics devices."""

from copy import deepcopy
from importlib import import_module
from typing import Any

from ..graphics._device import get_device, is_screen_available, reopen_figure


def show_plot(plot: Any) -> None:
    """Display a plot, or add it to the file that a device such as `graphics.pdf` writes.

    Parameters
    ----------
    plot : plotnine.ggplot or plotnine.composition.Compose
        A plot, or a composition such as `first | second`.
    """
    from matplotlib import pyplot

    device = get_device()
    if not device.path and "inline" in pyplot.get_backend():
        import_module("IPython.display").display(plot)
        return
    figure = deepcopy(plot).draw()
    if device.path:
        figure.set_size_inches(device.figure_size or figure.get_size_inches())
        figure.set_dpi(device.dpi or figure.dpi)
        device.pages.append(figure)
    elif is_screen_available():
        reopen_figure(figure)  # plotnine closes a figure when it has drawn a plot.
        pyplot.show()
