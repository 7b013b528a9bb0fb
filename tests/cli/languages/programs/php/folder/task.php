<?php
require_once './sums.php';
echo up_to((int) fgets(STDIN)), "\n", trim(fgets(STDIN)), " é\n";
