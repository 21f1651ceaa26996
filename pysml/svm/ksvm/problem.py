"""The parameters of `ksvm`, and fits to subsets of the training rows."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.parallel import run_tasks
from ..._core.types import Array, Floats, Ints
from ..dual_problem import KernelExpansion, SVMParameters, SVMType, fit_expansion
from ..kernels import PRECOMPUTED, Kernel
from ..smo import SolverOptions
from .kernels import KernelFunction
from .model import KSVMModel, assemble_expansions


@dataclass(frozen=True)
class KSVMParameters:
    """The hyperparameters of a fit. If `kernel` is None, the data are a kernel matrix.

    `class_weights` has one multiplier of `cost` per class code.
    """

    svm_type: SVMType
    kernel: KernelFunction | None
    cost: float = 1.0
    nu: float = 0.2
    epsilon: float = 0.1
    class_weights: Floats | None = None
    solver_options: SolverOptions = field(default_factory=SolverOptions)


@dataclass(frozen=True)
class KSVMProblem:
    """Scaled training data. `gram` is the kernel matrix, if the solver needs one."""

    parameters: KSVMParameters
    x: Floats
    y: Array
    gram: Floats | None
    has_r_anova: bool = False

    @classmethod
    def from_data(
        cls, parameters: KSVMParameters, x: Floats, y: Array, r_kernels: bool = False
    ) -> "KSVMProblem":
        """Compute the kernel matrix if needed. `r_kernels` reproduces R's wrong kernel values."""
        if (kernel := parameters.kernel) is None:
            return cls(parameters, x, y, x)
        if kernel.to_solver_kernel() is not None:
            return cls(parameters, x, y, None)
        if kernel.is_coordinatewise and not r_kernels and not x.all():
            report_deviation("R trains anovadot and splinedot wrongly on zeros.", r_kernels=True)
        has_power = kernel.name == "anovadot" and kernel.parameters["degree"] != 1
        if has_power and not r_kernels and x.shape[1] > 1:
            report_deviation("R predicts wrongly with the degree of anovadot.", r_kernels=True)
        gram = kernel.compute_matrix(x, x, is_training=True, skips_zeros=r_kernels)
        return cls(parameters, x, y, gram, has_power and r_kernels)

    def fit_rows(self, rows: Ints) -> KSVMModel:
        """Fit a model to `rows`, whose order affects where the solver stops."""
        parameters, classes = self.parameters, np.empty(0, np.int64)
        if parameters.svm_type.is_classification:
            classes, pair_rows = self.list_pair_rows(rows)
            fits = run_tasks("Fitting class pairs", self._fit_pair, pair_rows)
        else:
            pair_rows, fits = [rows], [self._solve_dual(rows, self.y[rows], np.ones(len(rows)))]
        if not all(fit.coef.any() for fit in fits):
            raise InputError(
                "The model has no support vectors: the response is constant or lies within "
                "epsilon of a constant, or tol is too large."
            )
        support, coefs, expansion_indices = assemble_expansions(
            classes, self.y, pair_rows, [fit.coef for fit in fits]
        )
        vectors = np.empty((len(support), 0)) if parameters.kernel is None else self.x[support]
        return KSVMModel(
            parameters.svm_type,
            parameters.kernel,
            classes,
            support,
            vectors,
            coefs,
            expansion_indices,
            np.array([fit.rho for fit in fits]),
            np.array([fit.objective for fit in fits]),
            has_r_anova=self.has_r_anova,
        )

    def evaluate_rows(self, model: KSVMModel, rows: Ints) -> Floats:
        """Return the decision values of `model` for the training rows `rows`."""
        is_precomputed = self.parameters.kernel is None
        x = self.x[np.ix_(rows, model.support)] if is_precomputed else self.x[rows]
        return model.evaluate_expansions(x)

    def list_pair_rows(self, rows: Ints) -> tuple[Ints, list[Ints]]:
        """Return the classes of `rows`, and the rows of each class pair, sorted by class."""
        codes = self.y[rows]
        classes = np.flatnonzero(np.bincount(codes))
        if len(classes) < 2:
            subject = "The response" if len(rows) == len(self.y) else "A resampling fold"
            raise InputError(f"{subject} has only one class. Classification needs two or more.")
        input_validation.validate_class_count(len(classes))
        class_rows = [rows[codes == code] for code in classes]
        return classes, [np.concatenate(pair) for pair in combinations(class_rows, 2)]

    def _fit_pair(self, rows: Ints) -> KernelExpansion:
        codes, class_weights = self.y[rows], self.parameters.class_weights
        weights = np.ones(len(rows)) if class_weights is None else class_weights[codes]
        return self._solve_dual(rows, np.where(codes == codes[0], -1.0, 1.0), weights)

    def _solve_dual(self, rows: Ints, y: Floats, weights: Floats) -> KernelExpansion:
        parameters = self.parameters
        solver_kernel = parameters.kernel.to_solver_kernel() if parameters.kernel else None
        solver_parameters = SVMParameters(
            parameters.svm_type,
            solver_kernel or Kernel(PRECOMPUTED),
            parameters.cost,
            parameters.nu,
            parameters.epsilon,
            parameters.solver_options,
        )
        x = self.x[rows] if self.gram is None else self.gram[np.ix_(rows, rows)]
        return fit_expansion(solver_parameters, x, y, weights)
