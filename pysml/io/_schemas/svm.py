"""The stored types of `pysml.svm` and the e1071 and svmpath interfaces."""

from .._schema import Fields, Schema


def _remove_monomial_transformer(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if name != "_monomials"}


SCHEMAS = {
    "e1071.svm": Schema("pysml.r.e1071._model:SVM"),
    "e1071.svm_summary": Schema(
        "pysml.r.e1071._model:SVMSummary", renamed_fields={"_summarised": "_svm"}
    ),
    "e1071.tune": Schema("pysml.r.e1071._tune_result:Tuning"),
    "e1071.tune_control": Schema("pysml.r.e1071._tune:TuneControl"),
    "e1071.tune_summary": Schema("pysml.r.e1071._tune_result:TuningSummary"),
    "svm.kernel": Schema("pysml.svm.kernels:Kernel"),
    "svm.KernelRidge": Schema(
        "pysml.svm.ridge:KernelRidge", renamed_fields={"_constant": "_intercept"}
    ),
    "svm.margins": Schema("pysml.svm.margins:Margins"),
    "svm.MaxMarginClassifier": Schema(
        "pysml.svm.max_margin:MaxMarginClassifier", renamed_fields={"_constant": "_intercept"}
    ),
    "svm.model": Schema(
        "pysml.svm.fitted_model:SVMModel",
        renamed_fields={
            "settings": "parameters",
            "counts": "support_counts",
            "vectors": "support_vectors",
            "steps": "iteration_counts",
            "sigmoids": "sigmoid_parameters",
            "pair_of_coef": "coef_pair_indices",
        },
    ),
    "svm.NuSVC": Schema(
        "pysml.svm.estimators:NuSVC",
        renamed_fields={"_pair_order": "_pair_columns", "_pair_sign": "_pair_signs"},
    ),
    "svm.NuSVR": Schema("pysml.svm.estimators:NuSVR"),
    "svm.OneClassSVM": Schema("pysml.svm.estimators:OneClassSVM"),
    "svm.OneVsAllClassifier": Schema("pysml.svm.multiclass:OneVsAllClassifier"),
    "svm.OneVsOneClassifier": Schema("pysml.svm.multiclass:OneVsOneClassifier"),
    "svm.parameters": Schema(
        "pysml.svm.dual_problem:SVMParameters",
        renamed_fields={"task": "svm_type", "effort": "solver_options"},
    ),
    "svm.path": Schema(
        "pysml.svm.path.solution:RegularizationPath",
        renamed_fields={
            "start": "initial_alpha",
            "points": "changed_points",
            "values": "changed_alphas",
            "begins": "change_starts",
            "ends": "change_ends",
            "errors": "error_counts",
            "gaps": "duality_gaps",
            "lowest": "lambda_min",
        },
    ),
    "svm.PolynomialMap": Schema(
        "pysml.svm.feature_map:PolynomialMap", migrations={0: _remove_monomial_transformer}
    ),
    "svm.scaled_model": Schema(
        "pysml.svm.scaled_model:ScaledSVMModel", renamed_fields={"machine": "svm"}
    ),
    "svm.solver_options": Schema(
        "pysml.svm.smo:SolverOptions", renamed_fields={"max_steps": "max_iterations"}
    ),
    "svm.SVC": Schema(
        "pysml.svm.estimators:SVC",
        renamed_fields={"_pair_order": "_pair_columns", "_pair_sign": "_pair_signs"},
    ),
    "svm.SVMPath": Schema(
        "pysml.svm.path.estimators:SVMPath", renamed_fields={"_constant": "_intercept"}
    ),
    "svm.SVMPathCV": Schema(
        "pysml.svm.path.estimators:SVMPathCV", renamed_fields={"_constant": "_intercept"}
    ),
    "svm.SVR": Schema("pysml.svm.estimators:SVR"),
    "svm.type": Schema("pysml.svm.dual_problem:SVMType"),
    "svmpath.event": Schema("pysml.svm.path.events:PathEvent"),
    "svmpath.poly_kernel": Schema("pysml.r.svmpath._kernels:poly_kernel"),
    "svmpath.radial_kernel": Schema("pysml.r.svmpath._kernels:radial_kernel"),
    "svmpath.svmpath": Schema(
        "pysml.r.svmpath._model:SVMPathFit",
        renamed_fields={
            "_given": "_precomputed_gram",
            "_kernel_is_known": "_is_kernel_known",
            "_record": "_elbows_and_events",
        },
    ),
}
