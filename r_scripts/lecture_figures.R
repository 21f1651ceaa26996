# R's own figures for the first page of the report.

# Evaluate `drawing` on a PNG device. Return the file's bytes, and the values of `summary`.
render_lecture <- function(drawing, summary, width, height, resolution) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  grDevices::png(path, width, height, res = resolution)
  graphics::par(mar = c(4.1, 4.1, 2.1, 1.1))
  tryCatch(drawing, finally = grDevices::dev.off())
  list(png = as.integer(readBin(path, "raw", file.size(path))), summary = as.double(summary))
}

extract_lecture <- function(rendered, scope, is_detailed) rendered
