# The files that a top-level source() call runs, as part of that statement's syntax tree.

sourcing <- new.env()

install_source_hook <- function() {
  replace_body("base", "source", function(code) bquote({
    if (!missing(file) && .(is_script_call)("source", environment(), parent.frame())) {
      .(enter_source_call)(sys.call(), environment(), file, local, chdir)
    }
    .(code)
  }))
}

start_source_trace <- function() sourcing$root <- new.env()

# A file is read before it runs, because it may change the working directory.
enter_source_call <- function(call, frame, file, local, changes_directory) {
  is_global <- is.logical(local) || identical(local, globalenv())
  is_readable <- is.character(file) && length(file) == 1 && utils::file_test("-f", file)
  attributes(call) <- NULL
  record <- list2env(list(call = call, frame = frame))
  if (is_readable) record$code <- tryCatch(read_code(file), error = function(error) NULL)
  if (is_readable) record$path <- to_script_path(to_absolute_path(path.expand(file)))
  record$is_inlined <- is_global && !isTRUE(changes_directory) && !is.null(record$code)
  tryCatch(add_detected_trees(list(parse_code(as.character(record$code), seq_along(record$code)))),
           pysml_invalid_script = function(error) NULL) # source() itself reports a syntax error.
  frames <- sys.frames()
  is_running <- function(other) !is.null(Find(function(item) identical(item, other$frame), frames))
  sourcing$stack <- Filter(is_running, sourcing$stack)
  parent <- if (length(sourcing$stack)) sourcing$stack[[length(sourcing$stack)]] else sourcing$root
  parent$children <- c(parent$children, record)
  sourcing$stack <- c(sourcing$stack, record)
}

read_code <- function(path) {
  lines <- suppressWarnings(readLines(path, encoding = "UTF-8"))
  sub("^\ufeff", "", if (all(validUTF8(lines))) lines else iconv(lines, "latin1", "UTF-8"))
}

# Return the tree of the `statement` that has just run with its files inlined, or NULL if it has none.
#
# The tree also has the files' `lines`, which are numbered on from the script's, and their comments.
inline_sourced_files <- function(statement) {
  if (is.null(sourcing$root$children)) return(NULL)
  sourcing$appendix <- list(first_line = script$line_count + 1, lines = character(), comment_lines = double(), comments = character())
  tryCatch({
    expression <- inline_source_call(statement$expression, sourcing$root)
    if (!identical(expression, statement$expression)) c(flatten_expression(expression, statement$location[1]), sourcing$appendix)
  }, pysml_invalid_script = function(error) NULL)
}

inline_source_call <- function(expression, parent) {
  if (!is.call(expression) || !deparse(expression[[1]])[1] %in% c("source", "base::source")) return(expression)
  index <- Position(function(child) identical(child$call, expression), parent$children)
  if (is.na(index)) return(expression)
  record <- parent$children[[index]]
  parent$children[[index]] <- NULL
  if (!record$is_inlined) return(expression)
  parsed <- append_sourced_code(record$code)
  statements <- lapply(parsed$statements, function(statement) inline_source_call(statement$expression, record))
  block <- as.call(c(quote(`{`), statements))
  build_reference <- function(statement) {
    source_file <- srcfilecopy("<text>", "")
    source_file$line_numbers <- statement$location[1:2]
    srcref(source_file, c(1L, 1L, 2L, 1L))
  }
  attr(block, "srcref") <- c(list(NULL), lapply(parsed$statements, build_reference))
  attr(block, "path") <- record$path
  call("invisible", block)
}

# Parse the lines `code`. An opening brace separates their first comment from the previous file.
append_sourced_code <- function(code) {
  line_numbers <- script$line_count + 1 + seq_len(length(code) + 1)
  script$line_count <- script$line_count + 1 + length(code)
  parsed <- parse_code(code, line_numbers)
  added <- list(lines = c("{", code), comment_lines = parsed$comment_lines, comments = parsed$comments)
  sourcing$appendix[names(added)] <- Map(c, sourcing$appendix[names(added)], added)
  parsed
}
