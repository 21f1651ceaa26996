"""Input that exceeds a limit raises an InputError that states it, before any large allocation."""

import resource

import numpy as np
import pandas as pd
import psutil
import pytest

from pysml import InputError, additive, boosting, linear, svm
from pysml.r import e1071, gam, gbm, mgcv, rpart, splines, stats, svmpath

ROW_COUNT = 60_000
rng = np.random.default_rng(1)
X = rng.normal(size=(ROW_COUNT, 3))
SIGNS = np.where(X[:, 0] > 0, 1, -1)
LARGE_FRAME = pd.DataFrame(X, columns=["x", "z", "y"]).assign(
    id=pd.Categorical(np.arange(ROW_COUNT)),
    f=pd.Categorical(np.arange(ROW_COUNT) % 997),
    g=pd.Categorical(np.arange(ROW_COUNT) % 991),
)
SMALL_FRAME = LARGE_FRAME[["x", "z", "y"]][:100]
SUM_OF_TERMS = " + ".join(f"I(x + {k})" for k in range(60))

OVERSIZED_CALLS = {
    "formula length": (
        lambda: stats.lm("y ~ x" + " + x" * 10**6, SMALL_FRAME),
        "200,000 characters",
    ),
    "brackets": (lambda: stats.lm("y ~ " + "(" * 9000 + "x" + ")" * 9000, SMALL_FRAME), "150"),
    "signs": (lambda: stats.lm("y ~ I(" + "-" * 9000 + "x)", SMALL_FRAME), "150"),
    "product of terms": (
        lambda: stats.lm("y ~ " + SUM_OF_TERMS.replace(") +", ") *"), SMALL_FRAME),
        "100,000 terms",
    ),
    "power of terms": (
        lambda: stats.lm(f"y ~ ({SUM_OF_TERMS})^1000000000", SMALL_FRAME),
        "100,000 terms",
    ),
    "range": (lambda: stats.lm("y ~ I(x + 1:10000000000)", SMALL_FRAME), "values"),
    "columns": (lambda: stats.lm("y ~ f:g", LARGE_FRAME), "200,000 columns"),
    "identifier in lm": (lambda: stats.lm("y ~ id", LARGE_FRAME), "identifier"),
    "identifier in glm": (lambda: stats.glm("y ~ id", data=LARGE_FRAME), "identifier"),
    "identifier in svm": (lambda: e1071.svm("y ~ id", LARGE_FRAME), "identifier"),
    "identifier in SVR": (
        lambda: svm.SVR().fit(LARGE_FRAME[["x", "id"]], LARGE_FRAME.y),
        "identifier",
    ),
    "identifier in gam": (lambda: gam.gam("y ~ s(x) + id", data=LARGE_FRAME), "identifier"),
    "identifier in mgcv": (
        lambda: mgcv.gam("y ~ s(x) + id", data=LARGE_FRAME),
        "coefficients|identifier",
    ),
    "identifier in GAMRegressor": (
        lambda: additive.GAMRegressor().fit(LARGE_FRAME[["x", "id"]], LARGE_FRAME.y),
        "coefficients|identifier",
    ),
    "identifier in backfitting": (
        lambda: additive.BackfittingRegressor().fit(LARGE_FRAME[["x", "id"]], LARGE_FRAME.y),
        "identifier",
    ),
    "random effect": (lambda: mgcv.gam('y ~ s(id, bs = "re")', data=LARGE_FRAME), "at most 5000"),
    "by factor": (lambda: mgcv.gam("y ~ s(x, by = f)", data=LARGE_FRAME), "5,000 coefficients"),
    "basis size": (lambda: mgcv.gam("y ~ s(x, k = 50000)", data=LARGE_FRAME), "at most 5000"),
    "tensor": (lambda: mgcv.gam("y ~ te(x, z, k = 900)", data=LARGE_FRAME), "5,000 coefficients"),
    "poly": (lambda: stats.lm("y ~ poly(x, 1000000000, raw = TRUE)", LARGE_FRAME), "at most 100"),
    "bs": (lambda: stats.lm("y ~ bs(x, df = 1000000000)", LARGE_FRAME), "1000"),
    "ns": (lambda: splines.ns(LARGE_FRAME.x, df=10**9), "1000"),
    "poly in many variables": (
        lambda: stats.lm("y ~ poly(x, z, y, degree = 50)", LARGE_FRAME),
        "too many",
    ),
    "ksmooth": (lambda: stats.ksmooth(SMALL_FRAME.x, SMALL_FRAME.y, n_points=10**12), "at most"),
    "cut": (lambda: stats.lm("y ~ cut(x, 1000000000)", LARGE_FRAME), "1000"),
    "classes": (lambda: e1071.svm("id ~ x", LARGE_FRAME), "60,000 classes"),
    "classes in SVC": (lambda: svm.SVC().fit(X, np.arange(ROW_COUNT)), "60,000 classes"),
    "classes in gbm": (lambda: gbm.gbm("id ~ x", "multinomial", LARGE_FRAME), "60,000 classes"),
    "classes in GBMClassifier": (
        lambda: boosting.GBMClassifier().fit(X, np.arange(ROW_COUNT)),
        "60,000 classes",
    ),
    "classes in AdaBoost": (
        lambda: boosting.AdaBoostClassifier().fit(X, np.arange(ROW_COUNT)),
        "classes",
    ),
    "classes in bagging": (
        lambda: boosting.BaggingClassifier().fit(X, np.arange(ROW_COUNT)),
        "classes",
    ),
    "classes in perceptron": (lambda: linear.Perceptron().fit(X, np.arange(ROW_COUNT)), "classes"),
    "classes in penalized": (
        lambda: linear.PenalizedClassifier().fit(X, np.arange(ROW_COUNT)),
        "classes",
    ),
    "path": (lambda: svm.SVMPath().fit(X, SIGNS), "20,000"),
    "cross-validated path": (lambda: svm.SVMPathCV().fit(X, SIGNS), "20,000"),
    "svmpath": (lambda: svmpath.svmpath(X, SIGNS), "20,000"),
    "kernel logistic loss": (
        lambda: linear.PenalizedClassifier(loss="logistic", kernel="rbf").fit(X, SIGNS),
        "20,000",
    ),
    "kernel ridge": (lambda: svm.KernelRidge(kernel="rbf").fit(X, SIGNS), "20,000"),
    "levels in gbm": (lambda: gbm.gbm("y ~ id", "gaussian", LARGE_FRAME), "limit is 1,024"),
    "classes in rpart": (lambda: rpart.rpart("id ~ x", LARGE_FRAME), "60,000 classes"),
    "levels in rpart": (lambda: rpart.rpart("cut(x, 3) ~ f", LARGE_FRAME), "limit is 26"),
    "splits": (lambda: gbm.gbm("y ~ x", "gaussian", SMALL_FRAME, interaction_depth=50), "49"),
    "loess errors": (
        lambda: stats.loess("y ~ x", LARGE_FRAME).predict(SMALL_FRAME, se=True),
        "10,000 rows",
    ),
}


@pytest.fixture
def memory_cap():
    original_limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(
        resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**30, original_limits[1])
    )
    yield
    resource.setrlimit(resource.RLIMIT_AS, original_limits)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.usefixtures("memory_cap")
@pytest.mark.parametrize("name", OVERSIZED_CALLS)
def test_oversized_input_is_rejected_within_a_memory_limit(name):
    call, message = OVERSIZED_CALLS[name]
    with pytest.raises(InputError, match=message):
        call()
