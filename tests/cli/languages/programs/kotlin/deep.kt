object Deep {
    fun sum(n: Long): Long = if (n == 0L) 0 else n + sum(n - 1)
    @JvmStatic fun main(args: Array<String>) = println("${sum(readLine()!!.toLong())}\n${readLine()} é")
}
