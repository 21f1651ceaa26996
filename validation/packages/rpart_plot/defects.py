"""The defects of rpart.plot."""

from ...core.case_data import use_dataset
from ...core.defect import Defect, Example
from .adapters import build_plot_adapter, build_rules_adapter
from .cases import CARSEATS

_PLOTS = build_plot_adapter("rpart.plot: R defects in labels")
_RULES = build_rules_adapter("rpart.plot: R defects in rules")
_WEIGHTED_FIT = "rpart::rpart(US ~ Advertising + Price, train, weights = Education)"
_ORDERED_FIT = 'rpart::rpart(ncases ~ agegp, train, cp = 0, method = "poisson")'
_ZERO_CUT_FIT = "rpart::rpart(Sales ~ I(Price - 95), train, maxdepth = 1)"
_COUNT_WEIGHTS = f"fit <- {_WEIGHTED_FIT}\nfit$frame$n <- fit$frame$wt\n"
# In csplit, 1 and 3 mark the levels that go left and right, and 2 those that do not reach the node.
_MARK_EXCLUDED_LEVELS = """inner <- as.numeric(rownames(fit$frame))[fit$frame$var != "<leaf>"]
rows <- fit$splits[, "index"]
for (i in seq_along(inner)[-1]) {
  parent_codes <- fit$csplit[rows[match(inner[i] %/% 2, inner)], ]
  fit$csplit[rows[i], parent_codes != 1 + 2 * (inner[i] %% 2)] <- 2
}"""

DEFECTS = [
    Defect(
        "rpart.plot/weighted-rates",
        "With weights, `extra` 2 and 3 compare a sum of weights with a number of rows, so a node can show a negative number of errors.",
        "Both numbers are sums of weights",
        Example(
            _PLOTS,
            CARSEATS,
            f"prp({_WEIGHTED_FIT}, extra = 3)",
            f"{_COUNT_WEIGHTS}prp(fit, extra = 3)",
        ),
    ),
    Defect(
        "rpart.plot/weighted-joint-probabilities",
        "With weights, `extra` 9 to 11 divide a sum of weights by the number of rows, so a probability can exceed 1.",
        "The divisor is the total weight",
        Example(
            _PLOTS,
            CARSEATS,
            f"prp({_WEIGHTED_FIT}, extra = 9)",
            f"{_COUNT_WEIGHTS}prp(fit, extra = 9)",
        ),
    ),
    Defect(
        "rpart.plot/ordered-levels",
        "A rule lists the levels of the last split on an ordered factor, including those that an earlier split excludes, so rules overlap.",
        "Only the levels that reach the leaf",
        Example(
            _RULES,
            use_dataset("esoph").use_all_rows(),
            f"rpart.rules({_ORDERED_FIT})",
            f"fit <- {_ORDERED_FIT}\n{_MARK_EXCLUDED_LEVELS}\nrpart.rules(fit)",
        ),
        {"rpart.rules": {"intersect_levels": False}},
    ),
    Defect(
        "rpart.plot/zero-cut-point",
        "`rpart.rules` adds a constant to each cut point, so it prints `x >= 1e-10` for `x >= 0`, and wrong digits for cut points below about 1e-8.",
        "The cut point itself",
        Example(
            _RULES,
            CARSEATS,
            f"rpart.rules({_ZERO_CUT_FIT})",
            f'rules <- rpart.rules({_ZERO_CUT_FIT})\nrules[rules == "1e-10"] <- "0"\nrules',
        ),
        {"rpart.rules": {"shift_cut_points": True}},
    ),
    Defect(
        "rpart.plot/root-with-three-classes",
        "`rpart.plot` raises an error about its own default palette for a tree without splits and with three classes.",
        "One box",
        Example(
            _PLOTS,
            use_dataset("iris").use_all_rows(),
            "rpart.plot(rpart::rpart(Species ~ ., train, cp = 1))",
            "rpart.plot(rpart::rpart(Species ~ ., train, cp = 1), box.palette = 0)",
        ),
    ),
]

NOTES = ""
