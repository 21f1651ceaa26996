"""`performance`, and ROCR's names of the measures."""

from typing import Any, NamedTuple

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Bools, Floats
from ...metrics import curve_areas
from ...metrics.cutoff_measures import (
    Counts,
    compute_calibration_errors,
    compute_f_measure,
    compute_measure,
)
from ...metrics.roc import RocCurve, integrate_trapezoids
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._performance import Performance
from ._prediction import Prediction

# By ROCR's name, the axis label and the name in `metrics.cutoff_measures`.
_COUNT_MEASURES = {
    "acc": ("Accuracy", "accuracy"),
    "err": ("Error Rate", "error_rate"),
    "fpr": ("False positive rate", "false_positive_rate"),
    "fall": ("Fallout", "false_positive_rate"),
    "tpr": ("True positive rate", "true_positive_rate"),
    "rec": ("Recall", "true_positive_rate"),
    "sens": ("Sensitivity", "true_positive_rate"),
    "fnr": ("False negative rate", "false_negative_rate"),
    "miss": ("Miss", "false_negative_rate"),
    "tnr": ("True negative rate", "true_negative_rate"),
    "spec": ("Specificity", "true_negative_rate"),
    "ppv": ("Positive predictive value", "precision"),
    "prec": ("Precision", "precision"),
    "npv": ("Negative predictive value", "negative_predictive_value"),
    "pcfall": ("Prediction-conditioned fallout", "false_discovery_rate"),
    "pcmiss": ("Prediction-conditioned miss", "false_omission_rate"),
    "rpp": ("Rate of positive predictions", "positive_prediction_rate"),
    "rnp": ("Rate of negative predictions", "negative_prediction_rate"),
    "phi": ("Phi correlation coefficient", "correlation"),
    "mat": ("Matthews correlation coefficient", "correlation"),
    "mi": ("Mutual information", "mutual_information"),
    "chisq": ("Chi-square test statistic", "chi_square"),
    "odds": ("Odds ratio", "odds_ratio"),
    "lift": ("Lift value", "lift"),
}
CUTOFF_LABELS = {name: label for name, (label, _) in _COUNT_MEASURES.items()} | {
    "f": "Precision-Recall F measure",
    "cost": "Explicit cost",
    "sar": "SAR",
}
_SCALAR_LABELS = {
    "auc": "Area under the ROC curve",
    "aucpr": "Area under the Precision/Recall curve",
    "mxe": "Mean cross-entropy",
    "rmse": "Root-mean-square error",
}
LABELS = CUTOFF_LABELS | _SCALAR_LABELS | {"rch": "ROC convex hull", "cal": "Calibration error"}


class _Run(NamedTuple):
    """One run, with the names of the classes and the options of `performance`."""

    scores: Floats
    outcomes: Bools
    curve: RocCurve
    levels: tuple[str, ...]
    options: dict[str, Any]


@reject_unknown_arguments
def performance(
    prediction_obj: Prediction,
    measure: str,
    x_measure: str = "cutoff",
    *,
    fpr_stop: float = 1,
    alpha: float = 0.5,
    cost_fp: float = 1,
    cost_fn: float = 1,
    window_size: int = 100,
    sort_recall: bool = True,
) -> Performance:
    """Compute a measure at every cutoff, a curve of two measures, or a summary such as the AUC.

    Parameters
    ----------
    prediction_obj : Prediction
        The result of `prediction`.
    measure : str
        A measure at each cutoff: "acc", "err", "tpr", "rec", "sens", "fpr", "fall", "tnr", "spec",
        "fnr", "miss", "ppv", "prec", "npv", "pcfall", "pcmiss", "rpp", "rnp", "phi", "mat", "mi",
        "chisq", "odds", "lift", "f", "cost" or "sar". One number: "auc", "aucpr", "mxe" or "rmse".
        A curve with its own abscissas: "rch" (the ROC convex hull) or "cal" (calibration).
    x_measure : str, default="cutoff"
        The measure at each cutoff to use as the abscissa, such as "fpr" for a ROC curve.
    fpr_stop : float, default=1
        The false positive rate up to which "auc" integrates.
    alpha : float, default=0.5
        The weight of the precision in "f".
    cost_fp, cost_fn : float, default=1
        The costs of a false positive and of a false negative in "cost".
    window_size : int, default=100
        The number of rows in each window of "cal".
    sort_recall : bool, default=True
        Whether "aucpr" integrates its points in the order of recall. False gives R's number, which
        is wrong if several scores are each shared by more than two positive rows.

    Returns
    -------
    Performance
        The values of each run.

    Examples
    --------
    >>> from pysml.r import rocr
    >>> scores = rocr.prediction([0.1, 0.4, 0.35, 0.8], [0, 0, 1, 1])
    >>> rocr.performance(scores, "auc").y_values
    [array([0.75])]
    """
    options = dict(locals())
    source = validate_model_type("prediction", Prediction, prediction_obj)
    y_name = LABELS[input_validation.match_exact_option("measure", measure, list(LABELS))]
    input_validation.match_exact_option("x_measure", x_measure, ["cutoff", *CUTOFF_LABELS])
    runs = [_Run(*run, source._levels, options) for run in source._list_runs()]
    if measure in _SCALAR_LABELS:
        values = [np.array([_compute_scalar(measure, run)]) for run in runs]
        return Performance("None", y_name, "none", [], values, [])
    if measure in ("rch", "cal"):
        if measure == "cal" and x_measure != "cutoff":
            raise InputError(f'The measure "cal" needs x_measure="cutoff", not {x_measure!r}.')
        x, y = zip(
            *map(_compute_hull if measure == "rch" else _compute_calibration, runs), strict=True
        )
        return Performance("None" if measure == "rch" else "Cutoff", y_name, "none", [*x], [*y], [])
    y_values = [_compute_at_cutoffs(measure, run) for run in runs]
    if x_measure == "cutoff":
        return Performance("Cutoff", y_name, "none", source.cutoffs, y_values, [])
    x_values = [_compute_at_cutoffs(x_measure, run) for run in runs]
    return Performance(LABELS[x_measure], y_name, "Cutoff", x_values, y_values, source.cutoffs)


def _read_option(run: _Run, name: str, maximum: float = np.inf) -> float:
    return input_validation.validate_float(name, run.options[name], minimum=0, maximum=maximum)


def _compute_at_cutoffs(measure: str, run: _Run) -> Floats:
    counts = Counts.from_curve(run.curve)
    if measure == "f":
        return compute_f_measure(counts, _read_option(run, "alpha", 1))
    if measure == "cost":
        costs = counts.fp * _read_option(run, "cost_fp") + counts.fn * _read_option(run, "cost_fn")
        return costs / counts.total
    if measure == "sar":
        summaries = _compute_area(run.curve, 1) + 1 - _compute_scalar("rmse", run)
        return (compute_measure("accuracy", counts) + summaries) / 3
    return compute_measure(_COUNT_MEASURES[measure][1], counts)


def _compute_area(curve: RocCurve, fpr_stop: float) -> float:
    rates = curve.false_positives / curve.false_positives[-1]
    if fpr_stop >= 1:
        return integrate_trapezoids(rates, curve.sensitivities)
    return curve_areas.integrate_between(rates, curve.sensitivities, 0, fpr_stop)


def _compute_scalar(measure: str, run: _Run) -> float:
    if measure == "auc":
        return _compute_area(run.curve, _read_option(run, "fpr_stop"))
    if measure == "aucpr":
        return curve_areas.compute_precision_recall_area(run.curve, run.options["sort_recall"])
    if measure == "mxe":
        _validate_probabilities(measure, run)
        if run.levels != ("0", "1"):
            raise InputError(f'"mxe" needs the labels 0 and 1, in that order, not {run.levels}.')
        with np.errstate(divide="ignore"):
            return -float(np.log(np.where(run.outcomes, run.scores, 1 - run.scores)).mean())
    try:
        targets = np.array(run.levels, float)[run.outcomes.astype(int)]
    except ValueError:
        raise InputError(f'"rmse" and "sar" need numeric labels, not {run.levels}.') from None
    return float(np.sqrt(np.mean((run.scores - targets) ** 2)))


def _validate_probabilities(measure: str, run: _Run) -> None:
    if run.scores.min() < 0 or run.scores.max() > 1:
        raise InputError(f'"{measure}" needs predictions between 0 and 1.')


def _compute_hull(run: _Run) -> tuple[Floats, Floats]:
    vertices, false_positives = curve_areas.find_hull_vertices(run.curve), run.curve.false_positives
    return false_positives[vertices] / false_positives[-1], run.curve.sensitivities[vertices]


def _compute_calibration(run: _Run) -> tuple[Floats, Floats]:
    _validate_probabilities("cal", run)
    size = run.options["window_size"]
    window_size = input_validation.validate_integer("window_size", size, 1, len(run.scores))
    return compute_calibration_errors(run.scores, run.outcomes.astype(float), window_size)
