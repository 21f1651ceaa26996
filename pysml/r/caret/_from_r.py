"""Conversion of the train objects that R saved."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import Factor
from ...formula.r_terms import convert_terms, have_equal_names
from ...io.r_conversion import RObjectConverter
from ...io.r_fields import RModelFields
from ...io.r_models import convert_r_model
from ...io.r_objects import RObject
from ._control import SELECTION_RULES, TrainControl, trainControl
from ._data import Encoder
from ._interface import Settings
from ._methods import get_method
from ._model import Train
from ._neighbors import KNN3, KNNReg
from ._preprocessing import STEP_LABELS, PreProcess
from ._tuning import Tuning

_UNSAVED_MODELS = ("gamLoess", "gamSpline")
_TIMES = ("everything", "final")


def from_r_object(value: RObject) -> Train:
    """Convert an object of class "train". Its summary function is not converted."""
    fields = RModelFields(value, "the R train object")
    (name,) = fields.read_strings("method")
    get_method(name)
    if name in _UNSAVED_MODELS:
        fields.raise_conversion_error("pysml does not convert the models of package gam")
    is_regression = fields.read_strings("modelType") == ["Regression"]
    classes = None if is_regression else _read_classes(fields)
    encoder, transformation = _read_encoder(fields), _read_preprocessing(fields)
    control = _read_control(fields.read_list("control"))
    tables = {key: _read_table(fields, key) for key in ("results", "bestTune", "resample", "pred")}
    if tables["pred"] is not None:
        tables["pred"]["rowIndex"] -= 1
    (metric,), names = fields.read_strings("metric"), fields.read_strings("perfNames")
    tuning = Tuning(metric=metric, perfNames=names, **tables)
    tuning.confusion_counts = _read_confusions(fields, tuning.bestTune, classes)
    removed = [] if transformation is None else transformation.method.get("remove", [])
    columns = [column for column in encoder.columns if column not in removed]
    return Train(
        name,
        _convert_final_model(fields, name, classes, Encoder(columns)),
        transformation,
        control,
        bool(fields.read_number("maximize")),
        _read_table(fields, "trainingData"),
        {key: fields.read_list("times").read_numbers(key, None, False)[2] for key in _TIMES},
        tuning,
        encoder,
        Settings(classes, control.classProbs),
    )


def _read_value(fields: RModelFields, name: str) -> Any:
    return RObjectConverter().convert_value(fields.get(name))


def _read_table(fields: RModelFields, name: str) -> Any:
    return RObjectConverter().convert_table(fields.require_field(name)) if name in fields else None


def _read_classes(fields: RModelFields) -> Factor:
    ordered = fields.require_field("levels").get_attribute_values("ordered")
    levels = tuple(fields.read_strings("levels"))
    return Factor(np.empty(0, np.int64), levels, "ordered" if any(ordered) else "factor")


def _read_encoder(fields: RModelFields) -> Encoder:
    if "terms" not in fields:
        return Encoder([str(name) for name in _read_table(fields, "ptype").columns])
    names = fields.read_strings("coefnames")
    terms = convert_terms(fields.get("terms"), fields.get("xlevels"), coefficient_names=names)
    design = terms.build_design(fields.get("contrasts"))
    if not have_equal_names(design.names[design.intercept :], names):
        fields.raise_conversion_error("its field 'coefnames' does not match its terms")
    return Encoder(names, design)


def _read_preprocessing(fields: RModelFields) -> PreProcess | None:
    if "preProcess" not in fields:
        return None
    saved = fields.read_list("preProcess")
    steps = saved.require_field("method").names
    if unknown := set(steps) - {*STEP_LABELS, "ignore", "remove"}:
        fields.raise_conversion_error(f"pysml lacks the preprocessing step {min(unknown)!r}")
    lists = saved.read_list("method")
    method = {k: np.array(lists.read_strings(k) if k in lists else [], object) for k in steps}
    mean, std = (
        pd.Series(saved.read_numbers(key, len(method[step])), method[step])
        if key in saved
        else None
        for key, step in (("mean", "center"), ("std", "scale"))
    )
    ranges, bounds = None, np.array([0.0, 1.0])
    if "ranges" in saved:
        limits = saved.read_matrix("ranges", (2, len(method["range"])))
        ranges, bounds = (
            pd.DataFrame(limits, None, method["range"]),
            saved.read_numbers("rangeBounds"),
        )
    columns = _read_encoder(fields).columns
    return PreProcess(method, saved.read_integers("dim", 2), columns, mean, std, ranges, bounds)


def _read_control(fields: RModelFields) -> TrainControl:
    rule, repeats = _read_value(fields, "selectionFunction"), fields.read_number("repeats", False)
    control = trainControl(
        fields.read_strings("method")[0],
        fields.read_integer("number"),
        None if np.isnan(repeats) else int(repeats),
        fields.read_number("p"),
        returnResamp=fields.read_strings("returnResamp")[0],
        savePredictions=fields.read_strings("savePredictions")[0],
        classProbs=bool(fields.read_number("classProbs")),
        selectionFunction=next((name for name in SELECTION_RULES if name == rule), "best"),
    )
    rows: dict[str, Any] = {
        key: {name: fields.read_list(key).read_integers(name) - 1 for name in lists.names}
        for key in ("index", "indexOut")
        if (lists := fields.get(key)) is not None
    }
    final_rows = fields.read_integers("indexFinal") - 1 if "indexFinal" in fields else None
    return replace(control, indexFinal=final_rows, **rows)


def _read_confusions(fields: RModelFields, best: pd.DataFrame, classes: Factor | None) -> Any:
    if classes is None or (table := _read_table(fields, "resampledCM")) is None:
        return None
    size = len(classes.categories)
    cells = table.merge(best)[[f"cell{number + 1}" for number in range(size**2)]]
    return cells.to_numpy(float).sum(axis=0).reshape(size, size).T


def _convert_final_model(
    fields: RModelFields, name: str, classes: Factor | None, encoder: Encoder
) -> Any:
    if name != "knn":
        return convert_r_model(fields.require_field("finalModel"))
    model = fields.read_list("finalModel")
    data = model.read_list("learn")
    x, k = data.read_matrix("X", (None, len(encoder.columns))), model.read_integer("k", 1)
    if classes is None:
        return KNNReg(k, x, data.read_numbers("y", len(x)), encoder)
    labels = Factor.from_values(np.asarray(_read_value(data, "y"), object))
    codes = labels.match_levels(classes, "y").codes
    if len(codes) != len(x) or (codes < 0).any():
        fields.raise_conversion_error("its final model lacks a class for each row")
    return KNN3(k, x, replace(classes, codes=codes), encoder)
