"""The stored types of `pysml.discriminant` and the MASS interface."""

from .._schema import Schema

SCHEMAS = {
    "discriminant.linear": Schema("pysml.discriminant.linear:LinearDiscriminant"),
    "discriminant.quadratic": Schema("pysml.discriminant.quadratic:QuadraticDiscriminant"),
    "mass.frozen_classifier": Schema("pysml.r.mass._estimator:FrozenDiscriminant"),
    "mass.groups": Schema("pysml.r.mass._data:Groups"),
    "mass.lda": Schema("pysml.r.mass._models:LDA"),
    "mass.predictors": Schema("pysml.r.mass._data:Predictors"),
    "mass.qda": Schema("pysml.r.mass._models:QDA"),
    "mass.training_rows": Schema("pysml.r.mass._data:TrainingRows"),
}
