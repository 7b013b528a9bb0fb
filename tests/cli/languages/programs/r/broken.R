cat("ran")
n <- 1 oops
