<?php
function up_to($n) { return intdiv($n * ($n + 1), 2); }
