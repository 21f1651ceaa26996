"""The stored types of `pysml.ensemble`."""

from .._schema import Schema

SCHEMAS = {
    "ensemble.evaluation": Schema("pysml.ensemble.results:Evaluation"),
    "ensemble.fit": Schema("pysml.ensemble.results:ForestFit"),
    "ensemble.forest": Schema("pysml.ensemble.forest:Forest"),
    "ensemble.importance": Schema("pysml.ensemble.results:PermutationImportance"),
    "ensemble.parameters": Schema("pysml.ensemble.parameters:ForestParameters"),
    "ensemble.RandomForestClassifier": Schema("pysml.ensemble.estimators:RandomForestClassifier"),
    "ensemble.RandomForestRegressor": Schema("pysml.ensemble.estimators:RandomForestRegressor"),
}
