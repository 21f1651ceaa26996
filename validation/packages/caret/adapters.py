"""The quantities of caret's results, and their tolerances."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.factor import format_level
from pysml._rlang.containers import Matrix
from pysml.r import base, caret

from ...adapters.values import to_array
from ...core.case import ComparisonContext, ModelAdapter, Tolerances, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT, Tolerance
from .report import build_result_report, build_training_report
from .tolerances import RESAMPLING

_EXACT_QUANTITIES = ("training_rows", "seeds", "row_numbers")
UNREPORTED_QUANTITIES = ("training_rows", "seeds", "held_out_numbers", "held_out_labels")


def extract_train(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of the result of `train`, with R's 1-based rows."""
    control, held_out = m.control, m.pred
    if held_out is not None:
        held_out = held_out.assign(rowIndex=held_out["rowIndex"] + 1)
    tables = {"selected": m.bestTune, "result": m.results, "resample": m.resample}
    quantities: Quantities = {"printed": str(m)}
    for prefix, table in (tables | {"held_out": held_out}).items():
        quantities |= _split_table(table, prefix)
    if control.index is not None:
        quantities["training_rows"] = np.concatenate(list(control.index.values())) + 1
    if control.seeds is not None:
        quantities["seeds"] = np.concatenate([np.ravel(entry) for entry in control.seeds])
    if control.method not in ("oob", "none"):
        quantities["row_numbers"] = np.append(m.bestTune.index, m.results.index) + 1
    if m.levels and control.method not in ("LOOCV", "oob", "none"):
        quantities["printed_confusions"] = str(caret.confusionMatrix(m))
    if "new" not in variables:
        return quantities
    base.set_seed(1)
    quantities["predictions"] = to_array(m.predict(variables["new"]))
    if control.classProbs:
        quantities["probabilities"] = to_array(m.predict(variables["new"], "prob"))
    return quantities


def _split_table(table: pd.DataFrame | None, prefix: str) -> Quantities:
    if table is None or table.empty:
        return {}
    numbers = table.select_dtypes("number")
    labels = _list_labels(table.drop(columns=numbers.columns))[table.shape[1] - numbers.shape[1] :]
    return {
        f"{prefix}_columns": np.array(table.columns, object),
        f"{prefix}_numbers": numbers.to_numpy(float),
        f"{prefix}_labels": np.array(labels, object),
    }


def _list_labels(value: Any, has_flags: bool = True) -> list[Any]:
    """Return the names of elements and columns, and all text."""
    if isinstance(value, Matrix):
        return [] if isinstance(value.columns, pd.RangeIndex) else list(value.columns)
    if isinstance(value, Mapping | pd.DataFrame):
        return [*value, *(x for _, v in value.items() for x in _list_texts(v, has_flags))]
    if isinstance(value, list):
        return [label for item in value for label in _list_labels(item)]
    if isinstance(value, pd.Series) and value.dtype.kind == "f" and value.index.dtype.kind != "i":
        return list(value.index)
    return _list_texts(value, has_flags)


def _list_texts(values: Any, has_flags: bool) -> list[Any]:
    if isinstance(values, pd.DataFrame):
        return _list_labels(values)
    if getattr(values, "dtype", np.dtype(float)).kind not in "OU" + "b" * has_flags:
        return []
    return [None if pd.isna(value) else format_level(value) for value in values]


def _list_numbers(value: Any) -> list[float]:
    if isinstance(value, Mapping | pd.DataFrame):
        value = [item for _, item in value.items()]
    if isinstance(value, list):
        return [number for item in value for number in _list_numbers(item)]
    is_number = value is not None and np.asarray(value).dtype.kind in "biuf"
    return np.ravel(value).tolist() if is_number and getattr(value, "cat", None) is None else []


def extract_result(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the numbers, the labels and the printed text of any other result."""
    fields = {
        caret.ConfusionMatrix: ("overall", "byClass", "table"),
        caret.ResampledConfusionMatrix: ("table",),
        caret.VarImp: ("importance",),
        caret.Resamples: ("values",),
        caret.ResamplesSummary: ("statistics",),
        caret.ResampleDifferences: ("difs", "confLevel"),
        caret.DifferencesSummary: ("table",),
        caret.PreProcess: ("mean", "std", "ranges"),
        caret.KNN3: ("k",),
        caret.KNNReg: ("k",),
    }.get(type(m), ())
    base.set_seed(1)
    value = [getattr(m, name) for name in fields] if fields else m
    return {
        "printed_text": re.sub(r"(?s)\A\nCall:.*?(?=Models|p-value|Upper)", "", str(m))
        if fields
        else None,
        "values": np.array(_list_numbers(value), float),
        "labels": np.array(_list_labels(value, has_flags=False), object),
    }


def _extract_rows(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    one_based = {name: rows + 1 for name, rows in m.items()}
    return extract_result(one_based if isinstance(m, dict) else Matrix(m + 1), variables, False)


def select_exact_tolerances(context: ComparisonContext) -> Tolerances:
    """Require equality of the rows and seeds that R's result has."""
    return {name: EXACT for name in _EXACT_QUANTITIES if name in context.r}


def build_train_adapter(title: str, tolerance: Tolerance = RESAMPLING) -> ModelAdapter:
    """Return the adapter for calls of `train`."""
    return ModelAdapter(
        title,
        "caret",
        "train",
        extract_train,
        lambda case, variables: {"predictions": tolerance, "printed": EXACT},
        build_training_report,
        get_fit_tolerances=select_exact_tolerances,
        default_tolerance=tolerance,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )


def build_result_adapter(title: str, shifts_rows: bool = False) -> ModelAdapter:
    """Return the adapter for the other functions. With `shifts_rows`, they return row indices."""
    return ModelAdapter(
        title,
        "caret",
        "caret_result",
        _extract_rows if shifts_rows else extract_result,
        lambda case, variables: {"next_runif": EXACT},
        build_result_report,
        default_tolerance=EXACT if shifts_rows else RESAMPLING,
    )
