"""The interface of R's tree package: classification and regression trees, and their pruning."""

from ._control import TreeControl, tree_control
from ._cross_validation import cv_tree
from ._fit import tree
from ._model import Tree
from ._partition import partition_tree
from ._pruning import prune_misclass, prune_tree, snip_tree
from ._sequence import TreeSequence
from ._statistics import deviance, misclass_tree
from ._summary import TreeSummary

__all__ = [
    "Tree",
    "TreeControl",
    "TreeSequence",
    "TreeSummary",
    "cv_tree",
    "deviance",
    "misclass_tree",
    "partition_tree",
    "prune_misclass",
    "prune_tree",
    "snip_tree",
    "tree",
    "tree_control",
]
