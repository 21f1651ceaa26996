"""Hyperplanes: the perceptron, penalised classifiers, and the fitting behind lm and glm."""

from typing import TYPE_CHECKING

from .._core.lazy import lazy_attributes, lazy_listing
from .losses import LOSSES, Penalty, convert_penalty

if TYPE_CHECKING:
    from .penalized import PenalizedClassifier
    from .perceptron import Perceptron

__all__ = ["LOSSES", "PenalizedClassifier", "Penalty", "Perceptron", "convert_penalty"]
__dir__ = lazy_listing(__name__)
__getattr__ = lazy_attributes(
    __name__, {"penalized": ["PenalizedClassifier"], "perceptron": ["Perceptron"]}
)
