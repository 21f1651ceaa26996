"""The stored types of the caret interface."""

from .._schema import Schema

_LOCATIONS = {
    "best": "_control:best",
    "complete_regressor": "_estimator:FrozenCompleteRegressor",
    "confusion_matrix": "_confusion:ConfusionMatrix",
    "control": "_control:TrainControl",
    "default_summary": "_metrics:defaultSummary",
    "differences": "_differences:ResampleDifferences",
    "differences_summary": "_differences:DifferencesSummary",
    "encoder": "_data:Encoder",
    "importance": "_importance:VarImp",
    "knn3": "_neighbors:KNN3",
    "knnreg": "_neighbors:KNNReg",
    "log_loss_summary": "_metrics:mnLogLoss",
    "preprocessing": "_preprocessing:PreProcess",
    "probability_classifier": "_estimator:FrozenProbabilityClassifier",
    "resampled_confusion_matrix": "_confusion:ResampledConfusionMatrix",
    "resamples": "_comparison:Resamples",
    "resamples_summary": "_comparison:ResamplesSummary",
    "settings": "_interface:Settings",
    "tolerance": "_control:tolerance",
    "train": "_model:Train",
    "two_class_summary": "_metrics:twoClassSummary",
}
SCHEMAS = {f"caret.{tag}": Schema(f"pysml.r.caret.{path}") for tag, path in _LOCATIONS.items()}
