package course

fun main() = println("${Sums.upTo(readLine()!!.toLong())}\n${readLine()} é")
