"""The number format and step selection of svmpath's printed output."""

from pysml.r.svmpath._format import format_lambda, select_pretty_steps


def test_lambda_format_and_summary_steps_match_r(r):
    for last_step in (1, 2, 7, 11, 36, 120, 623, 1949):
        for interval_count in (3, 5, 10):
            expected = r("intersect(1:n, c(1, n, pretty(1:n, k)))", n=last_step, k=interval_count)
            assert select_pretty_steps(last_step, interval_count) == list(expected)
    values = [421.83804047, 0.2600259951, 2.15e-4, 3e-5, 2.0, 123456789.5]
    expected = r("sapply(x, format, digits = 6, nsmall = 6)", x=values)
    assert [format_lambda(value, 6) for value in values] == list(expected)
