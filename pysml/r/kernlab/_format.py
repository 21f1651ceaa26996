"""The printed form and the HTML form of a `ksvm` model."""

import pandas as pd

from ..._core.html_display import render_html
from ..._core.number_format import format_number
from .._common.formatting import concatenate_items
from ._fields import KSVMFields

_KERNEL_MATRIX_TEXT = '[1] " Kernel matrix used as input."\n'


def format_model(model: KSVMFields) -> str:
    """Return the text that R prints for `model`."""
    svm_type = model._model.svm_type
    task = "classification" if svm_type.is_classification else "novelty detection"
    task = "regression" if svm_type.is_regression else task
    settings = "  ".join(
        f"{'cost C' if name == 'C' else name} = {format_number(value, 15)}"
        for name, value in model.param.items()
    )
    kernel_text = _KERNEL_MATRIX_TEXT if model.kernelf is None else model.kernelf._format_text()
    objectives = concatenate_items([round(value, 4) for value in model.obj.tolist()])
    lines = [f"Objective Function Value : {objectives}"]
    if model.error is not None:
        lines.append(f"Training error : {format_number(round(model.error, 6), 15)}")
    if model.cross != -1:
        lines.append(f"Cross validation error : {format_number(round(model.cross, 6))}")
    if (width := model._model.laplace_width) is not None:
        lines.append(f"Laplace distr. width : {format_number(round(width, 6))}")
    if model._model.sigmoids is not None:
        lines.append("Probability model included.")
    return (
        'Support Vector Machine object of class "ksvm" \n\n'
        f"SV type: {model.type}  ({task}) \n parameter : {settings} \n\n{kernel_text}\n"
        f"Number of Support Vectors : {model.nSV} \n\n" + "".join(f"{line} \n" for line in lines)
    )


def render_model(model: KSVMFields, function_names: list[str]) -> str:
    """Return the HTML form of `model`, whose decision functions have `function_names`."""
    kernel = model._model.kernel
    properties = {
        "Call": model.kcall,
        "Type": model.type,
        **model.param,
        "Kernel": kernel.name if kernel else "matrix",
        **(kernel.parameters if kernel else {}),
        "Support vectors": model.nSV,
        "Training error": model.error,
        "Cross-validation error": None if model.cross == -1 else model.cross,
        "Laplace width": model._model.laplace_width,
    }
    counts = [len(rows) for rows, _ in model._list_terms()]
    columns = {"Support vectors": counts, "b": model.b, "Objective": model.obj}
    return render_html(
        "Support vector machine",
        {label: value for label, value in properties.items() if value is not None},
        {"Decision functions": pd.DataFrame(columns, function_names)},
    )
