# The facts about one top-level statement, for validation/porting/frontend/trace.py.
#
# Call install_trace_hooks() once, then start_statement_trace() and finish_statement_trace() around
# each statement, which runs in the global environment.

statement_trace <- new.env()
MAX_DESCRIPTION_DEPTH <- 6
MAX_TABLE_COUNT <- 10
MAX_OBJECT_FIELD_COUNT <- 100
TABLE_READERS <- c("read.table", "read.csv", "read.csv2", "read.delim", "read.delim2")
READR_TABLE_READERS <- c("read_table", "read_csv", "read_csv2", "read_delim", "read_tsv")

# `facts` has is_data, length, has_names, has_missing, minimum, maximum, and then the dimensions.
describe_value <- function(x, depth = 1) {
  is_frame <- is.data.frame(x) && is.list(x)
  is_atomic <- is.atomic(x) && !is.null(x)
  type <- if (!is_atomic) typeof(x) else if (is.factor(x)) "factor" else if (inherits(x, "Date")) "Date" else typeof(x)
  is_number <- type == "double" || type == "integer"
  finite <- if (is_number) unclass(x)[is.finite(unclass(x))]
  has_missing <- !is_atomic || anyNA(unclass(x)) || ((is.double(x) || is.complex(x)) && !all(is.finite(unclass(x))))
  element_names <- attr(x, "names", exact = TRUE)
  has_names <- if (is_frame) is.character(.row_names_info(x, 0L)) else !is.null(element_names) || !is.null(attr(x, "dimnames"))
  dim <- if (is_frame) c(.row_names_info(x, 2L), length(unclass(x))) else if (is.array(x)) attr(x, "dim")
  size <- if (is.object(x)) tryCatch(length(x), error = function(error) 0) else length(x)
  description <- list(
    classes = c(type, class(x)),
    facts = as.double(c(is_plain_data(x), size, has_names, has_missing, if (length(finite)) range(finite) else c(-Inf, Inf), dim))
  )
  if (type == "factor") description$levels <- as.character(attr(x, "levels"))
  if (inherits(x, "grouped_df")) {
    description$group_names <- head(names(attr(x, "groups")), -1)
    if (isFALSE(attr(attr(x, "groups"), ".drop"))) description$keeps_empty_groups <- TRUE
  }
  has_described_parts <- is_frame || !is.object(x) || (depth == 1 && length(element_names) <= MAX_OBJECT_FIELD_COUNT)
  if (type == "list" && has_described_parts && !is.null(element_names) && depth < MAX_DESCRIPTION_DEPTH) {
    is_named <- !is.na(element_names) & nzchar(element_names) & !duplicated(element_names)
    # Only the fields of an object are described, not their own parts.
    part_depth <- if (is.object(x) && !is_frame) MAX_DESCRIPTION_DEPTH else depth + 1
    description$parts <- lapply(unclass(x)[is_named], describe_element, part_depth)
  }
  description
}

# An element of a list can be the missing argument.
describe_element <- function(x, depth) describe_value(if (identical(x, quote(expr = ))) quote(missing) else x, depth)

install_trace_hooks <- function() {
  if (isTRUE(statement_trace$is_installed)) return(invisible())
  statement_trace$is_installed <- TRUE
  for (name in TABLE_READERS) add_script_call_hooks("utils", name, record_table)
  add_package_hook("onLoad", add_readr_hooks)
  add_script_call_hooks("utils", "data", record_loaded_data, enter = remember_globals)
  add_script_call_hooks("base", "attach", function(frame, value) {
    if (is.environment(value)) statement_trace$attached_names <- union(statement_trace$attached_names, ls(value, all.names = TRUE))
  })
  add_lazy_name <- function(name) statement_trace$lazy_names <- c(statement_trace$lazy_names, as.character(name))
  add_script_call_hooks("base", "delayedAssign", function(frame, value) add_lazy_name(frame$x))
  add_script_call_hooks("base", "makeActiveBinding", function(frame, value) add_lazy_name(frame$sym))
  add_package_hook("attach", record_attached_package)
  install_graphics_hooks()
}

# Other packages name the event too, while readr is still being loaded or after that.
add_readr_hooks <- function(package) {
  if (package != "readr" || isTRUE(statement_trace$has_readr_hooks) || !isNamespaceLoaded(package)) return()
  if (!environmentIsLocked(asNamespace(package))) return()
  statement_trace$has_readr_hooks <- TRUE
  for (name in READR_TABLE_READERS) add_script_call_hooks(package, name, record_table)
}

# Call `hook(package)` after the `event` of any package, when R looks up that package's hooks.
add_package_hook <- function(event, hook) {
  replace_body("base", "packageEvent", function(code) bquote({
    if (identical(event, .(event))) .(hook)(pkgname)
    .(code)
  }))
}

# Call `enter(frame)` and `leave(frame, value)` around each call of `name` by the script's own code.
add_script_call_hooks <- function(package, name, leave, enter = function(frame) NULL) {
  force(name)
  force(enter)
  on_entry <- function(frame, caller) {
    is_reported <- is_script_call(name, frame, caller)
    if (is_reported) enter(frame)
    is_reported
  }
  instrument_function(package, name, on_entry, leave)
}

# A call is the script's if the script's code made it, or passed the function to lapply() or the like.
is_script_call <- function(name, frame, caller) {
  origin <- topenv(caller, NULL)
  if (!is_forwarding(origin)) return(identical(origin, globalenv()))
  frames <- sys.frames()
  number <- Position(function(other) identical(other, frame), frames, right = TRUE)
  if (identical(sys.call(number)[[1]], as.name(name))) return(FALSE)
  parents <- sys.parents()
  while (parents[number] > 0 && parents[number] < number) {
    number <- parents[number]
    origin <- topenv(frames[[number]], NULL)
    if (!is_forwarding(origin)) return(identical(origin, globalenv()))
  }
  TRUE
}

is_forwarding <- function(origin) isNamespace(origin) && environmentName(origin) %in% c("base", "purrr")

record_table <- function(frame, value) {
  count <- length(statement_trace$tables)
  if (!is.null(value) && count < MAX_TABLE_COUNT) statement_trace$tables[[count + 1]] <- describe_value(value)
}

# A package also names the event to set a hook for another package.
record_attached_package <- function(package) {
  if (!paste0("package:", package) %in% setdiff(search(), statement_trace$initial_search_path)) return()
  is_library <- vapply(seq_len(sys.nframe()), function(number) identical(sys.function(number), library), NA)
  if (sum(is_library) == 1) statement_trace$attached_packages <- c(statement_trace$attached_packages, package)
}

# Attaching such a package only makes its own names visible.
is_passive_package <- function(package) {
  if (package == "base" || !isNamespaceLoaded(package)) return(FALSE)
  has_s3_methods <- nrow(getNamespaceInfo(package, "S3methods")) > 0
  has_s4_methods <- any(startsWith(names(asNamespace(package)), ".__T__"))
  has_hook <- any(c(".onLoad", ".onAttach") %in% names(asNamespace(package)))
  !(has_s3_methods || has_s4_methods || has_hook || length(as.environment(paste0("package:", package))$.Depends))
}

remember_globals <- function(frame) statement_trace$globals_before_data <- list_globals()

# data() returns the names of the sets, but a set can have several variables.
record_loaded_data <- function(frame, sets) {
  if (!is.character(sets) || !is.environment(frame$envir)) return()
  changed_names <- list_changed_names(list_globals(), statement_trace$globals_before_data)
  packages <- if (is.character(frame$package)) frame$package else .packages()
  for (package in packages) {
    index_path <- system.file("Meta", "data.rds", package = package)
    items <- if (nzchar(index_path)) readRDS(index_path)[, 1]
    item_names <- sub(" \\(.*", "", items)
    is_loaded <- item_names %in% changed_names | sub(".* \\((.*)\\)$", "\\1", items) %in% sets
    for (name in setdiff(intersect(item_names[is_loaded], names(frame$envir)), names(statement_trace$data_sets))) {
      statement_trace$data_sets[[name]] <- describe_data_set(name, package, frame$envir[[name]])
    }
  }
}

describe_data_set <- function(name, package, value) {
  key <- paste0(package, "::", name)
  if (!is.null(known <- statement_trace$known_data_sets[[key]]) && identical(known$value, value)) return(known$data_set)
  data_set <- list(name = name, package = package, description = describe_value(value))
  if (is_plain_data(value)) {
    path <- tempfile()
    on.exit(unlink(path))
    saveRDS(value, path, version = 2)
    data_set$content <- readBin(path, "raw", file.size(path))
  }
  statement_trace$known_data_sets[[key]] <- list(value = value, data_set = data_set)
  data_set
}

# Reading a delayed or active binding would run the script's code, so those are omitted.
list_globals <- function() {
  if (is.null(statement_trace$lazy_names)) return(as.list.environment(globalenv(), all.names = TRUE))
  mget(setdiff(names(globalenv()), statement_trace$lazy_names), globalenv())
}

# identical() returns at once for the same object, so bisection needs few calls for many variables.
list_changed_names <- function(current, previous) {
  indices <- match(names(current), names(previous))
  is_old <- !is.na(indices)
  bisect <- function(new, old) {
    if (identical(new, old)) return(NULL)
    if (length(new) == 1) return(names(new))
    half <- seq_len(length(new) %/% 2)
    c(bisect(new[half], old[half]), bisect(new[-half], old[-half]))
  }
  changed <- c(character(), names(current)[!is_old], if (any(is_old)) bisect(current[is_old], previous[indices[is_old]]))
  sort.int(enc2utf8(changed), method = "radix")
}

# A package's S4 generic for a function such as mean() calls that function for ordinary data.
is_derived_generic <- function(x) {
  isS4(x) && inherits(x, "standardGeneric") && inherits(x@default, "derivedDefaultMethod") &&
    x@package %in% c("base", "stats", "utils", "graphics")
}

# Return the first attached package that has `name` as a function, and the first that has it as data.
# Each is NA if there is none, and the second also if any other binding precedes it.
find_packages <- function(name) {
  if (!is.null(packages <- statement_trace$packages_by_name[[name]])) return(packages)
  packages <- c(NA_character_, NA_character_)
  is_first <- TRUE
  for (index in seq_along(statement_trace$search_path)[-1]) {
    environment <- as.environment(index)
    if (!exists(name, environment, inherits = FALSE)) next
    entry <- statement_trace$search_path[index]
    value <- tryCatch(environment[[name]], error = function(error) NULL)
    is_function <- is.function(value)
    if (is_derived_generic(value)) next
    if (startsWith(entry, "package:") && (is_function || is_first)) packages[2 - is_function] <- substring(entry, 9)
    if (!is.na(packages[1])) break
    is_first <- FALSE
  }
  if (name %in% MISSING_SCREEN_DEVICES && is.na(packages[1])) packages[1] <- "grDevices"
  statement_trace$packages_by_name[[name]] <- packages
}

# Return a matrix with the result of find_packages() for each of `names` as a column.
look_up_names <- function(names) {
  if (!identical(search_path <- search(), statement_trace$search_path)) {
    statement_trace$search_path <- search_path
    statement_trace$packages_by_name <- new.env()
  }
  vapply(names[!grepl("^\\.\\.(\\.|[0-9]+)$", names)], find_packages, c("", ""))
}

# Strings count, because match.fun() accepts them, and so does `f<-` for each call of `f`.
list_function_packages <- function(tree) {
  names <- c(list_node_names(tree, c("call", "name", "character")), sprintf("%s<-", list_node_names(tree, "call")))
  packages <- look_up_names(unique(names))
  is_function <- !is.na(packages[1, ])
  as.character(rbind(colnames(packages)[is_function], packages[1, is_function]))
}

list_data_sets <- function(tree) {
  data_sets <- statement_trace$data_sets
  packages <- look_up_names(list_node_names(tree, "name"))
  for (name in colnames(packages)[!is.na(packages[2, ])]) {
    if (name %in% c(names(statement_trace$globals), names(data_sets))) next
    data_sets[[name]] <- describe_data_set(name, packages[2, name], as.environment(paste0("package:", packages[2, name]))[[name]])
  }
  for (name in setdiff(list_node_names(tree, "verbatim"), "NaN")) {
    parts <- regmatches(name, regexec("^(.+?)(:::?)(.+)$", name, perl = TRUE))[[1]]
    # Loading a namespace could change what the script does.
    if (!length(parts) || !isNamespaceLoaded(parts[2])) next
    value <- tryCatch(do.call(parts[3], list(parts[2], parts[4])), error = function(error) identity)
    if (!is.function(value)) data_sets[[name]] <- describe_data_set(parts[4], parts[2], value)
  }
  data_sets
}

# `globals` is the result of list_globals(), if the caller has it.
start_statement_trace <- function(globals = list_globals()) {
  statement_trace$globals <- globals
  statement_trace$initial_search_path <- search()
  statement_trace$tables <- statement_trace$data_sets <- list()
  statement_trace$attached_names <- statement_trace$attached_packages <- NULL
  start_drawing_trace()
}

# `tree` is the statement's result of flatten_expression(). `result` is its result of withVisible(),
# or NULL after an error. Empty and false fields are omitted.
finish_statement_trace <- function(tree, result, error_message = NULL) {
  force(result)
  globals <- list_globals()
  changed_names <- list_changed_names(globals, statement_trace$globals)
  # The methods package stores its metadata in the global environment.
  changed_names <- changed_names[changed_names != ".Random.seed" & !startsWith(changed_names, ".__")]
  flags <- c(
    has_run = TRUE, is_visible = isTRUE(result$visible), finish_drawing_trace(),
    has_random_draws = !identical(globals[[".Random.seed"]], statement_trace$globals[[".Random.seed"]])
  )
  is_value_of_variable <- length(changed_names) == 1 && !is.null(result) && identical(result$value, globals[[changed_names]])
  trace <- list(
    flags = c(names(flags)[flags], if (is_value_of_variable) "is_value_of_variable"), error_message = error_message,
    function_packages = list_function_packages(tree), data_sets = list_data_sets(tree),
    variables = lapply(globals[changed_names], describe_element, 1),
    value = if (!is.null(result) && !is_value_of_variable) describe_element(result$value, 1),
    tables = statement_trace$tables, attached_names = statement_trace$attached_names,
    attached_packages = unique(statement_trace$attached_packages), page_count = if (devices$page_count) devices$page_count
  )
  statement_trace$globals <- globals
  trace[lengths(trace) > 0]
}
