from ._measures import performance
from ._performance import Performance
from ._prediction import Prediction, prediction

__all__ = ["Performance", "Prediction", "performance", "prediction"]
