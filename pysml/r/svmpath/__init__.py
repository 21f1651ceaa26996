"""R's svmpath package: the regularization path of the two-class SVM."""

from ._fit import svmpath
from ._kernels import poly_kernel, radial_kernel
from ._model import SVMPathFit

__all__ = ["SVMPathFit", "poly_kernel", "radial_kernel", "svmpath"]
