"""The scikit-learn objects inside pysml's estimators. All their attributes are documented data."""

from .._schema import Schema

SCHEMAS = {
    "sklearn.LabelBinarizer": Schema("sklearn.preprocessing:LabelBinarizer"),
    "sklearn.KFold": Schema("sklearn.model_selection:KFold"),
    "sklearn.LeaveOneOut": Schema("sklearn.model_selection:LeaveOneOut"),
    "sklearn.StratifiedKFold": Schema("sklearn.model_selection:StratifiedKFold"),
    "sklearn.TimeSeriesSplit": Schema("sklearn.model_selection:TimeSeriesSplit"),
}
