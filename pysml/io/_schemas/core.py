"""The stored types of `pysml._core`, `pysml._rlang` and `pysml.formula`."""

from .._schema import Schema

SCHEMAS = {
    "core.factor": Schema("pysml._core.factor:Factor"),
    "core.mean": Schema("pysml._core.extended_sum:compute_mean"),
    "core.random_state": Schema("pysml._core.random.random_state:RRandomState"),
    "core.scaling": Schema("pysml._core.scaling:Scaling"),
    "core.sd": Schema("pysml._core.extended_sum:compute_sd"),
    "core.stored_contrasts": Schema("pysml._core.contrasts:StoredContrasts"),
    "core.time_scale": Schema("pysml._core.times:TimeScale"),
    "formula.call": Schema("pysml._rlang.syntax:Call"),
    "formula.columns": Schema("pysml.formula.values:MatrixValue"),
    "formula.constant": Schema("pysml._rlang.syntax:Constant"),
    "formula.contrasts": Schema("pysml.formula.contrasts:Contrasts"),
    # `widths` is a cached property, which version 0 includes once it has been computed.
    "formula.design": Schema(
        "pysml.formula.design:Design", renamed_fields={"widths": "term_column_counts"}
    ),
    "formula.na_action": Schema("pysml.formula.frame:NaAction"),
    "formula.name": Schema("pysml._rlang.syntax:Name"),
    "formula.orthogonal_polynomials": Schema("pysml.formula.polynomials:OrthogonalPolynomials"),
    "formula.predictors": Schema(
        "pysml.formula.frame:Predictors", renamed_fields={"memories": "transform_states"}
    ),
    "formula.terms": Schema(
        "pysml.formula.terms:Terms",
        renamed_fields={
            "carried": "auxiliary_indices",
            "written": "original_variables",
            "used": "used_indices",
        },
    ),
    "formula.times": Schema("pysml.formula.times:TimeVector"),
}
