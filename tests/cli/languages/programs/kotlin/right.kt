import java.math.BigInteger

fun main() {
    val n = BigInteger(readLine()!!.trim())
    println(n * (n + BigInteger.ONE) / 2.toBigInteger())
    println("${readLine()} é")
}
