# The output of dev.off is not compared, and must not take the partner of one of two equal outputs.
set.seed(1)
x <- rnorm(5)
pdf("figure.pdf")
plot(x, x)
dev.off()
x
x
