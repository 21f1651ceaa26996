"""The R interface: one module per R package, with R's names, defaults and printed output."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
