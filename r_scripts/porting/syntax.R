# R's parse of a script, in the flat form that validation/porting/frontend/parsing.py reads.

MAX_NESTING_DEPTH <- 150
SPECIAL_CONSTANTS <- c(double = "NA_real_", integer = "NA_integer_", character = "NA_character_")

stop_invalid_script <- function(line, reason) {
  stop(errorCondition(reason, line = line, class = "pysml_invalid_script"))
}

# Parse the lines `code`. `line_numbers` has the line of the script that each of them counts as, and
# `is_own` whether it is the text of that line. The code begins after `indent` characters.
parse_code <- function(code, line_numbers, is_own = TRUE, indent = 0) {
  source_file <- srcfilecopy("<text>", code)
  source_file$line_numbers <- line_numbers
  previous <- options(keep.parse.data = TRUE)
  on.exit(options(previous))
  expressions <- tryCatch(
    suppressWarnings(parse(text = c(code, ""), srcfile = source_file, keep.source = TRUE, encoding = "UTF-8")),
    error = function(error) stop_syntax_error(conditionMessage(error), line_numbers)
  )
  statements <- Map(function(expression, reference) build_statement(expression, reference, indent),
                    as.list(expressions), attr(expressions, "srcref"))
  tokens <- if (any(grepl("#", code, fixed = TRUE))) utils::getParseData(source_file)
  is_comment <- tokens$token == "COMMENT" & rep_len(is_own, length(code))[tokens$line1]
  list(statements = statements, comment_lines = line_numbers[tokens$line1[is_comment]], comments = tokens$text[is_comment])
}

# R's message has the location as a prefix, as a suffix, or in words.
stop_syntax_error <- function(message, line_numbers) {
  reason <- strsplit(message, "\n", fixed = TRUE)[[1]][1]
  location <- regmatches(reason, regexec("(?:<\\w+>:|line )(\\d+)", reason, perl = TRUE))[[1]]
  index <- min(max(as.integer(location[2]), 1, na.rm = TRUE), length(line_numbers))
  stop_invalid_script(line_numbers[index], gsub("^<\\w+>:\\d+:\\d+: | \\(<\\w+>:\\d+:\\d+\\)| (at|on) line \\d+", "", reason))
}

# Return the first and the last line in the script of a source reference.
get_line_range <- function(reference) attr(reference, "srcfile")$line_numbers[reference[7:8]]

# A source reference counts characters, with tab stops at multiples of 8.
get_source_text <- function(reference) {
  lines <- attr(reference, "srcfile")$lines[reference[7]:reference[8]]
  last <- length(lines)
  lines[last] <- substr(lines[last], 1, find_character_index(lines[last], reference[6]))
  lines[1] <- substr(lines[1], find_character_index(lines[1], reference[5]), nchar(lines[1]))
  paste(lines, collapse = "\n")
}

find_character_index <- function(line, column) {
  if (!grepl("\t", line, fixed = TRUE)) return(column)
  advance <- function(previous, code) if (code == 9) (previous %/% 8 + 1) * 8 else previous + 1
  sum(Reduce(advance, utf8ToInt(line), 0, accumulate = TRUE)[-1] <= column)
}

build_statement <- function(expression, reference, indent) {
  lines <- get_line_range(reference)
  column <- indent + find_character_index(attr(reference, "srcfile")$lines[reference[7]], reference[5])
  list(expression = expression, source = get_source_text(reference), location = c(lines, column),
       tree = flatten_expression(expression, lines[1]))
}

# Return the nodes of `expression` in postorder, as the columns of two matrices.
#
# `texts` has the kind, the name or string, the keyword, and the text of a function definition or
# the path of an inlined file.
# `numbers` has the value or the number of arguments, and the line range of a statement in braces.
flatten_expression <- function(expression, line) {
  texts <- character()
  numbers <- double()
  count <- 0
  add_node <- function(kind, text, number, keyword, reference, definition = "") {
    texts[4 * count + 1:4] <<- c(kind, text, keyword, definition)
    numbers[3 * count + 1:3] <<- c(number, if (is.null(reference)) c(0, 0) else get_line_range(reference))
    count <<- count + 1
  }
  visit <- function(x, keyword, reference, depth) {
    if (is.symbol(x)) return(add_node("name", as.character(x), 0, keyword, reference))
    if (!is.call(x)) x <- spell_out_constant(x)
    if (is_qualified_name(x)) return(add_node("verbatim", format_qualified_name(x), 0, keyword, reference))
    if (!is.call(x)) return(do.call(add_node, c(describe_constant(x), list(keyword, reference))))
    if (depth > MAX_NESTING_DEPTH) stop_invalid_script(line, paste("the statement nests more than", MAX_NESTING_DEPTH, "levels deep"))
    call <- normalize_call(x)
    keywords <- names(call$arguments)
    references <- if (call$name == "{") attr(x, "srcref")[-1]
    for (index in seq_along(call$arguments)) {
      visit(call$arguments[[index]], if (is.null(keywords)) "" else keywords[index], references[[index]], depth + 1)
    }
    add_node("call", call$name, length(call$arguments), keyword, reference, call$definition)
  }
  visit(expression, "", NULL, 1)
  list(texts = texts, numbers = numbers)
}

# Return the names of the nodes with one of the `kinds` in the result of flatten_expression().
list_node_names <- function(tree, kinds) {
  texts <- matrix(tree$texts, 4)
  names <- unique(texts[2, texts[1, ] %in% kinds])
  names[nzchar(names) & nchar(names, "bytes") < 1000]
}

is_qualified_name <- function(x) {
  is.call(x) && length(x) == 3 && is.symbol(x[[1]]) && as.character(x[[1]]) %in% c("::", ":::") &&
    !is.call(x[[2]]) && !is.call(x[[3]])
}

format_qualified_name <- function(x) paste0(as.character(x[[2]]), as.character(x[[1]]), as.character(x[[3]]))

# Return a call for a literal that has no node.
spell_out_constant <- function(x) {
  if (is.complex(x)) {
    texts <- sprintf(c("0+%.15gi", "0+%.17gi"), Im(x))
    return(call("as.complex", if (is.na(x)) NA_character_ else texts[match(x, as.complex(texts), 2)]))
  }
  if (!is.character(x) || validUTF8(x)) return(x)
  call("rawToChar", call("as.raw", as.call(c(quote(c), as.list(as.double(charToRaw(x)))))))
}

describe_constant <- function(x) {
  if (is.null(x)) return(list("NULL", "", 0))
  if (is.nan(x)) return(list("verbatim", "NaN", 0))
  if (is.na(x)) return(if (is.logical(x)) list("double", "", NaN) else list("name", SPECIAL_CONSTANTS[[typeof(x)]], 0))
  if (is.character(x)) list("character", x, 0) else list(typeof(x), "", x)
}

normalize_call <- function(x) {
  callee <- x[[1]]
  name <- if (is.symbol(callee)) as.character(callee) else if (is_qualified_name(callee)) format_qualified_name(callee) else ""
  arguments <- as.list(x)
  if (nzchar(name)) arguments <- arguments[-1]
  if (name == "function" && length(x) == 4 && inherits(x[[4]], "srcref")) {
    return(list(name = name, arguments = c(as.list(x[[2]]), arguments[2]), definition = get_source_text(x[[4]])))
  }
  if (length(arguments) == 2) {
    if (name == "=") name <- "<-"
    index <- switch(name, `<-` = , `<<-` = 1, `$` = , `@` = 2, 0)
    if (index && is_symbol_text(arguments[[index]])) arguments[[index]] <- as.name(arguments[[index]])
  }
  list(name = name, arguments = arguments, definition = c(attr(x, "path", exact = TRUE), "")[1])
}

is_symbol_text <- function(x) is.character(x) && !is.na(x) && nzchar(x) && validUTF8(x)
