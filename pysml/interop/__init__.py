"""Calls to R from Python, with data, random number state and figures passed both ways."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
