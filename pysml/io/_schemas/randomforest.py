"""The stored types of the randomForest interface."""

from .._schema import Schema

SCHEMAS = {
    "randomforest.data": Schema("pysml.ensemble.parameters:ForestData"),
    "randomforest.encoding": Schema("pysml.r.randomforest._encoding:PredictorEncoding"),
    "randomforest.FrozenForestClassifier": Schema(
        "pysml.r.randomforest._estimator:FrozenForestClassifier"
    ),
    "randomforest.randomForest": Schema("pysml.r.randomforest._model:RandomForest"),
}
