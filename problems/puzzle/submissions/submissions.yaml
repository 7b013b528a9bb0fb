# It passes, but a slow or busy machine leaves it less than the format's margin.
accepted/textbook.cpp:
  use_for_time_limit: false
