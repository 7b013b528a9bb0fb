import sys

with open(sys.argv[1]) as given, open(sys.argv[2]) as output:
    a, b = map(int, given.read().split())
    if int(output.read()) != a + b:
        sys.exit("wrong sum")
