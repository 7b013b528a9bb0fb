package `in`.college

import course.Sums

class Solver {
    fun main() {
        println(listOf(readln()).sumOf { Sums.upTo(it.toLong()) })
        println("${readlnOrNull()} é")
    }
}

fun main() = Solver().main()
