// As `dotnet new console` begins it.
#nullable enable
using Course;

long n = Console.ReadLine()!.Split().Select(long.Parse).First();
string Accented(string? word) => $"{word!} {(IsBrace() ? "}" : "é")}";
if (n > 0) { Console.WriteLine(Sums.UpTo(n)); }
string? line = Console.ReadLine();
Console.WriteLine(Accented(line));
return 0;

static bool IsBrace() { return '}' == @"""{"[0]; }
