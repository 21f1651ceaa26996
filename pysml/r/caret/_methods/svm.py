"""The support vector machines of kernlab, and "svmLinear2" of e1071."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...._core.dataframes import Table
from ...._core.extended_sum import compute_mean
from ...._core.input_validation import validate_float
from ...._core.random.random_state import get_shared_rng
from ...._core.types import Floats
from ....svm.dual_problem import SVMType
from ....svm.ksvm.bandwidth import estimate_sigma, estimate_sigma_range
from ....svm.ksvm.model import KSVMModel
from ....svm.ksvm.problem import KSVMParameters
from ....svm.ksvm.scaled_data import standardize_data
from ....svm.ksvm.training import fit_ksvm
from ... import base, e1071, kernlab
from ..._common.data_arguments import read_numeric_columns
from ...kernlab._kernels import to_kernel_function
from .._interface import (
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    expand_grid,
    find_finite_matrix,
    get_outcome_values,
    read_finite_matrix,
)
from .._values import to_values

_MAX_DEGREE, _MAX_SIGMA_COUNT = 3, 6


def _list_costs(length: int) -> Floats:
    return np.exp2(np.arange(-2, length - 2, dtype=np.float64))


def _predict_with_ksvm(model: KSVMModel, x: Floats, settings: Settings) -> Prediction:
    """A calibrated model predicts its most probable class, which may lose the vote."""
    if model.sigmoids is None and not settings.with_probabilities:
        return Prediction(model.predict(x))
    probabilities = model.predict_probabilities(x, **settings.select_options("r_coupling"))
    codes = model.classes[probabilities.argmax(axis=1)]
    if (probabilities < 0).any():
        probabilities = probabilities.clip(min=0)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return Prediction(codes, settings.expand_probabilities(probabilities, model.classes))


def _estimate_sigma_range(sample: Sample, settings: Settings) -> Floats:
    x = read_numeric_columns(Table(sample.x, "x"), list(sample.x.columns))
    x = read_finite_matrix(pd.DataFrame(x, columns=sample.x.columns).dropna())
    scaled = standardize_data(x, np.zeros(len(x)), False, **settings.select_options("r_scaling"))
    return estimate_sigma_range(scaled.x, get_shared_rng())


class _KernelMachine(Method):
    parameter_labels = {"C": "Cost"}  # noqa: RUF012
    complexity_keys: tuple[str, ...] = ("C",)
    reserved_options, extra_options = ("kernel", "kpar", "C"), ("r_coupling",)

    def get_fit_function(self) -> Callable[..., Any]:
        return kernlab.ksvm

    def build_kernel(self, candidate: Candidate) -> Any:
        """Return a kernel of kernlab, or None for a Gaussian one with an estimated `sigma`."""
        return None

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        options: dict[str, Any] = {"prob_model": settings.with_probabilities} | settings.options
        options.pop("r_coupling", None)
        kernel = self.build_kernel(candidate) or "rbfdot"
        y = to_values(sample.y)
        return kernlab.ksvm(sample.x, y, kernel=kernel, C=candidate["C"], **options)

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        return _predict_with_ksvm(model._model, read_finite_matrix(x), settings)

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        """All candidates share the standardized rows."""
        training_x, test_x = find_finite_matrix(training.x), find_finite_matrix(x)
        has_other_options = settings.options.keys() - {"r_scaling", "r_coupling"}
        if training_x is None or test_x is None or has_other_options:
            return super().prepare_resample(training, x, grid, settings)
        is_regression, y = settings.classes is None, get_outcome_values(training.y)
        svm_type = SVMType.EPS_REGRESSION if is_regression else SVMType.C_CLASSIFICATION
        scaling = settings.select_options("r_scaling")
        data = standardize_data(np.ascontiguousarray(training_x), y, is_regression, **scaling)

        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            rng, cost = get_shared_rng(), validate_float("C", group[0]["C"], exclusive_minimum=0)
            kernel = self.build_kernel(group[0]) or kernlab.rbfdot(estimate_sigma(data.x, rng))
            parameters = KSVMParameters(svm_type, to_kernel_function(kernel), cost)
            model = fit_ksvm(data, parameters, rng if settings.with_probabilities else None)
            return [_predict_with_ksvm(model, test_x, settings)]

        return evaluate_group


class _Linear(_KernelMachine):
    label = "Support Vector Machines with Linear Kernel"

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(C=1.0)

    def build_kernel(self, candidate: Candidate) -> Any:
        return kernlab.vanilladot()


class _Polynomial(_KernelMachine):
    label = "Support Vector Machines with Polynomial Kernel"
    parameter_labels = {"degree": "Polynomial Degree", "scale": "Scale", "C": "Cost"}  # noqa: RUF012
    complexity_keys = ("degree", "C", "scale")

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        degrees = np.arange(1, min(length, _MAX_DEGREE) + 1)
        scales = [float(f"1e{power - 3}") for power in range(length)]
        return expand_grid(degree=degrees, scale=scales, C=_list_costs(length))

    def build_kernel(self, candidate: Candidate) -> Any:
        return kernlab.polydot(candidate["degree"], candidate["scale"], offset=1)


class _RadialCost(_KernelMachine):
    label = "Support Vector Machines with Radial Basis Function Kernel"

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(C=_list_costs(length))


class _Radial(_RadialCost):
    parameter_labels = {"sigma": "Sigma", "C": "Cost"}  # noqa: RUF012
    complexity_keys = ("C", "-sigma")

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        sigma = compute_mean(_estimate_sigma_range(sample, settings)[::2])
        return expand_grid(sigma=sigma, C=_list_costs(length))

    def build_kernel(self, candidate: Candidate) -> Any:
        return kernlab.rbfdot(candidate["sigma"])


class _RadialSigma(_Radial):
    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        lowest, _, highest = _estimate_sigma_range(sample, settings)
        sigmas = base.seq(lowest, highest, length_out=min(length, _MAX_SIGMA_COUNT))
        return expand_grid(sigma=sigmas, C=_list_costs(length))


class _LibsvmLinear(Method):
    label = _Linear.label
    parameter_labels = {"cost": "Cost"}  # noqa: RUF012
    complexity_keys, reserved_options = ("cost",), ("kernel", "cost")

    def get_fit_function(self) -> Callable[..., Any]:
        return e1071.svm

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(cost=_list_costs(length))

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        options: dict[str, Any] = (
            {"probability": settings.with_probabilities} | candidate | settings.options
        )
        return e1071.svm(sample.x, to_values(sample.y), kernel="linear", **options)

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        if settings.classes is None:
            return Prediction(model.predict(x).to_numpy())
        codes = settings.find_codes(model.predict(x))
        if not settings.with_probabilities:
            return Prediction(codes)
        table = model.predict(x, probability=True).probabilities
        columns = settings.find_codes(table.columns)
        return Prediction(codes, settings.expand_probabilities(table, columns))


METHODS = {
    "svmLinear": _Linear(),
    "svmLinear2": _LibsvmLinear(),
    "svmPoly": _Polynomial(),
    "svmRadial": _Radial(),
    "svmRadialCost": _RadialCost(),
    "svmRadialSigma": _RadialSigma(),
}
