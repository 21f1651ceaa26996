"""The docstring examples of the public exception and warning classes."""

import doctest

from pysml._core import errors


def test_examples_print_their_documented_output():
    result = doctest.testmod(errors)
    assert result.attempted > 0
    assert result.failed == 0
