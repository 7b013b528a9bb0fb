class Hungry {
    static void Main() {
        var all = new System.Collections.Generic.List<string>();
        for (int i = 0; i < 500; i++) all.Add(new string('x', 1000000));
    }
}
