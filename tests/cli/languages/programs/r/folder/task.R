source("sums.R")
lines <- readLines("stdin")
cat(sprintf("%.0f\n%s é\n", up_to(as.numeric(lines[1])), lines[2]))
