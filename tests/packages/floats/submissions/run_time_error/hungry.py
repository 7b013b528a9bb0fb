n = int(input())
table = b"x" * (n * 200_000)
print(n / 3)
