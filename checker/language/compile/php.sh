#!/bin/sh
# Arguments: php and the sources. Before PHP 8.3, -l checks only one file.
php=$1
shift
for source; do
    "$php" -ddisplay_errors=stderr -dlog_errors=0 -dshort_open_tag=1 -dmemory_limit=-1 -l "$source" >/dev/null || exit
done
