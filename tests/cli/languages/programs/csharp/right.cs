using System;
using System.Linq;
using System.Numerics;

namespace Course {
    class Program {
        static void Main(string[] args) {
            Console.OutputEncoding = System.Text.Encoding.UTF8;
            BigInteger n = Console.ReadLine().Split().Select(int.Parse).First();
            Console.WriteLine(n * (n + 1) / 2);
            Console.WriteLine($"{Console.ReadLine()} é");
        }
    }
}
