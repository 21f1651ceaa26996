"""Plots of models and data. Most functions draw on `ax` or a new figure, and return the axes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
