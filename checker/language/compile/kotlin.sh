#!/bin/sh
# Arguments: kotlinc, its flags and the sources.
kotlinc=$1

# Asking takes a JVM's start, so it is done only where it matters.
ask_version() {
    version=${version:-$("$kotlinc" -J-XX:-UsePerfData -version 2>&1 | sed -nE 's/.*kotlinc-jvm ([0-9]+\.[0-9]+).*/\1/p')}
}

# What courses teach and an old library lacks. In this package it needs no import, and yields to a program's own.
grep -rqwE --include='*.kt' 'readln(OrNull)?|(low|upp)ercase|(max|min)OrNull|sumOf' . && ask_version
case $version in 1.[345]) set -- "$@" -Xallow-kotlin-package .additions.kt ;; esac
cat >.additions.kt <<'END'
@file:JvmName("GavelAdditions")
package kotlin.io
fun readlnOrNull(): String? = readLine()
fun readln(): String = readLine() ?: throw RuntimeException("EOF has already been reached")
END
[ "$version" = 1.3 ] && cat >>.additions.kt <<'END'
fun String.lowercase(): String = toLowerCase(java.util.Locale.ROOT)
fun String.uppercase(): String = toUpperCase(java.util.Locale.ROOT)
fun <T : Comparable<T>> Iterable<T>.maxOrNull(): T? = max()
fun <T : Comparable<T>> Iterable<T>.minOrNull(): T? = min()
inline fun <T, reified R : Number> Iterable<T>.sumOf(selector: (T) -> R): R = when (R::class) {
    Int::class -> sumBy { selector(it).toInt() } as R
    Long::class -> fold(0L) { sum, each -> sum + selector(each).toLong() } as R
    Double::class -> sumByDouble { selector(it).toDouble() } as R
    java.math.BigInteger::class ->
        fold(java.math.BigInteger.ZERO) { sum, each -> sum + selector(each) as java.math.BigInteger } as R
    java.math.BigDecimal::class ->
        fold(java.math.BigDecimal.ZERO) { sum, each -> sum + selector(each) as java.math.BigDecimal } as R
    else -> throw UnsupportedOperationException("Kotlin has no sumOf for this type")
}
END

"$@" >.log 2>&1
status=$?
if [ $status != 0 ] && ask_version && [ "${version%.*}" = 1 ]; then
    echo "This host's compiler knows only Kotlin $version. So right code in a newer Kotlin may fail here."
fi
cat .log
rm .log .additions.kt
exit $status
