description: "catches fast.cpp with a mistake in line 50 (== to !=) and 1 more wrong program"
