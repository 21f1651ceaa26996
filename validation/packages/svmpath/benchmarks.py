"""Benchmarks of the SVM path, against svmpath."""

import numpy as np

from pysml import svm
from pysml.r import svmpath

from ...bench.benchmark import Benchmark, expand_sizes, simulate_frame, to_arrays

_LAMBDAS = np.array([3.0, 1.0, 0.3])  # The paths' decision values are compared at these.


def _build_path_benchmark(row_count: int) -> Benchmark:
    x, codes = to_arrays(simulate_frame(row_count, 10, 2))
    y, model = 2.0 * codes - 1, svm.SVMPath(kernel="rbf", gamma=0.1)
    return Benchmark(
        {
            "estimator": lambda: model.fit(x, y),
            "R interface": lambda: svmpath.svmpath(
                x, y, kernel_function=svmpath.radial_kernel, param_kernel=0.1
            ),
        },
        r_call="svmpath(x, y, kernel.function = radial.kernel, param.kernel = 0.1)",
        r_setup="library(svmpath)",
        variables={"x": x, "y": y, "lambdas": _LAMBDAS},
        outputs={"estimator": lambda: model.decision_function(x, 1 / _LAMBDAS).ravel("F")},
        r_output="c(predict(m, x, lambda = lambdas))",
    )


BENCHMARKS = expand_sizes("path, radial, 10 columns", _build_path_benchmark, 100, 300, 1000)
