"""The model frame of a formula, with each `s` and `lo` replaced by its linear component."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.types import Floats
from ...formula import ModelFrame, Predictors, model_frame
from ...formula.terms import expand_formula
from ...formula.values import MatrixValue, Value, is_categorical
from ._smoother_specs import LoessSpec, SmootherSpec, parse_smoother


@dataclass(frozen=True)
class LinearizedPredictors(Predictors):
    """Predictors in which each smoothed variable evaluates to its linear component.

    `inner` evaluates the arguments of `s` and `lo`. `smoothers` is keyed by variable index.
    """

    inner: Predictors
    smoothers: dict[int, SmootherSpec]

    def evaluate_variables(
        self, table: Table, indices: Iterable[int] | None = None, allow_new_levels: bool = False
    ) -> dict[int, Value]:
        return self.linearize_variables(
            self.inner.evaluate_variables(table, indices, allow_new_levels)
        )

    def get_exponents(self, variable: int) -> list[list[int]] | None:
        spec, template = self.smoothers.get(variable), self.templates[variable]
        if isinstance(spec, LoessSpec) and spec.degree == 2 and isinstance(template, MatrixValue):
            return [[int(power) for power in name] for name in template.names]
        return None if spec else super().get_exponents(variable)

    def linearize_variables(self, variables: dict[int, Value]) -> dict[int, Value]:
        linearized = dict(variables)
        for index in self.smoothers.keys() & variables.keys():
            try:
                linearized[index] = self.smoothers[index].compute_linear_component(variables[index])
            except InputError as error:
                label = self.terms.variable_labels[index]
                advice = " Include it without s or lo." if is_categorical(variables[index]) else ""
                raise InputError(f"Cannot smooth {label}: {error}.{advice}") from None
        return linearized


def build_linearized_frame(
    formula: str, table: Table, subset: Any, na_action: Any, weights: Floats | None
) -> tuple[ModelFrame, dict[int, SmootherSpec]]:
    """Return the model frame, and the specification of each smoothed term by term index."""
    terms = expand_formula(formula, table.names)
    specs = {i: spec for i in terms.used_indices if (spec := parse_smoother(terms.variables[i]))}
    for index in specs:
        if (index,) not in terms.terms:
            raise InputError(
                f"{terms.variable_labels[index]} occurs only in an interaction, which package gam "
                "does not smooth. Use lo(x1, x2), or by= in pysml.r.mgcv.gam."
            )
    arguments = [specs[i].variable if i in specs else v for i, v in enumerate(terms.variables)]
    inner_terms = replace(terms, variables=tuple(arguments), original_variables=terms.variables)
    frame = model_frame(
        inner_terms, table, subset, na_action, drop_unused_levels=True, weights=weights
    )
    inner = frame.predictors
    predictors = LinearizedPredictors(
        inner_terms,
        inner.transform_states,
        inner.templates,
        inner,
        specs,
        time_scales=inner.time_scales,
    )
    predictors = replace(predictors, templates=predictors.linearize_variables(inner.templates))
    variables = predictors.linearize_variables(frame.variables)
    frame = replace(frame, predictors=predictors, variables=variables)
    return frame, {terms.terms.index((index,)): spec for index, spec in specs.items()}
