print(input().translate(str.maketrans("0123456789abcdefghij", "abcdefghij0123456789")))
