n <- 1
stop("oops")
