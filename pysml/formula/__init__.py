"""R formulas: text -> terms -> model frame -> design matrix.

Formulas are parsed and interpreted. No step executes the user's text as code.
"""

from .design import Design
from .frame import ModelFrame, NaAction, Predictors, model_frame
from .terms import Terms

__all__ = ["Design", "ModelFrame", "NaAction", "Predictors", "Terms", "model_frame"]
