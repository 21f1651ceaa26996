# Decision trees: grow a large tree, and prune it back
#
# Each split is the one that lowers the error most. A large tree has low bias and high variance.
library(rpart)
library(rpart.plot)
set.seed(13)

data(Boston, package = "ISLR2")
rows <- sample(nrow(Boston), 350)
train <- Boston[rows, ]
test <- Boston[-rows, ]

large <- rpart(medv ~ ., data = train, control = rpart.control(cp = 0.001, minsplit = 10))
plot(large, uniform = TRUE)

# Pruning minimizes error + cp * leaves. Each row of the table is the best subtree for a range of
# cp, and xerror is its cross-validated error, relative to that of the root.
printcp(large)
plotcp(large)
cp <- large$cptable[, "CP"]
xerror <- large$cptable[, "xerror"]
xstd <- large$cptable[, "xstd"]

# The one-standard-error rule takes the smallest tree that is about as good as the best one.
best <- which.min(xerror)
threshold <- xerror[best] + xstd[best]
pruned <- prune(large, cp = max(cp[xerror <= threshold]))
pruned
rpart.plot(pruned)

# Compare the two trees on rows that they have not seen.
mean((predict(large, test) - test$medv)^2)
mean((predict(pruned, test) - test$medv)^2)

# A classification tree predicts the majority class of each leaf. Package tree prunes by size.
library(tree)
data(OJ, package = "ISLR2")
purchases <- sample(nrow(OJ), 800)
full <- tree(Purchase ~ ., data = OJ[purchases, ])
summary(full)
validation <- cv.tree(full, FUN = prune.misclass)
plot(validation$size, validation$dev, type = "b", xlab = "leaves", ylab = "misclassified rows")
small <- prune.misclass(full, best = 5)
plot(small)
text(small, pretty = 0)
held_out <- OJ[-purchases, ]
table(predicted = predict(small, held_out, type = "class"), truth = held_out$Purchase)
