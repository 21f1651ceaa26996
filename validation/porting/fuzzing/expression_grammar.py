"""The templates of R expressions, by the kind of their value. `generator` explains the holes.

Two spaces or a line break separate templates. Those before "--" end the recursion. A kind says
what a value is on the first data set; on the others it may be empty, NA or of another type.
"""

_TOKENS = {
    "arithmetic": "+  -  *  /  +  -  *  %%  %/%",
    "ring": "+  -  *",
    "compare": "==  !=  <  <=  >  >=",
    "equality": "==  !=",
    "connective": "&  |",
    "flag": "TRUE  FALSE",
    "math": "abs  sqrt  exp  log  floor  ceiling  round  sign  trunc  log1p  atan  tanh",
    "reduce": "sum  mean  min  max  median  sd  var  prod  sum  mean",
    "cumulate": "cumsum  cumprod  cummax  cummin",
    "reorder": "rev  sort  unique",
    "extremum": "min  max",
    "margin": "1  2",
    "position": "1  2  3  1L  2L",
    "label": '"a"  "b"  "c"  "zz"',
    "column": '"k"  "z"  "x"  "y"',
    "filter": """
        x > 2  y <= 0.5  k == 2  g == "a"  g != "b"  b  !b  !is.na(x)  z > 10 & b
        k %in% c(1, 3)  x > y | k < 2  g %in% c("a", "c")  x > 1000  k >= 2 & x < 4
    """,
}

_SCALARS = {
    # A count is small on any data, so that it can be a length.
    "count": """
        0  1  2  3  4  2L  3L  nrow(d)  ncol(d)  length(d$x)  --
        length(@vector)  nrow(@frame)  sum(@logicals, na.rm = TRUE)  (@count %/% 2)
        min(@count, 3)  max(@count, 1)  nlevels(@factor)  length(@list)  ncol(@matrix)
    """,
    "integer": """
        0L  1L  2L  7L  (-3L)  50000L  2147483647L  NA_integer_  d$z[1]  d$k[2]  @count  --
        (@integer @ring @integer)  (@integer %% @integer)  (@integer %/% @integer)  (-@integer)
        sum(@integers)  sum(@logicals)  @extremum(@integers)  @integers[@position]  abs(@integer)
        as.integer(@number)  nchar(@string)  which.max(@numbers)  which.min(@numbers)
        match(@string, @strings)  (@logical + @logical)  sample(5, 1)  sample(@count, 1)
    """,
    "number": """
        0  1  2  3  10  (-1)  0.5  2.5  (-1.5)  0.1  1e5  pi  NA_real_  Inf  d$x[1]  d$y[2]  --
        @integer  @integer  (@number @arithmetic @number)  (@number @arithmetic @number)
        (@number^2)  (@number^@number)  (-@number)  @math(@number)  round(@number, 1)
        @reduce(@numbers)  @reduce(@numbers, na.rm = TRUE)  @reduce(@numeric_column)
        @reduce(@numeric_column, na.rm = TRUE)  mean(@logicals)  mean(@logicals, na.rm = TRUE)
        @extremum(@number, @number)  @extremum(@numbers, @number, na.rm = TRUE)  sum(@matrix)
        @numbers[@position]  @numbers[[1]]  #numbers[length(#numbers)]  @named[[@position]]
        @named[@label]  @matrix[1, @margin]  @record$size  @record[["size"]]  @list[[1]][1]
        (if (@condition) @number else @number)  ifelse(@logical, @number, @number)
        as.numeric(@logical)  as.numeric(@integer)  #function(@number)  #summary(@numbers)
        switch(@string, a = @number, b = , c = @number, @number)  runif(1)  rnorm(1, @number)
        cor(@numeric_column, @numeric_column)  Reduce(`+`, @numbers, 0)  @frame[1, @column]
        quantile(@numbers, 0.25, na.rm = TRUE)  signif(@number, 3)  do.call(sum, @list)
        #counter()  weighted.mean(d$x, d$k)  (@number * @logical)
    """,
    "logical": """
        TRUE  FALSE  NA  d$b[1]  --
        (@number @compare @number)  (@number @compare @number)  (@string @compare @string)
        (!@logical)  (@logical && @logical)  (@logical || @logical)  xor(@logical, @logical)
        (@logical @connective @logical)  any(@logicals)  all(@logicals)  is.na(@number)
        any(@logicals, na.rm = TRUE)  all(@logicals, na.rm = TRUE)  @logicals[@position]
        (@number %in% @numbers)  (@string %in% @strings)  anyNA(@vector)  @condition
        is.null(names(@vector))  is.null(@record$other)  is.numeric(@vector)
        is.character(@vector)  is.factor(@vector)  identical(@strings, @strings)
        isTRUE(all.equal(@numbers, @numbers))  is.matrix(@matrix[@rows, ])  is.na(@string)
    """,
    # A condition is seldom NA, because R stops there.
    "condition": """
        TRUE  FALSE  (nrow(d) > 5)  anyNA(d$x)  --
        (@count @compare @count)  isTRUE(@logical)  (@number @compare @number)  (!@condition)
        (!is.na(#number) && #number > 1)  (@condition && @condition)  (@condition || @condition)
        any(@logicals, na.rm = TRUE)  (length(@vector) == 0)  is.na(@number)  @logical
    """,
    "string": """
        "a"  "b"  "Ab c"  ""  "10"  NA_character_  as.character(d$g[1])  --
        paste(@scalar, @scalar)  paste0(@string, @scalar)  paste(@vector, collapse = "-")
        toupper(@string)  substr(@string, 1, 2)  as.character(@number)  @strings[@position]
        sprintf("%.2f", @number)  sprintf("%d of %s", @count, @string)  sprintf("%5s|", @string)
        sprintf("%8.3e", @number)  format(@number, nsmall = 2)  gsub("a", "xy", @string)
        (if (@condition) @string else @string)  ifelse(@logical, @string, @string)  @record$name
        switch(@position, "one", @string, "three")  names(which.max(table(@factor)))
        trimws(@string)  class(@strings)  levels(@factor)[1]  toString(@integers)
    """,
    "scalar": "@number  @number  @integer  @logical  @string",
}

# A column has one element for each row of the data frame `d`.
_COLUMNS = {
    "integer_column": """
        d$k  d$z  d[["z"]]  d[, "k"]  d[, 2]  seq_len(nrow(d))  (1:nrow(d))  --
        (@integer_column @ring @integer_column)  (@integer_column @ring @integer)
        (@integer_column %% 3L)  (@integer_column %/% @integer_column)  as.integer(@factor_column)
        as.integer(@logical_column)  order(@numeric_column)  cumsum(@logical_column)
        nchar(@string_column)  sample(nrow(d))  rbinom(nrow(d), 3, 0.4)  (-@integer_column)
    """,
    "numeric_column": """
        d$x  d$y  d[, "x"]  d[[4]]  @integer_column  --
        @integer_column  (@numeric_column @arithmetic @numeric_column)  (@numeric_column^2)
        (@numeric_column @arithmetic @number)  (@number @arithmetic @numeric_column)
        @math(@numeric_column)  @cumulate(@numeric_column)  rank(@numeric_column)
        ifelse(@logical_column, @numeric_column, @number)  ifelse(@logical_column, 1, 0)
        ifelse(@logical_column, NA, @numeric_column)  pmax(@numeric_column, @number)
        pmin(@numeric_column, @numeric_column)  rev(@numeric_column)  rnorm(nrow(d))
        as.numeric(@integer_column)  as.numeric(@logical_column)  with(d, x * k - y)
        rowSums(d[, c("x", "z")])  ave(@numeric_column, d$g)  round(@numeric_column, 1)
        (@numeric_column * @logical_column)  #function(@numeric_column)  rep(@number, nrow(d))
        as.vector(scale(@numeric_column))  numeric(nrow(d))
    """,
    "logical_column": """
        d$b  with(d, @filter)  (d$x > 2)  (d$g == "a")  --
        (@numeric_column @compare @number)  (@numeric_column @compare @numeric_column)
        (@string_column @equality @string)  (@factor_column @equality @label)  (!@logical_column)
        (@logical_column @connective @logical_column)  is.na(@numeric_column)  is.na(d$g)
        (@string_column %in% @strings)  (@numeric_column %in% @numbers)  complete.cases(d)
        duplicated(@numeric_column)  grepl("a", @string_column)  is.finite(@numeric_column)
        (@logical_column @equality @logical_column)  (@string_column @compare @string_column)
    """,
    "string_column": """
        as.character(d$g)  as.character(d$s)  --
        ifelse(@logical_column, "yes", "no")  ifelse(@logical_column, @string_column, @string)
        paste(d$g, @numeric_column)  paste0(d$s, "_", @string_column)  toupper(@string_column)
        substr(@string_column, 1, 1)  as.character(@factor_column)  as.character(@numeric_column)
    """,
    "factor_column": """
        factor(d$g)  as.factor(d$k)  factor(d$s)  --
        factor(@string_column)  factor(@logical_column)  factor(d$g, levels = c("c", "a", "zz"))
        cut(@numeric_column, c(-Inf, 0, 3, Inf))  factor(@integer_column)
        cut(@numeric_column, breaks = c(0, 2, 10), labels = c("low", "high"), right = FALSE)
        factor(d$b, levels = c(FALSE, TRUE), labels = c("a", "b"))  droplevels(@factor_column)
    """,
    "any_column": "@numeric_column  @numeric_column  @logical_column  @string_column  d$g  @group",
    "group": "d$g  d$k  d$b  @factor_column",
}

_VECTORS = {
    "index": """
        1  2  0  9  (-1)  1:2  2:4  1:0  c(1, 1, 3)  c(0, 2)  c(2, NA)  -c(1, 3)  -(1:2)  NA
        TRUE  c(TRUE, FALSE)  c(NA, TRUE)  integer(0)  2.7  --
        @count  -@count  1:@count  seq_len(@count)  -seq_len(@count)  @logicals  @logical_column
        which(@logicals)  -which(@logical_column)  order(@numbers)  (@count - 1)  (@count + 1)
    """,
    "rows": "1  2  1:2  -1  c(2, 1)  c(TRUE, FALSE)  0  c(1, 1)  --  seq_len(min(@count, 2))",
    "integers": """
        (1:5)  (3:1)  c(4L, 2L, 4L)  c(1L, NA, 3L)  integer(0)  @integer_column  --
        @integer_column  (1:@count)  (@count:1)  (2:@count)  seq_len(@count)  seq_along(@vector)
        (@integers @ring @integers)  (@integers @ring @integer)  (@integers %% @integer)
        (@integers %/% 2L)  @integers[@index]  c(@integers, @integer)  which(@logicals)
        order(@numbers, decreasing = @flag)  @reorder(@integers)  rep(@integers, @position)
        cumsum(@integers)  diff(@integers)  match(@strings, @strings)  as.integer(@numbers)
        sample(@count)  sample(1:6, @count, replace = TRUE)  dim(@frame)  dim(@matrix)
        range(@integers)  lengths(@list)  nchar(@strings)  rpois(@count, 3)  integer(@count)
        as.vector(table(@factor))  @frame$z  order(d$g, -d$x)
    """,
    "numbers": """
        c(1, 2, 3)  c(2.5, -1, 0, 2.5)  c(3, NA, 1)  c(10, 20)  numeric(0)  @numeric_column  --
        @numeric_column  @integers  @integers  @named  c(@number, @number)  c(@numbers, @number)
        c(@numbers, @numbers)  c(@logicals, @numbers)  c(@number, NA)  c(NULL, @numbers)
        (@numbers @arithmetic @numbers)  (@numbers @arithmetic @number)  (-@numbers)
        (@number @arithmetic @numbers)  (@numbers^@number)  (2^@numbers)  @math(@numbers)
        @numbers[@index]  @numbers[@index]  @numeric_column[@logical_column]
        #numbers[#numbers > @number]  #numbers[!is.na(#numbers)]  #numbers[1:length(#numbers)]
        #numbers[-length(#numbers)]  #numbers[order(#numbers)]  #numbers[which.max(#numbers)]
        @reorder(@numbers)  sort(@numbers, decreasing = TRUE)  @cumulate(@numbers)  diff(@numbers)
        head(@numbers, @count)  tail(@numbers, @count)  head(@numbers, -1)  range(@numbers)
        rep(@number, @count)  rep(@numbers, each = 2)  rep(@numbers, length.out = @count)
        seq(0, 1, by = 0.25)  seq(1, @count)  seq(0, @count, by = 2)  numeric(@count)
        seq(0, @number, length.out = 3)  ifelse(@logicals, @numbers, @numbers)
        pmin(@numbers, @number)  pmax(@numbers, @numbers)  round(@numbers, @position)
        rank(@numbers)  append(@numbers, @number, after = 1)  setdiff(@numbers, @numbers)
        union(@numbers, @numbers)  unname(@named)  as.numeric(@named)  as.numeric(@factor)
        @matrix[, 1]  @matrix[@margin, ]  @matrix[@index]  as.vector(@matrix)  diag(@matrix)
        rowSums(@matrix)  colMeans(@matrix)  colSums(@matrix, na.rm = TRUE)
        apply(@matrix, @margin, @reduce)  apply(@matrix, @margin, #summary)  @frame$x
        @frame[, @column]  d[@index, "x"]  d$y[@index]  @list[[1]]  @record$values  unlist(@list)
        sapply(@numbers, function(~number) @number)  sapply(@list, @reduce)
        sapply(seq_len(@count), function(~count) ~count * @number)  sapply(@numbers, #function)
        vapply(@list, function(~numbers) sum(~numbers) / 2, numeric(1))  #function(@numbers)
        mapply(function(a, b) a * b, @numeric_column, d$k)
        replicate(@position, mean(runif(2)))  runif(@count)  rnorm(@count, @number, 2)
        #numbers[sample(length(#numbers))]  sample(c(1.5, 2, 7), 2)  rexp(2)
        (if (@condition) @numbers else @number)  Filter(function(a) a > 1, @numbers)
        Reduce(function(a, b) a + b, @numbers, accumulate = TRUE)  replace(@numbers, 1, @number)
    """,
    "named": """
        c(a = 1, b = 2.5, c = -3)  c(b = 2L, a = 5L)  c(a = 1, 2)  --
        c(a = @number, b = @number)  c(a = @numbers)  c(@named, zz = @number)  @named[@index]
        @named[c("b", "zz")]  setNames(@numeric_column, d$s)  (@named @arithmetic @numbers)
        (@numbers @ring @named)  (@named * @number)  sort(@named)  rev(@named)  @math(@named)
        colMeans(@frame[, c("x", "y")])  sapply(@frame[, 1:4], @reduce)  cumsum(@named)
        sapply(split(@numeric_column, @group), @reduce)  quantile(@numbers, na.rm = TRUE)
        c(tapply(@numeric_column, @group, @reduce))  c(table(@factor))  which(@named > 1)
        unlist(list(a = @number, b = @numbers))  ifelse(@named > 1, 1, 0)  head(@named, 2)
    """,
    "logicals": """
        c(TRUE, FALSE, TRUE)  c(NA, TRUE)  logical(0)  @logical_column  --
        @logical_column  (@numbers @compare @number)  (@numbers @compare @numbers)  (!@logicals)
        (@logicals @connective @logicals)  (@logicals @connective @logical)  is.na(@vector)
        (@strings @equality @string)  (@numbers %in% @numbers)  @logicals[@index]  @frame$b
        c(@logical, @logical)  rep(@logical, @count)  as.logical(@numbers)  duplicated(@vector)
        (@factor @equality @label)  nzchar(@strings)  rev(@logicals)  (@factor %in% @strings)
    """,
    "strings": """
        c("b", "a", "B")  c("a", NA)  letters[1:3]  character(0)  @string_column  --
        @string_column  c(@string, @string)  c(@strings, @scalar)  @strings[@index]  names(@frame)
        paste(@vector, @vector)  paste0("v", @integers)  @reorder(@strings)  levels(@factor)
        as.character(@vector)  rep(@string, @count)  sprintf("%.1f", @numbers)  tolower(@strings)
        unlist(strsplit(@string, ""))  sub("[ab]", "_", @strings)  ifelse(@logicals, "y", "n")
        names(@named)  rownames(@frame)  sample(c("H", "T"), @count, replace = TRUE)
        sapply(@strings, function(~string) paste0(~string, "!"))  intersect(@strings, @strings)
    """,
    "factor": """
        factor(c("b", "a", "b"))  @factor_column  --
        @factor_column  factor(@strings)  factor(@integers)  @factor[@index]  droplevels(@factor)
        cut(@numbers, c(-5, 1, 5))  rev(@factor)  factor(@frame$g)  sort(@factor)  factor(@factor)
    """,
    "vector": "@numbers  @numbers  @integers  @logicals  @strings  @factor  @named  @scalar",
}

_CONTAINERS = {
    "matrix": """
        matrix(1:6, 2)  matrix(c(1.5, -2, 0, 4), 2, 2)  matrix(0, 3, 2)  diag(2)  cbind(d$x, d$y)
        matrix(NA, 2, 3)  as.matrix(d[, c("x", "z")])  --
        matrix(@numbers, 2, 3, byrow = @flag)  matrix(@numbers, ncol = 2)  t(@matrix)
        matrix(@number, @count, 2)  cbind(@numeric_column, @numeric_column)  cbind(1, @numbers)
        rbind(@numbers, @numbers)  cbind(a = @numbers, b = @number)  rbind(@matrix, @number)
        cbind(#matrix, #matrix[, 1])  (@matrix @arithmetic @number)  (#matrix @ring #matrix)
        (@matrix * c(1, 2))  (#matrix - rowMeans(#matrix))  (t(#matrix) %*% #matrix)
        (#matrix %*% rep(0.5, ncol(#matrix)))  crossprod(@matrix)  outer(@numbers, @numbers)
        outer(1:2, @numbers, function(a, b) a - b)  @matrix[@rows, , drop = FALSE]  @math(@matrix)
        @matrix[, c(2, 1)]  as.matrix(@frame[, 1:3])  apply(@matrix, 2, range)
        sapply(1:3, function(~count) c(~count, @number))  do.call(rbind, @list)
        sweep(#matrix, 2, colSums(#matrix), "/")  ifelse(@matrix > 1, 1, 0)
    """,
    "list": """
        list(1, c(2, 3))  list(a = 1:3, b = 2.5)  list()  --
        list(@numbers, @numbers)  list(a = @numbers, b = @number)  split(@numeric_column, @group)
        lapply(@list, function(~numbers) @numbers)  lapply(@numbers, function(~number) @numbers)
        lapply(@list, #function)  @list[@rows]  c(@list, list(@numbers))  rev(@list)
        as.list(@numbers)  Map(function(a, b) c(a, b), 1:2, @number)
        lapply(@frame[, 3:4], rev)  lapply(@list, sort, decreasing = TRUE)
    """,
    "record": """
        list(name = "n", size = 2, values = c(1, 2))  --
        list(name = @string, size = @number, values = @numbers)
        modifyList(@record, list(size = @number))
    """,
    # A frame has at least the columns of `d`.
    "frame": """
        d  d  --
        d[@logical_column, ]  @frame[@index, ]  subset(#frame, @filter)  head(@frame, @count)
        #frame[order(#frame$x), ]  #frame[order(#frame$g, -#frame$z), ]  na.omit(@frame)
        #frame[#frame$k > @number, ]  #frame[which(#frame$b), ]  #frame[-which(#frame$x > 4), ]
        #frame[sample(nrow(#frame), replace = @flag), ]  rbind(#frame, #frame[@rows, ])
        transform(#frame, x = x * @number, w = y > 0)  cbind(d, w = @any_column)  unique(@frame)
        tail(@frame, 2)  #frame[complete.cases(#frame), ]  #frame[!duplicated(#frame$g), ]
    """,
    # A result is only compared.
    "result": """
        table(d$g)  --
        table(@vector)  table(@group, @group)  prop.table(table(@factor))  names(@vector)
        table(@group, useNA = "ifany")  tapply(@numeric_column, @group, @reduce)  c(a = @vector)
        tapply(@numeric_column, list(d$g, d$b), sum)  data.frame(u = @vector)  @matrix[@rows, ]
        data.frame(u = @any_column, v = @any_column, w = @scalar)  data.frame(#named)
        aggregate(x ~ g, data = @frame, FUN = @reduce)  aggregate(cbind(x, z) ~ k + b, d, mean)
        aggregate(d$y, by = list(group = @group), FUN = @reduce)  @frame[, c("g", "x")]
        merge(@frame, data.frame(g = c("a", "b", "zz"), w = 1:3), all.x = @flag)  @frame[-1]
        merge(d[, c("k", "x")], @frame[, c("k", "y")], by = "k")  @frame[@index, 2:3]
        subset(#frame, @filter, select = c(g, z))  as.data.frame(table(g = @group))
        split(@frame, @frame$b)  (@matrix @compare @number)  dimnames(@matrix)  @list[@index]
        sapply(@list, function(~numbers) @numbers)  sapply(@frame, is.numeric)  c(@vector, @vector)
        strsplit(@strings, "a")  list(@vector, u = @vector)  colSums(is.na(@frame))
        (if (@condition) @vector else @vector)  (if (@condition) @number)  @vector[@index]
        cbind(#numbers, #integers)  rev(@vector)  summary(@factor)  unlist(@record)
    """,
}

EXPRESSION_TEMPLATES = {**_TOKENS, **_SCALARS, **_COLUMNS, **_VECTORS, **_CONTAINERS}
