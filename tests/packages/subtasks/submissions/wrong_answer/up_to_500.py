print(2 * min(int(input()), 500))
