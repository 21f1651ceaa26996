import subprocess
import sys

import pytest
from matplotlib import image, pyplot

from pysml.r import graphics


@pytest.mark.slow
def test_import_does_not_load_matplotlib():
    code = "import sys; from pysml.r import graphics; assert 'matplotlib' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_panels_fill_in_order_and_par_restores_parameters(count_panels):
    previous_parameters = graphics.par(mfcol=(2, 2), pch=19)
    for _ in range(5):
        graphics.plot([1, 2])
    assert count_panels() == [4, 1]
    assert pyplot.figure(1).axes[1].get_subplotspec().rowspan.start == 1
    graphics.par(previous_parameters)
    all_parameters = graphics.par(no_readonly=True)
    graphics.layout([[1, 1], [2, 3]])
    assert graphics.panels(3)[0].get_subplotspec().colspan == range(2)
    graphics.par(all_parameters)
    assert (*graphics.par("mfrow"), graphics.par("pch")) == (1, 1, 1)


def test_closed_figure_is_reopened_by_lines_but_not_by_plot(render_last_panel, count_panels):
    graphics.par(mfrow=(1, 2))
    graphics.plot([1, 2])
    pyplot.close("all")  # A notebook does this after each cell.
    graphics.lines([2, 1])
    ax = render_last_panel()
    assert (len(ax.collections), len(ax.lines)) == (1, 1)
    pyplot.close("all")
    graphics.plot([1, 2])
    assert count_panels() == [1]


def test_files_are_written_when_their_device_closes(tmp_path):
    graphics.png(tmp_path / "page%d.png", 300, 200)
    graphics.plot([1, 2])
    graphics.plot([2, 1])
    graphics.pdf(tmp_path / "all.pdf")
    graphics.plot([1, 2])
    graphics.plot([2, 1])
    graphics.dev_off()
    assert [path.name for path in tmp_path.iterdir()] == ["all.pdf"]
    assert b"/Count 2" in (tmp_path / "all.pdf").read_bytes()
    graphics.show()
    assert image.imread(tmp_path / "page2.png").shape[:2] == (200, 300)
    assert not pyplot.get_fignums()
