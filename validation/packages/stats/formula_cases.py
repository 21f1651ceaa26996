"""The cases of `model.matrix`: values, column order and column names."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import use_dataset
from ...core.tolerances import ROUNDING

_MATRIX = build_value_adapter("Formulas", "stats", ROUNDING, compares_names=True)

_SEATS = use_dataset("Carseats").take_every(8).use_all_rows()
_IRIS = use_dataset("iris").take_every(5).use_all_rows()
_AIR = use_dataset("airquality").take_every(3).use_all_rows()
_ESOPH = use_dataset("esoph").use_all_rows()
_NONSYNTACTIC_NAMES = (
    use_dataset("iris")
    .take_every(5)
    .add_step(
        'names(d) <- c("sepal length", "2nd", "a+b", "if", "the kind")',
        'd.columns = ["sepal length", "2nd", "a+b", "if", "the kind"]',
    )
    .use_all_rows()
)
_MIXED_CASE = (
    use_dataset("cats")
    .take_every(12)
    .add_step(
        'd$tag <- rep(c("b", "A", "a", "B", "_x", "10"), 2)',
        'd["tag"] = ["b", "A", "a", "B", "_x", "10"] * 2',
    )
    .use_all_rows()
)

_FORMULAS = {
    "dot": (_SEATS, "Sales ~ ."),
    "dot-minus": (_SEATS, "log(Sales + 1) ~ . - Price - Urban"),
    "dot-squared": (_IRIS, "Sepal.Length ~ .^2"),
    "no-intercept": (_SEATS, "~ Price + ShelveLoc + US - 1"),
    "crossing": (_SEATS, "~ ShelveLoc * US * Price"),
    "interaction-alone": (_SEATS, "~ ShelveLoc:US"),
    "power": (_SEATS, "~ (Price + US + ShelveLoc + Age)^3 - Price:Age"),
    "nesting": (_SEATS, "~ 0 + ShelveLoc/(Price + US)"),
    "within": (_SEATS, "~ US + ShelveLoc %in% US"),
    "arithmetic": (_SEATS, "~ I(Price^2) + I(-Age/10 + 1) + I(Age%%7) + offset(Income)"),
    "functions": (_SEATS, "~ log(Price) + sqrt(Age) + log(Income, 2) + pmax(Age, 50)"),
    "conditions": (_SEATS, '~ I(Age > 50 & US == "Yes") + ifelse(Price < 100, "lo", "hi")'),
    "factor": (_SEATS, '~ factor(Education) + relevel(ShelveLoc, ref = "Medium")'),
    "scale": (_SEATS, "~ scale(Price) + I(Age - mean(Age)) + as.numeric(ShelveLoc)"),
    "poly-raw": (_SEATS, "~ poly(Age, 3, raw = TRUE):US"),
    "poly": (_SEATS, "~ poly(Age, 4) + poly(Price, Income, degree = 2)"),
    "ordered": (_ESOPH, "ncases ~ agegp + alcgp * tobgp"),
    "missing": (_AIR, "Ozone ~ . - Solar.R"),
    "backticks": (_NONSYNTACTIC_NAMES, "`if` ~ . + log(`a+b`) + `2nd`:`the kind`"),
    "level-order": (_MIXED_CASE, "~ tag"),
}

CASES = [
    Case(f"stats/formula-{name}", _MATRIX, data, f"model.matrix({formula}, data = train)")
    for name, (data, formula) in _FORMULAS.items()
]
