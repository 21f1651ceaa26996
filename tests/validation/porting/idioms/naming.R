# Names of vectors, matrices and frames, and lists that are filled step by step.
set.seed(3)
v <- c(a = 2, b = 9, c = 4)
w <- c(v, d = 1); w["d"]; names(c(v, w))
names(which(v > 3)); names(v)[which.max(v)]; names(sort(v, decreasing = TRUE))[1]
best <- which.min(v); names(best); v[best]
names(v)[2] <- "middle"; v["middle"]
q <- quantile(runif(20), c(0.25, 0.75)); q["75%"]; names(q)
x <- runif(5); x[-which(x > 2)]; names(x) <- paste0("k", 1:5); x[c("k2", "k4")]; names(x) <- NULL
m <- matrix(0, 2, 3)
dimnames(m) <- list(c("train", "test"), c("a", "b", "c"))
m["test", "b"] <- runif(1); m["train", ] <- 1:3; m; dimnames(m)[[2]]; apply(m, 1, sum)["test"]
colnames(m)[2] <- "B"; m[, "B"]; m[upper.tri(m)]; lower.tri(m, diag = TRUE)
d <- data.frame(u = runif(4), g = c("p", "q", "p", "q"), row.names = c("w", "x", "y", "z"))
d["y", "u"]; d[order(-d$u), ]; rownames(d)[d$u == max(d$u)]; rownames(d) <- NULL; d[2, ]
names(d)[1] <- "score"; d$score; d[nrow(d) + 1, ] <- list(0.5, "r"); d
as.data.frame(table(g = d$g)); d[, sapply(d, is.numeric)]; d[!names(d) %in% "g"]
found <- data.frame()
for (k in 1:2) found <- rbind(found, data.frame(k = k, u = runif(1)))
found
store <- list()
for (kind in c("low", "high")) store[[kind]] <- runif(2)
store$low; is.null(store$none); unlist(lapply(store, mean))["high"]; lengths(store); store$high[2] <- 0; store
parts <- list(grid = matrix(runif(4), 2), size = 2); attach(parts); grid[2, 1] * size
fits <- list(line = lm(dist ~ speed, cars), curve = lm(dist ~ poly(speed, 2), cars))
sapply(fits, AIC); names(which.min(sapply(fits, BIC))); AIC(fits$line, fits$curve)
for (name in names(fits)) print(coef(fits[[name]]))
sapply(fits, predict, newdata = data.frame(speed = c(5, 10))); do.call(anova, unname(fits))
z <- scale(matrix(rnorm(8), 4)); attr(z, "scaled:center")
scale(matrix(1:4, 2), attr(z, "scaled:center"), attr(z, "scaled:scale"))
counts <- table(sample(3, 20, TRUE), sample(2, 20, TRUE), dnn = c("guess", "truth"))
addmargins(counts); xtabs(~ cyl + am, mtcars); tabulate(c(1, 3, 3)); margin.table(counts, 1)
