"""The text that R prints for a forest, for its summary and for `do.trace`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.number_format import format_number, format_numbers
from ..._core.types import Array
from ...ensemble.parameters import ForestData
from ...ensemble.results import ForestFit
from .._common.formatting import PrintedFrame, format_table
from ..base import round as round_as_r
from ._fields import ForestFields

_LABEL_WIDTH = 36
_REGRESSION_FIELDS = (
    "predicted mse rsq oob.times importance importanceSD localImportance proximity ntree mtry "
    "forest coefs y test inbag"
)
_CLASSIFICATION_FIELDS = (
    "predicted err.rate confusion votes oob.times classes importance importanceSD localImportance "
    "proximity ntree mtry forest y test inbag"
)
_CURVE_FIELDS = ("mse", "rsq", "err.rate", "confusion")


def format_forest(model: ForestFields, call: str | None) -> str:
    """Format `model` as R prints it."""
    lines = [
        "",
        "Call:",
        f" {call or 'NULL'} ",
        _format_line("Type of random forest", model.type),
        _format_line("Number of trees", model.ntree),
        _format_line("No. of variables tried at each split", model.mtry),
        "",
    ]
    test = model.test
    if model.confusion is not None:
        for result, label in (
            (model, "OOB estimate of  error rate"),
            (test, "Test set error rate"),
        ):
            if result is not None and result.err_rate is not None:
                rate = _format_rounded(100 * result.err_rate.iloc[-1, 0])
                lines.append(_format_line(label, f"{rate}%", _LABEL_WIDTH - 1))
                lines += ["Confusion matrix:", _format_matrix(result.confusion)]
    if model.mse is not None and model.rsq is not None:
        lines += _format_errors(
            "Mean of squared residuals", _format_value(model.mse[-1]), model.rsq
        )
        if test is not None and test.mse is not None:
            lines += _format_errors("Test set MSE", _format_rounded(test.mse[-1]), test.rsq)
        if model.coefs is not None:
            intercept, slope = map(_format_value, model.coefs)
            lines += ["  Bias correction applied:", f"  Intercept:  {intercept} "]
            lines.append(f"      Slope:  {slope} ")
    return "\n".join(lines) + "\n"


def _format_line(label: str, value: object, width: int = _LABEL_WIDTH) -> str:
    return f"{label:>{width}}: {value}"


def _format_errors(label: str, error: str, rsq: Array) -> list[str]:
    return [
        _format_line(label, error, _LABEL_WIDTH - 1),
        _format_line("% Var explained", _format_rounded(100 * rsq[-1]), _LABEL_WIDTH - 1),
    ]


def _format_value(value: float) -> str:
    return "NaN" if np.isnan(value) else format_number(value)


def _format_rounded(value: float) -> str:
    return _format_value(float(round_as_r(value, 2)))


def _format_matrix(matrix: pd.DataFrame) -> str:
    columns = [
        [str(name), *("NaN" if text == "NA" else text for text in format_numbers(column))]
        for name, column in matrix.items()
    ]
    return format_table(columns, list(matrix.index)).removesuffix("\n")


def format_trace(fit: ForestFit, data: ForestData, interval: int) -> str:
    """Format the errors after every `interval` trees."""
    results = [(fit.out_of_bag.errors, data.y)]
    results += [(fit.test.errors, data.test_y)] if fit.test else []
    curves: list[Any] = [(errors, y) for errors, y in results if errors is not None]
    tree_counts = range(interval, fit.parameters.tree_count + 1, interval)
    if fit.out_of_bag.votes is not None:
        numbers = "".join(f"{k + 1:7d}" for k in range(fit.out_of_bag.votes.shape[1]))
        lines = ["|".join([f"ntree      OOB{numbers}", f"    Test{numbers}"][: len(curves)])]
        for count in tree_counts:
            rates = ("".join(f"{100 * v:6.2f}%" for v in errors[count - 1]) for errors, _ in curves)
            lines.append(f"{count:5d}: " + "| ".join(rates))
    else:
        lines = ["     |      Out-of-bag   |" + "       Test set    |" * (len(results) - 1)]
        lines.append("Tree |" + "      MSE  %Var(y) |" * len(results))
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = [(errors, 100 * errors / np.var(y)) for errors, y in curves]
        for count in tree_counts:
            cells = (f" {mse[count - 1]:8.4g} {ratio[count - 1]:8.2f} |" for mse, ratio in pairs)
            lines.append(f"{count:4d} |" + "".join(cells))
    # R prints these lines with the C library, which shows the sign bit of 0 / 0.
    return "".join(line.replace(" nan", "-nan") + "\n" for line in lines)


def summarize_fields(model: Any, call_length: int) -> PrintedFrame:
    """Tabulate the length, class and mode of each field, as R's default `summary` does."""
    names = _REGRESSION_FIELDS if model.type == "regression" else _CLASSIFICATION_FIELDS
    rows = {"call": (call_length, "-none-", "call"), "type": (1, "-none-", "character")}
    for name in names.split():
        value = getattr(model, name.replace(".", "_"))
        if value is not None or name not in _CURVE_FIELDS or model.type == "unsupervised":
            rows[name] = _describe_field(name, value)
    if model.terms is not None:
        rows["terms"] = (2 if model.terms.response is None else 3, "terms", "call")
    if model.na_action is not None:
        rows["na.action"] = (len(model.na_action), model._rows.na_action.value, "numeric")
    table = pd.DataFrame(rows.values(), list(rows), ["Length", "Class", "Mode"])
    length_width = len(str(table["Length"].max()))
    columns = [["Length", *(str(length).rjust(length_width) for length in table["Length"])]]
    columns += [[name, *table[name]] for name in ("Class", "Mode")]
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    return PrintedFrame.from_frame(table, format_table(padded, list(rows)))


def _describe_field(name: str, value: Any) -> tuple[int, str, str]:
    if value is None:
        return 0, "-none-", "NULL"
    if name in ("forest", "test"):
        return len(vars(value)), "-none-", "list"
    is_factor = isinstance(getattr(value, "dtype", None), pd.CategoricalDtype)
    r_class = "factor" if is_factor else "matrix" if name == "votes" else "-none-"
    return int(np.size(value)), r_class, "character" if name == "classes" else "numeric"
