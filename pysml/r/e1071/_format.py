"""The printed output of an SVM, identical to e1071's, and the tables of its HTML display."""

from typing import Any

import pandas as pd

from ...svm.dual_problem import SVMType
from ...svm.kernels import KERNEL_NAMES, POLYNOMIAL, SIGMOID
from .._common.formatting import concatenate_items
from ._fields import SVMFields

TYPE_NAMES = (
    "C-classification",
    "nu-classification",
    "one-classification",
    "eps-regression",
    "nu-regression",
)


def list_parameters(model: SVMFields, shows_gamma: bool) -> dict[str, Any]:
    """Return the parameters that apply to the type and kernel of `model`, by R's label."""
    svm_type = SVMType(model.type)
    uses_nu = svm_type not in (SVMType.C_CLASSIFICATION, SVMType.EPS_REGRESSION)
    rows = {
        "SVM-Type": (TYPE_NAMES[svm_type], True),
        "SVM-Kernel": (KERNEL_NAMES[model.kernel], True),
        "cost": (model.cost, svm_type is SVMType.C_CLASSIFICATION or svm_type.is_regression),
        "degree": (model.degree, model.kernel == POLYNOMIAL),
        "gamma": (model.gamma, shows_gamma),
        "coef.0": (model.coef0, model.kernel in (POLYNOMIAL, SIGMOID)),
        "nu": (model.nu, uses_nu),
        "epsilon": (model.epsilon, svm_type is SVMType.EPS_REGRESSION),
    }
    return {label: value for label, (value, is_shown) in rows.items() if is_shown}


def format_model(model: SVMFields) -> str:
    """Return the output of R's `print(model)`."""
    # In R, the SVM type and not the kernel determines whether gamma is printed.
    shows_gamma = model.type not in (SVMType.C_CLASSIFICATION, SVMType.NU_REGRESSION)
    parameters = list_parameters(model, shows_gamma)
    text = f"\nCall:\n{model.call}\n\n\nParameters:\n"
    text += "".join(
        f"{label:>11}:  {concatenate_items(value)} \n" for label, value in parameters.items()
    )
    if model.type == SVMType.EPS_REGRESSION:
        text += f"\nSigma:  {concatenate_items(model.sigma)} \n\n" if model.compprob else "\n"
    return f"{text}\nNumber of Support Vectors:  {model.tot_nSV}\n\n"


def format_summary(model: SVMFields) -> str:
    """Return the output of R's `summary(model)`."""
    text = format_model(model)
    if model.levels is not None:
        text += (
            f" ( {concatenate_items(model.nSV)} )\n\n\nNumber of Classes:  {model.nclasses} \n\n"
        )
        text += f"Levels: \n {concatenate_items(model.levels)}"
    text += "\n\n"
    if model.type == SVMType.ONE_CLASS:
        text += "\nNumber of Classes: 1\n\n\n"
    heading = "-fold cross-validation on training data:\n\n"
    if model.MSE is not None:
        text += f"{len(model.MSE)}{heading}"
        text += f"Total Mean Squared Error: {concatenate_items(model.tot_MSE)} \n"
        text += f"Squared Correlation Coefficient: {concatenate_items(model.scorrcoeff)} \n"
        text += f"Mean Squared Errors:\n {concatenate_items(model.MSE)} \n\n"
    if model.accuracies is not None:
        text += f"{len(model.accuracies)}{heading}"
        text += f"Total Accuracy: {concatenate_items(model.tot_accuracy)} \n"
        text += f"Single Accuracies:\n {concatenate_items(model.accuracies)} \n\n"
    return text + "\n\n"


def tabulate_classes(model: SVMFields) -> pd.DataFrame:
    """Return the support vector count per class, or an empty table if `model` has no classes."""
    if model.levels is None:
        return pd.DataFrame()
    names = [model.levels[label - 1] for label in model.labels]
    return pd.DataFrame({"Support vectors": model.nSV}, names)


def tabulate_folds(model: SVMFields) -> pd.DataFrame:
    """Return the score per fold and in total, or an empty table without cross-validation."""
    if model.MSE is not None:
        label, scores = "Mean squared error", [*model.MSE, model.tot_MSE]
    elif model.accuracies is not None:
        label, scores = "Accuracy (%)", [*model.accuracies, model.tot_accuracy]
    else:
        return pd.DataFrame()
    names = [*(f"Fold {number}" for number in range(1, len(scores))), "Total"]
    return pd.DataFrame({label: scores}, names)
