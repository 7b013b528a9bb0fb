n <- as.numeric(readline())
cat(sprintf("%.0f\n", n * (n + 1) / 2))
cat(readline(), "é\n")
