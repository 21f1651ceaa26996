"""The defects of KernSmooth."""

from ...core.defect import Defect, Example, Rewrite
from .cases import CATS, DEFECTIVE, MCYCLE

_TWO_CLUSTERS = MCYCLE.add_step("x <- x + 60 * (x > 25)", "x = x + 60 * (x > 25)")
_YEARS = MCYCLE.add_step("x <- x + 2000", "x = x + 2000")
_NARROW_FIT = "locpoly(x, y, bandwidth = 5, degree = 1, gridsize = 24)"


def _replace_dpill(function: str) -> Rewrite:
    return Rewrite(lambda call: call.set_function(function) if call.function == "dpill" else None)


DEFECTS = [
    Defect(
        "KernSmooth/largest-value",
        "A density estimate omits the values at the upper end of its grid. By default `dpik` "
        "therefore ignores the largest value of `x`.",
        "They are counted",
        Example(DEFECTIVE, CATS, "dpik(x)", "dpik(x, truncate = FALSE)"),
        {name: {"omit_endpoint": True} for name in ("dpik", "bkde", "locpoly")},
    ),
    Defect(
        "KernSmooth/singular-windows",
        "Where a window has too few distinct values for the degree, `locpoly` returns rounding "
        "noise, an infinite value or NaN.",
        "NaN",
        Example(
            DEFECTIVE, _TWO_CLUSTERS, _NARROW_FIT, f"mask_singular_windows({_NARROW_FIT}, x, 5)"
        ),
    ),
    Defect(
        "KernSmooth/gap",
        "If `x` has a wide gap, or `range.x` extends beyond the trimmed rows, `dpill` returns NaN "
        "or stops, because of pilot estimates at grid points without data.",
        "Those points have no weight",
        Example(DEFECTIVE, _TWO_CLUSTERS, "dpill(x, y)", "select_bandwidth_across_gaps(x, y)"),
        rewrites=[_replace_dpill("select_bandwidth_across_gaps")],
    ),
    Defect(
        "KernSmooth/distant-origin",
        "`dpill` loses digits if `x` is far from 0, as years are, because it fits raw powers.",
        "Each block of `x` is centered",
        Example(DEFECTIVE, _YEARS, "dpill(x, y)", "dpill(x - 2000, y)"),
        rewrites=[_replace_dpill("select_centered_bandwidth")],
    ),
]
NOTES = """\
`locpoly` rejects a `kernel` other than `normal`. R ignores the argument. `dpill` raises an error
if a pilot fit is singular at a point with data.
"""
