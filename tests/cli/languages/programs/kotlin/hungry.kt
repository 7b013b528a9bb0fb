fun main() = println(List(1000) { ByteArray(1000000) }.size)
