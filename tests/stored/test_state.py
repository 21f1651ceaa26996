"""Every public object round-trips through `to_state`, pickle and `save_model`."""

import copy
import dataclasses
import datetime
import decimal
import importlib
import inspect
import json
import pickle
import pickletools
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dateutil.tz import tzoffset
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from pysml import InputError, boosting, io, svm
from pysml.io import _stored_types
from pysml.io.storable import Storable
from pysml.r import e1071, gbm, stats

DIRECTORY = Path(__file__).parent
OBJECTS = runpy.run_path(str(DIRECTORY / "stored_objects.py"))
SCOPE = OBJECTS["build_scope"]()
EXPRESSIONS = OBJECTS["EXPRESSIONS"] | {
    "stats.lm('Sales ~ day + ShelveLoc', timed, contrasts={'ShelveLoc': 'contr.sum'})": [
        "m.predict(timed, se_fit=True)"
    ],
    "stats.lm('Sales ~ instant * US', timed)": ["m.predict(timed, se_fit=True)"],
    "mgcv.gam('Sales ~ instant + s(Age, k = 4)', data=timed)": ["m.predict(timed, se_fit=True)"],
    "gam.gam('Sales ~ s(instant, 2)', data=timed)": ["m.predict(timed)"],
    "svm.SVR().fit(timed[['day', 'instant']], d.Sales)": ["m.predict(timed[['day', 'instant']])"],
    "boosting.GBMRegressor(random_state=np.random.RandomState(1)).fit(x, signs)": [
        "m.fit(x, signs).train_score_"
    ],
    "e1071.svm('ShelveLoc ~ Price', d).to_estimator()": ["m.predict(d)"],
    "e1071.svm('US ~ Price', d).margins()": [],
    "tree.tree('Sales ~ Price + ShelveLoc + offset(w)', gaps, 'w', x=True, model=True)": [
        "m.predict(d)",
        "tree.cv_tree(m).dev",
    ],
    "tree.tree('ShelveLoc ~ Price + Grade', d).summary()": [],
    "tree.tree('US ~ Price + Text', d).to_estimator()": ["m.predict_proba(d)"],
    "randomforest.randomForest('Sales ~ Price + Grade + Text', gaps, ntree=3, localImp=True, "
    "na_action='exclude')": [
        "m.predict(d)",
        "randomforest.grow(m, 2).predicted",
    ],
    "randomforest.randomForest(mixed, d.US, mixed, d.US, 3, keep_forest=True).to_estimator()": [
        "m.predict_proba(mixed)"
    ],
    "rpart.rpart('Sales ~ Price + ShelveLoc + Grade + offset(w)', gaps, 'w', x=True)": [
        "m.predict(gaps)",
        "rpart.xpred_rpart(m, d.w)",
    ],
    "rpart.rpart('cbind(w, Count) ~ Price + Text', d, minsplit=6, cp=0).summary()": ["m.cptable"],
    "rpart.prune(rpart.rpart('ShelveLoc ~ Price + Sales + US', d, minsplit=6), 0.05)"
    ".to_estimator()": ["m.predict_proba(d)"],
    "estimators.TreeClassifier(minsplit=6, random_state=1).fit(mixed, d.US)": [
        "m.predict_proba(mixed)"
    ],
    "estimators.TreeRegressor(prune='min', random_state=1).fit(x, d.Sales)": ["m.predict(x)"],
    "ensemble.RandomForestRegressor(n_estimators=3, permutation_importance=True)"
    ".fit(mixed, d.Sales)": ["m.predict(mixed)"],
    "ensemble.RandomForestClassifier(n_estimators=3, permutation_importance=True, "
    "cutoffs={'No': 0.2, 'Yes': 0.8}).fit(x, d.US)": [
        "m.predict(x)",
        "m.apply(x)",
    ],
    "caret.train('US ~ Price + Grade', d, 'knn', 'range', metric='ROC', trControl="
    "caret.trainControl('cv', 2, classProbs=True, summaryFunction=caret.twoClassSummary))"
    ".to_estimator()": ["m.predict_proba(d)"],
    "caret.train(x, d.Sales, 'knn', 'scale', trControl=caret.trainControl(number=2))": [
        "m.predict(x)"
    ],
    "caret.knnreg(x, d.Sales).to_estimator()": ["m.predict(x)"],
    "caret.confusionMatrix(d.ShelveLoc, d.ShelveLoc[::-1])": ["m.byClass"],
    "caret.confusionMatrix(caret.train(x, d.US, 'lda'))": ["m.table"],
    "caret.varImp(caret.train(x, d.Sales, 'lm'))": ["m.importance"],
    "caret.resamples([caret.train(x, d.US, 'lda')] * 2)": ["m.values"],
    "caret.resamples([caret.train(x, d.US, 'lda')] * 2).summary()": [],
    "caret.resamples([caret.train(x, d.US, m) for m in ('lda', 'qda')]).diff()": ["m.confLevel"],
    "caret.resamples([caret.train(x, d.US, m) for m in ('lda', 'qda')]).diff().summary()": [],
    "rocr.prediction(d.Price, d.US)": ["rocr.performance(m, 'auc').y_values[0]"],
    "rocr.performance(rocr.prediction(d.Price, d.US), 'tpr', 'fpr')": ["m.x_values[0]"],
    "proc.roc('US ~ Price', gaps, ci=True, quiet=True)": ["proc.coords(m, 'best')"],
    "proc.roc_test(proc.roc(d.US, d.Price), proc.roc(d.US, d.Price**2 / d.Age**0.1))": [],
    "boot.cv_glm(d, stats.glm('Sales ~ Price', data=d), K=5)": ["m.delta"],
    "boot.boot(d.Sales.to_numpy(), lambda x, i: x[i].mean(), 99)": ["boot.boot_ci(m).bca"],
    "boot.boot_ci(boot.boot(d.Sales.to_numpy(), lambda x, i: x[i].mean(), 99))": ["m.normal"],
    "kernlab.ksvm('ShelveLoc ~ Price + Grade + Text', gaps, prob_model=True, cross=3)": [
        "m.predict(d)",
        "m.predict(d, 'probabilities')",
    ],
    "kernlab.ksvm(x, d.Sales, kernel='laplacedot', prob_model=True)": ["m.predict(x)", "m.fitted"],
    "kernlab.ksvm(x, signs, type='nu-svc').to_estimator()": ["m.predict(x)"],
    "kernlab.ksvm(x).to_estimator()": ["m.decision_function(x)"],
    "kernlab.polydot(2, 0.5)": ["m([1, 2], [3, 4])"],
    "mass.lda('ShelveLoc ~ Price + Sales + US', d)": ["m.predict(d).posterior", "m.predict().x"],
    "mass.qda(x, d.US).to_estimator()": ["m.predict_proba(x)"],
    "tree.prune_tree(tree.tree('Sales ~ Price', d))": [],
    "tree.tree_control(60, mincut=2)": ["tree.tree('Sales ~ Price', d, control=m).frame"],
}
SCOPE["ensemble"] = importlib.import_module("pysml.ensemble")
SCOPE["randomforest"] = importlib.import_module("pysml.r.randomforest")
SCOPE["estimators"] = importlib.import_module("pysml.tree.estimators")
SCOPE["kernlab"] = importlib.import_module("pysml.r.kernlab")
SCOPE["caret"] = importlib.import_module("pysml.r.caret")
SCOPE["mass"] = importlib.import_module("pysml.r.mass")
SCOPE["rpart"] = importlib.import_module("pysml.r.rpart")
SCOPE["tree"] = importlib.import_module("pysml.r.tree")
SCOPE |= {name: importlib.import_module(f"pysml.r.{name}") for name in ("boot", "proc", "rocr")}
SCOPE["timed"] = SCOPE["d"].assign(
    day=pd.date_range("2021-06-01", periods=60),
    instant=pd.date_range("2021-06-01", periods=60, freq="s", tz="Europe/Paris"),
)
FOREIGN_LEARNERS = ("KNeighborsRegressor", "LogisticRegression")


def save_and_load(value, directory):
    io.save_model(value, directory / "model.pysml")
    return io.load_model(directory / "model.pysml")


def list_pickled_strings(content):
    return {argument for _, argument, _ in pickletools.genops(content) if isinstance(argument, str)}


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_restored_copies_match_the_original(expression, tmp_path):
    model = OBJECTS["evaluate_expression"](expression, SCOPE)
    content = pickle.dumps(model)
    copies = [pickle.loads(content)]
    if not isinstance(model, pd.DataFrame):  # pandas copies a subclass to a plain frame
        copies.append(copy.deepcopy(model))
    if any(name in expression for name in FOREIGN_LEARNERS):
        with pytest.raises(InputError, match=r"model\.estimator.*Use pickle"):
            save_and_load(model, tmp_path)
    else:
        copies.append(save_and_load(model, tmp_path))
    if isinstance(model, Storable):
        copies.append(type(model).from_state(copy.deepcopy(model.to_state())))
    if isinstance(model, (Storable, tuple)):
        modules = {
            text for text in list_pickled_strings(content) if text.startswith(("pysml", "pandas"))
        }
        assert modules == {"pysml.io"}
    expected = json.dumps(OBJECTS["record_outputs"](model, EXPRESSIONS[expression], SCOPE))
    for restored in copies:
        assert type(restored) is type(model)
        assert (
            json.dumps(OBJECTS["record_outputs"](restored, EXPRESSIONS[expression], SCOPE))
            == expected
        )


def collect_schemas(node, schemas):
    if isinstance(node, dict) and "fields" in node:
        schemas.setdefault(f"{node['type']} {node['version']}", set()).update(node["fields"])
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    for child in children:
        collect_schemas(child, schemas)


def test_fields_change_only_with_the_schema_version():
    schemas = {}
    for expression in EXPRESSIONS:
        collect_schemas(io.to_state(OBJECTS["evaluate_expression"](expression, SCOPE)), schemas)
    actual = {tag: " ".join(sorted(names)) for tag, names in sorted(schemas.items())}
    expected = {}
    for path in (DIRECTORY / "schemas").glob("*.json"):
        expected |= json.loads(path.read_text("utf-8"))
    pysml_schemas = {tag: names for tag, names in actual.items() if not tag.startswith("sklearn.")}
    assert pysml_schemas == expected, json.dumps(pysml_schemas, indent=1)


def test_every_tag_names_a_definition_and_every_public_class_is_storable():
    for tag in _stored_types.SCHEMAS:
        assert _stored_types.find_tag(_stored_types.import_stored_type(tag)) == tag
    packages = ["svm", "linear", "boosting", "smoothers", "additive", "ensemble", "tree", "r.rpart"]
    for package in [*packages, "r.e1071", "r.svmpath", "r.gbm", "r.tree", "r.gam", "r.mgcv"]:
        module = importlib.import_module(f"pysml.{package}")
        for cls in filter(inspect.isclass, (getattr(module, name) for name in module.__all__)):
            assert _stored_types.find_tag(cls), cls
            assert issubclass(cls, (Storable, tuple)), cls


INDEXES = [
    pd.RangeIndex(10, 0, -4, name="row"),
    pd.Index([3, 1, 1]),
    pd.Index([0.5, np.nan, np.inf]),
    pd.Index(["a", None, "größe"]),
    pd.Index([1, "a", (2, 3)], dtype=object, tupleize_cols=False),
    pd.Index([1, None, 3], dtype="Int64"),
    pd.Index([True, None, False], dtype="boolean"),
    pd.Index([datetime.date(2020, 1, day) for day in (1, 2, 3)]),
    pd.Index(
        [decimal.Decimal("1.10"), pd.Timedelta("1.5s"), pd.Timestamp("2020", tz="Asia/Tokyo")]
    ),
    pd.DatetimeIndex(["2020-01-01", None, "2020-03-01"]),
    pd.DatetimeIndex(["2020-01-01", None, "2020-07-01"], tz="America/New_York"),
    pd.DatetimeIndex(["2020-01-01T00:00+05:30"] * 3),
    pd.to_timedelta([1, 2, 3], "s"),
    pd.period_range("2020-01", periods=3, freq="M"),
    pd.interval_range(0, 3),
    pd.CategoricalIndex(pd.cut([1, 5, 9], 2)),
]


@pytest.mark.parametrize("index", INDEXES, ids=lambda index: str(index.dtype))
def test_indexes_and_columns_retain_their_values_and_dtypes(index, tmp_path):
    frame = pd.DataFrame({"a": pd.Series(index), 2: [1.5, np.nan, 3]}).set_axis(index)
    assert_frame_equal(save_and_load(frame, tmp_path), frame, check_freq=False)
    series = pd.Series([1, 2, 3], pd.MultiIndex.from_arrays([index, [7, 8, 9]], names=["i", "j"]))
    assert_series_equal(save_and_load(series, tmp_path), series)


def test_a_time_zone_without_a_name_is_rejected_when_saving(tmp_path):
    times = pd.Series(pd.date_range("2020", periods=2, tz=tzoffset(None, 3600)))
    with pytest.raises(InputError, match="holds a tzoffset"):
        io.save_model(times, tmp_path / "m.pysml")


@pytest.mark.slow
def test_a_file_loads_without_pyarrow_and_without_pickle(cats, tmp_path):
    model = stats.lm("Hwt ~ .", cats.set_axis([f"cat {k}" for k in cats.index]))
    io.save_model(model, tmp_path / "m.pysml")
    code = (
        "import sys; sys.modules['pyarrow'] = None\n"
        "from pysml import io; from pysml.r import stats; stats.lm\n"
        "sys.addaudithook(lambda event, _: event == 'pickle.find_class' and sys.exit(event))\n"
        "print(io.load_model(sys.argv[1]).fitted_values.index[1])"
    )
    run = subprocess.run([sys.executable, "-c", code, tmp_path / "m.pysml"], capture_output=True)
    assert run.stdout.strip() == b"cat 1", run.stderr


class CustomSVC(svm.SVC):
    pass


def test_pickling_preserves_a_user_defined_subclass(cats, tmp_path):
    model = CustomSVC().fit(cats[["Bwt"]], cats.Sex)
    model.note = "custom attribute"
    restored = copy.deepcopy(model)
    assert (type(restored), restored.note) == (CustomSVC, "custom attribute")
    assert_array_equal(restored.dual_coef_, model.dual_coef_)
    with pytest.raises(InputError, match="holds a CustomSVC"):
        save_and_load(model, tmp_path)


def test_migrations_run_in_order(cats, monkeypatch):
    state = boosting.GBMRegressor().to_state()
    migrations = {
        1: lambda fields: fields | {"n_estimators": fields["n_estimators"] + 1},
        2: lambda fields: fields | {"n_estimators": fields["n_estimators"] * 2},
    }
    schema = dataclasses.replace(
        _stored_types.SCHEMAS[state["type"]], version=3, migrations=migrations
    )
    monkeypatch.setitem(_stored_types.SCHEMAS, state["type"], schema)
    assert io.from_state(state).n_estimators == 202


def test_from_state_rejects_another_class_and_a_malformed_state(cats):
    state = svm.SVC().to_state()
    with pytest.raises(InputError, match="holds a SVC, not a GBM"):
        gbm.GBM.from_state(state)
    with pytest.raises(InputError, match="malformed"):
        svm.SVC.from_state({"fields": {}})


@pytest.fixture
def model_path(cats, tmp_path):
    io.save_model(e1071.svm("Sex ~ .", cats), tmp_path / "cats.pysml")
    return tmp_path / "cats.pysml"


def edit_manifest(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in members["model.json"]
    members["model.json"] = members["model.json"].replace(old.encode(), new.encode(), 1)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":1', '"format_version":2', "format version 2.*Upgrade pysml"),
        ('"version":1', '"version":2', "schema version 2.*Upgrade pysml"),
        ('"svm.kernel"', '"os:system"', "'os:system' is unknown"),
        ('"pysml model"', '"other"', "not written by save_model"),
        ('"arrays/0.npy"', '"absent.npy"', "truncated or damaged"),
        ('"type":"tuple"', '"type":"dict"', "malformed"),
    ],
)
def test_invalid_manifest_is_rejected_with_the_cause(model_path, old, new, message):
    edit_manifest(model_path, old, new)
    with pytest.raises(InputError, match=message):
        io.load_model(model_path)


def test_truncated_or_corrupted_file_never_loads_as_a_different_model(model_path, cats):
    content, rng = model_path.read_bytes(), np.random.default_rng(0)
    expected = io.load_model(model_path).predict(cats, decision_values=True).decision_values
    for size in rng.integers(2, len(content), 40):
        model_path.write_bytes(content[:size])
        with pytest.raises(InputError, match="truncated"):
            io.load_model(model_path)
    for index in rng.integers(len(content), size=300):
        model_path.write_bytes(
            content[:index] + bytes([content[index] ^ 0x41]) + content[index + 1 :]
        )
        try:
            model = io.load_model(model_path)
        except InputError:
            continue
        assert model.predict(cats, decision_values=True).decision_values.equals(expected)


def test_failed_save_preserves_the_existing_file(model_path, cats):
    content = model_path.read_bytes()
    with pytest.raises(InputError, match=r"model\.kernel, which holds a function"):
        io.save_model(svm.SVC(kernel=lambda a, b: a @ b.T), model_path)
    with pytest.raises(InputError, match="Cannot write"):
        io.save_model(svm.SVC(), model_path / "inside")
    assert model_path.read_bytes() == content
    assert list(model_path.parent.iterdir()) == [model_path]


def test_pickle_and_missing_file_raise_specific_errors(tmp_path):
    (tmp_path / "m.pickle").write_bytes(pickle.dumps(svm.SVC()))
    with pytest.raises(InputError, match="is a pickle"):
        io.load_model(tmp_path / "m.pickle")
    with pytest.raises(InputError, match="Cannot read"):
        io.load_model(tmp_path / "absent.pysml")
