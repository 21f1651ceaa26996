library(MASS)
library(class)
library(KernSmooth)
set.seed(1)
train <- sample(150, 100)
fit <- lda(Species ~ ., iris, subset = train)
fit
fit$prior
fit$scaling
coef(fit)
fit$svd^2 / sum(fit$svd^2)
class(fit)
pred <- predict(fit, iris[-train, ])
names(pred)
table(pred$class, iris$Species[-train])
mean(pred$class == iris$Species[-train])
head(pred$posterior)
sum(pred$posterior[, 2] >= 0.5)
pred$posterior[1:3, "virginica"]
plot(pred$x[, 1], pred$x[, 2], col = pred$class)
plot(fit)
sexes <- MASS::lda(Sex ~ Bwt + Hwt, data = cats, prior = c(0.5, 0.5))
plot(sexes)
table(predict(sexes)$class)
quadratic <- qda(Species ~ Sepal.Length + Sepal.Width, data = iris)
quadratic
predict(quadratic, newdata = iris[c(1, 60), ], type = "response")$class
held_out <- lda(iris[, 1:4], iris$Species, CV = TRUE)
mean(held_out$class != iris$Species)
x <- scale(iris[, 1:4])
by_matrix <- lda(x, iris$Species)
predict(by_matrix, x[1:2, 4:1])$class
errors <- numeric(5)
for (k in 1:5) {
  votes <- knn(x[train, ], x[-train, ], iris$Species[train], k = k)
  errors[k] <- mean(votes != iris$Species[-train])
}
errors
nearest <- class::knn(train = iris[train, 1:2], test = iris[-train, 1:2], cl = iris$Species[train], k = 4, prob = TRUE)
shares <- attr(nearest, "prob")
ifelse(nearest == "setosa", shares, 1 - shares)
attributes(nearest)$prob
table(nearest)
table(knn.cv(x, iris$Species, k = 3), iris$Species)
summary(knn1(x[train, ], x[-train, ], iris$Species[train]))
h <- dpill(mcycle$times, mcycle$accel)
curve <- locpoly(mcycle$times, mcycle$accel, bandwidth = h)
plot(mcycle$times, mcycle$accel)
lines(curve)
lines(curve$x, curve$y, col = 2)
estimate <- bkde(cats$Hwt, bandwidth = dpik(cats$Hwt))
plot(estimate, type = "l")
runif(1)
