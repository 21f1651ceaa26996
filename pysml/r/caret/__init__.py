"""The interface of R's caret package: resampling, tuning and evaluation with R's numbers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
