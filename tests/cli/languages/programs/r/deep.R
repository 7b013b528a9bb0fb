total <- function(n) if (n == 0) 0 else n + total(n - 1)
lines <- readLines("stdin")
cat(sprintf("%.0f\n%s é\n", total(as.numeric(lines[1])), lines[2]))
