fun main() {
    println(oops)
}
