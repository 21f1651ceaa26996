"""What each quantity of a `ksvm` model means."""

_DECISION_UNIT = "The unit is the margin of a classifier, or the spread of a regression's response."

DESCRIPTIONS = {
    "SVindex": "The index of each support vector among the fitted rows.",
    "alphaindex": "The indices of the support vectors of each decision function in turn.",
    "pair_support_counts": "The number of support vectors of each decision function.",
    "dual_coefficients": "The slot coef: the signed weight of each support vector.",
    "dual_variables": "The slot alpha, which for C-svc has no sign.",
    "support_vectors": "The slot xmatrix: the scaled support vectors of each decision function.",
    "ymatrix": "The response as the solver receives it.",
    "prior": "The row counts of the two classes of each pair.",
    "b": f"The negative intercept of each decision function. {_DECISION_UNIT}",
    "obj": "The dual objective of each decision function.",
    "kpar": "The kernel's parameters, including an estimated sigma.",
    "fitted": "The prediction for each fitted row, which for a regression is standardized.",
    "training_error": "The error rate, or the mean squared error of the standardized response.",
    "cross": "The cross-validated error rate or mean squared error, or -1.",
    "probA": "The slope of Platt's sigmoid for each class pair.",
    "probB": "The offset of Platt's sigmoid for each class pair.",
    "laplace_width": "The width of the Laplace distribution that prob.model fits to a regression.",
    "predictions": "The predicted class, inlier flag or response of each test row.",
    "decision_predictions": f"The decision values of the test rows. {_DECISION_UNIT}",
    "votes": "The number of class pairs that each class wins, for each test row.",
    "probabilities": "The class probabilities of the test rows, coupled as R does by default.",
    "pkpd_probabilities": 'The class probabilities of the test rows, with coupler = "pkpd".',
    "printed": "The text that printing the model shows.",
}
