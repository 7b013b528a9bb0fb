n = int(input())
assert n <= int("{{most}}")
print(1, n - 1)
