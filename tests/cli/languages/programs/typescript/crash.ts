interface Unused {}
throw new RangeError("oops");
