import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml.r import graphics


def test_color_names_and_palette_indices_match_r(r):
    assert_array_equal(graphics.col2rgb(list(r("colors()"))).ravel("F"), r("c(col2rgb(colors()))"))
    assert_array_equal(graphics.col2rgb(range(1, 11)).ravel("F"), r("c(col2rgb(1:10))"))


@pytest.mark.parametrize("name", ["rainbow", "heat_colors", "terrain_colors", "topo_colors"])
def test_palettes_match_r(r, name):
    for n in (1, 2, 5, 12, 50):
        expected = r(f"c(col2rgb({name.replace('_', '.')}({n})))")
        # An intensity halfway between two byte values may round in either direction.
        assert_allclose(graphics.col2rgb(getattr(graphics, name)(n)).ravel("F"), expected, atol=1)


def test_constructed_colors_match_r(r):
    actual = [
        graphics.rgb(0, 0.5, 1, alpha=0.4),
        graphics.rgb(10, 20, 30, maxColorValue=255),
        graphics.gray(0.3),
        graphics.adjustcolor("green3", alpha_f=0.25),
        *graphics.colorRampPalette(["red", "navy"])(4),
    ]
    assert actual == list(
        r("""c(rgb(0, .5, 1, alpha = .4), rgb(10, 20, 30, maxColorValue = 255), gray(.3),
        adjustcolor("green3", alpha.f = .25), colorRampPalette(c("red", "navy"))(4))""")
    )
