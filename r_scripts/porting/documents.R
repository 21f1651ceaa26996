# R Markdown and Quarto documents as sections of prose and code. knitr's parser finds them.
#
# A section has a `kind`, its `line_range` and its `statements`. A chunk also has knitr's `options`.

QUARTO_INLINE_PATTERN <- "(?<!(^``))(?<!(\n``))`(?:r[ #]|\\{r\\} )([^`]+)\\s*`"
# An error in any other option, such as a caption, does not keep the chunk's code from running.
CODE_OPTIONS <- c("eval", "error", "engine", "code", "file", "child", "ref.label", "opts.label")
CONSTANT_NAMES <- c("T", "F", "c", ":", "-", "(", "!", "I")

# `line_numbers` has the line of the script that each of `lines` counts as.
parse_document <- function(lines, line_numbers, is_quarto) {
  if (!requireNamespace("knitr", quietly = TRUE)) {
    stop_invalid_script(NULL, 'R lacks knitr, which extracts the code of a document. In R, run: install.packages("knitr")')
  }
  knitr::knit_code$restore()
  knitr::opts_chunk$restore()
  knitr::render_markdown()
  knitr::knit_patterns$restore(knitr::all_patterns$md)
  knitr::opts_chunk$set(error = FALSE) # The default of rmarkdown and of Quarto.
  is_header <- seq_along(lines) <= count_header_lines(lines)
  body <- split_sections(lines[!is_header], line_numbers[!is_header], TRUE, is_quarto)
  if (!any(is_header)) return(body)
  fields <- read_yaml_header(lines[is_header])
  if (is_quarto) set_quarto_defaults(Filter(is.list, fields))
  header <- split_sections(lines[is_header], line_numbers[is_header], TRUE, is_quarto)
  if (!is.null(fields) && length(header) == 1) header[[1]][c("kind", "title_block")] <- list("header", list_title_block(fields))
  c(if (is.list(fields[["params"]])) list(parse_parameters(lines[is_header])), header, body)
}

count_header_lines <- function(lines) {
  delimiters <- grep("^(---|\\.\\.\\.)\\s*$", lines)
  has_header <- length(delimiters) > 1 && delimiters[1] == grep("\\S", lines)[1] && grepl("\\S", lines[delimiters[1] + 1])
  if (has_header) delimiters[2] else 0
}

# Return NULL unless `lines` are a YAML mapping between two delimiters.
read_yaml_header <- function(lines) {
  text <- paste(lines[-length(lines)], collapse = "\n")
  fields <- tryCatch(suppressWarnings(yaml::yaml.load(text, eval.expr = FALSE)), error = function(error) NULL)
  if (is.list(fields) && !is.null(names(fields))) fields
}

set_quarto_defaults <- function(fields) {
  defaults <- c(fields[["knitr"]]$opts_chunk, fields[["execute"]][intersect(c("eval", "error"), names(fields[["execute"]]))])
  if (length(defaults)) knitr::opts_chunk$set(defaults)
}

# An author can be a mapping with a `name`, and there can be several.
list_title_block <- function(fields) {
  format_field <- function(value) {
    if (is.list(value) && !is.null(names(value))) value <- value[["name"]]
    if (is.list(value)) value <- vapply(value, format_field, "")
    trimws(paste(value, collapse = ", "))
  }
  vapply(c("title", "subtitle", "author", "date"), function(name) format_field(fields[[name]]), "")
}

parse_parameters <- function(lines) {
  line <- c(grep("^[\"']?params[\"']?\\s*:", lines), 1)[1]
  parameters <- tryCatch(knitr::knit_params(lines, evaluate = FALSE), error = function(error) stop_invalid_script(line, conditionMessage(error)))
  arguments <- vapply(parameters, function(parameter) {
    paste(deparse(as.name(parameter$name), backtick = TRUE), "=", parameter$expr %||% deparse1(parameter$value))
  }, "")
  code <- strsplit(paste0("params <- list(", paste(arguments, collapse = ", "), ")"), "\n", fixed = TRUE)[[1]]
  c(list(kind = "script", line_range = c(line, line)), parse_code(code, rep(line, length(code)), FALSE))
}

# `is_own` is false for a child document.
split_sections <- function(lines, line_numbers, is_own, is_quarto) {
  if (!length(lines)) return(list())
  previous <- options(knitr.duplicate.label = "allow")
  on.exit(options(previous))
  patterns <- knitr::all_patterns$md
  blocks <- tryCatch(suppressWarnings(suppressMessages(knitr:::split_file(lines, patterns = patterns))), error = function(error) {
    sizes <- knitr:::knit_concord$get("inlines")[seq_len(max(knitr:::knit_concord$get("block") - 1, 0))]
    stop_invalid_script(line_numbers[sum(sizes) + 1], paste("knitr cannot read the chunk:", conditionMessage(error)))
  })
  sizes <- knitr:::knit_concord$get("inlines")
  if (is_quarto) patterns$inline.code <- QUARTO_INLINE_PATTERN
  unname(Map(function(block, indices) {
    section <- list(line_range = range(line_numbers[indices]), text = paste(lines[indices], collapse = "\n"))
    if (inherits(block, "inline")) return(c(section, parse_prose(lines[indices], line_numbers[indices], patterns)))
    chunk <- c(section, locate_chunk_code(block$params, lines[indices], line_numbers[indices], is_own))
    resolve_chunk(c(chunk, list(kind = "chunk", options = block$params, is_quarto = is_quarto)), evaluate_constant_options(block$params))
  }, blocks, split(seq_along(lines), rep(seq_along(sizes), sizes))))
}

# `span` is the range of an inline statement's backticks in the text of its section.
parse_prose <- function(lines, line_numbers, patterns) {
  inline <- knitr:::parse_inline(lines, patterns)
  line_starts <- cumsum(c(1, nchar(lines) + 1))
  statements <- lapply(seq_along(inline$code), function(index) {
    span <- unname(inline$location[index, ])
    start <- span[2] - nchar(inline$code[index])
    first <- findInterval(start, line_starts)
    code <- strsplit(inline$code[index], "\n", fixed = TRUE)[[1]]
    parsed <- tryCatch(parse_code(code, line_numbers[first + seq_along(code) - 1], FALSE, start - line_starts[first]),
                       pysml_invalid_script = function(error) NULL)
    lapply(parsed$statements, c, list(span = span))
  })
  list(kind = "prose", statements = do.call(c, statements))
}

# knitr removes the fences, the option comments and the indentation from a chunk's code.
locate_chunk_code <- function(options, lines, line_numbers, is_own) {
  code <- as.character(knitr::knit_code$get(options$label))
  last <- length(lines) - (length(lines) > 1 && grepl(knitr::all_patterns$md$chunk.end, lines[length(lines)]))
  indices <- last - length(code) + seq_along(code)
  has_own_code <- is_own && all(indices > 1) && all(endsWith(lines[indices], code))
  if (has_own_code) list(own_code = code, own_line_numbers = line_numbers[indices])
}

is_constant_option <- function(value) !is.language(value) || all(all.names(value) %in% CONSTANT_NAMES)

# Return the options that are known before the run.
evaluate_constant_options <- function(options) {
  options <- Filter(is_constant_option, options[intersect(names(options), setdiff(CODE_OPTIONS, c("file", "child")))])
  lapply(options, function(value) tryCatch(eval(value, baseenv()), error = function(error) NULL))
}

# Return the options of `chunk` at this point of the run, with the defaults and the option hooks.
evaluate_chunk_options <- function(chunk) {
  evaluate_options <- function(options) {
    for (name in setdiff(names(options), knitr::opts_knit$get("eval.after"))) {
      if (!is.language(options[[name]])) next
      options[name] <- list(tryCatch(eval(options[[name]], globalenv()), error = function(error) {
        if (name %in% CODE_OPTIONS) stop("the chunk option ", name, " failed: ", conditionMessage(error), call. = FALSE)
      }))
    }
    options
  }
  own <- evaluate_options(chunk$options)
  options <- evaluate_options(knitr::opts_chunk$merge(list()))
  for (label in own$opts.label) {
    template <- evaluate_options(c(knitr::opts_template$get(label), attr(knitr::knit_code$get(label), "chunk_opts")))
    options[names(template)] <- template
  }
  options[names(own)] <- own
  hooks <- knitr::opts_hooks$get()
  for (name in names(hooks)) if (!is.null(options[[name]])) options <- hooks[[name]](options)
  knitr::opts_current$restore(options)
  options
}

is_r_chunk <- function(options) identical(tolower(options[["engine"]] %||% "r"), "r")

split_labels <- function(labels) if (length(labels) == 1) trimws(strsplit(labels, "[,;]")[[1]]) else labels

# Return `chunk` with the statements that it has under the evaluated `options`.
resolve_chunk <- function(chunk, options) {
  chunk$is_r <- is_r_chunk(options)
  label <- chunk$options$label
  code <- if (!is.null(options[["file"]])) unlist(lapply(options[["file"]], read_code)) else options[["code"]]
  if (!is.null(code)) knitr::knit_code$set(structure(list(code), names = label))
  if (is.null(code)) code <- unlist(lapply(split_labels(options[["ref.label"]] %||% label), knitr::knit_code$get))
  code <- if (chunk$is_r && is.null(chunk$options[["child"]])) as.character(unlist(strsplit(sprintf("%s\n", code), "\n", fixed = TRUE)))
  expansions <- as.list(code)
  is_reference <- grepl(knitr::all_patterns$md$ref.chunk, code)
  expansions[is_reference] <- lapply(code[is_reference], knitr:::parse_chunk)
  expanded <- as.character(unlist(expansions))
  if (identical(expanded, chunk[["code"]])) return(chunk)
  is_own <- identical(code, chunk$own_code)
  line_numbers <- if (is_own) chunk$own_line_numbers else rep(chunk$line_range[1], length(code))
  parsed <- tryCatch(
    parse_code(expanded, rep(line_numbers, lengths(expansions)), rep(is_own & !is_reference, lengths(expansions)),
               if (is_own) nchar(chunk$options[["indent"]] %||% "") else 0),
    pysml_invalid_script = function(error) list(syntax_error = error)
  )
  chunk[c("statements", "comments", "comment_lines", "syntax_error")] <- NULL
  chunk$code <- expanded
  condition <- chunk$options[["eval"]]
  if (is.expression(condition)) condition <- condition[[length(condition)]] # From `!expr` in YAML.
  if (!is_constant_option(condition)) chunk$condition <- flatten_expression(condition, chunk$line_range[1])
  c(chunk, parsed)
}

# Raise the first syntax error in a chunk that is certain to run.
validate_chunks <- function(sections) {
  for (section in Filter(function(section) section$kind == "chunk", sections)) {
    options <- knitr::opts_chunk$merge(section$options)
    is_certain <- isTRUE(options$eval) && isFALSE(options$error) && is.null(options$opts.label)
    if (is_certain && !is.null(section$syntax_error)) stop(section$syntax_error)
    if (grepl("(?s)opts_(chunk|hooks).*\\b(eval|error|engine)\\b", section$text, perl = TRUE)) break
  }
}

# Return the sections of the child documents of `chunk`, which all count as its first line.
parse_children <- function(chunk, paths) {
  do.call(c, lapply(split_labels(paths), function(path) {
    if (!file.exists(path)) stop("the child document ", path, " does not exist", call. = FALSE)
    lines <- read_code(path)
    lines <- lines[seq_along(lines) > count_header_lines(lines)]
    sections <- split_sections(lines, rep(chunk$line_range[1], length(lines)), FALSE, chunk$is_quarto)
    lapply(sections, c, list(directory = normalizePath(dirname(path))))
  }))
}

# Return whether each statement runs. A numeric `eval` selects statements by index.
select_statements <- function(count, eval) {
  if (is.numeric(eval)) seq_len(count) %in% seq_len(count)[eval] else rep(!isFALSE(eval), count)
}

format_inline_value <- function(value) {
  text <- knitr::knit_print(value, inline = TRUE)
  if (inherits(text, "knit_asis")) text <- as.character(text)
  if (length(text)) paste(knitr::knit_hooks$get("inline")(text), collapse = "") else ""
}
