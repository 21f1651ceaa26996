"""R's `density`: a Gaussian kernel density estimate."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.types import Floats
from ...io.storable import Storable
from ...smoothers.density import compute_silverman_bandwidth, estimate_density
from .._common.arguments import reject_unknown_arguments


@dataclass(frozen=True)
class Density(Storable):
    """A kernel density estimate, as returned by `density`.

    Attributes
    ----------
    x : ndarray of shape (512,)
        Equally spaced points that extend three bandwidths beyond the range of the data.
    y : ndarray of shape (512,)
        The estimated density at `x`.
    bw : float
        The bandwidth, after multiplication by `adjust`.
    """

    x: Floats
    y: Floats
    bw: float

    def _repr_html_(self) -> str:
        properties = {
            "Bandwidth": self.bw,
            "Grid points": len(self.x),
            "From": self.x[0],
            "To": self.x[-1],
            "Mode": self.x[self.y.argmax()],
        }
        return render_html("Kernel density estimate", properties)


@reject_unknown_arguments
def density(x: Any, bw: float | None = None, adjust: float = 1, na_rm: bool = False) -> Density:
    """Estimate a probability density with a Gaussian kernel.

    Parameters
    ----------
    x : array-like
        The observations.
    bw : float, optional
        The bandwidth, which is the standard deviation of the kernel. A larger value gives a
        smoother estimate. The default is Silverman's rule of thumb.
    adjust : float, default=1
        A multiplier for the bandwidth.
    na_rm : bool, default=False
        Whether to drop missing values.

    Returns
    -------
    Density
        The estimate `y` at 512 equally spaced points `x`, which extend three bandwidths beyond
        the range of the data, and the bandwidth `bw`.

    Raises
    ------
    InputError
        If `x` has fewer than two values, or a value that is not finite.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base
    >>> estimate = base.density(datasets.load("cats").Hwt)
    >>> round(estimate.bw, 3), len(estimate.x)
    (0.789, 512)
    """
    values = np.ravel(input_validation.to_float_array("x", x))
    values = values[~np.isnan(values)] if na_rm else values
    if len(values) < 2 or not np.isfinite(values).all():
        raise InputError(
            "x must have at least two values, all finite. To drop missing values, pass na_rm=True."
        )
    if bw is None:
        bandwidth = compute_silverman_bandwidth(values)
    else:
        bandwidth = input_validation.validate_float("bw", bw, exclusive_minimum=0)
    bandwidth *= input_validation.validate_float("adjust", adjust, exclusive_minimum=0)
    return Density(*estimate_density(values, bandwidth), bandwidth)
