"""Random calls of the nearest-neighbour classifiers, on data with many ties."""

import numpy as np

from ...fuzzing import data_generator
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator
from ...fuzzing.schedule import FuzzingSpec

_TIE_NOISE = 3e-5  # comparable to R's tolerance for tied distances


def draw_neighbors(rng: CaseRandomGenerator) -> GeneratedCase:
    function = rng.draw_item(["knn", "knn", "knn", "knn.cv", "knn.cv", "knn1"])
    row_count = data_generator.draw_row_count(rng, 20, rng.draw_item([100, 300, 1800]))
    column_count = rng.draw_item([1, 2, 2, 3, 5, 20])
    data = data_generator.draw_data(rng, row_count, column_count, missing_probability=0.02)
    if rng.draw_boolean(0.5):
        lattice = rng.integers(8, size=data.predictors.shape) * rng.draw_item([1, 0.1])
        noise = rng.normal(size=lattice.shape) * rng.draw_item([0, 0, _TIE_NOISE])
        data.predictors[list(data.predictors)] = np.asarray(lattice + noise, float)
    y = data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 5]))
    train, new = data.split_rows(rng, y)
    k = rng.draw_integer(1, rng.draw_item([3, 10, 40]))
    arguments = rng.draw_arguments(0.8, {"k": k, "prob": True})
    arguments |= rng.draw_arguments(0.2, {"l": rng.draw_integer(1, k), "use.all": False})
    return GeneratedCase(
        "knn",
        "class",
        function,
        train,
        new,
        "frame" if rng.draw_boolean(0.3) else "matrix",
        arguments={} if function == "knn1" else arguments,
        template="knn.cv(x, y, ...)" if function == "knn.cv" else f"{function}(x, new, y, ...)",
    )


FUZZING = FuzzingSpec({draw_neighbors: (23,)}, invalid_input_errors=("Missing values",))
