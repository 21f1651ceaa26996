"""Every model gives the same result for every input container, and does not modify its input."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pysml import InputError, additive, boosting, datasets, ensemble, linear, smoothers, svm, tree
from pysml._core.dataframes import Table, to_dataframe
from pysml.r import base, e1071, gam, gbm, mgcv, randomforest, rpart, stats
from pysml.r import tree as r_tree

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TERMS = "Price + Age + ShelveLoc + Urban"
FITS = {
    "svm": lambda d: e1071.svm(f"Sales ~ {TERMS}", d),
    "tune": lambda d: e1071.tune_svm(f"Sales ~ {TERMS}", data=d, cost=[1, 2]).best_model,
    "gbm": lambda d: gbm.gbm(f"Sales ~ {TERMS}", "gaussian", d, n_trees=20),
    "rpart": lambda d: rpart.rpart(f"Sales ~ {TERMS}", d),
    "tree": lambda d: r_tree.tree(f"Sales ~ {TERMS}", d),
    "randomForest": lambda d: randomforest.randomForest(f"Sales ~ {TERMS}", d, ntree=5),
    "lm": lambda d: stats.lm(f"Sales ~ {TERMS}", d, weights="Age"),
    "glm": lambda d: stats.glm("Urban ~ Price + Age + ShelveLoc", "binomial", d),
    "loess": lambda d: stats.loess("Sales ~ Price + Age", d),
    "gam": lambda d: gam.gam("Sales ~ s(Price) + Age + ShelveLoc + Urban", data=d),
    "mgcv": lambda d: mgcv.gam("Sales ~ s(Price, by = ShelveLoc) + s(Age) + Urban", data=d),
}
ESTIMATORS = [
    svm.SVR(),
    svm.SVC(),
    svm.KernelRidge(),
    svm.SVMPath(),
    linear.PenalizedClassifier(),
    boosting.GBMRegressor(n_estimators=20, random_state=1),
    boosting.GBMClassifier(n_estimators=20, random_state=1),
    boosting.BoostingRegressor(n_estimators=20),
    boosting.AdaBoostClassifier(n_estimators=10),
    boosting.BaggingRegressor(n_estimators=5, random_state=1),
    tree.TreeRegressor(random_state=1),
    tree.TreeClassifier(random_state=1),
    smoothers.LocalAverage(t=20),
    smoothers.Loess(),
    additive.BackfittingRegressor(),
    additive.GAMRegressor(),
    additive.GAMClassifier(),
    ensemble.RandomForestRegressor(n_estimators=5, random_state=1),
    ensemble.RandomForestClassifier(n_estimators=5, random_state=1),
]
FACTOR_REGRESSORS = {
    f"{name}Regressor" for name in ("GBM", "Tree", "RandomForest", "Backfitting", "GAM")
} | {"SVR"}


def convert_factors_to_text(d, dtype):
    return d.astype({"ShelveLoc": str, "Urban": str}).astype({"ShelveLoc": dtype, "Urban": dtype})


FRAMES = {
    "nullable": lambda d: d.convert_dtypes(),
    "string": lambda d: convert_factors_to_text(d, "string"),
    "object": lambda d: convert_factors_to_text(d, object).astype({"Price": object}),
    "arrow": lambda d: convert_factors_to_text(d, str).convert_dtypes(dtype_backend="pyarrow"),
    "arrow dictionary": lambda d: (
        pl.from_pandas(d).to_arrow().to_pandas(types_mapper=pd.ArrowDtype)
    ),
    "boolean": lambda d: d.assign(Urban=d.Urban == "Yes"),
    "nullable boolean": lambda d: d.assign(Urban=(d.Urban == "Yes").astype("boolean")),
    "float32 and int8": lambda d: d.astype({"Sales": "float32", "Price": "float32", "Age": "int8"}),
    "polars": lambda d: pl.from_pandas(d),
    "polars enum": lambda d: pl.from_pandas(d).cast(
        {"ShelveLoc": pl.Enum(d.ShelveLoc.cat.categories)}
    ),
    "polars text": lambda d: pl.from_pandas(convert_factors_to_text(d, str)),
    "dict of lists": lambda d: d.to_dict("list"),
    "text index": lambda d: d.set_axis([f"shop {k}" for k in range(len(d))]),
    "repeated index": lambda d: d.set_axis(np.arange(len(d))[::-1] // 3 / 2),
    "two-level index": lambda d: d.set_index([d.index // 7, d.index]),
}


def copy_as_read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


ARRAYS = {
    "list": lambda x: x.tolist(),
    "float32": lambda x: x.astype(np.float32),
    "read-only": copy_as_read_only,
    "strided": lambda x: np.repeat(x, 2, axis=0)[::2],
    "Fortran order": np.asfortranarray,
    "big-endian": lambda x: x.astype(">f8"),
    "nullable": lambda x: (pd.DataFrame if x.ndim > 1 else pd.Series)(x).convert_dtypes(),
    "arrow": lambda x: pl.DataFrame(x).to_arrow() if x.ndim > 1 else pl.Series(x).to_arrow(),
    "polars": lambda x: pl.DataFrame(x) if x.ndim > 1 else pl.Series(x),
}


@pytest.fixture(scope="module")
def carseats():
    d = datasets.load("Carseats")[["Sales", "Price", "Age", "ShelveLoc", "Urban"]][:150]
    return d.assign(Sales=(4 * d.Sales).round() / 4)  # exact in float32


def to_forest_reference(carseats, data, is_text_ordered):
    """Forests split a logical column as numbers, and R's splits text like an ordered factor."""
    frame, reference = to_dataframe(data), carseats.copy()
    for name in ("ShelveLoc", "Urban"):
        if pd.api.types.is_bool_dtype(frame[name]):
            reference[name] = frame[name].to_numpy(float)
        elif is_text_ordered and not str(frame[name].dtype).startswith(("cat", "dictionary")):
            reference[name] = carseats[name].cat.as_ordered()
    return reference


def fit_and_predict(name, train, new):
    base.set_seed(1)
    return np.asarray(FITS[name](train).predict(new), float)


@pytest.mark.parametrize("input_type", FRAMES)
@pytest.mark.parametrize("name", FITS)
def test_r_interface_accepts_every_frame_type(carseats, name, input_type):
    data = FRAMES[input_type](carseats.copy())
    reference = to_forest_reference(carseats, data, True) if name == "randomForest" else carseats
    np.testing.assert_array_equal(
        fit_and_predict(name, data, data), fit_and_predict(name, reference, reference)
    )
    pd.testing.assert_frame_equal(to_dataframe(data), to_dataframe(FRAMES[input_type](carseats)))


def select_target(estimator, carseats):
    is_classifier = hasattr(estimator, "decision_function") or hasattr(estimator, "predict_proba")
    return 1.0 * (carseats.Sales > 7) if is_classifier else carseats.Sales


@pytest.mark.parametrize("input_type", ARRAYS)
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_estimators_accept_every_array_type(carseats, estimator, input_type):
    x, y = carseats[["Price", "Age"]].to_numpy(float), select_target(estimator, carseats).to_numpy()
    expected, inputs = estimator.fit(x, y).predict(x), [ARRAYS[input_type](part) for part in (x, y)]
    snapshot = [np.asarray(part).tolist() for part in inputs]
    fitted = pickle.loads(pickle.dumps(estimator.fit(*inputs)))
    np.testing.assert_allclose(np.asarray(fitted.predict(inputs[0]), float), expected, rtol=1e-12)
    assert [np.asarray(part).tolist() for part in inputs] == snapshot


@pytest.mark.parametrize("input_type", [name for name in FRAMES if name != "dict of lists"])
@pytest.mark.parametrize(
    "estimator",
    [estimator for estimator in ESTIMATORS if type(estimator).__name__ in FACTOR_REGRESSORS],
    ids=lambda e: type(e).__name__,
)
def test_estimators_accept_frames_with_factors(carseats, estimator, input_type):
    x, names = FRAMES[input_type](carseats), ["Price", "Age", "ShelveLoc", "Urban"]
    is_forest = isinstance(estimator, ensemble.RandomForestRegressor)
    reference = (to_forest_reference(carseats, x, False) if is_forest else carseats)[names]
    expected = estimator.fit(reference, carseats.Sales).predict(reference)
    np.testing.assert_allclose(
        estimator.fit(x[names], x["Sales"]).predict(x[names]), expected, rtol=1e-12
    )


@pytest.mark.parametrize("input_type", ARRAYS)
def test_matrix_interfaces_accept_every_array_type(carseats, input_type):
    def compute_predictions(x, y, predictor):
        base.set_seed(1)
        return np.concatenate(
            [
                e1071.svm(x, y).predict(x),
                gbm.gbm_fit(x, y, distribution="gaussian", n_trees=5, verbose=False).fit,
                stats.smooth_spline(predictor, y).y,
                stats.ksmooth(predictor, y, bandwidth=30).y,
            ]
        )

    arrays = (
        carseats[["Price", "Age"]].to_numpy(float),
        carseats.Sales.to_numpy(),
        carseats.Price.to_numpy(float),
    )
    np.testing.assert_array_equal(
        compute_predictions(*map(ARRAYS[input_type], arrays)), compute_predictions(*arrays)
    )


@pytest.mark.parametrize("name", FITS)
def test_unpickled_model_accepts_reordered_and_dropped_levels(carseats, name):
    model, new = FITS[name](carseats), carseats[carseats.ShelveLoc != "Bad"]
    reordered = new.assign(ShelveLoc=pd.Categorical(new.ShelveLoc.astype(str), ["Medium", "Good"]))
    copy = pickle.loads(pickle.dumps(model))
    pd.testing.assert_series_equal(copy.predict(reordered.iloc[:, ::-1]), model.predict(new))


@pytest.mark.parametrize("name", [name for name in FITS if name not in ("gbm", "tree", "loess")])
def test_unseen_level_is_rejected(carseats, name):
    with pytest.raises(InputError, match="new level 'Top'"):
        FITS[name](carseats).predict(carseats.assign(ShelveLoc="Top"))


@pytest.mark.parametrize("name", ["gbm", "tree"])
def test_unseen_level_is_treated_as_missing(carseats, name):
    model = FITS[name](carseats)
    pd.testing.assert_series_equal(
        model.predict(carseats.assign(ShelveLoc="Top")),
        model.predict(carseats.assign(ShelveLoc=None)),
    )


@pytest.mark.parametrize("name", FITS)
def test_modifying_the_training_data_does_not_modify_the_model(carseats, name):
    data = carseats.astype({"Price": float, "Age": float})
    model = FITS[name](data)
    snapshot = pickle.dumps(model)
    data.iloc[:, :3] = 0.0
    assert pickle.dumps(model) == snapshot


def test_batched_column_conversion_equals_single_column_conversion():
    rng = np.random.default_rng(0)
    dtypes = ["float64", "float32", "int8", "uint64", "Int64", "Float32", "bool", "category"] * 2
    frame = pd.DataFrame(
        {k: pd.Series(rng.integers(0, 9, 30)).astype(t) for k, t in enumerate(dtypes)}
    )
    frame.iloc[3, [0, 1, 4, 5]] = np.nan
    lazy_table, batched_table = Table(frame), Table(frame)
    batched_table.preload_columns({*batched_table.names[1:], "absent"})
    for name in lazy_table.names:
        expected, actual = (getattr(t[name], "codes", t[name]) for t in (lazy_table, batched_table))
        np.testing.assert_array_equal(actual, expected, strict=True)
