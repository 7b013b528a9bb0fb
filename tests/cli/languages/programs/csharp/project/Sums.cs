global using System.Numerics;
namespace Course;

static class Sums { public static BigInteger UpTo(long n) => new List<long> { n }[0] * (n + 1) / 2; }
