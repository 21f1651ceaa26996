"""Expressions that build one object of every public class, and functions that record its output.

`python tests/stored/stored_objects.py DIRECTORY` stores them with the installed pysml. Run it with
the minimum library versions, because a pickle does not load in an older pandas or numpy.
"""

import gzip
import json
import pickle
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor

from pysml import additive, boosting, datasets, linear, smoothers, svm
from pysml.r import base, e1071, gam, gbm, mgcv, stats, svmpath


def build_scope():
    """Return the variables that `EXPRESSIONS` use. The fixtures depend on their names."""
    data = datasets.load("Carseats")[:60][["Sales", "Price", "Age", "ShelveLoc", "US"]]
    data = data.assign(
        Grade=pd.cut(data.Age, 3, labels=["low", "mid", "top"]),
        High=(data.Sales > 7) * 1,
        Count=data.Sales.round(),
        Urban=data.Price > 110,
        Text=data.US.astype(str),
        w=1 + np.arange(60) % 3,
    )
    data_with_missing = data.assign(Price=data.Price.mask(np.arange(60) % 9 == 0))
    x = (data[["Price", "Age"]] - [115, 50]) / 20
    variables = {"d": data, "gaps": data_with_missing, "x": x, "signs": 2.0 * data.High - 1}
    variables |= {"mixed": x.assign(ShelveLoc=data.ShelveLoc), "csr": sparse.csr_array(x)}
    modules = [np, additive, boosting, linear, smoothers, svm]
    modules += [base, e1071, gam, gbm, mgcv, stats, svmpath]
    classes = [KFold, KNeighborsRegressor, LogisticRegression]
    names = {item.__name__.rpartition(".")[2]: item for item in (*modules, *classes)}
    return variables | names | {"np": np}


SVM_CALLS = ["m.predict(d, decision_values=True)", "m.summary()"]
GBM_CALLS = ["m.predict(d, [2, 4], type='response')", "gbm.gbm_more(m, 2).train_error"]
LINEAR_CALLS = ["m.predict(d, se_fit=True)", "m.predict(d, type='terms')", "m.summary()"]
GAM_CALLS = ["m.predict(d)", "m.predict(type='terms', se_fit=True)", "m.summary()"]
MGCV_CALLS = [*LINEAR_CALLS, "mgcv.k_check(m, n_rep=20)", "stats.AIC(m)"]
TREE_OPTIONS = "n_trees=4, n_minobsinnode=3, interaction_depth=3"
LM = "stats.lm('Sales ~ Price + ShelveLoc', d)"
GLM = "stats.glm('High ~ Price + US', 'binomial', d)"
MGCV = "mgcv.gam('Sales ~ s(Price, k = 5) + US', data=d)"
TUNING = "e1071.tune_svm('US ~ Price + Age', data=d, cost=[1, 4], gamma=[0.5, 1])"

# Each expression that builds an object, with further expressions that use it as `m`.
EXPRESSIONS = {
    "e1071.svm('ShelveLoc ~ Price + Grade + Text', d, probability=True, cross=3)": [
        *SVM_CALLS,
        "m.predict(d, probability=True)",
    ],
    "e1071.svm('Sales ~ log(Price) * Urban', gaps, kernel='linear', na_action='exclude')": [
        *SVM_CALLS,
        "m.coef()",
    ],
    "e1071.svm(csr, d.US, type='nu-classification', nu=0.3)": ["m.predict(csr)", "m.margins()"],
    "e1071.svm(x)": ["m.predict(x)"],
    "e1071.svm('US ~ Price', d).summary()": ["m.rho"],
    TUNING: ["m.best_model.predict(d)"],
    f"{TUNING}.summary()": [],
    "e1071.tune_control(sampling='bootstrap', nboot=3)": [
        "e1071.tune_svm('Sales ~ Price', data=d, cost=1, tunecontrol=m).performances"
    ],
    "svmpath.svmpath(x, signs)": ["m.predict(x, 1.0)", "m.coef(2.0)", "m.summary()"],
    "svmpath.svmpath(x, signs, None, svmpath.radial_kernel, lambda_min=0.1)": [
        "m.predict(x, 0.05)"
    ],
    f"gbm.gbm('Sales ~ Price + ShelveLoc + Grade', 'laplace', gaps, 'w', cv_folds=2, {TREE_OPTIONS})": [
        *GBM_CALLS,
        "m.summary(plotit=False)",
        "m.plot('Price', return_grid=True)",
    ],
    f"gbm.gbm('ShelveLoc ~ Price + Sales', 'multinomial', d, train_fraction=0.8, {TREE_OPTIONS})": GBM_CALLS,
    f"gbm.gbm('Surv(Count + 1, High) ~ Price + Age', 'coxph', d, {TREE_OPTIONS})": GBM_CALLS,
    f"gbm.gbm('High ~ Price + Age', 'huberized', d, {TREE_OPTIONS})": GBM_CALLS,
    f"gbm.gbm('Count ~ Price + offset(log(w))', 'poisson', d, {TREE_OPTIONS})": GBM_CALLS[1:],
    f"gbm.gbm('Sales ~ Price', 'tdist', d, keep_data=False, {TREE_OPTIONS})": [
        "gbm.gbm_more(m, 2, d).fit"
    ],
    f"gbm.gbm_fit(x, d.High, verbose=False, {TREE_OPTIONS})": GBM_CALLS,
    "stats.lm('Sales ~ poly(Age, 2) + scale(Price) * Grade + Text', gaps, weights='w', na_action='exclude')": [
        *LINEAR_CALLS,
        "stats.anova(m)",
        "stats.confint(m)",
        "stats.hatvalues(m)",
    ],
    "stats.lm('Sales ~ Price + I(2 * Price) + cut(Age, 3)', d)": ["m.predict()", "m.summary()"],
    "stats.glm('Count ~ ns(Price, 2) + bs(Age, 4) + offset(log(w))', 'poisson', d)": [
        *LINEAR_CALLS,
        "stats.anova(m, test='Chisq')",
    ],
    "stats.glm('cbind(High, w) ~ Price', stats.binomial('probit'), d)": LINEAR_CALLS,
    "stats.Gamma('log')": ["stats.glm('Price ~ Age', m, d).coefficients"],
    f"{LM}.summary()": [],
    f"{GLM}.summary()": [],
    f"stats.anova({LM})": [],
    f"{LM}.predict(d, se_fit=True)": [],
    "stats.loess('Sales ~ Price + Age', d, weights='w')": ["m.predict(d, se=True)", "m.summary()"],
    "stats.loess('Sales ~ Price', d, family='symmetric').summary()": [],
    "stats.smooth_spline(d.Price, d.Sales, df=4)": ["m.predict([90, 100.5], deriv=1)"],
    "stats.smooth_spline(d.Age, d.Sales, w=d.w)": ["m.predict([30, 41.5])"],
    "stats.ksmooth(d.Price, d.Sales, 'normal', 20)": [],
    "base.density(d.Sales)": [],
    "stats.dist(x)": ["m.to_matrix()"],
    "stats.hclust(stats.dist(x))": ["stats.cutree(m, 3)"],
    "stats.kmeans(x, x[:3])": ["m.cluster", "m.centers"],
    "stats.prcomp(x, scale_=True)": ["m.predict(x)"],
    "stats.prcomp(x).summary()": ["m.importance"],
    "stats.t_test('Sales ~ US', d)": [],
    "gam.gam('Sales ~ s(Price, 3) + s(Age, 2) + ShelveLoc', data=d)": GAM_CALLS,
    "gam.gam('High ~ lo(Price, Age, span = 0.9) + US', 'binomial', d)": GAM_CALLS,
    "gam.gam('Sales ~ s(Price, 3) + lo(Age)', data=d).summary()": [],
    """mgcv.gam('Sales ~ s(Price, k = 4, by = US) + s(ShelveLoc, bs = "re") + US', data=d)""": MGCV_CALLS,
    """mgcv.gam('Sales ~ s(Price, bs = "cr", k = 4) + s(Age, bs = "cc", k = 5)', data=d, method='REML')""": MGCV_CALLS,
    """mgcv.gam('Count ~ s(Price, bs = "ps", k = 6) + ti(Price, Age, k = 3) + offset(log(w))', 'poisson', d)""": MGCV_CALLS,
    "mgcv.gam('High ~ s(Price, Age, k = 6)', 'binomial', d, select=True)": MGCV_CALLS,
    f"{MGCV}.summary()": [],
    f"stats.anova({MGCV})": [],
    "svm.PolynomialMap(degree=2).fit(x)": ["m.transform(x)", "m.get_feature_names_out()"],
    "svm.SVC(C=3)": ["m.fit(x, signs).predict(x)"],
    "svm.SVC(probability=True).fit(mixed, d.Grade)": ["m.predict_proba(mixed)"],
    "svm.SVC(kernel='linear').fit(csr, signs)": ["m.decision_function(csr)", "m.margins(csr)"],
    "svm.OneVsOneClassifier(svm.SVC()).fit(x, d.ShelveLoc)": ["m.scores(x)"],
    "svm.OneVsAllClassifier(svm.SVC()).fit(x, d.ShelveLoc)": ["m.scores(x)"],
    "svm.OneVsAllClassifier(LogisticRegression()).fit(x, d.ShelveLoc)": ["m.scores(x)"],
    "svm.SVMPathCV(kernel='rbf', cv=KFold(3)).fit(x, signs)": ["m.decision_function(x, [1, 9])"],
    "svm.MaxMarginClassifier().fit(x, x.Price > x.Age + 0.01)": ["m.decision_function(x)"],
    "linear.convert_penalty(cost=2)": [],
    "boosting.GBMRegressor(n_estimators=9, n_iter_no_change=9, warm_start=True, random_state=1).fit(mixed, d.Sales)": [
        "m.set_params(n_estimators=12).fit(mixed, d.Sales).predict(mixed)"
    ],
    "boosting.BoostingRegressor(KNeighborsRegressor(), n_estimators=3).fit(x, d.Sales)": [
        "m.predict(x)"
    ],
    "additive.BackfittingRegressor(smoothers={'Price': smoothers.Loess(), 'Age': smoothers.LocalAverage()}).fit(mixed, d.Sales)": [
        "m.predict(mixed)"
    ],
    "smoothers.SmoothingSpline().fit(x[['Age']], d.Sales)": ["m.predict(x[['Age']])"],
    **{
        f"{estimator}.fit(x, signs)": ["m.predict(x)", "getattr(m, 'decision_function', len)(x)"]
        for estimator in [
            *("svm.NuSVC()", "svm.SVR()", "svm.NuSVR()", "svm.OneClassSVM()", "svm.SVMPath()"),
            "svm.KernelRidge(alpha='loo', kernel='poly', scale=True)",
            *("linear.Perceptron(max_iter=5)", "linear.PenalizedClassifier()"),
            *("smoothers.LocalAverage()", "smoothers.Loess()"),
            *(
                "additive.BackfittingClassifier()",
                "additive.GAMRegressor()",
                "additive.GAMClassifier()",
            ),
            *(
                f"boosting.{name}(n_estimators=3)"
                for name in (
                    *("GBMClassifier", "BoostingRegressor", "AdaBoostClassifier"),
                    *("BaggingRegressor", "BaggingClassifier"),
                )
            ),
        ]
    },
}


def evaluate_expression(expression, scope, model=None):
    base.set_seed(1)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return eval(expression, scope | {"m": model})


def convert_to_json(value):
    """Convert data to JSON values. A pysml object becomes its printed text, or None."""
    if isinstance(value, (pd.DataFrame, pd.Series)):
        labels = [[*map(str, axis)] for axis in value.axes]
        return {"labels": labels, "values": convert_to_json(value.to_numpy(object).tolist())}
    if sparse.issparse(value):
        return convert_to_json(value.toarray())
    if isinstance(value, (np.ndarray, np.generic, pd.Index, pd.Categorical)):
        return convert_to_json(value.tolist())
    if isinstance(value, (dict, SimpleNamespace)):
        items = value if isinstance(value, dict) else vars(value)
        return {str(key): convert_to_json(item) for key, item in items.items()}
    if isinstance(value, (list, tuple)) and not hasattr(value, "_fields"):
        return [convert_to_json(item) for item in value]
    if value is None or isinstance(value, (str, int, float)):
        return value
    return str(value) if hasattr(value, "_format_text") else None


def read_fields(model):
    """Return the public data attributes of `model`."""
    if isinstance(model, pd.DataFrame):
        return {"text": str(model), "frame": convert_to_json(model)}
    names = [name for name in dir(model) if not name.startswith("_")]
    fields = {}
    for name in names:
        try:
            value = getattr(model, name)
        except (AttributeError, ValueError):  # such as `coef_` of a nonlinear or unfitted model
            continue
        if not callable(value):
            fields[name] = convert_to_json(value)
    return fields | {"text": convert_to_json(model) if hasattr(model, "_format_text") else None}


def record_outputs(model, calls, scope):
    """Return the fields of `model`, then the results of `calls`, which may modify it."""
    with warnings.catch_warnings(action="ignore"):
        observed = read_fields(model)
    for call in calls:
        result = evaluate_expression(call, scope, model)
        observed[call] = (
            read_fields(result) if hasattr(result, "_fields") else convert_to_json(result)
        )
    return observed


def write_fixture(directory):
    scope, pickles, observations = build_scope(), {}, {}
    for expression, calls in EXPRESSIONS.items():
        model = evaluate_expression(expression, scope)
        pickles[expression] = pickle.dumps(model)
        observations[expression] = {"calls": calls, "observed": record_outputs(model, calls, scope)}
    directory.mkdir(exist_ok=True)
    (directory / "pickles.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))
    text = json.dumps(observations)
    (directory / "observations.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    write_fixture(Path(sys.argv[1]))
