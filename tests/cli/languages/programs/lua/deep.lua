local function sum(n) return n == 0 and 0 or n + sum(n - 1) end
print(sum(io.read("n", "l")))
print(io.read() .. " é")
