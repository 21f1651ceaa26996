"""Faults in pysml's labels and rules, each of which must fail the named cases."""

from functools import partial

from pysml.r.rpart_plot import _node_labels, _rules, _split_labels

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "No cut point is shown as equality with 0 or 1",
        ("rpart.plot/large-values", "rpart.plot/large-values-rules"),
        partial(patch_result, _split_labels.PredictorFormat, "is_indicator", lambda _: False),
    ),
    LibraryFault(
        "The probabilities of the classes are in reverse order",
        ("rpart.plot/six-classes", "rpart.plot/priors-extra-9"),
        partial(patch_result, _node_labels, "select_probabilities", lambda rows: rows[:, ::-1]),
    ),
    LibraryFault(
        "The predictors of the rules are in reverse order",
        ("rpart.plot/regression-rules", "rpart.plot/regression-rules-tall"),
        partial(patch_result, _rules, "order_variables", lambda names: names[::-1]),
    ),
]
