"""The stored types of `pysml.r._common`."""

from .._schema import Schema

SCHEMAS = {
    "r.feature_transformer": Schema(
        "pysml.r._common.training_data:FeatureTransformer",
        renamed_fields={"width": "column_count"},
    ),
    "r.frozen_binomial_classifier": Schema(
        "pysml.r._common.frozen_estimators:FrozenBinomialClassifier"
    ),
    "r.frozen_classifier": Schema("pysml.r._common.frozen_estimators:FrozenClassifier"),
    "r.frozen_outlier_detector": Schema("pysml.r._common.frozen_estimators:FrozenOutlierDetector"),
    "r.frozen_regressor": Schema("pysml.r._common.frozen_estimators:FrozenRegressor"),
    "r.frozen_spline_regressor": Schema("pysml.r._common.frozen_estimators:FrozenSplineRegressor"),
    "r.frozen_svm_classifier": Schema("pysml.r._common.frozen_estimators:FrozenSVMClassifier"),
    "r.missing_field": Schema("pysml.r._common.saved_models:MissingField"),
    "r.printed_frame": Schema("pysml.r._common.formatting:PrintedFrame"),
    "r.row_selection": Schema(
        "pysml.r._common.row_selection:RowSelection",
        renamed_fields={"kept": "row_mask", "selected": "subset_indices"},
    ),
}
