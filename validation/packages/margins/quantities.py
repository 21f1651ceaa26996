"""What each quantity and check of the margin and kernel estimators means."""

_PREDICTION_UNIT = (
    "Scores are compared in standard deviations of the training scores, a regression's values in "
    "those of the response, and labels exactly."
)

DESCRIPTIONS = {
    "fitted": f"The model's output for each training row. {_PREDICTION_UNIT}",
    "predictions": f"The model's output for each held-out row. {_PREDICTION_UNIT}",
    "grid": f"The model's output at each point of the figure. {_PREDICTION_UNIT}",
    "updates": "The index, from 0, of the misclassified row behind each update of the perceptron.",
    "n_iter": "The number of passes that the perceptron made over the training rows.",
    "intercept": "The constant term of the score, compared in standard deviations of the scores.",
    "coef": (
        "The weight of each predictor. A difference counts by its effect on the score, in "
        "standard deviations of the scores."
    ),
    "support": "The indices, from 0, of the support vectors: the rows that lie on the margin.",
    "dual_coef": (
        "The weight of each row's kernel function in the fit, compared relative to the largest one."
    ),
    "margin_width": "The distance between the two margins, compared relative to its size.",
    "objective": "The minimized sum of the loss and the penalty, compared relative to its size.",
    "n_features": "The number of monomials in the polynomial expansion.",
    "cv_errors": "The cross-validated fraction of misclassified rows at each of eleven costs.",
    "alpha": "The ridge penalty, as given or as selected, compared relative to its size.",
    "loo_errors": (
        "The leave-one-out mean squared error of each candidate penalty, each compared relative to "
        "its size. R refits without each row."
    ),
    "gcv_errors": (
        "The generalized cross-validation error of each candidate penalty, each compared relative "
        "to its size."
    ),
    "scores": (
        "The decision value of each binary classifier for each training row, compared in standard "
        "deviations of that classifier's values."
    ),
    "votes": "For each training row and class, the number of pairwise classifiers that select it.",
    "converged means separated": (
        "The perceptron reports convergence if and only if it classifies every training row "
        "correctly."
    ),
    "relative duality gap": (
        "The primal objective minus the dual one, divided by the primal one. It is zero only at "
        "the optimum."
    ),
    "slack": "How far each row lies inside its margin, where 1 is the decision boundary.",
    "gradient": (
        "The derivatives of the objective, which are zero at its minimum. Each is measured "
        "relative to the size of the terms that it sums."
    ),
    "residuals equal alpha * coefs": (
        "At the ridge solution, each residual is the penalty times that row's coefficient. The "
        "unit is the standard deviation of the response."
    ),
    "the kernel's fit": (
        "A linear fit to the monomials must give the same held-out scores as a fit with the "
        "polynomial kernel. The unit is their standard deviation."
    ),
    "SVC's own pairs": (
        "Without scaling, the one-versus-one wrapper must give the same held-out scores as SVC's "
        "built-in pairs. The unit is each pair's standard deviation."
    ),
}
