# Every kind of subscript, read and assigned.
set.seed(3)
x <- c(10, 20, 30, 40, 50)
x[2]; x[-1]; x[c(1, 3)]; x[-c(1, 3)]; x[2:4]; x[-(1:2)]; x[x > 25]; x[c(TRUE, FALSE)]
x[length(x)]; x[0]; x[2.9]; x[5:1]; x[]; x[which(x > 15)]; x[-which.max(x)]
drop <- -sample(5, 2)
x[drop]
for (i in c(2, -2)) print(x[i])
y <- x
y[2] <- 2.5
x; y
y[7] <- 1
y
y[is.na(y)] <- 0
y[-1] <- 1:2
y
k <- 1:5
k[3] <- 0.5
k
named <- c(a = 1, b = 2, c = 3)
named["b"]; named[c("c", "a")]; named[-1]; named[[2]]; names(named)[2]; names(which.max(named))
named["d"] <- 4
named * 2
words <- rep("No", 5)
words[x > 25] <- "Certainly"
words
m <- matrix(1:12, 3)
m[2, ]; m[, 2]; m[2, 3]; m[-1, ]; m[, -c(1, 2)]; m[c(1, 3), c(2, 4)]; m[m > 6]; m[5]
m[1, , drop = FALSE]; m[-1, -1]; m[m[, 1] > 1, 2:3]; m[cbind(1:2, 3:4)]
n <- m
n[1, ] <- n[1, ] / 2
n[, 2:3] <- 1:6
n[n > 10] <- 0
m; n
first <- m[, 1]
first[1] <- 99
m[1, 1]
colnames(n) <- c("p", "q", "r", "s")
n[, "q"]; n[2, c("p", "s")]; n[2, "r"]
n[3, "p"] <- -1
colMeans(n)
d <- data.frame(a = 1:6, b = rnorm(6), f = factor(c("u", "v", "u", "w", "v", "u")))
d[2, ]; d[, 2]; d[2, "b"]; d[-1, -1]; d[d$a > 3, c("a", "f")]; d["a"]; d[["b"]]; d[2:3]
d[c(1, 1, 2), ]$b - d[4:6, "b"]
d$f[2]; d$f[-1]; d[order(-d$b), 1]
e <- d
e$a[2] <- 0.5
e[3, "b"] <- 7
e[e$a > 4, "f"] <- "w"
e$new <- e$a * 2
e[, "two"] <- 1:2
e$b <- NULL
names(e)[1] <- "first"
d; e
l <- list(u = 1:3, inner = list(v = "x"))
l$u[2]; l[["u"]]; l$inner$v; l$inn$v
l$u[2] <- 9.5
l$w <- 4
l$u; length(l)
grown <- list()
for (i in 1:3) grown[[i]] <- i^2
grown[[3]]; unlist(grown); grown[-1]
acc <- c()
for (i in 1:3) acc <- c(acc, i / 2)
acc
filled <- NULL
for (i in 1:3) filled[i] <- i * 1.5
filled
rows <- NULL
for (i in 1:3) rows <- rbind(rows, c(i, i^2))
rows
frames <- data.frame()
for (i in 1:2) frames <- rbind(frames, data.frame(i = i, half = i / 2))
frames
