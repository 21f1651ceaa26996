import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from numpy.testing import assert_allclose, assert_array_equal

from pysml._core.errors import InputError
from pysml.r import graphics, stats

GRID = np.linspace(0, 1, 5)
PLANE = np.add.outer(GRID, 2 * GRID)


def to_hex_codes(colors):
    return [to_hex(color).upper() for color in colors]


def test_points_recycle_colors_and_skip_missing_values(render_last_panel):
    graphics.plot([1, 2, np.nan, 4], [1, 2, 3, 5], col=[2, "green3"], pch=19, xlab="$x$")
    ax = render_last_panel()
    (points,) = ax.collections
    assert_array_equal(points.get_offsets(), [[1, 1], [2, 2], [4, 5]])
    assert to_hex_codes(points.get_facecolor()) == ["#DF536B", "#00CD00", "#00CD00"]
    assert_allclose(ax.get_ylim(), [0.84, 5.16])
    assert ax.get_xlabel() == r"\$x\$"


@pytest.mark.parametrize(
    "arguments",
    [
        ([3, 5],),
        (range(1, 3), pd.Series([3, 5], [7, 0])),
        (np.array([[1, 3], [2, 5]]),),
        ({"x": [1, 2], "y": [3, 5]},),
        (pd.DataFrame({"a": [1, 2], "b": [3, 5]}),),
        ("I(b + 1) ~ a", {"a": [1, 2], "b": [2, 4]}),
    ],
)
def test_coordinate_specifications_are_equivalent(arguments, render_last_panel):
    graphics.plot(*arguments)
    graphics.lines(*arguments)
    ax = render_last_panel()
    assert_array_equal(ax.collections[0].get_offsets(), [[1, 3], [2, 5]])
    assert_array_equal(ax.lines[0].get_xydata(), [[1, 3], [2, 5]])


def test_subset_applies_to_per_row_colors(cats, render_last_panel):
    graphics.plot("Hwt ~ Bwt", data=cats, subset=cats.Sex == "M", col=cats.Sex)
    assert set(to_hex_codes(render_last_panel().collections[0].get_edgecolor())) == {"#DF536B"}


def test_plot_dispatches_on_factors_tables_and_frames(
    cats, iris, render_last_panel, get_path_bounds, get_texts, count_panels
):
    graphics.plot(cats.Sex)
    assert_allclose(get_path_bounds(render_last_panel().collections[0])[:, 3], [47, 97])
    graphics.plot(cats.Sex.value_counts(sort=False))
    assert [line[1, 1] for line in render_last_panel().collections[0].get_segments()] == [47, 97]
    graphics.plot(cats.Sex, pd.cut(cats.Bwt, 2))
    left, _, right, _ = get_path_bounds(render_last_panel().collections[0])[0]
    assert right - left == pytest.approx(47 / 144)
    graphics.plot(iris.iloc[:, 2:])
    assert count_panels() == [1, 1, 1, 9]
    assert get_texts(render_last_panel().texts) == ["Species"]


def test_adding_to_a_plot_preserves_its_limits(cats, render_last_panel, get_path_bounds, get_texts):
    graphics.plot(np.nan, np.nan, type="n", xlim=[0, 1], ylim=[0, 1])
    model, limits = stats.lm("Hwt ~ Bwt", data=cats), graphics.par("usr")
    graphics.abline(model, lty=2)
    graphics.abline(h=[5, 6], v=9)
    graphics.points(7, 7, pch="A")
    graphics.segments(0, 0, [5, 6], 5)
    graphics.arrows(0, 0, 5, 5)
    graphics.polygon([0, 9, 9, np.nan, 1, 2, 3], [0, 0, 9, np.nan, 1, 5, 1], col=2)
    graphics.symbols(0, 0, circles=3, inches=False, add=True)
    graphics.text([0.2, 8], 0.5, ["in", "out"], pos=3)
    graphics.contour(5 * GRID, GRID, PLANE, levels=1, drawlabels=False, add=True)
    ax = render_last_panel()
    assert_array_equal(graphics.par("usr"), limits)
    x, y = ax.lines[0].get_data()
    assert_allclose(y, np.polyval(model.coefficients[::-1], x))
    assert_allclose(get_path_bounds(ax.collections[-2]), [[-3, -3, 3, 3]])
    assert len(ax.collections[-3].get_paths()) == 2
    assert get_texts(ax.texts) == ["in", "out"]


def test_legends_axes_and_page_titles_are_added(render_last_panel, get_texts):
    graphics.plot([1, 10, 100], log="y", xaxt="n")
    graphics.axis(1, at=[1, 3], labels=["a", "b"])
    graphics.legend("topright", ["one", "two"], col=[2, 4], lty=1)
    graphics.legend(1, 50, legend=[0.5], fill="red")
    graphics.title("Page", outer=True)
    ax = render_last_panel()
    legends = [artist for artist in ax.get_children() if isinstance(artist, Legend)]
    assert [get_texts(legend.get_texts()) for legend in legends] == [["one", "two"], ["0.5"]]
    assert get_texts(ax.child_axes[0].get_xticklabels()) == ["a", "b"]
    assert (ax.get_yscale(), ax.figure.get_suptitle()) == ("log", "Page")


def test_matplot_recycles_styles_and_curve_adds_a_line(render_last_panel):
    graphics.matplot(GRID, PLANE[:, :3], type="l", col=[1, 2])
    graphics.curve(np.square, 0, 2, n=3, add=True)
    lines = render_last_panel().lines
    assert to_hex_codes(line.get_color() for line in lines[:3]) == ["#000000", "#DF536B", "#000000"]
    assert [line.is_dashed() for line in lines] == [False, True, True, False]
    assert_allclose(lines[3].get_ydata(), [0, 1, 4])


def test_grid_plots_map_matrix_rows_to_x(render_last_panel):
    graphics.contour(GRID, GRID, PLANE, levels=[1.1, 9], drawlabels=False)
    (path,) = render_last_panel().collections[0].get_paths()
    assert_allclose(path.vertices @ [1, 2], 1.1)
    graphics.image([1, 2], [1, 2, 3], [[0, 0, 0], [1, 1, 1]], col=["red", "blue"])
    assert_array_equal(render_last_panel().collections[0].get_array(), [[0, 1]] * 3)
    graphics.persp(GRID, GRID, PLANE, theta=30, phi=20)
    ax = render_last_panel()
    assert (ax.azim, ax.elev) == (-60, 20)


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (lambda: graphics.lines([1, 2]), "Call plot first"),
        (lambda: graphics.plot([1, 2], [1]), "x has 2 values and y has 1"),
        (lambda: graphics.plot([1], color="red"), "no argument 'color'"),
        (lambda: graphics.plot([1], col="gren3"), "green3"),
        (lambda: graphics.plot([1], type="l", lty="wavy"), "Unknown lty"),
        (lambda: graphics.plot(np.nan, np.nan), "xlim"),
        (lambda: graphics.plot("y ~ x"), "needs data"),
        (lambda: graphics.par(mfrows=(1, 2)), "mfrow"),
        (lambda: graphics.hist([1, 9], breaks=[0, 5]), "must span"),
        (lambda: graphics.contour([1, 2], GRID, PLANE), "x has 2 values"),
    ],
)
def test_invalid_input_raises_a_descriptive_error(call, expected_message):
    with pytest.raises(InputError, match=expected_message):
        call()
