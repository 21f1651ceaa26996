# The graphics devices of a script: whether a statement draws, and the pages as PNG files.

devices <- list2env(list(has_page = FALSE))
DEVICE_INCHES <- 7
DEVICE_RESOLUTION <- 96
SCREEN_DEVICES <- c("x11", "X11", "quartz")
MISSING_SCREEN_DEVICES <- c("windows", "win.graph") # R defines them only on Windows.
# The entries of a display list that draw nothing.
STATE_OPERATIONS <- c("C_par", "C_layout", "C_strWidth", "C_strHeight", "C_clip", "C_plot_window", "palette", "palette2")

# The default device writes its pages to `figure_directory`, or discards them if that is NULL.
configure_devices <- function(figure_directory) {
  devices$figure_directory <- figure_directory
  devices$page_counts <- integer()
  devices$closed_count <- 0
  options(device = open_default_device)
  # A script may close each device that it opened, so these open the default device instead.
  opening <- as.call(list(open_default_device))
  for (name in intersect(SCREEN_DEVICES, names(asNamespace("grDevices")))) replace_body("grDevices", name, function(code) opening)
  for (name in MISSING_SCREEN_DEVICES) assign(name, open_default_device, as.environment("Autoloads"))
}

open_default_device <- function(...) {
  if (is.null(devices$figure_directory)) {
    grDevices::pdf(NULL, DEVICE_INCHES, DEVICE_INCHES)
  } else {
    devices$page_counts <- c(devices$page_counts, 0L)
    pattern <- file.path(gsub("%", "%%", devices$figure_directory), paste0(length(devices$page_counts), "-%d.png"))
    grDevices::png(pattern, DEVICE_INCHES, DEVICE_INCHES, "in", res = DEVICE_RESOLUTION)
  }
  grDevices::dev.control("enable")
  devices$has_page <- FALSE
  invisible()
}

# Return the names of the files that were begun since the last call. A page's file exists from its start.
list_new_pages <- function() {
  names <- NULL
  for (index in devices$closed_count + seq_len(length(devices$page_counts) - devices$closed_count)) {
    while (file.exists(file.path(devices$figure_directory, name <- sprintf("%d-%d.png", index, devices$page_counts[index] + 1L)))) {
      names <- c(names, name)
      devices$page_counts[index] <- devices$page_counts[index] + 1L
    }
  }
  if (grDevices::dev.cur() == 1) devices$closed_count <- length(devices$page_counts)
  names
}

install_graphics_hooks <- function() {
  setHook("before.plot.new", function() record_new_plot(graphics::par("page")))
  setHook("before.grid.newpage", function() record_new_plot(TRUE))
}

record_new_plot <- function(starts_page) {
  if (isFALSE(devices$has_drawn)) {
    record_unannounced_drawing()
    if (!devices$has_drawn) devices$starts_page <- starts_page
    devices$has_drawn <- TRUE
  }
  devices$page_count <- devices$page_count + starts_page
}

# No hook announces a drawing that adds to a plot, nor the page that grid begins on a new device.
record_unannounced_drawing <- function() {
  if (!has_drawing_operations()) return()
  devices$has_drawn <- TRUE
  devices$starts_page <- !devices$has_page
  devices$page_count <- as.double(devices$starts_page)
}

# Enabling the display list clears it, so its length does not grow with the statements.
start_drawing_trace <- function() {
  devices$has_drawn <- devices$starts_page <- FALSE
  devices$page_count <- 0
  if (grDevices::dev.cur() > 1) grDevices::dev.control("enable") else devices$has_page <- FALSE
}

finish_drawing_trace <- function() {
  if (!devices$has_drawn) record_unannounced_drawing()
  if (devices$has_drawn) devices$has_page <- TRUE
  # A device that becomes current again must not have the operations of this statement.
  if (devices$has_drawn && grDevices::dev.cur() > 1) grDevices::dev.control("enable")
  c(has_drawn = devices$has_drawn, starts_page = devices$starts_page)
}

has_drawing_operations <- function() {
  if (grDevices::dev.cur() == 1) return(FALSE)
  for (operation in grDevices::recordPlot()[[1]]) {
    routine <- operation[[2]][[1]]
    # grid records the drawing of a grob as a call, which is no routine.
    is_drawing <- if (is.list(routine)) !routine$name %in% STATE_OPERATIONS && routine$dll[["name"]] == "graphics" else is_grid_drawing(routine)
    if (isTRUE(is_drawing)) return(TRUE)
  }
  FALSE
}

is_grid_drawing <- function(code) is.call(code) && "drawGrob" %in% all.names(code)
