"""The stored types of `pysml.additive.penalized` and the mgcv interface."""

from .._schema import Schema

_PACKAGE = "pysml.additive.penalized"
_SUMMARY_FIELDS = {"_errors": "_standard_errors"}

SCHEMAS = {
    "additive.GAMClassifier": Schema(f"{_PACKAGE}.estimators:GAMClassifier"),
    "additive.GAMRegressor": Schema(f"{_PACKAGE}.estimators:GAMRegressor"),
    "mgcv.anova": Schema("pysml.r.mgcv._summary:GAMAnova", renamed_fields=_SUMMARY_FIELDS),
    "mgcv.check": Schema("pysml.r.mgcv._diagnostics:GAMCheck"),
    "mgcv.gam": Schema("pysml.r.mgcv._model:GAM", renamed_fields={"_sample": "_response_data"}),
    "mgcv.summary": Schema("pysml.r.mgcv._summary:GAMSummary", renamed_fields=_SUMMARY_FIELDS),
    "penalized.basis": Schema(
        f"{_PACKAGE}.basis:Basis",
        renamed_fields={
            "mixing": "transform",
            "free": "null_space_dimension",
            "is_arbitrary": "has_arbitrary_sign",
        },
    ),
    "penalized.convergence": Schema(
        f"{_PACKAGE}.posterior:Convergence", renamed_fields={"ending": "status"}
    ),
    # `spans` was a cached property, whose value a released pickle can hold.
    "penalized.design": Schema(
        f"{_PACKAGE}.design:SmoothDesign", renamed_fields={"spans": "smooth_slices"}
    ),
    "penalized.fit": Schema(
        f"{_PACKAGE}.posterior:PenalizedFit",
        renamed_fields={
            "triangle": "r_factor",
            "root": "inverse_root",
            "coef_slopes": "coef_derivatives",
        },
    ),
    "penalized.functions_with_constant": Schema(f"{_PACKAGE}.basis:FunctionsWithConstant"),
    "penalized.imported_fit": Schema(f"{_PACKAGE}.imported:ImportedFit"),
    "penalized.indicator_functions": Schema(f"{_PACKAGE}.bases.random_effect:evaluate_indicators"),
    "penalized.margin": Schema(f"{_PACKAGE}.specs:Margin", renamed_fields={"fixed": "is_fixed"}),
    "penalized.piecewise_polynomial": Schema(
        f"{_PACKAGE}.piecewise_polynomial:PiecewisePolynomial",
        renamed_fields={"table": "coefficients", "wraps": "is_periodic"},
    ),
    "penalized.radial_functions": Schema(f"{_PACKAGE}.bases.thin_plate:RadialFunctions"),
    "penalized.rebased_fit": Schema(f"{_PACKAGE}.posterior:RebasedFit"),
    "penalized.smooth": Schema(
        f"{_PACKAGE}.smooths:Smooth", renamed_fields={"is_centred": "is_centered"}
    ),
    "penalized.smooth_specification": Schema(
        f"{_PACKAGE}.specs:SmoothSpec", renamed_fields={"by_values": "is_reparameterized"}
    ),
    "penalized.tensor_functions": Schema(
        f"{_PACKAGE}.bases.tensor_product:TensorFunctions",
        renamed_fields={"sizes": "variable_counts"},
    ),
    "penalized.term_test": Schema(
        f"{_PACKAGE}.term_tests:TermTest", renamed_fields={"p": "p_value"}
    ),
}
