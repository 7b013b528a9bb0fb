local sums = require "lib.sums"
print(sums.up_to(io.read("n", "l")))
print(io.read() .. " é")
