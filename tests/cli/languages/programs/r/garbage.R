for (i in 1:100) garbage <- numeric(100000) + 1
n <- as.numeric(readline())
cat(sprintf("%.0f\n", n * (n + 1) / 2))
cat(readline(), "é\n")
