# Seeded data frames with a column of every type, built without any contributed package.

build_integer64 <- function(upper, lower) {
  words <- as.integer(rbind(lower, upper))
  values <- readBin(writeBin(words, raw(), endian = "little"), "double", length(upper), endian = "little")
  structure(values, class = "integer64")
}

generate_frame <- function(seed, row_count, has_negative_integer64 = TRUE) {
  set.seed(seed)
  draw <- function(values) sample(values, row_count, replace = TRUE)
  add_na <- function(values) replace(values, runif(row_count) < 0.2, NA)
  draw_seconds <- function() round(runif(row_count, -2e9, 4e9))
  words <- c("01", "1", "NA", "", " a b ", "q\"?\\?\n\t'", "caf\u00e9", "\u4e2d\u6587", "\U1F600", "TRUE")
  bytes <- "\xc3\xa9"
  Encoding(bytes) <- "bytes"
  is_missing <- runif(row_count) < 0.2
  upper <- if (has_negative_integer64) round(runif(row_count, -2e9, 2e9)) else draw(0:1000)
  grade <- factor(draw(c("a", "b", "c")), c("c", "a", "b"))
  columns <- list(
    double = add_na(rnorm(row_count) * 10^draw(-300:300)),
    special = draw(c(NA, NaN, Inf, -Inf, 0, 5e-324, 0.1)),
    integer = draw(c(-.Machine$integer.max, 0L, 7L, .Machine$integer.max)),
    integer_na = add_na(draw(-5:5)),
    logical = draw(c(TRUE, FALSE)),
    logical_na = add_na(draw(c(TRUE, FALSE))),
    all_na = rep(NA, row_count),
    complex = add_na(complex(row_count, rnorm(row_count), rnorm(row_count))),
    raw = as.raw(draw(0:255)),
    text = add_na(draw(words)),
    text_na = rep(NA_character_, row_count),
    latin1 = iconv(draw(c("caf\u00e9", "\u00fcber", "plain")), "UTF-8", "latin1"),
    bytes = draw(c(bytes, "a")),
    factor = factor(add_na(draw(words)), c(rev(words), "unused")),
    ordered = factor(draw(1:3), 3:1, ordered = TRUE),
    na_level = addNA(factor(add_na(draw(c("u", "v"))))),
    na_level_and_label = addNA(factor(add_na(draw(c("NA", "v"))))),
    contrast_matrix = `contrasts<-`(grade, value = contr.helmert(3)),
    contrast_column = `contrasts<-`(grade, 1, value = cbind(trend = c(-1, 0, 1))),
    contrast_name = `contrasts<-`(grade, value = "contr.sum"),
    sequence = seq_len(row_count),
    descending = rev(seq_len(row_count)),
    real_sequence = as.double(seq_len(row_count)),
    deferred_integer = as.character(add_na(draw(1:4))),
    deferred_double = as.character(add_na(draw(c(1e5, 0.1 + 0.2, 1 / 3, 123456.7, 1e-5)))),
    sorted = sort(runif(row_count)),
    integer64 = build_integer64(ifelse(is_missing, NA, upper), ifelse(is_missing, 0, round(runif(row_count, -2e9, 2e9)))),
    date = .Date(add_na(draw(-40000:40000) + 0)),
    date_fraction = .Date(draw(0:20000) + runif(row_count)),
    date_extreme = .Date(draw(c(-Inf, Inf, -1e6, 2932896, 1e9, 0))),
    idate = structure(add_na(draw(0:20000)), class = c("IDate", "Date")),
    itime = structure(draw(0:86399), class = "ITime"),
    time_utc = .POSIXct(add_na(draw_seconds() + runif(row_count)), "UTC"),
    time_zone = .POSIXct(draw_seconds(), draw(c("America/New_York", "Asia/Kolkata", "Europe/Berlin"))[1]),
    time_local = .POSIXct(draw_seconds()),
    time_integer = .POSIXct(draw(1:1e6), ""),
    time_extreme = .POSIXct(draw(c(-Inf, Inf, -3e10, 1e14, 0)), "UTC"),
    calendar = as.POSIXlt(.POSIXct(add_na(round(runif(row_count, 0, 2e9)) + 0.25), "America/New_York")),
    calendar_repeated_hour = as.POSIXlt(.POSIXct(1636263000 + draw(0:3) * 1800, "America/New_York")),
    difftime = as.difftime(add_na(rnorm(row_count)), units = draw(c("mins", "days", "weeks"))[1]),
    hms = structure(draw(0:86399) + 0, units = "secs", class = c("hms", "difftime")),
    period = asS4(structure(draw(0:59) + 0, year = draw(0:2) + 0, month = draw(0:11) + 0, day = draw(0:9) + 0, hour = draw(0:9) + 0, minute = draw(0:9) + 0, class = "Period")),
    labelled = structure(draw(1:3) + 0, labels = c(low = 1, high = 3), class = c("haven_labelled", "vctrs_vctr", "double")),
    spss = structure(draw(c(1, 2, 8, 9, 99, NA)), na_values = 99, na_range = c(8, 9), class = c("haven_labelled_spss", "haven_labelled")),
    spss_text = structure(draw(c("a", "b", "X")), na_values = "X", class = c("haven_labelled_spss", "haven_labelled")),
    as_is = I(rnorm(row_count)),
    named = stats::setNames(rnorm(row_count), seq_len(row_count)),
    array = array(rnorm(row_count), row_count),
    scaled = scale(rnorm(row_count)),
    matrix = matrix(add_na(draw(1:9)), row_count, 2),
    named_matrix = cbind(low = rnorm(row_count), high = rnorm(row_count)),
    list = lapply(draw(0:3), seq_len),
    record = structure(list(u = draw(1:9), v = rnorm(row_count)), class = c("vctrs_rcrd", "vctrs_vctr")),
    frame = data.frame(a = rnorm(row_count), b = grade)
  )
  row_names <- switch(seed %% 3 + 1, .set_row_names(row_count), paste0("r", seq_len(row_count)), sample(100L, row_count))
  class <- switch(seed %% 4 + 1, NULL, c("tbl_df", "tbl"), "data.table", c("grouped_df", "tbl_df", "tbl"))
  frame <- structure(columns, row.names = row_names, class = c(class, "data.frame"))
  if ("data.table" %in% class) attr(frame, ".internal.selfref") <- methods::new("externalptr")
  if ("grouped_df" %in% class) attr(frame, "groups") <- data.frame(key = 1:2, .rows = I(list(1L, 2L)))
  frame
}

# Only serialize() writes the native binary format and, in R 4.5, doubles in hexadecimal.
write_object <- function(value, path, container, format, version, compression) {
  open_file <- switch(compression, none = file, gzip = gzfile, bzip2 = bzfile, xz = xzfile, zstd = zstdfile)
  connection <- open_file(path, "wb")
  on.exit(close(connection))
  ascii <- switch(format, ascii = TRUE, hexadecimal = NA, FALSE)
  if (format %in% c("native", "hexadecimal")) {
    signature <- sprintf("RD%s%d\n", if (format == "native") "B" else "A", version)
    if (container == "workspace") value <- pairlist(value = value)
    bytes <- serialize(value, NULL, ascii = ascii, xdr = FALSE, version = version)
    writeBin(c(if (container == "workspace") charToRaw(signature), bytes), connection)
  } else if (container == "workspace") {
    save(value, file = connection, ascii = ascii, version = version)
  } else {
    saveRDS(value, connection, ascii = ascii, version = version)
  }
  NULL
}
