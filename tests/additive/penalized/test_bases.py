"""The registry of bases, and properties of the fitted curves."""

import sys
import tracemalloc

import numpy as np
import pytest

from pysml.additive.penalized import bases
from pysml.r import mgcv

NEW_BASIS_MODULE = """
from .cubic_regression import CubicRegressionSpline


class SmallSpline(CubicRegressionSpline):
    name = "small"
    r_classes = {}

    def get_default_k(self, orders, variable_count):
        return 4


BASIS_TYPE = SmallSpline()
"""


@pytest.fixture
def new_basis_module(tmp_path, monkeypatch):
    """Add a module that defines bs = "small" to the search path of the package `bases`."""
    (tmp_path / "small.py").write_text(NEW_BASIS_MODULE)
    monkeypatch.setattr(bases, "__path__", [*bases.__path__, str(tmp_path)])
    bases.load_basis_types.cache_clear()
    yield
    sys.modules.pop(f"{bases.__name__}.small", None)
    vars(bases).pop("small", None)
    bases.load_basis_types.cache_clear()
    bases.get_basis_type.cache_clear()


@pytest.mark.usefixtures("new_basis_module")
def test_one_new_module_registers_a_basis(simulate_data):
    data = simulate_data(120, 2)
    actual = mgcv.gam('gaussian ~ s(a, bs = "small")', data=data)
    expected = mgcv.gam('gaussian ~ s(a, bs = "cr", k = 4)', data=data)
    np.testing.assert_array_equal(actual.coefficients, expected.coefficients)


@pytest.mark.parametrize("bs", bases.load_basis_types())
def test_declared_rank_matches_the_penalty_matrix(bs):
    basis_type, x = bases.get_basis_type(bs), np.random.default_rng(0).random(50)
    orders = basis_type.resolve_orders((), 1)
    basis, raw_matrix = basis_type.build_basis(
        [x], basis_type.get_default_k(orders, 1), orders, None
    )
    (penalty,) = basis.penalties
    assert basis.ranks == (np.linalg.matrix_rank(penalty),)
    assert basis.ranks[0] + basis.null_space_dimension == basis.column_count
    np.testing.assert_array_equal(raw_matrix, basis.functions([x]))


@pytest.mark.parametrize("bs", ["tp", "cr", "ps"])
def test_curve_is_centered_extrapolates_linearly_and_is_unit_invariant(simulate_data, bs):
    data = simulate_data(120, 2)
    model = mgcv.gam(f'gaussian ~ s(a, bs = "{bs}")', data=data, method="REML")
    assert abs(model.predict(type="terms").sum().item()) < 1e-9
    for outside_range in ([1.5, 2.5, 3.5], [-3, -2, -1]):
        assert abs(np.diff(model.predict({"a": outside_range}), 2).item()) < 1e-9
    rescaled = mgcv.gam(model.formula, data=data.assign(a=1e6 * data.a + 1e7)[::-1], method="REML")
    np.testing.assert_allclose(rescaled.fitted_values[::-1], model.fitted_values, atol=1e-7)


def test_cyclic_spline_is_periodic(simulate_data):
    model = mgcv.gam('gaussian ~ s(a, bs = "cc")', data=simulate_data(120, 3), knots={"a": [0, 1]})
    assert np.ptp(model.predict({"a": [-0.7, 0.3, 5.3]})) < 1e-12


def test_very_large_smoothing_parameter_gives_the_least_squares_line(simulate_data):
    data = simulate_data(120, 3)
    model = mgcv.gam("gaussian ~ s(a)", data=data, sp=1e30)
    expected = np.polyval(np.polyfit(data.a, data.gaussian, 1), data.a)
    np.testing.assert_allclose(model.fitted_values, expected, atol=1e-10)


def test_peak_memory_is_below_five_model_matrices(simulate_data):
    data, formula = simulate_data(50_000, 4), "gaussian ~ s(a) + s(b) + s(c)"
    mgcv.gam(formula, data=data[:100])
    tracemalloc.start()
    mgcv.gam(formula, data=data).predict(data, se_fit=True)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 5 * len(data) * 28 * 8
