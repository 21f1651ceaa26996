"""`roc_test`, which compares the areas under two curves."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...linear.classical_tests import ALTERNATIVES, compute_t_p_value
from ...metrics.auc_inference import compute_delong_variance, compute_placements
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.formatting import Printable
from ..stats._htest import HTest
from ._area import AreaSpec
from ._curve import Roc
from ._interval import drop_missing_replicates, read_confidence_level, resample_areas


@dataclass(repr=False, eq=False)
class RocTest(Printable):
    """The comparison of two areas, as `roc_test` returns it.

    Parameters
    ----------
    method : str
        The name of the test.
    alternative : str
        The alternative hypothesis.
    estimate : Series
        Both areas.
    statistic : Series
        The standardized difference.
    parameter : Series or None
        The degrees of freedom of an unpaired DeLong test, or the settings of the bootstrap.
    p_value : float
        The p-value.
    conf_int : ndarray or None
        The two-sided interval of the difference, for a paired DeLong test.
    conf_level : float
        The level of `conf_int`.
    """

    method: str
    alternative: str
    estimate: pd.Series
    statistic: pd.Series
    parameter: pd.Series | None
    p_value: float
    conf_int: Floats | None
    conf_level: float

    def _to_htest(self) -> HTest:
        return HTest(
            self.method,
            "roc1 and roc2",
            self.statistic,
            pd.Series(dtype=float) if self.parameter is None else self.parameter,
            self.p_value,
            self.alternative,
            self.estimate,
            pd.Series({"difference in AUC": 0.0}),
            self.conf_int,
            self.conf_level,
        )

    def _format_text(self) -> str:
        return self._to_htest()._format_text()

    def _repr_html_(self) -> str:
        return self._to_htest()._repr_html_()


@reject_unknown_arguments
def roc_test(
    roc1: Roc,
    roc2: Roc,
    method: str | None = None,
    *,
    alternative: str = "two.sided",
    paired: bool | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    conf_level: float = 0.95,
    compare_attributes: bool = False,
) -> RocTest:
    """Test whether the full areas under two ROC curves differ.

    Parameters
    ----------
    roc1, roc2 : Roc
        The curves.
    method : {"delong", "bootstrap"}, optional
        How to estimate the variance of the difference. As in R, the default is "delong" unless the
        curves have different directions.
    alternative : {"two.sided", "less", "greater"}, default="two.sided"
        The alternative hypothesis on the first area relative to the second.
    paired : bool, optional
        Whether both curves come from the same rows. By default they do if their responses are
        equal. A paired test uses the rows that are complete in both.
    boot_n : int, default=2000
        The number of bootstrap replicates.
    boot_stratified : bool, default=True
        Whether to resample the controls and the cases separately.
    conf_level : float, default=0.95
        The level of the interval of a paired DeLong test.
    compare_attributes : bool, default=False
        Whether equal responses count as unpaired, as in R, if only one is a factor, or if only one
        has names or comes from a formula.

    Returns
    -------
    RocTest
        The test, with the fields `statistic`, `p_value`, `estimate` and `conf_int`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import proc
    >>> cats = datasets.load("cats")
    >>> body, heart = (proc.roc(cats.Sex, cats[name], quiet=True) for name in ("Bwt", "Hwt"))
    >>> round(proc.roc_test(body, heart).p_value, 4)
    0.0185
    """
    from scipy.special import ndtri

    curves, is_paired = _pair_curves(roc1, roc2, paired, compare_attributes)
    default_method = "delong" if roc1.direction == roc2.direction else "bootstrap"
    method = input_validation.match_option(
        "method", method or default_method, ("delong", "bootstrap")
    )
    alternative = input_validation.match_option("alternative", alternative, ALTERNATIVES)
    level, spec = read_confidence_level(conf_level), AreaSpec()
    areas = np.array([spec.compute_area(curve._curve) for curve in curves])
    difference, parameter, conf_int = areas[0] - areas[1], None, None
    if method == "bootstrap":
        variance = _resample_variance(curves, is_paired, boot_n, boot_stratified)
        parameter = pd.Series({"boot.n": boot_n, "boot.stratified": boot_stratified}, dtype=float)
    elif is_paired:
        first, second = (compute_placements(curve._scores, curve._is_case) for curve in curves)
        variance = compute_delong_variance(list(map(np.subtract, first, second)))
        conf_int = difference + np.sqrt(variance) * ndtri([(1 - level) / 2, (1 + level) / 2])
    else:
        variance, degrees = _combine_variances(curves)
        parameter = pd.Series({"df": degrees})
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = difference / np.sqrt(variance)
    is_welch_test = method == "delong" and not is_paired
    if difference == variance == 0 and not is_welch_test:
        statistic = 0.0
    p_value = compute_t_p_value(statistic, degrees if is_welch_test else np.inf, alternative)
    name = "DeLong's" if method == "delong" else "Bootstrap"
    return RocTest(
        f"{name} test for two {'correlated ' * is_paired}ROC curves",
        alternative,
        pd.Series(roc1._scale * areas, ["AUC of roc1", "AUC of roc2"]),
        pd.Series({"D" if conf_int is None else "Z": statistic}),
        parameter,
        float(p_value),
        conf_int,
        level,
    )


def _pair_curves(
    roc1: Roc, roc2: Roc, paired: bool | None, compare_attributes: bool
) -> tuple[list[Roc], bool]:
    """Return the curves, on their common rows if they are paired, and whether they are."""
    curves = [validate_model_type("roc", Roc, curve) for curve in (roc1, roc2)]
    if any(curve._area_spec and curve._area_spec.bounds for curve in curves):
        raise InputError("roc_test compares full areas, but a curve has a partial one.")
    if roc1.percent != roc2.percent:
        raise InputError("roc1 and roc2 must have the same value of percent.")
    first, second = roc1._classes, roc2._classes
    has_same_rows = first.levels == second.levels and np.array_equal(first.codes, second.codes)
    if has_same_rows and paired is None and roc1._response_form != roc2._response_form:
        if compare_attributes:
            return curves, False
        report_deviation("R tests these curves as unpaired.", compare_attributes=True)
    if paired and not has_same_rows:
        raise InputError("A paired test needs curves with equal responses and levels.")
    if not has_same_rows or not (paired is None or paired):
        return curves, False
    classes = replace(first, codes=np.where(roc1._is_complete & roc2._is_complete, first.codes, -1))
    return [Roc(classes, c._values, c.direction, c.percent, c.call, c._names) for c in curves], True


def _combine_variances(curves: list[Roc]) -> tuple[float, float]:
    """Return the variance of an unpaired difference, and Welch's degrees of freedom."""
    placements = (compute_placements(curve._scores, curve._is_case) for curve in curves)
    variances = np.array([compute_delong_variance(pair) for pair in placements])
    degrees = np.array([len(curve._scores) - 1 for curve in curves])
    with np.errstate(invalid="ignore"):
        return variances.sum(), variances.sum() ** 2 / (variances**2 / degrees).sum()


def _resample_variance(
    curves: list[Roc], is_paired: bool, boot_n: int, is_stratified: bool
) -> float:
    def resample_group(group: list[Roc], count: int) -> Floats:
        scores = [curve._scores for curve in group]
        return resample_areas(scores, group[0]._is_case, AreaSpec(), count, is_stratified)

    count = input_validation.validate_integer("boot_n", boot_n, minimum=2)
    if is_paired:
        areas = resample_group(curves, count)
    else:
        areas = np.array([[resample_group([c], 1).item() for c in curves] for _ in range(count)])
    return float(drop_missing_replicates(areas[:, 0] - areas[:, 1]).var(ddof=1))
