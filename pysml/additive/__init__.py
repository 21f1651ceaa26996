"""Additive models, fitted by backfitting or by penalized regression splines."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
