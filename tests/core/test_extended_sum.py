"""The emulation of x87 sums, against exact rational arithmetic and against R."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pysml
from pysml._core import extended_sum


def round_to_64_bits(value):
    if not value:
        return value
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    unit = Fraction(2) ** (exponent - 63)
    return round(value / unit) * unit


def sum_with_64_bit_rounding(terms):
    total = Fraction(0)
    for term in terms:
        total = round_to_64_bits(total + term)
    return total


def draw_values(rng, distribution, shape):
    if distribution == "normal":
        return rng.normal(size=shape) * 10.0 ** rng.integers(-8, 9)
    if distribution == "decimals":
        return rng.integers(-300, 900, shape) / 10
    if distribution == "timestamps":
        return 1.7e9 + rng.uniform(0, 60, shape)
    # Sums of few powers of two produce rounding ties and changes of exponent.
    exponents = rng.choice([0, 0, -1, -11, -52, -53, -54, -62, -63, -64, -65, -66, -120], shape)
    return rng.choice([-1, 1, 3, -3], shape) * 2.0**exponents


DISTRIBUTIONS = ["normal", "decimals", "timestamps", "ties"]


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_partial_sums_are_rounded_to_64_bits(distribution):
    values = draw_values(np.random.default_rng(1), distribution, (7, 1500))
    expected = [sum_with_64_bit_rounding(map(Fraction, column)) for column in values.T]
    for divisor in (1, 7):
        parts = extended_sum.sum_sequentially(values, divisor).T
        actual = [Fraction(high) + Fraction(low) for high, low in parts]
        assert actual == [round_to_64_bits(total / divisor) for total in expected]


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_statistics_match_r_bit_for_bit(r, distribution):
    rng = np.random.default_rng(2)
    for row_count in (2, 3, 10, 700):
        x = draw_values(rng, distribution, (row_count, 200))
        assert_array_equal(extended_sum.compute_column_sums(x), r("colSums(x)", x=x))
        assert_array_equal(extended_sum.compute_column_means(x), r("colMeans(x)", x=x))
        assert_array_equal([*map(extended_sum.compute_mean, x.T)], r("apply(x, 2, mean)", x=x))
        assert_array_equal([*map(extended_sum.compute_variance, x.T)], r("apply(x, 2, var)", x=x))


@pytest.mark.parametrize(
    "values", [[1, np.inf], [-np.inf, np.inf], [np.nan, 1], [1e308, 1e308], [1e200, -1e200], []]
)
def test_non_finite_results_match_r(r, values):
    x = np.array(values, float)
    actual = [
        extended_sum.compute_column_sums(x),
        extended_sum.compute_mean(x),
        extended_sum.compute_variance(x),
    ]
    assert_array_equal(actual, r("c(sum(x), mean(x), var(x))", x=x))


def test_no_source_file_uses_long_double():
    sources = Path(pysml.__file__).parent.rglob("*.py")
    names = ("longdouble", "float128", "float96")
    assert [path for path in sources if any(n in path.read_text("utf-8") for n in names)] == []


@pytest.mark.slow
def test_recorded_svm_cases_pass_if_long_double_has_64_bits(tmp_path):
    code = (
        "import numpy; numpy.longdouble = numpy.float64\n"
        "from pysml_validation.cli import app; app()"
    )
    arguments = ["validate", "e1071/eps", "--recorded", "--out", tmp_path]
    process = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("order", "CF")
def test_column_sums_use_row_order_and_extended_precision(r, order):
    rng = np.random.default_rng(0)
    x = np.asarray(rng.normal(size=(3000, 7)) * 10 ** rng.uniform(-9, 9, (3000, 7)), order=order)
    x = np.concatenate([x, -x])  # the sums are pure rounding error, which depends on the order
    assert_array_equal(extended_sum.compute_column_sums(x), r("colSums(x)", x=x))
