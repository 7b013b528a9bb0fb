#!/usr/bin/env Rscript
lines <- readLines(file("stdin"))
n <- median(as.numeric(head(lines, 1)))
setClass("Word", representation(text = "character"))
cat(sprintf("%.0f\n", n * (n + 1) / 2))
cat(substr(new("Word", text = lines[2])@text, 1, 4), "é\n")
