<?php
fscanf(STDIN, "%d", $n);
$word = trim(fgets(STDIN));
echo $undefined;  // a warning, which must not reach the output
$room = str_repeat('x', 140 << 20);  // more than PHP allows by default
echo bcdiv(gmp_strval(gmp_mul($n, $n + 1)), '2'), "\n", ctype_digit($word) ? '' : mb_substr($word, 0, 4), " é\n";
