import io
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot

from pysml import interop

pytestmark = pytest.mark.needs_r


def read_pixels(figure):
    return pyplot.imread(io.BytesIO(figure.png))[..., :3]


def test_device_persists_across_calls(tmp_path):
    with interop.RSession() as r:
        assert r.figures == []
        r.run("par(mfrow = c(1, 2)); plot(1:3)")
        first_panel = r.figures
        r.evaluate_copy("plot(9)")
        r.evaluate("plot(4:6)")
        r.run("abline(h = 5, col = 'red')")
        assert len(r.figures) == 1
        assert r.figures != first_panel
        r.run("pdf(path); plot(1); invisible(dev.off())", path=tmp_path / "own.pdf")
        plot = r.evaluate("lattice::xyplot(1 ~ 1)")
        assert len(r.figures) == 1
        assert str(plot) == ""
        r.run("invisible(dev.off()); par(mfrow = c(1, 2)); plot(1:3); plot(4:6); abline(h = 5, col = 'red')")  # fmt: skip
    in_steps, lattice_page, at_once = map(read_pixels, r.figures)
    np.testing.assert_array_equal(in_steps, at_once)
    assert in_steps.shape == (700, 700, 3)
    assert lattice_page.min() < 0.5


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_show_displays_only_new_or_changed_pages():
    with interop.RSession() as r:
        window_counts = []
        for code in (
            "plot(1); plot(2)",
            "x <- 1",
            "title('a')",
            "lattice::xyplot(1 ~ 1)",
            "plot(3)",
        ):
            r.run(code)
            r.show()
            window_counts.append(len(pyplot.get_fignums()))
    assert window_counts == [2, 2, 3, 4, 5]


def test_notebook_displays_pages_after_each_cell(monkeypatch):
    hooks, displayed = {}, []
    shell = SimpleNamespace(kernel=None, events=SimpleNamespace(register=hooks.__setitem__))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=displayed.append))
    with interop.RSession() as r:
        r.run("plot(1)")
        assert not displayed
        hooks["post_execute"]()
    assert [figure._repr_png_()[:4] for figure in displayed] == [b"\x89PNG"]
    monkeypatch.undo()
