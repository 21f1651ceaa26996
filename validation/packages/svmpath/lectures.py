"""The lectures that the report illustrates with svmpath."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "05_svm_path.R",
        "The SVM path",
        "svmpath/mixture-linear",
        'matplot(m$lambda, t(m$alpha), type = "l", lty = 1, log = "x",\n'
        '        col = ifelse(y > 0, "blue", "red"), xlab = "lambda", ylab = "alpha")\n'
        'legend("left", c("y = 1", "y = -1"), col = c("blue", "red"), lty = 1)',
        'graphics.matplot(m.lambda_, np.asarray(m.alpha).T, type="l", lty=1, log="x",\n'
        '                 col=np.where(y > 0, "blue", "red"), xlab="lambda", ylab="alpha")\n'
        'graphics.legend("left", ["y = 1", "y = -1"], col=["blue", "red"], lty=1)',
        "c(length(m$lambda), m$lambda[1])",
        "len(m.lambda_), m.lambda_[0]",
        "From lambda = {1:.1f} down, {0:.0f} breakpoints give the SVM for every cost.",
    ),
]
