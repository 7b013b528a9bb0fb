<?php echo "ran";
function oops() {} function oops() {}
