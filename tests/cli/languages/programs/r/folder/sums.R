up_to <- function(n) n * (n + 1) / 2
