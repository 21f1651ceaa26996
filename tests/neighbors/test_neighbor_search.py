"""Both search strategies find what a comparison of all pairs finds."""

import numpy as np
import pytest

from pysml import InputError
from pysml.neighbors import search, voting

DESIGNS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "lattice": lambda rng, shape: rng.integers(3, size=shape) * 1.0,
    "constant": lambda rng, shape: np.ones(shape),
    "heavy tails": lambda rng, shape: np.exp(30 * rng.normal(size=shape)),
    "distant clusters": lambda rng, shape: (
        rng.normal(size=shape) + 1e7 * rng.integers(2, size=shape)
    ),
    "tiny": lambda rng, shape: 1e-120 * rng.normal(size=shape),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("shape", [(900, 1), (1700, 2), (300, 2), (400, 12), (45, 3)], ids=str)
@pytest.mark.parametrize("leaves_one_out", [False, True])
def test_lists_have_every_row_within_the_tie_tolerance(design, shape, leaves_one_out):
    rng = np.random.default_rng(shape)
    x = DESIGNS[design](rng, shape)
    queries, k = x if leaves_one_out else DESIGNS[design](rng, (210, shape[1])), rng.integers(1, 40)
    query_count = 0
    for lists in search.iterate_neighbors(x, None if leaves_one_out else queries, [k]):
        query_count += len(lists.starts) - 1
        for index, query in list(enumerate(range(len(queries))[lists.queries]))[::5]:
            distances = np.cumsum((queries[query] - x) ** 2, axis=1)[:, -1]
            if leaves_one_out:
                distances[query] = np.inf
            order = np.argsort(distances, kind="stable")
            expected = order[distances[order] <= distances[order[k - 1]] * (1 + 1e-4)]
            np.testing.assert_array_equal(
                lists.rows[slice(*lists.starts[index : index + 2])], expected
            )
    assert query_count == len(queries)


def test_several_sizes_at_once_equal_separate_searches():
    rng = np.random.default_rng(1)
    x, queries = 0.1 * rng.integers(9, size=(2, 300, 2))
    codes, ks = rng.integers(3, size=300), [7, 1, 2, 30]
    votes = voting.count_votes(x, codes, 3, queries, ks)
    means = voting.average_responses(x, codes == 2, queries, ks)
    for index, k in enumerate(ks):
        np.testing.assert_array_equal(
            votes[index], voting.count_votes(x, codes, 3, queries, [k])[0]
        )
    np.testing.assert_array_equal(means, votes[..., 2] / votes.sum(axis=2))


@pytest.mark.parametrize("k", [0, 3])
def test_k_must_not_exceed_the_other_rows(k):
    with pytest.raises(InputError, match="between 1 and the number of rows, 2"):
        voting.average_responses(np.eye(3), np.ones(3), None, [k])
