"""Random right sides of formulas."""

from .data_generator import GeneratedData
from .rng import CaseRandomGenerator


def draw_rowwise_terms(
    rng: CaseRandomGenerator, sample: GeneratedData, interactions: bool = True
) -> tuple[str, ...]:
    """Draw terms that are columns, or elementwise functions of a column."""
    if rng.draw_boolean(0.6):
        return (".",)
    numeric, categorical = sample.list_numeric()[:5], sample.list_categorical()
    templates = ["{}"] * 10 + ["I({}^2)", "log(abs({}) + 1)"]
    terms = [rng.draw_item(templates).format(name) for name in numeric] + categorical
    if interactions and len(terms) > 1 and rng.draw_boolean(0.25):
        terms.append(f"{terms[0]}:{terms[-1]}")
    return tuple(terms)


def draw_linear_terms(rng: CaseRandomGenerator, sample: GeneratedData) -> tuple[str, ...]:
    """Draw terms that may also be basis expansions, and may omit the intercept."""
    terms = list(draw_rowwise_terms(rng, sample))
    if terms != ["."] and rng.draw_boolean(0.6):
        templates = ["poly({}, 2)", "ns({}, 3)", "bs({}, df = 4)", "scale({})", "I({} > 0.5)"]
        terms[0] = rng.draw_item(templates).format(sample.list_numeric()[0])
    return (*terms, "0") if rng.draw_boolean(0.08) else tuple(terms)
