"""The templates of the steps of dplyr pipelines. `pipeline_generator` explains the holes."""

# By kind: the templates without further expressions, and the others.
EXPRESSIONS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "numbers": (
        ("#number",),
        (
            *("@numbers + @numbers", "@numbers * 2", "(@numbers) / @constant", "-#number"),
            *("abs(@numbers)", "round(@numbers)", "#number - @statistic", "#number / @statistic"),
            *("cumsum(#number)", "row_number()", "min_rank(#number)", "dense_rank(desc(#any))"),
            *("lag(#number)", "lead(#number, default = 0)", "coalesce(#number, 0)"),
            *(
                "ifelse(@logicals, #number, 0)",
                "if_else(@logicals, 1, #number)",
                "ntile(#number, 2)",
            ),
            *(
                "case_when(@logicals ~ #number, @logicals ~ 0.5)",
                "pmin(#number, 2)",
                "#number %% 2",
            ),
            *("as.numeric(@logicals)", "rank(#number)", "row_number() / n()", "na_if(#number, 1)"),
            "cummax(#number)",
        ),
    ),
    "logicals": (
        (
            *("#number > @constant", "#number <= @constant", "#number == 1", "#number != 2"),
            *('#label == "a"', '#label != "b"', '#label %in% c("a", "c", "ab")', "#logical"),
            *("is.na(#any)", "!is.na(#any)", "between(#number, 1, 3)", "#number >= threshold"),
        ),
        (
            *("@logicals & @logicals", "(@logicals | @logicals)", "!(@logicals)", "n() > 1"),
            *(
                "#number > @statistic",
                "#number == @statistic",
                "row_number() <= 2",
                "any(@logicals)",
            ),
            *("@numbers > @constant", "if_any(c(#number, #number), ~ .x > 2)", "!duplicated(#any)"),
            "if_all(where(is.numeric), ~ !is.na(.))",
        ),
    ),
    "strings": (
        ("as.character(#label)", '"text"'),
        (
            *("paste(#label, #label)", "toupper(#label)", 'if_else(@logicals, "yes", "no")'),
            'case_when(@logicals ~ "high", @logicals ~ "low", TRUE ~ "other")',
            'case_when(@logicals ~ "a", .default = NA)',
            "as.character(lag(#label))",
        ),
    ),
    "factors": (
        ("factor(#label)", 'factor(#label, levels = c("c", "b", "a", "z"))'),
        ("cut(#number, c(0, 2, 5, 50))", "factor(@logicals)", "as.factor(@strings)"),
    ),
    "statistic": (
        (
            *("n()", "mean(#number)", "mean(#number, na.rm = TRUE)", "sum(#number)", "sd(#number)"),
            *("sum(#number, na.rm = TRUE)", "max(#number)", "min(#number, na.rm = TRUE)"),
            *("median(#number)", "median(#number, na.rm = TRUE)", "var(#number, na.rm = TRUE)"),
            *("n_distinct(#any)", "n_distinct(#any, na.rm = TRUE)", "mean(#logical)"),
        ),
        (
            *("sum(@logicals)", "mean(@logicals, na.rm = TRUE)", "first(#number)", "last(#number)"),
            *(
                "sum(@numbers)",
                "length(unique(#any))",
                "@statistic / n()",
                "sum(#number[which(@logicals)])",
            ),
            *("quantile(#number, 0.25, na.rm = TRUE)", "nth(#number, 2)"),
        ),
    ),
    "constant": (("1", "2", "3", "0.5", "10", "threshold"), ()),
    "size": (("1", "2", "3", "0", "-1", "20"), ()),
    "proportion": (("0.5", "0.3", "1", "-0.4"), ()),
    "order": (("#any", "desc(#any)", "-#number"), ("@numbers", "desc(@strings)", "@logicals")),
    "selection": (
        (
            *("#any", "#any:#any", 'starts_with("s")', "where(is.numeric)", "1:2", "last_col()"),
            *('contains("G")', 'any_of(c("x", "k", "q"))', 'matches("^[k-z]$")', "everything()"),
        ),
        (
            "c(@selection, @selection)",
            "!(@selection)",
            "(@selection) & !#any",
            "(@selection) | #any",
        ),
    ),
    "function": (("abs", "~ .x * 2", "function(v) v - min(v)", "~ round(. / 3, 1)", "cumsum"), ()),
    "reduction": (("mean", "max", "~ sum(.x, na.rm = TRUE)", "n_distinct", "~ sum(is.na(.))"), ()),
}

# Each group of steps with its weight.
STEPS: tuple[tuple[tuple[str, ...], int], ...] = (
    (
        (
            *("filter(@logicals)", "filter(@logicals)", "filter(@logicals, @logicals)"),
            "filter(@logicals, .by = #key)",
        ),
        4,
    ),
    (
        (
            *("mutate(?number = @numbers)", "mutate(?number = @numbers, ?number = @numbers)"),
            *("mutate(#number = @numbers)", "mutate(?logical = @logicals)", "mutate(#any = NULL)"),
            *(
                "mutate(?label = @strings)",
                "mutate(?label = @factors)",
                "mutate(?number = @statistic)",
            ),
            *(
                "mutate(?number = @numbers, .by = #key)",
                "mutate(?number = @constant, .before = #any)",
            ),
            *("transmute(#key, ?number = @numbers)", "mutate(?number = @numbers, .keep = 'none')"),
            *("mutate(across(c(#number, #number), @function))", "mutate(?number = runif(n()))"),
            *("mutate(across(where(is.numeric), @function))", "mutate_if(is.character, as.factor)"),
            "mutate(across(#number, list(a = @function, b = @function)))",
            "mutate(across(where(is.numeric), @function, .names = 'new_{.col}'))",
            *("mutate_at(vars(#number), @function)", "add_count(#key)", "mutate(#number + 1)"),
        ),
        6,
    ),
    (
        (
            *(
                "group_by(#key)",
                "group_by(#key)",
                "group_by(#key, #key)",
                "group_by(#key, .add = TRUE)",
            ),
            *("group_by(?logical = @logicals)", "group_by(?label = @factors, .drop = FALSE)"),
            *("group_by(#key, #key, .drop = FALSE)", "group_by(across(#key))"),
        ),
        6,
    ),
    (("ungroup()",), 1),
    (
        (
            *(
                "rowwise()",
                "rowwise(#key)",
                "rowwise() |> mutate(?number = @statistic) |> ungroup()",
            ),
            "rowwise() |> mutate(?number = sum(c_across(c(#number, #number))), .keep = 'unused')",
            "group_by(#key) |> group_modify(~ head(.x, 2))",
            "group_by(#key) |> do(slice_max(., #number))",
        ),
        1,
    ),
    (
        (
            *(
                "summarise(?number = @statistic)",
                "summarise(?number = @statistic, ?number = @statistic)",
            ),
            "summarise(?number = @statistic, ?number = n(), .groups = 'drop')",
            "summarize(#number = @statistic, ?number = @statistic, .groups = 'keep')",
            *("summarise(?number = @statistic, .by = c(#key, #key))", "summarise(mean(#number))"),
            *("summarise(?logical = all(@logicals), ?label = first(#label))", "tally()"),
            *("summarise(across(where(is.numeric), @reduction))", "summarise_all(n_distinct)"),
            "summarise(across(c(#number, #number), list(a = @reduction, b = @reduction)))",
            *("count(#key)", "count(#key, #key, sort = TRUE)", "count(#key, wt = #number)"),
            *("count(#key, .drop = FALSE)", "count(@logicals, name = 'size')"),
            "reframe(?number = range(#number))",
            "summarise_at(vars(#number, #number), list(a = @reduction, b = @reduction))",
            "summarise_if(is.numeric, list(min, max))",
        ),
        5,
    ),
    (
        (
            *("arrange(@order)", "arrange(@order, @order)", "arrange(@order, .by_group = TRUE)"),
            *("distinct(#key)", "distinct(#key, #key, .keep_all = TRUE)", "distinct()"),
        ),
        4,
    ),
    (
        (
            *("slice(1:3)", "slice(n())", "slice(-1)", "slice(c(2, 1, 2))", "head(4)"),
            *("slice_head(n = @size)", "slice_tail(n = @size)", "slice_head(prop = @proportion)"),
            *("slice_max(#number, n = @size)", "slice_min(#any, n = 2, with_ties = FALSE)"),
            *(
                "slice_min(@numbers, prop = @proportion, na_rm = TRUE)",
                "slice_max(#number, by = #key)",
            ),
            *("top_n(@size, #number)", "slice(which.max(#number))", "sample_n(2, replace = TRUE)"),
            *(
                "sample_frac(0.5)",
                "slice_sample(n = @size)",
                "slice_sample(prop = 1.5, replace = TRUE)",
            ),
            *("sample_n(1)", "slice_sample(n = 2, weight_by = row_number())"),
        ),
        3,
    ),
    (
        (
            *("select(-#any)", "select(#key, #number, #number)", "select(@selection, @selection)"),
            *("select(@selection, -#any)", "select(?number = #number, everything())"),
            *("rename(?number = #number)", "rename(?label = #label)", "relocate(@selection)"),
            *(
                "relocate(#any, .after = @selection)",
                "rename_with(toupper, #any)",
                "select_if(is.numeric)",
            ),
        ),
        3,
    ),
)

# The steps after which the columns are others than those that the holes name.
REPLACING_STEPS = ("summari", "count", "tally", "reframe", "transmute")

# How a program prepares its data frame `d`.
PREPARATIONS = (
    *("", "", "d <- as_tibble(d)", 'd$g <- factor(d$g, levels = c("c", "a", "b", "z"))'),
    'rownames(d) <- paste0("r", seq_len(nrow(d)))',
    "d <- d[order(d$s), ]",
    "d <- do.call(rbind, list(d, d))",
)
