all <- lapply(1:125, function(i) rep(i + 0.5, 1000000))
