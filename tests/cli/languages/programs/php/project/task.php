<?php
require_once './sums.inc';
echo up_to((int) fgets(STDIN)), "\n", trim(fgets(STDIN)), " é\n";
