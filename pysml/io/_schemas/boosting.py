"""The stored types of `pysml.boosting` and the gbm interface."""

import numpy as np

from .._schema import Fields, Schema

_RENAMED_NODE_FIELDS = {"variable": "feature", "child": "first_child", "count": "row_count"}
_RENAMED_ESTIMATOR_FIELDS = {"_levels": "_level_counts"}
_RENAMED_GBM_ESTIMATOR_FIELDS = _RENAMED_ESTIMATOR_FIELDS | {
    "_ensemble": "_result",
    "_split": "_validation_split",
    "_stream": "_rng",
}


def _add_r_boosting_options(fields: Fields) -> Fields:
    """Set the options of a fit as in R, so that `gbm_more` continues it in the same way."""
    return fields | {
        "pools_ties": False,
        "starts_from_odds": True,
        "has_lagged_errors": fields["distribution"].name == "multinomial",
    }


def _rename_node_fields(fields: Fields) -> Fields:
    """Rename the fields of the structured dtype of the nodes."""
    nodes = fields["nodes"]
    entries = [
        (_RENAMED_NODE_FIELDS.get(name, name), nodes.dtype[name]) for name in nodes.dtype.names
    ]
    return fields | {"nodes": nodes.astype(np.dtype(entries, align=True))}


SCHEMAS = {
    "boosting.AdaBoostClassifier": Schema(
        "pysml.boosting.adaboost:AdaBoostClassifier", _RENAMED_ESTIMATOR_FIELDS
    ),
    "boosting.BaggingClassifier": Schema(
        "pysml.boosting.bagging:BaggingClassifier", _RENAMED_ESTIMATOR_FIELDS
    ),
    "boosting.BaggingRegressor": Schema(
        "pysml.boosting.bagging:BaggingRegressor", _RENAMED_ESTIMATOR_FIELDS
    ),
    "boosting.BoostingRegressor": Schema(
        "pysml.boosting.residual_boosting:BoostingRegressor", _RENAMED_ESTIMATOR_FIELDS
    ),
    "boosting.data": Schema(
        "pysml.boosting.training_data:BoostingData",
        {"levels": "level_counts", "training": "training_count", "outputs": "output_count"},
    ),
    "boosting.distribution": Schema(
        "pysml.boosting.distributions:Distribution", {"kind": "loss_code"}
    ),
    "boosting.encoder": Schema("pysml.tree.encoding:FeatureEncoder"),
    "boosting.ensemble": Schema(
        "pysml.boosting.gradient_boosting:BoostingResult",
        {"start": "initial_value", "forest": "ensemble"},
    ),
    "boosting.GBMClassifier": Schema(
        "pysml.boosting.estimators:GBMClassifier", _RENAMED_GBM_ESTIMATOR_FIELDS
    ),
    "boosting.GBMRegressor": Schema(
        "pysml.boosting.estimators:GBMRegressor", _RENAMED_GBM_ESTIMATOR_FIELDS
    ),
    "boosting.parameters": Schema(
        "pysml.boosting.gradient_boosting:BoostingParameters",
        {"splits": "max_splits", "min_rows": "min_leaf_size", "monotone": "monotone_signs"},
        migrations={0: _add_r_boosting_options},
    ),
    "boosting.trees": Schema(
        "pysml.tree.tree_ensemble:TreeEnsemble",
        {
            "levels": "level_counts",
            "outputs": "output_count",
            "starts": "tree_offsets",
            "sides": "category_directions",
        },
        migrations={0: _rename_node_fields},
    ),
    "gbm.gbm": Schema("pysml.r.gbm._model:GBM", {"_ensemble": "_result"}),
}
