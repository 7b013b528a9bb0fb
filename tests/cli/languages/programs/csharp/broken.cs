class Broken {
    static void Main() { int n = oops; }
}
