"""The templates of the steps that join, bind and reshape tables. `d` is the other table."""

# Each group of steps with its weight.
RESHAPING_STEPS: tuple[tuple[tuple[str, ...], int], ...] = (
    (
        (
            'left_join(select(d, k, ?number = x, ?label = s), by = "k")',
            'left_join(count(d, g, k, name = "?number"), by = c("g", "k"))',
            'left_join(select(d, x, g, y), by = "x")',
            'left_join(select(filter(d, x > 3), g, ?number = z, ?label = s), by = "g")',
            'left_join(tibble(g = c("b", NA, "b"), ?number = 1:3), by = "g")',
            'inner_join(select(d, k, ?logical = b), by = c(#number = "k"))',
            "right_join(distinct(d, g, b), by = join_by(#label == g), keep = TRUE)",
            'full_join(transmute(d, k = k + 1, ?label = g), by = "k")',
            'semi_join(filter(d, b), by = c(#number = "k"))',
            'anti_join(filter(d, x > 2), by = "g")',
            'anti_join(tibble(s = c("ab", "b")), by = c(#label = "s"))',
            "cross_join(tibble(?number = c(1, 2)))",
        ),
        2,
    ),
    (
        (
            *("bind_rows(d)", "bind_rows(filter(d, x > 3))", 'bind_rows(d, .id = "?label")'),
            *("bind_rows(tibble(#number = 0.5))", "bind_cols(?number = 1)", "setdiff(head(d, 2))"),
            *("union(d)", "intersect(d)", "tibble::add_row(#number = 1L, .before = 1)"),
            'tibble::add_column(?label = "text", .after = 1)',
            *('tibble::rownames_to_column("?label")', 'tibble::rowid_to_column("?number")'),
            "as_tibble()",
        ),
        2,
    ),
    (
        (
            'pivot_longer(c(#number, #number), names_to = "?label", values_to = "?number")',
            'pivot_longer(c(#number, #logical), values_to = "?number", values_drop_na = TRUE)',
            'pivot_longer(c(#label, #label), values_to = "?label")',
            *("gather(?label, ?number, #number, #number)", "gather(key, ?label, #label, #any)"),
            "gather(?label, ?number, #number, na.rm = TRUE, factor_key = TRUE)",
            "pivot_wider(names_from = #key, values_from = #number, values_fn = max)",
            "distinct(g, k, .keep_all = TRUE) |> pivot_wider(names_from = g, values_from = x)",
            "distinct(g, k, .keep_all = TRUE) |> spread(k, y, fill = 0)",
            'separate(#label, c("?label", "?label"), sep = 1)',
            "unite(?label, #any, #key)",
        ),
        2,
    ),
    (
        (
            *("drop_na()", "drop_na(#any)", "drop_na(@selection)", "fill(#any, #any)"),
            *("replace_na(list(#number = 0))", 'replace_na(list(s = "none", b = FALSE))'),
            *("mutate(?number = replace_na(#number, -1))", 'fill(#any, .direction = "up")'),
            *("complete(g, b)", "complete(k = 1:3, fill = list(x = 0))"),
        ),
        2,
    ),
)

# The steps that remove the existing columns that their holes name.
CONSUMING_STEPS = ("pivot_", "gather", "separate", "unite")

READR_PREPARATION = 'd <- readr::read_csv("d.csv", show_col_types = FALSE)'
