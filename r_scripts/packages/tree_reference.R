# A reference for pysml's defaults in `tree`. It returns an object of R's class "tree".
#
# Where R's split search is right, R grows the tree. Elsewhere an exhaustive search does, which
# computes the impurity of each candidate from its rows.

fit_reference_tree <- function(formula, data, weights, subset, na.action, control = NULL, method, split = "deviance",
                               model = FALSE, x, y = TRUE, wts = TRUE, ...) {
  call <- match.call()
  frame_call <- call[c(TRUE, names(call)[-1] %in% c("formula", "data", "weights", "subset", "na.action"))]
  frame <- redirect_call(frame_call, stats::model.frame, parent.frame())
  for (name in names(frame)) if (is.character(frame[[name]])) frame[[name]] <- factor(frame[[name]])
  attr(attr(frame, "terms"), "dataClasses") <- NULL
  control <- control %||% tree::tree.control(nrow(frame), ...)
  control$nmax <- 2 * nrow(frame) + 10
  m <- grow_reference_tree(frame, list(control = control, split = match.arg(split, c("deviance", "gini"))))
  m$call <- call
  if (model) m$model <- frame
  if (!y) m$y <- NULL
  if (!wts) m$weights <- NULL
  m
}

grow_reference_tree <- function(frame, settings) {
  is_ordered <- vapply(frame[attr(attr(frame, "terms"), "term.labels")], is.ordered, NA)
  # R asks sapply() which variables are ordered, and includes the response in the question.
  patched <- patch_functions("tree", "tree", sapply = function(X, FUN) if (identical(FUN, is.ordered)) is_ordered else sapply(X, FUN))
  m <- patched$tree(model = frame, control = replace(settings$control, "minsize", .Machine$integer.max), x = TRUE)
  x <- unclass(m$x)
  has_weight <- m$weights > 0
  if (has_wrong_split_search(m, settings$split)) {
    m$frame <- search_reference_tree(m, is_ordered, settings)
    class(m) <- c(if (nrow(m$frame) == 1) "singlenode", "tree")
    m$where[has_weight] <- attr(m$frame, "where")
  } else {
    m <- patched$tree(model = frame, control = settings$control, split = settings$split)
  }
  m$frame$splits <- refine_tree_cuts(m$frame, x[has_weight, , drop = FALSE], m$where[has_weight])
  m$where[!has_weight] <- stats::predict(m, frame, type = "where")[!has_weight]
  m$reference_settings <- settings
  m
}

has_wrong_split_search <- function(m, split) {
  has_numbers <- any(lengths(attr(m, "xlevels")) == 0)
  spread <- sqrt(m$frame$dev / m$frame$n)
  (has_numbers && (split == "gini" || length(unique(m$weights)) > 1)) || any(m$weights == 0) ||
    (!is.factor(m$y) && spread > 0 && abs(m$frame$yval) > 1e5 * spread)
}

# Return the split labels with as many digits as separate the rows of each node's children.
refine_tree_cuts <- function(frame, x, where) {
  numbers <- as.double(rownames(frame))
  row_numbers <- numbers[where]
  is_below <- function(number) row_numbers >= number & row_numbers %/% 2^(floor(log2(row_numbers)) - floor(log2(number))) == number
  splits <- frame$splits
  for (index in grep("^<", splits[, 1])) {
    column <- x[, as.integer(frame$var[index]) - 1]
    lower <- max(column[is_below(2 * numbers[index])])
    upper <- min(column[is_below(2 * numbers[index] + 1)])
    texts <- sprintf("%.*g", 6:17, (lower + upper) / 2)
    splits[index, ] <- paste0(c("<", ">"), texts[as.double(texts) > lower & as.double(texts) <= upper][1])
  }
  splits
}

# R's sum() uses extended precision, which would change the rounding of printed digits.
sum_in_double <- function(values) Reduce(`+`, values, 0)

# Return the frame of the tree on the rows of `m` that have weight, with the attribute "where".
search_reference_tree <- function(m, is_ordered, settings) {
  has_weight <- m$weights > 0
  data <- list(x = unclass(m$x)[has_weight, , drop = FALSE], y = m$y[has_weight], w = m$weights[has_weight],
               level_counts = lengths(attr(m, "xlevels")), is_ordered = is_ordered, is_gini = settings$split == "gini")
  control <- settings$control
  root <- describe_reference_node(data, seq_along(data$y), 0)
  tolerance <- 1e-11 * if (is.factor(data$y)) root$n else root$dev
  nodes <- list()
  where <- integer(length(data$y))
  visit_node <- function(rows, number, parent) {
    node <- c(describe_reference_node(data, rows, parent), list(number = number, var = 0, codes = c("", "")))
    index <- length(nodes) + 1
    where[rows] <<- index
    limit <- if (data$is_gini) compute_reference_impurity(data, rows) else node$dev - max(0, control$mindev) * root$dev
    best <- NULL
    if (node$n >= trunc(control$minsize) && limit > 1e-6 * root$dev) {
      for (candidate in list_reference_splits(data, rows, trunc(control$mincut))) {
        stays <- !rows %in% c(candidate$left, candidate$right)
        score <- compute_reference_impurity(data, candidate$left) + compute_reference_impurity(data, candidate$right) +
          sum(node$row_deviances[stays])
        if (score < limit - tolerance) {
          best <- candidate
          limit <- score
        }
      }
    }
    nodes[[index]] <<- utils::modifyList(node, as.list(best))
    if (is.null(best)) return()
    visit_node(best$left, 2 * number, index)
    visit_node(best$right, 2 * number + 1, index)
  }
  visit_node(seq_along(data$y), 1, 0)
  collect_field <- function(name) unlist(lapply(nodes, `[[`, name), use.names = FALSE)
  frame <- m$frame[rep(1, length(nodes)), ]
  frame$var[] <- levels(frame$var)[collect_field("var") + 1]
  frame[c("n", "dev")] <- lapply(c("n", "dev"), collect_field)
  frame$yval[] <- collect_field("yval")
  frame$splits[] <- matrix(collect_field("codes"), ncol = 2, byrow = TRUE)
  if (is.factor(data$y)) frame$yprob[] <- matrix(collect_field("yprob"), length(nodes), byrow = TRUE)
  structure(frame, row.names = as.integer(collect_field("number")), where = where)
}

# Of tied classes, R takes that of the training row whose index is the `parent`'s, or else the first.
describe_reference_node <- function(data, rows, parent) {
  y <- data$y[rows]
  w <- data$w[rows]
  node <- list(n = sum_in_double(w))
  if (is.factor(y)) {
    totals <- vapply(split(w, y), sum_in_double, 0)
    node$yval <- intersect(c(as.character(data$y[parent]), levels(y)), levels(y)[totals == max(totals)])[1]
    node$yprob <- totals / node$n
    node$row_deviances <- -2 * w * log(node$yprob[as.integer(y)])
  } else {
    node$yval <- sum_in_double(w * y) / node$n
    node$row_deviances <- w * (y - node$yval) * (y - node$yval)
  }
  c(node, list(dev = sum_in_double(node$row_deviances)))
}

compute_reference_impurity <- function(data, rows) {
  w <- data$w[rows]
  if (!is.factor(data$y)) {
    y <- data$y[rows] - data$y[rows[1]]
    return(sum(w * (y - sum(w * y) / sum(w))^2))
  }
  totals <- rowsum(w, .subset(data$y, rows))
  if (data$is_gini) 2 * sum(totals * (1 - totals / sum(w))) else -2 * sum(totals * log(totals / sum(w)))
}

# Return the admissible splits of `rows`, in the order in which ties are resolved.
list_reference_splits <- function(data, rows, mincut) {
  splits <- list()
  for (var in seq_along(data$level_counts)) {
    observed <- rows[!is.na(data$x[rows, var])]
    column <- data$x[observed, var]
    values <- sort(unique(column))
    if (length(values) < 2) next
    is_factor <- data$level_counts[var] > 0
    sizes <- if (is_factor) data$w[observed] else rep(1, length(observed))
    level_sets <- if (is_factor) list_reference_level_sets(data, observed, var) else lapply(seq_along(values)[-1] - 1, utils::head, x = values)
    for (left_values in level_sets) {
      is_left <- column %in% left_values
      if (min(sum(sizes[is_left]), sum(sizes[!is_left])) < mincut) next
      format_levels <- function(codes) paste(c(":", c(letters, 0:5)[codes]), collapse = "")
      codes <- if (is_factor) c(format_levels(left_values), format_levels(setdiff(values, left_values))) else c("<", ">")
      splits[[length(splits) + 1]] <- list(var = var, left = observed[is_left], right = observed[!is_left], codes = codes)
    }
  }
  splits
}

list_reference_level_sets <- function(data, rows, var) {
  column <- data$x[rows, var]
  codes <- sort(unique(column))
  if (!data$is_ordered[var] && (length(codes) == 2 || nlevels(data$y) > 2)) {
    return(lapply(seq_len(2^(length(codes) - 1) - 1) - 1, function(bits) codes[c(TRUE, intToBits(bits)[seq_along(codes[-1])] > 0)]))
  }
  y <- if (is.factor(data$y)) as.integer(data$y[rows]) == 2 else data$y[rows]
  keys <- if (data$is_ordered[var]) codes else c(rowsum(data$w[rows] * y, column) / rowsum(data$w[rows], column))
  lapply(sort(unique(keys))[-1], function(key) codes[keys < key])
}
