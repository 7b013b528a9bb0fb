local n = io.read("n", "l")
print(n * (n + 1) // 2)
print(io.read() .. " " .. utf8.char(0xE9))
