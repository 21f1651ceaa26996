"""Random draws through the R interface, against R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pysml import InputError
from pysml.r import base, stats


def test_seeded_draws_match_recorded_r_values():
    base.set_seed(1)
    assert stats.runif(2) == pytest.approx([0.2655086631421, 0.37212389963679], abs=1e-13)
    base.set_seed(1)
    assert list(base.sample(range(506), 253)[:5] + 1) == [505, 324, 167, 129, 418]
    base.set_seed(1, sample_kind="Rounding")
    assert list(base.sample(506, 253)[:5]) == [135, 188, 289, 457, 102]


def test_sample_kind_persists_across_set_seed():
    base.set_seed(9, sample_kind="Rounding")
    base.set_seed(1)
    assert base.sample(506, 1)[0] == 135


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("seed", [0, -7, 2**31 - 1])
def test_interleaved_draws_match_r_bit_for_bit(r, seed, sample_kind):
    weights = np.random.default_rng(3).integers(0, 4, 400) / 3
    expected = r(
        """set.seed(seed, sample.kind = kind)
        on.exit(RNGkind(sample.kind = "default"))
        c(rnorm(20000), sample(1, 3, TRUE), rexp(5000, 3), sample(65536, 50), runif(1300, -1, 4),
          sample(400, 900, TRUE, w), sample(400, 1, FALSE, w), sample(400, 150, FALSE, w),
          sample(30, 99, TRUE, w[1:30]), sample(3e9, 5), sample(20, 7.9),
          rbinom(20000, c(3, 61, 200, 7000), c(0.5, 0.02, 0.77)), runif(1))""",
        seed=seed,
        kind=sample_kind,
        w=weights,
    )
    base.set_seed(seed, sample_kind=sample_kind)
    actual = [stats.rnorm(20000), base.sample(1, 3, True), stats.rexp(5000, 3)]
    actual += [
        base.sample(65536, 50),
        stats.runif(1300, -1, 4),
        base.sample(400, 900, True, weights),
    ]
    actual += [base.sample(400, 1, False, weights), base.sample(400, 150, False, weights)]
    actual += [base.sample(30, 99, True, weights[:30]), base.sample(3e9, 5), base.sample(20, 7.9)]
    actual += [stats.rbinom(20000, [3, 61, 200, 7000], [0.5, 0.02, 0.77]), stats.runif(1)]
    assert_array_equal(np.concatenate(actual), expected)


def test_sample_preserves_the_type_of_its_input():
    series = pd.Series(pd.Categorical(list("abc")), index=[7, 8, 9])
    sample = base.sample(series)
    assert sample.sort_index().equals(series)
    assert sorted(base.sample(range(10, 40, 10))) == [10, 20, 30]
    assert list(base.sample([5])) == [5]


@pytest.mark.parametrize(
    ("draw_values", "message"),
    [
        (lambda: base.sample(3, 4), "Cannot draw 4 from 3"),
        (lambda: base.sample(3, 3, prob=[1, 0, 1]), "positive probability"),
        (lambda: base.sample(3, prob=[1, 1]), "2 values for 3"),
        (lambda: base.sample([], 1, True), "Cannot draw"),
        (lambda: base.set_seed(1, sample_kind="old"), "sample_kind"),
        (lambda: base.set_seed(2**31), "at most"),
        (lambda: stats.rnorm(2, sd=-1), "sd"),
        (lambda: stats.rbinom(2, 2.5, 0.5), "must be an integer"),
        (lambda: stats.runif(-1), "at least 0"),
        (lambda: stats.rnorm(2, scale=1), "no argument 'scale'"),
    ],
)
def test_invalid_arguments_raise_input_error(draw_values, message):
    with pytest.raises(InputError, match=message):
        draw_values()
