"""What each quantity of an rpart model means."""

_RESPONSE_UNIT = "For a numeric response, it is compared in standard deviations of the response."

DESCRIPTIONS = {
    "node_numbers": "The number of each node in preorder. Node k has the children 2k and 2k + 1.",
    "node_variables": "The predictor that each node splits on, or <leaf>.",
    "node_sizes": "The number of training rows in each node.",
    "node_weights": "The total weight of each node, compared relative to that of the root.",
    "node_risks": (
        "The sum of squares, the expected loss or the deviance of each node, compared relative to "
        "the largest one."
    ),
    "node_values": f"The mean, the rate or the class code of each node. {_RESPONSE_UNIT}",
    "node_details": (
        "The matrix yval2: the weight and the probability of each class in each node, or the rate "
        "and the events."
    ),
    "node_complexities": "The value of cp at which each node becomes a leaf.",
    "node_split_counts": "The number of competing splits of each node, and then of surrogates.",
    "where": "The row of the frame in which each training row ends.",
    "split_variables": "The predictor of each primary, competing and surrogate split.",
    "split_rules": (
        "For each split, the number of rows that it applies to, its direction or number of levels, "
        "and its threshold or row of level directions."
    ),
    "level_directions": "Whether each level of each factor split goes left, right or neither.",
    "improvements": "The gain of each primary or competing split, and each surrogate's agreement.",
    "adjusted_agreements": "How much each surrogate improves on following the majority.",
    "importance": "Each predictor's gain as a primary or surrogate split, relative to the largest.",
    "importance_order": "The predictors in descending order of importance.",
    "subtree_complexities": "The column CP: the least complexity at which each subtree is optimal.",
    "subtree_split_counts": "The number of splits of each optimal subtree.",
    "subtree_errors": "The training error of each optimal subtree, relative to that of the root.",
    "cv_errors": "The column xerror: the cross-validated error of each subtree.",
    "cv_error_variances": (
        "The square of the column xstd. It is a difference of sums, and is compared relative to "
        "the square of xerror if that is larger."
    ),
    "pruned_nodes": "The node of each training row, after pruning at the middle row of the table.",
    "pruned_complexities": "The column CP after pruning at the middle row of the table.",
    "residuals": f"The usual residual of each training row. {_RESPONSE_UNIT}",
    "predictions": (
        "For each new row, the value of its node, with the class weights and probabilities or the "
        f"events. {_RESPONSE_UNIT}"
    ),
    "printed": "The text that printing the model shows.",
    "printed_summary": "The text of the summary, from the variable importance on.",
    "printed_table": "The text of printcp, without the call.",
}
