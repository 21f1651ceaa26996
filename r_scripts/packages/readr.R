# The quantities of a table from readr.

extract_readr_table <- function(m, scope, is_detailed) {
  cells <- unlist(lapply(m, as.character), use.names = FALSE)
  get_type <- function(column) if (is.object(column)) class(column)[1] else typeof(column)
  list(
    cells = ifelse(is.na(cells), "NA", paste0("<", cells, ">")), names = names(m),
    types = unname(vapply(m, get_type, ""))
  )
}
