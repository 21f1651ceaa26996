"""Every figure has labeled axes, and a legend if it has several series."""

import os

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import list_cases
from pysml_validation.report.case_blocks import build_case_blocks

CASES = [case for case in list_cases() if not case.expected_error]
if not os.environ.get("PYSML_ALL_CASES"):
    CASES = list({case.adapter.title: case for case in reversed(CASES)}.values())


def count_series(ax):
    """Count the styles of the curves and points. Reference lines are not in data coordinates."""
    styles = {
        (str(line.get_color()), line.get_linestyle(), line.get_linewidth(), line.get_marker())
        for line in ax.lines
        if line.get_transform() == ax.transData and len(line.get_xdata())
    }
    scatters = [c for c in ax.collections if isinstance(c, PathCollection) and len(c.get_offsets())]
    return len(styles) + len(scatters)


def list_problems(figure):
    panels = [ax for ax in figure.axes if ax.axison and ax.get_label() != "<colorbar>"]
    has_legend = figure.legends or any(ax.get_legend() for ax in panels)
    problems = []
    for index, ax in enumerate(panels):
        x_group, y_group = ax.get_shared_x_axes(), ax.get_shared_y_axes()
        if not (figure.get_supxlabel() or any(a.get_xlabel() for a in x_group.get_siblings(ax))):
            problems.append(f"panel {index} has no x label")
        if not (figure.get_supylabel() or any(a.get_ylabel() for a in y_group.get_siblings(ax))):
            problems.append(f"panel {index} has no y label")
        if count_series(ax) > 1 and not has_legend:
            problems.append(f"panel {index} has no legend")
    return problems


def test_missing_labels_and_legend_are_found():
    ax = Figure().subplots()
    ax.plot([0, 1], [[0, 1], [1, 0]], label=["R", "pysml"])
    assert len(list_problems(ax.figure)) == 3
    ax.set(xlabel="x", ylabel="y")
    ax.legend()
    assert list_problems(ax.figure) == []


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_figures_have_axis_labels_and_legends(monkeypatch, case):
    problems = []

    def inspect_figure(canvas):
        problems.extend(list_problems(canvas.figure))
        return bytes(4), (1, 1)

    monkeypatch.setattr(FigureCanvasAgg, "print_to_buffer", inspect_figure)
    result = evaluate_case(case, read_recording, once=True)
    assert not result.verdict.is_failure, result.reason
    build_case_blocks(result)
    assert problems == []
