"""Faults in the margin and kernel estimators, each of which must fail the cases that it names."""

import numpy as np

from pysml import linear, svm

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "the perceptron's scores are negated",
        ("margins/perceptron", "margins/perceptron-random"),
        lambda: patch_result(linear.Perceptron, "decision_function", np.negative),
    ),
    LibraryFault(
        "the hyperplane is shifted by 0.1% of the margin",
        ("margins/hyperplane", "margins/hyperplane-radial"),
        lambda: patch_result(svm.MaxMarginClassifier, "decision_function", lambda f: f + 0.001),
    ),
    LibraryFault(
        "the penalized scores are 1% too large",
        ("margins/hinge", "margins/logistic", "margins/squared-radial"),
        lambda: patch_result(linear.PenalizedClassifier, "decision_function", lambda f: 1.01 * f),
    ),
    LibraryFault(
        "the monomials' weights are 0.1% too large",
        ("margins/features-quadratic",),
        lambda: patch_result(svm.PolynomialMap, "transform", lambda h: 1.001 * h),
    ),
    LibraryFault(
        "the ridge predictions are in reverse order",
        ("margins/ridge", "margins/ridge-gcv"),
        lambda: patch_result(svm.KernelRidge, "predict", np.flip),
    ),
    LibraryFault(
        "each pair votes for its loser",
        ("margins/one-vs-one",),
        lambda: patch_result(svm.OneVsOneClassifier, "scores", np.negative),
    ),
]
