set.seed(3)
pca <- prcomp(USArrests, scale = TRUE)
pca
summary(pca)
pca$center; pca$scale; head(pca$x[, 1:2]); pca$sdev^2 / sum(pca$sdev^2)
summary(prcomp(matrix(rnorm(40), 10), center = FALSE, rank. = 2))$importance
predict(pca, newdata = USArrests[1:3, 4:1])
plot(pca)
biplot(pca, scale = 0, cex = 0.6)
d <- dist(scale(USArrests))
tree <- hclust(d, method = "average")
tree
plot(tree, cex = 0.6, hang = -1)
table(cutree(tree, 3), cutree(tree, h = 2)); cutree(tree, 2:3); tree$labels[tree$order[1:3]]
as.matrix(d)[1:2, 1:3]; dist(1:4); hclust(as.dist(1 - cor(USArrests)))$merge
fit <- kmeans(iris[, 1:4], 3, nstart = 5)
fit
table(fit$cluster, iris$Species); fit$centers[, 1]; fit$size; fit$iter
sapply(1:4, function(k) kmeans(USArrests, k)$tot.withinss)
runif(1)
test <- t.test(mpg ~ am, mtcars)
test
test$p.value; test$conf.int[1]; test$estimate
t.test(mtcars[, 1], mu = 20, alternative = "less")
cor.test(mtcars$mpg, mtcars$wt, method = "pearson")
chisq.test(table(mtcars$vs, mtcars$am))
decomposition <- qr(cbind(a = 1, b = women$height))
decomposition$rank; qr.coef(decomposition, women$weight); qr.R(decomposition)
head(influence(lm(weight ~ height, women))$hat)
smooth <- loess.smooth(cars$speed, cars$dist, span = 0.5, evaluation = 5)
power <- Vectorize(function(x, p = 2) sum(x^(1:p)), "x")
power(1:3, p = 3); gray.colors(3, rev = TRUE)
substring(state.name[1:3], 1, regexpr("a|z", state.name[1:3]) - 1)
