print("ran")
local n = 1 oops oops
