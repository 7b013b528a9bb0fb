using System;
class Deep {
    static long Sum(long n) { return n == 0 ? 0 : (Sum(n - 1) + n) % long.MaxValue; }
    static void Main() { Console.WriteLine(Sum(long.Parse(Console.ReadLine())) + "\n" + Console.ReadLine() + " é"); }
}
