"""`train`: workers, user functions, failed fits, estimators and invalid input."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from pysml import InputError, datasets
from pysml.r import base, caret, fitted, residuals

IRIS, CATS = datasets.load("iris"), datasets.load("cats")
CONTROL = caret.trainControl("cv", 3)


def train_random_methods(**options):
    """Return the tables of methods that draw random numbers, and then the next draw."""
    control = caret.trainControl("boot", 4, classProbs=True, savePredictions=True)
    base.set_seed(3)
    calls = [("rf", {"ntree": 4}), ("knn", {"tuneGrid": {"k": [2, 4]}}), ("svmRadialCost", {})]
    fits = [caret.train("Sex ~ .", CATS, m, trControl=control, **o, **options) for m, o in calls]
    return [fit.pred.to_csv() + fit.results.to_csv() for fit in fits], base.runif(1).tolist()


def test_threads_change_no_result():
    assert train_random_methods(n_jobs=3) == train_random_methods()


@pytest.mark.slow
def test_processes_change_no_result():
    with joblib.parallel_config("loky"):
        process_result = train_random_methods(n_jobs=2)
    assert process_result == train_random_methods()


@pytest.mark.slow
def test_a_dask_cluster_changes_no_result():
    options = {"threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster) as client:
        with joblib.parallel_config("dask"):
            distributed_result = train_random_methods()
        task_counts = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(task_counts.values()) > 0
    assert distributed_result == train_random_methods()


@pytest.mark.parametrize("one_based", [False, True])
def test_summary_function_receives_the_held_out_rows(one_based):
    def summarize(data, lev, model):
        assert (list(lev), model) == (["F", "M"], "knn")
        assert data["obs"].tolist() == CATS["Sex"].iloc[data["rowIndex"] - one_based].tolist()
        return {"First": data["rowIndex"].min(), "Weight": data["weights"].sum()}

    index = {"a": np.arange(10, 144) + one_based}
    control = caret.trainControl(index=index, summaryFunction=summarize, one_based=one_based)
    fit = caret.train("Sex ~ Hwt", CATS, "knn", weights="Bwt", metric="First", trControl=control)
    assert fit.resample["First"].tolist() == [one_based]
    assert fit.resample["Weight"].item() == pytest.approx(CATS["Bwt"][:10].sum())
    assert fit.control.index["a"].tolist() == index["a"].tolist()


def test_selection_function_sees_the_simplest_candidate_first():
    control = caret.trainControl("cv", 3, selectionFunction=lambda x, metric, maximize: 0)
    assert caret.train("Sex ~ .", CATS, "knn", trControl=control).bestTune["k"].item() == 9


def test_a_failed_resample_is_omitted_with_a_warning():
    control = caret.trainControl(index={"few": [0, 1, 100], "many": np.arange(0, 144, 2)})
    with pytest.warns(UserWarning, match="1 of 2 resampled fits failed.*In few"):
        fit = caret.train("Sex ~ .", CATS, "qda", trControl=control)
    accuracies = fit.resample.set_index("Resample")["Accuracy"]
    assert np.isnan(accuracies["few"])
    assert fit.results["Accuracy"].item() == accuracies["many"]


@pytest.mark.parametrize("method", ["knn", "lda", "rpart", "rf", "svmLinear"])
def test_a_class_that_a_resample_lacks_has_probability_zero(method):
    rows = np.r_[0:40, 100:140]
    control = caret.trainControl(index=[rows], classProbs=True, savePredictions="final")
    options = {"ntree": 5} if method == "rf" else {}
    base.set_seed(1)
    held_out = caret.train("Species ~ .", IRIS, method, trControl=control, **options).pred
    assert not held_out["versicolor"].any()
    known = held_out[held_out["obs"] != "versicolor"]
    assert known["pred"].tolist() == known["obs"].tolist()


def test_incomplete_rows_are_omitted_or_missing():
    fit = caret.train("log(Hwt) ~ Bwt + Sex", CATS, "knn", trControl=CONTROL)
    new = CATS[:3].assign(Bwt=[2, np.nan, 3])
    assert fit.predict(new).index.tolist() == [0, 2]
    assert fit.predict(new, na_action="pass").isna().tolist() == [False, True, False]
    assert fit.predict(new[1:2]).empty
    np.testing.assert_allclose(fitted(fit) + residuals(fit), np.log(CATS["Hwt"]))


@pytest.mark.parametrize("method", ["knn", "svmLinear"])
def test_estimator_predicts_without_drawing_random_numbers(method):
    fit = caret.train("Species ~ .", IRIS, method, "scale", trControl=CONTROL)
    base.set_seed(1)
    assert fit.to_estimator().score(IRIS, IRIS["Species"]) > 0.9
    assert base.runif(1)[0] == pytest.approx(0.2655087)


@pytest.mark.parametrize("method", ["lm", "rpart", "rf", "gam", "gamSpline"])
def test_column_names_stay_text(method):
    name = 'a "b" `c` <i>{d}$'
    data = CATS[["Hwt", "Bwt"]].rename(columns={"Bwt": name})
    options = {"ntree": 3, "tuneLength": 1} if method == "rf" else {}
    fit = caret.train(data[[name]], data["Hwt"], method, trControl=CONTROL, **options)
    assert np.corrcoef(fit.predict(data), data["Hwt"])[0, 1] > 0.6
    assert "<i>" not in caret.varImp(fit)._repr_html_() + fit._repr_html_()


def test_a_dict_gives_all_combinations():
    grid = {"n_trees": [5, 9], "interaction_depth": [1, 2], "shrinkage": 0.1, "n_minobsinnode": 5}
    fit = caret.train("Hwt ~ .", CATS, "gbm", trControl=CONTROL, tuneGrid=grid, verbose=False)
    assert fit.results[["n.trees", "interaction.depth"]].to_numpy().tolist() == [
        *([5, 1], [5, 2], [9, 1], [9, 2])
    ]


def test_plots_show_the_resampled_measures():
    base.set_seed(1)
    fits = {m: caret.train("Sex ~ .", CATS, m, trControl=CONTROL) for m in ("knn", "svmPoly")}
    ax = fits["knn"].plot()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("#Neighbors", "Accuracy (Cross-Validation)")
    assert ax.lines[0].get_xydata().tolist() == fits["knn"].results.iloc[:, :2].to_numpy().tolist()
    assert len(fits["svmPoly"].plot().lines) == 9
    comparison = caret.resamples(fits)
    assert [panel.get_xlabel() for panel in caret.bwplot(comparison)] == ["Accuracy", "Kappa"]
    (panel,) = caret.dotplot(comparison, metric="Kappa")
    expected = sorted(caret.getTrainPerf(fit)["TrainKappa"].item() for fit in fits.values())
    np.testing.assert_allclose(np.array(panel.lines[0].get_xdata(), float), expected)


def test_update_fits_other_parameters_and_keeps_the_results():
    base.set_seed(1)
    fit = caret.train("Sex ~ log(Bwt) + Hwt", CATS, "knn", "scale", trControl=CONTROL)
    updated = fit.update({"k": 1})
    assert (updated.finalModel.k, fit.finalModel.k) == (1, fit.bestTune["k"].item())
    assert updated.results.equals(fit.results)
    assert "set manually" in str(updated)
    assert "set manually" not in str(fit)
    accuracy = caret.getTrainPerf(fit.update({"k": 9}))["TrainAccuracy"].item()
    assert accuracy == fit.results["Accuracy"].iloc[2]
    with pytest.raises(InputError, match="were not resampled"):
        caret.getTrainPerf(updated)
    with pytest.raises(InputError, match="After update"):
        caret.confusionMatrix(updated)
    with pytest.raises(InputError, match="one value per parameter"):
        fit.update({"k": [1, 3]})
    with pytest.raises(InputError, match="was unpickled"):
        pickle.loads(pickle.dumps(fit)).update({"k": 1})


def test_feature_plots_have_a_panel_per_predictor():
    x, y = IRIS.iloc[:, :3].rename(columns={"Sepal.Length": "$a$"}), IRIS["Species"]
    panels = caret.featurePlot(x, y, "box", layout=(3, 1))
    assert [panel.get_title() for panel in panels] == [r"\$a\$", "Sepal.Width", "Petal.Length"]
    medians = [line.get_xydata().tolist() for line in panels[2].lines if line.get_color() == "k"]
    assert medians == [[[0, 1.5]], [[1, 4.35]], [[2, 5.55]]]
    curve = caret.featurePlot(x, y, "density", adjust=2)[1].lines[2]
    assert curve.get_ydata().tolist() == base.density(x.iloc[100:, 1], adjust=2).y.tolist()
    (panel,) = caret.featurePlot(CATS["Bwt"], CATS["Hwt"])
    assert panel.lines[0].get_xydata().tolist() == CATS[["Bwt", "Hwt"]].to_numpy().tolist()
    with pytest.raises(InputError, match="plot"):
        caret.featurePlot(x, y, "scatter")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ntree": 5}, "has no argument 'ntree'"),
        ({"preProcess": "pca"}, "pca"),
        ({"trControl": {"method": "cv"}}, "must come from trainControl"),
        ({"trControl": caret.trainControl(index=[[0, 150]])}, "from 0 to 149"),
        ({"trControl": caret.trainControl("none"), "tuneLength": 2}, "one row"),
        ({"trControl": caret.trainControl(summaryFunction=lambda *_: 1.0)}, "named measures"),
        ({"trControl": caret.trainControl(summaryFunction=caret.mnLogLoss)}, "classProbs"),
        ({"tuneGrid": pd.DataFrame({"k": [np.nan]})}, "no missing values"),
        ({"tuneGrid": {"k": 0}}, "k must"),
        ({"subset": "Species != 'setosa'"}, "no rows of 'setosa'"),
    ],
)
def test_invalid_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        caret.train("Species ~ .", IRIS, "knn", **options)


@pytest.mark.parametrize("seed", range(20))
def test_folds_partition_the_rows_and_balance_each_class(seed):
    rng = np.random.default_rng(seed)
    y, fold_count = rng.choice([*"abc"], rng.integers(30, 90)), rng.integers(2, 8)
    base.set_seed(seed)
    folds = list(caret.createFolds(y, fold_count).values())
    assert sorted(np.concatenate(folds)) == list(range(len(y)))
    for level in "abc":
        assert np.ptp([(y[rows] == level).sum() for rows in folds]) <= 1


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_no_high_correlation_remains(seed, exact):
    rng = np.random.default_rng(seed)
    correlations = np.corrcoef(rng.normal(size=(12, 3)) @ rng.normal(size=(3, 40)))
    kept = np.delete(np.arange(12), caret.findCorrelation(correlations, 0.7, exact=exact))
    assert len(kept)
    assert np.abs(np.triu(correlations[np.ix_(kept, kept)], 1)).max() <= 0.7
