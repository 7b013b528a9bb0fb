local all = {}
for i = 1, 1000 do all[i] = string.rep("xxxxxxxxxx", 100000) end
