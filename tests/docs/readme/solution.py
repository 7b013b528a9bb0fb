input()
best = total = 0
for x in map(int, input().split()):
    total = max(total, 0) + x
    best = max(best, total)
print(best)
