"""The adapters for users' fits of `lda` and `qda`."""

from functools import partial

from ...core.perturbations import perturb_data
from ...core.tolerances import LINEAR_ALGEBRA
from ...tracing.fit_adapter import build_fit_adapter
from .adapters import EXACT_TOLERANCES, extract_discriminant

# A sign that rounding decides may change under only a small part of the perturbations.
_PERTURBATIONS = tuple(partial(perturb_data, seed) for seed in range(1, 61))

FIT_ADAPTERS = {
    name: build_fit_adapter(
        name,
        "MASS",
        "discriminant",
        extract_discriminant,
        LINEAR_ALGEBRA,
        EXACT_TOLERANCES,
        perturbations=_PERTURBATIONS,
        table_titles={"prior": "Prior probabilities", "scaling": "Coefficients, by variable"},
        plotted_quantities=("predictions", "scaling"),
    )
    for name in ("lda", "qda")
}
