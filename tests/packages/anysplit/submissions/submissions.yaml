wrong_answer/even.py:
  message: the sum is not 7
  sample:
    permitted: [AC]
