"""The defects of pROC."""

from dataclasses import replace

from ...core.case_data import use_dataset
from ...core.defect import Defect, Example
from ..ROCR.cases import CATS
from .adapters import TEST, build_curve_adapter

DEFECTS = [
    Defect(
        "pROC/three-classes",
        "For a response with more than two classes, `roc` warns and drops the rows of all but the first two.",
        "An error, unless `levels` selects two",
        Example(
            build_curve_adapter("pROC: R defects"),
            use_dataset("Carseats").use_all_rows(),
            "roc(ShelveLoc ~ Sales, train)",
        ),
        {"roc": {"drop_other_levels": True}},
        error_pattern="Select two with levels",
    ),
    Defect(
        "pROC/lost-pairing",
        "`roc.test` silently runs the unpaired test on curves of the same rows if their responses differ in attributes, as when only one curve comes from a formula.",
        "The paired test",
        Example(
            replace(TEST, title="pROC: R defects in tests"),
            CATS,
            "roc.test(roc(train$Sex, train$Bwt), roc(Sex ~ Hwt, train))",
            "roc.test(roc(Sex ~ Bwt, train), roc(Sex ~ Hwt, train))",
        ),
        {"roc.test": {"compare_attributes": True}},
    ),
]

NOTES = ""
