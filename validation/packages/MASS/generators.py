"""Random calls of `lda` and `qda`."""

from dataclasses import replace
from functools import partial

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_linear_terms
from ...fuzzing.generated_case import Form, GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from ...fuzzing.schedule import FuzzingSpec


def draw_discriminant(function: str, rng: CaseRandomGenerator) -> GeneratedCase:
    is_linear, has_formula = function == "lda", rng.draw_boolean(0.75)
    data = data_generator.draw_data(
        rng,
        data_generator.draw_row_count(rng, 40, rng.draw_item([150, 800])),
        rng.draw_integer(1, 6),
        rng.draw_item([0, 0, 1, 2 * is_linear]) * has_formula,
        wide_scales=not is_linear or rng.draw_boolean(0.3),
        missing_probability=0.2 * has_formula,
        degenerate_probability=0.1,
    )
    y = data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 4, 5]))
    train, new = data.split_rows(rng, y)
    weights = rng.integers(1, 5, len(y.categories))
    options: dict[str, object] = {
        "prior": (weights / weights.sum()).tolist(),
        "method": format_r_string("mle"),
        "CV": True,
    }
    if is_linear:
        options["tol"] = rng.draw_log_uniform(1e-7, 1e-2)
    case = GeneratedCase(
        function, "MASS", function, train, new, arguments=rng.draw_arguments(0.25, options)
    )
    if not has_formula:
        form: Form = "matrix" if rng.draw_boolean(0.5) else "frame"
        return replace(case, form=form, template=f"{function}(x, y, ...)")
    row_arguments = data_generator.draw_row_arguments(rng, len(train), "subset")
    return replace(case, terms=draw_linear_terms(rng, data), row_arguments=row_arguments)


FUZZING = FuzzingSpec(
    {partial(draw_discriminant, "lda"): (21,), partial(draw_discriminant, "qda"): (22,)},
    invalid_input_errors=(
        "constant within groups",
        "too small for qda",
        "Rank deficiency",
        "only one class",
        "Cannot compute (poly|ns|bs)",
        "group means are identical",
        "No rows remain",
        "The data are empty",
    ),
)
