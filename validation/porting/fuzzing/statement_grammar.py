"""The templates of R statements. `generator` explains the holes.

A line break in a template separates top-level statements.
"""

_ASSIGNED_KINDS = (
    *("count", "integer", "number", "number", "logical", "string", "integer_column"),
    *("numeric_column", "logical_column", "string_column", "factor_column", "integers"),
    *("numbers", "numbers", "numbers", "named", "logicals", "strings", "factor", "matrix"),
    *("matrix", "list", "record", "frame", "frame", "result", "result", "result"),
)
_UPDATED_KINDS = ("number", "integer", "numbers", "integers", "logicals", "strings", "matrix")

ASSIGNMENTS = tuple(f"?{kind} <- @{kind}" for kind in _ASSIGNED_KINDS)

REPLACEMENTS = (
    *(f"#{kind} <- @{kind}" for kind in (*_UPDATED_KINDS, "list", "frame")),
    "#number <- #number @arithmetic @number",
    "#integer <- #integer @ring @integer",
    "#numbers <- c(#numbers, @number)",
    "#numbers[@index] <- @number",
    "#numbers[@position] <- @number",
    "#numbers[@index] <- @numbers",
    "#numbers[[@position]] <- @number",
    "#numbers[#numbers > @number] <- NA",
    "#numbers[is.na(#numbers)] <- @number",
    "#numbers[length(#numbers) + 1] <- @number",
    "#numeric_column[@logical_column] <- @number",
    "#integers[@index] <- @integer",
    "#integers[@position] <- @number",
    "#logicals[@index] <- @logical",
    "#strings[@index] <- @scalar",
    "#string_column[@logical_column] <- @string",
    "#factor[@index] <- @label",
    "levels(#factor)[1] <- @label",
    "#named[@label] <- @number",
    "names(#numbers) <- paste0('n', seq_along(#numbers))",
    "names(#named)[1] <- @label",
    "names(#named) <- NULL",
    "#matrix[@margin, @margin] <- @number",
    "#matrix[@rows, ] <- @number",
    "#matrix[, 1] <- #matrix[, 2] * @number",
    "#matrix[#matrix > @number] <- @number",
    "diag(#matrix) <- @number",
    "colnames(#matrix) <- paste0('c', seq_len(ncol(#matrix)))",
    "rownames(#matrix) <- paste0('r', seq_len(nrow(#matrix)))",
    "#list[[@position]] <- @numbers",
    "#list[[length(#list) + 1]] <- @numbers",
    "#list[[@label]] <- @numbers",
    "#list[[1]] <- NULL",
    "#list[[1]][@position] <- @number",
    "#record$size <- @number",
    "#record$values[@index] <- @number",
    "#record$other <- @vector",
    "#record$other <- NULL",
    "d$w <- @any_column",
    "d$x <- @numeric_column",
    "d$y[@logical_column] <- @number",
    "d$z[@position] <- @integer",
    "d$g <- @factor_column",
    "d[['w']] <- @scalar",
    "#frame$w <- #frame$x @arithmetic #frame$k",
    "#frame$w <- NULL",
    "#frame$x[is.na(#frame$x)] <- @number",
    "#frame[1, @column] <- @number",
    "#frame[which(#frame$k > 1), 'y'] <- @number",
    "rownames(#frame) <- NULL",
)

OUTPUTS = (
    r'cat(@scalar, @scalar, "\n")',
    r'cat("value:", @vector, "\n")',
    r'cat(@string, "=", @number, "\n", sep = "")',
    r'cat(@numbers, sep = ", ")',
    r'cat(sprintf("%s: %6.2f\n", @string, @number))',
    r'cat(paste("n =", @count), "\n")',
)

CONTROL_FLOW = (
    "if (@condition) { @statement }",
    "if (@condition) { @statement; @statement } else { @statement }",
    "if (@condition) { @statement } else if (@condition) { @statement } else { @statement }",
    "?number <- if (@condition) { @statement; @number } else @number",
    "for (~count in 1:@count) { @statement; @statement }",
    "for (~count in seq_len(@count)) { if (@condition) next; @statement }",
    "for (~number in @numbers) { @statement; if (@condition) break }",
    "for (~number in @numbers) #number <- #number @ring ~number",
    "for (~string in @strings) { @statement }",
    "for (~logical in @logicals) if (isTRUE(~logical)) { @statement }",
    "for (~numbers in @list) { @statement }",
    "for (~count in seq_along(#numbers)) #numbers[~count] <- #numbers[~count] @ring @number",
    "for (~count in 1:length(#numbers)) #number <- #number + #numbers[~count]",
    "for (~count in 2:length(#integers)) #integers[~count] <- #integers[~count - 1] + @integer",
    "for (~count in 1:nrow(#frame)) #frame$y[~count] <- #frame$x[~count] * @number",
    "for (~count in 1:3) #list[[~count]] <- @numbers",
    "for (~count1 in 1:nrow(#matrix)) for (~count2 in 1:ncol(#matrix)) "
    "#matrix[~count1, ~count2] <- ~count1 * @number + ~count2",
    "?step <- 0\nwhile (?step < @position && @condition) { ?step <- ?step + 1; @statement }",
    "?step <- 0L\nrepeat { ?step <- ?step + 1L; if (?step > 3 || @condition) break; @statement }",
    "switch(@label, a = { @statement }, b = , c = { @statement }, { @statement })",
    "?number <- tryCatch({ if (@condition) stop('failed'); @number }, error = function(e) -1)",
)

_IDIOMS = (
    "set.seed(@position)",
    *(f"?{kind} <- #{kind}" for kind in ("numbers", "matrix", "list", "record", "frame")),
    "?numbers <- #numbers\n?numbers[1] <- @number",
    "?numbers <- #numbers[1:2]\n#numbers[1] <- @number",
    "?numbers <- #matrix[1, ]\n#matrix[1, 1] <- @number",
    "?matrix <- t(#matrix)\n?matrix[1, 1] <- @number",
    "?list <- list(#numbers, #numbers)\n#numbers[1] <- @number",
    "?record <- #record\n?record$values[1] <- @number",
    "?numbers <- #frame$x\n#frame$x[1] <- @number",
    "?numbers <- c()\nfor (~count in seq_len(@count)) ?numbers <- c(?numbers, @number)",
    "?numbers <- NULL\nfor (~count in 1:3) ?numbers[~count] <- @number",
    "?numbers <- rep(NA, 3)\nfor (~count in seq_len(@count)) ?numbers[~count] <- @number",
    "?numbers <- numeric(nrow(d))\nfor (~count in 1:nrow(d)) ?numbers[~count] <- @number",
    "?list <- vector('list', 3)\nfor (~count in 1:2) ?list[[~count]] <- @numbers",
    "?result <- data.frame()\n"
    "for (~count in 1:2) ?result <- rbind(?result, data.frame(u = ~count, v = @scalar))",
    "?number1 <- ?number2 <- @number",
)

# By kind, the definitions. A `function` is elementwise, and a `summary` gives one number.
FUNCTIONS = {
    "function": (
        "?function <- function(~numbers) ~numbers @arithmetic @number",
        "?function <- function(~numbers, p = 2) { @statement; ~numbers * p }",
        "?function <- function(v, p = length(v)) { v[1] <- @number; v - p }",
        "?function <- function(v) { if (length(v) == 0) return(v); ifelse(v > @number, v, -v) }",
        "?function <- function(v, ...) round(v, ...)",
        "?function <- function(v, p) if (missing(p)) v else v * p",
        "?hidden <- function(p) function(v) v @arithmetic p\n?function <- ?hidden(@number)",
    ),
    "summary": (
        "?summary <- function(~numbers) @reduce(~numbers) + @number",
        "?summary <- function(~numbers, ...) @reduce(~numbers, ...)",
        "?summary <- function(~numbers) { @statement; @statement; @number }",
        "?summary <- function(v) { total <- 0; for (e in v) total <- total + e; total }",
        "?summary <- function(v) if (length(v) == 0) 0 else v[1] + ?summary(v[-1])",
        "?summary <- function(v, w = NULL) { if (is.null(w)) w <- rep(1, length(v)); sum(v * w) }",
        "?summary <- function(v) { for (e in v) if (isTRUE(e > @number)) return(e); NA }",
    ),
    "counter": (
        "?counter <- function() { #number <<- #number + 1; #number }",
        "?counter <- function() { #numbers[1] <<- @number; length(#numbers) }",
        r'?counter <- function() { cat("called\n"); @number }',
        "?hidden <- function() { n <- 0; function() { n <<- n + 1; n } }\n?counter <- ?hidden()",
    ),
}

_CALLS = (
    "?hidden <- function(~numbers, ~number = @position) { @statement; @numbers }\n"
    "?numbers1 <- ?hidden(@numbers)\n?numbers2 <- ?hidden(@integers, @number)",
    "?hidden <- function(v) c(v[1], rev(v))\n"
    "?result1 <- ?hidden(@vector)\n?result2 <- ?hidden(@vector)",
    "?hidden <- function(a, b = a * 2) { a <- @number; b }\n?number <- ?hidden(@number)",
    "?hidden <- function(a, b) if (@condition) a else b\n"
    "?number <- ?hidden(#counter(), #counter() * 10)",
    "?hidden <- function(a, b) b - a\n?number <- ?hidden(runif(1), rnorm(1))",
    "?hidden <- function(a, b = #counter()) if (@condition) a else a + b\n"
    "?number <- ?hidden(@number)",
    "?hidden <- function(n) if (n <= 1) 1 else n * ?hidden(n - 1)\n?number <- ?hidden(@count)",
    "?hidden <- function(...) { parts <- list(...); length(parts) + sum(...) }\n"
    "?number <- ?hidden(@numbers, @number)",
    "?hidden <- function(...) c(...)\n?named <- ?hidden(a = @number, b = @numbers)",
    "?hidden <- function(~frame) { ~frame$x <- ~frame$y * 2; @statement; ~frame }\n"
    "?frame <- ?hidden(@frame)",
    "?hidden <- function(f, v) f(v)\n?numbers <- ?hidden(#function, @numbers)",
    "?hidden <- function(~numbers) list(name = 'r', size = @number, values = ~numbers)\n"
    "?record <- ?hidden(@numbers)",
    "?hidden <- lapply(1:3, function(p) function(v) v * p)\n?numbers <- ?hidden[[2]](@numbers)",
    "?hidden <- function(o, ...) UseMethod('?hidden')\n"
    "?hidden.default <- function(o, ...) length(o)\n"
    "?hidden.shape <- function(o, ...) o$size * @number\n"
    "?hidden.box <- function(o, ...) NextMethod() + 1\n"
    "?object <- structure(list(size = @number), class = c('box', 'shape'))\n"
    "?numbers <- c(?hidden(?object), ?hidden(@numbers))",
    "?object <- list(size = @numbers)\nclass(?object) <- '?hidden'\n"
    "summary.?hidden <- function(object, ...) @reduce(object$size)\n?number <- summary(?object)",
)

# Each group with its weight.
NESTED_STATEMENTS = ((ASSIGNMENTS, 2), (REPLACEMENTS, 6), (OUTPUTS, 1), (CONTROL_FLOW[:12], 1))
TOP_LEVEL_STATEMENTS = (
    (ASSIGNMENTS, 20),
    (REPLACEMENTS, 6),
    (OUTPUTS, 2),
    (CONTROL_FLOW, 5),
    (_IDIOMS, 3),
    (_CALLS, 2),
)
