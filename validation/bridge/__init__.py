"""The harness's access to R, in a child process, so that a crash or a hang affects one call."""

from pysml.interop import RCrash, RError, RUnavailable
from pysml.interop._installation import get_search_path, has_rpy2

from .session import RSession

__all__ = ["RCrash", "RError", "RSession", "RUnavailable", "get_search_path", "has_rpy2"]
