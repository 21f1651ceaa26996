"""Random calls of `tree`. Their quantities include pruning, cross-validation and predictions."""

from dataclasses import replace

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_rowwise_terms
from ...fuzzing.generated_case import GeneratedCase, quote_name
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string
from ...fuzzing.schedule import FuzzingSpec


def draw_tree(rng: CaseRandomGenerator) -> GeneratedCase:
    row_count, numeric_count = data_generator.draw_row_count(rng, 30, 120), rng.draw_integer(0, 4)
    categorical_count = rng.draw_integer(int(numeric_count == 0), 3)
    data = data_generator.draw_data(
        rng, row_count, numeric_count, categorical_count, missing_probability=0.35
    )
    # R raises an error for a name that needs backticks, which a recorded case covers.
    names = {n: f"w{k}" for k, n in enumerate(data.predictors) if quote_name(n) != n}
    predictors = data.predictors.rename(columns=names)
    data = replace(data, predictors=predictors[rng.permutation(predictors.columns)])
    has_classes = rng.draw_boolean(0.55)
    y = (
        data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 4, 5]))
        if has_classes
        else data_generator.draw_continuous_response(rng, data)
    )
    arguments = _draw_control(rng, row_count) | rng.draw_arguments(0.6, {"model": True})
    if rng.draw_boolean(0.3):
        arguments["na.action"] = "na.pass"
    else:
        y = data_generator.insert_missing(rng, y)
        # R makes text missing, and then rejects it for the Gini index.
        has_text = any(dtype.kind == "O" and dtype != "category" for dtype in predictors.dtypes)
        if has_classes and rng.draw_boolean(0.25) and not has_text:
            arguments["split"] = format_r_string("gini")
    return GeneratedCase(
        "tree",
        "tree",
        "tree",
        *data.split_rows(rng, y),
        terms=draw_rowwise_terms(rng, data, interactions=False),
        arguments=arguments,
        row_arguments=data_generator.draw_row_arguments(rng, row_count, "weights", "subset"),
    )


def _draw_control(rng: CaseRandomGenerator, row_count: int) -> dict[str, str]:
    mincut = rng.draw_integer(1, 7)
    options: dict[str, object] = {
        "mincut": mincut,
        "minsize": 2 * mincut + rng.draw_item([0, 0, 1, 5]),
        "mindev": rng.draw_item([0, rng.draw_log_uniform(1e-4, 0.1)]),
    }
    arguments = rng.draw_arguments(rng.draw_item([0, 0.6]), options)
    if rng.draw_boolean(0.2):
        return {"control": format_r_call("tree.control", str(row_count), named=arguments)}
    return arguments


FUZZING = FuzzingSpec(
    {draw_tree: (3, 13, 17)},
    invalid_input_errors=("No rows remain", "The data are empty", "exceeds the maximum depth"),
)
