# Crashes on the closed pipe, but only after the validator has rejected it.
for guess in range(1, 1001):
    print(guess, flush=True)
    if input() == "correct":
        break
