"""The functions of R's forcats package, which reorder and merge the levels of factors."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
