"""The order of factor levels, against R."""

import numpy as np

from pysml._core.factor import collate_values


def test_string_collation_matches_r(r):
    rng = np.random.default_rng(0)
    for alphabet in ("aAbBzZ019 ", "aAbB_-.éÉ1 <+"):
        words = list({"".join(rng.choice(list(alphabet), rng.integers(1, 5))) for _ in range(200)})
        assert collate_values(words) == list(r("sort(x)", x=words))
