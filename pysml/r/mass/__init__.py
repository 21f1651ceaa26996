"""The interface of R's MASS package: discriminant analysis and a few utilities."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
