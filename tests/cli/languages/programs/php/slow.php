<?php
for ($start = time(); time() - $start < 20;);
