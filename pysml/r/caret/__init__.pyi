from ._class_rates import F_meas, precision, recall, sensitivity, specificity
from ._comparison import Resamples, ResamplesSummary, bwplot, dotplot, resamples
from ._confusion import ConfusionMatrix, ResampledConfusionMatrix, confusionMatrix
from ._control import TrainControl, best, oneSE, tolerance, trainControl
from ._differences import DifferencesSummary, ResampleDifferences
from ._feature_plot import featurePlot
from ._filters import findCorrelation, nearZeroVar
from ._ggplot import ggplot
from ._importance import VarImp, filterVarImp, varImp
from ._lookup import getTrainPerf, modelLookup
from ._metrics import (
    MAE,
    R2,
    RMSE,
    defaultSummary,
    mnLogLoss,
    postResample,
    twoClassSummary,
)
from ._model import Train
from ._neighbors import KNN3, KNNReg, knn3, knnreg
from ._partitions import createDataPartition, createFolds, createMultiFolds, createResample
from ._preprocessing import PreProcess, preProcess
from ._train import train

__all__ = [
    "KNN3",
    "MAE",
    "R2",
    "RMSE",
    "ConfusionMatrix",
    "DifferencesSummary",
    "F_meas",
    "KNNReg",
    "PreProcess",
    "ResampleDifferences",
    "ResampledConfusionMatrix",
    "Resamples",
    "ResamplesSummary",
    "Train",
    "TrainControl",
    "VarImp",
    "best",
    "bwplot",
    "confusionMatrix",
    "createDataPartition",
    "createFolds",
    "createMultiFolds",
    "createResample",
    "defaultSummary",
    "dotplot",
    "featurePlot",
    "filterVarImp",
    "findCorrelation",
    "getTrainPerf",
    "ggplot",
    "knn3",
    "knnreg",
    "mnLogLoss",
    "modelLookup",
    "nearZeroVar",
    "oneSE",
    "postResample",
    "preProcess",
    "precision",
    "recall",
    "resamples",
    "sensitivity",
    "specificity",
    "tolerance",
    "train",
    "trainControl",
    "twoClassSummary",
    "varImp",
]
