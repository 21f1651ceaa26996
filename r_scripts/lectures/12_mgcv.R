# Additive models with mgcv, which chooses each term's smoothness from the data
library(mgcv)
set.seed(12)

# A crash test: the acceleration of a helmet in the milliseconds after the impact.
data(mcycle, package = "MASS")
crash <- gam(accel ~ s(times, k = 20), data = mcycle, method = "REML")
summary(crash)
plot(crash, residuals = TRUE, shade = TRUE)

# The smoothing parameter trades fit against wiggliness.
par(mfrow = c(1, 3))
for (sp in c(1e-6, 1e-3, 1)) {
  fixed <- gam(accel ~ s(times, k = 20), data = mcycle, sp = sp)
  plot(mcycle$times, mcycle$accel, col = "gray", xlab = "times", ylab = "accel",
       main = paste("sp =", sp))
  lines(mcycle$times, fitted(fixed), col = "red", lwd = 2)
  cat("sp", sp, "gives", round(sum(fixed$edf), 1), "degrees of freedom\n")
}

# Three predictors: one curved, one straight and one of no use.
n <- 300
sim <- data.frame(x1 = runif(n), x2 = runif(n), x3 = runif(n))
signal <- with(sim, 2 * sin(2 * pi * x1) + 3 * (x2 - 0.5))
sim$y <- signal + rnorm(n)
fit <- gam(y ~ s(x1) + s(x2) + s(x3), data = sim, method = "REML")
round(summary(fit)$edf, 2)
plot(fit, shade = TRUE)
par(mfrow = c(1, 1))
vis.gam(fit, view = c("x1", "x2"), theta = 35)

# Predictions come with standard errors.
new <- data.frame(x1 = c(0.25, 0.75), x2 = 0.5, x3 = 0.5)
predicted <- predict(fit, new, se.fit = TRUE)
round(predicted$fit, 3)
round(predicted$se.fit, 3)

# For two classes, the log odds are additive.
sim$class <- rbinom(n, 1, plogis(signal))
classifier <- gam(class ~ s(x1) + x2, data = sim, family = binomial, method = "REML")
probability <- predict(classifier, type = "response")
table(predicted = probability > 0.5, truth = sim$class)
AIC(classifier)
AIC(glm(class ~ x1 + x2, data = sim, family = binomial))
