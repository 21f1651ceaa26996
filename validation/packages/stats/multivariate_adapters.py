"""The comparison of distances, clusterings, principal components and t tests."""

from functools import partial
from typing import Any

import numpy as np

from ...adapters.results import PlotSpec, build_result_adapter, select_printed_text
from ...core.comparison import Quantities
from ...core.tolerances import EXACT, LINEAR_ALGEBRA, ROUNDING

_MIN_RELATIVE_DEVIATION = 1e-10  # As in packages/stats.R.


def _extract_tree(tree: Any) -> Quantities:
    return {
        "merge": tree.merge,
        "height": tree.height,
        "order": tree.order,
        "merge_numbers": np.arange(1, len(tree.order)),
        "printed": select_printed_text(tree, "Cluster method"),
    }


def _extract_partition(partition: Any) -> Quantities:
    return {
        "cluster": np.asarray(partition.cluster),
        "centers": partition.centers.to_numpy(),
        "withinss": partition.withinss,
        "totss": partition.totss,
        "iteration_count": partition.iter,
    }


def _extract_components(model: Any) -> Quantities:
    """The axis of a component without variance is rounding noise, and is omitted."""
    rotation, scores = model.rotation.to_numpy(), model.x.to_numpy()
    has_variance = (model.sdev > _MIN_RELATIVE_DEVIATION * model.sdev[0])[: rotation.shape[1]]
    return {
        "sdev": model.sdev,
        "rotation": rotation[:, has_variance],
        "component_scores": scores[:, has_variance],
        "component_numbers": np.arange(1, len(model.sdev) + 1),
    }


def _extract_test(test: Any) -> Quantities:
    return {
        "test_statistic": test.statistic.to_numpy(),
        "test_df": test.parameter.to_numpy(),
        "p_value": test.p_value,
        "estimates": test.estimate.to_numpy(),
        "conf_int": test.conf_int,
        "printed": str(test),
    }


_build_adapter = partial(build_result_adapter, package="stats")
DISTANCES = _build_adapter(
    "dist",
    model_type="distances",
    extract=lambda distances: {"distances": distances.values},
    tolerances={"distances": ROUNDING},
)
TREE = _build_adapter(
    "hclust",
    model_type="cluster_tree",
    extract=_extract_tree,
    tolerances={"height": ROUNDING},
    plot=PlotSpec("merge_numbers", "height", "merge", "height"),
)
PARTITION = _build_adapter(
    "kmeans",
    model_type="partition",
    extract=_extract_partition,
    tolerances={"cluster": EXACT} | dict.fromkeys(("centers", "withinss", "totss"), ROUNDING),
)
COMPONENTS = _build_adapter(
    "prcomp",
    model_type="components",
    extract=_extract_components,
    tolerances=dict.fromkeys(("sdev", "rotation", "component_scores"), LINEAR_ALGEBRA),
    plot=PlotSpec("component_numbers", "sdev", "component", "standard deviation", "o-"),
)
T_TEST = _build_adapter(
    "t.test",
    model_type="mean_test",
    extract=_extract_test,
    tolerances=dict.fromkeys(
        ("test_statistic", "test_df", "p_value", "estimates", "conf_int"), LINEAR_ALGEBRA
    ),
)
