"""The lectures that the report illustrates with gbm."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "08_boosting.R",
        "Boosting",
        "gbm/cv",
        'best <- gbm.perf(m, method = "cv")\n'
        'legend("top", c("training", "cross-validation"), col = c("black", "green"), lty = 1)',
        'best = gbm.gbm_perf(m, method="cv", ax=graphics.panel())',
        "c(best, sqrt(mean((predict(m, test, n.trees = best) - test$medv)^2)))",
        'best, np.sqrt(np.mean((m.predict(test, n_trees=best) - test["medv"]) ** 2))',
        "Cross-validation selects {0:.0f} trees, whose test RMSE for Boston house prices is "
        "{1:.3f}.",
    ),
]
