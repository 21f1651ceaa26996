# Recording what a script prints.
#
# Standard output goes to one connection. The hooks in print(), cat() and writeLines() only note
# which of its bytes each call wrote, so dispatch and the script's own sinks work as usual.

outputs <- new.env()
MAX_PRINTED_VALUE_COUNT <- 100000 # per statement

capture_outputs <- function() {
  outputs$connection <- rawConnection(raw(), "w")
  outputs$is_inside_call <- TRUE
  sink(outputs$connection)
  add_output_hook("print", quote(x), quote(list(x)))
  add_output_hook("cat", quote(list(...)), NULL)
  add_output_hook("writeLines", quote(text), NULL)
  add_package_hook("attach", add_generic_print_hook)
  hide_output_sink()
}

# The S4 generic of a package such as Matrix does not call base's print().
add_generic_print_hook <- function(package) {
  if (!isNamespaceLoaded(package) || package %in% outputs$hooked_packages || !isS4(asNamespace(package)[["print"]])) return()
  outputs$hooked_packages <- c(outputs$hooked_packages, package)
  add_output_hook("print", quote(x), quote(list(x)), package)
}

# `arguments` is evaluated first, because it may print too. `value` is the printed value in a list.
add_output_hook <- function(name, arguments, value, package = "base") {
  replace_body(package, name, function(code) bquote({
    if (!.(outputs)$is_inside_call && .(is_script_call)(.(name), environment(), parent.frame())) {
      .(arguments)
      .(enter_output_call)()
      on.exit(.(leave_output_call)(.(value)))
    }
    .(preserve_exit_handlers(code))
  }))
}

# The script can neither count, remove nor close the sink.
hide_output_sink <- function() {
  count_sinks <- sink.number
  replace_body("base", "sink.number", function(code) bquote(.(code) - (match.arg(type) == "output")))
  replace_body("base", "getAllConnections", function(code) bquote(setdiff(.(code), .(as.integer(outputs$connection)))))
  replace_body("base", "sink", function(code) bquote({
    if (is.null(file) && match.arg(type) == "output" && .(count_sinks)() == 1) {
      warning("no sink to remove")
      return(invisible())
    }
    .(code)
  }))
}

start_outputs <- function() {
  outputs$segments <- new.env()
  outputs$segment_count <- outputs$value_count <- 0
  outputs$offset <- seek.connection(outputs$connection)
  outputs$is_inside_call <- FALSE
}

# End the segment that has the bytes since the last one. An empty segment is omitted.
end_segment <- function(is_incidental, value = NULL) {
  offset <- seek.connection(outputs$connection)
  if (offset == outputs$offset) return()
  if (!is.null(value)) outputs$value_count <- outputs$value_count + 1
  if (outputs$value_count > MAX_PRINTED_VALUE_COUNT) stop("the statement prints more than 100,000 values", call. = FALSE)
  previous <- outputs$segments[[sprintf("%d", outputs$segment_count)]]
  is_continued <- !is.null(previous) && is.null(value) && is.null(previous$value) && previous$is_incidental == is_incidental
  if (!is_continued) outputs$segment_count <- outputs$segment_count + 1
  outputs$segments[[sprintf("%d", outputs$segment_count)]] <- list(
    start = if (is_continued) previous$start else outputs$offset, end = offset, is_incidental = is_incidental,
    value = if (!is.null(value)) try_snapshot(value[[1]])
  )
  outputs$offset <- offset
}

# The methods of a script's own class can fail.
try_snapshot <- function(x) tryCatch(suppressWarnings(take_snapshot(x)), error = function(error) list(kind = class(x)[1]))

enter_output_call <- function() {
  end_segment(TRUE)
  outputs$is_inside_call <- TRUE
}

leave_output_call <- function(value) {
  on.exit(outputs$is_inside_call <- FALSE)
  end_segment(FALSE, value)
}

# Print `x` as R's top level does.
print_automatically <- function(x) {
  enter_output_call()
  on.exit(leave_output_call(list(x)))
  if (isS4(x)) return(methods::show(x))
  if (is.object(x) || is.function(x)) eval(quote(base::print(x)), list(x = x), globalenv()) else print.default(x)
}

# Return the outputs since start_outputs(), each with its `text`, its snapshot or `is_incidental`.
finish_outputs <- function() {
  outputs$is_inside_call <- TRUE
  outputs$value_count <- 0
  end_segment(TRUE)
  if (!outputs$segment_count) return(list())
  bytes <- rawConnectionValue(outputs$connection)
  seek.connection(outputs$connection, 0)
  truncate.connection(outputs$connection)
  lapply(seq_len(outputs$segment_count), function(index) {
    segment <- outputs$segments[[sprintf("%d", index)]]
    list(bytes = bytes[(segment$start + 1):segment$end], value = segment$value, is_incidental = segment$is_incidental)
  })
}
