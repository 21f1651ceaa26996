"""What each quantity of a tree or a pruning sequence means."""

_RESPONSE_UNIT = "A mean is compared in standard deviations of the response."
_SEQUENCE_DESCRIPTIONS = {
    "sizes": "The number of leaves of each subtree in the pruning sequence{}.",
    "losses": "The total loss of each subtree in the pruning sequence{}.",
    "penalties": "The penalty per leaf from which each subtree in the sequence{} is optimal.",
    "subtree_nodes": "The node of each training row after pruning{} to half of the leaves.",
    "test_losses": "The loss on the test rows of each subtree in the sequence{}.",
    "cv_losses": "The 3-fold cross-validated loss of each subtree in the sequence{}, from seed 1.",
}

DESCRIPTIONS = {
    "node_numbers": "The nodes in preorder, from the root 1. The children of k are 2k and 2k + 1.",
    "split_variables": "The index, from 0, of the predictor of each node's split. A leaf has -1.",
    "split_codes": (
        "The condition for the left child of each node, and then for the right child: a cut such "
        "as <2.45, or a letter for each level."
    ),
    "node_weights": "The total weight of the training rows in each node.",
    "node_deviances": "The deviance of each node, compared relative to the largest one.",
    "node_values": f"The mean or the class code of each node. {_RESPONSE_UNIT}",
    "node_probabilities": "The proportion of each class in each node.",
    "node_errors": "The weight of the training rows that each node would misclassify as a leaf.",
    "where": "The position, from 1, of each training row's node.",
    "printed": "The text that print shows.",
    "printed_summary": "The text that summary shows, after the call.",
    "residuals": "The response minus the node's mean, or 1 for a misclassified row.",
    "predicted_nodes": "The position, from 1, of the node that each test row reaches.",
    "predictions": f"The mean or class probabilities of each test row. {_RESPONSE_UNIT}",
    "predicted_classes": "The class of each test row. Ties are drawn from seed 1.",
    "runif_after_classes": "The next uniform random number after the classes are predicted.",
    "split_predictions": "The probabilities if a row without a branch goes to both children.",
} | {
    f"{prefix}{name}": description.format(phrase)
    for prefix, phrase in (("", ""), ("deviance_", " by deviance"), ("misclass_", " by errors"))
    for name, description in _SEQUENCE_DESCRIPTIONS.items()
}
