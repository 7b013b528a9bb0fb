# Right, but so close to the time limit that the machine decides which side it falls on.
borderline/*:
  permitted: [AC, TLE]
  use_for_time_limit: false

# It passes, but a slow or busy machine leaves it less than the format's margin.
accepted/bidirectional.cpp:
  use_for_time_limit: false
