local n = 1
error("oops")
