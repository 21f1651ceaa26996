import numpy as np
import pytest
from matplotlib import pyplot

from pysml.r import graphics


@pytest.fixture(autouse=True)
def _close_devices():
    graphics.graphics_off()
    yield
    graphics.graphics_off()


@pytest.fixture
def render_last_panel():
    """Provide a function that renders the current figure and returns its last axes.

    Most invalid artist properties raise an error only during rendering.
    """

    def render_figure():
        figure = pyplot.gcf()
        figure.draw_without_rendering()
        return figure.axes[-1]

    return render_figure


@pytest.fixture
def count_panels():
    """Provide a function that returns the number of axes in each open figure."""
    return lambda: [len(pyplot.figure(number).axes) for number in pyplot.get_fignums()]


@pytest.fixture
def get_texts():
    """Provide a function that returns the strings of text artists."""
    return lambda artists: [artist.get_text() for artist in artists]


@pytest.fixture
def get_path_bounds():
    """Provide a function that returns (left, bottom, right, top) for each path of a collection."""
    return lambda collection: np.array([p.get_extents().extents for p in collection.get_paths()])
