import time

n = int(input())
while n == 999 and time.process_time() < 20:
    pass
print(n / 3)
