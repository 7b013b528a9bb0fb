#!/bin/sh
# Arguments: ocamlopt and its flags. Every source is linked, each after the modules that it uses.
# shellcheck disable=SC2086 # The lists have one word on each line.
set -f
IFS='
'
files=$(find . -name '*.ml' -o -name '*.mli' | grep -v /_build/ | sort)
folders=$(dirname $files | sort -u | sed 's/^/-I\n/')
sorted=$("$1" -depend -sort $folders $files) || exit
sorted=$(printf '%s\n' "$sorted" | sed 's| \./|\n./|g; s/ $//; s/\\ / /g')
"$@" $folders $sorted && find . \( -name '*.cm[ix]' -o -name '*.o' \) -delete
