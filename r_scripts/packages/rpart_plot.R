# The labels that rpart.plot and prp draw, and the table and text of rpart.rules.

# Repeat the call `code` on `model` without a device, and return each vector of labels that it draws.
record_drawn_labels <- function(code, model, scope) {
  drawn <- list()
  plot_call <- str2lang(code)
  plot_call[[2]] <- model
  plot_call$box.palette <- 0
  plot_call$FUN <- function(x, y, labels, ...) drawn[[length(drawn) + 1]] <<- labels
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  eval(plot_call, scope)
  list(labels = drawn, type = if (is.null(plot_call$type)) 0 else plot_call$type)
}

extract_tree_plot <- function(m, scope, is_detailed) {
  drawn <- record_drawn_labels(scope$plot_code, m$obj, scope)
  numbers <- as.numeric(rownames(m$obj$frame))
  conditions <- drawn$labels[[1]]
  if (drawn$type >= 3) {
    parents <- match(numbers %/% 2, numbers)
    conditions <- ifelse(numbers %% 2 == 0, conditions[parents], drawn$labels[[2]][parents])
  }
  # A blank line separates the text in a box from the text under it, and R draws no later one.
  node_labels <- gsub("(?s)(\n\n.*)\n\n", "\\1\n", m$labs, perl = TRUE)
  lapply(list(node_labels = node_labels, conditions = trimws(conditions)), function(x) as.character(ifelse(is.na(x), "", x)))
}

extract_tree_rules <- function(m, scope, is_detailed) {
  lines <- sub(" +$", "", utils::capture.output(print(m)))
  list(
    cells = trimws(unlist(m, use.names = FALSE)), column_names = names(m), leaf_numbers = rownames(m),
    rules_text = sub("\n+$", "", paste(lines, collapse = "\n"))
  )
}
