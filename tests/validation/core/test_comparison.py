import numpy as np
import pytest

from pysml_validation.core.comparison import Comparison, compare_quantities, compare_quantity
from pysml_validation.core.tolerances import EXACT, ROUNDING, Tolerance

ABSOLUTE = Tolerance("absolute", 1e-4, "", is_absolute=True)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ([], []),
        (None, None),
        ([1.0], [[1.0]]),
        ([np.inf], [1e308]),
        ([np.inf], [-np.inf]),
        ([1.0, np.nan], [np.nan, 1.0]),
        ([0.0], [1e-300]),
        (["a"], ["b"]),
        (["1"], [1]),
    ],
)
def test_incomparable_values_do_not_pass(expected, actual):
    assert not compare_quantity("quantity", expected, actual, ROUNDING).is_within_limit


@pytest.mark.parametrize("scale", [1e-200, 1e-5, 1, 1e5, 1e200])
def test_difference_does_not_depend_on_the_scale(scale):
    expected = scale * np.random.default_rng(0).normal(size=20)
    row = compare_quantity("quantity", expected, 1.001 * expected, ROUNDING)
    assert row.difference == pytest.approx(0.001)


def test_unit_reveals_a_mirrored_curve_far_from_zero():
    curve = np.linspace(-1, 1, 9)
    tolerances = {"fitted": Tolerance("curve", 1e-4, "")}
    expected, actual = {"fitted": 1e5 + curve}, {"fitted": 1e5 - curve}
    assert compare_quantities(tolerances, expected, actual)[0].passed
    (row,) = compare_quantities(tolerances, expected | {"units": {"fitted": 0.5}}, actual)
    assert row.difference == 4


def test_units_of_the_actual_values_are_ignored():
    actual = {"slope": [2.0], "units": {"slope": 1e20}}
    assert compare_quantities({"slope": ROUNDING}, {"slope": [1.0]}, actual)[0].difference == 1


@pytest.mark.parametrize("unit", [0, np.nan, np.inf])
def test_undefined_unit_is_replaced_by_the_largest_magnitude(unit):
    row = compare_quantity("quantity", [1.0, 4.0], [2.0, 4.0], ROUNDING, [unit, 1])
    assert row.difference == 0.25


def test_absolute_tolerance_does_not_grow_with_the_values():
    assert not compare_quantity("edf", [1000.0], [1000.01], ABSOLUTE).passed


@pytest.mark.parametrize(
    ("tolerance", "sensitivity", "limit"),
    [(ROUNDING, None, 1e-12), (ROUNDING, 1e-6, 1e-5), (ROUNDING, 5, 0.1), (EXACT, 1e-6, 0)],
)
def test_limit_is_ten_times_the_sensitivity_up_to_a_maximum(tolerance, sensitivity, limit):
    row = Comparison("quantity", tolerance, 0.0, sensitivity=sensitivity)
    assert row.limit == pytest.approx(limit, rel=1e-9, abs=0)
