# The files and directories that a script accesses, so that a port can take them along.

accessed_files <- new.env()
# By function, its paths. A reader in compiled code checks or expands its path with one of these.
PATH_ARGUMENTS <- list(
  file = quote(description), gzfile = quote(description), bzfile = quote(description), xzfile = quote(description),
  unz = quote(description), file.exists = quote(c(...)), file.info = quote(c(...)), normalizePath = quote(path),
  path.expand = quote(path), setwd = quote(dir)
)

install_file_hooks <- function() {
  accessed_files$paths <- new.env()
  accessed_files$ignored_prefixes <- paste0(c(.libPaths(), R.home(), tempdir()), "/")
  for (name in names(PATH_ARGUMENTS)) replace_body("base", name, function(code) bquote({
    .(record_paths)(.(PATH_ARGUMENTS[[name]]))
    .(code)
  }))
}

record_paths <- function(paths) {
  if (!is.character(paths)) return()
  for (path in paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 1000 & validUTF8(paths)]) {
    if (!any(startsWith(path, accessed_files$ignored_prefixes))) accessed_files$paths[[to_absolute_path(path)]] <- TRUE
  }
}

# Symbolic links stay unresolved, because a copy must have the path that the script uses.
to_absolute_path <- function(path) if (grepl("^(/|[A-Za-z]:)", path) || is.null(getwd())) path else paste0(getwd(), "/", path)

# Return the absolute `path` relative to the script's directory, which may be a temporary copy.
to_script_path <- function(path) {
  parts <- strsplit(c(path, script$directory), "/", fixed = TRUE)
  indices <- seq_len(min(lengths(parts)))
  shared_count <- sum(cumprod(parts[[1]][indices] == parts[[2]][indices]))
  paste(c(".", rep("..", length(parts[[2]]) - shared_count), parts[[1]][seq_along(parts[[1]]) > shared_count]), collapse = "/")
}

list_accessed_paths <- function() unname(vapply(as.character(names(accessed_files$paths)), to_script_path, ""))
