from .losses import LOSSES, Penalty, convert_penalty
from .penalized import PenalizedClassifier
from .perceptron import Perceptron

__all__ = ["LOSSES", "PenalizedClassifier", "Penalty", "Perceptron", "convert_penalty"]
