# The layer data of each ggplot that a script draws or saves, for validation/porting/verify/plot_data.py.

plots <- new.env()
MAX_PLOT_COUNT <- 50 # per statement
SCALED_AESTHETICS <- c("colour", "fill", "alpha", "size", "linewidth")
PARTITION_AESTHETICS <- c("group", "colour", "fill", "shape", "linetype")
COMPUTED_COLUMNS <- c("count", "density", "se", "level", "violinwidth", "xmin_final", "xmax_final", "ymin_final", "ymax_final")
MAX_PERTURBED_BUILD_COUNT <- 12

install_plot_hooks <- function() {
  if (isNamespaceLoaded("ggplot2")) instrument_ggplot() else setHook(packageEvent("ggplot2", "onLoad"), instrument_ggplot)
}

# Every way to draw or save a plot converts its built form to a table of grobs.
instrument_ggplot <- function(...) {
  scales <- asNamespace("ggplot2")$ScalesList
  map_scales <- get("map_df", envir = scales)
  # A gradient's colors are rounded, so the values before this mapping are compared.
  scales$map_df <- function(self, df) {
    is_scaled <- names(df) %in% SCALED_AESTHETICS & vapply(df, is.numeric, NA)
    plots$unmapped <- c(plots$unmapped, list(as.list(df)[is_scaled]))
    map_scales(self, df)
  }
  replace_body("ggplot2", "ggplot_gtable", function(code) bquote({
    .(record_plot)(data)
    .(code)
  }))
}

record_plot <- function(built) {
  force(built)
  if (length(plots$records) < MAX_PLOT_COUNT) {
    record <- tryCatch(describe_plot(built), error = function(error) list(error_message = conditionMessage(error)))
    plots$records <- c(plots$records, list(record))
  }
  plots$unmapped <- NULL
}

# Return the plots since the last call.
take_plot_records <- function() {
  on.exit(plots$records <- plots$unmapped <- NULL)
  plots$records
}

describe_plot <- function(built) {
  is_mapped <- built$plot$scales$non_position_scales()$n() > 0
  unmapped <- utils::tail(plots$unmapped, length(built$data))
  layout <- built$layout$layout
  layers <- lapply(seq_along(built$data), function(index) {
    describe_layer(built, index, if (is_mapped) unmapped[[index]] else list())
  })
  list(panel_cells = as.double(c(layout$ROW, layout$COL)), layers = layers)
}

describe_layer <- function(built, index, unmapped) {
  layer <- built$plot$layers[[index]]
  data <- as.list(built$data[[index]])
  names(unmapped) <- sub("linewidth", "size", names(unmapped))
  numbers <- c(lapply(data[intersect(list_drawn_columns(layer$geom), names(data))], convert_to_numbers), unmapped)
  # matplotlib measures times in days.
  for (axis in c("x", "y")) {
    is_time <- inherits(built$layout[[paste0("panel_scales_", axis)]][[1]], "ScaleContinuousDatetime") & startsWith(as.character(names(numbers)), axis)
    numbers[is_time] <- lapply(numbers[is_time], `/`, 86400)
  }
  partitions <- lapply(data[setdiff(intersect(PARTITION_AESTHETICS, names(data)), names(unmapped))], function(x) as.double(match(x, unique(x))))
  if (!is.null(data$group)) partitions$group <- as.double(as.integer(factor(data$group)))
  # A violin has further rows for its quantiles, which it does not draw by default.
  is_kept <- if (inherits(layer$geom, "GeomViolin") && !is.null(data$quantile)) is.na(data$quantile) else TRUE
  select_rows <- function(columns) lapply(columns, `[`, is_kept)
  list(
    geoms = class(layer$geom), numbers = select_rows(numbers), partitions = select_rows(partitions),
    labels = if (inherits(layer$geom, c("GeomText", "GeomLabel", "GeomTextRepel", "GeomLabelRepel"))) escape_invalid_bytes(as.character(data$label)),
    movement = measure_curve_movement(built$plot, index)
  )
}

convert_to_numbers <- function(column) suppressWarnings(as.double(unclass(column)))

list_drawn_columns <- function(geom) {
  has_extents <- inherits(geom, c("GeomRect", "GeomRaster", "GeomErrorbar", "GeomCrossbar", "GeomBoxplot", "GeomViolin"))
  extents <- if (has_extents) c("xmin", "xmax", "ymin", "ymax") else if (inherits(geom, c("GeomArea", "GeomSmooth"))) c("ymin", "ymax")
  names <- c("PANEL", unlist(strsplit(geom$required_aes, "|", fixed = TRUE)), extents, COMPUTED_COLUMNS)
  if (inherits(geom, "GeomRug")) names <- c(names, "x", "y")
  if (inherits(geom, "GeomViolin")) names <- setdiff(names, c("ymin", "ymax"))
  setdiff(names, c("label", "width", "height"))
}

# Rounding error decides a part of the penalty of mgcv's basis "cs". Return how far R's own curve
# and band move if x is perturbed in its last bits, or 0 for any other layer.
measure_curve_movement <- function(plot, index) {
  layer <- plot$layers[[index]]
  if (!inherits(layer$stat, "StatSmooth") || !any(grepl('"cs"', deparse(layer$computed_stat_params$formula)))) return(0)
  random_state <- globalenv()$.Random.seed
  build_curve <- function(count) {
    on.exit(restore_random_state(random_state))
    perturb_positions <- function(data, params) replace(data, "x", list(data$x * (1 + count * 2^-50)))
    plot$layers[[index]] <- ggplot2::ggproto(NULL, layer, stat = ggplot2::ggproto(NULL, layer$stat, setup_data = perturb_positions))
    data <- suppressMessages(suppressWarnings(ggplot2::ggplot_build(plot)))$data[[index]]
    unlist(data[intersect(c("y", "ymin", "ymax"), names(data))])
  }
  curve <- build_curve(0)
  for (count in seq_len(MAX_PERTURBED_BUILD_COUNT)) {
    movement <- max(0, abs(build_curve(count) - curve), na.rm = TRUE)
    if (movement > 1e-9 * max(0, abs(curve), na.rm = TRUE)) break
  }
  movement
}
