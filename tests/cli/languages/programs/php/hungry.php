<?php
for ($i = 0; $i < 1000; $i++) $all[] = str_repeat('x', 1000000 + $i);
