# Objects of every type, and R's view of an object as a flat sequence of tokens.

generate_objects <- function() {
  cycle <- new.env()
  cycle$self <- cycle
  cycle$child <- structure(new.env(hash = FALSE, parent = cycle), class = "child")
  assign("constant", 1, cycle$child)
  lockBinding("constant", cycle$child)
  makeActiveBinding("active", function() stop("active binding ran"), cycle)
  delayedAssign("lazy", stop("promise ran"), emptyenv(), cycle)
  lockEnvironment(cycle)
  source <- "function(x, n = 2, ...) { for (i in 1:n) x <- x + sum(x)[1]; g <- function(y) y ~ x; switch(x, a = , b = g(x), -1) }"
  function_with_source <- eval(parse(text = source, keep.source = TRUE), globalenv())
  definitions <- new.env(parent = globalenv())
  point <- methods::setClass("Point", methods::representation(x = "numeric", note = "ANY"), where = definitions)
  measure <- methods::setClass("Measure", contains = "numeric", methods::representation(unit = "character"), where = definitions)
  account <- methods::setRefClass("Account", fields = list(balance = "numeric"), where = definitions)
  set.seed(1)
  data <- data.frame(x = runif(30), y = rbinom(30, 1, 0.5), g = gl(3, 10))
  fit <- function(call) eval(call, list2env(list(data = data), parent = globalenv()))
  list(
    null = NULL,
    vectors = list(
      c(a = TRUE, b = NA), c(NA, 5L), c(NA, NaN, -Inf, 0.5), c(1i, NA), as.raw(c(0, 255)),
      c("", NA, "NA", "a b\n\\?\"\u00e9"), character(), list(), array(1:8 + 0, c(2, 2, 2))
    ),
    altrep = list(
      1:10, 5:-5, 2^31:(2^31 + 3), as.character(c(1L, NA)), as.character(c(1e5, NA, NaN, 0.1)),
      structure(as.character(1:70), names = as.character(1:70)),
      lapply(list(c(2L, 1L), c(2, 1), c(TRUE, NA), c("b", "a"), 1i, as.raw(1), list(1)), function(x) {
        structure(.Internal(wrap_meta(x, NA_integer_, 0L)), note = "wrapped")
      })
    ),
    language = list(quote(a), quote(f(x, b = , 2)[[1]]), expression(a = 1, b + c), pairlist(a = 1, 2), stats::terms(fit(quote(y ~ poly(x, 2) + g)))),
    primitives = list(sum, `if`),
    closures = list(function_with_source, compiler::cmpfun(function_with_source), stats::lm, mapply),
    environments = list(cycle, cycle, globalenv(), emptyenv(), baseenv(), .BaseNamespaceEnv, asNamespace("stats"), as.environment("package:stats")),
    call_frame = fit(quote((function(a, b, c = 3, ...) { a; environment() })(1 + 1, stop("argument ran"), 2, 3, k = 4))),
    s4 = list(point(x = 1, note = NULL), measure(2, unit = "m")),
    reference_class = account$new(balance = 1),
    pointers = rep(list(methods::new("externalptr")), 2),
    lm = fit(quote(lm(x ~ g, data))),
    glm = fit(quote(glm(y ~ x + offset(x), binomial, data))),
    gam = fit(quote(mgcv::gam(y ~ s(x, k = 4), data = data))),
    svm = if (requireNamespace("e1071", quietly = TRUE)) fit(quote(e1071::svm(g ~ x, data))),
    gbm = if (requireNamespace("gbm", quietly = TRUE)) fit(quote(gbm::gbm(y ~ x, "bernoulli", data, n.trees = 3, n.minobsinnode = 2)))
  )
}

tokenize_object <- function(root) {
  visited <- list()
  format_doubles <- function(x) ifelse(is.na(x), ifelse(is.nan(x), "nan", "NA"), tolower(sprintf("%.17g", x)))
  visit_all <- function(values) {
    keys <- if (is.null(names(values))) character(length(values)) else names(values)
    unlist(lapply(seq_along(values), function(index) c(keys[index], visit(values[[index]]))))
  }
  visit_binding <- function(name, environment) {
    is_active <- bindingIsActive(name, environment)
    flags <- c(if (is_active) "active", if (bindingIsLocked(name, environment)) "locked")
    # substitute() gives the expression of a promise without evaluating it.
    c(name, flags, if (!is_active && name != "...") visit(eval(as.call(list(substitute, as.name(name))), environment)))
  }
  visit <- function(...) {
    if (identical(list(...)[[1]], quote(expr = ))) return(c("symbol", ""))
    x <- list(...)[[1]]
    type <- typeof(x)
    if (type == "NULL") return(type)
    if (type == "symbol") return(c(type, as.character(x)))
    if (type == "environment") {
      if (isNamespace(x)) return(paste0("namespace:", getNamespaceName(x)))
      is_named <- identical(x, emptyenv()) || any(vapply(search(), function(name) identical(x, as.environment(name)), NA))
      if (is_named) return(environmentName(x))
      index <- Position(function(other) identical(other, x), visited)
      if (!is.na(index)) return(paste("environment", index))
      visited[[length(visited) + 1]] <<- x
    }
    bare <- if (is.atomic(x) || type %in% c("list", "expression")) `attributes<-`(x, NULL)
    content <- switch(type,
      logical = , integer = , raw = sprintf("%d", as.integer(bare)),
      double = format_doubles(bare),
      complex = format_doubles(Re(bare)),
      character = ifelse(is.na(bare), "<missing>", bare),
      list = , expression = visit_all(as.list(bare)),
      pairlist = , language = visit_all(as.list(unclass(x))),
      builtin = , special = sub('.*"(.*)".*', "\\1", deparse(x)),
      closure = c(visit(formals(x)), visit(body(x)), visit(environment(x))),
      environment = c(
        if (environmentIsLocked(x)) "locked", visit(parent.env(x)),
        unlist(lapply(sort(ls(x, all.names = TRUE), method = "radix"), visit_binding, x))
      )
    )
    stored <- as.list(attributes(x))
    if (type %in% c("pairlist", "language")) stored$names <- NULL
    if (!is.null(stored[["row.names"]])) stored$row.names <- .row_names_info(x, 0L)
    stored <- stored[sort(as.character(names(stored)), method = "radix")]
    c(type, if (isS4(x) && type != "environment") "isS4", content, "attributes", visit_all(stored), "end")
  }
  visit(root)
}
