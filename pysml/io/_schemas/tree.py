"""The stored types of `pysml.tree.deviance` and of the interface of R's tree package."""

from .._schema import Schema

SCHEMAS = {
    "tree.control": Schema("pysml.r.tree._control:TreeControl"),
    "tree.data": Schema("pysml.tree.deviance.training_data:TreeData"),
    "tree.encoder": Schema("pysml.r.tree._data:TreeEncoder"),
    "tree.frozen_classifier": Schema("pysml.r.tree._estimator:FrozenProbabilityClassifier"),
    "tree.inputs": Schema("pysml.r.tree._data:TreeInputs"),
    "tree.nodes": Schema("pysml.tree.deviance.fitted_tree:DevianceTree"),
    "tree.sequence": Schema("pysml.r.tree._sequence:TreeSequence"),
    "tree.settings": Schema("pysml.tree.deviance.training_data:GrowthSettings"),
    "tree.summary": Schema("pysml.r.tree._summary:TreeSummary"),
    "tree.tree": Schema("pysml.r.tree._model:Tree"),
}
