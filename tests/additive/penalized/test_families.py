"""The registry of families: each entry against finite differences and moments."""

import numpy as np
import pytest

from pysml.additive.penalized.families import load_family_types
from pysml.linear.families import LINKS_BY_FAMILY, Family

MEANS = np.array([0.2, 0.5, 0.7])
STEP = 1e-3


def assert_derivatives_match(function, x, first, second):
    below, center, above = (function(x + step) for step in (-STEP, 0, STEP))
    np.testing.assert_allclose((above - below) / (2 * STEP), first, atol=1e-5)
    np.testing.assert_allclose((above - 2 * center + below) / STEP**2, second, atol=1e-5)


def test_every_family_has_an_entry():
    assert set(LINKS_BY_FAMILY) <= set(load_family_types())


@pytest.mark.parametrize("name", LINKS_BY_FAMILY)
def test_variance_derivatives_match_finite_differences(name):
    derivatives = load_family_types()[name].compute_variance_derivatives(MEANS)
    assert_derivatives_match(Family.from_name(name).compute_variance, MEANS, *derivatives)


@pytest.mark.parametrize("name", LINKS_BY_FAMILY)
def test_saturated_likelihood_derivatives_match_finite_differences(name):
    weights = np.array([10.0, 10.0, 20.0])
    likelihood = load_family_types()[name].build_saturated_likelihood(
        Family.from_name(name), MEANS, weights, weights
    )
    assert_derivatives_match(lambda log_scale: likelihood(log_scale)[0], 0.3, *likelihood(0.3)[1:])


@pytest.mark.parametrize("name", LINKS_BY_FAMILY)
def test_quantiles_have_the_mean_and_variance_of_the_family(name):
    row_count, family = 10_000, Family.from_name(name)
    probabilities, mu = (np.arange(row_count) + 0.5) / row_count, np.full(row_count, 0.4)
    scale = 0.5 if family.has_dispersion else 1.0
    y = load_family_types()[name].compute_quantiles(probabilities, mu, np.ones(row_count), scale)
    assert (y.mean(), y.var()) == pytest.approx(
        (0.4, scale * family.compute_variance(mu)[0]), rel=1e-2
    )
