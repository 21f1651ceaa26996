"""The stored types of `pysml.linear`, `lm` and `glm`."""

from .._schema import Schema

SCHEMAS = {
    "linear.conditioned_basis": Schema(
        "pysml.linear.conditioning:ConditionedBasis",
        renamed_fields={
            "steps": "elimination_steps",
            "sizes": "centered_scales",
            "to_original": "coefficient_map",
        },
    ),
    "linear.family": Schema("pysml.linear.families:Family"),
    "linear.irls_result": Schema(
        "pysml.linear.irls:IRLSResult", renamed_fields={"iterations": "iteration_count"}
    ),
    "linear.least_squares_result": Schema(
        "pysml.linear.least_squares:LeastSquaresResult",
        renamed_fields={"triangle": "r_factor", "kept": "retained_columns"},
    ),
    "linear.observations": Schema(
        "pysml.linear.irls:Observations",
        renamed_fields={"counts": "trial_counts"},
    ),
    "linear.PenalizedClassifier": Schema(
        "pysml.linear.penalized:PenalizedClassifier", renamed_fields={"_constant": "_intercept"}
    ),
    "linear.Penalty": Schema("pysml.linear.losses:Penalty"),
    "linear.Perceptron": Schema(
        "pysml.linear.perceptron:Perceptron",
        renamed_fields={
            "_movers": "_update_rows",
            "_rate": "_learning_rate",
            "_signed": "_update_directions",
            "_start": "_initial_hyperplane",
            "_updates": "_updates_by_pass",
        },
    ),
    "stats.glm": Schema(
        "pysml.r.stats._linear_models:GLM",
        renamed_fields={
            "_sample": "_response_data",
            "_problem": "_regression_design",
            "_centre": "_column_means",
        },
    ),
    "stats.glm_summary": Schema(
        "pysml.r.stats._linear_summaries:GLMSummary",
        renamed_fields={"_table": "_full_table"},
    ),
    "stats.lm": Schema(
        "pysml.r.stats._linear_models:LM",
        renamed_fields={
            "_sample": "_response_data",
            "_problem": "_regression_design",
            "_centre": "_column_means",
        },
    ),
    "stats.lm_summary": Schema(
        "pysml.r.stats._linear_summaries:LMSummary",
        renamed_fields={"_ratio": "_f_value", "_table": "_full_table", "_terms": "_model_df"},
    ),
    "stats.regression_design": Schema(
        "pysml.r._common.regression.design:RegressionDesign",
        renamed_fields={"low": "rounding_errors", "sample": "response_data"},
    ),
    "stats.response_data": Schema(
        "pysml.r._common.regression.response_data:ResponseData",
        renamed_fields={"data": "observations"},
    ),
}
