"""The stored regularization path, and its interpolation at any lambda."""

from dataclasses import dataclass

import numpy as np

from ..._core.jit.decorators import jit_entry
from ..._core.types import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class RegularizationPath:
    """The solution f = (K (alpha * y) + intercept) / lambda for every lambda above a minimum.

    Alpha and the intercept are linear between knots. Alpha is delta-encoded: to obtain knot k,
    start from `initial_alpha` and assign `changed_alphas[:change_ends[k]]` to the indices
    `changed_points[:change_ends[k]]`, in order. Knots that are not breakpoints leave the elbow
    unchanged; most only extend the path toward zero.
    """

    signs: Floats
    initial_alpha: Floats
    changed_points: Array
    changed_alphas: Floats
    pivots: Ints  # per knot, the last point to enter or leave the basis
    change_starts: Ints  # per knot, the first change of the step that ends there
    change_ends: Ints
    lambdas: Floats
    intercepts: Floats
    error_counts: Ints
    slack_sums: Floats
    duality_gaps: Floats
    is_breakpoint: Bools
    lambda_min: float  # the smallest valid lambda; 0 if the path is complete

    @property
    def breakpoints(self) -> Floats:
        return self.lambdas[self.is_breakpoint]

    @property
    def initial_intercept_line(self) -> tuple[float, float]:
        """The slope and offset of the intercept above the first knot, where alpha is constant.

        With equal class sizes, any slope from -1 to 1 is optimal. As in svmpath, the chosen slope
        keeps the constant term of f fixed.
        """
        lambda_max, intercept = self.lambdas[0], self.intercepts[0]
        slope = float(np.sign(self.signs.sum()) or np.clip(intercept / lambda_max, -1, 1))
        return slope, float(intercept - slope * lambda_max)

    def get_elbow(self, knot: int) -> set[int]:
        """Return the points on the margin whose alphas change below `knot`.

        The sum constraint fixes the alpha of a single point, so the result is then empty.
        """
        basic = set(self.changed_points[self.change_starts[knot] : self.change_ends[knot]].tolist())
        basic ^= {int(self.pivots[knot])} - {-1}
        return basic if len(basic) > 1 else set()

    def interpolate_solution(self, lambdas: Floats) -> tuple[Floats, Floats]:
        """Return alpha, with one row per lambda, and the intercepts.

        No value in `lambdas` may be below `lambda_min`.
        """
        knots, slope = self.lambdas, self.initial_intercept_line[0]
        lower_knots = np.minimum(np.searchsorted(-knots, -lambdas), len(knots) - 1)
        upper_knots = np.maximum(lower_knots - 1, 0)
        width = knots[upper_knots] - knots[lower_knots]
        fraction = np.divide(
            lambdas - knots[lower_knots], width, np.zeros(len(lambdas)), where=width > 0
        )
        alpha = np.empty((len(lambdas), len(self.signs)))
        order = np.argsort(lower_knots, kind="stable")
        workspace = np.array([self.initial_alpha, self.initial_alpha])
        _interpolate_alphas(
            self.changed_points,
            self.changed_alphas,
            self.change_ends[upper_knots],
            self.change_ends[lower_knots],
            fraction,
            order,
            workspace,
            alpha,
        )
        intercepts = self.intercepts[lower_knots] + fraction * (
            self.intercepts[upper_knots] - self.intercepts[lower_knots]
        )
        return alpha, intercepts + slope * np.maximum(lambdas - knots[0], 0)

    def compute_expansions(self, lambdas: Floats) -> tuple[Floats, Floats]:
        """Return the kernel coefficients of f, with one row per lambda, and its intercepts."""
        if self.lambda_min == 0:
            # Below the last breakpoint f does not change, and a smaller lambda would only amplify
            # rounding error.
            lambdas = np.maximum(lambdas, self.breakpoints[-1])
        alpha, intercepts = self.interpolate_solution(lambdas)
        alpha *= self.signs
        alpha /= lambdas[:, None]
        return alpha, intercepts / lambdas


@jit_entry
def _interpolate_alphas(
    points: Array,
    values: Floats,
    upper_ends: Ints,
    lower_ends: Ints,
    fraction: Floats,
    order: Ints,
    workspace: Floats,
    out: Floats,
) -> None:
    """Replay the changes up to the two knots around each lambda, and interpolate between them."""
    upper, lower, upper_applied, lower_applied = workspace[0], workspace[1], 0, 0
    for row in order:
        for entry in range(upper_applied, upper_ends[row]):
            upper[points[entry]] = values[entry]
        for entry in range(lower_applied, lower_ends[row]):
            lower[points[entry]] = values[entry]
        upper_applied, lower_applied = upper_ends[row], lower_ends[row]
        for i in range(len(upper)):
            out[row, i] = lower[i] + fraction[row] * (upper[i] - lower[i])
