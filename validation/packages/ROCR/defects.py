"""The defects of ROCR."""

from ...core.case_data import use_dataset
from ...core.defect import Defect, Example
from .adapters import build_performance_adapter, build_prediction_adapter
from .cases import CATS

_COUNTS = build_prediction_adapter("ROCR: R defects in counts")
_MEASURES = build_performance_adapter("ROCR: R defects in measures")
_TIED_SCORES = "prediction(train$Bwt, train$Sex)"
_INFINITE = (
    use_dataset("cats")
    .add_step("d$Bwt[d$Bwt > 3.5] <- Inf", 'd["Bwt"] = d["Bwt"].mask(d["Bwt"] > 3.5, np.inf)')
    .use_all_rows()
)

DEFECTS = [
    Defect(
        "ROCR/infinite-scores",
        "`prediction` silently drops the rows with an infinite score, such as the logit of a probability of 1.",
        "An error",
        Example(_COUNTS, _INFINITE, _TIED_SCORES),
        {"prediction": {"drop_infinite": True}},
        error_pattern="predictions has infinite values",
    ),
    Defect(
        "ROCR/tied-precision-recall",
        'If several scores are each shared by more than two positive rows, `"aucpr"` integrates points that are out of order.',
        "The same points, in the order of recall",
        Example(
            _MEASURES,
            CATS,
            f'performance({_TIED_SCORES}, "aucpr")',
            f'scores <- {_TIED_SCORES}\nsort_precision_recall_area(performance(scores, "aucpr"), scores)',
        ),
        {"performance": {"sort_recall": False}},
    ),
    Defect(
        "ROCR/missing-labels",
        "With a missing label, `prediction` returns NA for the counts at all lower cutoffs.",
        "An error",
        Example(
            _COUNTS, use_dataset("cats").insert_missing("Sex", 50).use_all_rows(), _TIED_SCORES
        ),
        error_pattern="labels has missing values",
    ),
]

NOTES = 'As in R, the printed form of several runs says "equal lengths" for runs of any lengths.\n'
