"""R's base package: seeding, sampling, and functions that differ from numpy's and pandas'."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
