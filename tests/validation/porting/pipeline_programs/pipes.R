suppressMessages(library(dplyr))
suppressMessages(library(magrittr))
total <- d$x %>% abs %>% sum(na.rm = TRUE)
second <- 2 %>% round(d$x, .)
share <- d %>% filter(k > 1) %>% mutate(p = 1 / nrow(.))
column <- d %>% arrange(z) %>% .$z
spread <- d$z %>% { length(.) * 2 }
halved <- d$x %>% (function(v) v / 2)
product <- d %$% sum(k > 1)
copy <- d
copy %<>% filter(b) %>% select(x, g)
qualified <- d |> dplyr::count(g) |> dplyr::pull()
counts <- d$g %>% table
bound <- d$x %>% cbind(1)
