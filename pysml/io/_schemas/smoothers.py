"""The stored types of the smoothers, backfitting and the gam interface."""

from .._schema import Fields, Schema

_BACKFITTING_FIELDS = {"_slopes": "_linear_coef", "_smooths": "_smooth_terms"}
_REGRESSOR_TERM_FIELDS = {"_centre": "_mean", "_fitted": "_model"}


def _replace_loess_model(fields: Fields) -> Fields:
    """Replace the model in a loess summary by the two values that the summary prints from it."""
    model = fields.pop("_model")
    return fields | {"_call": model.call, "_predictor_count": model.x.shape[1]}


SCHEMAS = {
    "additive.BackfittingClassifier": Schema(
        "pysml.additive.estimators:BackfittingClassifier", renamed_fields=_BACKFITTING_FIELDS
    ),
    "additive.BackfittingRegressor": Schema(
        "pysml.additive.estimators:BackfittingRegressor", renamed_fields=_BACKFITTING_FIELDS
    ),
    "additive.local_scoring_result": Schema(
        "pysml.additive.backfitting:LocalScoringResult",
        renamed_fields={"gains": "score_statistics", "iterations": "iteration_count"},
    ),
    "additive.loess_kd_tree": Schema(
        "pysml.additive.loess_kd_tree:LoessKDTree",
        renamed_fields={
            "_cuts": "_thresholds",
            "_lower": "_lower_children",
            "_numbers": "_index_by_vertex",
        },
    ),
    "additive.loess_operator": Schema(
        "pysml.additive.smoother_operators:LoessOperator",
        renamed_fields={
            "_at_vertices": "_vertex_values",
            "_cells": "_tree",
            "_lines": "_coordinates",
            "_near": "_neighbors",
            "_step": "_block_size",
        },
    ),
    "additive.nonlinear_term": Schema(
        "pysml.additive.terms:NonlinearTerm",
        renamed_fields={
            "_centre": "_column_means",
            "_is_centred_quadratic": "_is_centered_quadratic",
            "_of_row": "_point_indices",
            "_orthonormal": "_orthonormal_basis",
            "_polynomial": "_polynomial_basis",
            "_root": "_covariance_root",
            "_summed": "_point_weights",
            "_variables": "_variable_count",
        },
    ),
    "additive.smooth": Schema(
        "pysml.additive.terms:RegressorTerm", renamed_fields=_REGRESSOR_TERM_FIELDS
    ),
    "additive.spline_operator": Schema(
        "pysml.additive.smoother_operators:SplineOperator",
        renamed_fields={
            "_columns": "_reduced_columns",
            "_data": "_reduced_rows",
            "_firsts": "_first_columns",
            "_is_unmixed": "_is_homogeneous",
            "_last_lambda": "_prediction_lambda",
            "_later_spar": "_later_pass_spar",
            "_passes": "_pass_count",
            "_ratio": "_trace_ratio",
            "_scratch": "_buffer",
            "_searches": "_search_count",
            "_totals": "_response_sums",
        },
    ),
    "additive.spline_smooth": Schema(
        "pysml.additive.terms:SmoothingSplineTerm",
        renamed_fields=_REGRESSOR_TERM_FIELDS | {"_ties": "_unique_values"},
    ),
    "gam.gam": Schema(
        "pysml.r.gam._model:Gam",
        renamed_fields={
            "_bends": "_nonlinear_terms",
            "_names": "_nonlinear_labels",
            "_sample": "_response_data",
            "_problem": "_regression_design",
            "_centre": "_column_means",
        },
    ),
    "gam.linearized_predictors": Schema(
        "pysml.r.gam._formula:LinearizedPredictors",
        renamed_fields={"plain": "inner", "memories": "transform_states"},
    ),
    "gam.loess_term": Schema("pysml.r.gam._smoother_specs:LoessSpec"),
    "gam.spline_term": Schema("pysml.r.gam._smoother_specs:SplineSpec"),
    "gam.summary": Schema("pysml.r.gam._summary:GamSummary"),
    "smoothers.kd_tree": Schema(
        "pysml.smoothers.kd_tree:FlatKDTree",
        renamed_fields={"highs": "upper_bounds", "lows": "lower_bounds", "spans": "row_ranges"},
    ),
    "smoothers.local_regression": Schema("pysml.smoothers.local_regression:LocalRegression"),
    "smoothers.LocalAverage": Schema(
        "pysml.smoothers.estimators:LocalAverage", renamed_fields={"_rows": "_average"}
    ),
    "smoothers.Loess": Schema("pysml.smoothers.estimators:Loess"),
    "smoothers.neighborhoods": Schema(
        "pysml.smoothers.neighbor_average:NeighborAverage",
        renamed_fields={"_kind": "_weighting", "_terms": "_summands", "_w": "_weights"},
    ),
    "smoothers.SmoothingSpline": Schema("pysml.smoothers.estimators:SmoothingSpline"),
    "smoothers.spline_curve": Schema("pysml.smoothers.spline:SplineCurve"),
    "smoothers.spline_fit": Schema(
        "pysml.smoothers.spline:SplineFit",
        renamed_fields={"evaluations": "evaluation_count", "ratio": "trace_ratio"},
    ),
    "smoothers.spline_points": Schema(
        "pysml.smoothers.spline_data:SplineData",
        renamed_fields={"of_row": "value_indices", "within": "within_sum_of_squares"},
    ),
    "smoothers.unique_values": Schema(
        "pysml.smoothers.spline_data:UniqueValues", renamed_fields={"of_row": "value_indices"}
    ),
    "stats.loess": Schema("pysml.r.stats._loess:Loess", renamed_fields={"_rows": "_row_selection"}),
    "stats.loess_summary": Schema(
        "pysml.r.stats._loess_summary:LoessSummary", migrations={0: _replace_loess_model}
    ),
    "stats.smooth_spline": Schema(
        "pysml.r.stats._smooth_spline:SmoothSpline",
        renamed_fields={"_points": "_data", "_weighted": "_is_weighted"},
    ),
}
