n = 1
raise ArgumentError, 'oops' if n == 1
