fun main() {
    val start = System.nanoTime()
    while (System.nanoTime() - start < 20e9) {}
}
