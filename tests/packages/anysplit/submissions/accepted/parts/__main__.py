from halves import split

print(*split(int(input())))
