class Slow {
    static void Main() { for (var clock = System.Diagnostics.Stopwatch.StartNew(); clock.Elapsed.Seconds < 20;) {} }
}
