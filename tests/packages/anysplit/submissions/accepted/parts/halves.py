def split(n):
    return n // 2, n - n // 2
