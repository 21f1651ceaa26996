"""The internal names in the pickles of release c0bf735, and the import hook that resolves them.

`pickle.load` imports a module and reads an attribute, and has no hook for either. So a removed
module is replaced with an empty one, and each listed module gets a `__getattr__` for its old names.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By module and attribute in c0bf735, the tag of the stored type.
RELEASED_NAMES: dict[str, dict[str, str]] = {
    "pysml._core.factor": {"Factor": "core.factor"},
    "pysml._core.random": {"Stream": "core.random_state"},
    "pysml._core.scaling": {"Scaling": "core.scaling"},
    "pysml._core.sums": {"mean": "core.mean", "sd": "core.sd"},
    "pysml.additive.backfitting": {"LocalScoring": "additive.local_scoring_result"},
    "pysml.additive.cells": {"Cells": "additive.loess_kd_tree"},
    "pysml.additive.estimators": {
        "BackfittingClassifier": "additive.BackfittingClassifier",
        "BackfittingRegressor": "additive.BackfittingRegressor",
    },
    "pysml.additive.operators": {
        "LoessOperator": "additive.loess_operator",
        "SplineOperator": "additive.spline_operator",
    },
    "pysml.additive.penalised.basis": {"Basis": "penalized.basis"},
    "pysml.additive.penalised.design": {"SmoothDesign": "penalized.design"},
    "pysml.additive.penalised.estimators": {
        "GAMClassifier": "additive.GAMClassifier",
        "GAMRegressor": "additive.GAMRegressor",
    },
    "pysml.additive.penalised.pieces": {"Pieces": "penalized.piecewise_polynomial"},
    "pysml.additive.penalised.posterior": {
        "Convergence": "penalized.convergence",
        "PenalisedFit": "penalized.fit",
    },
    "pysml.additive.penalised.products": {
        "_indicators": "penalized.indicator_functions",
        "_TensorFunctions": "penalized.tensor_functions",
    },
    "pysml.additive.penalised.significance": {"Test": "penalized.term_test"},
    "pysml.additive.penalised.smooths": {"Smooth": "penalized.smooth"},
    "pysml.additive.penalised.specs": {
        "Margin": "penalized.margin",
        "Spec": "penalized.smooth_specification",
    },
    "pysml.additive.penalised.thin_plate": {"_RadialFunctions": "penalized.radial_functions"},
    "pysml.additive.terms": {
        "Bend": "additive.nonlinear_term",
        "Smooth": "additive.smooth",
        "SplineSmooth": "additive.spline_smooth",
    },
    "pysml.boosting.adaboost": {"AdaBoostClassifier": "boosting.AdaBoostClassifier"},
    "pysml.boosting.bagging": {
        "BaggingClassifier": "boosting.BaggingClassifier",
        "BaggingRegressor": "boosting.BaggingRegressor",
    },
    "pysml.boosting.distributions": {
        "Sample": "boosting.data",
        "Distribution": "boosting.distribution",
    },
    "pysml.boosting.encoding": {"Encoder": "boosting.encoder"},
    "pysml.boosting.estimators": {
        "GBMClassifier": "boosting.GBMClassifier",
        "GBMRegressor": "boosting.GBMRegressor",
    },
    "pysml.boosting.forest": {"Forest": "boosting.trees"},
    "pysml.boosting.gradient": {"Ensemble": "boosting.ensemble", "Settings": "boosting.parameters"},
    "pysml.boosting.residual_boosting": {"BoostingRegressor": "boosting.BoostingRegressor"},
    "pysml.formula.design": {"Design": "formula.design"},
    "pysml.formula.frame": {"NaAction": "formula.na_action", "Predictors": "formula.predictors"},
    "pysml.formula.polynomials": {"OrthogonalPolynomials": "formula.orthogonal_polynomials"},
    "pysml.formula.syntax": {
        "Call": "formula.call",
        "Constant": "formula.constant",
        "Name": "formula.name",
    },
    "pysml.formula.terms": {"Terms": "formula.terms"},
    "pysml.formula.values": {"Columns": "formula.columns"},
    "pysml.linear.families": {"Family": "linear.family"},
    "pysml.linear.least_squares": {"Solution": "linear.least_squares_result"},
    "pysml.linear.losses": {"Penalty": "linear.Penalty"},
    "pysml.linear.penalized": {"PenalizedClassifier": "linear.PenalizedClassifier"},
    "pysml.linear.perceptron": {"Perceptron": "linear.Perceptron"},
    "pysml.linear.scoring": {
        "Scoring": "linear.irls_result",
        "Observations": "linear.observations",
    },
    "pysml.r._linear.fitted": {"Sample": "stats.response_data"},
    "pysml.r._linear.models": {"GLM": "stats.glm", "LM": "stats.lm"},
    "pysml.r._linear.problem": {"Problem": "stats.regression_design"},
    "pysml.r._linear.summaries": {
        "GLMSummary": "stats.glm_summary",
        "LMSummary": "stats.lm_summary",
    },
    "pysml.r._loess": {"Loess": "stats.loess"},
    "pysml.r._loess_inference": {"LoessSummary": "stats.loess_summary"},
    "pysml.r._printing": {"PrintedFrame": "r.printed_frame"},
    "pysml.r._rows": {"Rows": "r.row_selection"},
    "pysml.r._scatter_smoothers": {"SmoothSpline": "stats.smooth_spline"},
    "pysml.r._training": {"Reader": "r.feature_transformer"},
    "pysml.r.base._density": {"Density": "stats.density"},
    "pysml.r.e1071._model": {"SVM": "e1071.svm", "SVMSummary": "e1071.svm_summary"},
    "pysml.r.e1071._tune": {"TuneControl": "e1071.tune_control"},
    "pysml.r.e1071._tune_result": {"Tuning": "e1071.tune", "TuningSummary": "e1071.tune_summary"},
    "pysml.r.gam._formula": {
        "_Straightened": "gam.linearized_predictors",
        "Local": "gam.loess_term",
        "Spline": "gam.spline_term",
    },
    "pysml.r.gam._model": {"Gam": "gam.gam"},
    "pysml.r.gam._summary": {"GamSummary": "gam.summary"},
    "pysml.r.gbm._model": {"GBM": "gbm.gbm"},
    "pysml.r.mgcv._checks": {"Check": "mgcv.check"},
    "pysml.r.mgcv._model": {"GAM": "mgcv.gam"},
    "pysml.r.mgcv._summary": {"GAMAnova": "mgcv.anova", "GAMSummary": "mgcv.summary"},
    "pysml.r.svmpath._kernels": {
        "poly_kernel": "svmpath.poly_kernel",
        "radial_kernel": "svmpath.radial_kernel",
    },
    "pysml.r.svmpath._model": {"SVMPathFit": "svmpath.svmpath"},
    "pysml.r.svmpath._moves": {"Move": "svmpath.event"},
    "pysml.smoothers.estimators": {
        "LocalAverage": "smoothers.LocalAverage",
        "Loess": "smoothers.Loess",
        "SmoothingSpline": "smoothers.SmoothingSpline",
    },
    "pysml.smoothers.local_regression": {"LocalRegression": "smoothers.local_regression"},
    "pysml.smoothers.neighbourhoods": {"Neighbourhoods": "smoothers.neighborhoods"},
    "pysml.smoothers.spline": {
        "Curve": "smoothers.spline_curve",
        "SplineFit": "smoothers.spline_fit",
        "Points": "smoothers.spline_points",
        "Ties": "smoothers.unique_values",
    },
    "pysml.smoothers.tree": {"Tree": "smoothers.kd_tree"},
    "pysml.svm.duals": {"Settings": "svm.parameters", "Task": "svm.type"},
    "pysml.svm.estimators": {
        "NuSVC": "svm.NuSVC",
        "NuSVR": "svm.NuSVR",
        "OneClassSVM": "svm.OneClassSVM",
        "SVC": "svm.SVC",
        "SVR": "svm.SVR",
    },
    "pysml.svm.feature_map": {"PolynomialMap": "svm.PolynomialMap"},
    "pysml.svm.kernels": {"Kernel": "svm.kernel"},
    "pysml.svm.machine": {"Machine": "svm.model"},
    "pysml.svm.margins": {"Margins": "svm.margins"},
    "pysml.svm.max_margin": {"MaxMarginClassifier": "svm.MaxMarginClassifier"},
    "pysml.svm.model": {"ScaledMachine": "svm.scaled_model"},
    "pysml.svm.multiclass": {
        "OneVsAllClassifier": "svm.OneVsAllClassifier",
        "OneVsOneClassifier": "svm.OneVsOneClassifier",
    },
    "pysml.svm.path.estimators": {"SVMPath": "svm.SVMPath", "SVMPathCV": "svm.SVMPathCV"},
    "pysml.svm.path.solution": {"Path": "svm.path"},
    "pysml.svm.ridge": {"KernelRidge": "svm.KernelRidge"},
    "pysml.svm.smo": {"Effort": "svm.solver_options"},
}
_REMOVED_PACKAGES = ("pysml.additive.penalised", "pysml.r._linear")


def install_import_hook() -> None:
    """Make the modules and attributes in `RELEASED_NAMES` importable."""
    sys.meta_path.insert(0, _ReleasedNameFinder())


class _ReleasedNameFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in RELEASED_NAMES and name not in _REMOVED_PACKAGES:
            return None
        finders = [item for item in sys.meta_path if not isinstance(item, _ReleasedNameFinder)]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        # A directory that holds only stale bytecode has a spec without an origin.
        if spec is None or spec.origin is None:
            spec = ModuleSpec(name, None, is_package=name in _REMOVED_PACKAGES)
        spec.loader = _ReleasedNameLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _ReleasedNameLoader:
    def __init__(self, source_loader: Any) -> None:
        self._source_loader = source_loader

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        tags = RELEASED_NAMES.get(module.__name__, {})

        def get_released_attribute(name: str) -> Any:
            if name not in tags:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            from ._stored_types import import_stored_type

            return import_stored_type(tags[name])

        module.__getattr__ = get_released_attribute
        if self._source_loader is not None:
            module.__loader__ = module.__spec__.loader = self._source_loader
            self._source_loader.exec_module(module)
