package course

object Sums {
    fun upTo(n: Long) = n * (n + 1) / 2
}
