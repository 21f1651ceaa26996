"""Faults in pysml's linear models and smoothers, each of which must fail the named cases."""

from dataclasses import replace
from functools import partial
from unittest import mock

from pysml import InputError
from pysml.formula import Design
from pysml.r.stats import (
    _distances,
    _hclust,
    _hypothesis_tests,
    _linear_base,
    _linear_models,
    _linear_summaries,
    _prcomp,
    _smooth_spline,
)
from pysml.smoothers import kernel_smoother, local_regression, spline
from pysml.unsupervised import point_transfers

from ...core.mutation import LibraryFault, patch_result

_LINEAR = ("stats/lm-all", "stats/glm-logistic", "stats/lm-raw-polynomial")
_SEARCHED_SPLINES = ("stats/smooth.spline-gcv", "stats/r-fails-skewed-cv")
_SPLINES = (*_SEARCHED_SPLINES, "stats/r-fails-small-df")

FAULTS = [
    LibraryFault(
        "The linear predictor of new rows is 0.1% too large",
        (*_LINEAR, "stats/lm-timestamp"),
        partial(
            patch_result, _linear_base.LinearModel, "_compute_contribution", lambda f: 1.001 * f
        ),
    ),
    LibraryFault(
        "The dispersion is 0.1% too large",
        ("stats/lm-weights", "stats/glm-gamma", "stats/lm-raw-polynomial"),
        partial(patch_result, _linear_base, "estimate_dispersion", lambda value: 1.001 * value),
    ),
    LibraryFault(
        "The p-values of coefficients are one-sided",
        _LINEAR,
        partial(patch_result, _linear_summaries, "compute_wald_tests", lambda t: (t[0], t[1] / 2)),
    ),
    LibraryFault(
        "The deviance of a glm is 0.1% too large",
        ("stats/glm-poisson", "stats/anova-glm"),
        partial(
            patch_result,
            _linear_models,
            "fit_glm",
            lambda fit: replace(fit, deviance=1.001 * fit.deviance),
        ),
    ),
    LibraryFault(
        "The rows of a design matrix are reversed",
        ("stats/formula-crossing", "stats/lm-factors"),
        partial(patch_result, Design, "build_matrix", lambda x: x[::-1].copy()),
    ),
    LibraryFault(
        "The predictions of a spline are 0.1% too large",
        _SPLINES,
        partial(patch_result, spline.SplineCurve, "__call__", lambda values: 1.001 * values),
    ),
    LibraryFault(
        "The search for spar excludes smooth fits",
        _SEARCHED_SPLINES,
        partial(mock.patch.object, spline, "_SPAR_INTERVAL", (-1.5, 0.3)),
    ),
    LibraryFault(
        "The spline misses the requested df by 1%",
        ("stats/smooth.spline-df", "stats/r-fails-small-df"),
        partial(patch_result, spline._SplineSolver, "solve_at_spar", lambda df: 1.01 * df),
    ),
    LibraryFault(
        "The kernel smooth is reversed",
        ("stats/ksmooth-box", "stats/ksmooth-normal"),
        partial(patch_result, kernel_smoother, "compute_kernel_means", lambda means: means[::-1]),
    ),
    LibraryFault(
        "The predictions of a loess are 0.1% too large",
        ("stats/loess-default", "stats/loess-odd-name", "stats/loess-zero-weights"),
        partial(patch_result, local_regression.LocalRegression, "predict", lambda f: 1.001 * f),
    ),
    LibraryFault(
        "Too few distinct x raise an unrelated error",
        ("stats/three-distinct-x",),
        partial(mock.patch.object, _smooth_spline, "SplineData", side_effect=InputError("No y.")),
    ),
    LibraryFault(
        "Distances are too large by a factor of 1 + 1e-9",
        ("stats/dist-complete", "stats/dist-canberra", "stats/hclust-single"),
        partial(patch_result, _distances, "compute_distances", lambda values: values * (1 + 1e-9)),
    ),
    LibraryFault(
        "The leaves of a tree are in reverse order",
        ("stats/hclust-ties", "stats/hclust-average"),
        partial(patch_result, _hclust, "list_leaves", lambda leaves: leaves[::-1]),
    ),
    LibraryFault(
        "kmeans omits the sweeps over each point's second choice",
        ("stats/kmeans-iteration-limit", "stats/kmeans-starts"),
        partial(mock.patch.object, point_transfers, "sweep_alternatives", lambda *arguments: None),
    ),
    LibraryFault(
        "The principal axes have other signs",
        ("stats/prcomp-iris", "stats/prcomp-wide"),
        partial(patch_result, _prcomp, "compute_principal_axes", lambda fit: (fit[0], -fit[1])),
    ),
    LibraryFault(
        "The deviations of the principal components are 0.01% too large",
        ("stats/prcomp-scaled", "stats/prcomp-rank"),
        partial(patch_result, _prcomp, "compute_principal_axes", lambda f: (1.0001 * f[0], f[1])),
    ),
    LibraryFault(
        "A t test of two samples has one degree of freedom too many",
        ("stats/t.test-welch", "stats/t.test-pooled"),
        partial(
            patch_result,
            _hypothesis_tests,
            "estimate_mean_difference",
            lambda contrast: contrast._replace(df=contrast.df + 1),
        ),
    ),
]
