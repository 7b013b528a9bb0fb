let up_to n = n * (n + 1) / 2
