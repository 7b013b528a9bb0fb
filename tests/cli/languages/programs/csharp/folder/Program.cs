using System;
class Program {
    static void Main() { Console.WriteLine(Sums.UpTo(long.Parse(Console.ReadLine())) + "\n" + Console.ReadLine() + " é"); }
}
