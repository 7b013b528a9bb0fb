static class Sums { public static long UpTo(long n) => n * (n + 1) / 2; }
