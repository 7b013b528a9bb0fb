fun main() {
    throw IllegalStateException("oops")
}
