"""The interface of R's KernSmooth package: binned kernel smoothers and plug-in bandwidths."""

from ._density import bkde, dpik
from ._regression import dpill, locpoly

__all__ = ["bkde", "dpik", "dpill", "locpoly"]
