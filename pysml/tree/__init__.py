"""Single decision trees, and the storage, traversal and encoding that all tree methods share."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
