"""The arguments of `randomForest`, and the consistency of a model's fields."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import base, fitted, randomforest, residuals, stats

SEATS, IRIS = datasets.load("Carseats")[:120], datasets.load("iris")
X = SEATS[["Price", "Age", "ShelveLoc"]]


def fit_seeded(*args, ntree=12, **options):
    base.set_seed(1)
    return randomforest.randomForest(*args, ntree=ntree, **options)


def test_formula_and_xy_forms_give_the_same_forest():
    expected = fit_seeded("Sales ~ Price + Age + ShelveLoc", SEATS, subset="Age < 70")
    actual = fit_seeded(X, SEATS.Sales, subset=SEATS.Age < 70)
    pd.testing.assert_series_equal(actual.predicted, expected.predicted)
    assert base.class_(expected).tolist() == ["randomForest.formula", "randomForest"]
    assert base.class_(actual).tolist() == ["randomForest"]
    assert stats.formula(expected) == "Sales ~ Price + Age + ShelveLoc"


def test_out_of_bag_predictions_average_the_trees_that_omit_each_row():
    model = fit_seeded(X, SEATS.Sales, keep_inbag=True)
    expected = model.predict(X, predict_all=True).individual.where(model.inbag == 0).mean(axis=1)
    pd.testing.assert_series_equal(fitted(model), expected)
    assert np.mean(residuals(model).dropna() ** 2) == pytest.approx(model.mse[-1])


def test_row_arguments_follow_the_subset_in_every_form():
    is_selected = (SEATS.Age < 70).to_numpy()
    options = {"subset": is_selected, "sampsize": {"Yes": 20, "No": 10}}
    predictions = [
        fit_seeded("Urban ~ Price", SEATS, strata=strata, **options).predicted
        for strata in ("US", SEATS.US, SEATS.US[is_selected])
    ]
    assert all(item.equals(predictions[0]) for item in predictions)
    inbag = fit_seeded("Urban ~ Price", SEATS, strata="US", keep_inbag=True, **options).inbag
    assert inbag.groupby(SEATS.US, observed=True).sum()[0].tolist() == [10, 20]


def test_excluded_rows_are_restored_in_predictions_only():
    model = fit_seeded("Ozone ~ .", air := datasets.load("airquality"), na_action=stats.na_exclude)
    assert (len(model.predicted), len(model.predict()), len(residuals(model))) == (111, 153, 153)
    assert model.predict(air).isna().equals(air["Solar.R"].isna())


def test_class_labels_keep_their_type():
    y = pd.Categorical(np.where(SEATS.Sales > 8, 10, 2))
    model = fit_seeded(X, y, classwt={10: 1, 2: 3})
    assert model.predict(X).cat.categories.tolist() == [2, 10]
    assert model.classes == ["2", "10"]
    assert fit_seeded(X, SEATS.US.astype(str)).type == "classification"


def test_text_is_an_ordered_factor_and_a_boolean_is_a_number():
    text, is_old = X.ShelveLoc.astype(str), X.Age > 50
    converted = X.assign(ShelveLoc=pd.Categorical(text, ordered=True), Age=is_old * 1)
    expected = fit_seeded(converted, SEATS.Sales).predict(converted)
    frame = X.assign(ShelveLoc=text, Age=is_old)
    for x in (frame, frame.to_dict("list"), frame.convert_dtypes()):
        np.testing.assert_array_equal(fit_seeded(x, SEATS.Sales).predict(x), expected)


def test_a_numeric_response_with_few_values_warns_at_the_call():
    with pytest.warns(UserWarning, match="this is a regression") as caught:
        fit_seeded(X, SEATS.Sales > 8)
    with pytest.warns(UserWarning, match="It is set to 3") as others:
        assert fit_seeded(X, SEATS.Sales, mtry=9).mtry == 3
    assert caught[0].filename == others[0].filename == __file__


def test_changing_a_field_does_not_change_the_model():
    model = fit_seeded(X, SEATS.US, importance=True)
    expected = model.importance.copy()
    table = randomforest.importance(model)
    table.iloc[:] = 0
    pd.testing.assert_frame_equal(model.importance, expected)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ("Sales", {"ntree": 0}, "ntree must be at least 1"),
        ("Sales", {"mtry": -1}, "mtry must be at least 0"),
        ("Sales", {"ntrees": 5}, "Did you mean 'ntree'"),
        ("Sales", {"cutoff": [0.5, 0.5]}, "cutoff has no effect in regression"),
        ("Sales", {"sampsize": [5, 5]}, "sampsize must be one number"),
        ("Sales", {"weights": [1, 2]}, "weights has 2 values"),
        ("Sales", {"weights": "ShelveLoc"}, "weights must be numeric"),
        ("Sales", {"weights": SEATS.Age, "subset": np.arange(120)[::-1]}, "ambiguous"),
        ("Sales", {"ytest": SEATS.Sales}, "ytest requires xtest"),
        ("Sales", {"xtest": X, "ytest": SEATS.US}, "ytest is a factor"),
        ("Sales", {"xtest": X, "ytest": [1.0]}, "xtest has 120 rows"),
        ("Sales", {"xtest": X.assign(Age=np.nan)}, r"Missing values \(NaN\) in 'xtest\$Age'"),
        ("Sales", {"xtest": X[["Price"]]}, "xtest has no column 'Age'"),
        ("US", {"corr_bias": True}, "corr_bias has no effect in classification"),
        ("US", {"classwt": {"No": 1, "yes": 2}}, "The names of classwt"),
        ("US", {"xtest": X, "ytest": SEATS.ShelveLoc}, "'ytest' has the new level"),
        ("US", {"strata": SEATS.Urban.shift(), "sampsize": [5, 5]}, "strata has missing"),
    ],
)
def test_invalid_arguments_are_rejected(y, options, message):
    with pytest.raises(InputError, match=message):
        fit_seeded(X, SEATS[y], **options)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X.assign(Age=np.inf), SEATS.Sales, r"Infinite values \(Inf\) in 'Age'"),
        (X, SEATS.Sales.shift(), "Missing values .* in 'y'"),
        (X, SEATS.Sales[:5], "x has 120 rows but y has 5"),
        (X[:0], SEATS.Sales[:0], "empty"),
    ],
)
def test_invalid_data_are_rejected(x, y, message):
    with pytest.raises(InputError, match=message):
        fit_seeded(x, y)


def test_na_roughfix_imputes_each_type_of_column():
    frame = pd.DataFrame(
        {
            "number": [1, None, 2, 9],
            "factor": pd.Categorical(["b", "a", None, None], ["b", "a"]),
            "text": ["u", "v", "v", None],
            "day": pd.to_datetime(["2020-01-01", "2020-01-03", "2020-02-01", None]),
        }
    )
    imputed = randomforest.na_roughfix(frame)
    assert imputed.iloc[3, 1:].tolist() == ["b", "v", pd.Timestamp("2020-01-03")]
    assert imputed.number[1] == 2
    assert frame.number.isna().any()
    assert randomforest.na_roughfix([[1, np.nan], [np.nan, 4]]).tolist() == [[1, 4], [1, 4]]
    with pytest.raises(InputError, match="only missing values"):
        randomforest.na_roughfix(frame.assign(number=np.nan))


def test_html_shows_the_confusion_matrix_and_escapes_names():
    html = fit_seeded(IRIS.iloc[:, :2].set_axis(["<b>", "a"], axis=1), IRIS.Species)._repr_html_()
    assert "confusion matrix" in html
    assert "&lt;b&gt;" in html
    assert "<b>" not in html
