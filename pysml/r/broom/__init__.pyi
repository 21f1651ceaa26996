from ._observations import augment
from ._tables import glance, tidy

__all__ = ["augment", "glance", "tidy"]
