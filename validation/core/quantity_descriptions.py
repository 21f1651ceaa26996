"""What each compared quantity means, for the reader of a report."""

from .case import Case
from .package_spec import get_spec, list_specs

_SHARED_DESCRIPTIONS = {
    "next_runif": (
        "The next uniform random number after the fit. It is equal only if both sides drew the "
        "same number of random numbers."
    ),
    "value": "The result of the call.",
    "names": "The names of the result's elements, columns or coefficients.",
    "coefficient_errors": "The standard error of each coefficient, relative to itself.",
    "support_rows": "The number of the training row of each support vector.",
    "support_coefficients": "The weight of each support vector in the decision functions.",
    "initial_value": "The constant from which boosting starts, on the scale of the link.",
} | {
    f"{part}_{kind}": description.format(rows)
    for part, rows in (("training", "the rows of --data"), ("new", "the rows of --newdata"))
    for kind, description in {
        "predictions": "The predicted class or mean of {}. A mean's unit is the response's spread.",
        "link": "The predictions for {} on the scale of the link, in its standard deviations.",
        "standard_errors": "The standard errors of the predictions for {}, on the link's scale.",
        "probabilities": "The probability of each class, for {}.",
        "decision_values": "The decision values of {}, whose signs select the class.",
    }.items()
}


def describe_quantity(case: Case, name: str) -> str:
    """Return the description of the quantity or check `name`, or "" if it has none.

    The case's own package takes precedence, since packages share adapters such as that of `anova`.
    """
    prefix, separator, _ = case.name.partition("/")
    for spec in (get_spec(prefix if separator else case.adapter.package), None, *list_specs()):
        descriptions = (
            spec.load_attribute("quantities", "DESCRIPTIONS", {}) if spec else _SHARED_DESCRIPTIONS
        )
        if name in descriptions:
            return descriptions[name]
    return ""
