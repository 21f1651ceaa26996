import numpy as np
import pytest

from pysml.ensemble.parameters import ForestData


@pytest.fixture(scope="session")
def simulate_data():
    """Return a function that simulates a continuous, a tied, a discrete and 2 factor columns."""

    def build_data(row_count, class_count=0, seed=0):
        rng = np.random.default_rng(seed)
        continuous, tied = rng.normal(size=(2, row_count))
        codes = rng.integers([[3], [4], [12]], size=(3, row_count))
        x = np.vstack([continuous, tied.round(2), codes])
        y = 2 * continuous + tied + (codes[1] % 2) + rng.normal(size=row_count)
        if class_count:
            y = np.searchsorted(np.quantile(y, np.arange(1, class_count) / class_count), y)
        return ForestData(x, np.array([0, 0, 0, 4, 12]), y, class_count)

    return build_data


@pytest.fixture(scope="session")
def route_rows():
    """Return a reference traversal, which lists the rows of `x` in each node of one tree."""

    def list_node_rows(trees, tree_index, x):
        nodes = trees.get_tree(tree_index)
        node_rows = {0: np.arange(x.shape[1])}
        for index in np.flatnonzero(nodes["feature"] >= 0):
            node, rows = nodes[index], node_rows[index]
            values = x[node["feature"], rows]
            is_right = values >= node["threshold"]
            if trees.level_counts[node["feature"]]:
                is_right = trees.category_directions[(node["threshold"] + values).astype(int)] == 1
            node_rows[node["first_child"]] = rows[~is_right]
            node_rows[node["first_child"] + 1] = rows[is_right]
        return [node_rows[index] for index in range(len(nodes))]

    return list_node_rows
