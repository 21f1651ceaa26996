# More than two classes: one versus one, and one versus all
library(e1071)
set.seed(7)

data(iris, package = "datasets")
pairs(iris[, 1:4], col = iris$Species)
rows <- sample(nrow(iris), 90)
train <- iris[rows, ]
test <- iris[-rows, ]
classes <- levels(iris$Species)
G <- length(classes)

# One versus one: G (G - 1) / 2 classifiers, each fitted to two classes, vote on every row.
votes <- matrix(0, nrow(test), G)
colnames(votes) <- classes
for (a in 1:(G - 1)) {
  for (b in (a + 1):G) {
    pair <- train[train$Species %in% classes[c(a, b)], ]
    fit <- svm(Species ~ ., data = pair, kernel = "linear", scale = FALSE)
    winner <- predict(fit, test)
    votes[, a] <- votes[, a] + (winner == classes[a])
    votes[, b] <- votes[, b] + (winner == classes[b])
  }
}
head(votes)
one.v.one <- classes[apply(votes, 1, which.max)]
table(one.v.one, truth = test$Species)

# That is what svm() does when it is given several classes.
builtin <- svm(Species ~ ., data = train, kernel = "linear", scale = FALSE)
builtin$nSV
all(predict(builtin, test) == one.v.one)
plot(builtin, train, Petal.Width ~ Petal.Length,
     slice = list(Sepal.Width = 3, Sepal.Length = 6))

# One versus all: G classifiers, each fitted to all rows. The most confident one wins.
x <- as.matrix(train[, 1:4])
confidence <- sapply(classes, function(class) {
  y <- ifelse(train$Species == class, 1, -1)
  fit <- svm(x, factor(y), kernel = "linear", scale = FALSE)
  h <- as.matrix(test[, 1:4]) %*% t(fit$SV) %*% fit$coefs - fit$rho
  # svm() gives the class of the first row the positive side.
  y[1] * drop(h)
})
round(head(confidence), 2)
one.v.all <- classes[apply(confidence, 1, which.max)]
table(one.v.all, truth = test$Species)

# Versicolor lies between the others, so no single plane cuts it off from both.
mean(one.v.one != test$Species)
mean(one.v.all != test$Species)
