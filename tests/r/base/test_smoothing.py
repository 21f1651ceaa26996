import pytest
from numpy.testing import assert_allclose

from pysml.r import base


@pytest.mark.parametrize("options", [{}, {"f": 0.15, "iter": 0}, {"f": 0.3, "delta": 0.5}])
def test_lowess_matches_r(r, cats, options):
    actual = base.lowess(cats.Bwt, cats.Hwt, **options)
    arguments = "".join(f", {name} = {value}" for name, value in options.items())
    call = f"lowess(MASS::cats$Bwt, MASS::cats$Hwt{arguments})"
    assert_allclose(actual.x, r(f"{call}$x"))
    assert_allclose(actual.y, r(f"{call}$y"), rtol=1e-10)


@pytest.mark.parametrize("options", [{}, {"bw": 0.3}, {"adjust": 2}])
def test_density_matches_r(r, cats, options):
    actual = base.density(cats.Hwt, **options)
    arguments = "".join(f", {name} = {value}" for name, value in options.items())
    for name in ("x", "y", "bw"):
        expected = r(f"density(MASS::cats$Hwt{arguments})${name}")
        assert_allclose(getattr(actual, name), expected, rtol=1e-8, atol=1e-14)


def test_density_html_shows_the_bandwidth():
    assert "<th>Bandwidth</th><td>0.25</td>" in base.density([1, 2, 4], bw=0.25)._repr_html_()
