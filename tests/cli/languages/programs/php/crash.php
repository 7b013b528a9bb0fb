<?php
throw new RuntimeException("oops");
