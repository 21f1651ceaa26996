# The default graphics device, which writes each page to a PNG file in the session's directory.

figure_state <- new.env()
figure_state$directory <- file.path(getwd(), "figures")
figure_state$device_count <- 0L

open_png <- function(path, width = 7, height = 7) {
  grDevices::png(path, width, height, units = "in", res = 100)
}

open_default_device <- function(width = 7, height = 7, ...) {
  dir.create(figure_state$directory, showWarnings = FALSE)
  figure_state$device_count <- figure_state$device_count + 1L
  name <- sprintf("%06d-%%06d.png", figure_state$device_count)
  open_png(file.path(gsub("%", "%%", figure_state$directory), name), width, height)
  grDevices::dev.control("enable")
  invisible()
}

# Evaluate `expression` on the device that `open_device` opens, and then restore the current one.
with_device <- function(open_device, expression) {
  previous <- grDevices::dev.cur()
  open_device()
  temporary <- grDevices::dev.cur()
  on.exit({
    if (temporary %in% grDevices::dev.list()) grDevices::dev.off(temporary)
    if (previous %in% grDevices::dev.list()) grDevices::dev.set(previous)
  })
  expression
}

# A device writes a page only when the page ends, so the current one is replayed on another device.
render_current_page <- function(device) {
  previous <- grDevices::dev.cur()
  on.exit(grDevices::dev.set(previous))
  grDevices::dev.set(device)
  page <- grDevices::recordPlot()
  size <- grDevices::dev.size()
  path <- tempfile(fileext = ".png")
  with_device(function() open_png(gsub("%", "%%", path), size[1], size[2]), grDevices::replayPlot(page))
  path
}

# Return the PNG bytes of each page by file name. A finished page is returned only once.
collect_pages <- function() {
  patterns <- vapply(as.list(.Devices), function(name) c(attr(name, "filepath"), "")[1], "")
  pages <- list()
  for (page in list.files(figure_state$directory, full.names = TRUE)) {
    path <- page
    if (file.size(page) == 0) {
      device <- match(sub("-[0-9]+[.]png$", "-%06d.png", basename(page)), basename(patterns))
      if (is.na(device)) next
      path <- render_current_page(device)
    }
    if (file.exists(path)) pages[[basename(page)]] <- readBin(path, "raw", file.size(path))
    unlink(path)
  }
  pages
}
