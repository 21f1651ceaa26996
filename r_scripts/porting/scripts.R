# Running a user's script in the global environment, one top-level statement at a time.
#
# The results go to a file as they arise, so that a crash or a timeout loses only one statement.
# validation/porting/verify/r_replies.py reads that file.

script <- new.env()
DISABLED_FUNCTIONS <- c("install.packages", "update.packages", "remove.packages", "View", "fix", "?", "help", "help.search",
                        "help.start", "vignette", "browseVignettes", "RSiteSearch")

parse_sections <- function(text, suffix) {
  lines <- strsplit(text, "\n", fixed = TRUE)[[1]]
  if (suffix == ".r") return(list(c(list(kind = "script", line_range = c(1, length(lines))), parse_code(lines, seq_along(lines)))))
  sections <- parse_document(lines, seq_along(lines), suffix == ".qmd")
  validate_chunks(sections)
  sections
}

# Return `section` with its statements as a few long vectors, which are fast to transfer.
encode_section <- function(section) {
  collect <- function(get_part, empty) c(empty, unlist(lapply(section$statements, get_part)))
  list(
    kind = section$kind, line_range = section$line_range, text = section$text %||% "", title_block = section$title_block,
    is_r = !isFALSE(section$is_r) && is.null(section$syntax_error), condition = section$condition,
    comments = as.character(section$comments), comment_lines = as.double(section$comment_lines),
    sources = collect(function(item) item$source, character()),
    locations = collect(function(item) c(item$location, item$span %||% c(0, 0), length(item$tree$texts) / 4), double()),
    texts = collect(function(item) item$tree$texts, character()), numbers = collect(function(item) item$tree$numbers, double())
  )
}

append_reply <- function(...) {
  bytes <- serialize(list(...), NULL, version = 2)
  connection <- file(script$reply_path, "ab")
  on.exit(close(connection))
  writeBin(c(writeBin(length(bytes), raw(), endian = "big"), bytes), connection)
}

report_invalid_script <- function(error) append_reply(kind = "invalid", line = error$line, reason = conditionMessage(error))

# Parse a script whose file name ends in `suffix`, in lower case. Return whether it is valid.
load_script <- function(text, suffix, reply_path) {
  script$reply_path <- reply_path
  script$is_document <- suffix != ".r"
  script$line_count <- sum(charToRaw(text) == charToRaw("\n")) + 1
  tryCatch({
    script$sections <- parse_sections(text, suffix)
    append_reply(kind = "sections", start = 0, removed_count = 0, sections = lapply(script$sections, encode_section))
    TRUE
  }, pysml_invalid_script = function(error) {
    report_invalid_script(error)
    FALSE
  })
}

# `compared_fields` names, by class, the parts of a model that are compared.
start_script <- function(working_directory, compared_fields, figure_directory = NULL, is_rerun = FALSE) {
  script$compared_fields <- compared_fields
  script$max_inline_count <- Inf
  script$line <- 0
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  setwd(working_directory)
  script$directory <- getwd()
  options(useFancyQuotes = FALSE)
  if (is_rerun) attach(NULL, name = "pysml") # For the functions of reruns.R.
  for (name in DISABLED_FUNCTIONS) replace_body("utils", name, function(code) quote(invisible()))
  for (name in c("quit", "q")) replace_body("base", name, function(code) as.call(list(end_script, quote(status))))
  configure_devices(figure_directory)
  install_trace_hooks()
  install_source_hook()
  install_plot_hooks()
  if (!is_rerun) install_file_hooks()
  NULL
}

end_script <- function(status) {
  script$has_quit <- TRUE
  invokeRestart("pysml_quit", if (!isTRUE(status == 0)) paste("the script calls quit() with status", status))
}

trace_script_fits <- function(is_rerun, detects_fits) {
  trace_fits(function() script$line, on_model = function(fit, model, index) {
    script$model_classes <- union(script$model_classes, class(model)[1])
    register_model(model)
    if (is_rerun) fit_replacement(fit, model, index)
  })
  if (detects_fits) detect_untraced_fits()
  NULL
}

# A nonzero `seed_offset` replaces the initial seed and the script's own seeds.
run_script <- function(continues_after_error, seed_offset = 0) {
  script$continues_after_error <- continues_after_error
  script$seed_offset <- seed_offset
  script$statement_count <- 0
  script$is_stopped <- script$has_quit <- FALSE
  script$sent_data_sets <- new.env()
  capture_outputs()
  set.seed(if (seed_offset) seed_offset else 1) # A script without a seed could not be compared.
  add_detected_trees(script$sections)
  index <- 0
  tryCatch(
    while (!script$is_stopped && (index <- index + 1) <= length(script$sections)) run_section(index),
    pysml_invalid_script = report_invalid_script
  )
  try(grDevices::graphics.off(), silent = TRUE)
  texts <- unlist(lapply(script$sections, function(section) c(section$condition$texts, encode_section(section)$texts)))
  function_packages <- list_function_packages(list(texts = c(character(), texts, script$sourced_texts)))
  append_reply(kind = "end", function_packages = function_packages, untraced_fits = list_untraced_fits(),
               accessed_paths = list_accessed_paths(), passive_packages = Filter(is_passive_package, .packages()))
  NULL
}

run_section <- function(index) {
  section <- script$sections[[index]]
  if (script$is_document) enter_document_section(section)
  if (section$kind == "chunk") return(run_chunk(index))
  for (statement in section$statements) run_statement(statement)
}

# knitr gives each chunk a new device and the document's working directory.
enter_document_section <- function(section) {
  if (section$kind == "chunk" && !isTRUE(knitr::opts_knit$get("global.device"))) {
    try(grDevices::graphics.off(), silent = TRUE)
    open_default_device()
  }
  setwd(script$directory)
  try(setwd(knitr::opts_knit$get("root.dir") %||% section$directory %||% "."), silent = TRUE)
  script$globals <- NULL
}

run_chunk <- function(index) {
  chunk <- script$sections[[index]]
  children <- options <- NULL
  error_message <- evaluate_quietly({
    options <- evaluate_chunk_options(chunk)
    is_skipped <- isFALSE(options$eval)
    if (is_skipped) options$file <- Filter(file.exists, options[["file"]])
    chunk <- resolve_chunk(chunk, options)
    if (is.numeric(options$eval)) chunk$condition <- NULL
    if (!is.null(options[["child"]]) && !is_skipped) children <- parse_children(chunk, options[["child"]])
  })
  if (!is.null(error_message) && !length(chunk$statements)) stop_invalid_script(chunk$line_range[1], error_message)
  if (!identical(chunk, script$sections[[index]]) || length(children)) {
    sections <- c(list(chunk), children)
    script$sections <- append(script$sections[-index], sections, index - 1)
    append_reply(kind = "sections", start = index - 1, removed_count = 1, sections = lapply(sections, encode_section))
    add_detected_trees(sections)
  }
  is_error_expected <- isTRUE(options$error)
  eval <- if (is.null(error_message)) options$eval else FALSE
  if (!is.null(chunk$syntax_error) && !isFALSE(eval) && !is_error_expected) stop(chunk$syntax_error)
  is_selected <- select_statements(length(chunk$statements), eval)
  for (position in seq_along(chunk$statements)) {
    statement <- chunk$statements[[position]]
    statement$tree$texts <- c(statement$tree$texts, chunk$condition$texts)
    run_statement(statement, is_selected[position], is_error_expected, if (position == 1) error_message)
  }
}

# Evaluate `code` without its warnings and messages. Return the message of its error, or NULL.
evaluate_quietly <- function(code) {
  tryCatch(
    withRestarts(
      withCallingHandlers(
        {
          code
          NULL
        },
        warning = function(condition) if (getOption("warn", 0) < 2) tryInvokeRestart("muffleWarning"),
        message = function(condition) tryInvokeRestart("muffleMessage")
      ),
      pysml_quit = identity
    ),
    error = function(error) paste(conditionMessage(error), collapse = "\n")
  )
}

# `error_message` is that of the chunk's options, for a statement that does not run.
run_statement <- function(statement, is_selected = TRUE, is_error_expected = FALSE, error_message = NULL) {
  if (script$is_stopped) return()
  script$statement_count <- script$statement_count + 1
  is_run <- is_selected && !script$has_quit
  reply <- if (is_run) evaluate_statement(statement) else list(trace = list(
    error_message = error_message, function_packages = list_function_packages(statement$tree)
  ))
  if (is_error_expected) reply$trace$flags <- c(reply$trace$flags, "is_error_expected")
  do.call(append_reply, c(list(kind = "statement"), reply))
  script$is_stopped <- !is.null(reply$trace$error_message) && !is_error_expected && !script$continues_after_error
  if (is_run && script$seed_offset && grepl("set.seed", statement$source, fixed = TRUE)) {
    set.seed(script$seed_offset + script$statement_count)
    script$globals <- NULL
  }
}

evaluate_statement <- function(statement) {
  script$line <- statement$location[1]
  script$model_classes <- character()
  script$magnitude <- script$spread <- 0
  is_inline <- !is.null(statement$span)
  initial_checksum <- compute_rng_checksum()
  start_statement_trace(script$globals %||% list_globals())
  start_source_trace()
  start_outputs()
  result <- inline_text <- NULL
  error_message <- evaluate_quietly({
    result <- withVisible(eval(statement$expression, globalenv()))
    if (is_inline) inline_text <- if (result$visible) format_inline_value(result$value) else ""
    result$visible <- result$visible && !is_inline && !is_silent_update(result$value)
    if (result$visible) print_automatically(result$value)
  })
  printed <- finish_outputs()
  sourced_tree <- inline_sourced_files(statement)
  script$sourced_texts <- c(script$sourced_texts, sourced_tree$texts)
  trace <- finish_statement_trace(list(texts = c(statement$tree$texts, sourced_tree$texts)), result, error_message)
  trace$inline_text <- inline_text
  trace$data_sets <- omit_sent_contents(trace$data_sets)
  script$globals <- statement_trace$globals
  variable_names <- as.character(names(trace$variables))
  reply <- list(
    trace = trace, sourced_tree = sourced_tree, outputs = printed, pages = list_new_pages(), model_classes = script$model_classes,
    plots = take_plot_records(),
    variables = lapply(script$globals[variable_names[!startsWith(variable_names, ".")]], try_snapshot),
    numbers = c(initial_checksum, compute_rng_checksum(), RNGkind()[3] == "Rounding", script$magnitude, script$spread)
  )
  reply[lengths(reply) > 0]
}

# data.table returns a table visibly after `:=`, and suppresses the printing at R's top level.
is_silent_update <- function(value) {
  inherits(value, "data.table") && isNamespaceLoaded("data.table") && !asNamespace("data.table")$shouldPrint(value)
}

# A data set that an earlier statement used has only its name and its package.
omit_sent_contents <- function(data_sets) {
  if (length(data_sets)) lapply(data_sets, function(data_set) {
    key <- paste0(data_set$package, "::", data_set$name)
    if (identical(script$sent_data_sets[[key]], data_set)) return(data_set[c("name", "package")])
    script$sent_data_sets[[key]] <- data_set
  })
}

compute_rng_checksum <- function() {
  state <- as.double(get0(".Random.seed", globalenv(), ifnotfound = 0))
  sum(state[-1], na.rm = TRUE) %% 2^31
}
