# Arrays of three dimensions, and less usual matrix algebra.
set.seed(2)
errors <- array(NA, c(2, 3, 4))
for (i in 1:2) for (j in 1:3) errors[i, j, ] <- rnorm(4)
kept <- errors; slab <- errors[, , 1]
errors[, , 1] <- 1:6; errors[1, 2, 3] <- 5; errors[2, , ] <- matrix(runif(12), 3)
kept; slab; dim(errors); errors[1, , ]; errors[, 2:3, 1:2]; sum(errors^2 - kept); length(errors)
apply(errors, c(1, 2), mean); apply(errors, c(3, 1), sd); apply(errors, 3, sum)
apply(errors, 2, function(m) m[2, 3]); apply(errors, c(1, 3), range)
array(rnorm(6), c(3, 2, 2)); array(1:6, dim = c(2, 3)); array(0, 5)
m <- matrix(rnorm(12), 4)
apply(m, 1:2, function(v) max(v, 0)); row(m) - col(m); is.matrix(m); kronecker(diag(2), m)
svd(m)$d; svd(m)$u %*% diag(svd(m)$d) %*% t(svd(m)$v)
MASS::ginv(m); qr.solve(m, 1:4)
