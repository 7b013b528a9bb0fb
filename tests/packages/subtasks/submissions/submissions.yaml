wrong_answer/not_one.py:
  score: 50
wrong_answer/up_to_500.py:
  score: [70, 80]
  secret/{1,2}-*:
    permitted: [AC]
partial/*:
  score: 75
  secret/3-large:
    score: 25
