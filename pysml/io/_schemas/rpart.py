"""The stored types of `pysml.tree.cart`, its estimators and the rpart interface."""

from .._schema import Schema

SCHEMAS = {
    "cart.class_response": Schema("pysml.tree.cart.methods:ClassResponse"),
    "cart.fit": Schema("pysml.tree.cart.fitting:CartFit"),
    "cart.rate_response": Schema("pysml.tree.cart.methods:RateResponse"),
    "cart.response": Schema("pysml.tree.cart.methods:Response"),
    "cart.tree": Schema("pysml.tree.cart.fitted_tree:CartTree"),
    "cart.TreeClassifier": Schema("pysml.tree.estimators:TreeClassifier"),
    "cart.TreeRegressor": Schema("pysml.tree.estimators:TreeRegressor"),
    "rpart.frozen_classifier": Schema("pysml.r.rpart._estimator:FrozenTreeClassifier"),
    "rpart.rpart": Schema("pysml.r.rpart._model:RPart"),
    "rpart.summary": Schema("pysml.r.rpart._model:RPartSummary"),
}
