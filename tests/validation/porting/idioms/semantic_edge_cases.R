# Where a literal translation goes wrong.
library(MASS)
library(e1071)
set.seed(4)
x.1 <- 1; x_1 <- 2; lambda <- 3; class <- 4; from <- 5; np <- 6; range <- 7; len <- 8
x.1 + 10 * x_1 + lambda + class + from + np + range + len
c <- 2; t <- 3; df <- 4; data <- 5
c(c, t, df, data); t(matrix(1:4, 2)); range(1:3)
T <- FALSE
T; F
length(seq(-10, -0.2, by = 0.1)); seq(0, 1, len = 3); seq(10, 1, -3); seq(5); 3:1; 0.5:3
sample(10, 2 / 3 * 10); sample(c(-1, 1), 5, rep = TRUE); sample(c("a", "b"), 1)
matrix(1:6, 2); matrix(1:2, 2, 3); matrix(1:6, ncol = 2, byrow = TRUE)
matrix(1:6, 2) * c(1, 10); matrix(1:6, 2) + 1:3; 1:6 + 1:2; matrix(1:4, 2) / c(2, 4)
10^(-1:2); 2^(60:62); -2^2; 7 %/% 2; -7 %% 3; (1:3 > 1) + (1:3 > 2); -(1:3 > 1); !(1:3 > 1)
round(c(0.5, 1.5, 2.567), 0); round(0.15, 1); signif(123456, 2)
f <- factor(c(10, 2, 10, 1))
f == 10; as.numeric(f); as.numeric(as.character(f)); levels(f); f == factor(c(10, 1, 1, 2), c(10, 2, 1))
levels(factor(c("b", "B", "a", "c")))
matrix(f, 2) > 0
with.na <- c(1, NA, 3)
mean(with.na); mean(with.na, na.rm = TRUE); with.na > 2; ifelse(with.na > 2, "big", "small")
sum(with.na > 2, na.rm = TRUE); which(with.na > 2); sort(with.na); sd(1:4); var(c(1, 5, 6))
mean(airquality$Ozone); nrow(subset(airquality, Ozone > 50 & Temp > 80))
attach(cats)
Hwt <- Hwt * 2
cats$Bwt <- 0
mean(Bwt); mean(Hwt); table(Sex)
detach(cats)
plot(rnorm(5), jitter(1:5))
runif(1)
bump <- function(v, by = length(v)) {
  v[1] <- v[1] + by
  v
}
v <- c(1, 2)
bump(v); v; bump(by = 1, v); bump(v, b = 0.5)
total <- 0
add <- function(k) total <<- total + k
for (k in 1:3) add(k)
total
shadow <- function() { total <- total * 2; total }
shadow(); total
fact <- function(n) if (n <= 1) 1 else n * fact(n - 1)
fact(5)
power <- function(p) function(x) x^p
cube <- power(3)
cube(2)
kind <- function(name) switch(name, a = , b = "early", z = "late", "other")
kind("a"); kind("q")
n <- 0
repeat { n <- n + 1; if (n %% 2 == 0) next; if (n > 4) break }
while (n > 0 && n != 2) n <- n - 1
(a <- b <- n * 2)
size <- if (a > 3) "big" else "small"
if (size == "big") { a } else if (a == 0) { 0 } else { -a }
range(rnorm(4)); mvrnorm(3, c(0, 1), matrix(c(2, 1, 1, 3), 2)); mvrnorm(1, 1:3, diag(3))
cat("It's \"quoted\" {here}:", 1 / 3, TRUE, "\n")
print(paste0("n", 1:2, collapse = "+")); sprintf("%5.2f and %d", pi, 3L)
m <- svm(Species ~ ., iris, kernel = "lin", probability = TRUE, decision.values = TRUE)
m$ind[1:3]; m$tot.nSV; table(predict(m, newx = iris[1:3, ]))
p <- predict(m, iris[1:4, ], probability = TRUE)
attr(p, "probabilities"); p == "setosa"
suppressWarnings(set.seed(1, sample.kind = "Rounding"))
sample(10)
