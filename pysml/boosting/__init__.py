"""Tree ensembles: gradient boosting as in gbm, residual boosting, AdaBoost and bagging."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
