description: "catches fast.cpp with a mistake in line 14 (256 to 25)"
