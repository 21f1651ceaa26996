import numpy as np
import pytest

from pysml.r import base


def test_a_valid_name_takes_precedence_over_a_changed_one():
    assert base.make_names(["a b", "a.b"]) == ["a.b.1", "a.b"]
    assert base.make_names(["x", "x", "x.1"]) == ["x", "x.2", "x.1"]


@pytest.mark.parametrize("seed", range(20))
def test_unique_names_match_r(r, seed):
    pool = ["a b", "a.b", "a-b", "a.b.1", "x", "x.1", "x.2", "1", "X1", "", "X", "if", "if.", ".2"]
    names = np.random.default_rng(seed).choice(pool, 8).tolist()
    assert base.make_names(names) == list(r("make.names(names, unique = TRUE)", names=names))
