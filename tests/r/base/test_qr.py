"""The QR decomposition against R's LINPACK routine."""

import numpy as np
import pytest

from pysml import InputError
from pysml.r import base

MATRICES = [
    "cbind(a = 1, b = c(2, -1, 4, 7), c = c(0, 3, 1, 1))",
    "matrix(c(-3, 1, 2, 5), 2)",
    "rbind(u = c(1, 2, 5), v = c(4, 1, 3))",
    "diag(3)",
    "cbind(a = 1:5, zero = 0, twice = 2 * 1:5, b = c(1, 0, 0, 4, 2))",
]


@pytest.mark.parametrize("code", MATRICES)
def test_factors_and_solutions_equal_r(interop_session, assert_r, code):
    x = interop_session.evaluate(code)
    y, decomposition = np.arange(len(x)) ** 2 + 1.0, base.qr(x)
    actual = [decomposition["rank"], decomposition["pivot"], base.qr_coef(decomposition, y)]
    assert_r("q <- qr(x); list(q$rank, q$pivot, qr.coef(q, y))", actual, x=x, y=y)
    program = "q <- qr(x); list(qr.Q(q, TRUE), qr.R(q), qr.fitted(q, y), qr.resid(q, y))"
    results = [base.qr_Q(decomposition, True), base.qr_R(decomposition)]
    results += base.qr_fitted(decomposition, y), base.qr_resid(decomposition, y)
    for result, expected in zip(results, interop_session.evaluate(program, x=x, y=y), strict=True):
        assert base.identical(base.dimnames(result), base.dimnames(expected))
        np.testing.assert_allclose(result, expected, atol=1e-12)


def test_a_response_of_another_length_is_rejected():
    with pytest.raises(InputError, match="have 2 rows"):
        base.qr_coef(base.qr(np.eye(2)), [1, 2, 3])
